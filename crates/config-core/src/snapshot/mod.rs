//! Layers, and the merged settings that are made of them.

pub(crate) mod late_keys;
pub(crate) mod layer;
pub(crate) mod merged;

pub use layer::{Layer, Status};
pub use merged::{Draft, Snapshot};
