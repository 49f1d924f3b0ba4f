//! Builds the tree from the parser's events.

use std::collections::BTreeSet;

use config_core::{
    Diagnostic, Document, Error, KeyPath, Map, Origin, Segment, Severity, Text, Value, View,
};
use granit_parser::{Event, ScalarStyle, Span, Tag};

use super::syntax::{self, Flaw, Indentation, offset, offset_in};
use super::{Dialect, libyaml, scalar};
use crate::codes;
use crate::format::{MAX_DEPTH, MAX_NOTES, note_repeated_key, too_deep};

/// How much aliases and merges may add to a document. The tree shares what they repeat, but
/// whoever walks or prints it pays for every copy.
const MAX_REPEATED: Size = Size { nodes: 250_000, bytes: 16 << 20 };

const SECOND_DOCUMENT: Flaw =
    Flaw("a second document starts here", "remove this `---`, or move the rest to another file");
const NOT_INDENTED: Flaw =
    Flaw("a further line of this value is not indented", "indent each of its lines past its key");
const REPEATED_KEY: Flaw = Flaw("this key appears twice in its map", "join the two, or remove one");
const REPEATED_ANCHOR: Flaw = Flaw("this anchor's name is already taken", "rename one of the two");
const ANCHOR_NAME: Flaw = Flaw(
    "an anchor's name may hold only letters, digits, `-` and `_`",
    "rename it, or quote text that starts with `&`",
);
const NO_KEY: Flaw = Flaw("this `:` has no key before it", "add the key, or remove the line");
const CYCLE: Flaw = Flaw("this alias stands inside the value it names", "write the value out");
const COMPLEX_KEY: Flaw =
    Flaw("a list or a map cannot be a key", "quote text that starts with `{` or `[`");
const BAD_MERGE: Flaw =
    Flaw("`<<` merges only a map or a list of maps", "give it a map, or quote the key");
const UNKNOWN_TAG: Flaw =
    Flaw("this tag is not a standard one", "remove it, or quote text that starts with `!`");

pub(super) fn read(
    dialect: Dialect,
    document: &Document,
    notes: &mut Vec<Diagnostic>,
) -> Result<Value, Error> {
    read_noting_omitted(dialect, document, notes).map(|(root, _)| root)
}

/// The tree, and the origins of the nulls in it for which nothing is written.
pub(super) fn read_noting_omitted(
    dialect: Dialect,
    document: &Document,
    notes: &mut Vec<Diagnostic>,
) -> Result<(Value, Vec<Origin>), Error> {
    syntax::check_characters(dialect, document)?;
    let noted = notes.len();
    let mut read = |text: &str| {
        build(dialect, document, text, notes).or_else(|error| {
            notes.truncate(noted);
            let text = libyaml::without_tight_comments(dialect, text).ok_or(error)?;
            build(dialect, document, &text, notes)
        })
    };
    let Some(plain) = libyaml::with_plain_breaks(dialect, document.text()) else {
        let root = read(document.text())?;
        libyaml::check_tabs(dialect, document)?;
        return Ok(root);
    };
    let root = read(&plain).map_err(|error| {
        // The breaks are to blame if the file is sound without them.
        if build(dialect, document, document.text(), &mut Vec::new()).is_err() {
            return error;
        }
        let mut cause = libyaml::old_break(document, &plain, error.diagnostic().origin().offset());
        (cause.code, cause.severity) = (codes::SYNTAX, Severity::Error);
        cause.into()
    })?;
    notes.push(libyaml::old_break(document, &plain, 0));
    Ok(root)
}

/// `text` is the document's, or stands for it byte by byte.
fn build(
    dialect: Dialect,
    document: &Document,
    text: &str,
    notes: &mut Vec<Diagnostic>,
) -> Result<(Value, Vec<Origin>), Error> {
    if dialect == Dialect::PyYaml {
        return build_with(Indentation::Any, dialect, document, text, notes);
    }
    let noted = notes.len();
    build_with(Indentation::PastTheKey, dialect, document, text, notes).or_else(|_| {
        notes.truncate(noted);
        let read = build_with(Indentation::Any, dialect, document, text, notes)?;
        // People put a closing bracket under its key, as in JSON, and it can mean nothing else.
        let joined = with_closing_brackets_joined(dialect, text);
        match syntax::parser_that(dialect, &joined, Indentation::PastTheKey).find_map(Result::err) {
            Some(error) => Err(NOT_INDENTED.at(document, offset_in(document, error.marker()))),
            None => Ok(read),
        }
    })
}

/// The text with spaces from each last item to its closing bracket, so that none starts a line.
fn with_closing_brackets_joined(dialect: Dialect, text: &str) -> String {
    let (mut joined, mut read_to) = (String::with_capacity(text.len()), 0);
    for (event, span) in syntax::parser(dialect, text).map_while(Result::ok) {
        let (start, end) = (offset(&span.start), offset(&span.end));
        match event {
            Event::Scalar { value, style, .. } if is_omitted(text, &value, style, &span) => {
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. }
                if read_to < start && text[start..].starts_with([']', '}']) =>
            {
                joined += &text[joined.len()..read_to];
                joined += &" ".repeat(start - read_to);
            }
            _ => {}
        }
        read_to = read_to.max(end);
    }
    joined += &text[joined.len()..];
    joined
}

fn build_with(
    indentation: Indentation,
    dialect: Dialect,
    document: &Document,
    text: &str,
    notes: &mut Vec<Diagnostic>,
) -> Result<(Value, Vec<Origin>), Error> {
    let mut reader = Reader {
        dialect,
        document,
        notes,
        open: Vec::new(),
        anchored: Vec::new(),
        written: Size::default(),
        repeated: Size::default(),
        read_to: 0,
        root: None,
        omitted: Vec::new(),
    };
    let mut anchor_names = BTreeSet::new();
    for event in syntax::parser_that(dialect, text, indentation) {
        let (event, span) = event.map_err(|error| {
            let unclosed =
                reader.open.last().and_then(|open| syntax::unclosed(document, open.at, &error));
            unclosed.unwrap_or_else(|| syntax::diagnose(document, &error))
        })?;
        let at = offset_in(document, &span.start);
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                reader.scalar(&value, style, anchor_id, tag.as_deref(), &span)?;
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                let content = Content::Map { map: Map::new(), key: None, merged: Vec::new() };
                reader.start(content, anchor_id, tag.as_deref(), at)?;
            }
            Event::SequenceStart { anchor_id, tag, .. } => {
                reader.start(Content::List(Vec::new()), anchor_id, tag.as_deref(), at)?;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => reader.end()?,
            Event::Alias { anchor_id, .. } => reader.alias(anchor_id, &span)?,
            Event::Anchor { name, .. } => {
                if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
                    return Err(ANCHOR_NAME.at(document, at));
                }
                if !anchor_names.insert(name) {
                    return Err(REPEATED_ANCHOR.at(document, at));
                }
            }
            Event::DocumentStart { .. } if reader.root.is_some() => {
                return Err(SECOND_DOCUMENT.at(document, at));
            }
            _ => {}
        }
    }
    let root = reader.root.unwrap_or_else(|| Value::empty_map().with_origin(document.origin(0)));
    Ok((root, reader.omitted))
}

/// Whether the parser made this scalar up, where nothing is written.
pub(super) fn is_omitted(text: &str, value: &str, style: ScalarStyle, span: &Span) -> bool {
    matches!(style, ScalarStyle::Plain { .. })
        && matches!(value, "" | "~")
        && text.get(offset(&span.start)..offset(&span.end)) != Some("~")
}

/// The name under which a scalar key is filed.
pub(super) fn key_name(document: &Document, key: &Value) -> Option<Text> {
    Some(match key.view() {
        View::Text(name) | View::Timestamp(name) | View::BigInteger(name) => document.share(name),
        View::List(_) | View::Map(_) => return None,
        _ => key.to_json().trim_matches('"').into(),
    })
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

#[derive(Clone)]
struct Anchored {
    value: Value,
    size: Size,
    height: usize,
}

/// A container whose end has not been met.
struct Open {
    content: Content,
    at: usize,
    anchor: usize,
    size_before: Size,
    /// The levels of nesting below it so far.
    height: usize,
}

enum Content {
    List(Vec<Value>),
    /// `merged` holds the maps that `<<` brings in, lowest precedence first.
    Map {
        map: Map,
        key: Option<Key>,
        merged: Vec<Value>,
    },
}

enum Key {
    Name(Text, Origin),
    Merge,
}

struct Reader<'a> {
    dialect: Dialect,
    document: &'a Document,
    notes: &'a mut Vec<Diagnostic>,
    open: Vec<Open>,
    /// By the parser's anchor number; `None` while the value is still open.
    anchored: Vec<Option<Anchored>>,
    written: Size,
    repeated: Size,
    /// The end of the last scalar or alias.
    read_to: usize,
    root: Option<Value>,
    omitted: Vec<Origin>,
}

impl Reader<'_> {
    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        anchor: usize,
        tag: Option<&Tag>,
        span: &Span,
    ) -> Result<(), Error> {
        let (document, old) = (self.document, self.dialect == Dialect::PyYaml);
        let at = match style {
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                syntax::block_header(document.text(), self.read_to)
            }
            _ => offset_in(document, &span.start),
        };
        let origin = document.origin(at);
        let omitted = is_omitted(document.text(), text, style, span);
        if !omitted {
            self.read_to = offset_in(document, &span.end);
        } else if tag.is_none() {
            self.omitted.push(origin);
        }
        self.written.nodes += 1;
        self.written.bytes += text.len();

        let typed = match tag {
            None if !matches!(style, ScalarStyle::Plain { .. }) => None,
            None => scalar::plain(self.dialect, text),
            Some(tag) if tag.original() == "!" => scalar::plain(self.dialect, text).filter(|_| old),
            Some(tag) => self
                .standard_tag(tag, at)?
                .and_then(|name| scalar::tagged(self.dialect, &name, text)),
        };
        let value = match (typed, self.open.last_mut()) {
            (_, Some(Open { content: Content::Map { key: None, .. }, .. }))
                if old
                    && omitted
                    && document.text()[..at].trim_end().as_bytes().last() != Some(&b'?') =>
            {
                return Err(NO_KEY.at(document, at));
            }
            (_, None) if omitted && tag.is_none() => Value::empty_map(),
            // The usual case, which need not become a value first.
            (None, Some(Open { content: Content::Map { key: key @ None, .. }, .. }))
                if anchor == 0 =>
            {
                *key = Some(Key::Name(document.share(text), origin));
                return Ok(());
            }
            // The two symbols that YAML 1.1 reserves are allowed as keys.
            (Some(Err(_)), Some(Open { content: Content::Map { key: key @ None, .. }, .. }))
                if matches!(text, "<<" | "=") =>
            {
                *key = Some(if text == "=" { Key::Name(text.into(), origin) } else { Key::Merge });
                return Ok(());
            }
            (Some(typed), _) => typed.map_err(|flaw| flaw.at(document, at))?,
            (None, _) => document.share(text).into(),
        };
        self.place(value.with_origin(origin), anchor, Size { nodes: 1, bytes: text.len() }, 0)
    }

    /// The name of a standard tag. Any other is an error to PyYAML, and else is passed over.
    fn standard_tag(&mut self, tag: &Tag, at: usize) -> Result<Option<String>, Error> {
        const KNOWN: &str = "str int float bool null timestamp binary map set seq omap pairs";
        match tag.suffix_in_namespace("tag:yaml.org,2002:") {
            Some(name) if KNOWN.split(' ').any(|known| known == name) => {
                return Ok(Some(name.into_owned()));
            }
            _ if tag.original() == "!" => {}
            _ if self.dialect == Dialect::PyYaml => return Err(UNKNOWN_TAG.at(self.document, at)),
            _ if self.notes.len() < MAX_NOTES => {
                let message = "this value's tag is unknown and has no effect";
                let note =
                    Diagnostic::warning(codes::UNKNOWN_TAG, message).with_help(UNKNOWN_TAG.1);
                self.notes.push(note.at(self.document.origin(at)));
            }
            _ => {}
        }
        Ok(None)
    }

    fn start(
        &mut self,
        content: Content,
        anchor: usize,
        tag: Option<&Tag>,
        at: usize,
    ) -> Result<(), Error> {
        if self.open.len() == MAX_DEPTH {
            return Err(too_deep(self.document, at).into());
        }
        if let Some(tag) = tag {
            match (&content, self.standard_tag(tag, at)?.as_deref()) {
                (_, None)
                | (Content::List(_), Some("seq" | "omap" | "pairs"))
                | (Content::Map { .. }, Some("map" | "set")) => {}
                _ => return Err(scalar::MISFIT.at(self.document, at)),
            }
        }
        self.open.push(Open { content, at, anchor, size_before: self.size(), height: 0 });
        self.written.nodes += 1;
        Ok(())
    }

    fn end(&mut self) -> Result<(), Error> {
        let Some(Open { content, at, anchor, size_before, height }) = self.open.pop() else {
            return Ok(());
        };
        let mut value: Value = match content {
            Content::List(items) => items.into(),
            Content::Map { map, merged, .. } if merged.is_empty() => map.into(),
            Content::Map { map, merged, .. } => {
                let mut all = Map::new();
                for source in merged.iter().filter_map(Value::as_map).chain([&map]) {
                    for (name, value) in source.iter() {
                        let key_origin = source.key_origin(name).unwrap_or_default();
                        all.insert_at(self.document.share(name), key_origin, value.clone());
                    }
                }
                self.repeat(Size { nodes: all.len() - map.len(), bytes: 0 }, at)?;
                all.into()
            }
        };
        value.shrink_to_fit();
        let Size { nodes, bytes } = self.size();
        let size = Size { nodes: nodes - size_before.nodes, bytes: bytes - size_before.bytes };
        self.place(value.with_origin(self.document.origin(at)), anchor, size, height + 1)
    }

    fn alias(&mut self, anchor: usize, span: &Span) -> Result<(), Error> {
        let at = offset(&span.start);
        self.read_to = offset(&span.end);
        let Some(Some(Anchored { value, size, height })) = self.anchored.get(anchor).cloned()
        else {
            return Err(CYCLE.at(self.document, at));
        };
        if self.open.len() + height > MAX_DEPTH {
            return Err(too_deep(self.document, at).into());
        }
        self.repeat(size, at)?;
        self.place(value.with_origin(self.document.origin(at)), 0, size, height)
    }

    /// The size of everything so far, with aliases expanded.
    fn size(&self) -> Size {
        Size {
            nodes: self.written.nodes + self.repeated.nodes,
            bytes: self.written.bytes + self.repeated.bytes,
        }
    }

    fn repeat(&mut self, size: Size, at: usize) -> Result<(), Error> {
        self.repeated.nodes += size.nodes;
        self.repeated.bytes += size.bytes;
        if self.repeated.nodes <= MAX_REPEATED.nodes && self.repeated.bytes <= MAX_REPEATED.bytes {
            return Ok(());
        }
        let (values, mib) = (MAX_REPEATED.nodes, MAX_REPEATED.bytes >> 20);
        let message =
            format!("aliases repeat more than the limit of {values} values or {mib} MiB of text");
        let fault = Diagnostic::error(codes::TOO_LARGE, message).in_document(self.document, at);
        Err(fault.with_help("use fewer aliases of large values").into())
    }

    /// Hands a finished value to its parent.
    #[inline]
    fn place(
        &mut self,
        value: Value,
        anchor: usize,
        size: Size,
        height: usize,
    ) -> Result<(), Error> {
        let (document, origin) = (self.document, value.origin());
        if anchor != 0 {
            self.anchored.resize(self.anchored.len().max(anchor + 1), None);
            self.anchored[anchor] = Some(Anchored { value: value.clone(), size, height });
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(value);
            return Ok(());
        };
        parent.height = parent.height.max(height);
        match &mut parent.content {
            Content::List(items) => items.push(value),
            Content::Map { map, key, merged } => match key.take() {
                None => {
                    let name = key_name(document, &value)
                        .ok_or_else(|| COMPLEX_KEY.at(document, origin.offset()))?;
                    *key = Some(Key::Name(name, origin));
                }
                Some(Key::Merge) => {
                    let sources = value.as_list().unwrap_or(std::slice::from_ref(&value));
                    if sources.iter().any(|source| source.as_map().is_none()) {
                        return Err(BAD_MERGE.at(document, origin.offset()));
                    }
                    merged.extend(sources.iter().rev().cloned());
                }
                Some(Key::Name(name, key_origin)) => {
                    if let Some(loser) = map.insert_at(name.clone(), key_origin, value) {
                        if self.dialect == Dialect::Core {
                            return Err(REPEATED_KEY.at(document, key_origin.offset()));
                        }
                        note_repeated_key(self.notes, &loser, || path(&self.open, name));
                    }
                }
            },
        }
        Ok(())
    }
}

/// The key of the entry called `name` in the innermost open map.
fn path(open: &[Open], name: Text) -> KeyPath {
    let segment = |open: &Open| match &open.content {
        Content::List(items) => Some(Segment::Index(items.len())),
        Content::Map { key: Some(Key::Name(name, _)), .. } => Some(Segment::Name(name.clone())),
        Content::Map { .. } => None,
    };
    open.iter().filter_map(segment).chain([Segment::Name(name)]).collect()
}
