//! The differences between two trees.

use super::Value;
use crate::key::KeyPath;
use crate::secrets::out_of_map;

/// One key whose value differs. A list is one value. Secrets are not masked, but `Debug` shows no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change<Detail = ()> {
    /// The key.
    pub path: KeyPath,
    /// The old value; `None` if the key is new.
    pub before: Option<Value>,
    /// The new value; `None` if the key is gone.
    pub after: Option<Value>,
    /// What a diff, a reload or a migration has to add.
    pub detail: Detail,
}

impl Change {
    /// The same change with something added.
    pub fn with<Detail>(self, detail: Detail) -> Change<Detail> {
        Change { path: self.path, before: self.before, after: self.after, detail }
    }
}

impl Value {
    /// The keys that differ from this tree to `after`. Maps are compared name by name, also where
    /// only one side has the map; a list is one value.
    pub fn diff(&self, after: &Value) -> Vec<Change> {
        let mut changes = Vec::new();
        self.diff_each(after, |change| changes.push(change));
        changes
    }

    /// The [same](Self::diff), one at a time.
    pub fn diff_each(&self, after: &Value, mut visit: impl FnMut(Change)) {
        let mut path = KeyPath::root();
        let mut pending = vec![(0, None, [None; 2], Some(self), Some(after))];
        while let Some((depth, name, maps, before, after)) = pending.pop() {
            path.truncate(depth);
            path.extend(name.map(|name: &str| name.into()));
            let splits = |side: Option<&Value>| side.is_none_or(|value| value.as_map().is_some());
            let has_entries = before.into_iter().chain(after).any(|value| !value.is_leaf());
            if before.zip(after).is_some_and(|(before, after)| before.shares(after)) {
                continue;
            }
            if splits(before) && splits(after) && has_entries {
                let gone = before.into_iter().flat_map(Value::entries);
                let gone = gone.filter(|(name, _)| after.and_then(|map| map.get(name)).is_none());
                let start = pending.len();
                for (name, _) in after.into_iter().flat_map(Value::entries).chain(gone) {
                    let [old, new] = [before, after].map(|side| side?.get(name));
                    pending.push((path.len(), Some(name), [before, after], old, new));
                }
                pending[start..].reverse();
            } else if before != after {
                let copy = |value: &Value| out_of_map(maps, name.unwrap_or_default(), value);
                let (before, after) = (before.map(copy), after.map(copy));
                visit(Change { path: path.clone(), before, after, detail: () });
            }
        }
    }
}
