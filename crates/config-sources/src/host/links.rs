//! Following links, and refusing those that a repository brings and that lead out of it.

use std::path::{Component, Path, PathBuf};

use config_core::{Cost, Diagnostic, Error};

use super::Host;
use super::git::checkout_of;
use crate::codes;
use crate::edit::{MAX_LINKS, resolve};

impl Host {
    /// An absolute `path` with its links followed, as far as it exists. `None` if they form a loop, or
    /// if `may_pass` refuses a folder, link or file on the way.
    pub fn follow_links(&self, path: &Path, may_pass: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let (mut rest, mut real) = (path.to_owned(), PathBuf::new());
        // What is known to hold no link need not be asked about again.
        let mut known = PathBuf::new();
        'links: for _ in 0..=MAX_LINKS {
            let (mut names, mut exists) = (rest.components(), true);
            while let Some(name) = names.next() {
                match name {
                    Component::CurDir => continue,
                    Component::ParentDir => {
                        real.pop();
                        exists = true;
                        continue;
                    }
                    name => real.push(name),
                }
                if !may_pass(&real) {
                    return None;
                }
                if !exists || known.starts_with(&real) || !real.has_root() {
                    continue;
                }
                let found = real.symlink_metadata();
                exists = found.is_ok();
                if found.is_ok_and(|it| it.is_symlink())
                    && let Ok(target) = real.read_link()
                {
                    real.pop();
                    known.clone_from(&real);
                    rest = target.components().chain(names).collect();
                    continue 'links;
                }
            }
            return Some(real);
        }
        None
    }

    /// Fails if `path` leads out of a checkout, or into its `.git`, through a link that git tracks: a
    /// cloned repository could have any file of the user's printed or edited that way. Links that
    /// git does not track, and those of a checkout that holds the whole home, are the user's own.
    ///
    /// Reads and edits do this for the files of the project. Call it for a file that a user names.
    pub fn refuse_tracked_link(&self, path: &Path) -> Result<(), Error> {
        path.ancestors().try_for_each(|step| self.refuse_step(step, path))
    }

    /// The same, at no cost for a file that shares no folder with the working folder but those that
    /// hold the home too.
    pub(crate) fn refuse_project_link(&self, path: &Path) -> Result<(), Error> {
        // Bytes are compared, since taking paths apart would be a thirtieth of a whole load.
        let [file, cwd, home] =
            [path, &self.cwd, &self.home].map(|it| it.as_os_str().as_encoded_bytes());
        let ends_name = |text: &[u8], at: usize| {
            text.get(at).is_none_or(|&next| std::path::is_separator(next.into()))
        };
        let same = file.iter().zip(cwd).take_while(|(one, other)| one == other).count();
        let shared = (1..=same).rfind(|&at| ends_name(file, at) && ends_name(cwd, at)).unwrap_or(0);
        if shared == 0 || home.starts_with(&file[..shared]) && ends_name(home, shared) {
            return Ok(());
        }
        let mut below = path.ancestors().take_while(|step| step.as_os_str().len() > shared);
        below.try_for_each(|step| self.refuse_step(step, path))
    }

    /// Judges one folder on the way to `path`, or `path` itself.
    fn refuse_step(&self, step: &Path, path: &Path) -> Result<(), Error> {
        if !step.is_symlink() {
            return Ok(());
        }
        let folder = step.parent().and_then(|folder| folder.canonicalize().ok());
        let (Some(folder), Some(name), Ok(end)) = (folder, step.file_name(), resolve(path)) else {
            return Ok(());
        };
        let home = self.home.canonicalize().unwrap_or_default();
        let Some(top) = checkout_of(&folder).filter(|top| !home.starts_with(top)) else {
            return Ok(());
        };
        let is_inside = end
            .strip_prefix(top)
            .is_ok_and(|rest| !rest.iter().any(|it| it.eq_ignore_ascii_case(".git")));
        if is_inside {
            return Ok(());
        }
        let link = self.abbreviate(step);
        let fault = match self.is_tracked(&folder.join(name)) {
            // The user's own link may lead to one that the repository brings. A loop has no `end`.
            Ok(false) => {
                let next = step.read_link().ok().map(|next| folder.join(next));
                let rest = path.strip_prefix(step).into_iter().flatten();
                let onward = next.map(|next| rest.fold(next, |path, name| path.join(name)));
                return onward.map_or(Ok(()), |onward| self.refuse_tracked_link(&onward));
            }
            Ok(true) => Diagnostic::error(
                codes::TRACKED_LINK,
                format!("{link} is a link that the repository brings and that leads out of it, so it is not followed"),
            )
            .with_help("the program itself would follow it; put a file in its place or, if the link is your own, untrack it with `git rm --cached`"),
            Err(unknown) => {
                let mut fault = unknown.diagnostic().clone();
                fault.message.append(format!("{link} is a link that leads out of it, and is not followed"));
                fault
            }
        };
        Err(fault.with_cost(Cost::File).in_file(path).into())
    }
}
