//! What an explanation says became of each candidate.

use config_core::{Layer, Merge, Rules, Snapshot, Status, Trust};

use crate::layer;

fn rules(merges: &[(&str, Merge)]) -> Rules {
    let mut rules = Rules::new();
    for (pattern, rule) in merges {
        rules.merge(pattern.parse().unwrap(), *rule);
    }
    rules
}

/// `expected` is the obeyed value, then each candidate's layer, value and outcome, lowest first.
#[track_caller]
fn check(rules: Rules, layers: Vec<Layer>, key: &str, expected: &str) {
    let explanation = Snapshot::new(layers, rules).explain(key).unwrap().masked();
    let candidates = explanation.candidates.iter();
    let candidates =
        candidates.map(|c| format!("; {} {} {}", c.layer, c.value.to_json(), c.outcome.as_str()));
    let value = explanation.obeyed.as_ref().map_or("unset".to_owned(), |value| value.to_json());
    assert_eq!(value + &candidates.collect::<String>(), expected);
}

fn two(user: &str, project: &str) -> Vec<Layer> {
    vec![layer("user", user), layer("project", project)]
}

#[test]
fn the_highest_layer_wins() {
    check(rules(&[]), two(r#"{"a":1}"#, r#"{"a":2}"#), "a", "2; user 1 shadowed; project 2 won");
}

#[test]
fn a_union_credits_the_first_layer_to_list_an_item() {
    let expected = "[1,2]; user 1 merged; project 1 duplicate; project 2 merged";
    check(rules(&[("a", Merge::Union)]), two(r#"{"a":[1]}"#, r#"{"a":[1,2]}"#), "a", expected);
}

#[test]
fn a_keyed_entry_is_replaced_whole() {
    let layers = two(r#"{"m":{"x":{"old":1}}}"#, r#"{"m":{"x":{"new":2}}}"#);
    check(rules(&[("m", Merge::Keyed)]), layers, "m.x.old", "unset; user 1 shadowed");
}

#[test]
fn a_map_patches_the_items_of_a_list() {
    let layers = two(r#"{"a":[{"x":1},5]}"#, r#"{"a":{"0":{"y":2}}}"#);
    let snapshot = Snapshot::new(layers, rules(&[("**", Merge::PatchList)]));
    assert_eq!(snapshot.effective().to_json(), r#"{"a":[{"x":1,"y":2},5]}"#);
}

#[test]
fn a_pin_beats_a_union_and_a_higher_layer() {
    let mut rules = rules(&[("a", Merge::Union)]);
    rules.pin("a".parse().unwrap(), "user");
    check(
        rules,
        two(r#"{"a":[1]}"#, r#"{"a":[2]}"#),
        "a",
        "[1]; user 1 pinned; project 2 shadowed",
    );
}

#[test]
fn an_untrusted_layer_is_in_the_cascade_but_not_obeyed() {
    let mut rules = Rules::new();
    rules.trust(("a.b".parse().unwrap(), Trust::only(["user"])));
    let layers = two(r#"{"a":{"b":1}}"#, r#"{"a":{"b":2}}"#);
    assert_eq!(
        Snapshot::new(layers.clone(), rules.clone()).effective().to_json(),
        r#"{"a":{"b":2}}"#
    );
    check(rules, layers, "a.b", "1; user 1 won; project 2 untrusted");
}

#[test]
fn an_untrusted_layer_cannot_wipe_a_key_through_its_parent() {
    let mut rules = Rules::new();
    rules.trust(("a.b".parse().unwrap(), Trust::only(["user"])));
    let snapshot = Snapshot::new(two(r#"{"a":{"b":1}}"#, r#"{"a":null}"#), rules);
    assert_eq!(snapshot.get::<u8>("a.b").unwrap(), 1);
}

#[test]
fn a_layer_that_is_set_aside_still_shows_its_value() {
    let mut layers = two(r#"{"a":1}"#, r#"{"a":2}"#);
    layers[1].set_aside(Status::Excluded, "not asked for");
    check(rules(&[]), layers, "a", "1; user 1 won; project 2 excluded");
}

#[test]
fn a_loser_is_masked_like_a_winner() {
    let layers = two(r#"{"apiKey":"first-secret"}"#, r#"{"apiKey":"second-secret"}"#);
    let explanation = Snapshot::new(layers.clone(), Rules::new()).explain("apiKey").unwrap();
    assert!(!format!("{explanation} {explanation:?}").contains("-secret"));
    check(rules(&[]), layers, "apiKey", r#""***"; user "***" shadowed; project "***" won"#);
}
