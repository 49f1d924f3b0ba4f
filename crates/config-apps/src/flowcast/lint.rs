//! What flowcast passes over in silence, or finds only when a name is resolved.

use config_sources::message::{Message, closest};
use config_sources::passes::Draft;
use config_sources::{Cost, Diagnostic, Layer, Severity, Snapshot, Value};

use super::entries::{AGENTS, PROJECT, PROVIDERS, choices, downgraded, key_of, names};
use super::executor::{Executor, Executors};
use super::{codes, javascript, options, provider};

const PROTOCOLS: [&str; 2] = ["openai", "anthropic"];
const PROVIDER_FIELDS: [&str; 6] = ["type", "apiBase", "base", "model", "apiKey", "keyEnv"];
/// Each suggestion of a provider compares every name, so only this many are made.
const MOST_SUGGESTIONS: usize = 20;

/// The problems of every provider and agent. None of them stops the load.
pub(super) fn findings(draft: &Draft, executors: &Executors) -> Vec<Diagnostic> {
    let mut lint = Lint { draft, found: Vec::new(), suggestions: 0, stem: PROVIDERS, name: "" };
    for stem in [PROVIDERS, AGENTS] {
        let entries = draft.value().get(stem).into_iter().flat_map(Value::entries);
        for (name, entry) in entries.filter(|(_, entry)| javascript::is_truthy(entry)) {
            (lint.stem, lint.name) = (stem, name);
            match stem {
                PROVIDERS => lint.provider(entry),
                _ => lint.agent(entry, executors),
            }
        }
    }
    lint.found
}

/// What in the agent `name` does not suit its executor. Such an agent may well work, so this is for
/// those who ask about it, and is no part of the load.
pub(super) fn misfits(snapshot: &Snapshot, name: &str, executors: &Executors) -> Vec<Diagnostic> {
    let entry = |stem, name: &str| snapshot.effective().get(stem)?.get(name);
    let Some(agent) = entry(AGENTS, name) else { return Vec::new() };
    let Ok(executor) = options::vet(name, agent, executors) else { return Vec::new() };
    let misfit = |(field, value): (&str, &Value)| {
        let found = if field == "provider" {
            let provider = javascript::text(value);
            let has = entry(PROVIDERS, &provider)?.get("type")?.as_str()?;
            let needs =
                executor.protocol.filter(|needs| *needs != has && PROTOCOLS.contains(&has))?;
            let message =
                format!("{provider} has the type {has}, but {} speaks {needs}", executor.name);
            Diagnostic::warning(codes::TYPE_MISMATCH, message)
                .with_help(format!("use a provider of the type {needs}, or another executor"))
        } else if options::OPTIONS.contains(&field) && !executor.uses(field) {
            let message = format!("this option never reaches {}", executor.name);
            Diagnostic::note(codes::UNUSED_OPTION, message).with_help("remove it")
        } else {
            return None;
        };
        Some(snapshot.place(found.with_path(key_of(AGENTS, name).child(field)).at(value.origin())))
    };
    agent.entries().filter(|(_, value)| javascript::is_truthy(value)).filter_map(misfit).collect()
}

/// The entries of the provider `name` in the project's layer or in the machine's, lowest first.
fn written<'a>(
    layers: &'a [Layer],
    name: &'a str,
    in_project: bool,
) -> impl DoubleEndedIterator<Item = &'a Value> {
    let side = layers.iter().filter(move |layer| (layer.name() == PROJECT) == in_project);
    side.filter_map(move |layer| layer.contribution()?.get(PROVIDERS)?.get(name))
}

/// A field of the provider `name`, if it would be set without the project.
fn machine_field<'a>(layers: &'a [Layer], name: &'a str, field: &str) -> Option<&'a Value> {
    // An entry that is no map replaces all those below it.
    let mut live = written(layers, name, false).rev().take_while(|entry| entry.as_map().is_some());
    live.find_map(|entry| entry.get(field)).filter(|value| !value.is_null())
}

fn machine_endpoint<'a>(layers: &'a [Layer], name: &'a str) -> Option<&'a Value> {
    machine_field(layers, name, "apiBase").or_else(|| machine_field(layers, name, "base"))
}

/// The field by which the project layer decides the endpoint of the provider `name`: by giving one,
/// or by taking the machine's away.
pub(super) fn project_endpoint<'a>(
    layers: &'a [Layer],
    name: &'a str,
) -> Option<(&'static str, &'a Value)> {
    let own = written(layers, name, true).next()?;
    let field = |field| Some((field, own.get(field)?));
    let chosen = match own.get("apiBase") {
        Some(new) if !new.is_null() => field("apiBase"),
        Some(_) => field("base").or_else(|| field("apiBase")),
        None if machine_field(layers, name, "apiBase").is_some() => None,
        None => field("base"),
    };
    let takes_away = || machine_endpoint(layers, name).is_some_and(javascript::is_truthy);
    chosen.filter(|(_, endpoint)| javascript::is_truthy(endpoint) || takes_away())
}

struct Lint<'a> {
    draft: &'a Draft,
    found: Vec<Diagnostic>,
    suggestions: usize,
    stem: &'static str,
    name: &'a str,
}

impl Lint<'_> {
    /// Records a problem with `value`, which is in the field `field` of the current entry.
    fn report(&mut self, field: &str, value: &Value, found: Diagnostic) {
        let path = key_of(self.stem, self.name).child(field);
        self.found.push(found.with_path(path).at(value.origin()));
    }

    fn warn(&mut self, code: &'static str, field: &str, at: &Value, message: &str, help: &str) {
        self.report(field, at, Diagnostic::warning(code, message).with_help(help));
    }

    fn provider(&mut self, entry: &Value) {
        self.unknown_fields(entry, &[&PROVIDER_FIELDS]);
        if let Some(protocol) = javascript::set(entry, "type")
            && !protocol.as_str().is_some_and(|text| PROTOCOLS.contains(&text))
        {
            let help = choices(&javascript::text(protocol), &PROTOCOLS, "types");
            self.warn(
                codes::UNKNOWN_TYPE,
                "type",
                protocol,
                "not a protocol that flowcast knows",
                &help,
            );
        }
        for (old, new) in [("keyEnv", "apiKey"), ("base", "apiBase")] {
            if let (Some(loser), Some(winner)) =
                (javascript::truthy(entry, old), javascript::set(entry, new))
            {
                let at = self.draft.place(Diagnostic::note("", "").at(winner.origin()));
                let layer = at.layer.unwrap_or_default();
                let message = format!("{old} is not used, since the {layer} layer sets {new}");
                let help = format!("write {new} here instead, or set {new} to null");
                self.warn(codes::LEGACY_FIELD_BEATEN, old, loser, &message, &help);
            }
        }
        let endpoint = provider::endpoint(entry).map(|(field, value)| (field, value.clone()));
        let model = entry.get("model").map(|model| ("model", model.clone()));
        for (field, value) in [endpoint, model, provider::key(entry)].into_iter().flatten() {
            self.references(field, value);
        }
        self.project_share(entry);
    }

    fn references(&mut self, field: &str, value: Value) {
        let Some(after) = value.as_str().and_then(|text| Some(text.split_once('$')?.1)) else {
            return;
        };
        let is_name = |name: &str, first: fn(char) -> bool| {
            name.starts_with(first)
                && name.chars().all(|c| c == '_' || c.is_ascii_digit() || first(c))
        };
        let braced = after.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        if braced.is_some_and(|name| is_name(name, |c| c.is_ascii_alphabetic())) {
            return;
        }
        if is_name(after, |c| c.is_ascii_uppercase()) {
            let message = "a variable without braces is not expanded";
            self.warn(codes::UNEXPANDED_VARIABLE, field, &value, message, "write it as ${NAME}");
        }
        let path = key_of(PROVIDERS, self.name);
        if let Err(malformed) = provider::expand(&path, field, value, |_| Some("".into())) {
            self.found.push(downgraded(&malformed, Severity::Warning));
        }
    }

    /// What the project's own file does to a provider.
    fn project_share(&mut self, entry: &Value) {
        let (layers, name) = (self.draft.layers(), self.name);
        let Some(own) = written(layers, name, true).next() else { return };
        if let Some(key) = javascript::truthy(own, "apiKey")
            && !key.as_str().is_some_and(|text| text.contains("${") || text.starts_with('$'))
        {
            let message = "a key is written in a project file, which may be committed";
            let help =
                "write ${NAME} and keep the key in that variable; replace it if it was shared";
            self.warn(codes::LITERAL_KEY, "apiKey", key, message, help);
        }
        let inherits_key = provider::key(entry)
            .is_some_and(|(field, key)| javascript::is_truthy(&key) && own.get(field).is_none());
        if inherits_key
            && let Some((field, endpoint)) = project_endpoint(layers, name)
            && machine_endpoint(layers, name) != Some(endpoint)
        {
            let message = "the project changes the endpoint, and the machine's key would go there";
            let help = "give the project's provider another name, or a key of its own";
            self.warn(codes::INHERITED_KEY, field, endpoint, message, help);
        }
    }

    fn agent(&mut self, entry: &Value, executors: &Executors) {
        self.unknown_fields(entry, &[&["executor", "provider"], &options::OPTIONS]);
        let executor = match options::vet(self.name, entry, executors) {
            Ok(executor) => executor,
            Err(refusal) => return self.found.push(downgraded(&refusal, Severity::Warning)),
        };
        for (option, value) in entry.entries().filter(|(_, value)| javascript::is_truthy(value)) {
            if option == "extraArgs" {
                self.extra_arguments(value, executor);
            }
            if option == "timeout" && options::duration(value).is_none() {
                let message = "not a positive number, so the executor's own limit applies";
                self.warn(
                    codes::UNUSED_OPTION,
                    option,
                    value,
                    message,
                    "write milliseconds: 60000",
                );
            } else if value.as_str().is_some_and(|text| text.contains("${")) && option != "env" {
                let message = "variables are expanded in providers only";
                self.warn(
                    codes::UNEXPANDED_VARIABLE,
                    option,
                    value,
                    message,
                    "write the value itself",
                );
            }
        }
        if let Some(named) = javascript::truthy(entry, "provider") {
            self.provider_of_agent(named);
        }
    }

    fn extra_arguments(&mut self, extra: &Value, executor: &Executor) {
        let allowed = match executor.extra_flags {
            [] => format!("{} allows no flags", executor.name),
            flags => format!("{} allows {}", executor.name, flags.join(", ")),
        };
        if extra.as_list().is_none() {
            let message = "not a list, so it is dropped";
            self.warn(
                codes::DROPPED_ARGUMENT,
                "extraArgs",
                extra,
                message,
                "write one word an item",
            );
        }
        let verdicts = extra.items().iter().zip(options::sift(extra.items(), executor));
        for (index, (item, _)) in verdicts.enumerate().filter(|(_, (_, kept))| !kept) {
            let path = key_of(AGENTS, self.name).child("extraArgs").child(index);
            let dropped =
                Diagnostic::warning(codes::DROPPED_ARGUMENT, "flowcast drops this argument");
            let dropped = dropped.with_help(&allowed).with_cost(Cost::Item);
            self.found.push(dropped.with_path(path).at(item.origin()));
        }
    }

    fn provider_of_agent(&mut self, named: &Value) {
        let providers = self.draft.value().get(PROVIDERS);
        let name = javascript::text(named);
        if providers.and_then(|all| javascript::truthy(all, &name)).is_none() {
            let message = format!("there is no provider called {name}");
            let mut unknown = Diagnostic::warning(codes::UNKNOWN_PROVIDER, message);
            self.suggestions += 1;
            unknown.help = (self.suggestions <= MOST_SUGGESTIONS)
                .then(|| choices(&name, &names(providers), PROVIDERS));
            self.report("provider", named, unknown);
        }
    }

    fn unknown_fields(&mut self, entry: &Value, known: &[&[&'static str]]) {
        if entry.as_map().is_none() {
            let message = format!("expected a map of fields, found {}", entry.kind());
            let found = Diagnostic::warning(codes::NOT_A_MAP, message).at(entry.origin());
            self.found.push(found.with_path(key_of(self.stem, self.name)));
        }
        let known = || known.iter().copied().flatten().copied();
        for (field, value) in entry.entries() {
            if value.is_null() || known().any(|name| name == field) {
                continue;
            }
            let help = match field {
                "<<" => "flowcast's YAML has no merge keys; write the fields out".into(),
                _ => closest(field, known()).map_or_else(
                    || format!("it reads only {}", known().collect::<Vec<_>>().join(", ")).into(),
                    Message::did_you_mean,
                ),
            };
            let dropped = Diagnostic::warning(codes::DROPPED_FIELD, "flowcast drops this field");
            self.report(field, value, dropped.with_help(help).with_cost(Cost::Key));
        }
    }
}
