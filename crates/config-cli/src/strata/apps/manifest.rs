//! `strata app`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use config_core::Error;
use config_tool::manifest::{Manifest, Options};

use super::fleet;
use crate::exit::Exit;
use crate::session::Session;
use crate::verbs;

#[derive(Args)]
#[command(next_help_heading = "Options of a manifest's app")]
pub(crate) struct Arguments {
    /// The manifest, or the folder that holds its strata.toml
    #[arg(help_heading = "Arguments")]
    manifest: PathBuf,
    #[command(subcommand)]
    verb: Verb,
    /// Set a key in the manifest's layer of overrides
    #[arg(long = "set", value_name = "KEY=VALUE", global = true)]
    overrides: Vec<String>,
    /// Use this profile
    #[arg(long, value_name = "NAME", global = true)]
    profile: Option<String>,
    /// Run the helper program that the policy names
    #[arg(long, global = true)]
    run_helpers: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
    /// The policy that comes from a server: fetch it, look at it, consent to it
    #[command(subcommand)]
    Policy(fleet::Verb),
}

impl Arguments {
    pub(crate) fn run(self, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.overrides = self.overrides;
        options.profile = self.profile;
        options.run_helpers = self.run_helpers;
        if !matches!(self.verb, Verb::Common(verbs::Verb::Watch(_))) {
            options.offline =
                Some(format!("run `strata app {} policy fetch`", self.manifest.display()));
        }
        let manifest = Manifest::open(&self.manifest, &session.host, options)?;
        session.declare_secrets(&manifest);
        match self.verb {
            Verb::Common(verb) => verb.run(&manifest, session),
            Verb::Policy(verb) => verb.run(&manifest, session),
        }
    }
}
