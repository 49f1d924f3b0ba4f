//! Replacing a file so that a reader, or a crash, finds the old bytes or the new.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use config_core::Error;
use tempfile::TempPath;

use super::{Modes, refused_in, system};
use crate::codes;

/// How the name of a staged file starts. It has no extension, so no drop-in folder reads it.
const STAGED: &str = ".strata-staged-";

/// The longest chain of links that is followed, as on Linux.
pub(crate) const MAX_LINKS: usize = 40;

/// Where a write to `path` lands: the end of its chain of links, which need not exist, in a folder
/// named by its real path.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let (mut path, mut missing, mut links) = (path.to_owned(), Vec::new(), 0);
    loop {
        match (path.canonicalize(), fs::read_link(&path), path.parent().zip(path.file_name())) {
            (Ok(real), ..) => {
                return Ok(missing.iter().rev().fold(real, |real, name| real.join(name)));
            }
            (_, Ok(_), _) if links == MAX_LINKS => {
                return Err(io::Error::other("its links form a loop"));
            }
            (_, Ok(next), Some((folder, _))) => (path, links) = (folder.join(next), links + 1),
            (Err(error), _, Some((folder, name))) if error.kind() == ErrorKind::NotFound => {
                missing.push(name.to_owned());
                path = folder.to_owned();
            }
            (Err(error), ..) => return Err(error),
        }
    }
}

/// The folder of a resolved file.
pub(super) fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Creates a folder and its missing parents, and returns those that it created, outermost first.
pub(super) fn create_folders(folder: &Path, mode: Option<u32>) -> io::Result<Vec<PathBuf>> {
    let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    let mut created = Vec::new();
    for folder in missing.into_iter().rev() {
        match fs::create_dir(folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            made => made?,
        }
        if let Some(mode) = mode {
            set_mode(folder, mode)?;
        }
        created.push(folder.to_owned());
    }
    Ok(created)
}

/// Gives `path` a Unix mode, on a system that has them.
pub(crate) fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    system::permissions(mode).map_or(Ok(()), |permissions| fs::set_permissions(path, permissions))
}

/// Removes what a killed writer staged in a locked folder.
pub(super) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(STAGED.as_bytes()) {
            // Another user's leftover in a sticky folder cannot be removed, and harms nothing.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Fails for a read-only file, which a rename would replace all the same, and for a read-only folder.
pub(super) fn ensure_writable(file: &Path) -> io::Result<()> {
    let is_marked = fs::metadata(file).is_ok_and(|found| found.permissions().readonly());
    let folder = folder(file).ancestors().find(|folder| folder.exists());
    let mut needed = [Some(file).filter(|file| file.exists()), folder].into_iter().flatten();
    if !is_marked && needed.all(system::may_write) {
        Ok(())
    } else {
        Err(ErrorKind::PermissionDenied.into())
    }
}

/// A change that is ready, and only has to be given its name.
pub(super) struct Staged {
    file: PathBuf,
    /// `None` for a deletion.
    content: Option<TempPath>,
}

impl Staged {
    /// Writes `bytes` beside the resolved `file`, with its owner and mode.
    pub(super) fn new(file: &Path, bytes: Option<&[u8]>, modes: Modes) -> io::Result<Self> {
        let old = fs::metadata(file).ok();
        ensure_writable(file)?;
        let Some(bytes) = bytes else { return Ok(Self { file: file.to_owned(), content: None }) };
        let permissions = match &old {
            Some(old) => modes.file.and_then(system::permissions).or(Some(old.permissions())),
            None => modes.file.or(modes.new_file).and_then(system::permissions),
        };
        let mut builder = tempfile::Builder::new();
        if let Some(by_umask) = system::permissions(0o666).filter(|_| permissions.is_none()) {
            builder.permissions(by_umask);
        }
        let mut staged = builder.prefix(STAGED).tempfile_in(folder(file))?;
        // Nobody who may not read the old file may see the new bytes, even for a moment.
        if old.is_some() {
            system::inherit(&staged, file)?;
        }
        staged.as_file_mut().write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| staged.as_file().set_permissions(permissions))?;
        system::sync(staged.as_file())?;
        Ok(Self { file: file.to_owned(), content: Some(staged.into_temp_path()) })
    }

    /// Makes the change. After a failure it can be tried again.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        match self.content.take().map(|content| content.persist(&self.file)) {
            Some(Ok(())) => {}
            Some(Err(failed)) => {
                self.content = Some(failed.path);
                return Err(failed.error);
            }
            None => fs::remove_file(&self.file)?,
        }
        // The change has been made, also where a folder cannot be synced.
        let _ = fs::File::open(folder(&self.file)).and_then(|folder| system::sync(&folder));
        Ok(())
    }
}

/// The refusal for a write to `path` that the system would not do.
pub(super) fn failure(path: &Path, error: &io::Error) -> Error {
    let (code, message, help) = match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => (
            codes::READ_ONLY,
            "the file or its folder is read-only",
            "make it writable, or edit another layer",
        ),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            (codes::DISK_FULL, "there is no room on the disk", "free some space, then try again")
        }
        ErrorKind::TimedOut => (
            codes::LOCKED,
            "another program keeps the folder locked",
            "try again when it has finished",
        ),
        ErrorKind::ResourceBusy => (
            codes::UNWRITABLE,
            "the file is a mount point, so it cannot be replaced safely",
            "mount its folder instead, or edit the file by hand",
        ),
        _ => (
            codes::UNWRITABLE,
            &*format!("cannot be written: {error}"),
            "check the path, or edit the file by hand",
        ),
    };
    refused_in(path, code, message, help)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Staging these for real would take a mount, or half a minute of waiting for a lock.
    #[test]
    fn a_failure_of_the_system_gets_the_code_of_its_cause() {
        for (kind, code) in [
            (ErrorKind::TimedOut, "locked"),
            (ErrorKind::ResourceBusy, "unwritable"),
            (ErrorKind::Other, "unwritable"),
        ] {
            assert_eq!(failure(Path::new("a.json"), &kind.into()).code(), code);
        }
    }
}
