//! The source that reads the tiers and puts one layer together from them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use config_core::{Error, ErrorKind, Layer};
use config_sources::passes::Pass;
use config_sources::{Context, Source};

use crate::codes;
use crate::composition::{Composition, LoadedTier};

/// How often the tiers are read when a step keeps finding that they have changed under it.
const ATTEMPTS: usize = 3;

/// A policy, as a source of one composed layer whose parts are its files and tiers.
///
/// Loading reads and [checks](Self::check) every tier, runs the [screens](Self::screen), elects the
/// highest admin tier that [counts](Self::counts), and runs the [steps](Self::step). The layer's
/// [`tier`](Layer::tier) names the winner.
///
/// It fails closed: unless it is [`tolerant`](Self::tolerant), a fault that loses any part of any tier
/// is an error, whatever the app tolerates in its other sources.
#[derive(Clone, Default)]
pub struct Policy {
    tiers: Vec<Tier>,
    check: Option<Arc<dyn Pass>>,
    screens: Vec<Arc<dyn Pass<Composition>>>,
    counts: Option<Arc<Counts>>,
    steps: Vec<Arc<dyn Pass<Composition>>>,
    tolerant: bool,
}

type Counts = dyn Fn(&LoadedTier) -> bool + Send + Sync;

/// One place that policy can come from.
#[derive(Clone)]
pub struct Tier {
    name: Cow<'static, str>,
    role: Role,
    source: Arc<dyn Source>,
}

/// How far a [`Tier`] is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An administrator controls it, so it can win.
    Admin,
    /// It gives nothing but what a [step](Policy::step) takes from it.
    Guest,
    /// A user can write it, so it is the policy only when there is no other.
    Fallback,
}

impl Tier {
    /// A tier in any role. The layers of its source merge by the app's rules.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        role: Role,
        source: impl Source + 'static,
    ) -> Self {
        Self { name: name.into(), role, source: Arc::new(source) }
    }

    /// A tier that an administrator controls.
    pub fn admin(name: impl Into<Cow<'static, str>>, source: impl Source + 'static) -> Self {
        Self::new(name, Role::Admin, source)
    }
}

impl Policy {
    /// A policy with no tiers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tier above those added so far.
    #[must_use]
    pub fn tier(mut self, tier: Tier) -> Self {
        self.tiers.push(tier);
        self
    }

    /// Checks each file of each tier with `pass`, in place of the app's aliases, passes and schema.
    /// The layer already knows its [`tier`](Layer::tier).
    #[must_use]
    pub fn check(mut self, pass: impl Pass + 'static) -> Self {
        self.check = Some(Arc::new(pass));
        self
    }

    /// Adds a pass that runs before the election, and can [set a tier aside](LoadedTier::set_aside).
    #[must_use]
    pub fn screen(mut self, pass: impl Pass<Composition> + 'static) -> Self {
        self.screens.push(Arc::new(pass));
        self
    }

    /// Sets the test that a tier must pass to win. By default it must
    /// [have content](LoadedTier::has_content).
    #[must_use]
    pub fn counts(mut self, test: impl Fn(&LoadedTier) -> bool + Send + Sync + 'static) -> Self {
        self.counts = Some(Arc::new(test));
        self
    }

    /// Adds a pass that runs after the election and after the steps added so far.
    #[must_use]
    pub fn step(mut self, pass: impl Pass<Composition> + 'static) -> Self {
        self.steps.push(Arc::new(pass));
        self
    }

    /// Fails open: what is broken is reported and left out, and the rest applies.
    #[must_use]
    pub fn tolerant(mut self) -> Self {
        self.tolerant = true;
        self
    }

    fn read(&self, tier: &Tier, context: &Context<'_>) -> Result<LoadedTier, Error> {
        let mut parts = Vec::new();
        for part in tier.source.load(context)? {
            let mut part = part.with_tier(tier.name.clone());
            match &self.check {
                _ if part.contribution().is_none() => {}
                Some(check) => check.apply(&mut part, context)?,
                None => context.prepare(&mut part)?,
            }
            parts.push(part);
        }
        Ok(LoadedTier::new(tier.name.clone(), tier.role, parts, context.rules()))
    }

    fn compose(&self, context: &Context<'_>) -> Result<Composition, Error> {
        let tiers = self.tiers.iter().map(|tier| self.read(tier, context));
        let mut composition = Composition::new(tiers.collect::<Result<_, _>>()?);
        self.screens.iter().try_for_each(|screen| screen.apply(&mut composition, context))?;
        if !self.tolerant {
            refuse_losses(&composition)?;
        }
        composition.elect_highest(|tier| match &self.counts {
            Some(counts) => counts(tier),
            None => tier.has_content(&[]),
        });
        self.steps.iter().try_for_each(|step| step.apply(&mut composition, context))?;
        Ok(composition)
    }
}

fn refuse_losses(composition: &Composition) -> Result<(), Error> {
    let parts = composition.tiers().iter().flat_map(LoadedTier::parts);
    let Some(loss) = parts.flat_map(Layer::diagnostics).find(|fault| fault.cost.is_some()) else {
        return Ok(());
    };
    let mut loss = loss.clone();
    loss.severity = config_core::Severity::Error;
    loss.message.append("a policy is not applied in part");
    Err(loss.into())
}

impl Source for Policy {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        for _ in 0..ATTEMPTS {
            let composition = self.compose(context)?;
            if !composition.stale {
                return Ok(vec![composition.into_layer(context.name())]);
            }
        }
        let message = "the policy kept changing while it was read";
        Err(Error::new(ErrorKind::Load, codes::POLICY_UNSETTLED, message).with_help("try again"))
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy").field("tiers", &self.tiers).finish_non_exhaustive()
    }
}

impl fmt::Debug for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tier({}, {:?})", self.name, self.role)
    }
}
