//! An ordered map whose keys have origins.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::origin::Origin;
use crate::text::Text;
use crate::value::{Value, dismantle};

/// Up to this many entries, a scan beats a hash.
const SCAN_LIMIT: usize = 12;

/// Names and their values, in the order in which the names first appeared.
#[derive(Clone, Default)]
pub struct Map {
    pub(crate) entries: Vec<Entry>,
    index: OnceLock<Box<Index>>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Text,
    pub(crate) origin: Origin,
    pub(crate) value: Value,
}

#[derive(Clone)]
struct Index {
    hasher: RandomState,
    positions: HashTable<u32>,
}

impl Index {
    fn of(entries: &[Entry], capacity: usize) -> Self {
        let mut index =
            Self { hasher: RandomState::default(), positions: HashTable::with_capacity(capacity) };
        (0..entries.len()).for_each(|position| index.add(entries, position));
        index
    }

    fn add(&mut self, entries: &[Entry], position: usize) {
        let hash = |&position: &u32| self.hasher.hash_one(entries[position as usize].name.as_str());
        self.positions.insert_unique(hash(&(position as u32)), position as u32, hash);
    }
}

impl Map {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), index: OnceLock::new() }
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        if self.entries.len() <= SCAN_LIMIT {
            return self.entries.iter().position(|entry| entry.name.as_str() == name);
        }
        let index =
            self.index.get_or_init(|| Box::new(Index::of(&self.entries, self.entries.capacity())));
        let is_named = |&position: &u32| self.entries[position as usize].name.as_str() == name;
        index.positions.find(index.hasher.hash_one(name), is_named).map(|&at| at as usize)
    }

    /// Appends an entry whose name is not in the map.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        if let Some(index) = self.index.get_mut() {
            index.add(&self.entries, self.entries.len() - 1);
        }
    }

    /// The value of a name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|at| &self.entries[at].value)
    }

    /// The value of a name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.position(name).map(|at| &mut self.entries[at].value)
    }

    /// Whether the name is there, even with a null value.
    pub fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Where the name itself is written, as opposed to its value.
    pub fn key_origin(&self, name: &str) -> Option<Origin> {
        self.position(name).map(|at| self.entries[at].origin)
    }

    /// Sets a name, which keeps its place if it has one, and returns the value it had.
    pub fn insert(&mut self, name: impl Into<Text>, value: impl Into<Value>) -> Option<Value> {
        let (name, value) = (name.into(), value.into());
        match self.get_mut(&name) {
            Some(slot) => Some(std::mem::replace(slot, value)),
            None => self.insert_at(name, value.origin(), value),
        }
    }

    /// Like [`insert`](Self::insert), for a name that is written at `key_origin`.
    #[inline]
    pub fn insert_at(&mut self, name: Text, key_origin: Origin, value: Value) -> Option<Value> {
        let entry = Entry { name, origin: key_origin, value };
        match self.position(&entry.name) {
            Some(at) => Some(std::mem::replace(&mut self.entries[at], entry).value),
            None => {
                self.push(entry);
                None
            }
        }
    }

    /// Takes a name out. To remove many, use [`retain`](Self::retain), which is linear.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let at = self.position(name)?;
        self.index.take();
        Some(self.entries.remove(at).value)
    }

    /// Keeps the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Value) -> bool) {
        self.index.take();
        self.entries.retain_mut(|entry| keep(&entry.name, &mut entry.value));
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> + ExactSizeIterator {
        self.entries.iter().map(|entry| (entry.name.as_str(), &entry.value))
    }

    /// The entries, in order, to change their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries.iter_mut().map(|entry| (entry.name.as_str(), &mut entry.value))
    }

    /// The names, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// The values, in order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator {
        self.entries.iter().map(|entry| &entry.value)
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        dismantle(self.entries.iter_mut().map(|entry| &mut entry.value));
    }
}

impl<K: Into<Text>, V: Into<Value>> Extend<(K, V)> for Map {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (name, value) in entries {
            self.insert(name, value);
        }
    }
}

impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
