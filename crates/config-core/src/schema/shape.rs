//! Schemas as constant tables, which cost nothing at start-up.

use super::{Checker, Verdict};
use crate::key::Segment;
use crate::tree::Value;
use crate::{Message, ToMessage, Type, msg};

/// What a value must look like, and what is lost when it does not.
///
/// An invalid value removes the nearest enclosing node that has a [`Salvage`] mark. With none, it
/// voids the layer.
///
/// ```
/// use config_core::{Field, Salvage, Shape, Unknown, map};
///
/// static SCHEMA: Shape = Shape::object(
///     &[
///         Field::optional("port", &Shape::integer().between(1.0, 65535.0)),
///         Field::optional("theme", &Shape::one_of(&["dark", "light"]).salvage(Salvage::DropKey)),
///     ],
///     Unknown::Keep(&Shape::any()),
/// );
///
/// let checked = SCHEMA.check(&map! { "port" => 443, "theme" => "drak" });
/// assert_eq!(checked.value, Some(map! { "port" => 443 }));
/// assert_eq!(checked.faults[0].help.as_deref(), Some("did you mean \"dark\"?"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(crate) kind: Kind,
    pub(crate) salvage: Salvage,
    pub(crate) null_is_absent: bool,
    pub(crate) refine: Option<Refine>,
}

/// A check in code. It is given the shape it refines, and usually starts or ends with
/// [`Checker::plain`] on it.
pub type Refine = fn(&mut Checker, &Shape, &Value) -> Verdict;

/// The type of a [`Shape`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// Anything.
    Any,
    /// True or false.
    Bool,
    /// A finite number.
    #[non_exhaustive]
    Number {
        /// Whether it must be whole.
        whole: bool,
        /// The lower bound.
        min: f64,
        /// Whether the lower bound itself is refused.
        above_min: bool,
        /// The upper bound, itself allowed.
        max: f64,
    },
    /// Text.
    #[non_exhaustive]
    Text {
        /// The fewest characters.
        min_len: usize,
        /// A test of its form.
        form: Option<&'static Form>,
    },
    /// One of these words.
    OneOf(&'static [&'static str]),
    /// A list.
    #[non_exhaustive]
    List {
        /// The shape of each item.
        item: &'static Shape,
        /// The fewest items.
        min_len: usize,
    },
    /// A map with fixed fields, any number of free entries, or both.
    #[non_exhaustive]
    Object {
        /// The fixed fields.
        fields: &'static [Field],
        /// What becomes of other names.
        unknown: Unknown,
    },
    /// The first of these shapes that fits.
    #[non_exhaustive]
    AnyOf {
        /// The alternatives.
        shapes: &'static [&'static Shape],
        /// The field whose word picks the alternative.
        tag: Option<&'static str>,
    },
}

/// A form that text must have.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Form {
    /// The form in words, such as "a time like 09:30".
    pub description: &'static str,
    /// The same as a regular expression, for [`Shape::to_json_schema`].
    pub pattern: Option<&'static str>,
    pub(crate) test: fn(&str) -> bool,
}

impl Form {
    /// A form with its description and its test.
    pub const fn new(description: &'static str, test: fn(&str) -> bool) -> Self {
        Self { description, pattern: None, test }
    }

    /// Gives the regular expression that the test implements.
    #[must_use]
    pub const fn with_pattern(mut self, pattern: &'static str) -> Self {
        self.pattern = Some(pattern);
        self
    }

    /// Whether `text` has the form.
    pub fn admits(&self, text: &str) -> bool {
        (self.test)(text)
    }
}

/// A fixed field of an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: &'static str,
    /// Its shape.
    pub shape: &'static Shape,
    /// Whether it must be there.
    pub required: bool,
    pub(crate) description: Option<&'static str>,
    pub(crate) default: Option<fn() -> Value>,
}

impl Field {
    /// A field that may be left out.
    pub const fn optional(name: &'static str, shape: &'static Shape) -> Self {
        Self { name, shape, required: false, description: None, default: None }
    }

    /// A field that must be there.
    pub const fn required(name: &'static str, shape: &'static Shape) -> Self {
        Self { required: true, ..Self::optional(name, shape) }
    }

    /// Says what the field is for.
    #[must_use]
    pub const fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    /// Says what the program uses if the field is left out. This sets nothing.
    #[must_use]
    pub const fn defaults_to(self, default: fn() -> Value) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// What becomes of a name that is not one of an object's fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Unknown {
    /// It stays, and its value must have this shape.
    Keep(&'static Shape),
    /// It is removed, with a warning.
    Strip,
    /// It makes the object invalid.
    Deny,
}

/// What an invalid value at or below a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Salvage {
    /// The fault passes to the parent.
    None,
    /// The node is removed, at the cost of a key.
    DropKey,
    /// The node is removed, at the cost of an item.
    DropItem,
    /// The node is removed if its own type is wrong; a deeper fault passes to the parent.
    DropWrongType,
}

impl Shape {
    const fn of(kind: Kind) -> Self {
        Self { kind, salvage: Salvage::None, null_is_absent: false, refine: None }
    }

    /// Anything.
    pub const fn any() -> Self {
        Self::of(Kind::Any)
    }

    /// True or false.
    pub const fn boolean() -> Self {
        Self::of(Kind::Bool)
    }

    /// Any finite number.
    pub const fn number() -> Self {
        Self::of(Kind::Number { whole: false, min: f64::MIN, above_min: false, max: f64::MAX })
    }

    /// A whole number.
    pub const fn integer() -> Self {
        Self::of(Kind::Number { whole: true, min: f64::MIN, above_min: false, max: f64::MAX })
    }

    /// Text.
    pub const fn text() -> Self {
        Self::of(Kind::Text { min_len: 0, form: None })
    }

    /// Text of some form.
    pub const fn text_like(form: &'static Form) -> Self {
        Self::of(Kind::Text { min_len: 0, form: Some(form) })
    }

    /// One of these words.
    pub const fn one_of(words: &'static [&'static str]) -> Self {
        Self::of(Kind::OneOf(words))
    }

    /// A list.
    pub const fn list(item: &'static Shape) -> Self {
        Self::of(Kind::List { item, min_len: 0 })
    }

    /// A map with fixed fields.
    pub const fn object(fields: &'static [Field], unknown: Unknown) -> Self {
        Self::of(Kind::Object { fields, unknown })
    }

    /// A map with any names.
    pub const fn map(values: &'static Shape) -> Self {
        Self::object(&[], Unknown::Keep(values))
    }

    /// The first of these shapes that fits.
    pub const fn any_of(shapes: &'static [&'static Shape]) -> Self {
        Self::of(Kind::AnyOf { shapes, tag: None })
    }

    /// The object among `shapes` whose field `tag` allows the word that the value has there.
    pub const fn tagged(tag: &'static str, shapes: &'static [&'static Shape]) -> Self {
        Self::of(Kind::AnyOf { shapes, tag: Some(tag) })
    }

    /// Bounds a number, both ends included.
    #[must_use]
    pub const fn between(mut self, least: f64, most: f64) -> Self {
        if let Kind::Number { min, max, .. } = &mut self.kind {
            (*min, *max) = (least, most);
        }
        self
    }

    /// Refuses a number's lower bound itself.
    #[must_use]
    pub const fn above_min(mut self) -> Self {
        if let Kind::Number { above_min, .. } = &mut self.kind {
            *above_min = true;
        }
        self
    }

    /// Sets the fewest characters of text, or items of a list.
    #[must_use]
    pub const fn min_len(mut self, len: usize) -> Self {
        if let Kind::Text { min_len, .. } | Kind::List { min_len, .. } = &mut self.kind {
            *min_len = len;
        }
        self
    }

    /// Says what an invalid value here does.
    #[must_use]
    pub const fn salvage(mut self, salvage: Salvage) -> Self {
        self.salvage = salvage;
        self
    }

    /// Takes null to mean "not set".
    #[must_use]
    pub const fn null_is_absent(mut self) -> Self {
        self.null_is_absent = true;
        self
    }

    /// Puts a check in code in place of the plain one.
    #[must_use]
    pub const fn refined(mut self, refine: Refine) -> Self {
        self.refine = Some(refine);
        self
    }

    /// The type.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// The fixed fields of an object; none for anything else.
    pub fn fields(&self) -> &'static [Field] {
        if let Kind::Object { fields, .. } = self.kind { fields } else { &[] }
    }

    /// The shape of one fixed field.
    pub fn field(&self, name: &str) -> Option<&'static Shape> {
        self.fields().iter().find(|field| field.name == name).map(|field| field.shape)
    }

    /// The shape of what stands at `path`. Among alternatives, the first that has the key decides.
    pub fn at(&self, path: &[Segment]) -> Option<&Shape> {
        let Some((segment, rest)) = path.split_first() else { return Some(self) };
        match self.kind {
            Kind::List { item, .. } => segment.as_index().and_then(|_| item.at(rest)),
            Kind::Object { unknown, .. } => match (self.field(&segment.as_name()), unknown) {
                (Some(shape), _) | (None, Unknown::Keep(shape)) => shape.at(rest),
                _ => None,
            },
            Kind::AnyOf { shapes, .. } => shapes.iter().find_map(|shape| shape.at(path)),
            _ => None,
        }
    }

    /// What the shape asks for, in words.
    pub fn expectation(&self) -> Message {
        /// Bounds this wide are those of the number type, not of the setting.
        const UNBOUNDED: f64 = 9e15;
        match self.kind {
            Kind::Any => msg!("type.any", "any value"),
            Kind::Bool => msg!("type.true_or_false", "true or false"),
            Kind::Number { min, max, .. } if min == max => min.to_message(),
            Kind::Number { whole, min, above_min, max } => {
                let number = if whole {
                    msg!("type.whole", "a whole number")
                } else {
                    Type::Number.to_message()
                };
                let from = if above_min {
                    msg!("type.above", "{number} above {min}", number, min)
                } else {
                    msg!("type.at_least", "{number} of at least {min}", number, min)
                };
                match (min > -UNBOUNDED, max < UNBOUNDED) {
                    (true, true) => msg!("type.between", "{from} and at most {max}", from, max),
                    (true, false) => from,
                    (false, true) => msg!("type.at_most", "{number} of at most {max}", number, max),
                    (false, false) => number,
                }
            }
            Kind::Text { form: Some(form), .. } => form.description.into(),
            Kind::Text { min_len: 0, .. } => Type::Text.to_message(),
            Kind::Text { min_len: 1, .. } => msg!("type.filled", "text that is not empty"),
            Kind::Text { min_len, .. } => format!("text of at least {min_len} characters").into(),
            Kind::OneOf(words) => Message::either(words.iter().map(|word| format!("\"{word}\""))),
            Kind::List { min_len: 0, .. } => Type::List.to_message(),
            Kind::List { min_len, .. } => {
                msg!("type.long_list", "a list of {min_len} or more", min_len)
            }
            Kind::Object { .. } => Type::Map.to_message(),
            Kind::AnyOf { shapes, .. } => {
                Message::either(shapes.iter().map(|shape| shape.expectation()))
            }
        }
    }
}
