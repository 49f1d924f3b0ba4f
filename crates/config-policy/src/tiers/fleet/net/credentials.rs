//! Where a token or a password is, and whether the user lets it go to an address.

use std::path::PathBuf;

use config_core::{Error, ErrorKind};
use config_sources::Host;

use super::failure;
use crate::codes;
use crate::tiers::fleet::store::Store;

const MAX_SECRET_BYTES: u64 = 16 << 10;

/// The place of a secret, which is read each time that it is needed.
#[derive(Clone)]
pub(crate) enum Secret {
    Variable(String),
    File(PathBuf),
}

impl Secret {
    /// The secret, which is one line. `noun` says what it is.
    pub(crate) fn read(&self, noun: &str, host: &Host) -> Result<String, Error> {
        let (place, text) = match self {
            Self::Variable(name) => (name.clone(), host.var(name).map(str::to_owned)),
            Self::File(file) => {
                let file = host.resolve(file);
                let text = host.read(&file, MAX_SECRET_BYTES)?;
                (host.abbreviate(&file), text.map(|text| text.text().to_owned()))
            }
        };
        let line = text.as_deref().unwrap_or_default().trim_matches(['\r', '\n']);
        if line.trim().is_empty() || line.trim().contains(char::is_control) {
            let help = format!("put the {noun} in {place}, on one line");
            return Err(failure(
                codes::NO_TOKEN,
                format!("there is no usable {noun} in {place}"),
                help,
            ));
        }
        Ok(line.to_owned())
    }
}

/// Fails unless the user has agreed that `what` goes to `address`, which people know as `label`.
pub(crate) fn require_agreement(
    host: &Host,
    what: &str,
    address: &str,
    label: &str,
    help: &str,
) -> Result<(), Error> {
    if Store::of_address(host, address).is_agreed() {
        return Ok(());
    }
    let message = format!("you have not agreed that {what} are sent to {label}");
    Err(Error::new(ErrorKind::Refused, codes::NOT_AGREED, message).with_help(help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_one_line_and_is_never_quoted() {
        let secret = Secret::Variable("T".into());
        let read = |text| secret.read("token", &Host::rooted("/no").with_var("T", text));
        assert_eq!(read("abc\r\n").unwrap(), "abc");
        for unusable in ["", "abc\r\nX-Other: 1"] {
            assert_eq!(read(unusable).unwrap_err().to_string(), "there is no usable token in T");
        }
    }
}
