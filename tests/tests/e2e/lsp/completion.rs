//! Completion, in files that are half typed.

use super::client::Client;
use super::{HERMES, PROJECT, shared_files};
use crate::sandbox::Sandbox;

#[test]
fn json_gets_names_and_values() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["lsp"]);
    let offers = client.complete(PROJECT, "{\"é😀\": 1, \"permissions\": {\"def‸\n");
    assert_eq!(offers["defaultMode"], "{\"é😀\": 1, \"permissions\": {\"defaultMode\": \n");
    assert!(!offers.contains_key("model"));

    let offers = client.complete(PROJECT, r#"{"permissions": {"defaultMode": "p‸"}}"#);
    assert_eq!(offers["plan"], r#"{"permissions": {"defaultMode": "plan"}}"#);
    let offers = client.complete(PROJECT, r#"{"sandbox": {"enabled": ‸"#);
    assert_eq!(Vec::from_iter(offers.keys()), ["false", "true"]);
    assert!(
        client.complete(PROJECT, r#"{"hooks": {"Stop": [{"hooks": [{‸"#).contains_key("command")
    );

    let offers = client.complete(PROJECT, r#"{"env": {}, "mo‸del": "opus"}"#);
    assert_eq!(offers["model"], r#"{"env": {}, "model": "opus"}"#);
    assert!(!offers.contains_key("env"));
}

#[test]
fn yaml_gets_names_and_values() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["lsp"]);
    let offers = client.complete(HERMES, "agent:\r\n  max_t‸\r\nmodel: x\r\n");
    assert_eq!(offers["max_turns"], "agent:\r\n  max_turns: \r\nmodel: x\r\n");
    let offers = client.complete(HERMES, "compression:\n  enabled:‸");
    assert_eq!(offers["false"], "compression:\n  enabled: false");
}

#[test]
fn toml_gets_them_only_in_the_tables_that_the_app_reads() {
    let sandbox = shared_files();
    let mut client = Client::start(&sandbox, &["app", "strata.toml", "lsp"]);
    let python = "project/pyproject.toml";
    assert_eq!(client.complete(python, "[tool.acme]\npo‸")["port"], "[tool.acme]\nport = ");
    assert_eq!(client.complete(python, "[tool.acme]\nport = ‸")["80"], "[tool.acme]\nport = 80");
    assert_eq!(
        Vec::from_iter(client.complete(python, "[tool.acme.‸]").values()),
        ["[tool.acme.log]"]
    );
    assert!(client.complete(python, "[tool.other]\npo‸").is_empty());
    let offers = client.complete("project/Rocket.toml", "[default]\nlog.level = \"‸");
    assert_eq!(offers["off"], "[default]\nlog.level = \"off\"");
}

#[test]
fn dotenv_gets_the_variables_of_a_struct() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["hello", "config", "lsp"]);
    assert_eq!(
        client.complete("project/.env", "HE‸")["HELLO_SERVER_LISTEN"],
        "HELLO_SERVER_LISTEN="
    );
    assert_eq!(
        client.complete("project/.env", "HELLO_GREETING=‸")["Hello"],
        "HELLO_GREETING=Hello"
    );
}

#[test]
fn dotenv_gets_the_variables_of_hermes_and_its_overrides_where_they_count() {
    let sandbox = Sandbox::new();
    for (release, overrides) in [("spec", true), ("0.19", false)] {
        let mut client = Client::start(&sandbox, &["hermes", "--like", release, "lsp"]);
        let offers = client.complete("home/.hermes/.env", "‸");
        assert_eq!(offers["OPENROUTER_API_KEY"], "OPENROUTER_API_KEY=");
        assert_eq!(offers.contains_key("HERMES_AGENT_MAX_TURNS"), overrides);
        assert!(!offers.contains_key("HERMES_PROVIDERS"));
    }
}

#[test]
fn a_name_is_quoted_where_it_would_not_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "project/strata.toml",
        "version = 1\nname = 'a'\ndefaults = { '' = 1, off = 2, 10 = 3 }\n\
         layer = [{ name = 'user', file = 'a.toml' }, { name = 'project', file = 'a.yaml' }]",
    );
    let mut client = Client::start(&sandbox, &["app", "strata.toml", "lsp"]);
    let mut written = |file| Vec::from_iter(client.complete(file, "‸").into_values());
    assert_eq!(written("project/a.toml"), ["\"\" = ", "10 = ", "off = "]);
    assert_eq!(written("project/a.yaml"), ["\"\": ", "\"10\": ", "\"off\": "]);
}
