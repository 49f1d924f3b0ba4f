//! Which keys exist, what their values may be, and what they mean.

mod describe;
pub(crate) mod export;
pub(crate) mod shape;
pub(crate) mod validate;

use std::fmt;
use std::sync::Arc;

use crate::key::Segment;
use crate::snapshot::Layer;
use crate::tree::{Type, Value};

pub use shape::{Field, Form, Kind, Refine, Salvage, Shape, Unknown};
pub use validate::{Checked, Checker, Verdict};

/// Knowledge of an app's keys. Variables, edits, checks and masking all ask it.
///
/// A constant [`Shape`] is one. So is a [`Value`], as a sample of which only the names and types count.
///
/// ```
/// use config_core::{KeyPath, Schema, Type, map};
///
/// let sample = map! { "server" => map! { "port" => 80 } };
/// let describe = |key| sample.describe(&KeyPath::dotted(key), None).unwrap();
/// assert_eq!(describe("server").names, ["port"]);
/// assert_eq!(describe("server.port").types, [Type::Number]);
/// ```
pub trait Schema: Send + Sync {
    /// What is known of `key`, or `None` for an unknown one. The `settings` in which it stands, if
    /// given, choose among alternatives such as the variants of a tagged map.
    fn describe(&self, key: &[Segment], settings: Option<&Value>) -> Option<KeyInfo<'_>>;

    /// The [one type](KeyInfo::only_type) of `key`, if it is known to have one. Each variable asks this
    /// and [`each_name`](Self::each_name) many times, so a schema may have a quicker way than the default.
    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        self.describe(key, None)?.only_type()
    }

    /// Calls `found` with each [fixed name](KeyInfo::names) in `key`.
    fn each_name<'a>(&'a self, key: &[Segment], found: &mut dyn FnMut(&'a str)) {
        self.describe(key, None).into_iter().flat_map(|info| info.names).for_each(found);
    }

    /// Whether a layer could set `key` to `value`.
    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        self.describe(key, None).is_none_or(|info| info.admits(value))
    }

    /// Reports what is wrong in a layer, and removes it.
    fn check(&self, _layer: &mut Layer) {}

    /// Whether `key` is a secret, or lies in one, whatever its name.
    fn is_secret(&self, _key: &[Segment]) -> bool {
        false
    }

    /// Whether any key [is a secret](Self::is_secret). Masking asks no schema that has none.
    fn has_secrets(&self) -> bool {
        false
    }

    /// Whether two maps at `key` are different variants of an enum, so that the higher replaces the lower.
    fn is_other_variant(&self, _key: &[Segment], _lower: &Value, _higher: &Value) -> bool {
        false
    }

    /// The names that go with the variant of `lower` when `higher` is [another](Self::is_other_variant),
    /// if the enum is flattened into a map whose other names stay.
    fn variant_names(
        &self,
        _key: &[Segment],
        _lower: &Value,
        _higher: &Value,
    ) -> Option<Vec<&str>> {
        None
    }

    /// Whether any key [has variants](Self::is_other_variant). Merging asks no schema that has none.
    fn has_variants(&self) -> bool {
        false
    }

    /// The whole as JSON Schema, for editors.
    fn json_schema(&self) -> Option<Value> {
        None
    }

    /// The constant table, if this is one.
    fn shape(&self) -> Option<&'static Shape> {
        None
    }
}

/// What a [`Schema`] knows of one key.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KeyInfo<'a> {
    /// The types that its value may have. Empty if nothing is said.
    pub types: Vec<Type>,
    /// The fixed names in it, if it is a map.
    pub names: Vec<&'a str>,
    /// Whether a name in it that is not described certainly means nothing.
    pub complete: bool,
    /// The words that it takes, if they are few.
    pub choices: Vec<&'a str>,
    /// What it is for.
    pub description: Option<&'a str>,
    /// What the program uses if nothing sets it.
    pub default: Option<Value>,
}

impl KeyInfo<'_> {
    /// Whether the value's outer type is right.
    pub fn admits(&self, value: &Value) -> bool {
        self.types.is_empty() || self.types.contains(&value.kind())
    }

    /// The one type that the key has, null aside.
    pub fn only_type(&self) -> Option<Type> {
        let mut types = self.types.iter().filter(|own| **own != Type::Null);
        let first = types.next()?;
        types.all(|other| other == first).then_some(*first)
    }

    /// What either of two schemas or alternatives allows.
    #[must_use]
    pub fn or(mut self, other: Self) -> Self {
        self.types.extend(other.types);
        self.names.extend(other.names);
        self.choices.extend(other.choices);
        self.complete |= other.complete;
        self.description = self.description.or(other.description);
        self.default = self.default.or(other.default);
        self
    }
}

/// Several schemas as one. A key is known if any knows it, and a layer must pass all.
#[derive(Clone, Default)]
pub struct Schemas(Vec<Arc<dyn Schema>>);

impl Schemas {
    /// Adds one, after the others.
    pub fn push(&mut self, schema: Arc<dyn Schema>) {
        self.0.push(schema);
    }

    /// Each schema, in order.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Schema> {
        self.0.iter().map(|schema| &**schema)
    }

    /// The type of `key` in the first schema that gives it just one.
    pub fn type_of(&self, key: &[Segment]) -> Option<Type> {
        self.0.iter().find_map(|schema| schema.type_of(key))
    }
}

impl Schema for Schemas {
    fn describe(&self, key: &[Segment], settings: Option<&Value>) -> Option<KeyInfo<'_>> {
        self.0.iter().filter_map(|schema| schema.describe(key, settings)).reduce(KeyInfo::or)
    }

    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        self.0.iter().all(|schema| schema.fits(key, value))
    }

    fn check(&self, layer: &mut Layer) {
        if layer.item_lists.is_empty() {
            return self.0.iter().for_each(|schema| schema.check(layer));
        }
        layer.check_with_items(self);
    }

    fn is_secret(&self, key: &[Segment]) -> bool {
        self.0.iter().any(|schema| schema.is_secret(key))
    }

    fn has_secrets(&self) -> bool {
        self.0.iter().any(|schema| schema.has_secrets())
    }

    fn is_other_variant(&self, key: &[Segment], lower: &Value, higher: &Value) -> bool {
        self.0.iter().any(|schema| schema.is_other_variant(key, lower, higher))
    }

    fn variant_names(&self, key: &[Segment], lower: &Value, higher: &Value) -> Option<Vec<&str>> {
        self.0.iter().find_map(|schema| schema.variant_names(key, lower, higher))
    }

    fn has_variants(&self) -> bool {
        self.0.iter().any(|schema| schema.has_variants())
    }

    fn json_schema(&self) -> Option<Value> {
        self.0.iter().find_map(|schema| schema.json_schema())
    }

    fn shape(&self) -> Option<&'static Shape> {
        self.0.iter().find_map(|schema| schema.shape())
    }
}

impl fmt::Debug for Schemas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Schemas({})", self.0.len())
    }
}
