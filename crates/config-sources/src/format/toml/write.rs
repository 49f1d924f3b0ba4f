//! Spells values as TOML.

use config_core::{Diagnostic, Error, ErrorKind, KeyPath, Segment, Value, View, printable};

use crate::codes;

/// Refuses what TOML has no way to say.
pub(super) fn check(path: &[Segment], value: &Value) -> Result<(), Error> {
    let mut problem = None;
    value.descend(KeyPath::from(path), |path, node| {
        let (message, help) = match node.view() {
            View::Null => ("TOML has no null", "unset the key instead"),
            View::BigInteger(_) => ("TOML's integers end at 64 bits", "write the number as text"),
            _ => return problem.is_none(),
        };
        let diagnostic = Diagnostic::error(codes::NOT_REPRESENTABLE, message).with_help(help);
        problem.get_or_insert(diagnostic.with_path(path.clone()));
        false
    });
    problem.map_or(Ok(()), |problem| Err(Error::from_diagnostic(ErrorKind::Refused, problem)))
}

/// The value on one line.
pub(super) fn inline(value: &Value) -> String {
    match value.view() {
        View::Float(number) if !number.is_finite() => number.to_string().to_lowercase(),
        View::Timestamp(iso) => iso.to_owned(),
        View::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        View::Map(map) if !map.is_empty() => {
            let pairs: Vec<_> = map.iter().map(|(name, value)| pair(&[], name, value)).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        _ => value.to_json(),
    }
}

/// Like [`inline`], but text keeps the single quotes of `old` if it can.
pub(super) fn in_place_of(old: &str, value: &Value) -> String {
    match value.as_str() {
        Some(text) if old.starts_with('\'') && !text.contains('\'') && printable(text) == text => {
            format!("'{text}'")
        }
        _ => inline(value),
    }
}

/// The names of `path`, dotted. A header leaves out the indexes.
fn key(path: &[Segment]) -> String {
    let names = path.iter().filter(|segment| matches!(segment, Segment::Name(_)));
    Vec::from_iter(names.map(|segment| name(&segment.as_name()))).join(".")
}

/// One name of a key.
pub(in crate::format) fn name(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if !name.is_empty() && name.chars().all(is_bare) {
        name.to_owned()
    } else {
        Value::from(name).to_json()
    }
}

pub(super) fn pair(prefix: &[Segment], name: &str, value: &Value) -> String {
    format!("{} = {}", key(&KeyPath::from(prefix).child(name)), inline(value))
}

/// Whether a value is best written under headers: a map, or a list of maps, that is not empty.
pub(super) fn has_headers(value: &Value) -> bool {
    !value.is_leaf() && value.items().iter().all(|item| item.as_map().is_some())
}

/// A map, or a list of maps, under headers with blank lines between them.
pub(super) fn sections(path: &KeyPath, value: &Value) -> String {
    let section = |header: String, table: &Value| {
        let own = pairs(table);
        let needs_header = !own.is_empty() || value.as_list().is_some();
        let own = needs_header.then(|| [vec![header], own].concat().join("\n"));
        own.into_iter().chain(subsections(path, table)).collect::<Vec<_>>().join("\n\n")
    };
    match value.as_list() {
        Some(tables) => {
            let tables = tables.iter().map(|table| section(format!("[[{}]]", key(path)), table));
            tables.collect::<Vec<_>>().join("\n\n")
        }
        None => section(format!("[{}]", key(path)), value),
    }
}

/// The entries of a table that stand right under its header.
pub(super) fn pairs(table: &Value) -> Vec<String> {
    let own = table.entries().filter(|(_, value)| !has_headers(value));
    own.map(|(name, value)| pair(&[], name, value)).collect()
}

/// The entries of a table that have headers of their own.
pub(super) fn subsections(path: &KeyPath, table: &Value) -> Vec<String> {
    let nested = table.entries().filter(|(_, value)| has_headers(value));
    nested.map(|(name, value)| sections(&path.child(name), value)).collect()
}
