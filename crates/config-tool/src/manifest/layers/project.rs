//! A project's root, and whether the user trusts its folders. The app's other layers say both.

use std::path::{Path, PathBuf};

use config_sources::message::Message;
use config_sources::rules::Pattern;
use config_sources::{Context, Error, Host, KeyPath, Value};
use serde::Deserialize;

use crate::manifest::declaration::{Declaration, DeclaredLayer};
use crate::manifest::text::{Keys, Text};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::manifest) struct Trusted {
    key: Keys,
    value: String,
}

#[derive(Clone)]
pub(super) struct Project {
    markers: Option<Vec<String>>,
    markers_key: Option<KeyPath>,
    /// The layers that a project writes, which have no say in this.
    own_layers: Vec<String>,
}

impl Project {
    pub(super) fn new(
        layer: &DeclaredLayer,
        declared: &Declaration,
        at: &KeyPath,
        text: &Text,
    ) -> Result<Self, Error> {
        let markers_key =
            layer.root_key.as_ref().map(|key| text.key(&at.child("root_key"), key)).transpose()?;
        if markers_key.is_some()
            && (layer.root.is_none() || declared.layer.iter().any(|it| it.yields || it.keeps_order))
        {
            let help = "add root, and have no layer that yields";
            return Err(text.mistake(&at.child("root_key"), "this cannot be used here", help));
        }
        if layer.trusted.as_ref().is_some_and(|it| {
            it.key.0.to_string().split('.').filter(|name| *name == "*").count() != 1
        }) {
            let help = "write it like projects.*.trust_level";
            return Err(text.mistake(
                &at.child("trusted"),
                "the key needs one * for the folder",
                help,
            ));
        }
        let own = declared.layer.iter().filter(|it| it.root_key.is_some() || it.trusted.is_some());
        Ok(Self {
            markers: layer.root.clone(),
            markers_key,
            own_layers: own.map(|it| it.name.clone()).collect(),
        })
    }

    fn other_settings(&self, context: &Context<'_>) -> Result<Value, Error> {
        let layers = context.load_layers(|name| !self.own_layers.iter().any(|own| own == name))?;
        Ok(context.rules().combine(layers.iter().filter_map(|layer| layer.contribution())))
    }

    /// The root by the manifest's own markers, if it has any.
    pub(super) fn usual_root(&self, host: &Host) -> Option<PathBuf> {
        Some(host.marked_folder(self.markers.as_ref()?).unwrap_or(host.cwd()).to_owned())
    }

    /// The root by the markers that the settings name.
    pub(super) fn root(&self, context: &Context<'_>) -> Result<Option<PathBuf>, Error> {
        let settings =
            self.markers_key.as_ref().map(|_| self.other_settings(context)).transpose()?;
        Ok(self.root_by(&settings.unwrap_or_default(), context.host()))
    }

    fn root_by(&self, settings: &Value, host: &Host) -> Option<PathBuf> {
        let Some(markers) = self.markers_key.as_ref().and_then(|key| settings.at(key)?.as_list())
        else {
            return self.usual_root(host);
        };
        let markers = Vec::from_iter(markers.iter().filter_map(Value::as_str));
        Some(host.marked_folder(&markers).unwrap_or(host.cwd()).to_owned())
    }

    /// How to trust `folder`, unless it is trusted. The first entry decides: its own, the project's
    /// root's, or the repository's.
    pub(super) fn distrust(
        &self,
        trusted: &Trusted,
        folder: &Path,
        context: &Context<'_>,
    ) -> Result<Option<Message>, Error> {
        let (host, settings) = (context.host(), self.other_settings(context)?);
        let root = self.root_by(&settings, host);
        let repository =
            host.marked_folder(&[".git"]).and_then(|checkout| host.main_checkout(checkout));
        for folder in [Some(folder), root.as_deref(), repository.as_deref()].into_iter().flatten() {
            let key = entry(&trusted.key.0, folder);
            if let Some(level) = settings.at(&key) {
                return Ok((level.as_str() != Some(&trusted.value)).then(|| trusted.advice(&key)));
            }
        }
        Ok(Some(trusted.advice(&entry(&trusted.key.0, root.as_deref().unwrap_or(folder)))))
    }
}

impl Trusted {
    fn advice(&self, key: &KeyPath) -> Message {
        format!("if you trust it, set {} to {} in your own settings", key.for_shell(), self.value)
            .into()
    }
}

/// The key that `pattern` has for `folder`.
fn entry(pattern: &Pattern, folder: &Path) -> KeyPath {
    let name = KeyPath::root().child(&*folder.to_string_lossy()).to_string();
    pattern.to_string().replacen('*', &name, 1).parse().unwrap_or_default()
}
