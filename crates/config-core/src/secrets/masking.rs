//! Masking the secrets of a tree.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use super::guard::{Evidence, Found, Guard};
use super::names::{Class, Name};
use super::neighbours::{after_option, label};
use super::scan;
use crate::key::{KeyPath, Pattern, Segment};
use crate::schema::{Schema, Schemas};
use crate::tree::{Value, View};

/// What stands for a secret.
pub const MASK: &str = "***";

/// Decides what is secret, and masks it: by declared pattern, by the names on the way to a value, and
/// by what is in its text, such as `TOKEN=… ./ship`, a URL's password or something random.
///
/// A switch, a mode, a path or a reference such as `${API_KEY}` is shown, unless it stands where a
/// password, a PIN or a declared secret does. Code is never hidden.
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
    aliases: Vec<(KeyPath, KeyPath)>,
    names: &'static [&'static str],
    style: Option<fn(&str) -> String>,
    pub(super) revealed: bool,
    /// The same in copies that decide alike.
    pub(super) revision: u32,
}

impl Secrets {
    /// Masks nothing, for output that was asked to reveal.
    pub fn none() -> Self {
        Self { revealed: true, ..Self::default() }
    }

    /// Declares the keys of `pattern` secret, with everything in them, whatever it looks like.
    pub fn declare(&mut self, pattern: Pattern) -> &mut Self {
        self.declared.push(pattern);
        self.revised()
    }

    /// Sets further names that say "secret" wherever they stand, as `token` does.
    pub fn names(&mut self, names: &'static [&'static str]) -> &mut Self {
        self.names = names;
        self.revised()
    }

    /// Sets how a whole API key or token is shown. Any other secret is shown as [`MASK`].
    pub fn style(&mut self, style: fn(&str) -> String) -> &mut Self {
        self.style = Some(style);
        self
    }

    /// Makes what is written under `alias` as secret as it would be under `key`.
    pub(crate) fn alias(&mut self, alias: KeyPath, key: KeyPath) {
        self.aliases.push((alias, key));
        self.revised();
    }

    pub(crate) fn revised(&mut self) -> &mut Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        self.revision = NEXT.fetch_add(1, Ordering::Relaxed);
        self
    }

    /// Whether a key or variable with this name usually holds a secret, as `API_KEY` does.
    pub fn is_secret_name(name: &str) -> bool {
        Name::of(name).class >= Class::Partly
    }

    /// Whether this name is that of an API key or a token, which may be shown in a [style](Self::style).
    pub fn is_token_name(name: &str) -> bool {
        Name::of(name).is_token
    }

    /// Whether `text`, typed for a key called `name`, is a password even if it is spelt like data.
    /// Under a longer name, such as `remember_password`, `true` and `false` are a switch.
    pub fn is_typed_password(name: &str, text: &str) -> bool {
        let lower = name.to_ascii_lowercase();
        let rest =
            ["password", "passwd", "passphrase"].iter().find_map(|end| lower.strip_suffix(end));
        rest.is_some_and(|rest| rest.is_empty() || !matches!(text, "true" | "false"))
            && Name::of(name).class == Class::Password
    }

    /// Whether `text` is a secret as the value of the variable `name`.
    pub fn is_secret_variable(name: &str, text: &str) -> bool {
        Guard::named(name).hides(text)
    }

    /// Why `text` is a secret as the value of `name` in a `.env` file, unless it is plainly harmless.
    pub fn evidence_in_dotenv(name: &str, text: &str) -> Option<Evidence> {
        let name = Name::of(name);
        Guard::in_dotenv(name).hides(text).then(|| Guard::default().enter(name).evidence())
    }

    /// Whether a value at `path` is secret unless it is plainly harmless.
    pub fn is_secret_key(&self, path: &[Segment]) -> bool {
        self.guard_at(None, path).name.class >= Class::Partly
    }

    /// `value`, which stands at `path`, with every secret in it masked. Origins stay.
    pub fn mask(&self, path: &[Segment], value: &Value) -> Value {
        self.mask_under(None, path, value)
    }

    /// What stands at `key` in `root`, masked. Its neighbours count too: the item after `--token` in a
    /// list is secret.
    pub fn mask_at(&self, root: &Value, key: &[Segment]) -> Option<Value> {
        Some(self.mask_under(Some(root), key, root.at(key)?))
    }

    pub(crate) fn mask_under(
        &self,
        root: Option<&Value>,
        path: &[Segment],
        value: &Value,
    ) -> Value {
        let mut masked = value.clone();
        self.scalars(root, path, value, |key, node, guard| {
            if let Some(shown) = self.shown(guard, node)
                && let Some(slot) = masked.at_mut(&key[path.len()..])
            {
                slot.rewrite(shown);
            }
        });
        if !self.revealed {
            self.mask_names(path, &mut masked);
        }
        masked
    }

    /// Calls `found` with each secret in `value`, which stands at `path`: its key, the value that holds
    /// it, its own text, and the reason.
    pub fn find<'v>(
        &self,
        path: &[Segment],
        value: &'v Value,
        mut found: impl FnMut(&KeyPath, &'v Value, &str, Evidence),
    ) {
        self.scalars(None, path, value, |key, node, guard| {
            let text = text_of(node);
            for secret in guard.find(&text, node.is_marked_secret()) {
                found(key, node, &text[secret.span], secret.evidence);
            }
        });
    }

    /// How an API key or a token is shown.
    pub fn show(&self, secret: &str) -> String {
        match self.style {
            _ if self.revealed => secret.to_owned(),
            Some(style) if !secret.contains(char::is_whitespace) => style(secret),
            _ => MASK.to_owned(),
        }
    }

    /// A text, such as a command or a URL, with the secrets inside it masked.
    pub fn mask_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = if self.revealed { Vec::new() } else { scan::inside(text, true) };
        cover(text, found.into_iter().map(|found| found.span))
    }

    /// A scalar as it is shown, if that is not as it is.
    fn shown(&self, guard: Guard, value: &Value) -> Option<String> {
        let real = text_of(value);
        let partly_masked = value.partly_masked();
        let text = partly_masked.unwrap_or(&real);
        let found = guard.find(text, value.is_marked_secret() && partly_masked.is_none());
        match &found[..] {
            [] => partly_masked.map(str::to_owned),
            [Found { span, .. }] if span.len() == text.len() => {
                let is_token = guard.name.is_token && guard.name.class != Class::Password;
                let is_styled = is_token && partly_masked.is_none();
                Some(if is_styled { self.show(text) } else { MASK.to_owned() })
            }
            _ => Some(cover(text, found.into_iter().map(|found| found.span)).into_owned()),
        }
    }

    /// Visits each scalar of `value`, which stands at `path` in `root`, with its guard.
    pub(super) fn scalars<'v>(
        &self,
        root: Option<&Value>,
        path: &[Segment],
        value: &'v Value,
        mut visit: impl FnMut(&KeyPath, &'v Value, Guard),
    ) {
        if self.revealed {
            return;
        }
        let mut parents: Vec<(Guard, &Value)> = Vec::new();
        value.descend(path.into(), |key, node| {
            parents.truncate(key.len() - path.len());
            let guard = match parents.last() {
                Some(&(guard, parent)) => self.enter(guard, Some(parent), key),
                None => self.guard_at(root, path),
            };
            if node.is_container() {
                parents.push((guard, node));
            } else {
                visit(key, node, guard);
            }
            true
        });
    }

    fn guard_at(&self, root: Option<&Value>, path: &[Segment]) -> Guard {
        let (mut guard, mut parent) = (Guard::default(), root);
        for len in 1..=path.len() {
            guard = self.enter(guard, parent, &path[..len]);
            parent = parent.and_then(|parent| parent.at(&path[len - 1..len]));
        }
        guard
    }

    /// The guard of `key`, from that of its `parent`.
    fn enter(&self, above: Guard, parent: Option<&Value>, key: &[Segment]) -> Guard {
        let Some(last) = key.last() else { return above };
        let items = parent.and_then(Value::as_list);
        let mut guard = match last {
            Segment::Name(name) if items.is_none() => {
                let mut own = Name::of(name);
                if self.names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                    own.class = own.class.max(Class::Secret);
                }
                above.enter(parent.and_then(|map| label(map, name)).unwrap_or(own))
            }
            _ => {
                let before = items.zip(last.as_index()).and_then(|(items, at)| items.get(..at));
                before.and_then(after_option).map_or(above, |option| above.or(option))
            }
        };
        for (alias, real) in self.aliases.iter().filter(|(alias, _)| key.starts_with(alias)) {
            let real = real.join(&key[alias.len()..]);
            if (1..=real.len()).any(|len| self.is_declared(&real[..len])) {
                return guard.declared();
            }
            if let Some(name) = real.last().filter(|_| key.len() == alias.len()) {
                guard = guard.or(Guard::named(&name.as_name()));
            }
        }
        if self.is_declared(key) { guard.declared() } else { guard }
    }

    pub(super) fn is_declared(&self, key: &[Segment]) -> bool {
        // serde fills a struct from a list too, and then any item may be the secret.
        let is_item = matches!(key.last(), Some(Segment::Index(_)));
        let concerns = |pattern: &Pattern| {
            pattern.matches(key) || is_item && pattern.needs_map_at(&key[..key.len() - 1])
        };
        self.declared.iter().any(concerns) || self.schemas.is_secret(key)
    }
}

/// A scalar's text. Null has none.
pub(super) fn text_of(value: &Value) -> Cow<'_, str> {
    match value.view() {
        View::Text(text) | View::Timestamp(text) | View::BigInteger(text) => text.into(),
        View::Bool(flag) => if flag { "true" } else { "false" }.into(),
        View::Integer(_) | View::Float(_) => value.to_json().into(),
        View::Null | View::List(_) | View::Map(_) => "".into(),
    }
}

/// `text` with each span masked, line by line. The spans are in order and apart.
pub(super) fn cover(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> Cow<'_, str> {
    let (mut covered, mut done) = (String::new(), 0);
    for span in spans {
        covered.push_str(&text[done..span.start]);
        for line in text[span.clone()].split_inclusive(['\n', '\r']) {
            match line.trim() {
                "" => covered.push_str(line),
                content => covered.push_str(&line.replacen(content, MASK, 1)),
            }
        }
        done = span.end;
    }
    if done == 0 { text.into() } else { (covered + &text[done..]).into() }
}
