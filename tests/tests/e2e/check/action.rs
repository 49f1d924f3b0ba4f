//! The steps of `action.yml` and the hooks of `.pre-commit-hooks.yaml`, run on a scratch repository as
//! their runners would run them.

use config_sources::{Document, Format, Value, Yaml};

use crate::diff::{commit, git};
use crate::docs::copy;
use crate::sandbox::{Output, ROOT, Sandbox};

const SETTINGS: &str = "project/.claude/settings.json";

/// `examples/github` as the branch `base`, and a commit on it with these settings.
fn pull_request(settings: Option<&str>) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&sandbox, "examples/github", "project/");
    sandbox.write("action/.github/action.sh", include_str!("../../../../.github/action.sh"));
    let strata = format!(r#"exec '{}' --root '{ROOT}' "$@""#, sandbox.binary().display());
    sandbox.script("bin/rooted", &strata).mkdir("temp");
    commit(&sandbox);
    git(&sandbox, "branch base");
    if let Some(settings) = settings {
        sandbox.write(SETTINGS, settings);
    }
    commit(&sandbox);
    sandbox
}

fn run(sandbox: &Sandbox, with: &[(&str, &str)]) -> Output {
    let document = Document::from_text("action.yml", include_str!("../../../../action.yml"));
    let action = Yaml::new().parse(&document, &mut Vec::new()).unwrap();
    let text = |value: Option<&Value>| value.and_then(Value::as_str).unwrap().to_owned();
    let input = |name: &str| {
        let given =
            with.iter().chain(&[("strata", "rooted"), ("base", "base")]).find(|it| it.0 == name);
        given.map_or_else(|| text(action.find(&format!("inputs.{name}.default"))), |it| it.1.into())
    };
    let [step] = action.find("runs.steps").unwrap().items() else { panic!("one step is run") };
    let script = text(step.get("run"));
    assert!(!script.contains("${{"), "an input would become code");
    let mut bash = sandbox.program("bash");
    bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", &script]);
    for (variable, path) in [
        ("GITHUB_ACTION_PATH", "action"),
        ("RUNNER_TEMP", "temp"),
        ("GITHUB_STEP_SUMMARY", "summary"),
    ] {
        bash.env(variable, sandbox.path(path));
    }
    for (variable, value) in step.get("env").unwrap().entries() {
        let expression = text(Some(value));
        let name = expression.strip_prefix("${{ inputs.").and_then(|it| it.strip_suffix(" }}"));
        bash.env(variable, input(name.unwrap()));
    }
    sandbox.finish(bash, "")
}

#[test]
fn the_sample_passes() {
    let with = [("deny", "warnings"), ("expectations", "expectations.toml")];
    let output = run(&pull_request(None), &with).exits(0);
    assert!(output.stdout.contains("passed: 2, failed: 0"), "{output}");
}

#[test]
fn every_part_reports_when_a_rule_is_broken() {
    let sandbox = pull_request(Some(r#"{"permissions": {"deny": ["read(./.env)"]}}"#));
    let output = run(&sandbox, &[("expectations", "expectations.toml")]).exits(1);
    for said in ["title=invalid-rule", "title=loosens", "passed: 0, failed: 2"] {
        assert!(output.stdout.contains(said), "{said} is not in:\n{output}");
    }
    assert!(sandbox.read("summary").contains("permissions.deny"));
}

#[test]
fn a_loosening_fails_unless_told_otherwise() {
    let sandbox = pull_request(Some("{}"));
    run(&sandbox, &[]).exits(1);
    run(&sandbox, &[("fail-on", "nothing")]).exits(0);
    run(&sandbox, &[("base", "")]).exits(0);
    run(&sandbox, &[("fail-on", "loosen")]).exits(2);
    run(&sandbox, &[("base", "no-such-revision")]).exits(3);
}

#[test]
fn an_input_stays_one_word() {
    let (sandbox, folder) = (pull_request(None), "a b; $(touch ran)");
    sandbox.write(&format!("project/{folder}/.claude/settings.json"), "{");
    let output = run(&sandbox, &[("directory", folder), ("base", "")]).exits(1);
    assert!(output.stdout.contains("title=syntax") && !sandbox.path("project/ran").exists());
}

#[test]
fn without_a_program_it_is_built_outside_the_workspace() {
    let sandbox = pull_request(None);
    sandbox
        .script("bin/cargo", r#"pwd; mkdir -p "$6/bin"; ln -s {root}/bin/rooted "$6/bin/strata""#);
    assert!(run(&sandbox, &[("strata", "")]).exits(0).stdout.starts_with("{root}/action\n"));
}

#[test]
fn each_pre_commit_hook_passes_a_sound_file_and_fails_a_broken_one() {
    let files = [
        ("strata-claude", ".claude/settings.json", "{}"),
        ("strata-hermes", ".hermes/config.yaml", "{}"),
        ("strata-flowcast", ".flowcast/agents.yml", "{}"),
        ("strata-codex", ".codex/config.toml", ""),
        ("strata-gemini", ".gemini/settings.json", "{}"),
        ("strata-cargo", ".cargo/config.toml", ""),
    ];
    let document = Document::from_text("", include_str!("../../../../.pre-commit-hooks.yaml"));
    let hooks = Yaml::new().parse(&document, &mut Vec::new()).unwrap();
    assert_eq!(hooks.items().len(), files.len());
    for (hook, (id, file, sound)) in hooks.items().iter().zip(files) {
        let field = |name| hook.get(name).and_then(Value::as_str).unwrap();
        assert_eq!(field("id"), id);
        assert!(regex::Regex::new(field("files")).unwrap().is_match(file), "{id}");
        let words = field("entry").strip_prefix("strata ").unwrap().split(' ');
        let (sandbox, args) = (Sandbox::new(), Vec::from_iter(words.chain([file])));
        sandbox.write(&format!("project/{file}"), sound).run(&args).exits(0);
        sandbox.write(&format!("project/{file}"), "{ [").run(&args).exits(1);
    }
}
