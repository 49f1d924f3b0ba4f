//! Keeps a layer that is not trusted for a key from changing it through a parent's merge rule.
//!
//! Where a parent does not merge name by name, an empty map there is enough to wipe the key out.
//! Such a key is merged again from the other layers, so the refused one keeps its other keys.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::algebra::{Merge, merge};
use super::ledger::Ledger;
use crate::key::{KeyPath, Pattern};
use crate::tree::Value;

/// The keys that a parent's rule puts at risk, each with the ranks of the layers refused for it.
pub(crate) struct KeysAtRisk<'a> {
    merges: &'a [(Pattern, Merge)],
    refused: HashMap<KeyPath, BTreeSet<usize>>,
}

impl<'a> KeysAtRisk<'a> {
    pub(super) fn new(merges: &'a [(Pattern, Merge)]) -> Self {
        Self { merges, refused: HashMap::default() }
    }

    /// Whether a layer could change the value at `path` without setting it or a scalar above it.
    pub(super) fn includes(&self, path: &KeyPath, values: &[Option<Value>]) -> bool {
        let parents = || (0..path.len()).map(|depth| &path[..depth]);
        let has_list = |parent| {
            values.iter().flatten().any(|root| root.at(parent).and_then(Value::as_list).is_some())
        };
        let is_risky = |(pattern, rule): &(Pattern, Merge)| match rule {
            Merge::Replace | Merge::Keyed => parents().any(|parent| pattern.matches(parent)),
            Merge::PatchList => parents().any(|parent| has_list(parent) && pattern.matches(parent)),
            _ => false,
        };
        // An item has no identity from one layer to the next.
        self.merges.iter().any(is_risky) && path.iter().all(|segment| segment.as_index().is_none())
    }

    pub(super) fn refuse(&mut self, path: &KeyPath, rank: usize) {
        self.refused.entry(path.clone()).or_default().insert(rank);
    }

    /// Gives each key in `merged` the value that it has without the layers refused for it. Returns
    /// whether any changed.
    pub(super) fn restore(
        &self,
        merged: &mut Value,
        values: &[Option<Value>],
        ledger: &mut Ledger,
    ) -> bool {
        let (mut without, mut changed) = (HashMap::default(), false);
        // In a fixed order, since a restored key is added at the end of its map.
        let mut refused = Vec::from_iter(&self.refused);
        refused.sort_by_cached_key(|(path, _)| path.to_string());
        for (path, ranks) in refused {
            let trusted = without.entry(ranks).or_insert_with(|| {
                let others = values.iter().enumerate().filter(|(rank, _)| !ranks.contains(rank));
                let others = others.filter_map(|(_, value)| value.as_ref()).collect();
                merge(self.merges, others, &mut Ledger::default())
            });
            if trusted.at(path) == merged.at(path) {
                continue;
            }
            changed = true;
            if let Some(value) = trusted.at(path) {
                ledger.restore(value);
                merged.set(path, value.clone());
            } else {
                merged.remove(path);
            }
        }
        changed
    }
}
