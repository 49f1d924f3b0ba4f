//! Findings for people.

use std::collections::{BTreeMap, HashMap};

use config_core::{Severity, printable};
use config_tool::check::Finding;

use super::{Check, Outcome};
use crate::render::style::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, paint};
use crate::render::table::{Table, shorten};
use crate::session::Session;

/// More notes of one kind than this would bury the rest.
const MOST_NOTES: usize = 3;

pub(super) fn print(outcome: &Outcome, check: &Check, session: &Session) {
    let mut text = match (check.fix, check.dry_run.0) {
        (false, _) => String::new(),
        (true, false) => fixed(outcome, session),
        (true, true) => session.unified_diff(&outcome.written, &outcome.secrets),
    };
    text += &verdict(outcome);
    let mut shown = HashMap::new();
    let mut hidden = BTreeMap::<_, usize>::new();
    for Finding { diagnostic, fix, .. } in &outcome.findings {
        let count = shown.entry(diagnostic.code).or_insert(0);
        *count += usize::from(diagnostic.severity == Severity::Note);
        if diagnostic.severity == Severity::Note && *count > MOST_NOTES && !check.all {
            *hidden.entry(diagnostic.code).or_default() += 1;
            continue;
        }
        text += "\n";
        text += &session.describe(diagnostic, &outcome.secrets);
        if let Some(fix) = fix {
            text += &format!("  {}: {}\n", paint(GOOD, "--fix"), printable(fix.description()));
        }
    }
    if !hidden.is_empty() {
        let kinds: Vec<_> = hidden.iter().map(|(code, count)| format!("{count} {code}")).collect();
        let more =
            t!("check.more", "more notes: {kinds}; --all lists them", kinds = kinds.join(", "));
        text += &format!("\n{}\n", paint(FAINT, more));
    }
    session.console.out(&text);
    outcome.written.diagnostics.iter().for_each(|found| session.report(found, &outcome.secrets));
    if check.fix && check.dry_run.0 {
        session.console.err(&(t!("written.dry_run", "dry run: nothing was written") + "\n"));
    }
}

/// One line with the counts.
fn verdict(outcome: &Outcome) -> String {
    let files = outcome.checked.len();
    let [errors, warnings, notes] =
        [Severity::Error, Severity::Warning, Severity::Note].map(|level| outcome.count(level));
    let fixable = outcome.findings.iter().filter(|finding| finding.fix.is_some()).count();
    let (line, colour) = match (outcome.findings.len(), files) {
        (0, 0) => (
            t!(
                "check.no_files",
                "no settings file was found; `sources` shows where it was looked for"
            ),
            STRONG,
        ),
        (0, _) => {
            (t!("check.clean", "no problems (files checked: {files})", files = files), GOOD.bold())
        }
        _ => (
            t!(
                "check.counts",
                "errors: {errors}, warnings: {warnings}, notes: {notes} (files checked: {files})",
                errors = errors,
                warnings = warnings,
                notes = notes,
                files = files,
            ),
            if errors > 0 {
                BAD.bold()
            } else if warnings > 0 {
                DOUBTFUL.bold()
            } else {
                STRONG
            },
        ),
    };
    let fixable =
        (fixable > 0).then(|| t!("check.fixable", "--fix mends {count}", count = fixable));
    format!(
        "{}{}\n",
        paint(colour, line),
        fixable.map(|text| format!("; {text}")).unwrap_or_default()
    )
}

/// What was mended, and where it stood.
fn fixed(outcome: &Outcome, session: &Session) -> String {
    if outcome.fixed.is_empty() {
        return t!("check.nothing_fixed", "nothing here is safe to fix unasked") + "\n";
    }
    let mut table = Table::indented(2);
    for Finding { diagnostic, fix, .. } in &outcome.fixed {
        table.row([
            (diagnostic.location.iter().map(|at| session.place(at)).collect(), FAINT),
            (shorten(diagnostic.path.to_string(), 60), PLAIN),
            (fix.iter().map(|fix| printable(fix.description())).collect(), GOOD),
        ]);
    }
    let heading =
        t!("check.fixed", "fixed: {count}; `undo` takes this back", count = outcome.fixed.len());
    format!("{}\n{}\n", paint(STRONG, heading), table.render())
}
