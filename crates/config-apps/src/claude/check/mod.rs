//! What `check` finds in Claude Code's settings besides the general problems.

mod allow;
mod coverage;
mod files;
mod hooks;
mod origins;
mod rules;
mod variables;
mod widening;

use config_sources::explain::Status;
use config_sources::message::Message;
use config_sources::{Diagnostic, Json, KeyPath, Severity, Value, flaw, map, msg};
use config_tool::check::Review;

use super::can::lists::{List, listed};
use super::places::MISNAMED;
use super::releases::{RELEASES, Release};
use super::schema::SETTINGS;
use super::tables::DATED;
use super::{Permissions, codes};

pub(super) fn review(review: &mut Review<'_>, release: Release) {
    let permissions = Permissions::new(review.snapshot(), review.host(), release).trusting();
    SETTINGS.iter().for_each(|&settings| review.know(settings));
    // The program writes this key itself.
    review.know(map! { "feedbackSurveyState" => Value::empty_map() });
    review.guard_fixes(widening::widens);
    secrets_in_rules(review);
    lists_as_rules(review);
    unread_files(review);
    strays(review);
    later_keys(review, release);
    misspelt_model(review);
    files::review(review);
    rules::review(review, &permissions);
    allow::review(review, &permissions);
    hooks::review(review);
    variables::review(review);
}

/// A name that is nearly an alias, or nearly has a family in it. Any other may be a new model's.
fn misspelt_model(review: &mut Review<'_>) {
    for model in review.written().filter_map(|(_, root)| root.get("model")) {
        let name = model.as_str().unwrap_or_default().trim_end_matches("[1m]").to_lowercase();
        let typo = |word: &str| {
            Message::typo(word, List::named("models").words()).filter(|_| !listed("models", word))
        };
        let help = match name.strip_prefix("claude-") {
            Some(rest) => rest.split('-').find_map(typo),
            None => typo(&name),
        };
        if let Some(help) = help {
            let finding = Diagnostic::warning(
                codes::UNKNOWN_MODEL,
                "there is no such model, so requests will fail",
            );
            review.report(
                finding.with_help(help).with_path(KeyPath::dotted("model")).at(model.origin()),
            );
        }
    }
}

/// Approving a command for good writes it into a rule, with any secret that was in it.
fn secrets_in_rules(review: &mut Review<'_>) {
    let key = KeyPath::dotted("permissions");
    for permissions in review.written().filter_map(|(_, root)| root.at(&key)) {
        for (path, rule) in review.secrets_in(&key, permissions) {
            let (message, help) = flaw!(
                "secret.in_rule",
                "this rule holds a secret",
                "remove the rule and replace the secret; pass the new one in a variable"
            );
            let finding = Diagnostic::warning(codes::SECRET_IN_RULE, message).with_help(help);
            review.report(finding.with_path(path).at(rule.origin()));
        }
    }
}

/// The program takes a whole list in quotes for the name of one tool.
fn lists_as_rules(review: &mut Review<'_>) {
    let is_list = |text: &str| text.starts_with('[') && Json::new().value(text).is_ok();
    for key in ["permissions.allow", "permissions.ask", "permissions.deny"].map(KeyPath::dotted) {
        for rules in review.written().filter_map(|(_, root)| root.at(&key)) {
            let numbered = rules.items().iter().enumerate();
            for (position, rule) in numbered.filter(|(_, rule)| rule.as_str().is_some_and(is_list))
            {
                review.report(
                    Diagnostic::warning(
                        codes::LIST_AS_STRING,
                        "this list was saved as one rule, which matches nothing",
                    )
                    .with_help("remove it, and add its rules one by one")
                    .with_path(key.child(position))
                    .at(rule.origin()),
                );
            }
        }
    }
}

/// Files that look as if they counted. One that would count in another folder is no mistake.
fn unread_files(review: &mut Review<'_>) {
    for source in review.snapshot().sources().filter(|source| source.tier().is_none()) {
        let Some((file, reason)) = source.file().zip(source.reason()) else { continue };
        let (severity, help) = match source.status() {
            Status::Absent => (Severity::Warning, "point the link at the file, or remove it"),
            Status::Skipped if reason.id() == Some(MISNAMED) => {
                (Severity::Warning, "rename the file")
            }
            Status::Skipped if source.raw().is_some_and(|settings| !settings.is_leaf()) => {
                (Severity::Note, "`sources` lists the files that are read here")
            }
            _ => continue,
        };
        let mut finding = Diagnostic::new(
            severity,
            codes::UNREAD_FILE,
            msg!("key.unread_file", "not read: {reason}", reason),
        );
        finding.layer = Some(source.name().to_owned());
        review.report(finding.with_help(help).in_file(file));
    }
}

/// Top-level keys that only a later release knows. In a policy, such a key enforces nothing.
fn later_keys(review: &mut Review<'_>, release: Release) {
    for (_, root) in review.written() {
        for (name, value) in root.entries().filter(|(name, _)| !release.knows(name)) {
            let is_later = |at: &usize| !release.has(DATED[*at].since);
            let mut later = (0..RELEASES.len()).filter(is_later);
            let Some(first) = later.find(|&at| SETTINGS[at].field(name).is_some()) else {
                continue;
            };
            let message = format!("Claude Code {release} is not known to read this key");
            let key = root.as_map().and_then(|map| map.key_origin(name)).unwrap_or(value.origin());
            review.report(
                Diagnostic::note(codes::UNKNOWN_KEY, message)
                    .with_help(format!("upgrade to {} or later", RELEASES[first]))
                    .with_path(KeyPath::root().child(name))
                    .at(key),
            );
        }
    }
}

/// Top-level keys that belong somewhere that the schema does not show.
fn strays(review: &mut Review<'_>) {
    for (source, root) in review.written() {
        let is_said = source.diagnostics().any(|found| found.code == codes::MISPLACED_HOOK);
        for (name, value) in root.entries() {
            let under = |parent| Some(KeyPath::dotted(parent).child(name));
            let option = msg!("key.option", "this is an option of the command, not a setting");
            let (message, home) = match name {
                "mcpServers" if !value.is_leaf() => {
                    (msg!("key.servers", "servers are not read from a settings file"), None)
                }
                "allowedTools" if !value.is_leaf() => {
                    (option, Some(KeyPath::dotted("permissions.allow")))
                }
                "disallowedTools" if !value.is_leaf() => {
                    (option, Some(KeyPath::dotted("permissions.deny")))
                }
                event if DATED.iter().any(|tables| tables.events.contains(&event)) && !is_said => {
                    (msg!("key.hooks", "these hooks never run"), under("hooks"))
                }
                _ if name.starts_with("ANTHROPIC_") || name.starts_with("CLAUDE_CODE_") => {
                    (msg!("key.variable", "a variable is not read at this depth"), under("env"))
                }
                _ => continue,
            };
            let help = match &home {
                Some(home) => msg!("help.move", "move it to {home}", home),
                None => msg!(
                    "key.servers_help",
                    "move them to .mcp.json, or add them with `claude mcp add`"
                ),
            };
            let key = root.as_map().and_then(|map| map.key_origin(name)).unwrap_or(value.origin());
            if let Some(home) = home {
                review.meant(key, home);
            }
            review.report(
                Diagnostic::warning(codes::MISPLACED_KEY, message)
                    .with_help(help)
                    .with_path(KeyPath::root().child(name))
                    .at(key),
            );
        }
    }
}
