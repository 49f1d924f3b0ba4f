//! The machine, as an argument.

mod checkout;
mod clock;
mod git;
mod links;
#[cfg(feature = "process")]
pub mod process;
mod protection;
mod read;
#[cfg(feature = "process")]
mod revision;
mod search_path;
mod view;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use config_core::{Error, ErrorKind};

use crate::codes;
use clock::SystemClock;

pub use clock::{Clock, ManualClock};
pub use read::{MAX_FILE_BYTES, decode};
pub use view::FileView;

/// The kind of system whose conventions apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// Linux, and any other Unix but macOS.
    Linux,
    /// macOS.
    MacOs,
    /// Windows.
    Windows,
    /// Linux under the Windows Subsystem for Linux.
    Wsl,
}

/// Everything that loading may know about the machine: home, working folder, system root,
/// environment, platform and clock.
///
/// The system root never comes from the environment, so a user cannot move an administrator's
/// policy. A test that uses [`Host::rooted`] touches nothing real, and can run beside others.
#[derive(Clone)]
pub struct Host {
    home: PathBuf,
    cwd: PathBuf,
    root: Option<PathBuf>,
    vars: Arc<Vec<(OsString, OsString)>>,
    platform: Platform,
    clock: Arc<dyn Clock>,
    view: Option<Arc<dyn FileView>>,
    trusts_folders: bool,
    masks_variables: bool,
    only_looks: bool,
}

impl Host {
    /// The machine that this process runs on. It fails if there is no home or working folder.
    pub fn current() -> Result<Self, Error> {
        let missing = |message: String, help| {
            Error::new(ErrorKind::Io, codes::NO_FOLDER, message).with_help(help)
        };
        let cwd = std::env::current_dir().map_err(|error| {
            let message = format!("the working folder cannot be read: {error}");
            missing(message, "change to a folder that exists")
        })?;
        let home = std::env::home_dir()
            .ok_or_else(|| missing("there is no home folder".to_owned(), "set HOME"))?;
        let vars = Vec::from_iter(std::env::vars_os());
        let platform = match std::env::consts::OS {
            "macos" => Platform::MacOs,
            "windows" => Platform::Windows,
            // WSL 1 has only the variable. Under WSL 2, unsetting it must not shed Windows's policy.
            _ if vars.iter().any(|(name, _)| name == "WSL_DISTRO_NAME")
                || Path::new("/run/WSL").exists() =>
            {
                Platform::Wsl
            }
            _ => Platform::Linux,
        };
        let (home, vars) = (cwd.join(home), Arc::new(vars));
        Ok(Self {
            home,
            cwd,
            root: None,
            vars,
            platform,
            clock: Arc::new(SystemClock),
            view: None,
            trusts_folders: false,
            masks_variables: false,
            only_looks: false,
        })
    }

    /// A Linux machine inside `root`, with no variables: the home is `root/home` and the working
    /// folder `root/project`.
    pub fn rooted(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self {
            home: root.join("home"),
            cwd: root.join("project"),
            root: Some(root),
            vars: Arc::default(),
            platform: Platform::Linux,
            clock: Arc::new(SystemClock),
            view: None,
            trusts_folders: false,
            masks_variables: false,
            only_looks: false,
        }
    }

    /// Sets the home folder.
    #[must_use]
    pub fn with_home(mut self, home: impl Into<PathBuf>) -> Self {
        self.home = home.into();
        self
    }

    /// Sets the working folder, rid of `..` as an [absolute](Self::absolute) path is.
    #[must_use]
    pub fn with_cwd(mut self, cwd: impl Into<PathBuf>) -> Self {
        self.cwd = cwd.into();
        if self.cwd.is_absolute() {
            self.cwd = self.absolute("");
        }
        self
    }

    /// Reads [system paths](Self::system_path) under this folder.
    #[must_use]
    pub fn with_root(mut self, root: impl Into<PathBuf>) -> Self {
        self.root = Some(root.into());
        self
    }

    /// Sets a variable.
    #[must_use]
    pub fn with_var(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        let (vars, name) = (Arc::make_mut(&mut self.vars), name.into());
        vars.retain(|(other, _)| *other != name);
        vars.push((name, value.into()));
        self
    }

    /// Sets the platform.
    #[must_use]
    pub fn with_platform(mut self, platform: Platform) -> Self {
        self.platform = platform;
        self
    }

    /// Sets the clock.
    #[must_use]
    pub fn with_clock(mut self, clock: impl Clock + 'static) -> Self {
        self.clock = Arc::new(clock);
        self
    }

    /// Pretends that the file at an absolute path has these bytes or, with `None`, does not exist.
    /// This shows what an edit or another revision would give, without touching the disk.
    #[must_use]
    pub fn with_file(self, path: impl Into<PathBuf>, bytes: Option<Vec<u8>>) -> Self {
        self.clone().with_view(Arc::new(view::OneFile { path: path.into(), bytes, rest: self }))
    }

    /// Asks `view` about every file, instead of the disk.
    #[must_use]
    pub fn with_view(mut self, view: Arc<dyn FileView>) -> Self {
        self.view = Some(view);
        self
    }

    /// Takes every folder for one that the user [has trusted](crate::IfTrusted), to see what a
    /// project's files would do then. Since they may be a stranger's, it also
    /// [masks what they expand](Self::masking_variables).
    #[must_use]
    pub fn as_if_trusted(mut self) -> Self {
        self.trusts_folders = true;
        self.masking_variables()
    }

    /// Makes a secret of each value that a file of the [project](Self::project_folder) draws from a
    /// variable, so that a pull request cannot have one printed. It is shown as the file has it. A
    /// number becomes [untyped](config_core::Value::untyped) text, and a boolean stays.
    #[must_use]
    pub fn masking_variables(mut self) -> Self {
        self.masks_variables = true;
        self
    }

    pub(crate) fn masks_variables(&self) -> bool {
        self.masks_variables
    }

    /// Whether every folder is [taken for trusted](Self::as_if_trusted).
    pub fn trusts_folders(&self) -> bool {
        self.trusts_folders
    }

    /// Asks every source to start no program that the settings name, to fetch nothing and to write
    /// nothing, whatever the app allows. An editor loads text that nobody has finished typing.
    #[must_use]
    pub fn only_looking(mut self) -> Self {
        self.only_looks = true;
        self
    }

    /// Whether sources are to [only look](Self::only_looking).
    pub fn only_looks(&self) -> bool {
        self.only_looks
    }

    pub(crate) fn view(&self) -> Option<&dyn FileView> {
        self.view.as_deref()
    }

    /// The home folder.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Where programs keep state for this user: `XDG_STATE_HOME` or, on Windows, `LOCALAPPDATA`, or
    /// else `~/.local/state`.
    pub fn state_folder(&self) -> PathBuf {
        let variable =
            if self.platform == Platform::Windows { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
        let named = self.var_os(variable).map(PathBuf::from).filter(|state| state.is_absolute());
        named.unwrap_or_else(|| self.home.join(".local/state"))
    }

    /// The user's folder for settings: `%APPDATA%` on Windows, and elsewhere `XDG_CONFIG_HOME` if
    /// that is an absolute path, else `~/Library/Application Support` on macOS and `~/.config`.
    pub fn config_folder(&self) -> PathBuf {
        let (variable, usual) = match self.platform {
            Platform::Windows => ("APPDATA", "AppData/Roaming"),
            Platform::MacOs => ("XDG_CONFIG_HOME", "Library/Application Support"),
            Platform::Linux | Platform::Wsl => ("XDG_CONFIG_HOME", ".config"),
        };
        let named = self.var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        named.unwrap_or_else(|| self.home.join(usual))
    }

    /// The working folder.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The folder that stands for the system's root, if one was set.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// The platform.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// The clock.
    pub fn clock(&self) -> &Arc<dyn Clock> {
        &self.clock
    }

    /// A variable that is set, even to nothing, and is valid text.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.var_os(name)?.to_str()
    }

    /// A variable that is set.
    pub fn var_os(&self, name: &str) -> Option<&OsStr> {
        let found = match self.platform {
            Platform::Windows => {
                self.vars.iter().find(|var| var.0.eq_ignore_ascii_case(name)).map(|var| &var.1)
            }
            _ => self.vars.iter().find(|var| var.0 == name).map(|var| &var.1),
        };
        found.map(OsString::as_os_str)
    }

    /// Every variable, in no particular order.
    pub fn vars(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.vars.iter().map(|(name, value)| (name.as_os_str(), value.as_os_str()))
    }

    /// An absolute path for one that may start with `~` or be relative to the working folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if path.is_absolute() {
            return path.to_owned();
        }
        path.strip_prefix("~").map_or_else(|_| self.cwd.join(path), |rest| self.home.join(rest))
    }

    /// `path` from the working folder, rid of `.` and `..` as text. `~` is an ordinary name, and
    /// links are not followed.
    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        let mut absolute = PathBuf::new();
        for component in self.cwd.join(path).components() {
            if component == Component::ParentDir {
                absolute.pop();
            } else {
                absolute.push(component);
            }
        }
        absolute
    }

    /// Whether `folder` is the home folder. Both are resolved, because on Windows a resolved path
    /// starts with `\\?\` and equals no plain one.
    pub fn is_home(&self, folder: &Path) -> bool {
        self.home.canonicalize().is_ok_and(|home| folder.canonicalize().ok() == Some(home))
    }

    /// Where a system path such as `/etc/acme` or `C:\Program Files\Acme` is, given the root. Under
    /// a root, a drive letter is left out.
    pub fn system_path(&self, path: &str) -> PathBuf {
        let Some(root) = &self.root else { return path.into() };
        let path = path.split_once(":\\").map_or(path, |(_, rest)| rest);
        let mut rooted = root.clone();
        rooted.extend(path.split(['/', '\\']).filter(|name| !name.is_empty()));
        rooted
    }

    /// `path` for people to read: relative below the working folder, else from `~` below the home.
    pub fn abbreviate(&self, path: &Path) -> String {
        let below = |base: &Path| {
            path.strip_prefix(base)
                .ok()
                .filter(|rest| base.parent().is_some() && rest != &Path::new(""))
        };
        let short = match (below(&self.cwd), below(&self.home)) {
            // A folder that is really called `~` must not pass for the home.
            (Some(rest), _) if rest.starts_with("~") => Path::new(".").join(rest),
            (Some(rest), _) if !self.home.starts_with(&self.cwd) => rest.to_owned(),
            (_, Some(rest)) => Path::new("~").join(rest),
            _ => path.to_owned(),
        };
        config_core::printable(&short.to_string_lossy()).into_owned()
    }
}

/// Leaves out the variables, which hold secrets.
impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("home", &self.home)
            .field("cwd", &self.cwd)
            .field("root", &self.root)
            .field("platform", &self.platform)
            .finish_non_exhaustive()
    }
}
