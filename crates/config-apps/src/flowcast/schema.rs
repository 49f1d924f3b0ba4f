//! A JSON Schema for the files of providers and of agents, in their wrapped form.

use config_sources::tree::Map;
use config_sources::{Value, map};

use super::entries::{AGENTS, PROVIDERS};

/// Each field's name, type and meaning.
type Fields = &'static [(&'static str, &'static str, &'static str)];

const PROVIDER: Fields = &[
    ("type", "string", "The protocol family: openai or anthropic"),
    ("apiBase", "string", "The endpoint"),
    ("model", "string", "The model"),
    ("apiKey", "string", "The key, best given as ${VARIABLE}"),
    ("base", "string", "An older name of apiBase"),
    ("keyEnv", "string", "The variable that holds the key, if there is no apiKey"),
];

const AGENT: Fields = &[
    ("executor", "string", "The program that runs the agent"),
    ("provider", "string", "The name of a provider, if the executor accepts one"),
    ("model", "string", "The model, in place of the provider's"),
    ("cwd", "string", "The folder that the program starts in"),
    ("timeout", "number", "The deadline, in milliseconds"),
    ("maxSteps", "number string", "The most steps"),
    ("allowTools", "string array", "The tools that the agent may use"),
    ("extraArgs", "array", "More arguments; only those that the executor allows are kept"),
    ("transcriptOut", "string", "A relative path for the transcript"),
    ("pricingFile", "string", "A relative path to the prices"),
    ("files", "array", "Relative paths of files to work on"),
];

pub(super) fn of(executors: Value) -> Value {
    let mut schema = map! { "type" => "object", "properties" => map! { PROVIDERS => entries(PROVIDER), AGENTS => entries(AGENT) } };
    let executor = config_sources::KeyPath::dotted(
        "properties.agents.additionalProperties.properties.executor",
    );
    schema.set(&executor.child("examples"), executors);
    schema
}

/// No field is required, and null is allowed, because a layer can change or switch off a part of
/// an entry below it.
fn entries(fields: Fields) -> Value {
    let types = |names: &str| names.split(' ').chain(["null"]).collect::<Value>();
    let field = |&(name, names, meaning)| {
        (name, map! { "type" => types(names), "description" => Value::from(meaning) })
    };
    let entry = map! { "type" => types("object boolean"), "properties" => fields.iter().map(field).collect::<Map>() };
    map! { "type" => "object", "additionalProperties" => entry }
}
