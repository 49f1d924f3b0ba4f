//! A fleet's stored policy: the payload, its signature, the record of the last fetch and the consent.
//! A load checks the payload and the signature with the code that a fetch uses.
//!
//! An input's first two parts are laid over a payload and its real signature with exclusive or, so
//! that an empty input is a good policy and a small one is nearly so. The next three are the files
//! `attempt.json`, `consent.json` and, in place of the first two parts, `payload.json`.
#![no_main]

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use config_policy::{Endpoint, Fleet, Policy, Tier};
use config_sources::{App, Host};
use serde_json::json;
use strata_fuzz::{SEPARATOR, show};

const PAYLOAD: &str = r#"{"port": 443, "run": "audit"}"#;
const PUBLIC_KEY: &str = "RWTO1oPfCkq83J1qqxw9kNSXjawGnE+WKOu9faNMqI2TzHmIMhUeme2L";
const SIGNATURE: &str = "untrusted comment: signature
RUTO1oPfCkq83JC0t4CAdYrvsEzMmjgxMVjX5h/8c8BjqChVExqMAoUlbZ5qxCjW0S/S7I+RNoYPgkaY13+PKkdDpJ3PvEfSyQI=
trusted comment: timestamp:1700000000
wxcl+KraqRh1JddCKwjWDlJ6fMH5eNudseqOijOOnG2gJKHzyiwMRX4Acffv/8vX83hw/j0yK3ypd3i3yCmSAA==
";
const SIGNED: Duration = Duration::from_secs(1_700_000_000);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let scratch = tempfile::tempdir().unwrap();
    let host = &Host::rooted(scratch.path());
    let folder = policy_folder(host);
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let [text, signature, attempt, consent, record] =
        std::array::from_fn(|_| parts.next().unwrap_or_default());
    // A record without a digest is as 0.1.0 wrote it, so the signature alone decides.
    let built = json!({
        "version": 1,
        "text": overlay(PAYLOAD, text),
        "signature": overlay(SIGNATURE, signature),
    });
    let built = built.to_string();
    let record = if record.is_empty() { built.as_bytes() } else { record };
    for (name, bytes) in [("payload", record), ("attempt", attempt), ("consent", consent)] {
        fs::write(folder.join(name).with_extension("json"), bytes).unwrap();
    }

    load(&fleet(), host);
    load(&fleet().max_age(Duration::from_secs(3600)), host);
    let signed = fleet().signed_by(PUBLIC_KEY).unwrap();
    let Some(settings) = load(&signed, host) else {
        return assert!(!input.is_empty(), "the real signature is refused");
    };
    assert!(
        matches!(&*settings, r#"{"port":443}"# | r#"{"port":443,"run":"audit"}"#),
        "{settings}"
    );
    assert_eq!(signed.status(&App::new("acme"), host).signed, Some(UNIX_EPOCH + SIGNED));
});

/// Makes the folder in which `host` stores the policy.
fn policy_folder(host: &Host) -> PathBuf {
    fleet().revoke(&App::new("acme"), host).unwrap();
    let mut folders = fs::read_dir(host.state_folder().join("strata/policy")).unwrap();
    folders.next().unwrap().unwrap().path()
}

/// A tier that never fetches.
fn fleet() -> Fleet {
    let fleet = Fleet::new(Endpoint::new("https://127.0.0.1/policy.json")).offline("fetch it");
    fleet.dangerous("run".parse().unwrap())
}

/// The settings as JSON, if they load.
fn load(fleet: &Fleet, host: &Host) -> Option<String> {
    let app = App::new("acme").layer("policy", Policy::new().tier(Tier::admin("t", fleet.clone())));
    fleet.status(&app, host);
    let snapshot = app.load_on(host).inspect_err(|error| show(error.diagnostic())).ok()?;
    snapshot.diagnostics().for_each(show);
    Some(snapshot.effective().to_json())
}

fn overlay(real: &str, changes: &[u8]) -> String {
    let mut bytes = real.as_bytes().to_vec();
    bytes.resize(bytes.len().max(changes.len()), 0);
    for (byte, change) in bytes.iter_mut().zip(changes) {
        *byte ^= change;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
