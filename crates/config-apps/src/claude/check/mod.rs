//! What `check` finds in Claude Code's settings besides the general problems.

mod allow;
mod coverage;
mod hooks;
mod variables;
mod widening;

use std::collections::HashSet;

use config_sources::{Diagnostic, KeyPath, Origin, Value};

use super::release;
use super::schema::v2_1_358::EVENTS;
use crate::check::Review;

pub(super) fn review(review: &mut Review<'_>) {
    release::ALL.iter().for_each(|release| review.know_shape(release.settings));
    review.guard_fixes(widening::widens);
    secrets_in_rules(review);
    strays(review);
    allow::review(review);
    hooks::review(review);
    variables::review(review);
}

/// Approving a command for good writes it into a rule, with any secret that was in it.
fn secrets_in_rules(review: &mut Review<'_>) {
    let key = KeyPath::dotted("permissions");
    for permissions in review.written().filter_map(|(_, root)| root.at(&key)) {
        for (path, rule) in review.secrets_in(&key, permissions) {
            review.report(
                Diagnostic::warning("secret-in-rule", "this rule holds a secret")
                    .with_help(
                        "remove the rule and replace the secret; pass the new one in a variable",
                    )
                    .with_path(path)
                    .at(rule.origin()),
            );
        }
    }
}

/// Top-level keys that belong somewhere that the schema does not show.
fn strays(review: &mut Review<'_>) {
    for (source, root) in review.written() {
        let is_said = source.diagnostics().any(|found| found.code == "misplaced-hook");
        for (name, value) in root.entries() {
            let (message, help) = match name {
                "mcpServers" if !value.is_leaf() => (
                    "servers are not read from a settings file",
                    "move them to .mcp.json, or add them with `claude mcp add`".to_owned(),
                ),
                event if EVENTS.contains(&event) && !is_said => {
                    ("these hooks never run", format!("move them to hooks.{event}"))
                }
                _ => continue,
            };
            let key = root.as_map().and_then(|map| map.key_origin(name));
            review.report(
                Diagnostic::warning("misplaced-key", message)
                    .with_help(help)
                    .with_path(KeyPath::root().child(name))
                    .at(key.unwrap_or(value.origin())),
            );
        }
    }
}

/// The origin of everything in `value`.
fn origins(value: Option<&Value>) -> HashSet<Origin> {
    let mut origins = HashSet::new();
    value.iter().for_each(|value| value.walk(|_, node| origins.extend([node.origin()])));
    origins
}
