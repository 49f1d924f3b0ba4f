//! The error of an operation that could not finish.

use crate::secrets::{Secrets, Snippet};
use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::message::Message;

/// An operation could not finish. Every strata crate returns this type.
///
/// It carries a [`Diagnostic`], so it has a stable [`code`](Self::code), and a key, a place and a
/// way out where those are known. It never quotes a secret.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    first: Diagnostic,
    others: Vec<Diagnostic>,
    /// What to mask in a source line. Without that knowledge none is shown.
    secrets: Option<Secrets>,
}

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
        Self(Box::new(Details { kind, first: diagnostic, others: Vec::new(), secrets: None }))
    }

    /// The error for all of these `faults`, if there are any. Its `Debug` shows their source lines,
    /// with `secrets` masked.
    pub fn from_all(kind: ErrorKind, faults: Vec<Diagnostic>, secrets: &Secrets) -> Option<Self> {
        let mut faults = faults.into_iter();
        let (first, secrets) = (faults.next()?, Some(secrets.clone()));
        Some(Self(Box::new(Details { kind, first, others: faults.collect(), secrets })))
    }

    /// Adds a way out.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Message>) -> Self {
        self.0.first.help = Some(help.into());
        self
    }

    /// The broad class.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The stable word for this error.
    pub fn code(&self) -> &'static str {
        self.0.first.code
    }

    /// The message, key, place and way out of the first fault.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.first
    }

    /// Every fault that was found together.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        [&self.0.first].into_iter().chain(&self.0.others)
    }

    /// What to mask in the faults' source lines, if the error knows.
    pub fn secrets(&self) -> Option<&Secrets> {
        self.0.secrets.as_ref()
    }
}

/// One line for each fault.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.first)?;
        self.0.others.iter().try_for_each(|fault| write!(f, "\n{fault}"))
    }
}

impl std::error::Error for Error {}

/// A [`Load`](ErrorKind::Load) error.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::from_diagnostic(ErrorKind::Load, diagnostic)
    }
}

/// Reads like `Display` with each source line and way out added, because this is what `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, fault) in self.diagnostics().enumerate() {
            write!(f, "{}{fault} [{}]", if position == 0 { "" } else { "\n\n" }, fault.code)?;
            let place = fault.location.as_ref().zip(self.secrets());
            if let Some(Snippet { line, before, after }) =
                place.and_then(|(at, secrets)| at.snippet(secrets))
            {
                let (margin, column) = (line.to_string().len(), before.chars().count());
                write!(f, "\n  {line} | {before}{after}\n  {:margin$} | {:column$}^", "", "")?;
            }
            if let Some(help) = &fault.help {
                write!(f, "\nhelp: {}", crate::printable(help))?;
            }
        }
        Ok(())
    }
}
