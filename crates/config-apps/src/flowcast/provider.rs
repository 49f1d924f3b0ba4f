//! A provider: which model, endpoint and key to use.

use config_sources::passes::Interpolate;
use config_sources::tree::Map;
use config_sources::{Diagnostic, Error, Json, KeyPath, Value};
use secrecy::{ExposeSecret, SecretString};

use super::entries::{PROVIDERS, key_of};
use super::{Catalog, ProviderField, codes, javascript};

/// A provider with its variables expanded. Types are not checked, so a field is any [`Value`].
#[derive(Clone, Debug)]
pub struct Provider {
    name: String,
    protocol: Option<Value>,
    api_base: Option<Value>,
    model: Option<Value>,
    api_key: Option<Key>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Key {
    /// The key or, if it was not written as text, its JSON.
    secret: SecretString,
    is_text: bool,
}

impl Key {
    fn new(value: &Value) -> Self {
        let text = value.as_str().map_or_else(|| value.to_json(), str::to_owned);
        Self { secret: text.into(), is_text: value.as_str().is_some() }
    }

    fn to_value(&self) -> Value {
        let text = self.secret.expose_secret();
        let other = (!self.is_text).then(|| Json::new().value(text).ok()).flatten();
        other.unwrap_or_else(|| Value::from(text).into_secret())
    }
}

impl Provider {
    /// The name that was asked for.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The key, if there is one.
    pub fn api_key(&self) -> Option<&SecretString> {
        self.api_key.as_ref().map(|key| &key.secret)
    }

    /// One field, if it has a source. The key is [marked](Value::into_secret) as a secret.
    pub fn field(&self, field: ProviderField) -> Option<Value> {
        match field {
            ProviderField::Type => self.protocol.clone(),
            ProviderField::ApiBase => self.api_base.clone(),
            ProviderField::Model => self.model.clone(),
            ProviderField::ApiKey => self.api_key.as_ref().map(Key::to_value),
        }
    }

    /// The bundle that executors see: `name`, `type`, `apiBase`, `model` and `apiKey`.
    pub fn to_value(&self) -> Value {
        let fields = [
            ("type", ProviderField::Type),
            ("apiBase", ProviderField::ApiBase),
            ("model", ProviderField::Model),
            ("apiKey", ProviderField::ApiKey),
        ];
        let mut bundle = Map::from_iter([("name", self.name.as_str())]);
        bundle.extend(fields.iter().filter_map(|&(name, field)| Some((name, self.field(field)?))));
        bundle.into()
    }

    /// What is doubtful in the provider's entry.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// The name and value of the field that gives an entry's endpoint.
pub(super) fn endpoint(entry: &Value) -> Option<(&'static str, &Value)> {
    let new = javascript::set(entry, "apiBase").map(|value| ("apiBase", value));
    new.or_else(|| Some(("base", entry.get("base")?)))
}

/// The name of the field that gives an entry's key, and the text that it stands for.
pub(super) fn key(entry: &Value) -> Option<(&'static str, Value)> {
    javascript::set(entry, "apiKey").map(|value| ("apiKey", value.clone())).or_else(|| {
        let variable = javascript::truthy(entry, "keyEnv")?;
        let reference = Value::from(format!("${{{}}}", javascript::text(variable)));
        Some(("keyEnv", reference.with_origin(variable.origin())))
    })
}

/// The field `name` of the provider at `provider`, with its variables expanded if it is text.
pub(super) fn expand(
    provider: &KeyPath,
    name: &str,
    mut value: Value,
    lookup: impl FnMut(&str) -> Option<Value>,
) -> Result<Value, Error> {
    // A key pasted into `keyEnv` must be masked in a complaint as if it stood in `apiKey`.
    let masked_as = provider.child(if name == "keyEnv" { "apiKey" } else { name });
    if value.as_str().is_some() {
        let expanded = Interpolate::strict().tree(&mut value, &masked_as, lookup);
        expanded.map_err(|error| error.diagnostic().clone().with_path(provider.child(name)))?;
    }
    Ok(value)
}

impl Catalog {
    /// Resolves a provider. It fails with `unknown-provider`, or with the first `missing-variable`
    /// or `bad-interpolation` in its endpoint, model and key. No other provider is expanded.
    pub fn provider(&self, name: &str) -> Result<Provider, Error> {
        self.provider_or(name, |_| None)
    }

    /// Like [`provider`](Self::provider), with `unset` giving the text of a variable that is not set.
    pub(super) fn provider_or(
        &self,
        name: &str,
        unset: fn(&str) -> Option<Value>,
    ) -> Result<Provider, Error> {
        let entry = self.entry(PROVIDERS, name, codes::UNKNOWN_PROVIDER)?;
        let path = key_of(PROVIDERS, name);
        let lookup = |variable: &str| match self.host.var_os(variable) {
            Some(text) => Some((&*text.to_string_lossy()).into()),
            None => unset(variable),
        };
        let expanded = |field: Option<(&str, Value)>| {
            let outcome = field.map(|(name, value)| expand(&path, name, value, lookup));
            outcome.transpose().map_err(|error| self.fail(error.diagnostic().clone()))
        };
        Ok(Provider {
            name: name.to_owned(),
            protocol: entry.get("type").cloned(),
            api_base: expanded(endpoint(entry).map(|(name, value)| (name, value.clone())))?,
            model: expanded(entry.get("model").map(|model| ("model", model.clone())))?,
            api_key: expanded(key(entry))?.as_ref().map(Key::new),
            diagnostics: self.diagnostics_of(&path),
        })
    }
}
