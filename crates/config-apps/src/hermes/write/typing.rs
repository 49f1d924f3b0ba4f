//! The type of a value that arrives as text, from `set` or from a variable.

use config_sources::tree::Origin;
use config_sources::{Document, Format, KeyPath, Value, Yaml};

/// `text` as the value of `key`. It stays text where the key's default is text.
pub(crate) fn typed(text: &str, key: &KeyPath, defaults: &Value) -> Value {
    // The default of the short form stands for `model.default`, and an alias names a model too.
    let names_model = key.starts_with(&KeyPath::dotted("model.default"))
        || key.parent() == &KeyPath::dotted("model.aliases")[..];
    if names_model || defaults.at(key).is_some_and(|default| default.as_str().is_some()) {
        return text.into();
    }
    // Hermes saves braces as text. Only over a map of the defaults can that never be meant.
    let takes_map = defaults.at(key).is_some_and(|default| default.as_map().is_some());
    Some(guess(text)).filter(|value| takes_map || value.as_map().is_none()).unwrap_or(text.into())
}

/// `text` as a boolean, a number, a list or a map if it is spelt like one.
pub(crate) fn guess(text: &str) -> Value {
    boolean(text)
        .or_else(|| number(text))
        .or_else(|| collection(text))
        .unwrap_or_else(|| text.into())
}

fn boolean(text: &str) -> Option<Value> {
    let among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    (among(["true", "yes", "on"]) || among(["false", "no", "off"]))
        .then(|| among(["true", "yes", "on"]).into())
}

/// Decimal digits with at most one dot, after an optional minus.
fn number(text: &str) -> Option<Value> {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let digits = magnitude.replacen('.', "", 1);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if digits != magnitude {
        return text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    }
    Some(match digits.trim_start_matches('0') {
        "" => 0.into(),
        digits => Value::from_digits(&format!("{}{digits}", &text[..text.len() - magnitude.len()])),
    })
}

/// A list or map in brackets. It is read as YAML 1.2, in which `12:30` and `no` stay text.
fn collection(text: &str) -> Option<Value> {
    let is_bracketed = [('[', ']'), ('{', '}')]
        .iter()
        .any(|&(open, close)| text.starts_with(open) && text.ends_with(close));
    if !is_bracketed {
        return None;
    }
    let mut value = Yaml::new().parse(&Document::from_text("", text), &mut Vec::new()).ok()?;
    // `{name}` is a template far more often than a map of one null.
    if !text.contains(':') && value.entries().next().is_some() {
        return None;
    }
    value.walk_mut(|_, node| *node = std::mem::take(node).with_origin(Origin::UNKNOWN));
    Some(value)
}

#[cfg(test)]
mod tests {
    use config_sources::map;

    use super::*;

    #[test]
    fn text_is_typed_unless_the_default_is_text() {
        let defaults = map! { "mode" => "manual", "section" => map! {} };
        for (key, text, json) in [
            ("mode", "off", r#""off""#),
            ("mode", "[a]", r#""[a]""#),
            ("model.default", "4", r#""4""#),
            ("x", "oFF", "false"),
            ("x", "YES", "true"),
            ("x", "010", "10"),
            ("x", "-007", "-7"),
            ("x", "-0", "0"),
            ("x", "123456789012345678901234567890", "123456789012345678901234567890"),
            ("x", ".75", "0.75"),
            ("x", "-5.", "-5.0"),
            ("x", "1.2.3", r#""1.2.3""#),
            ("x", "+1", r#""+1""#),
            ("x", "-", r#""-""#),
            ("x", ".", r#"".""#),
            ("x", "", r#""""#),
            ("x", "null", r#""null""#),
            ("x", "12:30", r#""12:30""#),
            ("x", "[a,b, 3, 22:22, no]", r#"["a","b",3,"22:22","no"]"#),
            ("section", r#"{"a": [1]}"#, r#"{"a":[1]}"#),
            ("x", "{a: 1}", r#""{a: 1}""#),
            ("x", "{name}", r#""{name}""#),
            ("x", "[a] or [b]", r#""[a] or [b]""#),
        ] {
            assert_eq!(typed(text, &KeyPath::dotted(key), &defaults).to_json(), json, "{text}");
        }
    }
}
