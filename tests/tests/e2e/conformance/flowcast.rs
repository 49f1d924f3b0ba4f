//! Judges a flowcast case.

use regex::Regex;
use serde_json::{Map, Value, json};

use super::trial::{Judged, REFUSED, Trial, entries, field, listed, object, text};

const FIELDS: &[&str] = &["fails", "names", "effective", "provider", "agent", "argv", "env", "cwd"];

/// Every program that an executor may start. Each gets a stand-in, so that no real one runs.
const PROGRAMS: &[&str] = &[
    "agent",
    "agy",
    "aider",
    "claude",
    "codebuddy",
    "codex",
    "deepseek",
    "gemini",
    "kimi",
    "opencode",
    "pi",
    "qwen",
    "recursive",
];

/// Notes how it was started. The environment comes from `/proc`, as the shell adds to its own.
const STAND_IN: &str = r#"
pwd -P > '{root}/seen/cwd'
cat "/proc/$$/environ" > '{root}/seen/env'
for word in "$(basename "$0")" "$@"; do printf '%s\0' "$word"; done > '{root}/seen/argv'
"#;

pub(super) fn judge(trial: &mut Trial) -> Judged {
    let expect = trial.expectation(FIELDS)?;
    if trial.op == "run" {
        for program in PROGRAMS {
            trial.sandbox.mkdir("seen").script(&format!("bin/{program}"), STAND_IN);
        }
    }
    let verb = if trial.op == "resolve" { "show" } else { &trial.op };
    let (status, answer) = trial.call(verb, &trial.operands(&["name", "prompt"]))?;
    trial.compare_status(if expect.get("fails").is_some() { REFUSED } else { 0 }, status);

    match (expect.get("fails"), status) {
        (Some(code), REFUSED) => {
            let error = field(&answer, "error")?;
            trial.compare("code", code, field(error, "code")?);
            for name in listed(&expect["names"]) {
                if !text(field(error, "message")?)?.contains(text(name)?) {
                    trial.fault(format!("the message lacks {name}"));
                }
            }
        }
        (None, 0) => {
            let got = match trial.op.as_str() {
                "run" => started_program(trial)?,
                "resolve" => answer,
                op => json!({ op: answer }),
            };
            for (name, wanted) in entries(&expect) {
                trial.compare(name, wanted, object(&got)?.get(name).unwrap_or(&Value::Null));
            }
        }
        _ => {}
    }
    Ok(())
}

/// What the stand-in saw; all null if none was started.
fn started_program(trial: &Trial) -> Judged<Value> {
    let sandbox = &trial.sandbox;
    if !sandbox.path("seen/argv").exists() {
        return Ok(json!({}));
    }
    let uuid = Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")?;
    let (argv, env) = (sandbox.read("seen/argv"), sandbox.read("seen/env"));
    // The recorded flowcast lacks this one argument, which tests/e2e/flowcast.rs requires.
    let is_added = |word: &str| argv.starts_with("claude\0") && word == "--verbose";
    let words = argv.split_terminator('\0').filter(|word| !is_added(word));
    let argv: Value = words.map(|word| uuid.replace_all(word, "{uuid}")).collect();
    let env: Map<String, Value> = env
        .split_terminator('\0')
        .map(|entry| entry.split_once('=').unwrap_or((entry, "")))
        .filter(|(name, _)| !["HOME", "PATH", "PWD"].contains(name))
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    let cwd = trial.relative(&sandbox.read("seen/cwd").trim().into())?;
    Ok(json!({"argv": argv, "env": env, "cwd": cwd}))
}
