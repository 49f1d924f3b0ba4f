//! A text's byte offsets as the protocol's positions, which count UTF-16 units.

use std::ops::Range;

use lsp_types::{self as lsp, Position};

const MARK: char = '\u{FEFF}';

/// Offsets leave out a byte-order mark, as those of a `Document` do. Positions count it.
pub(super) struct Text {
    body: String,
    pub(super) has_mark: bool,
    line_starts: Vec<usize>,
    /// After each character that is not ASCII: the offset, and the units up to there.
    wide: Vec<(u32, u32)>,
}

impl Text {
    pub(super) fn new(mut body: String) -> Self {
        let has_mark = body.starts_with(MARK);
        if has_mark {
            body.remove(0);
        }
        let (mut line_starts, mut wide, mut units) = (vec![0], Vec::new(), 0);
        for (at, c) in body.char_indices() {
            let end = at + c.len_utf8();
            units += c.len_utf16() as u32;
            if !c.is_ascii() {
                wide.push((end as u32, units));
            } else if c == '\n' || c == '\r' && !body[end..].starts_with('\n') {
                line_starts.push(end);
            }
        }
        Self { body, has_mark, line_starts, wide }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.body
    }

    /// The bytes of a line, without its ending.
    pub(super) fn line(&self, line: u32) -> Range<usize> {
        let start = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.body.len());
        let (start, next) = (start(line as usize), start(line as usize + 1));
        start..start + self.body[start..next].trim_end_matches(['\r', '\n']).len()
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let offset = self.body.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let column = self.units(offset) - self.units(self.line_starts[line]);
        Position::new(line as u32, column + u32::from(self.has_mark && line == 0))
    }

    pub(super) fn range(&self, bytes: Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line, or of the text, is that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut units = u32::from(self.has_mark && position.line == 0);
        for (at, c) in self.body[line.clone()].char_indices() {
            units += c.len_utf16() as u32;
            if units > position.character {
                return line.start + at;
            }
        }
        line.end
    }

    fn units(&self, offset: usize) -> u32 {
        let before = self.wide.partition_point(|&(end, _)| end as usize <= offset);
        let (end, units) = self.wide[..before].last().copied().unwrap_or_default();
        units + (offset as u32 - end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_and_every_kind_of_line_ending() {
        let text = Text::new("\u{FEFF}é😀a\r\nb😀\rc\n".into());
        let places =
            [(0, 0, 1), (2, 0, 2), (6, 0, 4), (9, 1, 0), (14, 1, 3), (15, 2, 0), (17, 3, 0)];
        for (offset, line, column) in places {
            assert_eq!(text.position(offset), Position::new(line, column));
            assert_eq!(text.offset(Position::new(line, column)), offset);
        }
        for (line, column, offset) in [(0, 0, 0), (0, 3, 2), (0, 99, 7), (u32::MAX, 0, 17)] {
            assert_eq!(text.offset(Position::new(line, column)), offset);
        }
    }
}
