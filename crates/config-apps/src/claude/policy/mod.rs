//! The administrator's policy: the engine's general parts, configured as the program has them.

pub(super) mod across;
pub(super) mod credentials;
pub(super) mod faults;
pub(super) mod helpers;
mod invalid;
mod merged_tiers;
mod overview;
pub(super) mod parent;
pub(super) mod remote;
pub(super) mod slice;
pub(super) mod start;
mod steps;
mod tiers;
mod variables;

pub use overview::{Opening, PolicyOverview};
pub(super) use steps::source;
pub(super) use tiers::{DEVICE_TIERS, WSL_SWITCH, managed_file, tiers};
pub(super) use variables::is_on;
