//! The type of a value that arrives as text, from `set` or from a variable.

use config_sources::secrets::Secrets;
use config_sources::tree::Origin;
use config_sources::{App, Document, Format, Json, KeyPath, Segment, Value, Yaml};

/// The maps and lists whose values are handed to another program, as text.
const OF_TEXT: [&str; 4] = ["args", "docker_env", "env", "headers"];

/// `text` as the value that `set` or `add` saves at `key`. A secret is never respelt, nor a code
/// such as `007` or `3.10` where no default says that it is a number.
pub(crate) fn given(app: &App, text: &str, key: &KeyPath, defaults: &Value) -> Value {
    let (value, default) = (typed(text, key, defaults), defaults.at(key));
    let json = Json::new().value(text).ok();
    let is_model = *key == KeyPath::dotted("model");
    if default.is_some_and(|default| !default.is_null()) && !is_model {
        return value;
    }
    if key.parent().last().is_some_and(|parent| OF_TEXT.contains(&&*parent.as_name()))
        || key.last().is_some_and(|name| Secrets::is_typed_password(&name.as_name(), text))
    {
        return text.into();
    }
    if let Some(json) = json.filter(Value::is_container) {
        return if is_model && json.as_map().is_none() { text.into() } else { json };
    }
    if value.as_bool().is_some() {
        return value;
    }
    let is_text = if value.to_json() == text {
        app.is_credential(key, &value)
    } else {
        let is_item = matches!(key.last(), Some(Segment::Index(_))) && !value.is_container();
        let has_zeros = text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        // `3.10` may be a version, which `0.70` and `2.00` hardly are.
        let is_version = default.is_none()
            && value.as_f64().is_some_and(|number| number > 1.0 && number.fract() != 0.0);
        is_item || has_zeros || is_version || app.is_credential(key, &text.into())
    };
    if is_text { text.into() } else { value }
}

/// `text` as the value of `key`. It stays text where the key's default is text.
pub(crate) fn typed(text: &str, key: &KeyPath, defaults: &Value) -> Value {
    // The default of the short form stands for `model.default`, and an alias names a model too.
    let names_model = key.starts_with(&KeyPath::dotted("model.default"))
        || key.parent() == &KeyPath::dotted("model.aliases")[..];
    if names_model || defaults.at(key).is_some_and(|default| default.as_str().is_some()) {
        return text.into();
    }
    // Braces may well be a template, except over a map of the defaults.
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
    if let Ok(json) = Json::new().value(text) {
        return Some(without_origins(json));
    }
    let document = Document::from_text("", text);
    let mut value = Yaml::new().parse(&document, &mut Vec::new()).ok()?;
    // `{name}` is a template far more often than a map of one null.
    if !text.contains(':') && value.entries().next().is_some() {
        return None;
    }
    value.walk_mut(|_, node| {
        // A number that would be saved in another spelling, such as `007`, is text.
        let written = document.span_at(node.origin()).map(|span| &text[span]);
        if let Some(word) =
            written.filter(|word| node.as_f64().is_some() && *word != node.to_json())
        {
            *node = word.into();
        }
    });
    Some(without_origins(value))
}

fn without_origins(mut value: Value) -> Value {
    value.walk_mut(|_, node| *node = std::mem::take(node).with_origin(Origin::UNKNOWN));
    value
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
