//! Trust rules: which layers' values are obeyed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Rules;
use super::ledger::{Ledger, Loss};
use super::parents::{patched_parent, replacing_parent, shorthands};
use crate::key::{KeyPath, Pattern, Segment};
use crate::message::Message;
use crate::msg;
use crate::snapshot::Layer;
use crate::tree::Value;

/// A rule that refuses some layers' values for a key before the merge.
///
/// A refused layer cannot get round the rule by replacing a parent of the key, or by writing that
/// parent as a list or a word, from which a type may fill the key. That parent is then
/// refused whole, so that an entry never mixes one layer's token with another's address.
#[derive(Clone)]
pub struct Trust {
    name: &'static str,
    judge: Arc<Judge>,
    /// The layers that it names.
    pub(super) layers: Arc<[String]>,
}

type Judge = dyn Fn(&Claim<'_>, &Claims<'_>) -> Option<Message> + Send + Sync;

/// Trust rules, each with its keys, in the order in which they apply.
#[derive(Clone, Debug)]
pub struct TrustRules {
    build: fn() -> Vec<(Pattern, Trust)>,
    rows: OnceLock<Vec<(Pattern, Trust)>>,
    is_lazy: bool,
    pub(crate) enforced: bool,
}

impl TrustRules {
    /// Rules that are built when first needed, so that a long table costs nothing until then.
    pub fn lazy(build: fn() -> Vec<(Pattern, Trust)>) -> Self {
        Self { build, rows: OnceLock::new(), is_lazy: true, enforced: false }
    }

    /// Makes the rules shape the [effective](crate::Snapshot::effective) settings too.
    #[must_use]
    pub fn enforced(self) -> Self {
        Self { enforced: true, ..self }
    }

    pub(crate) fn rows(&self) -> &[(Pattern, Trust)] {
        self.rows.get_or_init(self.build)
    }

    pub(super) fn built_rows(&self) -> &[(Pattern, Trust)] {
        if self.is_lazy { &[] } else { self.rows() }
    }
}

impl From<(Pattern, Trust)> for TrustRules {
    fn from(row: (Pattern, Trust)) -> Self {
        Self { rows: vec![row].into(), is_lazy: false, ..Self::lazy(Vec::new) }
    }
}

/// One layer's value for a key.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Claim<'a> {
    /// The layer.
    pub layer: &'a Layer,
    /// Its value; null if it does not set the key, and could wipe it out through a parent.
    pub value: &'a Value,
    /// The layer's place in the stack, from 0 for the lowest.
    pub rank: usize,
}

/// What a [custom](Trust::custom) rule can see besides the claim it judges.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Claims<'a> {
    /// Every claim on this key that earlier rules left, lowest first, the one being judged included.
    pub all: &'a [Claim<'a>],
    /// Every layer, lowest first.
    pub layers: &'a [Layer],
}

fn owned(names: impl IntoIterator<Item = impl Into<String>>) -> Arc<[String]> {
    names.into_iter().map(Into::into).collect()
}

fn is_among(names: &[String], name: &str) -> bool {
    names.iter().any(|candidate| candidate == name)
}

/// Whether `claimed` is `named`, or is a variable's text that will be read as that.
fn means(claimed: &Value, named: &Value) -> bool {
    let spells = || match (named.as_bool(), named.as_f64()) {
        (Some(flag), _) => claimed.extract::<bool>().is_ok_and(|read| read == flag),
        (_, Some(number)) => claimed.extract::<f64>().is_ok_and(|read| read == number),
        _ => false,
    };
    claimed == named || claimed.is_untyped() && spells()
}

impl Trust {
    /// A rule called `name` whose `judge` returns why a claim is refused, or `None` to let it stand.
    pub fn custom(
        name: &'static str,
        judge: impl Fn(&Claim<'_>, &Claims<'_>) -> Option<Message> + Send + Sync + 'static,
    ) -> Self {
        Self { name, judge: Arc::new(judge), layers: Arc::default() }
    }

    fn naming(self, layers: Arc<[String]>) -> Self {
        Self { layers, ..self }
    }

    /// The key is read from these layers alone.
    pub fn only(layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layers = owned(layers);
        let named = layers.clone();
        Self::custom("only", move |claim, _| {
            (!is_among(&layers, claim.layer.name()))
                .then(|| msg!("trust.only", "read only from {list}", list = layers.join(", ")))
        })
        .naming(named)
    }

    /// The key is read from every layer but these.
    pub fn not(layers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layers = owned(layers);
        let named = layers.clone();
        Self::custom("not", move |claim, _| {
            let layer = claim.layer.name();
            is_among(&layers, layer).then(|| msg!("trust.not", "{layer} may not set this", layer))
        })
        .naming(named)
    }

    /// The key is read from these tiers of policy alone.
    pub fn only_tiers(tiers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let tiers = owned(tiers);
        Self::custom("only", move |claim, _| {
            let tier = claim.layer.layer_of(claim.value.origin()).unwrap_or(claim.layer).tier();
            if tier.is_some_and(|tier| is_among(&tiers, tier)) {
                return None;
            }
            let list = tiers.join(", ");
            Some(msg!("trust.tiers", "read only from these policy tiers: {list}", list))
        })
    }

    /// The highest layer gives the whole value, even a map or a list that would otherwise merge.
    pub fn highest() -> Self {
        Self::custom("highest", |claim, claims| {
            let layer =
                claims.all.last().filter(|highest| highest.rank != claim.rank)?.layer.name();
            Some(msg!("trust.whole", "the whole value comes from {layer}", layer))
        })
    }

    /// If any layer has this value, it wins, even over policy.
    pub fn sticky(value: impl Into<Value>) -> Self {
        let value = value.into();
        let name = if value.as_bool() == Some(true) { "any-true" } else { "sticky" };
        Self::custom(name, move |claim, claims| {
            let holder = claims.all.iter().find(|other| means(other.value, &value))?;
            if means(claim.value, &value) {
                return None;
            }
            let (value, layer) = (value.to_json(), holder.layer.name());
            Some(msg!(
                "trust.any_layer",
                "{value} in any layer wins, and {layer} has it",
                value,
                layer
            ))
        })
    }

    /// The strictest value in any layer wins. `order` runs from loosest to strictest.
    pub fn strictest(order: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let order: Vec<Value> = order.into_iter().map(Into::into).collect();
        Self::custom("strictest", move |claim, claims| {
            let level =
                |claim: &Claim<'_>| order.iter().position(|value| means(claim.value, value));
            let stricter = claims.all.iter().find(|other| level(other) > level(claim))?;
            let layer = stricter.layer.name();
            Some(msg!(
                "trust.strictest",
                "the strictest value wins, and {layer} is stricter",
                layer
            ))
        })
    }

    /// The named layers may only tighten what the others set, and can do so even over policy.
    /// `order` runs from loosest to strictest; those layers never set the loosest value.
    pub fn tighten(
        order: impl IntoIterator<Item = impl Into<Value>>,
        layers: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let order: Vec<Value> = order.into_iter().map(Into::into).collect();
        let layers = owned(layers);
        let named = layers.clone();
        Self::custom("tighten-only", move |claim, claims| {
            let level = |c: &Claim<'_>| order.iter().position(|v| means(c.value, v)).unwrap_or(0);
            let limited = |c: &&Claim<'_>| is_among(&layers, c.layer.name());
            let base = claims.all.iter().rfind(|c| !limited(c)).map_or(0, level);
            let strictest = claims.all.iter().filter(limited).max_by_key(|c| level(c));
            match strictest.filter(|c| level(c) > base) {
                Some(winner) if winner.rank == claim.rank => None,
                Some(winner) => {
                    let layer = winner.layer.name();
                    Some(msg!("trust.tightens", "{layer} tightens this setting", layer))
                }
                None if !limited(&claim) => None,
                None => {
                    let layer = claim.layer.name();
                    Some(msg!("trust.may_tighten", "{layer} may only tighten this setting", layer))
                }
            }
        })
        .naming(named)
    }

    /// Makes the rule a lock: it holds only while `layer` sets the dotted `key` to true.
    #[must_use]
    pub fn when_set(mut self, layer: impl Into<String>, key: impl Into<String>) -> Self {
        let (layer, key) = (layer.into(), key.into());
        self.layers = owned(self.layers.iter().chain([&layer]));
        self.when(msg!("trust.sets", "{layer} sets {key}", layer, key), move |layers| {
            let named = layers.iter().filter(|candidate| candidate.name() == layer);
            named.filter_map(|l| l.claims()?.find(&key)?.as_bool()).next_back() == Some(true)
        })
    }

    /// Makes the rule hold only while `condition` does. `because` says so in a refusal.
    #[must_use]
    pub fn when(
        self,
        because: impl Into<Message>,
        condition: impl Fn(&[Layer]) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (because, Self { judge, layers, .. }) = (because.into(), self);
        Self::custom("lock", move |claim, claims| {
            if !condition(claims.layers) {
                return None;
            }
            let refusal = judge(claim, claims)?;
            Some(msg!("trust.because", "{refusal}, because {because}", refusal, because))
        })
        .naming(layers)
    }

    /// Limits the rule to the values that `concerns` picks.
    #[must_use]
    pub fn for_values(self, concerns: impl Fn(&Value) -> bool + Send + Sync + 'static) -> Self {
        let Self { name, judge, layers } = self;
        Self::custom(name, move |claim, claims| {
            concerns(claim.value).then(|| judge(claim, claims))?
        })
        .naming(layers)
    }

    /// Gives the rule another word in explanations.
    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        self.name = name;
        self
    }

    /// The rule's word in explanations, such as `tighten-only`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Takes the refused values out of `values`, which holds each layer's contribution. Returns
    /// whether any went.
    pub(crate) fn apply(
        &self,
        pattern: &Pattern,
        layers: &[Layer],
        values: &mut [Option<Value>],
        rules: &Rules,
        ledger: &mut Ledger,
    ) -> bool {
        if !values.iter().flatten().any(|root| pattern.may_match_in(root)) {
            return false;
        }
        let null = Value::null();
        // What the program does unless told otherwise is nobody's claim.
        let judged = || {
            values
                .iter()
                .zip(layers)
                .map(|(root, layer)| root.as_ref().filter(|_| !layer.is_defaults()))
        };
        let mut found: Vec<_> =
            judged().map(|root| root.map(|root| root.select(pattern))).collect();
        for (layer, matches) in layers.iter().zip(&mut found) {
            for (path, _) in matches.iter_mut().flatten() {
                *path = layer.indexed(std::mem::replace(path, KeyPath::root()));
            }
        }
        let mut by_key: HashMap<&KeyPath, Vec<Claim<'_>>> = HashMap::default();
        for (rank, matches) in found.iter().enumerate() {
            for (path, value) in matches.iter().flatten() {
                by_key.entry(path).or_default().push(Claim { layer: &layers[rank], value, rank });
            }
        }
        let mut refusals: HashMap<(usize, &KeyPath), Message> = HashMap::default();
        let mut parents = Vec::new();
        for (path, claims) in by_key {
            for claim in &claims {
                let refusal = (self.judge)(claim, &Claims { all: &claims, layers });
                refusals.extend(refusal.map(|why| ((claim.rank, path), why)));
            }
            let stands = |claim: &&Claim<'_>| !refusals.contains_key(&(claim.rank, path));
            let Some(lowest) = claims.iter().find(stands) else { continue };
            for (rank, root) in values.iter().enumerate() {
                let find = if rank > lowest.rank { replacing_parent } else { patched_parent };
                let Some(root) = root else { continue };
                let mut lower = values[..rank].iter().skip(lowest.rank).flatten();
                let switching =
                    || lower.find_map(|lower| rules.variants.switching_parent(path, lower, root));
                let Some(parent) = find(root, path, &rules.merges).or_else(switching) else {
                    continue;
                };
                let refusal = if root.at(path).is_some() {
                    refusals.get(&(rank, path)).cloned()
                } else {
                    let claim = Claim { layer: &layers[rank], value: &null, rank };
                    let mut claims = claims.clone();
                    claims.insert(claims.partition_point(|other| other.rank < rank), claim);
                    (self.judge)(&claim, &Claims { all: &claims, layers })
                };
                parents.extend(refusal.map(|why| (rank, parent, why)));
            }
        }
        for (rank, root) in judged().enumerate() {
            for parent in root.into_iter().flat_map(|root| shorthands(root, pattern)) {
                let claim = Claim { layer: &layers[rank], value: &null, rank };
                let refusal = (self.judge)(&claim, &Claims { all: &[claim], layers });
                parents.extend(refusal.map(|why| (rank, parent, why)));
            }
        }
        // A list's later items go first, or the earlier would shift them.
        parents.sort_by_key(|(_, parent, _)| {
            std::cmp::Reverse(parent.iter().map(Segment::as_index).collect::<Vec<_>>())
        });
        parents.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        let mut refused = vec![Vec::new(); values.len()];
        for (rank, matches) in found.iter().enumerate() {
            for (path, value) in matches.iter().flatten() {
                if let Some(why) = refusals.get(&(rank, path)) {
                    ledger.record(value, || Loss::Untrusted(why.clone()));
                    refused[rank].push(path.clone());
                }
            }
        }
        let any = !refusals.is_empty() || !parents.is_empty();
        for (root, paths) in values.iter_mut().zip(refused) {
            if let Some(root) = root {
                root.remove_all(&paths);
            }
        }
        for (rank, parent, why) in parents {
            let root = &mut values[rank];
            let gone = if parent.is_empty() {
                root.take()
            } else {
                root.as_mut().and_then(|root| root.remove(&parent))
            };
            if let Some(value) = gone {
                ledger.record(&value, || Loss::Untrusted(why));
            }
        }
        any
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Trust({})", self.name)
    }
}
