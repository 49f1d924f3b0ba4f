//! The names and values that the schema allows at the cursor.

use std::collections::BTreeSet;

use config_core::{KeyInfo, KeyPath, Layer, Schema, Segment, Type, Value, map, printable};
use config_sources::format::spell_name;
use lsp_types::{self as lsp, CompletionItemKind as Kind, Position};

use super::cursor::{Cursor, Slot, Syntax, cursor, unquoted};
use super::project::{File, before_index, load};
use crate::render::table::brief;

/// A name that no app has.
const PROBE: &str = "__probe__";

/// One thing to offer.
struct Offer {
    label: String,
    written: String,
    kind: Kind,
    description: Option<String>,
    default: Option<Value>,
}

pub(super) fn complete(file: &File<'_>, at: Position) -> Option<Vec<lsp::CompletionItem>> {
    let (syntax, text) = (Syntax::of(file)?, &file.buffer.text);
    let cursor = cursor(syntax, text.as_str(), text.offset(at))?;
    let (before, rest) = text.as_str().split_at(cursor.word.start);
    let (word, after) = rest.split_at(cursor.word.len());
    let is_assigned = after.trim_start_matches([' ', '\t']).starts_with([':', '=', '.']);
    // An app without a schema still shows its keys in its defaults.
    let lowest = file.checked.snapshot.as_ref().and_then(|snapshot| snapshot.layers().first());
    let defaults = lowest.filter(|layer| layer.name() == "defaults").and_then(Layer::value);
    let typing = Typing { file, syntax, word, is_assigned, defaults };
    let offers = match syntax {
        Syntax::Dotenv => typing.variables(&cursor),
        _ => typing.settings(&cursor)?,
    };
    // An editor matches what is typed from the start of the word, its quote included.
    let quote = word.get(..1).filter(|first| "\"'".contains(first)).unwrap_or_default();
    let gap = if syntax == Syntax::Yaml && before.ends_with([':', '-']) { " " } else { "" };
    let range = text.range(cursor.word);
    let item = |offer: Offer| lsp::CompletionItem {
        filter_text: Some(format!("{quote}{}", offer.label)),
        label: printable(&offer.label).into_owned(),
        kind: Some(offer.kind),
        detail: offer
            .default
            .map(|it| t!("explain.default", "default: {value}", value = brief(&it))),
        documentation: offer.description.map(lsp::Documentation::String),
        text_edit: Some(lsp::TextEdit::new(range, format!("{gap}{}", offer.written)).into()),
        ..Default::default()
    };
    Some(offers.into_iter().map(item).collect())
}

struct Typing<'f> {
    file: &'f File<'f>,
    syntax: Syntax,
    word: &'f str,
    /// Whether what parts a name from its value already follows the word.
    is_assigned: bool,
    defaults: Option<&'f Value>,
}

impl<'f> Typing<'f> {
    fn settings(&self, cursor: &Cursor) -> Option<Vec<Offer>> {
        let key = self.key(&cursor.path)?;
        let mut offers = Vec::new();
        if cursor.slot != Slot::Value {
            offers.extend(self.names(&key, cursor.slot));
        }
        if matches!(cursor.slot, Slot::Value | Slot::Item) {
            offers.extend(self.values(&key));
        }
        Some(offers)
    }

    /// The app's key for a path of the file; `None` outside the table that the app reads. A source
    /// does not say which that is, so it is given a file with one name there, to see where that lands.
    fn key(&self, path: &KeyPath) -> Option<KeyPath> {
        let count = before_index(path).len();
        let names = path[..count].iter().map(Segment::as_name).chain([PROBE.into()]);
        let text = if self.syntax == Syntax::Toml {
            Vec::from_iter(names.map(|name| Value::from(&*name).to_json())).join(".") + " = 1"
        } else {
            let mut root = map! {};
            root.set(&KeyPath::from(&path[..count]).child(PROBE), 1.into());
            root.to_json()
        };
        let place = self.file.layers().first()?.file()?;
        let host = self.file.checked.host.clone().with_file(place, Some(text.into()));
        let Some(snapshot) = load(self.file.tool, &host) else { return Some(path.clone()) };
        let layers = snapshot.sources().filter(|layer| layer.file() == Some(place));
        let mut found = None;
        for root in layers.filter_map(|layer| layer.raw()) {
            root.walk(|key, value| {
                if value.get(PROBE).is_some() {
                    found = Some(key.join(&path[count..]));
                }
            });
        }
        found
    }

    fn written(&self) -> Option<&'f Value> {
        self.file.layers().last()?.raw()
    }

    /// What the schema says of `key`. Which variant of a tagged map is meant is known only outside
    /// lists, and only if its tag can be read.
    fn describe(&self, key: &KeyPath) -> Option<KeyInfo<'f>> {
        let app = self.file.tool.app();
        let key = app.rules().canonical(key);
        let has_index = before_index(&key).len() < key.len();
        let chosen = app.schemas().describe(&key, self.written().filter(|_| !has_index));
        let declared =
            chosen.filter(|it| !it.types.is_empty()).or_else(|| app.schemas().describe(&key, None));
        let sampled = self.defaults.and_then(|defaults| defaults.describe(&key, None));
        declared.into_iter().chain(sampled).reduce(KeyInfo::or)
    }

    /// A secret's default is left out.
    fn default(&self, key: &KeyPath, known: &KeyInfo<'_>) -> Option<Value> {
        let secrets = self.file.tool.app().rules().secrets();
        let sampled = || self.defaults?.at(key).filter(|it| it.as_map().is_none()).cloned();
        let default = known.default.clone().or_else(sampled);
        default.filter(|it| !it.is_null() && secrets.mask(key, it) == *it)
    }

    fn names(&self, key: &KeyPath, slot: Slot) -> Vec<Offer> {
        let has_index = before_index(key).len() < key.len();
        let present = self.written().filter(|_| !has_index).and_then(|root| root.at(key));
        let mut offers = Vec::new();
        for name in BTreeSet::from_iter(self.describe(key).unwrap_or_default().names) {
            let known = self.describe(&key.child(name)).unwrap_or_default();
            let is_section = known.types.contains(&Type::Map);
            // TOML can add to a table in several places.
            let may_repeat =
                name == unquoted(self.word) || is_section && self.syntax == Syntax::Toml;
            if present.is_some_and(|map| map.get(name).is_some()) && !may_repeat
                || slot == Slot::Header && !is_section && !known.types.contains(&Type::List)
            {
                continue;
            }
            let mut written = match self.syntax {
                Syntax::Toml => spell_name("toml", name),
                Syntax::Yaml => spell_name("yaml", name),
                _ => spell_name("json", name),
            };
            written += match self.syntax {
                _ if self.is_assigned || slot == Slot::Header => "",
                Syntax::Toml => " = ",
                _ => ": ",
            };
            offers.push(Offer {
                label: name.to_owned(),
                written,
                kind: Kind::PROPERTY,
                default: self.default(&key.child(name), &known),
                description: known.description.map(str::to_owned),
            });
        }
        offers
    }

    fn values(&self, key: &KeyPath) -> Vec<Offer> {
        let known = self.describe(key).unwrap_or_default();
        let mut values = Vec::from_iter(known.choices.iter().map(|&word| Value::from(word)));
        if known.types.contains(&Type::Bool) {
            values.extend([true, false].map(Value::from));
        }
        values.extend(self.default(key, &known).filter(|it| !it.is_container()));
        let mut seen = BTreeSet::new();
        values.retain(|value| seen.insert(value.to_json()));
        // Text is quoted in YAML too, where a bare `off` would be a boolean.
        let offer = |value: Value| {
            let label = value.as_str().map_or_else(|| value.to_json(), str::to_owned);
            let is_bare = self.syntax == Syntax::Dotenv && label.chars().all(char::is_alphanumeric);
            let written = if is_bare { label.clone() } else { value.to_json() };
            Offer { label, written, kind: Kind::VALUE, description: None, default: None }
        };
        values.into_iter().map(offer).collect()
    }

    fn variables(&self, cursor: &Cursor) -> Vec<Offer> {
        let offer = |name: String, description, default| Offer {
            written: if self.is_assigned { name.clone() } else { format!("{name}=") },
            label: name,
            kind: Kind::VARIABLE,
            description,
            default,
        };
        let mut offers = Vec::new();
        if cursor.slot == Slot::Name {
            let others = self.file.tool.other_variables().into_iter();
            offers.extend(others.map(|(name, purpose)| offer(name, Some(purpose), None)));
        }
        for setting in config_tool::settings(self.file.tool, &self.file.checked.host) {
            let Some(name) = setting.variable.filter(|_| !setting.is_section) else { continue };
            if cursor.slot == Slot::Name {
                offers.push(offer(name, setting.description, setting.default));
            } else if cursor.path == KeyPath::root().child(name.as_str()) {
                offers.extend(self.values(&setting.key));
            }
        }
        offers
    }
}
