//! The trust and policy tables, generated from `data/claude-trust.json` and
//! `data/claude-changes.json`.

use config_sources::Value;
use config_sources::rules::Pattern;

use super::releases::Version;

/// A value in a table.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Literal {
    Bool(bool),
    Text(&'static str),
    List(&'static [Literal]),
}

impl From<&Literal> for Value {
    fn from(literal: &Literal) -> Self {
        match *literal {
            Literal::Bool(flag) => flag.into(),
            Literal::Text(text) => text.into(),
            Literal::List(items) => items.iter().collect(),
        }
    }
}

/// The row of `table` for `name`.
pub(crate) fn lookup<'a, T>(table: &'a [(&str, T)], name: &str) -> Option<&'a T> {
    table.iter().find(|row| row.0 == name).map(|row| &row.1)
}

type Names = &'static [&'static str];
type Table<T> = &'static [(&'static str, T)];

/// The tables that differ between releases, as they are from one of them on.
pub(crate) struct Dated {
    pub(crate) since: Version,
    /// The keys that are removed unchecked outside policy.
    pub(crate) policy_only: Names,
    /// The lists for which one plain name can stand.
    pub(crate) lone_items: Names,
    /// The events that can have hooks.
    pub(crate) events: Names,
    /// What an invalid key of policy becomes, while policy does not fail closed.
    pub(crate) invalid_becomes: Table<Literal>,
    /// Each switch's restrictive value.
    pub(crate) restrictive: Table<Literal>,
    /// The value of each allowlist and the like that lets nothing through.
    pub(crate) closed: Table<Literal>,
    /// The switches that a parent can give their restrictive value.
    pub(crate) parent_also_keeps: Names,
    /// Those with which it beats an admin tier.
    pub(crate) parent_beats_winner: Names,
    /// Where tiers merge: more keys whose strictest value wins, strictest first.
    pub(crate) also_strictest: Table<Literal>,
    /// Where tiers merge: what comes whole from the highest that has it.
    pub(crate) from_one_tier: Names,
    /// Where tiers merge: what the lower ones cannot give.
    pub(crate) winner_only: Names,
    pub(crate) default_model: &'static str,
    /// The default where an enforced list names no model that can be used.
    pub(crate) last_resort_model: &'static str,
    pub(crate) model_aliases: Table<&'static str>,
    /// Each family's versions, newest first.
    pub(crate) model_families: Table<Names>,
    /// The versions that never take a blocked model's place.
    pub(crate) never_substituted: Names,
    /// The models whose context is always long, and which lose a `[1m]`.
    pub(crate) always_long: Names,
    pub(crate) default_effort_for: Table<&'static str>,
    pub(crate) ignores_effort_level: Names,
    /// If there are any: the only versions of Claude that take `effortLevel` from the user's file.
    pub(crate) takes_users_effort_level: Names,
}

include!(concat!(env!("OUT_DIR"), "/claude_tables.rs"));

/// How a key is read from its sources.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    ManagedOnly,
    DeviceOnly,
    /// The first value among the sources, whole.
    TrustedOnly,
    /// Only the sources count, and merge as usual.
    TrustedMerged,
    /// Text with this prefix counts only from a trusted layer.
    TrustedPrefix(&'static str),
    /// So does an entry of this mode.
    TrustedMode(&'static str),
    NotProject,
    AnyTrue,
    AnyFalse,
    /// From loosest to strictest.
    TightenOnly(&'static [Literal]),
    DefaultMode,
}

/// The pattern of a key in one of the app's tables.
pub(super) fn pattern(key: &str) -> Pattern {
    key.parse().expect("the tables hold valid keys")
}
