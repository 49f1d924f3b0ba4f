//! Admin tiers that add up, where the winner asks for that.

use config_policy::{Composition, Role};
use config_sources::rules::Rules;
use config_sources::{Context, Error, KeyPath, Merge, Value};

use crate::claude::releases::{Release, since};
use crate::claude::tables::Dated;

pub(super) const MERGE_SWITCH: &str = "managedSourcesBehavior";

/// Merges the admin tiers that lost under the winner. The higher tier's scalars stand, and its list
/// items come first.
pub(super) fn step(
    policy: &mut Composition,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    if !release.has(since::MERGED_TIERS)
        || policy.value().get(MERGE_SWITCH).and_then(Value::as_str) != Some("merge")
    {
        return Ok(());
    }
    for position in (0..policy.winner_position().unwrap_or(0)).rev() {
        let tier = &policy.tiers()[position];
        if tier.role() == Role::Admin && !tier.value().is_leaf() {
            let mut lower = tier.value().clone();
            shut_out(policy.value(), &mut lower, release.tables());
            keep_strictest(policy.value_mut(), &mut lower, release.tables());
            let taken = add(policy.value_mut(), lower, context.rules());
            policy.admit(position, &taken, "a higher tier decides this key");
        }
    }
    Ok(())
}

/// Takes out of `lower` what only the winner gives, and what comes whole from a higher tier.
fn shut_out(policy: &Value, lower: &mut Value, tables: &Dated) {
    let overrides = policy.get("availableModels").map(|_| &"modelOverrides");
    let whole = tables.from_one_tier.iter().filter(|key| policy.find(key).is_some());
    for key in overrides.into_iter().chain(tables.winner_only).chain(whole) {
        remove_with_emptied(lower, &KeyPath::dotted(key));
    }
}

/// Of the keys that have restrictive values, a lower tier gives only those, and the strictest wins.
fn keep_strictest(policy: &mut Value, lower: &mut Value, tables: &Dated) {
    let mut settle = |key: &str, strictness: &dyn Fn(&Value) -> Option<usize>| {
        let key = KeyPath::dotted(key);
        match (lower.at(&key).map(strictness), policy.at(&key).and_then(strictness)) {
            (Some(None), _) => remove_with_emptied(lower, &key),
            (Some(offered), held) if offered > held => drop(policy.remove(&key)),
            _ => {}
        }
    };
    for (key, strictest_first) in tables.also_strictest {
        // The refresh switch has a rule of its own across tiers, and a lower tier can give its `false`.
        if *key != "forceRemoteSettingsRefresh" {
            let order = Value::from(strictest_first);
            settle(key, &|value| order.items().iter().rev().position(|listed| listed == value));
        }
    }
    for (key, restrictive) in tables.restrictive {
        if *key == "strictPluginOnlyCustomization" {
            settle(key, &|kinds| kinds.as_bool().map_or(Some(0), |all| all.then_some(1)));
        } else {
            settle(key, &|value| (*value == Value::from(restrictive)).then_some(0));
        }
    }
}

/// Merges `lower` under `policy`, and returns what was taken of it.
fn add(policy: &mut Value, mut lower: Value, rules: &Rules) -> Value {
    let mut beaten = Vec::new();
    lower.descend(KeyPath::root(), |path, value| {
        let Some(held) = policy.at(path) else { return false };
        let alike = held.is_container() && held.kind() == value.kind();
        match rules.merge_rule(path, value) {
            Merge::Deep if alike => return true,
            Merge::Union | Merge::UnionScalars | Merge::Append if alike => {}
            Merge::Keyed if alike => {
                let taken = value.entries().filter(|(name, _)| held.get(name).is_some());
                beaten.extend(taken.map(|(name, _)| path.child(name)));
            }
            _ => beaten.push(path.clone()),
        }
        false
    });
    lower.remove_all(&beaten);
    *policy = rules.combine([&*policy, &lower]);
    lower
}

/// Removes a key, and each parent that this leaves empty.
fn remove_with_emptied(root: &mut Value, key: &KeyPath) {
    let mut len = key.len();
    while root.remove(&key[..len]).is_some() && root.at(&key[..len - 1]).is_some_and(Value::is_leaf)
    {
        len -= 1;
    }
}
