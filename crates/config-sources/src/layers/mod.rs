//! The places that settings come from: files, variables, flags and values in code.

mod conventional;
mod drop_ins;
mod env;
#[cfg(feature = "figment")]
mod figment;
mod file;
mod first_of;
mod if_trusted;
mod inline;
mod profile;
mod upward;

#[cfg(feature = "figment")]
pub use self::figment::FromFigment;
pub use drop_ins::DropIns;
pub use env::{Env, Overrides};
pub use file::File;
pub use first_of::FirstOf;
pub use if_trusted::IfTrusted;
pub use inline::Inline;
pub use profile::Profile;
pub use upward::Upward;
