//! The `strata` command. Each verb parses its arguments, calls the library once and renders the
//! answer, as text or as JSON with the same facts.
//!
//! This is a library only so that tests and generators can reach the command; it has no other API.

#[macro_use]
mod lang;

pub mod codes;
mod exit;
mod options;
mod render;
mod session;
mod strata;
mod verbs;

use std::process::ExitCode;

use config_core::{Error, ErrorKind};

use exit::Exit;
use render::console::Console;
use render::json;
use session::Session;
use strata::args::{self, Cli, Command};
use strata::overview;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    let cli = match args::parse(std::env::args_os().collect()) {
        Ok(cli) => cli,
        Err(usage) => usage.exit(),
    };
    let Cli { command, options } = cli;
    let console = Console::new(options.color);
    let json = options.json;
    let exit = match Session::new(options, console.clone()) {
        Ok(session) => run(command, &session).unwrap_or_else(|error| {
            // A cost says what is lost while the rest goes on, and nothing went on.
            let mut fault = error.diagnostic().clone();
            fault.cost = None;
            session.report(&fault, &session.secrets(None));
            failure(&error, json, &console)
        }),
        Err(error) => {
            console.err(&format!("{}: {error}\n", t!("severity.error", "error")));
            failure(&error, json, &console)
        }
    };
    console.finish(exit).into()
}

/// The definition of the command line, for the manual page.
pub fn command() -> clap::Command {
    <Cli as clap::CommandFactory>::command()
}

fn run(asked: Option<Command>, session: &Session) -> Result<Exit, Error> {
    let Some(asked) = asked else { return overview::run(session) };
    match asked {
        Command::Claude(claude) => claude.run(session),
        Command::Hermes(hermes) => hermes.run(session),
        Command::Flowcast(flowcast) => flowcast.run(session),
        Command::App(app) => app.run(session),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(), "strata", &mut script);
            session.console.out(&String::from_utf8_lossy(&script));
            Ok(Exit::Done)
        }
    }
}

fn failure(error: &Error, json: bool, console: &Console) -> Exit {
    let exit = match error.kind() {
        ErrorKind::NotSet => return Exit::No,
        ErrorKind::Usage => Exit::Usage,
        _ => Exit::Failed,
    };
    if json {
        console.json(&json::error(error));
    }
    exit
}
