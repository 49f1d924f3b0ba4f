//! Who may write to a home, and the modes that a write leaves.

use std::fs;
use std::path::Path;

use config_core::Error;

use super::failed;
use crate::codes;
use crate::edit::{Modes, refused};
use crate::host::Host;

pub(super) const PRIVATE_FOLDER: u32 = 0o700;
pub(super) const PRIVATE_FILE: u32 = 0o600;

/// Who looks after a home's files.
///
/// * In a *managed* home a package manager does, and every write is refused.
/// * In a *container* whoever mounted the home does, and modes that exist are kept.
/// * Otherwise the user does, and a write makes the home private.
#[derive(Clone, Copy, Debug, Default)]
pub struct Custody {
    managed: Option<(&'static str, &'static str)>,
    managers: &'static [PackageManager],
    container_variables: &'static [&'static str],
    mode_variable: Option<&'static str>,
    folders: &'static [&'static str],
}

/// A package manager that may own a home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageManager {
    /// Its name for people.
    pub name: &'static str,
    /// The values of the variable that mean it, in lower case.
    pub words: &'static [&'static str],
    /// How to make a change through it.
    pub advice: &'static str,
}

impl PackageManager {
    const UNKNOWN: Self = Self::new("a package manager", &[], "make the change through it");

    /// A manager, the values of the variable that mean it, and how to make a change through it.
    pub const fn new(
        name: &'static str,
        words: &'static [&'static str],
        advice: &'static str,
    ) -> Self {
        Self { name, words, advice }
    }
}

impl Custody {
    /// No home is managed, and only the system says whether this is a container.
    pub fn new() -> Self {
        Self::default()
    }

    /// A home is managed if `variable` is not blank, whatever it says, or if it holds the file
    /// `marker`, which means the first of the `managers`.
    #[must_use]
    pub fn managed(
        mut self,
        variable: &'static str,
        marker: &'static str,
        managers: &'static [PackageManager],
    ) -> Self {
        (self.managed, self.managers) = (Some((variable, marker)), managers);
        self
    }

    /// Variables that mean a container when they are not empty.
    #[must_use]
    pub fn container_variables(mut self, names: &'static [&'static str]) -> Self {
        self.container_variables = names;
        self
    }

    /// The variable that gives folders an octal mode other than 0700.
    #[must_use]
    pub fn mode_variable(mut self, name: &'static str) -> Self {
        self.mode_variable = Some(name);
        self
    }

    /// The folders in a home that [`secure`](Self::secure) looks after too.
    #[must_use]
    pub fn folders(mut self, names: &'static [&'static str]) -> Self {
        self.folders = names;
        self
    }

    /// The manager of `home`, and the name of the variable or file that says so.
    pub fn manager(&self, host: &Host, home: &Path) -> Option<(PackageManager, &'static str)> {
        let (variable, marker) = self.managed?;
        let word =
            host.var_os(variable).unwrap_or_default().to_string_lossy().trim().to_lowercase();
        let (manager, evidence) = if !word.is_empty() {
            (self.managers.iter().find(|manager| manager.words.contains(&&*word)), variable)
        } else if host.exists(&home.join(marker)) {
            (self.managers.first(), marker)
        } else {
            return None;
        };
        Some((*manager.unwrap_or(&PackageManager::UNKNOWN), evidence))
    }

    /// Refuses a managed home, with the error `managed`.
    pub fn check(&self, host: &Host, home: &Path) -> Result<(), Error> {
        let Some((PackageManager { name, advice, .. }, evidence)) = self.manager(host, home) else {
            return Ok(());
        };
        let message =
            format!("{} is managed by {name} ({evidence} says so)", host.abbreviate(home));
        Err(refused(codes::MANAGED, message, advice))
    }

    /// The name of the variable or file that shows this machine to be a container.
    pub fn container(&self, host: &Host) -> Option<&'static str> {
        const MARKER: &str = "/.dockerenv";
        const GROUPS: &str = "/proc/1/cgroup";
        let is_set = |name: &&str| host.var_os(name).is_some_and(|value| !value.is_empty());
        let grouped = || {
            let groups = host.read(&host.system_path(GROUPS), 1 << 20).ok()??;
            let runtimes = ["docker", "lxc", "kubepods"];
            runtimes.iter().any(|runtime| groups.text().contains(runtime)).then_some(GROUPS)
        };
        (self.container_variables.iter().copied().find(is_set))
            .or_else(|| host.exists(&host.system_path(MARKER)).then_some(MARKER))
            .or_else(grouped)
    }

    /// The mode of the home and its folders. A variable that is not an octal mode is passed over.
    pub fn folder_mode(&self, host: &Host) -> u32 {
        let octal = self.mode_variable.and_then(|name| host.var(name)).unwrap_or_default().trim();
        let mode = u32::from_str_radix(octal.strip_prefix("0o").unwrap_or(octal), 8);
        mode.ok().filter(|&mode| mode <= 0o7777).unwrap_or(PRIVATE_FOLDER)
    }

    /// The modes for a write to the home. In a container only what is new gets them.
    pub fn modes(&self, host: &Host) -> Modes {
        let modes = Modes::default().new_file(PRIVATE_FILE).new_folder(self.folder_mode(host));
        if self.container(host).is_some() { modes } else { modes.file(PRIVATE_FILE) }
    }

    /// What follows a write: creates the home's missing folders and, unless this is a container,
    /// gives it and them their [mode](Self::folder_mode), and `files` 0600. A managed home is refused.
    pub fn secure(&self, host: &Host, home: &Path, files: &[&Path]) -> Result<(), Error> {
        self.check(host, home)?;
        let (mode, keep) = (self.folder_mode(host), self.container(host).is_some());
        create_folder(home, mode)?;
        for folder in self.folders.iter().map(|name| home.join(name)).chain([home.to_owned()]) {
            create_folder(&folder, mode)?;
            if !keep && folder.is_dir() {
                set_mode(&folder, mode)?;
            }
        }
        let mut files = files.iter().filter(|file| !keep && file.is_file());
        files.try_for_each(|file| set_mode(file, PRIVATE_FILE))
    }
}

/// Creates a folder with this mode, unless something is there.
pub(super) fn create_folder(path: &Path, mode: u32) -> Result<(), Error> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    fs::create_dir_all(path).map_err(failed(path))?;
    set_mode(path, mode)
}

pub(super) fn set_mode(path: &Path, mode: u32) -> Result<(), Error> {
    crate::edit::set_mode(path, mode).map_err(failed(path))
}
