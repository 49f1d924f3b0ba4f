//! JavaScript's view of a value, which flowcast's rules are written in.

pub(super) use crate::javascript::is_truthy;
use config_sources::Value;

pub(super) use crate::javascript::text;

/// The field `name` of `entry`, unless it is missing or null.
pub(super) fn set<'a>(entry: &'a Value, name: &str) -> Option<&'a Value> {
    entry.get(name).filter(|value| !value.is_null())
}

/// The field `name` of `entry`, if it is truthy.
pub(super) fn truthy<'a>(entry: &'a Value, name: &str) -> Option<&'a Value> {
    entry.get(name).filter(|value| is_truthy(value))
}
