//! Which hooks run for an event.

use std::collections::HashSet;

use config_sources::{Snapshot, Value};

use super::matcher::matches;

/// A handler that the program would run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hook {
    /// Such as `PreToolUse`.
    pub event: String,
    /// Its group's matcher, if that has one.
    pub matcher: Option<Value>,
    /// The handler, whole. The snapshot can locate it.
    pub handler: Value,
}

/// The obeyed handlers of `event` whose matcher fits `subject`. Equal ones are listed once.
pub(super) fn list(snapshot: &Snapshot, event: Option<&str>, subject: Option<&str>) -> Vec<Hook> {
    let events = snapshot.obeyed().get("hooks").into_iter().flat_map(Value::entries);
    let (mut hooks, mut seen) = (Vec::new(), HashSet::new());
    for (name, groups) in events.filter(|&(name, _)| event.is_none_or(|event| event == name)) {
        for group in groups.items() {
            let matcher = group.get("matcher");
            let text = matcher.and_then(Value::as_str);
            if subject.is_some_and(|subject| !matches(text, subject)) {
                continue;
            }
            for handler in group.get("hooks").map_or(&[][..], Value::items) {
                if seen.insert((name, text.filter(|_| subject.is_none()), identity(handler))) {
                    let (matcher, handler) = (matcher.cloned(), handler.clone());
                    hooks.push(Hook { event: name.to_owned(), matcher, handler });
                }
            }
        }
    }
    hooks
}

/// Handlers that agree in these fields run once, whatever their `timeout`.
pub(super) fn identity(handler: &Value) -> (&str, [Option<String>; 9]) {
    let shell = handler.get("shell").and_then(Value::as_str).unwrap_or("bash");
    let fields = ["type", "command", "args", "if", "url", "prompt", "server", "tool", "input"];
    (shell, fields.map(|field| handler.get(field).map(Value::to_json)))
}
