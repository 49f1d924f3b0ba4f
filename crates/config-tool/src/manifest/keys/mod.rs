//! What a manifest knows of its keys, and what a fault in one costs.

mod costs;
mod json_schema;
mod listed;
mod typing;

use config_sources::passes::Draft;
use config_sources::{App, Context, Error, Host, KeyPath, Layer};

use super::declaration::{DEFAULTS, Declaration};
use super::text::Text;
use costs::Costs;
use json_schema::UserSchema;
use listed::{ListedKeys, read_text};

pub(super) use costs::Charge;
pub(super) use typing::Typing;

/// Adds the schema or the listed keys, and the types of the defaults, which it gives too.
pub(super) fn add(
    mut app: App,
    declared: &Declaration,
    text: &Text,
    host: &Host,
) -> Result<(App, Typing), Error> {
    let (costs, defaults) = (Costs::of(declared), text.at(&KeyPath::dotted(DEFAULTS)).cloned());
    let typing = Typing::new(defaults.clone(), declared);
    if declared.expands_merged() {
        let typing = typing.clone();
        app = app.final_pass(move |draft: &mut Draft, context: &Context<'_>| {
            typing.settle_expanded(draft, context)
        });
    }
    if let Some(file) = &declared.schema {
        if text.at(&KeyPath::dotted("keys")).is_some() {
            return Err(text.mistake(
                &KeyPath::dotted("keys"),
                "this does not go with schema",
                "remove one of the two",
            ));
        }
        let schema = UserSchema::read(file, declared, text, host)?;
        app = (app.schema(schema.clone())).final_pass(move |draft: &mut Draft, _: &Context<'_>| {
            schema.check_merged(draft);
            Ok(())
        });
    }
    if let Some(keys) = ListedKeys::read(text, &costs)? {
        app = app.schema(keys.clone());
        if costs.looks_at_merged() {
            app = app.final_pass(move |draft: &mut Draft, _: &Context<'_>| {
                costs.charge_merged(draft, keys.faults(draft.value()));
                Ok(())
            });
        }
    }
    if declared.read_text {
        app = app.pass(|layer: &mut Layer, context: &Context<'_>| {
            if let Some(settings) = layer.value_mut() {
                read_text(settings, context.app().schemas(), |_| true);
            }
            Ok(())
        });
    }
    Ok((defaults.into_iter().fold(app.pass(typing.clone()), App::sample), typing))
}
