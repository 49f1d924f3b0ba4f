//! Expectations in a file, to prove that settings are as they are meant to be.
//!
//! The file has a list `expect`. Each entry is about a `key`, a `layer`, or something of the
//! [app's own](Tool::expectations).
//!
//! ```
//! use config_sources::{App, Host, Inline, Json};
//! use config_tool::expect::Suite;
//!
//! let app = App::new("acme").layer("user", Inline::json(r#"{"port": 80}"#));
//! let text = r#"{"expect": [{"key": "port", "value": 443}, {"layer": "user"}]}"#;
//! let host = Host::rooted("/nowhere").with_file("/nowhere/tests.json", Some(text.into()));
//!
//! let suite = Suite::read(&host, "/nowhere/tests.json".as_ref(), &Json::new())?;
//! let settings = app.load_on(&host)?;
//! let results = suite.run(&app, &settings, &host, settings.secrets())?;
//! assert_eq!(results.each().map(|one| one.verdict.holds).collect::<Vec<_>>(), [false, true]);
//! # Ok::<(), config_sources::Error>(())
//! ```

mod expectation;
mod kinds;

use std::path::Path;

use config_sources::host::{MAX_FILE_BYTES, Platform};
use config_sources::secrets::Secrets;
use config_sources::tree::Location;
use config_sources::{Diagnostic, Document, Error, Format, Host, Snapshot, Value, map};

use crate::{Tool, codes, report};

pub use expectation::{Expectation, Kind, Verdict};

const PLATFORMS: [(&str, Platform); 4] = [
    ("linux", Platform::Linux),
    ("macos", Platform::MacOs),
    ("windows", Platform::Windows),
    ("wsl", Platform::Wsl),
];

/// A file of expectations.
#[derive(Debug)]
pub struct Suite {
    document: Document,
    root: Value,
}

/// What became of a [`Suite`].
#[derive(Debug, Default)]
pub struct Results {
    judged: Vec<Judged>,
    skipped: usize,
}

/// What became of one expectation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The name that the file gives it.
    pub name: Option<String>,
    /// Where it is written.
    pub location: Location,
    /// Whether it holds, and why.
    pub verdict: Verdict,
}

impl Suite {
    /// Reads the file at `path`, which must exist.
    pub fn read(host: &Host, path: &Path, format: &dyn Format) -> Result<Self, Error> {
        let path = host.absolute(host.resolve(path));
        host.refuse_tracked_link(&path)?;
        let document = host.read(&path, MAX_FILE_BYTES)?.ok_or_else(|| {
            Diagnostic::error(codes::MISSING_FILE, "there is no file of expectations here")
                .with_help("give its path from the folder that is tested, or in full")
                .in_file(&path)
        })?;
        Ok(Self { root: format.parse(&document, &mut Vec::new())?, document })
    }

    /// Judges each expectation for the platform of `host`. A mistake in any of them is an error, and
    /// so is a file with none for this platform: neither may pass for a proof. In CI,
    /// load `snapshot` [as if trusted](Host::as_if_trusted).
    pub fn run(
        &self,
        tool: &dyn Tool,
        snapshot: &Snapshot,
        host: &Host,
        secrets: &Secrets,
    ) -> Result<Results, Error> {
        let file = Expectation::new(&self.document, &self.root, secrets);
        file.allow_only(&["version", "expect"])?;
        if file.get("version").is_some_and(|version| version.as_i64() != Some(1)) {
            return Err(file.mistake("version", "this version is not known", "write version = 1"));
        }
        let mut kinds = kinds::common(tool, snapshot);
        kinds.extend(tool.expectations(snapshot, host));
        let mut results = Results::default();
        for table in file.get("expect").map(Value::items).unwrap_or_default() {
            let expectation = Expectation::new(&self.document, table, secrets);
            let verdict = expectation.judge(&kinds, &["name", "platforms"])?;
            let name = expectation.text("name")?.map(|name| secrets.mask_text(name).into_owned());
            let only = expectation.words("platforms", &PLATFORMS.map(|(name, _)| name))?;
            let is_here = |name: &&str| PLATFORMS.contains(&(*name, host.platform()));
            if only.is_empty() || only.iter().any(is_here) {
                results.judged.push(Judged { name, location: expectation.location(), verdict });
            } else {
                results.skipped += 1;
            }
        }
        let (message, help) = match (results.judged.len(), results.skipped) {
            (0, 0) => ("this file has no expectation", "start each one with the line [[expect]]"),
            (0, _) => ("no expectation is for this platform", "choose another with --platform"),
            _ => return Ok(results),
        };
        Err(file.mistake("expect", message, help))
    }
}

impl Results {
    /// The expectations for this platform, in the file's order.
    pub fn each(&self) -> impl Iterator<Item = &Judged> {
        self.judged.iter()
    }

    /// How many passed, failed, and are for other platforms.
    pub fn counts(&self) -> [usize; 3] {
        let passed = self.each().filter(|one| one.verdict.holds).count();
        [passed, self.judged.len() - passed, self.skipped]
    }

    /// `passed`, `failed`, `skipped` and `results`.
    pub fn to_value(&self) -> Value {
        let result = |Judged { name, location, verdict }: &Judged| {
            let fields = map! {
                "name" => name.as_ref(),
                "passed" => verdict.holds,
                "expected" => &verdict.expected,
                "found" => &verdict.found,
                "decided_by" => verdict.cause.as_ref().map(|at| report::located(map! {}, Some(at))),
            };
            report::located(fields, Some(location))
        };
        let [passed, failed, skipped] = self.counts();
        map! {
            "passed" => passed,
            "failed" => failed,
            "skipped" => skipped,
            "results" => self.each().map(result).collect::<Value>(),
        }
    }
}

#[cfg(test)]
mod tests {
    use config_sources::{App, Inline};

    use super::*;

    #[test]
    fn a_long_list_is_searched_whole_and_quoted_in_part() {
        let hosts = Value::from_iter((0..1000).map(|at| format!("host-{at}")));
        let app = App::new("acme").layer("user", Inline::value(map! { "hosts" => hosts }));
        let expect =
            ["host-999", "host-1000"].map(|it| map! { "key" => "hosts", "contains" => it });
        let root = map! { "expect" => Value::from_iter(expect) };
        let (suite, host) =
            (Suite { document: Document::labelled("tests"), root }, Host::rooted("/nowhere"));
        let settings = app.load_on(&host).unwrap();
        let results = suite.run(&app, &settings, &host, settings.secrets()).unwrap();
        assert_eq!(Vec::from_iter(results.each().map(|one| one.verdict.holds)), [true, false]);
        for Judged { verdict: Verdict { found, .. }, .. } in results.each() {
            assert!(
                found.starts_with(r#"["host-0","#) && found.ends_with('…') && found.len() < 2010
            );
        }
    }
}
