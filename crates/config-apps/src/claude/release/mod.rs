//! The releases of Claude Code that are known. Each is a row here; whatever a later one does
//! differently is in a module of its own.

pub(super) mod comparison;
pub(super) mod v2_1_358;

use config_policy::{Policy, Remote};
use config_sources::{App, Error, Shape};

use super::{Options, policy, schema};
use crate::nearest_release;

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
    adapt: |app| app,
    policy: policy::source,
    helper_env: &["user", "flag"],
    logins_without_key: &["claudeai"],
    knows_applied: true,
};

/// What differs between releases.
pub(crate) struct Release {
    pub(crate) name: &'static str,
    /// The shape of a settings file.
    pub(crate) settings: &'static Shape,
    /// Each top-level key and its family.
    pub(crate) families: &'static [(&'static str, &'static str)],
    /// Whether an empty `CLAUDE_CONFIG_DIR` is unset, rather than the working folder.
    pub(crate) ignores_empty_config_dir: bool,
    /// Whether a `--settings` path can start with `~`.
    pub(crate) expands_tilde_in_flag: bool,
    /// Whether an invalid `--settings` that asks for a sandbox stops the program.
    pub(crate) refuses_lost_sandbox: bool,
    /// Whether the two local files merge with each other before they meet the other layers.
    pub(crate) joins_local_files: bool,
    /// Adds the release's own passes and rules, ahead of those that all releases share.
    pub(crate) adapt: fn(App) -> App,
    /// Assembles the policy from its tiers and steps.
    pub(crate) policy: fn(&Options, &Remote) -> Policy,
    /// The layers below policy whose `env` a policy helper gets.
    pub(crate) helper_env: &'static [&'static str],
    /// The values of policy's `forceLoginMethod` under which an API key stops the program.
    pub(crate) logins_without_key: &'static [&'static str],
    /// Whether it is known which model and effort a session would start with.
    pub(crate) knows_applied: bool,
}

impl std::fmt::Debug for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Release {
    /// The release that `options` ask for.
    pub(crate) fn of(options: &Options) -> Result<&'static Self, Error> {
        let Some(version) = &options.release else { return Ok(ALL[0]) };
        let name = nearest_release(RELEASES, version)?;
        Ok(ALL.iter().find(|release| release.name == name).expect("each name is a release's"))
    }
}
