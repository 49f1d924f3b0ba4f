//! The codes of this crate's diagnostics and errors, and those that it builds on.

pub use config_tool::codes::*;

config_core::declare_codes! {
    EVENTS_MISSED "events-missed" "`watch` fell behind, and some changes were adopted without being listed."
    EXEC_FAILED "exec-failed" "The command given to `watch --exec` failed."
    MASKED_VALUE "masked-value" "`get` would hand a mask to a script in place of a secret."
    NEAREST_RELEASE "nearest-release" "`--like` names a version that is not known, so the nearest release is followed."
    NO_EFFECT "no-effect" "In an editor: this value does not count, and the message says what does."
    NO_REMOTE "no-remote" "The manifest declares no policy from a server."
    NO_SCHEMA "no-schema" "The app declares no schema."
    NO_TERMINAL "no-terminal" "A question has to be asked, and there is no terminal."
    NO_VALUE "no-value" "No value was given, so nothing was saved."
}
