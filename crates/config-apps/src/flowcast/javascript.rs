//! JavaScript's view of a value, which flowcast's rules are written in.

use config_sources::Value;
use config_sources::tree::View;

pub(super) use crate::javascript::text;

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
