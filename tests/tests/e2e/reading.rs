//! `show`, `get`, `explain` and `sources`, on Claude Code's files.

use expect_test::expect;
use serde_json::{Value, json};
use strata_workload::Size;

use crate::sandbox::Sandbox;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";

#[test]
fn every_origin_of_the_large_workload_points_at_its_value() {
    let sandbox = Sandbox::new();
    strata_workload::write(Size::Large, sandbox.root()).unwrap();
    let report =
        sandbox.run(&["claude", "show", "--json", "--origins", "--reveal"]).exits(0).json();
    let origins = report["origins"].as_array().unwrap();
    assert_eq!(origins.len(), leaves(&report["effective"]));
    assert!(origins.len() > 1500);

    let mut files = std::collections::HashMap::new();
    for origin in origins {
        let lines: &Vec<String> = files.entry(&origin["file"]).or_insert_with(|| {
            let text = sandbox.read(&sandbox.expand(origin["file"].as_str().unwrap()));
            text.lines().map(str::to_owned).collect()
        });
        let [line, column] = ["line", "column"].map(|name| origin[name].as_u64().unwrap() as usize);
        let written: String = lines[line - 1].chars().skip(column - 1).collect();
        let value =
            origin["path"].as_array().unwrap().iter().fold(&report["effective"], |node, step| {
                step.as_str()
                    .map_or_else(|| &node[step.as_u64().unwrap() as usize], |name| &node[name])
            });
        assert_eq!(written.trim_end_matches(','), value.to_string(), "{origin}");
    }
}

fn leaves(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(leaves).sum::<usize>().max(1),
        Value::Object(entries) => entries.values().map(leaves).sum::<usize>().max(1),
        _ => 1,
    }
}

#[test]
fn a_rule_in_a_file_with_a_comment_is_listed_as_lost() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"permissions": {"deny": ["Read(.env)"]}}"#);
    sandbox.write(PROJECT, "{\n  // ours\n  \"permissions\": {\"deny\": [\"Bash(rm:*)\"]}\n}");
    sandbox.run(&["claude", "explain", "permissions.deny"]).check(expect![[r#"
        permissions.deny = ["Read(.env)"]
          Rules for tool calls that are refused; these beat the other rules
          lists are joined across layers, without repeats
          merged   "Read(.env)"  user     ~/.claude/settings.json:1:27
          invalid  "Bash(rm:*)"  project  .claude/settings.json:3:28
                   └ the whole file is ignored: JSON allows no comments
        --- stderr
        error[syntax]: JSON allows no comments
          --> .claude/settings.json:2:3
          2 |   // ***
            |   ^
          cost: the whole file is ignored
          help: remove the comment
    "#]]);
}

#[test]
fn a_file_at_the_repository_root_is_listed_with_the_reason() {
    let mut sandbox = Sandbox::new().with_oldest_claude();
    sandbox.mkdir("project/.git").write(PROJECT, r#"{"model": "opus"}"#);
    sandbox.cd("project/app");
    sandbox.run(&["claude", "explain", "model"]).check(expect![[r#"
        model is not set
          The model that a session starts with, as an alias or a full name
          excluded  "opus"  project  {root}/project/.claude/settings.json:1:11
                    └ Claude Code reads this file only when started in its folder
          → the default is claude-opus-5[1m]
        --- exit 1
    "#]]);
}

#[test]
fn an_excluded_layer_still_shows_what_it_would_set() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"model": "opus"}"#).write(PROJECT, r#"{"model": "haiku"}"#);
    let arguments = ["claude", "--setting-sources", "user", "explain", "model", "--json"];
    let report = sandbox.run(&arguments).exits(0).json();
    let outcomes = report["candidates"].as_array().unwrap().iter();
    let outcomes: Vec<_> =
        outcomes.map(|c| json!([c["layer"], c["value"], c["outcome"]])).collect();
    assert_eq!(json!(outcomes), json!([["user", "opus", "won"], ["project", "haiku", "excluded"]]));
}

#[test]
fn secrets_are_masked_by_name_and_inside_values() {
    let sandbox = Sandbox::new();
    let settings = json!({
        "env": {"API_KEY": "hunter2", "PROXY": "https://me:hunter2@proxy.example"},
        "permissions": {"allow": ["Bash(TOKEN=hunter2 ./ship)"]},
    });
    sandbox.write(USER, settings.to_string());
    sandbox.run(&["claude", "get", "env"]).check(expect![[r#"
        {
          "API_KEY": "***",
          "PROXY": "https://me:***@proxy.example"
        }
        --- stderr
        a secret is masked; --reveal shows it
    "#]]);
    sandbox.run(&["claude", "get", "permissions.allow[0]"]).check(expect![[r#"
        --- stderr
        error[masked-value]: permissions.allow[0] holds a secret, and a script would take its mask for it
          help: add --reveal to get the value
        --- exit 3
    "#]]);
    assert_eq!(sandbox.run(&["claude", "get", "env.API_KEY", "--reveal"]).stdout, "hunter2\n");
}

#[test]
fn a_key_that_is_not_set_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"model": "opus"}"#);
    sandbox.run(&["claude", "get", "modle"]).check(expect![[r#"
        --- stderr
        error[not-set]: modle: not set
          help: did you mean model?
        --- exit 1
    "#]]);
}

#[test]
fn three_thousand_levels_are_merged_shown_and_explained() {
    let sandbox = Sandbox::new().with_oldest_claude();
    let nested = |leaf: &str| r#"{"a":"#.repeat(3000) + leaf + &"}".repeat(3000);
    sandbox.write(USER, nested("1")).write(PROJECT, nested("2"));
    let key = vec!["a"; 3000].join(".");
    assert_eq!(sandbox.run(&["claude", "get", &key]).exits(0).stdout, "2\n");
    assert!(sandbox.run(&["claude", "explain", "a"]).exits(0).stdout.contains("shadowed"));
    sandbox.run(&["claude", "show", "--json", "--origins"]).exits(0);
}

#[test]
fn another_home_can_be_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write(USER, r#"{"model": "opus"}"#)
        .write("other/.claude/settings.json", r#"{"model": "haiku"}"#);
    assert_eq!(sandbox.run(&["claude", "get", "model", "--home", "../other"]).stdout, "haiku\n");
}

#[test]
fn a_regular_expression_of_any_length_is_read() {
    let sandbox = Sandbox::new();
    for alternatives in [510, 400_000] {
        let extract = format!("(a){}", "|b".repeat(alternatives));
        let file = json!({"path": "/a", "mode": "mask", "extract": extract});
        sandbox.write(USER, json!({"sandbox": {"credentials": {"files": [file]}}}).to_string());
        let mode = sandbox.run(&["claude", "get", "sandbox.credentials.files[0].path"]).exits(0);
        assert_eq!(mode.stdout, "/a\n");
    }
}

#[test]
fn origins_that_would_take_quadratic_space_are_refused() {
    let sandbox = Sandbox::new().with_oldest_claude();
    let list = "[".repeat(3000) + &"0,".repeat(1000) + "0" + &"]".repeat(3000);
    sandbox.write(USER, format!(r#"{{"a": {list}}}"#));
    let report = sandbox.run(&["claude", "show", "--json", "--origins"]).exits(3).json();
    assert_eq!(report["error"]["code"], "too-large");
}
