//! The options that change what Claude Code reads.

use config_sources::Value;

/// What the program is started with.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The version to follow, which can be any: it behaves like the nearest of
    /// [`RELEASES`](super::RELEASES), and policy's version bounds are compared with its own number.
    /// Without one, the newest is assumed, and a bound that it fails is only a note.
    pub release: Option<String>,
    /// `--settings`: JSON text, or the path of a file.
    pub settings: Option<String>,
    /// `--setting-sources`: which of `user`, `project` and `local` are read, joined by commas.
    pub setting_sources: Option<String>,
    /// The settings that plugins supply, merged below every file.
    pub plugin_settings: Option<Value>,
    /// `--managed-settings`: the policy of a program that embeds this one, as JSON text or a path.
    pub managed_settings: Option<String>,
    /// A payload of the server's, taken as confirmed and agreed to, in place of the cache: JSON text
    /// or a path. A helper that it names is not run.
    pub remote_settings: Option<String>,
    /// Whether the helper that the policy names is run.
    pub run_helpers: bool,
    /// Whether a watcher runs the `ConfigChange` hooks, which can block a change.
    pub run_hooks: bool,
}

/// Leaves out the settings, which can hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("setting_sources", &self.setting_sources)
            .finish_non_exhaustive()
    }
}
