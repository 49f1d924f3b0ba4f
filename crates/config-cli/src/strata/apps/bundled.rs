//! `strata codex`, `strata gemini` and `strata cargo`: manifests that the command carries.

use clap::Args;
use config_core::Error;
use config_sources::Host;
use config_tool::manifest::{Manifest, Options};

use crate::exit::Exit;
use crate::session::Session;
use crate::verbs::Verb;

#[derive(Args)]
#[command(next_help_heading = "Options of Codex")]
pub(crate) struct Codex {
    #[command(subcommand)]
    verb: Verb,
    /// As Codex's own -c: set a dotted key to TOML, or else to text
    #[arg(short, long, value_name = "KEY=VALUE", global = true)]
    config: Vec<String>,
    /// Read NAME.config.toml too, above your own file
    #[arg(short, long, value_name = "NAME", global = true)]
    profile: Option<String>,
}

#[derive(Args)]
pub(crate) struct Gemini {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Args)]
#[command(next_help_heading = "Options of Cargo")]
pub(crate) struct Cargo {
    #[command(subcommand)]
    verb: Verb,
    /// As Cargo's own --config: a line of TOML
    #[arg(long, value_name = "KEY=VALUE", global = true)]
    config: Vec<String>,
}

impl Codex {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        (options.overrides, options.profile) = (self.config, self.profile);
        self.verb.run(&config_apps::codex::open(&session.host, options)?, session)
    }
}

impl Gemini {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        self.verb.run(&config_apps::gemini::open(&session.host, Options::default())?, session)
    }
}

impl Cargo {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.overrides = self.config;
        self.verb.run(&Self::open(&session.host, options)?, session)
    }

    pub(crate) fn open(host: &Host, options: Options) -> Result<Manifest, Error> {
        Manifest::bundled(config_apps::cargo::MANIFEST, host, options, None)
    }
}
