//! What flowcast keeps of an agent's entry, and what it refuses there.

use std::time::Duration;

use config_sources::tree::Map;
use config_sources::{Diagnostic, Error, Value};

use super::entries::{AGENTS, choices, key_of};
use super::executor::{Executor, Executors};
use super::{codes, javascript};

/// The fields of an agent that become its options.
pub(super) const OPTIONS: [&str; 9] = [
    "cwd",
    "timeout",
    "model",
    "maxSteps",
    "allowTools",
    "extraArgs",
    "transcriptOut",
    "pricingFile",
    "files",
];

/// The executor of the agent `name`, once its entry has passed every check that needs no provider.
pub(super) fn vet<'a>(
    name: &str,
    entry: &Value,
    executors: &'a Executors,
) -> Result<&'a Executor, Error> {
    let fault =
        |code, field: &str, at: &Value, message: String, help: config_sources::message::Message| {
            let fault = Diagnostic::error(code, message).with_help(help).at(at.origin());
            Error::from(fault.with_path(key_of(AGENTS, name).child(field)))
        };
    let Some(named) = javascript::truthy(entry, "executor") else {
        let message = format!("the agent {name} has no executor");
        let help = format!("add one of {}", executors.names().join(", "));
        return Err(fault(codes::MISSING_EXECUTOR, "executor", entry, message, help.into()));
    };
    let Some(executor) = named.as_str().and_then(|named| executors.find(named)) else {
        let typed = javascript::text(named);
        let help = choices(&typed, &executors.names(), "executors");
        let message = format!("there is no executor called {typed}");
        return Err(fault(codes::UNKNOWN_EXECUTOR, "executor", named, message, help));
    };
    let single = ["transcriptOut", "pricingFile"]
        .into_iter()
        .filter_map(|field| Some((field, javascript::set(entry, field)?)));
    let files = entry.get("files").map(Value::items).unwrap_or_default();
    let files = files.iter().filter(|item| item.as_str().is_some()).map(|item| ("files", item));
    for (field, path) in single.chain(files) {
        let text = javascript::text(path);
        if leaves_the_folder(&text) {
            let message = format!("{text} is outside the working folder of the agent {name}");
            let help = "use a relative path that does not start with ..".to_owned();
            return Err(fault(codes::UNSAFE_PATH, field, path, message, help.into()));
        }
    }
    match javascript::truthy(entry, "provider") {
        Some(provider) if !executor.accepts_provider() => {
            let message = format!(
                "the agent {name} cannot have a provider: {} brings its own; remove provider and \
                 choose with model",
                executor.name
            );
            let help = "a provider from a lower layer is switched off by \"provider\": null";
            Err(fault(codes::PROVIDER_LOCKED, "provider", provider, message, help.into()))
        }
        _ => Ok(executor),
    }
}

/// The options of an entry, unexpanded.
pub(super) fn of(entry: &Value, executor: &Executor) -> Map {
    let kept = entry.entries().filter(|(name, _)| OPTIONS.contains(name));
    let mut options: Map = kept.collect();
    if let Some(extra) = options.get_mut("extraArgs").filter(|extra| javascript::is_truthy(extra)) {
        let verdicts = sift(extra.items(), executor);
        let kept = extra.items().iter().zip(verdicts).filter(|(_, kept)| *kept);
        extra.rewrite(kept.map(|(item, _)| item).collect::<Value>());
    }
    options
}

/// For each item of `extraArgs`, whether it stays.
pub(super) fn sift(items: &[Value], executor: &Executor) -> Vec<bool> {
    let mut verdicts = Vec::with_capacity(items.len());
    while let Some(item) = items.get(verdicts.len()) {
        let word = item.as_str().unwrap_or_default();
        let (flag, attached) = word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)));
        if !executor.extra_flags.contains(&flag) {
            verdicts.push(false);
            continue;
        }
        let next = items.get(verdicts.len() + 1).filter(|_| attached.is_none());
        let next = next.map(javascript::text).filter(|next| !next.starts_with("--"));
        let escapes =
            flag == "--workspace" && attached.or(next.as_deref()).is_some_and(leaves_the_folder);
        verdicts.extend(std::iter::repeat_n(!escapes, 1 + usize::from(next.is_some())));
    }
    verdicts
}

/// Whether `path` is absolute or, normalised as text, starts with `..`. As in flowcast 0.7.2, that
/// holds for a first name such as `..cache` too.
fn leaves_the_folder(path: &str) -> bool {
    let mut names = Vec::new();
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name != ".." {
            names.push(name);
        } else if names.pop().is_none() {
            return true;
        }
    }
    path.starts_with('/') || names.first().is_some_and(|first| first.starts_with(".."))
}

/// A positive number of milliseconds, which may be written as text.
pub(super) fn duration(value: &Value) -> Option<Duration> {
    let millis = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (millis > 0.0).then(|| Duration::try_from_secs_f64(millis / 1000.0).unwrap_or(Duration::MAX))
}

#[cfg(test)]
mod tests {
    use config_sources::Json;

    use super::*;

    #[test]
    fn a_path_is_judged_as_text() {
        for safe in ["", ".", "a/../b", "a/..", "a/..b", "./a//b", "~/a"] {
            assert!(!leaves_the_folder(safe), "{safe}");
        }
        for outside in ["/a", "..", "./../a", "a/../../a", "..cache", "a/../..b"] {
            assert!(leaves_the_folder(outside), "{outside}");
        }
    }

    #[test]
    fn extra_arguments_keep_allowed_flags_and_their_values() {
        let executors = Executors::with(Vec::new());
        for (written, kept) in [
            (r#"["--max-steps",3,4,null]"#, r#"["--max-steps",3]"#),
            (r#"["--model","--other","x","--model"]"#, r#"["--model","--model"]"#),
            (r#"["--model","-m","--model=a=b","c"]"#, r#"["--model","-m","--model=a=b"]"#),
            (r#"["--workspace=/","--workspace","/","--workspace","a"]"#, r#"["--workspace","a"]"#),
            (r#""--model""#, "[]"),
            ("false", "false"),
        ] {
            let entry = Json::new().value(&format!(r#"{{"extraArgs":{written}}}"#)).unwrap();
            let options = of(&entry, executors.find("recursive").unwrap());
            assert_eq!(options.get("extraArgs").unwrap().to_json(), kept);
        }
    }
}
