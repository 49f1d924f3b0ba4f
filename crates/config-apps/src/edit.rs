//! An edit of any app, with what it will and will not achieve.

use config_sources::{Diagnostic, Edit, Error, Transaction, Written};

use crate::Tool;

/// Makes one edit in `layer`, or in the [user's](Tool::user_layer), by the app's own
/// [rules](Tool::edit). The result says if it is overridden, pinned or not read.
pub fn edit(
    tool: &dyn Tool,
    transaction: Transaction<'_>,
    layer: Option<&str>,
    edit: &Edit,
) -> Result<Written, Error> {
    let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
    let layer = layer.map_or_else(|| tool.user_layer(host), str::to_owned);
    let mut written = tool.edit(transaction, &layer, edit)?;
    let after = if dry_run { written.applied_to(host) } else { host.clone() };
    let file = tool.app().target_for(host, &layer, &edit.key()).map(|target| target.path);
    let caveat = match (tool.load(&after), file) {
        (Ok(snapshot), Ok(file)) => edit.caveat(&file, &snapshot, host),
        (Ok(_), Err(_)) => None,
        (Err(error), _) => {
            let cause = error.diagnostic();
            let message = format!(
                "the settings do not load, so the edit's effect is not known: {}",
                cause.message
            );
            let mut warning =
                Diagnostic::warning("not-loaded", message).with_path(cause.path.clone());
            (warning.location, warning.help) = (cause.location.clone(), cause.help.clone());
            Some(warning)
        }
    };
    written.diagnostics.extend(caveat.map(|mut caveat| {
        if dry_run && caveat.message.starts_with("saved") {
            caveat.message.insert_str(0, "would be ");
        }
        caveat
    }));
    Ok(written)
}
