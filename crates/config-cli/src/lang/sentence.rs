//! Recognising the library's sentences, such as the reason why a value lost, in order to translate them.

use std::fmt::Display;

use super::language::Language;

/// Lines of a key, a space and the English. The first that fits is taken.
pub(super) const SENTENCES: &str = include_str!("sentences.txt");
/// The placeholders that may hold several words. Any other holds one, so that no longer sentence
/// fits by accident.
const PHRASES: [&str; 3] = ["why", "list", "command"];

pub(super) fn translate(english: &str, language: Language) -> String {
    let translated = |line: &str| {
        let (key, template) = line.split_once(' ')?;
        let mut values = fit(template, english)?;
        for (_, clause) in values.iter_mut().filter(|value| value.0 == "why") {
            *clause = translate(clause, language);
        }
        let values =
            Vec::from_iter(values.iter().map(|(name, text)| (*name, text as &dyn Display)));
        Some(super::fill(language.message(key)?, &values))
    };
    // A long text holds something of the user's, and is not worth searching.
    let wanted = language != Language::ENGLISH && english.len() <= 512;
    wanted
        .then(|| SENTENCES.lines().find_map(translated))
        .flatten()
        .unwrap_or_else(|| english.into())
}

/// The text before, between and after the placeholders.
pub(super) fn fixed_parts(template: &str) -> impl Iterator<Item = &str> {
    template.split(['{', '}']).step_by(2)
}

/// What each placeholder of `template` stands for in `text`.
fn fit<'a>(template: &'a str, text: &str) -> Option<Vec<(&'a str, String)>> {
    let mut fixed = fixed_parts(template).peekable();
    let mut rest = text.strip_prefix(fixed.next()?)?;
    let mut values = Vec::new();
    for name in template.split(['{', '}']).skip(1).step_by(2) {
        let (after, value) = (fixed.next()?, rest);
        let (value, next) = match fixed.peek() {
            Some(_) => value.split_once(after)?,
            None => (value.strip_suffix(after)?, ""),
        };
        if value.contains(' ') && !PHRASES.contains(&name) {
            return None;
        }
        values.push((name, value.to_owned()));
        rest = next;
    }
    rest.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_known_sentence_is_translated() {
        let german = |text| translate(text, Language::named("de"));
        assert_eq!(german("${A} is expanded"), "${A} wird ersetzt");
        assert_eq!(german("read only from user, policy"), "nur aus user, policy gelesen");
        assert_eq!(
            german("in this home because --profile names it"),
            "in diesem Ordner, Grund: --profile nennt es"
        );
        for other in ["not set here", "the managed file overrides it", ""] {
            assert_eq!(german(other), other);
        }
    }
}
