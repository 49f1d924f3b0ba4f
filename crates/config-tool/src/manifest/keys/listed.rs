//! The `[keys]` table: a short way to list an app's keys, their types and what each is for.

use std::sync::Arc;

use config_sources::message::Message;
use config_sources::schema::{KeyInfo, Schema};
use config_sources::tree::{Map, Type, View};
use config_sources::{Diagnostic, Error, KeyPath, Layer, Segment, Value, map, msg};

use super::costs::Costs;
use crate::codes;
use crate::manifest::text::Text;

/// The walks recurse once a level.
const MOST_LEVELS: usize = 32;
/// A guess compares a name with every known one, so only so many faults get one.
const MOST_GUESSES: usize = 100;

#[derive(Clone)]
pub(super) struct ListedKeys {
    root: Arc<Key>,
    costs: Costs,
}

/// One key, and those inside it.
#[derive(Default)]
struct Key {
    /// With no types and no words, anything fits.
    types: Vec<Kind>,
    words: Vec<String>,
    about: Option<String>,
    /// Whether no value fits.
    is_retired: bool,
    names: Vec<(String, Key)>,
    /// Each item, and each name that is not listed.
    others: Option<Box<Key>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    Count,
    Integer,
    Number,
    Text,
    List,
    Map,
}

/// Each kind with its name in a manifest and in JSON Schema, and its type.
const KINDS: [(Kind, &str, &str, Type); 7] = [
    (Kind::Boolean, "boolean", "boolean", Type::Bool),
    (Kind::Count, "count", "integer", Type::Number),
    (Kind::Integer, "integer", "integer", Type::Number),
    (Kind::Number, "number", "number", Type::Number),
    (Kind::Text, "text", "string", Type::Text),
    (Kind::List, "list", "array", Type::List),
    (Kind::Map, "map", "object", Type::Map),
];

impl Kind {
    fn admits(self, value: &Value) -> bool {
        match (self, value.view()) {
            (Self::Count, View::Integer(number)) => number >= 0,
            (Self::Count | Self::Integer, view) => matches!(view, View::Integer(_)),
            (Self::Text, View::Timestamp(_)) => true,
            _ => KINDS[self as usize].3 == value.kind(),
        }
    }

    fn expectation(self) -> Message {
        let number = msg!("type.whole", "a whole number");
        match self {
            Self::Count => msg!("type.at_least", "{number} of at least {min}", number, min = 0u32),
            Self::Integer => number,
            _ => (&KINDS[self as usize].3).into(),
        }
    }
}

impl Key {
    /// The key that is `written` at `at`: a line, or a table of the keys inside it.
    fn read(written: &Value, at: &KeyPath, text: &Text) -> Result<Self, Error> {
        let help = "write it like \"list of text: What it is for.\" or \"'on' | 'off' | boolean\"";
        if let Some(line) = written.as_str() {
            let (types, about) =
                line.split_once(": ").map_or((line, None), |it| (it.0, Some(it.1)));
            let key =
                Self::of(types, 0).ok_or_else(|| text.mistake(at, "this is not a type", help))?;
            return Ok(Self { about: about.map(str::to_owned), ..key });
        }
        if written.as_map().is_none() || at.len() > MOST_LEVELS {
            return Err(text.mistake(at, "expected a type, or a table of keys", help));
        }
        let mut key = match written.get("") {
            Some(own) => Self::read(own, &at.child(""), text)?,
            None => Self { types: vec![Kind::Map], ..Self::default() },
        };
        for (name, inner) in written.entries().filter(|(name, _)| !name.is_empty()) {
            let inner = Self::read(inner, &at.child(name), text)?;
            if name == "*" {
                key.others = Some(Box::new(inner));
            } else {
                key.names.push((name.to_owned(), inner));
            }
        }
        Ok(key)
    }

    fn of(types: &str, level: usize) -> Option<Self> {
        let mut key = Self { is_retired: types == "retired", ..Self::default() };
        for choice in
            types.split('|').map(str::trim).filter(|_| !["any", "retired"].contains(&types))
        {
            if let Some(word) = choice.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
                key.words.push(word.to_owned());
                continue;
            }
            let name = match choice.split_once(" of ") {
                Some((name @ ("list" | "map"), inner)) if level < MOST_LEVELS => {
                    key.others = Some(Box::new(Self::of(inner, level + 1)?));
                    name
                }
                _ => choice,
            };
            key.types.push(KINDS.iter().find(|kind| kind.1 == name)?.0);
        }
        Some(key)
    }

    fn inner(&self, segment: &Segment) -> Option<&Self> {
        let name = segment.as_name();
        let listed = self.names.iter().find(|(own, _)| *own == name);
        listed.map(|(_, key)| key).or(self.others.as_deref())
    }

    fn at(&self, path: &[Segment]) -> Option<&Self> {
        path.iter().try_fold(self, Self::inner)
    }

    fn is_complete(&self) -> bool {
        !self.names.is_empty() && self.others.is_none()
    }

    fn admits(&self, value: &Value) -> bool {
        self.types.is_empty() && self.words.is_empty() && !self.is_retired
            || self.types.iter().any(|kind| kind.admits(value))
            || value.as_str().is_some_and(|text| self.words.iter().any(|word| word == text))
    }

    /// What is wrong in `value`, which stands at `path`. No fault quotes a value.
    fn faults(&self, value: &Value, path: KeyPath) -> Vec<Diagnostic> {
        let (mut faults, depth) = (Vec::new(), path.len());
        value.descend(path, |path, node| {
            let guesses = faults.len() < MOST_GUESSES;
            match self.at(&path[depth..]) {
                Some(key) if key.admits(node) => {
                    return key.others.is_some() || !key.names.is_empty();
                }
                Some(key) => faults.push(key.mismatch(node).with_path(path.clone())),
                None => {
                    let inside = &path.parent()[depth..];
                    let (Some(parent), Some(map)) =
                        (self.at(inside), value.at(inside).and_then(Value::as_map))
                    else {
                        return false;
                    };
                    let name = path[path.len() - 1].as_name();
                    let known = parent.names.iter().map(|it| &*it.0).filter(|_| guesses);
                    let help = Message::typo(&name, known).unwrap_or_else(|| "remove it".into());
                    let fault = Diagnostic::error(
                        codes::UNKNOWN_FIELD,
                        msg!("invalid.field", "no such field"),
                    );
                    let origin = map.key_origin(&name).unwrap_or(node.origin());
                    faults.push(fault.with_help(help).with_path(path.clone()).at(origin));
                }
            }
            false
        });
        faults
    }

    fn mismatch(&self, value: &Value) -> Diagnostic {
        if self.is_retired {
            let fault = Diagnostic::error(codes::INVALID_VALUE, "this key may no longer be set");
            return fault
                .with_help(self.about.as_deref().unwrap_or("remove it"))
                .at(value.origin());
        }
        let words = self.words.iter().map(|word| format!("\"{word}\"").into());
        let expected =
            Message::either(words.chain(self.types.iter().map(|kind| kind.expectation())));
        let message = if self.info().admits(value) {
            msg!("invalid.expected", "expected {expected}", expected)
        } else {
            Message::mismatch(expected, value)
        };
        let typo =
            value.as_str().and_then(|word| Message::typo(word, self.words.iter().map(|it| &**it)));
        let help = typo.unwrap_or_else(|| msg!("help.correct", "correct the value, or remove it"));
        Diagnostic::error(codes::INVALID_VALUE, message).with_help(help).at(value.origin())
    }

    fn info(&self) -> KeyInfo<'_> {
        let mut info = KeyInfo::default();
        info.types = self.types.iter().map(|kind| KINDS[*kind as usize].3).collect();
        info.types.extend(self.words.first().map(|_| Type::Text));
        info.names = self.names.iter().map(|(name, _)| &**name).collect();
        info.complete = self.is_complete();
        info.choices = self.words.iter().map(|word| &**word).collect();
        info.description = self.about.as_deref();
        info
    }

    fn json_schema(&self) -> Value {
        let mut choices = Vec::from_iter(self.is_retired.then(|| map! { "not" => map! {} }));
        if !self.words.is_empty() {
            choices
                .push(map! { "enum" => self.words.iter().map(|word| &**word).collect::<Value>() });
        }
        for kind in &self.types {
            let mut choice = Map::new();
            choice.insert("type", KINDS[*kind as usize].2);
            if *kind == Kind::Count {
                choice.insert("minimum", 0);
            }
            if *kind == Kind::Map && !self.names.is_empty() {
                let names = self.names.iter().map(|(name, key)| (&**name, key.json_schema()));
                choice.insert("properties", names.collect::<Map>());
            }
            match (kind, &self.others) {
                (Kind::List, Some(item)) => drop(choice.insert("items", item.json_schema())),
                (Kind::Map, Some(entry)) => {
                    drop(choice.insert("additionalProperties", entry.json_schema()))
                }
                _ => {}
            }
            choices.push(choice.into());
        }
        let mut schema = match choices.len() {
            0 | 1 => choices.pop().unwrap_or_else(Value::empty_map),
            _ => map! { "anyOf" => choices },
        };
        if let Some(about) = &self.about {
            schema.set(&["description".into()], (&**about).into());
        }
        schema
    }
}

impl ListedKeys {
    /// `None` if the manifest lists none.
    pub(super) fn read(text: &Text, costs: &Costs) -> Result<Option<Self>, Error> {
        let at = KeyPath::dotted("keys");
        let Some(written) = text.at(&at) else { return Ok(None) };
        Ok(Some(Self { root: Arc::new(Key::read(written, &at, text)?), costs: costs.clone() }))
    }

    pub(super) fn faults(&self, settings: &Value) -> Vec<Diagnostic> {
        self.root.faults(settings, KeyPath::root())
    }
}

impl Schema for ListedKeys {
    fn describe(&self, key: &[Segment], _: Option<&Value>) -> Option<KeyInfo<'_>> {
        Some(self.root.at(key)?.info())
    }

    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        self.root.at(key).is_none_or(|own| own.faults(value, key.into()).is_empty())
    }

    fn check(&self, layer: &mut Layer) {
        let Some(settings) = layer.value_mut() else { return };
        if settings.count(Value::is_untyped) > 0 {
            read_text(settings, self, Value::is_untyped);
        }
        let faults = self.faults(settings);
        self.costs.charge(layer, faults);
    }

    fn json_schema(&self) -> Option<Value> {
        let mut schema = self.root.json_schema();
        schema.set(&["$schema".into()], "https://json-schema.org/draft/2020-12/schema".into());
        Some(schema)
    }
}

/// Makes each `wanted` text the number, `true` or `false` that it spells, if its key takes one.
pub(super) fn read_text(settings: &mut Value, schema: &dyn Schema, wanted: fn(&Value) -> bool) {
    settings.walk_mut(|key, node| {
        // Only text can be marked as a secret.
        let is_free = wanted(node) && (!node.is_marked_secret() || node.is_presumed_secret());
        let Some(text) = node.as_str().filter(|_| is_free) else { return };
        if let Some(typed) = spelt_by(text)
            && schema.describe(key, None).is_some_and(|info| info.types.contains(&typed.kind()))
        {
            node.rewrite(typed);
        }
    });
}

/// The number, `true` or `false` that `text` spells.
pub(super) fn spelt_by(text: &str) -> Option<Value> {
    let is_word = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    Value::untyped(text).settled(if is_word { Type::Bool } else { Type::Number })
}
