//! Hermes Agent, in a Python environment of its own.

use std::collections::BTreeMap;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{App, Drift, any_value, pick};
use crate::{Result, shell};

pub(super) const APP: App = App {
    name: "hermes",
    has_releases: true,
    install,
    is_recordable,
    known: "show",
    random,
    new_keys,
};

/// Keys that Hermes moves as it loads, or that decide whether it does.
const MOVED: [&str; 9] = [
    "/max_turns",
    "/agent/max_turns",
    "/provider",
    "/base_url",
    "/api_base",
    "/model",
    "/model/default",
    "/model/name",
    "/model/provider",
];

const NAMES: [&str; 4] = ["A", "B", "OPENROUTER_API_KEY", "HERMES_AGENT_MAX_TURNS"];
const VALUES: [&str; 9] =
    ["one", "7", "", "\"a b\"", "'c'", "d # note", "${A}", "***", "\"e\\nf\""];

fn install(drift: &Drift) -> Result<Command> {
    let venv = drift.folder.join("venv");
    shell::run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
    // Building a package from source would run its code outside the jail.
    let mut pip = Command::new(venv.join("bin/pip"));
    pip.args(["install", "--quiet", "--only-binary", ":all:"]);
    shell::run(pip.arg(format!("hermes-agent=={}", drift.version)))?;
    Ok(drift.recorder("hermes", "venv"))
}

/// Where strata writes in its own way on purpose, the case comes from the specification.
fn is_recordable(case: &Value) -> bool {
    let op = case["op"].as_str().unwrap_or("resolve");
    ["resolve", "dotenv", "env-get"].contains(&op) || case["recorded_with"] != "spec"
}

/// A `config.yaml` of known and moved keys, with references to a `.env` and an environment.
fn random(rng: &mut Rng, shown: &Value) -> Value {
    let known = Vec::from_iter(leaves(&shown["effective"]).into_keys());
    let mut settings = json!({"first": "${A}", "second": "${B} ${OPENROUTER_API_KEY}"});
    let mut observed = vec!["/first", "/second", "/model", "/agent/max_turns"];
    for _ in 0..rng.usize(1..5) {
        let key = if rng.bool() { *pick(rng, &MOVED) } else { pick(rng, &known).as_str() };
        let mut names = Vec::from_iter(key.split('/').skip(1));
        let mut value = any_value(rng);
        if names.len() > 1 && rng.u8(..6) == 0 {
            names.pop();
            value = Value::Null;
        }
        let mut slot = &mut settings;
        for name in names {
            if !slot.is_object() {
                *slot = json!({});
            }
            slot = &mut slot[name];
        }
        *slot = value;
        observed.push(key);
    }
    let mut dotenv = (*pick(rng, &["", "", "\u{feff}"])).to_owned();
    for _ in 0..rng.usize(..4) {
        let start = pick(rng, &["", "", "", "export ", " ", "# "]);
        let end = pick(rng, &["\n", "\n", "\n", "\r\n", ""]);
        dotenv += &format!("{start}{}={}{end}", pick(rng, &NAMES), pick(rng, &VALUES));
    }
    let values: Map<_, _> = observed.into_iter().map(|key| (key.to_owned(), Value::Null)).collect();
    json!({
        "files": {"home/.hermes/config.yaml": settings.to_string(), "home/.hermes/.env": dotenv},
        "env": {*pick(rng, &NAMES): "outer"},
        "expect": {"values": values},
    })
}

/// The defaults that the release has and strata lacks, or has otherwise.
fn new_keys(drift: &Drift, shown: &Value) -> Result<Vec<String>> {
    let real: Value =
        serde_json::from_str(&shell::read(drift.recorder("hermes", "venv").arg("--defaults"))?)?;
    let (real, known) = (leaves(&real), leaves(&shown["effective"]));
    let mut found = Vec::new();
    for (key, value) in &real {
        match known.get(key) {
            None => found.push(format!("{key} = {value}")),
            Some(ours) if ours != value => found.push(format!("{key} = {value}, not {ours}")),
            Some(_) => {}
        }
    }
    let gone = known.keys().filter(|key| !real.contains_key(*key));
    found.extend(gone.map(|key| format!("{key} is gone")));
    Ok(found)
}

/// Each value that holds no keys, by its JSON Pointer.
fn leaves(tree: &Value) -> BTreeMap<String, &Value> {
    let (mut found, mut open) = (BTreeMap::new(), vec![(String::new(), tree)]);
    while let Some((key, value)) = open.pop() {
        match value.as_object().filter(|map| !map.is_empty()) {
            Some(map) => open.extend(map.iter().map(|(name, it)| (format!("{key}/{name}"), it))),
            None => _ = found.insert(key, value),
        }
    }
    found
}
