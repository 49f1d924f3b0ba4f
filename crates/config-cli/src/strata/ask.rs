//! Questions on the terminal. They go to standard error, so that standard output stays data.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use config_apps::hermes::Variable;
use config_core::{Error, ErrorKind};
use secrecy::{ExposeSecret, SecretString};

use crate::codes;

/// The longest value that is read from standard input.
const MAX_VALUE_BYTES: u64 = 1 << 20;

/// Whether someone can see a question and answer it.
pub(crate) fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// A trimmed answer, or `None` at the end of input. `question` must be printable.
pub(crate) fn line(question: &str) -> Result<Option<String>, Error> {
    write!(io::stderr(), "{question}: ").map_err(failed)?;
    let mut answer = Vec::new();
    let length = io::stdin().lock().read_until(b'\n', &mut answer).map_err(failed)?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&answer).trim().to_owned()))
}

/// An answer that is not echoed. A password may start or end with a space, so only a key is trimmed.
pub(crate) fn unseen(name: &str) -> Result<SecretString, Error> {
    let question = t!("ask.unseen", "{name} (typing is hidden)", name);
    let prompt = dialoguer::Password::new().with_prompt(question).allow_empty_password(true);
    let answer = prompt.report(false).interact().map_err(|error| failed(error.into()))?;
    let is_trimmed = Variable::is_api_key(name) || answer.trim().is_empty();
    Ok(if is_trimmed { answer.trim() } else { &answer }.into())
}

/// The value for a variable: typed unseen, or all of standard input. Nothing at all is refused, since
/// that is what a command that failed earlier in a pipe gives.
pub(crate) fn value(name: &str) -> Result<SecretString, Error> {
    let value = if io::stdin().is_terminal() {
        unseen(name)?
    } else {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_VALUE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > MAX_VALUE_BYTES {
            let message = format!("the value is longer than the limit of {MAX_VALUE_BYTES} bytes");
            return Err(Error::new(ErrorKind::Refused, codes::TOO_LARGE, message));
        }
        let document = config_sources::host::decode("".as_ref(), &bytes);
        if document.is_lossy() && !Variable::is_api_key(name) {
            let message = "the value is not valid text, so it cannot be saved as it is";
            return Err(Error::new(ErrorKind::Refused, codes::ENCODING, message)
                .with_help("give it in UTF-8"));
        }
        document.text().trim_matches(['\r', '\n']).into()
    };
    match value.expose_secret() {
        "" => Err(Error::new(
            ErrorKind::Refused,
            codes::NO_VALUE,
            "no value was given, so none is saved",
        )
        .with_help(format!("to save an empty value, run `env set {name} \"\"`"))),
        _ => Ok(value),
    }
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, codes::IO, format!("the answer could not be read: {error}"))
}
