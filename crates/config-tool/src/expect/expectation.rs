//! One expectation as it is written, and how a kind of them is judged.

use std::fmt;

use config_sources::message::Message;
use config_sources::secrets::Secrets;
use config_sources::tree::Location;
use config_sources::{Diagnostic, Document, Error, Value};

use crate::codes;

/// A kind of expectation.
pub struct Kind<'a> {
    fields: &'static [&'static str],
    judge: Box<Judge<'a>>,
}

type Judge<'a> = dyn Fn(&Expectation<'_>) -> Result<Verdict, Error> + 'a;

impl<'a> Kind<'a> {
    /// The kind of each expectation that has the first of `fields`. It may have the others too.
    pub fn new(
        fields: &'static [&'static str],
        judge: impl Fn(&Expectation<'_>) -> Result<Verdict, Error> + 'a,
    ) -> Self {
        Self { fields, judge: Box::new(judge) }
    }
}

impl fmt::Debug for Kind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kind").field("fields", &self.fields).finish_non_exhaustive()
    }
}

/// Whether an expectation holds. Secrets in its sentences are masked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it holds.
    pub holds: bool,
    /// What was expected, such as `port = 443`.
    pub expected: String,
    /// What is the case.
    pub found: String,
    /// The line that decided it, if one did.
    pub cause: Option<Location>,
}

impl Verdict {
    /// A verdict with these fields.
    pub fn new(holds: bool, expected: String, found: String, cause: Option<Location>) -> Self {
        Self { holds, expected, found, cause }
    }
}

/// One entry of the file.
#[derive(Debug)]
pub struct Expectation<'a> {
    document: &'a Document,
    table: &'a Value,
    secrets: &'a Secrets,
}

impl<'a> Expectation<'a> {
    pub(super) fn new(document: &'a Document, table: &'a Value, secrets: &'a Secrets) -> Self {
        Self { document, table, secrets }
    }

    /// What to mask in the verdict.
    pub fn secrets(&self) -> &'a Secrets {
        self.secrets
    }

    /// A field's value.
    pub fn get(&self, field: &str) -> Option<&'a Value> {
        self.table.get(field)
    }

    /// A field that takes text.
    pub fn text(&self, field: &str) -> Result<Option<&'a str>, Error> {
        let wrong = || self.mistake(field, format!("{field} takes text"), "put it in quotes");
        self.get(field).map(|value| value.as_str().ok_or_else(wrong)).transpose()
    }

    /// A field that takes one of the `known` words, or a list of them. It is empty only if left out.
    pub fn words(&self, field: &str, known: &[&str]) -> Result<Vec<&'a str>, Error> {
        let Some(value) = self.get(field) else { return Ok(Vec::new()) };
        let items = value.as_list().filter(|items| !items.is_empty());
        let word = |item: &'a Value| {
            let word = item.as_str().unwrap_or_default();
            let wrong =
                || self.mistake(field, format!("{field} cannot be this"), choose(word, known));
            known.contains(&word).then_some(word).ok_or_else(wrong)
        };
        items.unwrap_or(std::slice::from_ref(value)).iter().map(word).collect()
    }

    /// The error for a mistake in `field` or, if that is not written, in the expectation.
    pub fn mistake(
        &self,
        field: &str,
        message: impl Into<Message>,
        help: impl Into<Message>,
    ) -> Error {
        let key = self.table.as_map().and_then(|map| map.key_origin(field));
        let offset = key.unwrap_or(self.table.origin()).offset();
        let fault = Diagnostic::error(codes::BAD_EXPECTATION, message).with_help(help);
        fault.in_document(self.document, offset).into()
    }

    pub(super) fn location(&self) -> Location {
        Location::new(self.document, self.table.origin().offset())
    }

    pub(super) fn allow_only(&self, known: &[&str]) -> Result<(), Error> {
        match self.table.entries().find(|(name, _)| !known.contains(name)) {
            Some((name, _)) => {
                Err(self.mistake(name, "no such field is known here", choose(name, known)))
            }
            None => Ok(()),
        }
    }

    /// The verdict of its kind. Besides that kind's fields, it may have the `common` ones.
    pub(super) fn judge(&self, kinds: &[Kind<'_>], common: &[&str]) -> Result<Verdict, Error> {
        let is_own =
            |kind: &&Kind<'_>| kind.fields.first().is_some_and(|it| self.get(it).is_some());
        if let Some(kind) = kinds.iter().find(is_own) {
            self.allow_only(&[kind.fields, common].concat())?;
            return (kind.judge)(self);
        }
        let all = kinds.iter().flat_map(|kind| kind.fields).chain(common);
        self.allow_only(&Vec::from_iter(all.copied()))?;
        let subjects = Vec::from_iter(kinds.iter().filter_map(|kind| kind.fields.first().copied()));
        let help = format!("add one of {}", subjects.join(", "));
        Err(self.mistake("", "this expectation does not say what it is about", help))
    }
}

fn choose(word: &str, known: &[&str]) -> Message {
    let all = || format!("choose from {}", known.join(", ")).into();
    Message::typo(word, known.iter().copied()).unwrap_or_else(all)
}
