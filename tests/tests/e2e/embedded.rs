//! The verbs in another program: `examples/embedded`, which has its own app and its own source.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::{Output, Sandbox};
use crate::watch::Watching;

const USER: &str = "home/.acme/config.toml";
const MACHINE: &str = "home/.acme/oak.json";

fn machine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("etc/hostname", "oak\n")
        .write(USER, "port = 80 # mine\nplugins = [\"log\"]\npepper = \"grains-of-paradise\"\n")
        .write(MACHINE, "{\"port\": 81}\n")
        .chmod(USER, 0o600);
    sandbox
}

#[track_caller]
fn config(sandbox: &Sandbox, words: &str) -> Output {
    sandbox.run(&Vec::from_iter(["acme", "config"].into_iter().chain(words.split(' '))))
}

#[test]
fn show_and_explain_read_the_programs_own_source() {
    let sandbox = machine();
    config(&sandbox, "show").check(expect![[r#"
        port        81     machine  ~/.acme/oak.json:1:10
        plugins[0]  "log"  user     ~/.acme/config.toml:2:12
        pepper      "***"  user     ~/.acme/config.toml:3:10
    "#]]);
    config(&sandbox, "explain port").check(expect![[r#"
        port = 81
          Where to listen.
          the highest layer wins
          won       81    machine   ~/.acme/oak.json:1:10
          shadowed  80    user      ~/.acme/config.toml:1:8
                    └ machine overrides it
          shadowed  8080  defaults  <defaults>:1:10
                    └ user overrides it
        help: change it in the machine layer, or remove it there
    "#]]);
    assert_eq!(config(&sandbox, "show --json").json().get("applied"), None);
}

#[test]
fn set_edits_the_programs_own_source_and_undo_takes_it_back() {
    let sandbox = machine();
    config(&sandbox, "set port 443 --layer machine").exits(0);
    assert_eq!(sandbox.read(MACHINE), "{\"port\": 443}\n");
    config(&sandbox, "undo").exits(0);
    assert_eq!(sandbox.read(MACHINE), "{\"port\": 81}\n");
}

#[test]
fn check_applies_the_programs_rules() {
    let sandbox = machine();
    sandbox.write("project/acme.toml", "on_start = \"./run\"\n");
    config(&sandbox, "check --deny warnings").check(expect![[r#"
        errors: 0, warnings: 1, notes: 0 (files checked: 3)

        warning[untrusted-key]: on_start: not obeyed from the project layer: read only from user, machine
          --> acme.toml:1:12
          1 | on_start = "./run"
            |            ^
          cost: the key is ignored
          help: move it to a layer that may set it, or remove it
        --- exit 1
    "#]]);
    let sarif = config(&sandbox, "check --format sarif").json();
    let driver = &sarif["runs"][0]["tool"]["driver"];
    assert_eq!((&driver["name"], driver.get("version")), (&json!("acme"), None));
}

#[test]
fn diff_compares_two_folders() {
    let sandbox = machine();
    sandbox.write("project/acme.toml", "port = 82\n").mkdir("other");
    config(&sandbox, "diff --dir ../other --exit-code").check(expect![[r#"
        {root}/other → now: 1 changed, 0 looser

        port
          - 81  machine  ~/.acme/oak.json:1:10
          + 82  project  acme.toml:1:8
        --- exit 1
    "#]]);
}

#[test]
fn watch_follows_each_file_that_the_source_depends_on() {
    let sandbox = machine();
    sandbox.write("home/.acme/elm.json", r#"{"port": 83}"#);
    let watching = Watching::start(&sandbox, &["acme", "config", "watch", "--json"]);
    for (file, text, port) in [(MACHINE, r#"{"port": 82}"#, 82), ("etc/hostname", "elm", 83)] {
        let event = crate::json::parse(&watching.put(file, text).next_event()).unwrap();
        assert_eq!(event["changes"][0]["after"], port, "{event}");
    }
}

#[test]
fn hints_name_the_program_in_every_form_and_language() {
    let sandbox = machine();
    let hint = "`acme config explain port`";
    assert!(config(&sandbox, "set port 1").stderr.contains(hint));
    assert!(config(&sandbox, "set port 2 --json").stdout.contains(hint));
    assert!(config(&sandbox, "set port 3 --lang de").stderr.contains(hint));
    assert!(config(&sandbox, "add port 4").stderr.contains("`acme config set`"));
    for language in ["en", "ja"] {
        let empty = config(&Sandbox::new(), &format!("check --lang {language}"));
        assert!(empty.stdout.contains("`acme config sources`"), "{empty}");
    }
}

#[test]
fn nothing_of_the_strata_command_comes_along() {
    let mut sandbox = machine();
    let help = config(&sandbox, "--help").exits(0).stdout;
    assert!(
        help.contains("Usage: acme config") && !help.to_lowercase().contains("strata"),
        "{help}"
    );
    config(&sandbox, "show --like 1").exits(2);
    sandbox.env("HERMES_LANGUAGE", "de");
    assert_eq!(config(&sandbox, "explain nothing").stdout, "nothing is not set\n");
}
