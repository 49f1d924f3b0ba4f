//! The part of the parent's settings that can only restrict.

use config_policy::Composition;
use config_sources::{Context, KeyPath, Value};

/// The keys that are kept of the parent's tier, as they are picked.
pub(crate) struct Slice<'a> {
    policy: &'a Composition,
    parent: &'a Value,
    pub(crate) kept: Value,
}

impl<'a> Slice<'a> {
    pub(super) fn new(policy: &'a Composition, parent: &'a Value) -> Self {
        Self { policy, parent, kept: Value::empty_map() }
    }

    /// Keeps what `reduce` returns for the value of the dotted `key`.
    pub(crate) fn keep(&mut self, key: &str, reduce: impl Fn(&Value) -> Option<Value>) {
        if let Some(kept) = self.parent.find(key).and_then(reduce) {
            self.kept.set(&KeyPath::dotted(key), kept);
        }
    }

    /// Keeps those of `keys` whose value passes `test`.
    pub(crate) fn keep_if(&mut self, keys: &[&str], test: impl Fn(&Value) -> bool) {
        for key in keys {
            self.keep(key, |value| test(value).then(|| value.clone()));
        }
    }

    /// The same unless the winner has the key, so that an allowlist cannot be widened.
    pub(crate) fn keep_unless_set(&mut self, keys: &[&str], test: impl Fn(&Value) -> bool) {
        for key in keys {
            if self.policy.winner().is_none_or(|winner| winner.value().find(key).is_none()) {
                self.keep_if(&[key], &test);
            }
        }
    }
}

/// With no admin tier, makes `slice` the policy. Otherwise the winner must ask for it, and is merged
/// over it: the winner's scalars stand even where they are looser, except those in `over_winner`.
pub(crate) fn put(
    slice: Value,
    over_winner: &[&str],
    policy: &mut Composition,
    context: &Context<'_>,
) {
    const SWITCH: &str = "parentSettingsBehavior";
    let Some(parent) = policy.position("parent") else { return };
    if let Some(winner) = policy.winner() {
        if winner.counts() && winner.value().get(SWITCH).and_then(Value::as_str) != Some("merge") {
            let name = winner.name();
            let reason =
                format!("the {name} tier is in force, and does not set {SWITCH} to \"merge\"");
            return policy.tiers_mut()[parent].explain_loss(reason);
        }
        *policy.value_mut() = context.rules().combine([&slice, policy.value()]);
        for key in over_winner {
            if let Some(value) = slice.find(key) {
                policy.value_mut().set(&KeyPath::dotted(key), value.clone());
            }
        }
    } else if !slice.is_leaf() {
        policy.elect(parent);
        *policy.value_mut() = slice.clone();
    }
    policy.admit(parent, &slice, "the parent tier may only add restrictions");
}
