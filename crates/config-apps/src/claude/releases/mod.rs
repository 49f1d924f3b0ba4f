//! A release of Claude Code is a version number. What it does follows from the table in [`since`].

pub(super) mod comparison;
pub(super) mod since;

use std::fmt;

use config_sources::{Error, Shape};
use config_tool::nearest_release;

use super::{Options, schema};

/// The releases that were observed, oldest first. Any other version behaves like the nearest of
/// them at or below it.
pub const RELEASES: &[&str] =
    &["2.1.235", "2.1.265", "2.1.285", "2.1.305", "2.1.330", "2.1.350", "2.1.358"];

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
        self.keys().settings
    }

    /// Each top-level key and its family.
    pub(crate) fn families(self) -> &'static [(&'static str, &'static str)] {
        self.keys().families
    }

    pub(crate) fn keys(self) -> &'static schema::Keys {
        schema::KEYS.iter().rfind(|keys| self.has(keys.since)).unwrap_or(&schema::KEYS[0])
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
