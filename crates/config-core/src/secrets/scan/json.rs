//! JSON inside a text, such as a variable's. Its names count as they would in a tree.

use std::ops::Range;

use super::Scan;
use crate::secrets::guard::Guard;
use crate::secrets::names::Name;

/// JSON's own quote, the same inside a quoted word, and Python's.
const QUOTES: [&str; 3] = ["\"", "\\\"", "'"];

impl Scan<'_> {
    /// The values that a name on the way to them makes secret, in every object of the text.
    pub(super) fn json_objects(&mut self) {
        let mut at = 0;
        while let Some(brace) = self.text[at..].find('{') {
            at = self.json_object(at + brace + 1);
        }
    }

    /// Reads on from an opening brace for as long as the text is JSON, and gives where that ends.
    fn json_object(&mut self, mut at: usize) -> usize {
        // The guard of the open container, those of the ones around it, and that of the next value.
        let (mut parent, mut outer, mut guard) = (Guard::default(), Vec::new(), Guard::default());
        // What `{"name": "DB_PASSWORD", "value": …}` calls its value.
        let (mut label, mut is_label) = (None, false);
        loop {
            at = self.until(at, |c| !c.is_whitespace() && c != ',');
            match self.text[at..].chars().next() {
                Some('{' | '[') => {
                    outer.push(std::mem::replace(&mut parent, guard));
                    at += 1;
                }
                Some('}' | ']') => {
                    let Some(around) = outer.pop() else { return at };
                    (parent, guard, label) = (around, around, None);
                    at += 1;
                }
                _ => {
                    let Some((word, end)) = self.json_word(at) else { return at };
                    let text = &self.text[word.clone()];
                    at = self.until(end, |c| !c.is_whitespace());
                    if self.text[at..].starts_with(':') {
                        let own = label.filter(|_| text.eq_ignore_ascii_case("value"));
                        guard = parent.enter(own.unwrap_or_else(|| Name::of(text)));
                        is_label = matches!(text, "name" | "key");
                        at += 1;
                        continue;
                    }
                    if std::mem::take(&mut is_label) {
                        label = Some(Name::of(text));
                    }
                    let is_literal = word.end == end && matches!(text, "null" | "true" | "false");
                    if !is_literal && guard.hides(text) {
                        self.mask(word, guard.evidence());
                    }
                    guard = parent;
                }
            }
        }
    }

    /// The text of the string, number or literal at `from`, and where it ends. A string that is not
    /// closed is none.
    fn json_word(&self, from: usize) -> Option<(Range<usize>, usize)> {
        let rest = &self.text[from..];
        let Some(quote) = QUOTES.into_iter().find(|quote| rest.starts_with(quote)) else {
            let end = self.until(from, |c| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
            let word = &self.text[from..end];
            let is_json = matches!(word, "null" | "true" | "false") || word.parse::<f64>().is_ok();
            return is_json.then_some((from..end, end));
        };
        let start = from + quote.len();
        let mut ends = self.text[start..].match_indices(quote).map(|(at, _)| start + at);
        let is_escaped = |end: usize| {
            let before = &self.text[start..end];
            let backslashes = before.len() - before.trim_end_matches('\\').len();
            !backslashes.is_multiple_of(2 * quote.len())
        };
        let end = ends.find(|&end| !is_escaped(end))?;
        Some((start..end, end + quote.len()))
    }
}
