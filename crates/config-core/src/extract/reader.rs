//! Typed extraction through serde.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::mismatch::Mismatch;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::key::{KeyPath, Segment, ToKey};
use crate::snapshot::Snapshot;
use crate::tree::map::Entry;
use crate::tree::{Value, View};
use crate::{MAX_TYPED_DEPTH, Message, codes};

impl Value {
    /// The value as any type that serde can read. [`Snapshot::get`] adds the file and line to errors.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        let mismatch = |diagnostic| Error::from_diagnostic(ErrorKind::Type, diagnostic);
        Extraction::default().read(self).map_err(|fault| mismatch(fault.0.diagnostic))
    }
}

impl Snapshot {
    /// The obeyed value of a key, as any type that serde can read. A key that is not set is `None`
    /// for an `Option`, and otherwise a [`NotSet`](ErrorKind::NotSet) error.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: impl ToKey) -> Result<T, Error> {
        self.read(&*key.to_key()?, &mut Extraction::default()).map(|(read, _)| read)
    }

    /// All obeyed settings, as any type that serde can read.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        self.get(KeyPath::root())
    }

    /// A warning for each key that [extracting](Self::extract) a `T` passes over, with its place and
    /// the field that was probably meant. serde hides the fields of a struct that has a `flatten`
    /// and of an enum that is not externally tagged, so the keys in those all count as used.
    pub fn unused<'a, T: Deserialize<'a>>(&'a self) -> Result<Vec<Diagnostic>, Error> {
        let mut run = Extraction { structs: Some(RefCell::default()), ..Extraction::default() };
        let (_, snapshot) = self.read::<T>(&KeyPath::root(), &mut run)?;
        let (structs, mut unused) = (run.structs.unwrap_or_default().into_inner(), Vec::new());
        snapshot.obeyed().walk(|path, node| {
            let Some((fields, map)) = structs.get(&address(node)).zip(node.as_map()) else {
                return;
            };
            for name in map.keys().filter(|name| !fields.contains(name)) {
                let help = match crate::closest(name, fields.iter().copied()) {
                    Some(near) => Message::did_you_mean(path.child(near)),
                    None => "correct it, or remove it".into(),
                };
                let warning = Diagnostic::warning(codes::UNUSED_KEY, "nothing reads this key")
                    .with_help(help)
                    .with_path(path.child(name))
                    .at(map.key_origin(name).unwrap_or_default());
                unused.push(snapshot.place(warning));
            }
        });
        Ok(unused)
    }

    /// The value, and the snapshot that gave it once guessed keys were corrected.
    fn read<'a, T: Deserialize<'a>>(
        &'a self,
        key: &KeyPath,
        run: &mut Extraction,
    ) -> Result<(T, &'a Self), Error> {
        let mut snapshot = self.knowing_type::<T>(key)?;
        loop {
            let Some(value) = snapshot.lookup(key) else {
                return Ok((absent().ok_or_else(|| snapshot.not_set(key))?, snapshot));
            };
            let mut fault = match run.read(value) {
                Ok(read) => return Ok((read, snapshot)),
                Err(mismatch) => mismatch.0.diagnostic,
            };
            fault.path = key.join(&fault.path);
            // A flattened field has no name until it is missed.
            let corrected = snapshot.knowing_key(&fault.path)?;
            if std::ptr::eq(corrected, snapshot) {
                return Err(Error::from_diagnostic(ErrorKind::Type, snapshot.place(fault)));
            }
            snapshot = corrected;
        }
    }
}

fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

/// What the readers of one extraction share.
#[derive(Default)]
struct Extraction {
    depth: Cell<usize>,
    /// Untyped text, by its address, that an earlier attempt found to be wanted as another type.
    settled: Vec<(usize, String)>,
    /// The fields of each value that was read as a struct, if they are of interest.
    structs: Option<RefCell<HashMap<usize, &'static [&'static str]>>>,
}

impl Extraction {
    fn read<'a, T: Deserialize<'a>>(&mut self, value: &'a Value) -> Result<T, Mismatch> {
        loop {
            self.depth.set(0);
            let mut mismatch = match T::deserialize(Reader { value, run: self }) {
                Ok(read) => return Ok(read),
                Err(mismatch) => mismatch.blame(value),
            };
            match mismatch.0.unsettled.take() {
                Some(text) if !self.settled.contains(&text) => self.settled.push(text),
                _ => return Err(mismatch),
            }
        }
    }
}

/// What a key that is not set gives: `None` for an `Option`, and nothing for other types.
fn absent<'a, T: Deserialize<'a>>() -> Option<T> {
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
struct Reader<'a, 'r> {
    value: &'a Value,
    run: &'r Extraction,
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

    /// Gives untyped text to a visitor that takes anything, as the type that it will be wanted as.
    #[cold]
    fn settle<V: Visitor<'a>>(self, text: &'a str, visitor: V) -> Result<V::Value, Mismatch> {
        let wanted = self.run.settled.iter().find(|(at, _)| *at == text.as_ptr().addr());
        let (Some((_, wanted)), trimmed) = (wanted, text.trim()) else {
            return visitor.visit_borrowed_str(text);
        };
        match (wanted.as_str(), parse_bool(trimmed), trimmed.parse(), trimmed.parse()) {
            ("a boolean", Some(flag), ..) => visitor.visit_bool(flag),
            ("a sequence", ..) => visit_commas(text, visitor),
            (_, _, Ok(number), _) => visitor.visit_i64(number),
            (.., Ok(number)) => visitor.visit_f64(number),
            _ => visitor.visit_borrowed_str(text),
        }
    }
}

/// Reads untyped text as a list.
fn visit_commas<'a, V: Visitor<'a>>(text: &'a str, visitor: V) -> Result<V::Value, Mismatch> {
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let text = inside.filter(|inside| !inside.contains(['[', ']'])).unwrap_or(text);
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    SeqDeserializer::new(items.map(Name)).deserialize_any(visitor)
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

impl<'de> Deserializer<'de> for Reader<'de, '_> {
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
            View::Text(text) if self.value.is_untyped() => self.settle(text, visitor),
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

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.untyped() {
            Some(text) => visit_commas(text, visitor),
            None => self.deserialize_any(visitor),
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
        self.deserialize_any(visitor)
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
            View::Map(map) if map.len() == 1 => self.enter(|| {
                let entries = Entries { parent: self, rest: map.entries.iter(), current: None };
                visitor.visit_enum(de::value::MapAccessDeserializer::new(entries))
            }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple tuple_struct map identifier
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
        self.current = self.rest.next();
        let Some(entry) = self.current else { return Ok(None) };
        seed.deserialize(Name(&entry.name)).map(Some).map_err(|mut mismatch| {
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
struct Name<'a>(&'a str);

impl<'a> Name<'a> {
    fn untyped(self) -> Option<&'a str> {
        Some(self.0)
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
        visitor.visit_borrowed_str(self.0)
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
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        i128 u128 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
