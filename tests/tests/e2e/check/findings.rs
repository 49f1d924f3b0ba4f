//! Each kind of finding.

use expect_test::{Expect, expect};

use super::{LOCAL, POLICY, PROJECT, SECRET, USER, findings_of, git, machine};

#[track_caller]
fn check(files: &[(&str, &str)], expected: Expect) {
    expected.assert_eq(&findings_of(&machine(files), &["claude", "check"]));
}

#[test]
fn a_voided_file_and_a_dropped_deny_rule_or_hook_are_errors() {
    check(
        &[
            (USER, r#"{"verbose": true,}"#),
            (
                PROJECT,
                r#"{"permissions": {"allow": ["bash"], "deny": ["bash"]}, "hooks": {"Stp": []}}"#,
            ),
        ],
        expect![[r#"
            error syntax user
            error invalid-rule project permissions.deny.0
            error unknown-event project hooks.Stp
            warning invalid-rule project permissions.allow.0
        "#]],
    );
}

#[test]
fn a_policy_that_fails_open_is_an_error() {
    let policy = r#"{"permissions": {"defaultMode": "strict", "deny": ["WebFetch"]}}"#;
    let sandbox = machine(&[(POLICY, policy)]).with_oldest_claude();
    let found = findings_of(&sandbox, &["claude", "check"]);
    assert!(found.starts_with("error policy-fails-open policy permissions.defaultMode"), "{found}");
    sandbox.run(&["claude", "check"]).exits(1);
}

#[test]
fn misspelt_misplaced_and_repeated_keys_are_found_but_not_comments_or_newer_keys() {
    let settings = r#"{
        "_comment": "x", "timeZone": "UTC", "gizmo": 1, "Theme": "dark", "deny": ["WebFetch"],
        "permissions": {"model": "opus", "alow": [], "denyInsteadOfPrompting": true},
        "sandbox.enabled": true, "verbose": true, "verbose": false, "Stop": [],
        "hooks": {"Stop": [{"description": "x", "hooks": [{"type": "command", "command": "a", "matcher": "b"}]}]}
    }"#;
    check(
        &[(USER, settings)],
        expect![[r#"
        warning misspelt-key user Theme (fix: rename it to "theme")
        warning misplaced-key user deny (fix: move it to permissions.deny)
        warning misplaced-key user permissions.model (fix: move it to model)
        warning misspelt-key user permissions.alow
        warning misplaced-key user sandbox.enabled
        warning duplicate-key user verbose
        warning misplaced-key user Stop
        warning misplaced-key user hooks.Stop.0.hooks.0.matcher
        note unknown-key user gizmo
    "#]],
    );
}

#[test]
fn a_key_in_a_layer_that_is_not_trusted_for_it_is_found_once() {
    let settings = r#"{"allowManagedHooksOnly": true, "autoMode": {"allow": ["a", "b"]}}"#;
    check(
        &[(PROJECT, settings), (POLICY, r#"{"allowManagedHooksOnly": true}"#)],
        expect![[r#"
        warning untrusted-key project allowManagedHooksOnly
        warning untrusted-key project autoMode
    "#]],
    );
}

#[test]
fn losing_to_another_layer_is_no_finding_and_a_lock_is_a_note() {
    let user = r#"{"isolatePeerMachines": true, "permissions": {"allow": ["Read", "Edit"]}}"#;
    let lock = r#"{"allowManagedPermissionRulesOnly": true}"#;
    check(
        &[(USER, user), (LOCAL, r#"{"isolatePeerMachines": false}"#), (POLICY, lock)],
        expect![[r#"
            note untrusted-key user permissions.allow
        "#]],
    );
}

#[test]
fn a_variable_is_found_only_where_no_shell_expands_it() {
    let settings = r#"{
        "env": {"A": "${HOME}/a", "B": "5$"}, "apiKeyHelper": "echo ${A}",
        "permissions": {"allow": ["Bash(echo ${A})"], "deny": ["Read(${HOME}/.ssh/**)"]}
    }"#;
    check(
        &[(USER, settings)],
        expect![[r#"
            warning unexpanded-variable user env.A
            warning unexpanded-variable user permissions.deny.0
        "#]],
    );
}

#[test]
fn a_list_saved_as_a_string_is_named() {
    check(
        &[(USER, r#"{"permissions": {"deny": "['WebFetch']"}, "env": {"A": "[1]"}}"#)],
        expect![[r#"
            error list-as-string user permissions.deny
        "#]],
    );
}

#[test]
fn secrets_are_found_by_who_can_read_them() {
    let token = format!(r#"{{"env": {{"API_TOKEN": "{SECRET}", "B_TOKEN": "your-token-1"}}}}"#);
    let rule = format!(r#"{{"permissions": {{"allow": ["Bash(TOKEN={SECRET} ./ship)"]}}}}"#);
    let sandbox = machine(&[(USER, &rule), (PROJECT, &token), (LOCAL, &token)]);
    sandbox.chmod(USER, 0o600);
    expect![[r#"
        warning secret-in-rule user permissions.allow.0
        warning committed-secret project env.API_TOKEN
        warning readable-secrets local
    "#]]
    .assert_eq(&findings_of(&sandbox, &["claude", "check"]));

    sandbox.write("project/.gitignore", "settings.json").chmod(PROJECT, 0o600);
    git(&sandbox, "init --quiet");
    git(&sandbox, "add .claude/settings.local.json");
    expect![[r#"
        error committed-secret local env.API_TOKEN
        warning secret-in-rule user permissions.allow.0
    "#]]
    .assert_eq(&findings_of(&sandbox, &["claude", "check"]));
}

#[test]
fn an_allow_rule_can_be_repeated_covered_or_overruled() {
    let local = r#"{"permissions": {"allow": [
        "Bash(git log)", "Bash(git:*)", "Bash(git *)", "Bash(git pull && make)",
        "Bash(rm -r out)", "Bash(ls)", "mcp__db__drop", "Bash(npm:*)"
    ]}}"#;
    let project =
        r#"{"permissions": {"deny": ["Bash(rm:*)", "Bash(npm publish)"], "ask": ["mcp__db"]}}"#;
    let user = r#"{"permissions": {"allow": ["Bash(ls)", "Bash(rm:*)"]}}"#;
    check(
        &[(USER, user), (PROJECT, project), (LOCAL, local)],
        expect![[r#"
        warning overruled-rule local permissions.allow.4
        warning overruled-rule local permissions.allow.6
        note overruled-rule user permissions.allow.1
        note covered-rule local permissions.allow.0 (fix: remove it)
        note duplicate-rule local permissions.allow.2 (fix: remove it)
        note duplicate-rule local permissions.allow.5
    "#]],
    );
}

#[test]
fn protection_that_is_dead_is_found() {
    let project = r#"{"model": "claude-sonet-5", "permissions": {
        "allow": ["Bash", "Bash(do echo $f)", "Grep(src/**)"],
        "ask": ["Agent(Plan)", "Bash(docker * rm:*)"],
        "deny": ["Write(a)", "Write(b)", "Edit(b)", "Read(/etc/**)", "Read(../x)", "Read(*.{pem,key})", "Webfetch", "WebFetch(domain:a.example/b)"]},
      "hooks": {"PreToolUse": [
        {"matcher": "bash", "hooks": [{"type": "command", "command": "node ./gone.js", "timeout": 5000}]},
        {"matcher": "Bash(git *)", "hooks": []}, {"matcher": "mcp__db", "hooks": []}, {"matcher": "*.ts", "hooks": []}]}}"#;
    let policy =
        ("etc/claude-code/managed-settings.json", r#"{"permissions": {"deny": ["WebSearch"]}}"#);
    let remote = ("home/.claude/remote-settings.json", r#"{"language": "de"}"#);
    check(
        &[(PROJECT, project), policy, remote],
        expect![[r#"
        warning unknown-model project model
        warning allows-every-command project permissions.allow.0
        warning dead-rule project permissions.ask.0
        warning dead-rule project permissions.ask.1
        warning dead-rule project permissions.deny.0
        warning dead-rule project permissions.deny.3
        warning dead-rule project permissions.deny.4
        warning dead-rule project permissions.deny.5
        warning unknown-tool project permissions.deny.6
        warning dead-rule project permissions.deny.7
        warning dead-matcher project hooks.PreToolUse.0.matcher
        warning missing-script project hooks.PreToolUse.0.hooks.0.command
        warning dead-matcher project hooks.PreToolUse.1.matcher
        warning dead-matcher project hooks.PreToolUse.2.matcher
        warning dead-matcher project hooks.PreToolUse.3.matcher
        warning displaced-policy policy
        note shell-fragment project permissions.allow.1
        note covered-rule project permissions.allow.1
        note dead-rule project permissions.allow.2
        note dead-rule project permissions.deny.1
        note long-timeout project hooks.PreToolUse.0.hooks.0.timeout
        note remote-cache-assumed policy
    "#]],
    );
}

#[test]
fn protection_that_works_is_left_alone() {
    let project = r#"{"model": "claude-opus-9[1m]", "permissions": {
        "allow": ["Bash(git:*)", "Bash(git pull && make)", "Bash(git log > out)", "Bash(find:*)", "Bash(find . -delete)", "Edit", "Edit(src/**)"],
        "deny": ["Read(/src/**)", "Read(//etc/**)", "Grep(pattern:key*)", "NovelTool", "Bash(rm -rf /*:*)"]},
      "hooks": {"PreToolUse": [
        {"matcher": "Edit|Write|NovelTool", "hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/here.sh"}]},
        {"matcher": "mcp__db__.*", "hooks": [{"type": "command", "command": "test -f ./a.sh && ./a.sh", "timeout": 1800}]}]}}"#;
    check(&[(PROJECT, project), ("project/here.sh", "")], expect![[""]]);
}

#[test]
fn another_release_is_mentioned_where_it_differs() {
    let stray = r#"{"PreToolUse": [{"hooks": []}], "permissions": {"deny": ["WebFetch"]}}"#;
    let sandbox = machine(&[(PROJECT, stray), (LOCAL, r#"{"disableWorkflows": null}"#)]);
    expect![[r#"
        error invalid-value local disableWorkflows
        warning misplaced-key project PreToolUse
        warning release-differs project hooks
        note release-differs local
    "#]]
    .assert_eq(&findings_of(&sandbox, &["claude", "check", "--like", "2.1.235"]));

    let sandbox =
        machine(&[(PROJECT, r#"{"permissions": {"deny": ["Bash(a)b"]}, "model": "opus"}"#)])
            .with_oldest_claude();
    expect![[r#"
        warning release-differs project permissions.deny
    "#]]
    .assert_eq(&findings_of(&sandbox, &["claude", "check"]));
    expect![[r#"
        warning release-differs project permissions.deny
    "#]]
    .assert_eq(&findings_of(&sandbox, &["claude", "explain", "permissions.deny"]));
    assert_eq!(findings_of(&sandbox, &["claude", "explain", "model"]), "");
}

#[test]
fn like_takes_any_version_and_says_which_release_it_follows() {
    let mut sandbox = machine(&[]);
    sandbox.env("STRATA_CLAUDE_LIKE", "2.2");
    assert_eq!(sandbox.run(&["claude", "sources", "--json"]).json()["release"], "2.2.0");
    let nearest = sandbox.run(&["hermes", "sources", "--json", "--like", "0.15"]);
    assert_eq!(nearest.json()["release"], "0.13");
    assert!(nearest.stderr.contains("0.13, the nearest known release to 0.15"), "{nearest:?}");
    let exact = sandbox.run(&["claude", "sources", "--json", "--like", "2.1.235"]);
    assert_eq!((exact.json()["release"].as_str(), &*exact.stderr), (Some("2.1.235"), ""));
    sandbox.run(&["claude", "sources", "--like", "new"]).exits(2);
    sandbox.run(&["flowcast", "sources", "--like", "1"]).exits(2);
}

#[test]
fn one_file_is_checked_as_a_layer_and_alone() {
    let staged = r#"{"allowManagedHooksOnly": true, "modle": "opus"}"#;
    let sandbox = machine(&[
        (USER, "{"),
        ("project/staged.json", staged),
        ("project/web/.claude/settings.local.json", staged),
    ]);
    let of = |args: &[&str]| findings_of(&sandbox, &[&["claude", "check"], args].concat());
    expect![[r#"
        warning misspelt-key policy modle
    "#]]
    .assert_eq(&of(&["staged.json", "--layer", "policy"]));
    expect![[r#"
        warning untrusted-key local allowManagedHooksOnly
        warning misspelt-key local modle (fix: rename it to "model")
    "#]]
    .assert_eq(&of(&["web/.claude/settings.local.json"]));
    sandbox.run(&["claude", "check", "staged.json"]).check(expect![[r#"
        --- stderr
        error[unknown-layer]: staged.json could be the file of any layer
          help: give --layer one of user, project, local, policy
        --- exit 2
    "#]]);
    sandbox.run(&["claude", "check", "gone.json", "--layer", "user"]).exits(3);
}

#[test]
fn the_other_apps_are_checked_too() {
    let sandbox = machine(&[
        ("project/.flowcast/providers.json", "{"),
        ("project/new.yaml", "model: [\n"),
        ("home/.hermes/config.yaml", "model: a\n"),
        ("home/.hermes/profiles/work/config.yaml", "model: [\n"),
    ]);
    expect![[r#"
        error syntax project
    "#]]
    .assert_eq(&findings_of(&sandbox, &["flowcast", "check"]));
    sandbox.run(&["hermes", "check"]).exits(0);
    sandbox.run(&["hermes", "check", "--all-profiles"]).exits(1);
    sandbox.run(&["hermes", "check", "new.yaml", "--layer", "user"]).exits(1);
    sandbox.run(&["claude", "check", "--all-profiles"]).exits(2);
}
