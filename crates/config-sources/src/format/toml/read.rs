//! Builds the tree from the parser's events, a few statements at a time.

use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem::take;
use std::ops::Range;

use config_core::{Diagnostic, Document, Error, KeyPath, Map, Origin, Segment, Text, Value};
use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{EventReceiver, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, ParseError, Raw, Source, Span};

use super::node::{Kind, Parsed};
use super::quick;
use super::syntax::{self, MAX_LEVELS};
use crate::format::is_same_reading;

/// About how many tokens are held at once. All of a file's would take 24 times its size.
const BATCH: usize = 256;

pub(super) fn parse(document: &Document) -> Result<Parsed<'_>, Error> {
    document.outline_with(|document| read(document, Some(Vec::new())).spans.unwrap_or_default());
    let mut reader = Reader::new(document, None);
    let Some(file) = quick::read(&mut reader).and_then(|()| reader.finish().ok()) else {
        return read(document, None).finish();
    };
    debug_assert!(
        read(document, None).finish().is_ok_and(|slow| is_same_reading(&slow.root, &file.root))
    );
    Ok(file)
}

fn read(document: &Document, spans: Option<Vec<Range<usize>>>) -> Reader<'_> {
    let mut reader = Reader::new(document, spans);
    let source = Source::new(document.text());
    let (mut tokens, mut depth, mut error) = (Vec::with_capacity(BATCH + BATCH / 4), 0, None);
    for token in source.lex() {
        tokens.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
            TokenKind::Newline if depth > 0 || tokens.len() < BATCH => {}
            TokenKind::Newline | TokenKind::Eof => {
                parse_document(
                    &tokens,
                    &mut ValidateWhitespace::new(&mut reader, source),
                    &mut error,
                );
                tokens.clear();
                // What the reader made of a statement that is not well formed means nothing.
                if let Some(error) = error.take() {
                    reader.fault.take_if(|fault| fault.code != crate::codes::TOO_DEEP);
                    reader.refuse(&error);
                    break;
                }
            }
            _ => {}
        }
    }
    reader
}

pub(super) struct Reader<'a> {
    /// All but the section that is being filled.
    file: Parsed<'a>,
    section: KeyPath,
    table: Value,
    /// Where the last header starts.
    pub(super) header: usize,
    /// The names of the key that is being read.
    key: Names,
    open: Vec<Open>,
    /// The items of all open arrays, so that each array is allocated once.
    items: Vec<Value>,
    /// If these are wanted, no tree is built.
    spans: Option<Vec<Range<usize>>>,
    fault: Option<Diagnostic>,
}

type Name = (Text, Origin);
type Names = SmallVec<[Name; 2]>;

/// An array or an inline table whose end has not been met.
struct Open {
    key: Names,
    origin: Origin,
    level: usize,
    first_item: usize,
    table: Option<Value>,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, spans: Option<Vec<Range<usize>>>) -> Self {
        Self {
            file: Parsed { document, root: Value::null(), implied: BTreeSet::new() },
            section: KeyPath::root(),
            table: Value::empty_map().with_origin(document.origin(0)),
            header: 0,
            key: Names::new(),
            open: Vec::new(),
            items: Vec::new(),
            spans,
            fault: syntax::second_mark(document),
        }
    }

    fn finish(mut self) -> Result<Parsed<'a>, Error> {
        self.close_section();
        self.file.root.shrink_to_fit();
        self.fault.map_or(Ok(self.file), |fault| Err(fault.into()))
    }

    #[inline]
    pub(super) fn document(&self) -> &'a Document {
        self.file.document
    }

    /// Adds a name, written at `at`, to the key that is being read.
    #[inline]
    pub(super) fn name(&mut self, name: Text, at: usize) {
        self.key.push((name, self.file.document.origin(at)));
    }

    fn raw(&mut self, span: Span, encoding: Option<Encoding>) -> Raw<'a> {
        self.note(span.start()..span.end());
        Raw::new_unchecked(&self.file.document.text()[span.start()..span.end()], encoding, span)
    }

    fn note(&mut self, span: Range<usize>) {
        if let Some(spans) = &mut self.spans {
            spans.push(span);
        }
    }

    #[cold]
    fn refuse(&mut self, error: &ParseError) {
        self.fault.get_or_insert_with(|| syntax::diagnose(self.file.document, error));
    }

    pub(super) fn begin(&mut self, at: usize, table: Option<Value>) -> bool {
        let level = self.open.last().map_or(0, |open| open.level) + self.key.len().max(1);
        let (origin, first_item) = (self.file.document.origin(at), self.items.len());
        self.open.push(Open { key: take(&mut self.key), origin, level, first_item, table });
        self.allows(level, at)
    }

    fn allows(&mut self, level: usize, at: usize) -> bool {
        if level > MAX_LEVELS {
            self.fault.get_or_insert_with(|| syntax::too_deep(self.file.document, at));
        }
        level <= MAX_LEVELS
    }

    pub(super) fn end(&mut self, end: usize) {
        let Some(Open { key, origin, first_item, table, .. }) = self.open.pop() else { return };
        self.note(origin.offset()..end);
        self.key = key;
        let mut value = table.unwrap_or_else(|| self.items.drain(first_item..).collect());
        value.shrink_to_fit();
        self.place(value.with_origin(origin));
    }

    /// Hands a finished value to the array, inline table or section that it stands in.
    #[inline]
    pub(super) fn place(&mut self, value: Value) {
        if self.fault.is_none() && self.spans.is_none() {
            match self.open.last_mut() {
                Some(Open { table: None, .. }) => self.items.push(value),
                open => {
                    let table =
                        open.and_then(|open| open.table.as_mut()).unwrap_or(&mut self.table);
                    let taken = insert(&mut self.file, table, &mut self.key, value).err();
                    self.fault = taken.map(|name| syntax::taken(self.file.document, name));
                }
            }
        }
        self.key.clear();
    }

    fn close_section(&mut self) {
        if let Some(slot) = self.file.root.at_mut(&self.section) {
            *slot = take(&mut self.table);
            // The root grows with every header.
            if !self.section.is_empty() {
                slot.shrink_to_fit();
            }
        }
    }

    pub(super) fn open_section(&mut self, end: usize, is_item: bool) {
        self.note(self.header..end);
        let mut key = take(&mut self.key);
        if self.fault.is_none() && self.spans.is_none() {
            self.close_section();
            let mut root = take(&mut self.file.root);
            let taken = self.define(&mut root, &key, is_item).err();
            self.fault = taken.map(|name| syntax::taken(self.file.document, name));
            self.file.root = root;
        }
        key.clear();
        self.key = key;
    }

    /// Takes the table that a header names out of the tree, to be filled. It fails at a name that is taken.
    fn define(&mut self, mut node: &mut Value, key: &[Name], is_item: bool) -> Result<(), Origin> {
        let header = self.file.document.origin(self.header);
        self.section.truncate(0);
        for (position, name) in key.iter().enumerate() {
            let is_last = position + 1 == key.len();
            let is_new = node.get(&name.0).is_none();
            node = entry(node, name);
            self.section.push(Segment::Name(name.0.clone()));
            if is_new && is_last && is_item {
                *node = Value::from(Vec::new()).with_origin(header);
            } else if is_new && !is_last {
                self.file.implied.insert(name.1.offset());
            } else if !is_new {
                match (self.file.kind(node), is_last, is_item) {
                    (Kind::Implied, true, false) | (Kind::Tables, true, true) => {}
                    (Kind::Written, false, _) | (_, true, _) => {
                        return Err(name.1);
                    }
                    _ => {}
                }
            }
            if node.as_list().is_some() {
                let items = node.as_list_mut().expect("it is a list");
                items.extend(is_last.then(Value::empty_map));
                self.section.push(items.len() - 1);
                node = items.last_mut().expect("an array of tables has one");
            }
        }
        self.table = take(node).with_origin(header);
        Ok(())
    }

    fn decode(&mut self, raw: Raw<'a>, span: Span) -> Result<Value, ParseError> {
        let (mut text, mut error) = (Cow::Borrowed(""), None);
        let kind = raw.decode_scalar(&mut text, &mut error);
        error.map_or(Ok(()), Err)?;
        let invalid = |why: String| ParseError::new(why).with_unexpected(span);
        Ok(match kind {
            // Line breaks that are written out mean the same however the file was saved.
            ScalarKind::String if raw.as_str().contains("\r\n") => {
                text.replace("\r\n", "\n").into()
            }
            ScalarKind::String => self.file.document.share(&text).into(),
            ScalarKind::Boolean(flag) => flag.into(),
            ScalarKind::Integer(radix) => i64::from_str_radix(&text, radix.value())
                .map_err(|_| invalid("integer number overflowed".into()))?
                .into(),
            ScalarKind::Float => {
                let number = text
                    .parse::<f64>()
                    .ok()
                    .filter(|it| !it.is_infinite() || text.ends_with("inf"));
                number.ok_or_else(|| invalid("floating-point number overflowed".into()))?.into()
            }
            ScalarKind::DateTime => {
                let moment = text.parse::<toml_datetime::Datetime>();
                Value::timestamp(moment.map_err(|error| invalid(error.to_string()))?.to_string())
            }
        })
    }
}

/// What a table has under `name`: a new table, if nothing.
fn entry<'v>(table: &'v mut Value, (name, origin): &Name) -> &'v mut Value {
    let map = table.as_map_mut().expect("only tables are entered");
    if !map.contains(name) {
        map.insert_at(name.clone(), *origin, Value::from(Map::new()).with_origin(*origin));
    }
    map.get_mut(name).expect("it is there now")
}

/// Sets a key that may be dotted. It fails at a name that is taken.
fn insert(
    file: &mut Parsed<'_>,
    mut table: &mut Value,
    key: &mut Names,
    value: Value,
) -> Result<(), Origin> {
    let Some((name, origin)) = key.pop() else { return Ok(()) };
    for parent in key.iter() {
        table = entry(table, parent);
        match file.kind(table) {
            Kind::Dotted => {}
            // This defines the table, so no header may do so later.
            Kind::Implied => {
                file.implied.remove(&table.origin().offset());
            }
            _ => return Err(parent.1),
        }
    }
    match table.as_map_mut().and_then(|map| map.insert_at(name, origin, value)) {
        Some(_) => Err(origin),
        None => Ok(()),
    }
}

impl EventReceiver for Reader<'_> {
    fn std_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.header = span.start();
    }

    fn std_table_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.open_section(span.end(), false);
    }

    fn array_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.header = span.start();
    }

    fn array_table_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.open_section(span.end(), true);
    }

    fn inline_table_open(&mut self, span: Span, _: &mut dyn ErrorSink) -> bool {
        self.begin(span.start(), Some(Value::empty_map()))
    }

    fn inline_table_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.end(span.end());
    }

    fn array_open(&mut self, span: Span, _: &mut dyn ErrorSink) -> bool {
        self.begin(span.start(), None)
    }

    fn array_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.end(span.end());
    }

    fn simple_key(&mut self, span: Span, encoding: Option<Encoding>, _: &mut dyn ErrorSink) {
        let (mut name, mut error, document) = (Cow::Borrowed(""), None, self.file.document);
        self.raw(span, encoding).decode_key(&mut name, &mut error);
        if let Some(error) = error {
            self.refuse(&error);
        } else if self.allows(self.key.len() + 1, span.start()) {
            self.name(document.share(&name), span.start());
        }
    }

    fn scalar(&mut self, span: Span, encoding: Option<Encoding>, _: &mut dyn ErrorSink) {
        let raw = self.raw(span, encoding);
        match self.decode(raw, span) {
            Ok(value) => self.place(value.with_origin(self.file.document.origin(span.start()))),
            Err(error) => self.refuse(&error),
        }
    }
}
