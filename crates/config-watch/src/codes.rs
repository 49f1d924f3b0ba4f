//! The codes of this crate's diagnostics and errors, and those that it builds on.

pub use config_sources::codes::*;

config_core::declare_codes! {
    NO_THREAD "no-thread" "A thread for watching cannot be started."
    PANICKED "panicked" "A source or a pass panicked during a reload."
    VETO_OVERRULED "veto-overruled" "A hook or a veto objected to a change of policy, which cannot be blocked."
    VETO_UNDECIDED "veto-undecided" "A hook or a veto failed or timed out, so it blocked nothing."
    VETOED "vetoed" "A hook or a veto blocked a change."
}
