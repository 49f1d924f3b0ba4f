//! Variables that count only if they spell a key of the schema, as Cargo's do.

use crate::manifest::declaration::DeclaredLayer;
use crate::manifest::text::Text;
use config_sources::schema::Schema;
use config_sources::tree::Type;
use config_sources::{Context, Document, Error, KeyPath, Layer, Source, Value};

/// A longer name spells nothing. The search takes more than linear time.
const LONGEST_NAME: usize = 200;

pub(super) struct Spelled {
    prefix: Option<String>,
    /// Whole names, each with its key.
    named: Vec<(String, KeyPath)>,
    ignored: Vec<String>,
    /// What stands between the items of a list. A space is any white space.
    separator: String,
}

impl Spelled {
    pub(super) fn new(layer: &DeclaredLayer, at: &KeyPath, text: &Text) -> Result<Self, Error> {
        text.kind(at, &["name", "unknown", "env", "variables", "ignore"], &[("split", &[])])?;
        let separator = layer.split.clone().filter(|it| !it.is_empty()).ok_or_else(|| {
            text.mistake(
                &at.child("split"),
                "nothing is to stand between the items",
                "give a space or a comma",
            )
        })?;
        let mut named = Vec::new();
        for (name, key) in &layer.variables {
            named.push((name.clone(), text.key(&at.child("variables").child(name.as_str()), key)?));
        }
        Ok(Self { prefix: layer.env.clone(), named, ignored: layer.ignore.clone(), separator })
    }
}

impl Source for Spelled {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (host, schema) = (context.host(), context.app().schemas());
        let below = context.rules().combine(context.below().iter().filter_map(Layer::contribution));
        let mut found = Vec::new();
        for name in
            std::collections::BTreeSet::from_iter(host.vars().filter_map(|(name, _)| name.to_str()))
        {
            if let Some((_, key)) = self.named.iter().find(|(own, _)| own == name) {
                found.push((name, key.clone(), true));
            } else if let Some(rest) =
                self.prefix.as_ref().and_then(|prefix| name.strip_prefix(&**prefix))
                && name.len() <= LONGEST_NAME
                && !self.ignored.iter().any(|ignored| ignored == name)
                && let Some(key) =
                    key_of(rest.trim_start_matches('_'), KeyPath::root(), schema, &below)
            {
                found.push((name, key, false));
            }
        }
        let label = Document::labelled(format!("${}*", self.prefix.as_deref().unwrap_or_default()));
        let (mut settings, mut documents) =
            (Value::empty_map().with_origin(label.origin(0)), Vec::new());
        for (name, key, is_named) in found {
            let Some(text) = host.var(name) else { continue };
            // Where text will do too, a variable that is only spelled takes the form of the value below it.
            let info = schema.describe(&key, None).unwrap_or_default();
            let is_list = info.only_type() == Some(Type::List)
                || info.types.contains(&Type::List) && is_named
                || below.at(&key).is_some_and(|lower| lower.as_list().is_some());
            let value = match &*self.separator {
                _ if !is_list => Value::untyped(text),
                " " => text.split_whitespace().collect(),
                separator => text.split(separator).filter(|_| !text.is_empty()).collect(),
            };
            let document = Document::labelled(format!("${name}"));
            settings.set(&key, document.adopt(value));
            documents.push(document);
        }
        let mut layer = Layer::new(context.name().to_owned(), label, settings);
        for document in documents {
            layer.attach(document);
        }
        Ok(vec![layer])
    }

    fn variable_for(&self, key: &KeyPath, schema: &dyn Schema) -> Option<String> {
        if let Some((name, _)) = self.named.iter().find(|(_, own)| own == key) {
            return Some(name.clone());
        }
        let names = Vec::from_iter(key.iter().map(|segment| spell(&segment.as_name())));
        let name = format!("{}_{}", self.prefix.as_ref()?.trim_end_matches('_'), names.join("_"));
        let is_map = schema.describe(key, None)?.only_type() == Some(Type::Map);
        (!is_map && !self.ignored.contains(&name)).then_some(name)
    }
}

/// The key inside `parent` that `spelling` names, unless that can only be a map.
fn key_of(spelling: &str, parent: KeyPath, schema: &dyn Schema, below: &Value) -> Option<KeyPath> {
    let info = schema.describe(&parent, None)?;
    if spelling.is_empty() {
        return (info.only_type() != Some(Type::Map) && !parent.is_empty()).then_some(parent);
    }
    if !info.types.contains(&Type::Map) {
        return None;
    }
    let lower = below.at(&parent).into_iter().flat_map(Value::entries).map(|(name, _)| name);
    let known = Vec::from_iter(info.names.iter().copied().chain(lower));
    let mut ends = spelling.match_indices('_').map(|(at, _)| at).chain([spelling.len()]);
    ends.find_map(|end| {
        let (word, rest) = (&spelling[..end], spelling.get(end + 1..).unwrap_or_default());
        let name = known
            .iter()
            .find(|name| spell(name) == word)
            .map_or_else(|| guess(word), |name| (*name).to_owned());
        (spell(&name) == word && !word.is_empty())
            .then(|| key_of(rest, parent.child(&*name), schema, below))?
    })
}

fn spell(name: &str) -> String {
    name.to_uppercase().replace(['-', '.'], "_")
}

/// A name that no file has yet. It gets dashes, but for `_` between digits, as in `x86_64`.
fn guess(word: &str) -> String {
    let is_digit = |at: Option<usize>| {
        at.and_then(|at| word.as_bytes().get(at)).is_some_and(u8::is_ascii_digit)
    };
    let letter = |(at, letter): (usize, char)| match letter {
        '_' if !(is_digit(at.checked_sub(1)) && is_digit(Some(at + 1))) => '-',
        _ => letter.to_ascii_lowercase(),
    };
    word.char_indices().map(letter).collect()
}
