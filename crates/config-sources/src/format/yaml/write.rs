//! Spells values so that both dialects read them back as they are.

use config_core::{Value, View, printable};

use super::{Dialect, scalar};

/// How a document lays out what is nested.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub(super) dialect: Dialect,
    /// How far a map is indented under its key.
    pub(super) map_indent: usize,
    /// How far a list's dashes are, which may be not at all.
    pub(super) list_indent: usize,
}

impl Writer {
    /// The value on one line.
    pub(super) fn inline(self, value: &Value, in_flow: bool) -> String {
        match value.view() {
            View::Text(content) => text(content, in_flow),
            View::Float(number) => float(number),
            View::Timestamp(iso) if self.dialect == Dialect::PyYaml => iso.to_owned(),
            View::Timestamp(iso) => format!("!!timestamp {iso}"),
            View::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.inline(item, true)).collect();
                format!("[{}]", items.join(", "))
            }
            View::Map(_) => format!("{{{}}}", self.pairs(value)),
            _ => value.to_json(),
        }
    }

    /// The entries of a map as they stand between braces.
    pub(super) fn pairs(self, map: &Value) -> String {
        let pair = |(name, value)| format!("{}: {}", text(name, true), self.inline(value, true));
        map.entries().map(pair).collect::<Vec<_>>().join(", ")
    }

    /// The value as it continues from `column`, with a line for each entry or item.
    pub(super) fn block(self, value: &Value, column: usize) -> String {
        if value.is_leaf() {
            return self.inline(value, false);
        }
        let items = value.items().iter().map(|item| format!("- {}", self.block(item, column + 2)));
        let entries = value.entries().map(|(name, value)| {
            let (name, column) = (text(name, false), column + self.indent(value));
            let gap = if value.is_leaf() { " ".to_owned() } else { new_line(column) };
            format!("{name}:{gap}{}", self.block(value, column))
        });
        items.chain(entries).collect::<Vec<_>>().join(&new_line(column))
    }

    /// How far `value` is indented under its key.
    pub(super) fn indent(self, value: &Value) -> usize {
        if value.as_list().is_some() { self.list_indent } else { self.map_indent }
    }
}

pub(super) fn new_line(column: usize) -> String {
    format!("\n{}", " ".repeat(column))
}

pub(in crate::format) fn text(content: &str, in_flow: bool) -> String {
    let is_plain = [Dialect::Core, Dialect::PyYaml]
        .iter()
        .all(|&dialect| scalar::plain(dialect, content).is_none())
        && needs_no_escape(content)
        && content.trim() == content
        && !content.starts_with(|c| "-?:,[]{}#&*!|>'\"%@`".contains(c))
        && !content.starts_with("...")
        && !content.ends_with(':')
        && !content.contains(": ")
        && !content.contains(" #")
        && !(in_flow && content.contains([',', '[', ']', '{', '}', ':', '?']));
    if is_plain { content.to_owned() } else { quoted(content, '"') }
}

const NONCHARACTERS: [char; 2] = ['\u{FFFE}', '\u{FFFF}'];

fn needs_no_escape(content: &str) -> bool {
    printable(content) == content && !content.contains(NONCHARACTERS)
}

/// Text in the given quotes, or in double ones if it needs their escapes.
pub(super) fn quoted(content: &str, quote: char) -> String {
    if quote == '\'' && needs_no_escape(content) {
        return format!("'{}'", content.replace('\'', "''"));
    }
    let json = Value::from(content).to_json();
    json.replace(NONCHARACTERS[0], "\\ufffe").replace(NONCHARACTERS[1], "\\uffff")
}

/// The header and the lines of a `|` scalar, if the text needs no more than that.
pub(super) fn literal(content: &str, column: usize) -> Option<(&'static str, String)> {
    let (header, body) = content.strip_suffix('\n').map_or(("|-", content), |body| ("|", body));
    let fits = !body.is_empty() && body.trim() == body && body.split('\n').all(needs_no_escape);
    let line = |line: &str| new_line(if line.is_empty() { 0 } else { column }) + line;
    fits.then(|| (header, body.split('\n').map(line).collect()))
}

/// YAML 1.1 wants a dot, and a sign on the exponent.
fn float(number: f64) -> String {
    if !number.is_finite() {
        return Value::from(number).to_json().replace('"', "");
    }
    let shortest = format!("{number:?}");
    let Some((digits, power)) = shortest.split_once('e') else { return shortest };
    let dot = if digits.contains('.') { "" } else { ".0" };
    let sign = if power.starts_with('-') { "" } else { "+" };
    format!("{digits}{dot}e{sign}{power}")
}
