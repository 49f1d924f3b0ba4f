//! What becomes of a policy file that is partly invalid.

pub(super) mod fail_closed;
pub(super) mod key_by_key;
mod lists;
pub(super) mod repair;
