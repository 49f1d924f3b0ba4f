//! `strata app`: an app that a manifest declares.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::{Output, Sandbox};

const ACME: &str = include_str!("../../../examples/acme/strata.toml");
const SCHEMA: &str = include_str!("../../../examples/acme/schema.json");
const USER: &str = "home/.config/acme/config.toml";
const PROJECT: &str = "project/.acme/config.toml";

fn declared(manifest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("app/strata.toml", manifest).write("app/schema.json", SCHEMA);
    sandbox
}

#[track_caller]
pub(crate) fn app(sandbox: &Sandbox, words: &str) -> Output {
    let manifest = sandbox.expand("{root}/app");
    sandbox.run(&["app", &manifest].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

#[track_caller]
pub(crate) fn get(sandbox: &Sandbox, key: &str) -> serde_json::Value {
    app(sandbox, &format!("get {key} --json --reveal")).exits(0).json()
}

#[test]
fn layers_rules_aliases_and_policy_apply() {
    let mut sandbox = declared(ACME);
    sandbox.write(USER, "plugins = ['a']\non_start = 'mine'\nserver.port = 1");
    sandbox.write(PROJECT, "extensions = ['b', 'a']\non_start = 'theirs'\nsandbox = 'off'");
    sandbox.write("etc/acme/policy.d/10.toml", "telemetry = false");
    sandbox.cd("project/deep/er").env("ACME_TELEMETRY", "true");
    assert_eq!(get(&sandbox, "plugins"), json!(["core", "a", "b"]));
    assert_eq!(get(&sandbox, "on_start"), "mine");
    assert_eq!(get(&sandbox, "sandbox"), "ask");
    assert_eq!(get(&sandbox, "telemetry"), false);
    assert_eq!(get(&sandbox, "server.port --set server.port=2"), 2);
    assert!(app(&sandbox, "check").stdout.contains("untrusted-key"));
    sandbox.write("etc/acme/policy.toml", "lock_plugins = true\nplugins = ['audit']");
    assert_eq!(get(&sandbox, "plugins"), json!(["core", "audit"]));
    app(sandbox.write("etc/acme/policy.toml", "lock_plugins = 1"), "show").exits(3);
}

#[test]
fn variables_get_the_schema_s_keys_and_types() {
    let mut sandbox = declared(ACME);
    sandbox.env("ACME_SERVER_MAX_CONNECTIONS", "81").env("ACME_DB_PASS_WORD", "1234");
    sandbox.env("ACME_PLUGINS", "a,b").env("ACME_LOCK_PLUGINS", "False").env("ACME_OTHER", "x");
    assert_eq!(get(&sandbox, "server.maxConnections"), 81);
    assert_eq!(get(&sandbox, "db.pass_word"), "1234");
    assert_eq!(get(&sandbox, "plugins"), json!(["core", "a", "b"]));
    assert_eq!(get(&sandbox, "lock_plugins"), false);
    app(sandbox.env("ACME_SERVER_PORT", "0"), "show").check(expect![[r#"
        --- stderr
        error[schema]: server.port: the value is less than the minimum of 1
          --> $ACME_SERVER_PORT
          help: correct the value
        --- exit 3
    "#]]);
}

#[test]
fn a_layer_that_breaks_the_schema_stops_the_app_and_shows_no_secret() {
    let sandbox = declared(ACME);
    sandbox.write(USER, "db = { url = 'hunter2', pass_wrd = 1 }");
    app(&sandbox, "show").check(expect![[r#"
        --- stderr
        error[unknown-key]: db.pass_wrd: the schema has no such key
          --> ~/.config/acme/config.toml:1:36
          1 | db = { url = '***', pass_wrd = 1 }
            |                                ^
          help: did you mean pass_word?
        --- exit 3
    "#]]);
    let tolerant = declared(&format!("tolerant = true\n{ACME}"));
    tolerant.write(USER, "plugins = [1, 'a']\nserver = { host = 'h', port = 'x' }");
    assert_eq!(get(&tolerant, "server"), json!({"host": "h", "port": 8080}));
    assert_eq!(get(&tolerant, "plugins"), json!(["core", "a"]));
}

#[test]
fn what_is_required_may_come_from_any_layer_or_a_variable() {
    let mut sandbox = declared(
        "version = 1\nname = 'x'\nschema = 'schema.json'\ninterpolate = 'strict'\n\
         layer = [{name = 'user', file = '~/x.yml'}, {name = 'project', file = 'x.json'}]",
    );
    sandbox.env("PORT", "81").write("home/x.yml", "server:\n  port: ${PORT}\n");
    app(&sandbox, "show").check(expect![[r#"
        --- stderr
        error[required]: server.host: the schema requires this key
          help: set it in one of the layers
        --- exit 3
    "#]]);
    app(&sandbox, "set server.host 7 --layer project").exits(0);
    assert_eq!(get(&sandbox, "server"), json!({"port": 81, "host": "7"}));
}

#[test]
fn edits_keep_the_file_obey_the_schema_and_can_be_undone() {
    let sandbox = declared(ACME);
    let before = "[server]\nport = 1 # why\n";
    app(sandbox.write(USER, before), "set server.port 2").exits(0);
    assert_eq!(sandbox.read(USER), "[server]\nport = 2 # why\n");
    app(&sandbox, "set server.port 70000").exits(3);
    app(&sandbox, "set server.prot 1").exits(3);
    app(&sandbox, "undo").exits(0);
    assert_eq!(sandbox.read(USER), before);
}

#[test]
fn system_files_drop_ins_profiles_and_a_file_found_twice() {
    let mut sandbox = declared(
        "version = 1\nname = 'x'\nmerge = [{keys = ['l'], rule = 'append'}]\nlayer = [\n\
         {name = 'system', file = '/etc/x.toml'}, {name = 'site', drop_ins = '/etc/x.d/*.json'},\n\
         {name = 'user', file = '~/x.toml'}, {name = 'project', file = 'x.toml'},\n\
         {name = 'profile', file = 'x.toml', profile_env = 'X_PROFILE'}, {name = 'env', env = 'X'}]",
    );
    sandbox.write("etc/x.toml", "l = [1]").write("etc/x.d/a.json", r#"{"l": [2]}"#);
    sandbox.write("home/x.toml", "l = [3]").write("home/x.dev.toml", "l = [4]");
    sandbox.cd("home").env("X_PROFILE", "dev");
    assert_eq!(app(&sandbox, "show --json").json()["effective"], json!({"l": [1, 2, 3, 4]}));
    app(&sandbox, "set a 1 --layer system").exits(3);
}

#[test]
fn a_mistake_in_a_manifest_is_named_with_its_line_and_a_way_out() {
    let mut said = String::new();
    let bodies = [
        "tolerent = true",
        "secrets = ['a..b']",
        "schema = 'gone.json'",
        "schema = 'ref.json'",
        "[[layer]]\nfile = 'a.toml'",
        "[[layer]]\nname = 'a'",
        "[[layer]]\nname = 'policy'\nenv = 'A'",
        "[[layer]]\nname = 'a'\nfile = 'a.toml'\nenv = 'A'",
        "[[layer]]\nname = 'a'\nfile = 'a.conf'",
        "[[layer]]\nname = 'a'\nfile = []",
        "[[merge]]\nkeys = ['a']\nrule = 'onion'",
        "[[layer]]\nname = 'user'\nenv = 'A'\n[[trust]]\nkeys = ['a']\nonly = ['usr']",
        "[[policy.tier]]\nname = 'a'\nfile = '~/policy.toml'",
        "[[policy.tier]]\nname = 'a'\nurl = 'http://localhost/p.json'",
    ];
    let manifests = bodies.map(|body| format!("version = 1\nname = 'x'\n{body}"));
    for manifest in
        ["name = 'x'", "version = 2\nnew = 1"].into_iter().chain(manifests.iter().map(|it| &**it))
    {
        let sandbox = declared(manifest);
        sandbox.write("app/ref.json", r#"{"$ref": "schema.json"}"#);
        let error = &app(&sandbox, "show --json").exits(3).json()["error"];
        let [message, help] = ["message", "help"].map(|field| error[field].as_str().unwrap());
        said += &format!("{}\n  {help}\n", message.replace("{root}/app/", ""));
    }
    expect![[r#"
        strata.toml:1:1: version: a manifest must name its version
          start it with version = 1
        strata.toml:1:11: version: this strata reads version 1, not 2
          upgrade strata
        strata.toml:3:12: tolerent: no such key
          did you mean "tolerant"?
        strata.toml:3:12: secrets[0]: *** is no key: a name is empty
          correct it
        strata.toml:3:10: schema: no such file
          give the schema's path from the manifest's folder
        ref.json:1:1: Resource 'schema.json' is not present in a registry and retrieving it failed: No base URI is available
          correct the schema; a $ref must stay inside its file
        strata.toml:3:1: layer[0].name: not set
          add it to the manifest
        strata.toml:3:1: layer[0]: this table does not say what it is
          add one of file, config, upward, drop_ins, env, variables, overrides, etcd
        strata.toml:4:8: layer[0].name: this name is taken
          choose another; defaults and policy are kept for their own tables
        strata.toml:6:7: layer[0].env: this does not go with file
          remove one of the two
        strata.toml:5:8: layer[0].file: the file's extension names no format
          add format = "toml", "json" or "yaml"
        strata.toml:5:8: layer[0].file: expected a path, or a list of them
          write the path in quotes
        strata.toml:5:8: merge[0].rule: expected "deep", "keyed", "replace", "union", "append" or "intersect"
          did you mean "union"?
        strata.toml:8:9: trust[0].only[0]: there is no layer called usr
          the layers are: user
        strata.toml:5:8: policy.tier[0].file: a user could move this file
          write an absolute path, such as /etc/acme/policy.toml
        strata.toml:5:7: policy.tier[0].url: policy is fetched over HTTPS only
          start it with https://
    "#]].assert_eq(&said);
}

#[test]
fn the_registry_tier_counts_on_windows_alone() {
    let sandbox = declared(ACME);
    let value = "registry/HKLM/SOFTWARE/Policies/Acme/Settings";
    sandbox
        .write("etc/acme/policy.toml", "server.port = 1")
        .write(value, r#"{"server": {"port": 2}}"#);
    assert_eq!(get(&sandbox, "server.port --platform windows"), 2);
    assert_eq!(get(&sandbox, "server.port --platform linux"), 1);
    sandbox.write(value, r#"{"server": {"port": "two"}}"#);
    app(&sandbox, "get server.port --platform windows").exits(3);
}

#[test]
fn a_variable_at_the_start_of_a_path_is_a_mistake() {
    let sandbox =
        declared("version = 1\nname = 'a'\nlayer = [{name = 'u', file = '$HOME/a.toml'}]");
    assert_eq!(app(&sandbox, "show --json").exits(3).json()["error"]["code"], "bad-manifest");
}

#[test]
fn text_takes_the_type_of_its_key_in_the_schema_or_the_defaults() {
    let mut sandbox = declared(ACME);
    sandbox.env("ACME_TELEMETRY", "0");
    assert_eq!(get(&sandbox, "telemetry"), false);

    let mut sandbox = declared(
        "version = 1\nname = 'a'\ndefaults = {on = false, port = 1, pin = '1'}\n\
         layer = [{name = 'user', file = '~/a.toml'}, {name = 'env', env = 'A_'}]",
    );
    app(&sandbox, "set on yes").exits(0);
    sandbox.env("A_PORT", "081").env("A_PIN", "007");
    assert_eq!(
        ["on", "port", "pin"].map(|key| get(&sandbox, key)),
        [json!(true), json!(81), json!("007")]
    );
}

#[test]
fn an_edit_must_have_the_type_of_a_number_or_boolean_default() {
    let sandbox = declared(
        "version = 1\nname = 'x'\ninterpolate = 'lenient'\nalias = [{from = 'p', to = 'db.port'}]\n\
         defaults = {db.port = 80, debug = false, ports = [1], host = 'a'}\n\
         layer = [{name = 'user', file = '~/x.json'}]",
    );
    app(&sandbox, "set db.port abc").check(expect![[r#"
        --- stderr
        error[invalid-value]: db.port: expected a number, found text
          help: write it like 10 or 0.5
        --- exit 3
    "#]]);
    for words in ["set p abc", r#"set db {"port":[1]}"#, "set debug maybe", "add ports abc"] {
        app(&sandbox, words).exits(3);
    }
    assert!(!sandbox.path("home/x.json").exists());
    for words in ["db.port 81", "db.port ${PORT}", "db.port null", "debug true", "host 7", "b c"] {
        app(&sandbox, &format!("set {words}")).exits(0);
    }
}
