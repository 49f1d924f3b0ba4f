//! A policy while it is being put together.

use std::borrow::Cow;

use config_core::{
    Diagnostic, KeyPath, Layer, Message, Outcome, Rules, Segment, Status, Value, msg,
};

use crate::policy::Role;
use crate::steps::stand_in::{StandIn, StoodIn};

/// The tiers as they were read, the winner, and the policy so far. Screens and steps work on this.
///
/// Values keep their origins, so whatever a step copies from a tier is explained as that tier's.
#[derive(Debug)]
pub struct Composition {
    tiers: Vec<LoadedTier>,
    winner: Option<usize>,
    value: Value,
    only_obeyed: Vec<(KeyPath, Value)>,
    diagnostics: Vec<Diagnostic>,
    /// Whether a tier has changed since it was read, so that all must be read again.
    pub(crate) stale: bool,
}

/// What one tier gave.
#[derive(Debug)]
pub struct LoadedTier {
    name: Cow<'static, str>,
    role: Role,
    parts: Vec<Layer>,
    value: Value,
    counts: bool,
    in_force: bool,
    why_not: Option<String>,
}

impl LoadedTier {
    pub(crate) fn new(
        name: Cow<'static, str>,
        role: Role,
        parts: Vec<Layer>,
        rules: &Rules,
    ) -> Self {
        let settings = || parts.iter().filter_map(Layer::contribution);
        let value = match (settings().next(), settings().nth(1)) {
            (None, _) => Value::empty_map(),
            (Some(only), None) => only.clone(),
            _ => rules.combine(settings()),
        };
        Self { name, role, parts, value, counts: true, in_force: false, why_not: None }
    }

    /// The tier's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How far the tier is trusted.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its files, lowest first.
    pub fn parts(&self) -> &[Layer] {
        &self.parts
    }

    /// Its files, lowest first, for a screen to report on. The tier's [`value`](Self::value) does not
    /// follow a change.
    pub fn parts_mut(&mut self) -> &mut [Layer] {
        &mut self.parts
    }

    /// Its valid settings, all files merged. They stay whole when a step takes only some.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether it sets the dotted `key` to true.
    pub fn is_true(&self, key: &str) -> bool {
        self.value.find(key).and_then(Value::as_bool) == Some(true)
    }

    /// Whether the value at `key` is a [stand-in](crate::StandIns), not what an administrator wrote.
    fn stands_in(&self, key: &[Segment]) -> bool {
        self.stand_ins().any(|stand_in| *stand_in.key == *key)
    }

    /// The stand-ins that no later file has overridden.
    fn stand_ins(&self) -> impl Iterator<Item = &StandIn> {
        let all = self.parts.iter().filter_map(Layer::detail::<StoodIn>).flat_map(|all| &all.0);
        all.filter(|stand_in| {
            let origin = stand_in.value.origin();
            let held = self.value.at(&stand_in.key);
            held.is_some_and(|held| held.origin() == origin && *held == stand_in.value)
        })
    }

    /// Whether it has any list or scalar, at any depth, that is no stand-in and is not under one of
    /// the top-level keys in `besides`.
    pub fn has_content(&self, besides: &[&str]) -> bool {
        let mut found = false;
        self.value.descend(KeyPath::root(), |path, node| {
            let ignored = matches!(&path[..], [name] if besides.contains(&&*name.as_name()));
            found = found || !ignored && node.as_map().is_none() && !self.stands_in(path);
            !found && !ignored && node.as_map().is_some()
        });
        found
    }

    /// Whether it passed the [test](crate::Policy::counts) for winning.
    pub fn counts(&self) -> bool {
        self.counts
    }

    /// Whether its settings are used, as the winner's or beside them.
    pub fn is_in_force(&self) -> bool {
        self.in_force
    }

    /// Takes the tier out before the election: it gives nothing at all, not even its faults.
    pub fn set_aside(&mut self, reason: &str) {
        self.value = Value::empty_map();
        for part in self.parts.iter_mut().filter(|part| part.status() != Status::Absent) {
            part.diagnostics_mut().clear();
            part.set_aside(Status::Skipped, reason);
        }
    }

    /// Gives the reason to show if the tier ends up displaced.
    pub fn explain_loss(&mut self, reason: impl Into<String>) {
        self.why_not = Some(reason.into());
    }

    fn set_parts_aside(&mut self, status: Status, reason: &Message) {
        let used = self.parts.iter_mut().filter(|part| part.status() == Status::Loaded);
        used.for_each(|part| part.set_aside(status, reason));
    }
}

impl Composition {
    pub(crate) fn new(tiers: Vec<LoadedTier>) -> Self {
        Self {
            tiers,
            winner: None,
            value: Value::empty_map(),
            only_obeyed: Vec::new(),
            diagnostics: Vec::new(),
            stale: false,
        }
    }

    /// Every tier, lowest first.
    pub fn tiers(&self) -> &[LoadedTier] {
        &self.tiers
    }

    /// Every tier, lowest first, to change.
    pub fn tiers_mut(&mut self) -> &mut [LoadedTier] {
        &mut self.tiers
    }

    /// The place among the [`tiers`](Self::tiers) of the highest tier with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.tiers.iter().rposition(|tier| tier.name == name)
    }

    /// The admin tiers, highest first, whether or not they count.
    pub fn admins(&self) -> impl Iterator<Item = &LoadedTier> {
        self.tiers.iter().rev().filter(|tier| tier.role == Role::Admin)
    }

    /// The admin tier that won, then those below it, highest first. Empty if none won.
    pub fn winner_and_below(&self) -> impl Iterator<Item = &LoadedTier> {
        let end = self.winner_position().map_or(0, |winner| winner + 1);
        self.tiers[..end].iter().rev().filter(|tier| tier.role == Role::Admin)
    }

    /// The tier that the policy comes from, in any role.
    pub fn elected(&self) -> Option<&LoadedTier> {
        self.winner.map(|winner| &self.tiers[winner])
    }

    /// The admin tier that won.
    pub fn winner(&self) -> Option<&LoadedTier> {
        self.elected().filter(|tier| tier.role == Role::Admin)
    }

    /// Its place among the [`tiers`](Self::tiers).
    pub fn winner_position(&self) -> Option<usize> {
        self.winner().and(self.winner)
    }

    /// The policy so far.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The policy so far, to change.
    pub fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }

    /// Elects the highest admin tier that counts, else the highest with a stand-in, else a fallback.
    pub(crate) fn elect_highest(&mut self, counts: impl Fn(&LoadedTier) -> bool) {
        self.tiers.iter_mut().for_each(|tier| tier.counts = counts(tier));
        let highest = |role| self.tiers.iter().rposition(|tier| tier.role == role && tier.counts);
        let repaired =
            |tier: &LoadedTier| tier.role == Role::Admin && tier.stand_ins().next().is_some();
        let admin = highest(Role::Admin).or_else(|| self.tiers.iter().rposition(repaired));
        let Some(winner) = admin.or_else(|| highest(Role::Fallback)) else { return };
        self.elect(winner);
        for position in winner + 1..self.tiers.len() {
            let tier = &self.tiers[position];
            if repaired(tier) {
                let mut taken = Value::empty_map();
                for stand_in in tier.stand_ins().filter(|stand_in| stand_in.overrules) {
                    taken.set(&stand_in.key, stand_in.value.clone());
                    self.value.set(&stand_in.key, stand_in.value.clone());
                }
                self.admit(position, &taken, "its tier has no valid settings, so a lower one wins");
            }
        }
    }

    /// Makes the tier at `position` the elected one, and its settings the whole policy.
    ///
    /// # Panics
    /// If there is no such tier.
    pub fn elect(&mut self, position: usize) {
        self.tiers.iter_mut().for_each(|tier| tier.in_force = false);
        self.tiers[position].in_force = true;
        self.winner = Some(position);
        self.value = self.tiers[position].value.clone();
        self.only_obeyed.clear();
    }

    /// Puts the tier at `position` in force beside the winner. `taken` is all that the policy has of
    /// it, and `reason` explains the rest. The caller merges `taken` into the
    /// [`value`](Self::value_mut).
    ///
    /// # Panics
    /// If there is no such tier.
    pub fn admit(&mut self, position: usize, taken: &Value, reason: &str) {
        let tier = &mut self.tiers[position];
        tier.in_force = true;
        let outcome =
            if tier.role == Role::Admin { Outcome::Displaced } else { Outcome::Untrusted };
        let mut origins = std::collections::HashSet::new();
        taken.walk(|_, node| origins.extend([node.origin()]));
        let alone = tier.parts.len() == 1;
        for part in &mut tier.parts {
            let Some(own) = part.contribution() else { continue };
            let kept = if alone {
                taken.clone()
            } else {
                without(own, |node| node.is_leaf() && !origins.contains(&node.origin()))
            };
            part.reduce(kept, outcome, reason);
        }
    }

    /// Takes keys out of the policy. An explanation gives `reason` for them.
    pub fn withhold(&mut self, keys: &[KeyPath], reason: &str) {
        let remove = |value: &mut Value| {
            keys.iter().fold(false, |any, key| value.remove(key).is_some() | any)
        };
        remove(&mut self.value);
        for part in self.parts_in_force() {
            let Some(mut kept) = part.contribution().cloned() else { continue };
            if remove(&mut kept) {
                part.reduce(kept, Outcome::Excluded, reason);
            }
        }
    }

    pub(crate) fn parts_in_force(&mut self) -> impl Iterator<Item = &mut Layer> {
        let used = self.tiers.iter_mut().filter(|tier| tier.in_force);
        used.flat_map(|tier| &mut tier.parts)
    }

    /// Sets a key in what is [obeyed](config_core::Snapshot::obeyed), and not in the effective
    /// settings.
    pub fn set_only_obeyed(&mut self, key: KeyPath, value: Value) {
        self.only_obeyed.push((key, value));
    }

    /// Records a problem of the policy as a whole.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Fills in a diagnostic's place from its origin, for one that becomes an error.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        match self.layer_of(diagnostic.origin()) {
            Some(part) => part.place(diagnostic),
            None => diagnostic,
        }
    }

    /// The file or tier that an origin lies in.
    pub fn layer_of(&self, origin: config_core::Origin) -> Option<&Layer> {
        self.tiers.iter().flat_map(LoadedTier::parts).find_map(|part| part.layer_of(origin))
    }

    /// Adds a tier above all others, and returns its position.
    pub(crate) fn push(&mut self, tier: LoadedTier) -> usize {
        self.tiers.push(tier);
        self.tiers.len() - 1
    }

    pub(crate) fn into_layer(self, name: &str) -> Layer {
        let origin = self.elected().map(|tier| tier.name.clone());
        let mut parts = Vec::new();
        for mut tier in self.tiers {
            if !tier.in_force && !tier.value.is_leaf() {
                let (status, reason) = match (tier.why_not.take(), &origin) {
                    (Some(reason), _) => (Status::Displaced, reason.into()),
                    (None, Some(origin)) if tier.counts => (
                        Status::Displaced,
                        msg!("reason.tier", "the {tier} tier is in force instead", tier = origin),
                    ),
                    _ => (Status::Skipped, "nothing in it makes a policy".into()),
                };
                tier.set_parts_aside(status, &reason);
            }
            parts.append(&mut tier.parts);
        }
        let mut layer = Layer::composed(name.to_owned(), parts, self.value.clone());
        if let Some(origin) = origin {
            layer = layer.with_tier(origin);
        }
        if !self.only_obeyed.is_empty() {
            let mut obeyed = self.value;
            self.only_obeyed.into_iter().for_each(|(key, value)| obeyed.set(&key, value));
            layer = layer.with_obeyed(obeyed);
        }
        self.diagnostics.into_iter().for_each(|diagnostic| layer.report(diagnostic));
        layer
    }
}

/// `root` without the nodes that `doomed` picks.
fn without(root: &Value, doomed: impl Fn(&Value) -> bool) -> Value {
    let mut paths = Vec::new();
    root.walk(|path, node| {
        if !path.is_empty() && doomed(node) {
            paths.push(path.clone());
        }
    });
    let mut kept = root.clone();
    kept.remove_all(&paths);
    kept
}
