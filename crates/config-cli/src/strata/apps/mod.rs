//! One module an app: its options, and the verbs that only it has.

mod claude;
mod fleet;
mod flowcast;
pub(super) mod hermes;
pub(super) mod manifest;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use config_core::{Diagnostic, Error, Secrets};
use config_tool::Tool;

use crate::codes;
use crate::exit::Exit;
use crate::session::Session;

/// An app that the command knows by name.
pub(super) struct BuiltIn {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    /// What `--like` chooses from, oldest first.
    pub(super) releases: &'static [&'static str],
    /// Adds its options and verbs to its subcommand.
    pub(super) define: fn(Command) -> Command,
    /// Runs the verb that was asked for, at a release.
    pub(super) run: fn(&ArgMatches, Option<&str>, &Session) -> Result<Exit, Error>,
    /// The app as it is started without options.
    pub(super) plain: fn() -> Result<Box<dyn Tool>, Error>,
}

pub(super) const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "claude",
        about: "Claude Code's settings",
        releases: config_apps::claude::RELEASES,
        define: claude::Arguments::augment_args,
        run: |matches, like, session| parsed::<claude::Arguments>(matches).run(like, session),
        plain: || Ok(Box::new(config_apps::claude::Claude::new(Default::default())?)),
    },
    BuiltIn {
        name: "hermes",
        about: "Hermes Agent's settings, keys and profiles",
        releases: config_apps::hermes::RELEASES,
        define: hermes::Arguments::augment_args,
        run: |matches, like, session| parsed::<hermes::Arguments>(matches).run(like, session),
        plain: || Ok(Box::new(config_apps::hermes::Hermes::new(Default::default())?)),
    },
    BuiltIn {
        name: "flowcast",
        about: "flowcast's providers and agents",
        releases: &[],
        define: flowcast::Arguments::augment_args,
        run: |matches, _, session| parsed::<flowcast::Arguments>(matches).run(session),
        plain: || Ok(Box::new(config_apps::flowcast::Flowcast::new(Default::default()))),
    },
];

pub(super) fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).unwrap_or_else(|usage| usage.exit())
}

/// The release of `app` that `--like` or `STRATA_<APP>_LIKE` chooses among `known`, oldest first.
/// If that is not the very version asked for, standard error says so.
pub(super) fn release(
    app: &str,
    known: &[&'static str],
    like: Option<&str>,
    session: &Session,
) -> Result<Option<&'static str>, Error> {
    let variable = || session.host.var(&format!("STRATA_{}_LIKE", app.to_uppercase()));
    let asked = like.or_else(|| variable().filter(|_| !known.is_empty())).map(str::trim);
    let Some(asked) = asked.filter(|asked| !asked.is_empty()) else { return Ok(None) };
    let release = config_tool::nearest_release(known, asked)?;
    // A program's `--version` may put a `v` before the number, and its name after it.
    let number = asked.split(' ').next().unwrap_or(asked).trim_start_matches(['v', 'V']);
    if release.trim_end_matches(".0") != number.trim_end_matches(".0") {
        let message = t!(
            "release.nearest",
            "following {app} {release}, the nearest known release to {asked}",
            app,
            release,
            asked,
        );
        session.report(&Diagnostic::note(codes::NEAREST_RELEASE, message), &Secrets::none());
    }
    Ok(Some(release))
}
