//! A manifest's text, and the errors that point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_sources::explain::Status;
use config_sources::format::{Splice, format_of, parse_layer};
use config_sources::message::{Message, closest};
use config_sources::rules::{Pattern, Rules};
use config_sources::tree::Origin;
use config_sources::{
    Diagnostic, Document, Error, Format, Host, Json, Jsonc, KeyPath, Snapshot, Toml, Value, Yaml,
};
use serde::Deserialize;

use crate::codes;

const MAX_BYTES: u64 = 1 << 20;

/// A pattern of keys.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Keys(pub(super) Pattern);

impl TryFrom<String> for Keys {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse().map(Self)
    }
}

/// The name of a format.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Syntax {
    Json,
    Jsonc,
    #[serde(rename = "jsonc-strict")]
    StrictJsonc,
    Toml,
    Yaml,
    #[serde(rename = "yaml-1.1")]
    OldYaml,
}

/// A format that is chosen by a manifest.
#[derive(Clone, Debug)]
pub(super) struct SharedFormat(Arc<dyn Format>);

impl Format for SharedFormat {
    fn holds_only_text(&self) -> bool {
        self.0.holds_only_text()
    }

    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        self.0.parse(document, notes)
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        self.0.recover(document)
    }

    fn omitted(&self, document: &Document, settings: &Value) -> Vec<Origin> {
        self.0.omitted(document, settings)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        self.0.splice(document, change)
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        self.0.comments(text)
    }

    fn restore_comments(
        &self,
        old: &Document,
        new: &Document,
        moves: &[(usize, usize)],
    ) -> Option<String> {
        self.0.restore_comments(old, new, moves)
    }
}

/// A parsed manifest, which can say where each of its parts is written.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) snapshot: Snapshot,
    pub(super) document: Document,
    folder: PathBuf,
}

impl Text {
    pub(super) fn read(path: &Path, host: &Host) -> Result<Self, Error> {
        let mut path = host.absolute(host.resolve(path));
        if path.is_dir() {
            path.push("strata.toml");
        }
        host.refuse_tracked_link(&path)?;
        let document = host.read(&path, MAX_BYTES)?.ok_or_else(|| {
            Diagnostic::error(codes::MISSING_FILE, "there is no manifest here")
                .with_help("give the path of a strata.toml, or of its folder")
                .in_file(&path)
        })?;
        path.pop();
        Self::parse(document, path)
    }

    pub(super) fn parse(document: Document, folder: PathBuf) -> Result<Self, Error> {
        let layer = parse_layer("manifest", document.clone(), &Toml::new());
        if let Some(fault) =
            layer.diagnostics().next().filter(|_| layer.status() == Status::Invalid)
        {
            return Err(fault.clone().into());
        }
        Ok(Self { snapshot: Snapshot::new(vec![layer], Rules::new()), document, folder })
    }

    pub(super) fn at(&self, key: &KeyPath) -> Option<&Value> {
        self.snapshot.effective().at(key)
    }

    /// A path that is relative to the manifest, unless it starts with `~`.
    pub(super) fn beside(&self, path: &Path, host: &Host) -> PathBuf {
        if path.starts_with("~") { host.resolve(path) } else { self.folder.join(path) }
    }

    /// The error for a mistake at `key` or, if that is not written, in its nearest parent that is.
    pub(super) fn mistake(
        &self,
        key: &KeyPath,
        message: impl Into<Message>,
        help: impl Into<Message>,
    ) -> Error {
        let written =
            (0..=key.len()).rev().find_map(|len| self.snapshot.effective().at(&key[..len]));
        let offset = written.map_or(0, |written| written.origin().offset());
        let fault =
            Diagnostic::error(codes::BAD_MANIFEST, message).with_help(help).with_path(key.clone());
        fault.in_document(&self.document, offset).into()
    }

    /// The key that is `written` at `at`.
    pub(super) fn key(&self, at: &KeyPath, written: &str) -> Result<KeyPath, Error> {
        let key = written.parse::<KeyPath>().ok().filter(|key| !key.is_empty());
        key.ok_or_else(|| self.mistake(at, "this is not a key", "write it like server.port"))
    }

    /// Which of `kinds` the table at `key` has. It must have exactly one, and besides `common` only
    /// the fields that go with that one.
    pub(super) fn kind(
        &self,
        key: &KeyPath,
        common: &[&str],
        kinds: &[(&'static str, &[&str])],
    ) -> Result<&'static str, Error> {
        let fields = || self.at(key).into_iter().flat_map(Value::entries).map(|(name, _)| name);
        let Some((kind, own)) = fields().find_map(|name| kinds.iter().find(|kind| kind.0 == name))
        else {
            let names: Vec<_> = kinds.iter().map(|kind| kind.0).collect();
            let help = format!("add one of {}", names.join(", "));
            return Err(self.mistake(key, "this table does not say what it is", help));
        };
        match fields().find(|name| name != kind && !common.contains(name) && !own.contains(name)) {
            None => Ok(kind),
            Some(stray) => {
                let message = format!("this does not go with {kind}");
                Err(self.mistake(&key.child(stray), message, "remove one of the two"))
            }
        }
    }

    /// Makes sure that the name at `key`, or each in the list there, is `known`.
    pub(super) fn among(&self, key: &KeyPath, known: &[&str], noun: &str) -> Result<(), Error> {
        let names = self.at(key).map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
        let names = names.unwrap_or_default().iter().enumerate();
        for (index, name) in names.filter_map(|(index, name)| Some((index, name.as_str()?))) {
            if !known.contains(&name) {
                let help = closest(name, known.iter().copied()).map_or_else(
                    || format!("the {noun}s are: {}", known.join(", ")).into(),
                    Message::did_you_mean,
                );
                let message = format!("there is no {noun} called {name}");
                let item = key.child(index);
                let at = if self.at(&item).is_some() { &item } else { key };
                return Err(self.mistake(at, message, help));
            }
        }
        Ok(())
    }

    /// The format of the file that the table at `key` declares: the one named, or its extension's.
    pub(super) fn format(
        &self,
        key: &KeyPath,
        named: Option<Syntax>,
        file: &str,
    ) -> Result<SharedFormat, Error> {
        Ok(SharedFormat(match named {
            Some(Syntax::Json) => Arc::new(Json::new()),
            Some(Syntax::Jsonc) => Arc::new(Jsonc::new()),
            Some(Syntax::StrictJsonc) => Arc::new(Jsonc::strict()),
            Some(Syntax::Toml) => Arc::new(Toml::new()),
            Some(Syntax::Yaml) => Arc::new(Yaml::new()),
            Some(Syntax::OldYaml) => Arc::new(Yaml::v1_1()),
            None => format_of(Path::new(file)).map_err(|_| {
                let help = "add format = \"toml\", \"json\" or \"yaml\"";
                self.mistake(key, "the file's extension names no format", help)
            })?,
        }))
    }
}
