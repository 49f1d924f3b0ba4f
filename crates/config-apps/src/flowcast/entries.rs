//! The two maps of named entries, providers and agents.

use config_sources::message::{Message, closest};
use config_sources::tree::{Map, View};
use config_sources::{Cost, Diagnostic, Error, KeyPath, Severity, Value, map};

use super::{codes, javascript};

pub(super) const PROVIDERS: &str = "providers";

pub(super) const AGENTS: &str = "agents";

/// The layer that a repository controls.
pub(super) const PROJECT: &str = "project";

pub(super) fn key_of(stem: &str, name: &str) -> KeyPath {
    [stem, name].into_iter().collect()
}

/// The names that resolve in a map of providers or agents.
pub(super) fn names(entries: Option<&Value>) -> Vec<&str> {
    let all = entries.into_iter().flat_map(Value::entries);
    all.filter(|(_, entry)| javascript::is_truthy(entry)).map(|(name, _)| name).collect()
}

/// The way out of a name that is not among the `known` ones, which are called `plural`.
pub(super) fn choices(typed: &str, known: &[&str], plural: &str) -> Message {
    const MOST_LISTED: usize = 16;
    match closest(typed, known.iter().copied()) {
        Some(near) => Message::did_you_mean(near),
        None if known.is_empty() => format!("define it in ~/.flowcast/{plural}.json").into(),
        None if known.len() > MOST_LISTED => {
            format!("use one of the {} {plural}", known.len()).into()
        }
        None => format!("the {plural} are {}", known.join(", ")).into(),
    }
}

/// An error as a problem that does not stop anything yet.
pub(super) fn downgraded(error: &Error, severity: Severity) -> Diagnostic {
    let mut diagnostic = error.diagnostic().clone();
    diagnostic.severity = severity;
    diagnostic
}

/// The entries of a file's `root` as `{stem: entries}`. What is passed over goes to `notes`.
pub(super) fn wrapped(root: &Value, stem: &'static str, notes: &mut Vec<Diagnostic>) -> Value {
    const MOST_NOTED: usize = 20;
    let wrapper = javascript::set(root, stem);
    let siblings = wrapper.into_iter().flat_map(|_| root.entries());
    for (name, sibling) in siblings.filter(|(name, _)| *name != stem).take(MOST_NOTED) {
        if sibling.as_map().is_some() {
            let help = match name {
                PROVIDERS | AGENTS => format!("move it to a file of its own, such as {name}.json"),
                _ => format!("move it into {stem}"),
            };
            let message = format!("flowcast reads only {stem} from this file");
            let ignored = Diagnostic::warning(codes::IGNORED_KEY, message).with_help(help);
            let ignored = ignored.with_path([name].into_iter().collect()).with_cost(Cost::Key);
            notes.push(ignored.at(sibling.origin()));
        }
    }
    let written = wrapper.unwrap_or(root);
    let mut entries = written.clone();
    if !written.is_null() && written.as_map().is_none() {
        let message = format!("expected {stem} by name, found {}", written.kind());
        let help = format!("write a map of {stem}, each under its name");
        notes.push(
            Diagnostic::warning(codes::NOT_A_MAP, message).with_help(help).at(written.origin()),
        );
    }
    if !matches!(written.view(), View::Map(_)) {
        // JavaScript names a list's items by their positions.
        let items = written.items().iter().enumerate();
        entries.rewrite(items.map(|(at, item)| (at.to_string(), item)).collect::<Map>());
    }
    map! { stem => entries }.with_origin(root.origin())
}
