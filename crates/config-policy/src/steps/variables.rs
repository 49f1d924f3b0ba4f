//! A map of environment variables, filled in across the admin tiers.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use config_core::{Error, KeyPath, Map, Outcome, Value};
use config_sources::Context;
use config_sources::passes::Pass;

use crate::composition::{Composition, LoadedTier};

/// A step that composes a map of variables from the winner and the admin tiers below it, as
/// Claude Code does for `env`.
///
/// A name keeps the highest tier's value, even an empty one. A lower tier's name that differs from a
/// higher tier's only in case is added with the higher value, so that no system reads the lower one.
/// If no variable is left, the key is removed. Each value keeps its origin, and so its tier.
#[derive(Clone)]
pub struct Variables {
    key: String,
    groups: Vec<Group>,
    pairs: Vec<(String, Vec<String>)>,
    reserved: Vec<String>,
    winner_only: bool,
}

#[derive(Clone)]
struct Group {
    is_member: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    claimed_by: String,
}

impl Variables {
    /// Composes the map at the dotted `key`.
    pub fn at(key: impl Into<String>) -> Self {
        let (groups, pairs, reserved) = Default::default();
        Self { key: key.into(), groups, pairs, reserved, winner_only: false }
    }

    /// Declares variables that make sense only together, such as an endpoint and its headers.
    ///
    /// Blank members are removed. The highest tier that still has one, or that sets the key
    /// `claimed_by`, gives the whole group. A tier that lost gives none if it sets that key.
    #[must_use]
    pub fn group(
        mut self,
        is_member: impl Fn(&str) -> bool + Send + Sync + 'static,
        claimed_by: impl Into<String>,
    ) -> Self {
        self.groups.push(Group { is_member: Arc::new(is_member), claimed_by: claimed_by.into() });
        self
    }

    /// Declares variables that go with a key: a tier that lost, and so lost that key, does not give
    /// them either.
    #[must_use]
    pub fn paired(
        mut self,
        key: impl Into<String>,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.pairs.push((key.into(), names.into_iter().map(Into::into).collect()));
        self
    }

    /// Declares a name that no tier may set.
    #[must_use]
    pub fn reserved(mut self, name: impl Into<String>) -> Self {
        self.reserved.push(name.into());
        self
    }

    /// Takes nothing from the tiers that lost.
    #[must_use]
    pub fn winner_only(mut self) -> Self {
        self.winner_only = true;
        self
    }

    fn compose(&self, policy: &Composition) -> Map {
        let mut composed = Map::new();
        let mut higher: HashMap<String, &Value> = HashMap::new();
        let mut claimed = vec![false; self.groups.len()];
        let tiers = if self.winner_only { 1 } else { usize::MAX };
        for (rank, tier) in policy.winner_and_below().take(tiers).enumerate() {
            let lost = rank > 0;
            for (group, claimed) in self.groups.iter().zip(&mut claimed) {
                *claimed |= lost && sets(tier, &group.claimed_by);
            }
            let closed = claimed.clone();
            let mut added = Vec::new();
            for (name, value) in tier.value().find(&self.key).into_iter().flat_map(Value::entries) {
                let folded = name.to_uppercase();
                let among = |names: &[String]| names.iter().any(|n| n.eq_ignore_ascii_case(name));
                let unpaired =
                    || self.pairs.iter().any(|(key, with)| among(with) && sets(tier, key));
                if composed.contains(name) || among(&self.reserved) || lost && unpaired() {
                    continue;
                }
                if let Some(group) = self.groups.iter().position(|g| (g.is_member)(&folded)) {
                    if closed[group] || is_blank(value) {
                        continue;
                    }
                    claimed[group] = true;
                }
                composed.insert(name, higher.get(&folded).copied().unwrap_or(value));
                added.push((folded, value));
            }
            for (folded, value) in added {
                higher.entry(folded).or_insert(value);
            }
            for (group, claimed) in self.groups.iter().zip(&mut claimed) {
                *claimed |= sets(tier, &group.claimed_by);
            }
        }
        composed
    }
}

fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn sets(tier: &LoadedTier, key: &str) -> bool {
    tier.value().find(key).is_some_and(|value| !value.is_null() && !is_blank(value))
}

impl Pass<Composition> for Variables {
    fn apply(&self, policy: &mut Composition, _: &Context<'_>) -> Result<(), Error> {
        let highest = policy.winner_and_below().find_map(|tier| tier.value().find(&self.key));
        let Some(origin) = highest.map(Value::origin) else { return Ok(()) };
        let key = KeyPath::dotted(&self.key);
        let composed = self.compose(policy);
        let reason = "a policy cannot set this variable, or cannot set it to nothing";
        if composed.is_empty() {
            policy.withhold(&[key], reason);
            return Ok(());
        }
        for part in policy.parts_in_force() {
            let Some(mut kept) = part.contribution().cloned() else { continue };
            let refused = |own: &Value| own.entries().any(|(name, _)| !composed.contains(name));
            if kept.at(&key).is_some_and(refused) {
                if let Some(own) = kept.at_mut(&key).and_then(Value::as_map_mut) {
                    own.retain(|name, _| composed.contains(name));
                }
                part.reduce(kept, Outcome::Excluded, reason);
            }
        }
        policy.value_mut().set(&key, Value::from(composed).with_origin(origin));
        Ok(())
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variables").field("key", &self.key).finish_non_exhaustive()
    }
}
