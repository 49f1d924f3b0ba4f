//! The variables that overrule a key. `ANTHROPIC_MODEL` is part of choosing the model.

use config_sources::explain::Step;
use config_sources::tree::Origin;
use config_sources::{Diagnostic, Host, KeyPath, Snapshot, Value};

use self::Effect::{
    Chooses, Effort, IfOff, IfOn, Negated, OnUnlessZero, Replaces, Same, SwitchesOff,
};
use super::{effort, step, variable};
use crate::claude::codes;
use crate::claude::policy::is_on;
use crate::claude::tables::Literal::{self, Bool, Text};

/// Each key, a variable, and what that does to it.
const OVERRULES: &[(&str, &str, Effect)] = &[
    ("effortLevel", effort::VARIABLE, Effort),
    ("alwaysThinkingEnabled", "MAX_THINKING_TOKENS", OnUnlessZero),
    ("autoCompactWindow", "CLAUDE_CODE_AUTO_COMPACT_WINDOW", Replaces),
    ("askUserQuestionTimeout", "CLAUDE_AFK_TIMEOUT_MS", Replaces),
    ("dialogExpiry", "CLAUDE_CODE_USER_DIALOG_TIMEOUT_MS", Replaces),
    ("processWrapper", "CLAUDE_CODE_PROCESS_WRAPPER", Replaces),
    ("axScreenReader", "CLAUDE_AX_SCREEN_READER", Same),
    ("promptSuggestionEnabled", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", Same),
    ("awaySummaryEnabled", "CLAUDE_CODE_ENABLE_AWAY_SUMMARY", Same),
    ("tui", "CLAUDE_CODE_NO_FLICKER", Chooses("fullscreen", "default")),
    ("tui", "CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN", IfOn(Text("default"))),
    ("autoMemoryEnabled", "CLAUDE_CODE_DISABLE_AUTO_MEMORY", Negated),
    ("includeGitInstructions", "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS", Negated),
    ("advisorModel", "CLAUDE_CODE_DISABLE_ADVISOR_TOOL", SwitchesOff),
    ("feedbackSurveyRate", "CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY", SwitchesOff),
    ("fastMode", "CLAUDE_CODE_DISABLE_FAST_MODE", IfOn(Bool(false))),
    ("autoCompactEnabled", "DISABLE_AUTO_COMPACT", IfOn(Bool(false))),
    ("fileCheckpointingEnabled", "CLAUDE_CODE_DISABLE_FILE_CHECKPOINTING", IfOn(Bool(false))),
    ("enableWorkflows", "CLAUDE_CODE_DISABLE_WORKFLOWS", IfOn(Bool(false))),
    ("disableWorkflows", "CLAUDE_CODE_DISABLE_WORKFLOWS", IfOn(Bool(true))),
    ("disableBundledSkills", "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", IfOn(Bool(true))),
    ("disableAgentView", "CLAUDE_CODE_DISABLE_AGENT_VIEW", IfOn(Bool(true))),
    ("disableArtifact", "CLAUDE_CODE_DISABLE_ARTIFACT", IfOn(Bool(true))),
    ("disableClaudeAiConnectors", "ENABLE_CLAUDEAI_MCP_SERVERS", IfOff(Bool(true))),
];

#[derive(Clone, Copy)]
enum Effect {
    /// Its text takes the place of the value.
    Replaces,
    /// Likewise, if it names a level of effort.
    Effort,
    /// It is a number, and only 0 makes the key false.
    OnUnlessZero,
    /// It is the key's switch, both ways.
    Same,
    /// Likewise, but on means false.
    Negated,
    /// The values for on and for off.
    Chooses(&'static str, &'static str),
    IfOn(Literal),
    IfOff(Literal),
    /// If it is on, the feature is off whatever the key names.
    SwitchesOff,
}

impl Effect {
    /// What the key amounts to while the variable is `text`, and that in words, if it has an effect.
    fn of(self, text: &str) -> Option<(Value, String)> {
        let text = text.trim();
        let is_off = ["0", "false", "no", "off"].iter().any(|off| off.eq_ignore_ascii_case(text));
        let switch = if is_on(Some(text)) { Some(true) } else { is_off.then_some(false) };
        let value = match (self, switch) {
            // The text is not shown, since a command can hold secrets.
            (Replaces, _) if !text.is_empty() => {
                let value = text.parse::<i64>().map_or(text.into(), Value::from);
                return Some((value, "takes its place".to_owned()));
            }
            (SwitchesOff, Some(true)) => return Some((0.into(), "switches this off".to_owned())),
            (Effort, _) => effort::asked_for(text)?.unwrap_or("auto").into(),
            (OnUnlessZero, _) => (text.parse::<u64>().ok()? > 0).into(),
            (Same, Some(on)) => on.into(),
            (Negated, Some(on)) => (!on).into(),
            (Chooses(word, _), Some(true)) | (Chooses(_, word), Some(false)) => word.into(),
            (IfOn(value), Some(true)) | (IfOff(value), Some(false)) => Value::from(&value),
            _ => return None,
        };
        let words = format!("makes it {}", value.to_json());
        Some((value, words))
    }
}

/// A variable that is in force.
struct Overrule {
    key: &'static str,
    value: Value,
    /// Which variable does what.
    text: String,
    /// Its place in `env`, if it is not the process's.
    origin: Origin,
}

fn in_force(snapshot: &Snapshot, host: &Host, is_asked: impl Fn(&str) -> bool) -> Vec<Overrule> {
    let asked = OVERRULES.iter().filter(|row| is_asked(row.0));
    let found = asked.filter_map(|&(key, name, effect)| {
        let (text, origin) = variable(snapshot.obeyed(), host, name)?;
        let (value, words) = effect.of(text)?;
        let place = if origin == Origin::UNKNOWN { "the environment" } else { "env" };
        Some(Overrule { key, value, text: format!("{name} in {place} {words}"), origin })
    });
    found.collect()
}

/// A step for each variable that decides `key`, whether or not a layer sets it.
pub(super) fn steps(snapshot: &Snapshot, host: &Host, key: &str) -> Vec<Step> {
    let found = in_force(snapshot, host, |name| name == key).into_iter();
    found.map(|overrule| step(snapshot, overrule.text.into(), overrule.origin)).collect()
}

/// A warning for each variable that contradicts a setting.
pub(super) fn warnings(
    snapshot: &Snapshot,
    host: &Host,
    is_asked: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let is_set = |key: &str| is_asked(key) && snapshot.effective().get(key).is_some();
    for Overrule { key, value, text, origin } in in_force(snapshot, host, is_set) {
        let Some(setting) = snapshot.obeyed().get(key).filter(|set| **set != value) else {
            continue;
        };
        let warning = Diagnostic::warning(
            codes::VARIABLE_OVERRULES,
            format!("this setting is not used: {text}"),
        )
        .with_help("unset the variable, or remove the setting")
        .with_path(KeyPath::dotted(key))
        .overruling();
        let origin = if origin == Origin::UNKNOWN { setting.origin() } else { origin };
        warnings.push(snapshot.place(warning.at(origin)));
    }
    warnings
}
