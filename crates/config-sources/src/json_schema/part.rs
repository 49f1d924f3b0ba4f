//! One object of a JSON Schema, with its keywords looked up.

use std::borrow::Cow;

use config_core::{KeyInfo, Map, Text, Type, Value};
use smallvec::SmallVec;

use super::written::Written;

/// A list that nearly always has one or two members, and then needs no allocation.
pub(crate) type Few<T> = SmallVec<[T; 2]>;

/// A keyword that bounds a number or a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MinLength,
    MaxLength,
    MinItems,
    MaxItems,
}

impl Bound {
    fn named(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "minimum" => Self::Minimum,
            "maximum" => Self::Maximum,
            "exclusiveMinimum" => Self::ExclusiveMinimum,
            "exclusiveMaximum" => Self::ExclusiveMaximum,
            "minLength" => Self::MinLength,
            "maxLength" => Self::MaxLength,
            "minItems" => Self::MinItems,
            "maxItems" => Self::MaxItems,
            _ => return None,
        })
    }
}

/// One object of the schema, with its keywords looked up. It names others by their positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// Those that it refers to or must all fit.
    pub(crate) all: Vec<usize>,
    /// Its `anyOf` and its `oneOf`.
    pub(crate) alternatives: [Vec<usize>; 2],
    /// The position for each name in its `properties`, and after them for any alias.
    pub(crate) properties: Map,
    /// How many of those names are no aliases.
    field_count: usize,
    /// The properties that have a `const`, each with that word.
    pub(crate) tags: Vec<(Text, Value)>,
    pub(crate) first_items: Vec<usize>,
    pub(crate) items: Option<usize>,
    /// Those of which one speaks of any other name.
    pub(crate) others: Vec<usize>,
    pub(super) has_patterns: bool,
    /// Whether it takes other names, if it says.
    pub(crate) is_open: Option<bool>,
    pub(crate) types: Few<Type>,
    pub(crate) is_whole: bool,
    /// Its `enum` or `const`.
    pub(crate) words: Vec<Value>,
    pub(crate) required: Value,
    pub(crate) bounds: Vec<(Bound, Value)>,
    pub(crate) default: Option<Value>,
    description: Option<Text>,
    pub(super) is_secret: bool,
    /// The layer that its `x-pin` names.
    pub(crate) pin: Option<Text>,
}

impl Part {
    /// Reads one object. `position` is told of each other one that it names.
    pub(super) fn new<'w, W: Written>(
        root: &'w W,
        written: &'w W,
        mut position: impl FnMut(&'w W) -> usize,
    ) -> Self {
        let mut part = Self::default();
        for (keyword, value) in written.members() {
            let is_object = || value.members().next().is_some();
            let items = || value.list().unwrap_or_default().iter();
            let one_or_many = || value.list().unwrap_or(std::slice::from_ref(value)).iter();
            match keyword {
                "$ref" => {
                    let pointer = value.text().and_then(pointer_in);
                    part.all.extend(pointer.and_then(|it| root.pointed_at(&it)).map(&mut position));
                }
                "allOf" => part.all.extend(items().map(&mut position)),
                "anyOf" => part.alternatives[0] = items().map(&mut position).collect(),
                "oneOf" => part.alternatives[1] = items().map(&mut position).collect(),
                "properties" => {
                    for (name, field) in value.members() {
                        part.properties.insert(name, position(field));
                        let word = field.members().find(|(keyword, _)| *keyword == "const");
                        part.tags.extend(word.map(|(_, word)| (name.into(), word.to_value())));
                    }
                    part.field_count = part.properties.len();
                }
                "items" if is_object() => part.items = Some(position(value)),
                "items" | "prefixItems" => part.first_items.extend(items().map(&mut position)),
                "patternProperties" => {
                    part.has_patterns = true;
                    part.others.extend(value.members().map(|(_, other)| position(other)));
                }
                "additionalProperties" | "unevaluatedProperties" if is_object() => {
                    part.is_open = Some(true);
                    part.others.push(position(value));
                }
                "additionalProperties" | "unevaluatedProperties" => {
                    part.is_open = Some(value.to_value().as_bool() != Some(false));
                }
                "type" => {
                    for name in one_or_many().map(W::text) {
                        part.types.push(type_named(name));
                        part.is_whole |= name == Some("integer");
                    }
                }
                "enum" => part.words.extend(one_or_many().map(W::to_value)),
                "const" => part.words.push(value.to_value()),
                "required" => part.required = value.to_value(),
                "default" => part.default = Some(value.to_value()),
                "description" => part.description = value.text().map(Text::from),
                "x-pin" => part.pin = Some(value.text().unwrap_or_default().into()),
                "writeOnly" => part.is_secret |= value.to_value().as_bool() == Some(true),
                "format" => part.is_secret |= value.text() == Some("password"),
                _ => part.bounds.extend(Bound::named(keyword).map(|it| (it, value.to_value()))),
            }
        }
        part.types.extend(part.words.iter().map(Value::kind));
        part
    }

    /// Its fixed names, without their aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.properties.keys().take(self.field_count)
    }

    /// The position of the part for one of its fixed names.
    pub(crate) fn property(&self, name: &str) -> Option<usize> {
        self.properties.get(name)?.as_i64()?.try_into().ok()
    }

    pub(super) fn info(&self) -> KeyInfo<'_> {
        let mut info = KeyInfo::default();
        info.types.extend(&self.types);
        info.names.extend(self.names());
        info.choices.extend(self.words.iter().filter_map(Value::as_str));
        (info.description, info.default) = (self.description.as_deref(), self.default.clone());
        info
    }
}

/// The JSON Pointer of a `$ref` into the same schema. A reference is a URL, so a name such as `Größe` or
/// `List<T>` is percent-encoded in it.
fn pointer_in(reference: &str) -> Option<Cow<'_, str>> {
    let pointer = reference.strip_prefix('#').filter(|it| it.is_empty() || it.starts_with('/'))?;
    percent_encoding::percent_decode_str(pointer).decode_utf8().ok()
}

fn type_named(name: Option<&str>) -> Type {
    match name {
        Some("object") => Type::Map,
        Some("array") => Type::List,
        Some("string") => Type::Text,
        Some("boolean") => Type::Bool,
        Some("integer" | "number") => Type::Number,
        _ => Type::Null,
    }
}
