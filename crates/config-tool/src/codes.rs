//! The codes of this crate's diagnostics and errors, and those that it builds on.

pub use config_sources::codes::*;

config_sources::declare_codes! {
    BAD_EXPECTATION "bad-expectation" "The file given to `test` has a mistake, or tests nothing."
    BAD_MANIFEST "bad-manifest" "The manifest has a mistake, at the line given."
    BAD_SCHEMA "bad-schema" "The manifest's JSON Schema is not a valid schema, or refers to another file."
    COMMITTED_SECRET "committed-secret" "A secret is in a file that is shared through git."
    LIST_AS_STRING "list-as-string" "A list was saved as one piece of text."
    LOOSENS "loosens" "A change loosens the settings; `diff --format github` says so at its line."
    MISPLACED_KEY "misplaced-key" "A key is at the wrong depth, or belongs in another file."
    MISSPELT_KEY "misspelt-key" "A key is nearly that of a known setting."
    NEWER_RELEASE "newer-release" "The program is newer than any known release. This never changes an exit status."
    NOT_ALLOWED "not-allowed" "An administrator's list does not allow this value or server, so it is replaced or switched off."
    NOT_MOVABLE "not-movable" "The layer does not have what `move` is to take from it, or both layers are one file."
    NOT_LOADED "not-loaded" "The edit was saved, but the settings cannot be loaded."
    NOT_STARTED "not-started" "The executor's program could not be started."
    NO_PROFILES "no-profiles" "The app has no profiles."
    PROGRAM_DIFFERS "program-differs" "The program itself would treat this change otherwise."
    READABLE_SECRETS "readable-secrets" "Every user of the machine can read a file of secrets."
    RELEASE_DIFFERS "release-differs" "Another known release of the program treats this differently."
    REPLACED "replaced" "A value that was moved replaces another that the layer had."
    REQUIRED "required" "No layer sets a key that the JSON Schema requires."
    SAME_SIDES "same-sides" "Both sides of a `diff` are the same files or the same release."
    SCHEMA "schema" "A value does not fit the JSON Schema."
    UNEXPANDED_VARIABLE "unexpanded-variable" "A variable is named where the program does not expand it."
    UNKNOWN_KEY "unknown-key" "No setting of that name is known."
    UNKNOWN_RELEASE "unknown-release" "`--like` is not a version, or the app has no releases."
    UNTRUSTED_KEY "untrusted-key" "A key is in a layer that is not obeyed for it."
    USAGE "usage" "The arguments or options do not go together."
}
