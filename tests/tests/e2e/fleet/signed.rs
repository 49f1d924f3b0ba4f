//! A policy that the real minisign has signed.

use serde_json::json;

use super::nginx::{FIRST, Server};
use super::{installed, key_pair, now, shell};
use crate::manifest::app;

const SIGNATURE: &str = "web/www/policy.json.minisig";

impl Server {
    /// A server whose manifest names the keys `old` and `new` but not `forger`, with `more` for its tier.
    fn with_keys(more: &str) -> Option<Self> {
        installed(["minisign"])?;
        let mut server = Self::start()?;
        let [old, new, _] = ["old", "new", "forger"].map(|name| key_pair(&server.sandbox, name));
        server.declare("policy.json", &format!("public_keys = ['{old}', '{new}']\n{more}"));
        Some(server)
    }

    fn sign(&mut self, key: &str, options: &str) -> &mut Self {
        shell(&self.sandbox, &format!("minisign -S -s {key}.key -m web/www/policy.json {options}"));
        self
    }

    fn sign_at(&mut self, time: u64) -> &mut Self {
        self.sign("new", &format!("-t timestamp:{time}"))
    }
}

#[test]
fn an_unsigned_forged_or_altered_policy_is_refused() {
    let Some(mut server) = Server::with_keys("") else { return };
    assert_eq!(server.failure(), "bad-signature");
    let first = server.sign("old", "").policy("fetch");
    assert!(first["signed_at"].as_u64().unwrap().abs_diff(now()) < 600, "{first}");
    assert_eq!(server.policy("fetch")["outcome"], "not-modified");

    assert_eq!(server.upload(r#"{"port": 1}"#).failure(), "bad-signature");
    assert_eq!(server.sign("forger", "").failure(), "bad-signature");
    assert_eq!(server.sign("new", "-t undated").failure(), "bad-signature");
    assert_eq!(server.sign_at(now() + 1_000_000).failure(), "bad-signature");
    let dated = server.sign_at(1000).sandbox.read(SIGNATURE);
    server
        .sandbox
        .write(SIGNATURE, dated.replace("timestamp:1000", &format!("timestamp:{}", now())));
    assert_eq!(server.failure(), "bad-signature");
    server.sandbox.write(SIGNATURE, "<html>");
    assert_eq!(server.failure(), "bad-signature");
    assert_eq!(server.effective(), json!({"port": 443}));

    // The signature is over the bytes as they were saved, and may itself be saved on Windows.
    let signature =
        server.upload("\u{FEFF}{\"port\": 2}\r\n").sign("new", "").sandbox.read(SIGNATURE);
    server.sandbox.write(SIGNATURE, signature.replace('\n', "\r\n"));
    assert_eq!(server.policy("fetch")["outcome"], "changed");
    assert_eq!(server.effective(), json!({"port": 2}));
}

#[test]
fn an_earlier_policy_is_refused_from_the_server_and_from_the_cache() {
    let Some(mut server) = Server::with_keys("") else { return };
    server.sign_at(1000).policy("fetch");
    let earlier = server.sandbox.read(&server.stored("payload.json"));
    server.upload(r#"{"port": 2}"#).sign_at(2000).policy("fetch");
    assert_eq!(server.upload(FIRST).sign_at(1000).failure(), "policy-replayed");
    assert_eq!(server.effective(), json!({"port": 2}));

    server.sandbox.write(&server.stored("payload.json"), earlier);
    assert_eq!(server.refusal(), "policy-replayed");
    assert_eq!(server.failure(), "policy-replayed");
    server.sign_at(3000).policy("fetch");
    assert_eq!(server.effective(), json!({"port": 443}));
}

#[test]
fn the_signature_is_checked_at_each_load() {
    let Some(mut server) = Server::with_keys("") else { return };
    server.sign("new", "").policy("fetch");
    // Without its digest, only the signature shows that the text was changed.
    server.alter("payload.json", "sha256", ());
    server.alter("payload.json", "text", r#"{"port": 1}"#);
    assert_eq!(server.refusal(), "bad-signature");
    assert_eq!(server.policy("status")["fault"]["code"], "bad-signature");
    server.alter("payload.json", "signature", ());
    assert_eq!(server.refusal(), "bad-signature");
    assert_eq!(server.policy("fetch")["outcome"], "changed");
    assert_eq!(server.effective(), json!({"port": 443}));

    let withdrawn = server.sandbox.read("new.pub");
    server.amend(&format!(", '{}'", withdrawn.lines().last().unwrap()), "");
    assert_eq!(server.refusal(), "bad-signature");
}

#[test]
fn a_policy_past_its_greatest_age_fails_closed_until_it_is_signed_again() {
    let Some(mut server) = Server::with_keys("optional = true\nmax_age_seconds = 9000") else {
        return;
    };
    assert_eq!(server.sign_at(now() - 10_000).failure(), "policy-expired");
    server.sign_at(now() - 5000).policy("fetch");
    assert_eq!(server.effective(), json!({"port": 443}));
    assert_eq!(server.amend("= 9000", "= 4000").refusal(), "policy-expired");
    assert_eq!(server.failure(), "policy-expired");
    assert_eq!(server.sign("new", "").policy("fetch")["outcome"], "same");
    assert_eq!(server.effective(), json!({"port": 443}));
}

#[test]
fn a_signature_can_have_an_address_of_its_own() {
    let Some(mut server) = Server::with_keys("signature_url = 'https://127.0.0.1:PORT/sig?a=b'")
    else {
        return;
    };
    server.amend("PORT", &server.port.to_string());
    assert_eq!(server.sign("new", "-x web/www/sig").policy("fetch")["outcome"], "changed");
}

#[test]
fn a_list_of_keys_must_hold_keys() {
    let Some(mut server) = Server::start() else { return };
    for (keys, says) in [("['RWnonsense']", "not a minisign public key"), ("[]", "no key is named")]
    {
        server.declare("policy.json", &format!("public_keys = {keys}"));
        assert!(app(&server.sandbox, "show").exits(3).stderr.contains(says));
    }
    let fleet = config_policy::Fleet::new(config_policy::Endpoint::new(""));
    assert_eq!(fleet.signed_by("").unwrap_err().code(), "bad-public-key");
}

#[test]
fn the_date_of_another_manifest_s_key_keeps_no_policy_out() {
    let Some(mut server) = Server::with_keys("") else { return };
    let ours = server.sandbox.read("app/strata.toml");
    let forger = server.sandbox.read("forger.pub");
    server.amend(
        "public_keys = [",
        &format!("public_keys = ['{}', ", forger.lines().last().unwrap()),
    );
    server.sign("forger", "-t timestamp:9000").policy("fetch");
    server.sandbox.write("app/strata.toml", ours);
    assert_eq!(server.refusal(), "bad-signature");
    server.sign_at(2000).policy("fetch");
    assert_eq!(server.sign_at(1000).failure(), "policy-replayed");
}
