//! Keeping writers of one folder apart. The folder is locked, not the file, because a lock on a file
//! stops excluding anyone once another file is renamed over it.

use std::collections::BTreeSet;
use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long a write waits for other writers.
const PATIENCE: Duration = Duration::from_secs(30);

static HELD: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static RELEASED: Condvar = Condvar::new();

/// A folder that no other thread or process writes to through this crate, until dropped.
pub(super) struct Lock {
    folder: PathBuf,
    handle: Option<fs::File>,
}

impl Lock {
    /// Waits for the lock on a folder, given by its real path.
    pub(super) fn on(folder: &Path) -> io::Result<Self> {
        let deadline = Instant::now() + PATIENCE;
        let held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = RELEASED.wait_timeout_while(held, PATIENCE, |held| held.contains(folder));
        if !waited.unwrap_or_else(PoisonError::into_inner).0.insert(folder.to_owned()) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let mut lock = Self { folder: folder.to_owned(), handle: None };
        let handle = lock.handle.insert(open(folder)?);
        // The standard library cannot wait for a lock with a timeout, so this polls.
        let mut pause = Duration::from_micros(200);
        while let Err(TryLockError::WouldBlock) = handle.try_lock() {
            if Instant::now() >= deadline {
                return Err(io::ErrorKind::TimedOut.into());
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        }
        // Any other failure means a file system without such locks, as NFS is. What is left there is
        // the comparison before the rename.
        Ok(lock)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not be enough while a child that is being started shares the descriptor.
        let _ = self.handle.as_ref().map(fs::File::unlock);
        HELD.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.folder);
        RELEASED.notify_all();
    }
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<fs::File> {
    fs::File::open(folder)
}

/// Windows cannot lock a folder, so a file in the user's temporary folder stands for it.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<fs::File> {
    let name = folder.to_string_lossy().to_lowercase();
    let hash = name
        .bytes()
        .fold(0u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let path = std::env::temp_dir().join(format!("strata-{hash:016x}.lock"));
    fs::OpenOptions::new().create(true).truncate(false).write(true).open(path)
}
