//! One module an app: its options, and the verbs that only it has.

mod bundled;
mod claude;
mod fleet;
mod flowcast;
mod hermes;
pub(super) mod manifest;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use config_core::{Diagnostic, Error, ErrorKind, Secrets};
use config_sources::Host;
use config_tool::{Basis, Tool};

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
    /// The app as it is started without options, at the release that the machine has.
    pub(super) plain: fn(&Host) -> Result<Box<dyn Tool>, Error>,
}

pub(super) const BUILT_IN: &[BuiltIn] = &[
    BuiltIn {
        name: "claude",
        about: "Claude Code's settings",
        releases: config_apps::claude::RELEASES,
        define: claude::Arguments::augment_args,
        run: |matches, like, session| parsed::<claude::Arguments>(matches).run(like, session),
        plain: |host| Ok(Box::new(config_apps::claude::Claude::on(host, Default::default())?)),
    },
    BuiltIn {
        name: "hermes",
        about: "Hermes Agent's settings, keys and profiles",
        releases: config_apps::hermes::RELEASES,
        define: hermes::Arguments::augment_args,
        run: |matches, like, session| parsed::<hermes::Arguments>(matches).run(like, session),
        plain: |host| Ok(Box::new(config_apps::hermes::Hermes::on(host, Default::default())?)),
    },
    BuiltIn {
        name: "flowcast",
        about: "flowcast's providers and agents",
        releases: &[],
        define: flowcast::Arguments::augment_args,
        run: |matches, _, session| parsed::<flowcast::Arguments>(matches).run(session),
        plain: |_| Ok(Box::new(config_apps::flowcast::Flowcast::new(Default::default()))),
    },
    BuiltIn {
        name: "codex",
        about: "Codex CLI's settings",
        releases: &[],
        define: bundled::Codex::augment_args,
        run: |matches, _, session| parsed::<bundled::Codex>(matches).run(session),
        plain: |host| Ok(Box::new(config_apps::codex::open(host, Default::default())?)),
    },
    BuiltIn {
        name: "gemini",
        about: "Gemini CLI's settings",
        releases: &[],
        define: bundled::Gemini::augment_args,
        run: |matches, _, session| parsed::<bundled::Gemini>(matches).run(session),
        plain: |host| Ok(Box::new(config_apps::gemini::open(host, Default::default())?)),
    },
    BuiltIn {
        name: "cargo",
        about: "Cargo's settings",
        releases: &[],
        define: bundled::Cargo::augment_args,
        run: |matches, _, session| parsed::<bundled::Cargo>(matches).run(session),
        plain: |host| Ok(Box::new(bundled::Cargo::open(host, Default::default())?)),
    },
];

/// Every built-in app as it is started without options. `--like` fits only one, so it is refused.
pub(super) fn all(like: Option<&str>, session: &Session) -> Result<Vec<Box<dyn Tool>>, Error> {
    if like.is_some() {
        let error = Error::new(ErrorKind::Usage, codes::UNKNOWN_RELEASE, "--like needs an app");
        return Err(
            error.with_help("name the app, or set STRATA_CLAUDE_LIKE or STRATA_HERMES_LIKE")
        );
    }
    let mut all = Vec::new();
    for app in BUILT_IN {
        let mut tool = (app.plain)(&session.host)?;
        if let Some(version) = asked(app.name, app.releases, None, session)? {
            tool = tool.at_release(version)?;
        }
        all.push(tool);
    }
    Ok(all)
}

pub(super) fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).unwrap_or_else(|usage| usage.exit())
}

/// The version of `app` that `--like` or `STRATA_<APP>_LIKE` asks for.
pub(super) fn asked<'a>(
    app: &str,
    known: &[&str],
    like: Option<&'a str>,
    session: &'a Session,
) -> Result<Option<&'a str>, Error> {
    let variable = || session.host.var(&format!("STRATA_{}_LIKE", app.to_uppercase()));
    let asked = like.or_else(|| variable().filter(|_| !known.is_empty())).map(str::trim);
    let Some(asked) = asked.filter(|asked| !asked.is_empty()) else { return Ok(None) };
    config_tool::nearest_release(known, asked).map(|_| Some(asked))
}

/// Says on standard error that another known release stands for the version that was asked for.
fn note_nearest(tool: &dyn Tool, session: &Session) {
    let (Basis::Named(asked), Some(release)) = (tool.basis(), tool.release()) else { return };
    // A program's `--version` may put a `v` before the number, and its name after it.
    let number = asked.split(' ').next().unwrap_or(&asked).trim_start_matches(['v', 'V']);
    if number.starts_with(|c: char| c.is_ascii_digit())
        && release.trim_end_matches(".0") != number.trim_end_matches(".0")
        && config_tool::newer_release(tool).is_none()
    {
        let message = t!(
            "release.nearest",
            "following {app} {release}, the nearest known release to {asked}",
            app = tool.app().name(),
            release,
            asked,
        );
        session.report_all(&[Diagnostic::note(codes::NEAREST_RELEASE, message)], &Secrets::none());
    }
}
