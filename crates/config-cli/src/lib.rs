//! The verbs `show`, `explain`, `check`, `set`, `diff`, `watch` and the rest, for any program's settings.
//!
//! ```no_run
//! use clap::Parser;
//! use config_sources::{App, File};
//!
//! #[derive(Parser)]
//! enum Command {
//!     Config(config_cli::Config),
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let app = App::new("acme").layer("user", File::new("~/.acme.toml"));
//!     let Command::Config(config) = Command::parse();
//!     config.run(&app)
//! }
//! ```
//!
//! Each verb parses its arguments, calls the library once and renders the answer, as text or as JSON
//! with the same facts. The default feature, `strata`, adds that command and its built-in apps.
#![cfg_attr(not(feature = "strata"), allow(dead_code))]

#[macro_use]
mod lang;

pub mod codes;
mod exit;
mod lsp;
mod options;
mod render;
mod session;
#[cfg(feature = "strata")]
pub mod strata;
mod verbs;

use std::process::ExitCode;

use config_tool::Tool;
use config_tool::report::Reporter;

pub use options::HostOptions;

/// Every common verb and its options, as one subcommand of your program.
#[derive(clap::Args, Clone)]
#[command(about = "Show, explain, check and edit the settings", long_about = None)]
pub struct Config {
    #[command(subcommand)]
    verb: verbs::Verb,
    // Boxed, or clippy finds the variant too large in each program that holds one.
    #[command(flatten, next_help_heading = "Options of every verb")]
    options: Box<options::Options>,
}

impl Config {
    /// Runs the verb on `tool`, such as an [`App`](config_sources::App), and prints the answer or the
    /// error. Hints say `NAME config explain KEY`, with the app's name.
    pub fn run(self, tool: &dyn Tool) -> ExitCode {
        self.run_as(&format!("{} config", tool.app().name()), tool)
    }

    /// As [`run`](Self::run), where people type another `command` before a verb, such as `acmed settings`.
    pub fn run_as(self, command: &str, tool: &dyn Tool) -> ExitCode {
        let name = command.split(' ').next().unwrap_or_default();
        let reporter = Reporter::new(name, None, &format!("{command} "))
            .with_codes(&[config_watch::codes::ALL, codes::ALL]);
        session::run(*self.options, reporter, None, |session| self.verb.run(tool, session))
    }
}

/// Shows no argument, since one may be a secret that is being set.
impl std::fmt::Debug for Config {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Config").finish_non_exhaustive()
    }
}
