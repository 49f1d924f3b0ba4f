//! What is wrong with a text as TOML, in words that quote nothing from it.

use config_core::{Diagnostic, Document, Origin, msg};
use toml_parser::lexer::TokenKind;
use toml_parser::{Expected, ParseError, Source};

use crate::codes;
use crate::format::brackets::unclosed;
use crate::format::pasted::pasted;

/// The parser recurses once a level.
pub(super) const MAX_LEVELS: usize = 80;

pub(super) fn diagnose(document: &Document, error: &ParseError) -> Diagnostic {
    let at = error.unexpected().map_or(0, |span| span.start());
    let words = |expected: &Expected| match *expected {
        Expected::Literal("\n") => "newline".to_owned(),
        Expected::Literal(text) => format!("`{text}`"),
        Expected::Description(text) => text.to_owned(),
        _ => "something else".to_owned(),
    };
    let message = match error.expected() {
        None | Some([]) => error.description().to_owned(),
        Some(all) => format!(
            "{}, expected {}",
            error.description(),
            Vec::from_iter(all.iter().map(words)).join(", ")
        ),
    };
    let help = msg!("toml.syntax_help", "write each setting as `key = value`, with text in quotes");
    pasted(document, at)
        .or_else(|| match brackets(document.text()) {
            Ok(brackets) => unclosed(document, &brackets, at),
            Err(quote) => (quote < at).then(|| {
                said("this quote is never closed")
                    .with_help("close it")
                    .in_document(document, quote)
            }),
        })
        .unwrap_or_else(|| said(&message).with_help(help).in_document(document, at))
}

/// The offsets of the brackets, or else of a quote that is not closed and may hide one.
fn brackets(text: &str) -> Result<Vec<usize>, usize> {
    use TokenKind::*;
    let mut found = Vec::new();
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        match (token.kind(), &text.as_bytes()[start..end]) {
            (LeftSquareBracket | RightSquareBracket | LeftCurlyBracket | RightCurlyBracket, _) => {
                found.push(start)
            }
            (_, [b'"', .., b'"'] | [b'\'', .., b'\'']) => {}
            (_, [b'"' | b'\'', ..]) => return Err(start),
            _ => {}
        }
    }
    Ok(found)
}

/// The name at `origin` is defined already, and may not be again or be added to.
pub(super) fn taken(document: &Document, origin: Origin) -> Diagnostic {
    let help = msg!("toml.duplicate_help", "join the two, or remove one");
    said("duplicate key").with_help(help).in_document(document, origin.offset())
}

/// Decoding has taken one byte-order mark off. The parser would pass over another.
pub(super) fn second_mark(document: &Document) -> Option<Diagnostic> {
    let is_marked = document.encoding() != config_core::Encoding::Utf8;
    (is_marked && document.text().starts_with('\u{FEFF}'))
        .then(|| said("a second byte-order mark").with_help("remove it").in_document(document, 0))
}

pub(super) fn too_deep(document: &Document, at: usize) -> Diagnostic {
    crate::format::deeper_than(MAX_LEVELS, document, at)
}

/// The parser has only English, and no kinds of error. A pack can say what its words are about.
fn said(parser: &str) -> Diagnostic {
    Diagnostic::error(codes::SYNTAX, msg!("toml.syntax", "{parser}", parser))
}
