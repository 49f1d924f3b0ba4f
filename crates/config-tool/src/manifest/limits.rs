//! An administrator's file that is no layer of settings: it pins some keys, and lists what others may be.

use config_sources::explain::{Outcome, Step};
use config_sources::passes::Draft;
use config_sources::rules::Pattern;
use config_sources::schema::Schema;
use config_sources::{App, Context, Diagnostic, Error, KeyPath, Layer, Value};
use serde::Deserialize;

use super::declaration::Declaration;
use super::text::Text;
use crate::codes;

/// All that the file of a layer with `pins` says, which the layer keeps as a [detail](Layer::detail).
#[derive(Clone, Debug)]
pub struct Limits(pub Value);

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Allowed {
    key: String,
    layer: String,
    list: String,
    fallback: Option<String>,
    default: Option<String>,
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    except: Vec<String>,
}

/// Makes each layer with `pins` give those keys and no others.
pub(super) fn add_pins(mut app: App, declared: &Declaration) -> App {
    for declared in &declared.layer {
        let Some(pins) = &declared.pins else { continue };
        let (name, pins) =
            (declared.name.clone(), Vec::from_iter(pins.iter().map(|it| it.0.clone())));
        app = app.with_rules(|rules| {
            for pattern in &pins {
                rules.pin(pattern.clone(), &name);
            }
            Ok(())
        });
        app = app.pass(move |layer: &mut Layer, _: &Context<'_>| {
            if layer.name() == name {
                keep_pins(layer, &pins);
            }
            Ok(())
        });
    }
    app
}

fn keep_pins(layer: &mut Layer, pins: &[Pattern]) {
    let Some(all) = layer.value().cloned() else { return };
    let mut pinned = Value::empty_map().with_origin(all.origin());
    for (key, value) in pins.iter().flat_map(|pattern| all.select(pattern)) {
        pinned.set(&key, value.clone());
    }
    layer.reduce(pinned, Outcome::Separate, "this file sets limits, and cannot pin this key");
    layer.set_detail(Limits(all));
}

pub(super) fn add_allowed(mut app: App, declared: &Declaration, text: &Text) -> Result<App, Error> {
    for (index, allowed) in declared.allowed.iter().enumerate() {
        let at = KeyPath::dotted("allowed").child(index);
        let layers = Vec::from_iter(app.sources().map(|(name, _)| name));
        text.among(&at.child("layer"), &layers, "layer")?;
        text.among(&at.child("except"), &layers, "layer")?;
        let (key, list) = (
            text.key(&at.child("key"), &allowed.key)?,
            text.key(&at.child("list"), &allowed.list)?,
        );
        let allowed = allowed.clone();
        app = app.final_pass(move |draft: &mut Draft, _: &Context<'_>| {
            allowed.enforce(&key, &list, draft);
            Ok(())
        });
    }
    Ok(app)
}

impl Allowed {
    fn enforce(&self, key: &KeyPath, list: &KeyPath, draft: &mut Draft) {
        let mut own = draft.layers().iter().rev().filter(|layer| layer.name() == self.layer);
        let listed = own.find_map(|layer| {
            layer.detail::<Limits>().map(|it| &it.0).or(layer.contribution())?.at(list)
        });
        let Some(listed) = listed.cloned() else { return };
        let fallback = match self.fallback_in(&listed, key, draft.rules().schemas()) {
            Ok(fallback) => fallback.clone(),
            Err(fault) => return draft.refuse((*fault).with_path(list.clone())),
        };
        let (layer, items) = (&self.layer, listed.items());
        let choices = Vec::from_iter(items.iter().map(Value::to_json)).join(", ");
        let reason = format!("{layer} allows only {choices}");
        match draft.value().at(key).cloned() {
            Some(value) => {
                let holder = draft.layers().iter().find(|it| it.layer_of(value.origin()).is_some());
                if items.contains(&value)
                    || holder.is_some_and(|it| self.except.iter().any(|name| name == it.name()))
                {
                    return;
                }
                let message =
                    format!("{layer} does not allow this, so {} is used", fallback.to_json());
                let warning = Diagnostic::warning(codes::NOT_ALLOWED, message)
                    .with_help(format!("choose one of {choices}"));
                draft.report(warning.overruling().with_path(key.clone()).at(value.origin()));
            }
            None if items.len() == 1
                || self.default.as_ref().is_some_and(|it| !items.contains(&(&**it).into())) => {}
            None => return,
        }
        draft.trace(Step::new(fallback.origin(), format!("the fallback from {list}")));
        draft.overrule(key, Some(fallback), reason);
    }

    /// The item that stands in for a value that is not `listed`, or what is wrong with the list.
    fn fallback_in<'a>(
        &self,
        listed: &'a Value,
        key: &KeyPath,
        schema: &dyn Schema,
    ) -> Result<&'a Value, Box<Diagnostic>> {
        let fault = |message: String, at: &Value| {
            let fault = Diagnostic::error(codes::INVALID_VALUE, message).at(at.origin());
            Box::new(fault.with_help("correct the list, or remove it"))
        };
        let is_known = |item: &&Value| {
            schema.fits(key, item) || self.also.iter().any(|it| item.as_str() == Some(it))
        };
        if let Some(stranger) = listed.items().iter().find(|item| !is_known(item)) {
            return Err(fault(format!("this is not a value of {key}"), stranger));
        }
        match &self.fallback {
            Some(word) => (listed.items().iter().find(|item| item.as_str() == Some(word)))
                .ok_or_else(|| fault(format!("expected a list that has \"{word}\""), listed)),
            None => listed
                .items()
                .first()
                .ok_or_else(|| fault("expected a list that is not empty".into(), listed)),
        }
    }
}
