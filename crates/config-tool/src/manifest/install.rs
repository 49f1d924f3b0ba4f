//! The `[install]` table: where the program's version is.

use std::path::PathBuf;

use config_sources::{Error, KeyPath};
use serde::Deserialize;

use super::text::Text;
use crate::Install;
use crate::install::VERSION;
use crate::release::numbers;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredInstall {
    program: String,
    #[serde(default)]
    paths: Vec<String>,
    #[serde(default)]
    files: Vec<VersionFile>,
    python: Option<String>,
    pub(super) newest: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VersionFile {
    path: PathBuf,
    key: String,
}

impl DeclaredInstall {
    pub(super) fn build(&self, text: &Text) -> Result<Install, Error> {
        let at = |field: &str| KeyPath::from_iter(["install", field]);
        if self.program.is_empty() || self.program.contains(['/', '\\']) {
            let help = "give the name that is looked for on PATH, without a folder";
            return Err(text.mistake(&at("program"), "this is not a program's name", help));
        }
        if self.newest.as_ref().is_some_and(|newest| numbers(newest).is_none()) {
            let help = "write it like 1.4.2";
            return Err(text.mistake(&at("newest"), "this is not a version", help));
        }
        if self.paths.is_empty() && self.files.is_empty() && self.python.is_none() {
            let message = "this table does not say where the version is";
            let help = "add one of paths, files, python";
            return Err(text.mistake(&KeyPath::dotted("install"), message, help));
        }
        let mut install = Install::new(&self.program);
        for (index, path) in self.paths.iter().enumerate() {
            if path.matches(VERSION).count() != 1 {
                let message = format!("this needs {VERSION}, once");
                let help = format!("write it like Cellar/acme/{VERSION}");
                return Err(text.mistake(&at("paths").child(index), message, help));
            }
            install = install.path(path);
        }
        for (index, file) in self.files.iter().enumerate() {
            if file.path.has_root() || config_sources::format::format_of(&file.path).is_err() {
                let message = "this is not the relative path of a JSON, TOML or YAML file";
                let help = "write it like node_modules/acme/package.json";
                return Err(text.mistake(&at("files").child(index).child("path"), message, help));
            }
            install = install.file(&file.path, &file.key);
        }
        Ok(self.python.iter().fold(install, |install, package| install.python(package)))
    }
}
