//! Changes that are made to the merged settings.

mod interpolate;
mod paths;

pub use interpolate::{Interpolate, MAX_EXPANDED_BYTES};
pub(crate) use interpolate::{expansion_too_large, is_variable_name};
