//! Listing, creating, choosing and deleting profiles.

use std::fs;
use std::path::Path;

use config_core::{Error, ErrorKind};

use super::custody::{PRIVATE_FOLDER, create_folder, set_mode};
use super::{Choice, Home, Homes, PROFILES, failed};
use crate::codes;
use crate::edit::{Editor, Target, Transaction, retry_while_held};
use crate::host::Host;

impl Homes {
    /// The root, then every profile by name. A folder that no name can choose is left out.
    pub fn list(&self, host: &Host) -> Result<Vec<Home>, Error> {
        let folder = self.root(host).join(PROFILES);
        let mut names = Vec::new();
        if folder.is_dir() {
            for entry in fs::read_dir(&folder).map_err(failed(&folder))? {
                names.extend(entry.map_err(failed(&folder))?.file_name().into_string());
            }
        }
        names.sort();
        let profiles = names.iter().filter_map(|name| {
            let home = self.named(host, name, Choice::Named).ok()?;
            (home.path == folder.join(name) && home.path.is_dir()).then_some(home)
        });
        Ok([self.named(host, Self::DEFAULT, Choice::Named)?].into_iter().chain(profiles).collect())
    }

    /// Creates a profile, as a clone if `from` is given. It appears whole or not at all.
    pub fn create(&self, host: &Host, name: &str, from: Option<&Home>) -> Result<Home, Error> {
        let (home, root) = (self.named(host, name, Choice::Named)?, self.root(host));
        self.custody.check(host, &root)?;
        if home.path == root || home.path.symlink_metadata().is_ok() {
            let message = format!("the profile \"{}\" exists already", home.profile);
            return Err(Error::new(ErrorKind::Refused, codes::PROFILE_EXISTS, message)
                .with_help("choose another name, or delete that profile first"));
        }
        let (folder, mode) = (root.join(PROFILES), self.custody.folder_mode(host));
        create_folder(&root, mode)?;
        create_folder(&folder, mode)?;
        let staged = tempfile::tempdir_in(&folder).map_err(failed(&folder))?;
        set_mode(staged.path(), PRIVATE_FOLDER)?;
        for name in self.folders {
            create_folder(&staged.path().join(name), mode)?;
        }
        if let Some(from) = from {
            for path in self.cloned {
                copy(&from.path.join(path), &staged.path().join(path), mode)?;
            }
        }
        set_mode(staged.path(), mode)?;
        retry_while_held(|| fs::rename(staged.path(), &home.path)).map_err(failed(&home.path))?;
        let _moved = staged.keep();
        Ok(home)
    }

    /// Makes a profile the one that is used when none is named. The default removes the sticky file.
    pub fn make_sticky(&self, host: &Host, name: &str) -> Result<Home, Error> {
        let (home, root) = (self.existing(host, name, Choice::Sticky)?, self.root(host));
        self.custody.check(host, &root)?;
        let target = Target::text(self.sticky_file(host)).with_modes(self.custody.modes(host));
        let change = |file: &mut Editor<'_>| {
            file.delete();
            if home.path == root { Ok(()) } else { file.replace(&format!("{}\n", home.profile)) }
        };
        Transaction::new(host).file(target, change).commit()?;
        Ok(home)
    }

    /// The profile that [`delete`](Self::delete) would remove, so that a user can be asked first.
    pub fn deletable(&self, host: &Host, name: &str) -> Result<Home, Error> {
        let (home, root) = (self.existing(host, name, Choice::Named)?, self.root(host));
        if home.path == root {
            let message = "the default profile holds all the others, and is never deleted";
            return Err(Error::new(ErrorKind::Refused, codes::DEFAULT_PROFILE, message));
        }
        self.custody.check(host, &root)?;
        self.custody.check(host, &home.path)?;
        Ok(home)
    }

    /// Deletes a profile and all that it holds, for good. No link is followed. If it was the sticky
    /// one, the default takes its place.
    pub fn delete(&self, host: &Host, name: &str) -> Result<Home, Error> {
        let home = self.deletable(host, name)?;
        if self.sticky(host)?.as_ref() == Some(&home.profile) {
            self.make_sticky(host, Self::DEFAULT)?;
        }
        crate::Journal::new(host, "").forget_folder(&home.path);
        fs::remove_dir_all(&home.path).map_err(failed(&home.path))?;
        Ok(home)
    }
}

/// Copies a file or a folder, if there is one, for its owner alone. `from` may be a link, and the
/// copy is then independent of it; links further down stay links.
fn copy(from: &Path, to: &Path, folder_mode: u32) -> Result<(), Error> {
    let mut pending =
        Vec::from_iter(fs::metadata(from).map(|m| (from.to_owned(), to.to_owned(), m)));
    while let Some((from, to, metadata)) = pending.pop() {
        if metadata.is_dir() {
            create_folder(&to, folder_mode)?;
            for entry in fs::read_dir(&from).map_err(failed(&from))? {
                let entry = entry.map_err(failed(&from))?;
                let metadata = entry.metadata().map_err(failed(&from))?;
                pending.push((entry.path(), to.join(entry.file_name()), metadata));
            }
        } else if metadata.is_file() || cfg!(not(unix)) {
            to.parent().map_or(Ok(()), |parent| create_folder(parent, folder_mode))?;
            fs::copy(&from, &to).map_err(failed(&from))?;
            #[cfg(unix)]
            set_mode(&to, 0o600 | std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100)?;
        } else if metadata.is_symlink() {
            // A relative link would lead elsewhere from its new place.
            #[cfg(unix)]
            from.canonicalize()
                .or_else(|_| from.read_link())
                .and_then(|target| std::os::unix::fs::symlink(target, &to))
                .map_err(failed(&from))?;
        }
    }
    Ok(())
}
