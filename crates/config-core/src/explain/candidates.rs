//! Gathers the candidates for a key from every layer, and reads their fates from the ledger.

use crate::schema::Schema;
use std::cell::{Cell, OnceCell};

use foldhash::{HashMap, HashSet};

use super::{Candidate, Explanation, Outcome, Step};
use crate::diagnostic::Diagnostic;
use crate::key::{KeyPath, Segment};
use crate::merge::ledger::Loss;
use crate::merge::parents::replacing_parent;
use crate::message::Message;
use crate::msg;
use crate::snapshot::{Layer, Snapshot, Status};
use crate::tree::{Origin, Value};

/// Of what one file has under the key, this many values are listed.
const MOST_CANDIDATES: usize = 50_000;

type Fate = (Outcome, Option<Message>);

pub(crate) fn explain(snapshot: &Snapshot, key: &KeyPath) -> Explanation {
    let rules = snapshot.rules();
    let path = rules.canonical(key);
    let value = snapshot.effective().at(&path);
    let obeyed = snapshot.obeyed().at(&path);

    // An index means an item of the merged list, so the search starts at that list.
    let is_list =
        |len: &usize| snapshot.effective().at(&path[..*len]).is_some_and(|v| v.as_list().is_some());
    let base = KeyPath::from(&path[..(0..path.len()).find(is_list).unwrap_or(path.len())]);
    let is_changed = snapshot.layers().iter().any(|layer| layer.changes_items(&base));
    let item = (base.len() < path.len() && !is_changed)
        .then(|| snapshot.effective().at(&path[..=base.len()]));
    let alive = origins_in(snapshot.obeyed().at(&base));
    let search = Search { snapshot, base: &base, item, alive, is_cut: Cell::new(false) };
    let mut candidates = Vec::new();
    for layer in snapshot.layers() {
        search.in_layer(layer, &mut candidates);
    }
    search.add_moved(&mut candidates);
    if let Some(item) = item {
        candidates
            .retain_mut(|candidate| narrow(snapshot, candidate, &base, &path, item).is_some());
    } else if base.len() < path.len() {
        // Where lists are joined, a layer's own index says nothing of where its item ends up.
        let joins = rules.merge_rule(&base, &Vec::new().into()).joins_lists();
        let winners = origins_in(obeyed);
        candidates.retain(|candidate| {
            let origin = candidate.value.origin();
            let is_here = candidate.path.iter().zip(path.iter()).all(|(a, b)| a.as_name() == b.as_name());
            winners.contains(&origin)
                || matches!(snapshot.ledger().loss(origin), Some(Loss::Shadowed(by)) if winners.contains(by))
                || is_here && (!joins || snapshot.layer_of(origin).is_some_and(|it| it.changes_items(&base)))
        });
    }

    let sample = value.or(candidates.last().map(|candidate| &candidate.value));
    let is_pin = |c: &Candidate| c.outcome == Outcome::Pinned && rules.pins(&c.layer, &path);
    let rule = match sample {
        _ if candidates.iter().any(is_pin) => "pinned",
        Some(sample) => rules.merge_rule(&path, sample).as_str(),
        None => "replace",
    };
    let mut trust: Vec<_> = rules.trust_for(&path).map(|rule| rule.name()).collect();
    trust.dedup();
    let written = snapshot.sources().flat_map(|source| [source.raw(), source.value()]).flatten();
    let roots = written.chain([snapshot.effective(), snapshot.obeyed()]);
    let mut steps = steps(snapshot, obeyed.or(value));
    if search.is_cut.get() {
        let text = format!(
            "only the first {MOST_CANDIDATES} values of a file are listed; ask about a key below this one"
        );
        steps.push(Step::new(Origin::UNKNOWN, text));
    }
    let known = rules.schemas().describe(&path, Some(snapshot.effective())).unwrap_or_default();
    Explanation {
        description: known.description.map(str::to_owned),
        default: known.default,
        value: value.cloned(),
        obeyed: obeyed.cloned(),
        rule,
        trust,
        candidates,
        steps,
        secrets: rules.secrets().clone(),
        roots: super::explanation::Roots(roots.cloned().collect()),
        path,
    }
}

fn origins_in(value: Option<&Value>) -> HashSet<Origin> {
    let mut origins = HashSet::default();
    if let Some(value) = value {
        value.walk(|_, node| origins.extend([node.origin()]));
    }
    origins
}

/// Turns a candidate for the list at `base` into one for `path` inside it, if it has a say there.
fn narrow(
    snapshot: &Snapshot,
    candidate: &mut Candidate,
    base: &KeyPath,
    path: &KeyPath,
    item: Option<&Value>,
) -> Option<()> {
    let is_item = candidate.path.len() > base.len();
    if is_item && item != Some(&candidate.value) {
        return None;
    }
    let rest = &path[base.len() + usize::from(is_item)..];
    candidate.value = candidate.value.at(rest)?.clone();
    candidate.path = candidate.path.join(rest);
    candidate.location = snapshot.locate(candidate.value.origin());
    Some(())
}

/// The steps taken on anything in `value`, and on whatever those drew from.
fn steps(snapshot: &Snapshot, value: Option<&Value>) -> Vec<Step> {
    let layers = snapshot.layers().iter().flat_map(|layer| layer.parts().iter().chain([layer]));
    let all: Vec<&Step> = layers.chain([snapshot.extras()]).flat_map(|l| &l.steps).collect();
    let mut concerned = origins_in(value.filter(|_| !all.is_empty()));
    let mut steps = Vec::new();
    for step in all.into_iter().rev() {
        if concerned.contains(&step.subject) {
            concerned.insert(step.source);
            steps.push(Step { location: snapshot.locate(step.source), ..step.clone() });
        }
    }
    steps.reverse();
    steps
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    base: &'a KeyPath,
    /// The origins in the obeyed value at `base`.
    alive: HashSet<Origin>,
    /// If only one item of the list at `base` is asked about, what the merged list has there.
    item: Option<Option<&'a Value>>,
    is_cut: Cell<bool>,
}

impl Search<'_> {
    fn in_layer(&self, layer: &Layer, found: &mut Vec<Candidate>) {
        let composed = (!layer.parts().is_empty()).then(|| origins_in(layer.claims()));
        for entry in layer.sources() {
            let start = found.len();
            for (path, value) in self.pieces(entry.value(), self.base) {
                let path = entry.indexed(path);
                let fate = match &composed {
                    Some(kept) if !kept.contains(&value.origin()) => {
                        set_aside(entry).unwrap_or_else(|| lost_in_composition(layer, &path))
                    }
                    Some(_) => self.fate(layer, &path, value),
                    None => set_aside(entry).unwrap_or_else(|| self.fate(layer, &path, value)),
                };
                found.push(self.candidate(entry, path, value, fate));
            }
            let dropped = DroppedValues::new(entry);
            let aliases = self.snapshot.rules().aliases.iter();
            let spellings = aliases
                .filter_map(|(alias, key)| Some(alias.join(self.base.strip_prefix(&**key)?)));
            for spelling in spellings.chain([self.base.clone()]) {
                for (path, value) in self.pieces(entry.raw(), &spelling) {
                    if let Some(fate) = dropped.fate(&path, value) {
                        found.push(self.candidate(entry, path, value, fate));
                    }
                }
            }
            found[start..].sort_by_key(|candidate| candidate.value.origin().offset());
        }
    }

    /// Adds the parts of the result that a pass moved here from another key, or made.
    fn add_moved(&self, found: &mut Vec<Candidate>) {
        let known: HashSet<_> = found.iter().map(|candidate| candidate.value.origin()).collect();
        let counted = found.iter().any(|candidate| candidate.outcome.counts());
        for (path, value) in self.pieces(Some(self.snapshot.obeyed()), self.base) {
            let accounted = known.contains(&value.origin()) || counted && value.is_container();
            if let Some(layer) = self.snapshot.layer_of(value.origin()).filter(|_| !accounted) {
                let fate = self.fate(layer, &path, value);
                found.push(self.candidate(layer, path, value, fate));
            }
        }
    }

    /// What `root` has at `key`, split as far as layers can mix: maps into values, and lists that
    /// join into items. A scalar in place of a parent is a piece too.
    fn pieces<'v>(&self, root: Option<&'v Value>, key: &KeyPath) -> Vec<(KeyPath, &'v Value)> {
        let Some(root) = root else { return Vec::new() };
        let Some(start) = root.at(key) else {
            let parent = replacing_parent(root, key, &[]).filter(|parent| !parent.is_empty());
            return Vec::from_iter(parent.and_then(|key| root.at(&key).map(|value| (key, value))));
        };
        let mut pieces = Vec::new();
        start.descend(key.clone(), |path, node| {
            let is_changed = self.is_changed(path);
            let is_item = !is_changed
                && path.len() > key.len()
                && matches!(path.last(), Some(Segment::Index(_)));
            let splits = !node.is_leaf()
                && !is_item
                && (node.as_map().is_some()
                    || is_changed
                    || self.snapshot.rules().merge_rule(path, node).joins_lists());
            let is_wanted = !is_item || self.item.is_none_or(|item| item == Some(node));
            if !splits && !path.is_empty() && is_wanted {
                if pieces.len() < MOST_CANDIDATES {
                    pieces.push((path.clone(), node));
                } else {
                    self.is_cut.set(true);
                }
            }
            splits
        });
        pieces
    }

    /// Whether `path` is, or lies in, a list of which some layer changes single items. Layers can mix
    /// anywhere in such a list.
    fn is_changed(&self, path: &[Segment]) -> bool {
        let mut layers = self.snapshot.layers().iter().filter(|it| !it.item_lists.is_empty());
        layers.any(|layer| (1..=path.len()).any(|len| layer.changes_items(&path[..len])))
    }

    /// The fate of a value that entered the merge.
    fn fate(&self, layer: &Layer, path: &KeyPath, value: &Value) -> Fate {
        let origin = value.origin();
        let result = self.snapshot.obeyed().at(path);
        let is_changed = self.is_changed(path);
        let is_item = !is_changed && matches!(path.last(), Some(Segment::Index(_)));
        let stands = if is_item || is_changed {
            self.alive.contains(&origin)
        } else {
            result.is_some_and(|result| result.origin() == origin)
        };
        if stands {
            let outcome = if self.snapshot.rules().pins(layer.name(), path) {
                Outcome::Pinned
            } else if is_item || value.is_container() && result != Some(value) && value.is_leaf() {
                Outcome::Merged
            } else {
                Outcome::Won
            };
            return (outcome, None);
        }
        if let Some(reason) = self.snapshot.overruled(origin) {
            return (Outcome::Shadowed, Some(reason.clone()));
        }
        let name =
            |winner: &Origin| self.snapshot.layer_of(*winner).map_or("another layer", Layer::name);
        let (outcome, reason) = match self.snapshot.ledger().loss(origin) {
            Some(Loss::Shadowed(winner)) => (Outcome::Shadowed, overrides(name(winner))),
            Some(Loss::PinnedOver(pin)) => {
                (Outcome::Shadowed, msg!("reason.pins", "{layer} pins this key", layer = name(pin)))
            }
            Some(Loss::Duplicate(first)) => (Outcome::Duplicate, listed(name(first))),
            Some(Loss::Untrusted(why)) => (Outcome::Untrusted, why.clone()),
            Some(Loss::Ignored(why)) => (Outcome::Shadowed, (*why).into()),
            None if value.is_container() && value.is_leaf() => {
                (Outcome::Merged, msg!("reason.empty", "an empty one clears nothing"))
            }
            None if self.alive.contains(&origin) => return (Outcome::Merged, None),
            None => (Outcome::Shadowed, msg!("reason.moved", "moved or replaced after the merge")),
        };
        (outcome, Some(reason))
    }

    fn candidate(&self, entry: &Layer, path: KeyPath, value: &Value, fate: Fate) -> Candidate {
        Candidate {
            path,
            value: value.clone(),
            layer: entry.name().to_owned(),
            tier: entry.tier().map(str::to_owned),
            location: self.snapshot.locate(value.origin()),
            outcome: fate.0,
            reason: fate.1,
        }
    }
}

fn overrides(layer: &str) -> Message {
    msg!("reason.overrides", "{layer} overrides it", layer)
}

fn listed(layer: &str) -> Message {
    msg!("reason.listed", "already listed in {layer}", layer)
}

/// The fate of every value in a layer that is not used.
fn set_aside(entry: &Layer) -> Option<Fate> {
    let reason = entry.reason().cloned();
    Some(match entry.status() {
        Status::Loaded | Status::Empty => return None,
        Status::Invalid => (
            Outcome::Invalid,
            reason.map(|why| msg!("reason.ignored", "the whole file is ignored: {why}", why)),
        ),
        Status::Displaced => (Outcome::Displaced, reason),
        Status::Duplicate => (Outcome::Duplicate, reason),
        Status::Absent | Status::Excluded | Status::Skipped => (Outcome::Excluded, reason),
    })
}

/// The fate of a part's value that the composed layer lacks.
fn lost_in_composition(layer: &Layer, path: &KeyPath) -> Fate {
    let joined = layer.value().and_then(|value| value.at(path.parent())).and_then(Value::as_list);
    let winner = layer.claims().and_then(|value| layer.locate(value.at(path)?.origin()));
    match (joined, winner) {
        (Some(_), _) => (Outcome::Duplicate, Some(listed(layer.name()))),
        (None, Some(winner)) => {
            let name = winner.file().and_then(|file| file.file_name());
            let name = name.map_or(winner.document().to_string(), |n| n.display().to_string());
            (Outcome::Shadowed, Some(overrides(&name)))
        }
        (None, None) => {
            let layer = layer.name();
            let reason = msg!("reason.left_out", "left out when {layer} was put together", layer);
            (Outcome::Shadowed, Some(reason))
        }
    }
}

/// Finds out which of a layer's parsed values its own passes took away, and why.
struct DroppedValues<'a> {
    entry: &'a Layer,
    /// The origins in the layer's value now, then those that each reduction took, latest first.
    stages: OnceCell<Vec<HashSet<Origin>>>,
    /// A diagnostic with a cost for each key that has one at it (true) or below it (false).
    causes: OnceCell<HashMap<&'a [Segment], (bool, &'a Diagnostic)>>,
}

impl<'a> DroppedValues<'a> {
    fn new(entry: &'a Layer) -> Self {
        Self { entry, stages: OnceCell::new(), causes: OnceCell::new() }
    }

    fn fate(&self, path: &KeyPath, value: &Value) -> Option<Fate> {
        let reductions = || self.entry.reductions.iter().rev();
        let stages = self.stages.get_or_init(|| {
            let taken =
                reductions().map(|r| &origins_in(Some(&r.before)) - &origins_in(Some(&r.after)));
            [origins_in(self.entry.value())].into_iter().chain(taken).collect()
        });
        match stages.iter().position(|origins| origins.contains(&value.origin())) {
            Some(0) => None,
            Some(stage) => reductions().nth(stage - 1).map(|r| (r.outcome, Some(r.reason.clone()))),
            None => Some(set_aside(self.entry).unwrap_or_else(|| {
                let reason = match self.cause(path) {
                    Some(cause) if cause.path == *path => cause.message.clone(),
                    Some(cause) => cause.headline(),
                    None => msg!("reason.dropped", "dropped while loading"),
                };
                (Outcome::Invalid, Some(reason))
            })),
        }
    }

    /// The diagnostic nearest to `path`: below it, at it, at a parent, or else beside it.
    fn cause(&self, path: &KeyPath) -> Option<&'a Diagnostic> {
        let causes = self.causes.get_or_init(|| {
            let costly = || self.entry.diagnostics().filter(|diagnostic| diagnostic.cost.is_some());
            let mut causes: HashMap<_, _> = costly().map(|d| (&d.path[..], (true, d))).collect();
            for diagnostic in costly() {
                for len in 1..diagnostic.path.len() {
                    causes.entry(&diagnostic.path[..len]).or_insert((false, diagnostic));
                }
            }
            causes
        });
        let nearest =
            || (1..=path.len()).rev().filter_map(|len| Some((len, *causes.get(&path[..len])?)));
        let enclosing = nearest().find(|&(len, (exact, _))| exact || len == path.len());
        enclosing.or_else(|| nearest().next()).map(|(_, (_, diagnostic))| diagnostic)
    }
}
