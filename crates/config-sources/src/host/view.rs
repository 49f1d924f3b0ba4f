//! Files as something other than the disk has them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use config_core::{Error, Layer};

use super::Host;

/// Answers a [`Host`]'s questions about files in place of the disk. A live store uses one to hold
/// each file at the content that it has accepted.
pub trait FileView: Send + Sync {
    /// Stands for [`Host::read_bytes`]. The caller refuses more than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error>;

    /// Stands for [`Host::exists`].
    fn exists(&self, path: &Path) -> bool;

    /// Stands for [`Host::is_file`].
    fn is_file(&self, path: &Path) -> bool;

    /// Stands for [`Host::list`].
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Stands for [`Host::substitute`].
    fn substitute(&self, _path: &Path) -> Option<Option<Vec<u8>>> {
        None
    }

    /// What `parse` gives. It stays the same for one `reader` while the file does, so a view may
    /// keep it.
    fn parsed(
        &self,
        _path: &Path,
        _reader: &str,
        parse: &dyn Fn() -> Result<Option<Layer>, Error>,
    ) -> Result<Option<Layer>, Error> {
        parse()
    }
}

/// One file with other bytes, or none, on a host that is otherwise the same.
pub(super) struct OneFile {
    pub(super) path: PathBuf,
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) rest: Host,
}

impl FileView for OneFile {
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        if path == self.path { Ok(self.bytes.clone()) } else { self.rest.read_bytes(path, limit) }
    }

    fn exists(&self, path: &Path) -> bool {
        if path == self.path { self.bytes.is_some() } else { self.rest.exists(path) }
    }

    fn is_file(&self, path: &Path) -> bool {
        if path == self.path { self.bytes.is_some() } else { self.rest.is_file(path) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.rest.list(folder)
    }

    fn substitute(&self, path: &Path) -> Option<Option<Vec<u8>>> {
        if path == self.path { Some(self.bytes.clone()) } else { self.rest.substitute(path) }
    }
}

impl Host {
    /// What [`with_file`](Self::with_file) has put at `path`, if it was called for that path. A source
    /// with a [`Backend`](crate::Backend) asks this first, so that a dry run shows its effect.
    pub fn substitute(&self, path: &Path) -> Option<Option<Vec<u8>>> {
        self.view()?.substitute(path)
    }

    /// The same machine, with its files as the disk has them now.
    #[must_use]
    pub fn without_view(&self) -> Self {
        Self { view: None, ..self.clone() }
    }

    /// Whether something is at `path`, links followed. A loop of links
    /// counts, so that reading it is refused rather than passed over.
    pub fn exists(&self, path: &Path) -> bool {
        let on_disk = || path.try_exists().unwrap_or_else(|_| path.is_symlink());
        self.view().map_or_else(on_disk, |view| view.exists(path))
    }

    /// Whether what [exists](Self::exists) at `path` is a regular file.
    pub fn is_file(&self, path: &Path) -> bool {
        self.view().map_or_else(|| path.is_file(), |view| view.is_file(path))
    }

    /// Whether what [exists](Self::exists) at `path` is a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.exists(path) && path.is_dir()
    }

    /// The paths of a folder's entries, sorted.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = match self.view() {
            Some(view) => view.list(folder)?,
            None => fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<io::Result<_>>()?,
        };
        entries.sort();
        Ok(entries)
    }
}
