//! `strata claude`.

use clap::{Args, Subcommand};
use config_apps::claude::{Claude, Options, RELEASES};
use config_core::Error;

use crate::session::{Exit, Session};
use crate::verbs;

#[derive(Args)]
#[command(next_help_heading = "Options of Claude Code")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// The flag layer: JSON text, or a file
    #[arg(long, value_name = "JSON|FILE", global = true)]
    settings: Option<String>,
    /// Read only these of user, project and local
    #[arg(long, value_name = "A,B", global = true)]
    setting_sources: Option<String>,
}

#[derive(Subcommand)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
}

impl Arguments {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.like = session.release("claude", &RELEASES)?.map(str::to_owned);
        options.settings = self.settings;
        options.setting_sources = self.setting_sources;
        let claude = Claude::new(options)?;
        match self.verb {
            Verb::Common(verb) => verb.run(&claude, session),
        }
    }
}
