//! Typed values, through serde.

pub(crate) mod mismatch;
pub(crate) mod reader;
