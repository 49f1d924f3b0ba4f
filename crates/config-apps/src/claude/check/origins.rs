//! Which written values are part of a merged one.

use std::collections::HashSet;

use config_sources::Value;
use config_sources::tree::Origin;

/// The origin of everything in `value`.
pub(super) fn origins(value: Option<&Value>) -> HashSet<Origin> {
    let mut origins = HashSet::new();
    if let Some(value) = value {
        value.walk(|_, node| origins.extend([node.origin()]));
    }
    origins
}
