//! Holds settings against a type's JSON Schema. The schema finds what looks wrong and words it; the
//! type has the last word, since `deserialize_with` and its like are not in the schema.

use config_core::{Diagnostic, KeyPath, MAX_TYPED_DEPTH, Message, Segment, Type, Value, msg};

use super::declared::Declared;
use super::wants::{Want, Wants, expectation};
use crate::codes;
use crate::json_schema::{JsonSchema, Part};

/// What one walk of some settings finds.
#[derive(Default)]
pub(super) struct Findings {
    /// Values that are out of range, which only the schema knows.
    pub(super) faults: Vec<Diagnostic>,
    /// Values that the schema does not take, and that the type may.
    pub(super) suspects: Vec<Diagnostic>,
    /// Required keys that are not set.
    pub(super) missing: Vec<Diagnostic>,
    /// Text that the schema takes and the type may not, as it may not take any text for an address.
    pub(super) texts: Vec<KeyPath>,
    /// Untyped text, as what it is wanted as.
    pub(super) typed: Vec<(KeyPath, Value)>,
    /// Names that no field has, each with the field that is most like it.
    pub(super) unknown: Vec<(KeyPath, Option<String>)>,
    /// Aliases, each with its field's key.
    pub(super) aliases: Vec<(KeyPath, KeyPath)>,
}

/// Past this many unknown names, none is compared with every field.
const MOST_GUESSES: usize = 100;

pub(super) struct Walk<'s> {
    declared: &'s Declared,
    /// Whether these are merged settings. One layer may be short of keys and items.
    is_merged: bool,
    path: KeyPath,
    found: Findings,
}

impl<'s> Walk<'s> {
    pub(super) fn layer(declared: &'s Declared, key: &[Segment], value: &Value) -> Findings {
        Self { declared, is_merged: false, path: key.into(), found: Findings::default() }.run(value)
    }

    pub(super) fn merged(declared: &'s Declared, settings: &Value) -> Findings {
        Self { declared, is_merged: true, path: KeyPath::root(), found: Findings::default() }
            .run(settings)
    }

    fn run(mut self, value: &Value) -> Findings {
        self.visit(self.declared.schema.wants_at(&self.path), value);
        self.found
    }

    fn visit(&mut self, mut wants: Wants<'s>, value: &Value) {
        // A final pass may still expand this text. One character is much quicker to look for than two.
        let is_open = !self.is_merged
            && value.as_str().is_some_and(|text| text.contains('$') && text.contains("${"));
        if wants.is_empty() || is_open || self.path.len() > MAX_TYPED_DEPTH {
            return;
        }
        let typed = value.is_untyped().then(|| typed(&wants, value)).flatten();
        let read = typed.as_ref().unwrap_or(value);
        if !wants.iter().any(|want| want.admits(read)) {
            let suspect = self.mismatch(&wants, value);
            return self.found.suspects.push(suspect);
        }
        if wants.len() > 1 {
            wants.retain(|want| want.admits(read));
        }
        let may_grow = !self.is_merged && value.as_list().is_some();
        if !may_grow && !wants.iter().any(|want| want.is_in_range(read)) {
            let message =
                msg!("invalid.expected", "expected {expected}", expected = expectation(&wants));
            let fault = self.fault(codes::INVALID_VALUE, message, value);
            return self.found.faults.push(fault);
        }
        match typed {
            Some(typed) => self.found.typed.push((self.path.clone(), typed)),
            None if value.as_str().is_some() => self.found.texts.push(self.path.clone()),
            None if value.as_map().is_some() => self.map(wants, value),
            None => value.children().for_each(|(at, item)| self.child(&wants, at, item)),
        }
    }

    fn child(&mut self, wants: &[Want<'s>], segment: Segment, value: &Value) {
        let inner = self.declared.schema.wants_in(wants, &segment);
        self.path.push(segment);
        self.visit(inner, value);
        self.path.truncate(self.path.len() - 1);
    }

    fn map(&mut self, wants: Wants<'s>, map: &Value) {
        let wants = variants_of(wants, map);
        for (segment, value) in map.children() {
            let name = &*segment.as_name();
            if let Some(field) = self.declared.field_of(&wants, name) {
                self.found.aliases.push((self.path.child(name), self.path.child(field)));
            }
            if wants.iter().any(|want| want.knows(name)) {
                self.child(&wants, segment, value);
                continue;
            }
            let names = wants.iter().flat_map(Want::names);
            let may_guess = self.found.unknown.len() < MOST_GUESSES;
            let near = may_guess.then(|| config_core::closest(name, names)).flatten();
            self.found.unknown.push((self.path.child(name), near.map(str::to_owned)));
            if wants.iter().all(Want::denies_unknown) {
                let help = near.map_or("correct it, or remove it".into(), |near| {
                    Message::did_you_mean(format!("\"{near}\""))
                });
                let origin = map.as_map().and_then(|map| map.key_origin(name)).unwrap_or_default();
                let unknown = Diagnostic::error(codes::WRONG_TYPE, "no such key").with_help(help);
                self.found.suspects.push(unknown.with_path(self.path.child(name)).at(origin));
            }
        }
        let is_missing = |name: &&str| {
            map.get(name).is_none()
                && wants.iter().all(|want| want.required().any(|it| it == *name))
        };
        for name in wants[0].required().filter(|_| self.is_merged).filter(is_missing) {
            let missing = Diagnostic::error(codes::NOT_SET, msg!("not_set.message", "not set"));
            self.found.missing.push(
                missing.with_help("set it in one of the layers").with_path(self.path.child(name)),
            );
        }
    }

    fn mismatch(&self, wants: &[Want<'_>], value: &Value) -> Diagnostic {
        let (expected, words) = (expectation(wants), wants.iter().flat_map(Want::words));
        let message = if wants.iter().any(|want| want.takes(value.kind())) {
            msg!("invalid.expected", "expected {expected}", expected)
        } else {
            Message::mismatch(expected, value)
        };
        let fault = self.fault(codes::WRONG_TYPE, message, value);
        match value.as_str().and_then(|typed| Message::typo(typed, words.filter_map(Value::as_str)))
        {
            Some(help) => fault.with_help(help),
            None => fault,
        }
    }

    fn fault(&self, code: &'static str, message: Message, value: &Value) -> Diagnostic {
        let help = msg!("help.correct", "correct the value, or remove it");
        Diagnostic::error(code, message)
            .with_help(help)
            .with_path(self.path.clone())
            .at(value.origin())
    }
}

/// Those of `wants` that `map` could be: by its tag and, where that leaves a choice, by its names.
pub(super) fn variants_of<'s>(mut wants: Wants<'s>, map: &Value) -> Wants<'s> {
    let tests: [&dyn Fn(&Want<'_>) -> bool; 3] =
        [&|want| want.takes(Type::Map), &|want| want.has_tag_of(map), &|want| {
            map.entries().all(|(name, _)| want.knows(name))
        }];
    for test in tests {
        if wants.len() > 1 && wants.iter().any(test) {
            wants.retain(|want| test(want));
        }
    }
    wants
}

/// The names of the variant that the map `lower` has and `higher` has not, if the map at `key` has
/// fields besides.
pub(super) fn flattened_names<'s>(
    schema: &'s JsonSchema,
    key: &[Segment],
    lower: &Value,
    higher: &Value,
) -> Option<Vec<&'s str>> {
    let parts_of = |map| {
        let wants = variants_of(schema.wants_at(key), map);
        Vec::from_iter(wants.iter().flat_map(|want| want.parts().iter().copied()))
    };
    let lacks = |parts: &[&Part], part: &Part| !parts.iter().any(|&it| std::ptr::eq(it, part));
    let (old, new) = (parts_of(lower), parts_of(higher));
    let mut gone = Vec::from_iter(old.iter().copied().filter(|part| lacks(&new, part)));
    // Two variants may hold the same struct, which then goes with each.
    let mut done = 0;
    while let Some(&part) = gone.get(done) {
        for &inner in part.all.iter().chain(part.alternatives.iter().flatten()) {
            let inner = &schema.parts[inner];
            gone.extend(lacks(&gone, inner).then_some(inner));
        }
        done += 1;
    }
    let stays = |part: &&Part| lacks(&gone, part) && !part.properties.is_empty();
    old.iter().any(stays).then(|| gone.iter().flat_map(|part| part.properties.keys()).collect())
}

/// Untyped text as the number or boolean that is wanted. Where text would do too, it must lose
/// nothing by that, as `007` and `on` would.
fn typed(wants: &[Want<'_>], text: &Value) -> Option<Value> {
    let says_type = |want: &&Want<'_>| !want.takes(Type::Map);
    let is_wanted = |value: &Value| wants.iter().filter(says_type).any(|want| want.admits(value));
    let digits = text.as_str().and_then(|it| it.trim().parse::<u128>().ok());
    let number = digits.map(|it| Value::from_digits(&it.to_string()).with_origin(text.origin()));
    let readings = [number.or_else(|| text.settled(Type::Number)), text.settled(Type::Bool)];
    let may_stay = wants.iter().any(|want| want.admits(text));
    let mut readings = readings.into_iter().flatten().filter(is_wanted);
    let is_in_range =
        |value: &Value| wants.iter().any(|want| want.admits(value) && want.is_in_range(value));
    readings
        .find(|value| !may_stay || is_in_range(value) && text.as_str() == Some(&value.to_json()))
}
