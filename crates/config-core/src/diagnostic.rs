//! A problem that did not stop loading.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::key::KeyPath;
use crate::message::Message;
use crate::tree::{Document, Location, Origin, printable};

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Probably not what the author meant.
    Warning,
    /// A whole file or a protection is lost.
    Error,
}

impl Severity {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What a problem loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cost {
    /// One item of a list or entry of a map.
    Item,
    /// One key, with everything in it.
    Key,
    /// The whole file.
    File,
}

impl Cost {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Item => "item",
            Self::Key => "key",
            Self::File => "file",
        }
    }
}

/// A problem met while loading. Its message never quotes a value that could be a secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable word, such as `syntax`.
    pub code: &'static str,
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong, in lower case and without a full stop.
    pub message: Message,
    /// What to do about it.
    pub help: Option<Message>,
    /// The key concerned; the root if there is none.
    pub path: KeyPath,
    /// What is lost.
    pub cost: Option<Cost>,
    /// Whether it tells of something outside the merge that decides the key, such as a variable, so
    /// that no change to a layer helps.
    pub overrules: bool,
    /// The name of the layer.
    pub layer: Option<String>,
    /// The place in a document.
    pub location: Option<Location>,
    /// Becomes `location` once a layer or snapshot that holds the document takes the diagnostic.
    pub(crate) origin: Origin,
    pub(crate) file: Option<PathBuf>,
}

impl Diagnostic {
    /// A diagnostic with a stable code and a message.
    pub fn new(severity: Severity, code: &'static str, message: impl Into<Message>) -> Self {
        Self {
            code,
            severity,
            message: message.into(),
            help: None,
            path: KeyPath::root(),
            cost: None,
            overrules: false,
            layer: None,
            location: None,
            origin: Origin::UNKNOWN,
            file: None,
        }
    }

    /// An error.
    pub fn error(code: &'static str, message: impl Into<Message>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// A warning.
    pub fn warning(code: &'static str, message: impl Into<Message>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// A note.
    pub fn note(code: &'static str, message: impl Into<Message>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<Message>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Names the key.
    #[must_use]
    pub fn with_path(mut self, path: KeyPath) -> Self {
        self.path = path;
        self
    }

    /// Says what is lost.
    #[must_use]
    pub fn with_cost(mut self, cost: Cost) -> Self {
        self.cost = Some(cost);
        self
    }

    /// Says that the cause [overrules](field@Self::overrules) the layers.
    #[must_use]
    pub fn overruling(mut self) -> Self {
        self.overrules = true;
        self
    }

    /// The message after the key, if there is one.
    pub fn headline(&self) -> Message {
        if self.path.is_empty() {
            return self.message.clone();
        }
        crate::msg!("join.colon", "{first}: {second}", first = self.path, second = self.message)
    }

    /// Points at a value. [`Layer::report`](crate::Layer::report) and
    /// [`Snapshot::place`](crate::Snapshot::place) turn this into a location.
    #[must_use]
    pub fn at(mut self, origin: Origin) -> Self {
        self.origin = origin;
        self
    }

    /// Points at a byte offset of a document.
    #[must_use]
    pub fn in_document(mut self, document: &Document, offset: usize) -> Self {
        self.origin = document.origin(offset);
        self.location = Some(Location::new(document, offset));
        self
    }

    /// Names a file that could not be read, and so has no lines.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// The file concerned.
    pub fn file(&self) -> Option<&Path> {
        match &self.location {
            Some(location) => location.file(),
            None => self.file.as_deref(),
        }
    }

    /// The origin of the value concerned.
    pub fn origin(&self) -> Origin {
        self.origin
    }
}

/// One line: `file:line:column: key: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.location, &self.file) {
            (Some(location), _) => write!(f, "{location}: ")?,
            (None, Some(file)) => write!(f, "{}: ", printable(&file.to_string_lossy()))?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.headline()))
    }
}

/// Declares a table of codes: for each a constant, its word and its meaning, on one line. `ALL` is the
/// table of the words and their meanings.
///
/// ```
/// config_core::declare_codes! {
///     NO_LICENCE "no-licence" "The licence key is missing."
/// }
/// assert_eq!(NO_LICENCE, "no-licence");
/// assert_eq!(Vec::from_iter(ALL.rows()), [(NO_LICENCE, "The licence key is missing.")]);
/// ```
#[macro_export]
macro_rules! declare_codes {
    ( $($name:ident $word:literal $meaning:literal)*) => {
        $(#[doc = $meaning] pub const $name: &str = $word;)*
        /// The codes that this module declares itself.
        #[allow(dead_code)]
        pub const ALL: $crate::CodeTable = $crate::CodeTable::new(concat!($($word, " ", $meaning, "\n"),*));
    };
}

/// The codes that one module [declares](crate::declare_codes).
#[derive(Clone, Copy, Debug)]
pub struct CodeTable(&'static str);

impl CodeTable {
    /// The rows are one text, so that a program has no pointers to them to adjust when it starts.
    #[doc(hidden)]
    pub const fn new(rows: &'static str) -> Self {
        Self(rows)
    }

    /// Each code's word and meaning.
    pub fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.lines().filter_map(|row| row.split_once(' '))
    }
}

/// Counts diagnostics by kind, so that a file with a million faults does not give a million reports.
#[derive(Clone, Debug, Default)]
pub struct Tally(Vec<(&'static str, Severity, Option<Cost>, usize)>);

impl Tally {
    /// How many of one code, severity and cost are kept.
    pub const MOST: usize = 1000;

    /// Counts a diagnostic. Gives it back, or a note in place of the first that is too many, or nothing.
    pub fn admit(&mut self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let count = self.count(&diagnostic);
        if count == Self::MOST + 1 {
            let message = format!(
                "only the first {} problems with the code {} are listed",
                Self::MOST,
                diagnostic.code
            );
            (diagnostic.code, diagnostic.severity, diagnostic.cost) =
                (crate::codes::TOO_MANY, Severity::Note, None);
            (diagnostic.message, diagnostic.help) =
                (message.into(), Some("fix those, and look again".into()));
            diagnostic.path = KeyPath::root();
        }
        (count <= Self::MOST + 1).then_some(diagnostic)
    }

    /// How many of its kind there are with this one.
    pub(crate) fn count(&mut self, found: &Diagnostic) -> usize {
        let kind = (found.code, found.severity, found.cost);
        let position =
            self.0.iter().position(|row| (row.0, row.1, row.2) == kind).unwrap_or(self.0.len());
        if position == self.0.len() {
            self.0.push((kind.0, kind.1, kind.2, 0));
        }
        self.0[position].3 += 1;
        self.0[position].3
    }
}
