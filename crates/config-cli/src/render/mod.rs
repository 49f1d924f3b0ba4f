//! Text for people, and where it goes.

pub(crate) mod console;
pub(crate) mod findings;
pub(crate) mod problems;
mod release;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod written;
