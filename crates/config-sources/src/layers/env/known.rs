//! What an app has said about its keys so far, for sources whose names and values are only text.

use config_core::{Document, KeyPath, Kind, Merge, Segment, Shape, Spelling, Value};

use crate::format::{Format, Json};
use crate::source::Context;

/// The keys of the layers below a source, of the app's schema, and of its rules.
pub(super) struct Known<'a> {
    context: &'a Context<'a>,
    roots: Vec<Node<'a>>,
    asked: &'a [KeyPath],
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Shape(&'a Shape),
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Map,
    List,
    Scalar,
}

impl<'a> Node<'a> {
    fn children(self) -> Vec<(&'a str, Self)> {
        match self {
            Self::Value(value) => value.entries().map(|(name, v)| (name, Self::Value(v))).collect(),
            Self::Shape(shape) => {
                shape.fields().iter().map(|field| (field.name, Self::Shape(field.shape))).collect()
            }
        }
    }

    fn sort_at(self, key: &[Segment]) -> Option<Sort> {
        Some(match self {
            Self::Value(value) => match value.at(key).filter(|value| !value.is_null())? {
                value if value.as_map().is_some() => Sort::Map,
                value if value.as_list().is_some() => Sort::List,
                _ => Sort::Scalar,
            },
            Self::Shape(shape) => match shape.at(key)?.kind() {
                Kind::Object { .. } => Sort::Map,
                Kind::List { .. } => Sort::List,
                Kind::Any | Kind::AnyOf { .. } => return None,
                _ => Sort::Scalar,
            },
        })
    }
}

impl<'a> Known<'a> {
    pub(super) fn new(context: &'a Context<'a>, asked: &'a [KeyPath]) -> Self {
        let layers = context.below().iter().rev().filter_map(|layer| layer.contribution());
        let layers = context.app().sample.iter().chain(layers);
        let shape = context.app().shape().map(Node::Shape);
        Self { context, roots: shape.into_iter().chain(layers.map(Node::Value)).collect(), asked }
    }

    fn sort(&self, key: &[Segment]) -> Option<Sort> {
        let key = self.context.rules().canonical(key);
        self.roots.iter().find_map(|root| root.sort_at(&key))
    }

    pub(super) fn is_list(&self, key: &[Segment]) -> bool {
        self.sort(key) == Some(Sort::List)
    }

    /// Every key that `spelling` starts with, and what is left of it there.
    fn prefixes<'s>(&self, spelling: Spelling<'s>) -> Vec<(KeyPath, Spelling<'s>)> {
        let mut pending: Vec<_> =
            self.roots.iter().map(|&n| (n, KeyPath::root(), spelling)).collect();
        let mut found = Vec::new();
        while let Some((node, key, rest)) = pending.pop() {
            for (name, child) in node.children() {
                pending.extend(rest.after(name).map(|rest| (child, key.child(name), rest)));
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
        if keys.iter().any(|key| self.sort(key) != Some(Sort::Map)) {
            keys.retain(|key| self.sort(key) != Some(Sort::Map));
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
            self.sort(key).is_none_or(|sort| sort == Sort::Map)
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
        let joins = matches!(
            rules.merge_rule(key, &Vec::new().into()),
            Merge::Union | Merge::UnionScalars | Merge::Append
        );
        Ok(match self.sort(key).or(joins.then_some(Sort::List)) {
            Some(Sort::Map) => json()
                .filter(|value| value.as_map().is_some())
                .ok_or("expected a map of settings, found text")?,
            Some(Sort::List) => json_list().unwrap_or_else(|| {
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
