//! `strata hermes`.

mod ask;
mod env;
mod profile;
mod setup;

use clap::{Args, Subcommand};
use config_apps::hermes::{Hermes, Options};
use config_core::Error;

use crate::session::{Exit, Session};
use crate::verbs;

#[derive(Args)]
#[command(next_help_heading = "Options of Hermes Agent")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Use this profile's home
    #[arg(short, long, value_name = "NAME", global = true)]
    profile: Option<String>,
}

#[derive(Subcommand)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
    /// The keys and other variables in the home's .env
    Env(env::Env),
    /// The homes, and which one is in use
    Profile(profile::Profile),
    /// Ask for the keys that are missing
    Setup(setup::Setup),
}

impl Arguments {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.profile = self.profile;
        let like = session.options.like.as_deref().or(session.host.var("STRATA_HERMES_LIKE"));
        if let Some(like) = like.filter(|like| !like.is_empty()) {
            options.release = like.parse()?;
        }
        let hermes = Hermes::new(options)?;
        crate::lang::follow(&hermes);
        match self.verb {
            Verb::Env(env) => env.run(&hermes, session),
            Verb::Profile(profile) => profile.run(&hermes, session),
            Verb::Setup(setup) => setup.run(&hermes, session),
            Verb::Common(verb) => verb.run(&hermes, session),
        }
    }
}
