//! Why a value does not fit a type. It names the key and its place, and never quotes a value.

use std::fmt::Display;

use crate::msg;
use serde::de::{self, Expected, Unexpected};

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::key::{KeyPath, Segment};
use crate::message::Message;
use crate::schema::shape::either;
use crate::secrets::MASK;
use crate::tree::{Origin, Value, View};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.0.diagnostic)]
pub(crate) struct Mismatch(pub(crate) Box<Details>);

#[derive(Debug)]
pub(crate) struct Details {
    pub(crate) diagnostic: Diagnostic,
    clue: Option<Clue>,
    /// The address of untyped text that serde had copied aside, and what was wanted of it.
    pub(crate) unsettled: Option<(usize, String)>,
}

/// What was found. For `flatten` and tagged enums serde copies a map aside and fails later, so the
/// error arrives at the map and the culprit has to be looked for.
#[derive(Debug)]
enum Clue {
    Text { address: usize, expected: String },
    Scalar(Value),
}

impl Clue {
    fn of(found: Unexpected<'_>, expected: &dyn Expected) -> Option<Self> {
        Some(Self::Scalar(match found {
            Unexpected::Str(text) => return Some(Self::text(text, expected.to_string())),
            Unexpected::Bool(flag) => flag.into(),
            Unexpected::Signed(number) => number.into(),
            Unexpected::Unsigned(number) => number.into(),
            Unexpected::Float(number) => number.into(),
            _ => return None,
        }))
    }

    fn text(text: &str, expected: String) -> Self {
        Self::Text { address: text.as_ptr().addr(), expected }
    }

    fn fits(&self, node: &Value) -> bool {
        match (self, node.as_str()) {
            (Self::Text { address, .. }, text) => {
                text.is_some_and(|t| t.as_ptr().addr() == *address)
            }
            (Self::Scalar(found), Some(text)) => node.is_untyped() && found.to_json() == text,
            (Self::Scalar(found), None) => found == node,
        }
    }
}

impl Mismatch {
    fn new(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Details { diagnostic, clue: None, unsettled: None }))
    }

    /// Points at the innermost value, and takes that value's text out of a type's own message.
    #[cold]
    pub(crate) fn blame(mut self, value: &Value) -> Self {
        let Details { diagnostic, clue, unsettled } = &mut *self.0;
        if diagnostic.origin != Origin::UNKNOWN {
            return self;
        }
        diagnostic.origin = value.origin();
        let (clue, mut suspects) = (clue.take(), Vec::<(KeyPath, &Value)>::new());
        value.walk(|path, node| {
            let is_quoted = diagnostic.help.is_none() && conceal(&mut diagnostic.message, node);
            let fits = is_quoted || clue.as_ref().is_some_and(|clue| clue.fits(node));
            if fits && suspects.len() < 2 {
                suspects.push((path.clone(), node));
            }
        });
        if let [(path, culprit)] = &suspects[..] {
            (diagnostic.path, diagnostic.origin) = (path.clone(), culprit.origin());
            if let Some(Clue::Text { address, expected }) = clue {
                *unsettled =
                    (culprit.is_untyped() && !path.is_empty()).then_some((address, expected));
            }
        }
        self
    }

    #[cold]
    pub(crate) fn within(self, segment: Segment, value: &Value) -> Self {
        let mut this = self.blame(value);
        this.0.diagnostic.path.prepend(segment);
        this
    }

    fn with_clue(mut self, clue: Option<Clue>) -> Self {
        self.0.clue = clue;
        self
    }

    fn helped(message: impl Into<Message>, help: impl Into<Message>) -> Self {
        Self::new(Diagnostic::error(codes::WRONG_TYPE, message).with_help(help))
    }

    fn unknown(message: impl Into<Message>, typed: &str, known: &[&str]) -> Self {
        let help = Message::typo(typed, known.iter().copied())
            .unwrap_or_else(|| "correct it, or remove it".into());
        Self::helped(message, help)
    }
}

/// Masks a scalar wherever `message` quotes it, and says if it did. A very short one would match
/// parts of words.
fn conceal(message: &mut Message, value: &Value) -> bool {
    let spellings = match value.view() {
        View::Text(text) => [format!("{text:?}"), text.to_owned()],
        View::Integer(_) | View::BigInteger(_) => [value.to_json(), String::new()],
        _ => return false,
    };
    let mut quoted = false;
    for spelling in spellings.iter().filter(|text| text.len() > 3 || text.starts_with('"')) {
        if message.contains(spelling) {
            (*message, quoted) = (message.replace(spelling, MASK).into(), true);
        }
    }
    quoted
}

fn kind(unexpected: Unexpected<'_>) -> &'static str {
    match unexpected {
        Unexpected::Bool(_) => "a boolean",
        Unexpected::Unsigned(_) | Unexpected::Signed(_) => "a whole number",
        Unexpected::Float(_) => "a number with a fraction",
        Unexpected::Char(_) | Unexpected::Str(_) => "text",
        Unexpected::Unit | Unexpected::Option => "null",
        Unexpected::Seq => "a list",
        Unexpected::Map => "a map",
        _ => "something else",
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(Diagnostic::error(codes::WRONG_TYPE, message.to_string()))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::helped(format!("expected {expected}, found {}", kind(found)), "correct the value")
            .with_clue(Clue::of(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let message = format!("expected {expected}, found {} that is not one", kind(found));
        Self::helped(message, "correct the value").with_clue(Clue::of(found, expected))
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        let words = either(known.iter().map(|word| format!("\"{word}\"")));
        Self::unknown(format!("expected {words}"), typed, known)
            .with_clue(Some(Clue::text(typed, String::new())))
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("no such key", typed, known)
    }

    fn missing_field(field: &'static str) -> Self {
        let mut missing =
            Self::helped(msg!("not_set.message", "not set"), "set it in one of the layers");
        missing.0.diagnostic.code = codes::NOT_SET;
        missing.0.diagnostic.path.push(field);
        missing
    }
}
