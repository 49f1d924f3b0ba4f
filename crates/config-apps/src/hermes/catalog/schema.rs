//! A JSON Schema for `config.yaml`. Hermes checks no types, so it is drawn from the defaults: it is
//! for completion, and allows any other key.

use config_sources::tree::{Map, View};
use config_sources::{KeyPath, Value, map};

/// The keys that take one of a few words.
pub(crate) const CHOICES: [(&str, &[&str]); 3] = [
    (
        "terminal.backend",
        &["local", "docker", "singularity", "modal", "daytona", "ssh", "vercel_sandbox"],
    ),
    ("approvals.mode", &["manual", "smart", "off"]),
    ("approvals.cron_mode", &["deny", "approve"]),
];

pub(crate) fn of(defaults: &Value) -> Value {
    let mut schema = describe(defaults);
    let at = |key: &str| key.split('.').flat_map(|name| ["properties", name]).collect::<KeyPath>();
    for (key, words) in CHOICES {
        schema.set(&at(key).child("examples"), words.iter().copied().collect());
    }
    let text = map! { "type" => "string" };
    let fields = ["default", "provider", "base_url"].into_iter().map(|name| (name, &text));
    schema.set(&at("model"), map! { "type" => Value::from_iter(["string", "object"]), "properties" => fields.collect::<Map>() });
    schema.set(&at("approvals.mode").child("type"), Value::from_iter(["string", "boolean"]));
    schema
}

/// Only a map's type is stated: any scalar may be a `${VAR}`, and many take more than one type.
fn describe(default: &Value) -> Value {
    match default.view() {
        View::Map(entries) => {
            let properties: Map =
                entries.iter().map(|(name, value)| (name, describe(value))).collect();
            map! { "type" => Value::from_iter(["object", "null"]), "properties" => properties }
        }
        _ => map! { "default" => default },
    }
}
