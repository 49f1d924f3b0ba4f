//! Helpers as real child processes, on a clock that moves only when told to.

use std::fs;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use config_policy::{
    HelperOutcome, HelperState, Helpers, MAX_OUTPUT_BYTES, ManagedFile, Policy, Remote, Tier,
};
use config_sources::{Context, Layer, Snapshot, map};

use crate::{Machine, app};

const MINUTE: Duration = Duration::from_secs(60);
const FAIL: &str = "exit 1";
const DEFAULT: &str = r#", "defaultSettings": {"from": "default"}"#;

fn prints(from: &str) -> String {
    format!(r#"echo '{{"settings": {{"from": "{from}"}}, "note": "hello"}}'"#)
}

/// A machine whose policy names a helper that runs the file `behaviour`, and counts its runs.
fn staged(fields: &str) -> (Machine, Policy) {
    let machine = Machine::new();
    let script = format!("cd '{}'; echo >> runs; . ./behaviour", machine.path("").display());
    let script = config_sources::Value::from(script).to_json();
    let entry = format!(r#"{{"script": {script}, "refreshIntervalMs": 60000{fields}}}"#);
    machine.write("etc/policy.json", format!(r#"{{"from": "file", "helper": {entry}}}"#));
    let helpers = Helpers::at("helper").named_by(["file"]).envelope("settings", ["note"]);
    (
        machine,
        Policy::new().tier(Tier::admin("file", ManagedFile::new("/etc/policy.json"))).step(helpers),
    )
}

fn runs(machine: &Machine) -> usize {
    fs::read(machine.path("runs")).map_or(0, |lines| lines.len())
}

fn state(snapshot: &Snapshot) -> &HelperState {
    snapshot.sources().find_map(|layer| layer.detail()).unwrap()
}

/// Loads once a minute, with the helper behaving in each way in turn. Returns whose policy was in
/// force and what was serving, or the error's code.
fn history(fields: &str, behaviours: &[&str]) -> Vec<String> {
    let (machine, policy) = staged(fields);
    let step = |behaviour: &&str| {
        machine.clock.advance(MINUTE);
        match machine.write("behaviour", behaviour).load(&policy) {
            Ok(snapshot) => format!(
                "{} {}",
                snapshot.get::<&str>("from").unwrap_or("nobody"),
                state(&snapshot).outcome.as_str()
            ),
            Err(error) => error.code().to_owned(),
        }
    };
    behaviours.iter().map(step).collect()
}

#[test]
fn output_with_settings_is_the_whole_policy_even_when_empty() {
    for fields in ["", DEFAULT] {
        assert_eq!(
            history(fields, &[&prints("one"), r#"echo '{"settings": {}}'"#]),
            ["one output", "nobody output"]
        );
    }
}

#[test]
fn a_panic_during_a_run_does_not_lift_the_helper_from_later_loads() {
    let (machine, _) = staged("");
    let is_first = AtomicBool::new(true);
    let helpers = Helpers::at("helper").named_by(["file"]).variables(move |_, _| {
        assert!(!is_first.swap(false, Ordering::Relaxed), "a bug in the app");
        Vec::new()
    });
    let policy =
        Policy::new().tier(Tier::admin("file", ManagedFile::new("/etc/policy.json"))).step(helpers);
    machine.write("behaviour", r#"echo '{"from": "helper"}'"#);
    assert!(catch_unwind(AssertUnwindSafe(|| machine.load(&policy))).is_err());
    assert_eq!(machine.settings(&policy), r#"{"from":"helper"}"#);
}

#[test]
fn output_without_settings_leaves_the_tiers_and_not_the_default() {
    for fields in ["", DEFAULT] {
        assert_eq!(history(fields, &["echo '{}'"]), ["file output"]);
    }
}

#[test]
fn a_failure_at_start_takes_the_default_or_is_fatal() {
    for failure in [
        FAIL,
        "true",
        "echo '{'",
        "echo '[]'",
        r#"echo '{"settings": 1}'"#,
        r#"echo '{"note": 1}'"#,
    ] {
        assert_eq!(history(DEFAULT, &[failure]), ["default default"], "{failure}");
        assert_eq!(history("", &[failure]), ["helper-failed"], "{failure}");
    }
}

#[test]
fn a_failed_refresh_takes_the_default_or_keeps_the_output_until_a_success() {
    let behaviours = [&*prints("one"), FAIL, &prints("two")];
    assert_eq!(history(DEFAULT, &behaviours), ["one output", "default default", "two output"]);
    assert_eq!(history("", &behaviours), ["one output", "one retained", "two output"]);
}

#[test]
fn an_invalid_default_is_fatal_though_the_helper_works() {
    assert_eq!(history(r#", "defaultSettings": 7"#, &[&prints("one")]), ["not-a-map"]);
}

#[test]
fn a_load_runs_the_helper_only_when_due_and_says_when_that_is() {
    let (machine, policy) = staged("");
    machine.write("behaviour", prints("one"));
    let mut seen = Vec::new();
    for seconds in [0, 45, 14, 1] {
        machine.clock.advance(Duration::from_secs(seconds));
        let loaded = app(&policy).load_source(0, &machine.host(), &[]).unwrap();
        seen.push((runs(&machine), loaded.dependencies.refresh.unwrap().as_secs()));
    }
    assert_eq!(seen, [(1, 60), (1, 15), (1, 1), (2, 60)]);
    assert_eq!(state(&machine.load(&policy).unwrap()).texts, map! { "note" => "hello" });
}

#[test]
fn loads_at_the_same_time_share_one_run() {
    let (machine, policy) = staged("");
    machine.write("behaviour", prints("one"));
    std::thread::scope(|threads| {
        for _ in 0..8 {
            threads.spawn(|| assert_eq!(machine.settings(&policy), r#"{"from":"one"}"#));
        }
    });
    assert_eq!(runs(&machine), 1);
}

#[test]
fn output_may_be_one_mebibyte_and_not_a_byte_more() {
    let of = |len: u64| format!("printf '{{}}'; head -c {} /dev/zero | tr '\\0' ' '", len - 2);
    assert_eq!(history("", &[&of(MAX_OUTPUT_BYTES)]), ["file output"]);
    assert_eq!(history("", &[&of(MAX_OUTPUT_BYTES + 1)]), ["helper-failed"]);
}

/// Every process of the helper holds a FIFO open, so its end shows that all of them are gone.
#[track_caller]
fn is_killed_with_all_its_children(behaviour: &str, timeout: u32, failure: &str) {
    let (machine, policy) = staged(&format!(r#", "timeoutMs": {timeout}"#));
    let fifo = machine.path("alive");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    // Holding it open here too keeps either side's `open` from waiting for the other.
    let holder = fs::OpenOptions::new().read(true).write(true).open(&fifo).unwrap();
    let mut alive = fs::File::open(&fifo).unwrap();
    let error = machine
        .write("behaviour", format!("exec 3> alive; {behaviour}"))
        .load(&policy)
        .unwrap_err();
    assert!(error.to_string().contains(failure), "{error}");
    drop(holder);
    let (ended, end) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(alive.read_to_end(&mut Vec::new()).is_ok()));
    assert_eq!(end.recv_timeout(Duration::from_secs(30)), Ok(true), "a process outlived the run");
}

#[test]
fn a_hang_ends_at_the_timeout() {
    is_killed_with_all_its_children("sleep 90 & sleep 90", 500, "did not finish within 500 ms");
}

#[test]
fn a_grandchild_that_holds_the_pipe_ends_at_the_timeout() {
    is_killed_with_all_its_children(
        "echo '{}'; (sleep 90 &); exit 0",
        500,
        "did not finish within 500 ms",
    );
}

#[test]
fn endless_output_ends_at_the_cap() {
    is_killed_with_all_its_children("sleep 90 & yes", 60_000, "printed more than 1048576 bytes");
}

/// A remote payload, confirmed and agreed to, that names a helper by its path. `during_run` is called
/// after the helper has printed and before its output is adopted.
fn armed(during_run: fn(&Remote, &str)) -> (Machine, Remote, Policy) {
    let (machine, remote) = (Machine::new(), Remote::new().dangerous("helper".parse().unwrap()));
    // A child writes the program: a descriptor of ours could leak into another test's fork, and a
    // file that is open for writing cannot be run.
    let program = machine.path("helper");
    let write =
        r#"printf '#!/bin/sh\ncd "$DIR"; echo >> runs; . ./behaviour\n' > "$0"; chmod +x "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(&program).status().unwrap().success());
    let entry = map! { "path" => program.to_str().unwrap(), "refreshIntervalMs" => 60_000 };
    let payload = map! { "from" => "server", "helper" => entry }.to_json();
    remote.receive(remote.epoch(), &payload).unwrap();
    remote.consent(&payload);
    let (handle, folder) = (remote.clone(), machine.path("").display().to_string());
    let helpers = Helpers::at("helper")
        .armed_by("remote", remote.clone())
        .envelope("settings", ["note"])
        .variables(move |_, _| vec![("DIR".to_owned(), folder.clone())])
        .check(move |_: &mut Layer, _: &Context<'_>| {
            during_run(&handle, &payload);
            Ok(())
        });
    machine.write("behaviour", prints("helper"));
    (machine, remote.clone(), Policy::new().tier(Tier::admin("remote", remote)).step(helpers))
}

const WITHOUT_HELPER: &str = r#"{"from":"server"}"#;

#[test]
fn consent_revoked_during_a_run_discards_its_output() {
    let (machine, _, policy) = armed(|remote, _| remote.revoke());
    assert_eq!((&*machine.settings(&policy), runs(&machine)), (WITHOUT_HELPER, 1));
}

#[test]
fn output_is_discarded_even_if_consent_is_back_before_the_run_ends() {
    let (machine, _, policy) = armed(|remote, payload| {
        remote.revoke();
        remote.consent(payload);
    });
    assert_eq!(machine.load(&policy).unwrap_err().code(), "policy-unsettled");
}

#[test]
fn an_account_change_during_a_run_leaves_no_policy_of_the_old_account() {
    let (machine, _, policy) = armed(|remote, _| remote.change_account());
    assert_eq!((&*machine.settings(&policy), runs(&machine)), ("{}", 1));
}

#[test]
fn consent_revoked_between_runs_stops_the_timer_and_clears_the_output() {
    let (machine, remote, policy) = armed(|_, _| {});
    assert_eq!(machine.settings(&policy), r#"{"from":"helper"}"#);
    remote.revoke();
    machine.clock.advance(MINUTE);
    assert_eq!(
        app(&policy).load_source(0, &machine.host(), &[]).unwrap().dependencies.refresh,
        None
    );
    assert_eq!((&*machine.settings(&policy), runs(&machine)), (WITHOUT_HELPER, 1));
}

#[test]
fn a_remote_helper_that_fails_or_may_not_run_is_only_a_warning() {
    let (machine, remote, policy) = armed(|_, _| {});
    let snapshot = machine.write("behaviour", FAIL).load(&policy).unwrap();
    assert_eq!(
        (snapshot.get::<&str>("from").unwrap(), state(&snapshot).outcome),
        ("server", HelperOutcome::Nothing)
    );

    let payload = r#"{"helper": {"script": "cd \"$DIR\"; echo >> runs"}}"#;
    remote.receive(remote.epoch(), payload).unwrap();
    remote.consent(payload);
    let snapshot = machine.load(&policy).unwrap();
    assert_eq!(state(&snapshot).failure.as_deref(), Some("remote policy may not name a script"));
    assert_eq!(runs(&machine), 1);
}
