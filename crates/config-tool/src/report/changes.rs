//! What `diff` and `watch` report.

use crate::codes;
use std::collections::HashSet;

use config_sources::secrets::Secrets;
use config_sources::tree::Change;
use config_sources::{Diagnostic, Severity, Snapshot, Value, map, msg};

use super::{Reporter, located};
use crate::diff::{Comparison, Impact};

/// Each takes a kilobyte or two as JSON.
const MOST_CHANGES: usize = 50_000;

impl Reporter {
    /// The JSON of `diff`.
    pub fn comparison(&self, comparison: &Comparison, secrets: &Secrets) -> Value {
        let origin = |snapshot: &Snapshot, value: &Value| {
            let layer = snapshot.layer_of(value.origin()).map(|layer| layer.name());
            located(map! { "layer" => layer }, snapshot.locate(value.origin()).as_ref())
        };
        let change = |change: &Change<Impact>| {
            let [before, after] = masked(change, secrets);
            map! {
                "path" => masked_key(change, secrets).to_value(),
                "before" => before.as_ref(),
                "after" => after.as_ref(),
                "loosens" => change.detail.loosens.is_some(),
                "reason" => change.detail.loosens.as_ref(),
                "obeyed_only" => change.detail.obeyed_only,
                "before_origin" => before.map(|value| origin(&comparison.before.snapshot, &value)),
                "after_origin" => after.map(|value| origin(&comparison.after.snapshot, &value)),
            }
        };
        let (mut listed, mut problems) =
            (Vec::from_iter(&comparison.changes), comparison.problems());
        if listed.len() > MOST_CHANGES {
            let message = format!(
                "{MOST_CHANGES} of {} changes are listed, those that loosen first",
                listed.len()
            );
            problems.push(
                Diagnostic::note(codes::TOO_MANY, message).with_help("without --json, all are"),
            );
            listed.sort_by_key(|change| change.detail.loosens.is_none());
            listed.truncate(MOST_CHANGES);
        }
        map! { "before" => comparison.before.name.as_ref(),
            "after" => comparison.after.name.as_ref(),
            "changes" => listed.into_iter().map(change).collect::<Value>(),
            "diagnostics" => self.diagnostics(&problems),
        }
    }

    /// The first line of `watch`, which has the fields of an event.
    pub fn ready(&self, snapshot: &Snapshot, epoch: u64, remarks: &[Diagnostic]) -> Value {
        map! {
            "event" => "ready",
            "epoch" => epoch,
            "layer" => Value::null(),
            "file" => Value::null(),
            "changes" => Value::from(Vec::new()),
            "diagnostics" => self.diagnostics(snapshot.diagnostics().chain(remarks)),
        }
    }

    /// One event of `watch`.
    #[cfg(feature = "watch")]
    pub fn event(&self, event: &config_watch::Event, secrets: &Secrets) -> Value {
        let changes = event.changes.iter().map(|change| {
            let [before, after] = masked(change, secrets);
            let origin = located(
                map! { "layer" => change.detail.layer.as_ref() },
                change.detail.location.as_ref(),
            );
            map! {
                "path" => masked_key(change, secrets).to_value(),
                "before" => before,
                "origin" => after.is_some().then_some(origin),
                "after" => after,
                "uptake" => change.detail.uptake.as_str(),
            }
        });
        map! {
            "event" => event.kind.as_str(),
            "epoch" => event.epoch,
            "layer" => event.layer.as_ref(),
            "file" => super::file(event.file.as_deref()),
            "changes" => changes.collect::<Value>(),
            "diagnostics" => self.diagnostics(&event.diagnostics),
        }
    }
}

/// The key of a change, masked.
pub fn masked_key<T>(change: &Change<T>, secrets: &Secrets) -> config_sources::KeyPath {
    let value = change.before.iter().chain(&change.after).find(|value| value.is_null());
    secrets.mask_key(&change.path, value.unwrap_or(&Value::empty_map()))
}

/// The values before and after a change, masked.
pub fn masked<T>(change: &Change<T>, secrets: &Secrets) -> [Option<Value>; 2] {
    [&change.before, &change.after]
        .map(|side| side.as_ref().map(|value| secrets.mask(&change.path, value)))
}

impl Comparison {
    /// What may be behind the changes: every error now, and the errors and losses of only one side.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let identity =
            |found: &Diagnostic| (found.code, found.path.clone(), found.layer.clone(), found.cost);
        let [old, new] = [&self.before, &self.after]
            .map(|side| side.snapshot.diagnostics().map(identity).collect::<HashSet<_>>());
        let is_error = |found: &Diagnostic| found.severity == Severity::Error;
        let after = self.after.snapshot.diagnostics().filter(|found| {
            is_error(found) || found.cost.is_some() && !old.contains(&identity(found))
        });
        let fixed = self
            .before
            .snapshot
            .diagnostics()
            .filter(|found| is_error(found) && !new.contains(&identity(found)));
        let fixed = fixed.cloned().map(|mut found| {
            let side = self.before.name.as_deref().unwrap_or_default();
            found.message =
                msg!("diff.only_in", "{problem} (only in {side})", problem = found.message, side);
            (found.severity, found.help) = (Severity::Note, None);
            found
        });
        self.remarks.iter().chain(after).cloned().chain(fixed).collect()
    }
}
