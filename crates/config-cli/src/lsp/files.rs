//! The files as they would be if the editor saved them all.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use config_core::{Encoding, Error, Layer};
use config_sources::Host;
use config_sources::host::{FileView, MAX_FILE_BYTES};
use lsp_types::Uri;

use super::text::Text;

/// A file that the editor has open.
#[derive(Clone)]
pub(super) struct Buffer {
    pub(super) uri: Uri,
    pub(super) path: PathBuf,
    /// The path without links, by which an app's name for the file and the editor's are matched.
    real: PathBuf,
    pub(super) version: i32,
    pub(super) text: Arc<Text>,
    /// An editor hides a file's byte-order mark and writes it back, and the program will meet it.
    encoding: Encoding,
}

impl Buffer {
    pub(super) fn new(uri: Uri, path: PathBuf, version: i32, text: Arc<Text>) -> Self {
        let saved = Host::rooted("").read(&path, MAX_FILE_BYTES).ok().flatten();
        let encoding = saved.map(|document| document.encoding()).unwrap_or_default();
        Self { uri, real: real(&path), path, version, text, encoding }
    }

    fn bytes(&self) -> Vec<u8> {
        let text = self.text.as_str();
        let units = || [0xFEFF].into_iter().chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Encoding::Utf8 if !self.text.has_mark => text.into(),
            _ => ["\u{FEFF}", text].concat().into(),
        }
    }
}

/// `path` without links, as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let mut real = start.canonicalize().ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// What was asked of a path. Each says more than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Exists,
    Bytes,
    Entries,
}

pub(super) type Asked = BTreeMap<PathBuf, Question>;

/// The buffers laid over the disk, for one check. It notes what was asked, and so what to watch.
pub(super) struct Files {
    disk: Host,
    buffers: Vec<Buffer>,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    asked: Asked,
    /// For each path that was met, the position of its buffer.
    buffers: BTreeMap<PathBuf, Option<usize>>,
    parsed: BTreeMap<(PathBuf, String), Option<Layer>>,
}

impl Files {
    pub(super) fn new(disk: &Host, buffers: Vec<Buffer>) -> Arc<Self> {
        Arc::new(Self { disk: disk.clone(), buffers, notes: Mutex::default() })
    }

    pub(super) fn host(self: &Arc<Self>) -> Host {
        self.disk.clone().with_view(self.clone())
    }

    /// The buffer that stands for the file at `path`.
    pub(super) fn buffer(&self, path: &Path) -> Option<&Buffer> {
        let position = *self.notes().buffers.entry(path.to_owned()).or_insert_with(|| {
            self.buffers.iter().position(|buffer| buffer.path == path).or_else(|| {
                // What does not exist can only be a new file of the same name.
                let is_namesake = |buffer: &Buffer| buffer.real.file_name() == path.file_name();
                let real =
                    (path.exists() || self.buffers.iter().any(is_namesake)).then(|| real(path))?;
                let position = self.buffers.iter().position(|buffer| buffer.real == real)?;
                self.disk.refuse_tracked_link(path).is_ok().then_some(position)
            })
        });
        position.map(|position| &self.buffers[position])
    }

    pub(super) fn is_buffer(&self, path: Option<&Path>, uri: &Uri) -> bool {
        path.and_then(|path| self.buffer(path)).is_some_and(|buffer| buffer.uri == *uri)
    }

    pub(super) fn has_read(&self, uri: &Uri) -> bool {
        let asked = self.asked();
        asked.iter().any(|(path, what)| *what == Question::Bytes && self.is_buffer(Some(path), uri))
    }

    pub(super) fn asked(&self) -> Asked {
        self.notes().asked.clone()
    }

    fn ask(&self, path: &Path, question: Question) {
        let mut notes = self.notes();
        let asked = notes.asked.entry(path.to_owned()).or_insert(question);
        *asked = question.max(*asked);
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileView for Files {
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        self.ask(path, Question::Bytes);
        self.buffer(path)
            .map_or_else(|| self.disk.read_bytes(path, limit), |it| Ok(Some(it.bytes())))
    }

    fn exists(&self, path: &Path) -> bool {
        self.ask(path, Question::Exists);
        self.disk.exists(path) || self.buffer(path).is_some()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.ask(path, Question::Exists);
        self.disk.is_file(path) || self.buffer(path).is_some()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.ask(folder, Question::Entries);
        let mut entries = self.disk.list(folder)?;
        let real = real(folder);
        let inside = self.buffers.iter().filter(|buffer| buffer.real.parent() == Some(&real));
        entries.extend(inside.filter_map(|buffer| Some(folder.join(buffer.real.file_name()?))));
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn parsed(
        &self,
        path: &Path,
        reader: &str,
        parse: &dyn Fn() -> Result<Option<Layer>, Error>,
    ) -> Result<Option<Layer>, Error> {
        let key = (path.to_owned(), reader.to_owned());
        if let Some(known) = self.notes().parsed.get(&key) {
            return Ok(known.clone());
        }
        let layer = parse()?;
        self.notes().parsed.insert(key, layer.clone());
        Ok(layer)
    }
}
