//! The options of every app.

use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice};
use config_core::{Error, ErrorKind, printable};
use config_sources::Host;
use config_sources::host::Platform;

use crate::codes;

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) host: HostOptions,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Print the answer alone: no evidence, warnings or hints
    #[arg(long, global = true)]
    pub(crate) quiet: bool,
    /// Do not mask secrets
    #[arg(long, global = true)]
    pub(crate) reveal: bool,
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub(crate) color: ColorChoice,
    /// The language of reports, such as de or ja
    #[arg(long, value_name = "CODE", global = true)]
    pub(crate) lang: Option<String>,
}

/// `-C`, `--root`, `--platform` and `--home`, for a command of your own that reads the settings.
#[derive(Args, Clone, Debug)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct HostOptions {
    /// Act as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) directory: Option<PathBuf>,
    /// Read system paths, such as /etc, under DIR
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) root: Option<PathBuf>,
    /// With --root, read policy from where this system keeps it
    #[arg(long, value_name = "SYSTEM", global = true, value_parser = ["linux", "macos", "windows", "wsl"])]
    pub(crate) platform: Option<String>,
    /// Take DIR for the home folder
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) home: Option<PathBuf>,
}

impl HostOptions {
    /// This machine, as the options change it.
    pub fn host(&self) -> Result<Host, Error> {
        let mut host = Host::current()?;
        if let Some(root) = &self.root {
            host = host.with_root(real_folder("--root", root)?);
        }
        if let Some(system) = self.platform.as_deref() {
            if self.root.is_none() {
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
        if let Some(home) = &self.home {
            host = host.with_home(real_folder("--home", home)?);
        }
        if let Some(directory) = &self.directory {
            host = host.with_cwd(real_folder("-C", directory)?);
        }
        Ok(host)
    }
}

/// The real path of the folder that an option names.
pub(crate) fn real_folder(option: &str, path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().ok().filter(|real| real.is_dir()).ok_or_else(|| {
        let message = format!("{option} {}: no such folder", printable(&path.to_string_lossy()));
        Error::new(ErrorKind::Usage, codes::NO_FOLDER, message)
    })
}
