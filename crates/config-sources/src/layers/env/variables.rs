//! Where variables are read from: the environment, a `.env` file, or a folder of secret files.

use std::collections::BTreeSet;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use config_core::{Cost, Diagnostic, Document, Error, Layer, Message, Origin, Value};

use super::builder::Position;
use crate::codes;
use crate::format::Format;
use crate::host::{Host, Platform};
use crate::layers::File;
use crate::source::Context;

/// The largest file that may hold one secret.
const MAX_SECRET_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(super) enum Place {
    #[default]
    Environment,
    Dotenv(File),
    SecretFolder(File),
}

/// The variables of one place, as they were at the load.
pub(super) struct Variables {
    /// The layer without its settings: its status, document and diagnostics.
    pub(super) blank: Layer,
    /// In the order of their names.
    pub(super) all: Vec<Variable>,
    secret_names: SecretNames,
}

/// The variables that turn out to set secret keys, whatever their own names.
type SecretNames = Arc<Mutex<BTreeSet<String>>>;

impl Variables {
    /// Masks the value of `name` wherever its line is shown.
    pub(super) fn hide(&self, name: &str) {
        self.secret_names.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
    }
}

pub(super) struct Variable {
    pub(super) name: String,
    /// Untyped text, marked if it is secret, or why there is none.
    pub(super) value: Result<Value, (Message, &'static str)>,
    pub(super) position: Position,
}

impl Variable {
    pub(super) fn text(&self) -> Option<&str> {
        self.value.as_ref().ok()?.as_str()
    }

    /// A problem with this variable that costs its layer.
    pub(super) fn fault(&self, code: &'static str, message: impl Into<Message>) -> Diagnostic {
        self.position.locate(Diagnostic::error(code, message).with_cost(Cost::File))
    }
}

impl Place {
    /// The variables whose names are `wanted`. In the environment, which `label` names, each of those
    /// has one of these `starts`.
    pub(super) fn read(
        &self,
        context: &Context<'_>,
        label: String,
        starts: &[&str],
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Variables, Error> {
        let (mut all, host) = (Vec::new(), context.host());
        let secret_names = SecretNames::default();
        let blank = match self {
            Self::Environment => {
                let has_start = |name: &[u8], start: &&str| {
                    name.get(..start.len())
                        .is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
                };
                for (name, text) in host.vars().filter(|(name, _)| {
                    starts.iter().any(|it| has_start(name.as_encoded_bytes(), it))
                }) {
                    let Some(name) = name.to_str().filter(|name| wanted(name)) else { continue };
                    let value = text.to_str().map(Value::untyped);
                    let value = value
                        .ok_or_else(|| ("the value is not valid text".into(), "set it in UTF-8"));
                    let position = Position::Whole(Document::labelled(["$", name].concat()));
                    all.push(Variable { name: name.to_owned(), value, position });
                }
                empty(context, Document::labelled(label))
            }
            // A Python environment is often a folder of this name.
            Self::Dotenv(file) if host.is_folder(&file.path(host)) => {
                context.depend_on_file(&file.path(host));
                Layer::absent(context.name().to_owned()).with_file(file.path(host))
            }
            Self::Dotenv(file) => {
                let format = file.format_for(&file.path(host))?;
                dotenv(file.read(context)?, format, &secret_names, wanted, &mut all)
            }
            Self::SecretFolder(folder) => {
                secret_folder(&folder.path(host), context, wanted, &mut all)
            }
        };
        all.sort_by(|a, b| a.name.cmp(&b.name));
        // An environment can have a name twice. The first counts, as it does for `getenv`.
        all.dedup_by(|later, first| later.name == first.name);
        Ok(Variables { blank, all, secret_names })
    }

    /// Whether the variable `found` is the one that the app calls `name`.
    pub(super) fn is_same(&self, host: &Host, name: &str, found: &str) -> bool {
        let ignores_case =
            matches!(self, Self::SecretFolder(_)) || host.platform() == Platform::Windows;
        name == found || ignores_case && name.eq_ignore_ascii_case(found)
    }
}

fn empty(context: &Context<'_>, document: Document) -> Layer {
    let root = Value::empty_map().with_origin(document.origin(0));
    Layer::new(context.name().to_owned(), document, root)
}

/// The lines of a `.env` file, in a copy of its document that can be told which of them to mask.
fn dotenv(
    read: Layer,
    format: Arc<dyn Format>,
    secret_names: &SecretNames,
    wanted: impl Fn(&str) -> bool,
    all: &mut Vec<Variable>,
) -> Layer {
    let lines = read.contribution().and_then(Value::as_map);
    let (Some(lines), Some(old), Some(file)) = (lines, read.document(), read.file()) else {
        return read;
    };
    let document = Document::from_file(file, old.text(), old.encoding(), old.is_lossy());
    let (secret_names, own_format) = (secret_names.clone(), format.clone());
    document.reread_with(move |document| {
        let mut lines = format.parse(document, &mut Vec::new()).ok()?;
        for name in &*secret_names.lock().unwrap_or_else(PoisonError::into_inner) {
            if let Some(value) = lines.as_map_mut()?.get_mut(name) {
                *value = value.clone().into_secret();
            }
        }
        Some(lines)
    });
    for (name, value) in lines.iter().filter(|(name, _)| wanted(name)) {
        let start = lines.key_origin(name).map_or(0, Origin::offset);
        let position = Position::Line(document.clone(), start, value.origin().offset());
        all.push(Variable { name: name.to_owned(), value: Ok(value.clone()), position });
    }
    // Parsing tells a document where its values end.
    let lines = own_format.parse(&document, &mut Vec::new()).unwrap_or_default();
    let mut layer = Layer::new(read.name().to_owned(), document, lines);
    layer.diagnostics_mut().extend(read.diagnostics().cloned());
    layer
}

/// Kubernetes keeps the real files in hidden folders, behind a link `..data` that it swaps.
fn secret_folder(
    folder: &Path,
    context: &Context<'_>,
    wanted: impl Fn(&str) -> bool,
    all: &mut Vec<Variable>,
) -> Layer {
    context.depend_on_folder(folder);
    let files = match context.host().list(folder) {
        Ok(files) => files,
        Err(error) => {
            let mut layer = Layer::absent(context.name().to_owned()).with_file(folder);
            if !matches!(error.kind(), NotFound | NotADirectory) {
                let fault =
                    Diagnostic::error(codes::UNREADABLE, format!("cannot be listed: {error}"))
                        .with_help("give this user permission to read the folder");
                layer.report(fault.with_cost(Cost::File));
            }
            return layer;
        }
    };
    for file in &files {
        let name = file.file_name().and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| !name.starts_with('.') && wanted(name)) else {
            continue;
        };
        context.depend_on_file(file);
        if context.host().is_file(file) {
            let value = secret_in(file, context.host()).map_err(|problem| {
                (problem, "put the value in it as text that this user can read")
            });
            // A document without text, so that no message can quote it.
            let position = Position::Whole(Document::binary(file));
            all.push(Variable { name: name.to_owned(), value, position });
        }
    }
    empty(context, Document::binary(folder))
}

/// A file's text as a secret, without its last line break.
pub(super) fn secret_in(file: &Path, host: &Host) -> Result<Value, Message> {
    let document =
        host.read(file, MAX_SECRET_BYTES).map_err(|error| error.diagnostic().message.clone())?;
    let document = document.ok_or("no such file")?;
    if document.is_lossy() {
        return Err("not valid text".into());
    }
    let secret = document.text().strip_suffix('\n').unwrap_or(document.text());
    Ok(Value::untyped(secret.strip_suffix('\r').unwrap_or(secret)).into_secret())
}
