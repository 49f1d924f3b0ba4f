//! Slips that people make, on which libyaml, under PyYAML, departs from the parser used here.

use config_core::{Diagnostic, Document, Error};
use granit_parser::{ErrorKind, Event, ScalarStyle};

use super::Dialect;
use super::outline::{Form, outline};
use super::syntax::{self, offset};
use crate::codes;
use crate::format::patch::{line_end, line_start};

/// Each such comment costs another parse, so this bounds the bytes parsed for all of them.
const MAX_REPARSED: usize = 16 << 20;

/// The line breaks of YAML 1.1 that are ordinary characters in 1.2. Pasted text brings them.
const OLD_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// The text with each of the [`OLD_BREAKS`] as a plain line break of the same length, if any acts as
/// one. In quotes, the two separators stand for themselves.
pub(super) fn with_plain_breaks(dialect: Dialect, text: &str) -> Option<String> {
    if dialect != Dialect::PyYaml || text.is_ascii() || !text.contains(OLD_BREAKS) {
        return None;
    }
    let next_lines = text.replace(OLD_BREAKS[0], "\r\n");
    let plain = next_lines.replace(OLD_BREAKS, " \r\n");
    let mut mixed = String::with_capacity(text.len());
    for (event, span) in syntax::parser(dialect, &plain).map_while(Result::ok) {
        use ScalarStyle::{DoubleQuoted, SingleQuoted};
        let quoted = offset(&span.start)..offset(&span.end);
        if let Event::Scalar { style: SingleQuoted { .. } | DoubleQuoted { .. }, .. } = event
            && let Some(before) = plain.get(mixed.len()..quoted.start)
            && let Some(kept) = next_lines.get(quoted)
        {
            mixed.extend([before, kept]);
        }
    }
    mixed += &plain[mixed.len()..];
    (mixed != text).then_some(mixed)
}

/// Names the last of the breaks that `plain` replaces before the offset `until`, or else the first.
pub(super) fn old_break(document: &Document, plain: &str, until: usize) -> Diagnostic {
    let all = document.text().match_indices(OLD_BREAKS);
    let replaced = all.filter(|&(at, found)| plain.get(at..at + found.len()) != Some(found));
    let (at, found) =
        replaced.reduce(|last, next| if next.0 < until { next } else { last }).unwrap_or_default();
    let code = found.chars().next().map_or(0, u32::from);
    let message = format!("an invisible U+{code:04X} ends the line here");
    Diagnostic::warning(codes::LINE_SEPARATOR, message)
        .with_help("it usually comes from a paste: remove it, or type a line break in its place")
        .in_document(document, at)
}

/// libyaml takes `"text"# comment` without a space. This is the text with such comments blanked
/// out, if it has any.
pub(super) fn without_tight_comments(dialect: Dialect, text: &str) -> Option<String> {
    let (mut loosened, mut parsed) = (None::<String>, 0);
    while dialect == Dialect::PyYaml && parsed < MAX_REPARSED {
        let failure =
            syntax::parser(dialect, loosened.as_deref().unwrap_or(text)).find_map(Result::err);
        let tight = failure.filter(|error| matches!(error.kind(), ErrorKind::CommentNotSeparated));
        let Some(at) = tight.map(|error| offset(error.marker())) else { break };
        let end = line_end(text, at);
        loosened
            .get_or_insert_with(|| text.to_owned())
            .replace_range(at..end, &" ".repeat(end - at));
        parsed += end.max(1);
    }
    loosened
}

/// libyaml refuses a tab at the start of a line even if the line is blank or a comment, unless it
/// is inside a value or could continue a plain one. The same holds after the `-` of an item.
pub(super) fn check_tabs(dialect: Dialect, document: &Document) -> Result<(), Error> {
    let text = document.text();
    if dialect != Dialect::PyYaml || !text.contains('\t') {
        return Ok(());
    }
    let nodes = outline(dialect, document)?;
    let mut allowed = Vec::new();
    for block in nodes.iter().filter(|node| node.form == Form::Block) {
        let column = block.span.start - line_start(text, block.span.start);
        for node in block.children.iter().map(|&id| &nodes[id]) {
            let blank_to = || text.len() - text[node.span.end..].trim_start().len();
            match node.form {
                Form::Block => {}
                Form::Plain => allowed.push((node.span.start..blank_to(), column + 1)),
                _ => allowed.push((node.span.clone(), 0)),
            }
        }
    }
    allowed.extend(nodes.first().filter(|n| n.form != Form::Block).map(|n| (n.span.clone(), 0)));
    allowed.sort_by_key(|(range, _)| range.start);
    for (at, _) in text.match_indices('\t') {
        let before = text[..at].trim_end_matches([' ', '-']);
        let is_marker = text[before.len()..at].contains("--");
        if is_marker || !(before.is_empty() || before.ends_with(['\r', '\n'])) {
            continue;
        }
        let around = allowed[..allowed.partition_point(|(range, _)| range.start <= at)].last();
        if !around.is_some_and(|(range, least)| range.contains(&at) && at - before.len() >= *least)
        {
            return Err(crate::format::syntax_error(syntax::yaml_tab(), document, at).into());
        }
    }
    Ok(())
}
