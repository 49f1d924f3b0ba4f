//! Finding the definitions in a text, and where each is written.

use std::borrow::Cow;
use std::ops::Range;

use config_core::{Message, msg};

use super::Dotenv;

/// The longest name that is looked for inside a line.
const LONGEST_NAME: usize = 64;

pub(super) enum Statement<'a> {
    Definition(Definition<'a>),
    /// A line with `=` that cannot be read: the place and the cause.
    Fault(usize, Message),
    /// A word alone on a line, and its place. Only the older parser minds it.
    Bare(usize, &'a str),
}

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    /// The value, without its quotes and escapes.
    pub(super) value: Cow<'a, str>,
    /// The value as written, quotes included.
    pub(super) written: Range<usize>,
    /// Its lines, without the last line break; or its piece of a merged line.
    pub(super) lines: Range<usize>,
    /// Whether it is a piece of a merged line, and not the first.
    pub(super) continues_line: bool,
}

/// A line without its break, or one piece of a merged line.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    end: usize,
    continues: bool,
}

pub(super) fn scan<'a>(format: &Dotenv, text: &'a str) -> impl Iterator<Item = Statement<'a>> {
    let (line_by_line, undecoded) = (format.line_by_line, format.undecoded);
    let trimmed = format.known.is_some();
    let (lenient, node) = (format.lenient, format.node);
    let mut scanner =
        Scanner { text, lines: lines(text, format), next: 0, trimmed, older: format.older };
    std::iter::from_fn(move || {
        loop {
            let line = *scanner.lines.get(scanner.next)?;
            scanner.next += 1;
            let content = text[line.start..line.end].trim();
            if let Some(name) = Some(content).filter(|_| scanner.older).and_then(bare) {
                return Some(Statement::Bare(offset(text, name), name));
            }
            if node {
                match scanner.node(line, content) {
                    Some(definition) => return Some(Statement::Definition(definition)),
                    None => continue,
                }
            }
            if content.starts_with('#') || !content.contains('=') {
                continue;
            }
            if !line_by_line {
                let next = scanner.next;
                match scanner.standard(line, content) {
                    Statement::Fault(..) if lenient => scanner.next = next,
                    statement => return Some(statement),
                }
            }
            return Some(Statement::Definition(scanner.alone(line, content, undecoded)));
        }
    })
}

/// The bytes of each name, with any `export` before it, and of each value.
pub(super) fn spans(format: &Dotenv, text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for found in scan(format, text) {
        if let Statement::Definition(Definition { name, written, lines, .. }) = found {
            spans.extend([lines.start..offset(text, name) + name.len(), written]);
        }
    }
    spans
}

/// The name that a trimmed line starts with, after any `export`, and what follows it.
fn split_name(line: &str) -> (&str, &str) {
    let exported = line.strip_prefix("export").filter(|rest| rest.starts_with(char::is_whitespace));
    let line = exported.map_or(line, str::trim_start);
    let ends = |c: char| c == '=' || c == '#' || c.is_whitespace();
    match line.strip_prefix('\'') {
        Some(quoted) => quoted.split_once('\'').unwrap_or_default(),
        None => line.split_at(line.find(ends).unwrap_or(line.len())),
    }
}

/// The name on a line that has nothing else, a comment aside.
fn bare(line: &str) -> Option<&str> {
    let (name, rest) = split_name(line);
    let alone = rest.is_empty() || rest.trim_start().starts_with('#');
    (alone && !name.is_empty()).then_some(name)
}

/// The length of the line break that `text` starts with.
pub(super) fn break_length(text: &str) -> usize {
    if text.starts_with("\r\n") { 2 } else { usize::from(text.starts_with(['\r', '\n'])) }
}

/// Whether repairing changes the text: a line is merged, has blanks around it, or lacks its break.
pub(super) fn needs_repair(format: &Dotenv, text: &str) -> bool {
    let is_changed = |line: &Line| {
        let written = &text[line.start..line.end];
        let content = written.trim();
        line.continues || !(content == written || content.is_empty() || content.starts_with('#'))
    };
    format.known.is_some()
        && (!text.ends_with(['\r', '\n']) || lines(text, format).iter().any(is_changed))
}

fn lines(text: &str, format: &Dotenv) -> Vec<Line> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let content = text[start..end].trim();
        let mut line = Line { start, end, continues: false };
        let found = format.known.and_then(|known| cuts(content, known, format.splits_anywhere));
        let (first, cuts) = found.as_deref().and_then(<[_]>::split_first).unwrap_or((&0, &[]));
        if *first > 0 {
            line.start = offset(text, content) + first;
        }
        for cut in cuts {
            let cut = offset(text, content) + cut;
            lines.push(Line { end: cut, ..line });
            line = Line { start: cut, end, continues: true };
        }
        lines.push(line);
        start = end + break_length(&text[end..]);
    }
    lines
}

/// Where each definition of a merged line starts.
fn cuts(line: &str, known: fn(&str) -> bool, anywhere: bool) -> Option<Vec<usize>> {
    let (name, rest) = line.split_once('=')?;
    if !rest.contains('=') || line.starts_with('#') || !(anywhere || known(name)) {
        return None;
    }
    let (mut cuts, mut value) = (Vec::new(), 0);
    for (equals, _) in line.match_indices('=') {
        let in_name = |byte: &u8| *byte == b'_' || byte.is_ascii_alphanumeric();
        let run = line[..equals].bytes().rev().take(LONGEST_NAME).take_while(in_name).count();
        let Some(cut) = (equals - run..equals).find(|&cut| known(&line[cut..equals])) else {
            continue;
        };
        // A URL or a command may well hold `NAME=` of its own.
        let before = &line[value..cut];
        let is_sign = |c: char| c.is_whitespace() || "?&".contains(c);
        if !anywhere && (before.contains("://") || before.contains(is_sign)) {
            return None;
        }
        cuts.push(cut);
        value = equals + 1;
    }
    (cuts.len() > 1).then_some(cuts)
}

/// Where `part`, a slice of `text`, starts.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

struct Scanner<'a> {
    text: &'a str,
    lines: Vec<Line>,
    next: usize,
    trimmed: bool,
    older: bool,
}

impl<'a> Scanner<'a> {
    fn span(&self, part: &str) -> Range<usize> {
        let start = offset(self.text, part);
        start..start + part.len()
    }

    fn definition(
        &self,
        first: Line,
        name: &'a str,
        value: Cow<'a, str>,
        written: Range<usize>,
    ) -> Definition<'a> {
        let lines = first.start..self.lines[self.next - 1].end;
        Definition { name, value, written, lines, continues_line: first.continues }
    }

    fn alone(&self, line: Line, content: &'a str, undecoded: bool) -> Definition<'a> {
        let content = content.strip_prefix("export ").filter(|_| !undecoded).unwrap_or(content);
        let (name, written) = content.split_once('=').expect("the line holds `=`");
        let written = written.trim();
        let inside = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
        let value = match (inside('"'), inside('\'')) {
            _ if undecoded => written.trim_matches(['"', '\'']).into(),
            (Some(inside), _) => decode(inside.into(), "\"\\"),
            (_, inside) => inside.unwrap_or(written).into(),
        };
        self.definition(line, name.trim(), value, self.span(written))
    }

    fn standard(&mut self, line: Line, content: &'a str) -> Statement<'a> {
        let (name, rest) = split_name(content);
        let Some(rest) = rest.trim_start().strip_prefix('=').filter(|_| !name.is_empty()) else {
            return Statement::Fault(
                self.span(content).start,
                msg!("dotenv.name", "what precedes `=` is not one name"),
            );
        };
        let written = rest.trim_start();
        if written.starts_with(['"', '\'']) {
            return self.quoted(line, name, self.span(written).start);
        }
        let rest = if self.older && !written.is_empty() { written } else { rest };
        let comment = |&(at, _): &(usize, &str)| rest[..at].ends_with(char::is_whitespace);
        let end = rest.match_indices('#').find(comment).map_or(rest.len(), |(at, _)| at);
        let written = Some(rest[..end].trim()).filter(|w| !w.is_empty()).unwrap_or(&rest[..0]);
        Statement::Definition(self.definition(line, name, written.into(), self.span(written)))
    }

    fn node(&mut self, line: Line, content: &'a str) -> Option<Definition<'a>> {
        let exported =
            content.strip_prefix("export").filter(|it| it.starts_with(char::is_whitespace));
        let content = exported.map_or(content, str::trim_start);
        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
        let (name, rest) = content.split_at(content.bytes().take_while(in_name).count());
        let after_colon =
            || rest.strip_prefix(':').filter(|it| it.starts_with(char::is_whitespace));
        let rest = rest
            .trim_start()
            .strip_prefix('=')
            .or_else(after_colon)
            .filter(|_| !name.is_empty())?
            .trim_start();
        let quote = rest.chars().next().filter(|first| "\"'`".contains(*first));
        let open = self.span(rest).start;
        let ends_line = |close: &usize| {
            let next = self.text[close + 1..].trim_start_matches([' ', '\t']).chars().next();
            next.is_none_or(|next| "#\r\n".contains(next))
        };
        let written = match quote.and_then(|_| self.closing(open)).filter(ends_line) {
            Some(close) => &self.text[open..=close],
            None => rest.split('#').next().unwrap_or(rest).trim_end(),
        };
        while self.lines[self.next - 1].end < open + written.len() {
            self.next += 1;
        }
        let inside = quote.and_then(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        let mut value = inside.unwrap_or(written).replace("\r\n", "\n");
        if quote == Some('"') {
            value = value.replace("\\n", "\n").replace("\\r", "\r");
        }
        Some(self.definition(line, name, value.into(), self.span(written)))
    }

    /// Reads on from the quote at `open`.
    fn quoted(&mut self, first: Line, name: &'a str, open: usize) -> Statement<'a> {
        let Some(close) = self.closing(open) else {
            return Statement::Fault(open, msg!("dotenv.open_quote", "this quote is never closed"));
        };
        let mut value = Cow::Borrowed(&self.text[open + 1..close.min(first.end)]);
        let mut last = first;
        if self.trimmed && close >= first.end {
            value = self.text[open + 1..first.end].trim_end().into();
        }
        while close >= last.end {
            last = self.lines[self.next];
            self.next += 1;
            let part = &self.text[last.start..close.min(last.end)];
            let part = match self.trimmed {
                true if close < last.end => part.trim_start(),
                true => part.trim(),
                false => part,
            };
            value.to_mut().extend(["\n", part]);
        }
        let after = self.text[close + 1..last.end].trim_start();
        if !after.is_empty() && !after.starts_with('#') {
            return Statement::Fault(
                open,
                msg!("dotenv.after_quote", "text follows the quote that closes this one"),
            );
        }
        let escapes = if self.text[open..].starts_with('"') { "\\'\"abfnrtv" } else { "\\'" };
        Statement::Definition(self.definition(first, name, decode(value, escapes), open..close + 1))
    }

    /// The quote that closes the one at `open`. Any later opening quote of its kind would close it,
    /// so no more than two searches reach the end of the text.
    fn closing(&self, open: usize) -> Option<usize> {
        let (quote, rest) = (self.text.as_bytes()[open], &self.text[open + 1..]);
        let mut escaped = false;
        let found = rest.bytes().position(|byte| {
            let closes = byte == quote && !escaped;
            escaped = byte == b'\\' && (self.older || !escaped);
            closes
        });
        Some(open + 1 + found.or_else(|| rest.rfind(char::from(quote)).filter(|_| self.older))?)
    }
}

/// Decodes a backslash before any of `escapes`, and leaves others.
fn decode<'a>(text: Cow<'a, str>, escapes: &str) -> Cow<'a, str> {
    if !text.contains('\\') {
        return text;
    }
    let (mut decoded, mut characters) =
        (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(c) = characters.next() {
        decoded.push(match characters.next_if(|&next| c == '\\' && escapes.contains(next)) {
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0b',
            escaped => escaped.unwrap_or(c),
        });
    }
    decoded.into()
}
