//! `diff`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PROJECT: &str = "project/.claude/settings.json";
const POLICY: &str = "etc/claude-code/managed-settings.json";

pub(crate) fn git(sandbox: &Sandbox, words: &str) {
    let mut git = sandbox.program("git");
    git.env("GIT_CONFIG_NOSYSTEM", "1").args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
    ]);
    git.args(words.split(' ').map(|word| sandbox.expand(word)));
    sandbox.finish(git, "").exits(0);
}

pub(crate) fn commit(sandbox: &Sandbox) {
    ["init -q", "add -A", "commit -q --allow-empty -m settings"]
        .iter()
        .for_each(|words| git(sandbox, words));
}

/// Each changed key, with how it loosens.
#[track_caller]
fn changes(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let report = sandbox.run(&[args, &["--json"]].concat()).exits(0).json();
    let describe = |change: &Value| {
        let names: Vec<_> =
            change["path"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        assert_eq!(change["loosens"], change["reason"].is_string());
        names.join(".")
            + &change["reason"].as_str().map(|how| format!(": {how}")).unwrap_or_default()
    };
    report["changes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn what_loosens_comes_first_with_the_line_of_each_side() {
    let sandbox = Sandbox::new();
    let settings = |model, key, allow: &[&str], deny: &[&str]| {
        format!(
            "{:#}",
            json!({"env": {"API_KEY": key}, "model": model, "permissions": {"allow": allow, "deny": deny}})
        )
    };
    commit(
        sandbox
            .write(PROJECT, settings("opus", "old-s3cret", &["Read"], &["WebFetch", "Read(.env)"])),
    );
    sandbox.run(&["claude", "diff", "--exit-code"]).check(expect![[r#"
        HEAD → now: no change
    "#]]);
    sandbox.write(
        PROJECT,
        settings("haiku", "new-s3cret", &["Read", "Bash(TOKEN=s3cret ./ship)"], &["WebFetch"]),
    );
    sandbox.run(&["claude", "diff", "--rev", "HEAD", "--exit-code"]).check(expect![[r#"
        HEAD → now: 4 changed, 2 looser

        permissions.allow  loosens: an allow rule is gained
          + "Bash(TOKEN=*** ./ship)"  project  .claude/settings.json:9:7

        permissions.deny  loosens: a deny rule is lost
          - "Read(.env)"  project  .claude/settings.json:12:7

        env.API_KEY
          - "***"  project  .claude/settings.json:3:16
          + "***"  project  .claude/settings.json:3:16

        model
          - "opus"   project  .claude/settings.json:5:12
          + "haiku"  project  .claude/settings.json:5:12
        --- exit 1
    "#]]);
    let report = sandbox.run(&["claude", "diff", "--json"]).exits(0);
    assert!(!report.stdout.contains("s3cret"));
    let change = &report.json()["changes"][1];
    assert_eq!(
        [&change["path"], &change["before"], &change["after"]],
        [&json!(["model"]), &json!("opus"), &json!("haiku")]
    );
}

#[test]
fn a_typo_that_voids_a_file_loses_its_protections() {
    let sandbox = Sandbox::new();
    commit(sandbox.write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"]}}"#));
    sandbox.write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"]},}"#);
    sandbox.run(&["claude", "diff"]).check(expect![[r#"
        HEAD → now: 1 changed, 1 looser

        permissions.deny  loosens: a deny rule is lost
          - "WebFetch"  project  .claude/settings.json:1:27
        --- stderr
        error[syntax]: JSON allows no comma after the last entry
          --> .claude/settings.json:1:39
          1 | {"permissions": {"deny": ["***"]},}
            |                                  ^
          cost: the whole file is ignored
          help: remove this comma
    "#]]);
}

#[test]
fn only_a_change_towards_less_protection_loosens() {
    let hook = |command| json!({"type": "command", "command": command});
    let hooks = |groups: Value| json!({"hooks": {"Stop": groups}});
    let cases = [
        (
            hooks(json!([{"hooks": [hook("a"), hook("b")]}])),
            hooks(json!([{"hooks": [hook("a")]}])),
            "hooks.Stop: a hook is lost",
        ),
        (json!({}), json!({"disableAllHooks": true}), "disableAllHooks: hooks are switched off"),
        (json!({"sandbox": {"enabled": true}}), json!({}), "sandbox.enabled: a lock is lost"),
        (
            json!({}),
            json!({"permissions": {"defaultMode": "acceptEdits"}}),
            "permissions.defaultMode: a looser mode",
        ),
        (
            json!({"availableModels": ["opus"]}),
            json!({}),
            "availableModels: an allowlist is widened or lost",
        ),
        (
            json!({}),
            json!({"permissions": {"allow": ["Edit"]}}),
            "permissions.allow: an allow rule is gained",
        ),
    ];
    let sandbox = Sandbox::new();
    let compare = |before: &Value, after: &Value| {
        sandbox
            .write("other/.claude/settings.json", before.to_string())
            .write(PROJECT, after.to_string());
        changes(&sandbox, &["claude", "diff", "--dir", "../other"])
    };
    for (strict, loose, expected) in cases {
        assert_eq!(compare(&strict, &loose), [expected]);
        let key = expected.split(':').next().unwrap();
        let back = if key == "hooks.Stop" { "hooks.Stop: new code runs" } else { key };
        assert_eq!(compare(&loose, &strict), [back]);
    }
    let regrouped = hooks(json!([{"hooks": [hook("b")]}, {"matcher": "", "hooks": [hook("a")]}]));
    assert_eq!(
        compare(&hooks(json!([{"hooks": [hook("a"), hook("b")]}])), &regrouped),
        ["hooks.Stop"]
    );
    let moved = json!({"env": {"ANTHROPIC_BASE_URL": "https://example.com"}});
    assert_eq!(compare(&json!({}), &moved), ["env.ANTHROPIC_BASE_URL: an endpoint is moved"]);
}

#[test]
fn loosening_is_judged_on_what_is_obeyed() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"]}}"#);
    git(&sandbox, "init -q {root}");
    sandbox.write(".gitignore", "/*\n!/project\n");
    git(&sandbox, "add -A");
    git(&sandbox, "commit -q -m settings");
    sandbox
        .write(".gitignore", "/home\n")
        .write(POLICY, r#"{"allowManagedPermissionRulesOnly": true}"#);
    sandbox.write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"], "allow": ["Edit"]}}"#);
    assert_eq!(
        changes(&sandbox, &["claude", "diff"]),
        [
            "permissions.allow",
            "allowManagedPermissionRulesOnly",
            "permissions.deny: a deny rule is lost"
        ]
    );
}

#[test]
fn a_revision_has_its_own_links_and_files_but_shares_those_that_git_ignores() {
    let mut sandbox = Sandbox::new();
    sandbox
        .write("project/.gitignore", "*.local.json\n")
        .write("home/.claude/settings.json", r#"{"theme": "dark"}"#);
    commit(&sandbox);
    sandbox
        .write("project/shared file.json", r#"{"model": "opus"}"#)
        .symlink("project/app/.claude/settings.json", "../../shared file.json");
    sandbox.write("project/.claude/settings.local.json", r#"{"verbose": true}"#);
    commit(&sandbox);
    sandbox.cd("project/app");
    assert_eq!(changes(&sandbox, &["claude", "diff"]), [""; 0]);
    assert_eq!(changes(&sandbox, &["claude", "diff", "--rev", "HEAD~1"]), ["model"]);
    std::fs::remove_file(sandbox.path("project/shared file.json")).unwrap();
    assert_eq!(changes(&sandbox, &["claude", "diff"]), ["model"]);
}

#[test]
fn reading_a_revision_runs_nothing_that_the_repository_configures() {
    let sandbox = Sandbox::new();
    commit(
        sandbox
            .write(PROJECT, r#"{"model": "opus"}"#)
            .write("project/.gitattributes", "* filter=mark diff=mark\n"),
    );
    sandbox
        .script("bin/mark", "touch {root}/ran; cat")
        .write("project/.claude/settings.local.json", "{}");
    for key in [
        "core.fsmonitor",
        "filter.mark.smudge",
        "filter.mark.clean",
        "diff.mark.textconv",
        "core.pager",
    ] {
        git(&sandbox, &format!("config {key} mark"));
    }
    sandbox.write(PROJECT, "{}");
    assert_eq!(changes(&sandbox, &["claude", "diff"]), ["model"]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_baseline_that_does_not_resolve_is_named() {
    let sandbox = Sandbox::new();
    let code = |args: &[&str], status| {
        sandbox.run(&[&["claude", "diff", "--json"], args].concat()).exits(status).json()["error"]["code"].clone()
    };
    assert_eq!(code(&[], 3), "no-repository");
    commit(&sandbox);
    assert_eq!(code(&["--rev", "nowhere"], 3), "unknown-revision");
    assert_eq!(code(&["--rev=--all"], 3), "unknown-revision");
    assert_eq!(code(&["--dir", "nowhere"], 2), "no-folder");
    assert_eq!(code(&["--against", "work"], 2), "no-profiles");
    sandbox.run(&["claude", "diff", "--rev", "HEAD", "--dir", "."]).exits(2);
}

#[test]
fn a_moved_endpoint_loosens_and_a_new_provider_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "home/.flowcast/providers.json",
        r#"{"main": {"apiBase": "https://a.example", "apiKey": "${KEY}"}}"#,
    );
    commit(&sandbox);
    let project =
        r#"{"main": {"apiBase": "https://b.example"}, "new": {"apiBase": "https://c.example"}}"#;
    sandbox.write("project/.flowcast/providers.json", project);
    assert_eq!(
        changes(&sandbox, &["flowcast", "diff"]),
        ["providers.main.apiBase: an endpoint is moved", "providers.new.apiBase"]
    );
}

#[test]
fn two_profiles_of_hermes_are_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/config.yaml", "approvals:\n  mode: off\nmax_turns: 5\n");
    sandbox.write("home/.hermes/profiles/work/config.yaml", "terminal:\n  backend: docker\n");
    sandbox.run(&["hermes", "diff", "--against", "work"]).check(expect![[r#"
        work → now: 3 changed, 2 looser

        terminal.backend  loosens: commands run on this machine
          - "docker"  user      ~/.hermes/profiles/work/config.yaml:2:12
          + "local"   defaults  built in

        approvals.mode  loosens: a looser mode
          - "manual"  defaults  built in
          + false     user      ~/.hermes/config.yaml:2:9

        agent.max_turns
          - 90  defaults  built in
          + 5   user      ~/.hermes/config.yaml:3:12
    "#]]);
    sandbox.run(&["hermes", "diff", "--against", "play"]).exits(3);
    commit(&sandbox);
    assert!(
        sandbox
            .run(&["hermes", "diff"])
            .exits(0)
            .stderr
            .contains("reads no file of this repository")
    );
    sandbox.run(&["hermes", "diff", "--dir", "{root}/home"]).check(expect![[r#"
        {root}/home → now: no change
        --- stderr
        note[same-sides]: both sides read the same files
    "#]]);
}

#[test]
fn an_upgrade_is_shown_from_the_older_release_to_the_newer() {
    let sandbox = Sandbox::new().with_oldest_claude();
    sandbox
        .write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"]}, "hooks": {"PreToolUse": 1}}"#);
    let report = |args: &[&str]| {
        sandbox.run(&[&["claude", "diff", "--json"], args].concat()).exits(0).json()
    };
    let upgrade = report(&["--against-release", "2.1.358"]);
    assert_eq!([&upgrade["before"], &upgrade["after"]], ["2.1.235", "2.1.358"]);
    assert_eq!(upgrade, report(&["--like", "2.1.358", "--against-release", "2.1.235"]));
    assert!(
        changes(&sandbox, &["claude", "diff", "--against-release", "latest"])
            .contains(&"permissions.deny: a deny rule is lost".to_owned())
    );
}

#[test]
fn a_file_that_a_partial_clone_lacks_is_an_error_and_is_not_fetched() {
    let mut sandbox = Sandbox::new();
    commit(sandbox.write(PROJECT, r#"{"permissions": {"deny": ["WebFetch"]}}"#));
    commit(sandbox.write(PROJECT, "{}"));
    git(&sandbox, "config uploadpack.allowFilter true");
    git(&sandbox, "clone -q --filter=blob:none file://{root}/project {root}/clone");
    let report =
        sandbox.cd("clone").run(&["claude", "diff", "--rev", "HEAD~1", "--json"]).exits(3).json();
    assert_eq!(report["error"]["code"], "incomplete-revision");
}

#[test]
fn a_folder_that_the_revision_lacks_does_not_hide_the_one_that_it_has() {
    let sandbox = Sandbox::new();
    commit(sandbox.write("project/.flowx/providers.json", r#"{"main": {"model": "a"}}"#));
    sandbox.write("project/.flowcast/providers.json", r#"{"main": {"model": "a"}}"#);
    assert_eq!(changes(&sandbox, &["flowcast", "diff"]), [""; 0]);
}
