//! Old names of keys and of values.

use std::collections::BTreeMap;

use config_sources::explain::Step;
use config_sources::rules::Pattern;
use config_sources::{App, Context, Diagnostic, Error, KeyPath, Layer, Value};
use serde::Deserialize;

use super::declaration::Declaration;
use super::text::{Keys, Text};
use crate::codes;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Alias {
    #[serde(default)]
    from: String,
    #[serde(default)]
    to: String,
    #[serde(default)]
    negate: bool,
    #[serde(default)]
    keys: Vec<Keys>,
    #[serde(default)]
    values: BTreeMap<String, String>,
    layers: Option<Vec<String>>,
}

pub(super) fn add(mut app: App, declared: &Declaration, text: &Text) -> Result<App, Error> {
    for (index, alias) in declared.alias.iter().enumerate() {
        let at = KeyPath::dotted("alias").child(index);
        if text.kind(&at, &[], &[("from", &["to", "negate"]), ("values", &["keys", "layers"])])?
            == "values"
        {
            if alias.keys.is_empty() {
                return Err(text.mistake(
                    &at,
                    "values needs the keys that have them",
                    "add keys = [\"…\"]",
                ));
            }
            text.among(
                &at.child("layers"),
                &Vec::from_iter(app.sources().map(|it| it.0)),
                "layer",
            )?;
            let keys = Vec::from_iter(alias.keys.iter().map(|keys| keys.0.clone()));
            let (values, layers) = (alias.values.clone(), alias.layers.clone());
            app = app.pass(move |layer: &mut Layer, _: &Context<'_>| {
                if layers.as_ref().is_none_or(|names| names.iter().any(|name| name == layer.name()))
                {
                    rename_values(layer, &keys, &values);
                }
                Ok(())
            });
            continue;
        }
        let (from, to) =
            (text.key(&at.child("from"), &alias.from)?, text.key(&at.child("to"), &alias.to)?);
        if from.overlaps(&to) {
            return Err(text.mistake(
                &at,
                "one key lies inside the other",
                "name two separate keys",
            ));
        }
        // An edit goes to whichever of a plain alias's names the file has, which would invert it here.
        app = if alias.negate {
            app.pass(move |layer: &mut Layer, _: &Context<'_>| {
                negate(layer, &from, &to);
                Ok(())
            })
        } else {
            app.with_rules(|rules| {
                rules.alias(from, to);
                Ok(())
            })
        };
    }
    Ok(app)
}

/// Each key that has a negated old name, and that name.
pub(super) fn opposites(declared: &Declaration) -> Vec<(KeyPath, KeyPath)> {
    let negated = declared.alias.iter().filter(|alias| alias.negate);
    negated.filter_map(|alias| alias.to.parse().ok().zip(alias.from.parse().ok())).collect()
}

fn rename_values(layer: &mut Layer, keys: &[Pattern], values: &BTreeMap<String, String>) {
    let Some(settings) = layer.value_mut() else { return };
    let found = keys.iter().flat_map(|pattern| settings.select(pattern));
    let old = Vec::from_iter(
        found.filter_map(|(key, value)| Some((key, values.get_key_value(value.as_str()?)?))),
    );
    for (key, (old, new)) in old {
        let Some(slot) = layer.value_mut().and_then(|settings| settings.at_mut(&key)) else {
            continue;
        };
        slot.rewrite(&**new);
        let step = Step::new(slot.origin(), format!("written as \"{old}\", its old name"));
        layer.trace(step);
    }
}

fn negate(layer: &mut Layer, from: &KeyPath, to: &KeyPath) {
    let Some(settings) = layer.value_mut() else { return };
    let Some((flag, origin)) = settings.at(from).and_then(|it| Some((it.as_bool()?, it.origin())))
    else {
        return;
    };
    settings.remove(from);
    if settings.at(to).and_then(Value::as_bool).is_some() {
        let ignored =
            Diagnostic::warning(codes::ALIAS_IGNORED, format!("this file also sets {to}"));
        // It has no cost, so that an edit may add the new name.
        layer.report(ignored.with_help("remove the old name").with_path(from.clone()).at(origin));
    } else {
        settings.set(to, Value::from(!flag).with_origin(origin));
        layer.trace(Step::new(origin, format!("written as {from} = {flag}, its opposite")));
    }
}
