//! The keys and variables that Hermes has.

pub(super) mod defaults;
pub(super) mod lists;
pub(super) mod purpose;
pub(super) mod registry;
pub(super) mod schema;
