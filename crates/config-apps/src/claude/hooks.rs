//! Which hooks run for an event.

use std::collections::HashSet;

use config_sources::{Snapshot, Value};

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

/// The names in a matcher that is a list between commas or bars, and no regular expression.
pub(super) fn names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
    matcher.chars().all(is_plain).then(|| matcher.split([',', '|']).map(str::trim))
}

/// A matcher is a list of [`names`], or else a regular expression of JavaScript's.
pub(super) fn matches(matcher: Option<&str>, subject: &str) -> bool {
    let Some(matcher) = matcher.filter(|matcher| !["", "*"].contains(matcher)) else { return true };
    match names(matcher) {
        Some(mut names) => names.any(|name| name == subject),
        None => regress::Regex::new(matcher).is_ok_and(|regex| regex.find(subject).is_some()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_matcher_is_absent_names_or_a_pattern() {
        let matches = |matcher| super::matches(matcher, "user_settings");
        let hits = [None, Some(""), Some("*"), Some("skills|user_settings"), Some("^user.*")];
        assert_eq!(hits.map(matches), [true; 5]);
        let lists = ["skills, user_settings", " user_settings ", "a-b | user_settings,c"];
        assert_eq!(lists.map(Some).map(matches), [true; 3]);
        let misses = ["user", "local_settings", "(", "user|a-b", "skills, user", "a b|settings"];
        assert_eq!(misses.map(Some).map(matches), [false; 6]);
    }
}
