//! Permission rules that do not do what they say.

use std::collections::HashSet;

use config_sources::message::Message;
use config_sources::{Diagnostic, KeyPath, Severity, Value};
use config_tool::check::Review;

use crate::claude::can::lists::{List, listed};
use crate::claude::can::path::{Anchor, PathPattern};
use crate::claude::can::pattern::{CommandPattern, current_name};
use crate::claude::can::rules::Rule;
use crate::claude::{Decision, Permissions, codes};

pub(super) fn review(review: &mut Review<'_>, permissions: &Permissions<'_>) {
    let kept: HashSet<_> = permissions.rules.iter().map(|rule| rule.value.origin()).collect();
    for (source, root) in review.written() {
        for list in [Decision::Allow, Decision::Ask, Decision::Deny] {
            let key = KeyPath::dotted("permissions").child(list.as_str());
            let items = root.at(&key).map_or(&[][..], Value::items);
            let texts: HashSet<_> = items.iter().filter_map(Value::as_str).collect();
            for (position, item) in
                items.iter().enumerate().filter(|(_, item)| kept.contains(&item.origin()))
            {
                let Some(rule) = Rule::new(list, item, source.name()) else { continue };
                let finding = match (current_name(rule.split.tool()), rule.split.content()) {
                    ("Bash", None) if list == Decision::Allow && rule.layer == "project" => Some(
                        Diagnostic::warning(codes::ALLOWS_EVERY_COMMAND, "this shared file lets every Bash command run unasked, for everyone who trusts the folder")
                            .with_help("name the commands, as in Bash(npm test:*), or move the rule to settings.local.json"),
                    ),
                    ("Bash", Some(content)) => command(&rule, content),
                    ("Read" | "Edit", Some(content)) => path(&rule, content, permissions),
                    (tool, Some(content)) if listed("file tools", tool) => pathless_tool(&rule, content, &texts),
                    ("Agent", Some(content)) if list == Decision::Ask && !content.contains(':') => {
                        Some(dead("an ask rule for one type of agent does nothing", "deny that type, or ask about Agent as a whole"))
                    }
                    ("WebFetch", Some(content)) if content.contains('/') => {
                        Some(dead("a domain rule that holds a path matches nothing", "name the host alone"))
                    }
                    (tool, _) => misspelt_tool(tool).map(|help| {
                        Diagnostic::warning(codes::UNKNOWN_TOOL, "there is no such tool, so this rule matches nothing").with_help(help)
                    }),
                };
                if let Some(finding) = finding {
                    review.report(finding.with_path(key.child(position)).at(item.origin()));
                }
            }
        }
    }
}

/// The help for a name that is nearly a tool's. Any other name may be that of a new tool.
pub(super) fn misspelt_tool(name: &str) -> Option<Message> {
    if listed("tools", name) || name.contains('*') {
        return None;
    }
    Message::typo(name, List::named("tools").words())
}

fn dead(message: &'static str, help: impl Into<Message>) -> Diagnostic {
    Diagnostic::warning(codes::DEAD_RULE, message).with_help(help)
}

fn command(rule: &Rule<'_>, content: &str) -> Option<Diagnostic> {
    let pattern = CommandPattern::new(content);
    let words = || pattern.text().split([' ', ';', '\n']);
    let is_fragment = match words().next()? {
        "do" | "done" | "then" | "elif" | "else" | "fi" | "esac" => true,
        "for" | "while" | "until" | "if" => !words().any(|word| word == "done" || word == "fi"),
        _ => false,
    };
    if is_fragment && rule.list == Decision::Allow {
        let message = "this is a piece of a loop or a condition, which no command matches";
        return Some(
            Diagnostic::note(codes::SHELL_FRAGMENT, message)
                .with_help("remove it; rules are matched against the commands inside"),
        );
    }
    // A lone star can be meant as itself, as in `rm -rf /*:*`, but not one between two words.
    let has_inner_star =
        matches!(&pattern, CommandPattern::Prefix(prefix) if prefix.contains(" * "));
    has_inner_star.then(|| {
        dead(
            "before :* a star is no wildcard, so this matches only a real star",
            "write it without the final :*, and each * is a wildcard",
        )
    })
}

fn path(rule: &Rule<'_>, content: &str, permissions: &Permissions<'_>) -> Option<Diagnostic> {
    let pattern = PathPattern::new(content, rule.list == Decision::Allow);
    let has_braces = content
        .split_once('{')
        .and_then(|(_, rest)| rest.split_once('}'))
        .is_some_and(|(inside, _)| inside.contains(','));
    if content.starts_with("../") {
        return Some(dead(
            "a path that starts with .. matches nothing",
            "start it with ~/ for the home, or with // for the root",
        ));
    }
    if has_braces {
        return Some(dead(
            "braces are not expanded in a path, so this matches nothing",
            "write one rule for each alternative",
        ));
    }
    let first = content.strip_prefix('/')?.split('/').next()?;
    let is_there =
        || permissions.bases(rule, Anchor::Layer).iter().any(|base| base.join(first).exists());
    if pattern.anchor != Anchor::Layer || !listed("system folders", first) || is_there() {
        return None;
    }
    let message = match rule.layer {
        "user" => "one leading / counts from the folder of the user's settings, not from the root",
        "flag" => "one leading / counts from the folder of this file, not from the root",
        _ => "one leading / counts from the working folder, not from the root",
    };
    Some(dead(message, "start an absolute path with //"))
}

/// `Write(path)` and its like. Beside the rule that works, or where it would allow only what needs
/// no rule, nothing is lost.
fn pathless_tool(rule: &Rule<'_>, content: &str, siblings: &HashSet<&str>) -> Option<Diagnostic> {
    let names_field = content.split_once(':').is_some_and(|(field, _)| {
        field.len() > 1 && field.chars().all(|c| c.is_ascii_lowercase() || c == '_')
    });
    if names_field && rule.list != Decision::Allow {
        return None;
    }
    let tool = if ["Glob", "Grep"].contains(&rule.split.tool()) { "Read" } else { "Edit" };
    let is_repeat = siblings.contains(&*format!("{tool}({content})"));
    let is_inside = tool == "Read"
        && rule.list == Decision::Allow
        && !content.starts_with("//")
        && !content.starts_with('~');
    let help = match (is_repeat, is_inside) {
        (true, _) => format!("remove it; the {tool}(…) rule for the same path does the work"),
        (_, true) => "remove it; searching a working folder needs no rule".to_owned(),
        _ => format!("write {tool}(…) with the same path"),
    };
    let severity = if is_repeat || is_inside { Severity::Note } else { Severity::Warning };
    Some(
        Diagnostic::new(
            severity,
            codes::DEAD_RULE,
            "only Read and Edit rules take a path, so this does nothing",
        )
        .with_help(help),
    )
}
