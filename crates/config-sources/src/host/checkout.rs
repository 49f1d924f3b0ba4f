//! The folders around the working folder, found without running git.

use std::path::{Path, PathBuf};

use super::Host;

/// No file of git's that names a path is longer than this.
const MAX_LINK_BYTES: u64 = 16 << 10;

impl Host {
    /// The working folder and its parents, not leaving a [root](Self::root) that it lies in.
    pub fn upwards(&self) -> impl Iterator<Item = &Path> {
        // `with_cwd` takes `..` out of the working folder, and the root may still have one.
        let tops = self.root().map(|root| (root, self.absolute(root)));
        let is_top =
            move |folder: &Path| tops.as_ref().is_some_and(|it| it.0 == folder || it.1 == folder);
        std::iter::successors(Some(self.cwd()), move |folder| {
            folder.parent().filter(|_| !is_top(folder))
        })
    }

    /// The nearest folder, going [upwards](Self::upwards), that holds one of `markers`. As in git, a
    /// folder `.git` counts only if it has a `HEAD`.
    pub fn marked_folder(&self, markers: &[impl AsRef<Path>]) -> Option<&Path> {
        let is_marker = |path: PathBuf| {
            path.exists()
                && (!path.ends_with(".git") || path.is_file() || path.join("HEAD").exists())
        };
        self.upwards().find(|folder| markers.iter().any(|marker| is_marker(folder.join(marker))))
    }

    /// The folder that holds a checkout's shared git data, such as its exclude list.
    pub fn git_folder(&self, checkout: &Path) -> Option<PathBuf> {
        let marker = checkout.join(".git");
        if marker.is_dir() {
            return Some(marker);
        }
        let own = || self.follow(&marker, "gitdir:").filter(|own| own.join("HEAD").is_file());
        self.common_git_folder(checkout).or_else(own)
    }

    /// The folder shared by all worktrees, if `checkout` is a linked one and every link agrees.
    fn common_git_folder(&self, checkout: &Path) -> Option<PathBuf> {
        let marker = checkout.join(".git");
        let own = self.follow(marker.is_file().then_some(&marker)?, "gitdir:")?;
        let common = self.follow(&own.join("commondir"), "")?;
        let back = self.follow(&own.join("gitdir"), "")?.canonicalize().ok()?;
        let marker = checkout.canonicalize().ok()?.join(".git");
        (own.parent()? == common.join("worktrees") && back == marker).then_some(common)
    }

    /// The main checkout of a linked worktree, and otherwise `checkout` itself. A worktree of a bare
    /// repository has none.
    pub fn main_checkout(&self, checkout: &Path) -> Option<PathBuf> {
        let Some(common) = self.common_git_folder(checkout) else {
            return Some(checkout.to_owned());
        };
        common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned)
    }

    /// The path that one of git's files names after `prefix`.
    fn follow(&self, file: &Path, prefix: &str) -> Option<PathBuf> {
        let document = self.read(file, MAX_LINK_BYTES).ok()??;
        let named = document.text().trim().strip_prefix(prefix)?.trim();
        Some(self.absolute(file.parent()?.join(named)))
    }
}
