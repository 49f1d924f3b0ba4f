//! Values that a neighbour names as secrets, and keeping them secret where they part from it.

use super::guard::Guard;
use super::masking::text_of;
use super::names::{Class, Name, Topic};
use super::scan;
use crate::tree::Value;

/// The guard of the argument that follows these, if the last of them is an option for a secret.
pub(super) fn after_option(before: &[Value]) -> Option<Guard> {
    let option = before.last()?.as_str()?;
    if !option.starts_with('-') || option.contains(['=', ' ']) {
        return None;
    }
    let guard = Some(Guard::named(option)).filter(|guard| !guard.name.is_switch)?;
    if guard.name.class >= Class::Partly || guard.name.topic != Topic::Unknown {
        return Some(guard);
    }
    // A short option means a password only after some programs.
    let program = before[0].as_str().filter(|program| program.len() < 64)?;
    let found = scan::inside(&format!("{program} {option} x"), true);
    (!found.is_empty()).then(|| Guard::named("password"))
}

/// What `map` calls its entry `name`: `{name: DB_PASSWORD, value: …}` is a way to write a variable.
pub(super) fn label(map: &Value, name: &str) -> Option<Name> {
    let pair = name.eq_ignore_ascii_case("value").then_some(map)?;
    pair.get("name").or(pair.get("key"))?.as_str().map(Name::of)
}

/// A copy of the entry `name` of one of these `maps`, which stays secret without its label.
pub(crate) fn out_of_map(maps: [Option<&Value>; 2], name: &str, value: &Value) -> Value {
    let mut labels = maps.into_iter().filter_map(|map| label(map?, name));
    if labels.any(|label| Guard::default().enter(label).hides(&text_of(value))) {
        return value.clone().into_presumed_secret();
    }
    value.clone()
}

/// Marks those of the items `kept` from `list` that are secret by an option before them.
#[cold]
pub(crate) fn mark_arguments(list: &[Value], kept: &mut [Value]) {
    let (mut kept, mut after_gap) = (kept.iter_mut().peekable(), false);
    for (at, item) in list.iter().enumerate() {
        let copy = kept.next_if(|copy| **copy == *item);
        let follows_gap = std::mem::replace(&mut after_gap, copy.is_none());
        if let Some(copy) = copy.filter(|copy| follows_gap && !copy.is_marked_secret())
            && after_option(&list[..at]).is_some_and(|guard| guard.hides(&text_of(item)))
        {
            *copy = item.clone().into_presumed_secret();
        }
    }
}
