//! The places that a policy comes from.

#[cfg(feature = "remote")]
pub(crate) mod fleet;
pub(crate) mod managed_file;
pub(crate) mod plist;
pub(crate) mod registry;
pub(crate) mod remote;
