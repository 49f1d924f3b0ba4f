//! Maps against a model, and trees deeper than any stack.

use config_core::{Map, Origin, Rules, Value, map};
use proptest::prelude::*;

use crate::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_map_behaves_as_a_list_of_pairs_at_every_size(
        parsed in prop::collection::vec("[a-z]", 0..30),
        steps in prop::collection::vec((0..8u8, "[a-z][ab]?"), 0..120),
    ) {
        fn put(model: &mut Vec<(String, i64)>, name: &str, value: i64) {
            match model.iter_mut().find(|pair| pair.0 == name) {
                Some(pair) => pair.1 = value,
                None => model.push((name.to_owned(), value)),
            }
        }
        let (mut model, mut repeats) = (Vec::new(), 0);
        (0..).zip(&parsed).for_each(|(serial, name)| put(&mut model, name, serial));
        let entries = parsed.iter().enumerate().map(|(n, name)| (name.into(), Origin::UNKNOWN, n.into()));
        let mut map = Map::parsed(entries, |_, _| repeats += 1);
        prop_assert_eq!(repeats, parsed.len() - model.len());

        let mut copies = Vec::new();
        for (serial, (action, name)) in (100..).zip(steps) {
            match action {
                0 => {
                    model.retain(|pair| pair.0 != name);
                    map.remove(&name);
                }
                1 => copies.push((map.clone(), model.clone())),
                _ => {
                    put(&mut model, &name, serial);
                    map.insert(&name, serial);
                }
            }
        }
        copies.push((map, model));
        for (map, model) in copies {
            prop_assert!(map.keys().eq(model.iter().map(|pair| &pair.0)));
            prop_assert!(model.iter().all(|(name, n)| map.get(name).and_then(Value::as_i64) == Some(*n)));
            prop_assert!(!map.contains("absent"));
        }
    }
}

#[test]
fn no_depth_overflows_a_small_stack() {
    let deep = |leaf: i32| {
        (0..100_000)
            .fold(Value::from(leaf), |inner, _| map! { "a" => inner, "b" => Value::from_iter([1]) })
    };
    let work = move || {
        let (lower, higher) = (deep(1), deep(2));
        let merged = Rules::new().combine([&lower, &higher]);
        assert!(merged == higher && merged != lower);
        assert_eq!(merged.to_json().len(), 100_000 * r#"{"a":,"b":[1]}"#.len() + 1);
        drop((0..100_000).fold(merged, |inner, _| Value::from_iter([inner])));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
