//! What is done to a policy once the winning tier is known.

pub(crate) mod across;
pub(crate) mod helper;
pub(crate) mod stand_in;
pub(crate) mod variables;
