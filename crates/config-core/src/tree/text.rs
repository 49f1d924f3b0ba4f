//! Shared strings, and the handling of users' text in messages.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Deref;

use arcstr::Substr;

/// An immutable string that is cheap to clone, usually a slice of a [`Document`](crate::Document).
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text(pub(crate) Substr);

impl Text {
    /// The string.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        Self(text.into())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// Shows only the length, since the text may be a secret.
impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Text({} bytes)", self.len())
    }
}

/// Equality for names that usually differ: the last bytes are compared before any call is made.
#[inline(always)]
pub(crate) fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.as_bytes().last() == b.as_bytes().last() && a == b
}

/// Whether a terminal would act on this character instead of showing it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// `text` with control characters and direction overrides escaped, safe to write to a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        push_printable(&mut safe, c);
    }
    Cow::Owned(safe)
}

pub(crate) fn push_printable(out: &mut String, c: char) {
    match c {
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        c if is_unprintable(c) => write!(out, "\\u{:04x}", c as u32).expect("a String grows"),
        c => out.push(c),
    }
}

/// Appends `text` as a JSON string that is also safe on a terminal.
pub(crate) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            out.push('\\');
        }
        push_printable(out, c);
    }
    out.push('"');
}

/// The known name that `typed` is most likely a misspelling of, for a "did you mean".
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let squash = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let typed = squash(typed);
    let allowed = match typed.len() {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    known
        .into_iter()
        .map(|name| (squash(name), name))
        .filter(|(squashed, _)| squashed.len().abs_diff(typed.len()) <= allowed)
        .map(|(squashed, name)| (strsim::osa_distance(&typed, &squashed), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}é\n"), "a\\u001b[2J\\u009b\\u202eé\\n");
    }

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_is_not() {
        let known = ["timeout", "maxTurns"];
        assert_eq!(closest("timeuot", known), Some("timeout"));
        assert_eq!(closest("max_turns", known), Some("maxTurns"));
        assert_eq!(closest("port", known), None);
    }
}
