//! A manifest's merge rules, trust rules, pins, aliases and secrets.

use config_sources::rules::TrustRules;
use config_sources::{App, Error, KeyPath, Merge, Trust, Value};

use super::declaration::{Alias, Declaration, Merging, POLICY, Rule, Trusting};
use super::text::{Keys, Text};
use crate::diff::Guard;

pub(super) fn add(app: App, declared: &Declaration, text: &Text) -> Result<App, Error> {
    let mut rules = app.rules().clone();
    for Merging { keys, rule } in &declared.merge {
        let rule = match rule {
            Rule::Deep => Merge::Deep,
            Rule::Keyed => Merge::Keyed,
            Rule::Replace => Merge::Replace,
            Rule::Union => Merge::Union,
            Rule::Append => Merge::Append,
        };
        for Keys(pattern) in keys {
            rules.merge(pattern.clone(), rule);
        }
    }
    for (index, trusting) in declared.trust.iter().enumerate() {
        let rule = trust(trusting, &KeyPath::dotted("trust").child(index), &app, declared, text)?;
        for Keys(pattern) in &trusting.keys {
            rules.trust(TrustRules::from((pattern.clone(), rule.clone())).enforced());
        }
    }
    for (index, Alias { from, to }) in declared.alias.iter().enumerate() {
        let at = KeyPath::dotted("alias").child(index);
        let (from, to) = (text.key(&at.child("from"), from)?, text.key(&at.child("to"), to)?);
        if from.overlaps(&to) {
            let help = "name two separate keys";
            return Err(text.mistake(&at, "one key lies inside the other", help));
        }
        rules.alias(from, to);
    }
    for Keys(pattern) in declared.policy.iter().flat_map(|policy| &policy.pin) {
        rules.pin(pattern.clone(), POLICY);
    }
    for Keys(pattern) in &declared.secrets {
        rules.secrets_mut().declare(pattern.clone());
    }
    Ok(app.with_rules(|own| {
        *own = rules;
        Ok(())
    }))
}

fn trust(
    trusting: &Trusting,
    at: &KeyPath,
    app: &App,
    declared: &Declaration,
    text: &Text,
) -> Result<Trust, Error> {
    let kinds: [(_, &[_]); 5] = [
        ("only", &[]),
        ("only_tiers", &[]),
        ("sticky", &[]),
        ("strictest", &[]),
        ("tighten", &["layers"]),
    ];
    let kind = text.kind(at, &["keys", "lock"], &kinds)?;
    let layers: Vec<_> = app.sources().map(|(name, _)| name).collect();
    let tiers = declared.policy.as_ref().map(|policy| policy.tier_names()).unwrap_or_default();
    text.among(&at.child("only"), &layers, "layer")?;
    text.among(&at.child("layers"), &layers, "layer")?;
    text.among(&at.child("only_tiers"), &tiers, "tier")?;
    let operand = text.at(&at.child(kind));
    let order = operand.map(Value::items).unwrap_or_default();
    let rule = match (kind, &trusting.layers) {
        ("only", _) => Trust::only(&trusting.only),
        ("only_tiers", _) => Trust::only_tiers(&trusting.only_tiers),
        ("sticky", _) => Trust::sticky(operand),
        ("strictest", _) => Trust::strictest(order),
        (_, Some(layers)) => Trust::tighten(order, layers),
        (_, None) => {
            let help = "add them, as in layers = [\"project\"]";
            return Err(text.mistake(at, "tighten needs the layers that may only tighten", help));
        }
    };
    let Some(key) = &trusting.lock else { return Ok(rule) };
    if declared.policy.is_none() {
        let help = "declare a [[policy.tier]]";
        return Err(text.mistake(&at.child("lock"), "only a policy sets a lock", help));
    }
    Ok(rule.when_set(POLICY, key))
}

/// The changes that a diff calls out: a lock or a sticky value lost, and a step down a scale.
pub(super) fn guards(declared: &Declaration, text: &Text) -> Vec<Guard> {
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
