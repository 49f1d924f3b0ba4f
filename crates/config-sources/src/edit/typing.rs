//! The value that typed text stands for.

use config_core::{KeyPath, Schema, Secrets, Value};

use crate::app::App;
use crate::format::Json;

impl App {
    /// The value that someone means who types `text` for `key`: what the schema asks for there, else
    /// JSON, else the text itself. Unless the schema wants a number, a secret stays text, and so does
    /// a number that would be saved in another spelling, as `1.10` and `12e3` would. For an item to
    /// add to a list, give the key of its first item.
    pub fn typed(&self, key: &KeyPath, text: &str) -> Value {
        let (schemas, key) = (self.schemas(), self.rules().canonical(key));
        let (verbatim, json) = (Value::from(text), Json::new().value(text).ok());
        let exact = json.clone().filter(|json| {
            let is_number = json.as_f64().is_some();
            let is_respelt = is_number && json.to_json() != text;
            let is_word = is_number || json.as_str().is_some();
            let is_password = !json.is_null()
                && key.last().is_some_and(|name| Secrets::is_typed_password(&name.as_name(), text));
            !(is_respelt || is_password || is_word && self.is_credential(&key, json))
        });
        let Some(info) = schemas.describe(&key, None).filter(|info| !info.types.is_empty()) else {
            return exact.unwrap_or(verbatim);
        };
        let [exact, data] = [exact, json.clone()].map(|it| it.filter(|it| it.as_str().is_none()));
        let spelt = info.types.iter().find_map(|&wanted| Value::untyped(text).settled(wanted));
        let readings = || exact.iter().chain([&verbatim]).chain(&data).chain(&spelt);
        let fitting = readings().find(|value| schemas.fits(&key, value));
        // If none fits, the refusal is clearest for one of the right type.
        let best = fitting.or_else(|| readings().find(|value| info.admits(value)));
        best.cloned().or(json).unwrap_or(verbatim)
    }

    /// Whether `value` at `key` is a password, a key or the like: a secret by the key's own name or
    /// declaration, and not only by the section that it is in.
    pub fn is_credential(&self, key: &KeyPath, value: &Value) -> bool {
        let secrets = self.rules().secrets();
        let is_own = secrets.is_secret_key(&key[key.parent().len()..])
            || secrets.is_secret_key(key) && !secrets.is_secret_key(key.parent());
        is_own && secrets.mask(key, value) != *value
    }
}
