//! The least input that gives a code, for the codes that no test of a topic names.

use std::fs;

use expect_test::{Expect, expect};

use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const POLICY: &str = "etc/claude-code/managed-settings.json";
const AGENTS: &str = "home/.flowcast/agents.yaml";
const HERMES: &str = "home/.hermes/config.yaml";
const MANIFEST: &str = "project/strata.toml";

/// Runs a command among `files`, for each diagnostic's code and place, and the exit status.
#[track_caller]
fn check(files: &[(&str, &str)], command: &str, expected: Expect) {
    check_in(&Sandbox::new(), files, command, expected);
}

#[track_caller]
fn check_in(sandbox: &Sandbox, files: &[(&str, &str)], command: &str, expected: Expect) {
    for (name, text) in files {
        sandbox.write(name, text);
    }
    let output = sandbox.run(&Vec::from_iter(command.split(' ')));
    let mut said = Vec::new();
    for line in output.stdout.lines().chain(output.stderr.lines()) {
        if ["error[", "warning[", "note["].iter().any(|start| line.starts_with(start)) {
            said.push(line.split(':').next().unwrap().to_owned());
        } else if let Some(place) = line.trim_start().strip_prefix("--> ") {
            *said.last_mut().unwrap() += &format!(" {}", place.rsplit('/').next().unwrap());
        }
    }
    said.push(format!("exit {}", output.status));
    expected.assert_eq(&said.join(", "));
}

/// A manifest with `rest` from its third line on.
fn manifest(rest: &str) -> String {
    format!("version = 1\nname = 'acme'\n{rest}")
}

/// A manifest of one layer.
fn layer(source: &str) -> String {
    manifest(&format!("[[layer]]\nname = 'user'\n{source}"))
}

#[test]
fn options_that_cannot_be_followed() {
    check(
        &[],
        "claude show --setting-sources policy",
        expect!["error[bad-setting-sources], exit 3"],
    );
    check(
        &[],
        "claude show --settings gone.json",
        expect!["error[missing-file] gone.json, exit 3"],
    );
    check(&[], "hermes show --like 0.15", expect!["note[nearest-release], exit 0"]);
    let output = Sandbox::new().run(&["claude", "check", "--json", "--format", "sarif"]).exits(2);
    assert_eq!(output.json()["error"]["code"], "usage");
}

#[test]
fn claude_settings_that_do_not_count() {
    check_in(
        Sandbox::new().env("DISABLE_AUTO_COMPACT", "1"),
        &[(USER, "{\n\"autoCompactEnabled\": true}")],
        "claude check",
        expect!["warning[variable-overrules] settings.json:2:23, exit 0"],
    );
    let hooks = r#"{"hooks": {"Stop": [
        {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}], "hooks": []}]}}"#;
    check(
        &[(USER, hooks)],
        "claude check --like 2.1.358",
        expect![
            "error[misplaced-hook] settings.json:2:9, warning[unknown-field] settings.json:2:10, exit 1"
        ],
    );
    let twice = "{\"extraKnownMarketplaces\": {},\n\"additionalMarketplaces\": {}}";
    check(
        &[(USER, twice)],
        "claude check",
        expect!["warning[alias-ignored] settings.json:2:27, exit 0"],
    );
    let field = "{\"sandbox\": {\"network\":\n{\"allow\": []}}}";
    check(
        &[(USER, field)],
        "claude show --like 2.1.358",
        expect!["warning[unknown-field] settings.json:2:11, exit 0"],
    );
    check(
        &[("project/parent.json", "{\n\"lockedEffortLevel\": \"low\"}")],
        "claude show --like 2.1.358 --managed-settings parent.json",
        expect!["warning[parent-key-ignored] parent.json:2:22, exit 0"],
    );
}

#[test]
fn claude_policy_that_stops_the_program() {
    check(
        &[(POLICY, "{\n\"allowedProviders\": [\"bedrock\"]}")],
        "claude show --like 2.1.285",
        expect!["error[provider-not-allowed] managed-settings.json:2:21, exit 3"],
    );
    check(
        &[(POLICY, "{\n\"deniedModels\": [\"opus\", \"sonnet\", \"haiku\"]}")],
        "claude show --like 2.1.285",
        expect!["error[no-model-allowed] managed-settings.json:2:17, exit 3"],
    );
    check(
        &[(POLICY, "{\n\"requiredMinimumVersion\": \"9.0.0\"}")],
        "claude show --like latest",
        expect!["error[version-not-allowed] managed-settings.json:2:27, exit 3"],
    );
    check(
        &[(POLICY, "{\"policyHelpers\": {\"linux\": {\n\"defaultSettings\": 1}}}")],
        "claude show",
        expect!["error[invalid-helper] managed-settings.json:2:20, exit 3"],
    );
    check_in(
        Sandbox::new().env("ANTHROPIC_API_KEY", "planted"),
        &[(POLICY, "{\n\"forceLoginMethod\": \"claudeai\"}")],
        "claude show",
        expect!["warning[login-required] managed-settings.json:2:21, exit 0"],
    );
}

#[test]
fn claude_policy_that_is_partly_kept() {
    let newer = "claude show --like 2.1.358";
    check(
        &[(POLICY, "{\n\"PreToolUse\": [{\"hooks\": [{\"type\": \"command\"}]}]}")],
        "claude check --like 2.1.358",
        expect![
            "error[policy-fails-open] managed-settings.json:2:15, warning[misplaced-key] managed-settings.json:2:1, exit 1"
        ],
    );
    check(
        &[(POLICY, "{\"permissions\": {\"deny\": 1,\n\"allow\": [\"Read\"]}}")],
        newer,
        expect![
            "error[policy-fails-open] managed-settings.json:1:26, warning[policy-grant-withheld] managed-settings.json:2:10, exit 0"
        ],
    );
    check(
        &[(POLICY, "{\"allowedHttpHookUrls\": [\"a\",\n1]}")],
        "claude check --like 2.1.358",
        expect!["warning[invalid-value] managed-settings.json:2:1, exit 0"],
    );
    check(
        &[(
            POLICY,
            "{\"sandbox\": {\"credentials\":\n{\"files\": {\"path\": \"~/.ssh\", \"mode\": \"deny\"}}}}",
        )],
        "claude show",
        expect!["warning[policy-repaired] managed-settings.json:2:11, exit 0"],
    );
    check(
        &[("etc/claude-code/managed-settings.d/a.JSON", "{}")],
        "claude check",
        expect!["warning[drop-in-skipped] a.JSON, exit 0"],
    );
}

#[test]
fn flowcast_files_that_are_not_read() {
    check(
        &[(AGENTS, "agents: {}\nproviders: {}\n")],
        "flowcast check",
        expect!["warning[ignored-key] agents.yaml:2:12, exit 0"],
    );
    check(
        &[("home/.flowcast/agent.yaml", "{}")],
        "flowcast check",
        expect!["warning[misnamed-file] agent.yaml, exit 0"],
    );
}

#[test]
fn flowcast_agents_that_cannot_run() {
    check(
        &[(AGENTS, "a:\n  model: big\n")],
        "flowcast check",
        expect!["warning[missing-executor] agents.yaml:2:3, exit 0"],
    );
    check(
        &[(AGENTS, "a:\n  executor: clod\n")],
        "flowcast check",
        expect!["warning[unknown-executor] agents.yaml:2:13, exit 0"],
    );
    let outside = "a:\n  executor: recursive\n  transcriptOut: ../out\n";
    check(
        &[(AGENTS, outside)],
        "flowcast check",
        expect!["warning[unsafe-path] agents.yaml:3:18, exit 0"],
    );
    check_in(
        Sandbox::new().write("bin/claude", "#!/no/such/shell\n").chmod("bin/claude", 0o755),
        &[(AGENTS, "a:\n  executor: claude\n")],
        "flowcast run a hello",
        expect!["error[not-started], exit 3"],
    );
}

#[test]
fn hermes_variables_that_are_not_saved() {
    check(&[], "hermes env set LD_PRELOAD x", expect!["error[protected-variable], exit 3"]);
    check(&[], "hermes env set 1ST x", expect!["error[bad-variable-name], exit 3"]);
    check(&[], "hermes env set EXA_API_KEY", expect!["error[no-value], exit 3"]);
}

#[test]
fn a_hermes_variable_is_no_setting() {
    check(
        &[("home/.hermes/.env", "EXA_API_KEY=x\n")],
        "hermes explain EXA_API_KEY",
        expect!["note[spelt-elsewhere], exit 1"],
    );
}

#[test]
fn a_hermes_home_that_cannot_be_made_or_closed() {
    let sandbox = Sandbox::new();
    sandbox.mkdir("home/.hermes/profiles").chmod("home/.hermes/profiles", 0o500);
    check_in(&sandbox, &[], "hermes profile create work", expect!["error[io] profiles, exit 3"]);
    let sandbox = Sandbox::new();
    sandbox.write("project/config.yaml", "").symlink(HERMES, "{root}/project/config.yaml");
    sandbox.chmod("home/.hermes", 0o500);
    check_in(
        &sandbox,
        &[],
        "hermes set model.default big",
        expect!["warning[mode-not-set], exit 0"],
    );
}

#[test]
fn a_manifest_that_lacks_what_is_asked_for() {
    let bare = manifest("");
    check(&[(MANIFEST, &bare)], "app . schema", expect!["error[no-schema], exit 3"]);
    check(&[(MANIFEST, &bare)], "app . policy status", expect!["error[no-remote], exit 3"]);
}

#[test]
fn a_manifest_that_names_what_cannot_be_used() {
    check(
        &[(MANIFEST, &manifest("schema = 's.json'")), ("project/s.json", "{\n\"type\": 1}")],
        "app . show",
        expect!["error[bad-schema] s.json:2:9, exit 3"],
    );
    let plain = manifest("[[policy.tier]]\nname = 'remote'\nurl = 'http://127.0.0.1:1/a.json'");
    check(
        &[(MANIFEST, &plain)],
        "app . policy fetch",
        expect!["error[bad-manifest] strata.toml:5:7, exit 3"],
    );
}

#[test]
fn a_file_with_something_unknown() {
    let yaml = layer("file = 'a.yaml'");
    check(
        &[(MANIFEST, &yaml), ("project/a.yaml", "a: 1\nb: !odd 2\n")],
        "app . show",
        expect!["warning[unknown-tag] a.yaml:2:9, exit 0"],
    );
}

#[test]
fn an_edit_that_is_saved_with_a_warning() {
    let sandbox = Sandbox::new().with_oldest_claude();
    fs::hard_link(sandbox.write(USER, "{}").path(USER), sandbox.path("home/twin")).unwrap();
    check_in(
        &sandbox,
        &[],
        "claude set model opus",
        expect!["warning[hard-link] settings.json, exit 0"],
    );
    let stops = (POLICY, "{\n\"requiredMinimumVersion\": \"9.0.0\"}");
    check(
        &[stops],
        "claude set model opus --like latest",
        expect!["warning[not-loaded] managed-settings.json:2:27, exit 0"],
    );
}

#[test]
fn a_machine_without_git_or_room_for_a_thread() {
    let huge_stacks = usize::MAX / 4;
    check_in(
        Sandbox::new().env("RUST_MIN_STACK", &huge_stacks.to_string()),
        &[],
        "claude watch",
        expect!["error[no-thread], exit 3"],
    );
    check_in(
        Sandbox::new().env("PATH", "{root}/bin"),
        &[],
        "claude diff",
        expect!["error[no-git], exit 3"],
    );
}
