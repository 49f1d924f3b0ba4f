//! The codes of this crate's diagnostics and errors, and those that it builds on.

pub use config_sources::codes::*;

config_core::declare_codes! {
    ACCOUNT_CHANGED "account-changed" "A remote policy arrived for an account that is no longer the one in use."
    BAD_CA "bad-ca" "The file of the certificate authority is missing or cannot be used."
    BAD_CERTIFICATE "bad-certificate" "The policy server's certificate is not trusted."
    BAD_REDIRECT "bad-redirect" "The policy server redirects in a way that is not followed."
    BAD_URL "bad-url" "The policy's address is not an `https://` URL."
    EMPTY_POLICY "empty-policy" "The server's policy is blank, which is taken for a mistake."
    HELD_BACK "held-back" "A key of a fetched policy is not in force until you consent."
    HELPER_FAILED "helper-failed" "The policy helper failed. The message says what is in force."
    HELPER_NOT_RUN "helper-not-run" "Policy names a helper that was not run, so the real policy may differ."
    HTTP_STATUS "http-status" "The policy server answered with an error."
    INVALID_HELPER "invalid-helper" "A policy helper's entry is faulty."
    NO_POLICY "no-policy" "No policy has been fetched yet."
    NO_TOKEN "no-token" "The token for the policy server is missing or cannot be used."
    NOT_STORED "not-stored" "A fetched policy or a consent cannot be saved."
    POLICY_CHANGED "policy-changed" "Consent was given for another policy than the one now in force."
    POLICY_DUE "policy-due" "The fetched policy is due to be fetched again."
    POLICY_STALE "policy-stale" "The last fetch failed, so an older policy is in force."
    POLICY_STAND_IN "policy-stand-in" "A strict value stands in for a faulty one in policy."
    POLICY_UNSETTLED "policy-unsettled" "The policy kept changing while it was being loaded."
    UNREACHABLE "unreachable" "The policy server cannot be reached."
}
