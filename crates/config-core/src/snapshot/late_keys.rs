//! Keys that stay open until someone asks for them: a variable's, and a type's aliases and enums.

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::extract::Lesson;
use crate::key::Pattern;
use crate::merge::Rules;
use std::fmt;
use std::sync::OnceLock;

use serde::Deserialize;

use super::{Layer, Snapshot};
use crate::error::Error;
use crate::extract::probe::TypeSchema;
use crate::key::KeyPath;
use crate::key::spelling::Spelling;

/// A layer's [detail](Layer::set_detail) that lists the values whose keys its source had to guess
/// from a [`Spelling`].
///
/// When a snapshot is asked for a key or a type that such a spelling names in another way, the
/// settings are merged again with that key known, so that every rule holds for it.
pub struct GuessedKeys {
    guesses: Vec<(Vec<String>, KeyPath)>,
    /// The spellings that named one known key, and may name a second in a type.
    matched: Vec<String>,
    reload: Box<Reload>,
}

type Reload = dyn Fn(&[Layer], usize, &[KeyPath]) -> Result<Snapshot, Error> + Send + Sync;

impl GuessedKeys {
    /// `reload` is given a snapshot's layers, this layer's position among them, and keys that it
    /// must no longer guess at.
    pub fn new(
        reload: impl Fn(&[Layer], usize, &[KeyPath]) -> Result<Snapshot, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { guesses: Vec::new(), matched: Vec::new(), reload: Box::new(reload) }
    }

    /// Notes that a value was put at `key`. Its `spellings` are tried in order.
    pub fn add(&mut self, spellings: Vec<String>, key: KeyPath) {
        self.guesses.push((spellings, key));
    }

    /// Notes that a spelling named one known key.
    pub fn add_matched(&mut self, spelling: String) {
        self.matched.push(spelling);
    }

    /// Whether a value was put at or below `key` by a guess.
    pub fn lies_in(&self, key: &KeyPath) -> bool {
        self.guesses.iter().any(|(_, guess)| guess.starts_with(key))
    }

    fn corrections(&self, wanted: Wanted<'_>) -> Vec<KeyPath> {
        let correct = |(spellings, guess): &(Vec<String>, KeyPath)| {
            let mut readings = spellings.iter().map(|text| wanted(Spelling::new(text), guess));
            readings.find(|keys| !keys.is_empty()).filter(|keys| keys.iter().any(|k| k != guess))
        };
        self.guesses.iter().filter_map(correct).flatten().collect()
    }
}

impl fmt::Debug for GuessedKeys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.guesses).finish()
    }
}

/// The keys of interest that a spelling names, given where its value is now.
type Wanted<'a> = &'a dyn Fn(Spelling<'_>, &KeyPath) -> Vec<KeyPath>;

/// The snapshots made from one by correcting its guesses. They are kept since values borrow from them.
#[derive(Debug, Default)]
pub(crate) struct Corrections(OnceLock<Box<Correction>>);

#[derive(Debug)]
struct Correction {
    cause: Cause,
    snapshot: Snapshot,
    next: Corrections,
}

#[derive(Clone, Debug, PartialEq)]
enum Cause {
    /// A layer's position, and the keys that it was told of.
    Keys(usize, Vec<KeyPath>),
    Lessons(Vec<Lesson>),
}

impl Snapshot {
    /// This snapshot with every guess corrected that spells `key`.
    pub(crate) fn knowing_key(&self, key: &KeyPath) -> Result<&Self, Error> {
        self.knowing(&|guesses| {
            guesses.corrections(&|spelling, guess| {
                Vec::from_iter((spelling.is(key) && !guess.starts_with(key)).then(|| key.clone()))
            })
        })
    }

    /// This snapshot with every guess corrected that spells a key of a `T` at `base`.
    pub(crate) fn knowing_type<'a, T: Deserialize<'a>>(
        &self,
        base: &KeyPath,
    ) -> Result<&Self, Error> {
        let keys = |spelling: Spelling<'_>| spelling.keys_in(&TypeSchema::of::<T>(), base);
        self.knowing(&|guesses| {
            let matched = guesses.matched.iter().map(|text| keys(Spelling::new(text)));
            let ambiguous = matched.filter(|keys| keys.len() > 1).flatten();
            ambiguous.chain(guesses.corrections(&|spelling, _| keys(spelling))).collect()
        })
    }

    /// The same for the keys that `T` hides, and `find` finds.
    pub(crate) fn knowing_hidden<'a, T: Deserialize<'a>>(
        &self,
        base: &KeyPath,
        find: Wanted<'_>,
    ) -> Result<&Self, Error> {
        self.corrected(&|guesses| {
            guesses.corrections(&|spelling, guess| {
                let is_open = spelling.keys_in(&TypeSchema::of::<T>(), base).is_empty();
                if is_open { find(spelling, guess) } else { Vec::new() }
            })
        })
    }

    /// Whether a guess put the value where `fault` finds it.
    pub(crate) fn is_guessed(&self, fault: &Diagnostic) -> bool {
        let mut holders = self
            .layers()
            .iter()
            .filter(|it| it.claims().and_then(|it| it.at(&fault.path)).is_some());
        holders.all(|layer| layer.detail::<GuessedKeys>().is_some_and(|it| it.lies_in(&fault.path)))
    }

    fn knowing(&self, wanted: &dyn Fn(&GuessedKeys) -> Vec<KeyPath>) -> Result<&Self, Error> {
        let better = self.corrected(wanted)?;
        if std::ptr::eq(better, self) { Ok(self) } else { better.knowing(wanted) }
    }

    /// This snapshot with the first layer read again that has keys to be told of.
    fn corrected(&self, wanted: &dyn Fn(&GuessedKeys) -> Vec<KeyPath>) -> Result<&Self, Error> {
        for (position, layer) in self.layers().iter().enumerate() {
            // Reading a layer again would bring back one that was set aside, such as an untrusted one.
            let guesses = layer.contribution().and_then(|_| layer.detail::<GuessedKeys>());
            let Some(guesses) = guesses else { continue };
            let keys = wanted(guesses);
            if !keys.is_empty() {
                let reload = || (guesses.reload)(self.layers(), position, &keys);
                return self.keep(Cause::Keys(position, keys.clone()), reload);
            }
        }
        Ok(self)
    }

    /// This snapshot merged again under what a type has taught.
    pub(crate) fn learning(&self, lessons: Vec<Lesson>) -> Result<&Self, Error> {
        self.keep(Cause::Lessons(lessons.clone()), || {
            let (mut rules, mut layers) = (self.rules().clone(), self.layers().to_vec());
            let mut aliases = Rules::new();
            for lesson in lessons {
                match lesson {
                    Lesson::Enum { key, tag } => rules.enum_at(key, tag),
                    Lesson::Alias { parent, alias, field } => {
                        for (alias, field) in self.places(&parent, &alias, &field)? {
                            aliases.alias(alias.clone(), field.clone());
                            rules.alias(alias, field);
                        }
                    }
                }
            }
            layers.iter_mut().for_each(|layer| aliases.apply_aliases(layer));
            self.merged_again(layers, rules)
        })
    }

    /// The keys that have `alias` in some layer's own lists and maps, each with the key of `field`.
    fn places(
        &self,
        parent: &KeyPath,
        alias: &str,
        field: &str,
    ) -> Result<Vec<(KeyPath, KeyPath)>, Error> {
        let (written, mut places) = (parent.child(alias), Vec::new());
        let pattern = Pattern::at_any_index(&written);
        for root in self.layers().iter().filter_map(Layer::value) {
            let keys = root.select(&pattern).into_iter().map(|(key, _)| key);
            places.extend(keys.map(|key| (key.clone(), KeyPath::from(key.parent()).child(field))));
        }
        let is_taught = |(_, key): &(KeyPath, KeyPath)| *key == written;
        if places.is_empty() || self.rules().aliases.iter().any(is_taught) {
            let message = format!(
                "this is another name for {}, and the app has rules for both",
                parent.child(field)
            );
            let fault = Diagnostic::error(codes::WRONG_TYPE, message).with_path(written);
            return Err(fault.with_help("the app must give its rules one of the names").into());
        }
        Ok(places)
    }

    fn keep(
        &self,
        cause: Cause,
        make: impl FnOnce() -> Result<Snapshot, Error>,
    ) -> Result<&Self, Error> {
        let mut slot = self.corrections();
        while let Some(kept) = slot.0.get() {
            if kept.cause == cause {
                return Ok(&kept.snapshot);
            }
            slot = &kept.next;
        }
        let mut made =
            Box::new(Correction { cause, snapshot: make()?, next: Corrections::default() });
        loop {
            match slot.0.set(made) {
                Ok(()) => return Ok(&slot.0.get().expect("it was just set").snapshot),
                // Another thread was first.
                Err(back) => (made, slot) = (back, &slot.0.get().expect("it is taken").next),
            }
        }
    }
}
