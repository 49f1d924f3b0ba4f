//! What a program that embeds Claude Code may add to the policy.

use config_policy::{Composition, HELPER_TIER};
use config_sources::tree::Map;
use config_sources::{Context, KeyPath, Value, map};

use super::credentials;
use super::slice::Slice;
use super::variables::is_on;
use crate::claude::tables;

/// The parent's valid settings, whole.
pub(crate) fn settings(policy: &Composition) -> Option<&Value> {
    Some(policy.tiers()[policy.position("parent")?].value())
}

/// The parent's settings before they were checked, if there is a parent.
pub(crate) fn written(policy: &Composition) -> Option<&Value> {
    let part = policy.tiers()[policy.position("parent")?].parts().first()?;
    part.contribution().and(part.raw())
}

/// The restrictive part of the parent's settings, if there is a parent.
pub(crate) fn slice(policy: &Composition) -> Option<Slice<'_>> {
    let mut slice = Slice::new(policy, written(policy).and(settings(policy))?);
    let is_true = |value: &Value| value.as_bool() == Some(true);
    slice.keep_if(tables::SLICE_IF_TRUE, is_true);
    slice.keep_if(tables::SLICE_IF_FALSE, |value| value.as_bool() == Some(false));
    slice.keep_if(tables::SLICE_IF_TRUE_OR_NON_EMPTY, |it| is_true(it) || !it.items().is_empty());
    slice.keep_if(tables::SLICE_ALWAYS, |_| true);
    slice.keep_unless_set(tables::SLICE_UNLESS_WINNER_SETS, |value| value.as_str() != Some(""));
    for (key, locks) in tables::SLICE_UNLESS_LOCKED {
        // A lock counts even in a tier that lost.
        let is_locked = policy.admins().any(|tier| locks.iter().any(|lock| tier.is_true(lock)));
        slice.keep_if(&[key], |_| !is_locked);
    }
    slice.keep("sandbox.credentials.files", |files| reduced(files, file));
    slice.keep("sandbox.credentials.envVars", |names| reduced(names, variable));
    slice.keep("sandbox.credentials.sigv4", |modes| Some(denials(modes)));
    slice.keep("sandbox.credentials.awsPairs", suppressors);
    Some(slice)
}

fn reduced(list: &Value, reduce: fn(&Value) -> Option<Value>) -> Option<Value> {
    let entries: Value = list.items().iter().filter_map(reduce).collect();
    (!entries.is_leaf()).then(|| entries.with_origin(list.origin()))
}

/// A masked file stays masked, but its secret is sent nowhere.
fn file(entry: &Value) -> Option<Value> {
    let mode = entry.get("mode")?;
    let mut kept = Map::from_iter([("path", entry.get("path")?), ("mode", mode)]);
    if mode.as_str() == Some("mask") {
        kept.insert("injectHosts", Value::from(Vec::new()).with_origin(entry.origin()));
    }
    Some(Value::from(kept).with_origin(entry.origin()))
}

fn variable(entry: &Value) -> Option<Value> {
    let mode = entry.get("mode").filter(|mode| mode.as_str() == Some("deny"))?;
    Some(map! { "name" => entry.get("name")?, "mode" => mode }.with_origin(entry.origin()))
}

fn denials(modes: &Value) -> Value {
    let denying: Map = modes.entries().filter(|(_, mode)| mode.as_str() == Some("deny")).collect();
    Value::from(denying).with_origin(modes.origin())
}

fn suppressors(pairs: &Value) -> Option<Value> {
    let mut placeholders = credentials::Placeholders::named("PARENT_PAIR_SUPPRESSOR");
    let kept: Value = pairs.items().iter().flat_map(|pair| placeholders.for_pair(pair)).collect();
    (!kept.is_leaf()).then(|| kept.with_origin(pairs.origin()))
}

/// When the host manages the provider, it chooses the models in policy's place. The keys in `also`
/// are treated like `model`. Returns whether the parent's choice is taken, which under a helper's
/// policy it is not.
pub(crate) fn host_overlay(policy: &mut Composition, also: &[&str], context: &Context<'_>) -> bool {
    if !is_on(context.host().var(tables::HOST_SWITCH)) {
        return false;
    }
    let reason = format!("{} is set, so the host chooses the models", tables::HOST_SWITCH);
    let variables =
        tables::HOST_REMOVES_VARIABLES.iter().map(|name| KeyPath::from_iter(["env", name]));
    let keys = tables::HOST_REMOVES.iter().chain(also).map(|key| KeyPath::dotted(key));
    policy.withhold(&keys.chain(variables).collect::<Vec<_>>(), &reason);
    if policy.elected().is_some_and(|tier| tier.name() == HELPER_TIER) {
        return false;
    }
    for key in tables::HOST_GIVES.iter().chain(also) {
        if let Some(value) = settings(policy).and_then(|parent| parent.get(key)).cloned() {
            give(policy, key, value.clone(), value);
        }
    }
    true
}

/// Sets a top-level key of the policy to `value`, of which the parent gave `share`.
pub(crate) fn give(policy: &mut Composition, key: &str, share: Value, value: Value) {
    let Some(position) = policy.position("parent") else { return };
    let (key, parent) = (KeyPath::dotted(key), &policy.tiers()[position]);
    let so_far =
        parent.parts().first().and_then(|part| part.value()).filter(|_| parent.is_in_force());
    let mut taken = so_far.cloned().unwrap_or_else(Value::empty_map);
    if policy.elected().is_none() {
        policy.elect(position);
        *policy.value_mut() = Value::empty_map();
    }
    taken.set(&key, share);
    policy.value_mut().set(&key, value);
    policy.admit(position, &taken, "the parent tier may only add restrictions and choose models");
}
