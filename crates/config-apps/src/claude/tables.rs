//! The trust and policy tables, generated from `data/claude-trust.json`.

use config_sources::Value;
use config_sources::rules::Pattern;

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

include!(concat!(env!("OUT_DIR"), "/claude_trust.rs"));
include!(concat!(env!("OUT_DIR"), "/claude_2_1_358.rs"));

/// How a key is read from its sources.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    ManagedOnly,
    DeviceOnly,
    /// The first value among the sources, whole.
    TrustedOnly,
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
