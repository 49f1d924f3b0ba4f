//! Checks a value against a shape, and salvages what the shape's marks allow. A valid value is
//! neither copied nor given a path.

use super::{Field, Kind, Salvage, Shape, Unknown};
use crate::diagnostic::Tally;
use crate::diagnostic::{Cost, Diagnostic, Severity};
use crate::key::Segment;
use crate::message::Message;
use crate::snapshot::Layer;
use crate::tree::{Type, Value, View};
use crate::{codes, msg};

/// What a check makes of one value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It stays as it is.
    Keep,
    /// It becomes this.
    Replace(Value),
    /// It is removed, and its parent stays valid.
    Remove,
    /// It is invalid, and a fault has been recorded.
    Invalid,
}

impl Verdict {
    /// What is left of `original`.
    pub fn applied_to<'a>(&'a self, original: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Keep => Some(original),
            Self::Replace(value) => Some(value),
            Self::Remove | Self::Invalid => None,
        }
    }
}

/// The result of [`Shape::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// What is left, or `None` if the value is lost whole.
    pub value: Option<Value>,
    /// Every fault, with keys counted from the value. One that nothing salvaged costs the file.
    pub faults: Vec<Diagnostic>,
}

impl Shape {
    /// Checks a value.
    pub fn check(&self, value: &Value) -> Checked {
        let mut checker = Checker::default();
        let verdict = checker.check(self, value);
        for fault in checker.faults.iter_mut().filter(|fault| fault.cost.is_none()) {
            (fault.cost, fault.severity) = (Some(Cost::File), Severity::Error);
        }
        Checked { value: verdict.applied_to(value).cloned(), faults: checker.faults }
    }

    /// Checks a layer: removes what is salvaged, reports every fault, and voids the layer if one
    /// costs the file.
    pub fn apply(&self, layer: &mut Layer) {
        let Some(value) = layer.value_mut() else { return };
        let checked = self.check(value);
        if let Some(kept) = checked.value {
            *value = kept;
        }
        for fault in checked.faults {
            layer.report(fault);
        }
    }

    /// Whether the value's outer type is one that the shape can take.
    #[inline]
    pub fn admits_type(&self, value: &Value) -> bool {
        match self.kind {
            Kind::Any => true,
            Kind::Bool => value.as_bool().is_some(),
            Kind::Number { .. } => value.as_f64().is_some(),
            Kind::Text { .. } | Kind::OneOf(_) => value.as_str().is_some(),
            Kind::List { .. } => value.as_list().is_some(),
            Kind::Object { .. } => value.as_map().is_some(),
            Kind::AnyOf { shapes, .. } => shapes.iter().any(|shape| shape.admits_type(value)),
        }
    }

    /// The words that this object allows in its field `tag`.
    pub fn tag_words(&self, tag: &str) -> &'static [&'static str] {
        match self.field(tag) {
            Some(Shape { kind: Kind::OneOf(words), .. }) => words,
            _ => &[],
        }
    }
}

/// The state of one check, as a [`Refine`](crate::Refine) function sees it.
#[derive(Debug, Default)]
pub struct Checker {
    faults: Vec<Diagnostic>,
}

impl Checker {
    /// Checks `value` against all of `shape`: its refinement and its salvage mark too.
    #[inline]
    pub fn check(&mut self, shape: &Shape, value: &Value) -> Verdict {
        if shape.null_is_absent && value.is_null() {
            return Verdict::Remove;
        }
        let mark = self.faults.len();
        let verdict = match shape.refine {
            Some(refine) => refine(self, shape, value),
            None => self.plain(shape, value),
        };
        if !matches!(verdict, Verdict::Invalid) {
            return verdict;
        }
        match shape.salvage {
            Salvage::DropItem => self.salvage(mark, Cost::Item),
            Salvage::DropKey => self.salvage(mark, Cost::Key),
            Salvage::DropWrongType if !shape.admits_type(value) => self.salvage(mark, Cost::Key),
            _ => Verdict::Invalid,
        }
    }

    /// Checks `value` against the type of `shape`, without its own refinement or salvage mark.
    pub fn plain(&mut self, shape: &Shape, value: &Value) -> Verdict {
        let fits = match (&shape.kind, value.view()) {
            (Kind::Any, _) | (Kind::Bool, View::Bool(_)) => true,
            (Kind::Text { min_len, form }, View::Text(text)) => {
                (*min_len == 0 || text.chars().nth(min_len - 1).is_some())
                    && form.is_none_or(|form| form.admits(text))
            }
            (Kind::OneOf(words), View::Text(text)) => words.contains(&text),
            (Kind::Bool | Kind::Number { .. }, _) if value.is_untyped() => {
                return self.settle(shape, value);
            }
            (&Kind::Number { whole, min, above_min, max }, _) => value.as_f64().is_some_and(|n| {
                (!whole || n.fract() == 0.0) && (n > min || n == min && !above_min) && n <= max
            }),
            (Kind::List { item, min_len }, View::List(items)) if items.len() >= *min_len => {
                return self.items(value, |checker, value| checker.check(item, value));
            }
            (Kind::Object { fields, unknown }, View::Map(_)) => {
                return self.object(fields, *unknown, value);
            }
            (Kind::AnyOf { shapes, tag: Some(tag) }, View::Map(_)) => {
                return self.tagged(shapes, tag, value);
            }
            (Kind::AnyOf { shapes, tag: None }, _) => return self.any_of(shape, shapes, value),
            _ => false,
        };
        if fits { Verdict::Keep } else { self.mismatch(shape, value) }
    }

    /// Gives text from the environment the type that the shape asks for.
    fn settle(&mut self, shape: &Shape, value: &Value) -> Verdict {
        let wanted = if matches!(shape.kind, Kind::Bool) { Type::Bool } else { Type::Number };
        match value.settled(wanted) {
            Some(typed) if self.plain(shape, &typed) == Verdict::Keep => Verdict::Replace(typed),
            Some(_) => Verdict::Invalid,
            None => self.mismatch(shape, value),
        }
    }

    /// Records a fault of `value`, whose message must not quote it, and returns
    /// [`Invalid`](Verdict::Invalid).
    #[cold]
    pub fn fault(&mut self, value: &Value, message: impl Into<Message>) -> Verdict {
        self.report(Diagnostic::warning(codes::INVALID_VALUE, message).at(value.origin()))
    }

    /// Records a diagnostic. One with a cost [removes](Verdict::Remove) the value; one without makes
    /// it [invalid](Verdict::Invalid).
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) -> Verdict {
        let verdict = if diagnostic.cost.is_some() { Verdict::Remove } else { Verdict::Invalid };
        self.faults.push(diagnostic);
        verdict
    }

    /// The faults so far. Their number is a mark for [`salvage`](Self::salvage).
    pub fn faults(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.faults
    }

    /// Settles the faults since `mark` at `cost`, and returns [`Remove`](Verdict::Remove).
    #[cold]
    pub fn salvage(&mut self, mark: usize, cost: Cost) -> Verdict {
        for fault in &mut self.faults[mark..] {
            fault.cost.get_or_insert(cost);
        }
        Verdict::Remove
    }

    /// Runs `check` on a child, and puts the child's segment before the key of each new fault.
    #[inline]
    pub fn within(
        &mut self,
        segment: impl Into<Segment>,
        check: impl FnOnce(&mut Self) -> Verdict,
    ) -> Verdict {
        let mark = self.faults.len();
        let verdict = check(self);
        if self.faults.len() > mark {
            let segment = segment.into();
            for fault in &mut self.faults[mark..] {
                fault.path.prepend(segment.clone());
            }
        }
        verdict
    }

    /// Like [`within`](Self::within), for one of many children. Faults that a layer would not list are dropped.
    #[inline]
    fn among(
        &mut self,
        tally: &mut Tally,
        segment: impl Into<Segment>,
        check: impl FnOnce(&mut Self) -> Verdict,
    ) -> Verdict {
        let mark = self.faults.len();
        let verdict = self.within(segment, check);
        if self.faults.len() > mark {
            self.faults
                .extract_if(mark.., |fault| tally.count(fault) > Tally::MOST + 1)
                .for_each(drop);
        }
        verdict
    }

    /// Judges each item of a list, and returns the verdict on the list.
    #[inline]
    pub fn items(
        &mut self,
        list: &Value,
        mut judge: impl FnMut(&mut Self, &Value) -> Verdict,
    ) -> Verdict {
        let (mut changes, mut tally) = (Vec::new(), Tally::default());
        for (index, item) in list.items().iter().enumerate() {
            match self.among(&mut tally, index, |checker| judge(checker, item)) {
                Verdict::Keep => {}
                verdict => changes.push((index, verdict)),
            }
        }
        amend(list, changes)
    }

    /// Judges each entry of a map, and returns the verdict on the map.
    #[inline]
    pub fn entries(
        &mut self,
        map: &Value,
        mut judge: impl FnMut(&mut Self, &str, &Value) -> Verdict,
    ) -> Verdict {
        let (mut changes, mut tally) = (Vec::new(), Tally::default());
        for (index, entry) in map.as_map().map_or(&[][..], |map| &map.entries).iter().enumerate() {
            let name = entry.name.as_str();
            match self.among(&mut tally, name, |checker| judge(checker, name, &entry.value)) {
                Verdict::Keep => {}
                verdict => changes.push((index, verdict)),
            }
        }
        amend(map, changes)
    }

    fn object(&mut self, fields: &[Field], unknown: Unknown, object: &Value) -> Verdict {
        let mut verdict = self.entries(object, |checker, name, value| {
            match (fields.iter().find(|field| field.name == name), unknown) {
                (Some(&Field { shape, .. }), _) | (None, Unknown::Keep(shape)) => {
                    checker.check(shape, value)
                }
                (None, _) => checker.unknown_field(fields, unknown, object, name),
            }
        });
        for field in
            fields.iter().filter(|field| field.required && object.get(field.name).is_none())
        {
            let (name, expected) = (field.name, field.shape.expectation());
            let help =
                msg!("invalid.required_help", "add \"{name}\" with {expected}", name, expected);
            let missing = Diagnostic::warning(
                codes::MISSING_FIELD,
                msg!("invalid.required", "this field is required"),
            )
            .with_help(help);
            verdict =
                self.within(field.name, |checker| checker.report(missing.at(object.origin())));
        }
        verdict
    }

    #[cold]
    fn unknown_field(
        &mut self,
        fields: &[Field],
        unknown: Unknown,
        object: &Value,
        name: &str,
    ) -> Verdict {
        let names = || fields.iter().map(|field| field.name);
        let help = Message::typo(name, names()).unwrap_or_else(|| {
            let list = names().collect::<Vec<_>>().join(", ");
            msg!("invalid.field_help", "remove it; the fields here are {list}", list)
        });
        let origin = object.as_map().and_then(|map| map.key_origin(name)).unwrap_or_default();
        let mut fault =
            Diagnostic::warning(codes::UNKNOWN_FIELD, msg!("invalid.field", "no such field"))
                .with_help(help)
                .at(origin);
        fault.cost = matches!(unknown, Unknown::Strip).then_some(Cost::Key);
        self.report(fault)
    }

    fn tagged(&mut self, shapes: &[&Shape], tag: &str, object: &Value) -> Verdict {
        let word = object.get(tag).and_then(Value::as_str);
        let picked =
            |shape: &&&Shape| word.is_some_and(|word| shape.tag_words(tag).contains(&word));
        if let Some(shape) = shapes.iter().find(picked) {
            return self.check(shape, object);
        }
        let words = || shapes.iter().flat_map(|shape| shape.tag_words(tag)).copied();
        let expected = Message::either(words().map(|word| format!("\"{word}\"")));
        let mut fault = match object.get(tag) {
            Some(value) => {
                let message = msg!("invalid.expected", "expected {expected}", expected);
                Diagnostic::warning(codes::INVALID_VALUE, message).at(value.origin())
            }
            None => Diagnostic::warning(
                codes::MISSING_FIELD,
                msg!("invalid.required", "this field is required"),
            )
            .at(object.origin()),
        };
        fault.help = word.and_then(|word| Message::typo(word, words()));
        fault.help.get_or_insert_with(|| {
            msg!("help.set_tag", "set \"{tag}\" to {expected}", tag, expected)
        });
        self.within(tag, |checker| checker.report(fault))
    }

    fn any_of(&mut self, union: &Shape, shapes: &[&Shape], value: &Value) -> Verdict {
        let mark = self.faults.len();
        let mut plausible =
            shapes.iter().filter(|shape| shape.admits_type(value) || value.is_untyped());
        let (mut next, mut tried) = (plausible.next(), 0);
        while let Some(shape) = next {
            let verdict = self.check(shape, value);
            (next, tried) = (plausible.next(), tried + 1);
            // The faults inside the only container that could be meant are worth keeping.
            if !matches!(verdict, Verdict::Invalid)
                || tried == 1 && next.is_none() && value.is_container()
            {
                return verdict;
            }
            self.faults.truncate(mark);
        }
        self.mismatch(union, value)
    }

    #[cold]
    fn mismatch(&mut self, shape: &Shape, value: &Value) -> Verdict {
        let expected = shape.expectation();
        let message = if shape.admits_type(value) {
            msg!("invalid.expected", "expected {expected}", expected)
        } else {
            Message::mismatch(expected, value)
        };
        let unquote = || Some(msg!("help.unquote", "remove the quotes"));
        let help = match (shape.kind, value.as_str()) {
            (Kind::OneOf(words), Some(word)) => Message::typo(word, words.iter().copied()),
            (Kind::Bool, Some("true" | "false")) => unquote(),
            (Kind::Number { .. }, Some(text)) if text.parse::<f64>().is_ok() => unquote(),
            (Kind::List { .. }, Some(_)) => Some(msg!("help.list", "put it in a list: [ … ]")),
            _ if value.is_null() => {
                Some(msg!("help.null", "null does not unset a key; remove the key"))
            }
            _ => None,
        };
        let help = help.unwrap_or_else(|| msg!("help.correct", "correct the value, or remove it"));
        self.report(
            Diagnostic::warning(codes::INVALID_VALUE, message).with_help(help).at(value.origin()),
        )
    }
}

/// The verdict on a container, given those on its children that are not `Keep`.
#[inline]
fn amend(container: &Value, changes: Vec<(usize, Verdict)>) -> Verdict {
    if changes.is_empty() {
        return Verdict::Keep;
    }
    if changes.iter().any(|(_, verdict)| matches!(verdict, Verdict::Invalid)) {
        return Verdict::Invalid;
    }
    let mut changes = changes.into_iter().peekable();
    let mut indexes = 0..;
    let mut keep = |child: &mut Value| {
        let index = indexes.next();
        match changes.next_if(|change| Some(change.0) == index) {
            Some((_, Verdict::Replace(value))) => {
                *child = value;
                true
            }
            change => change.is_none(),
        }
    };
    let mut amended = container.clone();
    if let Some(map) = amended.as_map_mut() {
        map.retain(|_, child| keep(child));
    } else if let Some(items) = amended.as_list_mut() {
        items.retain_mut(keep);
    }
    Verdict::Replace(amended)
}
