//! The repository's root, found as Claude Code finds it: without git.

use std::path::{Path, PathBuf};

use config_sources::Host;

pub(crate) struct Repository {
    /// The nearest folder that holds a `.git`.
    pub(crate) checkout: PathBuf,
    /// The folder whose local file is read, or why there is none.
    pub(crate) root: Result<PathBuf, &'static str>,
}

/// The nearest folder that holds a `.git`.
pub(crate) fn checkout(host: &Host) -> Option<&Path> {
    host.upwards().find(|folder| folder.join(".git").exists())
}

/// The working folder's parents up to its [`checkout`], if it has one, outermost first.
pub(crate) fn parents<'a>(host: &'a Host, checkout: Option<&Path>) -> Vec<&'a Path> {
    let is_inside = |folder: &&Path| checkout.is_none_or(|top| folder.starts_with(top));
    let mut parents: Vec<_> = host.upwards().skip(1).take_while(is_inside).collect();
    parents.reverse();
    parents
}

pub(crate) fn find(host: &Host) -> Option<Repository> {
    let checkout = checkout(host)?;
    let root = host
        .main_checkout(checkout)
        .ok_or("this is a worktree of a bare repository, which has no root");
    let root = root.and_then(|root| {
        if root == host.cwd() || is_same(&root, host.cwd()) {
            Ok(root)
        } else if host.is_home(&root) {
            Err("a repository at the home folder does not count as a root")
        } else if ["", ".git", ".claude"].iter().any(|name| is_foreign(&root.join(name))) {
            Err("the repository's root belongs to another user")
        } else {
            Ok(root)
        }
    });
    Some(Repository { checkout: checkout.to_owned(), root })
}

/// On Windows one folder has several spellings, such as that with `\\?\`.
fn is_same(one: &Path, other: &Path) -> bool {
    cfg!(windows) && one.canonicalize().is_ok_and(|one| other.canonicalize().ok() == Some(one))
}

#[cfg(unix)]
fn is_foreign(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.symlink_metadata().is_ok_and(|found| found.uid() != rustix::process::geteuid().as_raw())
}

#[cfg(not(unix))]
fn is_foreign(_path: &Path) -> bool {
    false
}
