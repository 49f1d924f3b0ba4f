//! A value as JSON text.

use std::fmt::Write;

use serde::ser::{Error as _, Serialize, Serializer};

use super::text::push_quoted;
use super::{Value, View};
use crate::MAX_TYPED_DEPTH;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Compact,
    Pretty,
    Outline,
}

/// Indentation stops here, or the output of a deep tree would grow with the square of its depth.
const MAX_INDENT: usize = 32;

impl Value {
    /// JSON text on one line, secrets included. Control characters are escaped. A timestamp becomes
    /// text, as do the floats that JSON lacks: `".inf"`, `"-.inf"` and `".nan"`.
    pub fn to_json(&self) -> String {
        write(self, Style::Compact, None)
    }

    /// Like [`to_json`](Self::to_json), indented by two spaces.
    pub fn to_json_pretty(&self) -> String {
        write(self, Style::Pretty, None)
    }

    /// The [same](Self::to_json_pretty), handed to `take` piece by piece, so that it is never held whole.
    pub fn stream_json_pretty(&self, mut take: impl FnMut(&str)) {
        let rest = write(self, Style::Pretty, Some(&mut take));
        take(&rest);
    }

    pub(crate) fn outline(&self) -> String {
        write(self, Style::Outline, None)
    }
}

/// Returns what it has not handed to `take`.
fn write(root: &Value, style: Style, mut take: Option<&mut dyn FnMut(&str)>) -> String {
    let mut out = String::new();
    let mut open: Vec<(&Value, usize)> = Vec::new();
    let break_line = |out: &mut String, depth: usize, indent: usize| {
        if style == Style::Pretty && depth <= MAX_INDENT {
            out.push('\n');
            out.extend(std::iter::repeat_n("  ", indent));
        }
    };
    let mut next = Some(root);
    loop {
        if let Some(value) = next.take() {
            write_start(&mut out, value, style);
            if value.is_container() {
                open.push((value, 0));
            }
        }
        if out.len() > 1 << 16
            && let Some(take) = &mut take
        {
            take(&out);
            out.clear();
        }
        let depth = open.len();
        let Some((container, written)) = open.last_mut() else { return out };
        let (child, close) = match container.as_map() {
            Some(map) => (map.entries.get(*written).map(|e| (Some(&e.name), &e.value)), '}'),
            None => (container.items().get(*written).map(|item| (None, item)), ']'),
        };
        let Some((name, child)) = child else {
            if *written > 0 {
                break_line(&mut out, depth, depth - 1);
            }
            out.push(close);
            open.pop();
            continue;
        };
        if *written > 0 {
            out.push(',');
        }
        *written += 1;
        break_line(&mut out, depth, depth);
        if let Some(name) = name {
            push_quoted(&mut out, name);
            out.push_str(if style == Style::Pretty { ": " } else { ":" });
        }
        next = Some(child);
    }
}

fn write_start(out: &mut String, value: &Value, style: Style) {
    let written = match value.view() {
        View::Null => out.write_str("null"),
        View::Bool(flag) => write!(out, "{flag}"),
        View::List(_) => out.write_char('['),
        View::Map(_) => out.write_char('{'),
        _ if style == Style::Outline => {
            write!(out, "<{}>", format!("{:?}", value.kind()).to_lowercase())
        }
        View::Integer(number) => write!(out, "{number}"),
        View::BigInteger(digits) => out.write_str(digits),
        View::Float(number) if number.is_finite() => write!(out, "{number:?}"),
        View::Float(number) if number.is_nan() => out.write_str("\".nan\""),
        View::Float(number) => out.write_str(if number > 0.0 { "\".inf\"" } else { "\"-.inf\"" }),
        View::Text(text) | View::Timestamp(text) => {
            push_quoted(out, text);
            Ok(())
        }
    };
    written.expect("a String grows");
}

/// Secrets are included. A tree nested deeper than [`MAX_TYPED_DEPTH`] is an error.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Nested(self, 0).serialize(serializer)
    }
}

struct Nested<'a>(&'a Value, usize);

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nested = |child| Nested(child, self.1 + 1);
        match self.0.view() {
            _ if self.1 > MAX_TYPED_DEPTH => {
                Err(S::Error::custom(format_args!("nested deeper than {MAX_TYPED_DEPTH} levels")))
            }
            View::Null => serializer.serialize_unit(),
            View::Bool(flag) => serializer.serialize_bool(flag),
            View::Integer(number) => serializer.serialize_i64(number),
            View::BigInteger(digits) => match (digits.parse(), digits.parse()) {
                (Ok(number), _) => serializer.serialize_u64(number),
                (_, Ok(number)) => serializer.serialize_i128(number),
                _ => serializer.serialize_str(digits),
            },
            View::Float(number) => serializer.serialize_f64(number),
            View::Text(text) | View::Timestamp(text) => serializer.serialize_str(text),
            View::List(items) => serializer.collect_seq(items.iter().map(nested)),
            View::Map(map) => serializer.collect_map(map.iter().map(|(k, v)| (k, nested(v)))),
        }
    }
}
