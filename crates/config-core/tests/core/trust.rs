//! Trust rules, held against naive models of what each lets through.

use config_core::{Merge, Rules, Snapshot, Trust};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value as Json, json};

use crate::{adopted, from_serde, layer, seeded};

const LAYERS: [&str; 4] = ["one", "two", "three", "four"];

/// From loosest to strictest.
const LEVELS: [&str; 3] = ["allow", "ask", "deny"];

/// Any settings around the key `a.b`, which has the aliases `c` and, through its parent, `d.b`.
fn settings() -> impl Strategy<Value = Json> {
    let scalar =
        select(vec![json!(null), json!(true), json!("allow"), json!("ask"), json!("deny")]);
    let node = scalar.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
            3 => prop::collection::btree_map(select(vec!["b", "x"]), inner, 0..3)
                .prop_map(Json::from_iter),
        ]
    });
    let level = select(&LEVELS[..]).prop_map(|level| json!({"b": level}));
    prop::collection::btree_map(select(vec!["a", "a", "c", "d"]), prop_oneof![node, level], 0..3)
        .prop_map(Json::from_iter)
}

fn stack() -> impl Strategy<Value = Vec<Json>> {
    prop::collection::vec(settings(), LAYERS.len())
}

fn some_layers() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(&LAYERS[..], 0..=LAYERS.len())
}

fn merge_rules() -> impl Strategy<Value = Vec<(&'static str, Merge)>> {
    use Merge::*;
    let rule = select(vec![Deep, Keyed, Replace, Union, Append, PatchList, NullKeepsMap]);
    prop::collection::vec((select(vec!["**", "a", "a.b"]), rule), 0..3)
}

/// What is obeyed at `a.b`, with a trust rule for the keys of a pattern.
fn obeyed(merges: &[(&str, Merge)], trust: Option<(&str, Trust)>, stack: &[Json]) -> Option<Json> {
    let mut rules = Rules::new();
    rules.alias("c".parse().unwrap(), "a.b".parse().unwrap());
    rules.alias("d".parse().unwrap(), "a".parse().unwrap());
    for (pattern, rule) in merges {
        rules.merge(pattern.parse().unwrap(), *rule);
    }
    if let Some((pattern, rule)) = trust {
        rules.trust((pattern.parse().unwrap(), rule));
    }
    let mut layers = Vec::new();
    for (name, json) in LAYERS.iter().zip(stack).filter(|(_, json)| !json.is_null()) {
        let mut layer = adopted(name, from_serde(json));
        rules.apply_aliases(&mut layer);
        layers.push(layer);
    }
    let snapshot = Snapshot::new(layers, rules);
    snapshot.obeyed().find("a.b").map(|value| serde_json::from_str(&value.to_json()).unwrap())
}

/// The stack with null, which stands for no layer, in place of those that `keeps` does not pass.
fn keeping(stack: &[Json], keeps: impl Fn(&str) -> bool) -> Vec<Json> {
    let kept = |(name, json): (&&str, &Json)| if keeps(name) { json.clone() } else { Json::Null };
    LAYERS.iter().zip(stack).map(kept).collect()
}

/// Anything that is no level counts as the loosest.
fn level(value: Option<Json>) -> usize {
    LEVELS.iter().position(|level| value == Some(json!(level))).unwrap_or(0)
}

/// The level that each layer has by itself.
fn levels(stack: &[Json]) -> impl Iterator<Item = (&'static str, usize)> {
    let alone = |json| level(obeyed(&[], None, std::slice::from_ref(json)));
    LAYERS.into_iter().zip(stack.iter().map(alone))
}

#[test]
fn a_layer_that_replaces_a_map_with_a_guarded_key_is_refused_for_all_of_it() {
    let mut rules = Rules::new();
    rules.merge("a".parse().unwrap(), Merge::Replace);
    rules.trust(("a.b".parse().unwrap(), Trust::only(["one"])));
    let layers =
        vec![layer("one", r#"{"a": {"b": 1, "x": 1}}"#), layer("two", r#"{"a": {"y": 2}}"#)];
    let snapshot = Snapshot::new(layers, rules);
    assert_eq!(snapshot.effective().to_json(), r#"{"a":{"y":2}}"#);
    assert_eq!(snapshot.obeyed().to_json(), r#"{"a":{"b":1,"x":1}}"#);
    let explanation = snapshot.explain("a.b").unwrap();
    assert!(explanation.candidates[0].outcome.counts(), "{explanation}");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn an_untrusted_layer_cannot_change_a_key_by_its_value_its_parent_or_an_alias(
        merges in merge_rules(),
        pattern in select(vec!["a.b", "a", "*.b", "**.b"]),
        trusted in some_layers(),
        stack in stack(),
    ) {
        let only = Some((pattern, Trust::only(trusted.clone())));
        let without = keeping(&stack, |name| trusted.contains(&name));
        prop_assert_eq!(obeyed(&merges, only, &stack), obeyed(&merges, None, &without));
    }

    #[test]
    fn a_lock_holds_only_while_it_is_set(is_set: bool, mut stack in stack()) {
        stack[0]["lock"] = is_set.into();
        let lock = Some(("a.b", Trust::only(["one"]).when_set("one", "lock")));
        let expected = obeyed(&[], None, &keeping(&stack, |name| !is_set || name == "one"));
        prop_assert_eq!(obeyed(&[], lock, &stack), expected);
    }

    #[test]
    fn tighten_never_loosens(
        merges in merge_rules(),
        limited in some_layers(),
        stack in stack(),
    ) {
        let others = obeyed(&merges, None, &keeping(&stack, |name| !limited.contains(&name)));
        let tighten = Some(("a.b", Trust::tighten(LEVELS, limited)));
        prop_assert!(level(obeyed(&merges, tighten, &stack)) >= level(others));
    }

    #[test]
    fn tighten_gives_the_stricter_of_the_other_layers_and_each_limited_one(
        limited in some_layers(),
        written in prop::collection::vec(prop::option::of(select(&LEVELS[..])), LAYERS.len()),
    ) {
        let layer = |level: &Option<&str>| level.map_or(json!({}), |level| json!({"c": level}));
        let stack = Vec::from_iter(written.iter().map(layer));
        let others = obeyed(&[], None, &keeping(&stack, |name| !limited.contains(&name)));
        let own = levels(&stack).filter(|(name, _)| limited.contains(name)).map(|(_, own)| own);
        let expected = own.fold(level(others), usize::max);
        let tighten = Some(("a.b", Trust::tighten(LEVELS, limited)));
        prop_assert_eq!(level(obeyed(&[], tighten, &stack)), expected);
    }

    #[test]
    fn the_strictest_value_wins_from_any_layer(merges in merge_rules(), stack in stack()) {
        let found = obeyed(&merges, Some(("a.b", Trust::strictest(LEVELS))), &stack);
        prop_assert_eq!(Some(level(found)), levels(&stack).map(|(_, own)| own).max());
    }

    #[test]
    fn a_sticky_value_wins_if_any_layer_has_it(merges in merge_rules(), stack in stack()) {
        let expected = if levels(&stack).any(|(_, own)| LEVELS[own] == "deny") {
            Some(json!("deny"))
        } else {
            obeyed(&merges, None, &stack)
        };
        prop_assert_eq!(obeyed(&merges, Some(("a.b", Trust::sticky("deny"))), &stack), expected);
    }

    #[test]
    fn highest_gives_one_layers_whole_value(merges in merge_rules(), stack in stack()) {
        if let Some(found) = obeyed(&merges, Some(("a.b", Trust::highest())), &stack) {
            let alone = |json| obeyed(&[], None, std::slice::from_ref(json));
            prop_assert_eq!(Some(found), stack.iter().rev().find_map(alone));
        }
    }
}
