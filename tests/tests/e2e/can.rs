//! What `claude can` and `claude hooks` say besides the decisions, which the recorded cases hold.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";

fn machine(file: &str, settings: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(file, format!("{settings:#}"));
    sandbox
}

fn with_rules(permissions: &Value) -> Sandbox {
    machine(USER, &json!({ "permissions": permissions }))
}

#[track_caller]
fn ask(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[&["claude", "can", "--json"], args].concat()).json()
}

#[test]
fn each_part_has_its_rule_and_line() {
    let sandbox = with_rules(&json!({"allow": ["Bash(make *)"], "deny": ["Read(.env)"]}));
    let answer =
        sandbox.run(&["claude", "can", "--json", "Bash", "make a && cat .env"]).exits(1).json();
    assert_eq!(answer["decision"], "deny");
    let parts = answer["parts"].as_array().unwrap();
    let rules: Vec<_> = parts
        .iter()
        .map(|part| json!([part["text"], part["rule"]["value"], part["rule"]["line"]]))
        .collect();
    assert_eq!(
        json!(rules),
        json!([["make a", "Bash(make *)", 4], ["cat .env", null, null], [".env", "Read(.env)", 7]])
    );
    sandbox.run(&["claude", "can", "Bash", "make a"]).exits(0);
}

#[test]
fn an_offered_rule_allows_the_call() {
    for (tool, input, wanted) in [
        ("Bash", "CI=1 make a | pack (x)", json!(["Bash(CI=1 make a | pack \\(x\\))"])),
        (
            "Bash",
            "CI=1 make a | pack *.o > out/log",
            json!(["Bash(make a)", "Bash(pack *.o:*)", "Edit(./out/log)"]),
        ),
        ("Bash", "make $TARGET", json!(["Bash(make $TARGET)"])),
        ("Write", "app/[id]/a.ts", json!(["Edit(./app/[[]id]/a.ts)"])),
        ("Read", "~/notes/a.md", json!(["Read(~/notes/a.md)"])),
        ("WebFetch", "https://a.example/b", json!(["WebFetch(domain:a.example)"])),
        ("mcp__db__query", "{}", json!(["mcp__db__query"])),
    ] {
        assert_eq!(ask(&Sandbox::new(), &[tool, input])["remedy"]["rules"], wanted);
        assert_eq!(
            ask(&with_rules(&json!({ "allow": wanted })), &[tool, input])["decision"],
            "allow"
        );
    }
}

#[test]
fn no_rule_is_offered_where_none_helps() {
    let sandbox = with_rules(&json!({"ask": ["Bash(git push:*)"]}));
    for (line, why) in [
        ("git push", "ask rule"),
        ("make &", "background"),
        ("touch .git/x", "protected"),
        ("cd a && git status", "changes folder"),
    ] {
        let remedy = &ask(&sandbox, &["Bash", line])["remedy"];
        assert_eq!(remedy["rules"], json!([]));
        assert!(remedy["help"].as_str().unwrap().contains(why), "{remedy}");
    }
}

#[test]
fn an_untrusted_folder_is_named_as_the_reason() {
    let sandbox = machine(PROJECT, &json!({"permissions": {"allow": ["Bash(make *)"]}}));
    sandbox.run(&["claude", "can", "Bash", "make a"]).check(expect![[""]]);
    sandbox.run(&["claude", "can", "--trusted", "Bash", "make a"]).exits(0);
}

#[test]
fn a_dead_path_rule_is_a_near_miss() {
    let sandbox = with_rules(
        &json!({"allow": ["Edit(**)"], "deny": ["Write(keys/**)", "Edit(/keys/**)", "Edit(other/**)"]}),
    );
    sandbox.run(&["claude", "can", "Write", "keys/a"]).check(expect![[""]]);
}

#[test]
fn what_the_settings_do_not_decide_is_unknown() {
    let sandboxed = machine(
        USER,
        &json!({"sandbox": {"enabled": true}, "permissions": {"deny": ["Bash(curl:*)"]}}),
    );
    assert_eq!(ask(&sandboxed, &["Bash", "make"])["decision"], "unknown");
    assert_eq!(ask(&sandboxed, &["Bash", "curl a"])["decision"], "deny");
    for args in [
        &["Bash", "make", "--mode=auto"][..],
        &["Bash", "make", "--mode=plan"],
        &["Bash", "sort --novel"],
        &["Novel"],
        &["Skill", "absent"],
        &["WebFetch", "a b"],
    ] {
        assert_eq!(ask(&Sandbox::new(), args)["decision"], "unknown", "{args:?}");
    }
}

#[test]
fn a_line_past_a_limit_is_unknown_even_where_all_is_allowed() {
    let sandbox = with_rules(&json!({"allow": ["Bash"], "deny": ["Bash(curl:*)"]}));
    let deep = format!("{}curl a{}", "$(".repeat(2000), ")".repeat(2000));
    for (line, limit) in
        [("a".repeat(10_001), "10,000"), (deep, "200"), ("env ".repeat(40) + "curl a", "32")]
    {
        let answer = ask(&sandbox, &["Bash", &line, "--mode=bypassPermissions"]);
        assert_eq!(answer["decision"], "unknown");
        assert!(answer["reason"].as_str().unwrap().contains(limit), "{}", answer["reason"]);
    }
}

#[test]
fn each_line_of_input_gets_one_answer() {
    let sandbox = Sandbox::new();
    let input = "\u{FEFF}{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}\r\n\r\nls\n{\"tool_name\":\"Bash\"}";
    sandbox.finish(sandbox.command(&["claude", "can", "-"]), input).check(expect![[""]]);
}

#[test]
fn a_call_that_is_miswritten_is_wrong_usage() {
    for args in
        [&["bash", "ls"][..], &["git push"], &["Bash"], &["mcp__a__b", "text"], &["-", "ls"]]
    {
        Sandbox::new().run(&[&["claude", "can"], args].concat()).exits(2);
    }
}

#[test]
fn secrets_and_escapes_in_a_call_are_not_printed() {
    let line = "API_TOKEN=Zq7Kx7Lm9Pw4Rt8Vb2N curl -H 'Authorization: Bearer Zq7Kx7Lm9Pw4Rt8Vb2N' \u{1b}[2J";
    for format in ["--json", "--color=never"] {
        let output = Sandbox::new().run(&["claude", "can", format, "Bash", line]);
        assert!(
            output.stdout.contains("curl")
                && !output.stdout.contains("Zq7Kx7")
                && !output.stdout.contains('\u{1b}'),
            "{output}"
        );
    }
}

#[test]
fn only_the_hooks_that_fit_a_call_are_listed() {
    let group = |matcher: &str, command: &str, condition: Option<&str>| {
        let mut handler = json!({"type": "command", "command": command});
        if let Some(condition) = condition {
            handler["if"] = condition.into();
        }
        json!({"matcher": matcher, "hooks": [handler]})
    };
    let sandbox = machine(
        USER,
        &json!({"hooks": {
            "PreToolUse": [group("Edit, Bash", "a", None), group("^Ba", "a", None), group("Edit", "b", None), group("*", "c", Some("Bash(git *)"))],
            "PermissionRequest": [group("", "d", None)],
        }}),
    );
    let commands = |report: Value| -> Value {
        report["hooks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hook| hook["handler"]["command"].clone())
            .collect()
    };
    assert_eq!(commands(ask(&sandbox, &["Bash", "ls"])), json!(["a"]));
    assert_eq!(commands(ask(&sandbox, &["Bash", "ls && git push"])), json!(["a", "c", "d"]));
    assert_eq!(
        commands(sandbox.run(&["claude", "hooks", "--json", "PreToolUse", "Edit"]).json()),
        json!(["a", "b", "c"])
    );
    sandbox.run(&["claude", "hooks", "Stop"]).check(expect![[""]]);
}
