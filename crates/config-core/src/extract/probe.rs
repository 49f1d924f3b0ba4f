//! A type that implements `Deserialize`, as a [`Schema`].

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::mem::discriminant;

use foldhash::quality::FixedState;
use serde::de::value::{Error, StrDeserializer};
use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::reader::Extraction;
use super::trial::Trial;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::key::{KeyPath, Segment};
use crate::schema::{KeyInfo, Schema};
use crate::secrets::Secrets;
use crate::tree::{Type, Value};

/// What a type asks of its deserializer. Nothing is known inside an enum or `flatten`.
#[derive(Clone, Copy, Debug)]
pub struct TypeSchema(fn(Probe<'_>));

impl TypeSchema {
    /// That of `T`.
    pub fn of<'de, T: Deserialize<'de>>() -> Self {
        // It always fails: the probe has no values to give.
        Self(|probe| drop(T::deserialize(probe)))
    }

    fn ask(self, path: &[Segment]) -> Answer {
        let answer = RefCell::default();
        self.0(Probe { path, answer: &answer });
        answer.into_inner()
    }

    /// Whether two names in the struct at `parent` stand for one field.
    pub fn is_alias(self, parent: &KeyPath, alias: &str, field: &str) -> bool {
        self.ask(&parent.child(alias)).field == self.ask(&parent.child(field)).field
    }

    /// What a `T` makes of the value at `key` of `settings`, whatever else they lack. `None` if it
    /// does not get to say, as inside a `flatten` whose other fields are missing.
    pub fn judge<'a, T: Deserialize<'a>>(
        settings: &'a Value,
        key: &KeyPath,
        secrets: &Secrets,
    ) -> Option<Result<(), Diagnostic>> {
        let run = Extraction::default();
        let Some(mismatch) = Trial::new(&run, key, None).read::<T>(settings).mismatch else {
            return Some(Ok(()));
        };
        let fault = mismatch.finish(&KeyPath::root(), settings, secrets);
        (fault.path.starts_with(key) && fault.code != codes::NOT_SET).then_some(Err(fault))
    }
}

impl Schema for TypeSchema {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.ask(key).info
    }
}

#[derive(Default)]
struct Answer {
    info: Option<KeyInfo<'static>>,
    /// Which variant of serde's private enum of fields the key's last name was read as, hashed.
    field: u64,
}

/// Leads a type along one key, and notes what it asks for at the end.
#[derive(Clone, Copy)]
struct Probe<'p> {
    path: &'p [Segment],
    answer: &'p RefCell<Answer>,
}

impl Probe<'_> {
    fn meet<'de, V: Visitor<'de>>(
        self,
        types: &[Type],
        names: &[&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.path.is_empty() {
            let (types, names) = (types.to_vec(), names.to_vec());
            self.answer.borrow_mut().info = Some(KeyInfo { types, names, ..KeyInfo::default() });
        } else if types == [Type::Map] {
            return visitor.visit_map(self);
        } else if types == [Type::List] {
            return visitor.visit_seq(self);
        }
        Err(Error::custom(""))
    }
}

macro_rules! ask_for {
    ($type:ident: $($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Error> {
            self.meet(&[Type::$type], &[], visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.meet(&[], &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.meet(&[Type::Map], fields, visitor)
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

    ask_for! { Bool: deserialize_bool() }
    ask_for! { Map: deserialize_map() }
    ask_for! { List: deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize) }
    ask_for! {
        Number: deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_i128() deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_u128() deserialize_f32() deserialize_f64()
    }
    ask_for! {
        Text: deserialize_char() deserialize_str() deserialize_string() deserialize_bytes()
        deserialize_byte_buf() deserialize_enum(&'static str, &'static [&'static str])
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
        let field = seed.deserialize(StrDeserializer::new(&name))?;
        if self.path.len() == 1 {
            self.answer.borrow_mut().field = FixedState::default().hash_one(discriminant(&field));
        }
        Ok(Some(field))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let path = std::mem::take(&mut self.path).get(1..).unwrap_or_default();
        seed.deserialize(Probe { path, ..*self })
    }
}

/// The first item stands for any.
impl<'de> SeqAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.path.first().and_then(Segment::as_index).ok_or_else(|| Error::custom(""))?;
        self.next_value_seed(seed).map(Some)
    }
}
