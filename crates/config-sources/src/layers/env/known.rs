//! What an app has said about its keys so far, for sources whose names and values are only text.

use config_core::{KeyPath, Schema, Segment, Spelling, Type, Value};
use smallvec::SmallVec;

use super::literal::{bracketed, json};
use crate::source::Context;

/// The keys of the layers below a source, of the app's schema, and of its rules.
pub(super) struct KnownKeys<'a> {
    context: &'a Context<'a>,
    schemas: Vec<&'a dyn Schema>,
    asked: &'a [KeyPath],
    /// The keys that the rules name.
    ruled: Vec<KeyPath>,
}

impl<'a> KnownKeys<'a> {
    pub(super) fn new(context: &'a Context<'a>, asked: &'a [KeyPath]) -> Self {
        let layers = context.below().iter().rev().filter_map(|layer| layer.contribution());
        let schemas =
            context.app().schemas().iter().chain(layers.map(|sample| sample as _)).collect();
        Self { context, schemas, asked, ruled: context.rules().keys().collect() }
    }

    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        let renamed = self.context.rules().renamed_key(key);
        let key = renamed.as_deref().unwrap_or(key);
        if self.context.below().iter().any(|layer| layer.changes_items(key))
            || self.asked.iter().any(|asked| has_item_at(asked, key))
        {
            return Some(Type::List);
        }
        let first = first_items(key);
        self.schemas
            .iter()
            .find_map(|schema| schema.type_of(key).or_else(|| schema.type_of(first.as_ref()?)))
    }

    /// `key` with an index for each name of digits in a list. If it has one, aliases are replaced,
    /// since the layer knows such a list by its key.
    pub(super) fn indexed(&self, key: &[Segment]) -> KeyPath {
        if key.iter().all(|segment| segment.as_index().is_none()) {
            return key.into();
        }
        let index = |key: &[Segment]| {
            let mut indexed = KeyPath::root();
            for segment in key {
                let index = segment.as_index().filter(|_| self.is_list(&indexed));
                indexed.push(index.map_or_else(|| segment.clone(), Segment::Index));
            }
            indexed
        };
        let indexed = index(key);
        if indexed.iter().any(|segment| matches!(segment, Segment::Index(_))) {
            return index(&self.context.rules().canonical(&indexed));
        }
        indexed
    }

    pub(super) fn is_list(&self, key: &[Segment]) -> bool {
        self.type_of(key) == Some(Type::List)
    }

    pub(super) fn is_map(&self, key: &[Segment]) -> bool {
        self.type_of(key) == Some(Type::Map)
    }

    /// Every key that `spelling` starts with, and what is left of it there.
    fn prefixes<'s>(&self, spelling: Spelling<'s>) -> Vec<(KeyPath, Spelling<'s>)> {
        let mut found = Vec::with_capacity(4);
        found.push((KeyPath::root(), spelling));
        // A list may be known only from an alias, or from a question about one of its items.
        let asked = self.asked.iter().flat_map(|key| (1..key.len()).map(|len| &key[..len]));
        for list in asked.chain(self.ruled.iter().map(|key| &**key)) {
            let rest = list.iter().try_fold(spelling, |rest, it| rest.after(&it.as_name()));
            if let Some(rest) = rest.filter(|rest| !rest.is_empty() && self.is_list(list)) {
                found.push((self.context.rules().canonical(list), rest));
            }
        }
        let (mut done, mut names) = (0, SmallVec::<[_; 2]>::new());
        while let Some((key, rest)) = found.get(done) {
            let (rest, first) = (*rest, first_items(key));
            let item = rest.after_index().filter(|_| key.len() < MAX_NEW_MAPS && self.is_list(key));
            for schema in self.schemas.iter().filter(|_| item.is_none() && !rest.is_empty()) {
                for key in [key].into_iter().chain(&first) {
                    schema.each_name(key, &mut |name| {
                        let Some(rest) = rest.after(name) else { return };
                        if names.iter().all(|&(known, _)| known != name) {
                            names.push((name, rest));
                        }
                    });
                }
            }
            found.extend(item.map(|(index, rest)| (found[done].0.child(index), rest)));
            for (name, rest) in names.drain(..) {
                found.push((found[done].0.child(name), rest));
            }
            done += 1;
        }
        found
    }

    /// The keys that `spelling` names. A whole map is one only if nothing else is.
    pub(super) fn keys(&self, spelling: Spelling<'_>) -> Vec<KeyPath> {
        let mut keys = Vec::new();
        for key in self.asked.iter().chain(&self.ruled).filter(|key| spelling.is(key)) {
            keys.push(key.clone());
        }
        for (key, _) in self.prefixes(spelling).into_iter().filter(|(_, rest)| rest.is_empty()) {
            keys.push(key);
        }
        if keys.is_empty() {
            keys = spelling.keys_in(self.context.app().schemas(), &KeyPath::root());
        }
        if keys.len() < 2 {
            return keys;
        }
        keys = keys.iter().map(|key| self.indexed(key)).collect();
        keys.sort_by_cached_key(KeyPath::to_string);
        keys.dedup();
        if keys.iter().any(|key| self.type_of(key) != Some(Type::Map)) {
            keys.retain(|key| self.type_of(key) != Some(Type::Map));
        }
        keys
    }

    /// A key for a spelling that names none: in the deepest map that it starts with or else under
    /// its first word, and never inside a value that is known or in `placed` and is no map.
    pub(super) fn guess(&self, spelling: Spelling<'_>, placed: &Value) -> KeyPath {
        let is_open = |key: &[Segment]| {
            self.type_of(key).is_none_or(|own| own == Type::Map)
                && placed.at(key).is_none_or(|value| value.as_map().is_some())
        };
        let prefixes = self
            .prefixes(spelling)
            .into_iter()
            .filter(|(key, rest)| is_open(key) && !rest.is_empty());
        let (mut key, rest) =
            prefixes.max_by_key(|(key, _)| key.len()).unwrap_or((KeyPath::root(), spelling));
        let words = rest.words();
        let most = if rest.is_explicit() { MAX_NEW_MAPS } else { usize::from(key.is_empty()) };
        let mut taken = 0;
        while taken < most.min(words.len() - 1) && is_open(&key.child(&*words[taken])) {
            key.push(&*words[taken]);
            taken += 1;
        }
        self.indexed(&key.child(words[taken..].join("_")))
    }

    /// Whether a word may replace the map at `key`, as `off` may an enum's variant with fields. If the
    /// app knows its type, that decides later.
    fn may_be_word(&self, key: &[Segment]) -> bool {
        let app = self.context.app();
        let mut lower =
            self.context.below().iter().filter_map(|layer| layer.contribution()?.at(key));
        let is_variant =
            |map: &Value| map.entries().count() == 1 && map.entries().all(|it| it.1.is_container());
        match app.schemas().describe(key, None).filter(|known| !known.types.is_empty()) {
            _ if !app.checks.is_empty() => true,
            Some(known) => known.types.contains(&Type::Text),
            None => lower.next_back().is_some_and(is_variant),
        }
    }

    /// What `text` means at `key`. It stays untyped, unless a list or a map belongs there.
    pub(super) fn value(&self, key: &KeyPath, text: &str) -> Result<Value, &'static str> {
        let read = |wanted| {
            json(text)
                .filter(|_| !text.trim().is_empty())
                .or_else(|| bracketed(text))
                .filter(|it| it.kind() == wanted)
        };
        let rules = self.context.rules();
        let takes = |wanted| {
            rules.schemas().describe(key, None).is_some_and(|it| it.types.contains(&wanted))
        };
        if text == "null" && takes(Type::Null) && !takes(Type::Text) {
            return Ok(Value::null());
        }
        let joins = || rules.merge_rule(key, &Vec::new().into()).joins_lists();
        Ok(match self.type_of(key).or_else(|| joins().then_some(Type::List)) {
            Some(Type::Map) if text.trim().is_empty() => Value::empty_map(),
            Some(Type::Map) => read(Type::Map)
                .or_else(|| self.may_be_word(key).then(|| Value::untyped(text)))
                .ok_or("expected a map of settings, found text")?,
            Some(Type::List) => read(Type::List).unwrap_or_else(|| {
                let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
                items.map(Value::untyped).collect()
            }),
            None if text.starts_with(['[', '{']) && !rules.secrets().is_secret_key(key) => {
                // JSON's `{…}`, and a word such as `[::1]` or `[INFO]`, are as likely meant as text.
                let is_word = |it: &Value| matches!(it.items(), [only] if only.is_untyped());
                let found = match json(text) {
                    Some(json) => Some(json).filter(|it| it.as_list().is_some()),
                    None => bracketed(text).filter(|it| !is_word(it)),
                };
                found.unwrap_or_else(|| Value::untyped(text))
            }
            _ => Value::untyped(text),
        })
    }
}

/// `key` in the first item of each list, if that is another. In a sample, the first item speaks for
/// those that it lacks.
fn first_items(key: &[Segment]) -> Option<KeyPath> {
    let first = |it: &Segment| if let Segment::Index(_) = it { 0.into() } else { it.clone() };
    key.iter().any(|it| matches!(it, Segment::Index(1..))).then(|| key.iter().map(first).collect())
}

/// Whether `key` goes on from `list` with an index.
fn has_item_at(key: &[Segment], list: &[Segment]) -> bool {
    matches!(key.strip_prefix(list), Some([Segment::Index(_), ..]))
}

/// How many maps one variable may create.
const MAX_NEW_MAPS: usize = 32;
