//! The changes that a diff calls out: those that a manifest declares, and those of its trust rules.

use config_sources::{Error, KeyPath, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::declaration::Declaration;
use super::text::{Keys, Text};
use crate::diff::Guard;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Guarding {
    keys: Vec<Keys>,
    when: Option<When>,
    #[serde(rename = "becomes")]
    _becomes: Option<IgnoredAny>,
    #[serde(rename = "leaves")]
    _leaves: Option<IgnoredAny>,
    #[serde(default, rename = "scale")]
    _scale: Vec<IgnoredAny>,
    #[serde(rename = "default")]
    _default: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum When {
    Runs,
    Command,
    Gains,
    Loses,
    Widens,
    Moves,
    Steers,
    Off,
    On,
}

pub(super) fn read(declared: &Declaration, text: &Text) -> Result<Vec<Guard>, Error> {
    let mut guards = of_trust_rules(declared, text);
    for (index, guarding) in declared.guard.iter().enumerate() {
        let at = KeyPath::dotted("guard").child(index);
        let kinds: [(_, &[_]); 4] =
            [("when", &[]), ("becomes", &[]), ("leaves", &[]), ("scale", &["default"])];
        let kind = text.kind(&at, &["keys"], &kinds)?;
        let operand = text.at(&at.child(kind)).cloned().unwrap_or_default();
        // In a scale, null stands for a key that is not set.
        let default = text.at(&at.child("default"));
        let step =
            |value: &Value| if Some(value) == default { Value::null() } else { value.clone() };
        for Keys(pattern) in &guarding.keys {
            let pattern = pattern.clone();
            guards.push(match (guarding.when, kind) {
                (Some(When::Runs), _) => Guard::runs(pattern),
                (Some(When::Command), _) => Guard::command(pattern),
                (Some(When::Gains), _) => Guard::allows(pattern, "an exception"),
                (Some(When::Loses), _) => Guard::denies(pattern, "a restriction"),
                (Some(When::Widens), _) => Guard::allowlist(pattern),
                (Some(When::Moves), _) => Guard::endpoint(pattern),
                (Some(When::Steers), _) => Guard::steers(pattern),
                (Some(When::Off), _) => Guard::stays_on(pattern, "a safeguard"),
                (Some(When::On), _) => Guard::stays_off(pattern, "a safeguard is switched off"),
                (None, "becomes") => Guard::opens(pattern, &operand, "a safeguard is switched off"),
                (None, "leaves") => Guard::lock(pattern, &operand),
                (None, _) => Guard::scale(pattern, operand.items().iter().map(step)),
            });
        }
    }
    Ok(guards)
}

/// A lock or a sticky value lost, and a step down a scale.
fn of_trust_rules(declared: &Declaration, text: &Text) -> Vec<Guard> {
    let mut guards = Vec::new();
    for (index, trusting) in declared.trust.iter().enumerate() {
        let field = |name| text.at(&KeyPath::dotted("trust").child(index).child(name));
        if let Some(key) = &trusting.lock {
            guards.push(Guard::lock((&KeyPath::dotted(key)).into(), true));
        }
        for Keys(pattern) in &trusting.keys {
            if let Some(value) = field("sticky") {
                guards.push(Guard::lock(pattern.clone(), value));
            }
            if let Some(order) = field("strictest").or_else(|| field("tighten")) {
                guards.push(Guard::scale(pattern.clone(), order.items().iter().rev()));
            }
        }
    }
    guards
}
