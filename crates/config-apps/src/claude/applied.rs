//! The model, effort and advisor that a session would start with, and why.

use std::collections::HashSet;

use config_sources::explain::{Status, Step};
use config_sources::message::{Message, printable};
use config_sources::tree::Origin;
use config_sources::{Diagnostic, Host, KeyPath, Layer, Snapshot, Value, map, msg};

use super::codes;
use super::format::trim;
use super::releases::{Release, since};
use super::tables::{self, lookup};
use super::trust::policy_layer;

const LONG_CONTEXT: &str = "[1m]";
/// The known models whose full ids end in a date.
const DATED: [&str; 3] =
    ["claude-opus-4-5-20251101", "claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001"];

const EFFORT_VARIABLE: &str = "CLAUDE_CODE_EFFORT_LEVEL";

/// What a session would use, given an API key, the first-party provider and a fresh home.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied {
    /// The model's id.
    pub model: String,
    /// The level of effort, or `None` if none is sent.
    pub effort: Option<String>,
    /// The advisor's model, if `advisorModel` is set.
    pub advisor: Option<String>,
    model_steps: Vec<Step>,
    effort_step: Step,
}

impl Applied {
    pub(super) fn of(snapshot: &Snapshot, host: &Host) -> Self {
        let mut session = Session { snapshot, host, steps: Vec::new(), overruled: None };
        let model = session.model();
        let advisor = session.setting("advisorModel").map(|(name, _)| session.expand(name));
        let (effort, why, origin) = session.effort(&model);
        let shown =
            effort.map_or("no effort is sent".to_owned(), |level| format!("the effort is {level}"));
        Self {
            effort_step: session.located(format!("{shown}: {why}"), origin),
            effort: effort.map(str::to_owned),
            model,
            advisor,
            model_steps: session.steps,
        }
    }

    pub(super) fn to_value(&self) -> Value {
        map! { "model" => &self.model, "effort" => self.effort.as_ref(), "advisor" => self.advisor.as_ref() }
    }
}

pub(super) fn unknown(release: Release) -> String {
    format!("which model and effort a session would start with is not known for {}", release)
}

/// How the value of `key` bears on what is applied.
pub(super) fn consequences(
    release: Release,
    snapshot: &Snapshot,
    host: &Host,
    key: &KeyPath,
) -> Vec<Step> {
    let key = key.to_string();
    if !matches!(&*key, "model" | "env.ANTHROPIC_MODEL" | "effortLevel" | "advisorModel") {
        return Vec::new();
    }
    let said = |text| Step::new(Origin::UNKNOWN, text);
    match ((!release.has(since::POLICY_FAILS_CLOSED)).then(|| Applied::of(snapshot, host)), &*key) {
        (None, _) => vec![said(unknown(release))],
        (Some(applied), "effortLevel") => vec![applied.effort_step],
        (Some(applied), "advisorModel") => Vec::from_iter(
            applied.advisor.map(|id| said(format!("the advisor is {}", printable(&id)))),
        ),
        (Some(applied), _) => applied.model_steps,
    }
}

/// A warning for someone who asks about a `model` that would not be used.
pub(super) fn overruled(
    release: Release,
    snapshot: &Snapshot,
    host: &Host,
    key: &KeyPath,
) -> Option<Diagnostic> {
    let is_model = key.len() <= 1 && key.iter().all(|name| name.as_name() == "model");
    if !is_model
        || release.has(since::POLICY_FAILS_CLOSED)
        || snapshot.effective().get("model").is_none()
    {
        return None;
    }
    let mut session = Session { snapshot, host, steps: Vec::new(), overruled: None };
    let is_limited =
        snapshot.effective().get("availableModels").is_some() || session.policy_is_unusable();
    if !is_limited && session.variable("ANTHROPIC_MODEL").is_none() {
        return None;
    }
    let model = session.model();
    let (why, origin) = session.overruled?;
    let warning = Diagnostic::warning(
        codes::MODEL_OVERRULED,
        format!("a session would use {}: {why}", printable(&model)),
    )
    .with_help("change or remove what overrules it")
    .overruling();
    Some(snapshot.place(warning.with_path(KeyPath::dotted("model")).at(origin)))
}

/// A variable as a session sees it: the merged `env`'s, or else the process's.
pub(super) fn variable<'a>(
    snapshot: &'a Snapshot,
    host: &'a Host,
    name: &str,
) -> Option<(&'a str, Origin)> {
    match snapshot.effective().get("env").and_then(|env| env.get(name)) {
        Some(value) => Some((value.as_str()?, value.origin())),
        None => Some((host.var(name)?, Origin::UNKNOWN)),
    }
}

struct Session<'a> {
    snapshot: &'a Snapshot,
    host: &'a Host,
    steps: Vec<Step>,
    /// Why the `model` setting is not what is used, and the origin of the cause.
    overruled: Option<(Message, Origin)>,
}

impl<'a> Session<'a> {
    fn variable(&self, name: &str) -> Option<(&'a str, Origin)> {
        variable(self.snapshot, self.host, name).filter(|(text, _)| !text.is_empty())
    }

    fn setting(&self, key: &str) -> Option<(&'a str, Origin)> {
        let value = self.snapshot.effective().get(key)?;
        Some((value.as_str().filter(|text| !text.is_empty())?, value.origin()))
    }

    fn located(&self, text: impl Into<Message>, origin: Origin) -> Step {
        let text = text.into();
        let masked = self.snapshot.secrets().mask_text(&text);
        let mut step =
            Step::new(origin, if text == masked { text.clone() } else { (&masked).into() });
        step.location = self.snapshot.locate(origin);
        step
    }

    fn say(&mut self, text: impl Into<Message>, origin: Origin) {
        self.steps.push(self.located(text, origin));
    }

    fn overrule(&mut self, text: String, origin: Origin) {
        self.say(text.clone(), origin);
        self.overruled = self.steps.last().map(|step| (step.text.clone(), origin));
    }

    fn model(&mut self) -> String {
        let (variable, setting) = (self.variable("ANTHROPIC_MODEL"), self.setting("model"));
        if let Some((name, origin)) = variable {
            let text =
                format!("ANTHROPIC_MODEL chooses {}, over any model setting", printable(name));
            if setting.is_some() { self.overrule(text, origin) } else { self.say(text, origin) }
        }
        let chosen = variable.or(setting).and_then(|(name, _)| self.admit(name));
        let model = chosen.unwrap_or_else(|| self.default_model());
        let shown = printable(&model);
        if self
            .steps
            .last()
            .and_then(|step| step.text.argument("model"))
            .is_none_or(|said| *said != shown)
        {
            self.say(msg!("step.model", "the model is {model}", model = shown), Origin::UNKNOWN);
        }
        model
    }

    /// The id of the chosen model or of its substitute, or `None` if it is blocked.
    fn admit(&mut self, choice: &str) -> Option<String> {
        let (id, shown) = (self.expand(choice), printable(trim(choice)));
        if let Some((family, (_, origin))) =
            alias_family(choice).and_then(|f| Some((f, self.target(f)?)))
        {
            self.say(format!("{} says what {shown} stands for", target_variable(family)), origin);
        } else if id != trim(choice) {
            self.say(
                msg!("step.stands_for", "{name} stands for {model}", name = shown, model = id),
                Origin::UNKNOWN,
            );
        }
        if self.policy_is_unusable() {
            let text =
                "a policy file is unusable and no other is in force, so every choice is blocked";
            self.overrule(text.to_owned(), Origin::UNKNOWN);
            return None;
        }
        let Some(list) = self.snapshot.effective().get("availableModels") else { return Some(id) };
        let allowlist = Allowlist::new(list);
        // A retired name is judged as it is written, and only then remapped.
        if self.allows(&allowlist, if alias_family(choice).is_some() { &id } else { choice }) {
            return Some(id);
        }
        let newest = lookup(tables::MODEL_FAMILIES, &bare(choice)).and_then(|versions| {
            let dated =
                |id: &&'static str| DATED.into_iter().find(|full| extends(full, id)).unwrap_or(id);
            versions.iter().map(dated).find(|id| self.allows(&allowlist, id))
        });
        let instead =
            if newest.is_some() { "the newest version that it allows" } else { "the default" };
        self.overrule(
            format!("availableModels does not allow {}, so {instead} is used", printable(&id)),
            list.origin(),
        );
        newest.map(|version| format!("{version}{}", split_suffix(trim(choice)).1))
    }

    fn default_model(&mut self) -> String {
        let usual = match self.target("opus") {
            Some((id, _)) => format!("{}{LONG_CONTEXT}", split_suffix(id).0),
            None => tables::DEFAULT_MODEL.to_owned(),
        };
        self.say(
            msg!("step.default_model", "the default is {model}", model = printable(&usual)),
            self.target("opus").map_or(Origin::UNKNOWN, |t| t.1),
        );
        // With any policy, only policy can enforce its list.
        let policy = self.policy().and_then(Layer::contribution).filter(|policy| !policy.is_leaf());
        let settings = policy.unwrap_or(self.snapshot.effective());
        let enforced =
            settings.get("enforceAvailableModels").and_then(Value::as_bool) == Some(true);
        let Some(list) =
            settings.get("availableModels").filter(|_| enforced && !self.policy_is_unusable())
        else {
            return usual;
        };
        let allowlist = Allowlist::new(list);
        if self.allows(&allowlist, &usual) {
            return usual;
        }
        let mut seen = HashSet::new();
        let named = list
            .items()
            .iter()
            .filter(|entry| seen.insert(entry.as_str().map(bare)))
            .find_map(|entry| Some((self.known(&allowlist, entry.as_str()?)?, entry.origin())));
        let Some((id, origin)) = named else {
            let has_entries = !list.is_leaf();
            return if has_entries { tables::DEFAULT_MODEL.to_owned() } else { usual };
        };
        self.say(
            "enforceAvailableModels puts the first known model of the list in its place".to_owned(),
            origin,
        );
        id
    }

    /// The id that an entry of the allowlist names, if it names a known model.
    fn known(&self, allowlist: &Allowlist, entry: &str) -> Option<String> {
        let (name, suffix) = (bare(entry), split_suffix(trim(entry)).1);
        if alias_family(entry).is_some() {
            let built_in = lookup(tables::MODEL_ALIASES, &name).map(|id| format!("{id}{suffix}"));
            return [self.expand(entry)]
                .into_iter()
                .chain(built_in)
                .find(|id| self.allows(allowlist, id));
        }
        let id = if name.starts_with("claude-") { name } else { format!("claude-{name}") };
        let mut versions = tables::MODEL_FAMILIES.iter().flat_map(|family| family.1);
        versions.any(|version| extends(&id, version)).then(|| id + suffix)
    }

    fn allows(&self, allowlist: &Allowlist, id: &str) -> bool {
        let id = bare(id);
        allowlist.entries.iter().any(|entry| match lookup(tables::MODEL_FAMILIES, entry) {
            Some(_) => !allowlist.narrowed.contains(&&**entry) && id.contains(entry),
            None if alias_family(entry).is_some() => bare(&self.expand(entry)) == id,
            None => {
                extends(&id, entry)
                    || id.strip_prefix("claude-").is_some_and(|short| extends(short, entry))
            }
        })
    }

    /// The id that a name stands for.
    fn expand(&self, name: &str) -> String {
        let (written, suffix) = split_suffix(trim(name));
        let folded = bare(name);
        let family =
            alias_family(name).or(lookup(tables::REMAPPED_MODELS, &folded).map(|_| "opus"));
        let target = family.and_then(|family| self.target(family)).map(|(id, _)| id);
        let known =
            lookup(tables::MODEL_ALIASES, &folded).or(lookup(tables::REMAPPED_MODELS, &folded));
        match target.or(known.copied()) {
            Some(id) if suffix.is_empty() || folded == "best" => id.to_owned(),
            Some(id) => format!("{}{suffix}", split_suffix(id).0),
            None => format!("{written}{suffix}"),
        }
    }

    fn target(&self, family: &str) -> Option<(&'a str, Origin)> {
        self.variable(&target_variable(family))
    }

    fn policy(&self) -> Option<&'a Layer> {
        policy_layer(self.snapshot.layers())
    }

    fn policy_is_unusable(&self) -> bool {
        self.policy().is_some_and(|policy| {
            let is_admin =
                |tier: Option<&str>| tier.is_some_and(|tier| !matches!(tier, "parent" | "hkcu"));
            let broken = |part: &Layer| part.status() == Status::Invalid && is_admin(part.tier());
            !is_admin(policy.tier()) && policy.parts().iter().any(broken)
        })
    }

    /// The level, the reason for it, and the origin of that.
    fn effort(&self, model: &str) -> (Option<&'a str>, String, Origin) {
        let id = bare(model);
        let among = |models: &[&str]| models.iter().any(|listed| id.starts_with(listed));
        if among(tables::WITHOUT_EFFORT) {
            return (None, "this model takes none".to_owned(), Origin::UNKNOWN);
        }
        let word = |(text, origin): (&str, Origin)| {
            let words = ["low", "medium", "high", "xhigh", "max", "unset", "auto"];
            Some((words.into_iter().find(|word| word.eq_ignore_ascii_case(text))?, origin))
        };
        let ignores_setting = among(tables::IGNORES_EFFORT_LEVEL);
        let (level, why, origin) =
            match (self.variable(EFFORT_VARIABLE).and_then(word), self.setting("effortLevel")) {
                (Some(("unset" | "auto", origin)), _) if !ignores_setting => {
                    return (None, format!("{EFFORT_VARIABLE} says so"), origin);
                }
                (Some((level, origin)), _) if !matches!(level, "unset" | "auto") => {
                    (level, format!("{EFFORT_VARIABLE} says so"), origin)
                }
                (None, Some((level, origin))) if !ignores_setting => {
                    (level, "effortLevel says so".to_owned(), origin)
                }
                (_, setting) => {
                    let own = tables::DEFAULT_EFFORT_FOR.iter().find(|row| id.starts_with(row.0));
                    let why = if setting.is_some() {
                        "this model ignores effortLevel"
                    } else {
                        "the model's default"
                    };
                    (
                        own.map_or(tables::DEFAULT_EFFORT, |row| row.1),
                        why.to_owned(),
                        Origin::UNKNOWN,
                    )
                }
            };
        if level == "xhigh" && among(tables::WITHOUT_XHIGH)
            || level == "max" && among(tables::WITHOUT_MAX)
        {
            return (
                Some(tables::DEFAULT_EFFORT),
                format!("this model does not support {level}"),
                origin,
            );
        }
        (Some(level), why, origin)
    }
}

struct Allowlist {
    /// In lower case, without `[1m]`.
    entries: Vec<String>,
    /// The families of which some entry names a version.
    narrowed: Vec<&'static str>,
}

impl Allowlist {
    fn new(list: &Value) -> Self {
        let names = list.items().iter().filter_map(Value::as_str).map(bare);
        let entries: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        let has_version = |family: &&str| {
            entries
                .iter()
                .any(|entry| entry != family && entry.split('-').any(|word| word == *family))
        };
        Self {
            narrowed: tables::MODEL_FAMILIES.iter().map(|row| row.0).filter(has_version).collect(),
            entries,
        }
    }
}

/// A name, and `[1m]` if it ends in that in any case.
fn split_suffix(name: &str) -> (&str, &'static str) {
    match name.split_at_checked(name.len().saturating_sub(LONG_CONTEXT.len())) {
        Some((rest, end)) if end.eq_ignore_ascii_case(LONG_CONTEXT) => (trim(rest), LONG_CONTEXT),
        _ => (name, ""),
    }
}

/// A name as it is compared.
fn bare(name: &str) -> String {
    split_suffix(trim(name)).0.to_lowercase()
}

/// Whether `id` is `start`, or goes on from it after a `-`.
fn extends(id: &str, start: &str) -> bool {
    id.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

fn alias_family(name: &str) -> Option<&'static str> {
    let id = lookup(tables::MODEL_ALIASES, &bare(name))?;
    tables::MODEL_FAMILIES.iter().map(|row| row.0).find(|family| id.contains(family))
}

fn target_variable(family: &str) -> String {
    format!("ANTHROPIC_DEFAULT_{}_MODEL", family.to_ascii_uppercase())
}
