//! What differs between systems when a file is replaced.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

/// The longest wait for a program that has a file open. The waits double, to 5 seconds in all.
const LONGEST_PAUSE: Duration = Duration::from_millis(2560);

/// Waits until a file's bytes are stored, as surely as its file system can tell.
pub fn sync(file: &fs::File) -> io::Result<()> {
    let synced = file.sync_all();
    // There that is `F_FULLFSYNC`, which SMB, WebDAV and others refuse, each with its own error.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|_| Ok(rustix::fs::fsync(file)?));
    synced
}

/// Tries `rename` again for up to 5 seconds while, on Windows, another program has the file open.
pub fn retry_while_held<T>(rename: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(rename, is_held, std::thread::sleep)
}

fn retry<T>(
    mut attempt: impl FnMut() -> io::Result<T>,
    will_pass: fn(&io::Error) -> bool,
    mut sleep: impl FnMut(Duration),
) -> io::Result<T> {
    let mut pause = Duration::from_millis(10);
    loop {
        match attempt() {
            Err(error) if will_pass(&error) && pause <= LONGEST_PAUSE => sleep(pause),
            done => return done,
        }
        pause *= 2;
    }
}

/// Whether a rename may have failed only because a virus scanner or an indexer has the file open.
fn is_held(error: &io::Error) -> bool {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

pub(super) use own::{hard_links, inherit, may_write, mode, permissions};

#[cfg(unix)]
mod own {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use super::{Path, fs, io};

    pub(crate) fn permissions(mode: u32) -> Option<fs::Permissions> {
        Some(fs::Permissions::from_mode(mode))
    }

    pub(crate) fn mode(file: &Path) -> Option<u32> {
        Some(fs::metadata(file).ok()?.mode() & 0o7777)
    }

    pub(crate) fn hard_links(file: &Path) -> u64 {
        fs::metadata(file).map_or(1, |found| found.nlink())
    }

    pub(crate) fn may_write(file: &Path) -> bool {
        rustix::fs::access(file, rustix::fs::Access::WRITE_OK).is_ok()
    }

    /// Gives `staged` the owner, the access list and the extended attributes of `file`.
    pub(crate) fn inherit(staged: &tempfile::NamedTempFile, file: &Path) -> io::Result<()> {
        let (old, new) = (fs::metadata(file)?, staged.as_file().metadata()?);
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            fchown(staged, Some(old.uid()), Some(old.gid()))
                .map_err(|_| io::Error::other("its owner and group could not be kept"))?;
        }
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        copy_attributes(staged.as_file(), file)?;
        // On macOS the access list is no attribute, and some file systems have none.
        #[cfg(target_os = "macos")]
        if let Ok(list) = exacl::getfacl(file, None)
            && exacl::getfacl(staged.path(), None)? != list
        {
            exacl::setfacl(&[staged.path()], &list, None)?;
        }
        Ok(())
    }

    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn copy_attributes(staged: &fs::File, file: &Path) -> io::Result<()> {
        use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr, listxattr};
        const ACCESS_LIST: &[u8] = b"system.posix_acl_access";
        // A new file gets its folder's default list. Where there is none, this fails.
        let _ = fremovexattr(staged, ACCESS_LIST);
        let (mut names, mut value) = (vec![0; 1 << 16], vec![0; 1 << 16]);
        let len = listxattr(file, &mut names[..]).unwrap_or(0);
        for name in names[..len].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
            let copied = getxattr(file, name, &mut value[..])
                .and_then(|len| fsetxattr(staged, name, &value[..len], XattrFlags::empty()));
            // Some other attributes are the system's own to set.
            if copied.is_err() && name == ACCESS_LIST {
                return Err(io::Error::other("its access list could not be kept"));
            }
        }
        Ok(())
    }
}

#[cfg(windows)]
mod own {
    use windows_permissions::constants::SeObjectType::SE_FILE_OBJECT;
    use windows_permissions::constants::SecurityInformation as Part;
    use windows_permissions::wrappers::{
        ConvertSecurityDescriptorToStringSecurityDescriptor as spell, GetNamedSecurityInfo,
        SetNamedSecurityInfo,
    };

    use super::{Path, fs, io};

    /// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`, from a file system without access lists.
    const NO_LISTS: [i32; 2] = [1, 50];

    pub(crate) fn permissions(_mode: u32) -> Option<fs::Permissions> {
        None
    }

    pub(crate) fn mode(_file: &Path) -> Option<u32> {
        None
    }

    pub(crate) fn hard_links(_file: &Path) -> u64 {
        1
    }

    pub(crate) fn may_write(_file: &Path) -> bool {
        true
    }

    /// Gives `staged` the owner and the access list of `file`.
    pub(crate) fn inherit(staged: &tempfile::NamedTempFile, file: &Path) -> io::Result<()> {
        let read = |path| GetNamedSecurityInfo(path, SE_FILE_OBJECT, Part::Owner | Part::Dacl);
        let old = match read(file) {
            Err(error) if NO_LISTS.map(Some).contains(&error.raw_os_error()) => return Ok(()),
            found => found?,
        };
        let (new, list) = (read(staged.path())?, spell(&old, Part::Dacl)?);
        let set = |parts, owner, list| {
            SetNamedSecurityInfo(staged.path(), SE_FILE_OBJECT, parts, owner, None, list, None)
        };
        if new.owner() != old.owner() {
            set(Part::Owner, old.owner(), None)
                .map_err(|_| io::Error::other("its owner could not be kept"))?;
        }
        if spell(&new, Part::Dacl)? != list {
            // `P` marks a list that takes no entries from its folder.
            let is_protected = list.to_string_lossy().starts_with("D:P");
            let inheritance =
                if is_protected { Part::ProtectedDacl } else { Part::UnprotectedDacl };
            set(Part::Dacl | inheritance, None, old.dacl())
                .map_err(|_| io::Error::other("its access list could not be kept"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a rename that fails so often is made, and how many milliseconds are spent waiting.
    fn outcome(mut failures: u32, will_pass: fn(&io::Error) -> bool) -> (bool, u128) {
        let mut waited = 0;
        let rename = || {
            failures = failures.wrapping_sub(1);
            if failures == u32::MAX { Ok(()) } else { Err(io::Error::other("held")) }
        };
        (retry(rename, will_pass, |pause| waited += pause.as_millis()).is_ok(), waited)
    }

    #[test]
    fn only_a_held_file_is_waited_for_and_only_for_five_seconds() {
        assert_eq!(outcome(2, |_| true), (true, 30));
        assert_eq!(outcome(100, |_| true), (false, 5110));
        assert_eq!(outcome(2, |_| false), (false, 0));
    }
}
