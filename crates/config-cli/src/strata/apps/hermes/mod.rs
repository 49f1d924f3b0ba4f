//! `strata hermes`.

mod env;
mod migrate;
mod model;
mod profile;
mod setup;

use clap::{Args, Subcommand};
use config_apps::hermes::{Hermes, Options};
use config_core::Error;

use crate::exit::Exit;
use crate::session::Session;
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
#[command(defer = true)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
    /// The keys and other variables in the home's .env
    Env(env::Env),
    /// Bring config.yaml up to a newer version, keeping its comments
    Migrate(migrate::Migrate),
    /// The model in use, or the one that an alias stands for
    Model(model::Model),
    /// The homes, and which one is in use
    Profile(profile::Profile),
    /// Ask for the keys that are missing
    Setup(setup::Setup),
}

impl Arguments {
    pub(crate) fn run(self, like: Option<&str>, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.profile = self.profile;
        let hermes = match like {
            Some(version) => Hermes::like(version, options)?,
            None => Hermes::on(&session.host, options)?,
        };
        let followed = hermes.clone();
        crate::lang::follow(move |host| followed.language(host));
        super::note_nearest(&hermes, session);
        session.declare_secrets(&hermes);
        match self.verb {
            Verb::Env(env) => env.run(&hermes, session),
            Verb::Migrate(migrate) => migrate.run(&hermes, session),
            Verb::Model(model) => model.run(&hermes, session),
            Verb::Profile(profile) => profile.run(&hermes, session),
            Verb::Setup(setup) => setup.run(&hermes, session),
            Verb::Common(verb) => verb.run(&hermes, session),
        }
    }
}
