//! How a layer can wipe out a lower one's key without setting it: through a parent of the key.

use super::algebra::{Merge, rule_for};
use crate::key::{KeyPath, Pattern, Segment};
use crate::tree::Value;

/// The parent of `path` at which `root` replaces whatever is below it: a scalar, a list where the
/// key goes on with a name, or a map that `merges` do not merge name by name.
pub(crate) fn replacing_parent(
    root: &Value,
    path: &KeyPath,
    merges: &[(Pattern, Merge)],
) -> Option<KeyPath> {
    let (mut node, mut is_keyed_entry) = (root, false);
    for (depth, segment) in path.iter().enumerate() {
        let is_index = matches!(segment, Segment::Index(_));
        let rule = node.as_map().map(|_| rule_for(merges, &path[..depth], node, node));
        let is_scalar = rule.is_none() && !(is_index && node.as_list().is_some());
        if is_scalar || is_keyed_entry || rule == Some(Merge::Replace) {
            return Some(path[..depth].into());
        }
        is_keyed_entry = rule == Some(Merge::Keyed);
        node = node.at(std::slice::from_ref(segment)).filter(|_| !is_index)?;
    }
    None
}

/// The parent of `path` at which `root` has a list that a higher map would patch, and so lose its keys.
pub(super) fn patched_parent(
    root: &Value,
    path: &KeyPath,
    merges: &[(Pattern, Merge)],
) -> Option<KeyPath> {
    let parent = replacing_parent(root, path, &[])
        .filter(|parent| path[parent.len()].as_index().is_none())?;
    let rule = rule_for(merges, &parent, root.at(&parent)?, &Value::empty_map());
    (rule == Merge::PatchList).then_some(parent)
}

/// The places where a key of `pattern` needs a map and `root` has a list or a scalar. A type may fill
/// the key from that, by position or as a short form.
pub(super) fn shorthands(root: &Value, pattern: &Pattern) -> Vec<KeyPath> {
    // Most patterns are plain keys, on whose way there are only maps.
    let (mut start, mut depth) = (root, 0);
    for name in pattern.steps().map_while(|step| step) {
        let Some(map) = start.as_map() else { break };
        let Some(inner) = map.get(&name.as_name()) else { return Vec::new() };
        (start, depth) = (inner, depth + 1);
    }
    let mut found = Vec::new();
    if pattern.steps().nth(depth).is_none() {
        return found;
    }
    start.descend(pattern.steps().take(depth).flatten().cloned().collect(), |key, node| {
        let is_short = node.as_map().is_none() && !node.is_null() && pattern.needs_map_at(key);
        found.extend(is_short.then(|| key.clone()));
        !is_short && pattern.steps().count() > key.len() + 1 && pattern.may_match_below(key)
    });
    found
}
