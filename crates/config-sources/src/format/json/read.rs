//! Reads JSON straight into the tree, without recursion, sharing strings with the document.

use config_core::{Diagnostic, Document, KeyPath, Map, Origin, Segment, Text, Value};
use smallvec::SmallVec;

use super::Json;
use super::scan::{Fault, Scanner};
use crate::format::{MAX_DEPTH, note_repeated_key};

/// Why and where reading stopped, and the tree up to there.
pub(super) struct Stop {
    pub(super) fault: Fault,
    pub(super) offset: usize,
    pub(super) partial: Option<Value>,
}

/// Reads `text`, which is the document's or has the same strings at the same offsets.
pub(super) fn read(
    json: Json,
    document: &Document,
    text: &str,
    notes: &mut Vec<Diagnostic>,
) -> Result<Value, Stop> {
    let room = (text.len() / 32).min(4096);
    let (open, values, keys) =
        (SmallVec::new(), Vec::with_capacity(room), Vec::with_capacity(room / 4));
    let mut tree = Tree { open, values, keys, notes };
    let mut scanner = Scanner::new(text);
    match tree.grow(json, document, &mut scanner) {
        Ok(()) => Ok(tree.values.pop().expect("the root was read")),
        Err(fault) => Err(Stop { fault, offset: scanner.at, partial: tree.abandon() }),
    }
}

/// The containers whose ends have not been met. Their children wait in two shared stacks, so that
/// each container is allocated once, at its exact size.
struct Tree<'a> {
    open: SmallVec<[Open; 8]>,
    values: Vec<Value>,
    keys: Vec<(Text, Origin)>,
    notes: &'a mut Vec<Diagnostic>,
}

struct Open {
    origin: Origin,
    /// The byte that closes it.
    end: u8,
    first_value: usize,
    first_key: usize,
}

impl Tree<'_> {
    #[inline(always)]
    fn grow(
        &mut self,
        json: Json,
        document: &Document,
        scanner: &mut Scanner,
    ) -> Result<(), Fault> {
        // The byte that closes the innermost container, or 0 outside all of them.
        let mut end = 0;
        let mut token = scanner.token();
        loop {
            if end == b'}' {
                if token != b'"' {
                    return Err(if token == end { Fault::TrailingComma } else { Fault::NoKey });
                }
                let origin = document.origin(scanner.at);
                scanner.string(document, |name| self.keys.push((name, origin)))?;
                if scanner.token() != b':' {
                    return Err(Fault::NoColon);
                }
                scanner.at += 1;
                // One space nearly always follows, and is quicker passed alone.
                scanner.word(" ");
                token = scanner.token();
            }

            let origin = document.origin(scanner.at);
            if token == b'"' {
                scanner.string(document, |text| {
                    self.values.push(Value::from(text).with_origin(origin))
                })?;
            } else if let b'[' | b'{' = token {
                if self.open.len() == MAX_DEPTH {
                    return Err(Fault::TooDeep);
                }
                end = if token == b'[' { b']' } else { b'}' };
                let (first_value, first_key) = (self.values.len(), self.keys.len());
                self.open.push(Open { origin, end, first_value, first_key });
                scanner.at += 1;
                token = scanner.token();
                if token != end {
                    continue;
                }
            } else if token == b']' && end == b']' {
                return Err(Fault::TrailingComma);
            } else {
                // A copy, so that the scanner can stay in registers.
                let mut rest = *scanner;
                let scalar = bare_scalar(json, token, &mut rest);
                *scanner = rest;
                self.values.push(scalar?.with_origin(origin));
            }

            loop {
                token = scanner.token();
                if end == 0 {
                    return if scanner.at_end() { Ok(()) } else { Err(Fault::TrailingText) };
                } else if token == b',' {
                    break;
                } else if token != end {
                    return Err(if end == b']' { Fault::NoListEnd } else { Fault::NoMapEnd });
                }
                scanner.at += 1;
                self.close();
                end = self.open.last().map_or(0, |open| open.end);
            }
            scanner.at += 1;
            token = scanner.token();
        }
    }

    /// Makes the innermost container a value of its parent. A key that has no value is left out.
    #[inline(never)]
    fn close(&mut self) {
        let Open { origin, end, first_value, first_key } =
            self.open.pop().expect("a container is open");
        let values = self.values.drain(first_value..);
        let closed = if end == b']' {
            values.collect()
        } else {
            let mut repeats = Vec::new();
            let entries = self.keys.drain(first_key..).zip(values);
            let map = Map::parsed(
                entries.map(|((name, origin), value)| (name, origin, value)),
                |name, loser| repeats.push((name, loser)),
            );
            for (name, loser) in repeats {
                let path = || path(&self.open, &self.keys, self.values.len(), name);
                note_repeated_key(self.notes, &loser, path);
            }
            Value::from(map)
        };
        self.values.push(closed.with_origin(origin));
    }

    /// Closes everything that is open, and returns the root.
    fn abandon(&mut self) -> Option<Value> {
        while !self.open.is_empty() {
            self.close();
        }
        self.values.pop()
    }
}

/// The key of `name` in the next child of the innermost open container.
#[cold]
fn path(open: &[Open], keys: &[(Text, Origin)], mut values: usize, name: Text) -> KeyPath {
    let mut segments = vec![Segment::Name(name)];
    for open in open.iter().rev() {
        let position = std::mem::replace(&mut values, open.first_value) - open.first_value;
        segments.push(match open.end {
            b']' => Segment::Index(position),
            _ => Segment::Name(keys[open.first_key + position].0.clone()),
        });
    }
    segments.into_iter().rev().collect()
}

/// Reads a value that starts with `token` and is neither text nor a container.
#[inline(never)]
fn bare_scalar(json: Json, token: u8, scanner: &mut Scanner) -> Result<Value, Fault> {
    match token {
        b't' if scanner.word("true") => Ok(true.into()),
        b'f' if scanner.word("false") => Ok(false.into()),
        b'n' if scanner.word("null") => Ok(Value::null()),
        b'-' | b'0'..=b'9' => scanner.number().map(|written| json.number(written)),
        _ => Err(Fault::NoValue),
    }
}
