//! What Claude Code does to values because it is written in JavaScript.

use config_sources::schema::{Checker, Verdict};
use config_sources::tree::View;
use config_sources::{Cost, Diagnostic, KeyPath, Shape, Value};
use url::Url;

use crate::claude::codes;

const PROTO: &str = "__proto__";

/// An object that keeps unknown names, but never `__proto__`.
pub(crate) fn object(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    without_proto(checker, value, |checker, value| checker.plain(shape, value))
}

/// A map with free names.
pub(super) fn record(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    let verdict = object(checker, shape, value);
    refuse_constructor(checker, value, verdict)
}

/// An entry named `constructor` makes the program take a map for an instance of some class.
pub(super) fn refuse_constructor(checker: &mut Checker, map: &Value, verdict: Verdict) -> Verdict {
    match verdict.applied_to(map).unwrap_or(map).get("constructor").map(Value::origin) {
        Some(origin) => checker.report(
            Diagnostic::warning(
                codes::INVALID_VALUE,
                "Claude Code refuses a map with an entry named \"constructor\"",
            )
            .with_help("rename the entry")
            .at(origin),
        ),
        None => verdict,
    }
}

/// Runs `check` on a map from which `__proto__` has been dropped.
#[inline]
pub(super) fn without_proto(
    checker: &mut Checker,
    map: &Value,
    check: impl FnOnce(&mut Checker, &Value) -> Verdict,
) -> Verdict {
    let Some((_, proto)) = map.entries().find(|(name, _)| *name == PROTO) else {
        return check(checker, map);
    };
    checker.within(PROTO, |checker| checker.report(proto_dropped(proto)));
    let mut rest = map.clone();
    rest.remove(&[PROTO.into()]);
    match check(checker, &rest) {
        Verdict::Keep => Verdict::Replace(rest),
        verdict => verdict,
    }
}

fn proto_dropped(value: &Value) -> Diagnostic {
    Diagnostic::warning(codes::UNKNOWN_FIELD, "Claude Code drops a key named __proto__")
        .with_help("rename it")
        .with_cost(Cost::Key)
        .at(value.origin())
}

/// A value with no shape: infinity becomes null, and a container named `__proto__` goes.
pub(super) fn unchecked(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    let mut cleaned: Option<Value> = None;
    let mut protos = Vec::new();
    value.descend(KeyPath::root(), |path, node| {
        let is_proto =
            node.is_container() && path.last().is_some_and(|last| last.as_name() == PROTO);
        if is_proto {
            checker.report(proto_dropped(node).with_path(path.clone()));
            protos.push(path.clone());
        } else if matches!(node.view(), View::Float(number) if number.is_infinite()) {
            let slot = cleaned.get_or_insert_with(|| value.clone()).at_mut(path);
            slot.expect("the copy has the same keys").rewrite(Value::null());
        }
        !is_proto
    });
    if !protos.is_empty() {
        cleaned.get_or_insert_with(|| value.clone()).remove_all(&protos);
    }
    cleaned.map_or(Verdict::Keep, Verdict::Replace)
}

/// Any value, as `String()` turns it into text.
pub(super) fn to_string(checker: &mut Checker, _: &Shape, value: &Value) -> Verdict {
    if value.as_str().is_some() {
        return Verdict::Keep;
    }
    let mut convertible = true;
    value.descend(KeyPath::root(), |_, node| {
        convertible &= node.get("toString").is_none();
        node.as_list().is_some()
    });
    if !convertible {
        return checker.fault(value, "expected text, found a map with a toString entry");
    }
    let text = if value.is_null() { "null".to_owned() } else { crate::javascript::text(value) };
    Verdict::Replace(Value::from(text).with_origin(value.origin()))
}

/// A URL of any scheme, replaced by its normal form.
pub(super) fn url(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    normalised(checker, shape, value, "expected a URL, such as https://example.com/path", |_| true)
}

/// Likewise, for a URL that an archive is fetched from.
pub(crate) fn archive_url(checker: &mut Checker, shape: &Shape, value: &Value) -> Verdict {
    normalised(checker, shape, value, "expected an https URL that is not on localhost", |url| {
        url.scheme() == "https" && url.host_str() != Some("localhost")
    })
}

fn normalised(
    checker: &mut Checker,
    shape: &Shape,
    value: &Value,
    expected: &str,
    fits: fn(&Url) -> bool,
) -> Verdict {
    let (Verdict::Keep, Some(text)) = (checker.plain(shape, value), value.as_str()) else {
        return Verdict::Invalid;
    };
    let Some(url) = Url::parse(text).ok().filter(fits) else {
        return checker.fault(value, expected);
    };
    match url.as_str().strip_suffix('/').filter(|_| !text.ends_with('/')).unwrap_or(url.as_str()) {
        normal if normal == text => Verdict::Keep,
        normal => Verdict::Replace(Value::from(normal).with_origin(value.origin())),
    }
}

/// A longer regular expression is taken to be valid: compiling it recurses once an alternative.
const MAX_PATTERN_BYTES: usize = 1024;

/// Whether `pattern` is a regular expression.
pub(crate) fn is_pattern(pattern: &str) -> bool {
    pattern.len() > MAX_PATTERN_BYTES || regress::Regex::new(pattern).is_ok()
}

/// Whether `pattern` is a regular expression with a capture group.
pub(super) fn has_group(pattern: &str) -> bool {
    if pattern.len() > MAX_PATTERN_BYTES {
        return pattern.contains('(');
    }
    // An empty first alternative matches at once, so the pattern itself is never run.
    is_pattern(pattern)
        && regress::Regex::new(&format!("|{pattern}"))
            .is_ok_and(|regex| regex.find("").is_some_and(|found| !found.captures.is_empty()))
}
