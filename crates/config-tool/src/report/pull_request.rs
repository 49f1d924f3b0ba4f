//! A diff for the reviewers of a pull request: as Markdown, and as annotations for GitHub Actions.

use std::fmt::Write;

use config_sources::message::printable;
use config_sources::secrets::Secrets;
use config_sources::tree::Change;
use config_sources::{Diagnostic, Host, Severity, Value};

use super::github::annotation;
use super::{Reporter, masked, masked_key};
use crate::diff::{self, Comparison, Impact};

/// GitHub takes 65,536 characters in a comment.
const MOST_ROWS: usize = 100;
const LONGEST_CELL: usize = 180;

impl Reporter {
    /// The changes as a table in GitHub's Markdown, those that loosen first.
    pub fn markdown(&self, comparison: &Comparison, secrets: &Secrets) -> String {
        let (loose, other): (Vec<_>, Vec<_>) =
            comparison.changes.iter().partition(|change| change.detail.loosens.is_some());
        let [from, to] = [&comparison.before, &comparison.after]
            .map(|side| code(side.name.as_deref().unwrap_or("now")));
        let count = comparison.changes.len();
        let mut text = format!("{from} → {to}: **{count} changed, {} looser**\n", loose.len());
        if count > 0 {
            text += "\n| Key | Gone | New | Loosens |\n| --- | --- | --- | --- |\n";
        }
        for change in loose.into_iter().chain(other).take(MOST_ROWS) {
            let [gone, new] = sides(change, secrets)
                .map(|side| side.map(|it| code(&it.to_json())).unwrap_or_default());
            let (key, how) = (
                code(&masked_key(change, secrets).to_string()),
                change.detail.loosens.as_deref().unwrap_or_default(),
            );
            writeln!(text, "| {key} | {gone} | {new} | {how} |").expect("a String grows");
        }
        if count > MOST_ROWS {
            writeln!(text, "\n{} more are not listed.", count - MOST_ROWS).expect("a String grows");
        }
        text
    }

    /// The changes that loosen, as annotations at their lines.
    pub fn github_changes(
        &self,
        comparison: &Comparison,
        severity: Severity,
        secrets: &Secrets,
        host: &Host,
    ) -> String {
        let annotate = |change: &Change<Impact>| {
            let how = change.detail.loosens.as_deref()?;
            let [gone, new] = sides(change, secrets);
            // Either may be what loosens, so both are shown.
            let shown =
                Vec::from_iter([&gone, &new].into_iter().flatten().map(|it| cut(&it.to_json())));
            let (side, value) = match (new, gone) {
                (Some(new), _) => (&comparison.after, new),
                (_, gone) => (&comparison.before, gone.unwrap_or_default()),
            };
            let found = Diagnostic::new(
                severity,
                crate::codes::LOOSENS,
                format!("{how}: {}", shown.join(" → ")),
            );
            let first = value.items().first().unwrap_or(&value).origin();
            let found = side.snapshot.place(found.with_path(masked_key(change, secrets)).at(first));
            Some(annotation(&found, &self.prose(&found), host))
        };
        comparison.changes.iter().filter_map(annotate).collect()
    }
}

/// What went and what came, masked: of a list, only the items that differ.
fn sides(change: &Change<Impact>, secrets: &Secrets) -> [Option<Value>; 2] {
    let [before, after] = masked(change, secrets);
    let Some((gone, came)) = diff::items(change).filter(|(gone, came)| gone.len() + came.len() > 0)
    else {
        return [before, after];
    };
    [(before, gone), (after, came)].map(|(list, positions)| {
        let list = list.filter(|_| !positions.is_empty())?;
        Some(positions.iter().map(|&at| &list.items()[at]).collect())
    })
}

fn cut(text: &str) -> String {
    let mut shown: String = printable(text).chars().take(LONGEST_CELL + 1).collect();
    if shown.chars().count() > LONGEST_CELL {
        shown.pop();
        shown.push('…');
    }
    shown
}

/// `text` as code in a table's cell. Every symbol is a character reference, so none is markup.
fn code(text: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !"\".,/-".contains(c) {
            format!("&#{};", u32::from(c))
        } else {
            c.to_string()
        }
    };
    format!("<code>{}</code>", String::from_iter(cut(text).chars().map(escape)))
}
