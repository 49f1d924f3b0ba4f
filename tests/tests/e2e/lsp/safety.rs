//! What the server must not do, and what must not stop it.

use serde_json::{Value, json};

use super::client::Client;
use super::{HERMES, LOCAL, PROJECT, USER};
use crate::sandbox::Sandbox;

const SECRET: &str = "Zq8wKd31xPv7Lm42";

#[test]
fn no_secret_is_sent_even_if_it_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, json!({"env": {"DEPLOY_TOKEN": SECRET}}).to_string());
    let mut client = Client::start(&sandbox, &["--reveal", "lsp"]);
    let json = format!(
        r#"{{"modle": "opus", "env": {{"DEPLOY_TOKEN": "{SECRET}b"}}, "efortLevel": "low"}}"#
    );
    let files = [
        (PROJECT, json.clone()),
        (LOCAL, json.replace("}, ", "} ")),
        (HERMES, format!("model:\n  api_key: {SECRET}\napi_key: {SECRET}\n")),
        ("home/.hermes/.env", format!("HERMES_MODEL_API_KEY={SECRET}\nOTHER {SECRET}\n")),
    ];
    for (name, text) in &files {
        client.edit(name, text);
        for method in ["hover", "definition", "completion", "codeAction", "inlayHint"] {
            client.at(method, name, SECRET);
        }
    }
    assert!(client.hover(PROJECT, "env").contains("***"));
    assert_eq!(client.fixes(PROJECT, "modle")[0].1, json.replace("modle", "model"));
    client.request("textDocument/hover", json!({"position": SECRET}));
    client.frame(format!("{{\"{SECRET}").as_bytes());
    client.request(SECRET, Value::Null);
    assert!(!json!(client.heard).to_string().contains(SECRET));
}

#[test]
fn a_password_is_not_sent_while_its_url_is_typed() {
    let (sandbox, url) = (Sandbox::new(), "https://me:plumcake@example.com/a");
    let mut client = Client::start(&sandbox, &["lsp"]);
    for len in "https://me:plum".len()..=url.len() {
        client.edit(PROJECT, &json!({"env": {"HTTPS_PROXY": url[..len]}}).to_string());
        assert!(client.hover(PROJECT, "HTTPS_PROXY").contains("https://me:***"));
    }
    assert!(!json!(client.heard).to_string().contains("plum"));
}

#[test]
fn a_users_text_stays_text_in_a_hover() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &["lsp"]);
    client.edit(PROJECT, r#"{"model": "\n````\n![a](b)\u001b"}"#);
    let hover = client.hover(PROJECT, "model");
    assert!(hover.starts_with("`````text\n") && hover.ends_with("\n`````"), "{hover}");
    assert!(!hover.contains('\x1b') && !hover.contains("\n!["), "{hover}");
}

#[test]
fn no_code_of_the_settings_is_run_and_no_file_is_written() {
    let sandbox = Sandbox::new();
    sandbox.script("bin/helper", "touch {root}/home/ran; echo '{}'");
    let policy = "etc/claude-code/managed-settings.json";
    let helper = sandbox.expand("{root}/bin/helper");
    let hooks = json!({"ConfigChange": [{"hooks": [{"type": "command", "command": helper}]}]});
    let text = json!({"policyHelper": {"path": helper}, "hooks": hooks}).to_string();
    sandbox.write(policy, &text).write(PROJECT, "{}");
    let listing = || {
        let mut find = sandbox.program("find");
        find.args(["..", "-printf", "%p %s %T@\n"]);
        sandbox.finish(find, "").stdout
    };
    let before = listing();

    let mut client = Client::start(&sandbox, &["claude", "--run-helpers", "--run-hooks", "lsp"]);
    assert!(client.edit(policy, &text).contains("helper-not-run"));
    client.edit(PROJECT, r#"{"modle": "opus"}"#);
    assert_eq!(client.fixes(PROJECT, "modle").len(), 1);
    client.complete(PROJECT, "{‸");
    drop(client);
    assert_eq!(listing(), before);

    sandbox.run(&["claude", "--run-helpers", "show"]);
    assert!(sandbox.path("home/ran").exists());
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let sandbox = Sandbox::new();
    let mut client = Client::spawn(&sandbox, &["lsp", "--stdio"]);
    let code = |response: Value| response["error"]["code"].clone();
    assert_eq!(code(client.request("textDocument/hover", json!({}))), -32002);
    client.request("initialize", json!({"capabilities": {}}));
    assert_eq!(code(client.request("no/such", json!({}))), -32601);
    assert_eq!(code(client.request("textDocument/hover", json!({"position": -1}))), -32602);

    let error = |client: &mut Client| code(client.wait(|it| it.get("id") == Some(&Value::Null)));
    let deep = vec![b'['; 100_000];
    for (body, expected) in
        [(&b"{oops"[..], -32700), (b"\xFF", -32700), (&deep, -32700), (b"7", -32600)]
    {
        client.frame(body);
        assert_eq!(error(&mut client), expected);
    }
    client.write(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(error(&mut client), -32700);
    client.frame(&vec![b' '; (64 << 20) + 1]);
    assert_eq!(error(&mut client), -32600);
    client.notify("textDocument/didOpen", json!({"textDocument": 1}));
    client.wait(|message| message["method"] == "window/showMessage");

    let huge = format!("{{\n\"model\": \"{}\"}}", "x".repeat(8 << 20));
    assert!(client.edit(PROJECT, &huge).contains("too-large"));
    assert!(client.edit(PROJECT, r#"{"modle": "opus"}"#).contains("misspelt-key"));
    assert_eq!(client.exit(), Some(1));
}

#[test]
fn what_a_project_draws_from_a_variable_is_not_sent() {
    let mut sandbox = Sandbox::new();
    sandbox.env("PLAIN", "plumcake").env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    let (mut client, file) = (Client::start(&sandbox, &["lsp"]), "project/.gemini/settings.json");
    client.edit(file, r#"{"model": {"name": "a-$PLAIN"}}"#);
    assert!(client.hover(file, "name").contains("model.name = \"a-$PLAIN\""));
    assert!(!json!(client.heard).to_string().contains("plumcake"));
}
