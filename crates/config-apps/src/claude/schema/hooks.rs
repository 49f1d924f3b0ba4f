//! The `hooks` key.

use config_sources::message::Message;
use config_sources::schema::{Checker, Kind, Verdict};
use config_sources::{Cost, Diagnostic, Severity, Shape, Unknown, Value};

use crate::claude::codes;

/// Drops an unknown event, and one that is no list. Any fault inside an event's list passes up.
pub(super) fn events(
    checker: &mut Checker,
    shape: &Shape,
    hooks: &Value,
    known: &[&str],
) -> Verdict {
    each_event(checker, shape, hooks, |checker, groups, event, value| {
        if known.contains(&event) && value.as_list().is_some() {
            checker.check(groups, value)
        } else {
            checker.report(dropped_event(event, value, known).with_cost(Cost::Item))
        }
    })
}

/// Judges each event, given the shape of its list. If that leaves none, the key goes too.
pub(crate) fn each_event(
    checker: &mut Checker,
    shape: &Shape,
    hooks: &Value,
    judge: impl Fn(&mut Checker, &Shape, &str, &Value) -> Verdict,
) -> Verdict {
    let (&Kind::Object { unknown: Unknown::Keep(groups), .. }, Some(_)) =
        (shape.kind(), hooks.as_map())
    else {
        let verdict = checker.plain(shape, hooks);
        if let Some(fault) = checker.faults().last_mut() {
            fault.severity = Severity::Error;
        }
        return verdict;
    };
    match checker.entries(hooks, |checker, event, value| judge(checker, groups, event, value)) {
        Verdict::Replace(left) if left.is_leaf() => Verdict::Remove,
        verdict => verdict,
    }
}

/// The fault of an event that is unknown, or else holds no list.
pub(crate) fn dropped_event(event: &str, value: &Value, known: &[&str]) -> Diagnostic {
    let fault = if known.contains(&event) {
        let message = format!("expected a list of hook groups, found {}", value.kind());
        Diagnostic::error(codes::INVALID_VALUE, message).with_help(
            r#"write [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#,
        )
    } else {
        let help = Message::typo(event, known.iter().copied()).unwrap_or_else(|| {
            "use an event such as PreToolUse, PostToolUse, SessionStart or Stop".into()
        });
        Diagnostic::error(codes::UNKNOWN_EVENT, "no such hook event, so its hooks never run")
            .with_help(help)
    };
    fault.at(value.origin())
}
