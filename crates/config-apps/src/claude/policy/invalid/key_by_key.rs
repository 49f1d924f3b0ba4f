//! A faulty policy file is not voided: each top-level key is checked alone, and a few are repaired.

use config_policy::{StandIn, StandIns};
use config_sources::{Context, Cost, Diagnostic, KeyPath, Layer, Shape, map};

use super::repair::{drop_invalid_entries, drop_invalid_items, guard_hooks, remove, set};
use crate::claude::policy::faults::{self, CREDENTIALS};
use crate::claude::policy::{credentials, helpers};
use crate::claude::releases::{Release, since};
use crate::claude::{codes, tables};

/// Checks one file as the releases do that do not fail closed.
pub(crate) fn check(layer: &mut Layer, release: Release, context: &Context<'_>) {
    context.rules().apply_aliases(layer);
    if release.has(since::GUARD_HOOKS) {
        guard_hooks(layer, release);
    }
    let Some(settings) = layer.value_mut() else { return };
    let checked = release.settings().check(settings);
    if let Some(valid) = checked
        .value
        .filter(|_| checked.faults.is_empty() && settings.get("policyHelpers").is_none())
    {
        *settings = valid;
        return;
    }
    helpers::check_apart(layer, release, context, |layer| {
        drop_invalid_items(layer, release.settings(), &KeyPath::dotted("availableModels"));
        let becomes = release
            .tables()
            .invalid_becomes
            .iter()
            .map(|(key, value)| StandIn::new(key, value).counted());
        StandIns::from_iter(becomes).repair(release.settings(), layer);
        credentials::check_pairs_apart(layer, release.settings(), context.host(), |layer| {
            sandbox(layer, release.settings());
            drop_invalid_entries(layer, release.settings(), tables::DROPPED_SILENTLY);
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
    let Some(kept) = remove(layer, &key) else { return };
    let rest =
        layer.value().and_then(|settings| settings.get("sandbox")).cloned().unwrap_or_default();
    let rest = shape.check(&map! { "sandbox" => rest });
    if rest.value.is_none() {
        remove(layer, &KeyPath::dotted("sandbox"));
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
    set(layer, &key, kept);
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
