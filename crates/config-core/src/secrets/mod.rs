//! What is secret, and how it is masked.

pub(crate) mod masking;
pub(crate) mod redact;
pub(crate) mod snippet;

pub use masking::{MASK, Secrets};
pub use snippet::Snippet;
