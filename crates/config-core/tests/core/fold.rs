//! The merge, held against a naive left fold over serde_json's values.

use config_core::{KeyPath, Merge, Pattern, Rules, Snapshot};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use crate::{adopted, from_serde, seeded};

const LAYERS: [&str; 5] = ["one", "two", "three", "four", "five"];

/// Few names and few scalars, so that layers meet often. A wide map now and then gets an index.
fn settings() -> impl Strategy<Value = Json> {
    let scalar = select(vec![json!(null), json!(true), json!(0), json!(1), json!("x"), json!("y")]);
    let name = || select(vec!["a", "b", "c", "0", "1"]).prop_map(str::to_owned);
    let wide = prop::collection::btree_map("[a-t]", scalar.clone(), 10..20);
    let leaf = prop_oneof![9 => scalar, 1 => wide.prop_map(Json::from_iter)];
    let node = leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::btree_map(name(), inner, 0..4).prop_map(Json::from_iter),
        ]
    });
    prop::collection::btree_map(select(vec!["a", "b"]), node, 0..3).prop_map(Json::from_iter)
}

fn list_or_patch() -> impl Strategy<Value = Json> {
    let item = select(vec![json!(null), json!(1), json!([1]), json!({"a": 1}), json!({"0": 1})]);
    let patch = prop::collection::btree_map(select(vec!["0", "1", "3", "a"]), item.clone(), 0..3);
    prop_oneof![
        prop::collection::vec(item, 0..3).prop_map(Json::from),
        patch.prop_map(Json::from_iter)
    ]
}

fn merge_rules() -> impl Strategy<Value = Vec<(&'static str, Merge)>> {
    use Merge::*;
    let pattern = select(vec!["**", "a", "b", "*.a", "**.b", "a.**"]);
    let rule = select(vec![
        Deep,
        Keyed,
        Replace,
        ReplaceList,
        Union,
        UnionScalars,
        Append,
        PatchList,
        NullKeepsMap,
    ]);
    prop::collection::vec((pattern, rule), 0..4)
}

fn naive(rules: &[(&str, Merge)], path: &KeyPath, lower: Json, higher: Json) -> Json {
    use Merge::*;
    let rule = |applicable: &[Merge]| {
        let matches = |pattern: &str| pattern.parse::<Pattern>().unwrap().matches(path);
        rules.iter().find(|(p, rule)| applicable.contains(rule) && matches(p)).map(|row| row.1)
    };
    match (lower, higher) {
        (Json::Object(mut lower), Json::Object(higher)) => {
            let rule = rule(&[Deep, Keyed, Replace]).unwrap_or(Deep);
            if rule == Replace {
                return higher.into();
            }
            for (name, value) in higher {
                let value = match lower.remove(&name) {
                    Some(below) if rule == Deep => naive(rules, &path.child(&*name), below, value),
                    _ => value,
                };
                lower.insert(name, value);
            }
            lower.into()
        }
        (Json::Array(lower), Json::Array(higher)) => {
            match rule(&[Replace, ReplaceList, Union, UnionScalars, Append]) {
                Some(rule @ (Union | UnionScalars | Append)) => {
                    let mut joined = Vec::new();
                    for item in lower.into_iter().chain(higher) {
                        let is_scalar = !item.is_array() && !item.is_object();
                        let compared = rule == Union || rule == UnionScalars && is_scalar;
                        if !(compared && joined.contains(&item)) {
                            joined.push(item);
                        }
                    }
                    joined.into()
                }
                _ => higher.into(),
            }
        }
        (Json::Array(mut items), Json::Object(patch)) if rule(&[PatchList]).is_some() => {
            for (name, value) in patch {
                let Ok(index) = name.parse::<usize>() else { continue };
                items.resize(items.len().max(index + 1), Json::Null);
                items[index] = naive(rules, &path.child(index), items[index].take(), value);
            }
            items.into()
        }
        (lower @ Json::Object(_), Json::Null) if rule(&[NullKeepsMap]).is_some() => lower,
        (_, higher) => higher,
    }
}

fn snapshot(rules: &[(&str, Merge)], pinned: Option<&str>, layers: &[Json]) -> Snapshot {
    let mut declared = Rules::new();
    for (pattern, rule) in rules {
        declared.merge(pattern.parse().unwrap(), *rule);
    }
    if let Some(key) = pinned {
        declared.pin(key.parse().unwrap(), LAYERS[0]);
    }
    let layers = LAYERS.iter().zip(layers).map(|(name, json)| adopted(name, from_serde(json)));
    Snapshot::new(layers.collect(), declared)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_merge_equals_a_naive_left_fold(
        rules in merge_rules(),
        layers in prop::collection::vec(settings(), 1..=5),
    ) {
        let fold = |lower, higher| naive(&rules, &KeyPath::root(), lower, higher);
        let expected = layers.iter().cloned().reduce(fold).unwrap();
        let merged = snapshot(&rules, None, &layers).effective().to_json();
        prop_assert_eq!(serde_json::from_str::<Json>(&merged).unwrap(), expected);
    }

    /// Among all the rules, a patch seldom meets a list that is then joined or patched again. Unions
    /// are left out: they compare a patched item by its last patch, and keep the nulls of a gap.
    #[test]
    fn patches_between_lists_equal_a_naive_left_fold(
        mut rules in merge_rules(),
        values in prop::collection::vec(list_or_patch(), 2..=5),
    ) {
        rules.retain(|(_, rule)| !matches!(rule, Merge::Union | Merge::UnionScalars));
        rules.push(("**", Merge::PatchList));
        let layers = Vec::from_iter(values.iter().map(|value| json!({"a": value})));
        let fold = |lower, higher| naive(&rules, &KeyPath::root(), lower, higher);
        let expected = layers.iter().cloned().reduce(fold).unwrap();
        let merged = snapshot(&rules, None, &layers).effective().to_json();
        prop_assert_eq!(serde_json::from_str::<Json>(&merged).unwrap(), expected);
    }

    #[test]
    fn an_empty_layer_changes_nothing(
        mut rules in merge_rules(),
        layers in prop::collection::vec(settings(), 1..=4),
        place in 0..5usize,
    ) {
        rules.insert(0, ("", Merge::Deep));
        let mut padded = layers.clone();
        padded.insert(place.min(layers.len()), json!({}));
        let [with, without] = [&padded, &layers].map(|layers| snapshot(&rules, None, layers));
        prop_assert_eq!(with.effective().to_json(), without.effective().to_json());
    }

    #[test]
    fn a_pinned_value_is_exact(
        rules in merge_rules(),
        layers in prop::collection::vec(settings(), 1..=5),
    ) {
        if let Some(pinned) = layers[0].get("a").and_then(|a| a.get("b")) {
            let snapshot = snapshot(&rules, Some("a.b"), &layers);
            prop_assert_eq!(snapshot.effective().find("a.b"), Some(&from_serde(pinned)));
        }
    }

    #[test]
    fn every_scalar_has_an_origin_that_holds_it_and_a_candidate_that_counts(
        mut rules in merge_rules(),
        layers in prop::collection::vec(settings(), 1..=5),
    ) {
        // A patch fills a gap with nulls that no layer wrote.
        rules.retain(|(_, rule)| *rule != Merge::PatchList);
        let snapshot = snapshot(&rules, None, &layers);
        snapshot.effective().walk(|path, node| {
            if node.is_container() {
                return;
            }
            let mut written = None;
            snapshot.layer_of(node.origin()).unwrap().raw().unwrap().walk(|_, candidate| {
                written = written.or((candidate.origin() == node.origin()).then_some(candidate));
            });
            assert_eq!(written, Some(node), "{path}");
            let explanation = snapshot.explain(path).unwrap();
            let mut counting = explanation.candidates.iter().filter(|c| c.outcome.counts());
            assert!(counting.any(|c| c.value.origin() == node.origin()), "{explanation}");
        });
    }
}
