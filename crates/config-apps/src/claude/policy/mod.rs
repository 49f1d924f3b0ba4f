//! The administrator's policy: the engine's general parts, configured as the program has them.
//!
//! A release assembles its policy from the steps here; [`source`] does so for 2.1.235.

pub(super) mod across;
pub(super) mod credentials;
pub(super) mod faults;
pub(super) mod helpers;
mod invalid;
mod merged_tiers;
mod overview;
pub(super) mod parent;
pub(super) mod remote;
pub(super) mod slice;
pub(super) mod start;
mod steps;
mod tiers;
mod variables;

use config_policy::{Composition, Policy, Remote};
use config_sources::{Context, Layer};

use super::Options;
use super::releases::{Release, since};

pub use overview::{Opening, PolicyOverview};
pub(super) use tiers::{DEVICE_TIERS, WSL_SWITCH, tiers};

pub(super) fn source(options: &Options, remote: &Remote, release: Release) -> Policy {
    if release.has(since::POLICY_FAILS_CLOSED) {
        return steps::policy(options, remote, release);
    }
    tiers(options, remote, release)
        .check(move |layer: &mut Layer, context: &Context<'_>| {
            invalid::key_by_key::check(layer, release, context);
            Ok(())
        })
        .screen(helpers::refuse_invalid)
        .screen(faults::name_lost_files)
        .counts(|tier| {
            tier.value().entries().any(|(key, _)| key != WSL_SWITCH || tier.name() == "remote")
        })
        .step(across::shown)
        .step(|policy: &mut Composition, context: &Context<'_>| {
            if let Some(cut) = parent::slice(policy) {
                slice::put(cut.kept, &[], policy, context);
            }
            Ok(())
        })
        .step(across::obeyed)
        .step(helpers::step(release, options, remote))
        .step(|policy: &mut Composition, context: &Context<'_>| {
            parent::host_overlay(policy, &[], context);
            Ok(())
        })
        .step(move |policy: &mut Composition, context: &Context<'_>| {
            start::conditions(policy, release, context)
        })
}
