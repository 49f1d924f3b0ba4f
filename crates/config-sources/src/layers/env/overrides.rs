//! Settings given on the command line.

use config_core::{Diagnostic, Document, Error, ErrorKind, KeyPath, Layer, ToKey, Value};
use serde::Serialize;

use super::builder::{LayerBuilder, Position, no_such_item};
use super::known::KnownKeys;
use crate::codes;
use crate::layers::inline::serialize;
use crate::source::{Context, Source};

/// Settings from the command line: `key=value` pairs, and flags that were typed. A later one beats
/// an earlier one.
///
/// ```
/// use config_sources::{App, Host, Inline, Overrides};
///
/// let (port, host): (Option<u16>, Option<String>) = (Some(81), None);
/// let overrides = Overrides::new()
///     .pairs(["log.level=debug"])
///     .flag("--port", "server.port", port)
///     .flag("--host", "server.host", host);
/// let config = App::new("acme")
///     .layer("file", Inline::json(r#"{"server": {"host": "example.com", "port": 80}}"#))
///     .layer("flags", overrides)
///     .load_on(&Host::rooted("/nowhere"))?;
/// assert_eq!(config.get::<u16>("server.port")?, 81);
/// assert_eq!(config.get::<&str>("server.host")?, "example.com");
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    entries: Vec<Result<(String, KeyPath, Value), Error>>,
}

impl Overrides {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `key=value` arguments. A value is read as a [variable's](crate::Env) is. A malformed one
    /// is reported when the app is loaded.
    #[must_use]
    pub fn pairs(mut self, pairs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.entries.extend(pairs.into_iter().map(|pair| {
            let (key, text) = split(pair.as_ref())?;
            Ok((format!("{key}=…"), key, Value::untyped(text)))
        }));
        self
    }

    /// Sets `key` if the flag was typed, which is if there is a `value`. `name` is its origin.
    #[must_use]
    pub fn flag(mut self, name: &str, key: impl ToKey, value: Option<impl Serialize>) -> Self {
        let key = key.to_key().map(|key| key.into_owned());
        match value {
            Some(value) => {
                self.entries.push(key.and_then(|key| Ok((name.into(), key, serialize(&value)?))))
            }
            None => self.entries.extend(key.err().map(Err)),
        }
        self
    }
}

/// Splits at the first `=` that is not in a quoted name. No error quotes the value.
fn split(pair: &str) -> Result<(KeyPath, &str), Error> {
    let key = |(at, _)| Some((pair[..at].trim().parse::<KeyPath>().ok()?, &pair[at + 1..]));
    pair.match_indices('=').find_map(key).filter(|(key, _)| !key.is_empty()).ok_or_else(|| {
        let message = "an override is not of the form key=value";
        Error::new(ErrorKind::Usage, codes::BAD_OVERRIDE, message)
            .with_help(r#"write it like server.port=8080 or plugins."a.b"=true"#)
    })
}

impl Source for Overrides {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let known = KnownKeys::new(context, &[]);
        let mut builder = LayerBuilder::default();
        for entry in &self.entries {
            let (label, key, value) = entry.clone()?;
            let key = known.indexed(&key);
            let refuse = |problem: &str, help: &str| {
                let fault = Diagnostic::error(codes::BAD_OVERRIDE, problem).with_help(help);
                Error::from_diagnostic(ErrorKind::Usage, fault.with_path(key.clone()))
            };
            let is_name = |depth: usize| key[depth].as_index().is_none();
            if (1..key.len()).any(|depth| is_name(depth) && known.is_list(&key[..depth])) {
                return Err(refuse("a list has no names", "give an item's index, from 0"));
            }
            let value = match value.as_str().filter(|_| value.is_untyped()) {
                Some(text) => known.value(&key, text).map_err(|problem| {
                    refuse(problem, "set one of its keys, or give a JSON object")
                })?,
                None => value,
            };
            if !builder.add(&Position::Whole(Document::labelled(label)), &key, value) {
                let fault = no_such_item(codes::BAD_OVERRIDE).with_path(key);
                return Err(Error::from_diagnostic(ErrorKind::Usage, fault));
            }
        }
        let document = Document::labelled("the command line");
        let blank = Layer::new(context.name().to_owned(), document, Value::empty_map());
        Ok(vec![builder.into_layer(&blank, context, codes::BAD_OVERRIDE)])
    }
}
