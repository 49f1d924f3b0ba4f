//! `strata flowcast`.

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use clap::{Args, Subcommand};
use config_apps::flowcast::{Catalog, Flowcast, Invocation, Mode, Options, Ran};
use config_core::{Diagnostic, Error, ErrorKind, KeyPath, Value, map, printable};
use config_tool::report;

use crate::exit::Exit;
use crate::render::style::{self, FAINT, PLAIN, STRONG, paint};
use crate::render::table::Table;
use crate::session::Session;
use crate::{codes, verbs};

#[derive(Args)]
#[command(next_help_heading = "Options of flowcast")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Evaluate .js and .mjs files with node, which runs their code
    #[arg(long, global = true)]
    allow_js: bool,
    /// Let `run` send a key to an endpoint that the project set
    #[arg(long, global = true)]
    trust_project: bool,
    /// Need no key and start nothing; also FLOWCAST_DRY_RUN
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
    /// A provider's endpoint, model and key, with variables expanded
    Provider { name: String },
    /// An agent's executor and options, with its provider translated
    Agent { name: String },
    /// Start an agent's program, and exit as it does
    Run { name: String, prompt: String },
}

impl Arguments {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.allow_js = self.allow_js;
        options.trust_project = self.trust_project;
        options.dry_run = self.dry_run;
        let flowcast = Flowcast::new(options);
        session.declare_secrets(&flowcast);
        let catalog = || flowcast.catalog(&session.host);
        match self.verb {
            Verb::Common(verb) => verb.run(&flowcast, session),
            Verb::Provider { name } => {
                let catalog = flowcast.providers(&session.host)?;
                let provider = catalog.provider(&name)?;
                let key = ["providers", &name].into_iter().collect();
                Ok(answer(session, &catalog, &key, &provider.to_value(), provider.diagnostics()))
            }
            Verb::Agent { name } => {
                let catalog = catalog()?;
                let agent = catalog.agent(&name)?;
                Ok(answer(
                    session,
                    &catalog,
                    &KeyPath::root(),
                    &agent.to_value(),
                    agent.diagnostics(),
                ))
            }
            Verb::Run { name, prompt } => {
                let catalog = catalog()?;
                run(session, &catalog, catalog.invocation(&name, &prompt)?)
            }
        }
    }
}

/// Prints a resolved provider or agent, which is masked as if it stood at `key`.
fn answer(
    session: &Session,
    catalog: &Catalog,
    key: &KeyPath,
    resolved: &Value,
    problems: &[Diagnostic],
) -> Exit {
    let secrets = session.secrets(Some(catalog.snapshot()));
    let shown = secrets.mask(key, resolved);
    if session.options.json {
        session.console.json(&shown);
    } else {
        let mut table = Table::default();
        shown.descend(KeyPath::root(), |path, node| {
            let is_row = node.as_map().is_none() || node.is_leaf() || path.len() > 2;
            if is_row {
                let place = session.origin(catalog.snapshot(), node);
                table.row([(path.to_string(), STRONG), (node.to_json(), PLAIN), (place, FAINT)]);
            }
            !is_row
        });
        session.console.out(&table.render());
    }
    session.report_all(problems, &secrets);
    Exit::Done
}

fn run(session: &Session, catalog: &Catalog, mut invocation: Invocation) -> Result<Exit, Error> {
    let secrets = session.secrets(Some(catalog.snapshot()));
    session.report_all(invocation.agent().diagnostics(), &secrets);
    if let Some(flag) = invocation.unattended() {
        let (label, colour) = style::severity(config_core::Severity::Note);
        let message = t!(
            "flowcast.unattended",
            "{executor} runs with {flag}, so it will not ask for permission",
            executor = invocation.agent().executor(),
            flag,
        );
        session.console.err(&format!("{}: {message}\n", paint(colour, label)));
    }
    let is_dry = catalog.mode() == Mode::DryRun;
    let command = map! {
        "argv" => invocation.words().iter().collect::<Value>(),
        "env" => invocation.variables(),
        "cwd" => report::file(Some(&invocation.folder())),
        "timeout_ms" => invocation.timeout().and_then(|limit| u64::try_from(limit.as_millis()).ok()),
        "dry_run" => is_dry,
    };
    let mut report = secrets.mask(&[], &command);
    if session.options.json {
        invocation = invocation.output_to_stderr();
    } else if is_dry {
        session.console.out(&would_run(&report));
    }
    let (stop, signal) = catch_signals()?;
    let status = match invocation.stop_on(stop).run()? {
        Ran::Exited(status) => status_code(status),
        Ran::Stopped => 128 + signal.load(Ordering::SeqCst) as u8,
        _ => 0,
    };
    if session.options.json {
        report.set(&["status".into()], u32::from(status).into());
        session.console.json(&report);
    }
    Ok(Exit::Status(status))
}

fn would_run(command: &Value) -> String {
    let field = |name| command.get(name).cloned().unwrap_or_default();
    let mut table = Table::indented(2);
    let mut row = |label: String, text: String| table.row([(label, FAINT), (text, PLAIN)]);
    let words: Vec<_> = field("argv").items().iter().map(quoted).collect();
    if !words.is_empty() {
        row(t!("flowcast.command", "command"), words.join(" "));
        row(t!("flowcast.folder", "folder"), quoted(&field("cwd")));
    }
    for (name, value) in field("env").entries() {
        row(t!("flowcast.variable", "variable"), format!("{name}={}", quoted(value)));
    }
    if let Some(limit) = field("timeout_ms").as_i64() {
        row(t!("flowcast.timeout", "timeout"), format!("{limit} ms"));
    }
    let heading = paint(STRONG, t!("flowcast.dry_run", "dry run: nothing was started"));
    format!("{heading}\n{}", table.render())
}

/// One word as a POSIX shell would need it.
fn quoted(word: &Value) -> String {
    let word = printable(word.as_str().unwrap_or_default());
    let is_plain = |c: char| c.is_alphanumeric() || "-_=./:,@+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A flag that an interrupt or a request to end sets, and the number of that signal.
fn catch_signals() -> Result<(Arc<AtomicBool>, Arc<AtomicUsize>), Error> {
    let (stop, number) = (Arc::<AtomicBool>::default(), Arc::<AtomicUsize>::default());
    let signals = signal_hook::consts::TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for &signal in signals {
        signal_hook::flag::register_usize(signal, number.clone(), signal as usize)
            .and_then(|_| signal_hook::flag::register(signal, stop.clone()))
            .map_err(|error| Error::new(ErrorKind::Io, codes::NOT_STARTED, error.to_string()))?;
    }
    Ok((stop, number))
}

/// The status that a shell would report.
fn status_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}
