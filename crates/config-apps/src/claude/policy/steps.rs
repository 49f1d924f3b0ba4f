//! How a release puts its policy together.

use config_policy::{Composition, LoadedTier, Policy, Remote, Role};
use config_sources::explain::Status;
use config_sources::{Context, Cost, Diagnostic, Error, KeyPath, Layer, Value};

use super::invalid::{fail_closed, key_by_key};
use super::merged_tiers::{self, MERGE_SWITCH};
use crate::claude::policy::slice::{self, Slice};
use crate::claude::policy::{self, WSL_SWITCH, across, faults, helpers, parent, start};
use crate::claude::releases::{Release, since};
use crate::claude::tables::lookup;
use crate::claude::{Options, codes};

/// The keys that say how policy is read, and are none themselves.
const SWITCHES: [&str; 2] = [WSL_SWITCH, MERGE_SWITCH];

pub(crate) fn source(options: &Options, remote: &Remote, release: Release) -> Policy {
    let fails_closed = release.has(since::POLICY_FAILS_CLOSED);
    let dated = |step: fn(&mut Composition, Release, &Context<'_>) -> Result<(), Error>| {
        move |policy: &mut Composition, context: &Context<'_>| step(policy, release, context)
    };
    policy::tiers(options, remote, release)
        .check(move |layer: &mut Layer, context: &Context<'_>| {
            let check = if fails_closed { fail_closed::check } else { key_by_key::check };
            check(layer, release, context);
            Ok(())
        })
        .screen(dated(refuse_broken_files))
        .screen(helpers::refuse_invalid)
        .screen(faults::name_lost_files)
        .counts(
            move |tier| {
                if fails_closed { tier.has_content(&SWITCHES) } else { has_key(tier, release) }
            },
        )
        .step(dated(elect_without_content))
        .step(dated(merged_tiers::step))
        .step(across::shown)
        .step(dated(amend_winner))
        .step(dated(add_parent))
        .step(dated(across::obeyed))
        .step(helpers::step(release, options, remote))
        .step(dated(host_overlay))
        .step(dated(start::conditions))
}

/// Until policy fails closed, any key but a switch makes a tier count.
fn has_key(tier: &LoadedTier, release: Release) -> bool {
    tier.value().entries().any(|(key, _)| match key {
        WSL_SWITCH => tier.name() == "remote",
        MERGE_SWITCH => !release.has(since::MERGED_TIERS),
        _ => true,
    })
}

/// Only a file that may not be read is passed over.
fn refuse_broken_files(
    policy: &mut Composition,
    release: Release,
    _: &Context<'_>,
) -> Result<(), Error> {
    if !release.has(since::BROKEN_POLICY_IS_FATAL) {
        return Ok(());
    }
    let files = policy.admins().filter(|tier| tier.name() == "file").flat_map(LoadedTier::parts);
    for file in files.filter(|file| file.status() == Status::Invalid) {
        let is_folder = release.has(since::POLICY_FAILS_CLOSED)
            && file
                .file()
                .is_some_and(|path| path.is_dir() && path.extension().is_some_and(|e| e == "json"));
        let fatal = |fault: &&Diagnostic| {
            fault.cost == Some(Cost::File) && (fault.code != codes::UNREADABLE || is_folder)
        };
        if let Some(fault) = file.diagnostics().find(fatal) {
            return Err(faults::refusal(fault));
        }
    }
    Ok(())
}

/// With no winner, a tier that has only empty maps, or only invalid keys, is still the origin.
fn elect_without_content(
    policy: &mut Composition,
    release: Release,
    _: &Context<'_>,
) -> Result<(), Error> {
    let has_key =
        |tier: &LoadedTier| tier.value().entries().any(|(key, _)| !SWITCHES.contains(&key));
    let had_key = |tier: &LoadedTier| {
        let read = tier.parts().iter().filter(|part| part.contribution().is_some());
        read.flat_map(Layer::diagnostics).any(|fault| fault.cost.is_some())
    };
    let highest = |test: &dyn Fn(&LoadedTier) -> bool| {
        policy.tiers().iter().rposition(|tier| tier.role() == Role::Admin && test(tier))
    };
    if release.has(since::POLICY_FAILS_CLOSED)
        && policy.winner().is_none()
        && let Some(position) = highest(&has_key).or(highest(&had_key))
    {
        policy.elect(position);
    }
    Ok(())
}

fn amend_winner(policy: &mut Composition, release: Release, _: &Context<'_>) -> Result<(), Error> {
    for key in ["forceLoginOrgUUID", "forceLoginMethod"] {
        let pinned = policy
            .winner_and_below()
            .filter(|tier| tier.name() == "file" && release.has(since::DEVICE_PINS_LOGIN))
            .find_map(|file| file.value().get(key))
            .cloned();
        if let Some(value) =
            pinned.filter(|value| key != "forceLoginMethod" || value.as_str() != Some("gateway"))
        {
            policy.value_mut().set(&[key.into()], value);
        }
    }
    let switched_on =
        policy.value().get("remoteControlAtStartup").filter(|on| on.as_bool() == Some(true));
    let device_agrees = policy
        .admins()
        .any(|tier| tier.name() != "remote" && tier.is_true("remoteControlAtStartup"));
    if release.has(since::SERVER_CANNOT_START_REMOTE_CONTROL)
        && !device_agrees
        && switched_on.and_then(|on| policy.layer_of(on.origin())?.tier()) == Some("remote")
    {
        policy.withhold(
            &[KeyPath::dotted("remoteControlAtStartup")],
            "the server alone cannot switch remote control on",
        );
    }
    if release.has(since::MERGED_TIERS) && policy.value().get(MERGE_SWITCH).is_some() {
        policy.withhold(&[KeyPath::dotted(MERGE_SWITCH)], "this only says how the tiers combine");
    }
    Ok(())
}

fn add_parent(
    policy: &mut Composition,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    if let Some(written) = parent::written(policy).cloned()
        && let Some(mut cut) = parent::slice(policy).map(|slice| cut(slice, release))
    {
        derive(&mut cut, &written, parent::settings(policy).unwrap_or(&written), release);
        slice::put(cut, release.tables().parent_beats_winner, policy, context);
        for key in ["lockedEffortLevel", "managedMcpServers", "attributionProjectPolicy"] {
            let Some(value) = written.get(key).filter(|_| release.knows(key)) else { continue };
            let warning =
                Diagnostic::warning(codes::PARENT_KEY_IGNORED, "only an admin tier can set this")
                    .with_help("move it to the managed file")
                    .with_path(KeyPath::dotted(key));
            let warning = policy.place(warning.at(value.origin()));
            policy.report(warning);
        }
    }
    Ok(())
}

fn host_overlay(
    policy: &mut Composition,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    let also: &[_] = if release.has(since::LATER_KEYS) { &["modelPicker"] } else { &[] };
    if parent::host_overlay(policy, also, context)
        && release.has(since::PARENT_GIVES_LISTS)
        && let Some(denied) =
            parent::settings(policy).and_then(|parent| parent.get("deniedModels")).cloned()
    {
        let joined = context
            .rules()
            .combine(policy.value().get("deniedModels").into_iter().chain([&denied]));
        parent::give(policy, "deniedModels", denied, joined);
    }
    Ok(())
}

/// What later releases keep of the parent's settings besides.
fn cut(mut slice: Slice<'_>, release: Release) -> Value {
    let tables = release.tables();
    for key in tables.parent_also_keeps {
        let restrictive = lookup(tables.restrictive, key).expect("each has a stand-in");
        slice.keep_if(&[key], |value| *value == Value::from(restrictive));
    }
    if !release.has(since::PARENT_GIVES_LISTS) {
        return slice.kept;
    }
    slice.keep_if(&["sandbox.filesystem.deny"], |_| true);
    slice.keep_if(&["blockedMarketplaces", "deniedModels"], |list| !list.is_leaf());
    if release.has(since::PARENT_LOCKS_HOOKS) {
        slice.keep_if(&["allowedHttpHookUrls", "httpHookAllowedEnvVars"], Value::is_leaf);
    }
    slice.keep_unless_set(&["strictKnownMarketplaces", "allowedProviders"], |_| true);
    let is_exception = |rule: &str| rule.starts_with("Read(!") || rule.starts_with("Edit(!");
    for key in ["permissions.deny", "permissions.ask"] {
        slice.keep(key, |rules| {
            let kept = rules.items().iter().filter(|rule| !rule.as_str().is_some_and(is_exception));
            Some(kept.collect::<Value>().with_origin(rules.origin()))
        });
    }
    slice.kept
}

/// Adds to the slice the restrictions that the parent's other keys amount to.
fn derive(slice: &mut Value, written: &Value, valid: &Value, release: Release) {
    let mut set = |key, flag: bool, cause: &Value| {
        slice.set(&KeyPath::dotted(key), Value::from(flag).with_origin(cause.origin()))
    };
    let is_on = |value: &&Value| {
        !value.is_null() && value.as_bool() != Some(false) && value.as_str() != Some("false")
    };
    if let Some(cause) = written.get("disableAllHooks").filter(is_on)
        && release.has(since::PARENT_LOCKS_HOOKS)
    {
        set("allowManagedHooksOnly", true, cause);
    }
    let off = |key| valid.find(key).filter(|flag| flag.as_bool() == Some(false));
    let (commit, pr) = (valid.find("attribution.commit"), valid.find("attribution.pr"));
    let cause = off("attribution.commitTrailers")
        .or(commit.filter(|text| text.as_str() == Some("")))
        .or(off("includeCoAuthoredBy").filter(|_| commit.or(pr).is_none()));
    if let Some(cause) = cause {
        set("attribution.commitTrailers", false, cause);
    }
}
