//! JSON that does not parse: naming the cause, and mending a copy. A mended copy keeps every offset.

use config_core::{Diagnostic, Document};
use jiter::{JiterError, JiterErrorType, JsonErrorType as Fault};

/// Says what is wrong in the words of someone who edits the file by hand.
pub(super) fn diagnose(document: &Document, error: &JiterError) -> Diagnostic {
    let text = document.text();
    let mut offset = text.floor_char_boundary(error.index);
    let rest = &text[offset..];
    let fault = match &error.error_type {
        JiterErrorType::JsonError(fault) => fault,
        JiterErrorType::WrongType { .. } => &Fault::ExpectedSomeValue,
    };
    let (message, help) = match fault {
        Fault::TrailingComma => {
            offset = text[..offset].rfind(',').unwrap_or(offset);
            ("JSON allows no comma after the last entry", "remove this comma")
        }
        _ if text.chars().take(2).any(|c| c == '\0') => {
            ("this looks like UTF-16 without a byte-order mark", "save the file as UTF-8")
        }
        Fault::ControlCharacterWhileParsingString => {
            ("a line break or tab inside text", "close the quote, or write it as \\n or \\t")
        }
        Fault::InvalidEscape | Fault::UnexpectedEndOfHexEscape => {
            ("an unknown escape inside text", "write a backslash as \\\\")
        }
        Fault::EofWhileParsingString => ("the file ends inside text", "close the quote"),
        Fault::EofWhileParsingList | Fault::EofWhileParsingObject | Fault::EofWhileParsingValue => {
            offset = text.trim_end().len();
            ("the file ends too early", "close every [ and {")
        }
        _ if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') => {
            ("JSON allows no comments", "remove the comment")
        }
        _ if rest.starts_with(['\'', '‘', '’', '“', '”']) => {
            ("JSON allows only straight double quotes", "use \" for keys and text")
        }
        _ if rest.starts_with("<<<<<<<") => {
            ("an unresolved merge conflict", "keep one side, and remove the markers")
        }
        _ if rest.starts_with(|c: char| {
            c.is_whitespace() && !c.is_ascii() || matches!(c, '\u{FEFF}' | '\u{200B}')
        }) =>
        {
            (
                "an invisible character that JSON does not take for a space",
                "delete it, or type a plain space",
            )
        }
        Fault::KeyMustBeAString => {
            ("expected a key in double quotes", "quote the key, or remove what is here")
        }
        Fault::ExpectedColon => ("expected a colon after the key", "add the colon"),
        Fault::ExpectedListCommaOrEnd => {
            ("expected a comma or ]", "add the comma after the previous item")
        }
        Fault::ExpectedObjectCommaOrEnd => {
            ("expected a comma or }", "add the comma after the previous entry")
        }
        Fault::TrailingCharacters => {
            ("text after the end of the settings", "remove it, or a } that closes too early")
        }
        Fault::InvalidNumber | Fault::NumberOutOfRange => {
            ("not a JSON number", "write it like 10 or 0.5, or quote it if it is text")
        }
        _ => ("expected a value", "quote text, and write true, false and null in lower case"),
    };
    Diagnostic::error("syntax", message).with_help(help).in_document(document, offset)
}

/// `text` with each half of a surrogate pair that stands alone spelled `\ufffd`, if it has any.
pub(super) fn without_lone_surrogates(text: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = None;
    let mut at = 0;
    while let Some(found) =
        text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&b| b == b'\\'))
    {
        at += found;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.get_or_insert_with(|| text.to_owned()).replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

/// `text` with spaces in place of its comments and trailing commas.
pub(super) fn without_comments_and_trailing_commas(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut comma) = (0, None);
    while at < bytes.len() {
        let rest = &text.as_bytes()[at..];
        let through = |end: &str, skip: usize| {
            text[at + skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
        };
        let comment = match rest {
            [b'/', b'/', ..] | [b'#', ..] => through("\n", 1),
            [b'/', b'*', ..] => through("*/", 2),
            _ => 0,
        };
        bytes[at..at + comment].fill(b' ');
        match (bytes[at], comma) {
            (b']' | b'}', Some(trailing)) => bytes[trailing] = b' ',
            (b'"', _) => {
                let mut escaped = false;
                at += rest[1..]
                    .iter()
                    .position(|&b| {
                        let end = b == b'"' && !escaped;
                        escaped = b == b'\\' && !escaped;
                        end
                    })
                    .map_or(rest.len() - 1, |found| found + 1);
            }
            _ => {}
        }
        if !bytes[at].is_ascii_whitespace() {
            comma = (bytes[at] == b',').then_some(at);
        }
        at += comment.max(1);
    }
    String::from_utf8(bytes).expect("only whole characters were replaced, by spaces")
}
