//! Each way of deciding that 2.1.235 lacks, with the first version in which it was seen.

use crate::claude::releases::Version;
pub(super) use crate::claude::releases::since::REPOSITORY_CANNOT_BYPASS;

/// Deny and ask rules see the parts of an opaque line or a group.
pub(super) const PARTS_OF_OPAQUE_LINES: Version = [2, 1, 265];
/// Deny and ask rules with wildcards see a whole pipeline.
pub(super) const WHOLE_PIPELINES: Version = [2, 1, 265];
/// The operands of more commands are checked, and a failed check hides no denied path.
pub(super) const MORE_PATHS: Version = [2, 1, 265];
/// A path pattern that starts with `#` is no comment.
pub(super) const NO_COMMENT_PATTERNS: Version = [2, 1, 265];
/// In a line with a `for` loop, a read-only command needs a rule.
pub(super) const NO_READ_ONLY_IN_LOOPS: Version = [2, 1, 265];
/// With `Read` deny rules, a read after `cd src` or through `xargs` is asked about.
pub(super) const UNSEEN_READS_ASK: Version = [2, 1, 265];
/// The operands of `tee` are checked.
pub(super) const TEE_WRITES: Version = [2, 1, 285];
/// `!pattern` cancels only patterns of its own layer.
pub(super) const NEGATION_BY_LAYER: Version = [2, 1, 285];
/// The tools that write refuse a path that is itself a link.
pub(super) const NO_WRITE_TO_LINKS: Version = [2, 1, 285];
/// Denied paths are found in a group, and beside a command such as `eval`.
pub(super) const PATHS_IN_GROUPS: Version = [2, 1, 330];
/// Deny and ask rules see through quotes, spacing, a program's folder and the options of `xargs`.
pub(super) const RESPELLED_PARTS: Version = [2, 1, 330];
/// A variable that the line sets makes it opaque, if it is used or exported.
pub(super) const OWN_VARIABLES_HIDE: Version = [2, 1, 330];
/// A read-only command stays so after `timeout`.
pub(super) const READ_ONLY_AFTER_TIMEOUT: Version = [2, 1, 330];
/// `acceptEdits` passes no wrapped command.
pub(super) const NO_WRAPPED_EDITS: Version = [2, 1, 330];
/// An allow rule such as `Read(*)` stops at the working folders.
pub(super) const STAR_STAYS_INSIDE: Version = [2, 1, 330];
/// Relative deny and ask patterns count from each additional folder too.
pub(super) const PATTERNS_IN_EVERY_FOLDER: Version = [2, 1, 330];
/// `acceptEdits` passes `touch` only without options.
pub(super) const TOUCH_WITHOUT_OPTIONS: Version = [2, 1, 330];
/// Paths after the tests of `find`, and in the options of `diff` and its like, are checked.
pub(super) const EVERY_NAMED_FILE: Version = [2, 1, 350];
/// An assignment to `SHELLOPTS` or `BASHOPTS` needs an allow rule.
pub(super) const SHELL_OPTIONS_NEED_A_RULE: Version = [2, 1, 350];
/// Only in a plain line does a read-only command need no rule.
pub(super) const PLAIN_LINES: Version = [2, 1, 350];
/// `acceptEdits` does not pass `mv`.
pub(super) const MOVING_IS_NO_EDIT: Version = [2, 1, 350];
/// The folder in a relative Glob pattern is checked.
pub(super) const FOLDER_OF_ANY_GLOB: Version = [2, 1, 350];
/// Where a repository asks for `bypassPermissions` in vain, a lower layer's mode takes over.
pub(super) const LOWER_MODE_TAKES_OVER: Version = [2, 1, 350];
