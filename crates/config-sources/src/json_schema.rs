//! A JSON Schema as a description of keys.

use std::collections::HashSet;

use config_core::{KeyInfo, KeyPath, Schema, Segment, Type, Value};

/// What a JSON Schema says of each key: its types, description and default, and with `writeOnly` that
/// it is a secret. It follows `$ref` inside the same schema. It checks no layer.
///
/// ```
/// use config_sources::schema::{JsonSchema, Schema};
/// use config_sources::{Json, KeyPath};
///
/// let written = r#"{"properties": {"port": {"description": "Where to listen", "default": 80}}}"#;
/// let schema = JsonSchema(Json::new().value(written)?);
/// let port = schema.describe(&KeyPath::dotted("port"), None).unwrap();
/// assert_eq!((port.description, port.default), (Some("Where to listen"), Some(80.into())));
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JsonSchema(pub Value);

impl JsonSchema {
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

    /// The parts of the schema that speak of the root, and then of each key on the way to `key`.
    fn along<'a>(&'a self, key: &[Segment]) -> impl Iterator<Item = Vec<&'a Value>> {
        let mut segments = key.iter();
        std::iter::successors(Some(self.expand(vec![&self.0])), move |parts| {
            let segment = segments.next()?;
            let child = |part: &&'a Value| {
                let fixed = part.get("properties").and_then(|all| all.get(&segment.as_name()));
                let item = || segment.as_index().and(part.get("items"));
                let free = || part.get("additionalProperties").filter(|it| !it.is_leaf());
                fixed.or_else(item).or_else(free)
            };
            Some(self.expand(parts.iter().filter_map(child).collect()))
        })
    }

    /// `parts`, with all that they refer to or combine, each once.
    fn expand<'a>(&'a self, mut parts: Vec<&'a Value>) -> Vec<&'a Value> {
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(&part) = parts.get(next) {
            let pointer = part.get("$ref").and_then(|it| it.as_str()?.strip_prefix('#'));
            let referred = pointer.and_then(|it| self.0.at(&Self::key_in(&self.0, it)));
            let combined = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| part.get(it));
            let more = referred.into_iter().chain(combined.flat_map(Value::items));
            parts.extend(more.filter(|&it| seen.insert(std::ptr::from_ref(it))));
            next += 1;
        }
        parts
    }
}

impl Schema for JsonSchema {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.along(key).last()?.into_iter().map(own_info).reduce(KeyInfo::or)
    }

    fn is_secret(&self, key: &[Segment]) -> bool {
        self.along(key).flatten().any(|part| part.get("writeOnly") == Some(&true.into()))
    }

    fn json_schema(&self) -> Option<Value> {
        Some(self.0.clone())
    }
}

fn own_info(part: &Value) -> KeyInfo<'_> {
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
