//! Codex and Gemini CLI, which come from npm and are described by a manifest.

use std::process::Command;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{App, Drift, pick};
use crate::{Result, shell};

pub(super) const CODEX: App = App {
    name: "codex",
    has_releases: false,
    install: |drift| install(drift, "codex", "@openai/codex"),
    is_recordable: |_| true,
    known: "schema",
    random: random_codex,
    new_keys: |drift, schema| new_keys(drift, "codex", schema),
};

pub(super) const GEMINI: App = App {
    name: "gemini",
    has_releases: false,
    install: |drift| install(drift, "gemini", "@google/gemini-cli"),
    is_recordable: |_| true,
    known: "schema",
    random: random_gemini,
    new_keys: |drift, schema| new_keys(drift, "gemini", schema),
};

/// Keys of Codex that the recorder cannot show as they are set, or whose text must name something.
const UNSHOWN: [&str; 4] = ["default_permissions", "tools.web_search", "hooks", "projects"];

fn install(drift: &Drift, app: &str, package: &str) -> Result<Command> {
    drift.npm_install(package, &drift.version)?;
    Ok(drift.recorder(app, "npm"))
}

/// Each key of `schema` that has a fixed name and holds no such keys, with its own schema.
fn keys(schema: &Value) -> Vec<(Vec<&str>, &Value)> {
    let (mut found, mut open) = (Vec::new(), vec![(Vec::new(), schema)]);
    while let Some((key, schema)) = open.pop() {
        match schema["properties"].as_object() {
            Some(names) => {
                open.extend(names.iter().map(|(name, it)| ([&key[..], &[&**name]].concat(), it)))
            }
            None => found.push((key, schema)),
        }
    }
    found
}

/// A value that fits `schema` or, now and then, one that does not. `None` where it wants a map.
fn value(rng: &mut Rng, schema: &Value, words: &[&str]) -> Option<Value> {
    let schema = schema["anyOf"].as_array().map_or(schema, |choices| pick(rng, choices));
    let fitting = match (schema["enum"].as_array(), schema["type"].as_str()) {
        (Some(choices), _) => pick(rng, choices).clone(),
        (_, Some("boolean")) => json!(rng.bool()),
        (_, Some("integer" | "number")) => json!(rng.u8(20..50)),
        (_, Some("string")) => json!(pick(rng, words)),
        (_, Some("array")) if schema["items"]["type"] == "string" => {
            json!([pick(rng, words), pick(rng, words)])
        }
        _ => return None,
    };
    Some(if rng.u8(..12) == 0 {
        pick(rng, &[json!("TRUE"), json!("7"), json!(1.5)]).clone()
    } else {
        fitting
    })
}

/// Keys, each with its value.
type Settings<'a> = Vec<(Vec<&'a str>, Value)>;

/// For each of `files`, some values for the same few keys.
fn layers<'a>(
    rng: &mut Rng,
    known: &[(Vec<&'a str>, &Value)],
    files: &[&'static str],
    words: &[&str],
) -> Vec<(&'static str, Settings<'a>)> {
    let chosen = rng.choose_multiple(known, 4);
    let mut layer = || {
        let set = |(key, schema): &&(Vec<&'a str>, &Value)| {
            Some((key.clone(), value(rng, schema, words).filter(|_| rng.bool())?))
        };
        chosen.iter().filter_map(set).collect()
    };
    files.iter().map(|file| (*file, layer())).collect()
}

fn random_codex(rng: &mut Rng, schema: &Value) -> Value {
    let mut known = keys(schema);
    known.retain(|(key, _)| !UNSHOWN.iter().any(|name| key.join(".").starts_with(name)));
    let names = ["etc/codex/config.toml", "home/.codex/config.toml", "project/.codex/config.toml"];
    let mut files = Map::new();
    for (file, values) in layers(rng, &known, &names, &["a", "b", "../c"]) {
        let line =
            |(key, value): &(Vec<&str>, Value)| format!("\"{}\" = {value}\n", key.join("\".\""));
        let mut text = String::from_iter(values.iter().map(line));
        if file == names[1] && rng.u8(..4) > 0 {
            text += "projects.\"{root}/project\".trust_level = \"trusted\"\n";
        }
        files.insert(file.into(), text.into());
    }
    json!({"files": files})
}

fn random_gemini(rng: &mut Rng, schema: &Value) -> Value {
    let mut known = keys(schema);
    // The lists have the most rules.
    if rng.bool() {
        known.retain(|(_, schema)| schema["type"] == "array");
    }
    let names = [
        "etc/gemini-cli/system-defaults.json",
        "home/.gemini/settings.json",
        "project/.gemini/settings.json",
        "etc/gemini-cli/settings.json",
    ];
    let mut files = Map::new();
    for (file, values) in layers(rng, &known, &names, &["a", "B", "b", "$A", "${B:-b}"]) {
        let mut settings = json!({});
        for (key, value) in values {
            *key.iter().fold(&mut settings, |slot, name| &mut slot[name]) = value;
        }
        files.insert(file.into(), settings.to_string().into());
    }
    let level = pick(rng, &["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"]);
    files.insert(
        "home/.gemini/trustedFolders.json".into(),
        json!({"{root}/project": level}).to_string().into(),
    );
    let dotenv = pick(rng, &["project/.env", "project/.gemini/.env", "home/.env"]);
    files.insert(
        (*dotenv).into(),
        json!(pick(rng, &["A=a\n", "export A='x y'\nB=c#d\n", "B: `e`\r\n"])),
    );
    json!({"files": files})
}

/// The keys that the program has without any file, and strata does not know.
fn new_keys(drift: &Drift, app: &str, schema: &Value) -> Result<Vec<String>> {
    let real: Value =
        serde_json::from_str(&shell::read(drift.recorder(app, "npm").arg("--unset"))?)?;
    let (mut found, mut open) = (Vec::new(), vec![(String::new(), &real, schema)]);
    while let Some((key, real, schema)) = open.pop() {
        let is_closed =
            schema["properties"].is_object() && schema["additionalProperties"].is_null();
        for (name, inner) in real.as_object().filter(|_| is_closed).into_iter().flatten() {
            match schema["properties"].get(name) {
                Some(known) => open.push((format!("{key}/{name}"), inner, known)),
                None => found.push(format!("{key}/{name}")),
            }
        }
    }
    found.sort();
    Ok(found)
}
