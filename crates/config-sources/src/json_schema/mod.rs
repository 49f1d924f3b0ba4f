//! A JSON Schema as a description of keys.

mod part;
mod written;

use std::sync::{Arc, LazyLock};

use config_core::{KeyInfo, KeyPath, Schema, Segment, Type, Value};
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

#[cfg(feature = "schema")]
pub(crate) use part::Bound;
pub(crate) use part::{Few, Part};
use written::Written;

/// What a JSON Schema says of each key: its types, description and default, and with `writeOnly` or
/// the format `password` that it is a secret. It follows `$ref` inside the same schema. It checks no
/// layer.
///
/// ```
/// use config_sources::schema::{JsonSchema, Schema};
/// use config_sources::{Json, KeyPath};
///
/// let written = r#"{"properties": {"port": {"description": "Where to listen", "default": 80}}}"#;
/// let schema = JsonSchema::new(Json::new().value(written)?);
/// let port = schema.describe(&KeyPath::dotted("port"), None).unwrap();
/// assert_eq!((port.description, port.default), (Some("Where to listen"), Some(80.into())));
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JsonSchema {
    written: Arc<LazyLock<Value, Box<dyn FnOnce() -> Value + Send>>>,
    /// Every part that the root leads to, the root first.
    pub(crate) parts: Arc<Vec<Part>>,
}

impl JsonSchema {
    /// The schema that is `written`.
    pub fn new(written: Value) -> Self {
        Self { parts: parts_of(&written), written: Arc::new(LazyLock::new(Box::new(|| written))) }
    }

    /// The schema of a type. Few programs ask for it as it is written, so it is made again if they do.
    #[cfg(feature = "schema")]
    pub(crate) fn of<T: schemars::JsonSchema + 'static>() -> Self {
        let written = || schemars::schema_for!(T).as_value().to_value();
        let parts = parts_of(schemars::schema_for!(T).as_value());
        Self { parts, written: Arc::new(LazyLock::new(Box::new(written))) }
    }

    /// The schema as it was given.
    pub fn written(&self) -> &Value {
        &self.written
    }

    /// The key that a JSON Pointer names in `root`.
    pub fn key_in(root: &Value, pointer: &str) -> KeyPath {
        let mut key = KeyPath::root();
        for token in pointer.split('/').skip(1) {
            let name = if token.contains('~') {
                Segment::from(token.replace("~1", "/").replace("~0", "~"))
            } else {
                token.into()
            };
            let in_list = root.at(&key).is_some_and(|parent| parent.as_list().is_some());
            key.push(name.as_index().filter(|_| in_list).map_or(name, Segment::Index));
        }
        key
    }

    /// The parts that speak of the root, and then of each key on the way to `key`. Patterns of names
    /// are not matched: with `generous` each is taken to match, and without it nothing is known there.
    fn along(&self, key: &[Segment], generous: bool) -> impl Iterator<Item = Few<&Part>> {
        let mut segments = key.iter();
        std::iter::successors(Some(self.expand(smallvec![0])), move |parts| {
            let (segment, mut children) = (segments.next()?, Few::new());
            let name = segment.as_name();
            for part in parts {
                let item = segment
                    .as_index()
                    .and_then(|at| part.first_items.get(at).or(part.items.as_ref()));
                if let Some(child) = part.property(&name).or(item.copied()) {
                    children.push(child);
                } else if generous || !part.has_patterns {
                    children.extend_from_slice(&part.others);
                }
            }
            Some(self.expand(children))
        })
    }

    /// The parts at these positions, with all that they refer to or combine, each once.
    fn expand(&self, mut pending: Few<usize>) -> Few<&Part> {
        let mut seen = SmallVec::<[u64; 4]>::from_elem(0, self.parts.len().div_ceil(64));
        let mut parts = Few::new();
        pending.reverse();
        while let Some(position) = pending.pop() {
            let (word, bit) = (&mut seen[position / 64], 1 << (position % 64));
            if *word & bit == 0 {
                *word |= bit;
                parts.push(&self.parts[position]);
                let Part { all, alternatives, .. } = &self.parts[position];
                pending.extend(all.iter().chain(alternatives.iter().flatten()).rev().copied());
            }
        }
        parts
    }
}

fn parts_of(root: &impl Written) -> Arc<Vec<Part>> {
    let (mut found, mut parts) = (vec![root], Vec::new());
    let mut positions = HashMap::from_iter([(std::ptr::from_ref(root), 0)]);
    while let Some(&part) = found.get(parts.len()) {
        parts.push(Part::new(root, part, |other| {
            *positions.entry(std::ptr::from_ref(other)).or_insert_with(|| {
                found.push(other);
                found.len() - 1
            })
        }));
    }
    parts.into()
}

impl Schema for JsonSchema {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.along(key, false).last()?.into_iter().map(Part::info).reduce(KeyInfo::or)
    }

    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        let parts = self.along(key, false).last()?;
        let mut types = parts.iter().flat_map(|part| &part.types).filter(|it| **it != Type::Null);
        let first = types.next()?;
        types.all(|other| other == first).then_some(*first)
    }

    fn each_name<'a>(&'a self, key: &[Segment], found: &mut dyn FnMut(&'a str)) {
        let parts = self.along(key, false).last().unwrap_or_default();
        parts.into_iter().flat_map(Part::names).for_each(found);
    }

    fn is_secret(&self, key: &[Segment]) -> bool {
        self.along(key, true).flatten().any(|part| part.is_secret)
    }

    fn has_secrets(&self) -> bool {
        self.parts.iter().any(|part| part.is_secret)
    }

    fn json_schema(&self) -> Option<Value> {
        Some(self.written().clone())
    }
}
