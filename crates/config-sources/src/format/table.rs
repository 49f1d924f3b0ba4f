//! One table of a file that other programs share, as a format.

use std::ops::Range;
use std::sync::Arc;

use config_core::{Diagnostic, Document, Error, KeyPath, Origin, Value};

use super::{Format, Splice, require_map};
use crate::codes;

/// Reads and edits the map at `key` as if it were the whole file. If it is missing, it is empty.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) format: Arc<dyn Format>,
    pub(crate) key: KeyPath,
}

impl Format for Table {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        let root = self.format.parse(document, notes).and_then(require_map)?;
        notes.retain(|note| note.path.overlaps(&self.key));
        for note in notes {
            note.path = note.path.get(self.key.len()..).unwrap_or_default().into();
        }
        for len in 1..=self.key.len() {
            let found = root.at(&self.key[..len]).filter(|it| !it.is_null());
            if let Some(other) = found.filter(|it| it.as_map().is_none()) {
                let name = KeyPath::from(&self.key[..len]);
                let message =
                    format!("expected a map of settings at {name}, found {}", other.kind());
                let fault = Diagnostic::error(codes::NOT_A_MAP, message)
                    .with_help(format!("put the settings in the table {}", self.key));
                return Err(fault.in_document(document, other.origin().offset()).into());
            }
        }
        let table = root.at(&self.key).filter(|table| !table.is_null()).cloned();
        Ok(table.unwrap_or_else(|| Value::empty_map().with_origin(root.origin())))
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        self.format.recover(document)?.at(&self.key).cloned()
    }

    fn omitted(&self, document: &Document, settings: &Value) -> Vec<Origin> {
        self.format.omitted(document, settings)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        self.format.splice(document, change.with_path(&self.key.join(change.path())))
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        self.format.comments(text)
    }

    fn restore_comments(
        &self,
        old: &Document,
        new: &Document,
        moves: &[(usize, usize)],
    ) -> Option<String> {
        self.format.restore_comments(old, new, moves)
    }
}
