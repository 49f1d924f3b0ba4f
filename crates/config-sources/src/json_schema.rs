//! A JSON Schema as a description of keys.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use config_core::{KeyInfo, KeyPath, Map, Schema, Segment, Text, Type, Value};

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
    pub(crate) parts: Arc<Vec<Part>>,
}

/// One object of the schema, with its keywords looked up. It names others by their positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// Those that it refers to or must all fit.
    pub(crate) all: Vec<usize>,
    /// Its `anyOf` and its `oneOf`.
    pub(crate) alternatives: [Vec<usize>; 2],
    /// Its `properties` as they are written.
    pub(crate) fields: Value,
    /// The position for each of those names, and for any alias.
    pub(crate) properties: Map,
    pub(crate) first_items: Vec<usize>,
    pub(crate) items: Option<usize>,
    /// Those of which one speaks of any other name.
    pub(crate) others: Vec<usize>,
    has_patterns: bool,
    /// Whether it takes other names, if it says.
    pub(crate) is_open: Option<bool>,
    pub(crate) types: Vec<Type>,
    pub(crate) is_whole: bool,
    /// Its `enum` or `const`.
    pub(crate) words: Vec<Value>,
    pub(crate) required: Value,
    /// Each keyword that bounds a number or a length, with its bound.
    pub(crate) bounds: Vec<(Text, Value)>,
    pub(crate) default: Option<Value>,
    description: Value,
    is_secret: bool,
}

impl Part {
    /// Reads one object. `position` is told of each other one that it names.
    fn new<'w>(
        root: &'w Value,
        written: &'w Value,
        mut position: impl FnMut(&'w Value) -> usize,
    ) -> Self {
        let mut part = Self::default();
        for (keyword, value) in written.entries() {
            let is_object = value.as_map().is_some_and(|map| !map.is_empty());
            let listed = value.as_list().unwrap_or(std::slice::from_ref(value));
            match keyword {
                "$ref" => {
                    let pointer = value.as_str().and_then(|it| it.strip_prefix('#'));
                    part.all.extend(
                        pointer
                            .and_then(|it| root.at(&JsonSchema::key_in(root, it)))
                            .map(&mut position),
                    );
                }
                "allOf" => part.all.extend(value.items().iter().map(&mut position)),
                "anyOf" | "oneOf" => {
                    part.alternatives[usize::from(keyword == "oneOf")] =
                        value.items().iter().map(&mut position).collect();
                }
                "properties" => {
                    (part.fields, part.properties) =
                        (value.clone(), value.as_map().cloned().unwrap_or_default());
                    for ((_, slot), (_, field)) in part.properties.iter_mut().zip(value.entries()) {
                        *slot = position(field).into();
                    }
                }
                "items" if is_object => part.items = Some(position(value)),
                "items" | "prefixItems" => {
                    part.first_items.extend(value.items().iter().map(&mut position))
                }
                "patternProperties" => {
                    part.has_patterns = true;
                    part.others.extend(value.entries().map(|(_, other)| position(other)));
                }
                "additionalProperties" | "unevaluatedProperties" => {
                    part.is_open = Some(value.as_bool() != Some(false));
                    part.others.extend(is_object.then(|| position(value)));
                }
                "type" => {
                    part.types.extend(listed.iter().map(type_named));
                    part.is_whole = listed.iter().any(|name| name.as_str() == Some("integer"));
                }
                "enum" | "const" => {
                    part.words.extend_from_slice(if keyword == "enum" {
                        listed
                    } else {
                        std::slice::from_ref(value)
                    });
                }
                "required" => part.required = value.clone(),
                "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "minLength"
                | "maxLength" | "minItems" | "maxItems" => {
                    part.bounds.push((keyword.into(), value.clone()));
                }
                "default" => part.default = Some(value.clone()),
                "description" => part.description = value.clone(),
                "writeOnly" => part.is_secret |= value.as_bool() == Some(true),
                "format" => part.is_secret |= value.as_str() == Some("password"),
                _ => {}
            }
        }
        part.types.extend(part.words.iter().map(Value::kind));
        part
    }

    /// The position of the part for one of its fixed names.
    pub(crate) fn property(&self, name: &str) -> Option<usize> {
        self.properties.get(name)?.as_i64()?.try_into().ok()
    }

    fn info(&self) -> KeyInfo<'_> {
        let mut info = KeyInfo::default();
        info.types.clone_from(&self.types);
        info.names.extend(self.fields.entries().map(|(name, _)| name));
        info.choices.extend(self.words.iter().filter_map(Value::as_str));
        (info.description, info.default) = (self.description.as_str(), self.default.clone());
        info
    }
}

fn type_named(name: &Value) -> Type {
    match name.as_str() {
        Some("object") => Type::Map,
        Some("array") => Type::List,
        Some("string") => Type::Text,
        Some("boolean") => Type::Bool,
        Some("integer" | "number") => Type::Number,
        _ => Type::Null,
    }
}

impl JsonSchema {
    /// The schema that is `written`.
    pub fn new(written: Value) -> Self {
        let (mut found, mut parts) = (vec![&written], Vec::new());
        let mut positions = BTreeMap::from([(std::ptr::from_ref(&written), 0)]);
        while let Some(&part) = found.get(parts.len()) {
            parts.push(Part::new(&written, part, |other| {
                *positions.entry(std::ptr::from_ref(other)).or_insert_with(|| {
                    found.push(other);
                    found.len() - 1
                })
            }));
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
    fn along(&self, key: &[Segment], generous: bool) -> impl Iterator<Item = Vec<&Part>> {
        let mut segments = key.iter();
        std::iter::successors(Some(self.expand(vec![0])), move |parts| {
            let (segment, mut children) = (segments.next()?, Vec::new());
            let name = segment.as_name();
            for part in parts {
                let item = segment
                    .as_index()
                    .and_then(|at| part.first_items.get(at).or(part.items.as_ref()));
                if let Some(child) = part.property(&name).or(item.copied()) {
                    children.push(child);
                } else if generous || !part.has_patterns {
                    children.extend(&part.others);
                }
            }
            Some(self.expand(children))
        })
    }

    /// The parts at these positions, with all that they refer to or combine, each once.
    fn expand(&self, mut pending: Vec<usize>) -> Vec<&Part> {
        let (mut seen, mut parts) = (BTreeSet::new(), Vec::new());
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
        self.along(key, false).last()?.into_iter().map(Part::info).reduce(KeyInfo::or)
    }

    fn each_name<'a>(&'a self, key: &[Segment], found: &mut dyn FnMut(&'a str)) {
        let parts = self.along(key, false).last().unwrap_or_default();
        parts.into_iter().flat_map(|part| part.fields.entries()).for_each(|(name, _)| found(name));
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
