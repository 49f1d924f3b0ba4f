//! Choosing which release of a program to follow.

use std::path::PathBuf;

use config_sources::message::Message;
use config_sources::{Diagnostic, Error, ErrorKind, msg};

use crate::{Installed, Tool, codes};

/// Why a [release](Tool::release) is the one that is followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// This version was asked for.
    Named(String),
    /// It is installed.
    Installed(Installed),
    /// No install was found, but a settings file shows which release wrote it.
    Settings {
        /// That file.
        file: PathBuf,
        /// What shows it, such as `format 7`.
        mark: String,
        /// Whether no known release goes that far.
        is_newer: bool,
    },
    /// Nothing shows which release runs.
    Assumed,
}

impl Basis {
    /// Its name in reports.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Named(_) => "named",
            Self::Installed(_) => "installed",
            Self::Settings { .. } => "settings",
            Self::Assumed => "assumed",
        }
    }
}

/// The note for a program that is newer than the [newest known release](Tool::newest_release).
pub fn newer_release(tool: &dyn Tool) -> Option<Diagnostic> {
    let newest = tool.newest_release()?;
    let (version, file) = match tool.basis() {
        Basis::Named(version) if is_older(newest, &version) => (version, None),
        Basis::Installed(it) if is_older(newest, it.number()) => (it.version, Some(it.file)),
        Basis::Settings { file, mark, is_newer: true } => (mark, Some(file)),
        _ => return None,
    };
    let message = msg!(
        "release.newer",
        "{version} is newer than any known release, so it is taken to behave as {newest} does",
        version,
        newest
    );
    let note = Diagnostic::note(codes::NEWER_RELEASE, message);
    Some(match file {
        Some(file) => note.in_file(&file),
        None => note,
    })
}

/// The sentence for a program that is older than the [oldest known release](Tool::oldest_release).
pub fn older_release(tool: &dyn Tool) -> Option<Message> {
    let (version, oldest) = (tool.release()?, tool.oldest_release()?);
    is_older(version, oldest).then(|| {
        msg!(
            "release.older",
            "{version} is older than any known release, so it is taken to behave as {oldest} does",
            version,
            oldest
        )
    })
}

/// The release among `known`, oldest first, that stands for `version`: the nearest at or below it,
/// or the oldest if all are newer.
///
/// A version is numbers joined by dots, and a missing number counts as 0. A leading `v` and whatever
/// follows the numbers, such as `-beta`, are ignored. `latest` is the newest known release, and one
/// that has no number is chosen by its name.
///
/// ```
/// use config_tool::nearest_release;
///
/// let known = ["1.2", "1.10.3"];
/// assert_eq!(nearest_release(&known, "1.9.7")?, "1.2");
/// assert_eq!(nearest_release(&known, "v2")?, "1.10.3");
/// # Ok::<(), config_sources::Error>(())
/// ```
pub fn nearest_release<'a>(known: &[&'a str], version: &str) -> Result<&'a str, Error> {
    let found = match numbers(version) {
        Some(wanted) => {
            let at_or_below = |name: &&&str| numbers(name).is_some_and(|own| own <= wanted);
            known.iter().rfind(at_or_below).or(known.first())
        }
        None if version.trim().eq_ignore_ascii_case("latest") => known.last(),
        None => known.iter().find(|name| name.eq_ignore_ascii_case(version.trim())),
    };
    found.copied().ok_or_else(|| {
        let unknown =
            |message: String| Error::new(ErrorKind::Usage, codes::UNKNOWN_RELEASE, message);
        match known {
            [] => unknown("this app has no releases to choose from".to_owned()),
            _ => unknown(format!("\"{version}\" is not a version"))
                .with_help(format!("the known releases are {}", known.join(", "))),
        }
    })
}

/// Whether one release came before another. A name that is no version is the oldest.
pub(crate) fn is_older(release: &str, other: &str) -> bool {
    numbers(release) < numbers(other)
}

/// A version's numbers, without the zeros at its end.
pub(crate) fn numbers(version: &str) -> Option<Vec<u64>> {
    let version = version.trim().trim_start_matches(['v', 'V']);
    let dotted = version.split(['-', '+', ' ']).next()?;
    let mut numbers: Vec<u64> =
        dotted.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    while numbers.pop_if(|number| *number == 0).is_some() {}
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: [&str; 3] = ["0.13", "0.19.0", "2.1.358"];

    #[test]
    fn a_version_gets_the_nearest_release_at_or_below_it() {
        for (version, release) in [
            ("0.13.0", "0.13"),
            ("0.18.99", "0.13"),
            ("0.19", "0.19.0"),
            ("2.1.36", "0.19.0"),
            ("2.1.358 (Some Tool)", "2.1.358"),
            (" v2.1.1000-beta.1\n", "2.1.358"),
            ("Latest", "2.1.358"),
            ("0.2", "0.13"),
        ] {
            assert_eq!(nearest_release(&KNOWN, version).unwrap(), release, "{version}");
        }
    }

    #[test]
    fn anything_else_is_wrong_usage() {
        for version in ["", "new", "2..1", "2.x"] {
            assert_eq!(nearest_release(&KNOWN, version).unwrap_err().kind(), ErrorKind::Usage);
        }
        assert_eq!(nearest_release(&[], "1").unwrap_err().code(), "unknown-release");
    }
}
