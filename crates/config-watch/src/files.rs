//! The files as the store has accepted them, which is all that a load sees.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use config_core::{Cost, Error, Layer};
use config_sources::host::{FileView, MAX_FILE_BYTES};
use config_sources::{Backend, Host};

use crate::lock;

/// What is at a path, as far as a source has asked.
#[derive(Clone)]
pub(crate) enum Content {
    Absent,
    /// A link to nothing: absent, yet listed in its folder.
    Dangling,
    /// Something that was not opened, or a folder that can be listed.
    Present,
    Bytes(Arc<[u8]>),
    Unreadable(Error),
    Unlistable(io::ErrorKind),
}

impl Content {
    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent | Self::Dangling)
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

impl From<Option<Vec<u8>>> for Content {
    fn from(bytes: Option<Vec<u8>>) -> Self {
        bytes.map_or(Self::Absent, |bytes| Self::Bytes(bytes.into()))
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Unreadable(a), Self::Unreadable(b)) => a.to_string() == b.to_string(),
            (Self::Unlistable(a), Self::Unlistable(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// What a source wants to know of a path. Each answers the ones before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Question {
    Exists,
    Bytes { limit: u64 },
    Entries,
}

const BYTES: Question = Question::Bytes { limit: MAX_FILE_BYTES };

/// The real files, and the backends that stand for some of them.
#[derive(Clone)]
pub(crate) struct Disk {
    pub(crate) host: Host,
    pub(crate) backends: BTreeMap<PathBuf, Arc<dyn Backend>>,
}

impl Disk {
    pub(crate) fn look(&self, path: &Path, question: Question) -> Content {
        let read = match (self.backends.get(path), question) {
            (Some(backend), _) => backend.read().map_err(|error| {
                error.diagnostic().clone().with_cost(Cost::File).in_file(path).into()
            }),
            (None, Question::Bytes { limit }) => self.host.read_bytes(path, limit),
            (None, Question::Exists) if self.host.exists(path) => return Content::Present,
            (None, Question::Exists) => Ok(None),
            (None, Question::Entries) => match self.host.list(path).map_err(|error| error.kind()) {
                Ok(_) => return Content::Present,
                Err(io::ErrorKind::NotFound) => Ok(None),
                Err(kind) => return Content::Unlistable(kind),
            },
        };
        match read {
            Ok(Some(bytes)) => Content::Bytes(bytes.into()),
            Ok(None) if path.is_symlink() => Content::Dangling,
            Ok(None) => Content::Absent,
            Err(error) => Content::Unreadable(error),
        }
    }
}

#[derive(Clone)]
struct Held {
    question: Question,
    content: Content,
    /// The layer that each reader made of it.
    parsed: Vec<(String, Layer)>,
}

/// Every path that a source has asked about, and the entries of the folders among them.
#[derive(Clone, Default)]
pub(crate) struct Files(BTreeMap<PathBuf, Arc<Held>>);

impl Files {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.0.get(path).is_some_and(|held| held.question == Question::Entries)
    }

    pub(crate) fn is_in_folder(&self, path: &Path) -> bool {
        path.parent().is_some_and(|parent| self.is_folder(parent))
    }

    /// A path that was never seen is absent.
    pub(crate) fn content(&self, path: &Path) -> &Content {
        self.0.get(path).map_or(&Content::Absent, |held| &held.content)
    }

    /// What to ask of `path` now. What has just appeared is read, so that the bytes which were seen to
    /// be complete are the ones that a source gets.
    pub(crate) fn question(&self, path: &Path) -> Question {
        match self.0.get(path) {
            Some(held) if held.content.is_absent() => held.question.max(BYTES),
            Some(held) => held.question,
            None => BYTES,
        }
    }

    pub(crate) fn look(&self, path: &Path, disk: &Disk) -> Content {
        disk.look(path, self.question(path))
    }

    /// The entries of `folder`, here or on the disk.
    pub(crate) fn entries_anywhere(&self, folder: &Path, disk: &Disk) -> BTreeSet<PathBuf> {
        let real = disk.host.list(folder).unwrap_or_default();
        self.entries(folder).map(Path::to_owned).chain(real).collect()
    }

    fn entries<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let below = self.0.range(folder.to_owned()..).take_while(move |e| e.0.starts_with(folder));
        below
            .filter(move |(path, held)| {
                path.parent() == Some(folder) && held.content != Content::Absent
            })
            .map(|(path, _)| path.as_path())
    }

    pub(crate) fn accept(&mut self, path: &Path, content: Content) {
        self.hold(path, self.question(path), content);
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&Path, &Content) -> bool) {
        self.0.retain(|path, held| keep(path, &held.content));
    }

    fn hold(&mut self, path: &Path, question: Question, content: Content) {
        self.0.insert(path.to_owned(), Arc::new(Held { question, content, parsed: Vec::new() }));
    }

    /// The answer that is held, or else the disk's, which is held from then on.
    fn answer(&mut self, path: &Path, question: Question, disk: &Disk) -> Content {
        let known = match self.0.get(path) {
            Some(held) if held.question == question => return held.content.clone(),
            Some(held) if question == Question::Exists => return held.content.clone(),
            Some(held) if held.question == Question::Entries => return disk.look(path, question),
            Some(held) if question == Question::Entries => {
                Some(held.content.clone()).filter(Content::is_absent)
            }
            Some(held) if held.question > question => return held.content.clone(),
            Some(held) => Some(held.content.clone())
                .filter(|content| content.is_absent() || content.bytes().is_some()),
            // It was not there when its folder was listed, and is not accepted yet.
            None if self.is_in_folder(path) && !disk.backends.contains_key(path) => {
                Some(Content::Absent)
            }
            None => None,
        };
        let content = known.unwrap_or_else(|| disk.look(path, question));
        if question == Question::Entries && content == Content::Present {
            for entry in disk.host.list(path).unwrap_or_default() {
                self.answer(&entry, Question::Exists, disk);
            }
        }
        self.hold(path, question, content.clone());
        content
    }
}

/// One load's access to the [`Files`], which notes what was asked about.
pub(crate) struct View {
    disk: Arc<Disk>,
    files: Mutex<Files>,
    asked: Mutex<BTreeSet<PathBuf>>,
}

impl View {
    pub(crate) fn new(disk: Arc<Disk>, files: Files) -> Arc<Self> {
        Arc::new(Self { disk, files: Mutex::new(files), asked: Mutex::default() })
    }

    pub(crate) fn ask(&self, path: &Path, question: Question) -> Content {
        lock(&self.asked).insert(path.to_owned());
        lock(&self.files).answer(path, question, &self.disk)
    }

    /// Holds a file that a source declares and did not ask about, having read it in its own way.
    pub(crate) fn declare(&self, path: &Path) {
        let asked = lock(&self.asked).contains(path);
        let held = lock(&self.files).0.get(path).map(|held| held.question);
        if !asked || held == Some(Question::Exists) {
            self.ask(path, held.filter(|held| *held != Question::Exists).unwrap_or(BYTES));
        }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        lock(&self.files).is_folder(path)
    }

    pub(crate) fn take_asked(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut lock(&self.asked))
    }

    pub(crate) fn take_files(&self) -> Files {
        std::mem::take(&mut lock(&self.files))
    }
}

impl FileView for View {
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        match self.ask(path, Question::Bytes { limit }) {
            Content::Unreadable(error) => Err(error),
            content => Ok(content.bytes().map(<[u8]>::to_vec)),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        match self.ask(path, Question::Exists) {
            Content::Unreadable(_) | Content::Unlistable(_) => self.disk.host.exists(path),
            content => !content.is_absent(),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        match self.ask(path, Question::Exists) {
            Content::Bytes(_) => true,
            content => !content.is_absent() && self.disk.host.is_file(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let content = self.ask(folder, Question::Entries);
        let entries: Vec<_> = lock(&self.files).entries(folder).map(Path::to_owned).collect();
        match content {
            Content::Unlistable(kind) => Err(kind.into()),
            content if content.is_absent() && entries.is_empty() => {
                Err(io::ErrorKind::NotFound.into())
            }
            _ => Ok(entries),
        }
    }

    fn parsed(
        &self,
        path: &Path,
        reader: &str,
        parse: &dyn Fn() -> Result<Option<Layer>, Error>,
    ) -> Result<Option<Layer>, Error> {
        let held = lock(&self.files).0.get(path).cloned();
        let mut parsed = held.iter().flat_map(|held| &held.parsed);
        if let Some((_, layer)) = parsed.find(|(known, _)| known == reader) {
            lock(&self.asked).insert(path.to_owned());
            return Ok(Some(layer.clone()));
        }
        let layer = parse()?;
        if let (Some(layer), Some(held)) = (&layer, lock(&self.files).0.get_mut(path)) {
            Arc::make_mut(held).parsed.push((reader.to_owned(), layer.clone()));
        }
        Ok(layer)
    }
}
