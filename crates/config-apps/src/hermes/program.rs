//! Hermes as it is started, and the names of its layers.

use config_sources::{App, Host};
use config_tool::Basis;

use super::Release;

pub(crate) const DEFAULTS: &str = "defaults";
pub(crate) const USER: &str = "user";
pub(crate) const DOTENV: &str = "dotenv";
pub(crate) const ENVIRONMENT: &str = "environment";
pub(crate) const ADMIN: &str = "admin";
/// The name of the settings file in a home.
pub(crate) const CONFIG: &str = "config.yaml";

/// What the program is started with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `--profile`: the profile whose home is used.
    pub profile: Option<String>,
    /// The release that is followed.
    pub release: Release,
}

/// Hermes Agent.
#[derive(Clone, Debug)]
pub struct Hermes {
    pub(super) app: App,
    pub(super) options: Options,
    pub(super) basis: Basis,
    /// The machine that chose the release, where another profile may show another.
    pub(super) found_on: Option<Host>,
}
