//! The administrator's policy.

use config_sources::{File, Source};

use super::Options;
use super::format::{MAX_BYTES, SettingsJson};

pub(super) fn source(_options: &Options) -> impl Source + use<> {
    File::system("/etc/claude-code/managed-settings.json").format(SettingsJson).max_bytes(MAX_BYTES)
}
