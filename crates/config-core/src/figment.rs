//! A snapshot as a provider for figment.

use figment::providers::Serialized;
use figment::value::{Dict, Map};
use figment::{Error, Metadata, Profile, Provider};

use crate::snapshot::Snapshot;
use crate::tree::Value;

/// Gives the [obeyed](Snapshot::obeyed) settings as the default profile. figment types a value
/// before it knows the target, so text from the environment becomes a number or a boolean if it
/// spells one exactly and is no secret: `81` does, and `007` does not.
///
/// ```
/// use config_core::{Document, Layer, Rules, Snapshot, Value, map};
///
/// let layer = Layer::new("env", Document::labelled("env"), map! { "port" => Value::untyped("81") });
/// let snapshot = Snapshot::new(vec![layer], Rules::new());
/// assert_eq!(figment::Figment::from(&snapshot).extract_inner::<u16>("port"), Ok(81));
/// ```
impl Provider for Snapshot {
    fn metadata(&self) -> Metadata {
        let snapshot = self.clone();
        Metadata::named("layered settings").interpolater(move |_, names: &[&str]| {
            let key: crate::KeyPath = names.iter().copied().collect();
            match snapshot.obeyed().at(&key).and_then(|value| snapshot.locate(value.origin())) {
                Some(location) => format!("{key} at {location}"),
                None => key.to_string(),
            }
        })
    }

    fn data(&self) -> Result<Map<Profile, Dict>, Error> {
        let mut settings = self.obeyed().clone();
        settings.walk_mut(|key, node| {
            let Some(text) = node.as_str().filter(|_| node.is_untyped()) else { return };
            let readings = [
                text.parse::<bool>().ok().map(Value::from),
                text.parse::<i64>().ok().map(Value::from),
                text.parse::<f64>().ok().map(Value::from),
            ];
            let exact = readings.into_iter().flatten().find(|typed| typed.to_json() == text);
            let is_secret = node.is_marked_secret() || self.secrets().is_secret_key(key);
            if let Some(typed) = exact.filter(|_| !is_secret) {
                node.rewrite(typed);
            }
        });
        Serialized::defaults(settings).data()
    }
}
