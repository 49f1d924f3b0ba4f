//! What a type knows of its keys and the app's rules do not: its aliases, its enums, and the fields
//! that serde hides. The layers are merged again with that known, so that every rule holds for it.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::LazyLock;

use foldhash::HashSet;
use serde::Deserialize;

use super::reader::{Extraction, Tagging, address};
use super::trial::{Heard, Trial};
use crate::codes;
use crate::error::{Error, ErrorKind};
use crate::key::spelling::Spelling;
use crate::key::{KeyPath, Segment};
use crate::merge::Variants;
use crate::schema::Schema;
use crate::snapshot::Snapshot;
use crate::tree::Value;

/// A trial that has to read a large tree whole is made at most this often.
const MOST_WHOLE_TRIALS: usize = 1000;
/// A variable's name is split in every way only if it has at most this many words.
const MOST_WORDS: usize = 6;

/// One value of each kind, of which a field takes at least one.
static SAMPLES: LazyLock<[Value; 5]> =
    LazyLock::new(|| [Value::null(), "".into(), 1.into(), false.into(), Vec::new().into()]);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Lesson {
    /// In the map at `parent`, `alias` is another name for `field`.
    Alias { parent: KeyPath, alias: String, field: String },
    /// The map at `key` is an enum, whose variant is its `tag` or else its one name.
    Enum { key: KeyPath, tag: Option<&'static str> },
}

/// Questions to a `T` that has just been read, or failed to be, from `root` at the key `base`.
pub(super) struct Study<'a, 'r, T> {
    snapshot: &'a Snapshot,
    base: &'r KeyPath,
    root: &'a Value,
    run: &'r Extraction,
    whole_trials: Cell<usize>,
    subject: PhantomData<fn() -> T>,
}

impl<'a, 'r, T: Deserialize<'a>> Study<'a, 'r, T> {
    pub(super) fn new(
        snapshot: &'a Snapshot,
        base: &'r KeyPath,
        root: &'a Value,
        run: &'r Extraction,
    ) -> Self {
        Self { snapshot, base, root, run, whole_trials: Cell::new(0), subject: PhantomData }
    }

    /// `repeated` is the key in which the reading met one field under two names.
    pub(super) fn lessons(&self, repeated: Option<&KeyPath>) -> Result<Vec<Lesson>, Error> {
        let mut lessons = self.enums();
        if self.run.has_fields.get() || self.run.has_copied.get() {
            self.guarded_aliases(&mut lessons);
        }
        if self.run.has_copied.get() {
            self.undeclared_aliases(&mut lessons);
        }
        if let Some(key) = repeated.filter(|_| lessons.is_empty()) {
            self.rival_names(key, &mut lessons);
        }
        if self.whole_trials.get() > MOST_WHOLE_TRIALS {
            let message = "too many maps lie in a flattened struct to check them all for aliases";
            let error = Error::new(ErrorKind::Type, codes::TOO_MANY, message);
            return Err(error.with_help("move the large map out of the `flatten`"));
        }
        Ok(lessons)
    }

    fn try_map(&self, key: &[Segment], entries: &[(&str, &'a Value)]) -> Heard {
        let trial = Trial::new(self.run, &key[self.base.len()..], Some(entries));
        let heard = trial.read::<T>(self.root);
        let is_open = heard.repeated.is_none() && heard.missing.is_some();
        let Some(whole) = trial.whole().filter(|_| is_open) else { return heard };
        let count = self.whole_trials.replace(self.whole_trials.get() + 1);
        if count < MOST_WHOLE_TRIALS { whole.read::<T>(self.root) } else { heard }
    }

    fn entries(&self, map: &'a Value) -> Vec<(&'a str, &'a Value)> {
        map.entries().filter(|(_, value)| !self.run.skips(value)).collect()
    }

    /// The field that each of the `suspects` in `map` stands for, of those that stand for one.
    fn fields(
        &self,
        key: &KeyPath,
        map: &'a Value,
        suspects: &[(&'a str, &'a Value)],
    ) -> Vec<(&'a str, &'static str)> {
        if suspects.is_empty() {
            return Vec::new();
        }
        let twice = Vec::from_iter(
            suspects.iter().flat_map(|&entry| [entry, entry]).chain(self.entries(map)),
        );
        match (self.try_map(key, &twice).repeated, suspects) {
            (None, _) => Vec::new(),
            (Some(field), [(name, _)]) => vec![(name, field)],
            _ => {
                let (first, second) = suspects.split_at(suspects.len() / 2);
                [self.fields(key, map, first), self.fields(key, map, second)].concat()
            }
        }
    }

    /// The names that a trust rule, a pin or a declared secret could mean in the map at `key`.
    fn guarded_names(&self, key: &[Segment]) -> Vec<String> {
        let names = self.snapshot.rules().guards().flat_map(|pattern| pattern.names_after(key));
        let mut names = Vec::from_iter(names.map(|name| name.as_name().into_owned()));
        names.sort();
        names.dedup();
        names
    }

    /// The names under which a guarded key is read besides its own.
    fn guarded_aliases(&self, lessons: &mut Vec<Lesson>) {
        self.root.descend(self.base.clone(), |key, node| {
            let is_near = node.is_container()
                && !self.run.skips(node)
                && self.snapshot.rules().guards().any(|pattern| pattern.may_match_below(key));
            let Some(map) = node.as_map().filter(|map| is_near && !map.is_empty()) else {
                return is_near;
            };
            let is_absent = |name: &&String| map.get(name).is_none_or(|it| self.run.skips(it));
            for guarded in self.guarded_names(key).iter().filter(is_absent) {
                let own = self.entries(node);
                let entries = [&own[..], &[(guarded, &SAMPLES[0])]].concat();
                let Some(field) = self.try_map(key, &entries).repeated else { continue };
                if self.repeated_in(key, node).is_none() {
                    let aliases =
                        self.fields(key, node, &own).into_iter().filter(|it| it.1 == field);
                    lessons.extend(aliases.map(|(alias, _)| Lesson::alias(key, alias, guarded)));
                }
            }
            true
        });
    }

    /// The names that the app's schema lacks, and that stand for a field which it has.
    fn undeclared_aliases(&self, lessons: &mut Vec<Lesson>) {
        let schemas = self.snapshot.rules().schemas();
        self.root.descend(self.base.clone(), |key, node| {
            let known = node.is_container().then(|| schemas.describe(key, None)).flatten();
            let Some(known) = known.filter(|_| !self.run.skips(node)) else { return false };
            let mut unknown = self.entries(node);
            unknown.retain(|(name, _)| !known.names.is_empty() && !known.names.contains(name));
            if unknown.is_empty() || self.repeated_in(key, node).is_some() {
                return true;
            }
            for (name, field) in self.fields(key, node, &unknown) {
                lessons
                    .extend(known.names.contains(&field).then(|| Lesson::alias(key, name, field)));
            }
            true
        });
    }

    /// Two names that stand for one field in a map at or below `key`.
    fn rival_names(&self, key: &KeyPath, lessons: &mut Vec<Lesson>) {
        let Some(culprit) = self.root.at(&key[self.base.len()..]) else { return };
        let mut trials = 0..MOST_WHOLE_TRIALS;
        culprit.descend(key.clone(), |key, node| {
            if !node.is_container() || !lessons.is_empty() || trials.next().is_none() {
                return false;
            }
            let own = self.entries(node);
            let Some(field) = self.repeated_in(key, node) else { return true };
            let is_rival = |at: &usize| {
                let without = [&own[..*at], &own[at + 1..]].concat();
                let twice = [&[own[*at]; 2], &own[..]].concat();
                self.try_map(key, &without).repeated != Some(field)
                    && self.try_map(key, &twice).repeated == Some(field)
            };
            let positions = (0..own.len()).zip(&mut trials).map(|(at, _)| at);
            let rivals = Vec::from_iter(positions.filter(is_rival).map(|at| own[at].0));
            let guarded = self.guarded_names(key);
            let kept =
                rivals.iter().find(|name| guarded.iter().any(|it| it == *name)).unwrap_or(&field);
            let aliases = rivals.iter().filter(|name| rivals.len() == 2 && *name != kept);
            lessons.extend(aliases.map(|alias| Lesson::alias(key, alias, kept)));
            true
        });
    }

    /// The field that is repeated with `map` as it stands. Then no trial of its names can be believed.
    fn repeated_in(&self, key: &KeyPath, map: &'a Value) -> Option<&'static str> {
        map.as_map().and_then(|_| self.try_map(key, &self.entries(map)).repeated)
    }

    /// The enums of which the layers have different variants, merged into one.
    fn enums(&self) -> Vec<Lesson> {
        let (enums, mut lessons) = (self.run.enums.take(), Vec::new());
        self.root.descend(self.base.clone(), |key, node| {
            let Some(&tagging) = enums.get(&address(node)) else {
                return !enums.is_empty() && node.as_map().is_some();
            };
            let layers = self.snapshot.layers().iter();
            let maps = Vec::from_iter(layers.filter_map(|layer| layer.claims()?.at(key)));
            if maps.len() > 1 && !self.snapshot.rules().has_enum_at(key) {
                let tag =
                    (tagging == Tagging::Field).then(|| self.try_map(key, &[]).missing).flatten();
                let differ = |lower| maps.iter().any(|higher| Variants::differ(tag, lower, higher));
                if maps.iter().copied().any(differ) && (tag.is_some() || tagging == Tagging::Name) {
                    lessons.push(Lesson::Enum { key: key.clone(), tag });
                }
            }
            true
        });
        lessons
    }

    /// The key of a hidden field that a variable spells, whose value is now at `guess`.
    pub(super) fn hidden_keys(&self, spelling: Spelling<'_>, guess: &KeyPath) -> Vec<KeyPath> {
        let words = spelling.words().join("_");
        let words = Vec::from_iter(words.split('_'));
        let Some(value) = self.snapshot.effective().at(guess).filter(|_| words.len() <= MOST_WORDS)
        else {
            return Vec::new();
        };
        let mut seen = HashSet::default();
        let mut keys = keys_of(&words);
        keys.retain(|key| {
            spelling.is(key) && key.len() > self.base.len() && key.starts_with(self.base)
        });
        keys.retain(|key| seen.insert(key.clone()) && self.is_field(key, value));
        keys
    }

    fn is_field(&self, key: &KeyPath, value: &'a Value) -> bool {
        let Some(name) = key.last().map(Segment::as_name) else { return false };
        let parent = self.root.at(&key.parent()[self.base.len()..]);
        let others = parent.map(|map| self.entries(map)).unwrap_or_default();
        for sample in SAMPLES.iter().chain([value]) {
            let heard = self.try_map(key.parent(), &[&[(&*name, sample); 2], &others[..]].concat());
            if heard.repeated.is_some() || heard.mismatch.is_none() {
                return heard.repeated.is_some();
            }
        }
        false
    }
}

impl Lesson {
    fn alias(parent: &KeyPath, alias: &str, field: &str) -> Self {
        Self::Alias { parent: parent.clone(), alias: alias.to_owned(), field: field.to_owned() }
    }
}

/// Every key that has these words in its names, each name in snake, kebab or camel case.
fn keys_of(words: &[&str]) -> Vec<KeyPath> {
    let mut keys = Vec::from_iter(words.is_empty().then(KeyPath::root));
    for len in 0..words.len() {
        let (parents, last) = (keys_of(&words[..len]), &words[len..]);
        let capital = |word: &&str| {
            let mut letters = word.chars();
            String::from_iter(
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters),
            )
        };
        let camel = last[0].to_owned() + &String::from_iter(last[1..].iter().map(capital));
        for name in [last.join("_"), last.join("-"), camel] {
            keys.extend(parents.iter().map(|parent| parent.child(name.as_str())));
        }
    }
    keys
}
