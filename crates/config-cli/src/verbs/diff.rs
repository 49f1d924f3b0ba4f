//! `diff`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use config_core::{Error, Secrets, Severity, printable};
use config_sources::tree::Change;
use config_tool::Tool;
use config_tool::diff::{self, Baseline, Comparison, Impact, Side};
use config_tool::report::{masked, masked_key};

use crate::exit::Exit;
use crate::options::real_folder;
use crate::render::style::{BAD, FAINT, GOOD, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief, shorten};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Diff {
    /// Compare with a git revision, or two as A..B or A...B; HEAD unless another option is given
    #[arg(long, value_name = "GIT-REV", group = "baseline")]
    rev: Option<String>,
    /// Compare with the app as started in DIR
    #[arg(long, value_name = "DIR", group = "baseline")]
    dir: Option<PathBuf>,
    /// Show what going from the older of this release and RELEASE to the newer changes
    #[arg(long, value_name = "RELEASE", group = "baseline")]
    against_release: Option<String>,
    /// Compare with another profile, for an app that has them
    #[arg(long, value_name = "PROFILE", group = "baseline")]
    against: Option<String>,
    /// Exit with 1 if anything differs
    #[arg(long)]
    exit_code: bool,
    /// Exit with 1 on these changes
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    /// Write for a pull request
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// A protection is lost, more is allowed, or new code runs
    Loosens,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// What loosens, as annotations for GitHub Actions
    Github,
    /// A table, for a comment or a job's summary
    Markdown,
}

impl Diff {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let baseline = match (self.dir, self.against_release, self.against) {
            (Some(folder), ..) => {
                Baseline::Folder(real_folder("--dir", &session.host.resolve(folder))?)
            }
            (_, Some(release), _) => Baseline::Release(release),
            (.., Some(profile)) => Baseline::Profile(profile),
            _ => Baseline::Revision(self.rev.unwrap_or_else(|| "HEAD".to_owned())),
        };
        let comparison = diff::against(tool, &session.host, &baseline)?;
        let secrets = session.secrets(Some(&comparison.after.snapshot));
        let Session { console, reporter, host, .. } = session;
        let severity = if self.fail_on.is_some() { Severity::Error } else { Severity::Warning };
        match self.format {
            _ if session.options.json => console.json(&reporter.comparison(&comparison, &secrets)),
            Some(Format::Github) => {
                console.out(&reporter.github_changes(&comparison, severity, &secrets, host))
            }
            Some(Format::Markdown) => console.out(&reporter.markdown(&comparison, &secrets)),
            None => print(&comparison, session, &secrets),
        }
        session.report_some(&comparison.problems(), &secrets);
        let fails = |change: &Change<Impact>| {
            self.exit_code || self.fail_on.is_some() && change.detail.loosens.is_some()
        };
        Ok(if comparison.changes.iter().any(fails) { Exit::No } else { Exit::Done })
    }
}

fn print(comparison: &Comparison, session: &Session, secrets: &Secrets) {
    let name = |side: &Side| {
        side.name
            .as_deref()
            .map_or_else(|| t!("diff.now", "now"), |name| printable(name).into_owned())
    };
    let (from, to) = (name(&comparison.before), name(&comparison.after));
    let (loose, other): (Vec<_>, Vec<_>) =
        comparison.changes.iter().partition(|change| change.detail.loosens.is_some());
    let heading = match comparison.changes.len() {
        0 => t!("diff.none", "{from} → {to}: no change", from, to),
        count => t!(
            "diff.heading",
            "{from} → {to}: {count} changed, {loose} looser",
            from,
            to,
            count,
            loose = loose.len()
        ),
    };
    session.console.say(&paint(STRONG, heading));
    for change in loose.into_iter().chain(other).filter(|_| !session.options.quiet) {
        let mut line = paint(STRONG, shorten(masked_key(change, secrets).to_string(), 120));
        if let Some(how) = &change.detail.loosens {
            line += &paint(
                BAD.bold(),
                format_args!("  {}: {}", t!("diff.loosens", "loosens"), printable(how)),
            );
        }
        if change.detail.obeyed_only {
            line += &paint(
                FAINT,
                format_args!(
                    "  ({})",
                    t!("diff.obeyed_only", "written the same, but obeyed differently")
                ),
            );
        }
        session.console.out(&format!("\n{line}\n"));
        session.console.out(&rows(change, comparison, session, secrets).render());
    }
}

/// A list's items that went and came, or else the old value and the new.
fn rows(
    change: &Change<Impact>,
    comparison: &Comparison,
    session: &Session,
    secrets: &Secrets,
) -> Table {
    let mut table = Table::indented(2);
    let items = diff::items(change);
    let positions = items.as_ref().filter(|(gone, came)| gone.len() + came.len() > 0);
    let [before, after] = masked(change, secrets);
    let sides = [
        ("-", BAD, &comparison.before, before, positions.as_ref().map(|both| &both.0)),
        ("+", GOOD, &comparison.after, after, positions.as_ref().map(|both| &both.1)),
    ];
    for (sign, style, side, value, positions) in sides {
        let Some(value) = value else { continue };
        let shown: Vec<_> = positions.map_or_else(
            || vec![&value],
            |positions| positions.iter().map(|&at| &value.items()[at]).collect(),
        );
        for value in shown {
            table.spill(&session.console);
            let layer = side.snapshot.layer_of(value.origin()).map_or("", |layer| layer.name());
            let content = format!("{sign} {}", brief(value));
            table.row([
                (content, style),
                (layer.to_owned(), LAYER),
                (session.origin(&side.snapshot, value), FAINT),
            ]);
        }
    }
    if items.is_some() && positions.is_none() && change.before.is_some() && change.after.is_some() {
        table.note(0, &t!("diff.reordered", "the same items, in another order or number"), PLAIN);
    }
    table
}
