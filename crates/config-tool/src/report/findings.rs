//! What `check` reports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use config_sources::{Diagnostic, Host, Secrets, Severity, Value, map, printable};

use super::{Reporter, file, with};
use crate::check::{Finding, Report};

/// What the checks of one or more files or profiles came to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// Every problem that is left.
    pub found: Vec<Finding>,
    /// What was fixed or, in a dry run, would be. `None` if no fix was asked for.
    pub fixed: Option<Vec<Finding>>,
    /// The files that were checked.
    pub checked: Vec<PathBuf>,
    /// What to mask when a finding's line is shown.
    pub secrets: Secrets,
}

impl Findings {
    /// Adds one check's result.
    pub fn add(&mut self, report: Report) {
        self.found.extend(report.findings);
        self.checked.extend(report.files);
        self.secrets = report.secrets;
    }

    /// Puts the findings of several checks in order, and lists a file that they share once.
    pub fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.found
            .retain(|found| seen.insert((found.diagnostic.code, found.diagnostic.to_string())));
        self.found.sort_by_key(|found| std::cmp::Reverse(found.diagnostic.severity));
        let mut seen = HashSet::new();
        self.checked.retain(|file| seen.insert(file.clone()));
    }

    /// Each problem that is left.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.found.iter().map(|finding| &finding.diagnostic)
    }

    /// How many are errors, warnings and notes.
    pub fn counts(&self) -> [usize; 3] {
        [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| self.diagnostics().filter(|found| found.severity == severity).count())
    }

    /// The masked line that a diagnostic points at.
    pub(super) fn line(&self, diagnostic: &Diagnostic) -> Option<String> {
        let snippet = diagnostic.location.as_ref()?.snippet(&self.secrets)?;
        Some(snippet.before + &snippet.after)
    }
}

impl Reporter {
    /// The JSON of `check`, with `more` diagnostics after the findings.
    pub fn findings(
        &self,
        findings: &Findings,
        more: &[Diagnostic],
        release: Option<&str>,
    ) -> Value {
        let finding = |Finding { diagnostic, fix }: &Finding| {
            let (line, fix) =
                (findings.line(diagnostic), fix.as_ref().map(|fix| fix.description()));
            with(self.diagnostic(diagnostic), map! { "snippet" => line, "fix" => fix })
        };
        let more = more.iter().map(|diagnostic| self.diagnostic(diagnostic));
        let [errors, warnings, notes] = findings.counts();
        let report = map! {
            "diagnostics" => findings.found.iter().map(finding).chain(more).collect::<Value>(),
            "counts" => map! { "error" => errors, "warning" => warnings, "note" => notes },
            "checked" => findings.checked.iter().map(|path| file(Some(path))).collect::<Value>(),
            "release" => release,
        };
        let fixed = findings.fixed.as_ref().map(|all| Value::from_iter(all.iter().map(finding)));
        with(report, fixed.map(|fixed| map! { "fixed" => fixed }).into())
    }

    /// A diagnostic in whole, as printable lines, for a tool that shows the file itself.
    pub(super) fn prose(&self, diagnostic: &Diagnostic) -> String {
        let key = (!diagnostic.path.is_empty()).then(|| format!("{}: ", diagnostic.path));
        let lines = [
            Some(key.unwrap_or_default() + &self.english(&diagnostic.message)),
            diagnostic.cost.map(|cost| format!("cost: the {} is ignored", cost.as_str())),
            diagnostic.help.as_ref().map(|help| format!("help: {}", self.english(help))),
        ];
        lines.iter().flatten().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    }
}

/// `file` from the root of the repository that the working folder is in, or else from that folder.
pub(super) fn in_checkout<'a>(host: &Host, file: &'a Path) -> Option<&'a Path> {
    let root = host.cwd().ancestors().find(|folder| folder.join(".git").exists());
    file.strip_prefix(root.unwrap_or(host.cwd())).ok()
}
