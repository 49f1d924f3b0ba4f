//! Changes that are made to the merged settings.

mod drawn;
mod interpolate;
mod paths;

pub use config_core::Draft;
pub(crate) use drawn::mask_drawn;
pub use interpolate::{Interpolate, MAX_EXPANDED_BYTES, Variables};
pub(crate) use interpolate::{expansion_too_large, is_variable_name};

use config_core::{Error, Layer};

use crate::source::Context;

/// A change made while loading: to each [`Layer`] before the merge, or to the
/// [`Draft`] after it. Any closure of this form is one.
///
/// A pass that rewrites a value keeps its origin, and one that drops something reports it.
pub trait Pass<T = Layer>: Send + Sync {
    /// Makes the change. An error stops the load.
    fn apply(&self, subject: &mut T, context: &Context<'_>) -> Result<(), Error>;
}

impl<T, F: Fn(&mut T, &Context<'_>) -> Result<(), Error> + Send + Sync> Pass<T> for F {
    fn apply(&self, subject: &mut T, context: &Context<'_>) -> Result<(), Error> {
        self(subject, context)
    }
}
