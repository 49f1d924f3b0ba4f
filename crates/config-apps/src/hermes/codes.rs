//! The codes of Hermes's diagnostics and errors, and those that it builds on.

pub use config_tool::codes::*;

config_sources::declare_codes! {
    BRIDGE_DISAGREES "bridge-disagrees" "A variable and the key that it stands for have different values."
    ENVIRONMENT_REPLACED "environment-replaced" "A line of `.env` replaces a different value that the environment has."
    KEY_COPY "key-copy" "`config.yaml` has a copy of an API key that was changed in `.env`."
    LITERAL_VARIABLE "literal-variable" "A reference to a variable has a form that Hermes does not expand."
    MODE_NOT_SET "mode-not-set" "A file's permissions could not be set after a write."
    PROTECTED_VARIABLE "protected-variable" "That variable must not be set through `.env`."
    READERS_DIFFER "readers-differ" "Hermes reads this line of `.env` in one way at start-up and in another later."
    SECTION_REPLACED "section-replaced" "An edit would replace a whole section by one value."
    SPELT_ELSEWHERE "spelt-elsewhere" "The key that was asked for is kept under another name, or in another file."
    UNKNOWN_VERSION "unknown-version" "`migrate --to` names a version that is not known."
    UNSET_VARIABLE "unset-variable" "A `${VAR}` is not set, so its text stays as it is written."
}
