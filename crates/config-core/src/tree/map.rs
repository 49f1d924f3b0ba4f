//! An ordered map whose keys have origins.

use crate::key::Segment;
use std::fmt;
use std::sync::OnceLock;

use super::children::{Child, Children, Growable};
use super::index::Index;
use super::text::same;
use super::{Origin, Text, Value};

/// Up to this many entries, a scan beats a hash.
pub(super) const SCAN_LIMIT: usize = 12;

/// Names and their values, in the order in which the names first appeared. Cheap to clone.
#[derive(Clone, Default)]
pub struct Map {
    /// Beyond [`SCAN_LIMIT`] they are growable, and their index is complete if it has been built.
    pub(crate) entries: Children<Entry>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Text,
    pub(crate) origin: Origin,
    pub(crate) value: Value,
}

impl Child for Entry {
    fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }
}

#[inline(always)]
fn scan(entries: &[Entry], name: &str) -> Option<usize> {
    entries.iter().position(|entry| same(&entry.name, name))
}

fn index_of<T>(items: &[T], name_of: impl Fn(&T) -> &Text, capacity: usize) -> Index {
    let mut index = Index::with_capacity(capacity);
    for (position, item) in items.iter().enumerate() {
        index.find_or_add(index.hash(name_of(item)), position, |_| false);
    }
    index
}

/// The position of a name among `items`, of which there may come to be `room`. If it has none, the
/// caller must push its item next.
#[inline(always)]
pub(crate) fn find_or_announce<T>(
    items: &[T],
    room: usize,
    name_of: impl Fn(&T) -> &Text + Copy,
    index: &mut OnceLock<Index>,
    name: &str,
) -> Option<usize> {
    let len = items.len();
    if len < SCAN_LIMIT {
        return items.iter().position(|item| same(name_of(item), name));
    }
    if !index.get_mut().is_some_and(|index| index.has_room_for(len)) {
        *index = index_of(items, name_of, room.max(len + 1)).into();
    }
    let index = index.get_mut().expect("it was just built");
    index.find_or_add(index.hash(name), len, |at| name_of(&items[at]).as_str() == name)
}

impl Growable<Entry> {
    fn find_or_announce(&mut self, name: &str) -> Option<usize> {
        let Self { items, index } = self;
        find_or_announce(items, items.capacity(), |entry| &entry.name, index, name)
    }

    /// Sets an entry, and returns the one that it replaces.
    #[inline]
    fn put(&mut self, entry: Entry) -> Option<Entry> {
        match self.find_or_announce(&entry.name) {
            Some(at) => Some(std::mem::replace(&mut self.items[at], entry)),
            None => {
                self.items.push(entry);
                None
            }
        }
    }
}

impl Map {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// The map of a parser's entries: each a name, its origin and a value. The last value of a name
    /// counts, in the place of the first; `repeated` is given each value that it replaces.
    #[inline]
    pub fn parsed(
        entries: impl ExactSizeIterator<Item = (Text, Origin, Value)>,
        repeated: impl FnMut(Text, Value),
    ) -> Self {
        let entries = entries.map(|(name, origin, value)| Entry { name, origin, value });
        if entries.len() > SCAN_LIMIT {
            return Self::one_by_one(entries, repeated);
        }
        let entries: Children<_> = entries.collect();
        let all = &*entries;
        if (1..all.len()).any(|at| scan(&all[..at], &all[at].name).is_some()) {
            return Self::one_by_one(all.iter().cloned(), repeated);
        }
        Self { entries }
    }

    #[inline(never)]
    fn one_by_one(
        entries: impl ExactSizeIterator<Item = Entry>,
        mut repeated: impl FnMut(Text, Value),
    ) -> Self {
        let mut kept = Growable::from(Vec::with_capacity(entries.len()));
        for old in entries.filter_map(|entry| kept.put(entry)) {
            repeated(old.name, old.value);
        }
        Self { entries: kept.into() }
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
    fn position(&self, name: &str) -> Option<usize> {
        let entries = &*self.entries;
        let Some(index) = self.entries.index().filter(|_| entries.len() > SCAN_LIMIT) else {
            return scan(entries, name);
        };
        let index = index.get_or_init(|| index_of(entries, |entry| &entry.name, entries.len()));
        index.find(index.hash(name), |at| entries[at].name.as_str() == name).ok()
    }

    /// The entries, to change their values.
    pub(crate) fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries.growable().items
    }

    /// The entries, to take some out.
    fn unindexed(&mut self) -> &mut Vec<Entry> {
        let entries = self.entries.growable();
        entries.index.take();
        &mut entries.items
    }

    /// The value of a name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|at| &self.entries[at].value)
    }

    /// The value of a name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.position(name).map(|at| &mut self.entries_mut()[at].value)
    }

    /// Whether the name is there, even with a null value.
    pub fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The map's own copy of a name.
    pub(crate) fn own_name(&self, name: &str) -> Option<&str> {
        self.position(name).map(|at| self.entries[at].name.as_str())
    }

    /// Where the name itself is written, as opposed to its value.
    pub fn key_origin(&self, name: &str) -> Option<Origin> {
        self.position(name).map(|at| self.entries[at].origin)
    }

    /// Sets a name, which keeps its place if it has one, and returns the value it had.
    pub fn insert(&mut self, name: impl Into<Text>, value: impl Into<Value>) -> Option<Value> {
        let (name, value) = (name.into(), value.into());
        let entries = self.entries.growable();
        match entries.find_or_announce(&name) {
            Some(at) => Some(std::mem::replace(&mut entries.items[at].value, value)),
            None => {
                entries.items.push(Entry { name, origin: value.origin(), value });
                None
            }
        }
    }

    /// The value of a name, to change. A new name is null, and is written at `origin`.
    pub(super) fn slot(&mut self, name: &Segment, origin: Origin) -> &mut Value {
        let (name, entries) = (name.to_text(), self.entries.growable());
        let at = entries.find_or_announce(&name).unwrap_or_else(|| {
            entries.items.push(Entry { name, origin, value: Value::null().with_origin(origin) });
            entries.items.len() - 1
        });
        &mut entries.items[at].value
    }

    /// Like [`insert`](Self::insert), for a name that is written at `key_origin`.
    #[inline]
    pub fn insert_at(&mut self, name: Text, key_origin: Origin, value: Value) -> Option<Value> {
        self.entries.growable().put(Entry { name, origin: key_origin, value }).map(|old| old.value)
    }

    /// Takes a name out. To remove many, use [`retain`](Self::retain), which is linear.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let at = self.position(name)?;
        Some(self.unindexed().remove(at).value)
    }

    /// Keeps the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Value) -> bool) {
        self.unindexed().retain_mut(|entry| keep(&entry.name, &mut entry.value));
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> + ExactSizeIterator {
        self.entries.iter().map(|entry| (entry.name.as_str(), &entry.value))
    }

    /// The entries, in order, to change their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries_mut().iter_mut().map(|entry| (entry.name.as_str(), &mut entry.value))
    }

    /// The names, in order.
    #[inline]
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// The values, in order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator {
        self.entries.iter().map(|entry| &entry.value)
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
