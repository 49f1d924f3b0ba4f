//! JSON as Claude Code reads it.

use std::path::PathBuf;

use config_sources::tree::Encoding;
use config_sources::{Diagnostic, Document, Error, File, Format, Json, Value};

use super::codes;

/// The largest settings file that the program reads.
pub(crate) const MAX_BYTES: u64 = 2 << 20;

const JSON: Json = Json::new().with_doubles();

/// A settings file at an absolute path.
pub(crate) fn settings_file(path: impl Into<PathBuf>) -> File {
    File::new(path).format(SettingsJson).max_bytes(MAX_BYTES)
}

/// `text` without the white space that JavaScript's `trim` removes.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() && c != '\u{85}' || c == '\u{FEFF}')
}

/// Strict JSON with JavaScript's numbers, in UTF-8 or little-endian UTF-16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SettingsJson;

impl Format for SettingsJson {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        match (document.encoding(), document.is_lossy()) {
            (Encoding::Utf16Be, _) => {
                Err(Diagnostic::error(codes::SYNTAX, "Claude Code cannot read big-endian UTF-16")
                    .with_help("save the file as UTF-8")
                    .in_document(document, 0)
                    .into())
            }
            // The program ignores an odd last byte, which decoding has made a U+FFFD.
            (Encoding::Utf16Le, true) => {
                let text = document.text();
                JSON.parse_part(
                    document,
                    text.strip_suffix('\u{FFFD}').unwrap_or(text).len(),
                    notes,
                )
            }
            _ => JSON.parse(document, notes),
        }
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        JSON.recover(document)
    }

    fn splice(
        &self,
        document: &Document,
        change: config_sources::format::Splice<'_>,
    ) -> Result<String, Error> {
        JSON.splice(document, change)
    }
}
