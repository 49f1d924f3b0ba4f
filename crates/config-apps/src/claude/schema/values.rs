//! Checks of single values and entries that are new, or have changed.

use config_sources::schema::{Checker, Refine, Verdict};
use config_sources::{Cost, Diagnostic, Shape, Value};
use url::Url;

use crate::claude::codes;
use crate::claude::format::trim;
use crate::claude::schema::{forms, javascript};

/// A value that, if invalid, is read as `stand_in`.
pub(crate) fn replaced(
    checker: &mut Checker,
    shape: &Shape,
    value: &Value,
    stand_in: fn() -> Value,
) -> Verdict {
    let mark = checker.faults().len();
    let verdict = checker.plain(shape, value);
    if verdict != Verdict::Invalid {
        return verdict;
    }
    let stand_in = written_at(value, stand_in());
    checker.salvage(mark, Cost::Key);
    for fault in &mut checker.faults()[mark..] {
        fault.message =
            format!("{}; Claude Code uses {} instead", fault.message, stand_in.to_json()).into();
    }
    Verdict::Replace(stand_in)
}

/// A value for which `true` and `false` stand for something else; null for nothing.
pub(crate) fn shorthand(
    checker: &mut Checker,
    shape: &Shape,
    value: &Value,
    meaning: fn(bool) -> Value,
    otherwise: Refine,
) -> Verdict {
    match value.as_bool().map(meaning) {
        Some(meant) if meant.is_null() => Verdict::Remove,
        Some(meant) => Verdict::Replace(written_at(value, meant)),
        None => otherwise(checker, shape, value),
    }
}

/// `made`, all of it with the origin of `written`.
fn written_at(written: &Value, mut made: Value) -> Value {
    made.walk_mut(|_, node| *node = node.clone().with_origin(written.origin()));
    made
}

/// A map from which the entries with these names are removed.
pub(crate) fn skipping(
    checker: &mut Checker,
    shape: &Shape,
    map: &Value,
    names: &[&str],
) -> Verdict {
    by_name(checker, shape, map, |name| {
        names.contains(&name).then_some("Claude Code drops an entry of this name")
    })
}

/// `managedMcpServers`.
pub(crate) fn managed_servers(checker: &mut Checker, shape: &Shape, servers: &Value) -> Verdict {
    by_name(checker, shape, servers, |name| {
        (!forms::plain_name(name)).then_some("a server's name is letters, digits, _ and -")
    })
}

/// One entry of `managedMcpServers`.
pub(crate) fn managed_server(checker: &mut Checker, shape: &Shape, server: &Value) -> Verdict {
    match server.get("headersHelper") {
        Some(helper) => checker.fault(helper, "a managed server cannot have a headersHelper"),
        None => checker.plain(shape, server),
    }
}

/// A map that loses each entry whose name has a `flaw`.
fn by_name(
    checker: &mut Checker,
    shape: &Shape,
    map: &Value,
    flaw: impl Fn(&str) -> Option<&'static str>,
) -> Verdict {
    let named = checker.entries(map, |checker, name, value| match flaw(name) {
        Some(message) => checker.report(
            Diagnostic::warning(codes::INVALID_VALUE, message)
                .with_help("rename the entry")
                .with_cost(Cost::Item)
                .at(value.origin()),
        ),
        None => Verdict::Keep,
    });
    match javascript::object(checker, shape, named.applied_to(map).unwrap_or(map)) {
        Verdict::Keep => named,
        verdict => verdict,
    }
}

/// One model's prices.
pub(crate) fn price_row(checker: &mut Checker, shape: &Shape, row: &Value) -> Verdict {
    let verdict = checker.plain(shape, row);
    let has = |name| row.get(name).is_some();
    if verdict == Verdict::Invalid
        || has("cacheWrite")
        || has("cacheWrite5m") && has("cacheWrite1h")
    {
        return verdict;
    }
    checker.fault(row, "expected cacheWrite, or both cacheWrite5m and cacheWrite1h")
}

/// A URL of any scheme. It only loses its outer white space, tabs and line ends.
pub(crate) fn url(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    let Some(text) = value.as_str() else { return checker.plain(shape, value) };
    let tidy = trim(text).replace(['\t', '\n', '\r'], "");
    if Url::parse(&tidy).is_err() {
        return checker.fault(value, "expected a URL, such as https://example.com/path");
    }
    let tidy = Value::from(tidy).with_origin(value.origin());
    match checker.plain(shape, &tidy) {
        Verdict::Keep if tidy != *value => Verdict::Replace(tidy),
        verdict => verdict,
    }
}

/// Likewise, for a URL that an archive is fetched from.
pub(crate) fn archive_url(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    match javascript::archive_url(checker, shape, value) {
        Verdict::Invalid => Verdict::Invalid,
        _ => url(checker, shape, value),
    }
}

pub(crate) fn marketplace_name(text: &str) -> bool {
    let is_reserved = |name: &&str| name.eq_ignore_ascii_case(text);
    forms::marketplace_name(text) && !["synced", "claude-tag-plugins"].iter().any(is_reserved)
}
