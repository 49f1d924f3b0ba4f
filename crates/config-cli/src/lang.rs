//! The fixed text of reports.

use std::fmt::{Display, Write};

/// A message for people: its key in the language packs, its English, and its placeholders.
///
/// `t!("explain.not_set", "{key} is not set", key = path)`. The first two must be plain string
/// literals. JSON is never translated, so it never uses this.
macro_rules! t {
    ($key:literal, $english:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::lang::message($key, $english, &[$((stringify!($name), &$value)),*])
    };
}

pub(crate) fn message(_key: &str, english: &str, values: &[(&str, &dyn Display)]) -> String {
    fill(english, values)
}

/// Replaces each `{name}` once. What a value holds is never taken for a placeholder.
fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = |(name, rest)| Some((values.iter().find(|value| value.0 == name)?.1, rest));
        match piece.split_once('}').and_then(known) {
            Some((value, rest)) => write!(text, "{value}{rest}"),
            None => write!(text, "{{{piece}"),
        }
        .expect("a String grows");
    }
    text
}
