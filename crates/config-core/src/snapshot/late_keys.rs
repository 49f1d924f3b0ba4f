//! Values whose keys stay open until someone asks for them.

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
    reload: Box<Reload>,
}

type Reload = dyn Fn(&[Layer], usize, &[KeyPath]) -> Result<Snapshot, Error> + Send + Sync;

impl GuessedKeys {
    /// `reload` is given a snapshot's layers, this layer's position among them, and keys that it
    /// must no longer guess at.
    pub fn new(
        reload: impl Fn(&[Layer], usize, &[KeyPath]) -> Result<Snapshot, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { guesses: Vec::new(), reload: Box::new(reload) }
    }

    /// Notes that a value was put at `key`. Its `spellings` are tried in order.
    pub fn add(&mut self, spellings: Vec<String>, key: KeyPath) {
        self.guesses.push((spellings, key));
    }

    /// Whether nothing was guessed.
    pub fn is_empty(&self) -> bool {
        self.guesses.is_empty()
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
    /// The layer's position, and the keys that it was told of.
    cause: (usize, Vec<KeyPath>),
    snapshot: Snapshot,
    next: Corrections,
}

impl Snapshot {
    /// This snapshot with every guess corrected that spells `key`.
    pub(crate) fn knowing_key(&self, key: &KeyPath) -> Result<&Self, Error> {
        self.knowing(&|spelling, guess| {
            Vec::from_iter((spelling.is(key) && !guess.starts_with(key)).then(|| key.clone()))
        })
    }

    /// This snapshot with every guess corrected that spells a key of a `T` at `base`.
    pub(crate) fn knowing_type<'a, T: Deserialize<'a>>(
        &self,
        base: &KeyPath,
    ) -> Result<&Self, Error> {
        self.knowing(&|spelling, _| spelling.keys_in(&TypeSchema::of::<T>(), base))
    }

    fn knowing(&self, wanted: Wanted<'_>) -> Result<&Self, Error> {
        let Some(mut slot) = self.corrected() else { return Ok(self) };
        let wrong = self.layers().iter().enumerate().find_map(|(position, layer)| {
            let guesses = layer.detail::<GuessedKeys>()?;
            let keys = guesses.corrections(wanted);
            (!keys.is_empty()).then_some((position, guesses, keys))
        });
        let Some((position, guesses, keys)) = wrong else { return Ok(self) };
        let cause = (position, keys);
        loop {
            let kept = match slot.0.get() {
                Some(kept) => kept,
                None => {
                    let snapshot = (guesses.reload)(self.layers(), position, &cause.1)?;
                    let (cause, next) = (cause.clone(), Corrections::default());
                    slot.0.get_or_init(|| Box::new(Correction { cause, snapshot, next }))
                }
            };
            if kept.cause == cause {
                return kept.snapshot.knowing(wanted);
            }
            slot = &kept.next;
        }
    }
}
