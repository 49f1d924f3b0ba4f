//! Which definitions of tables are allowed, held against toml_edit.

use config_sources::{Document, Format, Toml, Value};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn statement() -> impl Strategy<Value = String> {
    let key =
        || prop::collection::vec(select(vec!["a", "b", "'a'"]), 1..4).prop_map(|it| it.join("."));
    let value = select(vec![
        "1",
        "[]",
        "{}",
        "[{a = 1}]",
        "{a.b = 1, a.a = 2}",
        "[\n[1],\n]",
        "{a = {}, a.b = 1}",
        "]",
        "1e999",
    ]);
    prop_oneof![
        key().prop_map(|key| format!("[{key}]")),
        key().prop_map(|key| format!("[[{key}]]")),
        (key(), value).prop_map(|(key, value)| format!("{key} = {value}")),
        Just("#\n".repeat(200)),
    ]
}

fn converted(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::Array(items) => items.iter().map(converted).collect(),
        toml_edit::Value::InlineTable(table) => table
            .iter()
            .map(|(name, value)| (name, converted(value)))
            .collect::<config_sources::tree::Map>()
            .into(),
        other => other.as_integer().unwrap().into(),
    }
}

#[test]
fn a_dotted_key_defines_a_table_that_a_header_only_implied() {
    let read = |rest: &str| {
        let document = Document::from_text("test", &format!("[a.b.c]\n[a]\n{rest}"));
        Toml::new().parse(&document, &mut Vec::new()).ok().map(|tree| tree.to_json())
    };
    assert_eq!(read("b.d = 1\n[a.b.e]").unwrap(), r#"{"a":{"b":{"c":{},"d":1,"e":{}}}}"#);
    assert_eq!(["b.d = 1\n[a.b]", "b.x.y = 1\n[a.b]", "b.c.y = 1"].map(read), [None, None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_same_texts_are_read_and_give_the_same_tree(lines in prop::collection::vec(statement(), 0..6)) {
        let text = lines.join("\n");
        let ours = Toml::new().parse(&Document::from_text("test", &text), &mut Vec::new()).ok();
        let theirs = text.parse::<toml_edit::DocumentMut>().ok();
        let theirs = theirs.map(|file| converted(&file.into_table().into_inline_table().into()));
        // Against the specification, toml_edit lets a long dotted key reach into an array of tables.
        let is_long = |line: &String| line.split_once(" =").is_some_and(|(key, _)| key.matches('.').count() == 2);
        if ours.is_none() && lines.iter().any(|line| line.starts_with("[[")) && lines.iter().any(is_long) {
            return Ok(());
        }
        prop_assert_eq!(ours, theirs, "{}", text.replace("#\n", ""));
    }
}
