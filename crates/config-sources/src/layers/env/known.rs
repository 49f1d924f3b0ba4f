//! What an app has said about its keys so far, for sources whose names and values are only text.

use config_core::{Document, KeyPath, Merge, Schema, Segment, Spelling, Type, Value};

use crate::format::{Format, Json};
use crate::source::Context;

/// The keys of the layers below a source, of the app's schema, and of its rules.
pub(super) struct KnownKeys<'a> {
    context: &'a Context<'a>,
    schemas: Vec<&'a dyn Schema>,
    asked: &'a [KeyPath],
}

impl<'a> KnownKeys<'a> {
    pub(super) fn new(context: &'a Context<'a>, asked: &'a [KeyPath]) -> Self {
        let layers = context.below().iter().rev().filter_map(|layer| layer.contribution());
        let own: &dyn Schema = context.app().schemas();
        let schemas = [own].into_iter().chain(layers.map(|sample| sample as _)).collect();
        Self { context, schemas, asked }
    }

    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        let key = self.context.rules().canonical(key);
        self.schemas.iter().find_map(|schema| schema.describe(&key, None)?.only_type())
    }

    pub(super) fn is_list(&self, key: &[Segment]) -> bool {
        self.type_of(key) == Some(Type::List)
    }

    /// Every key that `spelling` starts with, and what is left of it there.
    fn prefixes<'s>(&self, spelling: Spelling<'s>) -> Vec<(KeyPath, Spelling<'s>)> {
        let mut pending: Vec<_> =
            self.schemas.iter().map(|&schema| (schema, KeyPath::root(), spelling)).collect();
        let mut found = Vec::new();
        while let Some((schema, key, rest)) = pending.pop() {
            for name in schema.describe(&key, None).unwrap_or_default().names {
                pending.extend(rest.after(name).map(|rest| (schema, key.child(name), rest)));
            }
            found.push((key, rest));
        }
        found
    }

    /// The keys that `spelling` names. A whole map is one only if nothing else is.
    pub(super) fn keys(&self, spelling: Spelling<'_>) -> Vec<KeyPath> {
        let written = self.prefixes(spelling).into_iter().filter(|(_, rest)| rest.is_empty());
        let named = self.asked.iter().cloned().chain(self.context.rules().keys());
        let mut keys: Vec<_> = named.filter(|key| spelling.is(key)).collect();
        keys.extend(written.map(|(key, _)| key));
        keys.sort_by_cached_key(KeyPath::to_string);
        keys.dedup();
        if keys.iter().any(|key| self.type_of(key) != Some(Type::Map)) {
            keys.retain(|key| self.type_of(key) != Some(Type::Map));
        }
        keys
    }

    /// Whether `spelling` goes on from a list with an index.
    pub(super) fn names_item(&self, spelling: Spelling<'_>) -> bool {
        let has_index = |rest: Spelling<'_>| rest.words()[0].parse::<usize>().is_ok();
        self.prefixes(spelling).into_iter().any(|(key, rest)| self.is_list(&key) && has_index(rest))
    }

    /// A key for a spelling that names none: in the deepest map that it starts with or else under
    /// its first word, and never inside a value that is known or in `placed` and is no map.
    pub(super) fn guess(&self, spelling: Spelling<'_>, placed: &Value) -> KeyPath {
        let is_open = |key: &[Segment]| {
            self.type_of(key).is_none_or(|own| own == Type::Map)
                && placed.at(key).is_none_or(|value| value.as_map().is_some())
        };
        let prefixes = self.prefixes(spelling).into_iter().filter(|(key, _)| is_open(key));
        let (mut key, rest) =
            prefixes.max_by_key(|(key, _)| key.len()).unwrap_or((KeyPath::root(), spelling));
        let words = rest.words();
        let most = if rest.is_explicit() { MAX_NEW_MAPS } else { usize::from(key.is_empty()) };
        let mut taken = 0;
        while taken < most.min(words.len() - 1) && is_open(&key.child(&*words[taken])) {
            key.push(&*words[taken]);
            taken += 1;
        }
        key.child(words[taken..].join("_"))
    }

    /// What `text` means at `key`. It stays untyped, unless a list or a map belongs there.
    pub(super) fn value(&self, key: &KeyPath, text: &str) -> Result<Value, &'static str> {
        let json = || Json::new().parse(&Document::from_text("", text), &mut Vec::new()).ok();
        let json_list = || json().filter(|value| value.as_list().is_some());
        let rules = self.context.rules();
        let takes = |wanted| {
            rules.schemas().describe(key, None).is_some_and(|it| it.types.contains(&wanted))
        };
        if text == "null" && takes(Type::Null) && !takes(Type::Text) {
            return Ok(Value::null());
        }
        let joins = matches!(
            rules.merge_rule(key, &Vec::new().into()),
            Merge::Union | Merge::UnionScalars | Merge::Append
        );
        Ok(match self.type_of(key).or(joins.then_some(Type::List)) {
            Some(Type::Map) => json()
                .filter(|value| value.as_map().is_some())
                .ok_or("expected a map of settings, found text")?,
            Some(Type::List) => json_list().unwrap_or_else(|| {
                let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
                items.map(Value::untyped).collect()
            }),
            None if text.starts_with('[') && !rules.secrets().is_secret_key(key) => {
                json_list().unwrap_or_else(|| Value::untyped(text))
            }
            _ => Value::untyped(text),
        })
    }
}

/// How many maps one variable may create.
const MAX_NEW_MAPS: usize = 32;
