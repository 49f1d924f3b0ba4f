//! The trust and policy tables, generated from `data/claude-trust.json`.

use config_sources::Value;

use super::trust::Rule;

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
