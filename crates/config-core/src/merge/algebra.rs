//! The merge algebra. All layers meet at once at each key, which gives the result of a left fold
//! without copying or hashing anything twice.

use super::Variants;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;

use super::ledger::{Ledger, Loss};
use crate::key::path::index_like;
use crate::key::{KeyPath, Pattern, Segment};
use crate::tree::children::Growable;
use crate::tree::index::Index;
use crate::tree::map::{Entry, find_or_announce};
use crate::tree::text::same;
use crate::tree::value::{Flavor, Repr};
use crate::tree::{Map, Text, Value, View};

/// How two layers' values for one key combine.
///
/// Each rule applies only to the kinds of value that it names. Of the rules that match a key, the
/// first declared that applies decides. With none, maps merge by name and anything else, null
/// included, replaces the lower value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merge {
    /// Maps: merge name by name. This is the default.
    Deep,
    /// Maps: keep the names of both; the higher entry of a name replaces the lower one whole.
    Keyed,
    /// Maps and lists: the higher one replaces the lower.
    Replace,
    /// Lists: the higher one replaces the lower. This is the default.
    ReplaceList,
    /// Lists: lower then higher, keeping the first of equal items. Repeats inside one list stay
    /// until it meets another.
    Union,
    /// Lists: like `Union`, but a list or map is never equal to another, as in Claude Code.
    UnionScalars,
    /// Lists: lower then higher, repeats and all.
    Append,
    /// Lists: the items of the lowest that every other has too.
    Intersect,
    /// A map over a list: the list stays, and names that are indexes merge into its items.
    /// Claude Code merges so.
    PatchList,
    /// Null over a map: the map stays, as an empty section leaves its defaults in Hermes Agent.
    NullKeepsMap,
}

impl Merge {
    /// The word used in explanations.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Deep | Self::NullKeepsMap => "deep",
            Self::Keyed => "keyed",
            Self::Replace | Self::ReplaceList => "replace",
            Self::Union | Self::UnionScalars => "union",
            Self::Append => "append",
            Self::Intersect => "intersect",
            Self::PatchList => "patch",
        }
    }

    /// Whether it makes one list out of several.
    pub fn joins_lists(self) -> bool {
        matches!(self, Self::Union | Self::UnionScalars | Self::Append | Self::Intersect)
    }
}

/// A patch may leave this many nulls before a new item. Without a bound, one name could ask for
/// gigabytes.
const MAX_GAP: usize = 64;

/// The rule by which `higher` meets `lower` at `path`.
pub(crate) fn rule_for(
    rules: &[(Pattern, Merge)],
    path: &[Segment],
    lower: &Value,
    higher: &Value,
) -> Merge {
    use Merge::*;
    let (applicable, default): (&[Merge], _) = match (&lower.repr, &higher.repr) {
        (Repr::Map(_), Repr::Map(_)) => (&[Deep, Keyed, Replace], Deep),
        (Repr::List(_), Repr::List(_)) => {
            (&[Replace, ReplaceList, Union, UnionScalars, Append, Intersect], Replace)
        }
        (Repr::List(_), Repr::Map(_)) => (&[PatchList], Replace),
        (Repr::Map(_), Repr::Null) => (&[NullKeepsMap], Replace),
        _ => return Replace,
    };
    rules
        .iter()
        .find(|(pattern, rule)| applicable.contains(rule) && pattern.matches(path))
        .map_or(default, |&(_, rule)| rule)
}

/// Merges `values`, lowest first, telling `ledger` what is lost on the way.
pub(crate) fn merge(
    rules: &[(Pattern, Merge)],
    variants: &Variants,
    mut values: Vec<&Value>,
    ledger: &mut Ledger,
) -> Value {
    let mut result = Value::empty_map();
    let mut merger = Merger {
        rules,
        variants,
        ledger,
        path: KeyPath::root(),
        contested: Vec::with_capacity(32),
        last: Vec::new(),
        displaced: Vec::new(),
    };
    let mut tasks = Vec::with_capacity(16);
    tasks.push(Task { slot: &mut result, depth: 0, segment: None, first: 0 });
    // Each task's values lie above those of the tasks under it.
    let mut waiting = Vec::with_capacity(32);
    waiting.append(&mut values);
    while let Some(task) = tasks.pop() {
        values.clear();
        values.extend_from_slice(&waiting[task.first..]);
        waiting.truncate(task.first);
        merger.run(task, &mut values, &mut tasks, &mut waiting);
    }
    result
}

#[inline]
fn is_among(values: &[&Value], value: &Value) -> bool {
    values.iter().any(|&it| std::ptr::eq(it, value))
}

/// A place in the result, and where the values that meet there start among those waiting.
struct Task<'out> {
    slot: &'out mut Value,
    depth: usize,
    segment: Option<Segment>,
    first: usize,
}

struct Merger<'a, 'v> {
    rules: &'a [(Pattern, Merge)],
    variants: &'a Variants,
    ledger: &'a mut Ledger,
    path: KeyPath,
    /// The children of the container being merged that more than one layer has: a position and a
    /// value, in the order of the layers.
    contested: Vec<(usize, &'v Value)>,
    /// For each name of the map being merged, its last entry so far and whether it is contested.
    last: Vec<(&'v Entry, bool)>,
    /// The values in the maps being merged that went with a variant of a flattened enum.
    displaced: Vec<&'v Value>,
}

impl<'v> Merger<'_, 'v> {
    fn run<'out>(
        &mut self,
        Task { slot, depth, segment, .. }: Task<'out>,
        values: &mut Vec<&'v Value>,
        tasks: &mut Vec<Task<'out>>,
        waiting: &mut Vec<&'v Value>,
    ) {
        self.path.truncate(depth);
        if let Some(segment) = segment {
            self.path.push(segment);
        }
        self.contested.clear();
        self.displaced.clear();
        let rule = self.keep_survivors(values);
        *slot = match values[..] {
            [] => return,
            [only] => only.clone(),
            _ if values[0].as_map().is_some() => self.join_maps(values, rule),
            _ => self.join_lists(values, rule),
        };
        if self.contested.is_empty() {
            return;
        }
        self.contested.sort_by_key(|&(position, _)| position);
        let depth = self.path.len();
        let mut groups = self.contested.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut visit = |position: usize, name: Option<&Text>, slot: &'out mut Value| {
            if let Some(group) = groups.next_if(|group| group[0].0 == position) {
                let segment = name.map_or(Segment::Index(position), |n| Segment::Name(n.clone()));
                tasks.push(Task { slot, depth, segment: Some(segment), first: waiting.len() });
                waiting.extend(group.iter().map(|&(_, value)| value));
            }
        };
        if slot.as_list().is_some() {
            let items = slot.as_list_mut().expect("it is a list").iter_mut();
            for (position, item) in items.enumerate() {
                visit(position, None, item);
            }
        } else if let Some(map) = slot.as_map_mut() {
            for (position, entry) in map.entries_mut().iter_mut().enumerate() {
                visit(position, Some(&entry.name), &mut entry.value);
            }
        }
    }

    /// Drops the values that a higher one replaces whole. Returns the rule that joins the rest.
    fn keep_survivors(&mut self, values: &mut Vec<&'v Value>) -> Merge {
        let (mut kept, mut joined_by) = (values.len().min(1), None);
        for at in 1..values.len() {
            let (base, next) = (values[0], values[at]);
            let alike = std::mem::discriminant(&base.repr) == std::mem::discriminant(&next.repr);
            let rule = joined_by
                .filter(|_| alike)
                .unwrap_or_else(|| rule_for(self.rules, &self.path, base, next));
            let is_other = !self.variants.is_empty() && self.switch_variant(&values[..kept], next);
            match if is_other { Merge::Replace } else { rule } {
                Merge::NullKeepsMap => {
                    self.ledger.record(next, || Loss::Ignored("null leaves the section below it"));
                    continue;
                }
                Merge::Replace | Merge::ReplaceList => {
                    for loser in &values[..kept] {
                        self.ledger.record(loser, || Loss::Shadowed(next.origin()));
                    }
                    (kept, joined_by) = (0, None);
                }
                Merge::PatchList => {}
                rule => joined_by = Some(rule),
            }
            values[kept] = next;
            kept += 1;
        }
        values.truncate(kept);
        joined_by.unwrap_or(Merge::PatchList)
    }

    /// Whether `next` is another variant than the maps `below`, and replaces them whole. Of a
    /// flattened enum it displaces only the old variant's own names.
    fn switch_variant(&mut self, below: &[&'v Value], next: &Value) -> bool {
        for &lower in below {
            let mut rest = lower.clone();
            if let Some(map) = (!self.displaced.is_empty()).then(|| rest.as_map_mut()).flatten() {
                map.retain(|name, _| {
                    !lower.get(name).is_some_and(|it| is_among(&self.displaced, it))
                });
            }
            if !self.variants.switch(&self.path, &rest, next) {
                continue;
            }
            let Some(names) = self.variants.names(&self.path, &rest, next) else { return true };
            for loser in below.iter().flat_map(|map| names.iter().filter_map(|name| map.get(name)))
            {
                self.ledger.record(loser, || Loss::Shadowed(next.origin()));
                self.displaced.push(loser);
            }
        }
        false
    }

    fn join_maps(&mut self, maps: &[&'v Value], rule: Merge) -> Value {
        let entries = || maps.iter().filter_map(|map| map.as_map()).map(|map| &*map.entries);
        let Self { last, contested, displaced, .. } = self;
        let room = entries().map(<[_]>::len).sum();
        last.reserve(room);
        let mut index = OnceLock::new();
        for entries in entries() {
            for (guess, entry) in entries.iter().enumerate() {
                if !displaced.is_empty() && is_among(displaced, &entry.value) {
                    continue;
                }
                // Layers tend to have their names in the same order.
                let found = match last.get(guess) {
                    Some((lower, _)) if same(&lower.name, &entry.name) => Some(guess),
                    _ => find_or_announce(last, room, |it| &it.0.name, &mut index, &entry.name),
                };
                let Some(at) = found else {
                    last.push((entry, false));
                    continue;
                };
                let (lower, is_contested) = &mut last[at];
                let lower = &std::mem::replace(lower, entry).value;
                if *is_contested {
                    contested.push((at, &entry.value));
                } else if rule == Merge::Keyed || !lower.is_container() {
                    self.ledger.record(lower, || Loss::Shadowed(entry.value.origin()));
                } else {
                    contested.extend([(at, lower), (at, &entry.value)]);
                    *is_contested = true;
                }
            }
        }
        let items = last.iter().map(|&(entry, _)| entry.clone()).collect();
        last.clear();
        let joined = Map { entries: Growable { items, index }.into() };
        Value::from(joined).with_origin(maps[maps.len() - 1].origin())
    }

    fn join_lists(&mut self, lists: &[&'v Value], rule: Merge) -> Value {
        let capacity = lists.iter().map(|list| list.items().len()).sum();
        let mut joined = Vec::with_capacity(capacity);
        if rule == Merge::Intersect {
            joined = intersect(lists, self.ledger);
        } else if lists.iter().all(|list| list.as_list().is_some()) {
            let mut seen = (rule != Merge::Append).then(|| Seen::new(rule, capacity));
            for list in lists {
                match &mut seen {
                    Some(seen) => seen.extend(&mut joined, list.items(), self.ledger),
                    None => joined.extend_from_slice(list.items()),
                }
            }
        } else {
            for (position, history) in self.patch(lists, rule).into_iter().enumerate() {
                joined.push(Value::null().with_origin(lists[0].origin()));
                self.contested.extend(history.into_iter().map(|value| (position, value)));
            }
        }
        let highest = lists.iter().rev().find(|list| list.as_list().is_some());
        Value::from(joined).with_origin(highest.unwrap_or(&lists[0]).origin())
    }

    /// Folds lists with maps among them. Returns, for each item, the values that meet there.
    fn patch(&mut self, values: &[&'v Value], rule: Merge) -> Vec<Vec<&'v Value>> {
        let mut items: Vec<Vec<&Value>> = values[0].items().iter().map(|item| vec![item]).collect();
        for &next in &values[1..] {
            if let Some(more) = next.as_list() {
                items.extend(more.iter().map(|item| vec![item]));
                let mut seen = Seen::new(rule, items.len());
                let mut kept = Vec::new();
                items.retain(|history| {
                    let Some(&last) = history.last() else { return true };
                    let is_new = rule == Merge::Append
                        || seen.admit(last, kept.len(), |at| kept[at], self.ledger);
                    kept.extend(is_new.then_some(last));
                    is_new
                });
            }
            let reach = items.len() + next.as_map().map_or(0, Map::len) + MAX_GAP;
            for (name, value) in next.entries() {
                match index_like(name).filter(|&index| index < reach) {
                    Some(index) => {
                        items.resize(items.len().max(index + 1), Vec::new());
                        items[index].push(value);
                    }
                    None => {
                        self.ledger.record(value, || Loss::Ignored("a map cannot replace a list"));
                    }
                }
            }
        }
        items
    }
}

/// The items of the first of `lists` that all the others have.
#[inline(never)]
fn intersect(lists: &[&Value], ledger: &mut Ledger) -> Vec<Value> {
    let hasher = RandomState::default();
    let finder = |items: &[Value]| {
        let mut alike = foldhash::HashMap::<u64, Vec<Value>>::default();
        for item in items {
            alike.entry(fingerprint(&hasher, item)).or_default().push(item.clone());
        }
        let hasher = &hasher;
        move |item: &Value| {
            let found = alike.get(&fingerprint(hasher, item))?.iter().find(|it| *it == item);
            found.map(Value::origin)
        }
    };
    let mut kept = lists[0].items().to_vec();
    for other in lists[1..].iter().filter_map(|list| list.as_list()) {
        let find = finder(other);
        kept.retain(|item| find(item).is_some());
    }
    let find = finder(&kept);
    for (rank, list) in lists.iter().enumerate() {
        for item in list.items() {
            match find(item) {
                None => ledger.record(item, || Loss::Ignored("another layer's list lacks it")),
                Some(first) if rank > 0 => ledger.record(item, || Loss::Duplicate(first)),
                Some(_) => {}
            }
        }
    }
    kept
}

/// The distinct items of a union so far.
struct Seen {
    rule: Merge,
    index: Index,
}

impl Seen {
    fn new(rule: Merge, capacity: usize) -> Self {
        Self { rule, index: Index::with_capacity(capacity) }
    }

    #[inline(never)]
    fn extend(&mut self, joined: &mut Vec<Value>, items: &[Value], ledger: &mut Ledger) {
        let (start, mut may_lose_option) = (joined.len(), false);
        for item in items {
            // Nearly every item is plain text, and this path is all that it needs.
            if let Repr::Text {
                text,
                flavor: Flavor::Plain,
                secret: crate::tree::value::Secrecy::None,
            } = &item.repr
            {
                let is_equal = |at: usize| joined[at].as_str() == Some(text);
                if self.index.find_or_add(self.index.hash(text), joined.len(), is_equal).is_none() {
                    joined.push(Value::from(text.clone()).with_origin(item.origin()));
                    continue;
                }
                if !ledger.is_recording() && !text.starts_with('-') {
                    continue;
                }
            }
            may_lose_option |= item.as_str().is_some_and(|text| text.starts_with('-'));
            self.extend_by_any(joined, item, ledger);
        }
        if may_lose_option {
            crate::secrets::mark_arguments(items, &mut joined[start..]);
        }
    }

    #[inline(never)]
    fn extend_by_any(&mut self, joined: &mut Vec<Value>, item: &Value, ledger: &mut Ledger) {
        if self.admit(item, joined.len(), |at| &joined[at], ledger) {
            joined.push(item.clone());
        }
    }

    /// Whether `item` joins the list, where it would be at `position` after the `earlier` ones.
    fn admit<'v>(
        &mut self,
        item: &Value,
        position: usize,
        earlier: impl Fn(usize) -> &'v Value,
        ledger: &mut Ledger,
    ) -> bool {
        let index = &mut self.index;
        let first = match item.as_str() {
            Some(text) => index
                .find_or_add(index.hash(text), position, |at| earlier(at).as_str() == Some(text)),
            None if self.rule == Merge::UnionScalars && item.is_container() => None,
            None => {
                let hash = fingerprint(&index.hasher, item) as u32;
                index.find_or_add(hash, position, |at| earlier(at) == item)
            }
        };
        first.inspect(|&at| ledger.record(item, || Loss::Duplicate(earlier(at).origin()))).is_none()
    }
}

/// A hash that agrees with equality, so the order of names does not count.
#[inline(never)]
fn fingerprint(hasher: &RandomState, value: &Value) -> u64 {
    let mut sum = 0u64;
    let mut place = Vec::new();
    value.walk(|path, node| {
        place.truncate(path.len());
        place.push(hasher.hash_one((place.last(), path.last())));
        let content = match node.view() {
            View::Bool(flag) => u64::from(flag),
            View::Integer(number) => number as u64,
            View::Float(number) if number != 0.0 && !number.is_nan() => number.to_bits(),
            View::Text(text) | View::Timestamp(text) | View::BigInteger(text) => {
                hasher.hash_one(text)
            }
            _ => 0,
        };
        sum = sum.wrapping_add(hasher.hash_one((place.last(), content)));
    });
    sum
}
