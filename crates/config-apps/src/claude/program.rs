//! Claude Code as it is started.

use config_policy::Remote;
use config_sources::App;

use super::Options;
use super::releases::Release;

/// Claude Code.
#[derive(Clone, Debug)]
pub struct Claude {
    pub(super) app: App,
    pub(super) options: Options,
    pub(super) release: Release,
    /// The release's number, as text.
    pub(super) version: String,
    pub(super) remote: Remote,
}
