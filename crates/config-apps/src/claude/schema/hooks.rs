//! The `hooks` key.

use config_sources::{
    Checker, Cost, Diagnostic, Kind, Severity, Shape, Unknown, Value, Verdict, closest,
};

/// Drops an unknown event, and one that is no list. Any fault inside an event's list passes up.
pub(super) fn events(
    checker: &mut Checker,
    shape: &Shape,
    hooks: &Value,
    known: &[&str],
) -> Verdict {
    let (&Kind::Object { unknown: Unknown::Keep(groups), .. }, Some(_)) =
        (shape.kind(), hooks.as_map())
    else {
        let verdict = checker.plain(shape, hooks);
        checker.faults().last_mut().into_iter().for_each(|fault| fault.severity = Severity::Error);
        return verdict;
    };
    let verdict = checker.entries(hooks, |checker, event, value| {
        let dropped = if !known.contains(&event) {
            Diagnostic::error("unknown-event", "no such hook event, so its hooks never run")
                .with_help(match closest(event, known.iter().copied()) {
                    Some(near) => format!("did you mean \"{near}\"?"),
                    None => "use an event such as PreToolUse, PostToolUse, SessionStart or Stop"
                        .to_owned(),
                })
        } else if value.as_list().is_none() {
            Diagnostic::error(
                "invalid-value",
                format!("expected a list of hook groups, found {}", value.kind()),
            )
            .with_help(
                r#"write [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#,
            )
        } else {
            return checker.check(groups, value);
        };
        checker.report(dropped.with_cost(Cost::Item).at(value.origin()))
    });
    match verdict {
        Verdict::Replace(left) if left.is_leaf() => Verdict::Remove,
        verdict => verdict,
    }
}
