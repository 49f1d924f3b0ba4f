//! `strata claude`.

mod can;
mod hooks;
mod mcp;
mod policy;

use clap::{Args, Subcommand};
use config_apps::claude::{Claude, Options};
use config_core::Error;

use crate::exit::Exit;
use crate::session::Session;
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
    /// The policy of a program that embeds Claude Code: JSON text, or a file
    #[arg(long, value_name = "JSON|FILE", global = true)]
    managed_settings: Option<String>,
    /// The server's policy, taken as confirmed: JSON text, or a file
    #[arg(long, value_name = "JSON|FILE", global = true)]
    remote_settings: Option<String>,
    /// Run the helper program that the policy names
    #[arg(long, global = true)]
    run_helpers: bool,
    /// In `watch`, run the ConfigChange hooks, which can block a change
    #[arg(long, global = true)]
    run_hooks: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    #[command(flatten)]
    Common(verbs::Verb),
    /// Whether a tool call would run, be asked about or be denied, and by which line
    Can(can::Can),
    /// The hooks that would run, each with its line
    Hooks(hooks::Hooks),
    /// Which policy is in force, what it displaced, and what a repository can still widen
    Policy,
    /// List the MCP servers and which are on, or say whether one would be allowed
    Mcp(mcp::Mcp),
}

impl Arguments {
    pub(crate) fn run(self, like: Option<&str>, session: &Session) -> Result<Exit, Error> {
        let mut options = Options::default();
        options.release = like.map(str::to_owned);
        options.settings = self.settings;
        options.setting_sources = self.setting_sources;
        options.managed_settings = self.managed_settings;
        options.remote_settings = self.remote_settings;
        options.run_helpers = self.run_helpers;
        options.run_hooks = self.run_hooks;
        let claude = Claude::on(&session.host, options)?;
        super::note_nearest(&claude, session);
        match self.verb {
            Verb::Common(verb) => verb.run(&claude, session),
            Verb::Can(can) => can.run(&claude, session),
            Verb::Hooks(hooks) => hooks.run(&claude, session),
            Verb::Policy => policy::run(&claude, session),
            Verb::Mcp(mcp) => mcp.run(&claude, session),
        }
    }
}
