//! Checks that look at several fields of one entry.

use config_sources::schema::{Checker, Kind, Verdict};
use config_sources::{Cost, Diagnostic, Shape, Unknown, Value};

use super::javascript::{refuse_constructor, without_proto};
use crate::claude::codes;

const PLUGIN_KINDS: [&str; 6] = ["npm", "url", "github", "git-subdir", "archive", "command"];

/// A word that has an older name.
pub(super) fn renamed(
    checker: &mut Checker,
    shape: &Shape,
    value: &Value,
    names: &[(&str, &str)],
) -> Verdict {
    match names.iter().find(|(from, _)| value.as_str() == Some(from)) {
        Some(&(_, to)) => Verdict::Replace(Value::from(to).with_origin(value.origin())),
        None => checker.plain(shape, value),
    }
}

/// An object with exactly one of its fields.
pub(super) fn exactly_one_field(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    let verdict = checker.plain(shape, value);
    let names = || shape.fields().iter().map(|field| field.name);
    if verdict == Verdict::Invalid || names().filter(|name| value.get(name).is_some()).count() == 1
    {
        return verdict;
    }
    checker
        .fault(value, format!("expected exactly one of {}", names().collect::<Vec<_>>().join(", ")))
}

/// One system's entry in `policyHelpers`.
pub(super) fn os_helper(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    let verdict = checker.plain(shape, value);
    let has = |name| value.get(name).is_some();
    let complete = match (value.get("path").and_then(Value::as_str), has("script")) {
        (Some(path), false) => {
            let normal = |rest: &str| rest.split('/').all(|name| !matches!(name, "" | "." | ".."));
            !has("interpreter") && path.strip_prefix('/').is_some_and(normal)
        }
        (None, true) => has("interpreter"),
        (None, false) => has("defaultSettings") && !has("interpreter"),
        (Some(_), true) => false,
    };
    if complete || verdict == Verdict::Invalid {
        return verdict;
    }
    checker.fault(
        value,
        "expected an absolute path, a script with its interpreter, or defaultSettings alone",
    )
}

/// The map of marketplaces.
pub(super) fn marketplaces(checker: &mut Checker, shape: &Shape, map: &Value) -> Verdict {
    let verdict = marketplace_entries(checker, shape, map);
    refuse_constructor(checker, map, verdict)
}

/// Its entries. A faulty entry is dropped, unless its kind is unknown: the program
/// leaves that one to the schema, so the whole file is ignored.
pub(super) fn marketplace_entries(checker: &mut Checker, shape: &Shape, map: &Value) -> Verdict {
    let (&Kind::Object { unknown: Unknown::Keep(entry), .. }, Some(_)) =
        (shape.kind(), map.as_map())
    else {
        return checker.plain(shape, map);
    };
    without_proto(checker, map, |checker, map| {
        checker.entries(map, |checker, name, value| {
            if has_unknown_kind(entry, value) {
                return checker.plain(entry, value);
            }
            let verdict = checker.check(entry, value);
            let inline = verdict.applied_to(value).filter(|_| kind_of(value) == Some("settings"));
            match inline.and_then(|value| value.find("source.name")) {
                Some(own) if own.as_str() != Some(name) => checker.report(
                    Diagnostic::warning(
                        codes::INVALID_VALUE,
                        "source.name differs from the entry's name",
                    )
                    .with_help("make the two the same")
                    .with_cost(Cost::Item)
                    .at(own.origin()),
                ),
                _ => verdict,
            }
        })
    })
}

fn kind_of(entry: &Value) -> Option<&str> {
    entry.find("source.source")?.as_str()
}

fn has_unknown_kind(shape: &Shape, entry: &Value) -> bool {
    let Some(&Kind::AnyOf { shapes, .. }) = shape.field("source").map(Shape::kind) else {
        return false;
    };
    match kind_of(entry) {
        Some("settings") => {
            let plugins = entry.find("source.plugins").map_or(&[][..], Value::items);
            plugins.iter().filter_map(kind_of).any(|kind| !PLUGIN_KINDS.contains(&kind))
        }
        Some(kind) => !shapes.iter().any(|shape| shape.tag_words("source").contains(&kind)),
        None => false,
    }
}
