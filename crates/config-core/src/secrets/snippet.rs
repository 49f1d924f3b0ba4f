//! The line that a diagnostic points at, safe to show.

use super::masking::cover;
use super::{MASK, Secrets};
use crate::tree::{Location, printable};

/// How many bytes on each side of the place are looked at.
const REACH: usize = 1024;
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
        let start = text.floor_char_boundary(place.saturating_sub(REACH));
        let end = text.floor_char_boundary(place + REACH);
        if text[start..end].matches('\0').nth((end - start) / 4).is_some() {
            return None;
        }
        let start = text[start..place].rfind(['\n', '\r']).map_or(start, |at| start + at + 1);
        let end = text[place..end].find(['\n', '\r']).map_or(end, |at| place + at);
        let spans = secrets.spans_in(self.document());
        let spans = &spans[spans.partition_point(|span| span.end <= start)..];
        let spans = &spans[..spans.partition_point(|span| span.start < end)];

        // A place inside a secret moves to the secret's start on that line.
        let inside = spans.iter().find(|span| span.contains(&place));
        let place = inside.map_or(place, |span| span.start.max(start));
        let masked = |from: usize, to: usize| {
            let clipped = spans.iter().filter(|span| span.start < to && span.end > from);
            let clipped = clipped.map(|span| span.start.max(from) - from..span.end.min(to) - from);
            cover(&text[from..to], clipped).replace('\t', "    ")
        };
        let (mut before, mut after) = (masked(start, place), masked(place, end));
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
            (2, "    \"token\": \"***\", ", "***")
        );
        assert_eq!(snippet("cret").after, "***\", ***");
    }
}
