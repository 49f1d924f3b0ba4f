//! Turns the parser's tables into the tree.

use config_core::{Diagnostic, Document, Error, Map, Origin, Segment, Text, Value, msg};
use toml_edit::{Item, Key, Table, TableLike, TomlError};

use crate::codes;
use crate::format::pasted::pasted;

pub(super) fn parse(document: &Document) -> Result<toml_edit::Document<&str>, Error> {
    toml_edit::Document::parse(document.text()).map_err(|error| diagnose(document, &error).into())
}

/// Uses the error's message alone: its `Display` quotes the line.
fn diagnose(document: &Document, error: &TomlError) -> Diagnostic {
    let (message, at) = (error.message(), error.span().map_or(0, |span| span.start));
    // The parser has only English, and no kinds of error. A pack can say what its words are about.
    let said = msg!("toml.syntax", "{parser}", parser = message);
    let diagnostic = if message.contains("recurs") {
        Diagnostic::error(codes::TOO_DEEP, "nested deeper than the limit of 80 levels")
            .with_help("flatten the structure")
    } else if message.contains("duplicate") {
        Diagnostic::error(codes::SYNTAX, said)
            .with_help(msg!("toml.duplicate_help", "join the two, or remove one"))
    } else if let Some(cause) = pasted(document, at) {
        return cause;
    } else {
        Diagnostic::error(codes::SYNTAX, said).with_help(msg!(
            "toml.syntax_help",
            "write each setting as `key = value`, with text in quotes"
        ))
    };
    diagnostic.in_document(document, at)
}

/// Any of the parser's three kinds of node.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Table(&'a Table),
    Tables(&'a toml_edit::ArrayOfTables),
    Value(&'a toml_edit::Value),
}

impl<'a> Node<'a> {
    fn of(item: &'a Item) -> Option<Self> {
        (item.as_table().map(Self::Table))
            .or_else(|| item.as_array_of_tables().map(Self::Tables))
            .or_else(|| item.as_value().map(Self::Value))
    }

    pub(super) fn span(self) -> Option<std::ops::Range<usize>> {
        match self {
            Self::Table(table) => table.span(),
            Self::Tables(tables) => tables.span(),
            Self::Value(value) => value.span(),
        }
    }

    pub(super) fn as_table(self) -> Option<&'a dyn TableLike> {
        match self {
            Self::Table(table) => Some(table),
            Self::Value(toml_edit::Value::InlineTable(table)) => Some(table),
            _ => None,
        }
    }

    pub(super) fn child(self, segment: &Segment) -> Option<Self> {
        match self.as_table() {
            Some(table) => Self::of(table.get(&segment.as_name())?),
            None => Some(self.children().get(segment.as_index()?)?.1),
        }
    }

    /// The entries of a table, or the items of an array without keys.
    pub(super) fn children(self) -> Vec<(Option<&'a Key>, Self)> {
        match (self, self.as_table()) {
            (_, Some(table)) => (table.iter())
                .filter_map(|(name, item)| Some((table.key(name), Self::of(item)?)))
                .collect(),
            (Self::Tables(tables), _) => tables.iter().map(|t| (None, Self::Table(t))).collect(),
            (Self::Value(toml_edit::Value::Array(items)), _) => {
                items.iter().map(|item| (None, Self::Value(item))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A container that is being filled.
struct Open<'a> {
    value: Value,
    key: Option<(Text, Origin)>,
    rest: std::vec::IntoIter<(Option<&'a Key>, Node<'a>)>,
}

pub(super) fn tree(document: &Document, root: &Table) -> Value {
    let start = |key: Option<&Key>, node| {
        let key_at = key.and_then(Key::span).map_or(0, |span| span.start);
        let at = Node::span(node).map_or(key_at, |span| span.start);
        Open {
            value: shallow(document, node, at).with_origin(document.origin(at)),
            key: key.map(|key| (shared(document, key.get(), key_at), document.origin(key_at))),
            rest: node.children().into_iter(),
        }
    };
    let mut parents = Vec::new();
    let mut current = start(None, Node::Table(root));
    loop {
        if let Some((key, child)) = current.rest.next() {
            parents.push(std::mem::replace(&mut current, start(key, child)));
            continue;
        }
        let Some(parent) = parents.pop() else { return current.value };
        let Open { value, key, .. } = std::mem::replace(&mut current, parent);
        if let (Some((name, origin)), Some(map)) = (key, current.value.as_map_mut()) {
            map.insert_at(name, origin, value);
        } else if let Some(items) = current.value.as_list_mut() {
            items.push(value);
        }
    }
}

/// A scalar, or a container that is still empty.
fn shallow(document: &Document, node: Node<'_>, at: usize) -> Value {
    use toml_edit::Value as Toml;
    match node {
        Node::Table(_) | Node::Value(Toml::InlineTable(_)) => Map::new().into(),
        Node::Tables(_) | Node::Value(Toml::Array(_)) => Vec::new().into(),
        // Line breaks that are written out mean the same however the file was saved.
        Node::Value(Toml::String(text))
            if text.span().is_some_and(|span| document.text()[span].contains("\r\n")) =>
        {
            text.value().replace("\r\n", "\n").into()
        }
        Node::Value(Toml::String(text)) => shared(document, text.value(), at).into(),
        Node::Value(Toml::Integer(number)) => (*number.value()).into(),
        Node::Value(Toml::Float(number)) => (*number.value()).into(),
        Node::Value(Toml::Boolean(flag)) => (*flag.value()).into(),
        Node::Value(Toml::Datetime(moment)) => Value::timestamp(moment.value().to_string()),
    }
}

/// `text` as a slice of the document, if it is written as it reads at `at` or past a quote there.
fn shared(document: &Document, text: &str, at: usize) -> Text {
    let written = |start| document.text().get(start..start + text.len()).filter(|&w| w == text);
    document.share(written(at).or_else(|| written(at + 1)).unwrap_or(text))
}

/// The bytes of each key, value and table header.
pub(super) fn spans(document: &Document) -> Vec<std::ops::Range<usize>> {
    let Ok(parsed) = parse(document) else { return Vec::new() };
    let (mut spans, mut pending) = (Vec::new(), Node::Table(parsed.as_table()).children());
    while let Some((key, node)) = pending.pop() {
        spans.extend(key.and_then(Key::span));
        spans.extend(node.span().filter(|_| !matches!(node, Node::Tables(_))));
        pending.extend(node.children());
    }
    spans
}
