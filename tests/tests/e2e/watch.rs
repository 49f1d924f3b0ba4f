//! `watch`, for every app.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{ROOT, Sandbox};

const PATIENCE: Duration = Duration::from_secs(40);
const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const MANAGED: &str = "etc/claude-code/managed-settings.json";

/// A running `watch`, which has said that it is ready.
pub(crate) struct Watching<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    lines: Receiver<String>,
    pub(crate) ready: String,
}

impl<'a> Watching<'a> {
    /// In text, standard error is mixed in.
    pub(crate) fn start(sandbox: &'a Sandbox, args: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let errors = if args.contains(&"--json") {
            Stdio::null()
        } else {
            writer.try_clone().unwrap().into()
        };
        let child = crate::sandbox::spawn(
            sandbox.command(args).stdin(Stdio::null()).stdout(writer).stderr(errors),
        );
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        let mut watching = Self { sandbox, child: child.unwrap(), lines, ready: String::new() };
        watching.ready = watching.line();
        watching
    }

    #[track_caller]
    fn line(&self) -> String {
        let line = self.lines.recv_timeout(PATIENCE).expect("a line");
        line.replace(&*self.sandbox.root().to_string_lossy(), ROOT)
    }

    /// The lines up to one that has `last` in it.
    #[track_caller]
    fn until(&self, last: &str) -> String {
        let mut text = String::new();
        while !text.contains(last) {
            text += &(self.line() + "\n");
        }
        text
    }

    /// The lines up to the first of the next event.
    #[track_caller]
    pub(crate) fn next_event(&self) -> String {
        let heading =
            regex::Regex::new(r#"(?m)^(\x1b\[[0-9;]*m)*(changed|rejected|\{"event")"#).unwrap();
        let mut text = String::new();
        while !heading.is_match(&text) {
            text += &(self.line() + "\n");
        }
        text
    }

    /// Saves by rename.
    pub(crate) fn put(&self, name: &str, text: &str) -> &Self {
        self.sandbox.write("staged", text).mkdir(name.rsplit_once('/').unwrap().0);
        fs::rename(self.sandbox.path("staged"), self.sandbox.path(name)).unwrap();
        self
    }

    #[track_caller]
    fn event(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }

    /// Saves, and returns the kind, the layer, the keys and the codes of the event.
    #[track_caller]
    fn save(&self, name: &str, text: &str) -> String {
        let event = self.put(name, text).event();
        let each = |field: &str| event[field].as_array().unwrap().iter();
        let keys = each("changes").map(|change| change["path"].as_array().unwrap().last().unwrap());
        let codes = each("diagnostics").map(|problem| &problem["code"]);
        let words = [&event["event"], &event["layer"]].into_iter().chain(keys).chain(codes);
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn hooked(groups: Value) -> String {
    json!({"hooks": {"ConfigChange": groups}}).to_string()
}

fn hook(command: &str) -> String {
    hooked(json!([{"hooks": [{"type": "command", "command": command}]}]))
}

const WITH_HOOKS: &[&str] = &["claude", "watch", "--json", "--fast", "--run-hooks"];

#[test]
fn an_event_has_each_key_with_its_values_origin_and_uptake() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"model": "sonnet", "env": {"API_TOKEN": "old-secret"}}"#);
    let watching = Watching::start(&sandbox, &["claude", "watch", "--json"]);
    expect![[
        r#"{"event":"ready","epoch":0,"layer":null,"file":null,"changes":[],"diagnostics":[]}"#
    ]]
    .assert_eq(&watching.ready);
    let saved = Instant::now();
    let event = watching.put(USER, "{\n  \"model\": \"opus\"\n}").event();
    assert!(
        saved.elapsed() >= Duration::from_secs(1),
        "without --fast it waits as Claude Code does"
    );
    let file = format!("{ROOT}/{USER}");
    let origin = json!({"layer": "user", "file": file, "line": 2, "column": 12});
    assert_eq!(
        event,
        json!({
            "event": "changed", "epoch": 1, "layer": "user", "file": file, "diagnostics": [],
            "changes": [
                {"path": ["model"], "before": "sonnet", "after": "opus", "origin": origin, "uptake": "restart"},
                {"path": ["env", "API_TOKEN"], "before": "***", "after": null, "origin": null, "uptake": "next-request"},
            ],
        })
    );
}

#[test]
fn the_text_says_what_changed_and_what_was_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"model": "sonnet", "permissions": {"allow": ["Read", "Edit"]}}"#);
    sandbox.write(PROJECT, "{}");
    let watching = Watching::start(&sandbox, &["claude", "watch", "--fast"]);
    let mut text = watching.ready.clone() + "\n";
    text += &watching
        .put(USER, r#"{"model": "opus", "permissions": {"allow": ["Read", "Bash(ls)"]}}"#)
        .until("Bash(ls)");
    text += &watching.put(PROJECT, r#"{"model": "opus"}"#).until("project");
    text += &watching.put(PROJECT, r#"{"model": 5}"#).until("counts again");
    expect![[r#"
        watching claude 2.1.358; files read: 2; Ctrl-C stops
        changed  user  ~/.claude/settings.json
          model              "sonnet" → "opus"  on restart           ~/.claude/settings.json:1:11
          permissions.allow  - "Edit"           on the next request
          permissions.allow  + "Bash(ls)"       on the next request  ~/.claude/settings.json:1:53
        changed  project  .claude/settings.json  no setting in force differs
        rejected  project  .claude/settings.json  the settings stay as they were
        error[invalid-value]: model: expected text, found a number
          --> .claude/settings.json:1:11
          1 | {"model": 5}
            |           ^
          cost: the whole file is ignored
          help: correct the value, or remove it
        note[program-differs]: Claude Code itself keeps no last good copy: it drops this file, its deny rules and hooks too
          help: repair the file, and it counts again
    "#]].assert_eq(&text);
}

#[test]
fn broken_policy_keeps_its_rules_and_a_new_drop_in_folder_is_seen() {
    let sandbox = Sandbox::new();
    sandbox.write(MANAGED, r#"{"permissions": {"deny": ["WebFetch"]}}"#);
    let watching = Watching::start(&sandbox, &["claude", "watch", "--json", "--fast"]);
    assert!(watching.save(MANAGED, "{").starts_with("rejected policy "));
    let drop_in = "etc/claude-code/managed-settings.d/a.json";
    let event = watching.put(drop_in, r#"{"permissions": {"deny": ["Edit"]}}"#).event();
    assert_eq!(
        (&event["file"], &event["changes"][0]["after"]),
        (&json!(format!("{ROOT}/{drop_in}")), &json!(["WebFetch", "Edit"]))
    );
}

#[test]
fn hooks_are_not_run_unless_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, hook("touch ran; exit 2")).write(PROJECT, "{}");
    let watching = Watching::start(&sandbox, &WITH_HOOKS[..4]);
    assert!(watching.ready.contains("hook-not-run"), "{}", watching.ready);
    assert_eq!(watching.save(PROJECT, r#"{"model": "a"}"#), "changed project model");
    assert!(!sandbox.path("project/ran").exists());
}

#[test]
fn a_hook_blocks_by_exit_2_or_by_its_decision_and_in_no_other_way() {
    let sandbox = Sandbox::new();
    let handler = json!({"type": "command", "command": "cat > input; . ./answer", "timeout": 2});
    sandbox.write(USER, hooked(json!([{"hooks": [handler]}]))).write(PROJECT, "{}");
    let watching = Watching::start(&sandbox, WITH_HOOKS);
    let blocked = "blocked project model vetoed program-differs";
    for (turn, (answer, outcome)) in [
        ("exit 2", blocked),
        (r#"echo '{"decision": "block", "reason": "no"}'"#, blocked),
        (r#"echo '{"decision": "block"}'; exit 1"#, blocked),
        (r#"echo '{"continue": false}'"#, "changed project model"),
        ("exit 1", "changed project model veto-undecided"),
        ("sleep 60; exit 2", "changed project model veto-undecided"),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.write("project/answer", answer);
        let settings = format!(r#"{{"model": "m{turn}"}}"#);
        assert_eq!(watching.save(PROJECT, &settings), outcome, "{answer}");
        assert_eq!(sandbox.read(PROJECT), settings);
    }
    let mut input: Value = serde_json::from_str(&sandbox.read("project/input")).unwrap();
    assert!(input["session_id"].take().is_string());
    assert_eq!(
        input,
        json!({
            "session_id": null, "transcript_path": "", "cwd": sandbox.path("project"),
            "hook_event_name": "ConfigChange", "source": "project_settings", "file_path": sandbox.path(PROJECT),
        })
    );
}

#[test]
fn a_hook_can_block_its_removal_but_not_its_arrival_nor_policy() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"env": {"WHO": "me"}}"#).write(PROJECT, "{}").write(MANAGED, "{}");
    let watching = Watching::start(&sandbox, WITH_HOOKS);
    let handler =
        json!({"type": "command", "command": "echo $WHO >> $CLAUDE_PROJECT_DIR/log; exit 2"});
    let settings =
        hooked(json!([{"matcher": "project_settings|policy_settings", "hooks": [handler]}]));
    assert_eq!(watching.save(PROJECT, &settings), "changed project ConfigChange");
    assert_eq!(watching.save(PROJECT, "{}"), "blocked project ConfigChange vetoed program-differs");
    assert_eq!(watching.save(USER, r#"{"env": {"WHO": "you"}}"#), "changed user WHO");
    assert_eq!(watching.save(MANAGED, r#"{"model": "a"}"#), "changed policy model veto-overruled");
    assert_eq!(sandbox.read("project/log"), "me\nyou\n");
}

#[test]
fn equal_handlers_run_once_and_arguments_get_the_project_folder() {
    let sandbox = Sandbox::new();
    let handler = |word: &str, timeout: u32| {
        let args = ["${CLAUDE_PROJECT_DIR}/log", word];
        json!({"type": "command", "command": "${CLAUDE_PROJECT_DIR}/note", "args": args, "timeout": timeout})
    };
    let missed = json!({"matcher": "project, settings", "hooks": [handler("missed", 30)]});
    sandbox
        .script("project/note", r#"echo "$2" >> "$1""#)
        .write(USER, hooked(json!([{"hooks": [handler("$HOME", 30)]}, missed])))
        .write(PROJECT, "{}");
    let listed = json!([handler("$HOME", 31), handler("listed", 30)]);
    sandbox
        .write(MANAGED, hooked(json!([{"matcher": "skills, project_settings", "hooks": listed}])));
    let watching = Watching::start(&sandbox, WITH_HOOKS);
    assert_eq!(watching.save(PROJECT, r#"{"model": "a"}"#), "changed project model");
    let log = sandbox.read("project/log");
    let mut lines = Vec::from_iter(log.lines());
    lines.sort_unstable();
    assert_eq!(lines, ["$HOME", "listed"]);
}

#[test]
fn a_hook_that_policy_locks_out_is_not_run() {
    let sandbox = Sandbox::new();
    sandbox
        .write(USER, hook("exit 2"))
        .write(PROJECT, "{}")
        .write(MANAGED, r#"{"allowManagedHooksOnly": true}"#);
    let watching = Watching::start(&sandbox, WITH_HOOKS);
    assert_eq!(watching.save(PROJECT, r#"{"model": "a"}"#), "changed project model");
}

#[test]
fn files_that_do_not_count_give_no_event() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{}").write(PROJECT, "{}").write("project/flags.json", "{}");
    let args =
        ["claude", "watch", "--json", "--fast", "--setting-sources=user", "--settings=flags.json"];
    let watching = Watching::start(&sandbox, &args);
    assert!(watching.ready.contains("not-watched"));
    watching.put(PROJECT, "{").put("project/flags.json", r#"{"model": "a"}"#);
    assert_eq!(watching.save(USER, r#"{"model": "b"}"#), "changed user model");
}

#[test]
fn exec_gets_each_adopted_event_and_may_fail() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{}");
    let args = ["claude", "watch", "--fast", "--poll=20", "--exec", "cat >> events; exit 1"];
    let watching = Watching::start(&sandbox, &args);
    watching.put(USER, "{").until("rejected");
    watching.put(USER, r#"{"model": "a"}"#).until("exec-failed");
    let event: Value = serde_json::from_str(&sandbox.read("project/events")).unwrap();
    assert_eq!((&event["event"], &event["changes"][0]["after"]), (&json!("changed"), &json!("a")));
}

#[test]
fn changes_that_a_slow_command_crowds_out_are_said_to_be_missed() {
    let sandbox = Sandbox::new();
    let hooks =
        json!({"ConfigChange": [{"hooks": [{"type": "command", "command": "echo >> seen"}]}]});
    sandbox.write(USER, json!({"hooks": hooks}).to_string()).write(PROJECT, "{}");
    sandbox.write("project/seen", "").write("project/hold", "");
    let slow = "while [ -e hold ]; do sleep 0.05; done";
    let watching =
        Watching::start(&sandbox, &["claude", "watch", "--fast", "--run-hooks", "--exec", slow]);
    // More than the 64 that can wait. The hook tells when the watcher has come to each.
    for count in 1..=70 {
        watching.put(PROJECT, &json!({"model": count.to_string()}).to_string());
        crate::flowcast::eventually("the hook runs", || {
            sandbox.read("project/seen").len() >= count
        });
    }
    fs::remove_file(sandbox.path("project/hold")).unwrap();
    watching.until("warning[events-missed]");
}

#[test]
fn it_ends_quietly_when_its_reader_does() {
    let sandbox = Sandbox::new();
    let mut shell = sandbox.program("sh");
    let script = r#"{ "$0" --root .. claude watch --json; echo "exit $?" >&2; } | head -n 1"#;
    shell.args(["-c", script]).arg(sandbox.binary());
    assert_eq!(sandbox.finish(shell, "").stderr, "exit 0\n");
}

#[test]
fn a_hermes_home_is_followed_through_its_variables_and_its_profile() {
    let sandbox = Sandbox::new();
    let (config, dotenv) = ("home/.hermes/config.yaml", "home/.hermes/.env");
    sandbox.write(config, "terminal:\n  cwd: ${PLACE}\n").write(dotenv, "PLACE=/a\n");
    sandbox.write("home/.hermes/profiles/work/config.yaml", "terminal:\n  cwd: /work\n");
    let watching = Watching::start(&sandbox, &["hermes", "watch", "--json"]);
    assert_eq!(watching.save(dotenv, "PLACE=/b\n"), "changed dotenv cwd");
    assert_eq!(watching.save(config, "terminal: [\n"), "rejected user syntax program-differs");
    assert_eq!(watching.save(config, "terminal:\n  cwd: /c\n"), "changed user cwd");
    assert_eq!(watching.save("home/.hermes/active_profile", "work\n"), "changed user cwd");
    assert_eq!(
        watching.save("home/.hermes/profiles/work/config.yaml", "terminal:\n  cwd: /d\n"),
        "changed user cwd"
    );
}

#[test]
fn flowcast_follows_whichever_file_comes_first() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.flowcast/agents.yaml", "a:\n  executor: claude\n  model: one\n");
    let watching = Watching::start(&sandbox, &["flowcast", "watch", "--json"]);
    let first = "project/.flowcast/agents.json";
    assert_eq!(
        watching.save(first, r#"{"a": {"executor": "claude", "model": "two"}}"#),
        "changed project model"
    );
    fs::remove_file(sandbox.path(first)).unwrap();
    assert_eq!(watching.event()["changes"][0]["after"], "one");
}

#[test]
fn a_rejected_hermes_file_is_not_said_to_have_left_the_defaults_in_force() {
    let (sandbox, config) = (Sandbox::new(), "home/.hermes/config.yaml");
    sandbox.write(config, "model: a\n");
    let watching = Watching::start(&sandbox, &["hermes", "watch"]);
    sandbox.write(config, "model: b\n");
    let changed = watching.until("→");
    sandbox.write(config, "model: b: c\n");
    expect![[r#"
        changed  user  ~/.hermes/config.yaml
          model  "a" → "b"  ~/.hermes/config.yaml:1:8
        rejected  user  ~/.hermes/config.yaml  the settings stay as they were
        error[syntax]: a `:` cannot start a value here
          --> ~/.hermes/config.yaml:1:9
          1 | model: ***
            |        ^
          cost: the whole file is ignored
          help: quote text that holds `: `, or check this line's indentation
        note[program-differs]: a Hermes that starts now ignores this file, and runs on defaults
    "#]]
    .assert_eq(&(changed + &watching.until("note[")));
}
