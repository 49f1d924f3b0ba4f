//! Bare `strata`, `schema` and `completions`.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_app_found_is_drawn_with_what_its_layers_contribute() {
    let mut sandbox = Sandbox::new();
    sandbox.write(
        "home/.claude/settings.json",
        r#"{"model": "opus", "permissions": {"allow": ["Read"]}}"#,
    );
    sandbox.write(
        "project/.claude/settings.json",
        r#"{"model": "haiku", "permissions": {"allow": ["Edit"]}}"#,
    );
    sandbox.write("project/.claude/settings.local.json", r#"{"env": {"TOKEN": "s3cret"},}"#);
    sandbox.write("home/.hermes/config.yaml", "agent:\n  max_turns: 5\n");
    sandbox.run(&[]).check(expect![[r#"
        claude 2.1.358
          ├ user     ~/.claude/settings.json      1 value   permissions
          ├ project  .claude/settings.json        2 values  model, permissions
          └ local    .claude/settings.local.json  invalid
          assuming 2.1.358: no install was found; --like chooses another release
          error: .claude/settings.local.json:1:28: JSON allows no comma after the last entry
          warning: .claude/settings.local.json: every user can read this file of secrets (mode 644)
          `strata claude check` says what to do

        hermes spec
          ├ defaults  built in               333 values  model, providers, fallback_providers, credential_pool_strat…
          └ user      ~/.hermes/config.yaml  1 value     agent
          assuming the written specification: no install was found; --like chooses another release
          no problems

        nothing found for flowcast, codex, gemini, cargo
        layers are listed lowest first; `strata APP explain KEY` says why a setting has its value
    "#]]);

    let report = sandbox.env("STRATA_CLAUDE_LIKE", "2.1.358").run(&["--json"]).exits(0).json();
    let [claude, _, flowcast, ..] = &report["apps"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(
        [&claude["release"], &claude["found"], &flowcast["found"]],
        [&json!("2.1.358"), &json!(true), &json!(false)]
    );
    let project = claude["sources"]
        .as_array()
        .unwrap()
        .iter()
        .find(|source| source["name"] == "project")
        .unwrap();
    assert_eq!(
        [&project["values"], &project["keys"]],
        [&json!(2), &json!(["model", "permissions"])]
    );
}

#[test]
fn an_app_that_would_not_start_does_not_hide_the_others() {
    let sandbox = Sandbox::new();
    sandbox
        .write("home/.claude/settings.json", r#"{"model": "opus"}"#)
        .write("project/.flowcast/agents.json", "{");
    sandbox.run(&[]).check(expect![[r#"
        claude 2.1.358
          └ user  ~/.claude/settings.json  1 value  model
          assuming 2.1.358: no install was found; --like chooses another release
          no problems

        flowcast
          error: .flowcast/agents.json:1:1: this bracket is never closed
          `strata flowcast check` says what to do

        nothing found for hermes, codex, gemini, cargo
        layers are listed lowest first; `strata APP explain KEY` says why a setting has its value
    "#]]);
}

#[test]
fn with_nothing_found_the_places_looked_at_are_listed() {
    let output = Sandbox::new().run(&[]).exits(0);
    for place in [
        "no settings found",
        "~/.claude/settings.json",
        "~/.hermes/config.yaml",
        "~/.flowcast/providers.json",
    ] {
        assert!(output.stdout.contains(place), "{place} is not in:\n{}", output.stdout);
    }
}

#[test]
fn every_app_has_a_schema_of_the_release_in_use() {
    let sandbox = Sandbox::new().with_oldest_claude();
    let schema = |args: &[&str]| sandbox.run(&[args, &["schema"]].concat()).exits(0).json();
    let claude = schema(&["claude"]);
    assert_eq!(claude["$schema"], "https://json-schema.org/draft/2020-12/schema");
    assert_eq!(claude["properties"]["permissions"]["properties"]["deny"]["type"], "array");
    let keys = |schema: &serde_json::Value| schema["properties"].as_object().unwrap().len();
    assert!(keys(&schema(&["claude", "--like", "2.1.358"])) > keys(&claude));
    assert_eq!(
        schema(&["hermes"])["properties"]["terminal"]["properties"]["backend"]["default"],
        "local"
    );
    let agent = &schema(&["flowcast"])["properties"]["agents"]["additionalProperties"];
    assert!(
        agent["properties"]["executor"]["examples"].as_array().unwrap().contains(&json!("aider"))
    );
}

#[test]
fn completions_are_written_for_each_shell_and_work_in_bash() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.run(&["completions", shell]).exits(0).stdout;
        assert!(script.contains("against-release"), "{shell}");
        sandbox.write(shell, script);
    }
    let mut bash = sandbox.program("bash");
    bash.args(["-c", r#". ../bash; COMP_WORDS=(strata claude expl); COMP_CWORD=2; _strata strata expl claude; echo "${COMPREPLY[@]}""#]);
    assert_eq!(sandbox.finish(bash, "").exits(0).stdout, "explain\n");
    sandbox.run(&["completions", "csh"]).exits(2);
}
