//! An edit of any app, with what it will and will not achieve.

mod aim;
mod moving;

use std::cell::LazyCell;
use std::path::Path;

use config_sources::message::Message;
use config_sources::{
    Diagnostic, Edit, Error, ErrorKind, Host, KeyPath, Severity, Snapshot, Transaction, Value,
    Written, msg,
};

use crate::check::Report;
use crate::{Tool, codes};

pub use aim::Aim;
pub use moving::Move;

/// More findings about one new value are left to `check`.
const MOST_FINDINGS: usize = 3;

/// Makes one edit in `layer`, or in the [user's](Tool::user_layer), by the app's own
/// [rules](Tool::edit). The result says if it is overridden, pinned or not read, and what a
/// [check](crate::check) finds in the new value, such as a misspelt key.
///
/// An index counts in the list as the merged settings have it. An item that only another layer has
/// is refused.
pub fn edit(
    tool: &dyn Tool,
    transaction: Transaction<'_>,
    layer: Option<&str>,
    edit: &Edit,
) -> Result<Written, Error> {
    edit_all(tool, transaction, layer, std::slice::from_ref(edit))
}

/// Like [`edit`], for several edits that are all made or all refused, and that one undo takes back.
/// Every index counts in the list as it is before the first of them.
pub fn edit_all(
    tool: &dyn Tool,
    transaction: Transaction<'_>,
    layer: Option<&str>,
    edits: &[Edit],
) -> Result<Written, Error> {
    let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
    let layer = layer.map_or_else(|| tool.user_layer(host), str::to_owned);
    let (mut own, mut removed) = (Vec::new(), None);
    for edit in edits {
        if edit.key().iter().all(|segment| segment.as_index().is_none()) {
            own.push((&*layer, edit.clone()));
            continue;
        }
        let aim = Aim::new(tool, host, Some(&layer), &edit.key());
        let in_file = aim.in_file(edit, host)?;
        if matches!(edit, Edit::Set(..) | Edit::Unset(_)) {
            removed = aim.item(tool, &in_file.key());
        }
        own.push((&layer, in_file));
    }
    let mut written = match &own[..] {
        [(layer, edit)] => tool.edit(transaction, layer, edit)?,
        all => tool.edit_all(transaction, all)?,
    };
    written.removed = removed.filter(|_| !written.files.is_empty());
    let made = edits.iter().zip(own.iter().map(|(_, edit)| edit));
    review(tool, host, dry_run, &layer, made, &mut written)?;
    Ok(written)
}

/// Adds to `written` what the edits of `layer` do not achieve. Each is given as it was asked for, and
/// as it was made in the file.
fn review<'a>(
    tool: &dyn Tool,
    host: &Host,
    dry_run: bool,
    layer: &str,
    edits: impl Iterator<Item = (&'a Edit, &'a Edit)>,
    written: &mut Written,
) -> Result<(), Error> {
    let after = if dry_run { written.applied_to(host) } else { host.clone() };
    let snapshot = match tool.load(&after) {
        Ok(snapshot) => snapshot,
        Err(error) => {
            let cause = error.diagnostic();
            let message = format!(
                "the settings do not load, so the edit's effect is not known: {}",
                cause.message
            );
            let mut warning =
                Diagnostic::warning(codes::NOT_LOADED, message).with_path(cause.path.clone());
            (warning.location, warning.help) = (cause.location.clone(), cause.help.clone());
            written.diagnostics.push(warning);
            return Ok(());
        }
    };
    let report = LazyCell::new(|| Report::unfolded(tool, &after).unwrap_or_default());
    let said = Vec::from_iter(written.diagnostics.iter().map(|said| said.code));
    for (edit, own) in edits {
        let Ok(target) = tool.app().target_for(host, layer, &edit.key()) else { continue };
        let mut new = Vec::new();
        if written.files.is_empty() {
            new.extend(missed(edit, &snapshot, &target.path)?);
        }
        let caveat = if dry_run { Edit::dry_run_caveat } else { Edit::caveat };
        let caveat = caveat(edit, &target.path, &snapshot, host);
        if caveat.as_ref().is_none_or(|caveat| caveat.severity == Severity::Note)
            && let Some(key) = written_key(&snapshot, &target.path, own)
        {
            let found = findings(&report, &target.path, &key);
            new.extend(found.filter(|found| !said.contains(&found.code)).cloned());
        }
        for new in new.into_iter().chain(caveat) {
            let is_same = |old: &Diagnostic| (&old.path, &old.message) == (&new.path, &new.message);
            if !written.diagnostics.iter().any(is_same) {
                written.diagnostics.push(new);
            }
        }
    }
    Ok(())
}

/// Why a removal found nothing, if it came close: a note on a mistyped key, or the refusal of an item
/// that was copied from masked output.
fn missed(edit: &Edit, snapshot: &Snapshot, file: &Path) -> Result<Option<Diagnostic>, Error> {
    let key = snapshot.rules().canonical(&edit.key());
    if let Edit::Remove(_, item) = edit
        && let Some(list) = snapshot.secrets().mask_at(snapshot.effective(), &key)
        && let Some(real) = snapshot.effective().at(&key).map(Value::items)
        && let Some(position) = list.items().iter().zip(real).position(|(shown, real)| {
            let layer = snapshot.layer_of(real.origin());
            shown == item && real != item && layer.is_some_and(|it| it.file() == Some(file))
        })
    {
        let message = "this item is shown with a secret masked, and is not written so";
        let unset = Message::command(format!("unset '{}'", key.child(position)));
        let help = msg!("edit.masked_item", "`{unset}` removes the first such item", unset);
        let problem =
            Diagnostic::error(codes::MASKED_SECRET, message).with_help(help).with_path(key);
        return Err(Error::from_diagnostic(ErrorKind::Refused, problem));
    }
    let is_removal = matches!(edit, Edit::Unset(_) | Edit::Remove(..));
    let mut note = snapshot.not_set(&key).diagnostic().clone();
    note.severity = Severity::Note;
    Ok(Some(note).filter(|note| {
        is_removal && note.help.is_some() && snapshot.effective().at(&key).is_none()
    }))
}

/// The key of what `edit` wrote into `file`.
fn written_key(snapshot: &Snapshot, file: &Path, edit: &Edit) -> Option<KeyPath> {
    match edit {
        Edit::Set(key, _) => Some(key.clone()),
        Edit::Add(key, item) => {
            let layer = snapshot.sources().find(|layer| layer.file() == Some(file))?;
            Some(key.child(layer.raw()?.at(key)?.items().iter().position(|other| other == item)?))
        }
        _ => None,
    }
}

/// The warnings and errors of a check that concern `key` in `file`.
fn findings<'a>(
    report: &'a Report,
    file: &Path,
    key: &KeyPath,
) -> impl Iterator<Item = &'a Diagnostic> {
    let concerns = move |found: &&Diagnostic| {
        found.severity > Severity::Note
            && (found.file() == Some(file) || found.overrules)
            && !found.path.is_empty()
            && key.overlaps(&found.path)
    };
    report.diagnostics().filter(concerns).take(MOST_FINDINGS)
}
