//! `check`.

mod github;
mod sarif;
mod text;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use config_core::{Diagnostic, Error, ErrorKind, Secrets, Severity, Value, map, printable};
use config_sources::{Host, Transaction, Written};
use config_tool::Tool;
use config_tool::check::{Finding, Report};

use super::dry_run::DryRun;
use crate::codes;
use crate::exit::Exit;
use crate::render::json;
use crate::session::Session;

#[derive(Args)]
pub(crate) struct Check {
    /// Check only these files, each as if it were its layer's
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The layer that each FILE stands for, if its path does not show that
    #[arg(long, value_name = "NAME", requires = "files")]
    layer: Option<String>,
    /// Check every profile, not only the one in use
    #[arg(long, conflicts_with = "files")]
    all_profiles: bool,
    /// Exit with 1 on these too, not only on errors
    #[arg(long, value_name = "LEVEL")]
    deny: Option<Level>,
    /// Who reads the output
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
    /// List every note, not only the first few of each kind
    #[arg(long)]
    all: bool,
    /// Mend what is safe to mend; `undo` takes it back
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    dry_run: DryRun,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Warnings,
    Notes,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// People
    Text,
    /// Scripts; the same as --json
    Json,
    /// GitHub Actions, as annotations
    Github,
    /// Code scanning tools, as SARIF 2.1.0
    Sarif,
}

/// What the checks of all the files or profiles came to.
#[derive(Default)]
struct Outcome {
    findings: Vec<Finding>,
    checked: Vec<PathBuf>,
    secrets: Secrets,
    /// What `--fix` mended or, in a dry run, would mend.
    fixed: Vec<Finding>,
    written: Written,
}

impl Check {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let format = match self.format {
            Format::Text if session.options.json => Format::Json,
            Format::Github | Format::Sarif if session.options.json => {
                let message = "--json and --format ask for different output";
                return Err(Error::new(ErrorKind::Usage, codes::USAGE, message));
            }
            format => format,
        };
        let mut outcome = Outcome::default();
        if self.all_profiles {
            for profile in tool.profiles(&session.host)? {
                self.check(&*tool.at_profile(&profile)?, session, None, &mut outcome)?;
            }
        } else if self.files.is_empty() {
            self.check(tool, session, None, &mut outcome)?;
        }
        for file in &self.files {
            self.check(tool, session, Some(file), &mut outcome)?;
        }
        if self.all_profiles || self.files.len() > 1 {
            outcome.tidy();
        }
        if session.options.reveal {
            outcome.secrets = Secrets::none();
        }
        match format {
            Format::Text => text::print(&outcome, &self, session),
            Format::Json => session.console.json(&self.json(&outcome, tool, session)),
            Format::Github => session.console.out(&github::render(&outcome, &session.host)),
            Format::Sarif => session.console.json(&sarif::render(&outcome, &session.host)),
        }
        let failing = match self.deny {
            None => Severity::Error,
            Some(Level::Warnings) => Severity::Warning,
            Some(Level::Notes) => Severity::Note,
        };
        let fails = outcome.diagnostics().any(|diagnostic| diagnostic.severity >= failing);
        Ok(if fails { Exit::No } else { Exit::Done })
    }

    fn check(
        &self,
        tool: &dyn Tool,
        session: &Session,
        file: Option<&Path>,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let host = &session.host;
        let check = || match file {
            Some(file) => Report::of_file(tool, host, file, self.layer.as_deref()),
            None => Report::of(tool, host),
        };
        let mut report = check()?;
        if self.fix && report.findings.iter().any(|finding| finding.fix.is_some()) {
            let transaction =
                Transaction::new(host).dry_run(self.dry_run.0).journal(&tool.journal(host));
            // Each profile has its own journal; several files are one edit.
            let transaction =
                if file.is_some() { transaction.after(&outcome.written) } else { transaction };
            outcome.written.extend(report.fix(tool, transaction)?);
            outcome
                .fixed
                .extend(report.findings.iter().filter(|found| found.fix.is_some()).cloned());
            if !self.dry_run.0 {
                report = check()?;
            }
        }
        outcome.findings.append(&mut report.findings);
        outcome.checked.append(&mut report.files);
        outcome.secrets = report.secrets;
        Ok(())
    }

    fn json(&self, outcome: &Outcome, tool: &dyn Tool, session: &Session) -> Value {
        let finding = |Finding { diagnostic, fix, .. }: &Finding| {
            let mut fields = json::diagnostic(diagnostic);
            fields.set(&["snippet".into()], outcome.line(diagnostic).into());
            fields.set(&["fix".into()], fix.as_ref().map(|fix| fix.description()).into());
            fields
        };
        let mut report = match self.fix {
            true => session.written_json(&outcome.written, self.dry_run.0, &outcome.secrets),
            false => Value::empty_map(),
        };
        let written = outcome.written.diagnostics.iter().map(json::diagnostic);
        let fields = report.as_map_mut().expect("reports are maps");
        fields.insert(
            "diagnostics",
            outcome.findings.iter().map(finding).chain(written).collect::<Value>(),
        );
        fields.insert(
            "counts",
            map! {
                "error" => outcome.count(Severity::Error),
                "warning" => outcome.count(Severity::Warning),
                "note" => outcome.count(Severity::Note),
            },
        );
        fields.insert(
            "checked",
            outcome.checked.iter().map(|file| json::file(Some(file))).collect::<Value>(),
        );
        fields.insert("release", tool.release());
        if self.fix {
            fields.insert("fixed", outcome.fixed.iter().map(finding).collect::<Value>());
        }
        report
    }
}

impl Outcome {
    /// Puts the findings of several checks in order, and lists a file that they share once.
    fn tidy(&mut self) {
        let mut seen = HashSet::new();
        self.findings
            .retain(|found| seen.insert((found.diagnostic.code, found.diagnostic.to_string())));
        self.findings.sort_by_key(|found| std::cmp::Reverse(found.diagnostic.severity));
        let mut seen = HashSet::new();
        self.checked.retain(|file| seen.insert(file.clone()));
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().map(|finding| &finding.diagnostic)
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// The masked line that a diagnostic points at.
    fn line(&self, diagnostic: &Diagnostic) -> Option<String> {
        let snippet = diagnostic.location.as_ref()?.snippet(&self.secrets)?;
        Some(snippet.before + &snippet.after)
    }
}

/// A diagnostic in whole, as printable lines, for a tool that shows the file itself.
fn prose(diagnostic: &Diagnostic) -> String {
    let key = (!diagnostic.path.is_empty()).then(|| format!("{}: ", diagnostic.path));
    let lines = [
        Some(key.unwrap_or_default() + &diagnostic.message),
        diagnostic.cost.map(|cost| format!("cost: the {} is ignored", cost.as_str())),
        diagnostic.help.as_ref().map(|help| format!("help: {help}")),
    ];
    lines.iter().flatten().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// `file` from the root of the repository that the working folder is in, or else from that folder.
fn in_checkout<'a>(host: &Host, file: &'a Path) -> Option<&'a Path> {
    let root = host.cwd().ancestors().find(|folder| folder.join(".git").exists());
    file.strip_prefix(root.unwrap_or(host.cwd())).ok()
}
