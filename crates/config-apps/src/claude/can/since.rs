//! The first release in which each way of deciding was seen.

use crate::claude::releases::Version;

/// A project or local file cannot choose `bypassPermissions`.
pub(super) const NO_BYPASS_FROM_REPOSITORY: Version = [2, 1, 257];
/// `acceptEdits` passes neither `mv` nor a wrapped command.
pub(super) const NARROW_ACCEPT_EDITS: Version = [2, 1, 358];
/// An allow rule such as `Read(*)` stops at the working folders.
pub(super) const STAR_STAYS_INSIDE: Version = [2, 1, 358];
/// Relative deny and ask patterns count from each additional folder too.
pub(super) const PATTERNS_IN_EVERY_FOLDER: Version = [2, 1, 358];
/// `!pattern` cancels only patterns of its own layer.
pub(super) const NEGATION_BY_LAYER: Version = [2, 1, 358];
/// The tools that write refuse a path that is itself a link.
pub(super) const NO_WRITE_TO_LINKS: Version = [2, 1, 358];
/// A path pattern that starts with `#` is no comment, and a Glob pattern's folder is always checked.
pub(super) const LITERAL_PATTERNS: Version = [2, 1, 358];
/// Deny and ask rules see the parts of an opaque line or a group.
pub(super) const PARTS_OF_OPAQUE_LINES: Version = [2, 1, 358];
/// Deny and ask rules with wildcards see a whole pipeline.
pub(super) const WHOLE_PIPELINES: Version = [2, 1, 358];
/// Deny and ask rules see through quotes, spacing, a program's folder and the options of `xargs`.
pub(super) const RESPELLED_PARTS: Version = [2, 1, 358];
/// Only a plain line is read-only, and a variable that the line sets makes it opaque.
pub(super) const PLAIN_LINES: Version = [2, 1, 358];
/// The operands of more commands are checked, and a failed check hides no denied path.
pub(super) const MORE_PATHS: Version = [2, 1, 358];
