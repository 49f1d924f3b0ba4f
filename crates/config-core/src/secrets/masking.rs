//! What counts as a secret, and masking it in a tree.

use std::borrow::Cow;

use super::redact;
use crate::key::{KeyPath, Pattern, Segment};
use crate::schema::{Schema, Schemas};
use crate::tree::{Value, View};

/// What stands for a secret.
pub const MASK: &str = "***";

/// Finds and masks secrets: by key name, by declared pattern, and inside text such as
/// `TOKEN=… ./ship` or a URL with a password.
///
/// Booleans, nulls, empty text and a bare reference such as `${API_KEY}` are never secrets.
///
/// ```
/// use config_core::{Secrets, map};
///
/// let settings = map! { "apiKey" => "hunter2", "url" => "https://me:hunter2@example.com" };
/// let masked = Secrets::default().mask(&[], &settings);
/// assert_eq!(masked.to_json(), r#"{"apiKey":"***","url":"https://me:***@example.com"}"#);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    pub(crate) declared: Vec<Pattern>,
    pub(crate) schemas: Schemas,
    style: Option<fn(&str) -> String>,
    revealed: bool,
}

impl Secrets {
    /// Masks nothing, for output that was asked to reveal.
    pub fn none() -> Self {
        Self { revealed: true, ..Self::default() }
    }

    /// Declares the keys of `pattern` secret, with everything in them.
    pub fn declare(&mut self, pattern: Pattern) -> &mut Self {
        self.declared.push(pattern);
        self
    }

    /// Sets how a whole secret value is shown, in place of [`MASK`].
    pub fn style(&mut self, style: fn(&str) -> String) -> &mut Self {
        self.style = Some(style);
        self
    }

    /// Whether a key or variable with this name usually holds a secret, as `API_KEY` does.
    pub fn is_secret_name(name: &str) -> bool {
        redact::is_secret_name(name)
    }

    /// Whether whatever stands at `path` is secret.
    pub fn is_secret_key(&self, path: &[Segment]) -> bool {
        let mut names = path.iter().rev().filter_map(|segment| match segment {
            Segment::Name(name) => Some(name.as_str()),
            Segment::Index(_) => None,
        });
        names.next().is_some_and(redact::is_secret_name)
            || names.take(4).any(redact::is_secret_section)
            || self.declared.iter().any(|pattern| pattern.covers(path))
            || self.schemas.is_secret(path)
    }

    /// `value`, which stands at `path`, with every secret in it masked. Origins stay.
    pub fn mask(&self, path: &[Segment], value: &Value) -> Value {
        self.mask_item(path, value, None)
    }

    /// What stands at `key` in `root`, masked. The item after `--token` in a list counts as secret.
    pub fn mask_at(&self, root: &Value, key: &[Segment]) -> Option<Value> {
        let previous = key.split_last().and_then(|(last, parent)| {
            let position = last.as_index()?.checked_sub(1)?;
            root.at(parent)?.items().get(position)
        });
        Some(self.mask_item(key, root.at(key)?, previous))
    }

    /// Like [`mask`](Self::mask), for a list's item that comes after `previous`.
    pub(crate) fn mask_item(
        &self,
        path: &[Segment],
        value: &Value,
        previous: Option<&Value>,
    ) -> Value {
        let mut masked = value.clone();
        if self.revealed {
            return masked;
        }
        let mut after_flag = previous.is_some_and(is_secret_flag);
        value.descend(path.into(), |key: &KeyPath, node| {
            let follows_item =
                key.len() == path.len() || matches!(key.last(), Some(Segment::Index(1..)));
            let flagged = after_flag && follows_item;
            after_flag = is_secret_flag(node);
            if let Some(shown) = self.mask_scalar(key, node, flagged)
                && let Some(slot) = masked.at_mut(&key[path.len()..])
            {
                slot.rewrite(shown);
            }
            true
        });
        masked
    }

    fn mask_scalar(&self, path: &KeyPath, value: &Value, flagged: bool) -> Option<String> {
        let text = match value.view() {
            View::Null | View::Bool(_) | View::List(_) | View::Map(_) | View::Text("") => {
                return None;
            }
            View::Text(text) | View::Timestamp(text) | View::BigInteger(text) => {
                Cow::Borrowed(text)
            }
            View::Integer(_) | View::Float(_) => Cow::Owned(value.to_json()),
        };
        if value.is_marked_secret()
            || (flagged || self.is_secret_key(path)) && !redact::is_reference(&text)
        {
            return Some(self.show(&text));
        }
        match self.mask_text(&text) {
            Cow::Owned(masked) => Some(masked),
            Cow::Borrowed(_) => None,
        }
    }

    /// How a value that is known to be a secret is shown.
    pub fn show(&self, secret: &str) -> String {
        match self.style {
            _ if self.revealed => secret.to_owned(),
            Some(style) => style(secret),
            None => MASK.to_owned(),
        }
    }

    /// One value's text, such as a command or a URL, with the secrets inside it masked.
    pub fn mask_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let spans = if self.revealed { Vec::new() } else { redact::in_value(text) };
        redact::cover(text, &spans)
    }

    /// A settings file's text, in any format and even if it does not parse, with its secrets masked.
    /// Line breaks stay, so line numbers do.
    pub fn mask_source<'a>(&self, text: &'a str) -> Cow<'a, str> {
        redact::cover(text, &self.spans_in_source(text))
    }

    pub(crate) fn spans_in_source(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        if self.revealed {
            return Vec::new();
        }
        let declared = |name: &str| {
            let mut literals = self.declared.iter().filter_map(Pattern::last_literal);
            literals.any(|last| last.as_name() == name)
        };
        redact::in_source(text, &declared)
    }
}

fn is_secret_flag(value: &Value) -> bool {
    value.as_str().is_some_and(|text| {
        text.starts_with("--") && !text.contains(['=', ' ']) && redact::is_secret_name(text)
    })
}
