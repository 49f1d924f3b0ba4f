//! How layers combine: merge rules, pins and trust.

pub(crate) mod algebra;
mod items;
pub(crate) mod ledger;
pub(crate) mod parents;
pub(crate) mod rules;
pub(crate) mod trust;
mod variants;

pub use algebra::Merge;
pub use rules::Rules;
pub use trust::{Claim, Claims, Trust, TrustRules};
pub(crate) use variants::Variants;
