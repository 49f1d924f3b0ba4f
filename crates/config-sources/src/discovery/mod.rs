//! Sources that look for their files.

mod drop_ins;
mod profile;
mod upward;

pub use drop_ins::DropIns;
pub use profile::Profile;
pub use upward::Upward;
