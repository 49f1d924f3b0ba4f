//! What `show` and `explain` report.

use std::collections::HashSet;

use config_sources::explain::Explanation;
use config_sources::secrets::Secrets;
use config_sources::{
    Diagnostic, Error, ErrorKind, KeyPath, Layer, Severity, Snapshot, Value, map,
};

use super::{Reporter, located, sources};
use crate::codes;

/// Below this many levels, a subtree is listed as one value.
pub const LEVELS_SHOWN: usize = 16;
/// Each origin repeats its whole path, so without this bound on the steps below those levels, a
/// deep file's origins would take quadratic space.
const MAX_DEEP_STEPS: usize = 1_000_000;

const MAX_ORIGINS: usize = 200_000;

impl Reporter {
    /// The JSON of `show`: the settings under `key`, which may be the root.
    pub fn settings(
        &self,
        snapshot: &Snapshot,
        key: &KeyPath,
        remarks: &[Diagnostic],
        secrets: &Secrets,
    ) -> Value {
        let shown = secrets.mask_at(snapshot.effective(), key).unwrap_or_default();
        let untrusted = untrusted(snapshot, key, &shown);
        map! {
            "effective" => shown,
            "sources" => sources(snapshot, secrets),
            "diagnostics" => self.diagnostics(snapshot.diagnostics().chain(remarks)),
            "untrusted" => untrusted.iter().map(KeyPath::to_value).collect::<Value>(),
        }
    }

    /// The JSON of `explain`. It masks nothing itself, so give it [`Explanation::masked`].
    pub fn explanation(
        &self,
        snapshot: &Snapshot,
        explanation: &Explanation,
        remarks: &[Diagnostic],
    ) -> Value {
        let candidates = explanation.candidates.iter().map(|candidate| {
            let fields = map! {
                "path" => candidate.path.to_value(),
                "value" => &candidate.value,
                "layer" => &candidate.layer,
                "tier" => candidate.tier.as_ref(),
                "outcome" => candidate.outcome.as_str(),
                "reason" => candidate.reason.as_ref(),
            };
            located(fields, candidate.location.as_ref())
        });
        let steps = explanation
            .steps
            .iter()
            .map(|step| located(map! { "text" => &step.text }, step.location.as_ref()));
        let relevant = snapshot.diagnostics().filter(|diagnostic| {
            diagnostic.severity == Severity::Error || explanation.path.overlaps(&diagnostic.path)
        });
        map! {
            "path" => explanation.path.to_value(),
            "value" => explanation.value.as_ref(),
            "obeyed" => explanation.obeyed.as_ref(),
            "description" => explanation.description.as_ref(),
            "default" => explanation.default.as_ref(),
            "rule" => explanation.rule,
            "trust" => explanation.trust.iter().copied().collect::<Value>(),
            "candidates" => candidates.collect::<Value>(),
            "steps" => steps.collect::<Value>(),
            "diagnostics" => self.diagnostics(relevant.chain(remarks)),
        }
    }
}

/// The layer and place of each value in `shown`, the settings under `key`.
pub fn origins(snapshot: &Snapshot, key: &KeyPath, shown: &Value) -> Result<Value, Error> {
    let (mut deep_steps, mut values) = (0, 0);
    shown.walk(|path, node| {
        values += usize::from(node.is_leaf());
        deep_steps += usize::from(node.is_leaf()) * path.len().saturating_sub(LEVELS_SHOWN);
    });
    if deep_steps > MAX_DEEP_STEPS || values > MAX_ORIGINS {
        let message = "the values are too many, or nested too deeply, to give the path of each";
        let error = Error::new(ErrorKind::Refused, codes::TOO_LARGE, message);
        return Err(error.with_help("name a key, or leave out --origins"));
    }
    let mut origins = Vec::new();
    shown.descend(key.clone(), |path, node| {
        if node.is_leaf() && !path.is_empty() {
            let layer = snapshot.layer_of(node.origin()).map(Layer::name);
            let entry = map! { "path" => path.to_value(), "layer" => layer };
            origins.push(located(entry, snapshot.locate(node.origin()).as_ref()));
        }
        true
    });
    Ok(origins.into())
}

/// The keys of the values that the trust rules leave out.
pub fn untrusted(snapshot: &Snapshot, key: &KeyPath, shown: &Value) -> Vec<KeyPath> {
    let mut keys = Vec::new();
    if snapshot.obeyed().at(key) != snapshot.effective().at(key) {
        let mut obeyed = HashSet::new();
        snapshot.obeyed().walk(|_, node| obeyed.extend([node.origin()]));
        shown.descend(key.clone(), |path, node| {
            let is_lost = !node.is_container() && !obeyed.contains(&node.origin());
            keys.extend(is_lost.then(|| path.clone()));
            path.len() < key.len() + LEVELS_SHOWN
        });
    }
    keys
}
