//! The types of variables that serde reads blind.
//!
//! For `flatten` and most enums, serde copies a value aside before it knows which type is wanted. A
//! variable is then given as text, and as each other thing that it spells for as long as that fails.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use serde::de::value::SeqDeserializer;
use serde::de::{IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::mismatch::Mismatch;
use super::reader::{Extraction, Name, parse_bool};
use crate::tree::Value;

/// Attempts allowed besides the few that each variable may need for itself.
const SPARE_ATTEMPTS: usize = 256;

#[derive(Clone, Copy)]
enum Reading {
    Text,
    Number,
    Bool,
    Items,
    NumberItems,
    BoolItems,
}

/// For each text, by its address, the position of the reading in use if that is not the first.
type Choices = BTreeMap<usize, usize>;

#[derive(Default)]
pub(super) struct Loose {
    /// Each text that was copied aside, by its address.
    met: RefCell<BTreeMap<usize, Spelt>>,
    choices: Choices,
}

struct Spelt {
    readings: Vec<Reading>,
    /// Whether the second reading loses nothing, as it does for `4` and not for `007` or `on`.
    is_exact: bool,
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let text = inside.filter(|inside| !inside.contains(['[', ']'])).unwrap_or(text);
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn is_number(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_finite)
}

impl Spelt {
    fn of(text: &str) -> Self {
        let is_bool = |text: &str| parse_bool(text).is_some();
        let possible = [
            (Reading::Text, true),
            (Reading::Number, is_number(text.trim())),
            (Reading::Bool, is_bool(text.trim())),
            (Reading::Items, true),
            (Reading::NumberItems, items(text).all(is_number)),
            (Reading::BoolItems, items(text).all(is_bool)),
        ];
        let is_exact = text.parse::<bool>().is_ok()
            || text.parse::<i128>().is_ok_and(|number| number.to_string() == text)
            || is_number(text)
                && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
        Self { readings: possible.iter().filter(|it| it.1).map(|it| it.0).collect(), is_exact }
    }
}

impl Loose {
    #[cold]
    pub(super) fn give<'a, V: Visitor<'a>>(
        &self,
        text: &'a str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let address = text.as_ptr().addr();
        let choice = self.choices.get(&address).copied().unwrap_or(0);
        let reading =
            self.met.borrow_mut().entry(address).or_insert_with(|| Spelt::of(text)).readings
                [choice];
        Read(text, reading).deserialize_any(visitor)
    }
}

impl Extraction {
    pub(super) fn read<'a, T: Deserialize<'a>>(&mut self, value: &'a Value) -> Result<T, Mismatch> {
        self.loose.choices.clear();
        let read = self.attempt(value);
        if self.loose.met.get_mut().is_empty() {
            return read;
        }
        let read = read.or_else(|mismatch| self.search(value, mismatch))?;
        Ok(self.prefer_typed(value, read))
    }

    /// Tries each reading of a suspect, and goes on from one that leads to another failure.
    fn search<'a, T: Deserialize<'a>>(
        &mut self,
        value: &'a Value,
        first: Mismatch,
    ) -> Result<T, Mismatch> {
        // Each attempt to make, with the text that it changes and the failure that it is to cure.
        let mut pending = VecDeque::<(Choices, usize, String)>::new();
        let (mut mismatch, mut clearest, mut last) = (first, None, None);
        for attempts in 0.. {
            let Loose { met, choices } = &mut self.loose;
            let (met, mut suspects) = (met.get_mut(), std::mem::take(&mut mismatch.0.suspects));
            let (changed, cured) = last.take().unzip();
            let is_dead_end =
                mismatch.has_clue() && changed.is_some_and(|it| suspects.contains(&it));
            if !is_dead_end {
                suspects
                    .retain(|address| met.contains_key(address) && !choices.contains_key(address));
                let failure = mismatch.to_string();
                let is_progress = mismatch.has_clue() || cured.as_ref() != Some(&failure);
                if suspects.is_empty() && is_progress {
                    return Err(mismatch);
                }
                for &address in suspects.iter().rev() {
                    for choice in (1..met[&address].readings.len()).rev() {
                        let mut next = choices.clone();
                        next.insert(address, choice);
                        let at = if is_progress { pending.len() } else { 0 };
                        pending.insert(at, (next, address, failure.clone()));
                    }
                }
                clearest = if is_progress { Some(mismatch) } else { clearest };
            }
            let may_go_on = attempts < SPARE_ATTEMPTS + 5 * met.len();
            let Some((next, address, failure)) = pending.pop_back().filter(|_| may_go_on) else {
                break;
            };
            (*choices, last) = (next, Some((address, failure)));
            mismatch = match self.attempt(value) {
                Ok(read) => return Ok(read),
                Err(mismatch) => mismatch,
            };
        }
        Err(clearest.expect("the first failure was kept"))
    }

    /// Where a type takes both, as an untagged enum may, `4` is a number and `true` a boolean.
    fn prefer_typed<'a, T: Deserialize<'a>>(&mut self, value: &'a Value, mut read: T) -> T {
        let exact = self.loose.met.get_mut().iter().filter(|(_, spelt)| spelt.is_exact);
        for address in Vec::from_iter(exact.map(|(address, _)| *address)) {
            if let Entry::Vacant(choice) = self.loose.choices.entry(address) {
                choice.insert(1);
                match self.attempt(value) {
                    Ok(typed) => read = typed,
                    Err(_) => drop(self.loose.choices.remove(&address)),
                }
            }
        }
        read
    }
}

/// Reads untyped text as a list, for a type that asks for each item's type.
pub(super) fn visit_items<'a, V: Visitor<'a>>(
    text: &'a str,
    visitor: V,
) -> Result<V::Value, Mismatch> {
    SeqDeserializer::new(items(text).map(Name::new)).deserialize_any(visitor)
}

/// Text in one of its readings.
struct Read<'a>(&'a str, Reading);

impl<'de> IntoDeserializer<'de, Mismatch> for Read<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Read<'de> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let Self(text, reading) = self;
        let (word, each) =
            (text.trim(), |reading| items(text).map(move |item| Read(item, reading)));
        match reading {
            Reading::Text => visitor.visit_borrowed_str(text),
            Reading::Bool => visitor.visit_bool(parse_bool(word) == Some(true)),
            Reading::Number => match (word.parse(), word.parse()) {
                (Ok(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) => visitor.visit_u64(number),
                _ => visitor.visit_f64(word.parse().unwrap_or(f64::NAN)),
            },
            Reading::Items => SeqDeserializer::new(each(Reading::Text)).deserialize_any(visitor),
            Reading::NumberItems => {
                SeqDeserializer::new(each(Reading::Number)).deserialize_any(visitor)
            }
            Reading::BoolItems => {
                SeqDeserializer::new(each(Reading::Bool)).deserialize_any(visitor)
            }
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
