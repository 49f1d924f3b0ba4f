//! Trial readings, which show what a type does with one key.
//!
//! serde lists no aliases, and hides the fields inside a `flatten` or a tagged enum. But a derived type
//! that is given one field twice complains, and names that field.

use std::cell::Cell;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer};

use super::mismatch::Mismatch;
use super::reader::{Extraction, Name, Reader};
use crate::key::Segment;
use crate::tree::{Map, Value};

/// What has more children than this is taken for a collection, whose other members do not matter.
const MOST_FIELDS: usize = 32;

thread_local! {
    // An untagged enum drops its variants' errors, so they are heard when they are made.
    static REPEATED: Cell<Option<&'static str>> = const { Cell::new(None) };
    static MISSING: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub(super) fn hear_repeated(field: &'static str) {
    REPEATED.set(REPEATED.get().or(Some(field)));
}

pub(super) fn hear_missing(field: &'static str) {
    MISSING.set(MISSING.get().or(Some(field)));
}

/// What came of a trial.
pub(super) struct Heard {
    /// The first field that was given twice.
    pub(super) repeated: Option<&'static str>,
    /// The first field that was not given.
    pub(super) missing: Option<&'static str>,
    pub(super) mismatch: Option<Mismatch>,
}

/// One reading of a tree, which goes to one key first and ends as soon after it as serde allows.
pub(super) struct Trial<'a, 't> {
    run: &'t Extraction,
    key: &'t [Segment],
    /// The map that is given at the key, in place of what stands there.
    entries: Option<&'t [(&'t str, &'a Value)]>,
    /// Whether the other members of a collection are given too.
    is_whole: bool,
    is_over: Cell<bool>,
    has_left_out: Cell<bool>,
}

impl<'a, 't> Trial<'a, 't> {
    pub(super) fn new(
        run: &'t Extraction,
        key: &'t [Segment],
        entries: Option<&'t [(&'t str, &'a Value)]>,
    ) -> Self {
        let (is_over, has_left_out) = Default::default();
        Self { run, key, entries, is_whole: false, is_over, has_left_out }
    }

    pub(super) fn read<T: Deserialize<'a>>(&self, root: &'a Value) -> Heard {
        REPEATED.take();
        MISSING.take();
        let read = T::deserialize(Step { trial: self, depth: 0, value: Some(root) });
        let mismatch = read.err().filter(|_| !self.is_over.get()).map(|it| it.blame(root));
        Heard { repeated: REPEATED.take(), missing: MISSING.take(), mismatch }
    }

    /// The same trial with nothing left out, if something was.
    pub(super) fn whole(&self) -> Option<Self> {
        self.has_left_out
            .get()
            .then(|| Self { is_whole: true, ..Self::new(self.run, self.key, self.entries) })
    }

    fn gives_all(&self, children: usize) -> bool {
        let all = self.is_whole || children <= MOST_FIELDS;
        self.has_left_out.set(self.has_left_out.get() || !all);
        all
    }
}

/// A place on the way to the key. A map stands in where there is no value.
#[derive(Clone, Copy)]
struct Step<'a, 't> {
    trial: &'t Trial<'a, 't>,
    depth: usize,
    value: Option<&'a Value>,
}

/// A child of a step: the next step, or any other value.
#[derive(Clone, Copy)]
enum Child<'a, 't> {
    Step(Step<'a, 't>),
    Other(Reader<'a, 't>),
}

impl<'a, 't> Step<'a, 't> {
    /// The value's own reader, at a key that is given as it stands.
    fn plain(self) -> Option<Reader<'a, 't>> {
        let is_plain = self.depth == self.trial.key.len() && self.trial.entries.is_none();
        self.value.filter(|_| is_plain).map(|value| Reader { value, run: self.trial.run })
    }

    fn children(self) -> Children<'a, 't> {
        let Self { trial, depth, value } = self;
        let other = |value| Child::Other(Reader { value, run: trial.run });
        let mut children = Vec::new();
        if let Some(next) = trial.key.get(depth) {
            let child = value.and_then(|value| value.at(std::slice::from_ref(next)));
            children
                .push((next.clone(), Child::Step(Self { trial, depth: depth + 1, value: child })));
            // A list's items may be a tuple's, so they keep their places.
            if let Some(items) =
                value.and_then(Value::as_list).filter(|it| trial.gives_all(it.len()))
            {
                let step = children.pop().map(|(_, step)| step);
                let at = |(index, item)| match step.filter(|_| next.as_index() == Some(index)) {
                    Some(step) => (Segment::Index(index), step),
                    None => (Segment::Index(index), other(item)),
                };
                children.extend(items.iter().enumerate().map(at));
            } else if let Some(map) =
                value.and_then(Value::as_map).filter(|it| trial.gives_all(it.len()))
            {
                let name = next.as_name();
                let others = map
                    .entries
                    .iter()
                    .filter(|it| *it.name != *name && !trial.run.skips(&it.value));
                children
                    .extend(others.map(|it| (Segment::Name(it.name.clone()), other(&it.value))));
            }
        } else {
            let entries = trial.entries.unwrap_or_default().iter();
            children.extend(entries.map(|&(name, value)| (name.into(), other(value))));
        }
        Children { map: value.and_then(Value::as_map), rest: children.into_iter(), current: None }
    }

    fn give<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.value.and_then(Value::as_list).filter(|_| self.depth < self.trial.key.len()) {
            Some(_) => visitor.visit_seq(self.children()),
            None => visitor.visit_map(self.children()),
        }
    }

    /// A type that knew what to ask for at the key has given its answer.
    fn end<T>(self, read: Result<T, Mismatch>) -> Result<T, Mismatch> {
        if read.is_ok() && self.depth == self.trial.key.len() {
            self.trial.is_over.set(true);
        }
        read
    }
}

macro_rules! typed {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, Mismatch> {
            self.end(match self.plain() {
                Some(reader) => reader.$method($($argument,)* visitor),
                None => self.give(visitor),
            })
        }
    )*};
}

impl<'de> Deserializer<'de> for Step<'de, '_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.plain() {
            Some(reader) => reader.deserialize_any(visitor),
            None => self.give(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.plain().filter(|reader| reader.value.is_null()) {
            Some(_) => self.end(visitor.visit_none()),
            None => visitor.visit_some(self),
        }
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
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.end(match self.plain() {
            Some(reader) => reader.deserialize_enum(name, variants, visitor),
            None => visitor.visit_enum(de::value::MapAccessDeserializer::new(self.children())),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.trial.is_over.set(true);
        visitor.visit_unit()
    }

    typed! {
        deserialize_bool() deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_i128() deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_u128() deserialize_f32() deserialize_f64() deserialize_char() deserialize_str()
        deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_unit()
        deserialize_seq() deserialize_map() deserialize_identifier() deserialize_tuple(len: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
    }
}

struct Children<'a, 't> {
    map: Option<&'a Map>,
    rest: std::vec::IntoIter<(Segment, Child<'a, 't>)>,
    current: Option<(Segment, Child<'a, 't>)>,
}

impl<'a> Child<'a, '_> {
    fn read<S: DeserializeSeed<'a>>(self, segment: Segment, seed: S) -> Result<S::Value, Mismatch> {
        let (read, value) = match self {
            Self::Other(reader) => (seed.deserialize(reader), Some(reader.value)),
            Self::Step(step) => {
                let mut read = seed.deserialize(step);
                // Only now has a type that converts what it was given, as `try_from` does, had its say.
                if step.depth == step.trial.key.len() && read.is_err() {
                    step.trial.is_over.set(false);
                } else if read.is_ok() && step.trial.is_over.get() {
                    read = Err(de::Error::custom(""));
                }
                (read, step.value)
            }
        };
        match self {
            // The error that ends a trial is never looked at.
            Self::Step(step) if step.trial.is_over.get() => read,
            _ => read.map_err(|mismatch| mismatch.within(segment, value.unwrap_or(&Value::null()))),
        }
    }
}

impl<'de> de::SeqAccess<'de> for Children<'de, '_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.rest.next().map(|(segment, child)| child.read(segment, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Children<'de, '_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mismatch> {
        self.current = self.rest.next();
        let Some((segment, _)) = &self.current else { return Ok(None) };
        let name = segment.as_name();
        // A map's own name can be borrowed, and read as a number.
        let name = match self.map.and_then(|map| map.own_name(&name)) {
            Some(own) => seed.deserialize(Name::new(own)),
            None => seed.deserialize(StrDeserializer::new(&name)),
        };
        name.map(Some).map_err(|mismatch| mismatch.within(segment.clone(), &Value::null()))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        let (segment, child) = self
            .current
            .take()
            .ok_or_else(|| de::Error::custom("a value was asked for before its key"))?;
        child.read(segment, seed)
    }
}
