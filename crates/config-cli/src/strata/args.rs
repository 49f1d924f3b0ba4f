//! The command line's top level. Each app and each verb defines its own arguments.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, FromArgMatches, Parser, Subcommand};

use super::apps;
use crate::options::Options;
use crate::verbs;

/// For any setting: its value, the line that set it, what lost, and why
#[derive(Parser)]
#[command(name = "strata", bin_name = "strata", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Claude Code's settings
    Claude(apps::claude::Arguments),
    /// Hermes Agent's settings, keys and profiles
    Hermes(apps::hermes::Arguments),
    /// flowcast's providers and agents
    Flowcast(apps::flowcast::Arguments),
    /// Your own app, declared by a manifest
    App(apps::manifest::Arguments),
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Parses the command line. An app's own options may come before the app's name too.
pub(crate) fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    if let Some(cli) = parse_with_named_verbs(&arguments) {
        return Ok(cli);
    }
    Cli::try_parse_from(&arguments).or_else(|error| {
        let is_app = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
        let app = arguments.iter().skip(1).take_while(|word| *word != "--").position(is_app);
        match app.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
            Some(before @ 1..) => {
                arguments[1..=before + 1].rotate_right(1);
                Cli::try_parse_from(&arguments)
            }
            _ => Err(with_app_tip(error)),
        }
    })
}

/// Tells someone who starts with a verb that the app comes first.
fn with_app_tip(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::String(verb)) = error.get(ContextKind::InvalidSubcommand)
        && error.kind() == ErrorKind::InvalidSubcommand
        && verbs::Verb::has_subcommand(verb)
    {
        let tip = format!(
            "name the app first: 'strata claude {verb}', or hermes, flowcast or app MANIFEST"
        );
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Parses a valid command line for a built-in app, by a definition that has only the verbs named
/// in it. clap copies each global option into every verb, which costs more than loading settings.
fn parse_with_named_verbs(arguments: &[OsString]) -> Option<Cli> {
    type Define = fn(clap::Command) -> clap::Command;
    let apps: [(&str, Define); 3] = [
        ("claude", apps::claude::Arguments::augment_args),
        ("hermes", apps::hermes::Arguments::augment_args),
        ("flowcast", apps::flowcast::Arguments::augment_args),
    ];
    let is_named = |name: &str| arguments.iter().any(|word| word == name);
    let (name, define) = apps.into_iter().find(|(name, _)| is_named(name))?;
    let whole = define(clap::Command::new(name));
    let verbs = whole.get_subcommands().filter(|verb| is_named(verb.get_name()));
    let app = clap::Command::new(name).args(whole.get_arguments()).subcommands(verbs);
    drop(whole);
    let root = Options::augment_args(clap::Command::new("strata")).subcommand(app);
    let root = root.subcommand_required(true).disable_help_subcommand(true);
    Cli::from_arg_matches_mut(&mut root.try_get_matches_from(arguments).ok()?).ok()
}
