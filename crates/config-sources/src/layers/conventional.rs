//! The layers that most programs have.

use std::path::Path;

use config_core::{Error, Layer};

use super::{Env, File, FirstOf, Upward};
use crate::app::App;
use crate::edit::Target;
use crate::host::{Host, Platform};
use crate::source::{Context, Source};

/// Of a folder's files, the first with one of these counts, and a new file gets the first.
const EXTENSIONS: &[&str] = &[
    #[cfg(feature = "toml")]
    "toml",
    #[cfg(feature = "yaml")]
    "yaml",
    #[cfg(feature = "yaml")]
    "yml",
    "json",
    "jsonc",
];

impl App {
    /// Adds the usual layers above those added so far. For an app called `acme` they are, lowest first:
    ///
    /// | Layer | Reads |
    /// | --- | --- |
    /// | `system` | `/etc/acme/config.toml`. On macOS `/Library/Application Support/acme` comes before `/etc/acme`; on Windows it is `C:\Program Files\acme` |
    /// | `user` | `acme/config.toml` in the user's [folder for settings](Host::config_folder) |
    /// | `project` | `acme.toml` in the working folder or, inside a git checkout, the nearest up to its top |
    /// | `dotenv` | the `ACME_` variables of `.env` in the working folder |
    /// | `env` | the `ACME_` variables |
    ///
    /// A file may end in `.yaml`, `.yml`, `.json` or `.jsonc` instead. `project` and `dotenv` come with
    /// a cloned repository, so give a key that runs a program a [trust rule](Self::trust).
    ///
    /// ```
    /// use config_sources::{App, Host};
    ///
    /// let host = Host::rooted("/nowhere").with_var("MY_APP_PORT", "81");
    /// let config = App::new("my-app").conventional().load_on(&host)?;
    /// assert_eq!(config.get::<u16>("port")?, 81);
    /// # Ok::<(), config_sources::Error>(())
    /// ```
    #[must_use]
    pub fn conventional(self) -> Self {
        let name = self.name().to_owned();
        let prefix = name.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let user = alternatives(&format!("{name}/config"), File::in_config_folder);
        self.layer("system", System(name.clone()))
            .layer("user", FirstOf::new(user))
            .layer("project", Project(alternatives(&name, File::new)))
            .layer("dotenv", Env::prefixed(&prefix).in_file(File::new(".env")))
            .layer("env", Env::prefixed(prefix))
    }
}

fn alternatives(stem: &str, file: fn(String) -> File) -> Vec<File> {
    EXTENSIONS.iter().map(|extension| file(format!("{stem}.{extension}"))).collect()
}

/// The machine's file for the app of this name.
struct System(String);

impl Source for System {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (folders, separator): (&[&str], _) = match context.host().platform() {
            // Any user can create a folder in `ProgramData`, and so give settings to all the others.
            Platform::Windows => (&[r"C:\Program Files"], "\\"),
            Platform::MacOs => (&["/Library/Application Support", "/etc"], "/"),
            Platform::Linux | Platform::Wsl => (&["/etc"], "/"),
        };
        let files = |folder: &&str| {
            alternatives(&[folder, &*self.0, "config"].join(separator), File::system)
        };
        FirstOf::new(folders.iter().flat_map(files)).load(context)
    }
}

/// The project's file. Above a checkout, or with none, a folder such as `/tmp` may be someone else's.
struct Project(Vec<File>);

impl Project {
    fn on(&self, host: &Host) -> Box<dyn Source> {
        let mut own = host.upwards().take_while(|folder| !is_shared(folder));
        if own.any(|folder| host.exists(&folder.join(".git"))) {
            return Box::new(Upward::nearest(self.0.clone()).until(".git"));
        }
        Box::new(FirstOf::new(self.0.clone()))
    }
}

/// Whether every user may put files in `folder`, as in `/tmp`.
#[cfg(unix)]
fn is_shared(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().is_ok_and(|it| it.mode() & 0o1002 == 0o1002)
}

/// Whether every user may put folders in `folder`, as at the top of a drive.
#[cfg(not(unix))]
fn is_shared(folder: &Path) -> bool {
    folder.parent().is_none()
}

impl Source for Project {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        self.on(context.host()).load(context)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.on(host).target(host)
    }
}
