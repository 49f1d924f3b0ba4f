//! Files whose content looks as if it counted, and does not.

use config_sources::explain::Status;
use config_sources::{Diagnostic, KeyPath, Layer, Value};
use config_tool::check::Review;

use crate::claude::trust::policy_layer;
use crate::claude::{McpListing, codes};

/// How many of a displaced policy's keys are named.
const MAX_KEYS: usize = 5;

pub(super) fn review(review: &mut Review<'_>) {
    displaced_policy(review);
    let host = review.host();
    let servers = "move the servers to .mcp.json in the project's top folder, or add them with `claude mcp add`";
    let hooks = r#"move the hooks under "hooks" in settings.json"#;
    let mut folders = vec![host.home(), host.cwd()];
    folders.dedup();
    for folder in folders {
        for (name, help) in [("mcp.json", servers), (".mcp.json", servers), ("hooks.json", hooks)] {
            let file = folder.join(".claude").join(name);
            if host.exists(&file) {
                let finding = Diagnostic::warning(
                    codes::UNREAD_FILE,
                    "Claude Code does not look for this file",
                );
                review.report(finding.with_help(help).in_file(file));
            }
        }
    }
    for fault in McpListing::faults(host) {
        review.report(fault);
    }
}

/// Tiers do not add up, so whatever only a lower one sets is lost.
fn displaced_policy(review: &mut Review<'_>) {
    let Some(policy) = policy_layer(review.snapshot().layers()) else { return };
    let Some((tier, in_force)) = policy.tier().zip(policy.claims()) else { return };
    for part in policy.parts().iter().filter(|part| part.status() == Status::Displaced) {
        let lost = lost_keys(part, in_force);
        let Some((_, first)) = lost.first() else { continue };
        let names: Vec<_> = lost.iter().take(MAX_KEYS).map(|(key, _)| key.to_string()).collect();
        let more = if lost.len() > MAX_KEYS { " and more" } else { "" };
        let message = format!(
            "the {tier} tier is in force instead, so this policy loses {}{more}",
            names.join(", ")
        );
        let help = "tiers do not add up; put these in the tier that is in force, which `strata claude policy` shows";
        review.report(
            Diagnostic::warning(codes::DISPLACED_POLICY, message)
                .with_help(help)
                .at(first.origin()),
        );
    }
}

fn lost_keys<'a>(part: &'a Layer, in_force: &Value) -> Vec<(KeyPath, &'a Value)> {
    let mut keys = Vec::new();
    for (name, value) in
        part.value().into_iter().flat_map(Value::entries).filter(|(name, _)| !name.starts_with('$'))
    {
        let key = KeyPath::root().child(name);
        if value.as_map().is_none() {
            keys.push((key.clone(), value));
        }
        keys.extend(value.entries().map(|(inner, value)| (key.child(inner), value)));
    }
    let is_kept = |key: &KeyPath, value: &Value| match (in_force.at(key), value.as_list()) {
        (kept, Some(items)) => {
            let kept: std::collections::HashSet<_> =
                kept.map_or(&[][..], Value::items).iter().map(Value::to_json).collect();
            items.iter().all(|item| kept.contains(&item.to_json()))
        }
        // A value that the tier in force replaces is its decision.
        (kept, None) => kept.is_some(),
    };
    keys.retain(|(key, value)| !is_kept(key, value));
    keys
}
