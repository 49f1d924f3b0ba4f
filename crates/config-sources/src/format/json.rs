//! Reads JSON straight into the tree, sharing strings with the document.

mod edit;

use config_core::{Diagnostic, Document, Error, KeyPath, Map, Origin, Segment, Text, Value};
use jiter::{Jiter, JiterError, Peek};

use super::{Format, MAX_DEPTH, json_syntax, note_repeated_key, too_deep};

/// JSON as RFC 8259 defines it. Blank text is an empty map, the last of repeated keys counts, and
/// half a surrogate pair becomes U+FFFD.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json {
    doubles: bool,
}

impl Json {
    /// JSON with exact integers, apart from floats.
    pub const fn new() -> Self {
        Self { doubles: false }
    }

    /// Reads every number as JavaScript does: `3.0e1` is the integer 30, and long integers round.
    #[must_use]
    pub const fn with_doubles(mut self) -> Self {
        self.doubles = true;
        self
    }

    /// One JSON value that came from no file, with no usable origins.
    pub fn value(self, text: &str) -> Result<Value, Error> {
        let document = Document::from_text("JSON text", text);
        self.read(&document, document.text(), &mut Vec::new()).map_err(|stop| stop.error(&document))
    }

    /// Like [`Format::parse`], for only the first `len` bytes of the document's text.
    pub fn parse_part(
        self,
        document: &Document,
        len: usize,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Value, Error> {
        let text = document.text().get(..len).unwrap_or(document.text());
        if text.chars().all(|c| c.is_whitespace() && c != '\u{85}' || c == '\u{FEFF}') {
            return Ok(Value::empty_map().with_origin(document.origin(0)));
        }
        self.read(document, text, notes).map_err(|stop| stop.error(document))
    }

    /// Reads `text`, which is the document's or has the same offsets.
    fn read(
        self,
        document: &Document,
        text: &str,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Value, Box<Stop>> {
        let attempt = |text: &str, notes: &mut Vec<Diagnostic>| {
            let jiter = Jiter::new(text.as_bytes());
            let mut reader =
                Reader { json: self, document, text, jiter, open: Vec::new(), items: Vec::new() };
            reader.run(notes).map_err(|cause| Box::new(Stop { cause, partial: reader.abandon() }))
        };
        let mark = notes.len();
        attempt(text, notes).or_else(|stop| match json_syntax::without_lone_surrogates(text) {
            Some(mended) => {
                notes.truncate(mark);
                attempt(&mended, notes)
            }
            None => Err(stop),
        })
    }

    fn number(self, written: &str) -> Value {
        let float = || written.parse::<f64>().expect("JSON's numbers are a subset of Rust's");
        let is_integer = || !written.contains(['.', 'e', 'E']);
        match written.parse::<i64>() {
            Ok(exact) if !self.doubles || exact.unsigned_abs() <= 1 << 53 => exact.into(),
            // Below 1e21 JavaScript prints a whole number in full, with the digits that Rust picks.
            _ if self.doubles && float().fract() == 0.0 && float().abs() < 1e21 => {
                Value::from_digits(&float().to_string())
            }
            _ if !self.doubles && is_integer() => Value::from_digits(written),
            _ => float().into(),
        }
    }
}

impl Format for Json {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        self.parse_part(document, document.text().len(), notes)
    }

    fn splice(&self, document: &Document, change: super::Splice<'_>) -> Result<String, Error> {
        Ok(edit::splice(document.text(), change))
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        let relaxed = json_syntax::without_comments_and_trailing_commas(document.text());
        self.read(document, &relaxed, &mut Vec::new()).map_or_else(|stop| stop.partial, Some)
    }
}

/// Why reading stopped, and the tree up to there.
struct Stop {
    cause: Cause,
    partial: Option<Value>,
}

enum Cause {
    Syntax(JiterError),
    TooDeep(usize),
}

impl From<JiterError> for Cause {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

impl Stop {
    fn error(&self, document: &Document) -> Error {
        match &self.cause {
            Cause::Syntax(error) => json_syntax::diagnose(document, error).into(),
            Cause::TooDeep(offset) => too_deep(document, *offset).into(),
        }
    }
}

/// A container whose end has not been met.
enum Open {
    /// Its items so far are those of `Reader::items` from `start` on.
    List {
        origin: Origin,
        start: usize,
    },
    Map {
        origin: Origin,
        map: Map,
        key: Text,
        key_origin: Origin,
    },
}

struct Reader<'a> {
    json: Json,
    document: &'a Document,
    text: &'a str,
    jiter: Jiter<'a>,
    open: Vec<Open>,
    /// Shared by all open lists, so that each finished one is allocated once, at its exact size.
    items: Vec<Value>,
}

impl Reader<'_> {
    fn run(&mut self, notes: &mut Vec<Diagnostic>) -> Result<Value, Cause> {
        let mut peek = self.jiter.peek()?;
        'value: loop {
            let offset = self.jiter.current_index();
            let origin = self.document.origin(offset);
            let mut value = match peek {
                Peek::String => self.document.share(self.jiter.known_str()?).into(),
                Peek::Array | Peek::Object if self.open.len() == MAX_DEPTH => {
                    return Err(Cause::TooDeep(offset));
                }
                Peek::Array => match self.jiter.known_array()? {
                    Some(first) => {
                        self.open.push(Open::List { origin, start: self.items.len() });
                        peek = first;
                        continue;
                    }
                    None => Vec::new().into(),
                },
                Peek::Object => match self.jiter.known_object()? {
                    Some(key) => {
                        let (key, key_origin) = key_at(self.document, self.text, key, offset);
                        self.open.push(Open::Map { origin, map: Map::new(), key, key_origin });
                        peek = self.jiter.peek()?;
                        continue;
                    }
                    None => Value::empty_map(),
                },
                Peek::Null => self.jiter.known_null().map(|()| Value::null())?,
                Peek::True | Peek::False => self.jiter.known_bool(peek)?.into(),
                _ => {
                    let len = self.jiter.known_number_bytes(peek)?.len();
                    self.json.number(&self.text[offset..offset + len])
                }
            }
            .with_origin(origin);

            loop {
                match self.open.last_mut() {
                    Some(Open::List { .. }) => {
                        self.items.push(value);
                        if let Some(next) = self.jiter.array_step()? {
                            peek = next;
                            continue 'value;
                        }
                    }
                    Some(Open::Map { map, key, key_origin, .. }) => {
                        if let Some(loser) = map.insert_at(key.clone(), *key_origin, value) {
                            note_repeated_key(notes, &loser, || self.path());
                        }
                        let after = self.jiter.current_index();
                        if let (Some(next), Some(Open::Map { key, key_origin, .. })) =
                            (self.jiter.next_key()?, self.open.last_mut())
                        {
                            (*key, *key_origin) = key_at(self.document, self.text, next, after);
                            peek = self.jiter.peek()?;
                            continue 'value;
                        }
                    }
                    None => {
                        // Parked, so that text after the root still leaves the root to explain.
                        self.items.push(value);
                        self.jiter.finish()?;
                        return Ok(self.items.pop().expect("the root was just parked"));
                    }
                }
                value = self.close().expect("a container is open");
            }
        }
    }

    #[inline]
    fn close(&mut self) -> Option<Value> {
        Some(match self.open.pop()? {
            Open::List { origin, start } => {
                Value::from(self.items.drain(start..).collect::<Vec<_>>()).with_origin(origin)
            }
            Open::Map { origin, map, .. } => Value::from(map).with_origin(origin),
        })
    }

    /// Closes everything that is open, and returns the root.
    fn abandon(&mut self) -> Option<Value> {
        while let Some(value) = self.close() {
            match self.open.last_mut() {
                Some(Open::Map { map, key, key_origin, .. }) => {
                    drop(map.insert_at(key.clone(), *key_origin, value))
                }
                _ => self.items.push(value),
            }
        }
        self.items.pop()
    }

    fn path(&self) -> KeyPath {
        let mut end = self.items.len();
        let mut segments: Vec<_> = (self.open.iter().rev())
            .map(|open| match open {
                Open::List { start, .. } => {
                    Segment::Index(std::mem::replace(&mut end, *start) - start)
                }
                Open::Map { key, .. } => Segment::Name(key.clone()),
            })
            .collect();
        segments.reverse();
        segments.into_iter().collect()
    }
}

/// The key whose opening quote is the first one after `from`.
#[inline]
fn key_at(document: &Document, text: &str, key: &str, from: usize) -> (Text, Origin) {
    let quote = match (key.as_ptr() as usize).wrapping_sub(text.as_ptr() as usize) {
        // A key without escapes is a slice of the text.
        start if (1..text.len()).contains(&start) => start - 1,
        _ => from + text[from..].find('"').unwrap_or(0),
    };
    (document.share(key), document.origin(quote))
}
