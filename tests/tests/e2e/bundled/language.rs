//! The same parts in a manifest of one's own.

use expect_test::expect;
use serde_json::json;

use crate::manifest::{app, get};
use crate::sandbox::Sandbox;

const LAYERS: &str =
    "layer = [{ name = 'user', file = '~/a.toml' }, { name = 'near', file = 'a.toml' }]";

fn declared(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("app/strata.toml", format!("version = 1\nname = 'a'\n{rest}"));
    sandbox
}

#[test]
fn a_wrong_value_costs_what_the_manifest_says_under_either_kind_of_schema() {
    for keys in ["keys = { port = 'count' }", "schema = 'schema.json'"] {
        for (cost, alone, replaced) in [
            ("stop", None, None),
            ("stop-if-used", None, Some(json!({"port": 1}))),
            ("drop", Some(json!({})), Some(json!({"port": 1}))),
            ("keep", Some(json!({"port": "x"})), Some(json!({"port": 1}))),
        ] {
            let sandbox =
                declared(&format!("{LAYERS}\n{keys}\ninvalid = '{cost}'\nunknown = 'drop'"));
            let schema =
                json!({"properties": {"port": {"type": "integer"}}, "additionalProperties": false});
            sandbox
                .write("app/schema.json", schema.to_string())
                .write("home/a.toml", "port = 'x'\nother = 1");
            let shown = || app(&sandbox, "show --json").json().get("effective").cloned();
            assert_eq!(shown(), alone, "{cost} with {keys}");
            sandbox.write("project/a.toml", "port = 1");
            assert_eq!(shown(), replaced, "{cost} with {keys}");
        }
    }
}

#[test]
fn listed_keys_are_a_json_schema_too() {
    let sandbox =
        declared("[keys]\nmode = \"'a' | count: Which.\"\nhosts.'*'.tags = 'list of text'");
    let schema = app(&sandbox, "schema").exits(0).json();
    let tags = json!({"type": "array", "items": {"type": "string"}});
    let mode = json!({"anyOf": [{"enum": ["a"]}, {"type": "integer", "minimum": 0}], "description": "Which."});
    assert_eq!(schema["properties"]["mode"], mode);
    assert_eq!(schema["properties"]["hosts"]["additionalProperties"]["properties"]["tags"], tags);
}

#[test]
fn lists_intersect_in_the_order_of_the_lowest() {
    let sandbox = declared(&format!("{LAYERS}\nmerge = [{{ keys = ['a'], rule = 'intersect' }}]"));
    sandbox
        .write("home/a.toml", "a = [3, {b = 1}, 1, 2]")
        .write("project/a.toml", "a = [1, 4, 3, {b = 1}]");
    assert_eq!(get(&sandbox, "a"), json!([3, {"b": 1}, 1]));
    assert_eq!(get(sandbox.write("project/a.toml", "a = []"), "a"), json!([]));
}

#[test]
fn the_option_beats_the_variable_for_a_profile() {
    let mut sandbox =
        declared("layer = [{ name = 'profile', file = 'a.toml', profile_env = 'A_PROFILE' }]");
    sandbox
        .env("A_PROFILE", "dev")
        .write("project/a.dev.toml", "a = 1")
        .write("project/a.ci.toml", "a = 2");
    assert_eq!([get(&sandbox, "a"), get(&sandbox, "a --profile ci")], [1, 2]);
    app(&sandbox, "get a --profile ../a").exits(2);
}

#[test]
fn mistakes_in_the_new_tables_are_named() {
    let mut said = String::new();
    for rest in [
        "keys = { a = 'txt' }",
        "keys = { a = 1 }",
        "guard = [{ keys = ['a'] }]",
        "guard = [{ keys = ['a'], when = 'runs', default = 1 }]",
        "alias = [{ values = { a = 'b' } }]",
        "allowed = [{ key = 'a', list = 'b', layer = 'policy' }]",
        "layer = [{ name = 'a', file = 'a.toml', beside = 'a' }]",
        "layer = [{ name = 'a', upward = 'a.toml', root_key = 'b' }]",
        "layer = [{ name = 'a', file = 'a.toml', trusted = { key = 'b', value = 'c' } }]",
        "layer = [{ name = 'a', env = 'A_', split = ' ', secret_files = true }]",
    ] {
        let error = &app(&declared(rest), "show --json").exits(3).json()["error"];
        said += &format!("{} {}\n", error["path"], error["message"]).replace('"', "");
    }
    expect![[r#"
        [keys,a] {root}/app/strata.toml:3:14: keys.a: this is not a type
        [keys,a] {root}/app/strata.toml:3:14: keys.a: expected a type, or a table of keys
        [guard,0] {root}/app/strata.toml:3:10: guard[0]: this table does not say what it is
        [guard,0,default] {root}/app/strata.toml:3:51: guard[0].default: this does not go with when
        [alias,0] {root}/app/strata.toml:3:10: alias[0]: values needs the keys that have them
        [allowed,0,layer] {root}/app/strata.toml:3:45: allowed[0].layer: there is no layer called policy
        [layer,0,beside] {root}/app/strata.toml:3:50: layer[0].beside: no file can be beside this
        [layer,0,root_key] {root}/app/strata.toml:3:54: layer[0].root_key: this cannot be used here
        [layer,0,trusted] {root}/app/strata.toml:3:51: layer[0].trusted: the key needs one * for the folder
        [layer,0,secret_files] {root}/app/strata.toml:3:64: layer[0].secret_files: this does not go with split
    "#]].assert_eq(&said);
}
