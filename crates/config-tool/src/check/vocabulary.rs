//! What is known about the keys at one place of a settings file.

use config_sources::{Kind, Shape, Unknown, Value};

/// One source of knowledge about a value.
#[derive(Clone)]
pub(super) enum Known {
    /// Its schema, which names every key.
    Shape(&'static Shape),
    /// An example, which may leave keys out.
    Sample(Value),
}

/// Everything that is known about one value. Nothing is known about one of an unknown key.
#[derive(Clone, Default)]
pub(super) struct Vocabulary(Vec<Known>);

impl Vocabulary {
    /// What `known` say about `value`: alternatives are narrowed to those that it could mean.
    pub(super) fn of(known: impl IntoIterator<Item = Known>, value: &Value) -> Self {
        let mut pending: Vec<_> = known.into_iter().collect();
        let mut narrowed = Vec::new();
        while let Some(known) = pending.pop() {
            if let Known::Shape(shape) = known
                && let &Kind::AnyOf { shapes, tag, .. } = shape.kind()
            {
                let word = |tag| value.get(tag).and_then(Value::as_str).unwrap_or_default();
                let is_meant = |shape: &&Shape| {
                    tag.is_none_or(|tag| shape.tag_words(tag).contains(&word(tag)))
                };
                pending.extend(shapes.iter().copied().filter(is_meant).map(Known::Shape));
            } else {
                narrowed.push(known);
            }
        }
        narrowed.reverse();
        Self(narrowed)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn shapes(&self) -> impl Iterator<Item = &'static Shape> {
        self.0.iter().filter_map(|known| match known {
            Known::Shape(shape) => Some(*shape),
            Known::Sample(_) => None,
        })
    }

    /// Whether a name that is not among [`names`](Self::names) certainly means nothing.
    pub(super) fn is_complete(&self) -> bool {
        self.shapes().any(|shape| !shape.fields().is_empty())
    }

    /// The fixed names of a map.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let sampled = self.0.iter().filter_map(|known| match known {
            Known::Sample(sample) => sample.as_map(),
            Known::Shape(_) => None,
        });
        let fields = self.shapes().flat_map(Shape::fields).map(|field| field.name);
        sampled.flat_map(|map| map.keys()).chain(fields.map(|name| -> &str { name }))
    }

    /// What is known about the entry `name`, whose value is `value`; `None` if the name is unknown.
    pub(super) fn entry(&self, name: &str, value: &Value) -> Option<Self> {
        let found = self.0.iter().filter_map(|known| match known {
            Known::Sample(sample) => sample.get(name).cloned().map(Known::Sample),
            Known::Shape(shape) => match *shape.kind() {
                Kind::Object { fields: [], unknown: Unknown::Keep(any), .. } => Some(any),
                _ => shape.field(name),
            }
            .map(Known::Shape),
        });
        let found: Vec<_> = found.collect();
        (!found.is_empty()).then(|| Self::of(found, value))
    }

    /// What is known about a list's item.
    pub(super) fn item(&self, value: &Value) -> Self {
        let items = self.shapes().filter_map(|shape| match *shape.kind() {
            Kind::List { item, .. } => Some(Known::Shape(item)),
            _ => None,
        });
        Self::of(items, value)
    }

    /// Whether the value's outer type is right.
    pub(super) fn admits_type(&self, value: &Value) -> bool {
        self.0.iter().any(|known| match known {
            Known::Shape(shape) => shape.admits_type(value),
            Known::Sample(sample) => {
                sample.is_null()
                    || sample.kind() == value.kind()
                    || sample.as_f64().and(value.as_f64()).is_some()
            }
        })
    }
}
