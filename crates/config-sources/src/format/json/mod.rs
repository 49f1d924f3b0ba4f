//! The JSON format.

mod comments;
mod edit;
mod read;
mod scan;
mod syntax;

use config_core::{Diagnostic, Document, Error, Value};

use super::Format;
pub use comments::Jsonc;
use read::read;
use syntax::{diagnose, without_common_slips};

/// JSON as RFC 8259 defines it. Blank text is an empty map, the last of repeated keys counts, and
/// half a surrogate pair becomes U+FFFD.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json {
    doubles: bool,
}

impl Json {
    /// JSON with exact integers, apart from floats.
    pub const fn new() -> Self {
        Self { doubles: false }
    }

    /// Reads every number as JavaScript does: `3.0e1` is the integer 30, and long integers round.
    #[must_use]
    pub const fn with_doubles(mut self) -> Self {
        self.doubles = true;
        self
    }

    /// One JSON value that came from no file, with no usable origins.
    pub fn value(self, text: &str) -> Result<Value, Error> {
        let document = Document::from_text("JSON text", text);
        read(self, &document, text, &mut Vec::new())
            .map_err(|stop| diagnose(&document, &stop).into())
    }

    /// Like [`Format::parse`], for only the first `len` bytes of the document's text.
    pub fn parse_part(
        self,
        document: &Document,
        len: usize,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Value, Error> {
        document.outline_with(scan::spans);
        document.reread_with(move |document| self.parse_part(document, len, &mut Vec::new()).ok());
        let text = document.text().get(..len).unwrap_or(document.text());
        if text.chars().all(|c| c.is_whitespace() && c != '\u{85}' || c == '\u{FEFF}') {
            return Ok(Value::empty_map().with_origin(document.origin(0)));
        }
        read(self, document, text, notes).map_err(|stop| diagnose(document, &stop).into())
    }

    fn number(self, written: &str) -> Value {
        let float = || written.parse::<f64>().expect("JSON's numbers are a subset of Rust's");
        let is_integer = || !written.contains(['.', 'e', 'E']);
        match written.parse::<i64>() {
            Ok(exact) if !self.doubles || exact.unsigned_abs() <= 1 << 53 => exact.into(),
            // Below 1e21 JavaScript prints a whole number in full, with the digits that Rust picks.
            _ if self.doubles && float().fract() == 0.0 && float().abs() < 1e21 => {
                Value::from_digits(&float().to_string())
            }
            _ if !self.doubles && is_integer() => Value::from_digits(written),
            _ => float().into(),
        }
    }
}

impl Format for Json {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        self.parse_part(document, document.text().len(), notes)
    }

    fn splice(&self, document: &Document, change: super::Splice<'_>) -> Result<String, Error> {
        Ok(edit::splice(document.text(), change))
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        let relaxed = without_common_slips(document.text());
        read(*self, document, &relaxed, &mut Vec::new()).map_or_else(|stop| stop.partial, Some)
    }
}
