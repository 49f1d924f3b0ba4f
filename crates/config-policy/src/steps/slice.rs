//! The part of a less trusted tier that can only restrict.

use std::fmt;
use std::sync::Arc;

use config_core::{Error, KeyPath, Value};
use config_sources::{Context, Pass};

use crate::composition::Composition;

/// A step that takes the listed keys from a [guest](crate::Role::Guest) tier, such as the program
/// that embeds the app, and nothing else.
///
/// With no admin tier, the slice is the policy. Otherwise the winner is merged over it, so the
/// winner's scalars stand even where they are looser.
///
/// ```
/// use config_policy::{Keep, Slice};
///
/// let slice = Slice::of("host")
///     .keep("deny", Keep::always())
///     .keep("telemetry", Keep::if_equal(false))
///     .keep("allow", Keep::unless_locked(["lockRules"]));
/// ```
#[derive(Clone, Debug)]
pub struct Slice {
    tier: String,
    rows: Vec<(KeyPath, Keep)>,
    over_winner: Vec<KeyPath>,
    opt_in: Option<(String, Value)>,
}

/// When a [`Slice`] keeps a key, and how much of it.
#[derive(Clone)]
pub struct Keep(Arc<Reduce>);

type Reduce = dyn Fn(&KeyPath, &Value, &Composition) -> Option<Value> + Send + Sync;

impl Keep {
    /// Keeps what `reduce` returns for the key and its value.
    pub fn with(
        reduce: impl Fn(&KeyPath, &Value, &Composition) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(reduce))
    }

    /// Keeps any value.
    pub fn always() -> Self {
        Self::with(|_, value, _| Some(value.clone()))
    }

    /// Keeps only this value, the restrictive one.
    pub fn if_equal(restrictive: impl Into<Value>) -> Self {
        let restrictive = restrictive.into();
        Self::with(move |_, value, _| (*value == restrictive).then(|| value.clone()))
    }

    /// Keeps the value unless the winner has the key, so that an allowlist cannot be widened.
    pub fn unless_winner_sets() -> Self {
        Self::with(|key, value, policy| {
            let taken = policy.winner().is_some_and(|winner| winner.value().at(key).is_some());
            (!taken).then(|| value.clone())
        })
    }

    /// Keeps the value unless any admin tier, even one that lost, sets one of `locks` to true.
    pub fn unless_locked(locks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let locks: Vec<String> = locks.into_iter().map(Into::into).collect();
        Self::with(move |_, value, policy| {
            let locked = policy.admins().any(|tier| locks.iter().any(|lock| tier.is_true(lock)));
            (!locked).then(|| value.clone())
        })
    }

    /// Also asks that the value pass `test`.
    #[must_use]
    pub fn and(self, test: impl Fn(&Value) -> bool + Send + Sync + 'static) -> Self {
        Self::with(move |key, value, policy| (self.0)(key, value, policy).filter(&test))
    }
}

impl Slice {
    /// A slice of the named tier that keeps nothing yet.
    pub fn of(tier: impl Into<String>) -> Self {
        Self { tier: tier.into(), rows: Vec::new(), over_winner: Vec::new(), opt_in: None }
    }

    /// Keeps a dotted key.
    #[must_use]
    pub fn keep(mut self, key: &str, rule: Keep) -> Self {
        self.rows.push((KeyPath::dotted(key), rule));
        self
    }

    /// Under an admin tier that [counts](crate::Policy::counts), drops the slice unless the winner sets the dotted `key` to `value`.
    #[must_use]
    pub fn opt_in(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.opt_in = Some((key.into(), value.into()));
        self
    }

    /// The slice's value of the dotted `key`, which it must [keep](Self::keep), beats the winner's.
    #[must_use]
    pub fn over_winner(mut self, key: &str) -> Self {
        self.over_winner.push(KeyPath::dotted(key));
        self
    }

    /// What the slice keeps of its tier. Maps that are left empty vanish.
    pub fn cut(&self, policy: &Composition) -> Value {
        let mut slice = Value::empty_map();
        let Some(guest) = policy.position(&self.tier) else { return slice };
        for (key, rule) in &self.rows {
            let value = policy.readings()[guest].value().at(key);
            if let Some(kept) = value.and_then(|value| (rule.0)(key, value, policy)) {
                slice.set(key, kept);
            }
        }
        slice
    }

    /// Puts `slice`, which is the [`cut`](Self::cut) or is made from it, under the winner or in its
    /// place. Returns whether it was let in.
    pub fn put(&self, slice: Value, policy: &mut Composition, context: &Context<'_>) -> bool {
        let Some(guest) = policy.position(&self.tier) else { return false };
        if let (Some(winner), Some((key, wanted))) = (policy.winner(), &self.opt_in)
            && winner.counts
            && winner.value().find(key) != Some(wanted)
        {
            let (winner, wanted) = (winner.name(), wanted.to_json());
            let reason =
                format!("the {winner} tier is in force, and does not set {key} to {wanted}");
            policy.readings_mut()[guest].explain_loss(reason);
            return false;
        }
        if policy.winner().is_some() {
            *policy.value_mut() = context.rules().combine([&slice, policy.value()]);
            for (key, value) in self.over_winner.iter().filter_map(|k| Some((k, slice.at(k)?))) {
                policy.value_mut().set(key, value.clone());
            }
        } else if !slice.is_leaf() {
            policy.elect(guest);
            *policy.value_mut() = slice.clone();
        }
        policy.admit(guest, &slice, &format!("the {} tier may only add restrictions", self.tier));
        true
    }
}

impl Pass<Composition> for Slice {
    fn apply(&self, policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
        self.put(self.cut(policy), policy, context);
        Ok(())
    }
}

impl fmt::Debug for Keep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Keep")
    }
}
