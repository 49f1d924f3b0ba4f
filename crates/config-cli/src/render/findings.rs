//! Findings for people.

use std::collections::{BTreeMap, HashMap};

use config_core::{Message, Severity, printable};
use config_sources::Written;
use config_tool::check::{Finding, Fix, Report};

use super::style::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, paint};
use super::table::{Table, shorten};
use crate::session::Session;

/// More notes of one kind than this would bury the rest.
const MOST_NOTES: usize = 3;

impl Session {
    /// Prints what a check found and fixed. With `all`, no note is left out.
    pub(crate) fn report_findings(
        &self,
        report: &Report,
        fixed: Option<&[Finding]>,
        written: &Written,
        dry_run: bool,
        all: bool,
    ) {
        let mut answer = match fixed {
            None => String::new(),
            Some(_) if dry_run => self.unified_diff(written, &report.secrets),
            Some(fixed) => list_fixed(fixed, self),
        };
        answer += &verdict(report);
        let mut text = String::new();
        let mut shown = HashMap::new();
        let mut hidden = BTreeMap::<_, usize>::new();
        for Finding { diagnostic, fix, .. } in &report.findings {
            let count = shown.entry(diagnostic.code).or_insert(0);
            *count += usize::from(diagnostic.severity == Severity::Note);
            if diagnostic.severity == Severity::Note && *count > MOST_NOTES && !all {
                *hidden.entry(diagnostic.code).or_default() += 1;
                continue;
            }
            text += "\n";
            text += &self.describe(diagnostic, &report.secrets);
            if let Some(fix) = fix {
                text += &format!("  {}: {}\n", paint(GOOD, "--fix"), described(fix));
            }
        }
        if !hidden.is_empty() {
            let kinds: Vec<_> =
                hidden.iter().map(|(code, count)| format!("{count} {code}")).collect();
            let more =
                t!("check.more", "more notes: {kinds}; --all lists them", kinds = kinds.join(", "));
            text += &format!("\n{}\n", paint(FAINT, more));
        }
        self.answer(&answer, &text);
        self.report_all(&written.diagnostics, &report.secrets);
        if fixed.is_some() && dry_run {
            self.remark(&t!("written.dry_run", "dry run: nothing was written"));
        }
    }
}

fn described(fix: &Fix) -> String {
    printable(&crate::lang::sentence(fix.description())).into_owned()
}

/// One line with the counts.
fn verdict(report: &Report) -> String {
    let files = report.files.len();
    let [errors, warnings, notes] = report.counts();
    let fixable = report.findings.iter().filter(|finding| finding.fix.is_some()).count();
    let (line, colour) = match (report.findings.len(), files) {
        (0, 0) => (
            t!(
                "check.no_files",
                "no settings file was found; `{sources}` shows where it was looked for",
                sources = Message::command("sources")
            ),
            STRONG,
        ),
        (0, _) => (t!("check.clean", "no problems (files checked: {files})", files), GOOD.bold()),
        _ => (
            t!(
                "check.counts",
                "errors: {errors}, warnings: {warnings}, notes: {notes} (files checked: {files})",
                errors,
                warnings,
                notes,
                files,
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
        (fixable > 0).then(|| t!("check.fixable", "--fix repairs {count}", count = fixable));
    format!(
        "{}{}\n",
        paint(colour, line),
        fixable.map(|text| format!("; {text}")).unwrap_or_default()
    )
}

/// What was fixed, and where it stood.
fn list_fixed(fixed: &[Finding], session: &Session) -> String {
    if fixed.is_empty() {
        return t!("check.nothing_fixed", "nothing here is safe to fix unasked") + "\n";
    }
    let mut table = Table::indented(2);
    for Finding { diagnostic, fix, .. } in fixed {
        table.row([
            (diagnostic.location.iter().map(|at| session.place(at)).collect(), FAINT),
            (shorten(diagnostic.path.to_string(), 60), PLAIN),
            (fix.iter().map(described).collect(), GOOD),
        ]);
    }
    let heading = t!(
        "check.fixed",
        "fixed: {count}; `{undo}` takes this back",
        undo = Message::command("undo"),
        count = fixed.len()
    );
    format!("{}\n{}\n", paint(STRONG, heading), table.render())
}
