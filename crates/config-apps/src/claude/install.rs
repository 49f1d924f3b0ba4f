//! Which release of Claude Code is installed.

use config_sources::{Error, Host};
use config_tool::{Basis, Install, Installed};

use super::{Claude, Options};

impl Claude {
    /// As [`new`](Self::new), but unless `options` name a release, it follows the one that is
    /// installed on `host`.
    pub fn on(host: &Host, mut options: Options) -> Result<Self, Error> {
        let installed = if options.release.is_none() { find(host) } else { None };
        let Some(installed) = installed else { return Self::new(options) };
        options.release = Some(installed.number().to_owned());
        Ok(Self { installed: Some(installed), ..Self::new(options)? })
    }
}

/// The native install, Homebrew's two casks, or npm's package.
pub(super) fn find(host: &Host) -> Option<Installed> {
    Install::new("claude")
        .path("claude/versions/{version}")
        .path("Caskroom/claude-code/{version}")
        .path("Caskroom/claude-code@latest/{version}")
        .file("node_modules/@anthropic-ai/claude-code/package.json", "version")
        .find(host)
}

pub(super) fn basis(claude: &Claude) -> Basis {
    match (&claude.installed, &claude.options.release) {
        (Some(installed), _) => Basis::Installed(installed.clone()),
        (None, Some(version)) => Basis::Named(version.clone()),
        (None, None) => Basis::Assumed,
    }
}
