//! TOML.

mod edit;
mod node;
mod quick;
mod read;
mod syntax;
mod write;

use config_core::{Diagnostic, Document, Error, Value};

use super::{Format, Splice};

/// TOML 1.1, which reads every TOML 1.0 file. Dates and times are timestamps.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Toml;

impl Toml {
    /// The format.
    pub const fn new() -> Self {
        Self
    }
}

impl Format for Toml {
    fn parse(&self, document: &Document, _notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        document.reread_with(|document| Some(read::parse(document).ok()?.root));
        Ok(read::parse(document)?.root)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        edit::splice(document, change)
    }
}
