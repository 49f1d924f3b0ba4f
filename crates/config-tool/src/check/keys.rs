//! Keys that are misspelt, misplaced or unknown, and values that were saved as text by mistake.

use config_sources::{
    Diagnostic, Edit, Json, KeyPath, Message, Origin, Segment, Severity, Value, closest,
};

use super::review::WITHDRAWN;
use super::vocabulary::Vocabulary;
use super::{Fix, Review};
use crate::codes;

/// A guess compares a name with every known one, so past this many in a file none is made.
const MAX_GUESSES: usize = 1000;

pub(super) fn review(review: &mut Review<'_>) {
    for (source, root) in review.written() {
        // A file of variables has no keys to know.
        let is_variables =
            root.entries().any(|(_, value)| value.is_untyped() || value.is_marked_secret());
        if source.file().is_none_or(|file| file.extension().is_some()) || !is_variables {
            let known = Vocabulary::of(review.vocabulary.clone(), root);
            Walk { review, root, path: KeyPath::root(), above: Vec::new(), guesses: 0 }
                .visit(&known, root);
        }
    }
}

/// A walk of one file. It goes only as deep as the vocabulary, so its recursion is bounded.
struct Walk<'r, 'a> {
    review: &'r mut Review<'a>,
    root: &'a Value,
    path: KeyPath,
    /// The maps around the current one, outermost first, each with the length of its key.
    above: Vec<(usize, Vocabulary)>,
    guesses: usize,
}

impl Walk<'_, '_> {
    fn visit(&mut self, known: &Vocabulary, value: &Value) {
        if known.is_empty() {
            return;
        }
        if let Some(text) =
            value.as_str().filter(|_| !value.is_untyped() && !known.admits_type(value))
        {
            return self.saved_as_text(known, value, text);
        }
        let depth = self.path.len();
        for (index, item) in value.items().iter().enumerate() {
            self.path.push(index);
            self.visit(&known.item(item), item);
            self.path.truncate(depth);
        }
        let Some(map) = value.as_map() else { return };
        for (name, child) in map.iter() {
            let key = self.path.child(name);
            let rules = self.review.snapshot().rules();
            let canonical = rules.canonical(&key);
            let origin = map.key_origin(name).unwrap_or(child.origin());
            let own_name = canonical.last().filter(|_| canonical.parent() == key.parent());
            match known.entry(&own_name.map_or(name.into(), Segment::as_name), child) {
                Some(inner) => {
                    self.known_later(origin);
                    self.above.push((depth, known.clone()));
                    self.path.push(name);
                    self.visit(&inner, child);
                    self.path.truncate(depth);
                    self.above.pop();
                }
                // A key that an alias or a trust rule names is known, with or without a shape.
                None if canonical != key
                    || depth == 0 && rules.trust_for(&key).next().is_some() => {}
                None => self.unknown(known, name, origin, child),
            }
        }
    }

    /// A field that the schema in use strips, but that is known from elsewhere, is no mistake.
    fn known_later(&mut self, origin: Origin) {
        if let Some(stripped) = self.review.earlier(origin, is_stripped) {
            stripped.diagnostic.severity = Severity::Note;
            stripped.diagnostic.message = "only another release has this field".to_owned().into();
            stripped.diagnostic.help =
                Some("choose the release that you run with --like".to_owned().into());
        }
    }

    fn unknown(&mut self, known: &Vocabulary, name: &str, origin: Origin, value: &Value) {
        if self.review.earlier(origin, |found| found.code == codes::MISPLACED_KEY).is_some() {
            return;
        }
        self.guesses += 1;
        let guess = (self.guesses <= MAX_GUESSES && !is_comment(name))
            .then(|| {
                self.misspelt(known, name, origin, value)
                    .or_else(|| self.misplaced(known, name, value))
            })
            .flatten()
            .map(|(guess, meant, fix)| {
                self.review.meant.insert(origin, meant);
                (guess, fix)
            });
        // Loading may have reported the key already, with what it costs.
        let loaded = self.review.earlier(origin, |found| found.code == codes::UNKNOWN_FIELD);
        match (guess, loaded) {
            (Some((guess, fix)), Some(loaded)) => {
                let found = &mut loaded.diagnostic;
                (found.code, found.message, found.help) = (guess.code, guess.message, guess.help);
                loaded.fix = fix;
            }
            (Some((guess, fix)), None) => {
                self.review.add(guess.with_path(self.path.child(name)).at(origin), fix);
            }
            (None, Some(loaded)) if is_comment(name) && is_stripped(&loaded.diagnostic) => {
                loaded.diagnostic.code = WITHDRAWN;
            }
            (None, None) if known.is_complete() && !is_comment(name) => {
                if self.review.earlier(value.origin(), |found| found.cost.is_some()).is_none() {
                    self.review.report(
                        Diagnostic::note(codes::UNKNOWN_KEY, "no setting of this name is known")
                            .with_help(
                                "remove it, unless a newer release or another program reads it",
                            )
                            .with_path(self.path.child(name))
                            .at(origin),
                    );
                }
            }
            (None, _) => {}
        }
    }

    fn misspelt(
        &self,
        known: &Vocabulary,
        name: &str,
        origin: Origin,
        value: &Value,
    ) -> Option<Guess> {
        let is_free = |near: &&str| self.root.at(&self.path.child(*near)).is_none();
        let fits =
            |near: &str| known.entry(near, value).is_some_and(|inner| inner.admits_type(value));
        // Where keys can be left out, one that stands beside its lookalike is likely a key too.
        let near = closest(name, known.names())
            .filter(|near| known.is_complete() || is_free(near) && fits(near))?;
        let finding =
            Diagnostic::warning(codes::MISSPELT_KEY, "no such setting, so this has no effect")
                .with_help(Message::did_you_mean(format!("\"{near}\"")));
        // A name that only goes on from a known one may be in other units, as `timeoutMs` is.
        let is_longer = name.strip_prefix(near).is_some_and(|rest| rest.len() > 1);
        let is_sure = known.is_complete() && !is_longer && is_free(&near) && fits(near);
        Some((finding, self.path.child(near), is_sure.then(|| Fix::respell(origin, name, near))))
    }

    fn misplaced(&self, known: &Vocabulary, name: &str, value: &Value) -> Option<Guess> {
        let takes = |map: &Vocabulary, name: &str| {
            map.names().any(|known| known == name)
                && map.entry(name, value).is_some_and(|inner| inner.admits_type(value))
        };
        let inside = |parent: &str, name: &str| {
            let map = known.entry(parent, &Value::empty_map())?;
            takes(&map, name).then(|| self.path.child(parent).child(name))
        };
        let dotted = name.split_once('.').and_then(|(parent, name)| inside(parent, name));
        let lower = known.names().filter_map(|parent| inside(parent, name));
        // What is in a list's item belongs at most in the item around it.
        let in_list = self.path.iter().any(|segment| matches!(segment, Segment::Index(_)));
        let around = self.above.iter().rev().take(if in_list { 1 } else { usize::MAX });
        let around = around.filter(|(depth, map)| {
            (!in_list || self.path[..*depth].iter().any(|s| matches!(s, Segment::Index(_))))
                && takes(map, name)
        });
        let higher = around.map(|(depth, _)| KeyPath::from(&self.path[..*depth]).child(name));
        let mut homes: Vec<_> = dotted.into_iter().chain(lower).chain(higher).collect();
        homes.sort_by_cached_key(KeyPath::to_string);
        homes.dedup();
        let [home] = &homes[..] else { return None };
        let is_free = self.root.at(home).is_none();
        if !known.is_complete() && (!is_free || !name.contains('.')) {
            return None;
        }
        let finding = Diagnostic::warning(codes::MISPLACED_KEY, "this is not read at this depth")
            .with_help(format!("move it to {home}"));
        let has_room = self.root.at(home.parent()).is_none_or(|parent| parent.as_map().is_some());
        let edits = [Edit::Set(home.clone(), value.clone()), Edit::Unset(self.path.child(name))];
        Some((
            finding,
            home.clone(),
            (is_free && has_room && !in_list)
                .then(|| Fix::new(format!("move it to {home}"), edits)),
        ))
    }

    /// Text where a list, a number or a boolean belongs, which reads as one.
    fn saved_as_text(&mut self, known: &Vocabulary, value: &Value, text: &str) {
        let read = |text: &str| Json::new().value(text).ok();
        let meant =
            read(text).or_else(|| read(&text.replace('\'', "\"")).filter(|_| !text.contains('"')));
        let Some(meant) = meant.filter(|meant| !meant.is_null() && known.admits_type(meant)) else {
            return;
        };
        let is_list = meant.as_list().is_some();
        let fix = Fix::new(
            format!("write it as {}", meant.kind()),
            [Edit::Set(self.path.clone(), meant)],
        );
        let finding =
            Diagnostic::warning(codes::LIST_AS_STRING, "this list was saved as one piece of text")
                .with_help("remove the quotes around it");
        match self
            .review
            .earlier(value.origin(), |found| found.cost.is_some() || found.code == finding.code)
        {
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
