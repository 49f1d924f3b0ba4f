//! A faulty policy file is not voided: each top-level key is checked alone, and a few are repaired.

use config_policy::{StandIn, StandIns};
use config_sources::{Context, Cost, Diagnostic, KeyPath, Layer, Segment, Shape, Value, map};

use super::faults::{self, CREDENTIALS};
use super::{credentials, helpers};
use crate::claude::release::Release;
use crate::claude::{codes, tables};

/// Checks one file as 2.1.235 does.
pub(super) fn key_by_key(layer: &mut Layer, release: &Release, context: &Context<'_>) {
    context.rules().apply_aliases(layer);
    let Some(settings) = layer.value_mut() else { return };
    let checked = release.settings.check(settings);
    if let Some(valid) = checked
        .value
        .filter(|_| checked.faults.is_empty() && settings.get("policyHelpers").is_none())
    {
        *settings = valid;
        return;
    }
    helpers::check_apart(layer, release, context, |layer| {
        drop_invalid_items(layer, release.settings, &KeyPath::dotted("availableModels"));
        let becomes =
            tables::INVALID_BECOMES.iter().map(|(key, value)| StandIn::new(key, value).counted());
        StandIns::from_iter(becomes).repair(release.settings, layer);
        credentials::check_pairs_apart(layer, release.settings, context.host(), |layer| {
            sandbox(layer, release.settings);
            drop_invalid_entries(layer, release.settings, tables::DROPPED_SILENTLY);
        });
    });
}

/// `credentials` fails closed, and outlives a fault in the rest of `sandbox`.
fn sandbox(layer: &mut Layer, shape: &Shape) {
    let key = KeyPath::dotted(CREDENTIALS);
    if layer.value().and_then(|settings| settings.at(&key)).is_none() {
        return;
    }
    credentials::repair_lists(layer, shape);
    StandIns::from_iter(credential_stand_ins()).repair(shape, layer);
    let Some(kept) = layer.value_mut().and_then(|settings| settings.remove(&key)) else { return };
    let rest =
        layer.value().and_then(|settings| settings.get("sandbox")).cloned().unwrap_or_default();
    let rest = shape.check(&map! { "sandbox" => rest });
    if rest.value.is_none() {
        layer.value_mut().into_iter().for_each(|settings| drop(settings.remove(&key[..1])));
        for mut fault in rest.faults {
            fault.cost = Some(Cost::Key);
            fault.message.append("Claude Code drops all of sandbox but its credentials");
            faults::report(layer, fault, &key[..1]);
        }
        let note = Diagnostic::note(
            codes::POLICY_REPAIRED,
            "this stays in force, though the rest of sandbox is dropped",
        );
        layer.report(note.with_path(key.clone()).at(kept.origin()));
    }
    layer.value_mut().into_iter().for_each(|settings| settings.set(&key, kept.clone()));
}

fn credential_stand_ins() -> impl Iterator<Item = StandIn> {
    let denial = |field| StandIn::new(&format!("{CREDENTIALS}.sigv4.{field}"), "deny");
    let plaintext = StandIn::new("sandbox.credentials.allowPlaintextInject", false);
    ["streaming", "presigned", "sigv4a"]
        .map(denial)
        .into_iter()
        .chain([plaintext])
        .map(StandIn::counted)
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
