//! What a type's JSON Schema wants of one value, as a list of alternatives.

use config_core::{Message, Segment, Type, Value, msg};
use smallvec::smallvec;

use crate::json_schema::{Bound, Few, JsonSchema, Part};

/// Several flattened enums multiply. Past this, and in a schema that refers to itself, nothing is wanted.
const MOST_ALTERNATIVES: usize = 1024;
const MOST_REFERENCES: usize = 32;

/// One alternative: the parts that must all fit. With none, anything does.
#[derive(Clone, Default)]
pub(super) struct Want<'s>(Few<&'s Part>);

/// The alternatives, of which one must fit.
pub(super) type Wants<'s> = Few<Want<'s>>;

impl PartialEq for Want<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().copied().map(std::ptr::from_ref).eq(other
            .0
            .iter()
            .copied()
            .map(std::ptr::from_ref))
    }
}

impl JsonSchema {
    /// The alternatives that fit all of the parts at `positions`.
    pub(super) fn wants(&self, positions: &[usize]) -> Wants<'_> {
        self.wants_within(positions, MOST_REFERENCES).unwrap_or_else(|| smallvec![Want::default()])
    }

    fn wants_within(&self, positions: &[usize], depth: usize) -> Option<Wants<'_>> {
        let mut wants: Wants<'_> = smallvec![Want::default()];
        for part in positions.iter().map(|&position| &self.parts[position]) {
            wants.iter_mut().for_each(|want| want.0.push(part));
            if !part.all.is_empty() {
                wants = both(&wants, &self.wants_within(&part.all, depth.checked_sub(1)?)?)?;
            }
            for group in part.alternatives.iter().filter(|group| !group.is_empty()) {
                let mut any = Wants::new();
                for &one in group {
                    any.extend(self.wants_within(&[one], depth.checked_sub(1)?)?);
                }
                wants = both(&wants, &any)?;
            }
        }
        Some(wants)
    }

    /// The alternatives for the child at `segment` of a value that is one of `wants`.
    pub(super) fn wants_in(&self, wants: &[Want<'_>], segment: &Segment) -> Wants<'_> {
        if let [want] = wants {
            let positions = want.child(segment);
            return if positions.is_empty() { Wants::new() } else { self.wants(&positions) };
        }
        let mut children = Vec::from_iter(wants.iter().map(|want| want.child(segment)));
        children.retain(|positions| !positions.is_empty());
        children.dedup();
        children.iter().flat_map(|positions| self.wants(positions)).collect()
    }

    pub(super) fn wants_at(&self, key: &[Segment]) -> Wants<'_> {
        key.iter().fold(self.wants(&[0]), |wants, segment| self.wants_in(&wants, segment))
    }
}

fn both<'s>(first: &[Want<'s>], second: &[Want<'s>]) -> Option<Wants<'s>> {
    let pairs = first
        .iter()
        .flat_map(|a| second.iter().map(|b| Want(a.0.iter().chain(&b.0).copied().collect())));
    (first.len() * second.len() <= MOST_ALTERNATIVES).then(|| pairs.collect())
}

impl<'s> Want<'s> {
    fn bound(&self, keyword: Bound) -> impl Iterator<Item = &'s Value> {
        let bounds = self.0.iter().flat_map(|part| &part.bounds);
        bounds.filter(move |(own, _)| *own == keyword).map(|(_, bound)| bound)
    }

    pub(super) fn parts(&self) -> &[&'s Part] {
        &self.0
    }

    /// The positions of the parts that speak of a child.
    pub(super) fn child(&self, segment: &Segment) -> Few<usize> {
        let parts = self.0.iter();
        if let Segment::Index(at) = segment {
            return parts
                .filter_map(|part| part.first_items.get(*at).copied().or(part.items))
                .collect();
        }
        let name = segment.as_name();
        let mut fixed = Few::new();
        for position in parts.clone().filter_map(|part| part.property(&name)) {
            fixed.push(position);
        }
        if fixed.is_empty() {
            parts.flat_map(|part| part.others.iter().copied()).collect()
        } else {
            fixed
        }
    }

    /// Its fixed names.
    pub(super) fn names(&self) -> impl Iterator<Item = &'s str> {
        self.0.iter().flat_map(|part| part.names())
    }

    pub(super) fn required(&self) -> impl Iterator<Item = &'s str> {
        self.0.iter().flat_map(|part| part.required.items()).filter_map(Value::as_str)
    }

    pub(super) fn default_value(&self) -> Option<&'s Value> {
        self.0.iter().find_map(|part| part.default.as_ref())
    }

    /// Whether it takes names besides its fixed ones, as a map does and a struct does not.
    pub(super) fn is_open(&self) -> bool {
        self.names().next().is_none() && !self.denies_unknown()
            || self.0.iter().any(|part| part.is_open == Some(true) || !part.others.is_empty())
    }

    pub(super) fn denies_unknown(&self) -> bool {
        self.0.iter().any(|part| part.is_open == Some(false))
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.0.iter().any(|part| part.properties.contains(name)) || self.is_open()
    }

    /// The fields that have one fixed word, each with that word.
    pub(super) fn tags(&self) -> impl Iterator<Item = (&'s str, &'s Value)> {
        self.0.iter().flat_map(|part| &part.tags).map(|(name, word)| (name.as_str(), word))
    }

    /// Whether a map with these entries could be this variant, judged by its tag.
    pub(super) fn has_tag_of(&self, map: &Value) -> bool {
        self.tags().all(|(name, word)| map.get(name).is_none_or(|found| found == word))
    }

    pub(super) fn takes(&self, kind: Type) -> bool {
        let kind = if kind == Type::Timestamp { Type::Text } else { kind };
        self.0.iter().all(|part| part.types.is_empty() || part.types.contains(&kind))
    }

    fn is_whole(&self) -> bool {
        self.0.iter().any(|part| part.is_whole)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'s Value> {
        self.0.iter().flat_map(|part| &part.words)
    }

    /// Whether a value is of the right type and, if only some are allowed, one of those.
    pub(super) fn admits(&self, value: &Value) -> bool {
        self.takes(value.kind())
            && !(self.is_whole() && matches!(value.view(), config_core::View::Float(_)))
            && (self.words().next().is_none() || self.words().any(|word| word == value))
    }

    fn bounds(&self, least: Bound, most: Bound) -> (Option<&'s Value>, Option<&'s Value>) {
        let order = |a: &&Value, b: &&Value| number(a).total_cmp(&number(b));
        (self.bound(least).max_by(order), self.bound(most).min_by(order))
    }

    /// Whether a number, or the length of a text or a list, is within bounds.
    pub(super) fn is_in_range(&self, value: &Value) -> bool {
        if self.0.iter().all(|part| part.bounds.is_empty()) {
            return true;
        }
        let within = |size: f64, (least, most): (Option<&Value>, Option<&Value>)| {
            least.is_none_or(|it| size >= number(it)) && most.is_none_or(|it| size <= number(it))
        };
        match (value.as_f64(), value.as_str(), value.as_list()) {
            (Some(size), ..) => {
                within(size, self.bounds(Bound::Minimum, Bound::Maximum))
                    && self.bound(Bound::ExclusiveMinimum).all(|it| size > number(it))
                    && self.bound(Bound::ExclusiveMaximum).all(|it| size < number(it))
            }
            (_, Some(text), _) => {
                within(text.chars().count() as f64, self.bounds(Bound::MinLength, Bound::MaxLength))
            }
            (.., Some(items)) => {
                within(items.len() as f64, self.bounds(Bound::MinItems, Bound::MaxItems))
            }
            _ => true,
        }
    }

    /// What it asks for, in words.
    fn expectations(&self) -> Vec<Message> {
        if self.words().next().is_some() {
            return self
                .words()
                .filter(|word| !word.is_null())
                .map(|word| word.to_json().into())
                .collect();
        }
        let limited = |what: Message, least, most, unit: &str| -> Message {
            let (least, most) = self.bounds(least, most);
            match (least.map(Value::to_json), most.map(Value::to_json)) {
                (Some(least), Some(most)) if unit.is_empty() => {
                    format!("{what} from {least} to {most}").into()
                }
                (Some(least), Some(most)) => format!("{what} of {least} to {most}{unit}").into(),
                (Some(least), None) => format!("{what} of at least {least}{unit}").into(),
                (None, Some(most)) => format!("{what} of at most {most}{unit}").into(),
                (None, None) => what,
            }
        };
        let kinds = [Type::Bool, Type::Number, Type::Text, Type::List, Type::Map];
        let expected = |kind: Type| match kind {
            Type::Bool => msg!("type.true_or_false", "true or false"),
            Type::Number if self.is_whole() => {
                limited(msg!("type.whole", "a whole number"), Bound::Minimum, Bound::Maximum, "")
            }
            Type::Number => limited(kind.to_string().into(), Bound::Minimum, Bound::Maximum, ""),
            Type::Text => {
                limited(kind.to_string().into(), Bound::MinLength, Bound::MaxLength, " characters")
            }
            Type::List => {
                limited(kind.to_string().into(), Bound::MinItems, Bound::MaxItems, " items")
            }
            _ => match Vec::from_iter(self.names())[..] {
                [name] if self.denies_unknown() => format!("a map with \"{name}\"").into(),
                _ => kind.to_string().into(),
            },
        };
        kinds.into_iter().filter(|&kind| self.takes(kind)).map(expected).collect()
    }
}

/// What any of `wants` asks for, in words.
pub(super) fn expectation(wants: &[Want<'_>]) -> Message {
    Message::either(wants.iter().flat_map(Want::expectations))
}

fn number(bound: &Value) -> f64 {
    bound.as_f64().unwrap_or(f64::NAN)
}
