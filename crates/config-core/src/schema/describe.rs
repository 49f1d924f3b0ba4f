//! A shape and a sample, each as a [`Schema`].

use super::{Field, KeyInfo, Kind, Schema, Shape, Unknown};
use crate::key::Segment;
use crate::snapshot::Layer;
use crate::tree::{Type, Value};

impl Schema for &'static Shape {
    fn describe(&self, key: &[Segment], settings: Option<&Value>) -> Option<KeyInfo<'_>> {
        describe(self, key, settings)
    }

    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        self.at(key)
            .is_none_or(|shape| shape.admits_type(value) && shape.check(value).faults.is_empty())
    }

    fn check(&self, layer: &mut Layer) {
        self.apply(layer);
    }

    fn json_schema(&self) -> Option<Value> {
        Some(self.to_json_schema())
    }

    fn shape(&self) -> Option<&'static Shape> {
        Some(self)
    }
}

/// `value` is what stands where `shape` does.
fn describe(shape: &Shape, key: &[Segment], value: Option<&Value>) -> Option<KeyInfo<'static>> {
    if let Kind::AnyOf { shapes, tag } = shape.kind {
        let is_meant = |shape: &&&Shape| {
            tag.zip(value).is_none_or(|(tag, map)| {
                let word = map.get(tag).and_then(Value::as_str);
                word.is_some_and(|word| shape.tag_words(tag).contains(&word))
            })
        };
        let meant = shapes.iter().filter(is_meant).filter_map(|shape| describe(shape, key, value));
        return meant.reduce(KeyInfo::or).or_else(|| key.is_empty().then(KeyInfo::default));
    }
    let Some((segment, rest)) = key.split_first() else { return Some(own_info(shape)) };
    let child = value.and_then(|value| value.at(&key[..1]));
    let name = segment.as_name();
    match (shape.kind, shape.fields().iter().find(|field| field.name == name)) {
        (_, Some(&Field { shape, description, default, .. })) if rest.is_empty() => {
            let default = default.map(|make| make());
            Some(KeyInfo { description, default, ..describe(shape, rest, child)? })
        }
        (_, Some(field)) => describe(field.shape, rest, child),
        (Kind::List { item, .. }, _) if segment.as_index().is_some() => describe(item, rest, child),
        // A name that is merely tolerated beside fixed fields means nothing.
        (Kind::Object { fields, unknown: Unknown::Keep(entry) }, _)
            if fields.is_empty() || !matches!(entry.kind, Kind::Any) =>
        {
            describe(entry, rest, child)
        }
        _ => None,
    }
}

fn own_info(shape: &Shape) -> KeyInfo<'static> {
    let types = match shape.kind {
        Kind::Any | Kind::AnyOf { .. } => vec![],
        Kind::Bool => vec![Type::Bool],
        Kind::Number { .. } => vec![Type::Number],
        Kind::Text { .. } | Kind::OneOf(_) => vec![Type::Text],
        Kind::List { .. } => vec![Type::List],
        Kind::Object { .. } => vec![Type::Map],
    };
    let names: Vec<_> = shape.fields().iter().map(|field| field.name).collect();
    let choices = if let Kind::OneOf(words) = shape.kind { words.to_vec() } else { Vec::new() };
    KeyInfo { types, complete: !names.is_empty(), names, choices, ..KeyInfo::default() }
}

/// A sample may leave keys out, and null in it stands for any type.
impl Schema for Value {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        let sample = self.at(key)?;
        Some(KeyInfo {
            types: Vec::from_iter((!sample.is_null()).then(|| sample.kind())),
            names: sample.entries().map(|(name, _)| name).collect(),
            ..KeyInfo::default()
        })
    }

    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        self.at(key).filter(|sample| !sample.is_null()).map(Value::kind)
    }

    fn each_name<'a>(&'a self, key: &[Segment], found: &mut dyn FnMut(&'a str)) {
        if let Some(map) = self.at(key).and_then(Value::as_map) {
            map.keys().for_each(found);
        }
    }

    /// A sample is no rule, so a list or a map may stand where it has a scalar.
    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        value.is_container() || self.describe(key, None).is_none_or(|info| info.admits(value))
    }
}
