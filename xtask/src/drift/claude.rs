//! Claude Code, which comes inside the npm package of its SDK.

use std::process::Command;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{App, Drift, any_value, pick};
use crate::{Result, shell};

pub(super) const APP: App = App {
    name: "claude",
    has_releases: true,
    install,
    is_recordable,
    known: "schema",
    random,
    new_keys,
};

const PACKAGE: &str = "@anthropic-ai/claude-agent-sdk";
const KEYS: &str = "crates/config-apps/data/claude-keys.json";

const FILES: [&str; 5] = [
    "home/.claude/settings.json",
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
    "etc/claude-code/managed-settings.json",
    "etc/claude-code/managed-settings.d/10-team.json",
];

/// The sections that decide what may run, which deserve more than their share of the cases.
const GUARDS: [&str; 4] = ["permissions", "sandbox", "hooks", "env"];

const WORDS: [&str; 8] =
    ["a", "b", "Read", "Bash(ls:*)", "Edit(/src/**)", "Bash(", "https://a.example", "/opt/a"];

/// SDK 0.3.N holds Claude Code 2.1.N. The recorder refuses every case if that stops being so.
fn install(drift: &Drift) -> Result<Command> {
    let build = drift.version.rsplit('.').next().unwrap_or_default();
    drift.npm_install(PACKAGE, &format!("0.3.{build}"))?;
    Ok(drift.recorder("claude", "npm"))
}

fn is_recordable(case: &Value) -> bool {
    case["op"].as_str().is_none_or(|op| op == "resolve") && case["recorded_with"] != "spec"
}

/// A few keys, each set in some of the files, so that they meet in the merge.
fn random(rng: &mut Rng, schema: &Value) -> Value {
    let shapes = &schema["properties"];
    let names = Vec::from_iter(shapes.as_object().into_iter().flat_map(Map::keys));
    let keys = [*pick(rng, &GUARDS), pick(rng, &names).as_str(), pick(rng, &names).as_str()];
    let mut files = Map::new();
    for _ in 0..rng.usize(1..=3) {
        let mut settings = Map::new();
        for key in keys {
            if rng.u8(..4) > 0 {
                settings.insert(key.to_owned(), value(rng, &shapes[key]));
            }
        }
        files.insert((*pick(rng, &FILES)).to_owned(), json!(Value::from(settings).to_string()));
    }
    json!({"files": files, "expect": {"applied": {}}})
}

/// A value that fits a JSON Schema, but for a fault now and then.
fn value(rng: &mut Rng, shape: &Value) -> Value {
    if rng.u8(..25) == 0 {
        return any_value(rng);
    }
    if let Some(words) = shape["enum"].as_array() {
        return pick(rng, words).clone();
    }
    if let Some(shapes) = shape["anyOf"].as_array() {
        let chosen = pick(rng, shapes);
        return value(rng, chosen);
    }
    match shape["type"].as_str().or(shape["type"][0].as_str()) {
        Some("boolean") => json!(rng.bool()),
        Some("integer" | "number") => json!(shape["minimum"].as_i64().unwrap_or(0) + rng.i64(0..3)),
        Some("string") => json!(pick(rng, &WORDS)),
        Some("array") => (0..rng.usize(..3)).map(|_| value(rng, &shape["items"])).collect(),
        Some("object") => object(rng, shape),
        _ => any_value(rng),
    }
}

fn object(rng: &mut Rng, shape: &Value) -> Value {
    let mut object = Map::new();
    let Some(fields) = shape["properties"].as_object() else {
        let name = *pick(rng, &["A", "B", "a@b"]);
        return json!({name: value(rng, &shape["additionalProperties"])});
    };
    for (name, field) in fields {
        let is_required =
            shape["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        if is_required || rng.usize(..fields.len()) < 2 {
            object.insert(name.clone(), value(rng, field));
        }
    }
    object.into()
}

/// The top-level keys that the SDK's types list and strata does not know.
fn new_keys(drift: &Drift, schema: &Value) -> Result<Vec<String>> {
    let file = drift.folder.join(format!("npm/node_modules/{PACKAGE}/sdk.d.ts"));
    let types = std::fs::read_to_string(file)?;
    let keys = declared(&types).ok_or("the SDK's types no longer have `interface Settings`")?;
    // The schema leaves out a key that is another name for one.
    let data = std::fs::read_to_string(shell::root().join(KEYS))?;
    let data: Value = serde_json::from_str(&data)?;
    let is_known = |key: &str| schema["properties"].get(key).or(data["keys"].get(key)).is_some();
    Ok(keys.filter(|key| !is_known(key)).map(str::to_owned).collect())
}

fn declared(types: &str) -> Option<impl Iterator<Item = &str>> {
    let body = types.split_once("interface Settings {")?.1.lines().take_while(|line| *line != "}");
    let names = body.filter_map(|line| line.strip_prefix("    ")?.split(['?', ':']).next());
    Some(names.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_top_level_fields_of_the_settings_are_keys() {
        let types = "interface Settings {\n    /**\n     * a: b\n     */\n    one?: {\n        \
                     inner: string;\n    };\n    two: 1;\n    [k: string]: 1;\n}\n    other: 1;";
        assert_eq!(Vec::from_iter(super::declared(types).unwrap()), ["one", "two"]);
    }
}
