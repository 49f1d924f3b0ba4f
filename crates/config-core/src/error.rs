//! The error of an operation that could not finish.

use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::message::Message;

/// An operation could not finish. Every strata crate returns this type.
///
/// It carries a [`Diagnostic`], so it has a stable [`code`](Self::code), and a key, a place and a
/// way out where those are known. It never quotes a secret.
#[derive(Clone, thiserror::Error)]
#[error("{}", self.diagnostic())]
pub struct Error(Box<(ErrorKind, Diagnostic)>);

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The caller asked for something malformed, such as a key that does not parse.
    Usage,
    /// The key is not set.
    NotSet,
    /// A value does not fit the type asked for.
    Type,
    /// The settings could not be loaded, or a name in them does not resolve.
    Load,
    /// A change was refused, and nothing was changed.
    Refused,
    /// The operating system or another program failed.
    Io,
}

impl Error {
    /// An error with a stable code, such as `syntax`, and a message.
    pub fn new(kind: ErrorKind, code: &'static str, message: impl Into<Message>) -> Self {
        Self::from_diagnostic(kind, Diagnostic::error(code, message))
    }

    /// The error of an operation that was stopped by `diagnostic`.
    pub fn from_diagnostic(kind: ErrorKind, diagnostic: Diagnostic) -> Self {
        Self(Box::new((kind, diagnostic)))
    }

    /// Adds a way out.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Message>) -> Self {
        self.0.1.help = Some(help.into());
        self
    }

    /// The broad class.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The stable word for this error.
    pub fn code(&self) -> &'static str {
        self.0.1.code
    }

    /// The message, key, place and way out.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.1
    }
}

/// A [`Load`](ErrorKind::Load) error.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::from_diagnostic(ErrorKind::Load, diagnostic)
    }
}

/// Reads like `Display` with the way out added, because this is what `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} [{}]", self.code())?;
        match &self.diagnostic().help {
            Some(help) => write!(f, "\nhelp: {}", crate::printable(help)),
            None => Ok(()),
        }
    }
}
