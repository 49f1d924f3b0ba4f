//! The report of a write, which every verb that changes a file shares.

use std::fmt::Write;
use std::time::Duration;

use config_core::{Document, Secrets, Value, map, printable};
use config_sources::Written;
use config_sources::edit::FileChange;
use config_tool::report;
use similar::{ChangeTag, TextDiff};

use super::style::{BAD, FAINT, GOOD, LAYER, PLAIN, STRONG, keeping_tabs, paint};
use super::table::Table;
use crate::session::Session;

/// Lines shown on each side of a change.
const CONTEXT: usize = 3;

impl Session {
    /// Prints `summary` and the files or, for a dry run, the diff; then the diagnostics.
    pub(crate) fn report_written(&self, written: &Written, dry_run: bool, summary: &str) {
        let secrets = &self.secrets(None);
        if self.options.json {
            let removed = written.removed.as_ref().map(|item| map! { "removed" => item });
            let json = self.written_json(written, dry_run, secrets);
            self.console.json(&report::with(json, removed.into()));
        } else if dry_run && !written.files.is_empty() {
            self.console.out(&self.unified_diff(written, secrets));
            self.remark(&t!("written.dry_run", "dry run: nothing was written"));
        } else {
            let mut table = Table::indented(2);
            for file in &written.files {
                let what = match (file.before(), file.after()) {
                    (None, _) => t!("written.created", "created"),
                    (_, None) => t!("written.deleted", "deleted"),
                    _ => t!("written.changed", "changed"),
                };
                table.row([
                    (what, GOOD),
                    (file.layer.clone().unwrap_or_default(), LAYER),
                    (self.host.abbreviate(&file.path), PLAIN),
                ]);
            }
            self.answer(&format!("{}\n", paint(STRONG, printable(summary))), &table.render());
        }
        self.report_all(&written.diagnostics, secrets);
    }

    /// `files`, `diagnostics`, `dry_run` and, for a dry run, `diff`.
    pub(crate) fn written_json(
        &self,
        written: &Written,
        dry_run: bool,
        secrets: &Secrets,
    ) -> Value {
        let diff = dry_run.then(|| {
            anstream::adapter::strip_str(&self.unified_diff(written, secrets)).to_string()
        });
        map! {
            "files" => written.files.iter().map(|file| report::file(Some(&file.path))).collect::<Value>(),
            "diagnostics" => self.reporter.diagnostics(&written.diagnostics),
            "dry_run" => dry_run,
            "diff" => diff,
        }
    }

    /// The changes as a unified diff, with secrets masked.
    pub(crate) fn unified_diff(&self, written: &Written, secrets: &Secrets) -> String {
        written
            .files
            .iter()
            .map(|file| unified(file, &self.host.abbreviate(&file.path), secrets))
            .collect()
    }
}

/// The real lines are compared and the masked ones shown, so a changed secret still shows as a change.
fn unified(file: &FileChange, name: &str, secrets: &Secrets) -> String {
    let sides = [file.before(), file.after()];
    let texts = sides.each_ref().map(|side| side.as_ref().map_or("", Document::text));
    let masked = sides.each_ref().map(|side| side.as_ref().map(|side| file.masked(side, secrets)));
    let masked = masked.map(Option::unwrap_or_default);
    let [old, new] = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let [old_shown, new_shown] = masked.each_ref().map(|text| text.lines().collect::<Vec<_>>());
    let [from, to] = sides.each_ref().map(|side| if side.is_some() { name } else { "/dev/null" });

    let mut out = format!(
        "{}\n{}\n",
        paint(STRONG, format_args!("--- {from}")),
        paint(STRONG, format_args!("+++ {to}"))
    );
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    for hunk in diff.unified_diff().context_radius(CONTEXT).iter_hunks() {
        writeln!(out, "{}", paint(FAINT, hunk.header())).expect("a String grows");
        for change in hunk.iter_changes() {
            let (sign, style, line) = match change.tag() {
                ChangeTag::Delete => {
                    ('-', BAD, change.old_index().and_then(|at| old_shown.get(at)))
                }
                ChangeTag::Insert => {
                    ('+', GOOD, change.new_index().and_then(|at| new_shown.get(at)))
                }
                ChangeTag::Equal => {
                    (' ', PLAIN, change.new_index().and_then(|at| new_shown.get(at)))
                }
            };
            let line = keeping_tabs(line.unwrap_or(&""));
            writeln!(out, "{}", paint(style, format_args!("{sign}{line}")))
                .expect("a String grows");
        }
    }
    out
}
