//! The variables that Hermes's own code sees, and the keys that are saved as variables.

use config_sources::{Host, KeyPath, Layer, Segment, Value};

use crate::hermes::Release;
use crate::hermes::catalog::lists::{DOTENV_NAMES, DOTENV_PREFIXES, DOTENV_SUFFIXES};
use crate::hermes::catalog::registry;
use crate::hermes::program::{ADMIN, DOTENV};
use crate::hermes::read::dotenv::from_environment;

/// The variables that the program runs with: the environment and the startup reading of `.env`.
pub(crate) struct Variables<'a> {
    pub(crate) release: Release,
    host: &'a Host,
    user: Option<Value>,
    admin: Option<Value>,
}

impl<'a> Variables<'a> {
    pub(crate) fn new(release: Release, layers: &[Layer], host: &'a Host) -> Self {
        let file = |name: &str| {
            let mut named = layers.iter().filter(|layer| layer.name() == name);
            named.find_map(Layer::detail::<Exported>).map(|file| file.0.clone())
        };
        Self { release, host, user: file(DOTENV), admin: file(ADMIN) }
    }

    /// A variable that the administrator's `.env` fixes.
    pub(crate) fn fixed(&self, name: &str) -> Option<&Value> {
        self.admin.as_ref().filter(|_| self.release == Release::V0_19)?.get(name)
    }

    /// A variable's text, with an origin if it comes from a file.
    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        let process = || Some(from_environment(name, &self.host.var_os(name)?.to_string_lossy()));
        let file = |file: &Option<Value>| file.as_ref()?.get(name).cloned();
        match self.release {
            Release::Specification => process().or_else(|| file(&self.user)),
            Release::V0_13 => file(&self.user).or_else(process),
            Release::V0_19 => file(&self.admin).or_else(|| file(&self.user)).or_else(process),
        }
    }
}

/// The startup reading of a `.env` file, kept with its layer.
pub(crate) struct Exported(pub(crate) Value);

/// The variable that a key stands for, if it is one that belongs in `.env`.
pub(crate) fn variable_for(key: &KeyPath) -> Option<String> {
    let [Segment::Name(name)] = &key[..] else { return None };
    let name = name.to_ascii_uppercase();
    let belongs = DOTENV_NAMES.contains(&&*name)
        || DOTENV_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || DOTENV_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        || registry::known().binary_search(&&*name).is_ok();
    (belongs && !name.contains('.')).then_some(name)
}
