//! Permission rules. Their content may hold any parentheses, and an MCP rule that restricts may
//! name a parameter.

use config_sources::schema::{Checker, Verdict};
use config_sources::{Shape, Value, declare_flaws};

use crate::claude::PermissionRule;
use crate::claude::format::trim;
use crate::claude::releases::{Version, since};
use crate::claude::rule::Flaw;
use crate::claude::schema::permission::check;

declare_flaws! {
    permission_form "permission.form" "the rule is not of the form Tool or Tool(content)" "end it with its closing parenthesis"
    permission_bare "permission.bare" "the rule has empty parentheses" "name the tool alone"
    permission_escapes "permission.escapes" "the rule escapes some parentheses, and the others do not balance" "escape all of them, or none"
}

/// An item of `allow`, in release 2.1.`PATCH`.
pub(crate) fn allowing<const PATCH: u64>(
    checker: &mut Checker,
    _: &Shape,
    value: &Value,
) -> Verdict {
    check(checker, value, true, |text| flaw(text, true, [2, 1, PATCH]))
}

/// Likewise, of `deny` or `ask`.
pub(crate) fn restricting<const PATCH: u64>(
    checker: &mut Checker,
    _: &Shape,
    value: &Value,
) -> Verdict {
    check(checker, value, false, |text| flaw(text, false, [2, 1, PATCH]))
}

fn flaw(text: &str, allows: bool, version: Version) -> Option<Flaw> {
    let rule = PermissionRule::split(text);
    let is_now_taken = || match rule.tool() {
        "Bash" => version >= since::FREE_PREFIX_MARKER && rule.content() != Some(":*"),
        _ => !allows && version >= since::MCP_RULE_PARAMETER && names_a_parameter(&rule),
    };
    let is_plain = rule.content().is_some_and(|content| !content.is_empty())
        && !rule.tool().contains(')')
        && !text.contains('\\');
    let form = if is_plain { None } else { form_flaw(text) };
    form.or_else(|| rule.flaw_besides_parentheses(allows).filter(|_| !is_now_taken()))
}

/// What is wrong with a rule's parentheses.
fn form_flaw(text: &str) -> Option<Flaw> {
    let bytes = text.as_bytes();
    let backslashes =
        |at: usize| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
    let is_escaped = |at: &usize| backslashes(*at) % 2 == 1;
    let all = || memchr::memchr2_iter(b'(', b')', bytes);
    let unescaped = || all().filter(|at| !is_escaped(at));
    let (first, last) = (unescaped().next()?, unescaped().next_back()?);
    let opens = bytes[first] == b'(' && all().next() == Some(first);
    if !opens || bytes[last] != b')' || last + 1 != bytes.len() {
        return Some(permission_form());
    }
    if first + 1 == last {
        return Some(permission_bare());
    }
    let must_balance = all().any(|at| backslashes(at) == 1);
    let balances =
        || 2 * unescaped().filter(|&at| bytes[at] == b'(').count() == unescaped().count();
    (must_balance && !balances()).then(permission_escapes)
}

/// Whether the rule is `mcp__server__tool(name:value)`.
fn names_a_parameter(rule: &PermissionRule<'_>) -> bool {
    let tool =
        rule.mcp_server().and_then(|server| rule.tool().get("mcp____".len() + server.len()..));
    let parameter = rule.content().and_then(|content| content.split_once(':'));
    let (Some(tool), Some((name, value))) = (tool, parameter) else { return false };
    let name = trim(name);
    [tool, name, trim(value)].iter().all(|part| !part.is_empty())
        && !rule.tool().contains('*')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_kept_or_dropped_by_its_list() {
        for (rule, in_allow, in_deny) in [
            ("Bash(echo :-))", true, true),
            ("Bash(a) ", false, false),
            (r"Ba\(sh(a)", false, false),
            (r"Bash(a\)", false, false),
            (r"Bash(\( ( \\ )", false, false),
            (r"Bash(\\\( ( )", true, true),
            ("Bash(:*)", false, false),
            ("mcp__s__t( a.b : c )", false, true),
            ("mcp__s__t(a b:c)", false, false),
            ("mcp__s__t(a: )", false, false),
            ("mcp__s__(a:b)", false, false),
            ("mcp__*__t(a:b)", false, false),
        ] {
            let kept = |allows| flaw(rule, allows, since::MCP_RULE_PARAMETER).is_none();
            assert_eq!((kept(true), kept(false)), (in_allow, in_deny), "{rule}");
        }
    }
}
