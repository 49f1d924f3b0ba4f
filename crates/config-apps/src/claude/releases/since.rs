//! What has changed since 2.1.235, each with the first version in which it was seen.

use super::Version;

/// An empty `CLAUDE_CONFIG_DIR` is unset, rather than the working folder.
pub(crate) const EMPTY_CONFIG_DIR_IS_UNSET: Version = [2, 1, 358];
/// A `--settings` path can start with `~`.
pub(crate) const TILDE_IN_FLAG: Version = [2, 1, 358];
/// An invalid `--settings` that asks for a sandbox stops the program.
pub(crate) const LOST_SANDBOX_IS_FATAL: Version = [2, 1, 358];
/// The two local files merge with each other before they meet the other layers.
pub(crate) const JOINED_LOCAL_FILES: Version = [2, 1, 358];
/// Some trust rules shape the effective settings themselves.
pub(crate) const TRUST_SHAPES_EFFECTIVE: Version = [2, 1, 358];
/// What cannot be read of a policy becomes its restrictive value.
pub(crate) const POLICY_FAILS_CLOSED: Version = [2, 1, 358];
/// A policy helper does not get the `env` of the user's file or of `--settings`.
pub(crate) const HELPER_GETS_ONLY_POLICY_ENV: Version = [2, 1, 358];
/// Under `forceLoginMethod: "console"`, an API key stops the program.
pub(crate) const CONSOLE_LOGIN_REFUSES_KEY: Version = [2, 1, 358];
