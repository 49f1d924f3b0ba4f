//! Changes to byte ranges of a text that has lines, `#` comments and bracketed lists, as YAML and
//! TOML do.

use std::ops::Range;

use config_core::{Error, ErrorKind, KeyPath, MAX_TYPED_DEPTH, Segment, Value};

use crate::codes;

/// Replacements that are all measured against the old text. Removals may overlap.
pub(crate) struct Patch<'a> {
    text: &'a str,
    changes: Vec<(Range<usize>, String)>,
    /// The last line was removed and had no line break, so the new last line gives up its own.
    unterminated: bool,
}

impl<'a> Patch<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new(), unterminated: false }
    }

    /// Each `\n` of `new` becomes the line break that the text uses there.
    pub(super) fn replace(&mut self, range: Range<usize>, new: &str) {
        let new = if new.contains('\n') {
            new.replace('\n', self.line_break(range.start))
        } else {
            new.to_owned()
        };
        self.changes.push((range, new));
    }

    pub(crate) fn insert(&mut self, at: usize, new: &str) {
        self.replace(at..at, new);
    }

    pub(crate) fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// Adds lines below the one that holds `at`.
    pub(super) fn insert_below(&mut self, at: usize, lines: &str) {
        self.insert(line_end(self.text, at), &format!("\n{lines}"));
    }

    /// Adds lines at the end, which keeps or lacks its line break as before.
    pub(super) fn append(&mut self, lines: &str) {
        if self.text.is_empty() || self.text.ends_with(['\r', '\n']) {
            self.insert(self.text.len(), &format!("{lines}\n"));
        } else {
            self.insert_below(self.text.len(), lines);
        }
    }

    /// Removes every line that `range` touches.
    pub(crate) fn remove_lines(&mut self, range: Range<usize>) {
        let next = next_line(self.text, range.end);
        self.unterminated |= next.is_none();
        self.remove(line_start(self.text, range.start)..next.unwrap_or(self.text.len()));
    }

    /// The line break before removed last lines is part of a value, and stays.
    #[cfg(feature = "yaml")]
    pub(super) fn keep_last_break(&mut self) {
        self.unterminated = false;
    }

    /// Adds an item to the bracketed list that spans `list`, in the layout of its last item. `pad`
    /// goes around an only item.
    pub(super) fn push_item(
        &mut self,
        list: Range<usize>,
        last: Option<Range<usize>>,
        pad: &str,
        new: &str,
    ) {
        let Some(last) = last else {
            return match indent_before(self.text, list.end - 1) {
                Some(indent) => {
                    self.insert(list.end - 1 - indent.len(), &format!("{indent}  {new}\n"));
                }
                None => self.insert(list.start + 1, &format!("{pad}{new}{pad}")),
            };
        };
        match (self.own_lines(&last), self.comma_after(last.end)) {
            (Some(indent), Some(_)) => self.insert_below(last.end, &format!("{indent}{new},")),
            (Some(indent), None) => {
                self.insert(last.end, ",");
                self.insert_below(last.end, &format!("{indent}{new}"));
            }
            (None, _) => self.insert(last.end, &format!(", {new}")),
        }
    }

    /// Takes the `doomed` ones out of the `items` of a bracketed list, as the reverse of
    /// [`push_item`](Self::push_item).
    pub(super) fn remove_items(&mut self, items: &[Range<usize>], doomed: &[usize], pad: &str) {
        for run in doomed.chunk_by(|a, b| a + 1 == *b) {
            let item = items[run[0]].start..items[run[run.len() - 1]].end;
            let previous = run[0].checked_sub(1).map(|index| items[index].end);
            let (before, after) =
                (previous.and_then(|end| self.comma_after(end)), self.comma_after(item.end));
            let adjoins = |&end: &usize| self.text[end..item.start].trim_matches(BLANKS) == ",";
            if let Some(end) = previous.filter(adjoins) {
                self.remove(end..item.end);
                continue;
            }
            if let Some(comma) = after.or(before) {
                let blanks = if after.is_some() { skip_blanks(self.text, comma + 1) } else { 0 };
                let comment = self.text[blanks..].starts_with('#');
                self.remove(comma..if comment { comma + 1 } else { blanks.max(comma + 1) });
            }
            if self.own_lines(&item).is_some() {
                self.remove_lines(item);
            } else if previous.is_none()
                && self.text[..item.start].ends_with(pad)
                && self.text[item.end..].starts_with(pad)
            {
                self.remove(item.start - pad.len()..item.end + pad.len());
            } else {
                self.remove(item);
            }
        }
    }

    pub(crate) fn finish(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| range.start);
        let (mut out, mut copied) = (String::with_capacity(self.text.len() + 64), 0);
        for (range, new) in &self.changes {
            out.push_str(&self.text[copied..range.start.max(copied)]);
            out.push_str(new);
            copied = copied.max(range.end);
        }
        out.push_str(&self.text[copied..]);
        if self.unterminated {
            out.truncate(previous_line_end(&out, out.len()));
        }
        out
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        Some(next_token(self.text, at)).filter(|&at| self.text[at..].starts_with(','))
    }

    /// The indentation of an item that shares its lines with at most a comma and a comment.
    fn own_lines(&self, item: &Range<usize>) -> Option<&'a str> {
        let indent = indent_before(self.text, item.start)?;
        let rest = self.text[item.end..].trim_start_matches(BLANKS);
        let rest = match rest.strip_prefix(',') {
            Some(rest) => rest.trim_start_matches(BLANKS),
            None if self.comma_after(item.end).is_some() => return None,
            None => rest,
        };
        rest.starts_with(['#', '\r', '\n']).then_some(indent)
    }

    /// The break that ends the line at `at`, or else the one before it.
    fn line_break(&self, at: usize) -> &'a str {
        let (end, start) = (line_end(self.text, at), line_start(self.text, at));
        match next_line(self.text, end) {
            Some(next) => &self.text[end..next],
            None if start > 0 => &self.text[previous_line_end(self.text, start)..start],
            None => "\n",
        }
    }
}

pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

/// Where the next token starts, past blanks, line ends and comments.
pub(super) fn next_token(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
            Some(b'#') => at = line_end(text, at),
            _ => return at,
        }
    }
}

pub(crate) fn skip_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}

/// Where the line that holds `at` ends, before its line break.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |len| at + len)
}

/// Where the line that holds `at` starts.
pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\r', '\n']).map_or(0, |before| before + 1)
}

/// Where the line after the one that holds `at` starts, which may be the end of the text.
pub(crate) fn next_line(text: &str, at: usize) -> Option<usize> {
    let end = line_end(text, at);
    (end < text.len()).then(|| end + 1 + usize::from(text[end..].starts_with("\r\n")))
}

/// Where the line break that ends at `start` begins.
pub(crate) fn previous_line_end(text: &str, start: usize) -> usize {
    let before = text[..start].strip_suffix('\n').unwrap_or(&text[..start]);
    before.strip_suffix('\r').unwrap_or(before).len()
}

/// The lines after the one that holds `at`, each with its start and without its break.
pub(super) fn lines_below(text: &str, at: usize) -> impl Iterator<Item = (usize, &str)> {
    std::iter::successors(next_line(text, at), |&start| next_line(text, start))
        .filter(|&start| start < text.len())
        .map(|start| (start, &text[start..line_end(text, start)]))
}

/// The blanks before `at`, if nothing else is before it on its line.
pub(crate) fn indent_before(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches(BLANKS);
    (before.is_empty() || before.ends_with(['\r', '\n'])).then(|| &text[before.len()..at])
}

/// `value` inside a map for each name of `path`.
pub(super) fn nest(path: &[Segment], value: &Value) -> Value {
    let mut nested = Value::null();
    nested.set(path, value.clone());
    nested
}

/// Refuses a value that is too deep for the writers, which recurse.
pub(super) fn check_depth(path: &[Segment], value: &Value) -> Result<(), Error> {
    let mut fits = true;
    value.descend(KeyPath::from(path), |path, _| {
        fits &= path.len() <= MAX_TYPED_DEPTH;
        fits
    });
    if fits {
        return Ok(());
    }
    let message = format!("cannot write deeper than the limit of {MAX_TYPED_DEPTH} levels");
    Err(Error::new(ErrorKind::Refused, codes::TOO_DEEP, message).with_help("flatten the structure"))
}

/// The error for a change whose key leads nowhere.
pub(super) fn no_such_place(path: &[Segment]) -> Error {
    let message = format!("`{}` names no place for this change", KeyPath::from(path));
    Error::new(ErrorKind::Refused, codes::BAD_KEY, message)
}
