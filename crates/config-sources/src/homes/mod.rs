//! An app's home folder: which one is meant, and why.

mod custody;
mod profiles;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use config_core::{Diagnostic, Error, ErrorKind, Message};

use crate::codes;
use crate::host::Host;

pub use custody::{Custody, PackageManager};

/// The folder of profiles, in the root.
const PROFILES: &str = "profiles";
/// The file that names the sticky profile, in the root.
const STICKY: &str = "active_profile";

/// Where an app keeps its files: one *root* folder, and *profiles* in `<root>/profiles/<name>`, each
/// a whole separate home that inherits nothing.
///
/// ```
/// use config_sources::homes::Choice;
/// use config_sources::{Homes, Host};
///
/// let scratch = tempfile::tempdir()?;
/// let host = Host::rooted(scratch.path());
/// let homes = Homes::new("~/.acme").variable("ACME_HOME");
/// homes.create(&host, "Work", None)?;
/// homes.make_sticky(&host, "work")?;
///
/// let home = homes.choose(&host, None)?;
/// assert!(home.path.ends_with(".acme/profiles/work"));
/// assert_eq!(home.choice, Choice::Sticky);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Homes {
    usual: PathBuf,
    variable: Option<&'static str>,
    reserved: &'static [&'static str],
    folders: &'static [&'static str],
    cloned: &'static [&'static str],
    custody: Custody,
}

/// The home that was chosen. It need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Home {
    /// Its absolute path.
    pub path: PathBuf,
    /// The profile's name, or [`Homes::DEFAULT`].
    pub profile: String,
    /// Why it was chosen.
    pub choice: Choice,
}

/// Why a [`Home`] was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// The caller named its profile.
    Named,
    /// The app's variable points at it.
    Variable,
    /// It is the sticky profile.
    Sticky,
    /// Nothing names another.
    Usual,
}

impl Choice {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Named => "named",
            Self::Variable => "variable",
            Self::Sticky => "sticky",
            Self::Usual => "usual",
        }
    }
}

impl Homes {
    /// The name that stands for the root.
    pub const DEFAULT: &str = "default";

    /// Homes whose root is usually at this path, which may start with `~`.
    pub fn new(usual: impl Into<PathBuf>) -> Self {
        let (usual, custody) = (usual.into(), Custody::new());
        Self { usual, variable: None, reserved: &[], folders: &[], cloned: &[], custody }
    }

    /// Names the variable that moves the home. Blank, it counts as not set.
    #[must_use]
    pub fn variable(mut self, name: &'static str) -> Self {
        self.variable = Some(name);
        self
    }

    /// Names that no profile may have.
    #[must_use]
    pub fn reserved(mut self, names: &'static [&'static str]) -> Self {
        self.reserved = names;
        self
    }

    /// The folders that a new profile is given.
    #[must_use]
    pub fn folders(mut self, names: &'static [&'static str]) -> Self {
        self.folders = names;
        self
    }

    /// The files and folders that a clone copies, where they exist.
    #[must_use]
    pub fn cloned(mut self, paths: &'static [&'static str]) -> Self {
        self.cloned = paths;
        self
    }

    /// Sets who may write to a home, and the modes that a write leaves.
    #[must_use]
    pub fn custody(mut self, custody: Custody) -> Self {
        self.custody = custody;
        self
    }

    /// The root: the usual one, unless the variable points outside it. Then it is that folder or, if
    /// that is a profile, the root that it belongs to.
    pub fn root(&self, host: &Host) -> PathBuf {
        let usual = host.resolve(&self.usual);
        match self.moved(host) {
            Some(moved) if !is_inside(&moved, &usual) => {
                root_of(&moved).unwrap_or(&moved).to_owned()
            }
            _ => usual,
        }
    }

    /// The file that names the sticky profile. A load depends on it unless a profile was named.
    pub fn sticky_file(&self, host: &Host) -> PathBuf {
        self.root(host).join(STICKY)
    }

    /// The first of: the profile `named`; the variable, if it points at a profile; the sticky
    /// profile; the variable; the usual root. A bad name or a missing profile is an error.
    pub fn choose(&self, host: &Host, named: Option<&str>) -> Result<Home, Error> {
        if let Some(name) = named {
            return self.existing(host, name, Choice::Named);
        }
        let moved = self.moved(host);
        if let Some(path) = moved.clone().filter(|moved| root_of(moved).is_some()) {
            let profile = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Home { path, profile, choice: Choice::Variable });
        }
        if let Some(name) = self.sticky(host)? {
            return self.existing(host, &name, Choice::Sticky).map_err(|error| {
                let fault = error.diagnostic().clone().in_file(self.sticky_file(host));
                fault.with_help("make another profile the sticky one, or remove this file").into()
            });
        }
        let choice = if moved.is_some() { Choice::Variable } else { Choice::Usual };
        let path = moved.unwrap_or_else(|| host.resolve(&self.usual));
        Ok(Home { path, profile: Self::DEFAULT.to_owned(), choice })
    }

    /// The name in the sticky file, trimmed and in lower case, unless it is blank or the default.
    pub fn sticky(&self, host: &Host) -> Result<Option<String>, Error> {
        let file = self.sticky_file(host);
        let document = if host.exists(&file) { host.read(&file, 4096)? } else { None };
        let name = document.map(|document| document.text().trim().to_lowercase());
        Ok(name.filter(|name| !name.is_empty() && name != Self::DEFAULT))
    }

    fn moved(&self, host: &Host) -> Option<PathBuf> {
        let path = host.var_os(self.variable?)?;
        let path = path.to_str().map_or(path, |text| text.trim().as_ref());
        (!path.is_empty()).then(|| host.absolute(path))
    }

    /// The home that a name stands for, whether or not it exists.
    fn named(&self, host: &Host, name: &str, choice: Choice) -> Result<Home, Error> {
        let profile = name.trim().to_lowercase();
        let allowed =
            |(at, c): (usize, char)| c.is_ascii_alphanumeric() || at > 0 && "_-".contains(c);
        let fault = if !(1..=64).contains(&profile.len()) || !profile.char_indices().all(allowed) {
            "use up to 64 letters, digits, - and _, starting with a letter or a digit"
        } else if self.reserved.contains(&&*profile) {
            "that name is reserved; choose another"
        } else {
            let mut path = self.root(host);
            if profile != Self::DEFAULT {
                path.extend([PROFILES, &profile]);
            }
            return Ok(Home { path, profile, choice });
        };
        let message = format!("\"{profile}\" cannot be a profile's name");
        Err(Error::new(ErrorKind::Load, codes::BAD_PROFILE_NAME, message).with_help(fault))
    }

    fn existing(&self, host: &Host, name: &str, choice: Choice) -> Result<Home, Error> {
        let home = self.named(host, name, choice)?;
        if home.profile == Self::DEFAULT || host.is_folder(&home.path) {
            return Ok(home);
        }
        let homes = self.list(host).unwrap_or_default();
        let names: Vec<_> = homes.iter().map(|home| &*home.profile).collect();
        let help = Message::typo(&home.profile, names.iter().copied())
            .unwrap_or_else(|| format!("create it, or choose one of: {}", names.join(", ")).into());
        let message = format!("there is no profile \"{}\"", home.profile);
        Err(Error::new(ErrorKind::Load, codes::NO_PROFILE, message).with_help(help))
    }
}

/// Whether `path` is in `folder`, as written or once links are followed.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let real = || Some(path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
    path.starts_with(folder) || real().unwrap_or(false)
}

/// The root that `home` is a profile of.
fn root_of(home: &Path) -> Option<&Path> {
    home.parent().filter(|parent| parent.ends_with(PROFILES))?.parent()
}

/// Turns a failure of the file system at `path` into an error.
fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let fault = Diagnostic::error(codes::IO, error.to_string()).in_file(path);
        Error::from_diagnostic(ErrorKind::Io, fault.with_help("check the path and its permissions"))
    }
}
