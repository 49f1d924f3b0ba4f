//! Which model a session gets, and which advisor.

use std::collections::HashSet;

use config_sources::explain::Status;
use config_sources::message::{Message, printable};
use config_sources::tree::Origin;
use config_sources::{Diagnostic, KeyPath, Layer, Value, msg};

use super::Session;
use super::names::{self, LONG_CONTEXT, Model, bare, extends, split_suffix};
use crate::claude::codes;
use crate::claude::format::trim;
use crate::claude::releases::since;
use crate::claude::tables::{self, lookup};
use crate::claude::trust::policy_layer;

/// The families that a blocked default steps down through.
const STEPS_DOWN: [&str; 3] = ["opus", "sonnet", "haiku"];

/// What `availableModels` and `deniedModels` let through.
struct Limits<'a> {
    available: Option<&'a Value>,
    /// Its entries in lower case, without `[1m]`.
    entries: Vec<String>,
    /// The families of which some entry names a version.
    narrowed: Vec<&'static str>,
    /// Whether an entry allows no later version.
    is_exact: bool,
    denied: &'a [Value],
}

impl<'a> Session<'a> {
    pub(super) fn model(&mut self) -> String {
        let chosen = self.chosen_model();
        let model = chosen.unwrap_or_else(|| self.default_model().unwrap_or_else(|barred| barred));
        let model = self.without_needless_suffix(model);
        let shown = printable(&model);
        if self
            .steps
            .last()
            .and_then(|step| step.0.argument("model"))
            .is_none_or(|said| *said != shown)
        {
            self.say(msg!("step.model", "the model is {model}", model = shown), Origin::UNKNOWN);
        }
        model
    }

    /// The advisor's model or why there is none, if `advisorModel` is set.
    pub(super) fn advisor(&self) -> Option<Result<String, &'static str>> {
        let id = self.expand(self.setting("advisorModel")?.0);
        Some(if self.is_on("CLAUDE_CODE_DISABLE_ADVISOR_TOOL") {
            Err("CLAUDE_CODE_DISABLE_ADVISOR_TOOL switches it off")
        } else if self.is_on("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
            && !self.is_on("CLAUDE_CODE_ENABLE_EXPERIMENTAL_ADVISOR_TOOL")
        {
            Err("under CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC, the server cannot switch it on")
        } else if !self.allows(&self.limits(self.settings), &id) {
            Err("this model is not allowed")
        } else {
            Ok(id)
        })
    }

    /// The fault of a policy under which neither the chosen model nor any default can be used.
    pub(super) fn model_refusal(&mut self) -> Option<Diagnostic> {
        let key = ["deniedModels", "availableModelsMatch"]
            .into_iter()
            .find(|key| self.known(key).is_some())?;
        if self.chosen_model().is_some() {
            return None;
        }
        self.default_model().err()?;
        let message = "policy blocks the default model, and allows none that can take its place";
        let fault = Diagnostic::error(codes::NO_MODEL_ALLOWED, message)
            .with_help("allow a model in availableModels, or deny fewer in deniedModels");
        Some(fault.with_path(KeyPath::dotted(key)).at(self.known(key)?.origin()))
    }

    fn say(&mut self, text: impl Into<Message>, origin: Origin) {
        self.steps.push((text.into(), origin));
    }

    fn overrule(&mut self, text: String, origin: Origin) {
        self.say(text, origin);
        self.overruled = self.steps.last().cloned();
    }

    fn chosen_model(&mut self) -> Option<String> {
        let (variable, setting) = (self.variable("ANTHROPIC_MODEL"), self.setting("model"));
        if let Some((name, origin)) = variable {
            let text =
                format!("ANTHROPIC_MODEL chooses {}, over any model setting", printable(name));
            if setting.is_some_and(|(set, _)| self.expand(set) != self.expand(name)) {
                self.overrule(text, origin);
            } else {
                self.say(text, origin);
            }
        }
        self.admit(variable.or(setting)?.0)
    }

    /// The id of the chosen model or of its substitute, or `None` if it is blocked.
    fn admit(&mut self, choice: &str) -> Option<String> {
        let (id, shown) = (self.expand(choice), printable(trim(choice)));
        let family = self.alias_family(choice);
        if let Some((family, (_, origin))) = family.and_then(|f| Some((f, self.target(f)?))) {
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
        let limits = self.limits(self.settings);
        // A retired name is judged as it is written, and only then remapped.
        let judged = if family.is_some() { &id } else { choice };
        let Some((why, origin)) = self.blocker(&limits, judged) else { return Some(id) };
        let newest = self.newest_allowed(&limits, &bare(choice));
        let instead =
            if newest.is_some() { "the newest version that it allows" } else { "the default" };
        self.overrule(
            format!("{why} does not allow {}, so {instead} is used", printable(&id)),
            origin,
        );
        newest.map(|version| format!("{version}{}", split_suffix(trim(choice)).1))
    }

    fn newest_allowed(&self, limits: &Limits<'_>, family: &str) -> Option<&'static str> {
        let tables = self.release.tables();
        let versions = lookup(tables.model_families, family)?.iter();
        versions
            .filter(|id| !tables.never_substituted.contains(id))
            .map(|id| names::with_date(id))
            .find(|id| self.allows(limits, id))
    }

    /// The default. It is an error if policy bars it, and all that could take its place.
    fn default_model(&mut self) -> Result<String, String> {
        // With any policy, only policy can enforce its list.
        let policy = self.policy().and_then(Layer::contribution).filter(|policy| !policy.is_leaf());
        let settings = policy.unwrap_or(self.settings);
        let limits = self.limits(settings);
        let is_enforced = limits.available.is_some_and(|list| !list.is_leaf())
            && settings.get("enforceAvailableModels").and_then(Value::as_bool) == Some(true)
            && !self.policy_is_unusable();

        let (mut default, origin) = self.usual_model(is_enforced);
        let text =
            msg!("step.default_model", "the default is {model}", model = printable(&default));
        self.say(text, origin);
        if is_enforced && !self.allows(&limits, &default) {
            default = self.release.tables().last_resort_model.to_owned();
            if let Some((id, origin)) = self.first_known(&limits) {
                let text =
                    "enforceAvailableModels puts the first known model of the list in its place";
                self.say(text, origin);
                default = id;
            }
        }

        let binds = self.denial(&limits, &default).is_some()
            || limits.is_exact && !limits.entries.is_empty();
        let Some((why, origin)) = self.blocker(&limits, &default).filter(|_| binds) else {
            return Ok(default);
        };
        self.say(
            format!("{why} does not allow it, so the next model that is allowed takes its place"),
            origin,
        );
        let mut families = STEPS_DOWN.into_iter().filter(|family| self.target(family).is_none());
        let next = families.find_map(|family| self.newest_allowed(&limits, family));
        next.map(str::to_owned).or_else(|| Some(self.first_known(&limits)?.0)).ok_or(default)
    }

    /// The default before policy has its say, and the origin of a variable that chose it.
    fn usual_model(&self, is_enforced: bool) -> (String, Origin) {
        if let Some((name, origin)) = self.variable("ANTHROPIC_DEFAULT_MODEL")
            && self.release.has(since::DEFAULT_MODEL_VARIABLE)
            && !is_enforced
            && !["default", "inherit", "opusplan", "haiku"].contains(&&*bare(name))
            && self.allows(&self.limits(self.settings), &self.expand(name))
        {
            return (self.expand(name), origin);
        }
        match self.target("opus") {
            Some((id, origin)) => (format!("{}{LONG_CONTEXT}", split_suffix(id).0), origin),
            None => (self.release.tables().default_model.to_owned(), Origin::UNKNOWN),
        }
    }

    /// The id and origin of the first entry of the allowlist that names a known model.
    fn first_known(&self, limits: &Limits<'_>) -> Option<(String, Origin)> {
        let mut seen = HashSet::new();
        let entries = limits.available?.items().iter();
        entries
            .filter(|entry| seen.insert(entry.as_str().map(bare)))
            .find_map(|entry| Some((self.named_by(limits, entry.as_str()?)?, entry.origin())))
    }

    /// The id that an entry of the allowlist names, if it names a known model that is not denied.
    fn named_by(&self, limits: &Limits<'_>, entry: &str) -> Option<String> {
        let tables = self.release.tables();
        let (name, suffix) = (bare(entry), split_suffix(trim(entry)).1);
        if let Some(built_in) = lookup(tables.model_aliases, &name) {
            let ids = [self.expand(entry), format!("{built_in}{suffix}")];
            return ids.into_iter().find(|id| self.allows(limits, id));
        }
        let id = if name.starts_with("claude-") { name } else { format!("claude-{name}") };
        let mut versions = tables.model_families.iter().flat_map(|family| family.1);
        let is_known = versions.any(|version| extends(&id, version));
        (is_known && self.denial(limits, &id).is_none()).then(|| id + suffix)
    }

    /// The limits, with the allowlist that `settings` have.
    fn limits(&self, settings: &'a Value) -> Limits<'a> {
        let available = settings.get("availableModels");
        let names = available.into_iter().flat_map(Value::items).filter_map(Value::as_str);
        let entries: Vec<_> = names.map(bare).filter(|name| !name.is_empty()).collect();
        let has_version = |family: &&str| {
            entries
                .iter()
                .any(|entry| entry != family && entry.split('-').any(|word| word == *family))
        };
        let families = self.release.tables().model_families.iter().map(|row| row.0);
        Limits {
            available,
            narrowed: families.filter(has_version).collect(),
            entries,
            is_exact: self.setting("availableModelsMatch").is_some_and(|(how, _)| how == "exact"),
            denied: self.known("deniedModels").map_or(&[], Value::items),
        }
    }

    fn allows(&self, limits: &Limits<'_>, id: &str) -> bool {
        self.blocker(limits, id).is_none()
    }

    /// The key that keeps a model out, and the origin of the cause.
    fn blocker(&self, limits: &Limits<'_>, id: &str) -> Option<(&'static str, Origin)> {
        if let Some(entry) = self.denial(limits, id) {
            return Some(("deniedModels", entry.origin()));
        }
        let (list, id) = (limits.available?, bare(id));
        let fits = |entry: &String| {
            if self.is_family(entry) {
                !limits.narrowed.contains(&&**entry) && id.contains(entry)
            } else if self.alias_family(entry).is_some() {
                !limits.is_exact && bare(&self.expand(entry)) == id
            } else {
                let short = id.strip_prefix("claude-");
                (extends(&id, entry) || short.is_some_and(|short| extends(short, entry)))
                    && (!limits.is_exact || names::is_same(entry, &id))
            }
        };
        (!limits.entries.iter().any(fits)).then(|| ("availableModels", list.origin()))
    }

    /// The entry of `deniedModels` that covers a model.
    fn denial<'v>(&self, limits: &Limits<'v>, id: &str) -> Option<&'v Value> {
        let (id, model) = (bare(id), Model::of(id));
        limits.denied.iter().find(|entry| {
            let entry = bare(entry.as_str().unwrap_or_default());
            match Model::of(&entry) {
                Some(denied) => model.is_some_and(|model| denied.covers(model)),
                None => entry == id || self.is_family(&entry) && id.contains(&entry),
            }
        })
    }

    /// The id that a name stands for.
    pub(super) fn expand(&self, name: &str) -> String {
        let (written, suffix) = split_suffix(trim(name));
        let folded = bare(name);
        let alias = if tables::RETIRED_MODELS.contains(&&*folded) { "opus" } else { &folded };
        let target = self.alias_family(alias).and_then(|family| self.target(family));
        let built_in = lookup(self.release.tables().model_aliases, alias).copied();
        self.without_needless_suffix(match target.map(|(id, _)| id).or(built_in) {
            Some(id) if suffix.is_empty() || folded == "best" => id.to_owned(),
            Some(id) => format!("{}{suffix}", split_suffix(id).0),
            None => format!("{written}{suffix}"),
        })
    }

    fn without_needless_suffix(&self, id: String) -> String {
        if names::is_among(&id, self.release.tables().always_long) {
            return split_suffix(&id).0.to_owned();
        }
        id
    }

    fn is_family(&self, name: &str) -> bool {
        lookup(self.release.tables().model_families, name).is_some()
    }

    fn alias_family(&self, name: &str) -> Option<&'static str> {
        let tables = self.release.tables();
        let id = lookup(tables.model_aliases, &bare(name))?;
        tables.model_families.iter().map(|row| row.0).find(|family| id.contains(family))
    }

    fn target(&self, family: &str) -> Option<(&'a str, Origin)> {
        self.variable(&target_variable(family))
    }

    fn policy(&self) -> Option<&'a Layer> {
        policy_layer(self.layers)
    }

    fn policy_is_unusable(&self) -> bool {
        self.policy().is_some_and(|policy| {
            let is_admin =
                |tier: Option<&str>| tier.is_some_and(|tier| !matches!(tier, "parent" | "hkcu"));
            let broken = |part: &Layer| part.status() == Status::Invalid && is_admin(part.tier());
            !is_admin(policy.tier()) && policy.parts().iter().any(broken)
        })
    }
}

fn target_variable(family: &str) -> String {
    format!("ANTHROPIC_DEFAULT_{}_MODEL", family.to_ascii_uppercase())
}
