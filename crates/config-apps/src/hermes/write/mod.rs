//! Changes to a home.

mod copies;
pub(super) mod migrate;
pub(super) mod saving;
pub(super) mod set;
pub(super) mod steps;
pub(super) mod typing;
