//! `set`, `unset`, `add`, `remove` and `undo`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::Instant;

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const POLICY: &str = "etc/claude-code/managed-settings.json";

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn codes(report: &Value) -> Vec<&str> {
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["code"].as_str().unwrap())
        .collect()
}

#[test]
fn each_verb_changes_its_key_and_undo_goes_back_to_the_first_byte() {
    let sandbox = Sandbox::new();
    let original = "\u{FEFF}{\r\n\t\"odd\": 1.50,\r\n\t\"model\": \"opus\"\r\n}";
    sandbox.write(USER, original);
    sandbox.run(&["claude", "set", "env.PORT", "8080"]).check(expect![[r#"
        set env.PORT = "8080"
          changed  user  ~/.claude/settings.json
    "#]]);
    sandbox.run(&["claude", "add", "permissions.deny", "Bash(rm *)"]).check(expect![[r#"
        added "Bash(rm *)" to permissions.deny
          changed  user  ~/.claude/settings.json
    "#]]);
    sandbox.run(&["claude", "add", "permissions.deny", "Bash(rm *)"]).check(expect![[r#"
        no change: permissions.deny already has "Bash(rm *)"
    "#]]);
    sandbox.run(&["claude", "remove", "permissions.deny", "Bash(rm *)"]).check(expect![[r#"
        removed "Bash(rm *)" from permissions.deny
          changed  user  ~/.claude/settings.json
    "#]]);
    sandbox.run(&["claude", "unset", "model"]).check(expect![[r#"
        unset model
          changed  user  ~/.claude/settings.json
    "#]]);
    assert_eq!(
        sandbox.read(USER),
        "\u{FEFF}{\r\n\t\"odd\": 1.50,\r\n\t\"env\": {\r\n\t\t\"PORT\": \"8080\"\r\n\t},\r\n\t\"permissions\": {\r\n\t\t\"deny\": []\r\n\t}\r\n}"
    );
    for _ in 0..4 {
        sandbox.run(&["claude", "undo"]).exits(0);
    }
    assert_eq!(sandbox.read(USER), original);
    sandbox.run(&["claude", "undo"]).check(expect![[r#"
        --- stderr
        error[nothing-to-undo]: there is no edit to take back
          help: edits are kept for 7 days, and taken back in a folder that reads their files
        --- exit 3
    "#]]);
}

#[test]
fn a_value_is_typed_by_the_schema_then_as_json_unless_it_is_forced_to_be_text() {
    let sandbox = Sandbox::new();
    for words in [
        &["model", "5"][..],
        &["cleanupPeriodDays", "5"],
        &["a", "-1"],
        &["b", "[1]"],
        &["c", "off"],
        &["d", "true", "--string"],
    ] {
        sandbox.run(&[&["claude", "set"], words].concat()).exits(0);
    }
    let written: Value = serde_json::from_str(&sandbox.read(USER)).unwrap();
    assert_eq!(
        written,
        json!({"model": "5", "cleanupPeriodDays": 5, "a": -1, "b": [1], "c": "off", "d": "true"})
    );
}

#[test]
fn a_dry_run_prints_a_masked_diff_and_touches_nothing() {
    let sandbox = Sandbox::new();
    let original = "{\n  \"env\": {\n    \"API_KEY\": \"old-s3cret\"\n  }\n}\n";
    sandbox.write(USER, original);
    sandbox.run(&["claude", "set", "env.API_KEY", "new-s3cret", "--dry-run"]).check(expect![[r#"
        --- ~/.claude/settings.json
        +++ ~/.claude/settings.json
        @@ -1,5 +1,5 @@
         {
           "env": {
        -    "API_KEY": "***"
        +    "API_KEY": "***"
           }
         }
        --- stderr
        dry run: nothing was written
    "#]]);
    let report = sandbox.run(&[
        "claude",
        "set",
        "env.API_KEY",
        "new-s3cret",
        "--dry-run",
        "--layer",
        "local",
        "--json",
    ]);
    assert!(!report.stdout.contains("s3cret"), "{}", report.stdout);
    assert_eq!(report.json()["files"], json!(["{root}/project/.claude/settings.local.json"]));
    assert_eq!(sandbox.read(USER), original);
    assert_eq!(
        (names(&sandbox, "home"), names(&sandbox, "project")),
        (vec![".claude".to_owned()], vec![])
    );
}

#[test]
fn an_edit_that_has_no_effect_says_why() {
    let sandbox = Sandbox::new().with_oldest_claude();
    sandbox
        .write(PROJECT, "{\n  \"model\": \"opus\",\n  \"permissions\": {\"allow\": [\"Read\"]}\n}");
    sandbox.write(POLICY, r#"{"availableModels": ["opus"]}"#);
    sandbox.run(&["claude", "set", "model", "haiku"]).check(expect![[r#"
        set model = "haiku"
          created  user  ~/.claude/settings.json
        --- stderr
        warning[overridden]: model: saved, but overridden by .claude/settings.json:2 (project)
          --> .claude/settings.json:2:12
          2 |   "model": "opus",
            |            ^
          help: `explain model` lists every candidate
    "#]]);
    sandbox.run(&["claude", "add", "availableModels", "haiku"]).check(expect![[r#"
        added "haiku" to availableModels
          changed  user  ~/.claude/settings.json
        --- stderr
        warning[pinned]: availableModels: saved, but pinned by policy at {root}/etc/claude-code/managed-settings.json:1
          --> {root}/etc/claude-code/managed-settings.json:1:22
          1 | {"availableModels": ["opus"]}
            |                      ^
          help: only an administrator can change this key
    "#]]);
    sandbox.run(&["claude", "remove", "permissions.allow", "Read"]).check(expect![[r#"
        no change: permissions.allow does not have "Read" in this layer
        --- stderr
        warning[still-set]: permissions.allow: still set by project at .claude/settings.json:3
          --> .claude/settings.json:3:29
          3 |   "permissions": {"allow": ["Read"]}
            |                             ^
    "#]]);
    let notes = |args: &[&str]| {
        codes(&sandbox.run(&[&["claude", "--json"], args].concat()).exits(0).json()).join(" ")
    };
    assert_eq!(notes(&["set", "theme", "dark", "--setting-sources", "project"]), "not-read");
    assert_eq!(notes(&["set", "allowManagedHooksOnly", "true"]), "not-read");
    assert_eq!(notes(&["set", "efortLevel", "high"]), "misspelt-key");
    assert_eq!(notes(&["set", "permissions.allow", "[]"]), "joined");
    assert_eq!(notes(&["add", "permissions.allow", "Read"]), "");
    assert_eq!(notes(&["set", "model", "sonnet", "--layer", "local"]), "model-overruled");
    assert_eq!(notes(&["set", "model", "opus", "--layer", "local"]), "");
    assert_eq!(notes(&["set", "model", "best", "--dry-run"]), "overridden");
}

#[test]
fn a_refusal_exits_with_3_and_changes_no_byte() {
    let fine = br#"{"model": "opus"}"#.as_slice();
    let cases: [(&[u8], &[&str], &str); 9] = [
        (fine, &["set", "model", "x", "--layer", "policy"], "not-editable"),
        (fine, &["set", "model", "x", "--layer", "flag"], "not-editable"),
        (fine, &["set", "model", "x", "--layer", "usr"], "unknown-layer"),
        (br#"{"model": "opus",}"#, &["set", "theme", "dark"], "syntax"),
        (b"{\"model\": \"\xff\"}", &["set", "theme", "dark"], "encoding"),
        (fine, &["set", "cleanupPeriodDays", "soon"], "invalid-value"),
        (fine, &["set", "theme", "drak"], "invalid-value"),
        (fine, &["set", "env.API_KEY", "***"], "masked-secret"),
        (fine, &["add", "permissions.allow", "Bash(TOKEN=*** ./ship)"], "masked-secret"),
    ];
    for (bytes, args, code) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(USER, bytes);
        let report = sandbox.run(&[&["claude", "--json"], args].concat()).exits(3).json();
        assert_eq!(report["error"]["code"], code, "{args:?}");
        assert_eq!(fs::read(sandbox.path(USER)).unwrap(), bytes);
    }
}

#[test]
fn a_read_only_file_or_folder_is_refused() {
    for (name, mode) in [(USER, 0o444), ("home/.claude", 0o555)] {
        let sandbox = Sandbox::new();
        sandbox.write(USER, "{}").chmod(name, mode);
        sandbox.run(&["claude", "set", "model", "opus", "--dry-run"]).exits(3);
        let report = sandbox.run(&["claude", "set", "model", "opus", "--json"]).exits(3).json();
        assert_eq!(
            (&report["error"]["code"], sandbox.read(USER)),
            (&json!("read-only"), "{}".to_owned())
        );
    }
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[test]
fn a_write_that_runs_out_of_room_leaves_the_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    let original = json!({"padding": "x".repeat(100_000)}).to_string();
    sandbox.write(USER, &original);
    let mut shell = sandbox.program("sh");
    shell.args([
        "-c",
        r#"trap '' XFSZ; ulimit -f 8; exec "$0" --root "$1" claude set model opus --json"#,
    ]);
    shell.arg(sandbox.binary()).arg(sandbox.root());
    assert_eq!(sandbox.finish(shell, "").exits(3).json()["error"]["code"], "disk-full");
    assert_eq!(
        (sandbox.read(USER), names(&sandbox, "home/.claude")),
        (original, vec!["settings.json".to_owned()])
    );
}

#[test]
fn a_chain_of_links_the_mode_and_the_owner_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("dotfiles/real.json", "{ }").chmod("dotfiles/real.json", 0o640);
    sandbox
        .symlink("stow/link.json", "../dotfiles/real.json")
        .symlink(USER, "{root}/stow/link.json");
    sandbox.run(&["claude", "set", "model", "opus"]).exits(0);
    assert!(sandbox.path(USER).is_symlink() && sandbox.path("stow/link.json").is_symlink());
    assert_eq!(sandbox.read("dotfiles/real.json"), r#"{ "model": "opus" }"#);
    assert_eq!(
        (sandbox.mode(USER), names(&sandbox, "dotfiles")),
        (0o640, vec!["real.json".to_owned()])
    );

    // When the tests run as root, this is root editing another user's file.
    let owner =
        || fs::metadata(sandbox.path(USER)).map(|found| (found.uid(), found.gid())).unwrap();
    let before = owner();
    let mut ourselves = std::process::Command::new(sandbox.binary());
    ourselves.env_clear().env("HOME", sandbox.path("home")).current_dir(sandbox.path("project"));
    ourselves.arg("--root").arg(sandbox.root()).args(["claude", "set", "model", "haiku"]);
    sandbox.finish(ourselves, "").exits(0);
    assert_eq!(owner(), before);
}

#[test]
fn a_dangling_link_is_written_through_and_a_loop_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.symlink(USER, "../dotfiles/new.json").symlink(PROJECT, "settings.json");
    sandbox.run(&["claude", "set", "model", "opus"]).exits(0);
    assert_eq!(sandbox.read("home/dotfiles/new.json"), "{\n  \"model\": \"opus\"\n}\n");
    assert_eq!(sandbox.mode(USER), 0o644);
    sandbox.run(&["claude", "undo"]).exits(0);
    assert!(sandbox.path(USER).is_symlink() && !sandbox.path("home/dotfiles").exists());
    sandbox.run(&["claude", "set", "model", "opus", "--layer", "project"]).exits(3);
}

#[test]
fn the_journal_is_private_and_undo_refuses_a_file_that_has_changed() {
    let mut sandbox = Sandbox::new();
    sandbox.env("XDG_STATE_HOME", "{root}/state");
    sandbox.run(&["claude", "set", "env.API_KEY", "s3cret"]).exits(0);
    let entry = format!("state/strata/undo/{}", names(&sandbox, "state/strata/undo")[0]);
    assert_eq!((sandbox.mode("state/strata/undo"), sandbox.mode(&entry)), (0o700, 0o600));
    sandbox.write(USER, "{}");
    sandbox.run(&["claude", "undo"]).check(expect![[r#"
        --- stderr
        error[changed-since]: the file has changed since the last edit, and undoing it would lose that
          --> ~/.claude/settings.json
          help: change it back with `set` or `unset`, or by hand
        --- exit 3
    "#]]);
}

#[test]
fn an_edit_goes_on_without_a_journal_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.local", "");
    let report = sandbox.run(&["claude", "set", "model", "opus", "--json"]).exits(0).json();
    assert_eq!(
        (codes(&report), &report["files"]),
        (vec!["journal"], &json!(["{root}/home/.claude/settings.json"]))
    );
}

#[test]
fn the_local_file_is_created_at_the_root_and_git_ignores_it() {
    let mut sandbox = Sandbox::new();
    sandbox.write("project/.git/info/exclude", "*.log");
    sandbox.cd("project/src");
    sandbox.run(&["claude", "set", "model", "opus", "--layer", "local"]).check(expect![[r#"
        set model = "opus"
          created  local  {root}/project/.claude/settings.local.json
        --- stderr
        note[git-ignore]: git now ignores **/.claude/settings.local.json in this repository
          --> {root}/project/.git/info/exclude
    "#]]);
    assert_eq!(
        sandbox.read("project/.git/info/exclude"),
        "*.log\n**/.claude/settings.local.json\n"
    );
    sandbox.run(&["claude", "undo"]).exits(0);
    assert!(!sandbox.path("project/.claude").exists());

    sandbox.write("project/.git/info/exclude", "").chmod("project/.git/info/exclude", 0o444);
    let report = sandbox
        .run(&["claude", "set", "model", "opus", "--layer", "local", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        (codes(&report), &report["diagnostics"][0]["severity"]),
        (vec!["git-ignore"], &json!("warning"))
    );
    assert!(sandbox.read(LOCAL).contains("opus"));
}

#[test]
fn a_removal_covers_the_local_file_of_the_working_folder() {
    const NEARER: &str = "project/src/.claude/settings.local.json";
    let mut sandbox = Sandbox::new();
    let original = r#"{"permissions": {"allow": ["Read", "Edit"]}}"#;
    sandbox.mkdir("project/.git").write(LOCAL, original).write(NEARER, original);
    sandbox.cd("project/src");
    let remove = ["claude", "remove", "permissions.allow", "Edit", "--layer", "local", "--json"];
    assert_eq!(sandbox.run(&remove).exits(0).json()["files"].as_array().unwrap().len(), 2);
    assert_eq!(
        [LOCAL, NEARER].map(|file| sandbox.read(file)),
        [r#"{"permissions": {"allow": ["Read"]}}"#; 2]
    );
    sandbox.run(&["claude", "undo"]).exits(0);
    assert_eq!([LOCAL, NEARER].map(|file| sandbox.read(file)), [original; 2]);

    sandbox.chmod(NEARER, 0o444);
    assert_eq!(codes(&sandbox.run(&remove).exits(0).json()), ["nearer-local", "still-set"]);
    assert!(!sandbox.read(LOCAL).contains("Edit"));
}

/// The record is synced before the first rename, so a kill leaves it with some of the files still old.
#[test]
fn undo_takes_back_an_edit_that_was_killed_between_its_files() {
    let original = r#"{"Theme": "dark"}"#;
    for not_reached in [&[USER][..], &[LOCAL], &[USER, LOCAL]] {
        let sandbox = Sandbox::new();
        sandbox.write(USER, original).write(LOCAL, original);
        let report = sandbox.run(&["claude", "check", "--fix", "--json"]).exits(0).json();
        assert_eq!(report["files"].as_array().unwrap().len(), 2);
        for file in not_reached {
            sandbox.write(file, original).write(&file.replace("settings", ".strata-staged-"), "{");
        }
        let report = sandbox.run(&["claude", "undo", "--json"]).exits(0).json();
        assert_eq!(report["files"].as_array().unwrap().len(), 2 - not_reached.len());
        assert_eq!([USER, LOCAL].map(|file| sandbox.read(file)), [original; 2]);
        sandbox.run(&["claude", "undo"]).exits(3);
    }
}

#[test]
fn forty_processes_adding_to_one_list_lose_nothing() {
    let sandbox = Sandbox::new();
    let rules: Vec<_> = (10..50).map(|number| format!("Bash(job-{number})")).collect();
    let commands: Vec<_> = rules
        .iter()
        .map(|rule| sandbox.command(&["claude", "add", "permissions.allow", rule]))
        .collect();
    let children: Vec<_> =
        commands.into_iter().map(|mut add| add.stdout(Stdio::null()).spawn().unwrap()).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    let list = sandbox.run(&["claude", "get", "permissions.allow"]).json();
    let mut added: Vec<String> = serde_json::from_value(list).unwrap();
    added.sort();
    assert_eq!((added, names(&sandbox, "home/.claude")), (rules, vec!["settings.json".to_owned()]));
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new() {
    let sandbox = Sandbox::new();
    let text = |round: u32| format!(r#"{{"padding": "{}", "round": {round}}}"#, "x".repeat(50_000));
    let set = |round: u32| sandbox.command(&["claude", "set", "round", &round.to_string()]);
    sandbox.write(USER, text(0));
    let mut seed = 1u32;
    for round in (1..200).step_by(2) {
        // Each write that must succeed also shows how long one takes under the present load.
        let (mut write, start) = (set(round), Instant::now());
        assert!(write.output().unwrap().status.success());
        let whole = start.elapsed();
        assert_eq!(names(&sandbox, "home/.claude"), ["settings.json"]);

        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let mut child = set(round + 1).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * (seed >> 22) / 1024);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(
            [text(round), text(round + 1)].contains(&sandbox.read(USER)),
            "torn in round {round}"
        );
    }
    sandbox.write("home/.claude/.strata-staged-left", "{");
    sandbox.finish(set(0), "").exits(0);
    assert_eq!(names(&sandbox, "home/.claude"), ["settings.json"]);
}
