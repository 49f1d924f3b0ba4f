//! A manifest's merge rules, trust rules, pins and secrets.

use config_sources::rules::TrustRules;
use config_sources::{App, Error, KeyPath, Layer, Merge, Trust, Value, msg};

use super::declaration::{Declaration, Merging, POLICY, Rule, Trusting};
use super::text::{Keys, Text};

pub(super) fn add(app: App, declared: &Declaration, text: &Text) -> Result<App, Error> {
    let mut rules = app.rules().clone();
    for Merging { keys, rule } in &declared.merge {
        let rule = match rule {
            Rule::Deep => Merge::Deep,
            Rule::Keyed => Merge::Keyed,
            Rule::Replace => Merge::Replace,
            Rule::Union => Merge::Union,
            Rule::Append => Merge::Append,
            Rule::Intersect => Merge::Intersect,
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
    let kinds: [(_, &[_]); 7] = [
        ("only", &[]),
        ("not", &[]),
        ("alone", &[]),
        ("only_tiers", &[]),
        ("sticky", &[]),
        ("strictest", &[]),
        ("tighten", &["layers"]),
    ];
    let kind = text.kind(at, &["keys", "lock"], &kinds)?;
    let layers: Vec<_> = app.sources().map(|(name, _)| name).collect();
    let tiers = declared.policy.as_ref().map(|policy| policy.tier_names()).unwrap_or_default();
    for field in ["only", "not", "alone", "layers"] {
        text.among(&at.child(field), &layers, "layer")?;
    }
    text.among(&at.child("only_tiers"), &tiers, "tier")?;
    let operand = text.at(&at.child(kind));
    let order = operand.map(Value::items).unwrap_or_default();
    let rule = match (kind, &trusting.layers) {
        ("only", _) => Trust::only(&trusting.only),
        ("not", _) => Trust::not(&trusting.not),
        ("alone", _) => alone(trusting),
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

/// The highest of some layers that sets the first of the keys is the only one read for them all.
fn alone(trusting: &Trusting) -> Trust {
    let (names, first) = (trusting.alone.clone(), trusting.keys.first().map(|keys| keys.0.clone()));
    // Like a lock, it holds only while something else is set, so no other file would help.
    Trust::custom("lock", move |claim, claims| {
        let first = first.as_ref()?;
        let sets = |layer: &&Layer| {
            names.iter().any(|name| name == layer.name())
                && layer.claims().is_some_and(|all| !all.select(first).is_empty())
        };
        let layer = claims.layers.iter().rfind(sets)?.name();
        (layer != claim.layer.name())
            .then(|| msg!("trust.whole", "the whole value comes from {layer}", layer))
    })
}
