//! Admin tiers that add up, where the winner asks for that.

use std::fmt;
use std::sync::Arc;

use config_core::{Error, KeyPath, Merge, Rules, Value};
use config_sources::{Context, Pass};

use crate::composition::Composition;
use crate::policy::Role;

/// A step that merges the admin tiers that lost under the winner, rather than leaving them
/// displaced. The higher tier's scalars stand, and its list items come first.
///
/// ```
/// use config_policy::{MergedTiers, Policy, Tier};
/// use config_sources::{App, Host, Inline};
///
/// let policy = Policy::new()
///     .tier(Tier::admin("file", Inline::json(r#"{"deny": ["a"], "uploads": false}"#)))
///     .tier(Tier::admin("mdm", Inline::json(r#"{"deny": ["b"], "uploads": true}"#)))
///     .step(MergedTiers::new().strictest("uploads", [false]));
/// let app = App::new("acme").union("deny").layer("policy", policy);
/// let config = app.load_on(&Host::rooted("/nowhere"))?;
/// assert_eq!(config.effective().to_json(), r#"{"deny":["b","a"],"uploads":false}"#);
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MergedTiers {
    opt_in: Option<(String, Value)>,
    /// Each key, and the key of a higher tier that shuts it out; with none it is always shut out.
    shut_out: Vec<(KeyPath, Option<KeyPath>)>,
    ranked: Vec<(KeyPath, Arc<Rank>)>,
}

type Rank = dyn Fn(&Value) -> Option<usize> + Send + Sync;

impl MergedTiers {
    /// Merges every key by the app's rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Does nothing unless the winner sets the dotted `key` to `value`.
    #[must_use]
    pub fn opt_in(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.opt_in = Some((key.into(), value.into()));
        self
    }

    /// A lower tier never gives the dotted `key`.
    #[must_use]
    pub fn winner_only(mut self, key: &str) -> Self {
        self.shut_out.push((KeyPath::dotted(key), None));
        self
    }

    /// A lower tier gives `key` only if no higher one has `rival`. A key that is its own rival, such
    /// as an allowlist, comes whole from one tier.
    #[must_use]
    pub fn unless_set(mut self, key: &str, rival: &str) -> Self {
        self.shut_out.push((KeyPath::dotted(key), Some(KeyPath::dotted(rival))));
        self
    }

    /// A lower tier gives only these values of `key`, and the strictest wins. `order` runs from
    /// loosest to strictest.
    #[must_use]
    pub fn strictest(self, key: &str, order: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let order: Vec<Value> = order.into_iter().map(Into::into).collect();
        self.strictest_by(key, move |value| order.iter().position(|listed| listed == value))
    }

    /// Like [`strictest`](Self::strictest): a higher `rank` is stricter, and `None` is not given.
    #[must_use]
    pub fn strictest_by(
        mut self,
        key: &str,
        rank: impl Fn(&Value) -> Option<usize> + Send + Sync + 'static,
    ) -> Self {
        self.ranked.push((KeyPath::dotted(key), Arc::new(rank)));
        self
    }

    /// Merges `lower` under `policy`, and returns what was taken of it.
    fn add(&self, policy: &mut Value, mut lower: Value, rules: &Rules) -> Value {
        for (key, rival) in &self.shut_out {
            if rival.as_ref().is_none_or(|rival| policy.at(rival).is_some()) {
                remove_with_emptied(&mut lower, key);
            }
        }
        for (key, rank) in &self.ranked {
            match (lower.at(key).map(&**rank), policy.at(key).and_then(&**rank)) {
                (Some(None), _) => remove_with_emptied(&mut lower, key),
                (Some(offered), held) if offered > held => drop(policy.remove(key)),
                _ => {}
            }
        }
        let mut beaten = Vec::new();
        lower.descend(KeyPath::root(), |path, value| {
            let Some(held) = policy.at(path) else { return false };
            let alike = held.is_container() && held.kind() == value.kind();
            match rules.merge_rule(path, value) {
                Merge::Deep if alike => return true,
                Merge::Union | Merge::UnionScalars | Merge::Append if alike => {}
                Merge::Keyed if alike => {
                    let taken = value.entries().filter(|(name, _)| held.get(name).is_some());
                    beaten.extend(taken.map(|(name, _)| path.child(name)));
                }
                _ => beaten.push(path.clone()),
            }
            false
        });
        lower.remove_all(&beaten);
        *policy = rules.combine([&*policy, &lower]);
        lower
    }
}

/// Removes a key, and each parent that this leaves empty.
fn remove_with_emptied(root: &mut Value, key: &KeyPath) {
    let mut len = key.len();
    while root.remove(&key[..len]).is_some() && root.at(&key[..len - 1]).is_some_and(Value::is_leaf)
    {
        len -= 1;
    }
}

impl Pass<Composition> for MergedTiers {
    fn apply(&self, policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
        let asks = |settings: &Value| {
            self.opt_in.as_ref().is_none_or(|(key, wanted)| settings.find(key) == Some(wanted))
        };
        let winner = policy.winner().filter(|winner| asks(winner.value()));
        let Some(winner) = winner.and(policy.winner) else { return Ok(()) };
        for position in (0..winner).rev() {
            let tier = &policy.readings()[position];
            if tier.role() == Role::Admin && !tier.value().is_leaf() {
                let lower = tier.value().clone();
                let taken = self.add(policy.value_mut(), lower, context.rules());
                policy.admit(position, &taken, "a higher tier decides this key");
            }
        }
        Ok(())
    }
}

impl fmt::Debug for MergedTiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MergedTiers").finish_non_exhaustive()
    }
}
