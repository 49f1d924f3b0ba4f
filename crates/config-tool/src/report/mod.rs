//! Reports as data: the JSON of each verb, SARIF, annotations for GitHub Actions, and an HTML page.
//!
//! Their fields are a contract, and their sentences are English. Those that hold diagnostics are
//! methods of a [`Reporter`].

mod changes;
mod findings;
mod github;
#[cfg(feature = "page")]
mod page;
mod pull_request;
mod sarif;
mod settings;

use std::path::Path;

use config_sources::message::{CodeTable, Message};
use config_sources::secrets::Secrets;
use config_sources::tree::Location;
use config_sources::{Diagnostic, Error, Layer, Snapshot, Value, map};

pub use changes::{masked, masked_key};
#[cfg(feature = "page")]
pub use page::PageOptions;
pub use settings::{LEVELS_SHOWN, origins, untrusted};

/// The program that reports.
#[derive(Clone, Debug, Default)]
pub struct Reporter {
    name: String,
    version: Option<String>,
    prefix: String,
    codes: &'static [CodeTable],
}

impl Reporter {
    /// SARIF gives the `name` and `version`. A hint puts `prefix`, such as `"acme config "`, before a verb.
    pub fn new(name: &str, version: Option<&str>, prefix: &str) -> Self {
        Self {
            name: name.into(),
            version: version.map(Into::into),
            prefix: prefix.into(),
            codes: &[],
        }
    }

    /// Gives SARIF the meanings of more codes than those of this crate and the engine.
    #[must_use]
    pub fn with_codes(self, codes: &'static [CodeTable]) -> Self {
        Self { codes, ..self }
    }

    /// A sentence by the templates in `pack`, with the prefix before each verb that it names.
    pub fn translate<'a>(
        &self,
        message: &Message,
        pack: impl Fn(&str) -> Option<&'a str>,
    ) -> String {
        let command = format!("{}{{words}}", self.prefix);
        message.translate(&|id| if id == Message::COMMAND { Some(&command) } else { pack(id) })
    }

    fn english(&self, message: &Message) -> String {
        self.translate(message, |_| None)
    }

    /// One diagnostic.
    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let object = map! {
            "code" => diagnostic.code,
            "severity" => diagnostic.severity.as_str(),
            "message" => self.english(&diagnostic.message),
            "help" => diagnostic.help.as_ref().map(|help| self.english(help)),
            "layer" => diagnostic.layer.as_ref(),
            "path" => diagnostic.path.to_value(),
            "cost" => diagnostic.cost.map(|cost| cost.as_str()),
        };
        with(
            located(object, diagnostic.location.as_ref()),
            map! { "file" => file(diagnostic.file()) },
        )
    }

    /// A list of diagnostics.
    pub fn diagnostics<'a>(&self, all: impl IntoIterator<Item = &'a Diagnostic>) -> Value {
        all.into_iter().map(|diagnostic| self.diagnostic(diagnostic)).collect()
    }

    /// An error has a diagnostic's fields, and a message that stands alone.
    pub fn error(&self, error: &Error) -> Value {
        let message = map! { "message" => error.to_string() };
        let all = Value::from_iter(error.diagnostics().map(|fault| self.diagnostic(fault)));
        map! { "error" => with(self.diagnostic(error.diagnostic()), message), "diagnostics" => all }
    }
}

/// `object` with further `fields`, which replace those of the same name.
pub fn with(mut object: Value, fields: Value) -> Value {
    if let Some(object) = object.as_map_mut() {
        object.extend(fields.entries());
    }
    object
}

/// A path as text, or null.
pub fn file(path: Option<&Path>) -> Value {
    path.map(|path| path.to_string_lossy().into_owned()).into()
}

/// `object` with the fields `file`, `line` and `column` added.
pub fn located(object: Value, location: Option<&Location>) -> Value {
    let (line, column) = location.and_then(Location::position).unzip();
    let file = file(location.and_then(Location::file));
    with(object, map! { "file" => file, "line" => line, "column" => column })
}

/// A place that was looked at, with its masked settings.
pub fn source(layer: &Layer, secrets: &Secrets) -> Value {
    let source = map! {
        "name" => layer.name(),
        "status" => layer.status().as_str(),
        "file" => file(layer.file()),
        "reason" => layer.reason(),
        "settings" => layer.value().map(|settings| secrets.mask(&[], settings)),
    };
    with(source, layer.tier().map(|tier| map! { "tier" => tier }).into())
}

/// Every [`source`], lowest first.
pub fn sources(snapshot: &Snapshot, secrets: &Secrets) -> Value {
    snapshot.sources().map(|layer| source(layer, secrets)).collect()
}
