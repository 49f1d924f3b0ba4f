//! Whether only an administrator can change a file.

use std::path::{Path, PathBuf};

use super::Host;

impl Host {
    /// The file at `path` or a folder above it, links followed or not, that is not root's or that its
    /// group or others may write. `None` if there is no such file, and on Windows.
    ///
    /// Inside a [root](Self::root), that folder is the top, and its owner stands for root too.
    pub fn unprotected(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        for path in [path, &real] {
            let root = self.root().filter(|root| path.starts_with(root));
            let mut above = path.ancestors().take_while(|folder| Some(*folder) != root);
            if let Some(open) = above.find(|path| is_open(path, root)) {
                return Some(open.to_owned());
            }
        }
        None
    }
}

#[cfg(unix)]
fn is_open(path: &Path, root: Option<&Path>) -> bool {
    use std::os::unix::fs::MetadataExt;
    let stand_in = root.and_then(|root| root.metadata().ok()).map(|root| root.uid());
    let is_foreign = |owner: u32| owner != 0 && Some(owner) != stand_in;
    // A link's own mode means nothing.
    path.symlink_metadata().is_ok_and(|own| is_foreign(own.uid()))
        || path.metadata().is_ok_and(|real| is_foreign(real.uid()) || real.mode() & 0o022 != 0)
}

#[cfg(not(unix))]
fn is_open(_path: &Path, _root: Option<&Path>) -> bool {
    false
}
