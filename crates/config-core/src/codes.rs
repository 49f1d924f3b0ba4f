//! The codes of this crate's diagnostics and errors.

crate::declare_codes! {
    ALIAS_IGNORED "alias-ignored" "A file sets a key under two names, and this one does not count."
    BAD_KEY "bad-key" "The text given as a key is not one."
    INVALID_VALUE "invalid-value" "A value is not what the key takes."
    MISSING_FIELD "missing-field" "A required field is missing."
    NOT_SET "not-set" "The key is not set."
    TOO_MANY "too-many" "There are more problems of one kind than are [listed](limits.md)."
    UNKNOWN_FIELD "unknown-field" "A map has a field that the program does not take."
    UNUSED_KEY "unused-key" "The program's own type reads nothing at this key."
    WRONG_TYPE "wrong-type" "A value is not of the type that is wanted."
}
