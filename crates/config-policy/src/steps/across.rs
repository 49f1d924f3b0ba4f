//! Keys that are read from every admin tier, not only the winner.

use config_core::{Error, KeyPath, Value};
use config_sources::Context;
use config_sources::passes::Pass;

use crate::composition::Composition;

/// A step that lets the admin tiers that lost have a say in one dotted key.
#[derive(Clone, Debug)]
pub struct Across {
    key: String,
    rule: Rule,
    only_obeyed: bool,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    AnyTrue,
    Highest,
    Merged,
}

impl Across {
    fn new(key: impl Into<String>, rule: Rule) -> Self {
        Self { key: key.into(), rule, only_obeyed: false }
    }

    /// The key is true if any tier says so.
    pub fn any_true(key: impl Into<String>) -> Self {
        Self::new(key, Rule::AnyTrue)
    }

    /// The key comes from the highest tier that has it.
    pub fn highest(key: impl Into<String>) -> Self {
        Self::new(key, Rule::Highest)
    }

    /// All tiers' values merge, by the app's rule for the key.
    pub fn merged(key: impl Into<String>) -> Self {
        Self::new(key, Rule::Merged)
    }

    /// The result is obeyed, but the effective settings still show the winner's value alone.
    #[must_use]
    pub fn only_obeyed(mut self) -> Self {
        self.only_obeyed = true;
        self
    }
}

impl Pass<Composition> for Across {
    fn apply(&self, policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
        let values = || policy.winner_and_below().filter_map(|tier| tier.value().find(&self.key));
        if values().next().is_none() {
            return Ok(());
        }
        let key = KeyPath::dotted(&self.key);
        let value = match self.rule {
            Rule::AnyTrue => values().find(|value| value.as_bool() == Some(true)).cloned(),
            Rule::Highest => values().next().cloned(),
            Rule::Merged => {
                let alone = |value: &Value| {
                    let mut root = Value::empty_map();
                    root.set(&key, value.clone());
                    root
                };
                // The policy so far stands for the winner, since it may hold a guest's items too.
                let losers = policy.winner_and_below().filter(|tier| !tier.is_in_force());
                let lost = losers.filter_map(|tier| tier.value().at(&key));
                let all = policy.value().at(&key).into_iter().chain(lost);
                let roots: Vec<_> = all.map(alone).collect();
                context.rules().combine(roots.iter().rev()).at(&key).cloned()
            }
        };
        match value.filter(|value| policy.value().at(&key) != Some(value)) {
            Some(value) if self.only_obeyed => policy.set_only_obeyed(key, value),
            Some(value) => policy.value_mut().set(&key, value),
            None => {}
        }
        Ok(())
    }
}
