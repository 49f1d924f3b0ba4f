//! What `claude can`, `hooks` and `mcp` say besides the decisions, which the recorded cases hold.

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
        ("Bash", "pack '(x)'", json!(["Bash(pack '\\(x\\)')"])),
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
    sandbox.run(&["claude", "can", "Bash", "make a"]).check(expect![[r#"
        ask: the folder is not trusted, so what the project's settings allow does not count
          ask  make a
               → no allow rule matches
        rules that do not apply:
          allow  Bash(make *)  project  .claude/settings.json:4:7
                 → the folder is not trusted, so the project's allow rules do not count
        help: start Claude Code here and trust the folder; --trusted shows the answer then
        --- exit 1
    "#]]);
    sandbox.run(&["claude", "can", "--trusted", "Bash", "make a"]).exits(0);
}

#[test]
fn a_dead_path_rule_is_a_near_miss() {
    let sandbox = with_rules(
        &json!({"allow": ["Edit(**)"], "deny": ["Write(keys/**)", "Edit(/keys/**)", "Edit(other/**)"]}),
    );
    sandbox.run(&["claude", "can", "Write", "keys/a"]).check(expect![[r#"
        allow: an allow rule matches
          allow  keys/a  Edit(**)  user  ~/.claude/settings.json:4:7
        rules that do not apply:
          deny  Edit(/keys/**)  user  ~/.claude/settings.json:8:7
                → a leading / counts from the folder of this settings file; write ./
          deny  Write(keys/**)  user  ~/.claude/settings.json:7:7
                → only Read(…) and Edit(…) rules take paths
    "#]]);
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
    for (line, limit) in [
        ("a".repeat(10_001), "10,000"),
        (deep, "200"),
        ("$(".repeat(2000), "200"),
        ("a|".repeat(2000), "1,000"),
        ("rm a;".repeat(300), "256"),
        ("env ".repeat(40) + "curl a", "32"),
    ] {
        let answer = ask(&sandbox, &["Bash", &line, "--mode=bypassPermissions"]);
        assert_eq!(answer["decision"], "unknown");
        assert!(answer["reason"].as_str().unwrap().contains(limit), "{}", answer["reason"]);
    }
}

#[test]
fn a_variable_that_doubles_is_not_followed_for_ever() {
    let line = format!("a=a; {} make $a", "a=$a$a; ".repeat(100));
    assert_eq!(ask(&Sandbox::new(), &["Bash", &line])["decision"], "ask");
}

#[test]
fn each_line_of_input_gets_one_answer() {
    let sandbox = Sandbox::new();
    let input = "\u{FEFF}{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}\r\n\r\nls\n{\"tool_name\":\"Bash\"}";
    sandbox.finish(sandbox.command(&["claude", "can", "-"]), input).check(expect![[r#"
        allow: the command is read-only
        unknown: line 3 is no call; write it like {"tool_name": "Bash", "tool_input": {"command": "ls"}}
        unknown: the call's input lacks its command, path, URL or name
    "#]]);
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
    sandbox.run(&["claude", "hooks", "Stop"]).check(expect![[r#"
        --- stderr
        no hook fits; there are hooks for PermissionRequest, PreToolUse
    "#]]);
}

#[test]
fn each_server_is_listed_with_why_it_is_off() {
    let sandbox = machine(
        USER,
        &json!({"enabledMcpjsonServers": ["docs"], "deniedMcpServers": [{"serverName": "db"}]}),
    );
    let server = json!({"command": "run", "env": {"A_TOKEN": "Zq7Kx7Lm9Pw4Rt8Vb2N"}});
    let local = json!({"mcpServers": {"mine": server}, "disabledMcpServers": ["mine"]});
    let state = json!({"mcpServers": {"docs": server, "db": server, "new": server}, "projects": {sandbox.expand("{root}/project"): local}});
    sandbox.write("home/.claude.json", format!("{state:#}"));
    sandbox.write("project/.mcp.json", format!("{:#}", json!({"mcpServers": {"docs": {"type": "http", "url": "https://a.example/mcp"}, "new": server}})));
    sandbox.run(&["claude", "mcp"]).check(expect![[r#"
        mine  off  local    ~/.claude.json:28:9
              → it is switched off for this project, by disabledMcpServers in ~/.claude.json
        docs  on   project  .mcp.json:3:5
        new   off  project  .mcp.json:7:5
              → it is not approved yet; Claude Code will ask, or list it in enabledMcpjsonServers
        db    off  user     ~/.claude.json:3:5
              → it matches an entry of deniedMcpServers
        docs  off  user     ~/.claude.json:9:5
              → a higher entry has the same name
        new   on   user     ~/.claude.json:15:5
    "#]]);
    assert!(!sandbox.run(&["claude", "mcp", "--json"]).stdout.contains("Zq7Kx7"));

    sandbox.write(
        "etc/claude-code/managed-mcp.json",
        json!({"mcpServers": {"corp": server}}).to_string(),
    );
    let report = sandbox.run(&["claude", "mcp", "--json"]).json();
    let on = report["servers"].as_array().unwrap().iter().filter(|server| server["on"] == true);
    assert_eq!(on.map(|server| &server["name"]).collect::<Vec<_>>(), ["corp"]);

    sandbox.write("project/.mcp.json", "{,}");
    assert!(sandbox.run(&["claude", "mcp"]).stderr.contains(".mcp.json:1:2"));
    assert!(sandbox.run(&["claude", "check"]).exits(1).stdout.contains(".mcp.json:1:2"));
}

#[test]
fn an_empty_config_dir_leaves_the_state_in_the_home() {
    let mut sandbox = Sandbox::new().with_oldest_claude();
    sandbox.write("home/.claude.json", json!({"mcpServers": {"db": {"command": "a"}}}).to_string());
    let listed = sandbox.env("CLAUDE_CONFIG_DIR", "").run(&["claude", "mcp"]);
    assert!(listed.stdout.contains("~/.claude.json"), "{listed}");
}

#[test]
fn a_link_s_parent_is_that_of_the_folder_it_leads_to() {
    let sandbox = with_rules(&json!({"deny": ["Read(~/private/key)"]}));
    sandbox.mkdir("home/private/inner").symlink("project/inner", "{root}/home/private/inner");
    sandbox.symlink("project/note", "inner/../key");
    assert_eq!(ask(&sandbox, &["Read", "note"])["decision"], "deny");
}
