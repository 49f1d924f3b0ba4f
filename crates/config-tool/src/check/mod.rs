//! Finding every problem in an app's settings, and fixing the safe ones.
//!
//! Loading reports what the program drops. A check adds what it passes over in silence: a misspelt
//! or misplaced key, a key in a layer that is not obeyed for it, a secret where others can read it,
//! and whatever the app adds in [`Tool::check`].

mod fix;
mod keys;
mod review;
mod secrets;
mod single_file;
mod trust;

use std::path::{Path, PathBuf};

use config_sources::explain::Status;
use config_sources::secrets::Secrets;
use config_sources::{Cost, Diagnostic, Error, Host, KeyPath, Severity, Snapshot};

use crate::{Tool, Topic, codes};
use single_file::SingleFile;

pub use fix::Fix;
pub use review::Review;

/// One problem, and how to fix it if that is safe.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The problem.
    pub diagnostic: Diagnostic,
    /// What [`Report::fix`] does about it.
    pub fix: Option<Fix>,
}

/// The result of a check.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Every problem: the worst first, then by layer and line.
    pub findings: Vec<Finding>,
    /// The files that were checked.
    pub files: Vec<PathBuf>,
    /// What to mask when a finding's line is shown.
    pub secrets: Secrets,
    /// The fixes of the findings that are too many to list, each with its code.
    pub(crate) unlisted: Vec<(&'static str, Fix)>,
    /// Whether `secrets` are an app's, as they are after any check.
    pub(crate) knows_secrets: bool,
}

impl Report {
    /// Checks the settings that `host` has. A file that keeps the program from starting is a
    /// finding; any other reason is an error. A project is checked [as if trusted](Host::as_if_trusted).
    pub fn of(tool: &dyn Tool, host: &Host) -> Result<Self, Error> {
        Self::with(tool, host, None, true, &|_| true)
    }

    /// The same, with a finding for each item where one would stand for many.
    pub(crate) fn unfolded(tool: &dyn Tool, host: &Host) -> Result<Self, Error> {
        Self::with(tool, host, None, false, &|_| true)
    }

    /// For an editor: the findings in the `wanted` files alone, each item with one of its own.
    pub fn within(
        tool: &dyn Tool,
        host: &Host,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Self, Error> {
        let mut report = Self::with(tool, host, None, false, &|file| file.is_some_and(&wanted))?;
        report.findings.retain(|found| found.diagnostic.file().is_some_and(&wanted));
        report.files.retain(|file| wanted(file));
        Ok(report)
    }

    /// Checks one file as if it stood in the place of `layer`'s, and reports on it alone. Without a
    /// layer, the file's path must show which it is.
    pub fn of_file(
        tool: &dyn Tool,
        host: &Host,
        file: &Path,
        layer: Option<&str>,
    ) -> Result<Self, Error> {
        let host = &host.clone().as_if_trusted();
        let single = SingleFile::new(tool.app(), host, &host.absolute(file), layer)?;
        match single.host(host) {
            Ok(host) => Self::with(
                tool.for_files(&host).as_deref().unwrap_or(tool),
                &host,
                Some(&single),
                true,
                &|_| true,
            ),
            Err(error) if error.diagnostic().cost.is_none() => Err(error),
            Err(error) => Ok(Self::stopped(tool, error.diagnostic().clone())),
        }
    }

    fn with(
        tool: &dyn Tool,
        host: &Host,
        single: Option<&SingleFile>,
        folds: bool,
        wanted: &dyn Fn(Option<&Path>) -> bool,
    ) -> Result<Self, Error> {
        let host = &host.clone().as_if_trusted();
        let (snapshot, fatal) = match load(tool, host) {
            Ok(loaded) => loaded,
            Err(error) if error.diagnostic().file().is_none() => return Err(error),
            Err(error) => {
                let mut fatal = error.diagnostic().clone();
                if let Some(single) = single {
                    single.relocate(&mut fatal);
                }
                return Ok(Self::stopped(tool, fatal));
            }
        };
        let mut review = Review::new(tool.app(), &snapshot, host, single);
        review.folds = folds;
        let remarks = tool.remarks(&snapshot, host, Topic::Explanation(&KeyPath::root()));
        for found in snapshot.diagnostics().cloned().chain(remarks) {
            review.report(found);
        }
        tool.check(&mut review);
        review.fold();
        keys::review(&mut review, wanted);
        trust::review(&mut review);
        secrets::review(&mut review);
        fix::vet(&mut review, tool);

        let is_read =
            |status| !matches!(status, Status::Absent | Status::Skipped | Status::Excluded);
        let read = snapshot.sources().filter(|source| is_read(source.status()));
        let mut files: Vec<_> = read.filter_map(|source| Some(source.file()?.to_owned())).collect();
        files.dedup();
        let unlisted = review.take_unlisted();
        let mut findings = review.into_findings();
        findings.sort_by_cached_key(|Finding { diagnostic, .. }| {
            let file = files.iter().position(|file| Some(&**file) == diagnostic.file());
            let worst =
                std::cmp::Reverse((diagnostic.severity, diagnostic.cost == Some(Cost::File)));
            (worst, file, diagnostic.location.as_ref().map(|at| at.offset()))
        });
        if let Some(single) = single {
            findings.retain_mut(|finding| single.relocate(&mut finding.diagnostic));
            files = vec![single.file.clone()];
        }
        let newer = crate::newer_release(tool);
        findings.extend(newer.map(|diagnostic| Finding { diagnostic, fix: None }));
        let secrets = snapshot.secrets().clone();
        let mut report = Self { findings, files, unlisted, secrets, knows_secrets: true };
        if let Some(fatal) = fatal.filter(|_| single.is_none() && !report.has(Severity::Error)) {
            report.findings.insert(0, Finding { diagnostic: fatal, fix: None });
        }
        Ok(report)
    }

    /// The report of a check that one fault cut short.
    pub fn stopped(tool: &dyn Tool, mut diagnostic: Diagnostic) -> Self {
        diagnostic.severity = Severity::Error;
        Self {
            files: diagnostic.file().map(Path::to_owned).into_iter().collect(),
            findings: vec![Finding { diagnostic, fix: None }],
            secrets: tool.app().rules().secrets().clone(),
            unlisted: Vec::new(),
            knows_secrets: true,
        }
    }

    /// Whether some finding is at least this severe. The note on a newer release does not count,
    /// since an update of the program is no fault of the settings.
    pub fn has(&self, severity: Severity) -> bool {
        self.diagnostics().any(|it| it.severity >= severity && it.code != codes::NEWER_RELEASE)
    }
}

/// The report of one problem that was met outside the settings.
impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { findings: vec![Finding { diagnostic, fix: None }], ..Self::default() }
    }
}

/// What a check would add to the snapshot's diagnostics about `key`: a warning on its value, and a
/// misspelt or misplaced key that was probably meant to be it.
pub fn about(tool: &dyn Tool, snapshot: &Snapshot, host: &Host, key: &KeyPath) -> Vec<Diagnostic> {
    let mut review = Review::new(tool.app(), snapshot, host, None);
    for found in snapshot.diagnostics() {
        review.report(found.clone());
    }
    let loaded = review.findings.len();
    review.folds = key.iter().all(|segment| segment.as_index().is_none());
    tool.check(&mut review);
    review.fold();
    keys::review(&mut review, &|_| true);
    review.take_unlisted();
    let bears = |position: usize, found: &Diagnostic| {
        if found.path.is_empty() || found.code == review::WITHDRAWN {
            false
        } else if key.overlaps(&found.path) {
            position >= loaded
                && (found.severity > Severity::Note || found.code == codes::UNKNOWN_KEY)
        } else {
            review.meant.get(&found.origin()).is_some_and(|meant| key.overlaps(meant))
        }
    };
    let all = review.findings.iter().map(|finding| &finding.diagnostic).enumerate();
    all.filter(|(position, found)| bears(*position, found))
        .map(|(_, found)| found.clone())
        .collect()
}

/// The snapshot and, if a broken layer keeps the program from starting, its fault. The other layers
/// can still be checked then.
pub fn load(
    tool: &(impl Tool + ?Sized),
    host: &Host,
) -> Result<(Snapshot, Option<Diagnostic>), Error> {
    tool.load(host).map(|snapshot| (snapshot, None)).or_else(|error| {
        let is_broken_layer =
            error.diagnostic().cost == Some(Cost::File) || tool.app().is_misfit(error.diagnostic());
        let rest = is_broken_layer.then(|| tool.app().clone().tolerant().load_on(host).ok());
        Ok((rest.flatten().ok_or_else(|| error.clone())?, Some(error.diagnostic().clone())))
    })
}
