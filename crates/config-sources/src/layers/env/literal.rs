//! A list or a map in a variable: JSON, or `[a, b]` and `{a = 1}` as figment reads them.

use config_core::{Document, MAX_TYPED_DEPTH, Map, Value};

use crate::format::{Format, Json};

/// `text` as JSON.
pub(super) fn json(text: &str) -> Option<Value> {
    Json::new().parse(&Document::from_text("", text), &mut Vec::new()).ok()
}

/// `text` as a list or a map without JSON's quotes. A bare word stays [untyped](Value::untyped).
pub(super) fn bracketed(text: &str) -> Option<Value> {
    let mut rest = text;
    let read = value(&mut rest, 0)?;
    (read.is_container() && rest.trim().is_empty()).then_some(read)
}

fn value(rest: &mut &str, depth: usize) -> Option<Value> {
    if depth > MAX_TYPED_DEPTH {
        return None;
    }
    if eat(rest, '[') {
        let mut items = Vec::new();
        members(rest, ']', |rest| value(rest, depth + 1).map(|item| items.push(item)))?;
        return Some(items.into());
    }
    if eat(rest, '{') {
        let mut map = Map::new();
        members(rest, '}', |rest| {
            let name = quoted(rest).or_else(|| {
                let is_plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
                word(rest, |c| !is_plain(c)).map(str::to_owned)
            })?;
            eat(rest, '=').then_some(())?;
            map.insert(name, value(rest, depth + 1)?);
            Some(())
        })?;
        return Some(map.into());
    }
    if rest.starts_with(['"', '\'']) {
        return quoted(rest).map(Value::from);
    }
    word(rest, |c| ",[]{}".contains(c)).map(Value::untyped)
}

/// Reads up to the bracket `end`, which a comma may precede.
fn members(
    rest: &mut &str,
    end: char,
    mut member: impl FnMut(&mut &str) -> Option<()>,
) -> Option<()> {
    while !eat(rest, end) {
        member(rest)?;
        if !eat(rest, ',') {
            return eat(rest, end).then_some(());
        }
    }
    Some(())
}

/// Passes white space, and then `mark` if that is next.
fn eat(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn word<'a>(rest: &mut &'a str, ends: impl Fn(char) -> bool) -> Option<&'a str> {
    let (word, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
    *rest = after;
    Some(word.trim()).filter(|word| !word.is_empty())
}

/// Text in double quotes, with JSON's escapes, or in single quotes, without any.
fn quoted(rest: &mut &str) -> Option<String> {
    if let Some((text, after)) = rest.strip_prefix('\'').and_then(|inside| inside.split_once('\''))
    {
        *rest = after;
        return Some(text.to_owned());
    }
    rest.starts_with('"').then_some(())?;
    let mut texts = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let text = texts.next()?.ok()?;
    *rest = &rest[texts.byte_offset()..];
    Some(text)
}
