//! The variables that Hermes knows.

use std::sync::LazyLock;

use config_sources::secrets::Secrets;

use super::purpose::Purpose;

include!(concat!(env!("OUT_DIR"), "/hermes_variables.rs"));

/// An optional variable: a key, an address or a switch that some part of Hermes reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: &'static str,
    /// `provider`, `tool`, `messaging`, `skill` or `setting`.
    pub category: &'static str,
    /// Whether it is shown masked and typed unseen.
    pub secret: bool,
    /// Whether few people need it.
    pub advanced: bool,
    /// The page that issues it.
    pub url: Option<&'static str>,
    tools: &'static str,
    versions: &'static str,
}

impl Variable {
    /// Every variable of every release.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Variable>> = LazyLock::new(|| ROWS.lines().map(parse).collect());
        &ALL
    }

    /// The variable of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|variable| variable.name == name)
    }

    /// Whether the release that writes this version of `config.yaml` has it.
    pub(crate) fn in_version(&self, config_version: u32) -> bool {
        self.versions.split(['[', ',', ']']).any(|version| version.parse() == Ok(config_version))
    }

    /// The tools that need it.
    pub fn tools(&self) -> impl Iterator<Item = &'static str> {
        self.tools.split_whitespace()
    }

    /// What it is for.
    pub fn purpose(&self) -> Purpose {
        Purpose::of(self.name).expect("every variable of the registry is described")
    }

    /// Whether a variable of this name holds an API key or a token, which is issued as one word of ASCII.
    pub fn is_api_key(name: &str) -> bool {
        let is_listed = || name.ends_with("_KEY") && Self::named(name).is_some_and(|it| it.secret);
        name.ends_with("_API_KEY") || name.ends_with("_TOKEN") || is_listed()
    }

    /// Whether a variable of this name, in the registry or not, holds a secret.
    pub fn is_secret(name: &str) -> bool {
        // Going by the name keeps the registry unread when settings are loaded.
        Secrets::is_secret_name(name)
    }
}

fn parse(row: &'static str) -> Variable {
    let mut cells = row.split('\t');
    let [name, category, secret, advanced, versions, tools, url] =
        std::array::from_fn(|_| cells.next().unwrap_or_default());
    let (secret, advanced) = (secret == "true", advanced == "true");
    let url = Some(url).filter(|url| !url.is_empty());
    Variable { name, category, secret, advanced, url, tools, versions }
}

/// Every name that Hermes looks for in a merged line, sorted.
pub(crate) fn known() -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| KNOWN.split(' ').collect());
    &NAMES
}

/// Whether the name decides which code a program runs, or where Hermes lives.
pub(crate) fn is_protected(name: &str) -> bool {
    PROTECTED.split(' ').any(|protected| protected == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variable_has_a_description_of_its_own_and_every_secret_is_masked() {
        let all = Variable::all().iter();
        let bare: Vec<_> =
            all.clone().map(|v| v.name).filter(|n| Purpose::of(n).is_none()).collect();
        assert_eq!(bare, [""; 0]);
        let shown = all.filter(|v| v.secret && !Variable::is_secret(v.name));
        assert_eq!(shown.map(|v| v.name).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn a_row_keeps_its_facts() {
        let exa = Variable::named("EXA_API_KEY").unwrap();
        assert_eq!((exa.category, exa.secret, exa.advanced), ("tool", true, false));
        assert_eq!(exa.tools().collect::<Vec<_>>(), ["web_search", "web_extract"]);
        assert_eq!(exa.purpose().to_string(), "API key for Exa");
        let late = Variable::named("KREA_API_KEY").unwrap();
        assert_eq!((late.in_version(23), late.in_version(33)), (false, true));
    }
}
