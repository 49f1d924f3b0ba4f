//! The lists of commands, options, names and hosts in `data/claude-permissions.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

static LISTS: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let rows = include_str!("../../../data/claude-permissions.txt").lines();
    rows.filter(|row| !row.starts_with('#')).filter_map(|row| row.split_once(':')).collect()
});

/// The words of one row.
#[derive(Clone, Copy, Default)]
pub(crate) struct List(&'static str);

impl List {
    pub(crate) fn find(name: &str) -> Option<Self> {
        LISTS.get(name).map(|words| Self(words))
    }

    /// A row that is not there is empty.
    pub(crate) fn named(name: &str) -> Self {
        Self::find(name).unwrap_or_default()
    }

    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub(crate) fn has(self, word: &str) -> bool {
        self.words().any(|listed| listed == word)
    }

    /// Whether `option` is listed as taking a value.
    pub(crate) fn has_valued(self, option: &str) -> bool {
        self.words().any(|listed| listed.strip_suffix('=') == Some(option))
    }
}

/// Whether the row `name` has `word`.
pub(crate) fn listed(name: &str, word: &str) -> bool {
    List::named(name).has(word)
}
