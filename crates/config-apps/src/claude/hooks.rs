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
        None if is_too_costly(matcher, subject.len()) => matches_in_linear_time(matcher, subject),
        None => regress::Regex::new(matcher).is_ok_and(|regex| regex.find(subject).is_some()),
    }
}

/// The regex crate never backtracks, and reads the usual syntax as JavaScript does. What it cannot
/// compile, such as a look ahead, is taken to match, so that no hook that may run is hidden.
fn matches_in_linear_time(pattern: &str, subject: &str) -> bool {
    let regex = regex::bytes::RegexBuilder::new(pattern).unicode(false).size_limit(1 << 16).build();
    regex.map_or(true, |regex| regex.is_match(subject.as_bytes()))
}

/// Whether a regular expression could take too long on a text of `length` bytes. The engine
/// backtracks and cannot be stopped, so this estimates the ways that it may try.
pub(super) fn is_too_costly(pattern: &str, length: usize) -> bool {
    const MOST_WAYS: f64 = 1e6;
    /// Compiling takes more than linear time in their number.
    const MOST_ALTERNATIVES: usize = 500;

    // The ways through the open group's earlier alternatives, its present one, and the last piece.
    let (mut earlier, mut present, mut last) = (0.0, 1.0, 1.0_f64);
    let (mut outer, mut rest, length) = (Vec::new(), pattern.chars(), length as f64);
    while let Some(next) = rest.next() {
        let piece = std::mem::replace(&mut last, 1.0);
        match next {
            '\\' => _ = rest.next(),
            '[' => {
                while let Some(member) = rest.next().filter(|&member| member != ']') {
                    if member == '\\' {
                        rest.next();
                    }
                }
            }
            '(' => {
                let looks =
                    ["?=", "?!", "?<=", "?<!"].iter().any(|it| rest.as_str().starts_with(it));
                rest = rest.as_str().trim_start_matches('?').chars();
                outer.push((earlier, present, looks));
                (earlier, present) = (0.0, 1.0);
            }
            ')' => {
                let Some((before, around, looks)) = outer.pop() else { continue };
                let group = earlier + present;
                if around * group > MOST_WAYS {
                    return true;
                }
                // Nothing backtracks into a look ahead or behind.
                last = if looks { 1.0 } else { group };
                (earlier, present) = (before, around * last);
            }
            '|' => (earlier, present) = (earlier + present, 1.0),
            '?' => present *= 2.0,
            '*' | '+' | '{' => present *= (length + 1.0) * piece.powf(length),
            _ => {}
        }
    }
    earlier + present > MOST_WAYS || pattern.matches('|').count() > MOST_ALTERNATIVES
}

#[cfg(test)]
mod tests {
    use super::{is_too_costly, matches};

    #[test]
    fn a_matcher_is_absent_names_or_a_pattern() {
        let matches = |matcher| matches(matcher, "user_settings");
        let hits = [None, Some(""), Some("*"), Some("skills|user_settings"), Some("^user.*")];
        assert_eq!(hits.map(matches), [true; 5]);
        let lists = ["skills, user_settings", " user_settings ", "a-b | user_settings,c"];
        assert_eq!(lists.map(Some).map(matches), [true; 3]);
        let misses = ["user", "local_settings", "(", "user|a-b", "skills, user", "a b|settings"];
        assert_eq!(misses.map(Some).map(matches), [false; 6]);
    }

    #[test]
    fn a_matcher_that_could_take_too_long_is_answered_without_backtracking() {
        let tool = "mcp__filesystem__list_allowed_directories";
        for (costly, fits) in [
            ("(.*.*)*!", false),
            ("(Edit|Write)+", false),
            ("(list|read)+_", true),
            (&"(|)".repeat(99), true),
            (&".*".repeat(9), true),
            // Neither engine can try these.
            ("(?=x)(.|.)+!", true),
            (&("!.|".repeat(9999) + "!"), true),
        ] {
            assert!(is_too_costly(costly, tool.len()), "{costly}");
            assert_eq!(matches(Some(costly), tool), fits, "{costly}");
        }
        for usual in
            ["mcp__.*__.*(write|edit).*", "^((?!list|read).)*$", r"[(*|]+\(*x", "(?:Edit)+"]
        {
            assert!(!matches(Some(usual), tool), "{usual}");
        }
    }
}
