//! Enums: two layers' maps merge only if they are the same variant.

use std::sync::Arc;

use foldhash::HashMap;

use crate::key::{KeyPath, Segment};
use crate::schema::{Schema, Schemas};
use crate::tree::Value;

/// What knows which keys hold enums.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variants {
    schemas: Option<Schemas>,
    /// The keys that a type has shown to be enums, each with its tag if it has one.
    pub(super) keys: HashMap<KeyPath, Option<&'static str>>,
}

impl Variants {
    pub(super) fn add(&mut self, schema: Arc<dyn Schema>) {
        self.schemas.get_or_insert_default().push(schema);
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.schemas.is_none() && self.keys.is_empty()
    }

    /// Whether two maps have different words at `tag` or, without one, no name in common.
    pub(crate) fn differ(tag: Option<&str>, lower: &Value, higher: &Value) -> bool {
        match tag {
            Some(tag) => lower.get(tag).zip(higher.get(tag)).is_some_and(|(a, b)| a != b),
            None => {
                !lower.is_leaf()
                    && !higher.is_leaf()
                    && higher.entries().all(|it| lower.get(it.0).is_none())
            }
        }
    }

    /// Whether `higher` is another variant than `lower`, and so replaces it.
    pub(super) fn switch(&self, key: &[Segment], lower: &Value, higher: &Value) -> bool {
        lower.as_map().is_some()
            && higher.as_map().is_some()
            && (self
                .keys
                .get(&KeyPath::from(key))
                .is_some_and(|&tag| Self::differ(tag, lower, higher))
                || self.schemas.as_ref().is_some_and(|it| it.is_other_variant(key, lower, higher)))
    }

    /// The names that `lower` loses in a [switch](Self::switch), unless it is lost whole.
    pub(super) fn names(
        &self,
        key: &[Segment],
        lower: &Value,
        higher: &Value,
    ) -> Option<Vec<&str>> {
        self.schemas.as_ref()?.variant_names(key, lower, higher)
    }

    /// The parent of `key` at which the settings `higher` have another variant than `lower`, which
    /// takes the key with it.
    pub(super) fn switching_parent(
        &self,
        key: &KeyPath,
        lower: &Value,
        higher: &Value,
    ) -> Option<KeyPath> {
        let parents = (0..key.len()).filter(|_| !self.is_empty()).map(|len| &key[..len]);
        let maps =
            parents.map_while(|parent| Some((parent, lower.at(parent)?, higher.at(parent)?)));
        let takes_key = |&(parent, lower, higher): &(&[Segment], &Value, &Value)| {
            self.switch(parent, lower, higher)
                && (self.names(parent, lower, higher))
                    .is_none_or(|names| names.contains(&&*key[parent.len()].as_name()))
        };
        maps.filter(takes_key).map(|it| it.0.into()).next()
    }
}
