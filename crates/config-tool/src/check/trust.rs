//! Keys in a layer that is not obeyed for them.

use std::collections::{HashMap, HashSet};

use config_sources::explain::{Candidate, Outcome};
use config_sources::{Cost, Diagnostic, KeyPath, Severity, Snapshot, msg};

use super::Review;
use crate::codes;

pub(super) fn review(review: &mut Review<'_>) {
    let snapshot = review.snapshot();
    let rules = snapshot.rules();
    let refused = untrusted(snapshot);
    // What a layer would lose even on its own, as against what it only loses to another layer.
    let layers = snapshot
        .layers()
        .iter()
        .filter(|layer| refused.iter().any(|lost| lost.layer == layer.name()));
    let alone =
        layers.flat_map(|layer| untrusted(&Snapshot::new(vec![layer.clone()], rules.clone())));
    let alone: HashMap<_, _> = alone.map(|lost| (lost.value.origin(), lost.reason)).collect();

    let mut reported = HashSet::new();
    for lost in &refused {
        let Some(source) = snapshot.layer_of(lost.value.origin()) else { continue };
        // What waits for the server or for consent is in the right layer, and loading has said so.
        let waits = |said: &Diagnostic| said.overrules && lost.path.overlaps(&said.path);
        if source.tier().is_some() && source.diagnostics().any(waits) {
            continue;
        }
        // One finding stands for everything below the key that the rule is about.
        let ruled = |len: usize| rules.trust_for(&lost.path[..len]).count();
        let narrowest = ruled(lost.path.len());
        let len = (1..=lost.path.len()).find(|&len| ruled(len) == narrowest).unwrap_or(1);
        let key = KeyPath::from(&lost.path[..len]);
        let identity = (source.name(), source.file(), key.clone());
        if reported.contains(&identity) {
            continue;
        }
        let locks = rules.trust_for(&key).filter(|rule| rule.name() == "lock").count();
        let (severity, reason, help) = match alone.get(&lost.value.origin()) {
            Some(reason) if locks == 0 || locks < narrowest => (
                Severity::Warning,
                reason,
                msg!("key.untrusted_help", "move it to a layer that may set it, or remove it"),
            ),
            _ if locks > 0 => (
                Severity::Note,
                &lost.reason,
                msg!("key.locked_help", "it counts again if that lock is lifted"),
            ),
            _ => continue,
        };
        reported.insert(identity);
        let reason =
            reason.clone().unwrap_or_else(|| msg!("trust.other", "another layer decides it"));
        let layer = source.name();
        let message =
            msg!("key.untrusted", "not obeyed from the {layer} layer: {reason}", layer, reason);
        let is_whole = snapshot.obeyed().at(&key).is_none() || key == lost.path || locks > 0;
        let written = source.raw().and_then(|raw| raw.at(&key)).filter(|_| is_whole);
        review.report(
            Diagnostic::new(severity, codes::UNTRUSTED_KEY, message)
                .with_help(help)
                .with_cost(if is_whole { Cost::Key } else { Cost::Item })
                .at(written.unwrap_or(&lost.value).origin())
                .with_path(if is_whole { key } else { lost.path.clone() }),
        );
    }
}

/// The values that trust rules refuse, bar empty maps, which say nothing.
fn untrusted(snapshot: &Snapshot) -> Vec<Candidate> {
    let mut candidates =
        snapshot.explain(KeyPath::root()).map_or_else(|_| Vec::new(), |all| all.candidates);
    candidates.retain(|it| {
        it.outcome == Outcome::Untrusted && it.value.as_map().is_none_or(|map| !map.is_empty())
    });
    candidates
}
