//! A release of Claude Code is a version number. What it does follows from the differences in
//! [`since`], and from the dated keys and tables of `data/claude-changes.json`.

pub(super) mod comparison;
pub(super) mod since;

use std::fmt;

use config_sources::{Error, Shape};
use config_tool::nearest_release;

use super::tables::{self, Dated};
use super::{Options, schema};

/// The releases that were observed, oldest first. Any other version behaves like the nearest of
/// them at or below it.
pub const RELEASES: &[&str] = tables::NAMES;

/// A version's three numbers.
pub(crate) type Version = [u64; 3];

/// The release that is followed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Release {
    pub(crate) version: Version,
    /// Whether nothing says that the user runs this release.
    pub(crate) is_assumed: bool,
}

impl Release {
    /// The release that `options` ask for.
    pub(crate) fn of(options: &Options) -> Result<Self, Error> {
        let asked = options.release.as_deref().unwrap_or("latest");
        let nearest = nearest_release(RELEASES, asked)?;
        let version = numbers(asked).or(numbers(nearest)).expect("each release is a version");
        Ok(Self { version, is_assumed: options.release.is_none() })
    }

    /// Whether a difference that holds `since` some version holds in this one.
    pub(crate) fn has(self, since: Version) -> bool {
        self.version >= since
    }

    /// The shape of a settings file.
    pub(crate) fn settings(self) -> &'static Shape {
        schema::SETTINGS[self.position()]
    }

    pub(crate) fn tables(self) -> &'static Dated {
        &tables::DATED[self.position()]
    }

    /// Whether the schema has this top-level key.
    pub(crate) fn knows(self, key: &str) -> bool {
        self.settings().field(key).is_some()
    }

    /// The place in [`RELEASES`] of the one that this behaves like.
    fn position(self) -> usize {
        tables::DATED.iter().rposition(|tables| self.has(tables.since)).unwrap_or(0)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.version;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// The numbers in text such as `v2.2` or `2.1.240 (Claude Code)`. Those left out are 0.
fn numbers(text: &str) -> Option<Version> {
    let dotted = text.trim().trim_start_matches(['v', 'V']).split(['-', '+', ' ']).next()?;
    let mut version = [0; 3];
    for (slot, number) in version.iter_mut().zip(dotted.split('.')) {
        *slot = number.parse().ok()?;
    }
    Some(version)
}
