//! A tree as serde's deserializer.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Write};

use foldhash::{HashMap, HashSet};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Expected, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::loose::Loose;
use super::mismatch::Mismatch;
use crate::MAX_TYPED_DEPTH;
use crate::key::Segment;
use crate::tree::map::Entry;
use crate::tree::{Value, View};

pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

/// What the readers of one extraction share. Values are known by their addresses.
#[derive(Default)]
pub(super) struct Extraction {
    pub(super) depth: Cell<usize>,
    pub(super) loose: Loose,
    /// Values that the type is not shown.
    pub(super) skipped: HashSet<usize>,
    /// Whether a list may not fill a struct by position.
    pub(super) by_name_only: bool,
    /// Whether the type may have fields, as a tree of plain values has not.
    pub(super) has_fields: Cell<bool>,
    /// Whether serde copied a value aside, as it does for `flatten` and most tagged enums.
    pub(super) has_copied: Cell<bool>,
    /// The maps that were read as enums.
    pub(super) enums: RefCell<HashMap<usize, Tagging>>,
    /// The fields of each value that was read as a struct, if they are of interest.
    pub(super) structs: Option<RefCell<HashMap<usize, &'static [&'static str]>>>,
}

/// How a map says which variant of an enum it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tagging {
    /// By its one name.
    Name,
    /// By one of its fields.
    Field,
}

impl Extraction {
    pub(super) fn attempt<'a, T: Deserialize<'a>>(&self, value: &'a Value) -> Result<T, Mismatch> {
        self.depth.set(0);
        T::deserialize(Reader { value, run: self }).map_err(|mismatch| mismatch.blame(value))
    }

    #[inline]
    pub(super) fn skips(&self, value: &Value) -> bool {
        !self.skipped.is_empty() && self.skipped.contains(&address(value))
    }
}

/// Whether what a visitor says that it expects starts with `words`. Nothing else tells serde's
/// derived enums, or its copying aside, from a type that takes any value.
fn expects(visitor: &dyn Expected, words: &str) -> bool {
    struct Rest<'w>(&'w str);
    impl Write for Rest<'_> {
        fn write_str(&mut self, said: &str) -> fmt::Result {
            self.0 = if said.starts_with(self.0) {
                ""
            } else {
                self.0.strip_prefix(said).ok_or(fmt::Error)?
            };
            Ok(())
        }
    }
    let mut rest = Rest(words);
    write!(rest, "{visitor}").is_ok() && rest.0.is_empty()
}

/// What a key that is not set gives: `None` for an `Option`, and nothing for other types.
pub(super) fn absent<'a, T: Deserialize<'a>>() -> Option<T> {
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

#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 'r> {
    pub(super) value: &'a Value,
    pub(super) run: &'r Extraction,
}

impl<'a> Reader<'a, '_> {
    #[inline]
    fn child(self, value: &'a Value) -> Self {
        Self { value, run: self.run }
    }

    /// Reads the inside of a container.
    #[inline]
    fn enter<T>(self, read: impl FnOnce() -> Result<T, Mismatch>) -> Result<T, Mismatch> {
        let depth = self.run.depth.get();
        if depth >= MAX_TYPED_DEPTH {
            return Err(de::Error::custom(format_args!(
                "nested deeper than {MAX_TYPED_DEPTH} levels"
            )));
        }
        self.run.depth.set(depth + 1);
        let read = read();
        self.run.depth.set(depth);
        read
    }

    fn untyped(self) -> Option<&'a str> {
        self.value.as_str().filter(|_| self.value.is_untyped()).map(str::trim)
    }

    fn note_enum(self, tagging: Tagging) {
        self.run.enums.borrow_mut().insert(address(self.value), tagging);
    }

    /// Gives the value as what it is.
    #[inline]
    fn give<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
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
            View::List(items) => self.enter(|| {
                let mut access = Items { parent: self, rest: items.iter(), len: items.len() };
                let read = visitor.visit_seq(&mut access)?;
                match access.rest.len() {
                    0 => Ok(read),
                    _ => Err(de::Error::invalid_length(items.len(), &"fewer items")),
                }
            }),
            View::Map(map) => self.enter(|| {
                visitor.visit_map(Entries { parent: self, rest: map.entries.iter(), current: None })
            }),
        }
    }
}

/// Methods for which untyped text is parsed as the type asked for.
macro_rules! parsed {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
            match self.untyped().map(str::parse) {
                Some(Ok(number)) => visitor.$visit(number),
                _ => self.give(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de, '_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let is_copied = || expects(&visitor, "any value");
        match self.value.view() {
            View::Text(text) if self.value.is_untyped() && is_copied() => {
                self.run.has_copied.set(true);
                return self.run.loose.give(text, visitor);
            }
            View::Map(_) if expects(&visitor, "internally tagged enum") => {
                self.run.has_copied.set(true);
                self.note_enum(Tagging::Field);
            }
            _ if (self.value.is_container() || self.run.has_fields.get()) && is_copied() => {
                self.run.has_copied.set(true)
            }
            _ => {}
        }
        self.give(visitor)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.untyped() {
            Some(text) => super::loose::visit_items(text, visitor),
            None => self.give(visitor),
        }
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        if let Some(structs) = &self.run.structs {
            structs.borrow_mut().insert(address(self.value), fields);
        }
        self.run.has_fields.set(true);
        if fields.len() == 2 && expects(&visitor, "adjacently tagged enum") {
            self.note_enum(Tagging::Field);
        }
        if self.run.by_name_only && self.value.as_list().is_some() {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &"a map"));
        }
        self.give(visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        // A struct with a `flatten` asks for a map.
        self.run.has_fields.set(true);
        self.give(visitor)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value.as_str() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.give(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.untyped().and_then(parse_bool) {
            Some(flag) => visitor.visit_bool(flag),
            None => self.give(visitor),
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
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.value.view() {
            View::Text(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            View::Map(map) if map.len() == 1 => self.enter(|| {
                let entries = Entries { parent: self, rest: map.entries.iter(), current: None };
                visitor.visit_enum(de::value::MapAccessDeserializer::new(entries))
            }),
            _ => {
                self.note_enum(Tagging::Name);
                Err(Mismatch::no_variant(variants, self.value))
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

struct Items<'a, 'r> {
    parent: Reader<'a, 'r>,
    rest: std::slice::Iter<'a, Value>,
    len: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'de, '_> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        let Some(item) = self.rest.find(|item| !self.parent.run.skips(item)) else {
            return Ok(None);
        };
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

struct Entries<'a, 'r> {
    parent: Reader<'a, 'r>,
    rest: std::slice::Iter<'a, Entry>,
    current: Option<&'a Entry>,
}

impl<'de> de::MapAccess<'de> for Entries<'de, '_> {
    type Error = Mismatch;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.current = self.rest.find(|entry| !self.parent.run.skips(&entry.value));
        let Some(entry) = self.current else { return Ok(None) };
        seed.deserialize(Name { text: &entry.name, is_strict: self.parent.run.by_name_only })
            .map(Some)
            .map_err(|mut mismatch| {
                mismatch.0.diagnostic.origin = entry.origin;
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

/// A map's name, or an item of untyped text. Either can be read as a number.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    text: &'a str,
    /// Whether a whole number has one spelling, so that `080` cannot get round a rule for `80`.
    is_strict: bool,
}

impl<'a> Name<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, is_strict: false }
    }

    fn untyped(self) -> Option<&'a str> {
        let is_respelt = || self.text.parse::<i128>().is_ok_and(|it| it.to_string() != self.text);
        (!(self.is_strict && is_respelt())).then_some(self.text)
    }

    fn give<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_borrowed_str(self.text)
    }
}

impl<'de> IntoDeserializer<'de, Mismatch> for Name<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Name<'de> {
    type Error = Mismatch;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.give(visitor)
    }

    parsed! {
        deserialize_i8 visit_i64 deserialize_i16 visit_i64 deserialize_i32 visit_i64
        deserialize_i64 visit_i64 deserialize_u8 visit_u64 deserialize_u16 visit_u64
        deserialize_u32 visit_u64 deserialize_u64 visit_u64 deserialize_bool visit_bool
        deserialize_f32 visit_f64 deserialize_f64 visit_f64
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
        visitor.visit_enum(BorrowedStrDeserializer::new(self.text))
    }

    forward_to_deserialize_any! {
        i128 u128 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
