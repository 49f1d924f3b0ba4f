//! What a release of Claude Code can do in its own way.

use config_policy::{Policy, Remote};
use config_sources::{App, Shape};

use super::Options;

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
    pub(crate) policy: fn(&Options, &Remote, &'static Self) -> Policy,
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
