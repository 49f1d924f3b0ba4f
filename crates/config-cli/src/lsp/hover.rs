//! The key under the cursor: its explanation, and the line that wins.

use std::collections::HashSet;
use std::ops::Range;

use config_core::{Explanation, KeyPath, Layer, Location, Schema, Snapshot, Value, printable};
use config_tool::Topic;
use lsp_types::{self as lsp, MarkupKind, Position};

use super::cursor::Syntax;
use super::project::{File, before_index};
use super::text::Text;
use super::{findings, wire};
use crate::lang;
use crate::verbs::explain;

/// More rows than this do not fit beside the cursor.
const MOST_ROWS: usize = 12;

pub(super) fn hover(file: &File<'_>, at: Position, has_markdown: bool) -> Option<lsp::Hover> {
    let (snapshot, host) = (file.checked.snapshot.as_ref()?, &file.checked.host);
    let (key, written) = key_at(file, at)?;
    let mut explanation = explained(snapshot, &key, written)?;
    explanation.steps.extend(file.tool.consequences(snapshot, host, &explanation.path));
    let remarks = file.tool.remarks(snapshot, host, Topic::Explanation(&explanation.path));
    let overruled = explanation.obeyed != explanation.value;
    let mut explanation = explanation.masked();
    explanation.path = snapshot.secrets().mask_key(&explanation.path, written);

    let mut text = explain::answer(&explanation, overruled);
    let count = explanation.candidates.len();
    if count > MOST_ROWS {
        let rows = explanation.ranked();
        let kept = HashSet::<_>::from_iter(rows.iter().take(MOST_ROWS).map(|it| it.value.origin()));
        explanation.candidates.retain(|it| kept.contains(&it.value.origin()));
        explanation.candidates.truncate(MOST_ROWS);
    }
    text += &explain::evidence(file.session, &explanation);
    if count > MOST_ROWS {
        text += "  …\n";
    }
    for remark in remarks.iter().filter(|remark| remark.overrules) {
        text += &format!("  → {}\n", printable(&lang::sentence(&remark.message)));
    }
    let (kind, value) = if has_markdown {
        // In a fence longer than any of its own, a user's text is no link or image.
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        (MarkupKind::Markdown, format!("{fence}text\n{text}{fence}"))
    } else {
        (MarkupKind::PlainText, text)
    };
    let contents = lsp::HoverContents::Markup(lsp::MarkupContent { kind, value });
    Some(lsp::Hover { contents, range: None })
}

/// The line that wins or, where several files add to the value, the first line of each.
pub(super) fn definition(file: &File<'_>, at: Position) -> Option<Vec<lsp::Location>> {
    let snapshot = file.checked.snapshot.as_ref()?;
    let (key, written) = key_at(file, at)?;
    let explanation = explained(snapshot, &key, written)?;
    let counting = explanation.candidates.iter().filter(|it| it.outcome.counts());
    let mut places = Vec::from_iter(counting.filter_map(|it| it.location.clone()));
    places.dedup_by(|one, other| one.file() == other.file());
    if places.is_empty() && explanation.obeyed.is_some() {
        places.extend(findings::replacement(snapshot, &explanation.path));
    }
    Some(places.iter().rev().filter_map(|place| location(file, place)).collect())
}

fn location(file: &File<'_>, place: &Location) -> Option<lsp::Location> {
    let (path, bytes) = (place.file()?, findings::span(place));
    Some(match file.checked.files.buffer(path) {
        Some(open) => lsp::Location::new(open.uri.clone(), open.text.range(bytes)),
        None => {
            let text = Text::new(place.document().text().to_owned());
            lsp::Location::new(wire::uri(path)?, text.range(bytes))
        }
    })
}

/// The explanation of a key as one file has it. An index there says nothing of the merged list, so
/// the list is explained, with the candidates that equal the item.
fn explained(snapshot: &Snapshot, key: &KeyPath, written: &Value) -> Option<Explanation> {
    let names = before_index(key).len();
    let mut explanation = snapshot.explain(KeyPath::from(&key[..names])).ok()?;
    if names == key.len() {
        return Some(explanation);
    }
    let holds = |item: &Value| item.count(|node| node.origin() == written.origin()) > 0;
    let own = explanation.candidates.iter().find(|it| it.path.len() > names && holds(&it.value));
    if let Some(item) = own.map(|own| own.value.clone()) {
        explanation.candidates.retain(|other| other.value == item);
    }
    let settings = snapshot.layer_of(written.origin()).and_then(Layer::raw);
    let schemas = snapshot.rules().schemas();
    if let Some(inner) = schemas.describe(key, settings).and_then(|known| known.description) {
        explanation.description = Some(inner.to_owned());
    }
    Some(explanation)
}

/// The key whose name or value is at a position, and its value there.
fn key_at<'p>(file: &File<'p>, at: Position) -> Option<(KeyPath, &'p Value)> {
    let text = &file.buffer.text;
    // A profile's section is a higher layer than the rest of its file, which holds it too.
    let mut layers = file.layers().into_iter().rev();
    if Syntax::of(file) == Some(Syntax::Dotenv) {
        return layers.find_map(|layer| set_within(layer, text.line(at.line)));
    }
    layers.find_map(|layer| {
        let key = layer.document()?.key_at(layer.raw()?, text.offset(at))?;
        let value = layer.raw()?.at(&key).filter(|_| !key.is_empty())?;
        Some((key, value))
    })
}

/// The key that a variable on this line sets, whatever the variable is called.
fn set_within(layer: &Layer, line: Range<usize>) -> Option<(KeyPath, &Value)> {
    let (document, mut found) = (layer.document()?, None);
    layer.value()?.walk(|key, value| {
        let offset = value.origin().offset();
        let is_here = document.holds(value.origin()) && line.start <= offset && offset <= line.end;
        if is_here && found.is_none() && value.as_map().is_none() {
            found = Some((key.clone(), value));
        }
    });
    found
}
