//! The election, and the steps that follow it.

use config_policy::{Across, ManagedFile, Policy, Role, StandIn, StandIns, Tier, Variables};
use config_sources::{Error, Field, Host, Inline, Shape, Snapshot, Unknown};

use crate::{Machine, app, candidates};

static SCHEMA: Shape = Shape::object(
    &[
        Field::optional("port", &Shape::integer()),
        Field::optional(
            "net",
            &Shape::object(&[Field::optional("open", &Shape::boolean())], Unknown::Deny),
        ),
    ],
    Unknown::Keep(&Shape::any()),
);

/// Two admin tiers, `low` and `high`.
fn two(low: &str, high: &str) -> Policy {
    Policy::new()
        .tier(Tier::admin("low", Inline::json(low)))
        .tier(Tier::admin("high", Inline::json(high)))
}

fn load(policy: &Policy) -> Result<Snapshot, Error> {
    app(policy).schema(&SCHEMA).load_on(&Host::rooted("/nowhere"))
}

#[track_caller]
fn settings(policy: &Policy) -> String {
    load(policy).unwrap().effective().to_json()
}

#[test]
fn the_highest_tier_with_settings_displaces_the_others() {
    let snapshot = load(&two(r#"{"deny": ["a"]}"#, r#"{"deny": ["b"]}"#)).unwrap();
    assert_eq!(candidates(&snapshot, "deny"), [r#"low "a" displaced"#, r#"high "b" merged"#]);
    assert_eq!(snapshot.layers()[0].tier(), Some("high"));
    assert_eq!(settings(&two(r#"{"port": 1}"#, "{}")), r#"{"port":1}"#);
}

#[test]
fn any_fault_stops_the_app_unless_the_policy_is_tolerant() {
    for broken in ["{", "[]", r#"{"port": "x"}"#, r#"{"port": 1, "port": 2}"#] {
        assert!(load(&two(broken, r#"{"port": 3}"#)).is_err(), "{broken}");
        assert!(load(&two(r#"{"port": 3}"#, broken)).is_err(), "{broken}");
    }
    assert_eq!(settings(&two(r#"{"port": 3}"#, "{").tolerant()), r#"{"port":3}"#);
}

#[test]
fn a_tier_of_stand_ins_lies_over_a_good_one_without_displacing_it() {
    let repaired =
        |low, high| two(low, high).check(StandIns::from_iter([StandIn::new("net.open", false)]));
    for typo in [r#"{"net": {"open": "no"}}"#, r#"{"net": 7}"#] {
        let snapshot = load(&repaired(r#"{"port": 1, "net": {"open": true}}"#, typo)).unwrap();
        assert_eq!(snapshot.effective().to_json(), r#"{"port":1,"net":{"open":false}}"#);
        assert_eq!(snapshot.layers()[0].tier(), Some("low"));
        assert_eq!(snapshot.diagnostics().map(|d| d.code).collect::<Vec<_>>(), ["policy-stand-in"]);
        assert_eq!(settings(&repaired("{}", typo)), r#"{"net":{"open":false}}"#);
    }
    assert!(load(&repaired("{}", r#"{"port": "x"}"#)).is_err());
}

#[test]
fn a_variable_remembers_its_tier() {
    let policy = two(r#"{"env": {"A": "1", "B": "1"}}"#, r#"{"env": {"A": "2"}}"#)
        .step(Variables::at("env"));
    let snapshot = load(&policy).unwrap();
    assert_eq!(
        candidates(&snapshot, "env"),
        [r#"low "1" displaced"#, r#"low "1" won"#, r#"high "2" won"#]
    );
}

#[test]
fn a_key_read_across_tiers_can_be_obeyed_without_showing() {
    let policy =
        two(r#"{"lock": true}"#, r#"{"lock": false}"#).step(Across::any_true("lock").only_obeyed());
    let snapshot = load(&policy).unwrap();
    assert_eq!(snapshot.effective().to_json(), r#"{"lock":false}"#);
    assert!(snapshot.get::<bool>("lock").unwrap());
}

#[test]
fn a_guest_gives_nothing_by_itself_and_a_fallback_serves_only_alone() {
    let policy = |admin: &str, guest: &str| {
        Policy::new()
            .tier(Tier::new("own", Role::Fallback, Inline::json(r#"{"port": 9}"#)))
            .tier(Tier::new("host", Role::Guest, Inline::json(guest)))
            .tier(Tier::admin("file", Inline::json(admin)))
    };
    let guest = r#"{"deny": ["g"], "port": 1}"#;
    assert_eq!(settings(&policy("{}", "{}")), r#"{"port":9}"#);
    assert_eq!(settings(&policy("{}", guest)), r#"{"port":9}"#);
    assert_eq!(settings(&policy(r#"{"deny": ["a"]}"#, guest)), r#"{"deny":["a"]}"#);
}

#[test]
fn a_watcher_is_told_of_the_file_and_its_drop_in_folder() {
    let machine = Machine::new();
    machine.write("etc/acme/policy.d/1.json", "{}");
    let policy = Policy::new().tier(Tier::admin("file", ManagedFile::new("/etc/acme/policy.json")));
    let depends = app(&policy).load_source(0, &machine.host(), &[]).unwrap().dependencies;
    for file in ["etc/acme/policy.json", "etc/acme/policy.d/1.json"] {
        assert!(depends.files.contains(&machine.path(file)), "{file}");
    }
    assert_eq!(depends.folders, [machine.path("etc/acme/policy.d")]);
}
