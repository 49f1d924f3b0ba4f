//! The codes of flowcast's diagnostics and errors, and those that it builds on.

pub use config_tool::codes::*;

config_sources::declare_codes! {
    DROPPED_ARGUMENT "dropped-argument" "An agent's extra argument is not passed on."
    DROPPED_FIELD "dropped-field" "A field that flowcast does not know is dropped."
    IGNORED_KEY "ignored-key" "A top-level key is not read from this file."
    INHERITED_KEY "inherited-key" "The project moves a provider's endpoint, and the machine's key would go there."
    JS_NOT_ALLOWED "js-not-allowed" "A settings file is JavaScript, which runs only with `--allow-js`."
    LEGACY_FIELD_BEATEN "legacy-field-beaten" "A field's older name loses to its newer one."
    LITERAL_KEY "literal-key" "A project's file holds a provider's key itself."
    MISNAMED_FILE "misnamed-file" "A file is named nearly like one that flowcast reads, and is not read."
    MISSING_EXECUTOR "missing-executor" "An agent names no executor."
    NO_NODE "no-node" "A JavaScript file needs `node`, which was not found or did not start."
    NO_PROGRAM "no-program" "The executor's program is not on `PATH`."
    PROJECT_ENDPOINT "project-endpoint" "The project sets the endpoint that an agent will use."
    PROVIDER_LOCKED "provider-locked" "The agent's executor takes no provider."
    TYPE_MISMATCH "type-mismatch" "A provider's `type` does not fit the agent's executor."
    UNKNOWN_AGENT "unknown-agent" "There is no agent of that name."
    UNKNOWN_EXECUTOR "unknown-executor" "There is no executor of that name."
    UNKNOWN_PROVIDER "unknown-provider" "There is no provider of that name."
    UNKNOWN_TYPE "unknown-type" "A provider's `type` is no known protocol."
    UNSAFE_PATH "unsafe-path" "A path leads out of the agent's working folder."
    UNTRUSTED_ENDPOINT "untrusted-endpoint" "A key would go to an endpoint that the project set. `--trust-project` allows that."
    UNUSED_OPTION "unused-option" "An agent's option has no effect with its executor."
}
