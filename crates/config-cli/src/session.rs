//! What every verb is given: the machine, the common options and the console.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use config_core::{Diagnostic, Error, ErrorKind, Location, Secrets, Snapshot, printable};
use config_sources::{Host, Platform};

use crate::codes;
use crate::options::Options;
use crate::render::console::Console;

pub(crate) struct Session {
    pub(crate) host: Host,
    pub(crate) options: Options,
    pub(crate) console: Console,
    /// The app's secrets, for output that has no snapshot to ask.
    declared: OnceLock<Secrets>,
    /// The short names of files, since a report can name one file thousands of times.
    short_names: Mutex<BTreeMap<OsString, String>>,
}

impl Session {
    pub(crate) fn new(options: Options, console: Console) -> Result<Self, Error> {
        let mut host = Host::current()?;
        if let Some(root) = &options.root {
            host = host.with_root(real_folder("--root", root)?);
        }
        if let Some(system) = options.platform.as_deref() {
            if options.root.is_none() {
                let message = "--platform needs --root, the folder with that system's files";
                return Err(Error::new(ErrorKind::Usage, codes::NO_FOLDER, message));
            }
            host = host.with_platform(match system {
                "macos" => Platform::MacOs,
                "windows" => Platform::Windows,
                "wsl" => Platform::Wsl,
                _ => Platform::Linux,
            });
        }
        if let Some(home) = &options.home {
            host = host.with_home(real_folder("--home", home)?);
        }
        if let Some(directory) = &options.directory {
            host = host.with_cwd(real_folder("-C", directory)?);
        }
        crate::lang::start(options.lang.as_deref(), &host);
        Ok(Self {
            host,
            options,
            console,
            declared: OnceLock::new(),
            short_names: Mutex::default(),
        })
    }

    /// The release of `app` that `--like` or `STRATA_<APP>_LIKE` chooses among `known`, oldest first.
    /// If that is not the very version asked for, standard error says so.
    pub(crate) fn release(
        &self,
        app: &str,
        known: &[&'static str],
    ) -> Result<Option<&'static str>, Error> {
        let variable = || self.host.var(&format!("STRATA_{}_LIKE", app.to_uppercase()));
        let asked = self.options.like.as_deref().or_else(variable).map(str::trim);
        let Some(asked) = asked.filter(|asked| !asked.is_empty()) else { return Ok(None) };
        let release = config_tool::nearest_release(known, asked)?;
        // A program's `--version` may put a `v` before the number, and its name after it.
        let number = asked.split(' ').next().unwrap_or(asked).trim_start_matches(['v', 'V']);
        if release.trim_end_matches(".0") != number.trim_end_matches(".0") {
            let message = t!(
                "release.nearest",
                "following {app} {release}, the nearest known release to {asked}",
                app = app,
                release = release,
                asked = asked,
            );
            self.report(&Diagnostic::note(codes::NEAREST_RELEASE, message), &Secrets::none());
        }
        Ok(Some(release))
    }

    /// Masks the keys that the app declares secret in errors too.
    pub(crate) fn declare_secrets(&self, app: &config_sources::App) {
        self.declared.get_or_init(|| app.rules().secrets().clone());
    }

    /// What to mask in output about `snapshot`: nothing under `--reveal`.
    pub(crate) fn secrets(&self, snapshot: Option<&Snapshot>) -> Secrets {
        match self.options.reveal {
            true => Secrets::none(),
            false => {
                snapshot.map(Snapshot::secrets).or(self.declared.get()).cloned().unwrap_or_default()
            }
        }
    }

    /// A place for people to read, such as `~/.acme/config.toml:3:8`.
    pub(crate) fn place(&self, location: &Location) -> String {
        let name = location
            .file()
            .map_or_else(|| location.document().to_string(), |file| self.short_name(file));
        match location.position() {
            Some((line, column)) => format!("{name}:{line}:{column}"),
            None => name,
        }
    }

    fn short_name(&self, file: &Path) -> String {
        let mut known = self.short_names.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(file.as_os_str()).cloned().unwrap_or_else(|| {
            known.entry(file.into()).or_insert(self.host.abbreviate(file)).clone()
        })
    }
}

/// The real path of the folder that an option names.
pub(crate) fn real_folder(option: &str, path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().ok().filter(|real| real.is_dir()).ok_or_else(|| {
        let message = format!("{option} {}: no such folder", printable(&path.to_string_lossy()));
        Error::new(ErrorKind::Usage, codes::NO_FOLDER, message)
    })
}
