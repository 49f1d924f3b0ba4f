//! What the subjects read: files in one format, and an environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use strata_workload::CLAUDE_LAYERS;

use crate::Result;

/// How many variables of other programs stand beside the app's own.
const OTHER_VARIABLES: usize = 25;

/// One set of files to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The workload's four Claude Code files, and two variables.
    Json,
    /// The same in TOML.
    Toml,
    /// The same in YAML.
    Yaml,
    /// An ordinary app: 30 keys, two TOML files and five variables.
    Small,
}

impl Input {
    /// Every input.
    pub const ALL: [Self; 4] = [Self::Json, Self::Toml, Self::Yaml, Self::Small];

    /// The name in tables and on command lines, and the files' extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Toml => "toml",
            Self::Yaml => "yaml",
            Self::Small => "small",
        }
    }

    /// The input with this name.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|input| input.name() == name);
        found.ok_or_else(|| format!("no input is named `{name}`").into())
    }

    /// Each layer's name and file, lowest first.
    pub(crate) fn files(self, root: &Path) -> Vec<(&'static str, PathBuf)> {
        match self {
            Self::Small => vec![
                ("user", root.join("home/small.toml")),
                ("project", root.join("project/small.toml")),
            ],
            _ => CLAUDE_LAYERS
                .map(|(layer, path)| (layer, root.join(path).with_extension(self.name())))
                .into(),
        }
    }

    /// Writes the files, beside the workload's under `root`.
    pub fn write(self, root: &Path) -> Result {
        for (position, (_, file)) in self.files(root).iter().enumerate() {
            let json = || {
                Ok::<serde_json::Value, Box<dyn std::error::Error>>(serde_json::from_slice(
                    &fs::read(file.with_extension("json"))?,
                )?)
            };
            let text = match self {
                Self::Json => continue,
                Self::Toml => toml::to_string_pretty(&json()?)?,
                Self::Yaml => serde_yaml::to_string(&json()?)?,
                Self::Small => crate::small::FILES[position].to_owned(),
            };
            fs::write(file, text)?;
        }
        Ok(())
    }

    /// Gives a command the folder and the whole environment in which the subjects run.
    pub fn surround(self, command: &mut Command, root: &Path) {
        command.current_dir(root.join("project")).env_clear().env("HOME", root.join("home"));
        command.envs(
            (0..OTHER_VARIABLES)
                .map(|number| (format!("OTHER_{number}_PATH"), "/usr/local/share/other")),
        );
        match self {
            Self::Small => command.envs(crate::small::VARIABLES),
            _ => command.envs([("APP_MODEL", "opusplan"), ("APP_SANDBOX__ENABLED", "false")]),
        };
    }
}
