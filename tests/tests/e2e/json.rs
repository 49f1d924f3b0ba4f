//! Reading and comparing JSON exactly, at any depth.

use std::collections::BTreeSet;

use jiter::{Jiter, JiterResult, Peek};
use serde_json::{Map, Value};

/// Stands for a value that is not there, which is not the same as null.
pub(crate) const ABSENT: &str = "(absent)";

/// Starts the string that stands for a number too wide for [`Value`], so that no digit is lost.
const WIDE: &str = "(number) ";

/// Parses a document. Depth is bounded only by the calling thread's stack.
pub(crate) fn parse(text: &str) -> Result<Value, String> {
    let mut reader = Jiter::new(text.as_bytes());
    let parsed = reader.peek().and_then(|first| read(&mut reader, first));
    parsed.and_then(|value| reader.finish().map(|()| value)).map_err(|error| error.to_string())
}

fn read(reader: &mut Jiter<'_>, peek: Peek) -> JiterResult<Value> {
    Ok(match peek {
        Peek::Null => reader.known_null().map(|()| Value::Null)?,
        Peek::True | Peek::False => reader.known_bool(peek)?.into(),
        Peek::String => reader.known_str()?.into(),
        Peek::Array => {
            let mut items = Vec::new();
            let mut next = reader.known_array()?;
            while let Some(peek) = next {
                items.push(read(reader, peek)?);
                next = reader.array_step()?;
            }
            items.into()
        }
        Peek::Object => {
            let mut entries = Map::new();
            let mut next = reader.known_object()?.map(str::to_owned);
            while let Some(key) = next {
                let peek = reader.peek()?;
                entries.insert(key, read(reader, peek)?);
                next = reader.next_key()?.map(str::to_owned);
            }
            entries.into()
        }
        _ => number(&String::from_utf8_lossy(reader.next_number_bytes()?)),
    })
}

fn number(text: &str) -> Value {
    let held = if text.contains(['.', 'e', 'E']) {
        text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number)
    } else {
        text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<u64>().map(Value::from)).ok()
    };
    held.unwrap_or_else(|| format!("{WIDE}{text}").into())
}

/// When two numbers are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Numbers {
    /// `1.0` is `1`, as in JavaScript.
    ByValue,
    /// `1.0` is not `1`, as in YAML.
    ByType,
}

/// One line for each place where `got` is not `wanted`. The order of keys is free; of items, not.
pub(crate) fn differences(at: &str, wanted: &Value, got: &Value, numbers: Numbers) -> Vec<String> {
    if let (Value::Object(wanted), Value::Object(got)) = (wanted, got) {
        let absent = Value::from(ABSENT);
        let keys: BTreeSet<&String> = wanted.keys().chain(got.keys()).collect();
        let mut found = Vec::new();
        for key in keys {
            let [wanted, got] = [wanted, got].map(|map| map.get(key).unwrap_or(&absent));
            found.extend(differences(&format!("{at}/{key}"), wanted, got, numbers));
        }
        found
    } else if equal(wanted, got, numbers) {
        Vec::new()
    } else {
        vec![format!("{at:.300}: wanted {:.300}, got {:.300}", wanted.to_string(), got.to_string())]
    }
}

fn equal(left: &Value, right: &Value, numbers: Numbers) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| equal(l, r, numbers))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, l)| right.get(key).is_some_and(|r| equal(l, r, numbers)))
        }
        (Value::Array(_) | Value::Object(_), _) | (_, Value::Array(_) | Value::Object(_)) => false,
        _ => spelling(left, numbers) == spelling(right, numbers),
    }
}

/// Text that two scalars share exactly when they are equal.
fn spelling(scalar: &Value, numbers: Numbers) -> String {
    match scalar.as_f64() {
        Some(float) if scalar.is_f64() && numbers == Numbers::ByValue && float.fract() == 0.0 => {
            number(&format!("{float:.0}")).to_string()
        }
        _ => scalar.to_string(),
    }
}

#[test]
fn equality_keeps_types_digits_and_item_order() {
    for (left, right, by_value, by_type) in [
        (r#"{"a":1,"b":[{"c":2}]}"#, r#"{"b":[{"c":2}],"a":1}"#, true, true),
        ("[1.0]", "[1]", true, false),
        ("-0.0", "0", true, false),
        ("1e21", "1000000000000000000000", true, false),
        ("1e-7", "0.0000001", true, true),
        ("[1,2]", "[2,1]", false, false),
        ("[1]", "[1,1]", false, false),
        ("[{}]", r#"[{"a":1}]"#, false, false),
        ("1", "true", false, false),
        ("1", r#""1""#, false, false),
        ("{}", r#"{"a":null}"#, false, false),
        ("12345678901234567890123", "12345678901234567890124", false, false),
    ] {
        let (wanted, got) = (parse(left).unwrap(), parse(right).unwrap());
        let same = |numbers| differences("", &wanted, &got, numbers).is_empty();
        let verdicts = (same(Numbers::ByValue), same(Numbers::ByType));
        assert_eq!(verdicts, (by_value, by_type), "{left} against {right}");
    }
}
