//! The verbs that every app has, one module each.

mod check;
mod diff;
mod dry_run;
mod edit;
pub(crate) mod explain;
mod get;
mod reference;
mod report;
mod show;
mod sources;
mod test;
mod watch;

use clap::Subcommand;
use config_core::Error;
use config_sources::Edit;
use config_tool::Tool;

use crate::exit::Exit;
use crate::session::Session;

#[derive(Subcommand, Clone)]
#[command(defer = true)]
pub(crate) enum Verb {
    /// The effective settings, each with its origin
    Show(show::Show),
    /// One bare value as it is obeyed, for scripts
    Get(get::Get),
    /// A key's value, every candidate for it, and what became of each
    Explain(explain::Explain),
    /// Every place looked at, used or not, and why
    Sources,
    /// Every problem, with its cost and how to fix it
    Check(check::Check),
    /// Whether the settings meet the expectations in a file
    Test(test::Test),
    /// Set a key in one layer's file; every other byte stays
    Set(edit::Assignment),
    /// Remove a key from one layer's file
    Unset(edit::Place),
    /// Add items to a list in one layer's file
    Add(edit::Items),
    /// Remove items from a list in one layer's file
    Remove(edit::Items),
    /// Move a key, or an item of a list, from one layer's file to another's
    Move(edit::Move),
    /// Take back the last edit, unless the file has changed since
    Undo(edit::Undo),
    /// What differs from a git revision, a folder, a release or a profile, and what loosens
    Diff(diff::Diff),
    /// One HTML page: the problems, the policy, and each key in each layer
    Report(report::Report),
    /// Follow changes as they are saved
    Watch(watch::Watch),
    /// A language server for editors, on standard input and output
    Lsp(crate::lsp::Lsp),
    /// The JSON Schema of the app's settings, for editors
    Schema,
    /// A settings file with every key, its description and its default, commented out
    Template(reference::Template),
    /// Each variable that sets a key, with its default and description
    Variables,
}

impl Verb {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        session.declare_secrets(tool);
        match self {
            Self::Show(show) => show.run(tool, session),
            Self::Get(get) => get.run(tool, session),
            Self::Explain(explain) => explain.run(tool, session),
            Self::Sources => sources::run(tool, session),
            Self::Check(check) => check.run(tool, session),
            Self::Test(test) => test.run(tool, session),
            Self::Set(assignment) => assignment.run(tool, session),
            Self::Unset(place) => place.unset(tool, session),
            Self::Add(items) => items.run(Edit::Add, tool, session),
            Self::Remove(items) => items.run(Edit::Remove, tool, session),
            Self::Move(movement) => movement.run(tool, session),
            Self::Undo(undo) => undo.run(tool, session),
            Self::Diff(diff) => diff.run(tool, session),
            Self::Report(report) => report.run(tool, session),
            Self::Watch(watch) => watch.run(tool, session),
            Self::Lsp(lsp) => lsp.run(&[tool], session),
            Self::Schema => reference::schema(tool, session),
            Self::Template(template) => template.run(tool, session),
            Self::Variables => reference::variables(tool, session),
        }
    }
}
