//! JavaScript's view of a value, which flowcast's rules are written in.

use config_sources::{KeyPath, Value, View};

/// Whether `value` is anything but null, `false`, zero, not-a-number or empty text.
pub(super) fn is_truthy(value: &Value) -> bool {
    match value.view() {
        View::Null | View::Bool(false) | View::Integer(0) | View::Text("") => false,
        View::Float(number) => number != 0.0 && !number.is_nan(),
        _ => true,
    }
}

/// The field `name` of `entry`, unless it is missing or null.
pub(super) fn set<'a>(entry: &'a Value, name: &str) -> Option<&'a Value> {
    entry.get(name).filter(|value| !value.is_null())
}

/// The field `name` of `entry`, if it is truthy.
pub(super) fn truthy<'a>(entry: &'a Value, name: &str) -> Option<&'a Value> {
    entry.get(name).filter(|value| is_truthy(value))
}

/// The text that `value` becomes as an argument or a variable: a list is joined by commas.
pub(super) fn text(value: &Value) -> String {
    let mut words = Vec::new();
    value.descend(KeyPath::root(), |_, node| {
        words.push(match node.view() {
            View::List([_, ..]) => return true,
            View::Null | View::List(_) => String::new(),
            View::Text(text) => text.to_owned(),
            View::Float(number) if number.is_finite() => number.to_string(),
            View::Map(_) => "[object Object]".to_owned(),
            _ => node.to_json(),
        });
        false
    });
    words.join(",")
}
