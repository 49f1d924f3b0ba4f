//! File formats.

mod brackets;
mod dotenv;
mod json;
#[cfg(any(feature = "toml", feature = "yaml"))]
mod pasted;
#[cfg_attr(not(any(feature = "toml", feature = "yaml")), allow(dead_code))]
pub(crate) mod patch;
mod table;
#[cfg(feature = "toml")]
mod toml;
#[cfg(feature = "yaml")]
mod yaml;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use config_core::{
    Cost, Diagnostic, Document, Encoding, Error, ErrorKind, Layer, Message, Origin, Outcome,
    Segment, Value,
};

use crate::codes;

pub use dotenv::{Dotenv, LineStyle};
pub use json::{Json, Jsonc};
pub(crate) use table::Table;
#[cfg(feature = "toml")]
pub use toml::Toml;
#[cfg(feature = "yaml")]
pub use yaml::Yaml;

/// The deepest nesting that a format reads.
pub const MAX_DEPTH: usize = 4096;

/// What copying from a chat leaves around a file, and the help for it.
const FENCE: (&str, &str) =
    ("this line is a Markdown fence", "remove the lines that start with ```");

/// A way of reading text into values with origins.
pub trait Format: Send + Sync + fmt::Debug {
    /// The settings in `document`, or the error that stops the reading, which names its place.
    /// Lesser problems, such as a repeated key, go to `notes`.
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error>;

    /// What can be made out of a document that does not parse. It is explained, never used.
    fn recover(&self, _document: &Document) -> Option<Value> {
        None
    }

    /// The origins of the nulls in `settings` that stand for a key with nothing after it. Such a key
    /// sets nothing.
    fn omitted(&self, _document: &Document, _settings: &Value) -> Vec<Origin> {
        Vec::new()
    }

    /// Whether every value is text, so that what a person types is saved as it is.
    fn holds_only_text(&self) -> bool {
        false
    }

    /// The text of `document`, which parses and may be empty, with one change made and every byte
    /// outside that change as it was. The caller checks that the result reads back as intended.
    fn splice(&self, _document: &Document, _change: Splice<'_>) -> Result<String, Error> {
        Err(Error::new(ErrorKind::Refused, codes::NOT_EDITABLE, "this format cannot be edited"))
    }

    /// The bytes of each comment in `text`, with its marks, in order. A comment that starts with `#` or
    /// `//`, or is between `/*` and `*/`, can then move with its value.
    fn comments(&self, _text: &str) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// The text of `new`, which splices made of `old`, with the comments that they removed put back
    /// by the values that they stood by; `None` if the format does not do that. `moves` has the old
    /// and the new offset of each value that is in both, in the old order.
    fn restore_comments(
        &self,
        _old: &Document,
        _new: &Document,
        _moves: &[(usize, usize)],
    ) -> Option<String> {
        None
    }
}

/// One change to a document's text. In `path`, a list's item is always a [`Segment::Index`] that
/// exists, and of repeated keys the one that counts is meant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Splice<'a> {
    /// Sets a key. A parent that is missing or is a scalar becomes a map.
    Set(&'a [Segment], &'a Value),
    /// Removes a key, every time that it is written, or a list's item. Its parent stays.
    Unset(&'a [Segment]),
    /// Appends an item to a list that exists.
    Push(&'a [Segment], &'a Value),
}

impl<'a> Splice<'a> {
    /// The key that is changed.
    pub fn path(self) -> &'a [Segment] {
        let (Self::Set(path, _) | Self::Unset(path) | Self::Push(path, _)) = self;
        path
    }

    /// The same change of another key, for a format that wraps one and moves its keys.
    #[must_use]
    pub fn with_path(self, path: &'a [Segment]) -> Self {
        match self {
            Self::Set(_, value) => Self::Set(path, value),
            Self::Unset(_) => Self::Unset(path),
            Self::Push(_, item) => Self::Push(path, item),
        }
    }
}

/// The format that a file's extension names, in any letter case.
pub fn format_of(path: &Path) -> Result<Arc<dyn Format>, Error> {
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("json") {
        static JSON: LazyLock<Arc<dyn Format>> = LazyLock::new(|| Arc::new(Json::new()));
        return Ok(JSON.clone());
    }
    if extension.eq_ignore_ascii_case("jsonc") {
        return Ok(Arc::new(Jsonc::new()));
    }
    #[cfg(feature = "yaml")]
    if extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml") {
        return Ok(Arc::new(Yaml::new()));
    }
    #[cfg(feature = "toml")]
    if extension.eq_ignore_ascii_case("toml") {
        return Ok(Arc::new(Toml::new()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if name.ends_with(".env") || name.starts_with(".env.") {
        return Ok(Arc::new(Dotenv::new()));
    }
    let unknown =
        Diagnostic::error(codes::UNKNOWN_FORMAT, "the file's extension names no known format")
            .with_help("name one with `File::format`, or turn on its feature of config-sources");
    Err(Error::from_diagnostic(ErrorKind::Usage, unknown.in_file(path)))
}

/// One name of a key, as a file with this `extension` has it: bare where that reads the same, and
/// otherwise in double quotes.
pub fn spell_name(extension: &str, name: &str) -> String {
    match extension {
        #[cfg(feature = "toml")]
        "toml" => toml::write::name(name),
        #[cfg(feature = "yaml")]
        "yaml" | "yml" => yaml::write::text(name, true),
        _ => Value::from(name).to_json(),
    }
}

/// Parses a document into a layer called `name`. A syntax error, or a root that is no map, voids it.
pub fn parse_layer(name: impl Into<String>, document: Document, format: &dyn Format) -> Layer {
    let mut notes = Vec::new();
    let parsed = format.parse(&document, &mut notes).and_then(require_map);

    let root = parsed.unwrap_or_else(|error| {
        notes = vec![error.diagnostic().clone().with_cost(Cost::File)];
        let recovered = format.recover(&document).filter(|root| root.as_map().is_some());
        recovered.unwrap_or_else(Value::empty_map)
    });
    note_encoding(&document, &mut notes);
    let omitted = format.omitted(&document, &root);
    let mut layer = Layer::new(name.into(), document, root);
    if !omitted.is_empty() {
        drop_omitted(&mut layer, &omitted.into_iter().collect());
    }
    for note in notes {
        layer.report(note);
    }
    layer
}

/// Takes out each key that has nothing after it, and each section that has only such keys.
fn drop_omitted(layer: &mut Layer, omitted: &HashSet<Origin>) {
    let Some(mut kept) = layer.value().cloned() else { return };
    let mut nodes = Vec::new();
    kept.walk(|_, node| nodes.push(node));
    // Children come first this way. The values of an alias share their origins, and their fate.
    let mut blank = HashSet::new();
    for node in nodes.into_iter().rev() {
        let is_blank = match node.as_map() {
            Some(map) => {
                !map.is_empty()
                    && map.values().all(|it| blank.contains(&(it.origin(), it.is_null())))
            }
            None => node.is_null() && omitted.contains(&node.origin()),
        };
        blank.extend(is_blank.then(|| (node.origin(), node.is_null())));
    }
    kept.walk_mut(|_, node| {
        if let Some(map) = node.as_map_mut() {
            let may_be_blank = |it: &Value| it.is_null() || it.as_map().is_some();
            map.retain(|_, it| !(may_be_blank(it) && blank.contains(&(it.origin(), it.is_null()))));
        }
    });
    layer.reduce(kept, Outcome::Excluded, "nothing is written after this key");
}

fn require_map(root: Value) -> Result<Value, Error> {
    if root.as_map().is_some() {
        return Ok(root);
    }
    let message = format!("expected a map of settings, found {}", root.kind());
    let fault = Diagnostic::error(codes::NOT_A_MAP, message).at(root.origin());
    Err(fault.with_help("put the settings in one map at the top of the file").into())
}

/// Names the cause where the bytes were not the text that they were taken for.
fn note_encoding(document: &Document, notes: &mut Vec<Diagnostic>) {
    let help = "save the file as UTF-8";
    let voided = notes.iter().any(|note| note.cost == Some(Cost::File));
    if document.text().chars().take(2).any(|c| c == '\0') {
        let message = "this looks like UTF-16 without a byte-order mark";
        let cause = if voided {
            Diagnostic::error(codes::SYNTAX, message).with_cost(Cost::File)
        } else {
            Diagnostic::warning(codes::ENCODING, message)
        };
        *notes = vec![cause.with_help(help).in_document(document, 0)];
    } else if document.is_lossy()
        && !voided
        && matches!(document.encoding(), Encoding::Utf8 | Encoding::Utf8Bom)
    {
        let at = document.text().find('\u{FFFD}').unwrap_or(0);
        let message = "some bytes are not UTF-8, and are read as U+FFFD";
        let lossy = Diagnostic::warning(codes::ENCODING, message);
        notes.push(lossy.with_help(help).in_document(document, at));
    }
}

/// A syntax error, from a problem and its help.
fn syntax_error((problem, help): (Message, Message), document: &Document, at: usize) -> Diagnostic {
    Diagnostic::error(codes::SYNTAX, problem).with_help(help).in_document(document, at)
}

/// The error for nesting past [`MAX_DEPTH`].
pub(crate) fn too_deep(document: &Document, offset: usize) -> Diagnostic {
    deeper_than(MAX_DEPTH, document, offset)
}

fn deeper_than(limit: usize, document: &Document, offset: usize) -> Diagnostic {
    let message = format!("nested deeper than the limit of {limit} levels");
    let fault = Diagnostic::error(codes::TOO_DEEP, message).with_help("flatten the structure");
    fault.in_document(document, offset)
}

/// Notes past this many are not recorded: each holds a key, so a deep file of repeats would take
/// quadratic space.
const MAX_NOTES: usize = 100;

/// Notes that `loser` is replaced by a later entry of the same name.
pub(crate) fn note_repeated_key(
    notes: &mut Vec<Diagnostic>,
    loser: &Value,
    path: impl FnOnce() -> config_core::KeyPath,
) {
    if notes.len() < MAX_NOTES {
        let message = "this key appears again further down, and only the last counts";
        let note = Diagnostic::warning(codes::DUPLICATE_KEY, message)
            .with_help("join the two, or remove one");
        notes.push(note.with_path(path()).with_cost(Cost::Key).at(loser.origin()));
    }
}

/// Whether two readings of a document agree in every value, name, order and origin.
#[cfg(any(feature = "toml", feature = "yaml"))]
fn is_same_reading(one: &Value, other: &Value) -> bool {
    let origins = |root: &Value| {
        let mut all = Vec::new();
        root.walk(|_, node| {
            all.push(Some(node.origin()));
            all.extend(
                node.as_map()
                    .into_iter()
                    .flat_map(|map| map.keys().map(|name| map.key_origin(name))),
            );
        });
        all
    };
    one == other && origins(one) == origins(other)
}
