//! The parser's settings, and its complaints in words that quote nothing from the file.

use config_core::{Diagnostic, Document, Error, declare_flaws};
use granit_parser::{ErrorKind, Marker, Options, Parser, ScanError, StrInput};

use super::Dialect;
use crate::codes;
use crate::format::pasted::pasted;
use crate::format::patch::next_token;
use crate::format::{MAX_DEPTH, syntax_error, too_deep};

declare_flaws! {
    yaml_tab "yaml.tab" "a tab cannot indent YAML" "indent with spaces"
    yaml_alias "yaml.alias" "this alias names no anchor above it" "define the anchor first, or quote text that starts with `*`"
    yaml_colon "yaml.colon" "a `:` cannot start a value here" "quote text that holds `: `, or check this line's indentation"
    yaml_key "yaml.key" "expected `:` after a key" "write `key: value`, with a space after the colon"
    yaml_open_quote "yaml.open_quote" "a quote is not closed" "add the closing quote"
    yaml_after_quote "yaml.after_quote" "there is more text after the closing quote" "quote the whole value, and escape the quotes inside it"
    yaml_escape "yaml.escape" "this is not a valid escape" "double the backslash, or use single quotes"
    yaml_brackets "yaml.brackets" "the brackets do not match" "close each `[` and `{`, or quote the text"
    yaml_comma "yaml.comma" "expected a comma or a closing bracket" "add it, or quote an item that holds `{`, `}`, `[` or `]`"
    yaml_indent "yaml.indent" "this does not fit the entries above it" "line it up with the entries that it belongs with"
    yaml_item "yaml.item" "a `-` item cannot start here" "start it on a line of its own, or quote it"
    yaml_comment "yaml.comment" "a comment needs a space before `#`" "add the space"
    yaml_bom "yaml.bom" "a byte-order mark stands inside the file" "remove it"
    yaml_start "yaml.start" "unquoted text cannot start with this character" "put the whole value in quotes if it is meant as text"
    yaml_other "yaml.other" "this is not valid YAML" "check the indentation, and quote text with symbols"
}

pub(super) fn parser(dialect: Dialect, text: &str) -> Parser<'_, StrInput<'_>> {
    parser_that(dialect, text, Indentation::Any)
}

/// How the further lines of a quoted or bracketed value must be indented.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indentation {
    /// As libyaml has it.
    Any,
    /// As YAML 1.2 has it.
    PastTheKey,
}

pub(super) fn parser_that(
    dialect: Dialect,
    text: &str,
    indentation: Indentation,
) -> Parser<'_, StrInput<'_>> {
    let like_libyaml = dialect == Dialect::PyYaml;
    let mut options = Options::default();
    options.emit_comments = false;
    options.strict_indentation = indentation == Indentation::PastTheKey;
    options.emit_anchor_events = like_libyaml;
    options.block_scalar_eof_without_line_feed = like_libyaml;
    options.block_scalar_indent_at_least_one = like_libyaml;
    options.bom_inside_document_as_content = like_libyaml;
    options.flow_nesting_limit = MAX_DEPTH;
    options.block_nesting_limit = MAX_DEPTH;
    Parser::new_from_str_with_options(text, options)
}

pub(super) fn offset(marker: &Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}

/// An offset in a stand-in for the document's text, moved to the start of its character there.
pub(super) fn offset_in(document: &Document, marker: &Marker) -> usize {
    document.text().floor_char_boundary(offset(marker))
}

/// Why a piece of YAML cannot be read, and the way out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flaw(pub(super) &'static str, pub(super) &'static str);

impl Flaw {
    #[cold]
    pub(super) fn at(self, document: &Document, offset: usize) -> Error {
        syntax_error((self.0.into(), self.1.into()), document, offset).into()
    }
}

/// Refuses bytes that are not text, and characters that YAML allows only as escapes.
pub(super) fn check_characters(dialect: Dialect, document: &Document) -> Result<(), Error> {
    let text = document.text();
    if dialect == Dialect::PyYaml && document.is_lossy() {
        let flaw = Flaw("the file is not valid UTF-8", "save it as UTF-8");
        return Err(flaw.at(document, text.find('\u{FFFD}').unwrap_or_default()));
    }
    // A fold has no early exit, so it is vectorized; most files need no closer look.
    let suspect = |byte| matches!(byte, 0..=8 | 11 | 12 | 14..=31 | 0x7F | 0xC2 | 0xEF);
    if !text.bytes().fold(false, |found, byte| found | suspect(byte)) {
        return Ok(());
    }
    let forbidden = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        '\0'..' ' => true,
        '\u{7F}'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => dialect == Dialect::PyYaml,
        _ => false,
    };
    let flaw = Flaw(
        "a control character is not allowed here",
        "remove it, or write it as an escape in double quotes",
    );
    text.find(forbidden).map_or(Ok(()), |at| Err(flaw.at(document, at)))
}

/// The first no-break space that stands where a blank would indent a line or end a key. Text pasted
/// from a web page has them, and YAML takes them for part of a word.
pub(super) fn no_break_space(document: &Document) -> Option<Diagnostic> {
    let text = document.text();
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || " _-.".contains(c);
    let (at, _) = text.match_indices('\u{A0}').find(|&(at, _)| {
        let before = match text[..at].strip_suffix(':') {
            Some(key) => key.trim_end_matches(is_in_key),
            None => text[..at].trim_end_matches([' ', '-']),
        };
        before.is_empty() || before.ends_with(['\r', '\n'])
    })?;
    let misread =
        Diagnostic::warning(codes::NO_BREAK_SPACE, "this no-break space is read as part of a word");
    Some(misread.with_help("type a plain space in its place").in_document(document, at))
}

#[cold]
pub(super) fn diagnose(document: &Document, error: &ScanError) -> Error {
    use ErrorKind::*;
    let at = offset_in(document, error.marker());
    let flaw = match error.kind() {
        RecursionLimitExceeded => return too_deep(document, at).into(),
        TabNotAllowed
        | TabInBlockIndentation
        | TabAtBlockScalarStart
        | TabInIndentation
        | TabInPlainScalar => yaml_tab(),
        UnknownAnchor => yaml_alias(),
        MappingValueNotAllowed | InvalidColonPlacement => yaml_colon(),
        SimpleKeyExpected | InvalidSimpleKey => yaml_key(),
        UnclosedQuotedScalar | DocumentIndicatorInQuotedScalar | InvalidQuotedScalarIndent => {
            yaml_open_quote()
        }
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => yaml_after_quote(),
        UnknownQuotedScalarEscape
        | InvalidQuotedScalarHexEscape
        | InvalidLowSurrogateHexEscape
        | InvalidLowSurrogate
        | MissingLowSurrogate
        | UnpairedLowSurrogate
        | InvalidUnicodeEscape => yaml_escape(),
        UnclosedFlowCollection { .. }
        | MismatchedFlowCollectionEnd { .. }
        | MisplacedFlowCollectionEnd
        | UnexpectedEofFlowSequence
        | UnexpectedEofFlowMapping
        | UnexpectedEofImplicitFlowMapping => yaml_brackets(),
        ExpectedFlowMappingSeparator | ExpectedFlowSequenceSeparator => yaml_comma(),
        InvalidIndentation
        | InvalidBlockScalarIndent
        | InvalidFlowScalarIndent
        | ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry => yaml_indent(),
        BlockSequenceEntryNotAllowed | BlockEntryInFlowCollection => yaml_item(),
        CommentNotSeparated => yaml_comment(),
        BomInsideDocument => yaml_bom(),
        UnexpectedCharacter { .. } => yaml_start(),
        _ => yaml_other(),
    };
    pasted(document, at).unwrap_or_else(|| syntax_error(flaw, document, at)).into()
}

/// Blames the bracket at `open`, if nothing closes it and the parser noticed only on a later line.
pub(super) fn unclosed(document: &Document, open: usize, error: &ScanError) -> Option<Error> {
    let (text, at) = (document.text(), offset_in(document, error.marker()));
    let close = match text.as_bytes().get(open)? {
        b'[' => ']',
        b'{' => '}',
        _ => return None,
    };
    let [opened, closed] =
        [text[open..].chars().next()?, close].map(|it| text[open..].matches(it).count());
    (opened > closed && text.get(open..at)?.contains('\n'))
        .then(|| syntax_error(yaml_brackets(), document, open).into())
}

/// The `|` or `>` of the block scalar that follows `at`. The parser places only its content.
pub(super) fn block_header(text: &str, mut at: usize) -> usize {
    loop {
        at = next_token(text, at);
        match text[at..].chars().next() {
            None | Some('|' | '>') => return at,
            Some('&' | '!') => at += text[at..].find([' ', '\t', '\r', '\n']).unwrap_or(1),
            Some(other) => at += other.len_utf8(),
        }
    }
}
