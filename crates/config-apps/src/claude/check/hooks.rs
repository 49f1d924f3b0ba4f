//! Hooks that never run, or not as they say.

use std::path::{Path, PathBuf};

use config_sources::message::Message;
use config_sources::{Diagnostic, Host, KeyPath, Layer, Value};
use config_tool::check::Review;

use super::rules::misspelt_tool;
use crate::claude::can::bash::only_command;
use crate::claude::can::lists::{List, listed};
use crate::claude::matcher::{Expression, names};
use crate::claude::{PermissionRule, codes};

pub(super) fn review(review: &mut Review<'_>) {
    for (source, root) in review.written() {
        for (event, groups) in root.get("hooks").into_iter().flat_map(Value::entries) {
            for (position, group) in groups.items().iter().enumerate() {
                let key = KeyPath::dotted("hooks").child(event).child(position);
                bare_handler(review, group);
                if let Some(matcher) = group.get("matcher").filter(|_| listed("tool events", event))
                    && let Some(finding) = matcher.as_str().and_then(dead_matcher)
                {
                    review.report(finding.with_path(key.child("matcher")).at(matcher.origin()));
                }
                for (position, handler) in
                    group.get("hooks").map_or(&[][..], Value::items).iter().enumerate()
                {
                    self::handler(review, source, handler, &key.child("hooks").child(position));
                }
            }
        }
    }
}

/// The schema would have each field of such a handler removed.
fn bare_handler(review: &mut Review<'_>, group: &Value) {
    let is_bare = group.get("hooks").is_none()
        && (group.get("command").is_some() || group.get("type").is_some());
    let Some(fields) = group.as_map().filter(|_| is_bare) else { return };
    let origins = group
        .entries()
        .flat_map(|(name, value)| fields.key_origin(name).into_iter().chain([value.origin()]));
    for origin in origins.chain([group.origin()]) {
        review.replace_help(
            origin,
            r#"wrap the handler in a group: {"hooks": [{"type": "command", "command": "…"}]}"#,
        );
    }
}

fn dead_matcher(matcher: &str) -> Option<Diagnostic> {
    let dead = |message, help: Message| {
        Some(Diagnostic::warning(codes::DEAD_MATCHER, message).with_help(help))
    };
    if let Some(names) = names(matcher) {
        for name in names.filter(|name| !name.is_empty()) {
            if let Some(help) = misspelt_tool(name) {
                return dead("this matcher has a name that is no tool's", help);
            }
            if PermissionRule::split(name).is_mcp_server() {
                return dead(
                    "a server's name in a matcher fits none of its tools",
                    "write mcp__server__.*".into(),
                );
            }
        }
        return None;
    }
    if matcher == "*" {
        return None;
    }
    let longest = List::named("tools").words().map(str::len).max().unwrap_or_default();
    let expression = Expression::new(matcher, longest);
    let fits_a_tool = List::named("tools").words().any(|tool| expression.fits(tool));
    let rule = PermissionRule::split(matcher);
    if fits_a_tool {
        None
    } else if listed("tools", rule.tool()) {
        dead(
            "a matcher sees only the tool's name, so this never fits",
            r#"name the tool alone, and put the rule in the handler's "if""#.into(),
        )
    } else if matches!(expression, Expression::Invalid) {
        dead(
            "this matcher is no valid regular expression, so it never fits",
            "write names between bars, such as Edit|Write".into(),
        )
    } else if matcher.contains("mcp") || matcher.contains("__") {
        None
    } else {
        dead(
            "this matcher fits no built-in tool",
            "a matcher sees only the tool's name, such as Bash or Edit|Write".into(),
        )
    }
}

fn handler(review: &mut Review<'_>, source: &Layer, handler: &Value, key: &KeyPath) {
    if let Some(timeout) = handler.get("timeout")
        && timeout.as_i64().is_some_and(|seconds| seconds >= 1000 && seconds % 500 == 0)
    {
        let finding = Diagnostic::note(
            codes::LONG_TIMEOUT,
            "a timeout is in seconds, and this looks like milliseconds",
        );
        review.report(
            finding
                .with_help("divide it by 1000")
                .with_path(key.child("timeout"))
                .at(timeout.origin()),
        );
    }
    // A file that is checked in another's place may belong to a project that is not here.
    let is_at_home = source.file().is_some_and(Path::exists);
    if let Some(command) = handler.get("command").filter(|_| is_at_home)
        && script(review.host(), source.name(), handler).is_some_and(|script| !script.exists())
    {
        let finding = Diagnostic::warning(
            codes::MISSING_SCRIPT,
            "this hook's script does not exist, so the hook fails and blocks nothing",
        );
        review.report(
            finding
                .with_help("correct the path, or add the file")
                .with_path(key.child("command"))
                .at(command.origin()),
        );
    }
}

/// The file that a handler runs, where that is certain and the same on every machine that has `layer`.
fn script(host: &Host, layer: &str, handler: &Value) -> Option<PathBuf> {
    let here =
        |text: &str| text.replace("${CLAUDE_PROJECT_DIR}", ".").replace("$CLAUDE_PROJECT_DIR", ".");
    let command = here(handler.get("command")?.as_str()?);
    let words = match handler.get("args") {
        Some(args) => [command]
            .into_iter()
            .chain(args.items().iter().filter_map(Value::as_str).map(here))
            .collect(),
        None if handler.get("shell").and_then(Value::as_str) == Some("powershell")
            || command.contains('\\') =>
        {
            return None;
        }
        None => only_command(&command, host)?,
    };
    let path = match &words[..] {
        [program, script, ..] if listed("interpreters", program) => script,
        words => words.first()?,
    };
    let is_relative = !path.starts_with(['/', '~']);
    let is_certain = match layer {
        "project" => is_relative,
        "local" => true,
        "user" => !is_relative,
        _ => false,
    };
    let is_path = path.contains('/')
        && !path.starts_with('-')
        && !path.contains(['$', ':'])
        && !path.contains("node_modules/");
    (is_certain && is_path).then(|| host.resolve(path))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_permission_rule_is_a_dead_matcher_however_many_stars_it_has() {
        for rule in ["Write(**/*.py)", "Write(**/tests/**/*.py)", "Read(.*.*.*.*.*.*rs)"] {
            let found = super::dead_matcher(rule).expect(rule);
            assert_eq!(&*found.message, "a matcher sees only the tool's name, so this never fits");
        }
    }
}
