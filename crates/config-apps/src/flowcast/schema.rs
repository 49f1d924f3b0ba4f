//! A JSON Schema for the files of providers and of agents, in their wrapped form.

use config_sources::tree::Map;
use config_sources::{Value, map};

use super::entries::{AGENTS, PROVIDERS};
use crate::descriptions::Descriptions;

pub(super) const DESCRIPTIONS: Descriptions =
    Descriptions { text: include_str!("../../data/flowcast-descriptions.txt"), within: None };

/// Each field's name and types.
type Fields = &'static [(&'static str, &'static str)];

const PROVIDER: Fields = &[
    ("type", "string"),
    ("apiBase", "string"),
    ("model", "string"),
    ("apiKey", "string"),
    ("base", "string"),
    ("keyEnv", "string"),
];

const AGENT: Fields = &[
    ("executor", "string"),
    ("provider", "string"),
    ("model", "string"),
    ("cwd", "string"),
    ("timeout", "number"),
    ("maxSteps", "number string"),
    ("allowTools", "string array"),
    ("extraArgs", "array"),
    ("transcriptOut", "string"),
    ("pricingFile", "string"),
    ("files", "array"),
];

pub(super) fn of(executors: Value) -> Value {
    let mut schema = map! { "type" => "object", "properties" => map! { PROVIDERS => entries(PROVIDERS, PROVIDER), AGENTS => entries(AGENTS, AGENT) } };
    let executor = config_sources::KeyPath::dotted(
        "properties.agents.additionalProperties.properties.executor",
    );
    schema.set(&executor.child("examples"), executors);
    schema
}

/// No field is required, and null is allowed, because a layer can change or switch off a part of
/// an entry below it.
fn entries(stem: &str, fields: Fields) -> Value {
    let types = |names: &str| names.split(' ').chain(["null"]).collect::<Value>();
    let field = |&(name, names): &(&'static str, &str)| {
        let meaning = DESCRIPTIONS.of(&[stem.into(), "*".into(), name.into()]);
        (name, map! { "type" => types(names), "description" => Value::from(meaning) })
    };
    let entry = map! { "type" => types("object boolean"), "properties" => fields.iter().map(field).collect::<Map>() };
    map! { "type" => "object", "additionalProperties" => entry }
}
