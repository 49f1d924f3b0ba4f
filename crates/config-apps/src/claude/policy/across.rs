//! What the admin tiers that lost still have a say in.

use config_policy::{Across, Composition, Variables};
use config_sources::passes::Pass;
use config_sources::{Context, Error, KeyPath, Value};

use super::variables::is_on;
use crate::claude::releases::{Release, since};
use crate::claude::tables;

/// The keys that show in the effective settings: `env` and `forceRemoteSettingsRefresh`.
pub(crate) fn shown(policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
    if has_losers(policy) {
        Across::any_true("forceRemoteSettingsRefresh").apply(policy, context)?;
    }
    if policy.winner_and_below().all(|tier| tier.value().get("env").is_none()) {
        return Ok(());
    }
    let is_telemetry = |name: &str| {
        tables::TELEMETRY_NAMES.contains(&name)
            || tables::TELEMETRY_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    let mut env = Variables::at("env")
        .group(is_telemetry, tables::TELEMETRY_CLAIMED_BY)
        .reserved(tables::ENV_UNION_SWITCH);
    if is_on(context.host().var(tables::ENV_UNION_SWITCH)) {
        env = env.winner_only();
    } else if has_losers(policy) {
        env = tables::ROUTING
            .iter()
            .fold(env, |env, (key, names)| env.paired(*key, names.iter().copied()));
    }
    env.apply(policy, context)
}

/// The keys that the program looks up in every tier only when it uses them.
pub(crate) fn obeyed(
    policy: &mut Composition,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    if !has_losers(policy) {
        return Ok(());
    }
    let providers = release.has(since::MODEL_AND_PROVIDER_BANS).then_some(&"allowedProviders");
    for &key in tables::CROSS_TIER_HIGHEST.iter().chain(providers) {
        Across::highest(key).only_obeyed().apply(policy, context)?;
    }
    for (key, off) in tables::CROSS_TIER_OPT_OUTS {
        let is_off = |value: &&Value| **value == Value::from(off);
        let opt_out = policy
            .winner_and_below()
            .find_map(|tier| tier.value().find(key).filter(is_off))
            .cloned();
        if let Some(opt_out) = opt_out
            && policy.value().find(key) != Some(&opt_out)
        {
            policy.set_only_obeyed(KeyPath::dotted(key), opt_out);
        }
    }
    for &key in tables::CROSS_TIER_AT_USE {
        let Some(sample) = policy.winner_and_below().find_map(|tier| tier.value().find(key)) else {
            continue;
        };
        let rule = match (sample.as_bool(), sample.as_list()) {
            (Some(_), _) => Across::any_true(key),
            (_, Some(_)) => Across::merged(key),
            _ => Across::highest(key),
        };
        rule.only_obeyed().apply(policy, context)?;
    }
    Ok(())
}

fn has_losers(policy: &Composition) -> bool {
    policy.winner_and_below().skip(1).any(|tier| !tier.value().is_leaf())
}
