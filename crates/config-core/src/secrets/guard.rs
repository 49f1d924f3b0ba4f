//! The decision: which bytes of a value are secret, given where it stands.

use std::ops::Range;

use super::names::{Class, Name, Topic};
use super::{scan, shapes};

/// Why some text is taken for a secret, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Evidence {
    /// It looks random, or comes from a `.env` file.
    Guess,
    /// It stands below a secret name, or its name has a secret word inside it.
    Context,
    /// Its name, a declaration or a well-known shape says so.
    Certain,
}

/// A secret's bytes in a text.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) span: Range<usize>,
    pub(super) evidence: Evidence,
}

/// What the names on the way to a value say about it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Guard {
    pub(super) name: Name,
    /// What the keys below inherit.
    below: Class,
}

impl Guard {
    pub(super) fn named(name: &str) -> Self {
        Self::default().enter(Name::of(name))
    }

    /// The guard of a `.env` file's variable, which is treated as if it stood below a secret name.
    pub(super) fn in_dotenv(mut name: Name) -> Self {
        if name.class == Class::Plain && matches!(name.topic, Topic::Account | Topic::Public) {
            name.topic = Topic::Setting;
        }
        Self { below: Class::Partly, ..Self::default() }.enter(name)
    }

    /// The guard of a key below this one.
    pub(super) fn enter(self, mut name: Name) -> Self {
        let passed_on = match name.class {
            Class::Plain | Class::About => Class::Plain,
            Class::Partly | Class::Secret | Class::Pin => Class::Partly,
            strong => strong,
        };
        let is_about =
            matches!(name.topic, Topic::Command | Topic::Setting | Topic::Variable | Topic::Digest);
        name.class = name.class.max(match self.below {
            Class::Partly if is_about => Class::About,
            Class::Password if matches!(name.topic, Topic::Command | Topic::Variable) => {
                Class::About
            }
            Class::Password if is_about => Class::Partly,
            inherited => inherited,
        });
        Self { name, below: self.below.max(passed_on) }
    }

    pub(super) fn declared(self) -> Self {
        Self { name: Name { class: Class::Declared, ..self.name }, below: Class::Declared }
    }

    pub(super) fn or(self, other: Self) -> Self {
        if other.name.class > self.name.class { other } else { self }
    }

    /// Whether all of `text` is secret here.
    pub(super) fn hides(self, text: &str) -> bool {
        let Name { class, topic, .. } = self.name;
        let is_always_harmless = || {
            shapes::is_mode(text)
                || shapes::is_reference(text)
                || shapes::is_path(text)
                || scan::after_scheme(text).is_some_and(shapes::is_reference)
        };
        match class {
            _ if text.is_empty() => false,
            Class::Plain => false,
            Class::Declared | Class::Password => true,
            Class::Pin => !matches!(text, "true" | "false"),
            Class::Secret => !is_always_harmless() || shapes::is_slash_and_word(text),
            Class::Partly => {
                !(is_always_harmless()
                    || shapes::is_count(text)
                        && (topic == Topic::Setting || !shapes::is_code(text))
                    || shapes::is_model(text)
                    || shapes::is_address(text)
                    || shapes::is_plain_url(text))
            }
            Class::About => {
                let is_harmless = topic == Topic::Command
                    || topic == Topic::Digest && shapes::is_hex(text)
                    || text.contains(' ')
                    || shapes::is_path(text);
                !is_harmless && shapes::is_scrambled(text)
            }
        }
    }

    pub(super) fn evidence(self) -> Evidence {
        match self.name.class {
            Class::Plain | Class::About => Evidence::Guess,
            Class::Partly => Evidence::Context,
            _ => Evidence::Certain,
        }
    }

    /// The secrets in a value's text, in order. A `marked` value is secret whatever its name.
    pub(super) fn find(self, text: &str, marked: bool) -> Vec<Found> {
        let is_command = self.name.topic == Topic::Command;
        if self.hides(text) {
            return scan::whole(text, self.evidence());
        }
        if !is_command && scan::is_private_key(text) {
            return vec![Found { span: 0..text.len(), evidence: Evidence::Certain }];
        }
        if marked && !text.is_empty() || !is_command && shapes::is_generated_password(text) {
            return scan::whole(text, Evidence::Guess);
        }
        let mut found = scan::inside(text, is_command);
        let is_published = match self.name.topic {
            Topic::Public => true,
            Topic::Digest => shapes::is_hex(text),
            _ => false,
        };
        found.retain(|found| !is_published || found.evidence > Evidence::Guess);
        found
    }
}
