//! What is secret, and how it is masked.
//!
//! `guard` makes the one decision about a value, from its `names`, its `neighbours`, its `shapes`
//! and a `scan` of its text. `masking` applies that to a tree's values, `keys` to its names, and
//! `source` to the text that the tree came from.

mod guard;
mod keys;
mod masking;
mod names;
mod neighbours;
mod scan;
mod shapes;
mod snippet;
mod source;
#[cfg(test)]
mod tests;

pub use guard::Evidence;
pub use masking::{MASK, Secrets};
pub(crate) use neighbours::{mark_arguments, out_of_map};
pub use snippet::Snippet;
pub(crate) use source::MaskCache;
