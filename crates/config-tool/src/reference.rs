//! What an app declares, written out: a list of its keys, and a settings file to start from.

use std::fmt::Write;
use std::sync::Arc;

use config_sources::explain::Status;
use config_sources::format::{Splice, format_of, spell_name};
use config_sources::message::{Message, printable};
use config_sources::schema::{JsonSchema, KeyInfo, Schema, Schemas};
use config_sources::tree::Type;
use config_sources::{App, Document, Error, ErrorKind, Host, KeyPath, Layer, Value};

use crate::codes;
use crate::tool::Tool;

/// A schema may refer to itself, so sections are opened only this deep and this often.
const MOST_LEVELS: usize = 8;
const MOST_KEYS: usize = 10_000;

/// One key that an app declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The key.
    pub key: KeyPath,
    /// What it is for.
    pub description: Option<String>,
    /// Whether it only holds the keys that follow it.
    pub is_section: bool,
    /// The types that it takes, null aside. Empty if it takes any.
    pub types: Vec<Type>,
    /// The words that it takes, if they are few.
    pub choices: Vec<String>,
    /// What the program uses if nothing sets it. A secret's is left out.
    pub default: Option<Value>,
    /// The variable that sets it.
    pub variable: Option<String>,
}

/// Every key that `tool` declares, each section before its keys. Where the schema has no default, that
/// of a lowest layer called `defaults` is taken.
pub fn settings(tool: &dyn Tool, host: &Host) -> Vec<Setting> {
    let (app, mut schemas) = (tool.app(), tool.app().schemas().clone());
    // A program that takes any key may still list the usual ones for editors.
    if schemas.describe(&[], None).is_none_or(|root| root.names.is_empty())
        && let Some(written) = tool.schema()
    {
        schemas.push(Arc::new(JsonSchema::new(written)));
    }
    let has_defaults = app.sources().next().is_some_and(|(name, _)| name == "defaults");
    let layers = has_defaults.then(|| app.load_source(0, host, &[]).ok()).flatten();
    let layers = layers.map(|loaded| loaded.layers).unwrap_or_default();
    let defaults = layers.iter().filter(|it| it.status() == Status::Loaded).find_map(Layer::value);
    let mut lister =
        Lister { app, schemas: &schemas, defaults, open: Vec::new(), found: Vec::new() };
    lister.list(&KeyPath::root(), &schemas.describe(&[], None).unwrap_or_default());
    lister.found
}

struct Lister<'a> {
    app: &'a App,
    schemas: &'a Schemas,
    defaults: Option<&'a Value>,
    /// The names of each section on the way, to tell one that holds itself.
    open: Vec<Vec<&'a str>>,
    found: Vec<Setting>,
}

impl<'a> Lister<'a> {
    fn list(&mut self, section: &KeyPath, known: &KeyInfo<'a>) {
        let (schemas, secrets) = (self.schemas, self.app.rules().secrets());
        self.open.push(known.names.clone());
        for name in distinct(known.names.iter().copied()) {
            let key = section.child(name);
            let Some(inner) = schemas.describe(&key, None).filter(|_| self.found.len() < MOST_KEYS)
            else {
                continue;
            };
            let is_section = inner.only_type() == Some(Type::Map)
                && !inner.names.is_empty()
                && key.len() < MOST_LEVELS
                && !self.open.contains(&inner.names);
            let default = inner.default.as_ref().or_else(|| self.defaults?.at(&key));
            let mut sources = self.app.sources().map(|(_, source)| source);
            self.found.push(Setting {
                description: inner.description.map(str::to_owned),
                is_section,
                types: distinct(inner.types.iter().copied().filter(|&kind| kind != Type::Null)),
                choices: distinct(inner.choices.iter().map(|&word| word.to_owned())),
                default: default
                    .filter(|&it| !is_section && !it.is_null() && secrets.mask(&key, it) == *it)
                    .cloned(),
                variable: sources.find_map(|source| source.variable_for(&key, schemas)),
                key: key.clone(),
            });
            if is_section {
                self.list(&key, &inner);
            }
        }
        self.open.pop();
    }
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}

impl Setting {
    /// What it takes, in words.
    pub fn takes(&self) -> Message {
        let others =
            self.types.iter().filter(|&&kind| kind != Type::Text || self.choices.is_empty());
        let words = self.choices.iter().map(|word| Value::from(word).to_json());
        Message::either(words.chain(others.map(Type::to_string)))
    }

    /// Its default, or else a value of its type to fill in.
    fn example(&self) -> Value {
        match (&self.default, self.choices.first(), self.types.first()) {
            (Some(default), ..) => default.clone(),
            (_, Some(word), _) => word.into(),
            (.., Some(Type::Bool)) => false.into(),
            (.., Some(Type::Number)) => 0.into(),
            (.., Some(Type::List)) => Vec::new().into(),
            (.., Some(Type::Map)) => Value::empty_map(),
            _ => "".into(),
        }
    }

    /// The lines that stand above it in a template.
    fn remarks(&self) -> Vec<String> {
        let described = self.description.iter().flat_map(|text| text.lines());
        let mut lines = Vec::from_iter(described.map(|line| printable(line).into_owned()));
        if !self.choices.is_empty() {
            lines.push(format!("Takes {}.", printable(&self.takes())));
        }
        lines
            .extend((self.default.is_none() && !self.is_section).then(|| "No default.".to_owned()));
        lines
    }
}

/// A settings file with every key, its description and its default, all commented out. `format` is
/// `toml`, `yaml`, `json` (with comments) or `env`.
///
/// ```
/// use config_sources::{App, Field, Host, Shape, Unknown};
///
/// static PORT: Field = Field::optional("port", &Shape::integer()).described("Where to listen.");
/// static SHAPE: Shape = Shape::object(&[PORT.defaults_to(|| 80.into())], Unknown::Deny);
///
/// let settings = config_tool::settings(&App::new("acme").schema(&SHAPE), &Host::rooted("/nowhere"));
/// assert_eq!(config_tool::template(&settings, "yaml")?, "# Where to listen.\n#port: 80\n");
/// # Ok::<(), config_sources::Error>(())
/// ```
pub fn template(settings: &[Setting], format: &str) -> Result<String, Error> {
    let mut text = String::new();
    let mut open = 0;
    let (mark, is_json) = if format == "json" { ("//", true) } else { ("#", false) };
    let close = |text: &mut String, open: &mut usize, depth: usize| {
        while is_json && *open > depth {
            writeln!(text, "//{}}},", "  ".repeat(*open)).expect("a String grows");
            *open -= 1;
        }
    };
    for setting in settings {
        let depth = setting.key.len() - 1;
        let name = spell_name(format, &setting.key[depth].as_name());
        let (indent, line) = match (format, setting.is_section) {
            ("toml" | "env", true) => (0, None),
            ("toml", false) => (0, Some(toml_line(setting)?)),
            ("env", false) if setting.variable.is_none() => continue,
            ("env", false) => (
                0,
                setting
                    .variable
                    .as_ref()
                    .map(|name| format!("{name}={}", variable_text(&setting.example()))),
            ),
            ("yaml", true) => (depth, Some(format!("{name}:"))),
            ("yaml", false) => (depth, Some(format!("{name}: {}", setting.example().to_json()))),
            ("json", true) => (depth + 1, Some(format!("{name}: {{"))),
            ("json", false) => {
                (depth + 1, Some(format!("{name}: {},", setting.example().to_json())))
            }
            _ => {
                let error = Error::new(
                    ErrorKind::Usage,
                    codes::UNKNOWN_FORMAT,
                    "there is no template in that format",
                );
                return Err(error.with_help("choose toml, yaml, json or env"));
            }
        };
        close(&mut text, &mut open, depth);
        open += usize::from(setting.is_section);
        let (indent, remarks) = ("  ".repeat(indent), setting.remarks());
        if !text.is_empty() && (line.is_some() || !remarks.is_empty()) {
            text.push('\n');
        }
        for remark in remarks {
            writeln!(text, "{}", format!("{indent}{mark} {remark}").trim_end())
                .expect("a String grows");
        }
        text.extend(line.map(|line| format!("{mark}{indent}{line}\n")));
    }
    close(&mut text, &mut open, 0);
    Ok(if is_json { format!("{{\n{text}}}\n") } else { text })
}

/// A dotted key on one line, so that each line can be put to use by itself.
fn toml_line(setting: &Setting) -> Result<String, Error> {
    let toml = format_of("template.toml".as_ref())?;
    // An inline table makes the editor write inline whatever goes into it.
    let (table, mut value) = (Document::from_text("", "t = { v = 0 }"), setting.example());
    value.walk_mut(|_, node| {
        node.as_map_mut().into_iter().for_each(|map| map.retain(|_, it| !it.is_null()))
    });
    let spliced = toml.splice(&table, Splice::Set(&KeyPath::dotted("t.v"), &value));
    let written = spliced
        .ok()
        .and_then(|text| Some(text.strip_prefix("t = { v = ")?.strip_suffix(" }")?.to_owned()));
    let names = setting.key.iter().map(|it| spell_name("toml", &it.as_name()));
    Ok(format!(
        "{} = {}",
        Vec::from_iter(names).join("."),
        written.unwrap_or_else(|| Value::from(value.to_json()).to_json())
    ))
}

/// A value as a `.env` file holds it.
fn variable_text(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_json(), str::to_owned);
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:/@".contains(c)) {
        text
    } else if text.contains(['\'', '\\']) || printable(&text) != text {
        Value::from(text).to_json()
    } else {
        format!("'{text}'")
    }
}
