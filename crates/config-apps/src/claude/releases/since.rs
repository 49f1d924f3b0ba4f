//! What has changed since 2.1.235, each with the first version in which it was seen.

use super::Version;

/// A project or local file cannot choose `bypassPermissions`. Users' reports give the date.
pub(crate) const REPOSITORY_CANNOT_BYPASS: Version = [2, 1, 257];
/// A faulty hook is dropped alone, and a misplaced one that could block a tool voids its file.
pub(crate) const GUARD_HOOKS: Version = [2, 1, 265];
/// There are keys that 2.1.235 lacks, with their own rules of merging and trust.
pub(crate) const LATER_KEYS: Version = [2, 1, 265];
/// A managed file that is no JSON object, or is too large, stops the program.
pub(crate) const BROKEN_POLICY_IS_FATAL: Version = [2, 1, 265];
/// `managedSourcesBehavior` can make the admin tiers add up.
pub(crate) const MERGED_TIERS: Version = [2, 1, 265];
/// Under `forceLoginMethod: "console"`, an API key stops the program.
pub(crate) const CONSOLE_LOGIN_REFUSES_KEY: Version = [2, 1, 265];
/// `ANTHROPIC_DEFAULT_MODEL` replaces the default model.
pub(crate) const DEFAULT_MODEL_VARIABLE: Version = [2, 1, 265];
/// What cannot be read of a policy becomes its restrictive value; a folder in its place is fatal.
pub(crate) const POLICY_FAILS_CLOSED: Version = [2, 1, 285];
/// A parent can restrict marketplaces, models and providers, and cannot except a path.
pub(crate) const PARENT_GIVES_LISTS: Version = [2, 1, 285];
/// `deniedModels`, an exact `availableModels` and `allowedProviders` count, and can stop the program.
pub(crate) const MODEL_AND_PROVIDER_BANS: Version = [2, 1, 285];
/// `ultracode` no longer raises the effort.
pub(crate) const ULTRACODE_LEAVES_EFFORT: Version = [2, 1, 285];
/// `:*` can stand anywhere in a `Bash` rule.
pub(crate) const FREE_PREFIX_MARKER: Version = [2, 1, 285];
/// The managed file's way to log in counts over the winning tier's.
pub(crate) const DEVICE_PINS_LOGIN: Version = [2, 1, 305];
/// A parent can shut out hooks.
pub(crate) const PARENT_LOCKS_HOOKS: Version = [2, 1, 330];
/// What is nested below level 64 becomes null.
pub(crate) const DEPTH_IS_CUT: Version = [2, 1, 330];
/// An invalid `--settings` that asks for a sandbox stops the program.
pub(crate) const LOST_SANDBOX_IS_FATAL: Version = [2, 1, 330];
/// A policy helper does not get the `env` of the user's file or of `--settings`.
pub(crate) const HELPER_GETS_ONLY_POLICY_ENV: Version = [2, 1, 330];
/// An empty `CLAUDE_CONFIG_DIR` is unset, rather than the working folder.
pub(crate) const EMPTY_CONFIG_DIR_IS_UNSET: Version = [2, 1, 350];
/// A `--settings` path can start with `~`.
pub(crate) const TILDE_IN_FLAG: Version = [2, 1, 350];
/// The server's policy alone cannot switch `remoteControlAtStartup` on.
pub(crate) const SERVER_CANNOT_START_REMOTE_CONTROL: Version = [2, 1, 350];
/// The two local files merge with each other before they meet the other layers.
pub(crate) const JOINED_LOCAL_FILES: Version = [2, 1, 358];
/// Some trust rules shape the effective settings themselves.
pub(crate) const TRUST_SHAPES_EFFECTIVE: Version = [2, 1, 358];
/// A deny or ask rule for an MCP tool can name a parameter.
pub(crate) const MCP_RULE_PARAMETER: Version = [2, 1, 358];
