//! The JSON forms that several verbs share. Their fields are a contract.

use std::path::Path;

use config_core::{Diagnostic, Error, Layer, Location, Secrets, Snapshot, Value, map};

/// A path as text, or null.
pub(crate) fn file(path: Option<&Path>) -> Value {
    path.map(|path| path.to_string_lossy().into_owned()).into()
}

/// `object` with the fields `file`, `line` and `column` added.
pub(crate) fn located(mut object: Value, location: Option<&Location>) -> Value {
    let position = location.and_then(Location::position);
    object.as_map_mut().expect("reports are maps").extend([
        ("file", file(location.and_then(Location::file))),
        ("line", position.map(|(line, _)| line).into()),
        ("column", position.map(|(_, column)| column).into()),
    ]);
    object
}

pub(crate) fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let object = map! {
        "code" => diagnostic.code,
        "severity" => diagnostic.severity.as_str(),
        "message" => &diagnostic.message,
        "help" => diagnostic.help.as_ref(),
        "layer" => diagnostic.layer.as_ref(),
        "path" => diagnostic.path.to_value(),
        "cost" => diagnostic.cost.map(|cost| cost.as_str()),
    };
    let mut object = located(object, diagnostic.location.as_ref());
    object.set(&["file".into()], file(diagnostic.file()));
    object
}

pub(crate) fn diagnostics<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> Value {
    all.into_iter().map(diagnostic).collect()
}

pub(crate) fn source(layer: &Layer, secrets: &Secrets) -> Value {
    let mut source = map! {
        "name" => layer.name(),
        "status" => layer.status().as_str(),
        "file" => file(layer.file()),
        "reason" => layer.reason(),
        "settings" => layer.value().map(|settings| secrets.mask(&[], settings)),
    };
    if let Some(tier) = layer.tier() {
        source.set(&["tier".into()], tier.into());
    }
    source
}

pub(crate) fn sources(snapshot: &Snapshot, secrets: &Secrets) -> Value {
    snapshot.sources().map(|layer| source(layer, secrets)).collect()
}

/// An error has a diagnostic's fields, and a message that stands alone.
pub(crate) fn error(error: &Error) -> Value {
    let mut fields = diagnostic(error.diagnostic());
    fields.set(&["message".into()], error.to_string().into());
    map! { "error" => fields }
}
