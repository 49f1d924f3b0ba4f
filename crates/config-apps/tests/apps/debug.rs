//! A secret that the library has read is in no `Debug` of what it returns.

use std::fmt::Debug;

use config_apps::check::Report;
use config_apps::claude::{self, Claude, McpServer};
use config_apps::flowcast::{self, Flowcast};
use config_apps::hermes::{self, Hermes, Reader};
use config_apps::{Tool, diff};
use config_sources::{Edit, Host, Inline, Overrides, Transaction};

const SECRET: &str = "k7Qx2mPz9LwR4tYv8Nb3";

#[track_caller]
fn hides(subject: impl Debug) {
    let shown = format!("{subject:#?}");
    assert!(!shown.contains(SECRET), "{shown}");
}

/// A machine with these files, in which `@` stands for the secret.
fn machine(files: &[(&str, &str)]) -> (tempfile::TempDir, Host) {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("project")).unwrap();
    for (name, text) in files {
        let file = root.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text.replace('@', SECRET)).unwrap();
    }
    let host = Host::rooted(root.path()).with_var("SOME_TOKEN", SECRET);
    (root, host)
}

/// `key` must hold the secret.
fn every_answer_hides(tool: &(impl Tool + Debug), host: &Host, key: &str) {
    let snapshot = tool.load(host).unwrap();
    assert_eq!(snapshot.get::<String>(key).unwrap(), SECRET);
    hides((tool, host, &snapshot));
    hides(snapshot.explain(key).unwrap());
    hides(snapshot.get::<u8>(key).unwrap_err());
    hides(Report::of(tool, host).unwrap());
    let empty = tool.load(&machine(&[]).1).unwrap();
    hides(diff::between(tool, &empty, &snapshot));
    let edit = Edit::set(key, format!("{SECRET}2")).unwrap();
    let written = config_apps::edit(tool, Transaction::new(host).dry_run(true), None, &edit);
    hides((edit, written.unwrap()));
}

#[test]
fn claude_shows_no_secret() {
    let settings = r#"{"env": {"A_TOKEN": "@"}, "permissions": {"allow": ["Bash(A_TOKEN=@ ./ship)", "Bash(A_TOKEN=@ ./ship)"]}}"#;
    let (_root, host) = machine(&[
        ("home/.claude/settings.json", settings),
        ("project/.claude/settings.json", r#"{"env": {"A_TOKEN": "@",}}"#),
        ("etc/claude-code/managed-settings.json", r#"{"env": {"B_TOKEN": "@"}}"#),
    ]);
    let mut options = claude::Options::default();
    options.settings = Some(format!(r#"{{"env": {{"C_TOKEN": "{SECRET}"}}}}"#));
    let claude = Claude::new(options).unwrap();
    every_answer_hides(&claude, &host, "env.A_TOKEN");
    let snapshot = claude.load(&host).unwrap();
    let server = McpServer::named("db").with_command(["db", "--token", SECRET]);
    hides((claude.policy(&snapshot), claude.mcp(&snapshot, &host, &server), &server));
}

#[test]
fn hermes_shows_no_secret() {
    let (_root, host) = machine(&[
        ("home/.hermes/config.yaml", "model:\n  default: big\n  api_key: ${OPENAI_API_KEY}\n"),
        ("home/.hermes/.env", "OPENAI_API_KEY=@\n"),
    ]);
    let hermes = Hermes::new(hermes::Options::default()).unwrap();
    every_answer_hides(&hermes, &host, "model.api_key");
    hides(hermes.dotenv(&host, Reader::Lookup).unwrap());
    hides(hermes.migrate(Transaction::new(&host).dry_run(true), None).unwrap());
}

#[test]
fn flowcast_shows_no_secret() {
    let (_root, host) = machine(&[
        ("home/.flowcast/providers.json", r#"{"providers": {"main": {"apiKey": "@"}}}"#),
        ("home/.flowcast/agents.json", r#"{"worker": {"executor": "claude", "provider": "main"}}"#),
    ]);
    let flowcast = Flowcast::new(flowcast::Options::default());
    every_answer_hides(&flowcast, &host, "providers.main.apiKey");
    let catalog = flowcast.catalog(&host).unwrap();
    hides((&catalog, catalog.provider("main").unwrap(), catalog.agent("worker").unwrap()));
    hides(catalog.invocation("worker", SECRET).unwrap());
}

#[test]
fn a_source_shows_no_secret() {
    hides(Inline::json(&format!(r#"{{"token": "{SECRET}"}}"#)));
    hides(Overrides::new().pairs([&format!("token={SECRET}"), SECRET]).flag(
        "-t",
        "t",
        Some(SECRET),
    ));
}
