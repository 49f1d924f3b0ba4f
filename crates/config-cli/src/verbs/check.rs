//! `check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use config_core::{Error, ErrorKind, Secrets, Severity, map};
use config_sources::{Host, Written};
use config_tool::Tool;
use config_tool::check::{Finding, Report};
use config_tool::report::with;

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
        let profiles = if self.all_profiles { tool.profiles(&session.host)? } else { Vec::new() };
        let (mut report, mut fixed, mut written) = <(Report, Vec<_>, Written)>::default();
        let mut check = |tool: &dyn Tool, file| {
            self.check(tool, session, file, &mut fixed, &mut written).map(|one| report.extend(one))
        };
        for profile in profiles {
            check(&*tool.at_profile(&profile)?, None)?;
        }
        for file in &self.files {
            check(tool, Some(file))?;
        }
        if !self.all_profiles && self.files.is_empty() {
            check(tool, None)?;
        } else if self.files.len() != 1 {
            report.tidy();
        }
        if session.options.reveal {
            report.secrets = Secrets::none();
        }
        let Session { console, reporter, host, .. } = session;
        let (dry_run, fixed) = (self.dry_run.0, self.fix.then_some(&fixed[..]));
        match format {
            Format::Text => session.report_findings(&report, fixed, &written, dry_run, self.all),
            Format::Json => {
                let files = if self.fix {
                    session.written_json(&written, dry_run, &report.secrets)
                } else {
                    map! {}
                };
                let found = reporter.findings(&report, tool.release(), fixed, &written.diagnostics);
                console.json(&with(files, found));
            }
            Format::Github => console.out(&reporter.github(&report, host)),
            Format::Sarif => console.json(&reporter.sarif(&report, host)),
        }
        let failing = match self.deny {
            None => Severity::Error,
            Some(Level::Warnings) => Severity::Warning,
            Some(Level::Notes) => Severity::Note,
        };
        Ok(if report.has(failing) { Exit::No } else { Exit::Done })
    }

    fn check(
        &self,
        tool: &dyn Tool,
        session: &Session,
        file: Option<&Path>,
        fixed: &mut Vec<Finding>,
        written: &mut Written,
    ) -> Result<Report, Error> {
        let host = &session.host;
        let check = |host: &Host| match file {
            Some(file) => Report::of_file(tool, host, file, self.layer.as_deref()),
            None => Report::of(tool, host),
        };
        let mut report = check(host)?;
        if self.fix && report.findings.iter().any(|finding| finding.fix.is_some()) {
            let mut transaction = session.transaction(tool, self.dry_run.0);
            // Each profile has its own journal; several files are one edit.
            if file.is_some() {
                transaction = transaction.journal(&tool.journal(host).by_name()).after(written);
            }
            let (more, mended) = report.fix_all(tool, transaction, check)?;
            written.extend(more);
            fixed.extend(mended);
            if !self.dry_run.0 {
                report = check(host)?;
            }
        }
        Ok(report)
    }
}
