//! Keys, patterns of keys, and keys as variables spell them.

pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod spelling;

pub use path::{KeyPath, Segment, ToKey};
pub use pattern::Pattern;
