//! Masking a document's text: the bytes of what its tree says is secret and, where no tree accounts
//! for the text, whatever could be a value.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashSet;

use super::guard::{Found, Guard};
use super::masking::{cover, text_of};
use super::names::Name;
use super::{MASK, Secrets, scan, shapes};
use crate::key::{Pattern, Segment};
use crate::schema::Schema;
use crate::tree::{Document, Value};

/// A longer document is not parsed again, and has all its values masked.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// How deep in a file the table of an app's settings is looked for.
const MAX_TABLE_DEPTH: usize = 8;

type Spans = Vec<Range<usize>>;

/// A document's secret bytes as last worked out, with the revision of the [`Secrets`] that did.
#[derive(Default)]
pub(crate) struct MaskCache(Mutex<Option<(u32, Arc<Spans>)>>);

impl Secrets {
    /// A document's text with its secrets masked. Line breaks stay, so line numbers do. If no format
    /// has parsed the document, or it does not parse, every value is masked.
    pub fn mask_document<'a>(&self, document: &'a Document) -> Cow<'a, str> {
        cover(document.text(), self.spans_in(document).iter().cloned())
    }

    /// A settings file's text, in any format, with everything masked that could be a value.
    pub fn mask_source<'a>(&self, text: &'a str) -> Cow<'a, str> {
        cover(text, self.spans_in(&Document::from_text("", text)).iter().cloned())
    }

    /// The secret bytes of a document, in order and apart.
    pub(super) fn spans_in(&self, document: &Document) -> Arc<Spans> {
        if self.revealed {
            return Arc::default();
        }
        let mut cache = document.masks().0.lock().unwrap_or_else(PoisonError::into_inner);
        cache.take_if(|(revision, _)| *revision != self.revision);
        cache.get_or_insert_with(|| (self.revision, Arc::new(self.search(document)))).1.clone()
    }

    fn search(&self, document: &Document) -> Spans {
        let text = document.text();
        let root = (text.len() <= MAX_PARSED_BYTES).then(|| document.reread()).flatten();
        let mut search = Search { text, names: None, hidden: Vec::new() };
        match root.as_ref().filter(|root| root.as_map().is_some()) {
            Some(root) => search.tree(self, document, root),
            None => search.unknown(0..text.len(), false),
        }
        let mut hidden = search.hidden;
        hidden.retain(|span| !span.is_empty());
        hidden.sort_by_key(|span| span.start);
        hidden.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        hidden
    }

    /// Whether `key` is declared once a table is taken for the top, as `[tool.acme]` or a profile's is.
    fn is_declared_in_table(&self, key: &[Segment]) -> bool {
        (1..key.len().min(MAX_TABLE_DEPTH + 1)).any(|start| {
            let key = &key[start..];
            self.declared.iter().any(|pattern| pattern.covers(key)) || self.schemas.is_secret(key)
        })
    }

    /// Whether a variable's name may stand for a declared key, as `ACME_VAULT_PIN` for `vault.*`.
    fn may_be_declared(&self, variable: &str) -> bool {
        let mut literals = self.declared.iter().filter_map(Pattern::last_literal);
        let variable = format!("_{}_", variable.to_ascii_lowercase());
        literals.any(|name| variable.contains(&format!("_{}_", name.as_name().to_lowercase())))
    }
}

struct Search<'a> {
    text: &'a str,
    /// The names of the document's keys, if it parses.
    names: Option<HashSet<&'a str>>,
    hidden: Spans,
}

impl<'a> Search<'a> {
    fn tree(&mut self, secrets: &Secrets, document: &Document, root: &'a Value) {
        // The bytes that the tree accounts for, and whether they hold a secret.
        let mut known: Vec<(Range<usize>, bool)> = Vec::new();
        secrets.scalars(None, &[], root, |key, node, mut guard| {
            let Some(span) = document.span_at(node.origin()).filter(|_| !node.is_null()) else {
                return;
            };
            if node.is_untyped() && secrets.may_be_declared(&key.to_string())
                || secrets.is_declared_in_table(key)
            {
                guard = guard.declared();
            }
            let value = text_of(node);
            let found = guard.find(&value, node.is_marked_secret());
            self.value(span.clone(), &value, &found);
            known.push((span, !found.is_empty()));
        });
        let mut names = HashSet::default();
        root.walk(|key, node| {
            let Some(map) = node.as_map() else { return };
            for (name, value) in map.iter() {
                let span = map.key_origin(name).and_then(|origin| document.span_at(origin));
                // A pasted key, or a line of a private key, can read as a name.
                let is_padded = value.as_str().is_some_and(|value| {
                    value == "=" || value.is_empty() && shapes::is_scrambled(name)
                });
                let Some(span) = span else {
                    continue;
                };
                let shown = secrets.shown_name(key, name, value.is_null());
                if is_padded || shown.is_some_and(|shown| shown == MASK) {
                    self.hidden.push(content(self.text, span.clone()));
                }
                self.inside(span.clone());
                names.insert(name);
                known.push((span, value.is_null() && Secrets::is_secret_name(name)));
            }
        });
        self.names = Some(names);
        known.sort_by_key(|(span, _)| span.start);
        let (mut done, mut after_secret) = (0, false);
        for (span, is_secret) in known {
            self.unknown(done..span.start.max(done), after_secret);
            (done, after_secret) = (done.max(span.end), is_secret);
        }
        self.unknown(done..self.text.len(), after_secret);
    }

    /// Hides what was `found` in a `value` that is written at `span`.
    fn value(&mut self, span: Range<usize>, value: &str, found: &[Found]) {
        if found.is_empty() {
            return;
        }
        let span = content(self.text, span);
        let parts = (found[0].span.len() < value.len())
            .then(|| written_at(&self.text[span.clone()], value, found));
        match parts.flatten() {
            Some(parts) => {
                self.hidden.extend(parts.into_iter().map(|part| shift(part, span.start)))
            }
            None => self.hidden.push(span),
        }
    }

    fn inside(&mut self, span: Range<usize>) {
        let found = scan::inside(&self.text[span.clone()], false);
        self.hidden.extend(found.into_iter().map(|found| shift(found.span, span.start)));
    }

    /// Text that no tree accounts for: punctuation, comments, and whatever lost or could not be read.
    fn unknown(&mut self, span: Range<usize>, after_secret: bool) {
        let (mut start, mut open) = (span.start, None);
        for line in self.text[span.clone()].split_inclusive(['\n', '\r']) {
            let end = start + line.trim_end().len();
            let rest = line.trim_end().trim_start_matches([':', ' ']);
            // A password with a `#` or `&` reads as a comment or an anchor from there on.
            let cut_off = rest.strip_prefix(['#', '&']).filter(|rest| !rest.starts_with(' '));
            if let Some(rest) = cut_off.filter(|_| after_secret && start == span.start) {
                self.hidden.push(end - rest.len()..end);
            } else if open.is_some_and(|open: Open| open.holds(line)) {
                self.hidden.push(start..end);
                open.take_if(|open| matches!(open, Open::Quotes(mark) if line.contains(*mark)));
            } else {
                self.line(start..end, after_secret);
                open = Open::after(line).filter(|_| self.names.is_none());
            }
            start += line.len();
        }
    }

    fn line(&mut self, line: Range<usize>, after_secret: bool) {
        let (mut at, mut after_name) = (line.start, false);
        let rest = |at: usize| &self.text[at..line.end];
        let unindented = rest(at).trim_start_matches([' ', '\t', '-']);
        if is_header(unindented) {
            return;
        }
        // After a bare name, all of the line is its value.
        if let Some((_, value)) = assignment(unindented).filter(|(_, value)| !value.is_empty()) {
            if !matches!(value, "|" | ">" | "[" | "{" | "true" | "false" | "null" | "~")
                && !self.is_structure(value)
            {
                self.hidden.push(content(self.text, line.end - value.len()..line.end));
            }
            return;
        }
        while let Some(next) = rest(at).chars().next() {
            let is_dash =
                next == '-' && (rest(at)[1..].starts_with([' ', '-']) || at + 1 == line.end);
            if next.is_whitespace() || "{}[],:=".contains(next) || is_dash {
                after_name = ":=".contains(next) || after_name && next.is_whitespace();
                at += next.len_utf8();
                continue;
            }
            if next == '#' && self.names.is_some() {
                return self.comment(at + 1..line.end, after_secret);
            }
            // One with quotes may be an entry that was put aside, and `://` starts none.
            let remark = rest(at)
                .strip_prefix("//")
                .or(rest(at).strip_prefix("/*").filter(|it| it.ends_with("*/")));
            if remark.is_some_and(|remark| !remark.contains('"'))
                && self.names.is_some()
                && self.text[..at].chars().next_back().is_none_or(char::is_whitespace)
            {
                return self.comment(at + 2..line.end, after_secret);
            }
            if let Some(mark) = ["//", "/*", "# "].iter().find(|mark| rest(at).starts_with(**mark))
            {
                return self.hidden.push(at + mark.len()..line.end);
            }
            let end = at + token_len(rest(at));
            let inner = content(self.text, at..end);
            let word = self.text[inner.clone()].trim_end();
            let is_name = rest(end).trim_start().starts_with([':', '='])
                && !after_name
                && is_plain_name(word)
                && (inner.start > at || rest(end).starts_with(": ") || rest(end) == ":");
            let is_bare = inner.start == at;
            let is_keyword = is_bare && matches!(word, "true" | "false" | "null" | "~");
            if !(is_name || is_keyword || is_bare && self.is_structure(word)) {
                self.hidden.push(inner);
            }
            (at, after_name) = (end, false);
        }
    }

    /// Whether these bare words of a document that parses are anchors, tags or parts of dotted keys.
    fn is_structure(&self, words: &str) -> bool {
        let Some(names) = &self.names else { return false };
        words.split(' ').all(|word| {
            word.strip_prefix(['&', '*', '!']).is_some_and(|name| {
                is_plain_name(name.trim_start_matches('!')) && !name.contains(char::is_uppercase)
            }) || matches!(word, "<<" | "?" | "|" | "|-" | "|+" | ">" | ">-" | ">+")
                || word.split('.').all(|part| part.is_empty() || names.contains(part))
        })
    }

    /// A comment, which may be a setting that was put aside or tell of an older secret.
    fn comment(&mut self, span: Range<usize>, after_secret: bool) {
        self.inside(span.clone());
        let comment = self.text[span.clone()].trim_start_matches(['#', ' ', '\t', '-']);
        if let Some((name, value)) = assignment(comment) {
            let written = content(self.text, span.end - value.len()..span.end);
            let is_variable = comment[..comment.len() - value.len()].contains('=');
            let guard =
                if is_variable { Guard::in_dotenv(Name::of(name)) } else { Guard::named(name) };
            let found = guard.find(&self.text[written.clone()], false);
            self.hidden.extend(found.into_iter().map(|found| shift(found.span, written.start)));
        }
        if after_secret || comment.split(' ').any(Secrets::is_secret_name) {
            let mut start = span.end - comment.len();
            for word in comment.split(' ') {
                let has = |test: fn(char) -> bool| word.contains(test);
                let is_mixed = has(char::is_numeric) && has(char::is_alphabetic);
                if word.len() >= 6 && is_mixed && !word.contains(['/', '=', '$', '_', '-']) {
                    self.hidden.push(start..start + word.len());
                }
                start += word.len() + 1;
            }
        }
    }
}

/// A value that goes on in the next lines, where nothing is a name however it looks.
#[derive(Clone, Copy)]
enum Open {
    /// It lasts while lines are indented by more than this.
    Indented(usize),
    /// It lasts until these quotes.
    Quotes(&'static str),
}

impl Open {
    fn after(line: &str) -> Option<Self> {
        if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|it| line.matches(it).count() == 1) {
            return Some(Self::Quotes(mark));
        }
        let entry = line.trim_start_matches([' ', '\t', '-']);
        let (name, value) = match assignment(entry.trim_end()) {
            Some(pair) => pair,
            None => ("", entry.rsplit(": ").next()?.trim_end()),
        };
        let is_block = value.split(' ').take(3).any(|word| word.starts_with(['|', '>']));
        let is_unclosed = ['"', '\'']
            .into_iter()
            .any(|quote| value.starts_with(quote) && value.matches(quote).count() == 1);
        let is_secret = !value.is_empty() && Secrets::is_secret_name(name);
        let unindented = if name.is_empty() { line.trim_start() } else { entry };
        (is_block || is_unclosed || is_secret)
            .then_some(Self::Indented(line.len() - unindented.len()))
    }

    fn holds(self, line: &str) -> bool {
        let content = line.trim_start();
        match self {
            Self::Indented(by) => content.is_empty() || line.len() - content.len() > by,
            Self::Quotes(_) => true,
        }
    }
}

fn shift(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || "_-.$@".contains(c))
        && !shapes::is_scrambled(name)
}

/// Whether a line is the header of a TOML table, with or without its closing bracket.
fn is_header(line: &str) -> bool {
    let name = line.trim_start_matches('[').trim_end_matches(']');
    line.starts_with('[') && is_plain_name(name) && !name.contains(char::is_numeric)
}

/// The name and the value of `name: value`, `name = value` or `export NAME=value`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("export ").unwrap_or(line);
    let (name, rest) = line.split_at(line.find([':', '='])?);
    let (name, value) = (name.trim_end(), rest[1..].trim_start());
    // `me:hunter2` is one value, and so is base64 with its padding.
    let is_apart = rest.starts_with(": ") || rest.starts_with('=') && !rest.starts_with("==");
    (is_plain_name(name) && (is_apart || Secrets::is_secret_name(name))).then_some((name, value))
}

/// The length of the quoted text or the bare words that `text` starts with.
fn token_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let quote @ (b'"' | b'\'') = bytes[0] else {
        let ends =
            |&at: &usize| b"{}[],:=\"".contains(&bytes[at]) || bytes[at..].starts_with(b" #");
        return (1..bytes.len()).find(ends).unwrap_or(bytes.len());
    };
    let mut at = 1;
    while at < bytes.len() && bytes[at] != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// A scalar's bytes without its quotes, or the line that opens a YAML block.
fn content(text: &str, span: Range<usize>) -> Range<usize> {
    let written = &text[span.clone()];
    if let Some(quote) = ["\"\"\"", "'''", "\"", "'"].iter().find(|q| written.starts_with(**q)) {
        let inner = &written[quote.len()..];
        let inner = inner.strip_suffix(quote).unwrap_or(inner);
        return shift(0..inner.len(), span.start + quote.len());
    }
    match written.find('\n') {
        Some(end) if written.starts_with(['|', '>']) && end <= 4 => span.start + end..span.end,
        _ => span,
    }
}

/// Where the secrets `found` in `value` are in the way that it is `written`, with escapes and folded
/// lines. Plain characters are written as they are, so a secret lies between the earliest place of
/// the one before it and the latest place of the one after it.
fn written_at(written: &str, value: &str, found: &[Found]) -> Option<Spans> {
    if written == value {
        return Some(found.iter().map(|found| found.span.clone()).collect());
    }
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"<>&".contains(byte);
    let (bytes, value) = (written.as_bytes(), value.as_bytes());
    let mut spans = vec![0..0; found.len()];
    let (mut at, mut done) = (0, 0);
    for (span, found) in spans.iter_mut().zip(found) {
        for byte in value[done..found.span.start].iter().filter(|byte| is_plain(byte)) {
            at += bytes[at..].iter().position(|other| other == byte)? + 1;
        }
        (span.start, done) = (at, found.span.start);
    }
    (at, done) = (bytes.len(), value.len());
    for (span, found) in spans.iter_mut().zip(found).rev() {
        for byte in value[found.span.end..done].iter().rev().filter(|byte| is_plain(byte)) {
            at = bytes[..at].iter().rposition(|other| other == byte)?;
        }
        span.end = written[..at].trim_end_matches('\\').len();
        done = found.span.end;
    }
    spans.iter().all(|span| span.start < span.end).then_some(spans)
}
