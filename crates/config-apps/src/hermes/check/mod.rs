//! What is worth saying about settings that Hermes takes without a word.

pub(super) mod bridges;
pub(super) mod differences;
pub(super) mod elsewhere;
mod environment;
pub(super) mod guards;
pub(super) mod lint;
mod lists;
mod models;
