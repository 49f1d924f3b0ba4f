//! Policy from a web server: fetching, consent and credentials.

use std::process::Stdio;

use config_policy::{Endpoint, Fleet};
use config_sources::{App, Host};
use expect_test::expect;
use serde_json::{Value, json};

use super::nginx::{FIRST, Server, TOKEN};
use crate::flowcast::eventually;
use crate::manifest::{app, get};
use crate::terminal::Terminal;

#[test]
fn an_unchanged_policy_is_answered_with_304_and_reading_asks_nobody() {
    let Some(server) = Server::start() else { return };
    assert_eq!(app(&server.sandbox, "show --json").exits(3).json()["error"]["code"], "no-policy");
    assert_eq!(server.policy("fetch")["outcome"], "changed");
    assert_eq!(server.policy("fetch")["outcome"], "not-modified");
    let output = app(&server.sandbox, "show").to_string().replace(&server.port.to_string(), "PORT");
    expect![[r#"
        port 443 policy https://127.0.0.1:PORT/policy.json:1:10
        --- stderr
        warning[held-back]: on_start: not in force until you consent to this policy
         --> https://127.0.0.1:PORT/policy.json:1:27
         1 | {"port": 443, "on_start": "audit --now"}
         | ^
    "#]]
    .assert_eq(&output.split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "));
    let log = || server.sandbox.read("web/access.log");
    eventually("both requests are logged", || log() == "/policy.json 200\n/policy.json 304\n");
}

#[test]
fn consent_holds_for_the_values_that_were_shown() {
    let Some(mut server) = Server::start() else { return };
    let first = server.policy("fetch");
    assert_eq!(first["dangerous"], json!([{"path": ["on_start"], "value": "audit --now"}]));
    assert_eq!(server.effective(), json!({"port": 443}));
    let consent = format!("consent {}", first["digest"].as_str().unwrap());
    assert_eq!(server.policy(&consent)["consent"], "given");
    assert_eq!(server.effective(), json!({"port": 443, "on_start": "audit --now"}));

    server.upload(r#"{"port": 444, "hook": "something else"}"#);
    assert_eq!(server.policy("fetch")["consent"], "outdated");
    assert_eq!(server.effective(), json!({"port": 444}));
    let outdated = app(&server.sandbox, &format!("policy {consent} --json")).exits(3);
    assert_eq!(outdated.json()["error"]["code"], "policy-changed");

    let manifest = server.sandbox.expand("{root}/app");
    for (answer, status) in [("no", 1), ("yes", 0)] {
        let mut terminal =
            Terminal::start(&server.sandbox, &["app", &manifest, "policy", "consent"]);
        let (exit, screen) = terminal.answer("to consent", answer).finish();
        assert!(exit == status && screen.contains("something else"), "{screen}");
    }
    assert_eq!(get(&server.sandbox, "on_start"), "something else");
    assert_eq!(server.policy("revoke")["consent"], "none");
    assert_eq!(server.effective(), json!({"port": 444}));
}

#[test]
fn a_helper_that_the_server_names_runs_only_with_consent() {
    let Some(mut server) = Server::start() else { return };
    server.sandbox.script("bin/helper", r#"echo '{"port": 1}'"#);
    let policy = server.sandbox.expand(r#"{"port": 2, "helper": {"path": "{root}/bin/helper"}}"#);
    server.upload(policy).policy("fetch");
    assert_eq!(get(&server.sandbox, "port --run-helpers"), 2);
    server.policy("consent");
    assert_eq!(get(&server.sandbox, "port"), 2);
    assert_eq!(get(&server.sandbox, "port --run-helpers"), 1);

    let policy = |more| {
        format!(
            r#"{{"port": 3, "on_start": "new", "helper": {{{more}"path": "{{root}}/bin/helper"}}}}"#
        )
    };
    for (more, port) in [("", 1), (r#""timeoutMs": 9000, "#, 3)] {
        server.upload(server.sandbox.expand(&policy(more))).policy("fetch");
        assert_eq!(get(&server.sandbox, "port --run-helpers"), port);
    }
}

#[test]
fn the_last_good_policy_outlasts_bad_uploads_and_an_outage() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "max_bytes = 100").policy("fetch");
    server.policy("consent");
    let in_force = server.effective();
    for (upload, code) in [
        (r#"{"port": "#, "syntax"),
        (r#"{"port": "high"}"#, "schema"),
        ("[]", "not-a-map"),
        ("\n", "empty-policy"),
        (&format!("{FIRST:101}"), "too-large"),
    ] {
        assert_eq!(server.upload(upload).failure(), code);
        assert_eq!(server.effective(), in_force);
    }
    server.stop();
    assert_eq!(server.failure(), "unreachable");
    assert_eq!(server.effective(), in_force);
    assert!(app(&server.sandbox, "get port").stderr.contains("policy-stale"));
    assert!(server.policy("status")["failure"].is_object());
}

#[test]
fn a_policy_past_its_refresh_is_said_to_be_due() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "refresh_seconds = 1").policy("fetch");
    eventually("the policy is due", || {
        app(&server.sandbox, "check").stdout.contains("note[policy-due]")
    });
}

#[test]
fn a_wrong_certificate_gets_no_request() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(
        server.declare("policy.json", "ca_file = '../web/other.pem'").failure(),
        "bad-certificate"
    );
    assert_eq!(server.declare("policy.json", "ca_file = '../web/empty'").failure(), "bad-ca");
    let manifest = server.declare("policy.json", "").sandbox.read("app/strata.toml");
    server.sandbox.write("app/strata.toml", manifest.replace("127.0.0.1", "localhost"));
    assert_eq!(server.failure(), "bad-certificate");
    // Without a CA file the system's authorities count, and this variable stands in for them.
    server
        .declare("policy.json", "# no ca_file")
        .sandbox
        .env("SSL_CERT_FILE", "{root}/web/other.pem");
    assert_eq!(server.failure(), "bad-certificate");
    assert_eq!(server.sandbox.read("web/access.log"), "");
    if cfg!(target_os = "linux") {
        server.sandbox.env("SSL_CERT_FILE", "{root}/web/ca.pem");
        assert_eq!(server.policy("fetch")["outcome"], "changed");
    }
}

#[test]
fn a_dripping_body_meets_the_timeout() {
    let Some(mut server) = Server::start() else { return };
    server.upload(" ".repeat(1 << 20) + FIRST).declare("slow/policy.json", "timeout_seconds = 2");
    assert_eq!(server.failure(), "timeout");
    assert_eq!(server.policy("status")["digest"], Value::Null);
}

#[test]
fn tokens_redirects_and_statuses() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.declare("moved.json", "").policy("fetch")["outcome"], "changed");
    assert_eq!(server.declare("plain.json", "").failure(), "bad-redirect");
    assert_eq!(
        server.declare(&format!("down.json?sig={TOKEN}"), "optional = true").failure(),
        "http-status"
    );
    assert_eq!(server.effective(), json!({"port": 80}));
    server.declare("policy.json", "").sandbox.env("ACME_TOKEN", "wrong");
    assert_eq!(server.failure(), "http-status");
    server.sandbox.env("ACME_TOKEN", "");
    assert_eq!(server.failure(), "no-token");
}

#[test]
fn a_damaged_store_is_fetched_afresh_and_is_private() {
    let Some(server) = Server::start() else { return };
    server.policy("fetch");
    let payload = server.stored("payload.json");
    assert_eq!(server.sandbox.mode(&payload), 0o600);
    for damage in [&b"\xff{"[..], br#"{"version": 2, "text": "{}"}"#] {
        app(server.sandbox.write(&payload, damage), "show").exits(3);
        assert_eq!(server.policy("fetch")["outcome"], "changed");
    }
}

#[test]
fn watch_fetches_on_a_timer() {
    let Some(mut server) = Server::start() else { return };
    let manifest =
        server.declare("policy.json", "refresh_seconds = 1").sandbox.expand("{root}/app");
    server.policy("fetch");
    let events = std::fs::File::create(server.sandbox.path("events")).unwrap();
    let mut command = server.sandbox.command(&["app", &manifest, "watch", "--json", "--fast"]);
    let mut watch = command.stdout(events).stderr(Stdio::null()).spawn().unwrap();
    let followed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eventually("it is ready", || server.sandbox.read("events").contains("ready"));
        server.upload(r#"{"port": 98765}"#);
        eventually("the change arrives", || server.sandbox.read("events").contains("98765"));
    }));
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(followed.is_ok(), "{}", server.sandbox.read("events"));
}

#[test]
fn the_token_follows_a_redirect_only_to_the_same_host_and_port() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.declare("aside.json", "").failure(), "http-status");
    assert_eq!(server.declare("away.json", "").failure(), "http-status");
    assert_eq!(server.declare("moved.json", "").policy("fetch")["outcome"], "changed");
    let log = || server.sandbox.read("web/access.log");
    let expected = "/aside.json 302\n/policy.json 401\n/away.json 302\n/policy.json 401\n/moved.json 302\n/policy.json 200\n";
    eventually("the other host was asked without the token", || log() == expected);
}

#[test]
fn a_token_file_is_read_at_each_fetch() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "token_file = '~/token'");
    assert_eq!(server.failure(), "no-token");
    server.sandbox.write("home/token", "expired\n");
    assert_eq!(server.failure(), "http-status");
    server.sandbox.write("home/token", format!("\u{FEFF}{TOKEN}\r\n"));
    assert_eq!(server.policy("fetch")["outcome"], "changed");
}

#[test]
fn a_store_that_cannot_be_written_fails_a_fetch_and_still_serves_a_watcher() {
    let Some(mut server) = Server::start() else { return };
    server.declare("open/policy.json", "# no token_file").upload(r#"{"port": 1}"#);
    server.sandbox.mkdir("home/.local/state").chmod("home/.local/state", 0o500);
    assert_eq!(server.failure(), "not-stored");
    app(&server.sandbox, "show").exits(3);
    let manifest = server.sandbox.expand("{root}/app");
    let watching =
        crate::watch::Watching::start(&server.sandbox, &["app", &manifest, "watch", "--json"]);
    let ready: Value = serde_json::from_str(&watching.ready).unwrap();
    let warning = &ready["diagnostics"][0];
    assert!(warning["code"] == "not-stored" && warning["help"].is_string(), "{ready}");
    server.sandbox.chmod("home/.local/state", 0o700);
}

#[test]
fn a_host_that_only_looks_fetches_no_policy() {
    let Some(server) = Server::start() else { return };
    let url = format!("https://127.0.0.1:{}/open/policy.json", server.port);
    let fleet = Fleet::new(Endpoint::new(url).ca_file(server.sandbox.path("web/ca.pem")));
    let acme = App::new("acme").layer("policy", fleet);
    let host = Host::rooted(server.sandbox.path("pc"));
    assert_eq!(acme.load_on(&host.clone().only_looking()).unwrap_err().code(), "no-policy");
    assert!(!host.state_folder().exists());
    assert_eq!(server.sandbox.read("web/access.log"), "");
    assert_eq!(acme.load_on(&host).unwrap().get::<u16>("port").unwrap(), 443);
}
