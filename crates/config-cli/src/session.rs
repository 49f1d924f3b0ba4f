//! What every verb is given: the machine, the common options and the console.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Mutex, OnceLock, PoisonError};

use config_core::{Diagnostic, Error, ErrorKind, Layer, Location, Secrets, Snapshot, Value};
use config_sources::{Host, Transaction};
use config_tool::Tool;
use config_tool::report::Reporter;

use crate::exit::Exit;
use crate::options::Options;
use crate::render::console::Console;

pub(crate) struct Session {
    pub(crate) host: Host,
    pub(crate) options: Options,
    pub(crate) console: Console,
    pub(crate) reporter: Reporter,
    /// The tables of every code; `None` in another's program, which may have codes of its own.
    pub(crate) codes: Option<Codes>,
    /// The app's secrets, for output that has no snapshot to ask.
    declared: OnceLock<Secrets>,
    /// The short names of files, since a report can name one file thousands of times.
    short_names: Mutex<BTreeMap<OsString, String>>,
}

pub(crate) type Codes = &'static [config_core::CodeTable];

/// Runs `verb` in a session of its own, and reports its error.
pub(crate) fn run(
    options: Options,
    reporter: Reporter,
    codes: Option<Codes>,
    verb: impl FnOnce(&Session) -> Result<Exit, Error>,
) -> ExitCode {
    let (console, json) = (Console::new(options.color), options.json);
    let outcome = match options.host.host() {
        Ok(host) => {
            crate::render::table::fit_to_terminal(&host);
            crate::lang::start(options.lang.as_deref(), &host, &reporter);
            let (declared, short_names) = Default::default();
            let (console, reporter) = (console.clone(), reporter.clone());
            let session =
                Session { host, options, console, reporter, codes, declared, short_names };
            verb(&session).inspect_err(|error| {
                // A cost says what is lost while the rest goes on, and nothing went on.
                let mut faults = Vec::from_iter(error.diagnostics().cloned());
                for fault in &mut faults {
                    fault.cost = None;
                }
                let known = error.secrets().filter(|_| !session.options.reveal).cloned();
                session.report_some(&faults, &known.unwrap_or_else(|| session.secrets(None)));
            })
        }
        Err(error) => {
            console.err(&format!("{}: {error}\n", t!("severity.error", "error")));
            Err(error)
        }
    };
    let exit = outcome.unwrap_or_else(|error| {
        if json && error.kind() != ErrorKind::NotSet {
            console.json(&reporter.error(&error));
        }
        match error.kind() {
            ErrorKind::NotSet => Exit::No,
            ErrorKind::Usage => Exit::Usage,
            _ => Exit::Failed,
        }
    });
    console.finish(exit).into()
}

impl Session {
    /// The same session on another machine, or in another folder.
    pub(crate) fn on(&self, host: Host) -> Self {
        Self {
            host,
            options: self.options.clone(),
            console: self.console.clone(),
            reporter: self.reporter.clone(),
            codes: self.codes,
            declared: self.declared.clone(),
            short_names: Mutex::default(),
        }
    }

    /// Masks the keys that the app declares secret in errors too.
    pub(crate) fn declare_secrets(&self, tool: &dyn Tool) {
        self.declared.get_or_init(|| tool.app().rules().secrets().clone());
    }

    /// What to mask in output about `snapshot`: nothing under `--reveal`.
    pub(crate) fn secrets(&self, snapshot: Option<&Snapshot>) -> Secrets {
        if self.options.reveal {
            return Secrets::none();
        }
        snapshot.map(Snapshot::secrets).or(self.declared.get()).cloned().unwrap_or_default()
    }

    /// Prints an answer and, unless `--quiet`, its evidence. Both must be printable.
    pub(crate) fn answer(&self, answer: &str, evidence: &str) {
        self.console.out(&[answer, if self.options.quiet { "" } else { evidence }].concat());
    }

    /// Writes a hint, which must be printable, to standard error, unless `--quiet`.
    pub(crate) fn remark(&self, line: &str) {
        if !self.options.quiet {
            self.console.tell(line);
        }
    }

    /// A write that `undo` can take back.
    pub(crate) fn transaction(&self, tool: &dyn Tool, dry_run: bool) -> Transaction<'_> {
        Transaction::new(&self.host).dry_run(dry_run).journal(&tool.journal(&self.host))
    }

    /// A layer's file or, without one, what it was read from.
    pub(crate) fn source(&self, layer: &Layer) -> String {
        let file = layer.file().map(|file| self.short_name(file));
        file.or_else(|| Some(layer.document()?.to_string())).unwrap_or_default()
    }

    /// The [place](Self::place) that set a value, or nothing.
    pub(crate) fn origin(&self, snapshot: &Snapshot, value: &Value) -> String {
        snapshot.locate(value.origin()).map(|at| self.place(&at)).unwrap_or_default()
    }

    /// Where a diagnostic points: a [place](Self::place), or else a file.
    pub(crate) fn site(&self, diagnostic: &Diagnostic) -> Option<String> {
        let place = diagnostic.location.as_ref().map(|at| self.place(at));
        place.or_else(|| Some(self.short_name(diagnostic.file()?)))
    }

    /// A place for people to read, such as `~/.acme/config.toml:3:8`.
    pub(crate) fn place(&self, location: &Location) -> String {
        let name = location
            .file()
            .map_or_else(|| location.document().to_string(), |file| self.short_name(file));
        match location.position() {
            Some((line, column)) => format!("{name}:{line}:{column}"),
            None => name,
        }
    }

    fn short_name(&self, file: &Path) -> String {
        let mut known = self.short_names.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(file.as_os_str()).cloned().unwrap_or_else(|| {
            known.entry(file.into()).or_insert(self.host.abbreviate(file)).clone()
        })
    }
}
