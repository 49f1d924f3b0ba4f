//! Claude Code as it is started.

use config_policy::Remote;
use config_sources::App;
use config_sources::message::Message;
use config_sources::msg;
use config_tool::Installed;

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
    /// The install that chose the release, if one did.
    pub(super) installed: Option<Installed>,
}

/// Says what the program `would` do, in parts, so that the same can be said of another release.
pub(super) fn would(program: &str, would: String) -> Message {
    msg!("join.would", "{program} {would}", program, would)
}
