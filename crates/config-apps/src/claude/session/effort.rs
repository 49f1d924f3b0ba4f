//! Which level of effort a session sends.

use config_sources::tree::Origin;
use config_sources::{Layer, Value};

use super::Session;
use super::names::{Model, bare, is_among, is_same};
use crate::claude::releases::since;
use crate::claude::tables;

pub(super) const VARIABLE: &str = "CLAUDE_CODE_EFFORT_LEVEL";
pub(super) const LOCK: &str = "lockedEffortLevel";

/// Lowest first.
const LEVELS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];

/// A level or none, the reason for it, and the origin of that.
type Effort = (Option<&'static str>, String, Origin);

/// What a value of [`VARIABLE`] asks for, if it is valid: a level, or that none be sent.
pub(super) fn asked_for(text: &str) -> Option<Option<&'static str>> {
    let is = |word: &&str| word.eq_ignore_ascii_case(text);
    LEVELS.into_iter().find(is).map(Some).or(["unset", "auto"].iter().any(is).then_some(None))
}

fn level(value: &Value) -> Option<&'static str> {
    asked_for(value.as_str()?)?
}

fn rank(level: &str) -> Option<usize> {
    LEVELS.iter().position(|known| *known == level)
}

impl<'a> Session<'a> {
    pub(super) fn effort(&self, model: &str) -> Effort {
        let id = bare(model);
        let among = |models: &[&str]| models.iter().any(|listed| id.starts_with(listed));
        if among(tables::WITHOUT_EFFORT) {
            return (None, "this model takes none".to_owned(), Origin::UNKNOWN);
        }
        let mut effort = self.wanted_effort(&id);
        if let Some(cap) = self.effort_cap(&id) {
            let wanted = effort.0.unwrap_or(self.default_effort(&id));
            if level(cap).and_then(rank) < rank(wanted) {
                effort = (level(cap), "maxEffortLevel allows no more".to_owned(), cap.origin());
            }
        }
        match effort.0 {
            Some(level)
                if level == "xhigh" && among(tables::WITHOUT_XHIGH)
                    || level == "max" && among(tables::WITHOUT_MAX) =>
            {
                (
                    Some(tables::DEFAULT_EFFORT),
                    format!("this model does not support {level}"),
                    effort.2,
                )
            }
            _ => effort,
        }
    }

    fn wanted_effort(&self, id: &str) -> Effort {
        let said = |level, by: &str, origin| (level, format!("{by} says so"), origin);
        let default = |why: &str| (Some(self.default_effort(id)), why.to_owned(), Origin::UNKNOWN);
        if let Some(lock) = self.known(LOCK) {
            return said(level(lock), LOCK, lock.origin());
        }
        let tables = self.release.tables();
        let ignores_settings = is_among(id, tables.ignores_effort_level);
        if let Some((text, origin)) = self.variable(VARIABLE)
            && let Some(level) = asked_for(text)
            && (level.is_some() || !ignores_settings)
        {
            return said(level, VARIABLE, origin);
        }
        if let Some(switch) = self.known("ultracode")
            && switch.as_bool() == Some(true)
            && !self.release.has(since::ULTRACODE_LEAVES_EFFORT)
        {
            return said(Some("xhigh"), "ultracode", switch.origin());
        }
        let skips_user = !tables.takes_users_effort_level.is_empty()
            && Model::of(id).is_some()
            && !is_among(id, tables.takes_users_effort_level);
        for layer in self.layers.iter().rev() {
            let general = layer.contribution().and_then(|settings| settings.get("effortLevel"));
            match (self.for_model(layer, id, "effortLevel"), general) {
                (None, None) => {}
                _ if ignores_settings => return default("this model ignores effortLevel"),
                (Some(own), _) => return said(level(own), "modelSettings", own.origin()),
                _ if skips_user && layer.name() == "user" => {
                    return default("this model takes the user's level only from modelSettings");
                }
                (_, Some(general)) => return said(level(general), "effortLevel", general.origin()),
            }
        }
        default("the model's default")
    }

    fn default_effort(&self, id: &str) -> &'static str {
        let own = self.release.tables().default_effort_for.iter().find(|row| is_same(row.0, id));
        own.map_or(tables::DEFAULT_EFFORT, |row| row.1)
    }

    /// The lowest cap of any layer. Within one, the model's own replaces the general one.
    fn effort_cap(&self, id: &str) -> Option<&'a Value> {
        const KEY: &str = "maxEffortLevel";
        let is_locked = self.known(LOCK).is_some();
        let counts = |layer: &&Layer| {
            self.release.knows(KEY) && (!is_locked || matches!(layer.name(), "policy" | "flag"))
        };
        let caps = self.layers.iter().filter(counts).filter_map(|layer| {
            self.for_model(layer, id, KEY).or_else(|| layer.contribution()?.get(KEY))
        });
        caps.min_by_key(|cap| level(cap).and_then(rank))
    }

    /// A field of the model's entry in one layer's `modelSettings`.
    fn for_model(&self, layer: &'a Layer, id: &str, field: &str) -> Option<&'a Value> {
        let all = layer.contribution()?.get("modelSettings");
        let entries = all.filter(|_| self.release.knows("modelSettings"))?.entries();
        let mut own = entries.filter(|(name, _)| is_same(&self.expand(name), id));
        own.find_map(|(_, entry)| entry.get(field))
    }
}
