//! The releases of Claude Code that are known. Each is a row here; whatever a later one does
//! differently is in a module of its own.

pub(super) mod comparison;
pub(super) mod v2_1_358;

use config_sources::Error;
use config_sources::rules::TrustRules;
use config_tool::nearest_release;

use super::release::Release;
use super::{Options, policy, schema, trust};

/// The releases that [`Options::release`] chooses from, oldest first. The first is the default.
pub const RELEASES: &[&str] = &[ALL[0].name, ALL[1].name];

pub(crate) static ALL: [&Release; 2] = [&V2_1_235, &v2_1_358::RELEASE];

pub(crate) static V2_1_235: Release = Release {
    name: "2.1.235",
    settings: &schema::SETTINGS,
    families: schema::FAMILIES,
    ignores_empty_config_dir: false,
    expands_tilde_in_flag: false,
    refuses_lost_sandbox: false,
    joins_local_files: false,
    adapt: |app| {
        app.with_rules(|rules| {
            rules.trust(TrustRules::lazy(trust::rules));
            Ok(())
        })
    },
    policy: policy::source,
    helper_env: &["user", "flag"],
    logins_without_key: &["claudeai"],
    knows_applied: true,
};

impl Release {
    /// The release that `options` ask for.
    pub(crate) fn of(options: &Options) -> Result<&'static Self, Error> {
        let Some(version) = &options.release else { return Ok(ALL[0]) };
        let name = nearest_release(RELEASES, version)?;
        Ok(ALL.iter().find(|release| release.name == name).expect("each name is a release's"))
    }
}
