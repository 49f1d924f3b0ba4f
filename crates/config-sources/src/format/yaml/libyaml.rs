//! Two slips that people make, on which libyaml, under PyYAML, departs from the parser used here.

use config_core::{Document, Error};
use granit_parser::ErrorKind;

use super::Dialect;
use super::outline::{Form, outline};
use super::syntax::{self, TAB, offset};
use crate::format::patch::{line_end, line_start};

/// Each such comment costs another parse, so this bounds the bytes parsed for all of them.
const MAX_REPARSED: usize = 16 << 20;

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
/// is inside a value or could continue a plain one.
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
        let before = text[..at].trim_end_matches(' ');
        if !(before.is_empty() || before.ends_with(['\r', '\n'])) {
            continue;
        }
        let around = allowed[..allowed.partition_point(|(range, _)| range.start <= at)].last();
        if !around.is_some_and(|(range, least)| range.contains(&at) && at - before.len() >= *least)
        {
            return Err(TAB.at(document, at));
        }
    }
    Ok(())
}
