//! The user's consent, which is to the values of a policy's dangerous keys.

use std::collections::HashSet;

use config_core::{KeyPath, Pattern, Value};

use super::store::digest;

/// What the user agreed to.
pub(super) struct Given {
    /// The digest of the payload that they saw.
    pub(super) payload: String,
    /// The [fingerprints](fingerprint) of its dangerous settings. 0.1.0 stored none.
    pub(super) settings: Option<HashSet<String>>,
}

impl Given {
    pub(super) fn to(payload: String, dangerous: &[(KeyPath, Value)]) -> Self {
        Self { payload, settings: Some(dangerous.iter().map(fingerprint).collect()) }
    }

    /// Whether it holds for one setting of a later payload.
    pub(super) fn covers(&self, setting: &(KeyPath, Value)) -> bool {
        self.settings.as_ref().is_some_and(|all| all.contains(&fingerprint(setting)))
    }
}

/// The settings that `patterns` select, without those that lie inside another.
pub(super) fn select(settings: &Value, patterns: &[Pattern]) -> Vec<(KeyPath, Value)> {
    let found: Vec<_> = patterns.iter().flat_map(|pattern| settings.select(pattern)).collect();
    let keys: HashSet<KeyPath> = found.iter().map(|(key, _)| key.clone()).collect();
    let mut listed = HashSet::new();
    let outermost = found.into_iter().filter(|(key, _)| {
        !(0..key.len()).any(|len| keys.contains(&key[..len])) && listed.insert(key.clone())
    });
    outermost.map(|(key, value)| (key, value.clone())).collect()
}

/// A digest of a key and its value, whatever the layout and the order of a map's entries.
fn fingerprint((key, value): &(KeyPath, Value)) -> String {
    let mut leaves = Vec::new();
    value.walk(|path, node| {
        if node.items().is_empty() && node.entries().next().is_none() {
            leaves.push(digest(path.to_value().to_json() + &node.to_json()));
        }
    });
    leaves.sort_unstable();
    digest(key.to_value().to_json() + &leaves.concat())
}

#[cfg(test)]
mod tests {
    use config_sources::Json;

    use super::*;

    #[test]
    fn only_another_value_has_another_fingerprint() {
        let of = |json| fingerprint(&(KeyPath::dotted("run"), Json::new().value(json).unwrap()));
        assert_eq!(of(r#"{"a": 1, "b": [2]}"#), of(r#"{"b":[2],"a":1}"#));
        let all =
            ["1", r#""1""#, "[1]", r#"{"0":1}"#, "[1,2]", "[2,1]", "[]", "{}", "[[]]", "null"];
        assert_eq!(all.map(of).iter().collect::<HashSet<_>>().len(), all.len());
    }
}
