//! What follows a write to the local layer. Each follow-up reports its own result, and never fails
//! the write.

use std::path::{Path, PathBuf};

use config_sources::{App, Diagnostic, Edit, Error, Host, Source, Target, Transaction, Written};

use super::format::settings_file;
use super::places::LOCAL;
use super::{codes, repository};

pub(super) fn edit(
    app: &App,
    transaction: Transaction<'_>,
    edits: &[(&str, Edit)],
) -> Result<Written, Error> {
    const LAYER: &str = "local";
    let mut written = transaction.clone().edit_layers(app, edits).commit()?;
    if edits.iter().all(|(layer, _)| *layer != LAYER) {
        return Ok(written);
    }
    let host = transaction.host();
    let file = app.target(host, LAYER)?.path;
    if written.files.iter().any(|new| new.path == file && new.before().is_none()) {
        written.diagnostics.extend(ignore(host, &file, transaction.is_dry_run()));
    }
    let nearer = host.cwd().join(LOCAL);
    // An index means another item in another file, and a move takes only the value that it saves.
    let is_plain_removal = |(layer, edit): &(&str, Edit)| {
        *layer == LAYER
            && matches!(edit, Edit::Unset(_) | Edit::Remove(..))
            && edit.key().iter().all(|segment| segment.as_index().is_none())
    };
    if edits.iter().all(is_plain_removal)
        && nearer != file
        && let Some(target) = settings_file(&nearer).target(host).filter(|_| host.exists(&nearer))
    {
        match transaction
            .after(&written)
            .layer_at(app, LAYER, target, |editor| {
                edits.iter().try_for_each(|(_, edit)| editor.apply(edit))
            })
            .commit()
        {
            Ok(more) if more.files.is_empty() => {}
            Ok(more) => {
                written.extend(more);
                let note = Diagnostic::note(
                    codes::NEARER_LOCAL,
                    "the removal covers this folder's own local file too",
                );
                written.diagnostics.push(note.in_file(nearer));
            }
            Err(error) => {
                written.diagnostics.push(failed(
                    codes::NEARER_LOCAL,
                    "not removed from this folder's own local file",
                    &error,
                ));
            }
        }
    }
    Ok(written)
}

/// Gets a new local file ignored through the repository's own exclude list, which is never committed.
fn ignore(host: &Host, file: &Path, dry_run: bool) -> Option<Diagnostic> {
    let exclude = exclude_list(host, file)?;
    let pattern = format!("**/{LOCAL}");
    let appended = Transaction::new(host).dry_run(dry_run).file(Target::text(&exclude), |editor| {
        let text = editor.document().text();
        if text.lines().any(|line| line.trim_end() == pattern) {
            return Ok(());
        }
        let unfinished = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        editor.replace(&format!("{text}{unfinished}{pattern}\n"))
    });
    match appended.commit() {
        Ok(written) if written.files.is_empty() => None,
        Ok(_) => {
            let verb = if dry_run { "would ignore" } else { "now ignores" };
            Some(
                Diagnostic::note(
                    codes::GIT_IGNORE,
                    format!("git {verb} {pattern} in this repository"),
                )
                .in_file(exclude),
            )
        }
        Err(error) => Some(
            failed(codes::GIT_IGNORE, "git could not be told to ignore the new file", &error)
                .with_help(format!("add {pattern} to .gitignore")),
        ),
    }
}

fn exclude_list(host: &Host, file: &Path) -> Option<PathBuf> {
    let checkout = repository::find(&host.clone().with_cwd(file.ancestors().nth(2)?))?.checkout;
    Some(host.git_folder(&checkout)?.join("info/exclude"))
}

fn failed(code: &'static str, what: &str, error: &Error) -> Diagnostic {
    let mut warning = error.diagnostic().clone();
    (warning.code, warning.severity) = (code, config_sources::Severity::Warning);
    warning.message = format!("{what}: {}", warning.message).into();
    warning
}
