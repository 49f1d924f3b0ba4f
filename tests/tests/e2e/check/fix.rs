//! `check --fix`.

use expect_test::expect;

use super::{LOCAL, PROJECT, USER, findings_of, git, machine};

const REPEATS: &str = "{\r\n\t\"Theme\": \"dark\",\r\n\t\"permissions\": {\"allow\": [\r\n\
    \t\t\"Bash(ls)\",\r\n\t\t\"Bash(git:*)\",\r\n\t\t\"Bash(ls)\",\r\n\t\t\"Bash(git log)\"\r\n\t]}\r\n}";

#[test]
fn fixes_keep_every_other_byte_and_can_be_undone() {
    let sandbox = machine(&[(LOCAL, REPEATS)]);
    sandbox.run(&["claude", "check", "--fix", "--dry-run"]).exits(0);
    assert_eq!(sandbox.read(LOCAL), REPEATS);

    sandbox.run(&["claude", "check", "--fix"]).check(expect![[r#"
        fixed: 3; `undo` takes this back
          .claude/settings.local.json:2:2  Theme                 rename it to "theme"
          .claude/settings.local.json:6:3  permissions.allow[2]  remove it
          .claude/settings.local.json:7:3  permissions.allow[3]  remove it

        no problems (files checked: 1)
    "#]]);
    let removed = ",\r\n\t\t\"Bash(ls)\",\r\n\t\t\"Bash(git log)\"";
    assert_eq!(sandbox.read(LOCAL), REPEATS.replace("Theme", "theme").replace(removed, ""));

    sandbox.run(&["claude", "undo"]).exits(0);
    assert_eq!(sandbox.read(LOCAL), REPEATS);
}

#[test]
fn no_rule_is_removed_from_a_shared_file() {
    let sandbox = machine(&[(PROJECT, REPEATS), (LOCAL, REPEATS)]);
    git(&sandbox, "init --quiet");
    git(&sandbox, "add .claude/settings.local.json");
    sandbox.run(&["claude", "check", "--fix"]).exits(0);
    for file in [PROJECT, LOCAL] {
        assert_eq!(sandbox.read(file), REPEATS.replace("Theme", "theme"));
    }
}

#[test]
fn no_fix_widens_a_permission() {
    for settings in [
        r#"{"permisions": {"allow": ["Bash"]}}"#,
        r#"{"permissions": {"allow": "[\"Bash\"]"}}"#,
        r#"{"defaultMode": "bypassPermissions"}"#,
        r#"{"verbose": "true", "permissions": {"allow": ["Bash"]}}"#,
        r#"{"disableAllHoks": true}"#,
    ] {
        // A higher layer that hides the widening here does not make it safe elsewhere.
        let sandbox =
            machine(&[(USER, settings), (LOCAL, r#"{"permissions": {"defaultMode": "plan"}}"#)]);
        let report = sandbox.run(&["claude", "check", "--fix", "--json"]).json();
        assert_ne!(report["diagnostics"], serde_json::json!([]), "{settings}");
        assert_eq!(sandbox.read(USER), settings);
    }
}

#[test]
fn a_fix_can_bring_a_restriction_back() {
    let sandbox = machine(&[
        (PROJECT, r#"{"deny": ["WebFetch"], "permissions": {}}"#),
        (USER, r#"{"verbose": "true", "permissions": {"ask": "[\"Bash\"]"}}"#),
    ]);
    sandbox.run(&["claude", "check", "--fix"]).exits(0);
    assert_eq!(findings_of(&sandbox, &["claude", "check"]), "");
    expect![[r#"
        {"permissions": {"deny": ["WebFetch"]}}
        {"verbose": true, "permissions": {"ask": ["Bash"]}}"#]]
    .assert_eq(&[sandbox.read(PROJECT), sandbox.read(USER)].join("\n"));
}

#[test]
fn named_files_are_mended_in_place_as_one_edit() {
    let names = ["project/a.json", "project/b.json"];
    let sandbox = machine(&names.map(|name| (name, r#"{"Theme": "dark"}"#)));
    sandbox.run(&["claude", "check", "a.json", "b.json", "--layer", "user", "--fix"]).exits(0);
    assert_eq!(names.map(|name| sandbox.read(name)), [r#"{"theme": "dark"}"#; 2]);
    assert!(!sandbox.path(USER).exists());
    sandbox.run(&["claude", "undo"]).exits(0);
    assert_eq!(names.map(|name| sandbox.read(name)), [r#"{"Theme": "dark"}"#; 2]);
}

#[test]
fn findings_that_are_too_many_to_list_are_fixed_in_the_same_run() {
    let allowing = |rules: &str| format!(r#"{{"permissions": {{"allow": [{rules}]}}}}"#);
    let sandbox = machine(&[(LOCAL, &allowing(&[r#""Read""#; 10_000].join(", ")))]);
    sandbox.run(&["claude", "check", "--fix"]).exits(0);
    assert_eq!(sandbox.read(LOCAL), allowing(r#""Read""#));
}
