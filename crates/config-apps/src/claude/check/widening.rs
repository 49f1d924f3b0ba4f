//! Which fixes could let Claude Code do more. Whatever is not plainly harmless counts.

use std::collections::HashSet;

use config_sources::Value;
use config_sources::tree::Change;

use crate::claude::schema::SETTINGS;

/// The top-level keys that grant nothing and run nothing.
const HARMLESS: &[&str] = &[
    "$schema",
    "advisorModel",
    "agentPushNotifEnabled",
    "alwaysThinkingEnabled",
    "attribution",
    "autoCompactEnabled",
    "autoCompactWindow",
    "autoScrollEnabled",
    "autoUpdatesChannel",
    "awaySummaryEnabled",
    "breakReminder",
    "cleanupPeriodDays",
    "companyAnnouncements",
    "defaultView",
    "editorMode",
    "effortLevel",
    "emojiCompletionEnabled",
    "fallbackModel",
    "fastMode",
    "fastModePerSessionOptIn",
    "feedbackSurveyRate",
    "includeCoAuthoredBy",
    "includeGitInstructions",
    "inputNeededNotifEnabled",
    "language",
    "model",
    "outputStyle",
    "preferredNotifChannel",
    "prefersReducedMotion",
    "promptSuggestionEnabled",
    "quietHours",
    "showClearContextOnPlanAccept",
    "showMessageTimestamps",
    "showThinkingSummaries",
    "showTurnDuration",
    "spinnerTipsEnabled",
    "spinnerVerbs",
    "syntaxHighlightingDisabled",
    "teammateMode",
    "terminalProgressBarEnabled",
    "terminalTitleFromRename",
    "theme",
    "timeFormat",
    "timeZone",
    "todoFeatureEnabled",
    "tui",
    "verbose",
    "viewMode",
    "voice",
    "voiceEnabled",
];

/// The lists in which one more item only restricts.
const RESTRICTING: &[&str] = &[
    "permissions.deny",
    "permissions.ask",
    "deniedMcpServers",
    "disabledMcpjsonServers",
    "sandbox.network.deniedDomains",
    "sandbox.filesystem.denyRead",
    "sandbox.filesystem.denyWrite",
];

/// Whether a file that contributes `after` could permit something that `before` did not.
pub(super) fn widens(before: &Value, after: &Value) -> bool {
    let known = |name: &str| SETTINGS.iter().any(|it| it.field(name).is_some());
    before.diff(after).iter().any(|change| {
        let top = change.path.first().map(|top| top.as_name()).unwrap_or_default();
        // A key that no known release has may mean something in the one that is installed.
        if !known(&top) {
            return change.after.is_some();
        }
        !HARMLESS.contains(&&*top) && !restricts(change)
    })
}

fn restricts(change: &Change) -> bool {
    let is_known = SETTINGS.iter().any(|settings| {
        let parent = settings.at(change.path.parent());
        let name = change.path.last().map(|last| last.as_name()).unwrap_or_default();
        parent.is_some_and(|parent| parent.fields().is_empty() || parent.field(&name).is_some())
    });
    let Some(after) = &change.after else { return !is_known };
    if RESTRICTING.contains(&change.path.to_string().as_str()) {
        let kept: HashSet<_> = after.items().iter().map(Value::to_json).collect();
        let mut old = change.before.iter().flat_map(Value::items);
        let negates =
            after.items().iter().filter_map(Value::as_str).any(|rule| rule.contains("(!"));
        return !negates && old.all(|item| kept.contains(&item.to_json()));
    }
    let is_empty_map = after.as_map().is_some_and(|map| map.is_empty());
    !is_known
        || after.as_str() == Some("disable") && change.path[0].as_name() != "env"
        || is_empty_map && change.before.is_none()
}
