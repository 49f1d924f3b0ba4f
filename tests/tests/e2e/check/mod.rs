//! `check`: what it finds, what `--fix` mends, and its output formats.

mod action;
mod findings;
mod fix;
mod output;
mod scope;

use serde_json::Value;

use crate::diff::git;
use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const POLICY: &str = "etc/claude-code/managed-settings.json";

/// Looks real, and is nobody's.
const SECRET: &str = "k7Qx2mPz9LwV4tRb";

fn machine(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

/// One line for each finding of `strata ARGS… --json`: severity, code, layer, key, and its fix.
#[track_caller]
fn findings_of(sandbox: &Sandbox, args: &[&str]) -> String {
    let report = sandbox.run(&[args, &["--json"]].concat()).json();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |found: &Value| {
        assert!(found["help"].is_string(), "no help: {found}");
        let key: Vec<_> = found["path"].as_array().unwrap().iter().map(text).collect();
        let [severity, code, layer] = ["severity", "code", "layer"].map(|name| text(&found[name]));
        let fix = found["fix"].as_str().map(|fix| format!(" (fix: {fix})")).unwrap_or_default();
        format!("{severity} {code} {layer} {}{fix}", key.join(".")).trim_end().to_owned() + "\n"
    };
    report["diagnostics"]
        .as_array()
        .unwrap_or_else(|| panic!("{report}"))
        .iter()
        .map(line)
        .collect()
}
