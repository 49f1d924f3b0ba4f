//! The JSON reader and editor, with serde_json as a second opinion.
#![no_main]

use config_sources::{Json, Jsonc};
use strata_fuzz::{SEPARATOR, read_and_edit};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read_and_edit(Json::new().with_doubles(), input);
    read_and_edit(Jsonc::new(), input);
    if let Some((_, unverified)) = read_and_edit(Json::new(), input)
        && !sets_infinity(input)
    {
        assert!(unverified.is_empty(), "JSON can express every other edit: {unverified:?}");
    }

    let Ok(text) = std::str::from_utf8(input) else { return };
    match (Json::new().value(text), serde_json::from_str::<serde_json::Value>(text)) {
        (Ok(ours), Ok(theirs)) => {
            assert!(same(&serde_json::from_str(&ours.to_json()).unwrap(), &theirs))
        }
        (Err(error), Ok(_)) => panic!("refused: {error}"),
        // These are serde_json's own limits.
        (Ok(_), Err(error)) => {
            let limits = ["recursion limit", "out of range", "surrogate", "hex escape"];
            assert!(
                limits.iter().any(|limit| error.to_string().contains(limit)),
                "accepted: {error}"
            );
        }
        (Err(_), Err(_)) => {}
    }
});

/// `1e999` is read as infinity, which JSON cannot write, so that edit is rightly refused.
fn sets_infinity(input: &[u8]) -> bool {
    let typed = input.split(|&byte| byte == SEPARATOR).nth(2).unwrap_or_default();
    let value = Json::new().value(&String::from_utf8_lossy(typed)).unwrap_or_default();
    value.count(|node| node.as_f64().is_some_and(f64::is_infinite)) > 0
}

fn same(left: &serde_json::Value, right: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Number, Object};
    match (left, right) {
        (Number(left), Number(right)) => left.as_f64() == right.as_f64(),
        (Array(left), Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same(l, r))
        }
        (Object(left), Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(name, l)| right.get(name).is_some_and(|r| same(l, r)))
        }
        _ => left == right,
    }
}
