//! Hermes's `.env`: its two readings, and how a secret is shown.

use config_sources::format::{LineStyle, parse_layer};
use config_sources::host::MAX_FILE_BYTES;
use config_sources::{Diagnostic, Dotenv, Error, Host, KeyPath, Layer, Value};

use crate::hermes::catalog::registry::{self, Variable};
use crate::hermes::{Hermes, Release, codes};

/// The name of the file in a home.
pub(crate) const FILE: &str = ".env";
const PLACEHOLDERS: &[&str] = &["***", "changeme"];

/// One of Hermes's two readers of `.env`, which disagree on comments, quotes and references.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reader {
    /// Answers questions about one variable, a line at a time.
    Lookup,
    /// Fills the environment when Hermes starts, and so `${VAR}` and the overrides.
    Startup,
}

impl Reader {
    pub(crate) fn format(self, release: Release, host: &Host) -> Dotenv {
        let format = match (self, release) {
            (Self::Lookup, Release::V0_13) => Dotenv::line_by_line().undecoded(),
            (Self::Lookup, _) => Dotenv::line_by_line(),
            (Self::Startup, Release::Specification) => startup().expand(host),
            (Self::Startup, _) => startup().expand_over(host).keep_byte_order_mark(),
        };
        let format = if release == Release::V0_13 { format.split_anywhere() } else { format };
        let placeholders = if release == Release::Specification { PLACEHOLDERS } else { &[] };
        format.repair(is_known).placeholders(placeholders)
    }
}

/// The startup reading, before references are replaced.
pub(crate) fn startup() -> Dotenv {
    Dotenv::v1_2_2().ascii_only(&["_KEY", "_TOKEN", "_SECRET"]).repair(is_known)
}

/// The format that edits go through. It sees every definition, with all its lines, placeholders too.
pub(crate) fn editor() -> Dotenv {
    Dotenv::new().lenient().repair(is_known).line_style(LineStyle::Rewrite)
}

pub(crate) fn is_known(name: &str) -> bool {
    registry::known().binary_search(&name).is_ok()
}

/// An API key or a token as Hermes shows it: `(not set)`, `***` under 12 characters, else its first and last four.
pub fn mask(secret: &str) -> String {
    let characters: Vec<char> = secret.chars().collect();
    match characters.len() {
        0 => "(not set)".to_owned(),
        1..12 => "***".to_owned(),
        length => {
            characters[..4].iter().chain(&['.'; 3]).chain(&characters[length - 4..]).collect()
        }
    }
}

impl Hermes {
    /// The home's `.env`, as one reader takes it. Reading never repairs the file itself.
    pub fn dotenv(&self, host: &Host, reader: Reader) -> Result<Layer, Error> {
        let path = self.home(host)?.path.join(FILE);
        let format = reader.format(self.options.release, host);
        Ok(match host.read(&path, MAX_FILE_BYTES)? {
            Some(document) => parse_layer("dotenv", document, &format),
            None => Layer::absent("dotenv").with_file(path),
        })
    }

    /// The registry of this release.
    pub fn variables(&self) -> impl Iterator<Item = &'static Variable> + use<> {
        let version = self.options.release.config_version();
        Variable::all().iter().filter(move |known| known.in_version(version))
    }

    /// The variables of the registry that are not set, or are empty.
    pub fn missing_variables(&self, host: &Host) -> Result<Vec<&'static Variable>, Error> {
        let lookup = self.dotenv(host, Reader::Lookup)?;
        let is_missing =
            |name| variable_value(host, &lookup, name).is_none_or(|v| v.as_str() == Some(""));
        Ok(self.variables().filter(|known| is_missing(known.name)).collect())
    }

    /// What could mislead someone about one variable: a fault on its line, an environment that says
    /// otherwise, or readers that disagree.
    pub fn variable_remarks(&self, host: &Host, lookup: &Layer, name: &str) -> Vec<Diagnostic> {
        let key = KeyPath::from_iter([name]);
        let mut remarks = Vec::from_iter(
            lookup.diagnostics().filter(|d| d.path == key || d.code == codes::ENCODING).cloned(),
        );
        let written = lookup.contribution().and_then(|all| all.get(name));
        let mut remark = |code, message: &str, help: &str| {
            let remark = Diagnostic::warning(code, message).with_help(help).with_path(key.clone());
            let at = written.map(Value::origin).unwrap_or_default();
            remarks.push(lookup.place(remark.at(at)));
        };
        if host.var_os(name).is_some() {
            if host.var(name) != written.and_then(Value::as_str) && written.is_some() {
                let message = match self.options.release {
                    Release::Specification => "the environment has another value, which wins",
                    _ => {
                        "the environment has another value, until Hermes starts and this replaces it"
                    }
                };
                remark(
                    codes::OVERRIDDEN,
                    message,
                    "unset it in the environment, or remove the line",
                );
            }
        } else if let (Some(written), Ok(startup)) = (written, self.dotenv(host, Reader::Startup))
            && startup.contribution().and_then(|all| all.get(name)) != Some(written)
        {
            let help =
                "`env list --reader startup` shows how; look for a comment, an escape or ${…}";
            remark(
                codes::READERS_DIFFER,
                "Hermes reads this line differently when it starts",
                help,
            );
        }
        remarks
    }
}

/// Hermes's answer about one variable: the environment's, even if empty, or else that of `lookup`,
/// the [`Lookup`](Reader::Lookup) reading. Only a value from the file has an origin.
pub fn variable_value(host: &Host, lookup: &Layer, name: &str) -> Option<Value> {
    let Some(text) = host.var_os(name) else { return lookup.contribution()?.get(name).cloned() };
    Some(from_environment(name, &text.to_string_lossy()))
}

/// A variable of the process, marked if it is a secret.
pub(crate) fn from_environment(name: &str, text: &str) -> Value {
    let is_secret = config_sources::secrets::Secrets::is_secret_variable(name, text);
    if is_secret { Value::from(text).into_secret() } else { text.into() }
}
