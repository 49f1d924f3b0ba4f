//! `${VAR}` where no shell will see it. The program expands nothing in a settings file.

use config_sources::Diagnostic;
use config_sources::rules::Pattern;
use config_tool::check::Review;

use crate::claude::{PermissionRule, codes};

/// The keys whose text is used as it stands. Commands are not among them, since a shell runs those.
const VERBATIM: &[&str] = &[
    "env.*",
    "model",
    "advisorModel",
    "fallbackModel.*",
    "availableModels.*",
    "modelOverrides.*",
    "plansDirectory",
    "autoMemoryDirectory",
    "permissions.*.*",
    "sandbox.filesystem.*.*",
    "sandbox.network.*.*",
    "extraKnownMarketplaces.*.source.*",
];

pub(super) fn review(review: &mut Review<'_>) {
    let patterns =
        VERBATIM.iter().map(|key| key.parse::<Pattern>().expect("the patterns are valid"));
    for pattern in patterns {
        for (path, value) in review.written().flat_map(|(_, root)| root.select(&pattern)) {
            let Some(text) = value.as_str() else { continue };
            let top = path[0].as_name();
            // A command's rule is compared with the command's text, before a shell expands it.
            let is_command = top == "permissions"
                && matches!(PermissionRule::split(text).tool(), "Bash" | "PowerShell");
            if is_command || !names_a_variable(text) {
                continue;
            }
            let help = match &*top {
                "env" => "write the value out, or export it in the shell that starts Claude Code",
                "permissions" | "sandbox" => "write the value out; a path can start with ~/",
                _ => "write the value out",
            };
            review.report(
                Diagnostic::warning(
                    codes::UNEXPANDED_VARIABLE,
                    "Claude Code does not expand variables here",
                )
                .with_help(help)
                .with_path(path)
                .at(value.origin()),
            );
        }
    }
}

/// Whether `text` holds `${name`, or `$NAME` at the start of a word or of a part of a path list.
fn names_a_variable(text: &str) -> bool {
    text.match_indices('$').any(|(at, _)| {
        let rest = &text[at + 1..];
        if let Some(name) = rest.strip_prefix('{') {
            return name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        }
        let after = rest.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
        rest.len() - after.len() >= 3
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
            && (at == 0 || text[..at].ends_with([' ', ':', '=', '(', '/']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dollar_alone_names_no_variable() {
        for text in ["${HOME}/bin", "./bin:$PATH", "${a:-b}", "Read($HOME/**)"] {
            assert!(names_a_variable(text), "{text}");
        }
        for text in ["pa$SWORD", "$5", "^a$", "$ABCdef", "${}"] {
            assert!(!names_a_variable(text), "{text}");
        }
    }
}
