//! What each version of `config.yaml` changes.

use std::path::Path;

use config_sources::edit::Migration;
use config_sources::host::MAX_FILE_BYTES;
use config_sources::tree::Map;
use config_sources::{Format, Host, KeyPath, Migrations, Value, Yaml};

use crate::hermes::catalog::lists::LOCAL_STT_MODELS;
use crate::hermes::values::truthy;

/// The key of a file's version.
pub(crate) const VERSION_KEY: &str = "_config_version";

/// Variables that a version blanks in `.env`.
pub(crate) const RETIRED_VARIABLES: [(u32, &str); 3] =
    [(9, "ANTHROPIC_TOKEN"), (13, "LLM_MODEL"), (13, "OPENAI_MODEL")];

/// The version that brings the curator, and the folders that it adds to the home.
pub(crate) const CURATOR: (u32, &[&str]) = (23, &["logs/curator"]);

/// Every step. `variable` gives one that is set and not empty.
pub(crate) fn steps<'a>(
    host: &'a Host,
    home: &'a Path,
    variable: &'a dyn Fn(&str) -> Option<String>,
) -> Migrations<'a> {
    Migrations::new(KeyPath::dotted(VERSION_KEY))
        .step(4, |file| fill(file, "display.tool_progress", tool_progress(variable)))
        .step(5, |file| {
            if let Some(zone) = variable("HERMES_TIMEZONE") {
                fill(file, "timezone", zone.trim());
            }
        })
        .step(12, custom_providers)
        .step(14, speech_model)
        .step(15, |file| fill(file, "display.interim_assistant_messages", true))
        .step(16, progress_by_platform)
        .step(17, summary_model)
        .step(21, |file| enable_plugins(file, host, home))
        .step(25, |file| {
            if file.get("model_catalog.ttl_hours").and_then(Value::as_f64) == Some(24.0) {
                file.set("model_catalog.ttl_hours", 1);
            }
        })
        .step(29, |file| {
            for section in ["memory", "skills"] {
                if let Some(mode) = file.take(&format!("{section}.write_mode")) {
                    let approval =
                        Value::from(is_word(&mode, "approve")).with_origin(mode.origin());
                    file.set(&format!("{section}.write_approval"), approval);
                }
            }
        })
        .step(31, |file| {
            if file.get("agent.verify_on_stop").is_none_or(|v| v.is_null() || is_word(v, "auto")) {
                file.set("agent.verify_on_stop", false);
            }
        })
        .step(32, |file| {
            if file.get("agent.verify_on_stop").and_then(Value::as_bool) == Some(true) {
                file.set("agent.verify_on_stop", false);
            }
        })
        .step(33, concurrent_children)
}

/// Sets a key that is absent.
fn fill(file: &mut Migration, key: &str, value: impl Into<Value>) {
    fill_at(file, KeyPath::dotted(key), value);
}

fn fill_at(file: &mut Migration, key: KeyPath, value: impl Into<Value>) {
    if file.settings().at(&key).is_none() {
        file.set_at(key, value);
    }
}

fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
}

fn tool_progress(variable: &dyn Fn(&str) -> Option<String>) -> &'static str {
    let among = |name, words: [&'static str; 3]| {
        let value = variable(name)?;
        words.into_iter().find(|word| word.eq_ignore_ascii_case(&value))
    };
    match among("HERMES_TOOL_PROGRESS", ["false", "0", "no"]) {
        Some(_) => "off",
        None => among("HERMES_TOOL_PROGRESS_MODE", ["new", "all", "verbose"]).unwrap_or("all"),
    }
}

/// Every field is kept, where Hermes would drop those that it does not know.
fn custom_providers(file: &mut Migration) {
    let entries = file.get("custom_providers").cloned().unwrap_or_default();
    let movable: Vec<_> =
        entries.items().iter().filter_map(|entry| Some((entry, address(entry)?))).collect();
    if !movable.is_empty() {
        file.take("custom_providers");
    }
    for (moved, (entry, url)) in movable.into_iter().enumerate() {
        let mut provider = Map::from_iter([("api", url.clone())]);
        for (field, value) in entry.entries() {
            let value = &trimmed(value);
            match field {
                "base_url" | "url" | "api" => {}
                "name" | "api_key" | "model" | "api_mode" if !truthy(value) => {}
                "api_key" if matches!(value.as_str(), Some("no-key" | "no-key-required")) => {}
                "model" => provider.extend([("default_model", value)]),
                "api_mode" => provider.extend([("transport", value)]),
                _ => provider.extend([(field, value)]),
            }
        }
        let name = entry.get("name").and_then(Value::as_str).unwrap_or_default();
        let stem = slug(name).unwrap_or_else(|| host_slug(url.as_str().unwrap_or_default()));
        let names = [stem.clone()].into_iter().chain((moved..).map(|n| format!("{stem}-{n}")));
        let mut keys = names.map(|name| KeyPath::dotted("providers").child(name));
        let free = keys.find(|key| file.settings().at(key).is_none()).expect("the names never end");
        file.set_at(free, provider);
    }
}

/// The first of an entry's addresses that is a URL or, if none is, the first that is filled in.
fn address(entry: &Value) -> Option<Value> {
    let filled = || {
        ["base_url", "url", "api"]
            .into_iter()
            .filter_map(|name| Some(trimmed(entry.get(name)?)).filter(truthy))
    };
    let is_url = |address: &Value| {
        address.as_str().is_some_and(|text| text.contains("://") || text.contains('{'))
    };
    filled().find(is_url).or_else(|| filled().next())
}

fn trimmed(value: &Value) -> Value {
    value
        .as_str()
        .map_or_else(|| value.clone(), |text| Value::from(text.trim()).with_origin(value.origin()))
}

fn slug(name: &str) -> Option<String> {
    let name = name.trim().to_lowercase().replace(['(', ')'], "");
    let words: Vec<_> = name.split([' ', '-']).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join("-"))
}

fn host_slug(url: &str) -> String {
    let authority = url.split_once("//").and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
    let host = authority.unwrap_or_default().rsplit('@').next().unwrap_or_default();
    let host = match host.strip_prefix('[') {
        Some(address) => address.split(']').next(),
        None => host.split(':').next(),
    };
    host.filter(|host| !host.is_empty()).unwrap_or("endpoint").to_lowercase().replace('.', "-")
}

fn speech_model(file: &mut Migration) {
    let Some(model) = file.take("stt.model") else { return };
    let provider = match file.get("stt.provider").and_then(Value::as_str) {
        None | Some("local" | "local_command") => {
            model.as_str().filter(|name| LOCAL_STT_MODELS.contains(name)).map(|_| "local")
        }
        other => other,
    };
    if let Some(key) = provider.map(|provider| KeyPath::from_iter(["stt", provider, "model"])) {
        fill_at(file, key, model);
    }
}

fn progress_by_platform(file: &mut Migration) {
    let overrides = file.get("display.tool_progress_overrides").cloned().unwrap_or_default();
    for (platform, mode) in overrides.entries() {
        fill_at(
            file,
            KeyPath::from_iter(["display", "platforms", platform, "tool_progress"]),
            mode,
        );
    }
}

fn summary_model(file: &mut Migration) {
    for field in ["model", "provider", "base_url"] {
        let is_chosen =
            |value: &Value| truthy(value) && (field != "provider" || !is_word(value, "auto"));
        let old = file
            .take(&format!("compression.summary_{field}"))
            .as_ref()
            .map(trimmed)
            .filter(is_chosen);
        let key = format!("auxiliary.compression.{field}");
        if let Some(old) = old.filter(|_| !file.get(&key).is_some_and(is_chosen)) {
            file.set(&key, old);
        }
    }
}

/// Plugins became opt-in, so those that are installed are listed.
fn enable_plugins(file: &mut Migration, host: &Host, home: &Path) {
    let folders = host.list(&home.join("plugins")).unwrap_or_default();
    let disabled = file.get("plugins.disabled").cloned().unwrap_or_default();
    let names = folders.iter().filter_map(|folder| plugin_name(host, folder));
    let enabled: Value = names.filter(|name| !disabled.items().contains(name)).collect();
    fill(file, "plugins.enabled", enabled);
}

fn plugin_name(host: &Host, folder: &Path) -> Option<Value> {
    let mut manifests = ["plugin.yaml", "plugin.yml"].into_iter().map(|name| folder.join(name));
    let manifest = manifests.find(|manifest| host.exists(manifest))?;
    let document = host.read(&manifest, MAX_FILE_BYTES).ok().flatten();
    let fields = document.and_then(|document| Yaml::v1_1().parse(&document, &mut Vec::new()).ok());
    let name = fields.and_then(|fields| fields.get("name").cloned()).filter(truthy);
    name.or_else(|| Some((&*folder.file_name()?.to_string_lossy()).into()))
}

fn concurrent_children(file: &mut Migration) {
    const KEY: &str = "delegation.max_concurrent_children";
    let count = |value: &Value| {
        value.as_f64().map(|number| number as i64).or_else(|| value.as_str()?.trim().parse().ok())
    };
    let old = file.take("delegation.max_async_children").as_ref().and_then(count);
    let floor = file.get(KEY).and_then(count).unwrap_or(3).max(3);
    if let Some(old) = old.filter(|old| *old > floor) {
        file.set(KEY, old);
    }
}

#[cfg(test)]
mod tests {
    use config_sources::Document;

    use super::*;

    #[track_caller]
    fn check(version: u32, before: &str, after: &str) {
        let parse =
            |text| Yaml::v1_1().parse(&Document::from_text("", text), &mut Vec::new()).unwrap();
        let mut settings = parse(before);
        settings.set(&KeyPath::dotted(VERSION_KEY), (version - 1).into());
        let host = Host::rooted("/nowhere");
        let migration = steps(&host, host.home(), &|_| None).run(&settings, version).unwrap();
        let mut result = migration.settings().clone();
        result.remove(&KeyPath::dotted(VERSION_KEY));
        assert!(result == parse(after), "{}", result.to_json());
    }

    #[test]
    fn custom_providers_get_free_names_and_keep_other_fields() {
        check(
            12,
            "providers: {lab: {}, lab-1: {}}
custom_providers:
- {base_url: 'https://u:p@LLM.example:81/v1', api_key: k, api_mode: chat, name: ''}
- {name: ' Lab ', url: u, context_length: 9}
- {name: nowhere}",
            "providers:
  lab: {}
  lab-1: {}
  llm-example: {api: 'https://u:p@LLM.example:81/v1', api_key: k, transport: chat}
  lab-2: {api: u, name: Lab, context_length: 9}",
        );
        check(12, "custom_providers: [{name: a}]", "custom_providers: [{name: a}]");
    }

    #[test]
    fn a_speech_model_goes_only_where_it_fits() {
        check(14, "stt: {model: whisper-1}", "stt: {}");
        check(14, "stt: {model: w, provider: a.b}", "stt: {provider: a.b, a.b: {model: w}}");
        check(14, "stt: {model: tiny, local: {model: base}}", "stt: {local: {model: base}}");
    }

    #[test]
    fn what_the_user_chose_is_not_overwritten() {
        check(4, "display: {tool_progress: new}", "display: {tool_progress: new}");
        check(
            17,
            "compression: {summary_model: a, summary_provider: b}\nauxiliary: {compression: {model: c, provider: auto}}",
            "compression: {}\nauxiliary: {compression: {model: c, provider: b}}",
        );
        check(25, "model_catalog: {ttl_hours: 12}", "model_catalog: {ttl_hours: 12}");
        check(31, "agent: {verify_on_stop: true}", "agent: {verify_on_stop: true}");
        check(
            33,
            "delegation: {max_async_children: 5, max_concurrent_children: 6}",
            "delegation: {max_concurrent_children: 6}",
        );
    }
}
