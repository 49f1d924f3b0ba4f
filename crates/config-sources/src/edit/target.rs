//! Where an edit goes.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use config_core::{Diagnostic, Document, Error, Value};

use crate::format::Format;
use crate::host::MAX_FILE_BYTES;

/// The file behind a source that can be edited. It need not exist yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// Its absolute path or, with a backend, its name in messages.
    pub path: PathBuf,
    /// Its format.
    pub format: Arc<dyn Format>,
    /// The most bytes that the app reads from it.
    pub max_bytes: u64,
    /// The permissions that a write gives it.
    pub modes: Modes,
    /// What holds its bytes, if the file system does not.
    pub backend: Option<Arc<dyn Backend>>,
}

impl Target {
    /// The settings file at an absolute path.
    pub fn new(path: impl Into<PathBuf>, format: Arc<dyn Format>) -> Self {
        Self {
            path: path.into(),
            format,
            max_bytes: MAX_FILE_BYTES,
            modes: Modes::default(),
            backend: None,
        }
    }

    /// A file of any text, which can only be [replaced](crate::Editor::replace) or deleted.
    pub fn text(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Arc::new(AnyText))
    }

    /// Sets the largest size that is read or written.
    #[must_use]
    pub fn with_max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Sets the permissions.
    #[must_use]
    pub fn with_modes(self, modes: Modes) -> Self {
        Self { modes, ..self }
    }

    /// Reads and writes through `backend`.
    #[must_use]
    pub fn with_backend(self, backend: Arc<dyn Backend>) -> Self {
        Self { backend: Some(backend), ..self }
    }

    pub(super) fn backend_address(&self) -> Option<String> {
        self.backend.as_ref()?.address()
    }
}

/// Unix permissions for what a write touches. By default a file keeps its mode, and what is new
/// gets the umask's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub(super) file: Option<u32>,
    pub(super) new_file: Option<u32>,
    pub(super) new_folder: Option<u32>,
}

impl Modes {
    /// Gives the file this mode at every write.
    #[must_use]
    pub fn file(self, mode: u32) -> Self {
        Self { file: Some(mode), ..self }
    }

    /// Gives the file this mode if it is created.
    #[must_use]
    pub fn new_file(self, mode: u32) -> Self {
        Self { new_file: Some(mode), ..self }
    }

    /// Gives this mode to each folder that is created on the way to the file.
    #[must_use]
    pub fn new_folder(self, mode: u32) -> Self {
        Self { new_folder: Some(mode), ..self }
    }
}

/// Holds one layer's bytes in place of a file: a database row, an object, a keychain entry.
pub trait Backend: Send + Sync + fmt::Debug {
    /// The bytes, or `None` if there are none.
    fn read(&self) -> Result<Option<Vec<u8>>, Error>;

    /// Stores `new` (with `None`, deletes) if the bytes are still `expected`, as one atomic step, and
    /// says whether they were. If not, the edit starts again. An error that leaves it unknown whether
    /// `new` was stored has the code `edit-unconfirmed`.
    fn swap(&self, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error>;

    /// What tells these bytes from those of any other backend, with no secret in it. With an address,
    /// a [`Journal`](crate::Journal) records the bytes on the disk and can undo an edit. By default
    /// there is none.
    fn address(&self) -> Option<String> {
        None
    }

    /// Keeps `changed`, to call whenever the bytes may have changed, and returns `true`. By default it
    /// returns `false`, and a watcher polls.
    fn notify(&self, _changed: Box<dyn Fn() + Send + Sync>) -> bool {
        false
    }
}

#[derive(Debug)]
struct AnyText;

impl Format for AnyText {
    fn parse(&self, _: &Document, _: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        Ok(Value::empty_map())
    }
}
