//! A user's JSON Schema, held against each layer and then against the merged settings.

use super::costs::{Costs, MOST_FAULTS};
use std::path::Path;
use std::sync::Arc;

use config_sources::format::format_of;
use config_sources::host::MAX_FILE_BYTES;
use config_sources::message::{Message, closest};
use config_sources::passes::Draft;
use config_sources::schema::{JsonSchema, KeyInfo, Schema};
use config_sources::{Cost, Diagnostic, Error, Host, Json, KeyPath, Layer, Segment, Value};
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};

use crate::codes;
use crate::manifest::declaration::Declaration;
use crate::manifest::text::Text;

#[derive(Clone)]
pub(super) struct UserSchema {
    written: JsonSchema,
    validator: Arc<Validator>,
    costs: Costs,
    /// Whether text with `${` is still to be expanded when a layer is checked.
    interpolates: bool,
}

fn to_serde(value: &Value) -> Result<serde_json::Value, Error> {
    serde_json::to_value(value).map_err(|error| {
        let message = format!("cannot be held against a schema: {error}");
        let fault = Diagnostic::error(codes::TOO_DEEP, message).at(value.origin());
        fault.with_help("flatten the structure").into()
    })
}

/// The alternatives of an `anyOf` or `oneOf` that none fits, each with its own errors.
fn alternatives<'a>(error: &'a ValidationError<'_>) -> &'a [Vec<ValidationError<'static>>] {
    match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context,
        _ => &[],
    }
}

/// The places where a value has the wrong type, in any alternative.
fn mistyped(error: &ValidationError<'_>) -> Vec<String> {
    let mut pointers = Vec::new();
    if matches!(error.kind(), Kind::Type { .. } | Kind::Enum { .. } | Kind::Constant { .. }) {
        pointers.push(error.instance_path().to_string());
    }
    pointers.extend(alternatives(error).iter().flatten().flat_map(mistyped));
    pointers
}

impl Schema for UserSchema {
    fn describe(&self, key: &[Segment], settings: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.written.describe(key, settings)
    }

    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        let mut alone = Value::empty_map();
        alone.set(key, value.clone());
        self.faults(&mut alone, true).is_empty()
    }

    fn check(&self, layer: &mut Layer) {
        let Some(settings) = layer.value_mut() else { return };
        let faults = self.faults(settings, true);
        // Faults that were never listed cannot be dropped, so their file must go.
        let unlisted = faults.get(MOST_FAULTS - 1).filter(|last| self.costs.drops(last)).cloned();
        self.costs.charge(layer, faults);
        if let Some(last) = unlisted {
            layer.report(last.with_cost(Cost::File));
        }
    }

    fn is_secret(&self, key: &[Segment]) -> bool {
        self.written.is_secret(key)
    }

    fn has_secrets(&self) -> bool {
        self.written.has_secrets()
    }

    fn json_schema(&self) -> Option<Value> {
        self.written.json_schema()
    }
}

impl UserSchema {
    pub(super) fn read(
        file: &Path,
        declared: &Declaration,
        text: &Text,
        host: &Host,
    ) -> Result<Self, Error> {
        let file = text.beside(file, host);
        host.refuse_tracked_link(&file)?;
        let document = host.read(&file, MAX_FILE_BYTES)?.ok_or_else(|| {
            let help = "give the schema's path from the manifest's folder";
            text.mistake(&KeyPath::dotted("schema"), "no such file", help)
        })?;
        let format = format_of(&file).unwrap_or_else(|_| Arc::new(Json::new()));
        let written = format.parse(&document, &mut Vec::new())?;
        let placed = |fault: Diagnostic| {
            let offset = fault.origin().offset();
            fault.in_document(&document, offset)
        };
        let json = to_serde(&written).map_err(|error| placed(error.diagnostic().clone()))?;
        let validator = jsonschema::validator_for(&json).map_err(|error| {
            let key = JsonSchema::key_in(&written, error.instance_path().as_str());
            let origin = written.at(&key).unwrap_or(&written).origin();
            let fault = Diagnostic::error(codes::BAD_SCHEMA, error.to_string())
                .with_help("correct the schema; a $ref must stay inside its file");
            placed(fault.with_path(key).at(origin))
        })?;
        let (costs, interpolates) = (Costs::of(declared), declared.expands_merged());
        let (written, validator) = (JsonSchema::new(written), Arc::new(validator));
        Ok(Self { written, validator, costs, interpolates })
    }

    pub(super) fn check_merged(&self, draft: &mut Draft) {
        let faults = self.faults(draft.value_mut(), false);
        self.costs.charge_merged(draft, faults);
    }

    /// What is wrong with `settings`, once their [untyped](Value::untyped) text has the types that
    /// the schema wants. If they are `partial`, what other layers could put right is left out.
    fn faults(&self, settings: &mut Value, partial: bool) -> Vec<Diagnostic> {
        let mut may_settle = true;
        loop {
            let instance = match to_serde(settings) {
                Ok(instance) => instance,
                Err(error) => return vec![error.diagnostic().clone()],
            };
            let errors: Vec<_> = self.validator.iter_errors(&instance).collect();
            if std::mem::take(&mut may_settle) && settle(settings, &errors) {
                continue;
            }
            let real = errors.iter().filter(|error| !(partial && self.could_be_fixed(error)));
            let faults = real.flat_map(|error| self.diagnose(error, settings));
            return faults.take(MOST_FAULTS).collect();
        }
    }

    fn could_be_fixed(&self, error: &ValidationError<'_>) -> bool {
        let instance = error.instance();
        let mut keywords = error.evaluation_path().as_str().split('/');
        let is_conditional = keywords.any(|keyword| matches!(keyword, "then" | "else"));
        let branch_could = |errors: &Vec<_>| errors.iter().all(|inner| self.could_be_fixed(inner));
        match error.kind() {
            Kind::Required { .. }
            | Kind::MinProperties { .. }
            | Kind::MinItems { .. }
            | Kind::MinContains { .. }
            | Kind::Contains
            | Kind::UnevaluatedProperties { .. } => true,
            Kind::Not { .. } | Kind::OneOfMultipleValid { .. } if instance.is_object() => true,
            _ if self.interpolates && instance.as_str().is_some_and(|it| it.contains("${")) => true,
            _ => is_conditional || alternatives(error).iter().any(branch_could),
        }
    }

    /// The diagnostics of one error. None quotes the value, which may be a secret.
    fn diagnose(&self, error: &ValidationError<'_>, settings: &Value) -> Vec<Diagnostic> {
        let key = JsonSchema::key_in(settings, error.instance_path().as_str());
        let at = |fault: Diagnostic, key: KeyPath| {
            let origin = settings.at(&key).map(Value::origin).unwrap_or_default();
            fault.with_path(key).at(origin)
        };
        match error.kind() {
            Kind::AdditionalProperties { unexpected }
            | Kind::UnevaluatedProperties { unexpected } => {
                let keyword =
                    JsonSchema::key_in(self.written.written(), error.schema_path().as_str());
                let known =
                    self.written.written().at(keyword.parent()).and_then(|it| it.get("properties"));
                let unknown = |name: &String| {
                    let near =
                        closest(name, known.into_iter().flat_map(Value::entries).map(|it| it.0));
                    let help = near.map_or("remove it".into(), Message::did_you_mean);
                    let fault = Diagnostic::error(codes::UNKNOWN_KEY, "the schema has no such key");
                    at(fault.with_help(help), key.child(name.as_str()))
                };
                unexpected.iter().take(MOST_FAULTS).map(unknown).collect()
            }
            Kind::Required { property } => {
                let fault = Diagnostic::error(codes::REQUIRED, "the schema requires this key");
                let key = key.child(property.as_str().unwrap_or_default());
                vec![at(fault.with_help("set it in one of the layers"), key)]
            }
            _ => {
                let fault =
                    Diagnostic::error(codes::SCHEMA, error.masked_with("the value").to_string());
                vec![at(fault.with_help("correct the value"), key)]
            }
        }
    }
}

/// Reads as JSON each untyped text that `errors` find mistyped. Returns whether there was one.
fn settle(settings: &mut Value, errors: &[ValidationError<'_>]) -> bool {
    let mut changed = false;
    for pointer in errors.iter().flat_map(mistyped) {
        let key = JsonSchema::key_in(settings, &pointer);
        let Some(slot) = settings.at_mut(&key).filter(|slot| slot.is_untyped()) else { continue };
        let text = slot.as_str().unwrap_or_default().trim();
        let is_word = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
        let text = if is_word { text.to_lowercase() } else { text.to_owned() };
        // Only text can be marked as a secret, so such a value must stay text.
        let stays = text.is_empty() || slot.is_marked_secret() && !slot.is_presumed_secret();
        if let Some(mut typed) = Json::new().value(&text).ok().filter(|_| !stays) {
            typed.walk_mut(|_, node| {
                let own = std::mem::take(node).with_origin(slot.origin());
                *node = if slot.is_marked_secret() { own.into_presumed_secret() } else { own };
            });
            *slot = typed;
            changed = true;
        }
    }
    changed
}
