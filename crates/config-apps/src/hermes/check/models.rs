//! Mistakes in choosing a model and its provider.

use config_sources::message::{Message, closest};
use config_sources::{Diagnostic, KeyPath, Value};

use crate::hermes::codes;

/// Hermes has more providers, and plugins add to them, so only a near miss of these is reported.
const PROVIDERS: [&str; 8] = [
    "anthropic",
    "bedrock",
    "copilot",
    "deepseek",
    "gemini",
    "huggingface",
    "openai-codex",
    "openrouter",
];

/// Keys of the top of the file that people put under `model`.
const NOT_UNDER_MODEL: [&str; 7] = [
    "auxiliary",
    "custom_providers",
    "fallback_model",
    "fallback_providers",
    "model_aliases",
    "providers",
    "toolsets",
];

pub(super) fn findings(settings: &Value) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (name, value) in settings.get("model").into_iter().flat_map(Value::entries) {
        let finding = if NOT_UNDER_MODEL.contains(&name) && !value.is_null() {
            Diagnostic::warning(codes::MISPLACED_KEY, "this is read only at the top of the file")
                .with_help("remove its indentation")
        } else if name == "provider"
            && let Some(meant) = meant_provider(value, settings)
        {
            Diagnostic::warning(codes::INVALID_VALUE, "no provider of this name is known")
                .with_help(Message::did_you_mean(meant))
        } else {
            continue;
        };
        found.push(finding.with_path(KeyPath::from_iter(["model", name])).at(value.origin()));
    }
    found
}

/// The provider of which `value` is a typo, unless the settings define one of that name.
fn meant_provider(value: &Value, settings: &Value) -> Option<&'static str> {
    let name = value.as_str()?.trim().to_lowercase();
    let custom = settings.get("custom_providers").map_or(&[][..], Value::items);
    let mut custom_names = custom.iter().filter_map(|it| it.get("name")?.as_str());
    if settings.get("providers").is_some_and(|all| all.get(&name).is_some())
        || custom_names.any(|it| it.eq_ignore_ascii_case(&name))
    {
        return None;
    }
    closest(&name, PROVIDERS).filter(|near| *near != name && near.len().abs_diff(name.len()) <= 1)
}
