//! Why a value does not fit a type. It names the key and its place, and never quotes a value.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use super::trial;
use crate::diagnostic::Diagnostic;
use crate::key::{KeyPath, Segment};
use crate::message::Message;
use crate::secrets::{MASK, Secrets};
use crate::tree::{Origin, Type, Value, View};
use crate::{codes, msg};

#[derive(Debug)]
pub(crate) struct Mismatch(pub(super) Box<Details>);

#[derive(Debug)]
pub(super) struct Details {
    pub(super) diagnostic: Diagnostic,
    pub(super) cause: Cause,
    clue: Option<Clue>,
    /// The addresses of the untyped texts that might fit if they were read as something else.
    pub(super) suspects: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// Another type of value is wanted.
    Type,
    UnknownName,
    /// Two names stand for one field.
    RepeatedField,
    Other,
}

/// What was found. For `flatten` and tagged enums serde copies a map aside and fails later, so the
/// error arrives at the map and the culprit has to be looked for.
#[derive(Debug)]
enum Clue {
    /// Text, or an item of it, at this address.
    Text(usize),
    Scalar(Value),
    List,
}

impl Clue {
    fn of(found: Unexpected<'_>) -> Option<Self> {
        Some(match found {
            Unexpected::Str(text) => Self::Text(text.as_ptr().addr()),
            Unexpected::Bool(flag) => Self::Scalar(flag.into()),
            Unexpected::Signed(number) => Self::Scalar(number.into()),
            Unexpected::Unsigned(number) => Self::Scalar(number.into()),
            Unexpected::Float(number) => Self::Scalar(number.into()),
            Unexpected::Seq => Self::List,
            _ => return None,
        })
    }

    fn fits(&self, node: &Value) -> bool {
        match (self, node.as_str()) {
            (Self::Text(address), Some(text)) => {
                address.checked_sub(text.as_ptr().addr()).is_some_and(|at| at < text.len().max(1))
            }
            (Self::Scalar(found), Some(text)) if node.is_untyped() => text.split(',').any(|item| {
                Value::untyped(item).settled(found.kind()).is_some_and(|read| read == *found)
            }),
            (Self::Scalar(found), None) => found == node,
            (Self::List, _) => node.is_untyped() || node.kind() == Type::List,
            _ => false,
        }
    }
}

impl Mismatch {
    fn new(cause: Cause, diagnostic: Diagnostic) -> Self {
        Self(Box::new(Details { diagnostic, cause, clue: None, suspects: Vec::new() }))
    }

    /// Points at the innermost value.
    #[cold]
    pub(super) fn blame(mut self, value: &Value) -> Self {
        let Details { diagnostic, cause, clue, suspects } = &mut *self.0;
        if diagnostic.origin != Origin::UNKNOWN {
            return self;
        }
        diagnostic.origin = value.origin();
        let mut culprits = Vec::<(KeyPath, &Value)>::new();
        value.walk(|path, node| {
            let fits = match clue {
                Some(clue) => clue.fits(node),
                None => {
                    diagnostic.help.is_none() && conceal(&diagnostic.message, node, false).is_some()
                }
            };
            if fits && culprits.len() < 2 {
                culprits.push((path.clone(), node));
            }
            if *cause == Cause::Type && node.is_untyped() && (fits || diagnostic.help.is_none()) {
                suspects.extend(node.as_str().map(|text| text.as_ptr().addr()));
            }
        });
        if let [(path, culprit)] = &culprits[..] {
            (diagnostic.path, diagnostic.origin) = (path.clone(), culprit.origin());
        }
        self
    }

    #[cold]
    pub(super) fn within(self, segment: Segment, value: &Value) -> Self {
        let mut this = self.blame(value);
        this.0.diagnostic.path.prepend(segment);
        this
    }

    /// The diagnostic of reading `value`, which stands at `base`, with no value left in a type's own
    /// message.
    pub(super) fn finish(self, base: &KeyPath, value: &Value, secrets: &Secrets) -> Diagnostic {
        let mut diagnostic = self.0.diagnostic;
        let culprit = value.at(&diagnostic.path);
        diagnostic.path = base.join(&diagnostic.path);
        if let (Some(culprit), None) = (culprit, &diagnostic.help) {
            let masked = secrets.mask(&diagnostic.path, culprit);
            culprit.walk(|path, node| {
                let is_secret = !node.is_container() && masked.at(path) != Some(node);
                if let Some(message) = conceal(&diagnostic.message, node, is_secret) {
                    diagnostic.message = message.into();
                }
            });
        }
        diagnostic
    }

    /// `found` is neither the word of a variant nor a map with one name.
    pub(super) fn no_variant(variants: &[&str], found: &Value) -> Self {
        match found.as_map() {
            Some(_) => Self::helped(
                Cause::Other,
                format!("expected one of {}", words(variants)),
                "give exactly one",
            ),
            None => Self::helped(
                Cause::Other,
                Message::mismatch(words(variants), found),
                "correct the value",
            ),
        }
    }

    /// Whether it says what was found, as the failure of an untagged enum does not.
    pub(super) fn has_clue(&self) -> bool {
        self.0.clue.is_some()
    }

    fn with_clue(mut self, found: Unexpected<'_>) -> Self {
        self.0.clue = Clue::of(found);
        self
    }

    fn helped(cause: Cause, message: impl Into<Message>, help: impl Into<Message>) -> Self {
        Self::new(cause, Diagnostic::error(codes::WRONG_TYPE, message).with_help(help))
    }

    fn unknown(cause: Cause, message: impl Into<Message>, typed: &str, known: &[&str]) -> Self {
        let help = Message::typo(typed, known.iter().copied())
            .unwrap_or_else(|| "correct it, or remove it".into());
        Self::helped(cause, message, help)
    }
}

fn words(known: &[&str]) -> Message {
    Message::either(known.iter().map(|word| format!("\"{word}\"")))
}

/// `message` with a scalar masked where it is quoted, if it is. A plain word in running text is the
/// message's own, unless it is a secret; and a very short value would match parts of words.
fn conceal(message: &str, value: &Value, is_secret: bool) -> Option<String> {
    let text = match value.view() {
        View::Text(text) => text.to_owned(),
        View::Integer(_) | View::BigInteger(_) => value.to_json(),
        _ => return None,
    };
    let mut masked = message.replace(&format!("{text:?}"), MASK);
    for quote in ['\'', '`'] {
        masked = masked.replace(&format!("{quote}{text}{quote}"), MASK);
    }
    if let Some(start) = masked.strip_suffix(&format!(": {text}")) {
        masked = format!("{start}: {MASK}");
    }
    let is_plain = text.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    if text.len() > 3 && (is_secret || !is_plain) {
        masked = masked.replace(&text, MASK);
    }
    (masked != message).then_some(masked)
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

/// The range of the integer type that serde calls `name`, such as `u16` or `a nonzero u8`.
fn range(name: &str) -> Option<String> {
    let nonzero = name.strip_prefix("a nonzero ");
    let (sign, bits) = nonzero.unwrap_or(name).split_at_checked(1)?;
    let bits = if bits == "size" { usize::BITS } else { bits.parse().ok()? };
    let most = u128::MAX.checked_shr(128u32.checked_sub(bits)?)?;
    match (sign, nonzero) {
        ("u", _) => Some(format!("from {} to {most}", u8::from(nonzero.is_some()))),
        ("i", None) => Some(format!("from -{} to {}", most / 2 + 1, most / 2)),
        ("i", Some(_)) => Some(format!("from -{} to {}, but not 0", most / 2 + 1, most / 2)),
        _ => None,
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        let is_untagged = message.starts_with("data did not match any variant");
        let cause = if is_untagged { Cause::Type } else { Cause::Other };
        Self::new(cause, Diagnostic::error(codes::WRONG_TYPE, message))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let message = format!("expected {expected}, found {}", kind(found));
        Self::helped(Cause::Type, message, "correct the value").with_clue(found)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let message = match range(&expected.to_string()) {
            Some(range) => format!("expected a whole number {range}"),
            None => format!("expected {expected}, found {} that is not one", kind(found)),
        };
        Self::helped(Cause::Other, message, "correct the value").with_clue(found)
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(Cause::Other, format!("expected {}", words(known)), typed, known)
            .with_clue(Unexpected::Str(typed))
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(Cause::UnknownName, "no such key", typed, known)
    }

    fn missing_field(field: &'static str) -> Self {
        trial::hear_missing(field);
        let message = msg!("not_set.message", "not set");
        let mut missing = Self::helped(Cause::Other, message, "set it in one of the layers");
        missing.0.diagnostic.code = codes::NOT_SET;
        missing.0.diagnostic.path.push(field);
        missing
    }

    fn duplicate_field(field: &'static str) -> Self {
        trial::hear_repeated(field);
        Self::helped(Cause::RepeatedField, format!("{field} is set under two names"), "remove one")
    }
}
