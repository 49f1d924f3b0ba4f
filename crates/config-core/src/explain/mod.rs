//! Why a key has its value.

pub(crate) mod candidates;
pub(crate) mod explanation;

pub use explanation::{Candidate, Explanation, Outcome, Step};
