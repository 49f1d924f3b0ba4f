//! Keys spelled as variables are, and the keys of a type that such a spelling reaches.

use super::{KeyPath, Segment};
use crate::schema::Schema;
use crate::tree::Type;

/// A key as a variable spells it, such as `DB_PASS_WORD`.
///
/// Letter case is lost, and `_` stands for a dot, for any other symbol, or for the step in
/// `camelCase`. In a spelling that has `__`, only that stands for a dot.
///
/// ```
/// use config_core::{KeyPath, Spelling};
///
/// let spells = |text, key| Spelling::new(text).is(&KeyPath::dotted(key));
/// assert!(spells("DB_PASS_WORD", "db.pass_word") && spells("DB_PASS_WORD", "db.passWord"));
/// assert!(spells("DB__PASS_WORD", "db.pass-word") && !spells("DB__PASS_WORD", "db.pass.word"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Spelling<'a> {
    rest: &'a str,
    dot: &'static str,
}

impl<'a> Spelling<'a> {
    /// A variable's name without its prefix. One leading `_` counts as a `__`.
    pub fn new(text: &'a str) -> Self {
        let is_explicit =
            text.starts_with('_') || text.as_bytes().windows(2).any(|pair| pair == b"__");
        let dot = if is_explicit { "__" } else { "_" };
        Self { rest: text.strip_prefix('_').unwrap_or(text), dot }
    }

    /// The spelling of `key` that fits no other split of its words.
    pub fn explicit(key: &[Segment]) -> String {
        let mut text = String::from(if key.len() == 1 { "_" } else { "" });
        let mut was_lower = false;
        for letter in Vec::from_iter(key.iter().map(Segment::as_name)).join("__").chars() {
            text.extend(
                (std::mem::replace(&mut was_lower, letter.is_lowercase()) && letter.is_uppercase())
                    .then_some('_'),
            );
            text.push(if letter.is_ascii_alphanumeric() {
                letter.to_ascii_uppercase()
            } else {
                '_'
            });
        }
        text
    }

    /// Whether nothing is left to spell.
    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    /// Whether it spells exactly `key`.
    pub fn is(self, key: &[Segment]) -> bool {
        self.after_key(key).is_some_and(Self::is_empty)
    }

    /// What is left, if it starts by spelling `name`.
    #[inline]
    pub fn after(self, name: &str) -> Option<Self> {
        let (found, wanted) = (self.rest.as_bytes().first()?, name.as_bytes().first()?);
        let differs = found.is_ascii()
            && wanted.is_ascii_alphanumeric()
            && !found.eq_ignore_ascii_case(wanted);
        if differs { None } else { self.after_all_of(name) }
    }

    #[inline(never)]
    fn after_all_of(self, name: &str) -> Option<Self> {
        let mut rest = match self.rest.split_at_checked(name.len()) {
            // Nearly every name is written out as it is, but for its case.
            Some((start, rest)) if start.eq_ignore_ascii_case(name) => rest,
            _ => self.after_letters_of(name)?,
        };
        if !rest.is_empty() {
            rest = rest.strip_prefix(self.dot).filter(|rest| !rest.is_empty())?;
        }
        Some(Self { rest, ..self })
    }

    /// The text after `name`, in which `_` may stand for a symbol or come before a capital.
    fn after_letters_of(self, name: &str) -> Option<&'a str> {
        let mut rest = self.rest;
        for (position, wanted) in name.chars().enumerate() {
            if position > 0 && wanted.is_uppercase() {
                let gap = rest.strip_prefix('_').filter(|after| !after.starts_with('_'));
                rest = gap.unwrap_or(rest);
            }
            rest = rest.strip_prefix(|found: char| {
                found.eq_ignore_ascii_case(&wanted)
                    || found == '_' && !wanted.is_ascii_alphanumeric()
                    || !(found.is_ascii() && wanted.is_ascii())
                        && found.to_lowercase().eq(wanted.to_lowercase())
            })?;
        }
        Some(rest)
    }

    fn after_key(self, key: &[Segment]) -> Option<Self> {
        key.iter().try_fold(self, |rest, segment| rest.after(&segment.as_name()))
    }

    /// The index that it starts with, and what is left.
    pub fn after_index(self) -> Option<(usize, Self)> {
        self.rest.as_bytes().first().filter(|first| first.is_ascii_digit())?;
        let digits = self.rest.split(self.dot).next()?;
        Some((super::path::index_like(digits)?, self.after(digits)?))
    }

    /// The pieces between what may be dots, in lower case.
    pub fn words(self) -> Vec<String> {
        self.rest.split(self.dot).map(str::to_lowercase).collect()
    }

    /// Whether a `_` in it may stand for a dot as well as for a part of a name.
    pub fn is_loose(self) -> bool {
        !self.is_explicit() && self.rest.contains('_')
    }

    /// Whether only `__` stands for a dot, so that its [words](Self::words) are whole names.
    pub fn is_explicit(self) -> bool {
        self.dot == "__"
    }

    /// The keys that it spells in a `schema` that stands at `base`.
    pub fn keys_in(self, schema: &dyn Schema, base: &KeyPath) -> Vec<KeyPath> {
        let mut found = Vec::new();
        if let Some(rest) = self.after_key(base).filter(|rest| {
            rest.rest.len() <= MAX_WORDS || rest.rest.split(rest.dot).count() <= MAX_WORDS
        }) {
            rest.search(schema, &KeyPath::root(), true, &mut found);
        }
        found.iter().map(|key| base.join(key)).collect()
    }

    /// `declared` says that the type names `path` itself, as it does a field.
    fn search(self, schema: &dyn Schema, path: &KeyPath, declared: bool, found: &mut Vec<KeyPath>) {
        let Some(info) = schema.describe(path, None) else { return };
        let is_map = info.only_type() == Some(Type::Map);
        if self.is_empty() {
            if !is_map && (declared || !info.types.is_empty()) {
                found.push(path.clone());
            }
        } else if let Some((index, rest)) =
            self.after_index().filter(|_| info.only_type() == Some(Type::List))
        {
            rest.search(schema, &path.child(index), true, found);
        } else if is_map && info.names.is_empty() {
            let (words, before) = (self.words(), found.len());
            for name in (1..=words.len()).map(|len| words[..len].join("_")) {
                if let Some(rest) = self.after(&name).filter(|_| found.len() == before) {
                    rest.search(schema, &path.child(name), false, found);
                }
            }
        } else {
            for (name, rest) in info.names.iter().filter_map(|name| Some((name, self.after(name)?)))
            {
                rest.search(schema, &path.child(*name), true, found);
            }
        }
    }
}

/// Maps of maps can split a spelling in exponentially many ways.
const MAX_WORDS: usize = 12;
