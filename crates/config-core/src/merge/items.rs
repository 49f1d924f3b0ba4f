//! Layers that change single items of the lists below them, as `APP_HOSTS_0_URL` does.
//!
//! Such a layer holds a map from indexes in the place of the list, so trust rules judge only what
//! it changes. The changes are made in whatever list the layers below it have merged into.

use super::Rules;
use super::algebra::merge;
use super::ledger::{Ledger, Loss};
use crate::diagnostic::{Cost, Diagnostic};
use crate::key::{KeyPath, Segment};
use crate::schema::{Schema, Schemas};
use crate::snapshot::Layer;
use crate::tree::Value;

pub(super) const NO_SUCH_ITEM: &str = "the list has no such item";

impl Layer {
    /// Says that the map at `list`, whose names are indexes, changes those items of the list below
    /// this layer and leaves the others. The index after the last adds an item.
    pub fn mark_items(&mut self, list: KeyPath) {
        self.item_lists.insert(list.iter().map(|it| Segment::from(&*it.as_name())).collect());
    }

    /// Whether the layer [changes single items](Self::mark_items) of the list at `key`.
    pub fn changes_items(&self, key: &[Segment]) -> bool {
        !self.item_lists.is_empty()
            && self
                .item_lists
                .contains(&key.iter().map(|it| Segment::from(&*it.as_name())).collect::<KeyPath>())
    }

    /// `key`, with an index for each name that stands for an item.
    pub(crate) fn indexed(&self, key: KeyPath) -> KeyPath {
        if self.item_lists.is_empty() {
            return key;
        }
        let segment = |at: usize| match key[at].as_index() {
            Some(index) if self.changes_items(&key[..at]) => Segment::Index(index),
            _ => key[at].clone(),
        };
        (0..key.len()).map(segment).collect()
    }

    /// Takes the changes of items out of this layer's `settings`, each map of them with its key.
    pub(crate) fn take_items(&self, settings: &mut Value) -> Vec<(KeyPath, Value)> {
        let mut lists = Vec::new();
        settings.descend(KeyPath::root(), |key, node| {
            let is_items = node.as_map().is_some() && self.changes_items(key);
            lists.extend(is_items.then(|| key.clone()));
            !is_items
        });
        let take = |key: KeyPath| settings.remove(&key).map(|items| (key, items));
        lists.into_iter().filter_map(take).collect()
    }

    /// Checks a layer that changes items. Such a change is no list and may be half an item, so it is
    /// kept from the schemas, but for its values' own shapes.
    pub(crate) fn check_with_items(&mut self, schemas: &Schemas) {
        let Some(mut rest) = self.value().cloned() else { return };
        let mut items = self.take_items(&mut rest);
        let mut faults = Vec::new();
        for (list, changes) in &mut items {
            changes.walk_mut(|key, value| {
                let key = self.indexed(list.join(key));
                let shape = schemas.shape().and_then(|shape| shape.at(&key));
                if let Some(shape) = shape.filter(|_| value.as_map().is_none()) {
                    let checked = shape.check(value);
                    let place = |fault: Diagnostic| {
                        let path = key.join(&fault.path);
                        fault.with_path(path).with_cost(Cost::File)
                    };
                    faults.extend(checked.faults.into_iter().map(place));
                    *value = checked.value.unwrap_or_else(|| value.clone());
                }
            });
        }
        *self.value_mut().expect("it has settings") = rest;
        let lists = std::mem::take(&mut self.item_lists);
        schemas.check(self);
        self.item_lists = lists;
        for (list, changes) in items {
            self.value_mut().expect("it has settings").set(&list, changes);
        }
        faults.into_iter().for_each(|fault| self.report(fault));
    }

    /// Each value that `items` set, in the order of their indexes.
    pub(crate) fn item_values<'v>(
        &self,
        items: &'v [(KeyPath, Value)],
    ) -> Vec<(KeyPath, &'v Value)> {
        let mut values = Vec::new();
        for (list, changes) in items {
            changes.descend(list.clone(), |key, node| {
                let is_map = node.as_map().is_some();
                // An empty map is what a trust rule leaves of a change that it refuses.
                values.extend((!is_map).then(|| (self.indexed(key.clone()), node)));
                is_map
            });
        }
        values.sort_by_cached_key(|(key, _)| {
            Vec::from_iter(key.iter().filter_map(Segment::as_index))
        });
        values
    }
}

/// Merges `values`, which are what is left of each layer's settings. Where one changes items, it is
/// left with those lists whole, which is what a pin needs.
pub(super) fn merge_layers(
    Rules { merges, variants, .. }: &Rules,
    layers: &[Layer],
    values: &mut [Option<Value>],
    ledger: &mut Ledger,
) -> Value {
    let (mut below, mut start) = (None, 0);
    for (rank, layer) in layers.iter().enumerate().filter(|(_, it)| !it.item_lists.is_empty()) {
        let Some(items) = values[rank].as_mut().map(|own| layer.take_items(own)) else { continue };
        let so_far = below.iter().chain(values[start..=rank].iter().flatten());
        let mut merged = merge(merges, variants, so_far.collect(), ledger);
        for (key, value) in layer.item_values(&items) {
            if has_room(&merged, &key) {
                set(&mut merged, &key, value, ledger);
            } else {
                ledger.record(value, || Loss::Ignored(NO_SUCH_ITEM));
            }
        }
        for (list, _) in &items {
            if let Some((own, whole)) = values[rank].as_mut().zip(merged.at(list)) {
                own.set(list, whole.clone());
            }
        }
        (below, start) = (Some(merged), rank + 1);
    }
    merge(merges, variants, below.iter().chain(values[start..].iter().flatten()).collect(), ledger)
}

/// Whether each index of `key` names an item, or the one after the last.
fn has_room(root: &Value, key: &[Segment]) -> bool {
    key.iter().enumerate().all(|(depth, segment)| match segment {
        Segment::Index(index) => *index <= root.at(&key[..depth]).map_or(0, |it| it.items().len()),
        Segment::Name(_) => true,
    })
}

fn set(root: &mut Value, key: &[Segment], value: &Value, ledger: &mut Ledger) {
    let origin = value.origin();
    let mut replace = |slot: &mut Value, new: Value| {
        if slot.origin() != origin {
            ledger.record(slot, || Loss::Shadowed(origin));
        }
        *slot = new.with_origin(origin);
    };
    let mut node = root;
    for segment in key {
        let blank = Value::null().with_origin(origin);
        if let Segment::Index(index) = *segment {
            if node.as_list().is_none() {
                replace(node, Vec::new().into());
            }
            let items = node.as_list_mut().expect("it was made a list");
            items.extend((index == items.len()).then_some(blank));
            node = &mut items[index];
        } else {
            if node.as_map().is_none() {
                replace(node, Value::empty_map());
            }
            let (map, name) = (node.as_map_mut().expect("it was made a map"), segment.as_name());
            if !map.contains(&name) {
                map.insert(&*name, blank);
            }
            node = map.get_mut(&name).expect("it was inserted");
        }
    }
    replace(node, value.clone());
}
