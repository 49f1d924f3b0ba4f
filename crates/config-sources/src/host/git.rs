//! Asking git about a file.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use config_core::{Diagnostic, Error, ErrorKind};

use super::{Host, search_path};
use crate::codes;

const TIMEOUT: Duration = Duration::from_secs(5);

/// What git sets for a hook, or a user for another purpose. Each would make git answer about another
/// repository or folder than the one that is asked about.
const MISLEADING: [&str; 11] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_CEILING_DIRECTORIES",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// The top of the checkout that `folder` lies in.
pub(super) fn checkout_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

impl Host {
    /// The top of the checkout that the working folder lies in, or else that folder.
    pub fn project_folder(&self) -> &Path {
        checkout_of(self.cwd()).unwrap_or(self.cwd())
    }

    /// Whether git tracks the file or link at `path`. It is an error if that lies in a checkout and
    /// git is missing (`no-git`) or will not read it (`git-refused`).
    pub fn is_tracked(&self, path: &Path) -> Result<bool, Error> {
        // Some file systems take a name in any letter case.
        self.git_says(&["ls-files", "--error-unmatch"], ":(icase,literal)", path)
    }

    /// Whether git ignores `path`. It fails as [`is_tracked`](Self::is_tracked) does.
    pub fn is_ignored(&self, path: &Path) -> Result<bool, Error> {
        self.git_says(&["check-ignore", "--quiet"], "./", path)
    }

    /// The command that asks about the repository around `folder`. It starts no file monitor and
    /// fetches nothing, since a repository's own settings can name a program for either.
    pub(super) fn git(&self, folder: &Path) -> Command {
        let mut git = Command::new("git");
        git.args(["-c", "core.fsmonitor=false", "-C"]).arg(folder).stderr(Stdio::null());
        git.env_clear().envs(self.vars().filter(|var| !MISLEADING.iter().any(|it| var.0 == *it)));
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("LC_ALL", "C");
        search_path::drop_relative_entries(&mut git);
        git
    }

    fn git_says(&self, question: &[&str], prefix: &str, path: &Path) -> Result<bool, Error> {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Ok(false);
        };
        let Some(top) = checkout_of(folder) else { return Ok(false) };
        let fail = |code, message: String, help: String| {
            let fault = Diagnostic::error(code, message).with_help(help).in_file(path);
            Error::from_diagnostic(ErrorKind::Io, fault)
        };
        let mut git = self.git(folder);
        git.args(question).arg("--").arg([prefix.as_ref(), name].join("".as_ref()));
        let (status, complaint) = finish(git).map_err(|error| {
            fail(
                codes::NO_GIT,
                format!("git could not be asked about this: {error}"),
                "install git".into(),
            )
        })?;
        match status {
            Some(0) => Ok(true),
            Some(1) => Ok(false),
            // Git has one status for all that stops it, so only its words tell these apart.
            _ if complaint.contains("not a git repository") => Ok(false),
            _ => Err(fail(
                codes::GIT_REFUSED,
                "git will not read the repository, so it is not known whether this is tracked"
                    .into(),
                format!(
                    "run `git status` in {} to see why; another user's checkout must be in git's safe.directory",
                    top.display()
                ),
            )),
        }
    }
}

/// The exit status and standard error of a command that says little. Every read may come to ask git,
/// so this cannot use `process::Run`, which is behind a feature.
fn finish(mut git: Command) -> std::io::Result<(Option<i32>, String)> {
    let mut child =
        git.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let deadline = Instant::now() + TIMEOUT;
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(500));
    }
    child.kill()?;
    let (status, mut complaint) = (child.wait()?.code(), Vec::new());
    if let Some(mut pipe) = child.stderr.filter(|_| status.is_some()) {
        pipe.read_to_end(&mut complaint)?;
    }
    Ok((status, String::from_utf8_lossy(&complaint).into_owned()))
}
