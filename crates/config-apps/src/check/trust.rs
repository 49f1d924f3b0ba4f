//! Keys in a layer that is not obeyed for them.

use std::collections::HashSet;

use config_sources::{Cost, Diagnostic, KeyPath, Outcome, Severity};

use super::Review;

/// Trust rules that only pick the winner among layers, as overriding does.
const RANKING: [&str; 4] = ["highest", "sticky", "any-true", "strictest"];

pub(super) fn review(review: &mut Review<'_>) {
    let snapshot = review.snapshot();
    let Ok(everything) = snapshot.explain(KeyPath::root()) else { return };
    let mut reported = HashSet::new();
    for lost in everything.candidates.iter().filter(|c| c.outcome == Outcome::Untrusted) {
        let Some(source) = snapshot.layer_of(lost.value.origin()) else { continue };
        let rules: Vec<_> =
            snapshot.rules().trust_for(&lost.path).map(|rule| rule.name()).collect();
        if !rules.is_empty() && rules.iter().all(|rule| RANKING.contains(rule)) {
            continue;
        }
        // One finding stands for everything below the key that the rule is about.
        let is_ruled =
            |len: &usize| snapshot.rules().trust_for(&lost.path[..*len]).next().is_some();
        let key = KeyPath::from(&lost.path[..(1..=lost.path.len()).find(is_ruled).unwrap_or(1)]);
        if !reported.insert((source.name(), source.file(), key.clone())) {
            continue;
        }
        let reason = lost.reason.as_deref().unwrap_or("another layer decides it");
        let (severity, help) = match reason.contains("because") {
            true => (Severity::Note, "ask whoever manages that policy"),
            false => (Severity::Warning, "move it to a layer that is trusted for it, or remove it"),
        };
        let message = format!("not obeyed from the {} layer: {reason}", source.name());
        let is_whole = snapshot.obeyed().at(&key).is_none() || key == lost.path;
        let written = source.raw().and_then(|raw| raw.at(&key)).filter(|_| is_whole);
        review.report(
            Diagnostic::new(severity, "untrusted-key", message)
                .with_help(help)
                .with_cost(if is_whole { Cost::Key } else { Cost::Item })
                .at(written.unwrap_or(&lost.value).origin())
                .with_path(if is_whole { key } else { lost.path.clone() }),
        );
    }
}
