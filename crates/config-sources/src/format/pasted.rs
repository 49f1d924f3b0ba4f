//! What copying from a web page or a chat leaves in a file, which a parser's own complaint hides.

use config_core::{Diagnostic, Document};

use super::FENCE;
use super::patch::{line_end, line_start};
use crate::codes;

/// The likely cause of a syntax error at `at`, if its line has such a trace.
pub(super) fn pasted(document: &Document, at: usize) -> Option<Diagnostic> {
    let text = document.text();
    let at = text.floor_char_boundary(at);
    let start = line_start(text, at);
    let line = &text[start..line_end(text, at)];
    let (at, message, help) = if line.starts_with("```") {
        (start, FENCE.0, FENCE.1)
    } else if let Some(found) = line.find('\u{A0}') {
        (start + found, "this is a no-break space", "replace it with an ordinary space")
    } else if text[at..].starts_with(['“', '‘']) {
        (at, "this is a curly quote", "replace it with a straight one")
    } else {
        // A key and a no-break space read as text, and the error comes a line later.
        let key = text[..start].rfind(":\u{A0}").filter(|&key| line_end(text, key) + 2 >= start)?;
        (key + 1, "this is a no-break space", "replace it with an ordinary space")
    };
    Some(Diagnostic::error(codes::SYNTAX, message).with_help(help).in_document(document, at))
}
