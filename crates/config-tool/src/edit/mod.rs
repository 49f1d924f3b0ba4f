//! An edit of any app, with what it will and will not achieve.

mod aim;

use std::path::Path;

use config_sources::message::Message;
use config_sources::{
    Diagnostic, Edit, Error, ErrorKind, Host, Severity, Snapshot, Transaction, Value, Written, msg,
};

use crate::check::Report;
use crate::{Tool, codes};

pub use aim::Aim;
pub(crate) use aim::loaded;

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
    let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
    let layer = layer.map_or_else(|| tool.user_layer(host), str::to_owned);
    let has_index = edit.key().iter().any(|segment| segment.as_index().is_some());
    let aim = has_index.then(|| Aim::new(tool, host, Some(&layer), &edit.key()));
    let own = &aim.as_ref().map_or_else(|| Ok(edit.clone()), |aim| aim.in_file(edit, host))?;
    let mut written = tool.edit(transaction, &layer, own)?;
    if !written.files.is_empty() && matches!(edit, Edit::Set(..) | Edit::Unset(_)) {
        written.removed = aim.and_then(|aim| aim.item(tool, &own.key()));
    }
    let after = if dry_run { written.applied_to(host) } else { host.clone() };
    let file = tool.app().target_for(host, &layer, &edit.key()).map(|target| target.path);
    let caveat = match (tool.load(&after), file) {
        (Ok(snapshot), Ok(file)) => {
            if written.files.is_empty() {
                written.diagnostics.extend(missed(edit, &snapshot, &file)?);
            }
            let caveat = if dry_run { Edit::dry_run_caveat } else { Edit::caveat };
            let caveat = caveat(edit, &file, &snapshot, host);
            if caveat.as_ref().is_none_or(|caveat| caveat.severity == Severity::Note) {
                let mut new = findings(tool, &after, &snapshot, &file, own);
                new.retain(|new| !written.diagnostics.iter().any(|said| said.code == new.code));
                written.diagnostics.extend(new);
            }
            caveat
        }
        (Ok(_), Err(_)) => None,
        (Err(error), _) => {
            let cause = error.diagnostic();
            let message = format!(
                "the settings do not load, so the edit's effect is not known: {}",
                cause.message
            );
            let mut warning =
                Diagnostic::warning(codes::NOT_LOADED, message).with_path(cause.path.clone());
            (warning.location, warning.help) = (cause.location.clone(), cause.help.clone());
            Some(warning)
        }
    };
    written.diagnostics.extend(caveat);
    Ok(written)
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

/// The warnings and errors of a check that concern what `edit` wrote into `file`.
fn findings(
    tool: &dyn Tool,
    after: &Host,
    snapshot: &Snapshot,
    file: &Path,
    edit: &Edit,
) -> Vec<Diagnostic> {
    let key = match edit {
        Edit::Set(key, _) => Some(key.clone()),
        Edit::Add(key, item) => {
            let layer = snapshot.sources().find(|layer| layer.file() == Some(file));
            let list = layer.and_then(|layer| layer.raw()?.at(key));
            list.and_then(|list| list.items().iter().position(|other| other == item))
                .map(|at| key.child(at))
        }
        _ => None,
    };
    let Some(key) = key else { return Vec::new() };
    let all = Report::of(tool, after)
        .into_iter()
        .flat_map(|report| report.findings)
        .map(|finding| finding.diagnostic);
    let concerns = |found: &Diagnostic| {
        found.severity > Severity::Note
            && (found.file() == Some(file) || found.overrules)
            && !found.path.is_empty()
            && key.overlaps(&found.path)
    };
    all.filter(concerns).take(MOST_FINDINGS).collect()
}
