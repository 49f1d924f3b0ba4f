//! The JSON reader, held against serde_json.

use config_sources::format::{MAX_DEPTH, parse_layer};
use config_sources::{Document, Format, Json};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Reference;

fn read(text: &str) -> Option<Reference> {
    Some(serde_json::from_str(&Json::new().value(text).ok()?.to_json()).unwrap())
}

/// The one diagnostic of a text, as `line:column key: message`.
#[track_caller]
fn fault(text: &str) -> String {
    let layer = parse_layer("test", Document::from_text("test", text), &Json::new());
    let [fault] = layer.diagnostics().collect::<Vec<_>>()[..] else { panic!("{layer:?}") };
    let (line, column) = fault.location.as_ref().unwrap().position().unwrap();
    format!("{line}:{column} {}: {}", fault.path, fault.message)
}

fn tree() -> impl Strategy<Value = Reference> {
    let text = "([a-c !#\"\\\\/\\x00-\\x1f\\x7fé設😀]|plain text of some length){0,6}";
    let leaf = prop_oneof![
        Just(Reference::Null),
        any::<bool>().prop_map(Reference::from),
        any::<i32>().prop_map(Reference::from),
        text.prop_map(Reference::from),
    ];
    leaf.prop_recursive(4, 30, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Reference::from),
            prop::collection::btree_map(text, inner, 0..5).prop_map(Reference::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_layout_gives_the_same_tree(tree in tree()) {
        let pretty = format!("{tree:#}");
        for text in [tree.to_string(), pretty.replace('\n', "\r\n\t                   "), pretty] {
            prop_assert_eq!(read(&text), Some(tree.clone()));
        }
    }

    #[test]
    fn damaged_text_is_judged_as_serde_json_judges_it(
        tree in tree(),
        place in any::<prop::sample::Index>(),
        cut in 0..3usize,
        inserted in "[\\[\\]{},:\"\\\\ \\n\\x00\\x0cé1tu+]?",
    ) {
        let mut text = format!("{tree:#}");
        let start = text.floor_char_boundary(place.index(text.len()));
        text.replace_range(start..text.ceil_char_boundary(start + cut), &inserted);
        prop_assert_eq!(read(&text), serde_json::from_str(&text).ok(), "{}", text);
        drop(Json::new().recover(&Document::from_text("test", &text)));
    }
}

#[test]
fn numbers_follow_the_grammar() {
    for text in ["-", "01", "1.", ".5", "1e", "1e+", "+1", "-Infinity", "NaN", "0x1"] {
        assert_eq!(read(text), None, "{text}");
    }
    let exact = Json::new().value("[-0.5e-1, 1E2, 123456789012345678901234567890]").unwrap();
    assert_eq!(exact.items()[0].as_f64(), Some(-0.05));
    assert_eq!(exact.items()[1].as_f64(), Some(100.0));
    assert_eq!(exact.items()[2].to_json(), "123456789012345678901234567890");
}

#[test]
fn half_a_surrogate_pair_is_replaced() {
    let text = Json::new().value(r#""\ud83d\ude00 \ud83d\u0041 \ude00""#).unwrap();
    assert_eq!(text.as_str(), Some("😀 \u{FFFD}A \u{FFFD}"));
}

#[test]
fn a_fault_names_its_place_and_cause() {
    assert_eq!(fault("{\"a\": [1,\n]}"), "1:9 : JSON allows no comma after the last entry");
    assert_eq!(fault("{\n  // note\n}"), "2:3 : JSON allows no comments");
    assert_eq!(fault("{\"é\": \"C:\\dir\"}"), "1:10 : an unknown escape inside text");
    assert_eq!(fault("{\"a\": 1\n\n"), "1:1 : this bracket is never closed");
    assert_eq!(fault("{\"a\": True}"), "1:7 : expected a value");
}

#[test]
fn a_repeated_key_is_reported_with_its_path() {
    assert_eq!(
        fault(r#"{"x": 0, "a": [0, {"y": 0, "b": {"c": 1, "c": 2}}]}"#),
        "1:39 a[1].b.c: this key appears again further down, and only the last counts"
    );
}

#[test]
fn nesting_is_read_up_to_the_limit() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(Json::new().value(&nested(MAX_DEPTH)).unwrap().to_json(), nested(MAX_DEPTH));
    assert!(fault(&nested(MAX_DEPTH + 1)).ends_with("nested deeper than the limit of 4096 levels"));
}

#[test]
fn a_broken_file_is_read_as_far_as_it_goes() {
    let recovered =
        |text| Json::new().recover(&Document::from_text("test", text)).unwrap().to_json();
    assert_eq!(recovered("{\"a\": [1,], /* , */ \"b\": 2,}"), r#"{"a":[1],"b":2}"#);
    assert_eq!(recovered("{\"a\": 1\n\"b\": [\"x\" {}]}"), r#"{"a":1,"b":["x",{}]}"#);
    assert_eq!(recovered(r#"{"a": {"b": [1, {"c": oops"#), r#"{"a":{"b":[1,{}]}}"#);
}
