//! TOML.

mod edit;
mod node;
mod quick;
mod read;
mod syntax;
pub(super) mod write;

use std::ops::Range;

use config_core::{Diagnostic, Document, Error, Value};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Format, Splice};

/// TOML 1.1, which reads every TOML 1.0 file. Dates and times are timestamps.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Toml;

impl Toml {
    /// The format.
    pub const fn new() -> Self {
        Self
    }
}

impl Format for Toml {
    fn parse(&self, document: &Document, _notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        document.reread_with(|document| Some(read::parse(document).ok()?.root));
        Ok(read::parse(document)?.root)
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
        tokens.map(|token| token.span().start()..token.span().end()).collect()
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        edit::splice(document, change)
    }
}
