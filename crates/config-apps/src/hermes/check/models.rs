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
    let mut report = |key: &str, finding: &dyn Fn(&Value) -> Option<Diagnostic>| {
        let value = settings.find(key).filter(|value| !value.is_null());
        let placed = |value: &Value| Some(finding(value)?.at(value.origin()));
        found.extend(value.and_then(placed).map(|it| it.with_path(KeyPath::dotted(key))));
    };
    for name in NOT_UNDER_MODEL {
        report(&format!("model.{name}"), &|_| {
            let finding = Diagnostic::warning(
                codes::MISPLACED_KEY,
                "this is read only at the top of the file",
            );
            Some(finding.with_help("remove its indentation"))
        });
    }
    report("model.provider", &|value| {
        let name = value.as_str()?.trim().to_lowercase();
        let own = settings.get("custom_providers").map_or(&[][..], Value::items);
        let is_defined = settings.get("providers").is_some_and(|all| all.get(&name).is_some())
            || own
                .iter()
                .filter_map(|it| it.get("name")?.as_str())
                .any(|it| it.eq_ignore_ascii_case(&name));
        let is_typo = |near: &&str| *near != name && near.len().abs_diff(name.len()) <= 1;
        let near = closest(&name, PROVIDERS).filter(is_typo).filter(|_| !is_defined)?;
        let finding =
            Diagnostic::warning(codes::INVALID_VALUE, "no provider of this name is known");
        Some(finding.with_help(Message::did_you_mean(near)))
    });
    found
}
