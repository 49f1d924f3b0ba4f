//! The `strata` command: the built-in apps, and the overview of them.

pub(crate) mod apps;
pub(crate) mod args;
pub(crate) mod ask;
pub(crate) mod overview;
