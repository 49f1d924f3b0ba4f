//! Plays one scenario of `tests/scenarios`. Its README gives their format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex::RegexBuilder;
use serde::Deserialize;
use serde_json::Value;

use crate::json::{self, ABSENT, Numbers};
use crate::sandbox::{Output, Sandbox, capture};

type Texts = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Scenario {
    #[serde(rename = "name")]
    _name: String,
    files: Texts,
    programs: Texts,
    symlinks: Texts,
    env: Texts,
    commit: bool,
    steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    write: Texts,
    remove: Option<String>,
    chmod: Texts,
    run: Option<Vec<String>>,
    cwd: Option<String>,
    env: Texts,
    stdin: String,
    exit: Value,
    json: BTreeMap<String, Value>,
    shows: Vec<String>,
    hides: Vec<String>,
    has: Texts,
    lacks: Texts,
    modes: Texts,
    absent: Vec<String>,
}

/// The faults of the first step that has any.
pub(super) fn play(text: &str) -> Result<Vec<String>, String> {
    let mut sandbox = Sandbox::new();
    let scenario: Scenario =
        serde_json::from_str(&sandbox.expand(text)).map_err(|error| error.to_string())?;
    lay_out(&mut sandbox, &scenario);
    for step in &scenario.steps {
        for (name, text) in &step.write {
            sandbox.write(name, text);
        }
        if let Some(name) = &step.remove {
            fs::remove_dir_all(sandbox.path(name)).unwrap();
        }
        for (name, mode) in &step.chmod {
            sandbox.chmod(name, octal(mode));
        }
        let Some(words) = &step.run else { continue };
        let mut command = sandbox.command(&Vec::from_iter(words.iter().map(String::as_str)));
        command.current_dir(sandbox.path(step.cwd.as_deref().unwrap_or("project"))).envs(&step.env);
        let output = capture(command, &step.stdin).map_err(|error| error.to_string())?;
        let mut faults = judge_output(step, &output);
        faults.extend(judge_files(step, &sandbox));
        if !faults.is_empty() {
            let (words, faults) = (words.join(" "), faults.join("; "));
            return Ok(vec![format!("`{words}`: {faults}\n{:.2000}", output.to_string())]);
        }
    }
    Ok(Vec::new())
}

fn lay_out(sandbox: &mut Sandbox, scenario: &Scenario) {
    for (name, value) in &scenario.env {
        sandbox.env(name, value);
    }
    for (name, text) in &scenario.files {
        sandbox.write(name, text);
    }
    for (name, text) in &scenario.programs {
        sandbox.write(name, text).chmod(name, 0o755);
    }
    for (name, target) in &scenario.symlinks {
        sandbox.symlink(name, target);
    }
    if scenario.commit {
        let mut shell = sandbox.program("/bin/sh");
        shell.arg("-c").arg(
            "git init -q -b main && git add -Af && \
             git -c user.name=t -c user.email=t@a.example commit -qm t",
        );
        sandbox.finish(shell, "").exits(0);
    }
}

fn judge_output(step: &Step, output: &Output) -> Vec<String> {
    let mut faults = Vec::new();
    let allowed = match &step.exit {
        Value::Null => [0, 1, 3].contains(&output.status),
        Value::Array(statuses) => statuses.contains(&output.status.into()),
        status => *status == output.status,
    };
    if !allowed {
        faults.push(format!("exit {}", output.status));
    }
    let text = format!("{}{}", output.stdout, output.stderr);
    for pattern in step.shows.iter().filter(|pattern| !found(pattern, &text)) {
        faults.push(format!("does not show {pattern}"));
    }
    for pattern in step.hides.iter().filter(|pattern| found(pattern, &text)) {
        faults.push(format!("shows {pattern}"));
    }
    let (document, absent) = (json::parse(&output.stdout).ok(), Value::from(ABSENT));
    for (pointer, wanted) in &step.json {
        let got = document.as_ref().and_then(|document| document.pointer(pointer));
        faults.extend(json::differences(pointer, wanted, got.unwrap_or(&absent), Numbers::ByValue));
    }
    faults
}

fn judge_files(step: &Step, sandbox: &Sandbox) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, pattern) in &step.has {
        let text = text_at(&sandbox.path(name));
        if !found(pattern, &text) {
            faults.push(format!("{name} lacks {pattern} in {text:.500}"));
        }
    }
    for (name, pattern) in &step.lacks {
        if found(pattern, &text_at(&sandbox.path(name))) {
            faults.push(format!("{name} has {pattern}"));
        }
    }
    for name in step.absent.iter().filter(|name| sandbox.path(name).exists()) {
        faults.push(format!("{name} exists"));
    }
    for (name, mode) in &step.modes {
        if !sandbox.path(name).exists() || sandbox.mode(name) & 0o777 != octal(mode) {
            faults.push(format!("{name} is not {mode}"));
        }
    }
    faults
}

fn found(pattern: &str, text: &str) -> bool {
    let regex =
        RegexBuilder::new(pattern).case_insensitive(true).dot_matches_new_line(true).build();
    regex.unwrap().is_match(text)
}

/// The text of a file, or of all files below a folder.
fn text_at(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => {
            Vec::from_iter(entries.map(|entry| text_at(&entry.unwrap().path()))).join("\n")
        }
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned(),
    }
}

fn octal(mode: &str) -> u32 {
    u32::from_str_radix(mode, 8).unwrap()
}
