//! Changes to a faulty policy file, which the releases' checks share.

use config_sources::{Cost, Diagnostic, KeyPath, Layer, Segment, Shape, Value, map};

use crate::claude::codes;
use crate::claude::policy::faults;
use crate::claude::releases::Release;
use crate::claude::schema::guard_hooks::stray;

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

/// A fault in hooks that would void an ordinary file costs a policy all of `hooks` at most.
pub(crate) fn guard_hooks(layer: &mut Layer, release: Release) {
    let (Some(settings), key) = (layer.value().cloned(), KeyPath::dotted("hooks")) else { return };
    let mut faults = settings
        .get("hooks")
        .map_or_else(Vec::new, |all| release.settings().check(&map! { "hooks" => all }).faults);
    let lesser: Vec<_> = faults.extract_if(.., |fault| fault.cost != Some(Cost::File)).collect();
    if !faults.is_empty() {
        remove(layer, &key);
        lesser.into_iter().for_each(|fault| faults::report(layer, fault, &key));
    }
    faults.iter_mut().for_each(|fault| fault.message.append("Claude Code drops all of hooks"));
    for fault in stray(&settings, release.tables().events).into_iter().chain(faults) {
        faults::report(layer, fault.with_cost(Cost::Key), &key);
    }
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
