//! The verbs that every app has, one module each.

mod explain;
mod get;
mod show;
mod sources;

use clap::Subcommand;
use config_apps::Tool;
use config_core::Error;

use crate::session::{Exit, Session};

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// The effective settings, each with its origin
    Show(show::Show),
    /// One bare value, for scripts
    Get(get::Get),
    /// A key's value, every candidate for it, and what became of each
    Explain(explain::Explain),
    /// Every place looked at, used or not, and why
    Sources,
}

impl Verb {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        if tool.release().is_none() && session.options.like.is_some() {
            session.release(tool.app().name(), &[])?;
        }
        match self {
            Self::Show(show) => show.run(tool, session),
            Self::Get(get) => get.run(tool, session),
            Self::Explain(explain) => explain.run(tool, session),
            Self::Sources => sources::run(tool, session),
        }
    }
}
