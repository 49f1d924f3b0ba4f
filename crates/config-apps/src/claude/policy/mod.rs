//! The administrator's policy: the engine's general parts, configured as the program has them.
//!
//! A release assembles its policy from the steps here; [`source`] does so for 2.1.235.

pub(super) mod across;
pub(super) mod credentials;
pub(super) mod faults;
pub(super) mod helpers;
mod key_by_key;
mod overview;
pub(super) mod parent;
pub(super) mod remote;
pub(super) mod repair;
pub(super) mod slice;
pub(super) mod start;
mod tiers;
mod variables;

use config_policy::{Composition, Policy, Remote};
use config_sources::{Context, Layer};

use super::Options;
use super::release::Release;

pub use overview::{Opening, PolicyOverview};
pub(super) use tiers::{DEVICE_TIERS, WSL_SWITCH, tiers};

pub(super) fn source(options: &Options, remote: &Remote, release: &'static Release) -> Policy {
    tiers(options, remote, release)
        .check(|layer: &mut Layer, context: &Context<'_>| {
            key_by_key::check(layer, release, context);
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
        .step(|policy: &mut Composition, context: &Context<'_>| {
            start::conditions(policy, release, context)
        })
}
