//! Typed values, through serde.

pub(crate) mod mismatch;
pub(crate) mod probe;
pub(crate) mod reader;
