//! The steps of `action.yml`, run on a scratch repository as GitHub's runner would run them.

use config_sources::{Document, Format, Value, Yaml};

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
    let commit =
        "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty";
    let shell = |script: &str| {
        let mut shell = sandbox.program("sh");
        shell.args(["-c", script]);
        sandbox.finish(shell, "").exits(0);
    };
    shell(&format!("git init -q && {commit} && git branch base"));
    if let Some(settings) = settings {
        sandbox.write(SETTINGS, settings);
    }
    shell(commit);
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
