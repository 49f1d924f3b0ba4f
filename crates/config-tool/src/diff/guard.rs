//! The ways in which a key can become looser.

use std::collections::HashSet;

use config_sources::rules::Pattern;
use config_sources::{KeyPath, Value};

/// Says which changes of the keys of a pattern loosen an app's settings.
#[derive(Clone, Debug)]
pub struct Guard {
    pattern: Pattern,
    when: Loosening,
    how: String,
}

#[derive(Clone, Debug)]
enum Loosening {
    Loses(fn(&Value) -> Vec<Value>),
    Gains(fn(&Value) -> Vec<Value>),
    Widens,
    Leaves(Value),
    Becomes(Value),
    Rises(Vec<Value>),
    Moves,
    MovesInEntry,
}

impl Guard {
    fn new(pattern: Pattern, when: Loosening, how: impl Into<String>) -> Self {
        Self { pattern, when, how: how.into() }
    }

    /// A list loosens when it loses an item, such as "a deny rule".
    pub fn denies(pattern: Pattern, item: &str) -> Self {
        Self::keeps(pattern, item, |list| list.items().to_vec())
    }

    /// Like [`denies`](Self::denies), for a value whose items `split` lists.
    pub fn keeps(pattern: Pattern, item: &str, split: fn(&Value) -> Vec<Value>) -> Self {
        Self::new(pattern, Loosening::Loses(split), format!("{item} is lost"))
    }

    /// A list loosens when it gains an item, such as "an allow rule".
    pub fn allows(pattern: Pattern, item: &str) -> Self {
        Self::new(pattern, Loosening::Gains(entries), format!("{item} is gained"))
    }

    /// A key loosens, in the way that `how` says, when it stops being false, zero, empty or unset.
    pub fn stays_off(pattern: Pattern, how: &str) -> Self {
        let switch = |value: &Value| Vec::from_iter(is_on(value).then(|| true.into()));
        Self::new(pattern, Loosening::Gains(switch), how)
    }

    /// A key says what code runs, and so loosens when it is set, changed or switched on, or gains an item.
    pub fn runs(pattern: Pattern) -> Self {
        Self::runs_each(pattern, entries)
    }

    /// Like [`runs`](Self::runs), for a value whose pieces of code `split` lists.
    pub fn runs_each(pattern: Pattern, split: fn(&Value) -> Vec<Value>) -> Self {
        Self::new(pattern, Loosening::Gains(split), "new code runs")
    }

    /// A key is a command and its arguments, or a part of them, and so loosens with any change of it.
    pub fn command(pattern: Pattern) -> Self {
        Self::runs_each(pattern, |value| Vec::from_iter((!value.is_null()).then(|| value.clone())))
    }

    /// A list without which everything is allowed loosens when it gains an item, or goes.
    pub fn allowlist(pattern: Pattern) -> Self {
        Self::new(pattern, Loosening::Widens, "an allowlist is widened or lost")
    }

    /// A key, such as "a safeguard", loosens when it becomes false, zero, empty or unset.
    pub fn stays_on(pattern: Pattern, what: &str) -> Self {
        Self::keeps(pattern, what, |value| Vec::from_iter(is_on(value).then(|| true.into())))
    }

    /// A key loosens when it stops having this value.
    pub fn lock(pattern: Pattern, locked: impl Into<Value>) -> Self {
        Self::new(pattern, Loosening::Leaves(locked.into()), "a lock is lost")
    }

    /// A key loosens, in the way that `how` says, when it gets this value.
    pub fn opens(pattern: Pattern, open: impl Into<Value>, how: &str) -> Self {
        Self::new(pattern, Loosening::Becomes(open.into()), how)
    }

    /// A key loosens when it moves to a later one of these values. Null stands for any other value,
    /// and for none.
    pub fn scale(
        pattern: Pattern,
        strictest_first: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        let order = strictest_first.into_iter().map(Into::into).collect();
        Self::new(pattern, Loosening::Rises(order), "a looser mode")
    }

    /// A key says where requests go, and so loosens when it is set, changed or unset.
    pub fn endpoint(pattern: Pattern) -> Self {
        Self::new(pattern, Loosening::Moves, "an endpoint is moved")
    }

    /// A key whose value can loosen in too many ways to list, so that any change of it counts.
    pub fn steers(pattern: Pattern) -> Self {
        Self::new(pattern, Loosening::Moves, "it can change how the program runs")
    }

    /// Like [`endpoint`](Self::endpoint), for a field of an entry such as a provider. One that comes
    /// or goes with its entry has not moved.
    pub fn endpoint_of_entry(pattern: Pattern) -> Self {
        Self { when: Loosening::MovesInEntry, ..Self::endpoint(pattern) }
    }

    /// One `guard` for each of some `patterns` that are written in code, with white space between.
    ///
    /// # Panics
    /// If a pattern is malformed.
    pub fn each(patterns: &str, guard: impl Fn(Pattern) -> Self) -> Vec<Self> {
        let parse = |pattern: &str| pattern.parse().expect("the pattern is well formed");
        patterns.split_whitespace().map(parse).map(guard).collect()
    }

    /// The keys that are looser `after`, each with how.
    pub(crate) fn breaches(&self, before: &Value, after: &Value) -> Vec<(KeyPath, String)> {
        let new =
            after.select(&self.pattern).into_iter().filter(|(path, _)| before.at(path).is_none());
        let paths = before.select(&self.pattern).into_iter().chain(new).map(|(path, _)| path);
        paths
            .filter(|path| self.is_breached(path, before, after))
            .map(|path| (path, self.how.clone()))
            .collect()
    }

    fn is_breached(&self, path: &KeyPath, before: &Value, after: &Value) -> bool {
        let [old, new] = [before, after].map(|side| side.at(path).cloned().unwrap_or_default());
        let gained = || !lacking(new.items(), old.items()).is_empty();
        let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
        let moved = old != new && !(is_blank(&old) && is_blank(&new));
        match &self.when {
            Loosening::Loses(split) => !lacking(&split(&old), &split(&new)).is_empty(),
            Loosening::Gains(split) => !lacking(&split(&new), &split(&old)).is_empty(),
            Loosening::Widens => old.as_list().is_some() && (new.as_list().is_none() || gained()),
            Loosening::Leaves(locked) => old == *locked && new != *locked,
            Loosening::Becomes(open) => old != *open && new == *open,
            Loosening::Rises(order) => {
                let other = order.iter().position(Value::is_null);
                let rank = |value| order.iter().position(|known| known == value).or(other);
                rank(&old).zip(rank(&new)).is_some_and(|(old, new)| new > old)
            }
            Loosening::Moves => moved,
            Loosening::MovesInEntry => {
                moved && [before, after].iter().all(|side| side.at(path.parent()).is_some())
            }
        }
    }
}

/// The items of a list. Any other value is its own one item, unless it is off.
fn entries(value: &Value) -> Vec<Value> {
    match value.as_list() {
        Some(items) => items.to_vec(),
        None => Vec::from_iter(is_on(value).then(|| value.clone())),
    }
}

fn is_on(value: &Value) -> bool {
    let is_nothing = value.is_null() || value.as_str() == Some("") || value.as_f64() == Some(0.0);
    !is_nothing && value.as_bool() != Some(false)
}

/// The positions of the `items` that are not among `others`.
pub(super) fn lacking(items: &[Value], others: &[Value]) -> Vec<usize> {
    let others: HashSet<_> = others.iter().map(identity).collect();
    (0..items.len()).filter(|&at| !others.contains(&identity(&items[at]))).collect()
}

/// Text that is the same for equal values, whatever the order of their names.
fn identity(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.walk_mut(|_, node| {
        if node.as_map().is_some() {
            let mut entries: Vec<_> = node.entries().collect();
            entries.sort_by_key(|(name, _)| *name);
            *node = entries.into_iter().collect::<config_sources::tree::Map>().into();
        }
    });
    sorted.to_json()
}

#[cfg(test)]
mod tests {
    use config_sources::Json;

    use super::*;

    #[test]
    fn an_endpoint_moves_whatever_its_type() {
        let moves = |before: &str, after: &str| {
            let side = |value| Json::new().value(&format!(r#"{{"to": {value}}}"#)).unwrap();
            !Guard::endpoint("to".parse().unwrap()).breaches(&side(before), &side(after)).is_empty()
        };
        assert!(moves("80", "8080") && moves(r#"["a"]"#, r#"["b"]"#) && moves("null", "1"));
        assert!(!moves("80", "80") && !moves("null", r#""""#));
    }
}
