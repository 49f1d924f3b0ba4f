//! The repository's root, found as Claude Code finds it: without git.

use std::path::{Path, PathBuf};

use config_sources::Host;

/// No file of git's that names a path is longer than this.
const MAX_LINK_BYTES: u64 = 16 << 10;

pub(crate) struct Repository {
    /// The nearest folder that holds a `.git`.
    pub(crate) checkout: PathBuf,
    /// The folder whose local file is read, or why there is none.
    pub(crate) root: Result<PathBuf, &'static str>,
}

/// The working folder and its parents, not leaving a system root that it lies in.
fn upwards(host: &Host) -> impl Iterator<Item = &Path> {
    let mut left = false;
    host.cwd().ancestors().take_while(move |&folder| {
        !std::mem::replace(
            &mut left,
            host.root().is_some_and(|root| root.as_os_str() == folder.as_os_str()),
        )
    })
}

/// The nearest folder that holds a `.git`.
pub(crate) fn checkout(host: &Host) -> Option<&Path> {
    upwards(host).find(|folder| folder.join(".git").exists())
}

/// The working folder's parents up to its [`checkout`], if it has one, outermost first.
pub(crate) fn parents<'a>(host: &'a Host, checkout: Option<&Path>) -> Vec<&'a Path> {
    let is_inside = |folder: &&Path| checkout.is_none_or(|top| folder.starts_with(top));
    let mut parents: Vec<_> = upwards(host).skip(1).take_while(is_inside).collect();
    parents.reverse();
    parents
}

pub(crate) fn find(host: &Host) -> Option<Repository> {
    let checkout = checkout(host)?;
    let root = match common_folder(host, checkout) {
        None => Ok(checkout.to_owned()),
        Some(common) => match common.parent().filter(|_| common.ends_with(".git")) {
            Some(main) => Ok(main.to_owned()),
            None => Err("this is a worktree of a bare repository, which has no root"),
        },
    };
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

/// The folder that holds a checkout's shared git data, such as its exclude list.
pub(crate) fn git_folder(host: &Host, checkout: &Path) -> Option<PathBuf> {
    let marker = checkout.join(".git");
    if marker.is_dir() {
        return Some(marker);
    }
    let own = || follow(host, &marker, "gitdir:").filter(|own| own.join("HEAD").is_file());
    common_folder(host, checkout).or_else(own)
}

/// The path that one of git's files names after `prefix`.
fn follow(host: &Host, file: &Path, prefix: &str) -> Option<PathBuf> {
    let document = host.read(file, MAX_LINK_BYTES).ok()??;
    Some(host.absolute(file.parent()?.join(document.text().trim().strip_prefix(prefix)?.trim())))
}

/// The folder shared by all worktrees, if `checkout` is a linked one and every link agrees.
fn common_folder(host: &Host, checkout: &Path) -> Option<PathBuf> {
    let marker = checkout.join(".git");
    let own = follow(host, marker.is_file().then_some(&marker)?, "gitdir:")?;
    let common = follow(host, &own.join("commondir"), "")?;
    let back = follow(host, &own.join("gitdir"), "")?.canonicalize().ok()?;
    let marker = checkout.canonicalize().ok()?.join(".git");
    (own.parent()? == common.join("worktrees") && back == marker).then_some(common)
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
