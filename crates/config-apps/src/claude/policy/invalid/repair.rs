//! Changes to a faulty policy file, which the releases' checks share.

use config_sources::{Cost, Diagnostic, KeyPath, Layer, Segment, Shape, Value, map};

use crate::claude::codes;
use crate::claude::policy::faults;

pub(crate) fn remove(layer: &mut Layer, key: &KeyPath) -> Option<Value> {
    layer.value_mut()?.remove(key)
}

pub(crate) fn written_at(layer: &Layer, key: &[Segment]) -> Option<Value> {
    layer.value()?.at(key).cloned()
}

pub(crate) fn set(layer: &mut Layer, key: &[Segment], value: Value) {
    if let Some(settings) = layer.value_mut() {
        settings.set(key, value);
    }
}

/// The fault for which `shape` refuses `value` as a whole, if it does.
pub(crate) fn fault_of(shape: &Shape, value: &Value) -> Option<Diagnostic> {
    let checked = shape.check(value);
    let faults = checked.faults.into_iter().filter(|_| checked.value.is_none());
    faults.min_by_key(|fault| (fault.code == codes::UNKNOWN_FIELD, std::cmp::Reverse(fault.cost)))
}

/// Removes the items of the list at `key` in which `judge` finds a fault, reports them, and returns
/// the indexes that they had.
pub(crate) fn retain_items(
    layer: &mut Layer,
    key: &KeyPath,
    mut judge: impl FnMut(usize, &Value) -> Option<Diagnostic>,
) -> Vec<usize> {
    let Some(list) = written_at(layer, key) else { return Vec::new() };
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    for (index, item) in list.items().iter().enumerate() {
        let Some(mut fault) = judge(index, item) else {
            kept.push(item.clone());
            continue;
        };
        fault.path = key.child(index).join(&fault.path);
        faults::report(layer, fault.with_cost(Cost::Item), &key.child(index));
        dropped.push(index);
    }
    if !dropped.is_empty() {
        set(layer, key, Value::from(kept).with_origin(list.origin()));
    }
    dropped
}

/// Like [`retain_items`], for the items that the file's `shape` refuses.
pub(crate) fn drop_invalid_items(layer: &mut Layer, shape: &Shape, key: &KeyPath) -> Vec<usize> {
    let Some(item_shape) = shape.at(&key.child(0)) else { return Vec::new() };
    retain_items(layer, key, |_, item| fault_of(item_shape, item))
}

/// Checks each top-level key alone, and drops those that are invalid. Of the keys in `silent`, the
/// program does not even warn.
pub(crate) fn drop_invalid_entries(layer: &mut Layer, shape: &Shape, silent: &[&str]) {
    let Some(mut settings) = layer.value().cloned() else { return };
    let Some(entries) = settings.as_map_mut() else { return };
    entries.retain(|name, value| {
        let checked = shape.check(&map! { name => &*value });
        let kept = checked.value.as_ref().and_then(|alone| alone.get(name));
        for mut fault in checked.faults {
            let key = KeyPath::root().child(name);
            let takes_key = kept.is_none()
                && fault.cost > Some(Cost::Item)
                && fault.code != codes::UNKNOWN_FIELD;
            if takes_key && fault.path != key {
                fault.message.append(format!("Claude Code drops all of {key}"));
            }
            if takes_key && silent.contains(&name) {
                fault.message.append("Claude Code gives no warning");
            }
            fault.cost = fault.cost.min(Some(Cost::Key));
            let lost = if takes_key { key } else { fault.path.clone() };
            faults::report(layer, fault, &lost);
        }
        kept.map(|kept| *value = kept.clone()).is_some()
    });
    set(layer, &[], settings);
}
