//! YAML, in two dialects that share their syntax and differ in what it means.

mod comments;
mod edit;
mod libyaml;
mod outline;
mod quick;
mod read;
mod scalar;
mod syntax;
mod write;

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
        if settings.count(Value::is_null) == 0 {
            return Vec::new();
        }
        let read = read::read_noting_omitted(self.dialect, document, &mut Vec::new());
        read.map(|(_, omitted)| omitted).unwrap_or_default()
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
