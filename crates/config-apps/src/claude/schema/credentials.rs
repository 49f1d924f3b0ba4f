//! Entries of `sandbox.credentials`.

use std::collections::HashSet;

use config_sources::schema::{Checker, Verdict};
use config_sources::{Cost, Shape, Value};

/// An item of `files`.
pub(super) fn file(checker: &mut Checker, shape: &Shape, entry: &Value) -> Verdict {
    let is_folder = text(entry, "path").is_some_and(|path| path.ends_with('/'));
    check(checker, shape, entry, &[(is_folder, "path", "only a file can be masked, not a folder")])
}

/// An item of `envVars`.
pub(super) fn variable(checker: &mut Checker, shape: &Shape, entry: &Value) -> Verdict {
    let decodes = entry.get("decode").is_some();
    let acts_on_no_match = text(entry, "onExtractNoMatch").is_some_and(|action| action != "warn");
    check(
        checker,
        shape,
        entry,
        &[
            (
                decodes && entry.get("extract").is_some(),
                "extract",
                "a variable cannot have both extract and decode",
            ),
            (
                decodes && acts_on_no_match,
                "onExtractNoMatch",
                "with decode, this can only be \"warn\"",
            ),
        ],
    )
}

fn text<'a>(entry: &'a Value, field: &str) -> Option<&'a str> {
    entry.get(field)?.as_str()
}

/// `own_faults` holds, for a masking entry, whether each fault is there, its field and its message.
fn check(
    checker: &mut Checker,
    shape: &Shape,
    entry: &Value,
    own_faults: &[(bool, &str, &str)],
) -> Verdict {
    if text(entry, "mode") == Some("deny") {
        return denying(checker, shape, entry);
    }
    let mut verdict = checker.plain(shape, entry);
    if verdict == Verdict::Invalid {
        return verdict;
    }
    let claims = entry.get("maskClaims").map(Value::items);
    let blank_claims =
        claims.is_some_and(|c| c.is_empty() || c.iter().any(|claim| claim.as_str() == Some("")));
    let common_faults = [
        (
            text(entry, "extract").is_some_and(|p| !super::javascript::has_group(p)),
            "extract",
            "expected a regular expression with a capture group",
        ),
        (blank_claims, "maskClaims", "expected one or more names of claims"),
        (claims.is_some() && entry.get("decode").is_none(), "maskClaims", "this needs \"decode\""),
    ];
    for &(_, field, message) in own_faults.iter().chain(&common_faults).filter(|fault| fault.0) {
        verdict = checker
            .within(field, |checker| checker.fault(entry.get(field).unwrap_or(entry), message));
    }
    verdict
}

/// A denying entry does not use its optional fields, so a faulty one is only dropped.
fn denying(checker: &mut Checker, shape: &Shape, entry: &Value) -> Verdict {
    let tidied = checker.entries(entry, |checker, name, value| {
        let optional = shape.fields().iter().find(|field| field.name == name && !field.required);
        let mark = checker.faults().len();
        match optional.map(|field| checker.check(field.shape, value)) {
            Some(Verdict::Invalid) => checker.salvage(mark, Cost::Key),
            _ => Verdict::Keep,
        }
    });
    match checker.plain(shape, tidied.applied_to(entry).unwrap_or(entry)) {
        Verdict::Keep => tidied,
        verdict => verdict,
    }
}

/// `awsPairs`: no variable is named twice, first within each pair and then across them.
pub(super) fn aws_pairs(checker: &mut Checker, shape: &Shape, pairs: &Value) -> Verdict {
    distinct_names(checker, shape, pairs, &[false, true])
}

/// Likewise, with every repeat listed at once.
pub(super) fn aws_pairs_at_once(checker: &mut Checker, shape: &Shape, pairs: &Value) -> Verdict {
    distinct_names(checker, shape, pairs, &[true])
}

/// Each of `rounds` says whether it looks across the pairs. The first to find a repeat is the last.
fn distinct_names(checker: &mut Checker, shape: &Shape, pairs: &Value, rounds: &[bool]) -> Verdict {
    let verdict = checker.plain(shape, pairs);
    if verdict == Verdict::Invalid {
        return verdict;
    }
    for &across in rounds {
        let mut seen = HashSet::new();
        let repeats = checker.items(pairs, |checker, pair| {
            if !across {
                seen.clear();
            }
            let mut verdict = Verdict::Keep;
            for field in ["accessKeyIdVar", "secretAccessKeyVar", "sessionTokenVar"] {
                if let Some(name) = pair.get(field).filter(|name| !seen.insert(name.to_json())) {
                    verdict = checker.within(field, |checker| {
                        checker.fault(name, "this variable is named twice")
                    });
                }
            }
            verdict
        });
        if repeats == Verdict::Invalid {
            return repeats;
        }
    }
    verdict
}
