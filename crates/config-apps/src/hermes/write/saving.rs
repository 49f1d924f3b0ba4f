//! Saving to the home's `.env`, and the guard and modes of every write to a home.

use std::sync::Arc;

use config_sources::format::{Splice, parse_layer};
use config_sources::secrets::MASK;
use config_sources::{
    Diagnostic, Dotenv, Editor, Error, ErrorKind, Format, Host, KeyPath, Layer, Target,
    Transaction, Value, Written,
};
use secrecy::{ExposeSecret, SecretString};

use super::copies;
use crate::hermes::catalog::registry::{self, Variable};
use crate::hermes::program::USER;
use crate::hermes::read::dotenv::{FILE, Reader, editor, mask, startup};
use crate::hermes::read::variables::variable_for;
use crate::hermes::{Hermes, codes};

/// How the names of secrets end that a person chooses, and that may have `${` in them by chance.
const PASSWORDS: [&str; 6] = ["PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "_PWD", "_SECRET"];

impl Hermes {
    /// Refuses what [`save_variable`](Self::save_variable) would refuse whatever the value, so that
    /// nobody is asked for a key in vain.
    pub fn may_save(&self, host: &Host, name: &str) -> Result<(), Error> {
        self.options.dotenv_target(host)?;
        self.refuse_fixed(host, Fixed::Variable(name))?;
        check_name(name)
    }

    /// Saves a variable, and commits `transaction`. An [API key](Variable::is_api_key) loses its line
    /// breaks and whatever is not ASCII, and replaces the old key in `config.yaml` too. A managed home,
    /// a bad or protected name, a masked secret and a value that Hermes would misread are refused.
    pub fn save_variable(
        &self,
        transaction: Transaction<'_>,
        name: &str,
        value: &SecretString,
    ) -> Result<Written, Error> {
        let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
        let target = self.options.dotenv_target(host)?;
        self.refuse_fixed(host, Fixed::Variable(name))?;
        let (saving, file) = (Saving::new(name, value.expose_secret())?, target.path.clone());
        let (config, old) = (self.config_file(host), self.api_key(host, name));
        let new = saving.value.as_str().unwrap_or_default();
        let copies = if old == new { Vec::new() } else { copies_of(&config, name, &old) };
        let rotates = !copies.is_empty() && !new.is_empty() && config.contribution().is_some();
        let transaction = transaction.file(target, |editor| saving.apply(editor));
        let mut transaction = self.unset_in_config(transaction, &config, name);
        if rotates {
            let rotate = |file: &mut Editor<'_>| copies::rotate(file, &old, new);
            transaction = transaction.layer(&self.app, USER, rotate);
        }
        let mut written = transaction.commit()?;
        written.diagnostics.extend(saving.warning);
        for key in copies {
            written.diagnostics.push(copies::report(&config, key, name, rotates));
        }
        if !dry_run {
            self.secure(host, &[&file], &mut written);
        }
        self.remark(host, name, written)
    }

    /// Removes every definition of a variable, and commits `transaction`. With none, nothing is written.
    pub fn unset_variable(
        &self,
        transaction: Transaction<'_>,
        name: &str,
    ) -> Result<Written, Error> {
        let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
        let target = self.options.dotenv_target(host)?;
        self.refuse_fixed(host, Fixed::Variable(name))?;
        Dotenv::check_name(name)?;
        let key = KeyPath::from_iter([name]);
        let (config, old) = (self.config_file(host), self.api_key(host, name));
        let transaction = transaction.file(target, move |editor| editor.unset(&key));
        let mut written = self.unset_in_config(transaction, &config, name).commit()?;
        for key in copies_of(&config, name, &old) {
            written.diagnostics.push(copies::report(&config, key, name, false));
        }
        if !dry_run && !written.files.is_empty() {
            self.secure(host, &[], &mut written);
        }
        self.remark(host, name, written)
    }

    /// Removes the variable `name` from the top of `config.yaml`, where Hermes's own `set` puts many.
    fn unset_in_config<'a>(
        &'a self,
        mut transaction: Transaction<'a>,
        config: &Layer,
        name: &str,
    ) -> Transaction<'a> {
        for (own, value) in config.contribution().into_iter().flat_map(Value::entries) {
            let key = KeyPath::from_iter([own]);
            if !value.is_container() && variable_for(&key).as_deref() == Some(name) {
                transaction = transaction.layer(&self.app, USER, move |editor| editor.unset(&key));
            }
        }
        transaction
    }

    /// `config.yaml` as it is written. One that cannot be read does not keep `.env` from being edited.
    fn config_file(&self, host: &Host) -> Layer {
        let read = self.app.target(host, USER).ok().and_then(|target| {
            let document = host.read(&target.path, target.max_bytes).ok()??;
            Some(parse_layer(USER, document, &*target.format))
        });
        read.unwrap_or_else(|| Layer::absent(USER))
    }

    /// The API key that `.env` has under `name`, or nothing.
    fn api_key(&self, host: &Host, name: &str) -> String {
        let read = || {
            let target = self.options.dotenv_target(host).ok()?;
            let document = host.read(&target.path, target.max_bytes).ok()??;
            let variables = editor().parse(&document, &mut Vec::new()).ok()?;
            Some(variables.get(name)?.as_str()?.to_owned())
        };
        Variable::is_api_key(name).then(read).flatten().unwrap_or_default()
    }

    /// Makes the home and `files` private after a write. The write stands, so a failure is a warning.
    pub(crate) fn secure(&self, host: &Host, files: &[&std::path::Path], written: &mut Written) {
        let secured =
            self.home(host).and_then(|home| self.custody().secure(host, &home.path, files));
        if let Err(error) = secured {
            let message = format!("the home could not be made private: {error}");
            let warning = Diagnostic::warning(codes::MODE_NOT_SET, message);
            written.diagnostics.push(warning.with_help("HERMES_SKIP_CHMOD=1 leaves modes alone"));
        }
    }

    fn remark(&self, host: &Host, name: &str, mut written: Written) -> Result<Written, Error> {
        let after = written.applied_to(host);
        let lookup = self.dotenv(&after, Reader::Lookup)?;
        written.diagnostics.extend(self.variable_remarks(&after, &lookup, name));
        Ok(written)
    }
}

impl crate::hermes::Options {
    /// The home's `.env`, with its modes. A managed home is refused.
    pub(crate) fn dotenv_target(&self, host: &Host) -> Result<Target, Error> {
        let (home, custody) = (self.home(host)?.path, self.custody());
        custody.check(host, &home)?;
        Ok(Target::new(home.join(FILE), Arc::new(editor())).with_modes(custody.modes(host)))
    }
}

/// The keys of `config` that hold the `old` value of the variable `name`, but for that variable itself.
fn copies_of(config: &Layer, name: &str, old: &str) -> Vec<KeyPath> {
    let mut found = config.raw().map(|all| copies::find(all, old)).unwrap_or_default();
    found.retain(|key| variable_for(key).as_deref() != Some(name));
    found
}

/// One variable as it is saved.
#[derive(Clone)]
pub(crate) struct Saving {
    key: KeyPath,
    value: Value,
    /// Says that the value lost more than its line breaks.
    pub(crate) warning: Option<Diagnostic>,
}

impl Saving {
    pub(crate) fn new(name: &str, value: &str) -> Result<Self, Error> {
        check_name(name)?;
        let mut kept = value.to_owned();
        if Variable::is_api_key(name) && !value.contains("-----BEGIN ") {
            kept.retain(|c| c.is_ascii() && !"\r\n".contains(c));
        }
        if kept == MASK
            || Variable::is_secret(name) && kept.len() == 11 && mask(&kept.repeat(2)) == kept
        {
            let message = "this value is a masked secret, not the secret itself";
            return Err(Error::new(ErrorKind::Refused, codes::MASKED_SECRET, message)
                .with_help("give the real value; --reveal shows it"));
        }
        let key = KeyPath::from_iter([name]);
        let has_reference = kept.split_once("${").is_some_and(|(_, rest)| rest.contains('}'));
        let is_reference = kept.starts_with("${") && kept.find('}') == Some(kept.len() - 1);
        if PASSWORDS.iter().any(|end| name.ends_with(end)) && has_reference && !is_reference {
            return Err(misread(key, "it replaces ${…} under any quotes; choose another password"));
        }
        let warning = (kept.is_ascii() && !value.is_ascii()).then(|| {
            Diagnostic::warning(codes::NON_ASCII, "characters outside ASCII were left out")
                .with_help("they usually come from a bad paste: if the key fails, copy it again")
                .with_path(key.clone())
        });
        Ok(Self { key, value: kept.into(), warning })
    }

    /// Makes the change in the editor of a [`dotenv_target`](crate::hermes::Options::dotenv_target).
    pub(crate) fn apply(&self, file: &mut Editor<'_>) -> Result<(), Error> {
        file.set(&self.key, &self.value)?;
        // A value that is there already still gets its one plain line.
        file.replace(&editor().splice(file.document(), Splice::Set(&self.key, &self.value))?)?;
        if startup().parse(file.document(), &mut Vec::new())?.at(&self.key) == Some(&self.value) {
            return Ok(());
        }
        let help = if self.value.as_str().is_some_and(str::is_ascii) {
            "`env list --reader startup` shows the line that misleads it, such as an open quote"
        } else {
            "it drops what is not ASCII from a name that ends in _KEY, _TOKEN or _SECRET"
        };
        Err(misread(self.key.clone(), help))
    }
}

fn misread(key: KeyPath, help: &str) -> Error {
    let fault = Diagnostic::error(codes::UNVERIFIED_EDIT, "Hermes would read another value");
    Error::from_diagnostic(ErrorKind::Refused, fault.with_help(help).with_path(key))
}

fn check_name(name: &str) -> Result<(), Error> {
    Dotenv::check_name(name)?;
    if registry::is_protected(name) {
        let message = format!("{name} decides what runs or where Hermes lives, so it is not saved");
        return Err(Error::new(ErrorKind::Refused, codes::PROTECTED_VARIABLE, message)
            .with_help("set it in the shell or the service that starts Hermes"));
    }
    Ok(())
}

/// Something that an administrator may have set.
#[derive(Clone, Copy)]
pub(crate) enum Fixed<'a> {
    Key(&'a KeyPath),
    Variable(&'a str),
}
