//! A repository's files as a git revision has them, read without a checkout.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use config_core::{Cost, Diagnostic, Error, ErrorKind};

use super::process::{Ending, Run};
use super::{FileView, Host};
use crate::codes;

const TIMEOUT: Duration = Duration::from_secs(30);
/// The most that git may print about one path or one folder.
const MAX_ANSWER_BYTES: u64 = 8 << 20;

impl Host {
    /// This machine as it would be with `revision` checked out in the working folder's repository.
    /// Files outside the repository, and those that git ignores, stay as they are on disk.
    ///
    /// It asks the `git` on the host's `PATH` for objects only: no hook, filter, monitor or fetch
    /// that the repository configures is run. A file that git cannot give has the fault
    /// `incomplete-revision`. As in `git checkout`, `A...B` is the commit at which those two parted.
    pub fn at_revision(&self, revision: &str) -> Result<Self, Error> {
        let fail =
            |code, message: &str, help| Error::new(ErrorKind::Load, code, message).with_help(help);
        let mut view = RevisionView {
            host: self.clone(),
            top: self.cwd().to_owned(),
            tree: String::new(),
            known: Mutex::default(),
        };
        let unavailable = |error| {
            let message = format!("git could not be asked: {error}");
            fail(codes::NO_GIT, &message, "install git, or compare with a folder")
        };
        let Some(up) = view.line(&["rev-parse", "--show-cdup"], "").map_err(unavailable)? else {
            let message = "the working folder is in no repository that git will read";
            let help = "run `git status` there to see why, or compare with a folder";
            return Err(fail(codes::NO_REPOSITORY, message, help));
        };
        view.top = self.absolute(up);
        let parting = revision
            .split_once("...")
            .map(|(one, other)| view.line(&["merge-base", "--end-of-options", one, other], ""));
        let parting = parting.transpose().map_err(unavailable)?.flatten();
        let tree = format!("{}^{{tree}}", parting.as_deref().unwrap_or(revision));
        let found = view.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &tree], "");
        view.tree = found.map_err(unavailable)?.ok_or_else(|| {
            let message = format!("git knows no revision called \"{revision}\"");
            let help = "check the name; in a shallow clone, fetch it first";
            fail(codes::UNKNOWN_REVISION, &message, help)
        })?;
        Ok(self.clone().with_view(Arc::new(view)))
    }
}

struct RevisionView {
    host: Host,
    top: PathBuf,
    tree: String,
    known: Mutex<HashMap<PathBuf, Entry>>,
}

/// What the revision has at a path.
#[derive(Clone)]
enum Entry {
    File {
        id: String,
        size: u64,
    },
    Folder {
        id: String,
    },
    Absent,
    /// A link that leaves the checkout.
    LinkOut,
    /// The revision has no say; the disk has it at this path.
    Disk(PathBuf),
}

impl RevisionView {
    /// What git prints, or `None` if it fails.
    fn git(&self, args: &[&str], input: &str, cap: u64) -> io::Result<Option<Vec<u8>>> {
        let mut git = self.host.git(&self.top);
        git.args(args);
        let finished = Run::new(git).input(input).timeout(TIMEOUT).capture(cap).wait()?;
        match finished.ending {
            Ending::Exited(status) => Ok(status.success().then_some(finished.stdout)),
            _ => Err(io::Error::other("it took too long, or said too much")),
        }
    }

    fn line(&self, args: &[&str], input: &str) -> io::Result<Option<String>> {
        let output = self.git(args, input, MAX_ANSWER_BYTES)?;
        Ok(output.map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned()))
    }

    /// The name that git has for `path`, or for what a link from outside leads to.
    fn name(&self, path: &Path) -> Option<String> {
        let absolute = self.host.absolute(path);
        let inside =
            if absolute.starts_with(&self.top) { absolute } else { path.canonicalize().ok()? };
        let names: Option<Vec<_>> =
            inside.strip_prefix(&self.top).ok()?.iter().map(|name| name.to_str()).collect();
        names
            .filter(|names| !names.contains(&".git"))
            .map(|names| names.join("/"))
            .filter(|name| !name.contains('\n'))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = known.get(path) {
            return Ok(entry.clone());
        }
        let Some(name) = self.name(path) else { return Ok(Entry::Disk(path.to_owned())) };
        let answer = self.line(
            &["cat-file", "--batch-check", "--follow-symlinks"],
            &format!("{}:{name}\n", self.tree),
        )?;
        let lacking = || io::Error::other("git lacks the objects of this revision");
        let answer = answer.ok_or_else(lacking)?;
        let head = answer.lines().next().unwrap_or_default();
        let entry = match head.split(' ').collect::<Vec<_>>()[..] {
            [id, "blob", size] if size != "missing" => {
                Entry::File { id: id.to_owned(), size: size.parse().map_err(io::Error::other)? }
            }
            [id, "tree", size] if size != "missing" => Entry::Folder { id: id.to_owned() },
            ["symlink", _] => Entry::LinkOut,
            // A partial clone calls a file missing that the revision lists.
            [.., "missing"] if self.lists(&name)? => return Err(lacking()),
            _ if self.is_out_of_reach(path, &name)? => Entry::Disk(path.to_owned()),
            _ => Entry::Absent,
        };
        known.insert(path.to_owned(), entry.clone());
        Ok(entry)
    }

    fn lists(&self, name: &str) -> io::Result<bool> {
        let listed = self.line(&["--literal-pathspecs", "ls-tree", &self.tree, "--", name], "")?;
        Ok(listed.is_none_or(|line| line.split(' ').nth(1) == Some("blob")))
    }

    /// Whether what is on disk at `path` is ignored, or belongs to another repository inside this one.
    fn is_out_of_reach(&self, path: &Path, name: &str) -> io::Result<bool> {
        if !self.host.exists(path) {
            return Ok(false);
        }
        let mut folders = path
            .ancestors()
            .take_while(|folder| folder.starts_with(&self.top) && *folder != self.top);
        Ok(folders.any(|folder| folder.join(".git").exists())
            || self.line(&["check-ignore", "--quiet", "--", &format!("./{name}")], "")?.is_some())
    }
}

impl FileView for RevisionView {
    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        let fault = |code, why: &str| {
            let fault = Diagnostic::error(code, format!("cannot be read at this revision: {why}"));
            Error::from(fault.with_cost(Cost::File).in_file(path))
        };
        let unreadable = |error: io::Error| fault(codes::INCOMPLETE_REVISION, &error.to_string());
        match self.entry(path).map_err(unreadable)? {
            Entry::File { size, .. } if size > limit => {
                Err(fault(codes::TOO_LARGE, "it is too large"))
            }
            Entry::File { id, size } => {
                let bytes = self.git(&["cat-file", "blob", &id], "", size).map_err(unreadable)?;
                bytes
                    .map(Some)
                    .ok_or_else(|| fault(codes::INCOMPLETE_REVISION, "git lacks its content"))
            }
            Entry::Folder { .. } => Err(fault(codes::UNREADABLE, "a folder, not a file")),
            Entry::Absent => Ok(None),
            Entry::LinkOut => {
                Err(fault(codes::TRACKED_LINK, "a link that leads out of the repository"))
            }
            Entry::Disk(path) => self.host.read_bytes(&path, limit),
        }
    }

    /// What git cannot answer for counts as a file, so that reading it reports why.
    fn exists(&self, path: &Path) -> bool {
        match self.entry(path) {
            Ok(Entry::Absent) => false,
            Ok(Entry::Disk(path)) => self.host.exists(&path),
            _ => true,
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        match self.entry(path) {
            Ok(Entry::Absent | Entry::Folder { .. }) => false,
            Ok(Entry::Disk(path)) => self.host.is_file(&path),
            _ => true,
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self.entry(folder)? {
            Entry::Folder { id } => {
                let names =
                    self.line(&["ls-tree", "--name-only", "-z", &id], "")?.unwrap_or_default();
                let mut paths: Vec<_> =
                    names.split_terminator('\0').map(|name| folder.join(name)).collect();
                let ignored = |path: &PathBuf| matches!(self.entry(path), Ok(Entry::Disk(_)));
                paths.extend(self.host.list(folder).into_iter().flatten().filter(ignored));
                paths.sort();
                paths.dedup();
                Ok(paths)
            }
            Entry::Disk(real) => {
                let entries = self.host.list(&real)?;
                let names = entries.iter().filter_map(|entry| entry.file_name());
                Ok(names.map(|name| folder.join(name)).collect())
            }
            Entry::File { .. } | Entry::LinkOut => Err(io::ErrorKind::NotADirectory.into()),
            Entry::Absent => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
