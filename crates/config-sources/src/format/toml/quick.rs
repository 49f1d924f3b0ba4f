//! Reads the TOML that people usually write, at a quarter of the parser's cost.
//!
//! It gives up at the first escape, multi-line string, date, other base or mistake. The parser then
//! reads the whole file, and has the only say on what is wrong. In a debug build both read every file.

use config_core::{Text, Value};
use wide::u8x16;

use super::read::Reader;

/// Anything deeper is left to the parser, which knows the limit.
const MOST_LEVELS: usize = 16;

/// Feeds the whole document to `reader`, or gives up.
pub(super) fn read(reader: &mut Reader<'_>) -> Option<()> {
    let text = reader.document().text().as_bytes();
    let mut scanner = Scanner { reader, text, at: 0 };
    loop {
        scanner.blank_lines()?;
        match scanner.byte() {
            0 if scanner.at == text.len() => return Some(()),
            b'[' => scanner.header()?,
            _ => scanner.pair(0)?,
        }
        scanner.blanks();
        if scanner.at < text.len() && !matches!(scanner.byte(), b'\n' | b'\r' | b'#') {
            return None;
        }
    }
}

struct Scanner<'r, 'a> {
    reader: &'r mut Reader<'a>,
    text: &'a [u8],
    at: usize,
}

const BARE: u8 = 1;

const LITERAL: u8 = 2;
const BASIC: u8 = 4;
const COMMENT: u8 = 8;

/// For each byte, where it stands for itself.
static CLASSES: [u8; 256] = {
    let (mut classes, mut at) = ([0; 256], 0);
    while at < 256 {
        classes[at] = match at as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => {
                BARE | LITERAL | BASIC | COMMENT
            }
            b'\'' => BASIC | COMMENT,
            b'"' | b'\\' => LITERAL | COMMENT,
            b'\t' | b' '..=b'~' | 0x80.. => LITERAL | BASIC | COMMENT,
            _ => 0,
        };
        at += 1;
    }
    classes
};

impl Scanner<'_, '_> {
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.byte() == byte;
        self.at += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn pass(&mut self, class: u8) {
        let rest = &self.text[self.at..];
        self.at += rest
            .iter()
            .position(|&byte| CLASSES[usize::from(byte)] & class == 0)
            .unwrap_or(rest.len());
    }

    #[inline(always)]
    fn blanks(&mut self) {
        while matches!(self.byte(), b' ' | b'\t') {
            self.at += 1;
        }
    }

    #[inline(always)]
    fn blank_lines(&mut self) -> Option<()> {
        loop {
            match self.byte() {
                b' ' | b'\t' | b'\n' => self.at += 1,
                b'\r' => self.at += (self.text.get(self.at + 1) == Some(&b'\n')).then_some(2)?,
                b'#' => {
                    self.pass(COMMENT);
                    (self.at == self.text.len() || matches!(self.byte(), b'\n' | b'\r'))
                        .then_some(())?;
                }
                _ => return Some(()),
            }
        }
    }

    /// Moves sixteen bytes at a time towards the next `quote`, backslash or control character.
    #[inline(always)]
    fn pass_plain_text(&mut self, quote: u8) {
        while let Some(&bytes) = self.text[self.at..].first_chunk() {
            let chunk = u8x16::from_array(bytes);
            let is = |byte: u8| chunk.simd_eq(u8x16::splat(byte));
            let is_control = chunk.min(u8x16::splat(0x1F)).simd_eq(chunk) | is(0x7F);
            match (is_control | is(quote) | is(b'\\')).to_bitmask() {
                0 => self.at += 16,
                marks => return self.at += marks.trailing_zeros() as usize,
            }
        }
    }

    /// The string whose opening quote is next.
    #[inline(always)]
    fn string(&mut self) -> Option<Text> {
        let (quote, start) = (self.byte(), self.at + 1);
        self.at = start;
        self.pass_plain_text(quote);
        self.pass(if quote == b'"' { BASIC } else { LITERAL });
        let end = self.at;
        (self.take(quote) && self.byte() != quote).then(|| self.reader.document().slice(start..end))
    }

    fn key(&mut self) -> Option<()> {
        for _ in 0..MOST_LEVELS {
            self.blanks();
            let start = self.at;
            let name = if matches!(self.byte(), b'"' | b'\'') {
                self.string()?
            } else {
                self.pass(BARE);
                (self.at > start).then(|| self.reader.document().slice(start..self.at))?
            };
            self.reader.name(name, start);
            self.blanks();
            if !self.take(b'.') {
                return Some(());
            }
        }
        None
    }

    fn header(&mut self) -> Option<()> {
        self.reader.header = self.at;
        self.at += 1;
        let is_item = self.take(b'[');
        self.key()?;
        (self.take(b']') && (!is_item || self.take(b']')))
            .then(|| self.reader.open_section(self.at, is_item))
    }

    fn pair(&mut self, level: usize) -> Option<()> {
        self.key()?;
        self.take(b'=').then(|| self.blanks())?;
        self.value(level)
    }

    fn value(&mut self, level: usize) -> Option<()> {
        let start = self.at;
        let value = match self.byte() {
            b'"' | b'\'' => self.string()?.into(),
            b'[' | b'{' => return self.container(level),
            _ => self.word()?,
        };
        self.reader.place(value.with_origin(self.reader.document().origin(start)));
        Some(())
    }

    fn container(&mut self, level: usize) -> Option<()> {
        let is_table = self.byte() == b'{';
        let end = if is_table { b'}' } else { b']' };
        (level < MOST_LEVELS && self.reader.begin(self.at, is_table.then(Value::empty_map)))
            .then_some(())?;
        self.at += 1;
        self.blank_lines()?;
        while !self.take(end) {
            if is_table {
                self.pair(level + 1)?
            } else {
                self.value(level + 1)?
            }
            self.blank_lines()?;
            if self.take(b',') {
                self.blank_lines()?;
            } else if self.byte() != end {
                return None;
            }
        }
        self.reader.end(self.at);
        Some(())
    }

    /// A boolean, or a number in plain decimal digits.
    fn word(&mut self) -> Option<Value> {
        let start = self.at;
        self.pass(BARE);
        if self.take(b'.') {
            self.pass(BARE);
        }
        let word = &self.reader.document().text()[start..self.at];
        let is_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let is_whole = |part: &str| is_digits(part) && (part == "0" || !part.starts_with('0'));
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        match word {
            "true" | "false" => Some((word == "true").into()),
            _ if is_whole(unsigned) => word.parse::<i64>().ok().map(Value::from),
            _ => {
                let (whole, fraction) = unsigned.split_once('.')?;
                let number = word
                    .parse::<f64>()
                    .ok()
                    .filter(|it| it.is_finite() && is_whole(whole) && is_digits(fraction));
                number.map(Value::from)
            }
        }
    }
}
