//! Which release of Hermes a machine runs.

use std::path::Path;

use config_sources::host::MAX_FILE_BYTES;
use config_sources::{Document, Error, Format, Host};
use config_tool::{Basis, Install, Installed};

use super::program::CONFIG;
use super::read::format::ConfigYaml;
use super::write::steps::VERSION_KEY;
use super::{Hermes, Options, Release};

const GIT_INSTALL: &str = "hermes-agent/pyproject.toml";

impl Hermes {
    /// The release that `host` runs, in place of the one in `options`: the installed one, or else
    /// the one that the home's `_config_version` shows if that is above 23, or else the specification.
    pub fn on(host: &Host, mut options: Options) -> Result<Self, Error> {
        // The newest release has its root where the others do, except on Windows.
        options.release = Release::V0_19;
        let (release, basis) = match find(&options, host) {
            Some(installed) => (installed.number().parse()?, Basis::Installed(installed)),
            None => written(&options, host).unwrap_or((Release::Specification, Basis::Assumed)),
        };
        let hermes = Self::new(Options { release, ..options })?;
        Ok(Self { basis, found_on: Some(host.clone()), ..hermes })
    }

    /// The release that stands for `version`, which may be `spec`, in place of the one in `options`.
    pub fn like(version: &str, options: Options) -> Result<Self, Error> {
        let hermes = Self::new(Options { release: version.parse()?, ..options })?;
        Ok(Self { basis: Basis::Named(version.to_owned()), ..hermes })
    }
}

/// In a git install, `pyproject.toml` follows each pull and the package's own record does not.
pub(super) fn find(options: &Options, host: &Host) -> Option<Installed> {
    Install::new("hermes")
        .file(GIT_INSTALL, "project.version")
        .python("hermes-agent")
        .or_file(options.homes(host).root(host).join(GIT_INSTALL), "project.version")
        .find(host)
}

/// Up to 23, a version shows nothing: the specification migrates a file that far. One program runs
/// every profile, so the root's file speaks for a profile that has no version.
fn written(options: &Options, host: &Host) -> Option<(Release, Basis)> {
    let in_home = |home: &Path| {
        let file = home.join(CONFIG);
        Some((config_version(&host.read(&file, MAX_FILE_BYTES).ok()??)?, file))
    };
    let (home, root) = (options.home(host).ok()?.path, options.homes(host).root(host));
    let (version, file) = in_home(&home).or_else(|| (home != root).then(|| in_home(&root))?)?;
    if version <= Release::Specification.config_version().into() {
        return None;
    }
    let is_newer = version > Release::V0_19.config_version().into();
    let mark = format!("{VERSION_KEY} {version}");
    Some((Release::V0_19, Basis::Settings { file, mark, is_newer }))
}

/// Where the key starts a line, as Hermes writes it, the rest of the file is not parsed.
fn config_version(document: &Document) -> Option<i64> {
    let read = |document: &Document| {
        let settings = ConfigYaml(Release::V0_19).recover(document)?;
        let version = settings.get(VERSION_KEY)?;
        version.as_i64().or_else(|| version.as_str()?.trim().parse().ok())
    };
    let (before, line) = document.text().split_at(document.text().rfind(VERSION_KEY)?);
    if (before.is_empty() || before.ends_with('\n'))
        && let Some(version) = read(&Document::from_text("", line.lines().next()?))
    {
        return Some(version);
    }
    read(document)
}
