//! The line that a diagnostic points at, safe to show.

use super::redact::cover;
use super::{MASK, Secrets};
use crate::tree::{Location, printable};

/// How far before the place a secret's key is looked for.
const LOOK_BACK: usize = 4096;
/// How much of a long line is shown on each side of the place.
const CONTEXT: usize = 60;

/// One line of a document, with secrets masked, control characters escaped, and long ends cut.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// The line's number, from 1.
    pub line: usize,
    /// The text before the place.
    pub before: String,
    /// The text from the place on.
    pub after: String,
}

impl Location {
    /// The line at this place, or `None` in a document without lines. There is none either among NULs,
    /// as in misread UTF-16, where no secret could be recognised.
    pub fn snippet(&self, secrets: &Secrets) -> Option<Snippet> {
        let (line, _) = self.position()?;
        let text = self.document().text();
        let place = text.floor_char_boundary(self.offset());
        let start = text.floor_char_boundary(place.saturating_sub(LOOK_BACK));
        let around = &text[start..text.floor_char_boundary(place + LOOK_BACK / 8)];
        if around.matches('\0').nth(around.len() / 4).is_some() {
            return None;
        }
        let line_break = around[place - start..].find(['\n', '\r']);
        let window = line_break.map_or(around, |end| &around[..=place - start + end]);
        let spans = secrets.spans_in_source(window);

        // A place inside a secret moves to the secret's start on that line.
        let line_start = window[..place - start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let inside = spans.iter().find(|span| span.contains(&(place - start)));
        let place = inside.map_or(place - start, |span| span.start.max(line_start));
        let masked = |from: usize, to: usize| {
            let clipped = spans.iter().filter(|span| span.start < to && span.end > from);
            let clipped: Vec<_> =
                clipped.map(|s| s.start.max(from) - from..s.end.min(to) - from).collect();
            cover(&window[from..to], &clipped).replace('\t', "    ")
        };
        let line_end = window[place..].find(['\n', '\r']).map_or(window.len(), |end| place + end);
        let (mut before, mut after) = (masked(line_start, place), masked(place, line_end));
        if let Some((cut, _)) = before.char_indices().rev().nth(CONTEXT) {
            before.replace_range(..cut, "…");
        }
        if let Some((cut, _)) = after.char_indices().nth(CONTEXT + MASK.len()) {
            after.replace_range(cut.., "…");
        }
        Some(Snippet { line, before: printable(&before).into(), after: printable(&after).into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Document;

    #[test]
    fn a_neighbouring_secret_is_masked_and_the_place_kept() {
        let text = "{\n\t\"token\": \"s3cret\", oops\x1b\n}";
        let document = Document::from_text("test", text);
        let snippet = |needle| {
            Location::new(&document, text.find(needle).unwrap())
                .snippet(&Secrets::default())
                .unwrap()
        };
        let at_fault = snippet("oops");
        assert_eq!(
            (at_fault.line, &*at_fault.before, &*at_fault.after),
            (2, "    \"token\": \"***\", ", "oops\\u001b")
        );
        assert_eq!(snippet("cret").after, "***\", oops\\u001b");
    }
}
