//! Typed values, through serde.
//!
//! The `reader` gives a tree to a type, `loose` finds the types of variables that serde reads blind,
//! and `mismatch` words a failure. What a type means by a name is found by a `probe` without values,
//! or by a `trial` with them. `lessons` turns that into rules, and `settings` puts it all in order.

mod lessons;
mod loose;
pub(crate) mod mismatch;
pub(crate) mod probe;
pub(crate) mod reader;
pub(crate) mod settings;
mod trial;

pub(crate) use lessons::Lesson;
