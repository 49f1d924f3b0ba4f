//! The algebra, explanations and maps, through the public API.

mod explain;
mod fold;
mod tree;
mod trust;

use config_core::{Document, Layer, Value};

/// A layer from JSON text. Every node has its own origin, but no line.
fn layer(name: &'static str, json: &str) -> Layer {
    adopted(name, from_serde(&serde_json::from_str(json).unwrap()))
}

fn adopted(name: &'static str, settings: Value) -> Layer {
    let document = Document::labelled(name);
    Layer::new(name, document.clone(), document.adopt(settings))
}

fn from_serde(json: &serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::null(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().unwrap().into(),
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(from_serde).collect(),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(name, value)| (name, from_serde(value)));
            entries.collect::<config_core::Map>().into()
        }
    }
}

/// The same few hundred cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
mod tally;
