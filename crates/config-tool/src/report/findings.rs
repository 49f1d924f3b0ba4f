//! What `check` reports.

use std::collections::HashSet;
use std::path::Path;

use config_sources::message::printable;
use config_sources::{Diagnostic, Host, Severity, Value, map};

use super::{Reporter, file, with};
use crate::check::{Finding, Report};

impl Report {
    /// Adds the check of another file or profile.
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.files.extend(other.files);
        self.unlisted.extend(other.unlisted);
        if other.knows_secrets {
            (self.secrets, self.knows_secrets) = (other.secrets, true);
        }
    }

    /// Puts the findings of several checks in order, and lists a file that they share once.
    pub fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.findings
            .retain(|found| seen.insert((found.diagnostic.code, found.diagnostic.to_string())));
        self.findings.sort_by_key(|found| std::cmp::Reverse(found.diagnostic.severity));
        let mut seen = HashSet::new();
        self.files.retain(|file| seen.insert(file.clone()));
    }

    /// Each problem.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().map(|finding| &finding.diagnostic)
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
    /// The JSON of `check`. `fixed` is what was fixed, if that was asked for, and `more` what writing it found.
    pub fn findings(
        &self,
        checked: &Report,
        release: Option<&str>,
        fixed: Option<&[Finding]>,
        more: &[Diagnostic],
    ) -> Value {
        let finding = |Finding { diagnostic, fix }: &Finding| {
            let (line, fix) = (checked.line(diagnostic), fix.as_ref().map(|fix| fix.description()));
            with(self.diagnostic(diagnostic), map! { "snippet" => line, "fix" => fix })
        };
        let more = more.iter().map(|diagnostic| self.diagnostic(diagnostic));
        let [errors, warnings, notes] = checked.counts();
        let report = map! {
            "diagnostics" => checked.findings.iter().map(finding).chain(more).collect::<Value>(),
            "counts" => map! { "error" => errors, "warning" => warnings, "note" => notes },
            "checked" => checked.files.iter().map(|path| file(Some(path))).collect::<Value>(),
            "release" => release,
        };
        let fixed = fixed.map(|all| Value::from_iter(all.iter().map(finding)));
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
    file.strip_prefix(host.project_folder()).ok()
}

#[cfg(test)]
mod tests {
    use config_sources::{App, Inline, map};

    use super::*;

    #[test]
    fn a_problem_outside_the_settings_leaves_the_secrets_of_a_report_masked() {
        let app = App::new("acme")
            .sample(map! { "timeout" => 30 })
            .secret("seed")
            .layer("user", Inline::json(r#"{"timeuot": 5, "seed": "apple"}"#));
        let mut report = Report::default();
        report.extend(Report::of(&app, &Host::rooted("/nowhere")).unwrap());
        report.extend(Diagnostic::warning(crate::codes::UNREADABLE, "a locked folder").into());
        let line = report.line(&report.findings[0].diagnostic).unwrap();
        assert!(line.contains("timeuot") && !line.contains("apple"), "{line}");
    }
}
