//! Exit statuses.

use std::process::ExitCode;

/// How the command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Done, even if a layer was ignored.
    Done,
    /// The answer is no.
    No,
    /// Wrong usage.
    Usage,
    /// It could not be done.
    Failed,
    /// As a program that was started did.
    Status(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::No => 1,
            Exit::Usage => 2,
            Exit::Failed => 3,
            Exit::Status(status) => status,
        })
    }
}
