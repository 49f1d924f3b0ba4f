//! Bringing a home up to a newer version of `config.yaml`.

use std::cell::RefCell;

use config_sources::edit::Migration;
use config_sources::tree::Change;
use config_sources::{Editor, Error, ErrorKind, Migrations, Transaction, Written};
use config_tool::Tool;

use super::saving::Saving;
use super::steps::{CURATOR, RETIRED_VARIABLES, steps};
use crate::hermes::catalog::lists::VARIABLES_BY_VERSION;
use crate::hermes::program::USER;
use crate::hermes::read::dotenv::{Reader, variable_value};
use crate::hermes::read::variables::Variables;
use crate::hermes::{Hermes, Release, Variable, codes};

/// What a migration did or, in a dry run, would do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Migrated {
    /// The version that the file had. A missing file counts as current.
    pub from: u32,
    /// The version that it has afterwards.
    pub to: u32,
    /// The changes to `config.yaml`, in order.
    pub changes: Vec<Change<u32>>,
    /// The variables that were blanked in `.env`, each with the version that retired it.
    pub blanked: Vec<(u32, &'static str)>,
    /// The variables that the versions crossed introduce and that are not set yet, sorted by name.
    pub new_variables: Vec<&'static Variable>,
    /// The files.
    pub written: Written,
}

impl Hermes {
    /// Takes the home's `config.yaml` to version `to`, or to the release's own, as one edit that
    /// keeps the rest of the file. A file at or above that version is left alone.
    pub fn migrate(
        &self,
        transaction: Transaction<'_>,
        to: Option<u32>,
    ) -> Result<Migrated, Error> {
        let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
        let target = to.unwrap_or(self.options.release.config_version());
        let newest = Release::V0_19.config_version();
        if target > newest {
            let message = format!("the steps to version {target} are not known");
            let error = Error::new(ErrorKind::Usage, codes::UNKNOWN_VERSION, message);
            return Err(error.with_help(format!("the newest known version is {newest}")));
        }
        let (home, config) = (self.home(host)?, self.config_target(host, USER)?);
        let lookup = self.dotenv(host, Reader::Lookup)?;
        let filled = |name: &str| {
            Some(variable_value(host, &lookup, name)?.as_str()?.to_owned())
                .filter(|text| !text.is_empty())
        };
        let snapshot = self.load(host)?;
        let variables = Variables::new(self.options.release, snapshot.layers(), host);
        let running = |name: &str| {
            Some(variables.get(name)?.as_str()?.to_owned()).filter(|text| !text.trim().is_empty())
        };
        let steps = steps(host, &home.path, &running);

        let migration = RefCell::new(None::<Migration>);
        let crossed =
            |version: u32| migration.borrow().as_ref().is_some_and(|m| m.crosses(version));
        let in_config = |file: &mut Editor<'_>| {
            let planned = file.exists().then(|| plan(file, &steps, target)).transpose()?;
            planned.iter().try_for_each(|planned| file.migrate(planned))?;
            migration.replace(planned);
            Ok(())
        };
        let in_file = |name: &str| {
            lookup
                .contribution()
                .and_then(|file| file.get(name)?.as_str())
                .is_some_and(|text| !text.is_empty())
        };
        let is_live = |name| in_file(name) || filled(name).is_some();
        let retired = || RETIRED_VARIABLES.into_iter().filter(|(_, name)| is_live(name));
        let blanked = || retired().filter(|(version, _)| crossed(*version));
        let in_dotenv = |file: &mut Editor<'_>| {
            blanked().try_for_each(|(_, name)| Saving::new(name, "")?.apply(file))
        };
        let mut transaction = transaction.file(config, in_config);
        if retired().next().is_some() {
            transaction = transaction.file(self.options.dotenv_target(host)?, in_dotenv);
        }
        let written = self.commit(transaction)?;
        if !dry_run && crossed(CURATOR.0) {
            // Hermes makes the folder itself when it starts, so a failure here loses nothing.
            let _ = self.custody().folders(CURATOR.1).secure(host, &home.path, &[]);
        }

        let registry = if target <= Release::Specification.config_version() {
            Release::Specification
        } else {
            Release::V0_19
        };
        let introduced = VARIABLES_BY_VERSION.iter().filter(|(version, _)| crossed(*version));
        let known =
            introduced.flat_map(|(_, names)| *names).filter_map(|name| Variable::named(name));
        let mut new_variables: Vec<_> = known
            .filter(|v| v.in_version(registry.config_version()) && filled(v.name).is_none())
            .collect();
        new_variables.sort_by_key(|variable| variable.name);
        let blanked = blanked().collect();
        let (from, to, changes) = migration
            .take()
            .map_or((target, target, Vec::new()), |m| (m.from(), m.to(), m.changes().to_vec()));
        Ok(Migrated { from, to, changes, blanked, new_variables, written })
    }
}

fn plan(file: &Editor<'_>, steps: &Migrations<'_>, target: u32) -> Result<Migration, Error> {
    steps.run(file.value()?, target).map_err(|error| {
        let fault = error.diagnostic().clone();
        let offset = fault.origin().offset();
        Error::from_diagnostic(error.kind(), fault.in_document(file.document(), offset))
    })
}
