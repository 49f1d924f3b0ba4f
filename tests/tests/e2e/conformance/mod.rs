//! Runs `tests/cases` and `tests/scenarios` through the command. Their READMEs give the formats.

mod bundled;
mod claude;
mod flowcast;
mod hermes;
mod scenario;
mod trial;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs, thread};

use serde_json::{Value, json};

use self::trial::{Judged, Trial};
use crate::sandbox::{Sandbox, is_on_path};

/// Selects the cases whose `topic/name` holds this variable's text.
const FILTER: &str = "STRATA_CASE";

/// Names a folder of fresh recordings to judge in place of an app's cases, as `cargo xtask drift` does.
const RECORDED: &str = "STRATA_RECORDED";

/// Reading, comparing and dropping JSON all recurse, and some cases nest 3,000 deep.
const STACK: usize = 256 << 20;

/// Performs a case, and records on the trial whatever is not as expected.
type Judge = fn(&mut Trial) -> Judged;

/// Performs the case that has this text, for its faults.
type Play<'a> = &'a (dyn Fn(&str) -> Result<Vec<String>, String> + Sync);

struct Case {
    topic: String,
    text: String,
}

#[test]
fn claude() {
    check(
        "claude",
        claude::judge,
        [recorded("claude"), vec![oversized_file()]].into_iter().flatten(),
    );
}

#[test]
fn hermes() {
    check("hermes", hermes::judge, recorded("hermes"));
}

#[test]
fn flowcast() {
    check("flowcast", flowcast::judge, recorded("flowcast"));
}

#[test]
fn codex() {
    check("codex", bundled::judge, recorded("codex"));
}

#[test]
fn gemini() {
    check("gemini", bundled::judge, recorded("gemini"));
}

#[test]
fn scenarios() {
    check_all("scenarios", &scenario::play, cases_in("scenarios"));
}

fn recorded(app: &str) -> Vec<Case> {
    cases_in(&env::var(RECORDED).unwrap_or_else(|_| format!("cases/{app}")))
}

fn cases_in(folder: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut cases = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_some_and(|extension| extension == "jsonl") {
            let topic = file.file_stem().unwrap().to_string_lossy();
            let text = fs::read_to_string(&file).unwrap();
            let lines = text.lines().filter(|line| !line.is_empty());
            cases.extend(lines.map(|line| Case { topic: topic.to_string(), text: line.into() }));
        }
    }
    cases
}

/// Recorded with Claude Code 2.1.235 like the others, but too big to keep in a file.
fn oversized_file() -> Case {
    let settings = r#"{"big":1}"#;
    let padding = " ".repeat((2 << 20) + 1 - settings.len());
    let case = json!({
        "name": "file-one-byte-over-2-mib-is-an-error",
        "files": {
            "home/.claude/settings.json": r#"{"language":"kept"}"#,
            "project/.claude/settings.json": format!("{settings}{padding}"),
        },
        "expect": {
            "effective": {"language": "kept"},
            "sources": ["user"],
            "errors": [{"file": "project/.claude/settings.json", "key": ""}],
        },
    });
    Case { topic: "syntax".into(), text: case.to_string() }
}

#[track_caller]
fn check(app: &'static str, judge: Judge, cases: impl IntoIterator<Item = Case>) {
    let play = |text: &str| {
        let mut trial = Trial::lay_out(app, text).map_err(|error| error.to_string())?;
        judge(&mut trial).map_err(|error| error.to_string())?;
        Ok(trial.into_faults())
    };
    check_all(app, &play, cases);
}

#[track_caller]
fn check_all(app: &str, play: Play<'_>, cases: impl IntoIterator<Item = Case>) {
    let filter = env::var(FILTER).unwrap_or_default();
    let queue = Mutex::new(Vec::from_iter(cases).into_iter());
    let next = || queue.lock().unwrap().next();
    let verdicts = Mutex::new(Vec::new());
    let _keeps_the_binary_at_hand = Sandbox::empty();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(2, NonZero::get) {
            let work = || {
                while let Some(case) = next() {
                    let verdict = try_case(app, play, &case, &filter);
                    verdicts.lock().unwrap().extend(verdict);
                }
            };
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).unwrap();
        }
    });

    let mut failed = verdicts.into_inner().unwrap();
    let total = failed.len();
    failed.retain(|(_, faults)| !faults.is_empty());
    failed.sort();
    for (name, faults) in &failed {
        println!("{app}/{name}");
        faults.iter().take(5).for_each(|fault| println!("    {fault}"));
    }
    println!("{app}: {} passed, {} failed", total - failed.len(), failed.len());
    assert!(failed.is_empty(), "{} cases failed; {FILTER}=NAME runs one alone", failed.len());
}

/// The case's name and faults, unless it is left out.
fn try_case(app: &str, play: Play<'_>, case: &Case, filter: &str) -> Option<(String, Vec<String>)> {
    let parsed = match crate::json::parse(&case.text) {
        Ok(parsed) => parsed,
        Err(error) => return Some((format!("{}/{:.60}", case.topic, case.text), vec![error])),
    };
    let name = format!("{}/{}", case.topic, parsed["name"].as_str().unwrap_or("(no name)"));
    if !name.contains(filter) {
        return None;
    }
    if let Some(need) = unmet_need(&parsed) {
        println!("{app}/{name}: skipped, needs {need}");
        return None;
    }
    let attempt = catch_unwind(AssertUnwindSafe(|| play(&case.text)));
    let judged = attempt.unwrap_or_else(|_| Err("the test panicked".into()));
    Some((name, judged.unwrap_or_else(|error| vec![format!("no usable answer: {error}")])))
}

fn unmet_need(case: &Value) -> Option<&'static str> {
    if case["args"]["allow_js"] == true && !is_on_path("node") {
        Some("node")
    } else if case["op"] == "run" && !cfg!(target_os = "linux") {
        Some("/proc")
    } else {
        None
    }
}
