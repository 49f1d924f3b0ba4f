//! Items of the permission lists.

use config_sources::{Checker, Diagnostic, Severity, Shape, Value, Verdict};

use crate::claude::PermissionRule;

/// An item of `allow`.
pub(super) fn allowing(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    check(checker, value, true)
}

/// An item of `deny` or `ask`. Losing one loosens the settings, so that is an error.
pub(super) fn restricting(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    check(checker, value, false)
}

#[inline]
fn check(checker: &mut Checker, value: &Value, allows: bool) -> Verdict {
    let flaw = match value.as_str() {
        Some(text) => PermissionRule::split(text).flaw(allows),
        None => Some(("a rule must be text", "write it like \"Bash(npm test:*)\"")),
    };
    let Some((message, help)) = flaw else { return Verdict::Keep };
    let severity = if allows { Severity::Warning } else { Severity::Error };
    checker.report(
        Diagnostic::new(severity, "invalid-rule", message).with_help(help).at(value.origin()),
    )
}
