//! One policy file, checked field by field. What cannot be read becomes its restrictive value.

use config_policy::{StandIn, StandIns};
use config_sources::{
    Context, Cost, Diagnostic, Error, KeyPath, Layer, Severity, Shape, Value, map,
};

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

pub(crate) fn check(
    layer: &mut Layer,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    context.rules().apply_aliases(layer);
    cut_deep_values(layer, context)?;
    effective::mark_paths(layer, context)?;
    let (shape, written) = (release.settings(), layer.value().cloned().unwrap_or_default());
    read_leniently(layer, &written);
    if let Some(valid) = layer.value().and_then(|settings| flawless(settings, shape)) {
        set(layer, &[], valid);
        return Ok(());
    }
    helpers::check_apart(layer, release, context, |layer| {
        guard_hooks(layer, shape);
        lists::top_level(layer, shape);
        credentials::check_pairs_apart(layer, shape, context.host(), |layer| {
            stand_ins(&written).repair(shape, layer);
            blocks(layer, shape, &written);
            repair::drop_invalid_entries(layer, shape, tables::SILENT);
        });
    });
    Ok(())
}

/// The checked settings, if one pass of the schema shows that there is nothing to repair.
fn flawless(settings: &Value, shape: &Shape) -> Option<Value> {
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
    let checked = shape.check(settings);
    checked.value.filter(|_| checked.faults.is_empty() && guard_hooks::stray(settings).is_none())
}

/// Drops what is invalid inside each block, and then a block that this has emptied.
fn blocks(layer: &mut Layer, shape: &Shape, written: &Value) {
    for list in credentials::repair_lists(layer, shape) {
        let origin = written.at(&list).map(Value::origin).unwrap_or_default();
        StandIn::new(&list.to_string(), Vec::new()).put(layer, origin);
    }
    let present = || {
        BLOCKS.iter().filter(|block| written.find(block).is_some_and(|fields| !fields.is_leaf()))
    };
    let weakened: Vec<_> = present().flat_map(|block| fields(layer, shape, block)).collect();
    withhold_grants(layer, &weakened);
    for key in present().map(|block| KeyPath::dotted(block)) {
        if written_at(layer, &key).is_some_and(|left| left.as_map().is_some() && left.is_leaf()) {
            remove(layer, &key);
        }
    }
}

fn stand_in(key: &str, value: &Literal) -> StandIn {
    match StandIn::new(key, value) {
        row if key == MODE => row.not_for_parents().within_its_tier(),
        row if ONLY_WHERE_WRITTEN.contains(&key) => row.not_for_parents(),
        row => row,
    }
}

/// The stand-ins that can concern a file with these keys.
fn stand_ins(written: &Value) -> StandIns {
    let concerns = |row: &&(&str, Literal)| {
        row.0.split('.').next().is_some_and(|top| written.get(top).is_some())
    };
    let closed = tables::CLOSED
        .iter()
        .filter(concerns)
        .map(|(key, value)| StandIn::new(key, value).counted());
    tables::RESTRICTIVE
        .iter()
        .filter(concerns)
        .map(|(key, value)| stand_in(key, value))
        .chain(closed)
        .collect()
}

/// A fault that would void an ordinary file costs a policy all of `hooks` at most.
fn guard_hooks(layer: &mut Layer, shape: &Shape) {
    let (Some(settings), key) = (layer.value().cloned(), KeyPath::dotted("hooks")) else { return };
    let mut faults = settings
        .get("hooks")
        .map_or_else(Vec::new, |all| shape.check(&map! { "hooks" => all }).faults);
    let lesser: Vec<_> = faults.extract_if(.., |fault| fault.cost != Some(Cost::File)).collect();
    if !faults.is_empty() {
        remove(layer, &key);
        lesser.into_iter().for_each(|fault| faults::report(layer, fault, &key));
    }
    faults.iter_mut().for_each(|fault| fault.message.append("Claude Code drops all of hooks"));
    for fault in guard_hooks::stray(&settings).into_iter().chain(faults) {
        // The program lists the file among those it could not use, which is what this cost means.
        let mut listed = layer.place(fault.clone());
        (listed.code, listed.severity, listed.help) =
            (codes::POLICY_FILE_LISTED, Severity::Note, None);
        listed.message =
            "Claude Code lists this file as faulty, though its other keys apply".to_owned().into();
        faults::report(layer, fault.with_cost(Cost::Key), &key);
        layer.diagnostics_mut().push(listed);
    }
}

/// Null is mostly absent, a quoted boolean is a boolean, and `false` does not disable.
fn read_leniently(layer: &mut Layer, written: &Value) {
    let blocks = BLOCKS.iter().filter_map(|block| Some((*block, written.find(block)?)));
    for (block, fields) in blocks.chain([("", written)]) {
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
            let (key, row) = (KeyPath::dotted(&dotted), lookup(tables::RESTRICTIVE, &dotted));
            let is_switch = [WSL_SWITCH, FAIL_IF_UNAVAILABLE].contains(&&*dotted);
            let warn = |layer: &mut Layer, message: &str, help: &str| {
                let warning = Diagnostic::warning(codes::POLICY_REPAIRED, message).with_help(help);
                layer.report(warning.with_path(key.clone()).at(value.origin()));
            };
            if value.is_null() {
                let is_block = BLOCKS.contains(&&*dotted);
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
            let dropped = lists::thin(layer, shape, &key, !is_rules);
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
fn withhold_grants(layer: &mut Layer, weakened: &[KeyPath]) {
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
        if let Some((mode, value)) =
            mode.filter(|_| cause.starts_with("permissions")).zip(lookup(tables::RESTRICTIVE, MODE))
        {
            stand_in(MODE, value).put(layer, mode.origin());
            layer.report(warning(KeyPath::dotted(MODE), &mode));
        }
    }
}
