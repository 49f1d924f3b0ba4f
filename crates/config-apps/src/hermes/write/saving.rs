//! Saving to the home's `.env`, and the guard and modes of every write to a home.

use std::sync::Arc;

use config_sources::format::Splice;
use config_sources::secrets::MASK;
use config_sources::{
    Diagnostic, Dotenv, Editor, Error, ErrorKind, Format, Host, KeyPath, Target, Transaction,
    Value, Written,
};
use secrecy::{ExposeSecret, SecretString};

use crate::hermes::catalog::registry::{self, Variable};
use crate::hermes::read::dotenv::{FILE, Reader, editor, mask};
use crate::hermes::{Hermes, codes};

impl Hermes {
    /// Refuses what [`save_variable`](Self::save_variable) would refuse whatever the value, so that
    /// nobody is asked for a key in vain.
    pub fn may_save(&self, host: &Host, name: &str) -> Result<(), Error> {
        self.options.dotenv_target(host)?;
        self.refuse_fixed(host, Fixed::Variable(name))?;
        check_name(name)
    }

    /// Saves a variable, less its line breaks and whatever is not ASCII, and commits `transaction`.
    /// A managed home, a bad or protected name and a masked secret are refused.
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
        let warning = saving.warning.clone();
        let mut written = transaction.file(target, move |editor| saving.apply(editor)).commit()?;
        written.diagnostics.extend(warning);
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
        let mut written = transaction.file(target, move |editor| editor.unset(&key)).commit()?;
        if !dry_run && !written.files.is_empty() {
            self.secure(host, &[], &mut written);
        }
        self.remark(host, name, written)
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
        let kept: String = value.chars().filter(|c| c.is_ascii() && !"\r\n".contains(*c)).collect();
        if kept == MASK
            || Variable::is_secret(name) && kept.len() == 11 && mask(&kept.repeat(2)) == kept
        {
            let message = "this value is a masked secret, not the secret itself";
            return Err(Error::new(ErrorKind::Refused, codes::MASKED_SECRET, message)
                .with_help("give the real value; --reveal shows it"));
        }
        let key = KeyPath::from_iter([name]);
        let warning = (!value.is_ascii()).then(|| {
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
        file.replace(&editor().splice(file.document(), Splice::Set(&self.key, &self.value))?)
    }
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
