//! The record of edits that `undo` takes back.
//!
//! An entry is a file named `NUMBER-SECONDS`: one line of JSON, then each file's old and new bytes.

use super::journal_header::{Header, RecordedFile};
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use config_core::{Diagnostic, Error, Message, Severity, msg};

use super::{
    Backend, FileChange, Modes, Target, Transaction, Written, disk, refused, refused_in, system,
};
use crate::codes;
use crate::host::Host;

const VERSION: u32 = 1;
const MAX_ENTRIES: usize = 100;
const MAX_BYTES: u64 = 32 << 20;
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// How the name of an entry starts while it is being written.
const UNFINISHED: &str = "unfinished-";
/// What a record fails with when it is damaged, or its file is no longer the one that was written.
const STALE: [&str; 5] = [
    codes::JOURNAL,
    codes::CHANGED_SINCE,
    codes::UNREADABLE,
    codes::TOO_LARGE,
    codes::TRACKED_LINK,
];

/// The last edits of one app, kept in the user's state folder for [`undo`](Self::undo).
///
/// It holds whole old files, secrets included, so only the user can read it, and it keeps at most
/// 100 edits and 32 MiB, for 7 days.
#[derive(Clone, Debug)]
pub struct Journal {
    host: Host,
    folder: PathBuf,
    scope: String,
    /// The real paths of the only files whose edits are taken back.
    files: Option<HashSet<PathBuf>>,
    by_name: bool,
    /// The targets whose backends an undo may write to.
    backends: Vec<Target>,
}

struct EntryFile {
    number: u64,
    seconds: u64,
    path: PathBuf,
}

impl Journal {
    /// The journal in `strata/undo` under `XDG_STATE_HOME`, `~/.local/state` or, on Windows,
    /// `LOCALAPPDATA`. An undo takes back only edits that were recorded with the same `scope`, which
    /// is usually the app's name.
    pub fn new(host: &Host, scope: impl Into<String>) -> Self {
        let folder = host.state_folder().join("strata/undo");
        let (host, scope) = (host.clone(), scope.into());
        Self { host, folder, scope, files: None, by_name: false, backends: Vec::new() }
    }

    /// Takes back only edits of these files, such as those that the app reads in the working folder,
    /// and of files that were [named](Self::by_name) there.
    #[must_use]
    pub fn within(self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { files: Some(files.into_iter().map(real_path).collect()), ..self }
    }

    /// Takes back edits in the backends of these targets too, each known by its
    /// [address](super::Backend::address). Those in any other backend are passed over.
    #[must_use]
    pub fn backends(self, targets: impl IntoIterator<Item = Target>) -> Self {
        Self { backends: targets.into_iter().collect(), ..self }
    }

    /// Records edits as those of files that the user named, which need not be any layer's. They are
    /// taken back from the same working folder.
    #[must_use]
    pub fn by_name(self) -> Self {
        Self { by_name: true, ..self }
    }

    /// Takes back the last edit through `transaction`, which may be a dry run. Another call takes back
    /// the edit before that. Files keep the modes that they have now.
    ///
    /// An edit whose file has changed since, or whose record is damaged, is passed over with a
    /// warning. If there is no other, that is the error.
    pub fn undo(&self, mut transaction: Transaction<'_>) -> Result<Written, Error> {
        transaction.journal = None;
        if !transaction.is_dry_run() {
            self.prune();
        }
        let (mut stale, mut tried) = (Vec::<Error>::new(), Vec::new());
        for entry in self.entries() {
            let is_ours = open(&entry.path).is_ok_and(|(header, _)| self.covers(&header));
            if !is_ours || self.is_expired(&entry) || tried.contains(&entry.path) {
                continue;
            }
            match self.take_back(entry.path, transaction.clone(), &mut tried) {
                Err(error) if STALE.contains(&error.code()) => {
                    if !stale.iter().any(|it| it.diagnostic().file() == error.diagnostic().file()) {
                        stale.push(error);
                    }
                }
                Err(error) => return Err(error),
                Ok(mut written) => {
                    written.diagnostics.extend(stale.iter().map(passed_over));
                    return Ok(written);
                }
            }
        }
        Err(stale.into_iter().next().unwrap_or_else(|| {
            let help =
                "edits are kept for 7 days, and taken back in a folder that reads their files";
            refused(codes::NOTHING_TO_UNDO, "there is no edit to take back", help)
        }))
    }

    fn covers(&self, header: &Header) -> bool {
        let cwd = self.host.cwd();
        let is_here = |file: &RecordedFile| {
            let path = Path::new(&file.path);
            self.files.as_ref().is_none_or(|files| files.contains(&real_path(path.into())))
                // 0.1.0 did not record that a file was named.
                || header.named_in.is_none() && path.parent() == Some(cwd)
        };
        let is_named_here = header.named_in.as_deref() == Some(cwd.as_os_str());
        let is_covered = |file: &RecordedFile| match file.backend {
            Some(_) => self.backend_of(file).is_some(),
            None => is_named_here || is_here(file),
        };
        header.scope == self.scope && header.files.iter().all(is_covered)
    }

    fn backend_of(&self, file: &RecordedFile) -> Option<Arc<dyn Backend>> {
        let address = file.backend.as_ref()?;
        let target = self.backends.iter().find(|it| it.backend_address().as_ref() == Some(address));
        target?.backend.clone()
    }

    /// Undoes one entry with those that it is a sequel of, and adds them all to `tried`.
    fn take_back(
        &self,
        last: PathBuf,
        mut transaction: Transaction<'_>,
        tried: &mut Vec<PathBuf>,
    ) -> Result<Written, Error> {
        let (dry_run, first) = (transaction.is_dry_run(), tried.len());
        let (mut folders, mut next) = (Vec::new(), Some(last));
        while let Some(entry) = next.filter(|entry| entry.exists() && !tried.contains(entry)) {
            let damaged = |error: io::Error| {
                let message = format!("this record of an edit cannot be read: {error}");
                let help = "delete it";
                refused_in(&entry, codes::JOURNAL, &message, help)
            };
            let (header, mut content) = open(&entry).map_err(damaged)?;
            if !self.covers(&header) {
                break;
            }
            tried.push(entry.clone());
            if header.version != VERSION {
                return Err(damaged(io::Error::other("another version of this program wrote it")));
            }
            for file in &header.files {
                let old = take(&mut content, file.old_len).map_err(damaged)?;
                let new = take(&mut content, file.new_len).map_err(damaged)?;
                transaction = restore(transaction, file, self.backend_of(file), old, new);
            }
            folders.extend(header.created_folders.into_iter().rev());
            next = header.sequel_of.map(|name| self.folder.join(name));
        }
        let written = transaction.commit()?;
        if !dry_run {
            for entry in &tried[first..] {
                Self::forget(entry);
            }
            for folder in &folders {
                // A folder that holds something else by now stays.
                let _ = fs::remove_dir(folder);
            }
        }
        Ok(written)
    }

    /// Writes an entry and returns its path. The error is a warning.
    pub(super) fn record(
        &self,
        files: &[&FileChange],
        created: &[PathBuf],
        sequel_of: Option<&Path>,
    ) -> Result<PathBuf, Error> {
        let len = |bytes: &Option<Vec<u8>>| bytes.as_ref().map(|bytes| bytes.len() as u64);
        let recorded = |file: &&FileChange| RecordedFile {
            path: file.path.clone().into(),
            backend: file.target.backend_address(),
            mode: system::mode(&file.real),
            old_len: len(&file.before),
            new_len: len(&file.after),
        };
        let header = Header {
            version: VERSION,
            scope: self.scope.clone(),
            sequel_of: sequel_of
                .and_then(Path::file_name)
                .map(|name| name.to_string_lossy().into_owned()),
            files: files.iter().map(recorded).collect(),
            created_folders: created.iter().map(Into::into).collect(),
            named_in: Some(if self.by_name { self.host.cwd().into() } else { OsString::new() }),
        };
        let write = || -> io::Result<PathBuf> {
            disk::create_folders(&self.folder, Some(0o700))?;
            let mut entry =
                tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
            entry.write_all((header.to_line() + "\n").as_bytes())?;
            for bytes in files.iter().flat_map(|file| [&file.before, &file.after]).flatten() {
                entry.write_all(bytes)?;
            }
            system::sync(entry.as_file())?;
            loop {
                let number = self.entries().first().map_or(1, |last| last.number.wrapping_add(1));
                let path = self.folder.join(format!("{number}-{}", self.seconds()));
                match entry.persist_noclobber(&path) {
                    Err(taken)
                        if taken.error.kind() == io::ErrorKind::AlreadyExists && number > 0 =>
                    {
                        entry = taken.file
                    }
                    named => return named.map(|_| path).map_err(Into::into),
                }
            }
        };
        write().map_err(|error| {
            let message = format!(
                "this edit cannot be undone, because its record could not be written: {error}"
            );
            Diagnostic::warning(codes::JOURNAL, message)
                .with_help("set XDG_STATE_HOME to a folder that can be written")
                .in_file(&self.folder)
                .into()
        })
    }

    /// Deletes every record, of any scope, of an edit to a file in `folder`. Records hold whole files,
    /// so they must go when the folder does.
    pub(crate) fn forget_folder(&self, folder: &Path) {
        let real = real_path(folder.to_owned());
        let is_inside = |file: &RecordedFile| {
            let path = Path::new(&file.path);
            path.starts_with(folder)
                || disk::resolve(path).is_ok_and(|path| path.starts_with(&real))
        };
        for entry in self.entries() {
            if open(&entry.path).is_ok_and(|found| found.0.files.iter().any(is_inside)) {
                Self::forget(&entry.path);
            }
        }
    }

    pub(super) fn forget(entry: &Path) {
        // Another process may have pruned it first.
        let _ = fs::remove_file(entry);
    }

    /// Drops what is past the bounds, of every scope. The newest entry is never too large.
    pub(super) fn prune(&self) {
        let mut bytes = 0;
        for (position, entry) in self.entries().iter().enumerate() {
            bytes += fs::metadata(&entry.path).map_or(0, |found| found.len());
            if position >= MAX_ENTRIES
                || position > 0 && bytes > MAX_BYTES
                || self.is_expired(entry)
            {
                Self::forget(&entry.path);
            }
        }
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let modified = entry.metadata().and_then(|found| found.modified()).ok();
            let age = modified.and_then(|at| self.host.clock().wall().duration_since(at).ok());
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED)
                && age > Some(Duration::from_secs(60))
            {
                Self::forget(&entry.path());
            }
        }
    }

    /// Newest first.
    fn entries(&self) -> Vec<EntryFile> {
        let listed = |entry: fs::DirEntry| {
            let name = entry.file_name();
            let (number, seconds) = name.to_str()?.split_once('-')?;
            Some(EntryFile {
                number: number.parse().ok()?,
                seconds: seconds.parse().ok()?,
                path: entry.path(),
            })
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(listed).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse((entry.number, entry.seconds)));
        entries
    }

    fn seconds(&self) -> u64 {
        self.host.clock().wall().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
    }

    fn is_expired(&self, entry: &EntryFile) -> bool {
        self.seconds().abs_diff(entry.seconds) > MAX_AGE.as_secs()
    }
}

fn real_path(path: PathBuf) -> PathBuf {
    disk::resolve(&path).unwrap_or(path)
}

fn passed_over(stale: &Error) -> Diagnostic {
    let mut warning = stale.diagnostic().clone();
    warning.severity = Severity::Warning;
    warning.message = format!("a later edit stays: {}", warning.message).into();
    warning
}

fn open(entry: &Path) -> io::Result<(Header, impl Read + use<>)> {
    let (mut reader, mut line) = (io::BufReader::new(fs::File::open(entry)?), String::new());
    reader.read_line(&mut line)?;
    Ok((Header::from_line(&line)?, reader))
}

fn take(content: &mut impl Read, len: Option<u64>) -> io::Result<Option<Vec<u8>>> {
    let Some(len) = len else { return Ok(None) };
    let mut bytes = Vec::new();
    if content.take(len).read_to_end(&mut bytes)? as u64 != len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Some(bytes))
}

fn restore<'a>(
    transaction: Transaction<'a>,
    file: &RecordedFile,
    backend: Option<Arc<dyn Backend>>,
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
) -> Transaction<'a> {
    let modes = Modes { new_file: file.mode, ..Modes::default() };
    let target = Target { backend, ..Target::text(&file.path).with_modes(modes) };
    let limit = target.max_bytes.max(file.old_len.max(file.new_len).unwrap_or(0));
    transaction.step(target.with_max_bytes(limit), None, move |target, now| {
        // The old bytes are still there if the edit was killed before its rename.
        if now == new.as_deref() || now == old.as_deref() {
            return Ok(old.clone());
        }
        let [set, unset] = ["set", "unset"].map(Message::command);
        let message = "the file has changed since the last edit, and undoing it would lose that";
        let help = msg!(
            "undo.by_hand",
            "change it back with `{set}` or `{unset}`, or by hand",
            set,
            unset
        );
        Err(refused_in(&target.path, codes::CHANGED_SINCE, message, help))
    })
}
