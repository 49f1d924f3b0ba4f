//! One policy file, checked field by field. What cannot be read becomes its restrictive value.

use config_policy::{StandIn, StandIns};
use config_sources::{Context, Cost, Diagnostic, KeyPath, Layer, Shape, Value};

use super::lists;
use super::repair::{self, remove, set, written_at};
use crate::claude::codes;
use crate::claude::policy::faults::{self, CREDENTIALS};
use crate::claude::policy::{WSL_SWITCH, credentials, helpers};
use crate::claude::releases::Release;
use crate::claude::schema::guard_hooks;
use crate::claude::schema::passes::cut_deep_values;
use crate::claude::tables::{self, Literal, lookup};
use crate::claude::trust::effective;

/// The maps whose fields are judged one by one, inner ones first.
const BLOCKS: &[&str] = &[
    "sandbox.credentials.sigv4",
    CREDENTIALS,
    "sandbox.network",
    "sandbox.filesystem",
    "sandbox.windows",
    "sandbox",
    "permissions",
    "attribution",
    "worktree",
    "autoMode",
];

const MODE: &str = "permissions.defaultMode";
const FAIL_IF_UNAVAILABLE: &str = "sandbox.failIfUnavailable";

/// The stand-ins that a block which is no map does not bring.
const ONLY_WHERE_WRITTEN: [&str; 3] = [MODE, "sandbox.enabled", "sandbox.network.covers"];

pub(crate) fn check(layer: &mut Layer, release: Release, context: &Context<'_>) {
    context.rules().apply_aliases(layer);
    cut_deep_values(layer, release);
    effective::mark_paths(layer, release);
    let (shape, written) = (release.settings(), layer.value().cloned().unwrap_or_default());
    read_leniently(layer, release, &written);
    if let Some(valid) = layer.value().and_then(|settings| flawless(settings, release)) {
        set(layer, &[], valid);
        return;
    }
    helpers::check_apart(layer, release, context, |layer| {
        repair::guard_hooks(layer, release);
        lists::top_level(layer, release);
        credentials::check_pairs_apart(layer, shape, context.host(), |layer| {
            stand_ins(release, &written).repair(shape, layer);
            blocks(layer, release, &written);
            repair::drop_invalid_entries(layer, shape, tables::SILENT);
        });
    });
}

/// The checked settings, if one pass of the schema shows that there is nothing to repair.
fn flawless(settings: &Value, release: Release) -> Option<Value> {
    const JUDGED_APART: [&str; 5] = [
        "policyHelpers",
        "disableDeepLinkRegistration",
        "strictKnownMarketplaces",
        "blockedMarketplaces",
        "gatewayInternalNetworks",
    ];
    let is_emptied = |block: &&str| settings.find(block).is_some_and(Value::is_leaf);
    if JUDGED_APART.iter().any(|key| settings.get(key).is_some()) || BLOCKS.iter().any(is_emptied) {
        return None;
    }
    let checked = release.settings().check(settings);
    checked.value.filter(|_| {
        checked.faults.is_empty() && guard_hooks::stray(settings, release.tables().events).is_none()
    })
}

/// Drops what is invalid inside each block, and then a block that this has emptied.
fn blocks(layer: &mut Layer, release: Release, written: &Value) {
    let shape = release.settings();
    for list in credentials::repair_lists(layer, shape) {
        let origin = written.at(&list).map(Value::origin).unwrap_or_default();
        StandIn::new(&list.to_string(), Vec::new()).put(layer, origin);
    }
    let present = || {
        BLOCKS.iter().filter(|block| {
            written.find(block).is_some_and(|fields| !fields.is_leaf()) && has_fields(shape, block)
        })
    };
    let weakened: Vec<_> = present().flat_map(|block| fields(layer, shape, block)).collect();
    withhold_grants(layer, release, &weakened);
    for key in present().map(|block| KeyPath::dotted(block)) {
        let Some(left) = written_at(layer, &key) else { continue };
        // Unknown fields that the schema will strip do not keep a block that has lost the others.
        let is_kept = |(name, _)| shape.at(&key.child(name)).is_some();
        let has_lost = written.at(&key) != Some(&left);
        if left.as_map().is_some() && has_lost && !left.entries().any(is_kept) {
            remove(layer, &key);
        }
    }
}

/// Whether one of the [`BLOCKS`] is known to the release.
fn has_fields(shape: &Shape, block: &str) -> bool {
    shape.at(&KeyPath::dotted(block)).is_some_and(|block| !block.fields().is_empty())
}

fn stand_in(key: &str, value: &Literal) -> StandIn {
    match StandIn::new(key, value) {
        row if key == MODE => row.not_for_parents().within_its_tier(),
        row if ONLY_WHERE_WRITTEN.contains(&key) => row.not_for_parents(),
        row => row,
    }
}

/// The stand-ins that can concern a file with these keys.
fn stand_ins(release: Release, written: &Value) -> StandIns {
    let concerns = |row: &&(&str, Literal)| {
        row.0.split('.').next().is_some_and(|top| written.get(top).is_some())
    };
    let closed = release
        .tables()
        .closed
        .iter()
        .filter(concerns)
        .map(|(key, value)| StandIn::new(key, value).counted());
    release
        .tables()
        .restrictive
        .iter()
        .filter(concerns)
        .map(|(key, value)| stand_in(key, value))
        .chain(closed)
        .collect()
}

/// Null is mostly absent, a quoted boolean is a boolean, and `false` does not disable.
fn read_leniently(layer: &mut Layer, release: Release, written: &Value) {
    let shape = release.settings();
    let is_block = |key: &str| BLOCKS.contains(&key) && has_fields(shape, key);
    let blocks = BLOCKS.iter().filter_map(|block| Some((*block, written.find(block)?)));
    for (block, fields) in blocks.filter(|block| is_block(block.0)).chain([("", written)]) {
        let mut absent = Vec::new();
        let is_odd = |value: &Value| {
            value.is_null()
                || value.as_bool() == Some(false)
                || matches!(value.as_str(), Some("true" | "false"))
        };
        for (name, value) in
            fields.entries().filter(|(name, value)| is_odd(value) && !name.contains('.'))
        {
            let dotted = if block.is_empty() { name.to_owned() } else { format!("{block}.{name}") };
            let (key, row) =
                (KeyPath::dotted(&dotted), lookup(release.tables().restrictive, &dotted));
            let is_switch = [WSL_SWITCH, FAIL_IF_UNAVAILABLE].contains(&&*dotted);
            let warn = |layer: &mut Layer, message: &str, help: &str| {
                let warning = Diagnostic::warning(codes::POLICY_REPAIRED, message).with_help(help);
                layer.report(warning.with_path(key.clone()).at(value.origin()));
            };
            if value.is_null() {
                let is_block = is_block(&dotted);
                if block.starts_with(CREDENTIALS)
                    || block.is_empty() && !(is_block || is_switch || row.is_some())
                {
                    continue;
                }
                absent.push(key.clone());
                if is_block || !block.is_empty() && dotted != MODE && (is_switch || row.is_some()) {
                    warn(layer, "null is read as not set", "give it a value, or remove it");
                }
            } else if matches!(row, Some(Literal::Text("disable")))
                && value.as_str() != Some("true")
            {
                remove(layer, &key);
                warn(layer, "false is read as not set", "write \"disable\", or remove the key");
            } else if let Some(word) = value.as_str()
                && (is_switch
                    || matches!(row, Some(Literal::Bool(_)))
                        && dotted != "strictPluginOnlyCustomization")
            {
                set(layer, &key, Value::from(word == "true").with_origin(value.origin()));
                warn(layer, &format!("this text is read as {word}"), "remove the quotes");
            }
        }
        if let Some(settings) = layer.value_mut() {
            settings.remove_all(&absent);
        }
    }
}

/// Drops the invalid fields and items of one block. Returns the keys that have lost too much for the
/// grants beside them to stand.
fn fields(layer: &mut Layer, shape: &Shape, block: &str) -> Vec<KeyPath> {
    let parent = KeyPath::dotted(block);
    let (Some(written), Some(block_shape)) = (written_at(layer, &parent), shape.at(&parent)) else {
        return Vec::new();
    };
    let mut weakened = Vec::new();
    for (name, value) in written.entries() {
        let (key, Some(field)) = (parent.child(name), block_shape.field(name)) else { continue };
        let dotted = key.to_string();
        if dotted == "sandbox.filesystem.deny" && lists::denied_paths(layer, block_shape, &key) {
            weakened.push(parent.child("denyRead"));
        }
        if BLOCKS.contains(&&*dotted)
            || block == "sandbox.filesystem" && matches!(name, "deny" | "ask")
        {
            continue;
        }
        if field.admits_type(value) && value.as_list().is_some() {
            let is_rules = block == "permissions" && matches!(name, "allow" | "ask" | "deny");
            let dropped = repair::drop_invalid_items(layer, shape, &key).len();
            let emptied =
                dropped > 0 && dropped == value.items().len() && dotted != "permissions.allow";
            if emptied {
                remove(layer, &key);
            }
            weakened.extend((emptied || dropped > 0 && !is_rules).then_some(key));
            continue;
        }
        let checked = field.check(value);
        if let Some(mut fault) = checked.faults.into_iter().rfind(|_| checked.value.is_none()) {
            fault.path = key.join(&fault.path);
            remove(layer, &key);
            faults::report(layer, fault.with_cost(Cost::Key), &key);
            weakened.push(key);
        }
    }
    weakened
}

/// A file whose denials cannot be read does not get its grants either.
fn withhold_grants(layer: &mut Layer, release: Release, weakened: &[KeyPath]) {
    for (denials, grants) in tables::WITHHELD {
        let Some(cause) = denials.split(' ').find(|list| weakened.contains(&KeyPath::dotted(list)))
        else {
            continue;
        };
        let warning = |key: KeyPath, value: &Value| {
            Diagnostic::warning(
                codes::POLICY_GRANT_WITHHELD,
                format!("withheld, because {cause} cannot be read"),
            )
            .with_help(format!("correct {cause}"))
            .with_path(key)
            .at(value.origin())
        };
        for key in grants.iter().map(|grant| KeyPath::dotted(grant)) {
            // `allow` would be folded into `allowWrite` later.
            let folded = KeyPath::dotted("sandbox.filesystem.allow");
            let folded = (key.to_string() == "sandbox.filesystem.allowWrite")
                .then(|| remove(layer, &folded));
            if let Some(grant) = remove(layer, &key).or(folded.flatten()) {
                layer.report(warning(key, &grant).with_cost(Cost::Key));
            }
        }
        let is_loose = |mode: &Value| {
            matches!(mode.as_str(), Some("acceptEdits" | "auto" | "bypassPermissions"))
        };
        let mode = written_at(layer, &KeyPath::dotted(MODE)).filter(is_loose);
        if let Some((mode, value)) = mode
            .filter(|_| cause.starts_with("permissions"))
            .zip(lookup(release.tables().restrictive, MODE))
        {
            stand_in(MODE, value).put(layer, mode.origin());
            layer.report(warning(KeyPath::dotted(MODE), &mode));
        }
    }
}
