//! How Hermes reads its home.

pub(super) mod dotenv;
pub(super) mod format;
pub(super) mod language;
pub(super) mod layers;
mod leaves;
pub(super) mod model;
pub(super) mod variables;
