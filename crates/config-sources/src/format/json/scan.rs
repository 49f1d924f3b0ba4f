//! JSON's tokens. The scanner is our own because a load with origins must cost no more than a plain
//! parse, and a pull parser's bookkeeping for each token is a third of that.

use config_core::{Document, Text};
use wide::u8x16;

/// What is wrong at the place where a scanner stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    ControlInText,
    Escape,
    EndInText,
    Number,
    TrailingComma,
    TrailingText,
    TooDeep,
    NoValue,
    NoKey,
    NoColon,
    NoListEnd,
    NoMapEnd,
}

/// A place in a document's text, or in a copy that has the same strings at the same offsets.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    pub(super) at: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// The next sixteen bytes, to be compared at once.
    #[inline(always)]
    fn chunk(&self) -> Option<u8x16> {
        // An offset fits 32 bits, as in an origin. Saying so spares a check for overflow.
        let at = self.at as u32 as usize;
        let bytes = self.text.as_bytes().get(at..at + 16)?;
        Some(u8x16::from_array(bytes.try_into().expect("there are sixteen")))
    }

    /// Moves to the next token and gives its first byte, or 0 at the end.
    #[inline(always)]
    pub(super) fn token(&mut self) -> u8 {
        loop {
            let Some(byte) = self.byte() else { return 0 };
            if byte > b' ' {
                return byte;
            }
            if let Some(gap) = self.chunk() {
                let is = |byte: u8| gap.simd_eq(u8x16::splat(byte));
                let blank = (is(b' ') | is(b'\n') | is(b'\t') | is(b'\r')).to_bitmask();
                if blank & 1 == 0 {
                    return byte;
                }
                self.at += blank.trailing_ones() as usize;
            } else if matches!(byte, b' ' | b'\n' | b'\t' | b'\r') {
                self.at += 1;
            } else {
                return byte;
            }
        }
    }

    pub(super) fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// Passes `word` if it is next.
    #[inline(always)]
    pub(super) fn word(&mut self, word: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Reads the string whose opening quote is next, and hands it to `keep`.
    #[inline(always)]
    pub(super) fn string(
        &mut self,
        document: &Document,
        keep: impl FnOnce(Text),
    ) -> Result<(), Fault> {
        let start = self.at + 1;
        self.at = start;
        self.pass_plain_text();
        if self.byte() == Some(b'"') {
            keep(document.slice(start..self.at));
            self.at += 1;
            return Ok(());
        }
        // A copy, so that this scanner can stay in registers.
        let mut rest = *self;
        let text = rest.escaped_string(start);
        *self = rest;
        text.map(keep)
    }

    /// Moves to the next quote, backslash or control character, or to the end.
    #[inline(always)]
    fn pass_plain_text(&mut self) {
        while let Some(chunk) = self.chunk() {
            // Flipping this bit puts the quote, and nothing else, next to the control characters.
            let flipped = chunk ^ u8x16::splat(2);
            let low = flipped.min(u8x16::splat(b' ')).simd_eq(flipped);
            match (low | chunk.simd_eq(u8x16::splat(b'\\'))).to_bitmask() {
                0 => self.at += 16,
                marks => return self.at += marks.trailing_zeros() as usize,
            }
        }
        while self.byte().is_some_and(|byte| !matches!(byte, ..b' ' | b'"' | b'\\')) {
            self.at += 1;
        }
    }

    #[cold]
    #[inline(never)]
    fn escaped_string(&mut self, mut start: usize) -> Result<Text, Fault> {
        let mut text = String::new();
        loop {
            text.push_str(&self.text[start..self.at]);
            match self.byte() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(text.into());
                }
                Some(b'\\') => text.push(self.escape()?),
                Some(_) => return Err(Fault::ControlInText),
                None => return Err(Fault::EndInText),
            }
            start = self.at;
            self.pass_plain_text();
        }
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let unit = |at: usize| {
            let digits = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
            u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        let (decoded, len) = match self.text.as_bytes().get(self.at + 1) {
            Some(&same @ (b'"' | b'\\' | b'/')) => (same.into(), 2),
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{C}', 2),
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(_) => {
                let units = [unit(self.at).ok_or(Fault::Escape)?, unit(self.at + 6).unwrap_or(0)];
                let first = char::decode_utf16(units).next().and_then(Result::ok);
                let decoded = first.unwrap_or(char::REPLACEMENT_CHARACTER);
                (decoded, 6 * decoded.len_utf16())
            }
            None => return Err(Fault::EndInText),
        };
        self.at += len;
        Ok(decoded)
    }

    /// Reads the number that is next, as it is written.
    pub(super) fn number(&mut self) -> Result<&'a str, Fault> {
        let start = self.at;
        self.word("-");
        if !self.word("0") {
            self.digits()?;
        } else if self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(Fault::Number);
        }
        if self.word(".") {
            self.digits()?;
        }
        if self.word("e") || self.word("E") {
            self.at += usize::from(matches!(self.byte(), Some(b'+' | b'-')));
            self.digits()?;
        }
        Ok(&self.text[start..self.at])
    }

    fn digits(&mut self) -> Result<(), Fault> {
        let start = self.at;
        while self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            self.at += 1;
        }
        if self.at > start { Ok(()) } else { Err(Fault::Number) }
    }
}

/// The bytes of each string, word and pair of brackets, even in text that does not parse.
pub(super) fn spans(document: &Document) -> Vec<std::ops::Range<usize>> {
    let (text, mut spans, mut open) = (document.text(), Vec::new(), Vec::new());
    let mut scanner = Scanner::new(text);
    loop {
        let (token, start) = (scanner.token(), scanner.at);
        match token {
            _ if scanner.at_end() => return spans,
            b'{' | b'[' => open.push(start),
            b'}' | b']' => spans.extend(open.pop().map(|open| open..start + 1)),
            b',' | b':' => {}
            _ => {
                if token != b'"' || scanner.string(document, drop).is_err() {
                    let rest = &text[scanner.at..];
                    scanner.at += rest
                        .find([',', ':', ']', '}', ' ', '\t', '\r', '\n'])
                        .unwrap_or(rest.len());
                }
                spans.push(start..scanner.at);
            }
        }
        scanner.at = scanner.at.max(start + 1);
    }
}
