//! The value tree. Nothing here recurses without a bound, so no depth of nesting can overflow the stack.

use std::fmt;

use super::children::{Child, Children, Growable};
use super::{Map, Origin, Text};
use crate::{Message, ToMessage, msg};

/// A setting or a tree of them, with an [`Origin`] on every node.
///
/// Cloning shares the tree; a change copies only the containers on its path. Equality ignores
/// origins and the order of names. `Debug` shows the structure but no text or number, since any of
/// them may be a secret; [`to_json`](Self::to_json) shows everything.
#[derive(Clone, Default)]
pub struct Value {
    pub(crate) repr: Repr,
    pub(super) origin: Origin,
}

// A wide tag leaves fewer odd bytes to copy in a move or a clone.
#[derive(Clone, Default)]
#[repr(u32)]
pub(crate) enum Repr {
    #[default]
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text {
        flavor: Flavor,
        secret: Secrecy,
        text: Text,
    },
    List(Children<Value>),
    Map(Map),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavor {
    Plain,
    Untyped,
    Timestamp,
    BigInteger,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secrecy {
    None,
    Presumed,
    Whole,
    /// The text is the start of a string whose rest is how it is shown.
    Partly,
}

/// What a [`Value`] holds, to `match` on.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum View<'a> {
    /// An explicit null. It is a value, not an absence.
    Null,
    /// True or false.
    Bool(bool),
    /// An exact integer.
    Integer(i64),
    /// An exact integer beyond `i64`, in decimal digits.
    BigInteger(&'a str),
    /// A float, which may be infinite or not a number.
    Float(f64),
    /// Text.
    Text(&'a str),
    /// A date, a time or both, in ISO 8601 form.
    Timestamp(&'a str),
    /// A list.
    List(&'a [Value]),
    /// A map.
    Map(&'a Map),
}

impl Value {
    #[inline]
    fn new(repr: Repr) -> Self {
        Self { repr, origin: Origin::UNKNOWN }
    }

    #[inline]
    fn flavored(text: Text, flavor: Flavor) -> Self {
        Self::new(Repr::Text { text, flavor, secret: Secrecy::None })
    }

    /// Null.
    pub fn null() -> Self {
        Self::default()
    }

    /// An empty map.
    pub fn empty_map() -> Self {
        Map::new().into()
    }

    /// Text whose type is settled by whoever extracts it, as a variable's is: `007` is a fine
    /// password and `81` a fine port.
    pub fn untyped(text: impl Into<Text>) -> Self {
        Self::flavored(text.into(), Flavor::Untyped)
    }

    /// A date, a time or both, given in ISO 8601 form.
    pub fn timestamp(iso: impl Into<Text>) -> Self {
        Self::flavored(iso.into(), Flavor::Timestamp)
    }

    /// An integer of any size, from decimal digits with an optional `-` and no leading zero.
    pub fn from_digits(digits: &str) -> Self {
        match digits.parse::<i64>() {
            Ok(small) => small.into(),
            Err(_) => Self::flavored(digits.into(), Flavor::BigInteger),
        }
    }

    /// [Untyped](Self::untyped) text as the boolean or number that it spells, if that is `wanted`.
    pub fn settled(&self, wanted: Type) -> Option<Self> {
        let text = self.as_str().filter(|_| self.is_untyped())?.trim();
        let fraction = || text.parse::<f64>().ok().filter(|number| number.is_finite());
        let typed: Self = match wanted {
            Type::Bool => crate::extract::reader::parse_bool(text)?.into(),
            Type::Number => {
                text.parse::<i64>().map(Self::from).ok().or_else(|| fraction().map(Self::from))?
            }
            _ => return None,
        };
        Some(typed.with_origin(self.origin))
    }

    /// For a parser: gives back the spare room of a list or map that is complete.
    pub fn shrink_to_fit(&mut self) {
        match &mut self.repr {
            Repr::List(items) => items.shrink_to_fit(),
            Repr::Map(map) => map.entries.shrink_to_fit(),
            _ => {}
        }
    }

    /// The same value with another origin.
    #[inline]
    #[must_use]
    pub fn with_origin(mut self, origin: Origin) -> Self {
        self.origin = origin;
        self
    }

    /// The same text, masked in every output whatever its key is called.
    #[must_use]
    pub fn into_secret(self) -> Self {
        self.with_secrecy(Secrecy::Whole)
    }

    /// The same text, masked like a [secret](Self::into_secret) only because of where it is written, as
    /// in a `.env` file. A schema may still give it another type.
    #[must_use]
    pub fn into_presumed_secret(self) -> Self {
        self.with_secrecy(Secrecy::Presumed)
    }

    /// The same text, which has a [secret](Self::into_secret) inside and is shown as `masked`.
    #[must_use]
    pub fn into_partly_secret(mut self, masked: &str) -> Self {
        if let Repr::Text { text, .. } = &mut self.repr {
            let both = arcstr::ArcStr::from([text.as_str(), masked].concat());
            text.0 = both.substr(..text.len());
        }
        let is_empty = self.as_str() == Some("");
        self.with_secrecy(if is_empty { Secrecy::None } else { Secrecy::Partly })
    }

    fn with_secrecy(mut self, secrecy: Secrecy) -> Self {
        if let Repr::Text { secret, .. } = &mut self.repr {
            *secret = secrecy;
        }
        self
    }

    /// How a value from [`into_partly_secret`](Self::into_partly_secret) is shown.
    pub(crate) fn partly_masked(&self) -> Option<&str> {
        match &self.repr {
            Repr::Text { text, secret: Secrecy::Partly, .. } => text.0.parent().get(text.len()..),
            _ => None,
        }
    }

    /// Whether the value was marked by [`into_presumed_secret`](Self::into_presumed_secret).
    pub fn is_presumed_secret(&self) -> bool {
        matches!(self.repr, Repr::Text { secret: Secrecy::Presumed, .. })
    }

    /// Where the value is written.
    #[inline]
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Replaces the content and keeps the origin, as a pass that rewrites a value should.
    pub fn rewrite(&mut self, content: impl Into<Value>) {
        self.repr = content.into().repr;
    }

    /// What the value holds.
    #[inline]
    pub fn view(&self) -> View<'_> {
        match &self.repr {
            Repr::Null => View::Null,
            Repr::Bool(flag) => View::Bool(*flag),
            Repr::Integer(number) => View::Integer(*number),
            Repr::Float(number) => View::Float(*number),
            Repr::Text { text, flavor: Flavor::Plain | Flavor::Untyped, .. } => View::Text(text),
            Repr::Text { text, flavor: Flavor::Timestamp, .. } => View::Timestamp(text),
            Repr::Text { text, flavor: Flavor::BigInteger, .. } => View::BigInteger(text),
            Repr::List(items) => View::List(items),
            Repr::Map(map) => View::Map(map),
        }
    }

    /// The kind of value.
    pub fn kind(&self) -> Type {
        self.view().kind()
    }

    /// Whether the value is null.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.repr, Repr::Null)
    }

    /// Whether the value is a list or a map.
    #[inline]
    pub fn is_container(&self) -> bool {
        matches!(self.repr, Repr::List(_) | Repr::Map(_))
    }

    /// Whether the value is a scalar or an empty container.
    pub fn is_leaf(&self) -> bool {
        match &self.repr {
            Repr::List(items) => items.is_empty(),
            Repr::Map(map) => map.is_empty(),
            _ => true,
        }
    }

    /// Whether the value was made by [`untyped`](Self::untyped).
    #[inline]
    pub fn is_untyped(&self) -> bool {
        matches!(self.repr, Repr::Text { flavor: Flavor::Untyped, .. })
    }

    /// Whether the value was marked by [`into_secret`](Self::into_secret) or one of its like.
    pub fn is_marked_secret(&self) -> bool {
        matches!(self.repr, Repr::Text { secret, .. } if secret != Secrecy::None)
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Repr::Bool(flag) = self.repr { Some(flag) } else { None }
    }

    /// The integer, if it is one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        if let Repr::Integer(number) = self.repr { Some(number) } else { None }
    }

    /// Any number, as the nearest float.
    pub fn as_f64(&self) -> Option<f64> {
        match self.view() {
            View::Integer(number) => Some(number as f64),
            View::BigInteger(digits) => digits.parse().ok(),
            View::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The text, if it is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match &self.repr {
            Repr::Text { text, flavor: Flavor::Plain | Flavor::Untyped, .. } => Some(text),
            _ => None,
        }
    }

    /// The items, if it is a list.
    #[inline]
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Repr::List(items) = &self.repr { Some(items) } else { None }
    }

    /// The items, to change, if it is a list.
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Value>> {
        if let Repr::List(items) = &mut self.repr {
            Some(&mut items.growable().items)
        } else {
            None
        }
    }

    /// The entries, if it is a map.
    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        if let Repr::Map(map) = &self.repr { Some(map) } else { None }
    }

    /// The entries, to change, if it is a map.
    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Repr::Map(map) = &mut self.repr { Some(map) } else { None }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Value] {
        self.as_list().unwrap_or_default()
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.as_map().into_iter().flat_map(Map::iter)
    }

    /// The value of one name, if this is a map that has it.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.as_map()?.get(name)
    }

    /// Follows names joined by dots. It is for keys written in code; parse a user's key as a
    /// [`KeyPath`](crate::KeyPath) and use [`at`](Self::at).
    pub fn find(&self, dotted: &str) -> Option<&Value> {
        dotted.split('.').try_fold(self, Value::get)
    }

    /// Whether both are the very same container in memory, which proves them equal at no cost.
    pub fn shares(&self, other: &Value) -> bool {
        match (&self.repr, &other.repr) {
            (Repr::List(a), Repr::List(b)) => std::ptr::eq(&**a, &**b),
            (Repr::Map(a), Repr::Map(b)) => std::ptr::eq(&*a.entries, &*b.entries),
            _ => false,
        }
    }
}

/// A kind of value. It displays as words for a message, such as "a list".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its view")]
pub enum Type {
    Null,
    Bool,
    Number,
    Text,
    Timestamp,
    List,
    Map,
}

impl View<'_> {
    fn kind(self) -> Type {
        match self {
            View::Null => Type::Null,
            View::Bool(_) => Type::Bool,
            View::Integer(_) | View::BigInteger(_) | View::Float(_) => Type::Number,
            View::Text(_) => Type::Text,
            View::Timestamp(_) => Type::Timestamp,
            View::List(_) => Type::List,
            View::Map(_) => Type::Map,
        }
    }
}

impl ToMessage for Type {
    fn to_message(&self) -> Message {
        match self {
            Self::Null => "null".into(),
            Self::Bool => msg!("type.bool", "a boolean"),
            Self::Number => msg!("type.number", "a number"),
            Self::Text => msg!("type.text", "text"),
            Self::Timestamp => msg!("type.timestamp", "a timestamp"),
            Self::List => msg!("type.list", "a list"),
            Self::Map => msg!("type.map", "a map"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_message())
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        let mut pending = Vec::new();
        let (mut a, mut b) = (self, other);
        loop {
            let alike = a.shares(b)
                || match (a.view(), b.view()) {
                    (View::Null, View::Null) => true,
                    (View::Bool(a), View::Bool(b)) => a == b,
                    (View::Integer(a), View::Integer(b)) => a == b,
                    (View::Float(a), View::Float(b)) => a == b || a.is_nan() && b.is_nan(),
                    (View::Text(a), View::Text(b))
                    | (View::Timestamp(a), View::Timestamp(b))
                    | (View::BigInteger(a), View::BigInteger(b)) => a == b,
                    (View::List(a), View::List(b)) => {
                        pending.extend(a.iter().zip(b));
                        a.len() == b.len()
                    }
                    (View::Map(a), View::Map(b)) => {
                        a.len() == b.len()
                            && a.iter().all(|(name, ours)| {
                                b.get(name).map(|theirs| pending.push((ours, theirs))).is_some()
                            })
                    }
                    _ => false,
                };
            match pending.pop() {
                Some(next) if alike => (a, b) = next,
                _ => return alike,
            }
        }
    }
}

impl Eq for Value {}

impl Child for Value {
    fn value_mut(&mut self) -> &mut Value {
        self
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.outline())
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind())
    }
}

macro_rules! convert {
    ($($from:ty: $name:ident => $value:expr;)*) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from($name: $from) -> Self {
                $value
            }
        }
    )*};
}

convert! {
    bool: flag => Self::new(Repr::Bool(flag));
    i64: number => Self::new(Repr::Integer(number));
    i32: number => i64::from(number).into();
    u32: number => i64::from(number).into();
    u64: number => i64::try_from(number).map_or_else(|_| Self::from_digits(&number.to_string()), Self::from);
    usize: number => (number as u64).into();
    f64: number => Self::new(Repr::Float(number));
    Text: text => Self::flavored(text, Flavor::Plain);
    &str: text => Text::from(text).into();
    &Message: message => Text::from(&**message).into();
    &String: text => Text::from(text).into();
    String: text => Text::from(text).into();
    &Value: value => value.clone();
    Vec<Value>: items => Self::new(Repr::List(Growable::from(items).into()));
    Map: map => Self::new(Repr::Map(map));
}

/// `None` is null.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(Self::null, Into::into)
    }
}

/// Collects a list.
impl<T: Into<Value>> FromIterator<T> for Value {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::new(Repr::List(items.into_iter().map(Into::into).collect()))
    }
}

/// Builds a map [`Value`] from names and anything that converts to a value.
///
/// ```
/// let server = config_core::map! { "port" => 443, "tls" => config_core::map! { "on" => true } };
/// assert_eq!(server.to_json(), r#"{"port":443,"tls":{"on":true}}"#);
/// ```
#[macro_export]
macro_rules! map {
    () => { $crate::Value::empty_map() };
    ($($name:expr => $value:expr),+ $(,)?) => {{
        let mut map = $crate::Map::new();
        $(map.insert($name, $value);)+
        $crate::Value::from(map)
    }};
}
