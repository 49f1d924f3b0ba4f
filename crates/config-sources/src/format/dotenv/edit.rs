//! Setting and removing a variable in place.

use config_core::{Error, Segment, Value, View};

use super::scan::{Definition, Statement, break_length, scan};
use super::{Dotenv, LineStyle};
use crate::codes;
use crate::edit::refused;
use crate::format::Splice;

pub(super) fn splice(format: &Dotenv, text: &str, change: Splice<'_>) -> Result<String, Error> {
    let (name, value) = match change {
        Splice::Set([Segment::Name(name)], value) => (name.as_str(), Some(spelling(value)?)),
        Splice::Unset([Segment::Name(name)]) => (name.as_str(), None),
        _ => return Err(not_flat()),
    };
    let newline =
        text.find(['\r', '\n']).map_or("\n", |at| &text[at..][..break_length(&text[at..])]);
    let editor = Splicer { format, name, newline };
    let text = editor.split_merged(text);
    let own = editor.definitions(&text).filter(|definition| definition.name == name);
    let own: Vec<_> = own.collect();
    let Some(value) = value else { return Ok(editor.rewrite(&text, &own, None)) };
    Ok(match (own.last(), format.style) {
        (None, _) => {
            Dotenv::check_name(name)?;
            editor.append(&text, &value)
        }
        (Some(last), LineStyle::Keep) => editor.replace_value(&text, last, &value),
        (Some(_), LineStyle::Rewrite) => editor.rewrite(&text, &own, Some(&value)),
    })
}

fn spelling(value: &Value) -> Result<String, Error> {
    match value.view() {
        View::Text(text) | View::Timestamp(text) => Ok(text.to_owned()),
        View::Null | View::List(_) | View::Map(_) => Err(not_flat()),
        _ => Ok(value.to_json()),
    }
}

fn not_flat() -> Error {
    let message = "a .env file holds only names with text";
    refused(codes::NOT_EDITABLE, message, "put lists, maps and nulls in a file of another format")
}

struct Splicer<'a> {
    format: &'a Dotenv,
    name: &'a str,
    newline: &'a str,
}

impl Splicer<'_> {
    fn definitions<'t>(&self, text: &'t str) -> impl Iterator<Item = Definition<'t>> {
        scan(self.format, text).filter_map(|found| match found {
            Statement::Definition(definition) => Some(definition),
            Statement::Fault(..) | Statement::Bare(..) => None,
        })
    }

    /// `text` with the missing line breaks put into each merged line that defines the name.
    fn split_merged(&self, text: &str) -> String {
        let definitions: Vec<_> = self.definitions(text).collect();
        let (mut split, mut copied) = (String::with_capacity(text.len()), 0);
        for line in definitions.chunk_by(|one, next| one.lines.end == next.lines.start) {
            if line.iter().any(|piece| piece.name == self.name) {
                for piece in line.iter().filter(|piece| piece.continues_line) {
                    split.extend([&text[copied..piece.lines.start], self.newline]);
                    copied = piece.lines.start;
                }
            }
        }
        split + &text[copied..]
    }

    fn append(&self, text: &str, value: &str) -> String {
        let unfinished = is_unfinished(text);
        let before = if unfinished { self.newline } else { "" };
        let after =
            if unfinished && self.format.style == LineStyle::Keep { "" } else { self.newline };
        [text, before, self.name, "=", &self.quote(value, ""), after].concat()
    }

    fn replace_value(&self, text: &str, definition: &Definition<'_>, value: &str) -> String {
        if definition.value == value {
            return text.to_owned();
        }
        let written = definition.written.clone();
        let new = self.quote(value, &text[written.clone()]);
        [&text[..written.start], &new, &text[written.end..]].concat()
    }

    /// Removes the definitions, and with a value writes one in the place of the first.
    fn rewrite(&self, text: &str, own: &[Definition<'_>], mut value: Option<&str>) -> String {
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        for Definition { lines, .. } in own {
            edited.push_str(&text[copied..lines.start]);
            copied = lines.end + break_length(&text[lines.end..]);
            if let Some(value) = value.take() {
                edited.extend([self.name, "=", &self.quote(value, ""), self.newline]);
            }
        }
        edited.push_str(&text[copied..]);
        if self.format.style == LineStyle::Keep && is_unfinished(text) && !is_unfinished(&edited) {
            edited.truncate(
                edited.len() - if edited.ends_with("\r\n") { 2 } else { edited.len().min(1) },
            );
        }
        edited
    }

    /// `value` as it is written, in the quotes of the `old` one where they can hold it.
    fn quote(&self, value: &str, old: &str) -> String {
        let special = |c: char| "#\"'".contains(c) || c.is_whitespace();
        if old.starts_with('\'') && !value.contains(['\'', '\\', '\n', '\r']) {
            return format!("'{value}'");
        }
        if !old.starts_with(['"', '\'']) && !value.contains(special) {
            return value.to_owned();
        }
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
        format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
    }
}

fn is_unfinished(text: &str) -> bool {
    !text.is_empty() && !text.ends_with(['\r', '\n'])
}
