//! A JSON Schema as a description of keys.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use config_core::{KeyInfo, KeyPath, Schema, Segment, Type, Value};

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
    written: Value,
    /// Every part that the root leads to, the root first.
    pub(crate) parts: Arc<[Part]>,
}

/// One object of the schema. It names others by their positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub(crate) written: Value,
    /// Those that it refers to or must all fit.
    pub(crate) all: Vec<usize>,
    /// Its `anyOf` and its `oneOf`.
    pub(crate) alternatives: [Vec<usize>; 2],
    pub(crate) properties: HashMap<String, usize>,
    pub(crate) first_items: Vec<usize>,
    pub(crate) items: Option<usize>,
    /// Those of which one speaks of any other name.
    pub(crate) others: Vec<usize>,
    is_secret: bool,
}

impl JsonSchema {
    /// The schema that is `written`.
    pub fn new(written: Value) -> Self {
        let (mut found, mut parts) = (vec![&written], Vec::new());
        let mut positions = HashMap::from([(std::ptr::from_ref(&written), 0)]);
        while let Some(&part) = found.get(parts.len()) {
            let mut position = |other| {
                *positions.entry(std::ptr::from_ref(other)).or_insert_with(|| {
                    found.push(other);
                    found.len() - 1
                })
            };
            let list = |name| part.get(name).map_or(&[][..], Value::items);
            let entries = |name| part.get(name).into_iter().flat_map(Value::entries);
            let one =
                |name| part.get(name).filter(|it| it.as_map().is_some_and(|map| !map.is_empty()));
            let pointer = part.get("$ref").and_then(|it| it.as_str()?.strip_prefix('#'));
            let referred = pointer.and_then(|it| written.at(&Self::key_in(&written, it)));

            let patterned = entries("patternProperties").map(|(_, other)| other);
            parts.push(Part {
                written: part.clone(),
                all: referred.into_iter().chain(list("allOf")).map(&mut position).collect(),
                alternatives: ["anyOf", "oneOf"]
                    .map(|name| list(name).iter().map(&mut position).collect()),
                properties: entries("properties")
                    .map(|(name, it)| (name.into(), position(it)))
                    .collect(),
                first_items: list("prefixItems")
                    .iter()
                    .chain(list("items"))
                    .map(&mut position)
                    .collect(),
                items: one("items").map(&mut position),
                others: patterned.chain(one("additionalProperties")).map(&mut position).collect(),
                is_secret: part.get("writeOnly") == Some(&true.into())
                    || part.get("format") == Some(&"password".into()),
            });
        }
        Self { parts: parts.into(), written }
    }

    /// The schema as it was given.
    pub fn written(&self) -> &Value {
        &self.written
    }

    /// The key that a JSON Pointer names in `root`.
    pub fn key_in(root: &Value, pointer: &str) -> KeyPath {
        let mut key = KeyPath::root();
        for token in pointer.split('/').skip(1) {
            let name = Segment::from(token.replace("~1", "/").replace("~0", "~"));
            let in_list = root.at(&key).is_some_and(|parent| parent.as_list().is_some());
            key.push(name.as_index().filter(|_| in_list).map_or(name, Segment::Index));
        }
        key
    }

    /// The parts that speak of the root, and then of each key on the way to `key`. Patterns of names
    /// are not matched: with `generous` each is taken to match, and without it nothing is known there.
    pub(crate) fn along(
        &self,
        key: &[Segment],
        generous: bool,
    ) -> impl Iterator<Item = Vec<&Part>> {
        let mut segments = key.iter();
        std::iter::successors(Some(self.expand(vec![0])), move |parts| {
            let (segment, mut children) = (segments.next()?, Vec::new());
            let name = segment.as_name();
            for part in parts {
                let item = segment
                    .as_index()
                    .and_then(|at| part.first_items.get(at).or(part.items.as_ref()));
                if let Some(&child) = part.properties.get(&*name).or(item) {
                    children.push(child);
                } else if !part.others.is_empty()
                    && (generous || part.written.get("patternProperties").is_none())
                {
                    children.extend(&part.others);
                }
            }
            Some(self.expand(children))
        })
    }

    /// The parts at these positions, with all that they refer to or combine, each once.
    pub(crate) fn expand(&self, mut pending: Vec<usize>) -> Vec<&Part> {
        let (mut seen, mut parts) = (HashSet::new(), Vec::new());
        pending.reverse();
        while let Some(position) = pending.pop() {
            if seen.insert(position) {
                parts.push(&self.parts[position]);
                let Part { all, alternatives, .. } = &self.parts[position];
                pending.extend(all.iter().chain(alternatives.iter().flatten()).rev());
            }
        }
        parts
    }
}

impl Schema for JsonSchema {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.along(key, false)
            .last()?
            .into_iter()
            .map(|part| own_info(&part.written))
            .reduce(KeyInfo::or)
    }

    fn is_secret(&self, key: &[Segment]) -> bool {
        self.along(key, true).flatten().any(|part| part.is_secret)
    }

    fn has_secrets(&self) -> bool {
        self.parts.iter().any(|part| part.is_secret)
    }

    fn json_schema(&self) -> Option<Value> {
        Some(self.written.clone())
    }
}

pub(crate) fn own_info(part: &Value) -> KeyInfo<'_> {
    let listed = |name| {
        part.get(name).map_or(&[][..], |it| it.as_list().unwrap_or(std::slice::from_ref(it)))
    };
    let values = || listed("enum").iter().chain(part.get("const"));
    let named = listed("type").iter().map(|name| match name.as_str() {
        Some("object") => Type::Map,
        Some("array") => Type::List,
        Some("string") => Type::Text,
        Some("boolean") => Type::Bool,
        Some("integer" | "number") => Type::Number,
        _ => Type::Null,
    });
    let mut info = KeyInfo::default();
    info.types = named.chain(values().map(Value::kind)).collect();
    info.names.extend(part.get("properties").into_iter().flat_map(Value::entries).map(|it| it.0));
    info.choices = values().filter_map(Value::as_str).collect();
    info.description = part.get("description").and_then(Value::as_str);
    info.default = part.get("default").cloned();
    info
}
