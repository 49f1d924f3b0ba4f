//! `strata hermes`.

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
        match self.verb {
            Verb::Common(verb) => verb.run(&hermes, session),
        }
    }
}
