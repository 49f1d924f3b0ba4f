//! What an unknown key or a wrong value costs.

use std::collections::HashSet;

use config_sources::explain::Outcome;
use config_sources::passes::Draft;
use config_sources::{Cost, Diagnostic, KeyPath, Layer, Segment, Severity};
use serde::Deserialize;

use crate::codes;
use crate::manifest::declaration::Declaration;

/// More faults than this in one place would bury the first.
pub(super) const MOST_FAULTS: usize = 100;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Charge {
    /// The file is void, which stops an app that is not tolerant.
    Stop,
    /// The app stops only if no higher layer replaces the value.
    StopIfUsed,
    Drop,
    Keep,
}

#[derive(Clone)]
pub(super) struct Costs {
    unknown: Charge,
    invalid: Charge,
    /// The layers that have their own cost for an unknown key.
    by_layer: Vec<(String, Charge)>,
}

impl Costs {
    pub(super) fn of(declared: &Declaration) -> Self {
        let usual = if declared.tolerant { Charge::Drop } else { Charge::Stop };
        let own = declared.layer.iter().filter_map(|layer| {
            // A variable that fits no key may be meant for something else.
            let is_environment = layer.env.is_some() || !layer.variables.is_empty();
            Some((layer.name.clone(), layer.unknown.or(is_environment.then_some(Charge::Drop))?))
        });
        let (unknown, invalid) =
            (declared.unknown.unwrap_or(usual), declared.invalid.unwrap_or(usual));
        Self { unknown, invalid, by_layer: own.collect() }
    }

    fn of_fault(&self, fault: &Diagnostic, layer: &str) -> Charge {
        if !is_unknown(fault) {
            return self.invalid;
        }
        self.by_layer.iter().find(|(name, _)| name == layer).map_or(self.unknown, |own| own.1)
    }

    /// Whether a file's key with this fault is dropped.
    pub(super) fn drops(&self, fault: &Diagnostic) -> bool {
        self.of_fault(fault, "") == Charge::Drop
    }

    /// Reports the `faults` of one layer, and takes from it what they cost.
    pub(super) fn charge(&self, layer: &mut Layer, faults: Vec<Diagnostic>) {
        let charge = |fault: &Diagnostic| match self.of_fault(fault, layer.name()) {
            Charge::Drop if fault.path.is_empty() => Charge::Stop,
            charge => charge,
        };
        let charges = Vec::from_iter(faults.iter().map(charge));
        let dropped = faults.iter().zip(&charges).filter(|(_, charge)| **charge == Charge::Drop);
        let doomed: HashSet<_> = dropped.map(|(fault, _)| &fault.path).collect();
        if let Some(settings) =
            layer.value().filter(|_| !doomed.is_empty() && !charges.contains(&Charge::Stop))
        {
            let mut keys = Vec::new();
            settings.descend(KeyPath::root(), |key, _| {
                keys.extend(doomed.contains(key).then(|| key.clone()));
                !doomed.contains(key)
            });
            let mut kept = settings.clone();
            kept.remove_all(&keys);
            layer.reduce(kept, Outcome::Invalid, "it does not fit the schema");
        }
        for (mut fault, charge) in faults.into_iter().zip(charges) {
            (fault.severity, fault.cost) = match (charge, fault.path.last()) {
                (Charge::Stop, _) => (Severity::Error, Some(Cost::File)),
                // A check names such keys.
                (Charge::Keep, _) if is_unknown(&fault) => continue,
                (Charge::Keep, _) => (Severity::Warning, None),
                (_, Some(Segment::Index(_))) => (Severity::Warning, Some(Cost::Item)),
                _ => (Severity::Warning, Some(Cost::Key)),
            };
            layer.report(fault);
        }
    }

    /// Whether a value can have been left in a layer, for the merge to decide.
    pub(super) fn looks_at_merged(&self) -> bool {
        [self.unknown, self.invalid].contains(&Charge::StopIfUsed)
    }

    /// Reports the `faults` of the merged settings.
    pub(super) fn charge_merged(&self, draft: &mut Draft, faults: Vec<Diagnostic>) {
        let faults = faults.into_iter().map(|fault| (self.of_fault(&fault, ""), fault));
        let is_news = |(charge, fault): &(Charge, Diagnostic)| {
            *charge != Charge::Keep || fault.code == codes::REQUIRED
        };
        for (charge, fault) in faults.filter(is_news).take(MOST_FAULTS) {
            match charge {
                Charge::Stop | Charge::StopIfUsed => draft.refuse(fault),
                Charge::Drop | Charge::Keep => draft.report(fault),
            }
        }
    }
}

fn is_unknown(fault: &Diagnostic) -> bool {
    [codes::UNKNOWN_KEY, codes::UNKNOWN_FIELD].contains(&fault.code)
}
