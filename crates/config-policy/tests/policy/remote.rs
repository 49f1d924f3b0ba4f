//! The remote cache: its epochs and its three payloads.

use config_policy::{MAX_POLICY_BYTES, Policy, Remote, RemoteState, Tier};
use config_sources::Snapshot;

use crate::Machine;

const CACHE: &str = "home/cache.json";
const ON_DISK: &str = r#"{"from":"disk"}"#;

fn session() -> (Remote, Policy) {
    let remote = Remote::new()
        .cache_file(|host| host.resolve("~/cache.json"))
        .dangerous("run".parse().unwrap())
        .allow_variables("env", |name| name == "TIMEOUT");
    (remote.clone(), Policy::new().tier(Tier::admin("remote", remote)))
}

fn state(snapshot: &Snapshot) -> &RemoteState {
    snapshot.sources().find_map(|layer| layer.detail()).unwrap()
}

fn padded(len: u64) -> String {
    ON_DISK.to_owned() + &" ".repeat(len as usize - ON_DISK.len())
}

#[test]
fn an_account_change_forgets_all_three_payloads() {
    let (machine, (remote, policy)) = (Machine::new(), session());
    let (payload, before) = (r#"{"run":"x","port":1}"#, remote.epoch());
    remote.receive(before, payload).unwrap();
    remote.consent(payload);
    assert_eq!(machine.settings(&policy), payload);

    remote.change_account();
    assert_eq!(remote.receive(before, payload).unwrap_err().code(), "account-changed");
    let snapshot = machine.write(CACHE, payload).load(&policy).unwrap();
    assert_eq!(snapshot.effective().to_json(), r#"{"port":1}"#);
    let state = state(&snapshot);
    assert_eq!((state.verified, state.consented), (false, false));
}

#[test]
fn variables_need_verification_and_dangerous_keys_consent_to_the_same_text() {
    let (machine, (remote, policy)) = (Machine::new(), session());
    let payload = r#"{"env":{"TIMEOUT":"1","PROXY":"p"},"run":"x"}"#;
    let (cut, verified) = (r#"{"env":{"TIMEOUT":"1"}}"#, r#"{"env":{"TIMEOUT":"1","PROXY":"p"}}"#);
    remote.consent(payload);
    assert_eq!(machine.write(CACHE, payload).settings(&policy), cut);
    remote.verify(payload);
    assert_eq!(machine.settings(&policy), payload);
    remote.consent("{}");
    assert_eq!(machine.settings(&policy), verified);
    remote.consent(payload);
    assert_eq!(machine.write(CACHE, payload.replace('x', "y")).settings(&policy), cut);
}

#[test]
fn a_cache_that_is_too_large_or_broken_is_skipped_with_a_warning() {
    let (machine, (_, policy)) = (Machine::new(), session());
    assert_eq!(machine.write(CACHE, padded(MAX_POLICY_BYTES)).settings(&policy), ON_DISK);
    for (text, code) in [(padded(MAX_POLICY_BYTES + 1), "too-large"), ("{".to_owned(), "syntax")] {
        let snapshot = machine.write(CACHE, text).load(&policy).unwrap();
        assert_eq!(snapshot.effective().to_json(), "{}");
        assert_eq!(snapshot.diagnostics().map(|d| d.code).collect::<Vec<_>>(), [code]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_counts_as_no_cache() {
    let (machine, (_, policy)) = (Machine::new(), session());
    machine.write("home/real.json", ON_DISK);
    std::os::unix::fs::symlink("real.json", machine.path(CACHE)).unwrap();
    assert_eq!(machine.settings(&policy), "{}");
}

#[cfg(feature = "remote")]
#[test]
fn a_fleet_is_not_fetched_without_tls() {
    let fleet =
        config_policy::Fleet::new(config_policy::Endpoint::new("http://127.0.0.1:1/a.json"));
    let error = fleet.fetch(&crate::app(&Policy::new()), &Machine::new().host()).unwrap_err();
    assert_eq!(error.code(), "bad-url");
}
