//! The `strata` command: the common verbs for each built-in app and for a manifest's, and an overview.

mod apps;
mod ask;
mod examples;
mod overview;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Args, Command, Subcommand};
use config_core::Error;
use config_tool::report::Reporter;

use crate::exit::Exit;
use crate::options::Options;
use crate::session::{self, Codes, Session};
use crate::verbs;
use apps::{BUILT_IN, parsed};

const CODES: Codes = &[
    config_apps::claude::codes::ALL,
    config_apps::flowcast::codes::ALL,
    config_apps::hermes::codes::ALL,
    config_core::codes::ALL,
    config_policy::codes::ALL,
    config_sources::codes::ALL,
    config_tool::codes::ALL,
    config_watch::codes::ALL,
    crate::codes::ALL,
];

/// For any setting: its value, the line that set it, what lost, and why
#[derive(Args)]
#[command(bin_name = "strata", version, next_help_heading = "Options of every app")]
struct Cli {
    #[command(subcommand)]
    other: Option<Other>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[group(skip)]
struct Common {
    #[command(flatten)]
    options: Options,
    /// Follow this release of the app, not the installed one; also STRATA_<APP>_LIKE
    #[arg(long, value_name = "RELEASE", global = true)]
    like: Option<String>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Other {
    /// Your own app, declared by a manifest
    App(apps::manifest::Arguments),
    /// A language server for the files of every built-in app
    Lsp(crate::lsp::Lsp),
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    let matches = parse(std::env::args_os().collect()).unwrap_or_else(|usage| usage.exit());
    let Cli { other, common: Common { options, like } } = parsed(&matches);
    let reporter = Reporter::new("strata", Some(env!("CARGO_PKG_VERSION")), "").with_codes(CODES);
    session::run(options, reporter, Some(CODES), |session| {
        run(&matches, other, like.as_deref(), session)
    })
}

/// The definition of the command line, for the manual page.
pub fn command() -> Command {
    let apps = BUILT_IN.iter().map(|app| Command::new(app.name).about(app.about).defer(app.define));
    Cli::augment_args(Command::new("strata").subcommands(apps))
}

fn run(
    matches: &ArgMatches,
    other: Option<Other>,
    like: Option<&str>,
    session: &Session,
) -> Result<Exit, Error> {
    for app in BUILT_IN {
        if let Some((_, matches)) = matches.subcommand().filter(|(name, _)| *name == app.name) {
            return (app.run)(
                matches,
                apps::asked(app.name, app.releases, like, session)?,
                session,
            );
        }
    }
    match other {
        None => overview::run(like, session),
        Some(Other::App(app)) => {
            apps::asked("app", &[], like, session).and_then(|_| app.run(session))
        }
        Some(Other::Lsp(lsp)) => {
            let tools = apps::all(like, session)?;
            lsp.run(&Vec::from_iter(tools.iter().map(|tool| &**tool)), session)
        }
        Some(Other::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command(), "strata", &mut script);
            session.console.out(&String::from_utf8_lossy(&script));
            Ok(Exit::Done)
        }
    }
}

/// Parses the command line. An app's own options may come before the app's name too.
fn parse(mut arguments: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    // A PEM block is a value, which comes last. Taken for an option, it would be printed in the error.
    let is_block = |word: &OsString| word.as_encoded_bytes().starts_with(b"-----BEGIN ");
    if let Some(at) = arguments.iter().position(is_block)
        && !arguments.iter().any(|word| word == "--")
    {
        let block = arguments.remove(at);
        arguments.extend(["--".into(), block]);
    }
    if let Some(matches) =
        narrowed(&arguments).and_then(|it| it.try_get_matches_from(&arguments).ok())
    {
        return Ok(matches);
    }
    command().try_get_matches_from(&arguments).or_else(|error| {
        let strata = examples::added(command());
        let is_app = |word| strata.find_subcommand(word).is_some();
        let app = arguments.iter().skip(1).take_while(|word| *word != "--").position(is_app);
        match app.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
            Some(before @ 1..) => {
                arguments[1..=before + 1].rotate_right(1);
                strata.try_get_matches_from(&arguments)
            }
            _ if !error.use_stderr() => strata.try_get_matches_from(&arguments),
            _ => Err(with_app_tip(error)),
        }
    })
}

/// The command with only the app and the verbs that `arguments` name, which parses them alike if they
/// are valid. clap copies each global option into every verb, and that costs as much as a load.
fn narrowed(arguments: &[OsString]) -> Option<Command> {
    let is_named = |name: &str| arguments.iter().any(|word| word == name);
    let app = BUILT_IN.iter().find(|app| is_named(app.name))?;
    let whole = (app.define)(Command::new(app.name));
    let verbs = whole.get_subcommands().filter(|verb| is_named(verb.get_name()));
    let app = Command::new(app.name).args(whole.get_arguments()).subcommands(verbs);
    let strata = Command::new("strata")
        .subcommand(app.subcommand_required(true).disable_help_subcommand(true));
    Some(Common::augment_args(strata).subcommand_required(true).disable_help_subcommand(true))
}

/// Tells someone who starts with a verb that the app comes first.
fn with_app_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(verb)) = error.get(ContextKind::InvalidSubcommand)
        && error.kind() == ErrorKind::InvalidSubcommand
        && verbs::Verb::has_subcommand(verb)
    {
        let names = Vec::from_iter(BUILT_IN.iter().map(|app| app.name));
        let (first, rest) = (names[0], names[1..].join(", "));
        let tip = format!("name the app first: 'strata {first} {verb}', or {rest} or app MANIFEST");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
