//! Keys spelled as variables are, and the keys of a type that such a spelling reaches.

use std::cell::Cell;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::{KeyPath, Segment};

/// A key as a variable spells it, such as `DB_PASS_WORD`.
///
/// Letter case is lost, and `_` stands for a dot, for any other symbol, or for the step in
/// `camelCase`. In a spelling that has `__`, only that stands for a dot.
///
/// ```
/// use config_core::{KeyPath, Spelling};
///
/// let spells = |text, key| Spelling::new(text).is(&KeyPath::dotted(key));
/// assert!(spells("DB_PASS_WORD", "db.pass_word") && spells("DB_PASS_WORD", "db.passWord"));
/// assert!(spells("DB__PASS_WORD", "db.pass-word") && !spells("DB__PASS_WORD", "db.pass.word"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Spelling<'a> {
    rest: &'a str,
    dot: &'static str,
}

impl<'a> Spelling<'a> {
    /// A variable's name without its prefix. One leading `_` counts as a `__`.
    pub fn new(text: &'a str) -> Self {
        let dot = if text.starts_with('_') || text.contains("__") { "__" } else { "_" };
        Self { rest: text.strip_prefix('_').unwrap_or(text), dot }
    }

    /// Whether nothing is left to spell.
    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    /// Whether it spells exactly `key`.
    pub fn is(self, key: &[Segment]) -> bool {
        self.after_key(key).is_some_and(Self::is_empty)
    }

    /// What is left, if it starts by spelling `name`.
    pub fn after(self, name: &str) -> Option<Self> {
        let mut rest = Some(self.rest).filter(|rest| !rest.is_empty() && !name.is_empty())?;
        for (position, wanted) in name.chars().enumerate() {
            if position > 0 && wanted.is_uppercase() {
                let gap = rest.strip_prefix('_').filter(|after| !after.starts_with('_'));
                rest = gap.unwrap_or(rest);
            }
            rest = rest.strip_prefix(|found: char| {
                found.to_lowercase().eq(wanted.to_lowercase())
                    || found == '_' && !wanted.is_ascii_alphanumeric()
            })?;
        }
        if !rest.is_empty() {
            rest = rest.strip_prefix(self.dot).filter(|rest| !rest.is_empty())?;
        }
        Some(Self { rest, ..self })
    }

    fn after_key(self, key: &[Segment]) -> Option<Self> {
        key.iter().try_fold(self, |rest, segment| match segment {
            Segment::Name(name) => rest.after(name),
            Segment::Index(_) => None,
        })
    }

    /// The pieces between what may be dots, in lower case.
    pub fn words(self) -> Vec<String> {
        self.rest.split(self.dot).map(str::to_lowercase).collect()
    }

    /// Whether only `__` stands for a dot, so that its [words](Self::words) are whole names.
    pub fn is_explicit(self) -> bool {
        self.dot == "__"
    }

    /// The keys that it spells in a `T` that stands at `base`.
    pub(crate) fn keys_in<'de, T: Deserialize<'de>>(self, base: &KeyPath) -> Vec<KeyPath> {
        let mut found = Vec::new();
        if let Some(rest) = self.after_key(base).filter(|rest| rest.words().len() <= MAX_WORDS) {
            rest.search(&|path| ask::<T>(path), &KeyPath::root(), true, &mut found);
        }
        found.iter().map(|key| base.join(key)).collect()
    }

    /// `declared` says that the type names `path` itself, as it does a field.
    fn search(
        self,
        ask: &dyn Fn(&[Segment]) -> Wants,
        path: &KeyPath,
        declared: bool,
        found: &mut Vec<KeyPath>,
    ) {
        match (ask(path), self.is_empty()) {
            (Wants::Leaf, true) => found.push(path.clone()),
            (Wants::Anything, true) if declared => found.push(path.clone()),
            (Wants::Fields(fields), false) => {
                for (field, rest) in fields.iter().filter_map(|f| Some((f, self.after(f)?))) {
                    rest.search(ask, &path.child(*field), true, found);
                }
            }
            (Wants::Entries, false) => {
                let (words, before) = (self.words(), found.len());
                for name in (1..=words.len()).map(|len| words[..len].join("_")) {
                    if let Some(rest) = self.after(&name).filter(|_| found.len() == before) {
                        rest.search(ask, &path.child(name), false, found);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Maps of maps can split a spelling in exponentially many ways.
const MAX_WORDS: usize = 12;

/// What a type asks of its deserializer at some key.
#[derive(Clone, Copy)]
enum Wants {
    Fields(&'static [&'static str]),
    Entries,
    Leaf,
    Anything,
    Nothing,
}

fn ask<'de, T: Deserialize<'de>>(path: &[Segment]) -> Wants {
    let answer = Cell::new(Wants::Nothing);
    // It always fails: the probe has no values to give.
    let _ = T::deserialize(Probe { path, answer: &answer });
    answer.get()
}

/// Leads a type along one key, and notes what it asks for at the end.
#[derive(Clone, Copy)]
struct Probe<'p> {
    path: &'p [Segment],
    answer: &'p Cell<Wants>,
}

impl Probe<'_> {
    fn meet<'de, V: Visitor<'de>>(self, wants: Wants, visitor: V) -> Result<V::Value, Error> {
        match wants {
            _ if self.path.is_empty() => self.answer.set(wants),
            Wants::Fields(_) | Wants::Entries => return visitor.visit_map(self),
            _ => {}
        }
        Err(Error::custom(""))
    }
}

macro_rules! leaves {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Error> {
            self.meet(Wants::Leaf, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.meet(Wants::Anything, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.meet(Wants::Entries, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.meet(Wants::Fields(fields), visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    leaves! {
        deserialize_bool() deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_i128() deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_u128() deserialize_f32() deserialize_f64() deserialize_char() deserialize_str()
        deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_seq()
        deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
        deserialize_enum(&'static str, &'static [&'static str])
    }

    forward_to_deserialize_any! { unit unit_struct identifier ignored_any }
}

impl<'de> MapAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let name = self.path.first().ok_or_else(|| Error::custom(""))?.as_name();
        seed.deserialize(StrDeserializer::new(&name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let path = std::mem::take(&mut self.path).get(1..).unwrap_or_default();
        seed.deserialize(Probe { path, ..*self })
    }
}
