//! JSON that does not parse: naming the cause, and mending a copy. A mended copy keeps every offset.

use config_core::{Diagnostic, Document, declare_flaws};

use super::read::Stop;
use super::scan::Fault;
use crate::format::FENCE;
use crate::format::brackets::unclosed;

declare_flaws! {
    json_comma "json.comma" "JSON allows no comma after the last entry" "remove this comma"
    json_control "json.control" "a line break or tab inside text" "close the quote, or write it as \\n or \\t"
    json_escape "json.escape" "an unknown escape inside text" "write a backslash as \\\\"
    json_open_text "json.open_text" "the file ends inside text" "close the quote"
    json_early_end "json.early_end" "the file ends too early" "close every [ and {"
    json_comment "json.comment" "JSON allows no comments" "remove the comment"
    json_quotes "json.quotes" "JSON allows only straight double quotes" "use \" for keys and text"
    json_conflict "json.conflict" "an unresolved merge conflict" "keep one side, and remove the markers"
    json_invisible "json.invisible" "an invisible character that JSON does not take for a space" "delete it, or type a plain space"
    json_key "json.key" "expected a key in double quotes" "quote the key, or remove what is here"
    json_colon "json.colon" "expected a colon after the key" "add the colon"
    json_list "json.list" "expected a comma or ]" "add the comma after the previous item"
    json_map "json.map" "expected a comma or }" "add the comma after the previous entry"
    json_trailing "json.trailing" "text after the end of the settings" "remove it, or a } that closes too early"
    json_number "json.number" "not a JSON number" "write it like 10 or 0.5, or quote it if it is text"
    json_value "json.value" "expected a value" "quote text, and write true, false and null in lower case"
}

/// Says what is wrong in the words of someone who edits the file by hand.
pub(super) fn diagnose(document: &Document, stop: &Stop) -> Diagnostic {
    let text = document.text();
    let mut offset = stop.offset;
    let rest = &text[offset..];
    // What follows a missing bracket is taken for a part of what it should have closed.
    let is_astray = match stop.fault {
        Fault::NoListEnd => rest.starts_with([':', '}']),
        Fault::NoMapEnd => rest.starts_with(']'),
        Fault::NoKey => rest.starts_with(['{', ']']),
        Fault::NoValue => rest.starts_with('}') && text[..offset].trim_end().ends_with([',', '[']),
        _ => false,
    };
    if (is_astray || rest.is_empty() && !matches!(stop.fault, Fault::EndInText | Fault::Escape))
        && let Some(blame) = unclosed(document, &brackets(text), offset)
    {
        return blame;
    }
    let flaw = match stop.fault {
        Fault::TooDeep => return crate::format::too_deep(document, offset),
        Fault::TrailingComma => {
            offset = text[..offset].rfind(',').unwrap_or(offset);
            json_comma()
        }
        Fault::ControlInText => json_control(),
        Fault::Escape => json_escape(),
        Fault::EndInText => json_open_text(),
        _ if rest.is_empty() => {
            offset = text.trim_end().len();
            json_early_end()
        }
        _ if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') => {
            json_comment()
        }
        _ if rest.starts_with(['\'', '‘', '’', '“', '”']) => json_quotes(),
        _ if rest.starts_with("```") => (FENCE.0.into(), FENCE.1.into()),
        _ if rest.starts_with("<<<<<<<") => json_conflict(),
        _ if rest.starts_with(|c: char| {
            c.is_whitespace() && !c.is_ascii() || matches!(c, '\u{FEFF}' | '\u{200B}')
        }) =>
        {
            json_invisible()
        }
        Fault::NoKey => json_key(),
        Fault::NoColon => json_colon(),
        Fault::NoListEnd => json_list(),
        Fault::NoMapEnd => json_map(),
        Fault::TrailingText => json_trailing(),
        Fault::Number => json_number(),
        Fault::NoValue => json_value(),
    };
    crate::format::syntax_error(flaw, document, offset)
}

/// The offsets of the brackets that are outside text and comments.
fn brackets(text: &str) -> Vec<usize> {
    let (text, mut found, mut at) = (without_common_slips(text), Vec::new(), 0);
    while let Some(byte) = text.as_bytes().get(at) {
        if b"[]{}".contains(byte) {
            found.push(at);
        }
        at = if *byte == b'"' { super::edit::string_end(&text, at) } else { at + 1 };
    }
    found
}

/// `text` with spaces in place of its comments and trailing commas, and with a comma in place of
/// the white space before a key or item that lacks one.
pub(super) fn without_common_slips(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut comma, mut after_value) = (0, None, false);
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
        if after_value && matches!(bytes[at], b'"' | b'{') && bytes[at - 1].is_ascii_whitespace() {
            bytes[at - 1] = b',';
        }
        match (bytes[at], comma) {
            (b']' | b'}', Some(trailing)) => bytes[trailing] = b' ',
            (b'"', _) => at = super::edit::string_end(text, at) - 1,
            _ => {}
        }
        if !bytes[at].is_ascii_whitespace() {
            comma = (bytes[at] == b',').then_some(at);
            after_value = !matches!(bytes[at], b',' | b':' | b'[' | b'{');
        }
        at += comment.max(1);
    }
    String::from_utf8(bytes).expect("only whole characters were replaced, by ASCII")
}
