//! What is secret, and how it is masked.
//!
//! `guard` makes the one decision about a value, from its `names`, its `shapes` and a `scan`
//! of its text. `masking` applies that to a tree, and `source` to the text that the tree came from.

mod guard;
mod masking;
mod names;
mod scan;
mod shapes;
mod snippet;
mod source;
#[cfg(test)]
mod tests;

pub use guard::Evidence;
pub use masking::{MASK, Secrets};
pub use snippet::Snippet;
pub(crate) use source::MaskCache;
