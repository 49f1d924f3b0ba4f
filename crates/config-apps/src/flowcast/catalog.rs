//! The loaded providers and agents, ready to be resolved by name.

use config_sources::{Diagnostic, Error, Host, KeyPath, Snapshot, Value};

use super::entries::{choices, names};
use super::executor::Executors;
use super::{files, javascript};

/// The providers and agents of one machine and project, ready to be resolved by name.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(super) snapshot: Snapshot,
    pub(super) host: Host,
    pub(super) executors: Executors,
    pub(super) mode: Mode,
    pub(super) trust_project: bool,
}

impl Catalog {
    /// The merged files, unexpanded, with their diagnostics.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Whether this is a dry run.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The entry `name` of the map `stem`, if it is truthy, or else the complaint `code`.
    pub(super) fn entry(
        &self,
        stem: &str,
        name: &str,
        code: &'static str,
    ) -> Result<&Value, Error> {
        let entries = self.snapshot.effective().get(stem);
        let entry = entries.and_then(|entries| entries.get(name));
        entry.filter(|entry| javascript::is_truthy(entry)).ok_or_else(|| {
            let noun = stem.trim_end_matches('s');
            let unknown = Diagnostic::error(code, format!("there is no {noun} called {name}"));
            self.fail(match entry {
                Some(off) => unknown
                    .at(off.origin())
                    .with_help(format!("this line switches the {noun} off; remove it")),
                None => {
                    let misnamed = files::misnamed(&self.host, stem).pop().and_then(|it| it.help);
                    let above = || {
                        let folder = self.host.abbreviate(&files::project_above(&self.host)?);
                        Some(
                            format!(
                                "{folder} is not read from here; start in its project, or pass -C"
                            )
                            .into(),
                        )
                    };
                    let help = misnamed.or_else(above);
                    unknown.with_help(help.unwrap_or_else(|| choices(name, &names(entries), stem)))
                }
            })
        })
    }

    pub(super) fn fail(&self, fault: Diagnostic) -> Error {
        self.snapshot.place(fault).into()
    }

    /// The problems of the entry at `key`.
    pub(super) fn diagnostics_of(&self, key: &KeyPath) -> Vec<Diagnostic> {
        self.snapshot.diagnostics().filter(|found| found.path.starts_with(key)).cloned().collect()
    }
}

/// Whether programs are really started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Keys are needed and programs start.
    Live,
    /// No key is needed and nothing starts. A flow's gates should pass without doing their work.
    DryRun,
}
