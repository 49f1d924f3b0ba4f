//! `check`.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use config_core::{Diagnostic, Error, ErrorKind, Message, Secrets, Severity, map};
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
    /// Check only these files, each as if it were its layer's, and the projects in these folders
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Check every project below the folders too, but for those that git ignores
    #[arg(long, conflicts_with = "all_profiles")]
    recursive: bool,
    /// Leave out the findings with this code
    #[arg(long, value_name = "CODE")]
    allow: Vec<String>,
    /// The layer that each file stands for, if its path does not show that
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
    /// Make the fixes that are safe; `undo` takes it back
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
        self.refuse_unknown_codes(session)?;
        let (mut fixed, mut written) = <(Vec<_>, Written)>::default();
        let mut report =
            self.check_all(tool, session, &mut fixed, &mut written).inspect_err(|error| {
                if format == Format::Sarif {
                    let report = Report::stopped(tool, error.diagnostic().clone());
                    session.console.json(&session.reporter.sarif(&report, &session.host));
                }
            })?;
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

    fn refuse_unknown_codes(&self, session: &Session) -> Result<(), Error> {
        let Some(tables) = session.codes else { return Ok(()) };
        let known = || tables.iter().flat_map(|table| table.rows()).map(|(code, _)| code);
        let Some(code) = self.allow.iter().find(|&code| !known().any(|it| it == code)) else {
            return Ok(());
        };
        let help = Message::typo(code, known())
            .unwrap_or_else(|| "give the word in brackets, as in warning[misspelt-key]".into());
        let message = format!("there is no code called \"{code}\"");
        Err(Error::new(ErrorKind::Usage, codes::USAGE, message).with_help(help))
    }

    fn without_allowed(&self, mut report: Report) -> Report {
        report.findings.retain(|found| !self.allow.iter().any(|it| it == found.diagnostic.code));
        report
    }

    fn check_all(
        &self,
        tool: &dyn Tool,
        session: &Session,
        fixed: &mut Vec<Finding>,
        written: &mut Written,
    ) -> Result<Report, Error> {
        let (host, mut reports) = (&session.host, Vec::new());
        for profile in if self.all_profiles { tool.profiles(host)? } else { Vec::new() } {
            reports.push(self.check(
                &*tool.at_profile(&profile)?,
                session,
                host,
                None,
                fixed,
                written,
            )?);
        }
        let here = (self.files.is_empty() && !self.all_profiles).then(|| host.cwd().to_owned());
        for path in self.files.iter().chain(&here) {
            let absolute = host.absolute(path);
            if !absolute.is_dir() {
                reports.push(self.check(tool, session, host, Some(path), fixed, written)?);
                continue;
            }
            let (below, unread) = if self.recursive {
                projects_below(tool, host, &absolute)
            } else {
                Default::default()
            };
            for folder in [absolute].into_iter().chain(below) {
                reports.push(self.check(
                    tool,
                    session,
                    &host.clone().with_cwd(folder),
                    None,
                    fixed,
                    written,
                )?);
            }
            reports.extend(unread.into_iter().map(|fault| self.without_allowed(fault.into())));
        }
        let (mut report, count) = (Report::default(), reports.len());
        for one in reports {
            report.extend(one);
        }
        if count != 1 {
            report.tidy();
        }
        Ok(report)
    }

    fn check(
        &self,
        tool: &dyn Tool,
        session: &Session,
        host: &Host,
        file: Option<&Path>,
        fixed: &mut Vec<Finding>,
        written: &mut Written,
    ) -> Result<Report, Error> {
        let check = |host: &Host| {
            let report = match file {
                Some(file) => Report::of_file(tool, host, file, self.layer.as_deref())?,
                None => Report::of(tool, host)?,
            };
            Ok(self.without_allowed(report))
        };
        let mut report = check(host)?;
        if self.fix && report.findings.iter().any(|finding| finding.fix.is_some()) {
            let mut transaction = session.transaction(tool, self.dry_run.0);
            // Each profile has its own journal; several files or folders are one edit.
            if !self.files.is_empty() || self.recursive {
                transaction = transaction.journal(&tool.journal(host).by_name()).after(written);
            }
            let (files, findings) = report.fix_all(tool, transaction, check)?;
            written.extend(files);
            fixed.extend(findings);
            if !self.dry_run.0 {
                report = check(host)?;
            }
        }
        Ok(report)
    }
}

/// The folders below `top` that have a file of the app's own, and a warning for each folder that
/// cannot be searched. Links and hidden folders are passed over.
fn projects_below(tool: &dyn Tool, host: &Host, top: &Path) -> (Vec<PathBuf>, Vec<Diagnostic>) {
    let mut walk = ignore::WalkBuilder::new(top);
    walk.git_global(false).ignore(false).sort_by_file_name(Ord::cmp);
    let folders =
        walk.build().flatten().filter(|it| it.file_type().is_some_and(|kind| kind.is_dir()));
    let is_denied = |file: &Path| {
        file.metadata().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    };
    let (mut projects, mut unread) = (Vec::new(), Vec::new());
    for folder in folders.map(ignore::DirEntry::into_path) {
        let fault = folder.read_dir().err();
        if let Some(error) = &fault {
            let message = format!("this folder cannot be searched for projects: {error}");
            let warning = Diagnostic::warning(codes::UNREADABLE, message)
                .with_help("make it readable, or have git ignore it");
            unread.push(warning.in_file(&folder));
        }
        // Where only the app's own folder is locked, the check of the project says so.
        let is_there = |file: &Path| host.exists(file) || fault.is_none() && is_denied(file);
        let there = host.clone().with_cwd(&folder);
        let mut targets = tool.app().sources().filter_map(|(_, source)| source.target(&there));
        if folder != top && targets.any(|it| it.path.starts_with(&folder) && is_there(&it.path)) {
            projects.push(folder);
        }
    }
    (projects, unread)
}
