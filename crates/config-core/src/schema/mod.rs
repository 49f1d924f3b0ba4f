//! Which keys exist, and what their values may be.

pub(crate) mod export;
pub(crate) mod shape;
pub(crate) mod validate;

pub use shape::{Field, Form, Kind, Refine, Salvage, Shape, Unknown};
pub use validate::{Checked, Checker, Verdict};
