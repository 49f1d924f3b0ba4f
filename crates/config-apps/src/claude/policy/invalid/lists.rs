//! The lists of a policy file that lose a bad entry alone.

use config_sources::{Cost, Diagnostic, KeyPath, Layer, Shape, Value, map};

use super::repair::{self, remove, retain_items, set, written_at};
use crate::claude::codes;
use crate::claude::policy::faults;
use crate::claude::releases::Release;
use crate::claude::tables::lookup;

const CHANNELS: &str = "allowedChannelPlugins";
const ALLOWED: &str = "strictKnownMarketplaces";
const BLOCKED: &str = "blockedMarketplaces";
const NETWORKS: &str = "gatewayInternalNetworks";

pub(super) fn top_level(layer: &mut Layer, release: Release) {
    let shape = release.settings();
    let Some(written) = layer.value().cloned() else { return };
    for (name, value) in written.entries() {
        let key = || KeyPath::root().child(name);
        match name {
            "availableModels"
            | "deniedModels"
            | "allowedHttpHookUrls"
            | "httpHookAllowedEnvVars" => {
                repair::drop_invalid_items(layer, shape, &key());
            }
            CHANNELS => channel_plugins(layer, shape, &key(), value),
            ALLOWED | BLOCKED => marketplaces(layer, shape, &key(), name == BLOCKED),
            "enabledPlugins" => plugins(layer, shape, &key(), value),
            // One unreadable network makes the whole list unreadable.
            NETWORKS
                if value
                    .as_list()
                    .is_none_or(|all| all.iter().any(|one| one.as_str().is_none())) =>
            {
                let closed = lookup(release.tables().closed, name).expect("it has a closed value");
                config_policy::StandIn::new(name, closed).counted().put(layer, value.origin());
                let warning = Diagnostic::warning(
                    codes::POLICY_STAND_IN,
                    "expected a list of networks; an unreadable one stands in",
                );
                layer.report(
                    warning.with_help("correct the list").with_path(key()).at(value.origin()),
                );
            }
            _ => {}
        }
    }
}

/// `"plugin@marketplace"` stands for the entry with those two fields.
fn channel_plugins(layer: &mut Layer, shape: &Shape, key: &KeyPath, written: &Value) {
    for (index, item) in written.items().iter().enumerate() {
        let parts = item.as_str().and_then(|id| id.split_once('@'));
        let Some((plugin, marketplace)) =
            parts.filter(|(p, m)| !p.is_empty() && !m.is_empty() && !m.contains('@'))
        else {
            continue;
        };
        let field = |text: &str| Value::from(text).with_origin(item.origin());
        set(
            layer,
            &key.child(index),
            map! { "plugin" => field(plugin), "marketplace" => field(marketplace) }
                .with_origin(item.origin()),
        );
        let warning = Diagnostic::warning(
            codes::POLICY_REPAIRED,
            "this text is read as a plugin and its marketplace",
        )
        .with_help(r#"write {"plugin": "…", "marketplace": "…"}"#);
        layer.report(warning.with_path(key.child(index)).at(item.origin()));
    }
    repair::drop_invalid_items(layer, shape, key);
}

/// An entry that can match nothing leaves the allowlist, and stays on the blocklist.
fn marketplaces(layer: &mut Layer, shape: &Shape, key: &KeyPath, blocks: bool) {
    let Some(entry_shape) = shape.at(&key.child(0)) else { return };
    let mut kept = Vec::new();
    retain_items(layer, key, |index, entry| {
        let invalid = repair::fault_of(entry_shape, entry);
        let flaw = pattern_flaw(entry).filter(|_| invalid.is_none()).map(|message| {
            Diagnostic::warning(codes::INVALID_VALUE, message)
                .with_help("correct the pattern")
                .at(entry.origin())
        });
        if blocks && let Some(flaw) = flaw {
            kept.push((index, flaw));
            return None;
        }
        invalid.or(flaw)
    });
    for (index, flaw) in kept {
        faults::report(layer, flaw.with_path(key.child(index)), &key.child(index));
    }
}

fn pattern_flaw(entry: &Value) -> Option<&'static str> {
    let text = |field| entry.get(field).and_then(Value::as_str).unwrap_or_default();
    match text("source") {
        kind @ ("hostPattern" | "pathPattern") => {
            (!crate::claude::schema::javascript::is_pattern(text(kind)))
                .then_some("this is no regular expression")
        }
        "github" => {
            let owner = text("repo")
                .strip_suffix("/*")
                .filter(|owner| !owner.is_empty() && !owner.contains('/'));
            (owner.unwrap_or(text("repo")).contains('*') || text("ref").contains('*')).then_some(
                "a * can only stand for all of one owner's repositories, as in \"owner/*\"",
            )
        }
        _ => None,
    }
}

fn plugins(layer: &mut Layer, shape: &Shape, key: &KeyPath, written: &Value) {
    let mut left = written.clone();
    let Some(entries) = left.as_map_mut() else { return };
    entries.retain(|id, state| {
        let key = key.child(id);
        let Some(mut fault) = shape.at(&key).and_then(|shape| repair::fault_of(shape, state))
        else {
            return true;
        };
        fault.path = key.join(&fault.path);
        faults::report(layer, fault.with_cost(Cost::Item), &key);
        false
    });
    if left.is_leaf() && !written.is_leaf() {
        drop(remove(layer, key))
    } else {
        set(layer, key, left)
    }
}

/// Drops what cannot be read of `sandbox.filesystem.deny`, and returns whether anything went.
pub(super) fn denied_paths(layer: &mut Layer, filesystem: &Shape, key: &KeyPath) -> bool {
    if let Some(lone) = written_at(layer, key).filter(|value| value.as_list().is_none()) {
        set(layer, key, Value::from_iter([&lone]).with_origin(lone.origin()));
    }
    let fault = |_, item: &Value| {
        let fault = repair::fault_of(filesystem, &map! { "deny" => Value::from_iter([item]) })?;
        Some(fault.with_path(KeyPath::root()))
    };
    !retain_items(layer, key, fault).is_empty()
}
