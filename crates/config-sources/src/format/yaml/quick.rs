//! Reads the YAML that people usually write, at a tenth of the parser's cost: block maps and lists,
//! with scalars and bracketed lists that each fit one line.
//!
//! It gives up at anything else, such as an anchor, an escape, a tab or a mistake. The parser then reads
//! the whole file, and has the only say on what is wrong. In a debug build both read every file.

use config_core::{Document, Map, Origin, Text, Value};

use super::{Dialect, scalar};

const MOST_LEVELS: usize = 32;
/// YAML bounds the length of a key.
const LONGEST_KEY: usize = 256;

pub(super) fn read(dialect: Dialect, document: &Document) -> Option<Value> {
    let text = document.text().as_bytes();
    let (values, keys) = (Vec::with_capacity(32), Vec::with_capacity(16));
    let mut reader = Reader { dialect, document, text, at: 0, column: None, values, keys };
    reader.next_content()?;
    if reader.column == Some(0) && text[reader.at..].starts_with(b"---") {
        reader.at += 3;
        reader.end_line()?;
    }
    let root = reader.map(reader.column?, 0)?;
    reader.column.is_none().then_some(root)
}

struct Reader<'a> {
    dialect: Dialect,
    document: &'a Document,
    text: &'a [u8],
    at: usize,
    /// The indentation of the line that is next, or `None` at the end.
    column: Option<usize>,
    /// The children of all open containers, so that each is allocated once.
    values: Vec<Value>,
    keys: Vec<(Text, Origin)>,
}

const START: u8 = 1;
const PLAIN: u8 = 2;
const IN_BRACKETS: u8 = 4;
const DOUBLE: u8 = 8;
const SINGLE: u8 = 16;
const COMMENT: u8 = 32;

/// For each byte, where it stands for itself.
static CLASSES: [u8; 256] = {
    let (mut classes, mut at) = ([0; 256], 0);
    let quoted = DOUBLE | SINGLE | COMMENT;
    while at < 256 {
        classes[at] = match at as u8 {
            // These start the characters that one dialect takes for line breaks, marks or controls.
            0xC2 | 0xE2 | 0xEF => 0,
            b':' | b'#' => quoted,
            b',' | b'[' | b']' | b'{' | b'}' | b'?' => PLAIN | quoted,
            b'"' => PLAIN | IN_BRACKETS | SINGLE | COMMENT,
            b'\'' => PLAIN | IN_BRACKETS | DOUBLE | COMMENT,
            b'\\' => START | PLAIN | IN_BRACKETS | SINGLE | COMMENT,
            b' ' | b'-' | b'&' | b'*' | b'!' | b'|' | b'>' | b'%' | b'@' | b'`' => {
                PLAIN | IN_BRACKETS | quoted
            }
            b'!'..=b'~' | 0x80.. => START | PLAIN | IN_BRACKETS | quoted,
            _ => 0,
        };
        at += 1;
    }
    classes
};

fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | 0)
}

/// The bytes of a scalar's text, and whether it has no quotes.
#[derive(Clone, Copy)]
struct Scalar(usize, usize, bool);

impl Reader<'_> {
    #[inline(always)]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn pass(&mut self, class: u8) {
        let rest = &self.text[self.at..];
        self.at += rest.iter().position(|&byte| !is(byte, class)).unwrap_or(rest.len());
    }

    #[inline(always)]
    fn spaces(&mut self) {
        while self.byte(0) == b' ' {
            self.at += 1;
        }
    }

    /// Passes a comment, if there is one, and the line's end.
    #[inline(always)]
    fn line_break(&mut self) -> Option<()> {
        if self.byte(0) == b'#' && (self.at == 0 || is_gap(self.text[self.at - 1])) {
            self.pass(COMMENT);
        }
        self.at += match (self.byte(0), self.byte(1)) {
            (b'\n', _) => 1,
            (b'\r', b'\n') => 2,
            _ => (self.at == self.text.len()).then_some(0)?,
        };
        Some(())
    }

    /// From the start of a line, moves to the first thing that is neither blank nor a comment.
    #[inline(always)]
    fn next_content(&mut self) -> Option<()> {
        self.column = None;
        while self.at < self.text.len() {
            let start = self.at;
            self.spaces();
            if !matches!(self.byte(0), b'#' | b'\n' | b'\r') && self.at < self.text.len() {
                self.column = Some(self.at - start);
                break;
            }
            self.line_break()?;
        }
        Some(())
    }

    fn end_line(&mut self) -> Option<()> {
        self.spaces();
        self.line_break()?;
        self.next_content()
    }

    #[inline(always)]
    fn scalar(&mut self, class: u8) -> Option<Scalar> {
        let (start, first) = (self.at, self.byte(0));
        if let b'"' | b'\'' = first {
            self.at += 1;
            self.pass(if first == b'"' { DOUBLE } else { SINGLE });
            (self.byte(0) == first).then_some(())?;
            self.at += 1;
            return Some(Scalar(start + 1, self.at - 1, false));
        }
        let is_option = first == b'-'
            && (self.byte(1).is_ascii_alphanumeric()
                || self.byte(1) == b'-' && self.byte(2).is_ascii_alphanumeric());
        (is(first, START) || is_option).then_some(())?;
        loop {
            self.pass(class);
            match self.byte(0) {
                b':' if class == PLAIN && !is_gap(self.byte(1)) && self.byte(1) != b'\t' => {
                    self.at += 1
                }
                b'#' if self.text[self.at - 1] != b' ' => self.at += 1,
                _ => break,
            }
        }
        while self.text[self.at - 1] == b' ' {
            self.at -= 1;
        }
        Some(Scalar(start, self.at, true))
    }

    #[inline(always)]
    fn value_of(&self, Scalar(start, end, is_plain): Scalar) -> Option<Value> {
        let text = self.document.slice(start..end);
        let value = match is_plain.then(|| scalar::plain(self.dialect, &text)).flatten() {
            Some(typed) => typed.ok()?,
            None => text.into(),
        };
        Some(value.with_origin(self.document.origin(start - usize::from(!is_plain))))
    }

    fn is_item(&self) -> bool {
        self.byte(0) == b'-' && self.byte(1) == b' '
    }

    fn is_colon(&self) -> bool {
        self.byte(0) == b':' && is_gap(self.byte(1))
    }

    /// The map whose first key is next, in this column.
    fn map(&mut self, column: usize, level: usize) -> Option<Value> {
        let (origin, first_key, first) =
            (self.document.origin(self.at), self.keys.len(), self.values.len());
        loop {
            (level < MOST_LEVELS && !self.text[self.at..].starts_with(b"...")).then_some(())?;
            let key = self.document.origin(self.at);
            let Scalar(start, end, is_plain) = self.scalar(PLAIN)?;
            let name = self.document.slice(start..end);
            let is_text = !is_plain || scalar::plain(self.dialect, &name).is_none();
            (is_text && name.len() <= LONGEST_KEY && self.is_colon()).then_some(())?;
            self.at += 1;
            self.spaces();
            let value = if matches!(self.byte(0), b'#' | b'\n' | b'\r') {
                self.end_line()?;
                match self.column? {
                    inner if inner > column && self.is_item() => self.list(inner, level + 1)?,
                    // The parser puts a list that is not indented at its first item.
                    inner if inner == column && self.is_item() => {
                        let list = self.list(inner, level + 1)?;
                        let first = list.items().first()?.origin();
                        list.with_origin(first)
                    }
                    inner if inner > column => self.map(inner, level + 1)?,
                    _ => return None,
                }
            } else {
                self.rest_of_line()?
            };
            self.keys.push((name, key));
            self.values.push(value);
            match self.column {
                Some(next) if next == column => {}
                Some(next) if next > column => return None,
                _ => break,
            }
        }
        let entries = self.keys.drain(first_key..).zip(self.values.drain(first..));
        let mut is_repeated = false;
        let map = Map::parsed(entries.map(|((name, at), value)| (name, at, value)), |_, _| {
            is_repeated = true
        });
        (!is_repeated).then(|| Value::from(map).with_origin(origin))
    }

    /// The list whose first `-` is next, in this column.
    fn list(&mut self, column: usize, level: usize) -> Option<Value> {
        let (origin, first) = (self.document.origin(self.at), self.values.len());
        while self.column == Some(column) && self.is_item() {
            let dash = self.at;
            self.at += 1;
            self.spaces();
            let start = self.at;
            let item = if matches!(self.byte(0), b'[' | b'{') {
                self.rest_of_line()?
            } else {
                let scalar = self.scalar(PLAIN)?;
                if self.is_colon() {
                    self.at = start;
                    self.map(column + start - dash, level + 1)?
                } else {
                    self.end_line().and(self.value_of(scalar))?
                }
            };
            self.values.push(item);
        }
        self.column
            .is_none_or(|next| next <= column)
            .then(|| Value::from_iter(self.values.drain(first..)).with_origin(origin))
    }

    /// A scalar, a bracketed list of scalars or `{}`, which ends its line.
    fn rest_of_line(&mut self) -> Option<Value> {
        let (origin, first) = (self.document.origin(self.at), self.values.len());
        let value = match (self.byte(0), self.byte(1)) {
            (b'{', b'}') => {
                self.at += 2;
                Value::empty_map().with_origin(origin)
            }
            (b'[', _) => {
                let mut next = b',';
                while next == b',' {
                    self.at += 1;
                    self.spaces();
                    if self.byte(0) != b']' {
                        let item =
                            self.scalar(IN_BRACKETS).and_then(|scalar| self.value_of(scalar))?;
                        self.values.push(item);
                        self.spaces();
                    }
                    next = self.byte(0);
                }
                (next == b']').then(|| self.at += 1)?;
                Value::from_iter(self.values.drain(first..)).with_origin(origin)
            }
            _ => self.scalar(PLAIN).and_then(|scalar| self.value_of(scalar))?,
        };
        self.end_line().map(|()| value)
    }
}
