//! What is marked in a file: a check's findings with their fixes, and values that have no effect.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::{Duration, Instant};

use config_core::{
    Candidate, Cost, Diagnostic, Document, Location, Outcome, Secrets, Segment, Severity, Snapshot,
    Tally, printable,
};
use config_tool::check::Finding;
use lsp_types::{self as lsp, DiagnosticSeverity, DiagnosticTag};

use super::project::{File, before_index};
use super::text::Text;
use crate::render::problems::loss;
use crate::{codes, lang};

/// Each action is tried out on the whole file.
const MOST_ACTIONS: usize = 20;

/// After this long, a fix's edits are made larger instead of exact.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

pub(super) fn diagnostics(file: &File<'_>) -> Vec<lsp::Diagnostic> {
    let mut all = Vec::from_iter(findings(file).map(|it| diagnostic(file, &it.diagnostic)));
    // What stops the whole check is shown in every file, or they would look sound.
    if let Err(error) = &file.checked.report {
        all.push(diagnostic(file, error.diagnostic()));
    }
    let dimmed: HashSet<_> = all.iter().filter(|it| it.tags.is_some()).map(|it| it.range).collect();
    let idle = idle_values(file).into_iter().filter(|(range, _)| !dimmed.contains(range));
    all.extend(idle.map(|(range, message)| lsp::Diagnostic {
        range,
        message,
        severity: Some(DiagnosticSeverity::HINT),
        code: Some(lsp::NumberOrString::String(codes::NO_EFFECT.into())),
        source: Some(file.tool.app().name().into()),
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }));
    all
}

pub(super) fn hints(file: &File<'_>, within: lsp::Range) -> Vec<lsp::InlayHint> {
    let lines = within.start.line..=within.end.line;
    let shown = idle_values(file).into_iter().filter(|(range, _)| lines.contains(&range.end.line));
    let hint = |(range, why): (lsp::Range, String)| lsp::InlayHint {
        position: range.end,
        label: why.into(),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    shown.map(hint).collect()
}

/// The fixes of the findings on the lines of `within`.
pub(super) fn actions(
    file: &File<'_>,
    within: lsp::Range,
    is_versioned: bool,
) -> Vec<lsp::CodeAction> {
    let (buffer, mut actions) = (file.buffer, Vec::new());
    let fixable = findings(file)
        .filter_map(|found| Some((found.fix.as_ref()?, diagnostic(file, &found.diagnostic))));
    let near = fixable.filter(|(_, found)| {
        found.range.start.line <= within.end.line && within.start.line <= found.range.end.line
    });
    for (fix, found) in near.take(MOST_ACTIONS) {
        let app = file.tool.app();
        let after = fix.preview(app, &file.checked.host);
        let Some(edits) =
            after.and_then(|after| edits(&buffer.text, &after, app.rules().secrets()))
        else {
            continue;
        };
        let mut edit = lsp::WorkspaceEdit::default();
        if is_versioned {
            let uri = buffer.uri.clone();
            edit.document_changes =
                Some(lsp::DocumentChanges::Edits(vec![lsp::TextDocumentEdit {
                    text_document: lsp::OptionalVersionedTextDocumentIdentifier::new(
                        uri,
                        buffer.version,
                    ),
                    edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
                }]));
        } else {
            edit.changes = Some([(buffer.uri.clone(), edits)].into());
        }
        actions.push(lsp::CodeAction {
            title: printable(&lang::sentence(fix.description())).into_owned(),
            kind: Some(lsp::CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![found]),
            edit: Some(edit),
            is_preferred: Some(true),
            ..Default::default()
        });
    }
    actions
}

fn findings<'f>(file: &'f File<'_>) -> impl Iterator<Item = &'f Finding> {
    let all = file.checked.report.iter().flat_map(|report| &report.findings);
    all.filter(|finding| file.is(finding.diagnostic.file()))
}

fn diagnostic(file: &File<'_>, found: &Diagnostic) -> lsp::Diagnostic {
    let mut lines = vec![lang::sentence(&found.message)];
    if let Some(cost) = found.cost.filter(|_| found.severity != Severity::Note) {
        lines.push(format!("{}: {}", t!("problems.cost", "cost"), loss(cost)));
    }
    if let Some(help) = &found.help {
        lines.push(format!("{}: {}", t!("problems.help", "help"), lang::sentence(help)));
    }
    let text = &file.buffer.text;
    let place = found.location.as_ref().filter(|at| file.is(at.file()));
    let is_idle = matches!(found.cost, Some(Cost::Key | Cost::Item))
        || [codes::MISSPELT_KEY, codes::MISPLACED_KEY].contains(&found.code);
    lsp::Diagnostic {
        range: text.range(place.map_or_else(|| text.line(0), span)),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(lsp::NumberOrString::String(found.code.into())),
        source: Some(file.tool.app().name().into()),
        message: Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n"),
        tags: is_idle.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

/// From a place to the end of the key or value there, or else its one character.
pub(super) fn span(place: &Location) -> Range<usize> {
    let (document, start) = (place.document(), place.offset());
    let next = document.text().get(start..).and_then(|rest| rest.chars().next());
    let width = next.filter(|c| !matches!(c, '\r' | '\n')).map_or(0, char::len_utf8);
    start..document.span_at(document.origin(start)).map_or(start + width, |span| span.end)
}

/// The values of the file that do not count, each with the reason.
fn idle_values(file: &File<'_>) -> Vec<(lsp::Range, String)> {
    let (Some(snapshot), layers) = (&file.checked.snapshot, file.layers()) else {
        return Vec::new();
    };
    // A file is half typed most of the time, and would flicker.
    let mut faults = layers.iter().flat_map(|layer| layer.diagnostics());
    if faults.any(|fault| fault.code == codes::SYNTAX) {
        return Vec::new();
    }
    let documents = Vec::from_iter(layers.iter().filter_map(|layer| layer.document()));
    let document = |it: &Candidate| documents.iter().find(|own| own.holds(it.value.origin()));
    let (counting, losers): (Vec<_>, Vec<_>) =
        file.candidates().iter().partition(|it| !it.outcome.is_idle());
    // A YAML alias, or a file that is read twice, gives one place several fates.
    let own = counting.iter().filter(|it| document(it).is_some());
    let mut settled: HashSet<_> = own.map(|it| it.value.origin().offset()).collect();
    let mut items = None;
    let mut idle = Vec::new();
    for loser in losers {
        let Some(bytes) = document(loser).and_then(|own| own.span_of(&loser.value)) else {
            continue;
        };
        if !settled.insert(loser.value.origin().offset()) {
            continue;
        }
        let winner = match loser.outcome {
            Outcome::Duplicate => {
                let items: &HashMap<_, _> = items.get_or_insert_with(|| {
                    counting.iter().filter_map(|it| Some((item(it)?, &it.location))).collect()
                });
                item(loser).and_then(|item| (*items.get(&item)?).clone())
            }
            _ => replacement(snapshot, &loser.path),
        };
        idle.push((file.buffer.text.range(bytes), why(file, loser, winner)));
        if idle.len() == Tally::MOST {
            break;
        }
    }
    idle
}

/// What makes two candidates the same item of the same list.
fn item(candidate: &Candidate) -> Option<(&[Segment], String)> {
    let is_item = matches!(candidate.path.last(), Some(Segment::Index(_)));
    is_item.then(|| (candidate.path.parent(), candidate.value.to_json()))
}

/// Where the value is set that is obeyed at `key`, or at the list or parent that took its place.
pub(super) fn replacement(snapshot: &Snapshot, key: &[Segment]) -> Option<Location> {
    let names = before_index(key).len();
    let value = (1..=names).rev().find_map(|len| snapshot.obeyed().at(&key[..len]))?;
    snapshot.locate(value.origin())
}

fn why(file: &File<'_>, loser: &Candidate, winner: Option<Location>) -> String {
    let Some(reason) = &loser.reason else { return crate::render::style::outcome(loser.outcome).0 };
    let why = match (reason.id(), winner.map(|winner| file.cite(&winner))) {
        (Some("reason.overrides" | "reason.pins"), Some(place)) => {
            t!("reason.overridden", "overridden by {place}", place)
        }
        (Some("reason.listed"), Some(layer)) => {
            t!("reason.listed", "already listed in {layer}", layer)
        }
        (Some("reason.ignored"), _) => loss(Cost::File),
        _ => lang::sentence(reason),
    };
    printable(&why).into_owned()
}

/// The small edits that turn `before` into `after`, or `None` if they would spell out a secret.
fn edits(before: &Text, after: &Document, secrets: &Secrets) -> Option<Vec<lsp::TextEdit>> {
    let masked = secrets.mask_document(after);
    let harmless: HashSet<_> = words(&masked).into_iter().chain(["\r\n"]).collect();
    let (old, new) = (words(before.as_str()), words(after.text()));
    let offset = |word: usize| old[..word].iter().map(|it| it.len()).sum::<usize>();
    let deadline = Some(Instant::now() + DIFF_PATIENCE);
    let mut edits = Vec::<lsp::TextEdit>::new();
    for step in similar::capture_diff_slices_deadline(Default::default(), &old, &new, deadline) {
        let (tag, removed, added) = step.as_tag_tuple();
        if tag != similar::DiffTag::Equal {
            new[added.clone()].iter().all(|word| harmless.contains(word)).then_some(())?;
            let range = before.range(offset(removed.start)..offset(removed.end));
            edits.push(lsp::TextEdit::new(range, new[added].concat()));
        }
    }
    Some(edits)
}

/// Runs of letters and digits, and each character between them. No position lies inside a CRLF.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
        let len = if text.starts_with("\r\n") { 2 } else { run.max(first.len_utf8()) };
        words.push(&text[..len]);
        text = &text[len..];
    }
    words
}
