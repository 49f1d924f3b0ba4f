//! The mistakes that people make in Claude Code's files and on the command line, and what they are told.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const POLICY: &str = "etc/claude-code/managed-settings.json";

fn machine(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, settings) in files {
        sandbox.write(name, settings.to_string());
    }
    sandbox
}

/// The severity, code and help of each diagnostic of `strata claude WORDS… --json`.
#[track_caller]
fn said(sandbox: &Sandbox, words: &[&str]) -> Vec<String> {
    let report = sandbox.run(&[&["claude", "--json"], words].concat()).json();
    let line = |found: &Value| {
        ["severity", "code", "help"].map(|name| found[name].as_str().unwrap_or("-")).join(" ")
    };
    match report["diagnostics"].as_array() {
        Some(all) => all.iter().map(line).collect(),
        None => vec![line(&report["error"])],
    }
}

#[test]
fn explain_finds_the_key_that_was_meant_to_be_this_one() {
    for (settings, key, help) in [
        (
            json!({"permissions": {"denny": ["Bash"]}}),
            "permissions.deny",
            "misspelt-key did you mean \"deny\"?",
        ),
        (
            json!({"permisions": {"deny": ["Bash"]}}),
            "permissions.deny",
            "misspelt-key did you mean \"permissions\"?",
        ),
        (
            json!({"deny": ["Bash"]}),
            "permissions.deny",
            "misplaced-key move it to permissions.deny",
        ),
        (
            json!({"disallowedTools": ["Bash"]}),
            "permissions.deny",
            "misplaced-key move it to permissions.deny",
        ),
        (json!({"ANTHROPIC_MODEL": "opus"}), "env", "misplaced-key move it to env.ANTHROPIC_MODEL"),
        (json!({"modle": "opus"}), "modle", "misspelt-key did you mean \"model\"?"),
    ] {
        let sandbox = machine(&[(USER, settings)]);
        assert_eq!(said(&sandbox, &["explain", key]), [format!("warning {help}")]);
        assert_eq!(said(&sandbox, &["explain", "theme"]), [""; 0]);
    }
}

#[test]
fn a_key_that_lost_its_quotes_or_a_level_gets_the_right_one() {
    let settings = json!({"enabledPlugins": {"lint@acme.dev": true}, "permissions": {"allow": []}});
    let sandbox = machine(&[(USER, settings)]);
    let (typed, quoted) = ("enabledPlugins.lint@acme.dev", r#"'enabledPlugins."lint@acme.dev"'"#);
    assert!(sandbox.run(&["claude", "get", typed]).exits(1).stderr.contains(quoted));
    sandbox.run(&["claude", "unset", typed]).exits(0);
    assert_eq!(
        said(&sandbox, &["set", typed, "false"]),
        [format!("error invalid-value a name with a dot needs quotes, as in {quoted}")]
    );
    let allow = sandbox.run(&["claude", "explain", "allow"]).exits(1);
    assert!(allow.stdout.contains("did you mean permissions.allow?"));
}

#[test]
fn what_a_lock_shuts_out_does_not_pass_for_being_in_force() {
    let policy =
        json!({"allowManagedPermissionRulesOnly": true, "permissions": {"deny": ["Edit"]}});
    let user = json!({"permissions": {"allow": ["Read"], "deny": ["Bash"]}});
    let sandbox = machine(&[(USER, user), (POLICY, policy)]);
    let shown = sandbox.run(&["claude", "show", "permissions.deny"]).stdout;
    assert_eq!(Vec::from_iter(shown.lines().map(|row| row.ends_with("untrusted"))), [true, false]);
    assert_eq!(
        sandbox.run(&["claude", "show", "--json"]).json()["untrusted"],
        json!([["permissions", "allow", 0], ["permissions", "deny", 0]])
    );
    sandbox.run(&["claude", "get", "permissions.allow", "--obeyed"]).check(expect![[r#"
        --- stderr
        error[not-set]: permissions.allow: set, but not obeyed
          help: `explain` names the trust rule
        --- exit 1
    "#]]);
    assert!(!sandbox.run(&["claude", "explain", "permissions.allow"]).stdout.contains("help:"));
}

#[test]
fn a_mode_that_policy_forbids_is_explained_as_forbidden() {
    let sandbox = machine(&[
        (USER, json!({"permissions": {"defaultMode": "bypassPermissions"}})),
        (POLICY, json!({"permissions": {"disableBypassPermissionsMode": "disable"}})),
    ]);
    let report = sandbox.run(&["claude", "explain", "permissions.defaultMode", "--json"]).json();
    let [step] = &report["steps"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(step["text"], "disableBypassPermissionsMode keeps a session out of this mode");
}

#[test]
fn a_misnamed_file_and_a_dangling_link_are_named() {
    for name in ["setting.json", "settings.jsonc", "settings.json.txt", "settings-local.json"] {
        let sandbox = machine(&[(&format!("project/.claude/{name}"), json!({"theme": "dark"}))]);
        assert_eq!(said(&sandbox, &["check"]), ["warning unread-file rename the file"], "{name}");
        assert!(sandbox.run(&["claude", "explain", "theme"]).exits(1).stdout.contains(name));
    }
    let beside = machine(&[(PROJECT, json!({})), ("project/.claude/settings2.json", json!({}))]);
    assert_eq!(said(&beside, &["check"]), [""; 0]);

    let sandbox = machine(&[("home/.claude/settings.local.json", json!({"theme": "dark"}))]);
    sandbox.symlink(USER, "../dotfiles/settings.json");
    assert_eq!(
        said(&sandbox, &["check"]),
        [
            "warning unread-file point the link at the file, or remove it",
            "note unread-file `sources` lists the files that are read here"
        ]
    );
}

#[test]
fn a_folder_called_tilde_does_not_pass_for_the_home() {
    let mut sandbox = Sandbox::new();
    let sources = sandbox.env("CLAUDE_CONFIG_DIR", "~/work").run(&["claude", "sources"]);
    assert!(sources.stdout.contains(" ./~/work/settings.json"), "{}", sources.stdout);
}

#[test]
fn removing_an_item_as_it_is_shown_masked_names_its_index() {
    let rules = json!({"permissions": {"allow": ["Read", "Bash(TOKEN=hunter2 ./ship)"]}});
    assert_eq!(
        said(
            &machine(&[(USER, rules)]),
            &["remove", "permissions.allow", "Bash(TOKEN=*** ./ship)"]
        ),
        ["error masked-secret `unset 'permissions.allow[1]'` removes the first such item"]
    );
}

#[test]
fn json_that_is_taken_for_a_path_is_not_echoed() {
    for text in [r#"'{"env": {"A_TOKEN": "hunter2"}}'"#, r#"{"apiKey": "hunter2""#] {
        let output = Sandbox::new().run(&["claude", "show", "--json", "--settings", text]).exits(3);
        assert!(output.stderr.contains("must start with {"), "{}", output.stderr);
        assert!(!(output.stdout + &output.stderr).contains("hunter2"));
    }
}

#[test]
fn a_cache_that_waits_for_the_server_is_no_warning() {
    let cache =
        json!({"permissions": {"deny": ["Bash"]}, "env": {"HTTPS_PROXY": "http://p.example"}});
    let sandbox = machine(&[("home/.claude/remote-settings.json", cache)]);
    sandbox.run(&["claude", "check", "--deny", "warnings"]).exits(0);
}

#[test]
fn a_verdict_on_a_server_doubts_itself_only_with_cause() {
    let denied = json!([{"serverName": "bad"}, {"serverUrl": "https://bad.example"}]);
    let sandbox = machine(&[(POLICY, json!({"deniedMcpServers": denied}))]);
    let notes = |words: &[&str]| {
        sandbox.run(&[&["claude", "mcp", "--json"], words].concat()).json()["notes"].to_string()
    };
    assert_eq!(notes(&["bad"]), "[]");
    assert!(notes(&["other"]).contains("may differ"));
    assert!(notes(&["other", "--url", "bad.example/mcp"]).contains("lacks a scheme"));
}

#[test]
fn a_broken_policy_is_said_once_to_stop_the_newer_release() {
    let sandbox = Sandbox::new();
    let report = sandbox.write(POLICY, "{,}").run(&["claude", "check"]).exits(1);
    assert_eq!(report.stdout.matches("would not start").count(), 1, "{}", report.stdout);
}

#[test]
fn the_version_as_the_program_prints_it_needs_no_note() {
    let output = Sandbox::new().run(&["claude", "sources", "--like", "2.1.358 (Claude Code)"]);
    assert_eq!((output.stdout.starts_with("claude 2.1.358"), &*output.stderr), (true, ""));
}

#[test]
fn a_verb_without_an_app_gets_a_tip() {
    assert!(Sandbox::new().run(&["check"]).exits(2).stderr.contains("'strata claude check'"));
}

#[test]
fn an_edit_that_a_variable_or_its_own_quotes_defeat_says_so() {
    let mut sandbox = Sandbox::new().with_oldest_claude();
    assert_eq!(said(&sandbox, &["set", "model", "sonnet"]), [""; 0]);
    sandbox.env("ANTHROPIC_MODEL", "haiku");
    assert_eq!(
        said(&sandbox, &["set", "model", "opus"]),
        ["warning model-overruled change or remove what overrules it"]
    );
    sandbox.write(PROJECT, r#"{"model": "sonnet"}"#);
    assert!(!sandbox.run(&["claude", "explain", "model"]).stdout.contains("help:"));
    assert_eq!(
        said(&sandbox, &["add", "permissions.deny", r#"["Bash", "Edit"]"#]),
        ["warning list-as-string remove it, and add its rules one by one"]
    );
}

#[test]
fn an_item_that_two_lists_have_is_not_said_to_have_a_winner() {
    let rules = json!({"permissions": {"deny": ["Bash"]}});
    let sandbox = machine(&[(USER, rules.clone()), (PROJECT, rules)]);
    let text = sandbox.run(&["claude", "explain", "permissions.deny[0]"]).stdout;
    assert!(text.contains("duplicate") && !text.contains("wins"), "{text}");
}
