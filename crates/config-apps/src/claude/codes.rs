//! The codes of Claude Code's diagnostics and errors, and those that it builds on.

pub use config_policy::codes::*;
pub use config_tool::codes::*;

config_sources::declare_codes! {
    BAD_SETTING_SOURCES "bad-setting-sources" "`--setting-sources` names something other than `user`, `project` and `local`."
    COVERED_RULE "covered-rule" "A wider allow rule already allows this."
    DUPLICATE_HOOK "duplicate-hook" "A hook is listed twice for one event."
    DUPLICATE_RULE "duplicate-rule" "An allow rule says the same as another."
    GIT_IGNORE "git-ignore" "Says whether git was told to ignore a new local file."
    HOOK_NOT_RUN "hook-not-run" "A `ConfigChange` hook is in force, and `watch` does not run it."
    INVALID_RULE "invalid-rule" "A permission rule is malformed, and is dropped."
    LOGIN_REQUIRED "login-required" "Policy asks for a login, so the program would not start with an API key."
    MISPLACED_HOOK "misplaced-hook" "Hooks stand where the program does not read them, which voids the file."
    MODEL_OVERRULED "model-overruled" "A session would use another model than the `model` key names."
    NEARER_LOCAL "nearer-local" "Says what became of the same entry in the working folder's own local file."
    NO_MODEL_ALLOWED "no-model-allowed" "Policy leaves no model that can be the default, so the program would not start."
    NOT_WATCHED "not-watched" "A file counts, but changes to it are not followed."
    OVERRULED_RULE "overruled-rule" "An ask or deny rule beats this allow rule."
    PARENT_KEY_IGNORED "parent-key-ignored" "An embedding program's policy sets a key that only an administrator can."
    POLICY_FAILS_OPEN "policy-fails-open" "A fault in policy loses a protection, which the message names."
    POLICY_GRANT_WITHHELD "policy-grant-withheld" "A grant in policy is withheld, because a restriction beside it cannot be read."
    POLICY_REPAIRED "policy-repaired" "A faulty value in policy is read in another way, or is partly kept."
    PROVIDER_NOT_ALLOWED "provider-not-allowed" "Policy does not allow the provider or endpoint in use, so the program would not start."
    REMOTE_CACHE_ASSUMED "remote-cache-assumed" "A cached remote policy is taken as in force, since no login can be seen."
    REMOTE_WITHHELD "remote-withheld" "Part of a remote policy is held back until it is confirmed or agreed to."
    SECRET_IN_RULE "secret-in-rule" "A permission rule holds a secret."
    UNKNOWN_EVENT "unknown-event" "There is no hook event of that name, so its hooks never run."
    UNREAD_FILE "unread-file" "A file looks as if it counted, and the program does not read it."
    VARIABLE_OVERRULES "variable-overrules" "A variable decides this, whatever the key says."
    VERSION_NOT_ALLOWED "version-not-allowed" "Policy does not allow this release of the program."
}
