//! What a value means to Hermes, and how a message shows one.

use config_sources::tree::View;
use config_sources::{KeyPath, Snapshot, Value};

/// Whether Python takes the value for true.
pub(crate) fn truthy(value: &Value) -> bool {
    match value.view() {
        View::Null | View::Bool(false) | View::Integer(0) | View::Text("") => false,
        View::Float(number) => number != 0.0,
        View::List(_) | View::Map(_) => !value.is_leaf(),
        _ => true,
    }
}

/// A value for a message: masked, and named by its kind if it is long.
pub(crate) fn brief(snapshot: &Snapshot, key: &KeyPath, value: &Value) -> String {
    let shown = snapshot.secrets().mask(key, value).to_json();
    if shown.len() <= 80 { shown } else { value.kind().to_string() }
}
