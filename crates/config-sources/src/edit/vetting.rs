//! What an app refuses to have written into one of its layers.

use std::collections::HashMap;

use config_core::{
    Diagnostic, Document, Error, KeyPath, Layer, MASK, Message, Schema, Secrets, Segment, Value,
};

use super::{Editor, FileChange, refusal};
use crate::app::App;
use crate::codes;
use crate::host::Host;
use crate::source::Context;
use config_core::Cost;

/// Refuses a masked secret, and a fault that the edits made or assigned. Other faults may stay.
pub(super) fn vet(
    app: &App,
    host: &Host,
    layer: &str,
    before: Option<&Value>,
    editor: &Editor<'_>,
) -> Result<(), Error> {
    let Ok(after) = editor.value() else { return Ok(()) };
    for key in &editor.assigned {
        if after.at(key).is_some_and(|value| holds_mask(app.rules().secrets(), key, value)) {
            let message = "this value is a masked secret, not the secret itself";
            let problem = Diagnostic::error(codes::MASKED_SECRET, message).with_path(key.clone());
            return Err(refusal(problem.with_help("give the real value; --reveal shows it")));
        }
    }
    let Some(before) = before else { return Ok(()) };
    let context = Context::new(app, host, layer, &[]);
    // A removal shifts the items after it, so a fault is known by its key without the indexes.
    let identity = |fault: &Diagnostic| {
        let names = fault.path.iter().filter(|segment| matches!(segment, Segment::Name(_)));
        (fault.code, names.cloned().collect::<KeyPath>())
    };
    let assigned: Vec<_> = editor.assigned.iter().map(|key| app.rules().canonical(key)).collect();
    let mut found = faults(&context, editor.document(), after);
    let culprit = found
        .iter()
        .position(|fault| assigned.iter().any(|key| fault.path.starts_with(key)))
        .or_else(|| {
            let mut old = HashMap::<_, usize>::new();
            for fault in faults(&context, editor.document(), before) {
                *old.entry(identity(&fault)).or_default() += 1;
            }
            found.iter().position(|fault| {
                let left = old.entry(identity(fault)).or_default();
                left.checked_sub(1).map(|fewer| *left = fewer).is_none()
            })
        });
    let Some(culprit) = culprit else { return Ok(()) };
    // The fault lies in text that was never written, so it has no place to show.
    let fault = found.swap_remove(culprit);
    let split = assigned.iter().find_map(|key| unsplit(key, &fault.path));
    let help = match fault.code {
        codes::INVALID_VALUE if split.is_some() => split
            .map(|key| format!("a name with a dot needs quotes, as in {}", key.for_shell()).into()),
        codes::MISSING_FIELD => Some("set or unset the whole map at once".into()),
        // The other ways out of this fault are for someone who edits the file.
        codes::INVALID_VALUE | codes::WRONG_TYPE if fault.help.is_some() => fault
            .help
            .filter(|help| help.id() == Some(Message::DID_YOU_MEAN))
            .or_else(|| Some("give a value of that kind; a list or a map is given as JSON".into())),
        _ => fault.help,
    };
    let mut problem = Diagnostic::error(fault.code, fault.message).with_path(fault.path);
    problem.help = help;
    Err(refusal(problem))
}

/// `key` with its end as one name, if it goes on below an entry that may not be a map.
fn unsplit(key: &KeyPath, entry: &KeyPath) -> Option<KeyPath> {
    let is_below = entry.len() > 1 && key.len() > entry.len() && key.starts_with(entry);
    let names = key.get(entry.len().checked_sub(1)?..).filter(|_| is_below)?;
    let name = names.iter().map(Segment::as_name).collect::<Vec<_>>().join(".");
    Some(KeyPath::from(entry.parent()).child(name))
}

/// What the app would drop from a layer with these settings.
fn faults(context: &Context<'_>, document: &Document, settings: &Value) -> Vec<Diagnostic> {
    let mut layer = Layer::new(context.name().to_owned(), document.clone(), settings.clone());
    // A pass can fail for reasons outside the file, such as a variable that is not set here.
    if context.prepare(&mut layer).is_err() {
        context.app().schemas().check(&mut layer);
    }
    layer.diagnostics().filter(|fault| fault.cost.is_some()).cloned().collect()
}

/// Whether some text in `value` is what masking makes of a secret. That is tested by putting a
/// secret in the gap and masking again, so a glob or a sentence with the same marks passes.
fn holds_mask(secrets: &Secrets, key: &KeyPath, value: &Value) -> bool {
    const STAND_IN: &str = "k7Qx2mPz9LwV4tRb8NcY";
    let mut filled = value.clone();
    filled.walk_mut(|_, node| {
        if let Some(text) = node.as_str() {
            *node = text.replace(MASK, STAND_IN).replace("...", STAND_IN).into();
        }
    });
    let masked = secrets.mask(key, &filled);
    let mut found = false;
    value.walk(|path, node| {
        let restored = filled.at(path) != Some(node) && masked.at(path) == Some(node);
        found |= node.as_str().is_some_and(|text| text == MASK || restored);
    });
    found
}

/// Refuses `files` if the settings would no longer fit the app's type or its validation. Faults that
/// were there may stay, and so may those that only come to light once others are fixed.
pub(super) fn vet_merged(app: &App, host: &Host, files: &[FileChange]) -> Result<(), Error> {
    let tolerant = app.clone().tolerant();
    let load = |bytes: fn(&FileChange) -> &Option<Vec<u8>>| {
        let host =
            files.iter().fold(host.clone(), |host, it| host.with_file(&it.path, bytes(it).clone()));
        tolerant.load_on(&host)
    };
    let Ok(after) = load(|file| &file.after) else { return Ok(()) };
    if !after.diagnostics().any(|it| app.is_misfit(it)) {
        return Ok(());
    }
    let Ok(before) = load(|file| &file.before) else { return Ok(()) };
    let old = Vec::from_iter(
        before.diagnostics().filter(|it| app.is_misfit(it) || it.cost == Some(Cost::File)),
    );
    let was_read = old.iter().all(|fault| fault.code == codes::VALIDATION);
    let changes = before.obeyed().diff(after.obeyed());
    let is_caused = |fault: &&Diagnostic| {
        let is_old = old.iter().any(|it| it.path == fault.path && it.message == fault.message);
        let is_changed = changes.iter().any(|change| change.path.overlaps(&fault.path));
        app.is_misfit(fault)
            && if is_old {
                is_changed && fault.code == codes::VALIDATION
            } else {
                was_read || is_changed
            }
    };
    let Some(fault) = after.diagnostics().find(is_caused) else { return Ok(()) };
    // The fault may lie in text that was never written, so it shows no place.
    let problem =
        Diagnostic::error(fault.code, fault.message.clone()).with_path(fault.path.clone());
    Err(refusal(problem.with_help(match fault.code {
        codes::NOT_SET => "the key is required; set or unset its whole map at once",
        _ => "nothing was saved; give another value",
    })))
}
