//! Aligned columns. Every cell is made printable, and wide characters count double.

use super::console::Console;
use std::borrow::Cow;

use anstyle::Style;
use config_core::{Value, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::push_painted;

/// A value is cut to this many columns in a table.
const VALUE_WIDTH: usize = 48;
/// A cell wider than this does not widen its column; it pushes its own row's next cells along.
const ALIGNED_WIDTH: usize = 56;

#[derive(Default)]
pub(crate) struct Table {
    indent: usize,
    lines: Vec<Line>,
}

enum Line {
    /// Each cell's text, style and width.
    Row(Vec<(String, Style, usize)>),
    /// Text under the previous row, starting at one of its columns.
    Note(usize, String, Style),
}

impl Table {
    pub(crate) fn indented(indent: usize) -> Self {
        Self { indent, lines: Vec::new() }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = (String, Style)>) {
        let safe = cells.into_iter().map(|(mut text, style)| {
            if let Cow::Owned(escaped) = printable(&text) {
                text = escaped;
            }
            let width = if text.is_ascii() { text.len() } else { text.width() };
            (text, style, width)
        });
        self.lines.push(Line::Row(safe.collect()));
    }

    /// Adds a line under the last row, starting at `column`.
    pub(crate) fn note(&mut self, column: usize, text: &str, style: Style) {
        self.lines.push(Line::Note(column, printable(text).into_owned(), style));
    }

    /// Prints the lines so far if they are very many. Those that follow are aligned by themselves.
    pub(crate) fn spill(&mut self, console: &Console) {
        if self.lines.len() >= 10_000 {
            console.out(&self.render());
            self.lines.clear();
        }
    }

    /// The table's lines. A column that is empty in every row takes no room.
    pub(crate) fn render(&self) -> String {
        let mut widths: Vec<usize> = Vec::new();
        for line in &self.lines {
            let Line::Row(cells) = line else { continue };
            widths.resize(widths.len().max(cells.len()), 0);
            for (widest, &(.., width)) in widths.iter_mut().zip(cells) {
                *widest = width.min(ALIGNED_WIDTH).max(*widest);
            }
        }
        let room = |width: usize| if width == 0 { 0 } else { width + 2 };
        let mut out = String::new();
        for line in &self.lines {
            let mut gap = self.indent;
            let mut put = |gap: usize, text: &str, style: &Style| {
                out.extend(std::iter::repeat_n(' ', gap));
                push_painted(&mut out, *style, text);
            };
            match line {
                Line::Note(column, text, style) => {
                    put(
                        gap + widths.iter().take(*column).copied().map(room).sum::<usize>(),
                        text,
                        style,
                    );
                }
                Line::Row(cells) => {
                    for ((text, style, used), &width) in cells.iter().zip(&widths) {
                        if !text.is_empty() {
                            put(std::mem::take(&mut gap), text, style);
                        }
                        gap += room(width) - width.min(*used);
                    }
                }
            }
            out.push('\n');
        }
        out
    }
}

/// A value, already masked, on one short line.
pub(crate) fn brief(value: &Value) -> String {
    shorten(value.to_json(), VALUE_WIDTH)
}

/// `text` cut to `limit` columns, with `…` where it was cut.
pub(crate) fn shorten(mut text: String, limit: usize) -> String {
    // No character is wider than it is long.
    if text.len() <= limit {
        return text;
    }
    let mut used = 0;
    let mut ends = text.char_indices().map(|(at, c)| {
        used += c.width().unwrap_or(0);
        (at, used)
    });
    if let Some((cut, first)) = ends.find(|&(_, used)| used >= limit)
        && (first > limit || ends.next().is_some())
    {
        text.replace_range(cut.., "…");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::style::PLAIN;

    #[test]
    fn wide_characters_are_aligned_and_control_characters_escaped() {
        let mut table = Table::indented(1);
        for cells in [["設定", "", "a"], ["x\x1b", "", "b"]] {
            table.row(cells.map(|text| (text.to_owned(), PLAIN)));
        }
        assert_eq!(table.render(), " 設定     a\n x\\u001b  b\n");
    }

    #[test]
    fn only_text_over_the_limit_is_cut() {
        assert_eq!(shorten("abcd".to_owned(), 4), "abcd");
        assert_eq!(shorten("abcde".to_owned(), 4), "abc…");
        assert_eq!(shorten("設定値".to_owned(), 4), "設…");
    }
}
