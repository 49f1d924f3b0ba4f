//! Items of the permission lists.

use config_sources::schema::{Checker, Verdict};
use config_sources::{Diagnostic, Severity, Shape, Value, flaw};

use crate::claude::rule::Flaw;
use crate::claude::{PermissionRule, codes};

/// An item of `allow`.
pub(super) fn allowing(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    check(checker, value, true, |text| PermissionRule::split(text).flaw(true))
}

/// An item of `deny` or `ask`. Losing one loosens the settings, so that is an error.
pub(super) fn restricting(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    check(checker, value, false, |text| PermissionRule::split(text).flaw(false))
}

/// Reports the `flaw` of an item, if it has one.
#[inline]
pub(crate) fn check(
    checker: &mut Checker,
    value: &Value,
    allows: bool,
    flaw: impl Fn(&str) -> Option<Flaw>,
) -> Verdict {
    let flaw = match value.as_str() {
        Some(text) => flaw(text),
        None => Some(flaw!(
            "permission.text",
            "a rule must be text",
            "write it like \"Bash(npm test:*)\""
        )),
    };
    let Some((message, help)) = flaw else { return Verdict::Keep };
    let severity = if allows { Severity::Warning } else { Severity::Error };
    checker.report(
        Diagnostic::new(severity, codes::INVALID_RULE, message).with_help(help).at(value.origin()),
    )
}
