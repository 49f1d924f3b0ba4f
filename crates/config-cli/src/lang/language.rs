//! The eight languages: their names and their packs.

use std::sync::OnceLock;

use config_sources::Host;
use serde_yaml::Value;

/// Each language's code and other names, with spaces between, and its pack. English needs none.
pub(super) const LANGUAGES: [(&str, &str); 8] = [
    ("en english", ""),
    ("zh chinese mandarin", include_str!("../../locales/zh.yaml")),
    ("ja japanese jp", include_str!("../../locales/ja.yaml")),
    ("de german deutsch", include_str!("../../locales/de.yaml")),
    ("es spanish español espanol", include_str!("../../locales/es.yaml")),
    ("fr french français france", include_str!("../../locales/fr.yaml")),
    ("tr turkish türkçe", include_str!("../../locales/tr.yaml")),
    ("uk ukrainian ukrainisch українська ua", include_str!("../../locales/uk.yaml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Language(usize);

impl Language {
    pub(super) const ENGLISH: Self = Self(0);

    /// The language of a code, a name or a locale such as `de_AT.UTF-8`. An unknown one is English.
    pub(super) fn named(code: &str) -> Self {
        Self::known(code).unwrap_or(Self::ENGLISH)
    }

    fn known(code: &str) -> Option<Self> {
        let code = code.trim().to_lowercase();
        let base = code.split(['-', '_', '.', '@']).next()?;
        LANGUAGES.iter().position(|(names, _)| names.split(' ').any(|name| name == base)).map(Self)
    }

    /// The system's language, found as gettext finds it.
    pub(super) fn of_system(host: &Host) -> Self {
        let set = |name: &str| host.var(name).filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
        let Some(locale) =
            locale.filter(|name| !matches!(name.split('.').next(), Some("C" | "POSIX")))
        else {
            return Self::ENGLISH;
        };
        let preferred = set("LANGUAGE").and_then(|list| list.split(':').find_map(Self::known));
        preferred.unwrap_or_else(|| Self::named(locale))
    }

    /// The template for an id, where a dot is one level of nesting in the pack.
    pub(super) fn message(self, key: &str) -> Option<&'static str> {
        static PACKS: [OnceLock<Value>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
        let text = Some(LANGUAGES[self.0].1).filter(|text| !text.is_empty())?;
        let pack = PACKS[self.0].get_or_init(|| serde_yaml::from_str(text).unwrap_or_default());
        key.split('.').try_fold(pack, |node, name| node.get(name))?.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(language: Language) -> &'static str {
        &LANGUAGES[language.0].0[..2]
    }

    #[test]
    fn a_code_is_trimmed_lowered_and_cut() {
        let codes = [" DE ", "Français", "zh-CN", "uk_UA.UTF-8", "jp", "ko", "d", ""];
        let chosen = codes.map(|name| code(Language::named(name)));
        assert_eq!(chosen, ["de", "fr", "zh", "uk", "ja", "en", "en", "en"]);
    }

    #[test]
    fn the_system_is_asked_as_gettext_asks_it() {
        let system = |variables: &[(&str, &str)]| {
            let with = |host: Host, &(name, value)| host.with_var(name, value);
            code(Language::of_system(&variables.iter().fold(Host::rooted("/nowhere"), with)))
        };
        assert_eq!(system(&[("LANG", "de_DE"), ("LC_MESSAGES", "tr_TR"), ("LC_ALL", "")]), "tr");
        assert_eq!(system(&[("LANG", "de_DE"), ("LANGUAGE", "ko:es:fr")]), "es");
        assert_eq!(system(&[("LANG", "de_DE"), ("LC_ALL", "C.UTF-8"), ("LANGUAGE", "es")]), "en");
    }
}
