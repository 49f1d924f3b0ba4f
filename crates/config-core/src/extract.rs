//! Typed extraction through serde. Errors name the key and its place, and never quote a value.

use std::fmt::{self, Display};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use crate::MAX_TYPED_DEPTH;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::key::{KeyPath, Segment};
use crate::map::Entry;
use crate::origin::Origin;
use crate::secrets::MASK;
use crate::shape::either;
use crate::snapshot::Snapshot;
use crate::value::{Value, View};

impl Value {
    /// The value as any type that serde can read. [`Snapshot::get`] adds the file and line to errors.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        extract(self, &KeyPath::root(), None)
    }
}

pub(crate) fn extract<'a, T: Deserialize<'a>>(
    value: &'a Value,
    key: &KeyPath,
    snapshot: Option<&Snapshot>,
) -> Result<T, Error> {
    T::deserialize(Reader { value, depth: 0 }).map_err(|mismatch| {
        let mut diagnostic = *mismatch.blame(value).0;
        diagnostic.path = key.join(&diagnostic.path);
        if let Some(snapshot) = snapshot {
            diagnostic = snapshot.place(diagnostic);
        }
        Error::from_diagnostic(ErrorKind::Type, diagnostic)
    })
}

/// What a key that is not set gives: `None` for an `Option`, and nothing for other types.
pub(crate) fn absent<'a, T: Deserialize<'a>>() -> Option<T> {
    struct Absent;
    impl<'de> Deserializer<'de> for Absent {
        type Error = Mismatch;
        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Mismatch> {
            Err(de::Error::custom("not set"))
        }
        fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            visitor.visit_none()
        }
        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
            unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
        }
    }
    T::deserialize(Absent).ok()
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    let among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    among(["true", "yes", "on", "1"])
        .then_some(true)
        .or(among(["false", "no", "off", "0"]).then_some(false))
}

#[derive(Debug)]
struct Mismatch(Box<Diagnostic>);

impl Mismatch {
    /// Points at the innermost value, and takes that value's text out of a type's own message.
    #[cold]
    fn blame(mut self, value: &Value) -> Self {
        if self.0.origin() == Origin::UNKNOWN {
            self.0.origin = value.origin();
            if let Some(text) =
                value.as_str().filter(|text| text.len() > 3 && self.0.help.is_none())
            {
                self.0.message = self.0.message.replace(text, MASK);
            }
        }
        self
    }

    #[cold]
    fn within(self, segment: Segment, value: &Value) -> Self {
        let mut this = self.blame(value);
        this.0.path.prepend(segment);
        this
    }

    fn helped(message: String, help: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic::error("wrong-type", message).with_help(help)))
    }

    fn unknown(message: String, typed: &str, known: &[&str]) -> Self {
        let help = match crate::closest(typed, known.iter().copied()) {
            Some(near) => format!("did you mean \"{near}\"?"),
            None => "correct it, or remove it".to_owned(),
        };
        Self::helped(message, help)
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl std::error::Error for Mismatch {}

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
        Self(Box::new(Diagnostic::error("wrong-type", message.to_string())))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::helped(format!("expected {expected}, found {}", kind(found)), "correct the value")
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::helped(
            format!("expected {expected}, found {} that is not one", kind(found)),
            "correct the value",
        )
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(
            format!("expected {}", either(known.iter().map(|word| format!("\"{word}\"")))),
            typed,
            known,
        )
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("no such key".to_owned(), typed, known)
    }

    fn missing_field(field: &'static str) -> Self {
        let mut missing = Self::helped("not set".to_owned(), "set it in one of the layers");
        missing.0.code = "not-set";
        missing.0.path.push(field);
        missing
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    depth: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    fn child(self, value: &'a Value) -> Self {
        Self { value, depth: self.depth + 1 }
    }

    fn untyped(self) -> Option<&'a str> {
        self.value.as_str().filter(|_| self.value.is_untyped()).map(str::trim)
    }
}

/// Methods for which untyped text is parsed as the type asked for.
macro_rules! parsed {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            match self.untyped().map(str::parse) {
                Some(Ok(number)) => visitor.$visit(number),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value.view() {
            View::Null => visitor.visit_unit(),
            View::Bool(flag) => visitor.visit_bool(flag),
            View::Integer(number) => visitor.visit_i64(number),
            View::BigInteger(digits) => match (digits.parse(), digits.parse(), digits.parse()) {
                (Ok(number), ..) => visitor.visit_u64(number),
                (_, Ok(number), _) => visitor.visit_i128(number),
                (.., Ok(number)) => visitor.visit_u128(number),
                _ => visitor.visit_f64(self.value.as_f64().unwrap_or(f64::NAN)),
            },
            View::Float(number) => visitor.visit_f64(number),
            View::Text(text) | View::Timestamp(text) => visitor.visit_borrowed_str(text),
            _ if self.depth >= MAX_TYPED_DEPTH => {
                Err(de::Error::custom(format_args!("nested deeper than {MAX_TYPED_DEPTH} levels")))
            }
            View::List(items) => {
                let mut access = Items { parent: self, rest: items.iter(), len: items.len() };
                let read = visitor.visit_seq(&mut access)?;
                match access.rest.len() {
                    0 => Ok(read),
                    _ => Err(de::Error::invalid_length(items.len(), &"fewer items")),
                }
            }
            View::Map(map) => {
                visitor.visit_map(Entries { parent: self, rest: map.entries.iter(), current: None })
            }
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value.as_str() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.untyped().and_then(parse_bool) {
            Some(flag) => visitor.visit_bool(flag),
            None => self.deserialize_any(visitor),
        }
    }

    parsed! {
        deserialize_i8 visit_i64 deserialize_i16 visit_i64 deserialize_i32 visit_i64
        deserialize_i64 visit_i64 deserialize_i128 visit_i128 deserialize_u8 visit_u64
        deserialize_u16 visit_u64 deserialize_u32 visit_u64 deserialize_u64 visit_u64
        deserialize_u128 visit_u128 deserialize_f32 visit_f64 deserialize_f64 visit_f64
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.value.view() {
            View::Text(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            View::Map(map) if map.len() == 1 && self.depth < MAX_TYPED_DEPTH => {
                let entries = Entries { parent: self, rest: map.entries.iter(), current: None };
                visitor.visit_enum(de::value::MapAccessDeserializer::new(entries))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

struct Items<'a> {
    parent: Reader<'a>,
    rest: std::slice::Iter<'a, Value>,
    len: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some(item) = self.rest.next() else { return Ok(None) };
        match seed.deserialize(self.parent.child(item)) {
            Ok(read) => Ok(Some(read)),
            Err(mismatch) => {
                Err(mismatch.within(Segment::Index(self.len - self.rest.len() - 1), item))
            }
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'a> {
    parent: Reader<'a>,
    rest: std::slice::Iter<'a, Entry>,
    current: Option<&'a Entry>,
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Mismatch;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.current = self.rest.next();
        let Some(entry) = self.current else { return Ok(None) };
        seed.deserialize(Name(&entry.name)).map(Some).map_err(|mut mismatch| {
            mismatch.0.origin = entry.origin;
            mismatch.within(Segment::Name(entry.name.clone()), &entry.value)
        })
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let entry = self
            .current
            .take()
            .ok_or_else(|| de::Error::custom("a value was asked for before its key"))?;
        seed.deserialize(self.parent.child(&entry.value))
            .map_err(|mismatch| mismatch.within(Segment::Name(entry.name.clone()), &entry.value))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// A map's name. Like untyped text it can be read as a number, for maps keyed by one.
#[derive(Clone, Copy)]
struct Name<'a>(&'a str);

impl<'a> Name<'a> {
    fn untyped(self) -> Option<&'a str> {
        Some(self.0)
    }
}

impl<'de> Deserializer<'de> for Name<'de> {
    type Error = Mismatch;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_borrowed_str(self.0)
    }

    parsed! {
        deserialize_i8 visit_i64 deserialize_i16 visit_i64 deserialize_i32 visit_i64
        deserialize_i64 visit_i64 deserialize_u8 visit_u64 deserialize_u16 visit_u64
        deserialize_u32 visit_u64 deserialize_u64 visit_u64 deserialize_bool visit_bool
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
