//! Aligned columns. Every cell is made printable, and wide characters count double.

use std::borrow::Cow;
use std::sync::OnceLock;

use anstyle::Style;
use config_core::{Value, printable};
use config_sources::Host;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::console::Console;
use super::style::push_painted;

/// No value is printed wider than this, whatever room there is.
pub(crate) const LONGEST: usize = 500;
/// No value is cut narrower than this.
const SHORTEST: usize = 24;
/// What does not fit on a row's line goes on below, this much further in.
const HANGING: usize = 4;
/// A cell wider than this does not widen its column; it pushes its own row's next cells along.
const ALIGNED_WIDTH: usize = 56;

/// The width that tables fit into, if there is one.
static SCREEN: OnceLock<usize> = OnceLock::new();

/// Makes tables fit into `COLUMNS`, or else into the terminal that is standard output.
pub(crate) fn fit_to_terminal(host: &Host) {
    let asked = host.var("COLUMNS").and_then(|text| text.trim().parse().ok());
    let terminal = || Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into());
    if let Some(width) = asked.filter(|&width| width > 0).or_else(terminal) {
        SCREEN.get_or_init(|| width);
    }
}

#[derive(Default)]
pub(crate) struct Table {
    indent: usize,
    /// The column that is cut where a row is too wide.
    cut: Option<usize>,
    lines: Vec<Line>,
}

/// Text, its style and its width.
type Cell = (String, Style, usize);

enum Line {
    Row(Vec<Cell>),
    /// Text under the previous row, starting at one of its columns.
    Note(usize, String, Style),
}

impl Table {
    pub(crate) fn indented(indent: usize) -> Self {
        Self { indent, ..Self::default() }
    }

    /// Lets the cells of `column` be cut to fit the terminal.
    pub(crate) fn cutting(self, column: usize) -> Self {
        Self { cut: Some(column), ..self }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = (String, Style)>) {
        let safe = cells.into_iter().map(|(mut text, style)| {
            if let Cow::Owned(escaped) = printable(&text) {
                text = escaped;
            }
            // A cell of combining marks alone still needs a column.
            let width = if text.is_ascii() { text.len() } else { text.width().max(1) };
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
        self.render_within(SCREEN.get().copied().unwrap_or(usize::MAX))
    }

    fn render_within(&self, screen: usize) -> String {
        let mut widths: Vec<usize> = Vec::new();
        for line in &self.lines {
            let Line::Row(cells) = line else { continue };
            widths.resize(widths.len().max(cells.len()), 0);
            for (widest, &(.., width)) in widths.iter_mut().zip(cells) {
                *widest = width.min(ALIGNED_WIDTH).max(*widest);
            }
        }
        let room = |width: usize| if width == 0 { 0 } else { width + 2 };
        // A few long values do not push every row over the edge.
        let whole = self.indent + widths.iter().copied().map(room).sum::<usize>();
        if let Some(width) = self.cut.and_then(|column| widths.get_mut(column)) {
            *width = width
                .saturating_sub(whole.saturating_sub(2).saturating_sub(screen))
                .max(SHORTEST.min(*width));
        }
        let mut out = String::new();
        for line in &self.lines {
            match line {
                Line::Note(column, text, style) => {
                    let before = widths.iter().take(*column).copied().map(room).sum::<usize>();
                    put(&mut out, self.indent + before, text, *style);
                }
                Line::Row(cells) => {
                    let (mut gap, mut placed) = (self.indent, Vec::with_capacity(cells.len()));
                    for (column, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
                        if !cell.0.is_empty() {
                            placed.push((std::mem::take(&mut gap), column, cell));
                        }
                        gap += room(width) - width.min(cell.2);
                    }
                    self.write_row(&mut out, placed, screen);
                }
            }
            out.push('\n');
        }
        out
    }

    /// Writes cells, each given with the gap before it and its column. A row that is too wide gives
    /// up its alignment, then the end of its value. If that is not enough, it takes a further line.
    fn write_row(&self, out: &mut String, mut cells: Vec<(usize, usize, &Cell)>, screen: usize) {
        let whole: usize = cells.iter().map(|(gap, _, cell)| gap + cell.2).sum();
        let mut excess = whole.saturating_sub(screen);
        let slack: usize = cells.iter().skip(1).map(|(gap, ..)| gap - 2).sum();
        let value = cells.iter().find(|(_, column, _)| Some(*column) == self.cut);
        let fits = excess <= slack + value.map_or(0, |(.., cell)| cell.2.saturating_sub(SHORTEST));
        for (gap, ..) in cells.iter_mut().skip(1).rev().filter(|_| fits) {
            let saved = excess.min(*gap - 2);
            (*gap, excess) = (*gap - saved, excess - saved);
        }
        let (mut used, mut is_below) = (0, false);
        for (mut gap, column, (text, style, width)) in cells {
            let is_value = Some(column) == self.cut;
            let least = if is_value { SHORTEST.min(*width) } else { *width };
            if !fits && used > 0 && (is_below || used + gap + width > screen) {
                gap = 2;
                if used + gap + least > screen {
                    out.push('\n');
                    (used, gap, is_below) = (0, self.indent + HANGING, true);
                }
            }
            let room =
                if fits { width.saturating_sub(excess) } else { screen.saturating_sub(used + gap) };
            let room = room.clamp(least, *width);
            if room < *width {
                put(out, gap, &shorten(text.clone(), room), *style);
            } else {
                put(out, gap, text, *style);
            }
            used += gap + room;
        }
    }
}

fn put(out: &mut String, gap: usize, text: &str, style: Style) {
    out.extend(std::iter::repeat_n(' ', gap));
    push_painted(out, style, text);
}

/// A value, already masked, on one line.
pub(crate) fn brief(value: &Value) -> String {
    shorten(value.to_json(), LONGEST)
}

/// `text`, cut to what is left of the terminal's line after `before`.
pub(crate) fn fitted(text: String, before: &str) -> String {
    let room = SCREEN.get().map_or(LONGEST, |screen| screen.saturating_sub(before.width()));
    shorten(text, room.clamp(SHORTEST, LONGEST))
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
    fn a_cell_without_width_keeps_its_distance() {
        let mut table = Table::default();
        table.row(["\u{301}", "on"].map(|text| (text.to_owned(), PLAIN)));
        assert_eq!(table.render(), "\u{301}  on\n");
    }

    #[test]
    fn a_row_fits_the_screen_and_is_cut_only_if_it_must_be() {
        let mut table = Table::default().cutting(1);
        let long = "設定".repeat(15);
        for cells in [["key", &long, "some/file.json:1:2"], ["a.longer.key", "1", "b.json:3:4"]] {
            table.row(cells.map(|text| (text.to_owned(), PLAIN)));
        }
        for screen in 30..120 {
            let text = table.render_within(screen);
            assert!(text.lines().all(|line| line.width() <= screen), "{screen}:\n{text}");
            assert!(text.contains("some/file.json:1:2") && text.contains("a.longer.key"));
            assert_eq!(text.contains(&long), screen >= 3 + 2 + 60 + 2 + 18, "{screen}:\n{text}");
        }
    }

    #[test]
    fn only_text_over_the_limit_is_cut() {
        assert_eq!(shorten("abcd".to_owned(), 4), "abcd");
        assert_eq!(shorten("abcde".to_owned(), 4), "abc…");
        assert_eq!(shorten("設定値".to_owned(), 4), "設…");
    }
}
