//! The real places that a path leads through. A change at any of them can change what it names.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The most links that are followed, as in Linux.
const MAX_LINKS: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Trail {
    /// Each folder and link on the way, and the end. None has a link above it.
    pub(crate) places: Vec<Waypoint>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Waypoint {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Folder,
    Link,
    /// Where the way stops short: something is missing, or is no folder.
    Gap,
    /// What the path names, or would if it existed.
    End {
        exists: bool,
    },
}

impl Trail {
    pub(crate) fn of(path: &Path) -> Self {
        let names = |path: &Path| -> Vec<OsString> {
            path.components().rev().map(|part| part.as_os_str().to_owned()).collect()
        };
        let mut ahead = names(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let (mut here, mut places, mut links) = (PathBuf::new(), Vec::new(), 0);
        while let Some(name) = ahead.pop() {
            match Path::new(&name).components().next() {
                Some(Component::Normal(_)) => {}
                Some(Component::ParentDir) => {
                    here.pop();
                    continue;
                }
                Some(Component::CurDir) | None => continue,
                Some(Component::Prefix(_) | Component::RootDir) => {
                    here.push(&name);
                    continue;
                }
            }
            let path = here.join(&name);
            let found = fs::symlink_metadata(&path).ok();
            let is_link = found.as_ref().is_some_and(fs::Metadata::is_symlink);
            let kind = match is_link.then(|| fs::read_link(&path)) {
                Some(Ok(target)) if links < MAX_LINKS => {
                    links += 1;
                    ahead.extend(names(&target));
                    Kind::Link
                }
                Some(_) => Kind::Gap,
                None if ahead.is_empty() => Kind::End { exists: found.is_some() },
                None if found.is_some_and(|found| found.is_dir()) => {
                    here.push(&name);
                    Kind::Folder
                }
                None => Kind::Gap,
            };
            places.push(Waypoint { path, kind });
            if kind == Kind::Gap {
                break;
            }
        }
        Self { places }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_trail_follows_links_and_stops_at_a_gap_or_a_loop() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        fs::create_dir(root.join("a")).unwrap();
        symlink("../b/file", root.join("a/link")).unwrap();
        symlink("loop", root.join("loop")).unwrap();
        let trail = |name: &str| -> Vec<String> {
            let places = Trail::of(&root.join(name)).places;
            let below = places.iter().skip(root.components().count() - 1);
            below
                .map(|at| {
                    format!("{} {:?}", at.path.strip_prefix(&root).unwrap().display(), at.kind)
                })
                .collect()
        };
        assert_eq!(trail("a/link"), ["a Folder", "a/link Link", "b Gap"]);
        fs::create_dir(root.join("b")).unwrap();
        assert_eq!(trail("a/link")[2..], ["b Folder", "b/file End { exists: false }"]);
        assert_eq!(trail("loop").len(), MAX_LINKS + 1);
    }
}
