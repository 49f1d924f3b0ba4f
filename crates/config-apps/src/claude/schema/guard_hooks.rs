//! Hooks. A faulty one is dropped alone, unless it could have blocked a tool: the program would
//! rather void the file than run without such a *guard*.

use config_sources::schema::{Checker, Verdict};
use config_sources::{Cost, Diagnostic, KeyPath, Segment, Severity, Shape, Value};

use crate::claude::codes;
use crate::claude::schema::hooks;
use crate::claude::tables::STRAY_HOOKS_SKIP;

/// The events whose hooks can block a tool, where the release knows them.
const GUARDS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

const FORM: &str =
    r#"write "hooks": {"PreToolUse": [{"matcher": "…", "hooks": [{"type": "command", …}]}]}"#;

/// The fault of a file with a guard outside `hooks`, or a group that is under no event's name.
pub(crate) fn stray(root: &Value, known: &[&str]) -> Option<Diagnostic> {
    let is_under_event = |path: &KeyPath| path.iter().any(|at| known.contains(&&*at.as_name()));
    let (path, node) = search(root, &["hooks", "additionalMarketplaces"], |path, node| {
        is_guard(path, node, known) || !path.is_empty() && is_group(node) && !is_under_event(path)
    })?;
    let fault = misplaced(node, &format!("{path} holds hooks, but is not inside \"hooks\""));
    Some(fault.with_path(KeyPath::dotted("hooks")).with_cost(Cost::File))
}

/// The `hooks` key.
pub(crate) fn events(checker: &mut Checker, shape: &Shape, all: &Value, known: &[&str]) -> Verdict {
    let holds_a_map = all.items().iter().any(|item| {
        item.as_map().is_some()
            || search(item, &[], |path, node| is_guard(path, node, known) || is_group(node))
                .is_some()
    });
    let names_an_event = || all.entries().any(|(name, _)| known.contains(&name));
    if holds_a_map || is_group(all) && !names_an_event() {
        let fault = misplaced(all, "expected a map from each event's name to its hook groups");
        return checker.report(fault.with_cost(Cost::File));
    }
    hooks::each_event(checker, shape, all, |checker, groups, event, value| {
        let (is_known, is_guard) =
            (known.contains(&event), known.contains(&event) && GUARDS.contains(&event));
        if is_known && value.as_list().is_some() {
            let group = groups.at(&[0.into()]).expect("an event holds a list");
            return checker
                .items(value, |checker, item| one_group(checker, group, item, is_guard, known));
        }
        checker.items(value, |checker, item| {
            if hides_guard(item, known) {
                checker.report(misplaced(item, "this hook group holds another event"))
            } else {
                Verdict::Keep
            }
        });
        let dropped = hooks::dropped_event(event, value, known);
        let voids = is_guard && !value.is_null() || !is_known && is_group(value);
        checker.report(if voids || hides_guard(value, known) {
            dropped
        } else {
            dropped.with_cost(Cost::Item)
        })
    })
}

fn one_group(
    checker: &mut Checker,
    shape: &Shape,
    group: &Value,
    is_guard: bool,
    known: &[&str],
) -> Verdict {
    let mark = checker.faults().len();
    let verdict = checker.check(shape, group);
    let hides_guard = hides_guard(group, known);
    let mut voids = false;
    for fault in checker.faults()[mark..].iter_mut().filter(|f| f.cost == Some(Cost::Item)) {
        fault.severity = Severity::Error;
        if is_guard || hides_guard {
            (fault.cost, voids) = (None, true);
        }
    }
    match (voids, hides_guard) {
        (true, _) => Verdict::Invalid,
        (false, true) => checker.report(misplaced(group, "this hook group holds another event")),
        (false, false) => verdict,
    }
}

fn misplaced(value: &Value, message: &str) -> Diagnostic {
    Diagnostic::error(codes::MISPLACED_HOOK, message).with_help(FORM).at(value.origin())
}

/// Whether `value` is a map whose `hooks` is a list of some handlers, or one handler.
fn is_group(value: &Value) -> bool {
    let is_handler = |hooks: &Value| hooks.get("type").and_then(Value::as_str).is_some();
    value.get("hooks").is_some_and(|hooks| !hooks.items().is_empty() || is_handler(hooks))
}

fn is_guard(path: &KeyPath, value: &Value, known: &[&str]) -> bool {
    let Some(Segment::Name(name)) = path.last() else { return false };
    GUARDS.contains(&name.as_str())
        && known.contains(&name.as_str())
        && !value.is_null()
        && value.as_list().is_none_or(|groups| !groups.is_empty())
}

fn hides_guard(value: &Value, known: &[&str]) -> bool {
    search(value, &[], |path, node| is_guard(path, node, known)).is_some()
}

/// The first node that `wanted` picks, not looking under `skipped` at the top, nor under a key
/// whose entries the user names.
fn search<'a>(
    value: &'a Value,
    skipped: &[&str],
    wanted: impl Fn(&KeyPath, &Value) -> bool,
) -> Option<(KeyPath, &'a Value)> {
    let mut found = None;
    value.descend(KeyPath::root(), |path, node| {
        let is_skipped = match path.last() {
            Some(Segment::Name(name)) => {
                let name = name.as_str();
                STRAY_HOOKS_SKIP.contains(&name) || path.len() == 1 && skipped.contains(&name)
            }
            _ => false,
        };
        if found.is_none() && !is_skipped && wanted(path, node) {
            found = Some((path.clone(), node));
        }
        found.is_none() && !is_skipped
    });
    found
}
