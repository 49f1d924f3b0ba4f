//! The table of the page: keys down, layers across.

use std::collections::HashMap;

use config_sources::explain::{Candidate, Outcome, Step};
use config_sources::message::printable;
use config_sources::schema::Schema;
use config_sources::tree::Origin;
use config_sources::{Cost, Error, Host, KeyPath, Segment, Snapshot};
use maud::{Markup, html};

use super::{Page, key_text, shown};
use crate::check::Report;
use crate::{Tool, codes};

/// More keys that only a default sets would bury the others, so they start hidden.
const MOST_DEFAULTS: usize = 40;

pub(super) struct Grid {
    /// The layers that have a value, lowest first.
    columns: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// What passes did to each value. What concerns no one value is under the unknown origin.
    steps: HashMap<Origin, Vec<Step>>,
}

pub(super) struct Row {
    key: KeyPath,
    description: Option<String>,
    /// What the program goes on to do with the value.
    consequences: Vec<Step>,
    /// For each column, its values. A list that is joined with others has one for each item.
    cells: Vec<Vec<Candidate>>,
}

fn column_of(layer: &str, tier: Option<&str>) -> String {
    printable(&tier.map_or_else(|| layer.to_owned(), |tier| format!("{layer} ({tier})")))
        .into_owned()
}

impl Grid {
    pub(super) fn new(
        tool: &dyn Tool,
        snapshot: &Snapshot,
        report: &Report,
        host: &Host,
        reveal: bool,
    ) -> Result<Self, Error> {
        let whole = snapshot.explain(KeyPath::root())?;
        let mut whole = if reveal { whole } else { whole.masked() };
        strike_ignored(&mut whole.candidates, report);
        let mut columns = Vec::new();
        let names = whole.candidates.iter().map(|it| column_of(&it.layer, it.tier.as_deref()));
        let positions = Vec::from_iter(names.map(|name| {
            let known = columns.iter().position(|other| *other == name);
            known.unwrap_or_else(|| {
                columns.push(name);
                columns.len() - 1
            })
        }));
        let mut cells = HashMap::<KeyPath, Vec<Vec<Candidate>>>::new();
        for (candidate, column) in whole.candidates.into_iter().zip(positions) {
            let is_item = matches!(candidate.path.last(), Some(Segment::Index(_)));
            let key = snapshot
                .rules()
                .canonical(&candidate.path[..candidate.path.len() - usize::from(is_item)]);
            cells.entry(key).or_insert_with(|| vec![Vec::new(); columns.len()])[column]
                .push(candidate);
        }
        let row = |(key, cells): (KeyPath, _)| {
            let known = snapshot.rules().schemas().describe(&key, Some(snapshot.effective()));
            let description = known.and_then(|it| Some(it.description?.replace('\n', " ")));
            let consequences =
                description.as_ref().map(|_| tool.consequences(snapshot, host, &key));
            Row { key, description, consequences: consequences.unwrap_or_default(), cells }
        };
        let mut rows = Vec::from_iter(cells.into_iter().map(row));
        rows.sort_by_cached_key(|row| {
            Vec::from_iter(row.key.iter().map(|it| (it.as_index(), it.as_name().into_owned())))
        });
        let mut steps = HashMap::<_, Vec<_>>::new();
        for step in whole.steps {
            steps.entry(step.subject()).or_default().push(step);
        }
        Ok(Self { columns, rows, steps })
    }

    pub(super) fn lost(&self) -> usize {
        self.rows.iter().flat_map(Row::values).filter(|it| is_lost(it)).count()
    }
}

/// A misspelt key wins the merge like any other, and only the check knows that nothing reads it.
fn strike_ignored(candidates: &mut [Candidate], report: &Report) {
    let is_stray = |code| [codes::MISSPELT_KEY, codes::MISPLACED_KEY].contains(&code);
    let ignored = report.diagnostics().filter(|it| is_stray(it.code) || it.cost == Some(Cost::Key));
    let ignored: HashMap<_, _> = ignored.map(|it| ((it.file(), &it.path[..]), it)).collect();
    for candidate in candidates.iter_mut().filter(|it| it.outcome.counts()) {
        let Some(place) = &candidate.location else { continue };
        let mut keys = (1..=candidate.path.len()).map(|len| (place.file(), &candidate.path[..len]));
        // Of a key that is written twice, only the first value is ignored.
        let found = keys.find_map(|key| ignored.get(&key)).filter(|it| {
            is_stray(it.code)
                || it.location.as_ref().is_some_and(|at| at.offset() == place.offset())
        });
        if let Some(reason) = found.map(|it| it.message.clone()) {
            (candidate.outcome, candidate.reason) = (Outcome::Invalid, Some(reason));
        }
    }
}

/// A default that gives way is doing its job.
fn is_lost(candidate: &Candidate) -> bool {
    candidate.outcome.is_idle() && candidate.layer != "defaults"
}

impl Row {
    fn values(&self) -> impl Iterator<Item = &Candidate> {
        self.cells.iter().flatten()
    }

    fn is_default(&self) -> bool {
        self.values().all(|candidate| candidate.layer == "defaults")
    }
}

impl Page<'_> {
    pub(super) fn settings(&self, grid: &Grid) -> Markup {
        let defaults = grid.rows.iter().filter(|row| row.is_default()).count();
        html! {
            section #settings {
                h2 { "Settings" }
                @if grid.rows.is_empty() {
                    p.quiet { "Nothing is set." }
                } @else {
                    p.quiet { "Each layer overrides those before it. Choose a value to see why it counts or not, and its line." }
                    // Without script these would do nothing, so the script shows them.
                    form #controls hidden role="search" {
                        input #filter type="search" placeholder="Filter by key or value" aria-label="Filter by key or value";
                        label { input #lost type="checkbox"; " Only values with no effect" }
                        label hidden[defaults == 0] { input #defaults type="checkbox" checked[defaults <= MOST_DEFAULTS]; " Defaults" }
                        output #count {}
                    }
                    div.grid {
                        table {
                            thead { tr { th scope="col" { "Key" } @for name in &grid.columns { th scope="col" { (name) } } } }
                            tbody { @for row in &grid.rows { (self.row(grid, row)) } }
                        }
                    }
                    @for step in grid.steps.get(&Origin::UNKNOWN).into_iter().flatten() {
                        p.quiet { (self.sentence(&step.text)) }
                    }
                }
            }
        }
    }

    fn row(&self, grid: &Grid, row: &Row) -> Markup {
        let key = key_text(&row.key);
        html! {
            tr.default[row.is_default()] {
                th scope="row" {
                    code { @for piece in key.split_inclusive('.') { (piece) wbr; } }
                    @if let Some(description) = &row.description { small { (printable(description)) } }
                }
                @for (name, values) in grid.columns.iter().zip(&row.cells) {
                    td data-layer=[(!values.is_empty()).then_some(name)] {
                        @for candidate in values { (self.value(grid, row, candidate)) }
                    }
                }
            }
        }
    }

    fn value(&self, grid: &Grid, row: &Row, candidate: &Candidate) -> Markup {
        let ((short, whole), counts) = (shown(&candidate.value), candidate.outcome.counts());
        let steps = grid.steps.get(&candidate.value.origin()).into_iter().flatten();
        let is_winner = counts && candidate.outcome != Outcome::Merged;
        let verdict = match candidate.outcome {
            Outcome::Won => "In force.",
            Outcome::Merged => "Part of the value.",
            Outcome::Pinned => "Pinned: no other layer can change it.",
            Outcome::Separate => "Read apart from the settings: ",
            _ => "No effect: ",
        };
        html! {
            details class=(candidate.outcome.as_str()) data-lost[is_lost(candidate)] {
                summary { @if candidate.outcome.is_idle() { s { (short) } } @else { (short) } }
                p {
                    (verdict)
                    @if !counts { (self.sentence(&candidate.reason.clone().unwrap_or_else(|| candidate.outcome.as_str().into()))) }
                }
                @for step in steps.chain(row.consequences.iter().filter(|_| is_winner)) {
                    p { "→ " (self.sentence(&step.text)) }
                }
                @if let Some(whole) = whole { pre { (whole) } }
                @if let Some(location) = &candidate.location { (self.source_line(location)) }
            }
        }
    }
}
