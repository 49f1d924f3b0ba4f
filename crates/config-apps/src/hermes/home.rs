//! Hermes's homes, and who looks after them.

use std::path::PathBuf;

use config_sources::homes::{Home, PackageManager};
use config_sources::host::Platform;
use config_sources::{Custody, Error, Homes, Host};

use super::{Hermes, Release};

const MANAGERS: &[PackageManager] = &[
    PackageManager::new(
        "NixOS",
        &["true", "1", "yes", "nix", "nixos"],
        "change the NixOS configuration, then run `nixos-rebuild switch`",
    ),
    PackageManager::new(
        "Homebrew",
        &["brew", "homebrew"],
        "Homebrew looks after these files; it upgrades them with `brew upgrade`",
    ),
];

/// The folders of a home in 0.19. The first four are in every release.
const FOLDERS: &[&str] = &[
    "cron",
    "sessions",
    "logs",
    "memories",
    "pairing",
    "hooks",
    "image_cache",
    "audio_cache",
    "skills",
];

/// The keys of `.container-mode`, with their defaults.
const CONTAINER_MODE: [(&str, &str); 4] = [
    ("backend", "docker"),
    ("container_name", "hermes-agent"),
    ("exec_user", "hermes"),
    ("hermes_bin", "/data/current-package/bin/hermes"),
];

/// A home's `.container-mode`: the host's Hermes hands each command to one inside a container.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContainerMode {
    /// The file.
    pub file: PathBuf,
    /// `backend`, `container_name`, `exec_user` and `hermes_bin`, each as written or else its default.
    pub settings: Vec<(&'static str, String)>,
    /// The variable or file that makes Hermes ignore it: `HERMES_DEV`, or a sign of a container.
    pub ignored_for: Option<&'static str>,
}

impl Hermes {
    /// The root and its profiles.
    pub fn homes(&self, host: &Host) -> Homes {
        self.options.homes(host)
    }

    /// The home that is read and written, and why.
    pub fn home(&self, host: &Host) -> Result<Home, Error> {
        self.options.home(host)
    }

    /// Managed mode, containers and modes.
    pub fn custody(&self) -> Custody {
        self.options.custody()
    }

    /// The home's `.container-mode`, if it has one.
    pub fn container_mode(&self, host: &Host) -> Result<Option<ContainerMode>, Error> {
        let file = self.home(host)?.path.join(".container-mode");
        let Some(document) = host.read(&file, 64 << 10)? else { return Ok(None) };
        let settings = CONTAINER_MODE.map(|(key, default)| {
            let mut pairs = document.text().split(['\r', '\n']).filter_map(|l| l.split_once('='));
            let written = pairs.rfind(|(name, _)| name.trim() == key);
            (key, written.map_or(default, |(_, value)| value.trim()).to_owned())
        });
        let developing = (host.var("HERMES_DEV") == Some("1")).then_some("HERMES_DEV");
        let ignored_for = developing.or_else(|| self.custody().container(host));
        Ok(Some(ContainerMode { file, settings: settings.into(), ignored_for }))
    }
}

impl super::Options {
    pub(crate) fn home(&self, host: &Host) -> Result<Home, Error> {
        self.homes(host).choose(host, self.profile.as_deref())
    }

    pub(crate) fn homes(&self, host: &Host) -> Homes {
        let usual = match (host.platform(), self.release) {
            (Platform::Windows, Release::V0_19) => {
                let local = host.var("LOCALAPPDATA").filter(|folder| !folder.is_empty());
                PathBuf::from(local.unwrap_or("~/AppData/Local")).join("hermes")
            }
            _ => PathBuf::from("~/.hermes"),
        };
        Homes::new(usual)
            .variable("HERMES_HOME")
            .reserved(&["hermes", "test", "tmp", "root", "sudo"])
            .folders(&[
                "memories",
                "sessions",
                "skills",
                "skins",
                "logs",
                "plans",
                "workspace",
                "cron",
                "home",
            ])
            .cloned(&[
                "config.yaml",
                ".env",
                "SOUL.md",
                "skills",
                "memories/MEMORY.md",
                "memories/USER.md",
            ])
            .custody(self.custody())
    }

    pub(crate) fn custody(&self) -> Custody {
        Custody::new()
            .managed("HERMES_MANAGED", ".managed", MANAGERS)
            .container_variables(&["HERMES_SKIP_CHMOD", "HERMES_CONTAINER"])
            .mode_variable("HERMES_HOME_MODE")
            .folders(if self.release == Release::V0_19 { FOLDERS } else { &FOLDERS[..4] })
    }
}
