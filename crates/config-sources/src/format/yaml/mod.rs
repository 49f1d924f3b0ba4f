//! YAML, in two dialects that share their syntax and differ in what it means.

mod comments;
mod edit;
mod libyaml;
mod outline;
mod quick;
mod read;
mod scalar;
mod syntax;
pub(super) mod write;

use std::ops::Range;

use config_core::{Diagnostic, Document, Error, Origin, Value};

use super::{Format, Splice, is_same_reading};

/// One YAML document. An empty one is an empty map, and a key that is not text is named by its
/// JSON spelling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Yaml {
    dialect: Dialect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Dialect {
    #[default]
    Core,
    PyYaml,
}

impl Yaml {
    /// YAML 1.2 with the core schema: `off` is text, `010` is ten, `<<` is an ordinary key, and a
    /// repeated key is an error.
    pub const fn new() -> Self {
        Self { dialect: Dialect::Core }
    }

    /// YAML 1.1 as PyYAML reads it: `off` is false, `010` is eight, `1:30` is ninety, dates are
    /// timestamps, `<<` merges, and the last of repeated keys counts.
    pub const fn v1_1() -> Self {
        Self { dialect: Dialect::PyYaml }
    }
}

impl Format for Yaml {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        let dialect = self.dialect;
        document
            .reread_with(move |document| Self { dialect }.parse(document, &mut Vec::new()).ok());
        document.outline_with(move |document| outline::spans(dialect, document));
        if let Some(root) = quick::read(dialect, document) {
            debug_assert!(
                read::read(dialect, document, notes)
                    .is_ok_and(|slow| is_same_reading(&slow, &root))
            );
            return Ok(root);
        }
        notes.extend(syntax::no_break_space(document));
        read::read(self.dialect, document, notes)
    }

    fn omitted(&self, document: &Document, settings: &Value) -> Vec<Origin> {
        omitted_by_text(document.text(), settings).unwrap_or_else(|| {
            let read = read::read_noting_omitted(self.dialect, document, &mut Vec::new());
            read.map(|(_, omitted)| omitted).unwrap_or_default()
        })
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        comments::find(self.dialect, text)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        edit::splice(self.dialect, document, change)
    }

    fn restore_comments(
        &self,
        old: &Document,
        new: &Document,
        moves: &[(usize, usize)],
    ) -> Option<String> {
        Some(comments::restore(self.dialect, old.text(), new.text(), moves))
    }
}

/// The nulls of `settings` that stand at their key's colon, as the parser puts those for which nothing
/// is written. `None` if another is not plainly written out, as after a tag or an anchor.
fn omitted_by_text(text: &str, settings: &Value) -> Option<Vec<Origin>> {
    let (mut omitted, mut is_plain) = (Vec::new(), true);
    if settings.count(Value::is_null) == 0 {
        return Some(omitted);
    }
    settings.walk(|_, node| {
        if !node.is_null() {
            return;
        }
        let (before, rest) = text.split_at_checked(node.origin().offset()).unwrap_or_default();
        if rest.starts_with(':') {
            omitted.push(node.origin());
        } else {
            is_plain &= rest.starts_with(['~', 'n', 'N'])
                && before.trim_end_matches(' ').ends_with([':', '-', ',', '[']);
        }
    });
    is_plain.then_some(omitted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_nulls_are_told_apart_without_the_parser() {
        for (text, is_everyday) in [
            ("a: null\nb:\nc:   # d\nnull: ~\ne:\n  - NULL\n  - f:\n", true),
            ("a: [null, ~]\r\nb: {c: , d: Null}\r\n\"e\" :", true),
            ("? a\nnull: 1\n", false),
            ("a: !!null\nb: &c\nd: {e, null: 1}\n", false),
        ] {
            let document = Document::from_text("", text);
            let (root, omitted) =
                read::read_noting_omitted(Dialect::Core, &document, &mut Vec::new()).unwrap();
            assert_eq!(omitted_by_text(text, &root), is_everyday.then_some(omitted), "{text}");
        }
    }
}
