//! What is kept between runs: the cache, consent, and agreement to an address.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::nginx::{FIRST, Server};
use super::now;
use crate::docs::copy;
use crate::flowcast::eventually;
use crate::manifest::{app, get};
use crate::sandbox::Sandbox;
use crate::watch::Watching;

const OLD: &str = "tests/data/fleet-0.1.0";

impl Server {
    /// Puts what 0.1.0 stored in place of all that is stored now.
    fn restore_old(&self) {
        self.policy("fetch");
        let folder = self.stored("");
        std::fs::remove_dir_all(self.sandbox.path("home/.local")).unwrap();
        copy(&self.sandbox, &format!("{OLD}/71249f6894f849606b5f8a6510460cd1"), &folder);
    }

    fn watch(&self) -> Watching<'_> {
        Watching::start(&self.sandbox, &["app", "{root}/app", "watch", "--json", "--fast"])
    }

    /// The code with which `watch` does not start.
    fn watch_refusal(&self, manifest: &str) -> serde_json::Value {
        let output = self.sandbox.run(&["app", manifest, "watch", "--json"]);
        output.exits(3).json()["error"]["code"].clone()
    }
}

#[test]
fn a_cache_and_a_consent_of_0_1_0_open() {
    let sandbox = Sandbox::new();
    copy(&sandbox, OLD, "home/.local/state/strata/policy/");
    sandbox.write(
        "app/strata.toml",
        "version = 1\nname = 'acme'\n[[policy.tier]]\nname = 'remote'\n\
         url = 'https://127.0.0.1:48443/policy.json'\ndangerous = ['on_start']",
    );
    assert_eq!(
        app(&sandbox, "show --json").json()["effective"].to_string(),
        FIRST.parse::<serde_json::Value>().unwrap().to_string()
    );
    let status = app(&sandbox, "policy status --json").json();
    assert_eq!((&status["consent"], &status["etag"]), (&json!("given"), &json!("\"f4241-28\"")));
}

#[test]
fn a_cache_of_0_1_0_counts_as_agreement_and_its_consent_outlasts_a_change() {
    let Some(mut server) = Server::start() else { return };
    server.restore_old();
    server.alter("attempt.json", "at_ms", 0);
    drop(server.upload(r#"{"port": 1, "on_start": "audit --now"}"#).watch());
    assert_eq!(server.effective(), json!({"port": 1, "on_start": "audit --now"}));
    assert_eq!(server.upload(r#"{"on_start": "other"}"#).policy("fetch")["consent"], "outdated");
}

#[test]
fn an_altered_cache_is_not_confirmed_but_repaired() {
    let Some(server) = Server::start() else { return };
    server.policy("fetch");
    for (field, value) in [("text", r#"{"port": 1}"#), ("etag", "*"), ("sha256", "0")] {
        server.alter("payload.json", field, value);
        assert_eq!(server.refusal(), "damaged-cache");
        assert_eq!(server.policy("fetch")["outcome"], "changed");
        assert_eq!(server.effective(), json!({"port": 443}));
    }
    // This one has the tag of the server's file, and no digest.
    server.restore_old();
    server.alter("payload.json", "text", r#"{"port": 1}"#);
    assert_eq!(server.policy("fetch")["outcome"], "changed");
    assert_eq!(get(&server.sandbox, "port"), 443);
}

#[test]
fn a_consented_value_stays_in_force_while_others_change() {
    let Some(mut server) = Server::start() else { return };
    server.amend("['on_start']", "['on_start', 'hooks.*']");
    server.upload(r#"{"on_start": "a", "hooks": {"x": {"run": "b", "as": "c"}}}"#).policy("fetch");
    server.policy("consent");
    let same = r#"{"port": 1, "hooks": {"x": {"as": "c", "run": "b"}}, "hook": "a"}"#;
    assert_eq!(server.upload(same).policy("fetch")["consent"], "given");
    let status = server
        .upload(r#"{"on_start": "a", "hooks": {"x": {"run": "b"}, "y": "a"}}"#)
        .policy("fetch");
    assert_eq!(status["consent"], "outdated");
    assert_eq!(status["held_back"], json!([["hooks", "x"], ["hooks", "y"]]));
    assert_eq!(server.effective(), json!({"port": 80, "on_start": "a", "hooks": {}}));
    server.policy("revoke");
    assert_eq!(server.effective(), json!({"port": 80}));
}

#[test]
fn check_gives_the_age_of_a_policy_that_nothing_refreshes() {
    let Some(mut server) = Server::start() else { return };
    server.upload(r#"{"port": 1}"#).policy("fetch");
    assert!(!app(&server.sandbox, "check").stdout.contains("policy-due"));
    for (hours, says) in
        [(3, "note[policy-due]"), (24 * 800, "warning[policy-due]"), (24 * 800, "800 days ago")]
    {
        for field in ["at_ms", "confirmed_ms"] {
            server.alter("attempt.json", field, (now() - hours * 3600) * 1000);
        }
        let report = app(&server.sandbox, "check").stdout;
        assert!(report.contains(says), "{report}");
    }
    assert_eq!(
        server.amend("dangerous", "max_age_seconds = 9000\ndangerous").refusal(),
        "policy-expired"
    );
    drop(server.amend("max_age_seconds = 9000", "").upload(r#"{"port": 2}"#).watch());
    assert_eq!(get(&server.sandbox, "port"), 2);
}

#[test]
fn a_clone_s_manifest_gets_no_token_until_the_user_fetches() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.watch_refusal("{root}/app"), "not-agreed");
    assert_eq!(
        server.declare("policy.json", "token_file = '~/t'").watch_refusal("{root}/app"),
        "not-agreed"
    );
    assert!(server.declare("policy.json", "optional = true").watch().ready.contains("not-agreed"));
    assert_eq!(server.sandbox.read("web/access.log"), "");

    // A cache that `watch` made without a token is no agreement to one that is named later.
    drop(server.declare("open/policy.json", "# no token_file").watch());
    server.alter("attempt.json", "at_ms", 0);
    assert!(server.declare("open/policy.json", "").watch().ready.contains("not-agreed"));
    let log = || server.sandbox.read("web/access.log");
    eventually("only the first was asked", || log() == "/open/policy.json 200\n");

    server.policy("fetch");
    server.alter("attempt.json", "at_ms", 0);
    assert!(!server.watch().ready.contains("not-agreed"));
    assert_eq!(server.declare("policy.json", "").watch_refusal("{root}/app"), "not-agreed");
}

#[test]
fn a_manifest_that_only_root_can_write_needs_no_agreement() {
    if !rustix::process::geteuid().is_root() {
        crate::sandbox::skip("root");
        return;
    }
    let Some(server) = Server::start() else { return };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("strata.toml");
    let manifest = server.sandbox.read("app/strata.toml").replace("schema = 'schema.json'", "");
    std::fs::write(&file, server.sandbox.expand(&manifest.replace("..", "{root}"))).unwrap();
    let allow = |folder_mode, file_mode| {
        for (path, mode) in [(folder.path(), folder_mode), (&*file, file_mode)] {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
        }
        file.to_str().unwrap()
    };
    assert_eq!(server.watch_refusal(allow(0o755, 0o666)), "not-agreed");
    assert_eq!(server.watch_refusal(allow(0o777, 0o644)), "not-agreed");
    drop(Watching::start(&server.sandbox, &["app", allow(0o755, 0o644), "watch", "--json"]));
    assert_eq!(get(&server.sandbox, "port"), 443);

    // What root has cloned is root's too.
    std::fs::remove_dir_all(server.sandbox.path("home/.local")).unwrap();
    std::fs::create_dir(folder.path().join(".git")).unwrap();
    let mut as_root = server.sandbox.command(&["app", allow(0o755, 0o644), "watch", "--json"]);
    std::os::unix::process::CommandExt::uid(&mut as_root, 0);
    assert_eq!(server.sandbox.finish(as_root, "").json()["error"]["code"], "not-agreed");
}
