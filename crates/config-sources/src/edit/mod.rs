//! The one write path: edits as values, applied to a file's own text under a lock.

mod comments;
mod disk;
mod editor;
mod effect;
mod items;
mod journal;
mod journal_header;
mod lock;
mod masking;
mod migrate;
mod system;
mod target;
mod transaction;
mod typing;
mod vetting;

use std::path::Path;

use config_core::{Diagnostic, Error, ErrorKind, KeyPath, Message, ToKey, Value};

use crate::app::App;
use crate::codes;
use crate::host::Host;
use crate::source::Source;

pub use comments::Comments;
pub(crate) use disk::{MAX_LINKS, resolve, set_mode};
pub use editor::Editor;
pub use journal::Journal;
pub use migrate::{Migration, Migrations};
pub use system::{retry_while_held, sync};
pub use target::{Backend, Modes, Target};
pub use transaction::{FileChange, Transaction, Written};

/// One change to the settings of one file. `Debug` shows no value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Sets a key. A parent that is missing or null becomes a map, or a list if its item 0 is set. A
    /// parent that has another scalar is refused, and so is an item that a list does not have.
    Set(KeyPath, Value),
    /// Removes a key or a list's item, if it is there. Its parent stays, even if empty.
    Unset(KeyPath),
    /// Appends an item to a list that does not have it yet. A missing list is created.
    Add(KeyPath, Value),
    /// Removes every item of a list that equals this one.
    Remove(KeyPath, Value),
    /// Merges a map into the file, name by name. A list replaces the old list, an entry of a
    /// [keyed](config_core::Merge::Keyed) map replaces the old entry, and null is a value.
    Patch(Value),
}

impl Edit {
    /// [`Edit::Set`], from a key as text.
    pub fn set(key: impl ToKey, value: impl Into<Value>) -> Result<Self, Error> {
        Ok(Self::Set(key.to_key()?.into_owned(), value.into()))
    }

    /// [`Edit::Unset`], from a key as text.
    pub fn unset(key: impl ToKey) -> Result<Self, Error> {
        Ok(Self::Unset(key.to_key()?.into_owned()))
    }

    /// [`Edit::Add`], from a key as text.
    pub fn add(key: impl ToKey, item: impl Into<Value>) -> Result<Self, Error> {
        Ok(Self::Add(key.to_key()?.into_owned(), item.into()))
    }

    /// [`Edit::Remove`], from a key as text.
    pub fn remove(key: impl ToKey, item: impl Into<Value>) -> Result<Self, Error> {
        Ok(Self::Remove(key.to_key()?.into_owned(), item.into()))
    }

    /// The key that is edited: the root, for a patch.
    pub fn key(&self) -> KeyPath {
        match self {
            Self::Set(key, _) | Self::Unset(key) | Self::Add(key, _) | Self::Remove(key, _) => {
                key.clone()
            }
            Self::Patch(_) => KeyPath::root(),
        }
    }
}

impl App {
    /// Makes `edits` in the file of `layer`: all of them or, on an error, none. For a dry run, undo
    /// or several files, use a [`Transaction`].
    pub fn edit(&self, host: &Host, layer: &str, edits: &[Edit]) -> Result<Written, Error> {
        Transaction::new(host).edit(self, layer, edits).commit()
    }

    /// Where edits to `layer` go. It is an error if there is no such layer, or it cannot be edited.
    pub fn target(&self, host: &Host, layer: &str) -> Result<Target, Error> {
        self.find_target(host, layer, |source| source.target(host))
    }

    /// Where an edit of `key` in `layer` goes.
    pub fn target_for(&self, host: &Host, layer: &str, key: &KeyPath) -> Result<Target, Error> {
        self.find_target(host, layer, |source| source.target_for(host, key))
    }

    fn find_target(
        &self,
        host: &Host,
        layer: &str,
        ask: impl Fn(&dyn Source) -> Option<Target>,
    ) -> Result<Target, Error> {
        let source = self.sources().find(|(name, _)| *name == layer);
        if let Some(target) = source.and_then(|(_, source)| ask(&**source)) {
            return Ok(target);
        }
        let (code, message) = match source {
            Some(_) => (codes::NOT_EDITABLE, format!("the {layer} layer cannot be edited")),
            None => (codes::UNKNOWN_LAYER, format!("there is no layer called \"{layer}\"")),
        };
        let help = match self.editable_layers(host).collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => "no layer of this app can be edited".to_owned(),
            names => format!("the layers that can be edited are: {names}"),
        };
        Err(refused(code, message, help))
    }

    /// The names of the layers that can be edited, lowest first.
    pub fn editable_layers<'a>(&'a self, host: &'a Host) -> impl Iterator<Item = &'a str> {
        self.sources().filter(|(_, source)| source.target(host).is_some()).map(|(name, _)| name)
    }
}

/// The error for a change that was not made.
pub(crate) fn refusal(problem: Diagnostic) -> Error {
    Error::from_diagnostic(ErrorKind::Refused, problem)
}

/// A [`refusal`] that names no place.
pub(crate) fn refused(
    code: &'static str,
    message: impl Into<Message>,
    help: impl Into<Message>,
) -> Error {
    Error::new(ErrorKind::Refused, code, message).with_help(help)
}

/// A [`refusal`] that names a file.
fn refused_in(file: &Path, code: &'static str, message: &str, help: impl Into<Message>) -> Error {
    refusal(Diagnostic::error(code, message).with_help(help).in_file(file))
}
