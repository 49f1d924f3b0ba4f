//! Diagnostics for people: what is wrong, the masked line, what it costs and the help.

use std::fmt::Write;

use config_core::{Cost, Diagnostic, KeyPath, Message, Secrets, Severity, Snapshot, printable};
use unicode_width::UnicodeWidthStr;

use super::style::{self, FAINT, STRONG, paint};
use super::table::shorten;
use crate::lang;
use crate::session::Session;

/// More problems than this would bury the answer.
const MOST_SHOWN: usize = 8;

impl Session {
    /// Writes one diagnostic to standard error.
    pub(crate) fn report(&self, diagnostic: &Diagnostic, secrets: &Secrets) {
        self.console.err(&self.describe(diagnostic, secrets));
    }

    /// Writes each diagnostic to standard error; under `--quiet`, each error.
    pub(crate) fn report_all<'a>(
        &self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        secrets: &Secrets,
    ) {
        for diagnostic in diagnostics.into_iter().filter(|it| self.is_wanted(it)) {
            self.report(diagnostic, secrets);
        }
    }

    /// Writes to standard error the problems that matter to someone who asks about `key`, and the
    /// app's `remarks`. The other errors and warnings get one line.
    pub(crate) fn report_about(&self, snapshot: &Snapshot, key: &KeyPath, remarks: &[Diagnostic]) {
        if self.options.quiet {
            return;
        }
        let secrets = self.secrets(Some(snapshot));
        // A file that is ignored, or a lock of policy that is faulty, can change any answer.
        let reaches_far = |d: &Diagnostic| {
            let in_policy = || snapshot.layer_of(d.origin()).is_some_and(|it| it.tier().is_some());
            d.severity == Severity::Error
                && (d.cost == Some(Cost::File) || d.path.len() == 1 && in_policy())
        };
        let matters = |d: &&Diagnostic| key.overlaps(&d.path) || reaches_far(d);
        // Notes on single keys would bury a report on all of them; `check` has those.
        let is_aside =
            |d: &&Diagnostic| d.severity == Severity::Note && key.is_empty() && !d.path.is_empty();
        let mut problems: Vec<_> =
            snapshot.diagnostics().filter(|d| matters(d) && !is_aside(d)).collect();
        problems.sort_by_key(|problem| {
            std::cmp::Reverse((problem.severity, problem.cost == Some(Cost::File)))
        });
        self.report_first(remarks, &problems, &secrets);
        let others = snapshot.diagnostics().filter(|d| d.severity > Severity::Note && !matters(d));
        if let count @ 1.. = others.count() {
            self.remark(&t!(
                "problems.others",
                "problems with other keys: {count}; `{check}` lists them",
                check = Message::command("check"),
                count
            ));
        }
    }

    /// Writes the first few `problems` to standard error, and counts the rest. Under `--quiet`, only errors.
    pub(crate) fn report_some(&self, problems: &[Diagnostic], secrets: &Secrets) {
        let wanted = Vec::from_iter(problems.iter().filter(|it| self.is_wanted(it)));
        self.report_first(&[], &wanted, secrets);
    }

    fn is_wanted(&self, problem: &Diagnostic) -> bool {
        !self.options.quiet || problem.severity == Severity::Error
    }

    fn report_first(&self, remarks: &[Diagnostic], problems: &[&Diagnostic], secrets: &Secrets) {
        let more =
            problems.len().saturating_sub(MOST_SHOWN) + remarks.len().saturating_sub(MOST_SHOWN);
        let shown =
            remarks.iter().take(MOST_SHOWN).chain(problems.iter().copied().take(MOST_SHOWN));
        let mut text: String = shown.map(|problem| self.describe(problem, secrets)).collect();
        if more > 0 {
            text += &(t!(
                "problems.more",
                "and {count} more; `{check}` lists them all",
                check = Message::command("check"),
                count = more
            ) + "\n");
        }
        if !text.is_empty() {
            self.console.err(&text);
        }
    }

    /// One diagnostic, over as many lines as it needs.
    pub(crate) fn describe(&self, diagnostic: &Diagnostic, secrets: &Secrets) -> String {
        let (severity, colour) = style::severity(diagnostic.severity);
        let key = if diagnostic.path.is_empty() {
            String::new()
        } else {
            format!("{}: ", shorten(diagnostic.path.to_string(), 100))
        };
        let message = lang::sentence(&diagnostic.message);
        let headline = paint(STRONG, format_args!("{key}{}", printable(&message)));
        let mut text = format!(
            "{}: {headline}\n",
            paint(colour, format_args!("{severity}[{}]", diagnostic.code))
        );
        let mut line = |content: String| writeln!(text, "{content}").expect("a String grows");

        let location = diagnostic.location.as_ref();
        if let Some(place) = self.site(diagnostic) {
            line(format!("  {} {place}", paint(FAINT, "-->")));
        }
        if let Some(snippet) = location.and_then(|at| at.snippet(secrets)) {
            let number = snippet.line.to_string();
            line(format!(
                "  {} {}{}",
                paint(FAINT, format_args!("{number} |")),
                snippet.before,
                snippet.after
            ));
            let margin = paint(FAINT, format_args!("{} |", " ".repeat(number.len())));
            line(format!(
                "  {margin} {}{}",
                " ".repeat(snippet.before.width()),
                paint(colour, "^")
            ));
        }
        if let Some(cost) = diagnostic.cost.filter(|_| diagnostic.severity != Severity::Note) {
            line(format!("  {}: {}", paint(STRONG, t!("problems.cost", "cost")), loss(cost)));
        }
        if let Some(help) = &diagnostic.help {
            let help = lang::sentence(help);
            line(format!("  {}: {}", paint(STRONG, t!("problems.help", "help")), printable(&help)));
        }
        text
    }
}

pub(crate) fn loss(cost: Cost) -> String {
    match cost {
        Cost::File => t!("cost.file", "the whole file is ignored"),
        Cost::Key => t!("cost.key", "the key is ignored"),
        _ => t!("cost.item", "the entry is ignored"),
    }
}
