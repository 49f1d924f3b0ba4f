//! `check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use config_core::{Error, ErrorKind, Secrets, Severity, map};
use config_sources::Written;
use config_tool::Tool;
use config_tool::check::Report;
use config_tool::report::{self, Findings};

use super::dry_run::DryRun;
use crate::codes;
use crate::exit::Exit;
use crate::session::Session;

#[derive(Args, Clone)]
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
        let mut findings = Findings::default();
        findings.fixed = self.fix.then(Vec::new);
        let mut written = Written::default();
        if self.all_profiles {
            for profile in tool.profiles(&session.host)? {
                self.check(
                    &*tool.at_profile(&profile)?,
                    session,
                    None,
                    &mut findings,
                    &mut written,
                )?;
            }
        } else if self.files.is_empty() {
            self.check(tool, session, None, &mut findings, &mut written)?;
        }
        for file in &self.files {
            self.check(tool, session, Some(file), &mut findings, &mut written)?;
        }
        if self.all_profiles || self.files.len() > 1 {
            findings.tidy();
        }
        if session.options.reveal {
            findings.secrets = Secrets::none();
        }
        let Session { console, reporter, host, .. } = session;
        let dry_run = self.dry_run.0;
        match format {
            Format::Text => session.report_findings(&findings, &written, dry_run, self.all),
            Format::Json => {
                let files = match self.fix {
                    true => session.written_json(&written, dry_run, &findings.secrets),
                    false => map! {},
                };
                let found = reporter.findings(&findings, &written.diagnostics, tool.release());
                console.json(&report::with(files, found));
            }
            Format::Github => console.out(&reporter.github(&findings, host)),
            Format::Sarif => console.json(&reporter.sarif(&findings, host)),
        }
        let failing = match self.deny {
            None => Severity::Error,
            Some(Level::Warnings) => Severity::Warning,
            Some(Level::Notes) => Severity::Note,
        };
        let fails = findings.diagnostics().any(|diagnostic| diagnostic.severity >= failing);
        Ok(if fails { Exit::No } else { Exit::Done })
    }

    fn check(
        &self,
        tool: &dyn Tool,
        session: &Session,
        file: Option<&Path>,
        findings: &mut Findings,
        written: &mut Written,
    ) -> Result<(), Error> {
        let host = &session.host;
        let check = || match file {
            Some(file) => Report::of_file(tool, host, file, self.layer.as_deref()),
            None => Report::of(tool, host),
        };
        let mut report = check()?;
        if self.fix && report.findings.iter().any(|finding| finding.fix.is_some()) {
            let transaction = session.transaction(tool, self.dry_run.0);
            // Each profile has its own journal; several files are one edit.
            let transaction = if file.is_some() { transaction.after(written) } else { transaction };
            written.extend(report.fix(tool, transaction)?);
            let fixed = report.findings.iter().filter(|found| found.fix.is_some());
            findings.fixed.get_or_insert_default().extend(fixed.cloned());
            if !self.dry_run.0 {
                report = check()?;
            }
        }
        findings.add(report);
        Ok(())
    }
}
