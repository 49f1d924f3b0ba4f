//! Secrets that have ended up in a key's name, as in `password: {opensesame}`.

use std::borrow::Cow;

use super::guard::Evidence;
use super::masking::cover;
use super::names::{Class, Name, Topic};
use super::{MASK, Secrets, scan, shapes};
use crate::key::{KeyPath, Segment};
use crate::tree::{Map, Value};

impl Secrets {
    /// `key`, where `value` stands, with any secret in its names masked.
    pub fn mask_key(&self, key: &[Segment], value: &Value) -> KeyPath {
        let mut masked = KeyPath::root();
        for (at, segment) in key.iter().enumerate() {
            let is_null = at + 1 == key.len() && value.is_null();
            let shown = match segment {
                Segment::Name(name) => self.shown_name(&key[..at], name, is_null),
                _ => None,
            };
            masked.push(shown.map_or_else(|| segment.clone(), |name| name.as_str().into()));
        }
        masked
    }

    /// How a `name` in the map at `parent` is shown, if that is not as it is.
    pub(super) fn shown_name(
        &self,
        parent: &[Segment],
        name: &str,
        is_null: bool,
    ) -> Option<String> {
        if self.revealed {
            return None;
        }
        if is_null && self.holds_one_secret(parent) {
            let own = Name::of(name);
            if own.class == Class::Plain && own.topic == Topic::Unknown {
                return Some(MASK.to_owned());
            }
        }
        if !name.contains(['=', '@']) && !shapes::is_known_token(name) {
            return None;
        }
        let found = scan::inside(name, false).into_iter();
        match cover(name, found.filter(|it| it.evidence > Evidence::Guess).map(|it| it.span)) {
            Cow::Owned(shown) => Some(shown),
            Cow::Borrowed(_) => None,
        }
    }

    /// Whether `key` is for a single secret, as `token` is, and no section, as `credentials` is.
    fn holds_one_secret(&self, key: &[Segment]) -> bool {
        let Some(last) = key.last().map(Segment::as_name) else { return false };
        let name = Name::of(&last);
        let is_single = name.is_token || last.to_ascii_lowercase().ends_with("secret");
        name.class >= Class::Pin
            || name.class == Class::Secret && is_single
            || self.is_declared(key)
    }

    /// Masks the names in `value`, which stands at `path`.
    pub(super) fn mask_names(&self, path: &[Segment], value: &mut Value) {
        let mut maps = Vec::new();
        value.descend(path.into(), |key, node| {
            if node.entries().any(|(name, it)| self.shown_name(key, name, it.is_null()).is_some()) {
                maps.push(key.clone());
            }
            true
        });
        // Inner maps go first, while their keys still lead to them.
        for key in maps.iter().rev() {
            let Some(map) = value.at_mut(&key[path.len()..]).and_then(Value::as_map_mut) else {
                continue;
            };
            let mut masked = Map::new();
            for (name, entry) in map.iter() {
                let shown = self.shown_name(key, name, entry.is_null());
                let mut shown = shown.unwrap_or_else(|| name.to_owned());
                if masked.contains(&shown) {
                    shown = format!("{shown} ({})", masked.len() + 1);
                }
                let origin = map.key_origin(name).unwrap_or(entry.origin());
                masked.insert_at(shown.as_str().into(), origin, entry.clone());
            }
            *map = masked;
        }
    }
}
