//! The ways to write a model's name.

use crate::claude::format::trim;

pub(super) const LONG_CONTEXT: &str = "[1m]";

const FAMILIES: [&str; 5] = ["opus", "sonnet", "haiku", "fable", "mythos"];

/// The known models whose full ids end in a date.
const DATED: [&str; 3] =
    ["claude-opus-4-5-20251101", "claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001"];

/// A version of Claude, whatever date or provider's prefix it is written with.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Model {
    family: &'static str,
    major: u8,
    minor: Option<u8>,
}

impl Model {
    pub(super) fn of(name: &str) -> Option<Self> {
        let name = bare(name);
        let mut words = name.split(['-', '@', ':']);
        let family = words.find_map(|word| FAMILIES.into_iter().find(|family| *family == word))?;
        let mut numbers = words.map(|word| word.parse().ok());
        Some(Self { family, major: numbers.next()??, minor: numbers.next().flatten() })
    }

    /// Whether `other` is this version, or a later minor one where this names none.
    pub(super) fn covers(self, other: Self) -> bool {
        self == Self { minor: self.minor.and(other.minor), ..other }
    }
}

/// Whether two names are one, or spell one version of Claude.
pub(super) fn is_same(name: &str, other: &str) -> bool {
    match Model::of(name) {
        Some(model) => Model::of(other) == Some(model),
        None => bare(name) == bare(other),
    }
}

pub(super) fn is_among(id: &str, models: &[&str]) -> bool {
    models.iter().any(|listed| is_same(listed, id))
}

/// The full id of a known version.
pub(super) fn with_date(id: &'static str) -> &'static str {
    DATED.into_iter().find(|full| is_same(full, id)).unwrap_or(id)
}

/// A name, and `[1m]` if it ends in that in any case.
pub(super) fn split_suffix(name: &str) -> (&str, &'static str) {
    match name.split_at_checked(name.len().saturating_sub(LONG_CONTEXT.len())) {
        Some((rest, end)) if end.eq_ignore_ascii_case(LONG_CONTEXT) => (trim(rest), LONG_CONTEXT),
        _ => (name, ""),
    }
}

/// A name as it is compared.
pub(super) fn bare(name: &str) -> String {
    split_suffix(trim(name)).0.to_lowercase()
}

/// Whether `id` is `start`, or goes on from it after a `-`.
pub(super) fn extends(id: &str, start: &str) -> bool {
    id.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
