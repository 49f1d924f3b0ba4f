//! The language server, over the protocol.

mod client;
mod completion;
mod neovim;
mod safety;

use expect_test::expect;
use serde_json::json;

use crate::sandbox::Sandbox;
use client::Client;

const USER: &str = "home/.claude/settings.json";
const PROJECT: &str = "project/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";
const HERMES: &str = "home/.hermes/config.yaml";

#[test]
fn findings_mark_exactly_their_text_however_the_file_is_written() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["lsp"]);
    let plain = "{\"env\": {\"É\": \"😀\"}, \"modle\": \"opus\",\n  \"é😀\": 1, \"permissions\": {\"alow\": []}}\n";
    let found = client.edit(PROJECT, plain);
    expect![[r#"
        0 ~<"modle"> misspelt-key: no such setting, so this has no effect; help: did you mean "model"?
        1 ~<"alow"> misspelt-key: no such setting, so this has no effect; help: did you mean "allow"?
        1 <"é😀"> unknown-key: no setting of this name is known; help: remove it, unless a newer release or another program reads it
    "#]].assert_eq(&found);
    for saved in [plain.replace('\n', "\r\n"), format!("\u{FEFF}{plain}")] {
        assert_eq!(client.edit(PROJECT, &saved), found);
        assert!(client.hover(PROJECT, "É").contains(" = \"😀\""));
    }
    expect![[r#"
        0 <"env"> syntax: expected a comma or }; cost: the whole file is ignored; help: add the comma after the previous entry
    "#]].assert_eq(&client.edit(PROJECT, "{\"model\": \"é\" \"env\": {}}"));
    assert_eq!(client.edit(PROJECT, "{}"), "");
    assert!(!sandbox.path("project/.claude").exists());
}

#[test]
fn a_value_without_effect_is_dimmed_and_leads_to_the_line_that_wins() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"permissions": {"deny": ["WebSearch", "WebFetch"]}}"#);
    sandbox.write(LOCAL, "{\n  \"é😀\": 1, \"model\": \"haiku\"\n}");
    let mut client = Client::start(&sandbox, &["claude", "lsp"]);
    let text = "{\n\"model\": \"opus\",\n\"permissions\": {\"deny\": [\"WebFetch\", \"Edit\"]}\n}";
    expect![[r#"
        1 ~<"opus"> no-effect: overridden by settings.local.json:2
        2 ~<"WebFetch"> no-effect: already listed in ~/.claude/settings.json:1
    "#]]
    .assert_eq(&client.edit(PROJECT, text));
    let hint = json!({
        "position": {"line": 1, "character": 15},
        "label": "overridden by settings.local.json:2",
        "paddingLeft": true,
    });
    assert_eq!(client.at("inlayHint", PROJECT, "model"), json!([hint]));
    assert_eq!(client.definition(PROJECT, "model"), [format!("{LOCAL}:1:21")]);
    assert_eq!(client.definition(PROJECT, "WebFetch"), [format!("{USER}:0:39")]);
    assert_eq!(client.definition(PROJECT, "Edit"), [format!("{PROJECT}:2:37")]);
    assert_eq!(client.definition(PROJECT, "deny").len(), 2);
    expect![[r#"
        ```text
        model = "haiku"
          The model that a session starts with, as an alias or a full name
          the highest layer wins
          won       "haiku"  local    .claude/settings.local.json:2:21
          shadowed  "opus"   project  .claude/settings.json:2:10
                    └ local overrides it
          → haiku stands for claude-haiku-5-5
        ```"#]]
    .assert_eq(&client.hover(PROJECT, "opus"));
    expect![[r#"
        ```text
        permissions.deny = ["WebSearch","WebFetch","Edit"]
          Rules for tool calls that are refused; these beat the other rules
          lists are joined across layers, without repeats
          merged     "WebFetch"  user     ~/.claude/settings.json:1:40
          duplicate  "WebFetch"  project  .claude/settings.json:3:26
                     └ already listed in user
        ```"#]]
    .assert_eq(&client.hover(PROJECT, "WebFetch"));
    assert_eq!(client.hover(PROJECT, "{"), "");
}

#[test]
fn a_change_of_another_layer_is_heard_from_the_disk_and_from_the_editor() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["lsp"]);
    assert_eq!(client.edit(USER, r#"{"model": "opus"}"#), "");
    let dimmed = |place| format!("0 ~<\"opus\"> no-effect: overridden by .claude/{place}\n");

    sandbox.write(LOCAL, r#"{"model": "haiku"}"#);
    assert_eq!(client.diagnostics(USER), dimmed("settings.local.json:1"));
    client.wait(|message| message["method"] == "workspace/inlayHint/refresh");
    // A broken file is ignored, and so overrides nothing.
    sandbox.write(LOCAL, r#"{"model": "haiku" oops}"#);
    assert_eq!(client.diagnostics(USER), "");

    client.put(LOCAL, "{\n\n\"model\": \"haiku\"}");
    assert_eq!(client.diagnostics(USER), dimmed("settings.local.json:3"));
    client.put(LOCAL, "{\n\"model\": \"haiku\"}");
    assert_eq!(client.diagnostics(USER), dimmed("settings.local.json:2"));
    client.close(LOCAL);
    assert_eq!(client.diagnostics(USER), "");
}

#[test]
fn a_safe_fix_is_an_action_on_the_unsaved_text() {
    let sandbox = Sandbox::new();
    let sound = "{\r\n  \"env\": {\"É\": \"😀\"}, \"model\": \"opus\"\r\n}\r\n";
    let mut client = Client::start(&sandbox, &["lsp"]);
    let renamed = [("rename it to \"model\"".to_owned(), sound.to_owned())];
    client.edit(PROJECT, &sound.replace("model", "modle"));
    assert_eq!(client.fixes(PROJECT, "modle"), renamed);
    assert_eq!(client.fixes(PROJECT, "{"), []);
    // Whatever the disk has, even the very result.
    for saved in [sound, "{oops"] {
        sandbox.write(PROJECT, saved);
        client.edit(PROJECT, &sound.replace("model", "modle"));
        assert_eq!(client.fixes(PROJECT, "modle"), renamed);
        assert_eq!(sandbox.read(PROJECT), saved);
    }
    // This one would permit more.
    assert!(
        client.edit(PROJECT, r#"{"permissions": {"alow": ["Bash"]}}"#).contains("misspelt-key")
    );
    assert_eq!(client.fixes(PROJECT, "alow"), []);
}

#[test]
fn the_path_chooses_the_app_the_folder_and_the_profile() {
    let sandbox = Sandbox::new();
    let work = "home/.hermes/profiles/work/config.yaml";
    sandbox
        .write(work, "{}")
        .write("project/my café/.claude/settings.local.json", r#"{"model": "haiku"}"#);
    sandbox.write("dotfiles/claude.json", "{}").symlink(USER, "{root}/dotfiles/claude.json");
    let mut client = Client::start(&sandbox, &["lsp"]);
    let mut found = client.edit("project/my café/.claude/settings.json", r#"{"model": "opus"}"#);
    found += &client.edit("dotfiles/claude.json", r#"{"modle": "opus"}"#);
    found += &client.edit(work, "agent:\n  max_trns: 5\n");
    expect![[r#"
        0 ~<"opus"> no-effect: overridden by settings.local.json:1
        0 ~<"modle"> misspelt-key: no such setting, so this has no effect; help: did you mean "model"?
        1 ~<max_trns> misspelt-key: no such setting, so this has no effect; help: did you mean "max_turns"?
    "#]].assert_eq(&found);

    client.put("project/package.json", "{oops");
    assert_eq!(client.hover("project/package.json", "oops"), "");
    client.edit(work, "");
    assert!(client.heard.iter().all(|message| !message.to_string().contains("package.json")));
}

#[test]
fn the_apps_that_a_manifest_declares_are_served_too() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.cargo/config.toml", "[build]\njobs = 2\n");
    let mut client = Client::start(&sandbox, &["lsp"]);
    let mut found = client.edit("home/.cargo/config.toml", "build.jobs = 1\n");
    found += &client.edit("home/.codex/config.toml", "modle = \"x\"\n");
    // This folder is not trusted.
    found += &client.edit("project/.codex/config.toml", "model = \"y\"\n");
    found += &client.edit("home/.gemini/settings.json", r#"{"general": {"vimMod": true}}"#);
    expect![[r#"
        0 ~<1> no-effect: overridden by .cargo/config.toml:2
        0 ~<modle> misspelt-key: no such setting, so this has no effect; cost: the key is ignored; help: did you mean "model"?
        0 ~<"x"> no-effect: it does not fit the schema
        0 ~<"y"> no-effect: this folder is not trusted
        0 ~<"vimMod"> misspelt-key: no such setting, so this has no effect; help: did you mean "vimMode"?
    "#]].assert_eq(&found);
    assert!(
        client.complete("home/.codex/config.toml", "sandbox_mode = ‸").contains_key("read-only")
    );
}

#[test]
fn what_is_read_apart_from_the_settings_is_not_dimmed() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.cargo/a.toml", "").write("home/.gemini/settings.json", "{}");
    let mut client = Client::start(&sandbox, &["lsp"]);
    for (file, text) in [
        ("etc/codex/requirements.toml", "allowed_sandbox_modes = ['read-only']"),
        ("project/.cargo/config.toml", "include = ['a.toml']"),
        ("project/.env", "PORT=1"),
    ] {
        assert_eq!(client.edit(file, text), "");
    }
}

#[test]
fn a_variable_of_dotenv_overrides_a_line_of_yaml() {
    let sandbox = Sandbox::new();
    let dotenv = "home/.hermes/.env";
    let mut client = Client::start(&sandbox, &["lsp"]);
    let mut found = client.edit(dotenv, "# é\nHERMES_AGENT_MAX_TURNS=7\nnot a line\n");
    found += &client.edit(HERMES, "agent:\n  max_turns: 5\n");
    found += &client.hover(dotenv, "HERMES_AGENT");
    expect![[r#"
        1 <7> release-differs: Hermes 0.19 gives 90, its default; help: 0.19 has no general HERMES_* overrides; `--like 0.19` shows that reading
        1 <5> release-differs: Hermes 0.19 gives 5, from the user layer; help: 0.19 has no general HERMES_* overrides; `--like 0.19` shows that reading
        1 ~<5> no-effect: overridden by .env:2
        ```text
        agent.max_turns = 7
          The most rounds of tool calls for one request
          the highest layer wins
          won       7   dotenv    ~/.hermes/.env:2:24
          shadowed  5   user      ~/.hermes/config.yaml:2:14
                    └ dotenv overrides it
          shadowed  90  defaults  built in
                    └ user overrides it
        ```"#]].assert_eq(&found);
    assert_eq!(client.definition(HERMES, "max_turns"), [format!("{dotenv}:1:23")]);
}

#[test]
fn a_byte_order_mark_that_the_editor_hides_still_counts() {
    let sandbox = Sandbox::new();
    let dotenv = "home/.hermes/.env";
    sandbox.write(dotenv, "\u{FEFF}A=1\n").chmod(dotenv, 0o600);
    let mut client = Client::start(&sandbox, &["hermes", "--like", "0.19", "lsp"]);
    assert!(client.edit(dotenv, "B=1\n").starts_with("0 ~<B> encoding:"));
}

#[test]
fn a_program_of_your_own_has_the_server() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["acme", "config", "lsp"]);
    let mut found = client.edit("project/acme.toml", "prot = 80\non_start = \"make\"\n");
    found += &client.hover("project/acme.toml", "on_start");
    expect![[r#"
        0 ~<prot> misspelt-key: no such setting, so this has no effect; help: did you mean "port"?
        1 ~<"make"> untrusted-key: not obeyed from the project layer: read only from user, machine; cost: the key is ignored; help: move it to a layer that may set it, or remove it
        ```text
        on_start is set, but not obeyed
          A command to run first.
          before the trust rules: "make"
          untrusted  "make"  project  acme.toml:2:12
                     └ read only from user, machine
        ```"#]].assert_eq(&found);
    client.request("shutdown", json!(null));
    assert_eq!(client.exit(), Some(0));
}

const MANIFEST: &str = r#"
version = 1
name = "acme"
schema = "schema.json"
layer = [
    { name = "python", file = "pyproject.toml", table = "tool.acme" },
    { name = "comments", file = "acme.jsonc" },
    { name = "rocket", file = "Rocket.toml", profile_tables = "debug" },
]
"#;

/// A manifest whose layers are one table of a file, the profiles of another, and JSON with comments.
fn shared_files() -> Sandbox {
    let sandbox = Sandbox::new();
    let schema = json!({"type": "object", "properties": {
        "port": {"type": "integer", "default": 80, "description": "Where to listen."},
        "log": {"type": "object", "properties": {"level": {"enum": ["warn", "off"]}}},
    }});
    sandbox.write("project/schema.json", schema.to_string());
    sandbox.write("project/strata.toml", MANIFEST);
    sandbox
}

#[test]
fn a_layer_may_be_one_table_of_its_file() {
    let sandbox = shared_files();
    let mut client = Client::start(&sandbox, &["app", "strata.toml", "lsp"]);
    let (python, rocket) = ("project/pyproject.toml", "project/Rocket.toml");
    let mut found = client.edit(rocket, "[default]\nport = 2\n[global]\nport = 3\n");
    found += &client.edit(python, "[tool.other]\nport = 0\n[tool.acme]\nport = 1\n");
    found += &client.edit("project/acme.jsonc", "// é\n{\"port\": /* 😀 */ 4}");
    found += &client.hover(python, "port = 1");
    expect![[r#"
        1 ~<2> no-effect: overridden by Rocket.toml:4
        3 ~<1> no-effect: overridden by Rocket.toml:4
        1 ~<4> no-effect: overridden by Rocket.toml:4
        ```text
        port = 3
          Where to listen.
          default: 80
          the highest layer wins
          won       3  rocket    Rocket.toml:4:8
          shadowed  2  rocket    Rocket.toml:2:8
          shadowed  4  comments  acme.jsonc:2:18
                    └ rocket overrides it
          shadowed  1  python    pyproject.toml:4:8
                    └ comments overrides it
        ```"#]]
    .assert_eq(&found);
    assert_eq!(client.hover(python, "port = 0"), "");
    assert_eq!(client.definition(rocket, "port"), [format!("{rocket}:3:7")]);
}
