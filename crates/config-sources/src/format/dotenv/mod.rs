//! `.env` files.

mod edit;
mod expand;
mod scan;
#[cfg(test)]
mod tests;

use config_core::{
    Cost, Diagnostic, Document, Encoding, Error, Evidence, KeyPath, Map, Secrets, Value, msg,
};

use super::{Format, MAX_NOTES, Splice, note_repeated_key};
use crate::codes;
use crate::edit::refused;
use crate::host::Host;
use crate::passes::{expansion_too_large, is_variable_name};
use expand::Expansion;
use scan::{Definition, Statement};

/// A `.env` file: a flat map from names to [untyped](Value::untyped) text.
///
/// No line voids the file: one that cannot be read is skipped with a warning. The last definition of
/// a name wins.
///
/// ```
/// use config_sources::{Document, Dotenv, Format};
///
/// let document = Document::from_text(".env", "export PORT=81 # for now\nMOTTO=\"a\\nb\"\n");
/// let variables = Dotenv::new().parse(&document, &mut Vec::new())?;
/// assert_eq!(variables.to_json(), r#"{"PORT":"81","MOTTO":"a\nb"}"#);
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dotenv {
    line_by_line: bool,
    lenient: bool,
    /// Reads as python-dotenv 1.2.2 does.
    older: bool,
    node: bool,
    undecoded: bool,
    splits_anywhere: bool,
    keeps_mark: bool,
    known: Option<fn(&str) -> bool>,
    secret: Option<fn(&str) -> bool>,
    placeholders: &'static [&'static str],
    ascii_suffixes: &'static [&'static str],
    expansion: Option<Expansion>,
    style: LineStyle,
}

/// How an edit writes a line of a [`Dotenv`] file. Other lines always keep their bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineStyle {
    /// Only the value of the definition that counts changes. `export`, spacing, quotes, a comment
    /// and a missing final line break stay.
    #[default]
    Keep,
    /// The first definition becomes `NAME=value`, with a line break, and later ones are removed.
    /// Only a value with `#`, a quote or white space is quoted.
    Rewrite,
}

impl Dotenv {
    /// Reads as python-dotenv does: a comment may follow a value, and quotes may hold escapes and
    /// span lines. References stay as written unless [expanded](Self::expand).
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads as python-dotenv did up to 1.2.2: the value of `A= # note` is `# note`, and a quote after
    /// `\\` closes a value only if no other follows in the file. As in later versions too, a name
    /// alone on a line cancels its earlier definition, which [`new`](Self::new) does not copy.
    pub fn v1_2_2() -> Self {
        Self { older: true, ..Self::default() }
    }

    /// Reads as the npm package dotenv does: `NAME: value` is a definition too, any `#` outside quotes
    /// starts a comment, backticks quote, and only `\n` and `\r` are decoded. It is not for edits.
    pub fn node() -> Self {
        Self { node: true, ..Self::default() }
    }

    /// Reads each line alone. The name is whatever precedes the first `=` and the value all that
    /// follows, less one pair of quotes around it; within double quotes `\"` and `\\` are decoded.
    pub fn line_by_line() -> Self {
        Self { line_by_line: true, ..Self::default() }
    }

    /// Reads a line that would be skipped as [`line_by_line`](Self::line_by_line) does, so that an
    /// edit finds every definition that either reading sees.
    #[must_use]
    pub fn lenient(mut self) -> Self {
        self.lenient = true;
        self
    }

    /// Reads as if every line were trimmed, and as if lines that lost the break between them, such
    /// as `A=1B=2`, were apart. Only names that are `known`, of up to 64 characters, are looked for.
    #[must_use]
    pub fn repair(mut self, known: fn(&str) -> bool) -> Self {
        self.known = Some(known);
        self
    }

    /// With [`line_by_line`](Self::line_by_line), reads as Hermes 0.13 looks a variable up: `export`
    /// is part of the name, every quote at either end of a value goes, and nothing is decoded.
    #[must_use]
    pub fn undecoded(mut self) -> Self {
        self.undecoded = true;
        self
    }

    /// With [`repair`](Self::repair), splits any line that has two known names, even inside a URL,
    /// and drops what precedes the first, as Hermes 0.13 does.
    #[must_use]
    pub fn split_anywhere(mut self) -> Self {
        self.splits_anywhere = true;
        self
    }

    /// Takes a byte-order mark for part of the first name, with a warning, as python-dotenv 1.2.2
    /// does. A file that needs [repair](Self::repair) loses the mark on the way.
    #[must_use]
    pub fn keep_byte_order_mark(mut self) -> Self {
        self.keeps_mark = true;
        self
    }

    /// Drops, with a warning, a definition whose value is one of these.
    #[must_use]
    pub fn placeholders(mut self, values: &'static [&'static str]) -> Self {
        self.placeholders = values;
        self
    }

    /// Removes, with a warning, what is not ASCII from variables whose names end in one of these.
    #[must_use]
    pub fn ascii_only(mut self, suffixes: &'static [&'static str]) -> Self {
        self.ascii_suffixes = suffixes;
        self
    }

    /// Marks the values of these names as [secret](Value::into_secret), wherever they end up. Other
    /// values are masked too, unless they are plainly harmless.
    #[must_use]
    pub fn secrets(mut self, is_secret: fn(&str) -> bool) -> Self {
        self.secret = Some(is_secret);
        self
    }

    /// Replaces `${NAME}` and `${NAME:-default}` from the environment, or else from an earlier line.
    /// Edit through a format that does not expand, so that what is written is what is read back.
    #[must_use]
    pub fn expand(mut self, host: &Host) -> Self {
        self.expansion = Some(Expansion { host: host.clone(), file_first: false });
        self
    }

    /// Like [`expand`](Self::expand), for a file that beats the environment.
    #[must_use]
    pub fn expand_over(mut self, host: &Host) -> Self {
        self.expansion = Some(Expansion { host: host.clone(), file_first: true });
        self
    }

    /// Sets how an edit writes its line.
    #[must_use]
    pub fn line_style(mut self, style: LineStyle) -> Self {
        self.style = style;
        self
    }

    /// Refuses a name that is not letters, digits and `_`, or that starts with a digit.
    pub fn check_name(name: &str) -> Result<(), Error> {
        if is_variable_name(name) {
            return Ok(());
        }
        let help = if name.contains('=') {
            "give the name and the value apart, without `=`"
        } else {
            "use letters, digits and _, and start with no digit"
        };
        // It is not quoted: what stands in the place of a name is often a pasted key.
        Err(refused(codes::BAD_VARIABLE_NAME, "that is not a variable's name", help))
    }

    /// The value that a definition gives, or `None` for a placeholder.
    fn value(
        &self,
        definition: &Definition<'_>,
        earlier: &Map,
        budget: &mut usize,
        document: &Document,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Value>, Error> {
        let (name, origin) = (definition.name, document.origin(definition.written.start));
        if self.placeholders.contains(&&*definition.value) {
            let message = "the value is a placeholder, so this line is ignored";
            let stale = Diagnostic::warning(codes::PLACEHOLDER, message)
                .with_help("put the real value there, or remove the line");
            note(notes, stale.with_cost(Cost::Item).with_path(path(name)).at(origin));
            return Ok(None);
        }
        let (before, after) = document.text().split_at(definition.written.start);
        if after.starts_with('#') && before.ends_with(char::is_whitespace) {
            let misread =
                Diagnostic::warning(codes::COMMENT_AS_VALUE, "the comment is taken for the value")
                    .with_help("move the comment to a line of its own");
            note(notes, misread.with_path(path(name)).at(origin));
        }
        let mut text = definition.value.clone();
        let (mut masked, evidence) = (None, Secrets::evidence_in_dotenv(name, &text));
        if let Some(expansion) = self.expansion.as_ref().filter(|_| text.contains("${")) {
            let expanded = expansion.apply(&text, earlier, budget).ok_or_else(|| {
                expansion_too_large().with_path(path(name)).in_document(document, origin.offset())
            })?;
            (text, masked) = (expanded.text.into(), expanded.masked);
        }
        if !text.is_ascii() && self.ascii_suffixes.iter().any(|suffix| name.ends_with(suffix)) {
            text.to_mut().retain(|c| c.is_ascii());
            let pasted =
                Diagnostic::warning(codes::NON_ASCII, "characters outside ASCII are left out")
                    .with_help("they usually come from a bad paste: copy the key again");
            note(notes, pasted.with_path(path(name)).at(origin));
        }
        let value = Value::untyped(document.share(&text)).with_origin(origin);
        let is_named = self.secret.is_some_and(|is_secret| is_secret(name))
            || evidence > Some(Evidence::Guess);
        Ok(Some(match masked {
            _ if text.is_empty() => value,
            _ if is_named => value.into_secret(),
            _ if evidence.is_some() => value.into_presumed_secret(),
            Some(masked) => value.into_partly_secret(&masked),
            None => value,
        }))
    }
}

impl Format for Dotenv {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        let format = Self { expansion: None, ..self.clone() };
        let unexpanded = format.clone();
        document.reread_with(move |document| unexpanded.parse(document, &mut Vec::new()).ok());
        document.outline_with(move |document| scan::spans(&format, document.text()));
        let mut variables = Map::new();
        let mut budget = crate::passes::MAX_EXPANDED_BYTES;
        let is_marked = self.keeps_mark
            && document.encoding() == Encoding::Utf8Bom
            && !scan::needs_repair(self, document.text());
        for found in scan::scan(self, document.text()) {
            let definition = match found {
                Statement::Definition(definition) => definition,
                Statement::Bare(at, name) => {
                    if let Some(earlier) = variables.get_mut(name).filter(|old| !old.is_null()) {
                        *earlier = Value::null();
                        let message = "a name without `=` cancels the definition above";
                        let cancelled = Diagnostic::warning(codes::BAD_LINE, message)
                            .with_help("remove this line")
                            .with_path(path(name));
                        note(notes, cancelled.with_cost(Cost::Item).at(document.origin(at)));
                    }
                    continue;
                }
                Statement::Fault(at, cause) => {
                    let skipped = Diagnostic::warning(codes::BAD_LINE, cause)
                        .with_help(msg!("dotenv.line_help", "write NAME=value or NAME=\"value\""));
                    note(notes, skipped.with_cost(Cost::Item).at(document.origin(at)));
                    continue;
                }
            };
            let (name, start) = (definition.name, document.origin(definition.lines.start));
            let mut key = document.share(name);
            if is_marked && definition.lines.start == 0 {
                let message = "the file's byte-order mark hides this name, so it is not set";
                let lost = Diagnostic::warning(codes::ENCODING, message).with_help(
                    "save the file as UTF-8 without the mark, or start it with a comment",
                );
                note(notes, lost.with_cost(Cost::Item).with_path(path(name)).at(start));
                // After the mark, `export` is a name, and the line cannot be read.
                if !document.text().starts_with(name) {
                    continue;
                }
                key = document.share(&format!("\u{feff}{name}"));
            }
            if definition.continues_line {
                let merged =
                    Diagnostic::warning(codes::MERGED_LINE, "a line break is missing before it")
                        .with_help("it is read as a line of its own; put it on one");
                note(notes, merged.with_path(path(name)).at(start));
            }
            if let Some(value) =
                self.value(&definition, &variables, &mut budget, document, notes)?
                && let Some(loser) = variables.insert_at(key, start, value)
                && !loser.is_null()
            {
                note_repeated_key(notes, &loser, || path(name));
            }
        }
        variables.retain(|_, value| !value.is_null());
        Ok(Value::from(variables).with_origin(document.origin(0)))
    }

    fn holds_only_text(&self) -> bool {
        true
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        edit::splice(self, document.text(), change)
    }
}

fn path(name: &str) -> KeyPath {
    KeyPath::root().child(name)
}

fn note(notes: &mut Vec<Diagnostic>, note: Diagnostic) {
    if notes.len() < MAX_NOTES {
        notes.push(note);
    }
}
