//! Keys that are misspelt, misplaced or unknown, and values that were saved as text by mistake.

use std::path::Path;

use config_sources::message::{Message, closest};
use config_sources::rules::Rules;
use config_sources::schema::{KeyInfo, Schema, Schemas};
use config_sources::tree::Origin;
use config_sources::{Diagnostic, Edit, Json, KeyPath, Segment, Severity, Value, flaw, msg};

use super::review::WITHDRAWN;
use super::{Fix, Review};
use crate::codes;

/// A guess compares a name with every known one, so past this many in a file none is made.
const MAX_GUESSES: usize = 1000;
/// A schema may refer to itself, and the walk recurses.
const MAX_DEPTH: usize = 64;

/// What is found in one file does not depend on the others, so those not `wanted` are passed over.
pub(super) fn review(review: &mut Review<'_>, wanted: &dyn Fn(Option<&Path>) -> bool) {
    let (schemas, rules) = (&review.schemas.clone(), review.snapshot().rules());
    for (source, root) in review.written().filter(|(source, _)| wanted(source.file())) {
        if review.foreign.iter().any(|name| name == source.name()) {
            continue;
        }
        // A file of variables has no keys to know.
        let is_variables =
            root.entries().any(|(_, value)| value.is_untyped() || value.is_marked_secret());
        if source.file().is_none_or(|file| file.extension().is_some()) || !is_variables {
            let renamed = rules.renamed(root);
            let mut walk =
                Walk { review, schemas, rules, root, renamed, path: KeyPath::root(), guesses: 0 };
            if let Some(known) = walk.describe(&[]) {
                walk.visit(&known, root);
            }
        }
    }
}

/// A walk of one file. It goes only into keys that are known.
struct Walk<'r, 'a> {
    review: &'r mut Review<'a>,
    schemas: &'r Schemas,
    rules: &'a Rules,
    root: &'a Value,
    /// The same without aliases, as the schemas know it.
    renamed: Value,
    path: KeyPath,
    guesses: usize,
}

impl<'r> Walk<'r, '_> {
    fn describe(&self, key: &[Segment]) -> Option<KeyInfo<'r>> {
        self.schemas.describe(&self.rules.canonical(key), Some(&self.renamed))
    }

    /// Whether the map at `parent` has a fixed `name` that takes a value like this one.
    fn takes(&self, parent: &[Segment], name: &str, value: &Value) -> bool {
        self.describe(&KeyPath::from(parent).child(name)).is_some_and(|known| known.admits(value))
            && self.describe(parent).is_some_and(|map| map.names.contains(&name))
    }

    fn visit(&mut self, known: &KeyInfo<'_>, value: &Value) {
        if self.path.len() > MAX_DEPTH {
            return;
        }
        if let Some(text) = value.as_str().filter(|_| !value.is_untyped() && !known.admits(value)) {
            return self.saved_as_text(known, value, text);
        }
        let depth = self.path.len();
        for (index, item) in value.items().iter().enumerate() {
            self.path.push(index);
            if known.admits(value)
                && let Some(inner) = self.describe(&self.path)
            {
                self.visit(&inner, item);
            }
            self.path.truncate(depth);
        }
        let Some(map) = value.as_map() else { return };
        for (name, child) in map.iter() {
            let key = self.path.child(name);
            let origin = map.key_origin(name).unwrap_or(child.origin());
            match self.describe(&key) {
                Some(inner) => {
                    self.known_later(origin);
                    self.path.push(name);
                    self.visit(&inner, child);
                    self.path.truncate(depth);
                }
                // A key that an alias or a trust rule names is known, with or without a shape.
                None if self.rules.canonical(&key) != key
                    || depth == 0 && self.rules.trust_for(&key).next().is_some() => {}
                None => self.unknown(known, name, origin, child),
            }
        }
    }

    /// A field that the schema in use strips, but that is known from elsewhere, is no mistake.
    fn known_later(&mut self, origin: Origin) {
        if let Some(stripped) = self.review.earlier(origin, is_stripped) {
            stripped.diagnostic.severity = Severity::Note;
            stripped.diagnostic.message =
                msg!("key.other_release", "only another release has this field");
            stripped.diagnostic.help =
                Some(msg!("key.other_release_help", "choose the release that you run with --like"));
        }
    }

    fn unknown(&mut self, known: &KeyInfo<'_>, name: &str, origin: Origin, value: &Value) {
        if self.review.earlier(origin, |found| found.code == codes::MISPLACED_KEY).is_some() {
            return;
        }
        self.guesses += 1;
        let mut guess = None;
        if self.guesses <= MAX_GUESSES && !is_comment(name) {
            guess = self
                .misspelt(known, name, origin, value)
                .or_else(|| self.misplaced(known, name, value));
        }
        if let Some((_, meant, _)) = &guess {
            self.review.meant(origin, meant.clone());
        }
        // Loading may have reported the key already, with what it costs.
        let loaded = self.review.earlier(origin, |found| found.code == codes::UNKNOWN_FIELD);
        match (guess, loaded) {
            (Some((guess, _, fix)), Some(loaded)) => {
                let found = &mut loaded.diagnostic;
                (found.code, found.message, found.help) = (guess.code, guess.message, guess.help);
                loaded.fix = fix;
            }
            (Some((guess, _, fix)), None) => {
                self.review.add(guess.with_path(self.path.child(name)).at(origin), fix);
            }
            (None, Some(loaded)) if is_comment(name) && is_stripped(&loaded.diagnostic) => {
                loaded.diagnostic.code = WITHDRAWN;
            }
            (None, None) if known.complete && !is_comment(name) => {
                if self.review.earlier(value.origin(), |found| found.cost.is_some()).is_none() {
                    let (message, help) = flaw!(
                        "key.unknown",
                        "no setting of this name is known",
                        "remove it, unless a newer release or another program reads it"
                    );
                    let note = Diagnostic::note(codes::UNKNOWN_KEY, message).with_help(help);
                    self.review.report(note.with_path(self.path.child(name)).at(origin));
                }
            }
            (None, _) => {}
        }
    }

    fn misspelt(
        &self,
        known: &KeyInfo<'_>,
        name: &str,
        origin: Origin,
        value: &Value,
    ) -> Option<Guess> {
        let is_free = |near: &&str| self.root.at(&self.path.child(*near)).is_none();
        let fits = |near: &str| self.takes(&self.path, near, value);
        // Where keys can be left out, one that stands beside its lookalike is likely a key too.
        let near = closest(name, known.names.iter().copied())
            .filter(|near| known.complete || is_free(near) && fits(near))?;
        let message = msg!("key.misspelt", "no such setting, so this has no effect");
        let finding = Diagnostic::warning(codes::MISSPELT_KEY, message)
            .with_help(Message::did_you_mean(format!("\"{near}\"")));
        // A name that only goes on from a known one may be in other units, as `timeoutMs` is.
        let is_longer = name.strip_prefix(near).is_some_and(|rest| rest.len() > 1);
        let is_sure = known.complete
            && !is_longer
            && is_free(&near)
            && fits(near)
            && !self.has_rival(known, name, near);
        Some((finding, self.path.child(near), is_sure.then(|| Fix::respell(origin, name, near))))
    }

    /// Whether `name` could stand for another key than `near`: one beside it that it is also like,
    /// or one here or in a section that it is the end of, as `mode` is of `defaultMode`.
    fn has_rival(&self, known: &KeyInfo<'_>, name: &str, near: &str) -> bool {
        let squash = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let sections = known.names.iter().filter_map(|it| self.describe(&self.path.child(*it)));
        let inner = Vec::from_iter(sections.flat_map(|section| section.names));
        let others = known.names.iter().copied().filter(|other| *other != near);
        let word = squash(name);
        if word == squash(near) {
            return inner.contains(&name) || others.map(squash).any(|other| other == word);
        }
        closest(name, others.clone()).is_some()
            || others.chain(inner).any(|other| squash(other).ends_with(&word))
    }

    fn misplaced(&self, known: &KeyInfo<'_>, name: &str, value: &Value) -> Option<Guess> {
        let inside = |parent: &str, name: &str| {
            let map = self.path.child(parent);
            // Which variant of a tagged map is meant is not known without its tag.
            let is_meant = || {
                let (mut alone, key) = (Value::empty_map(), self.rules.canonical(&map.child(name)));
                alone.set(&key, value.clone());
                key.iter().any(|step| step.as_index().is_some())
                    || self.schemas.describe(&key, Some(&alone)).is_some()
            };
            (self.takes(&map, name, value) && is_meant()).then(|| map.child(name))
        };
        let dotted = name.split_once('.').and_then(|(parent, name)| inside(parent, name));
        let lower = known.names.iter().filter_map(|parent| inside(parent, name));
        // What is in a list's item belongs at most in the item around it.
        let has_index =
            |key: &[Segment]| key.iter().any(|segment| matches!(segment, Segment::Index(_)));
        let in_list = has_index(&self.path);
        let maps = (0..self.path.len()).rev().filter(|&len| !has_index(&self.path[len..=len]));
        let around = maps.map(|len| &self.path[..len]).take(if in_list { 1 } else { usize::MAX });
        let around =
            around.filter(|map| (!in_list || has_index(map)) && self.takes(map, name, value));
        let higher = around.map(|map| KeyPath::from(map).child(name));
        let mut homes: Vec<_> = dotted.into_iter().chain(lower).chain(higher).collect();
        homes.sort_by_cached_key(KeyPath::to_string);
        homes.dedup();
        let [home] = &homes[..] else { return None };
        let is_free = self.root.at(home).is_none();
        if !known.complete && (!is_free || !name.contains('.')) {
            return None;
        }
        let message = msg!("key.misplaced", "this is not read at this depth");
        let help = msg!("help.move", "move it to {home}", home);
        let finding = Diagnostic::warning(codes::MISPLACED_KEY, message).with_help(&help);
        let has_room = self.root.at(home.parent()).is_none_or(|parent| parent.as_map().is_some());
        let edits = [Edit::Set(home.clone(), value.clone()), Edit::Unset(self.path.child(name))];
        let is_safe = is_free && has_room && !in_list;
        Some((finding, home.clone(), is_safe.then(|| Fix::new(help, edits))))
    }

    /// Text where a list, a number or a boolean belongs, which reads as one.
    fn saved_as_text(&mut self, known: &KeyInfo<'_>, value: &Value, text: &str) {
        let read = |text: &str| Json::new().value(text).ok();
        let meant =
            read(text).or_else(|| read(&text.replace('\'', "\"")).filter(|_| !text.contains('"')));
        let Some(meant) = meant.filter(|meant| !meant.is_null() && known.admits(meant)) else {
            return;
        };
        let is_list = meant.as_list().is_some();
        let fix = Fix::new(
            msg!("help.write_as", "write it as {kind}", kind = meant.kind()),
            [Edit::Set(self.path.clone(), meant)],
        );
        let finding = Diagnostic::warning(
            codes::LIST_AS_STRING,
            msg!("invalid.list_as_text", "this list was saved as one piece of text"),
        )
        .with_help(msg!("invalid.list_as_text_help", "remove the quotes around it"));
        let is_same = |found: &Diagnostic| found.cost.is_some() || found.code == finding.code;
        match self.review.earlier(value.origin(), is_same) {
            Some(loaded) => {
                let found = &mut loaded.diagnostic;
                if is_list {
                    (found.code, found.message, found.help) =
                        (finding.code, finding.message, finding.help);
                }
                loaded.fix = Some(fix);
            }
            None if is_list => {
                self.review
                    .report_with_fix(finding.with_path(self.path.clone()).at(value.origin()), fix);
            }
            None => {}
        }
    }
}

/// A finding, the key that was meant, and the fix.
type Guess = (Diagnostic, KeyPath, Option<Fix>);

fn is_stripped(found: &Diagnostic) -> bool {
    found.code == codes::UNKNOWN_FIELD && found.severity < Severity::Error
}

/// Whether a key is one of those that people use as a comment.
fn is_comment(name: &str) -> bool {
    name.starts_with(['_', '#', '/', '$']) && name != "__proto__"
        || name.starts_with("x-")
        || ["comment", "comments", "description", "note", "notes"].contains(&name)
}
