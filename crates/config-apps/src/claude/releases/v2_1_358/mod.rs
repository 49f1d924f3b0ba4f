//! Claude Code 2.1.358. Its keys are in `data/claude-keys-2.1.358.json`; the modules here are the
//! passes and checks in which it differs from 2.1.235.

mod data;
mod depth;
mod effective;
mod fail_closed;
pub(crate) mod hooks;
mod merged_tiers;
pub(crate) mod permission;
mod policy_lists;
pub(crate) mod sandbox;
mod tiers;
pub(crate) mod values;

use config_sources::explain::Outcome;
use config_sources::{App, Context, Error, Layer, Merge, Value};

use crate::claude::release::Release;
use crate::claude::schema::{forms, v2_1_358 as tables};

pub(super) static RELEASE: Release = Release {
    name: "2.1.358",
    settings: &tables::SETTINGS,
    families: tables::FAMILIES,
    ignores_empty_config_dir: true,
    expands_tilde_in_flag: true,
    refuses_lost_sandbox: true,
    joins_local_files: true,
    adapt,
    policy: tiers::policy,
    helper_env: &[],
    logins_without_key: &["claudeai", "console"],
    knows_applied: false,
};

fn adapt(app: App) -> App {
    app.pass(depth::cut_deep_values)
        .pass(remove_policy_only_keys)
        .pass(hooks::refuse_strays)
        .pass(wrap_lone_items)
        .pass(effective::mark_paths)
        .merge("**.modelPicker", Merge::Replace)
        .merge("**.managedMcpServers", Merge::Keyed)
        .with_rules(|rules| {
            effective::trust(rules);
            Ok(())
        })
}

/// Outside policy, a key that only policy has is removed before it could be found invalid.
fn remove_policy_only_keys(layer: &mut Layer, _: &Context<'_>) -> Result<(), Error> {
    let is_policy_only = |name: &str| tables::POLICY_ONLY.contains(&name);
    let root = layer.value().filter(|_| layer.name() != "policy");
    if let Some(root) = root.filter(|root| root.entries().any(|(name, _)| is_policy_only(name))) {
        let mut kept = root.clone();
        if let Some(map) = kept.as_map_mut() {
            map.retain(|name, _| !is_policy_only(name));
        }
        layer.reduce(kept, Outcome::Untrusted, "read only from policy");
    }
    Ok(())
}

/// Outside policy, one plain name stands for a list of one.
fn wrap_lone_items(layer: &mut Layer, _: &Context<'_>) -> Result<(), Error> {
    let is_policy = layer.name() == "policy";
    let Some(root) = layer.value_mut().filter(|_| !is_policy) else { return Ok(()) };
    for &key in tables::LONE_ITEMS {
        if let Some(name) = root.get(key).filter(|v| v.as_str().is_some_and(forms::plain_name)) {
            let list = Value::from_iter([name.clone()]).with_origin(name.origin());
            root.set(&[key.into()], list);
        }
    }
    Ok(())
}
