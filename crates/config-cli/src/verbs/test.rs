//! `test`.

use std::path::PathBuf;

use clap::Args;
use config_core::{Error, KeyPath, printable};
use config_sources::Toml;
use config_tool::Tool;
use config_tool::expect::{Judged, Suite};
use config_tool::report::with;

use crate::exit::Exit;
use crate::render::style::{BAD, FAINT, GOOD, STRONG, paint};
use crate::render::table::{LONGEST, shorten};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Test {
    /// A TOML file with an `[[expect]]` table for each expectation
    file: PathBuf,
}

impl Test {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let suite = Suite::read(&session.host, &self.file, &Toml::new())?;
        let host = session.host.clone().as_if_trusted();
        let snapshot = tool.load(&host)?;
        let results = suite.run(tool, &snapshot, &host, &session.secrets(Some(&snapshot)))?;
        let [passed, failed, skipped] = results.counts();
        if session.options.json {
            let release = config_core::map! { "release" => tool.release() };
            session.console.json(&with(results.to_value(), release));
        } else {
            let mut counts = format!("passed: {passed}, failed: {failed}");
            if skipped > 0 {
                counts += &format!(", for other platforms: {skipped}");
            }
            let failures = results.each().filter(|one| !one.verdict.holds);
            let failures: String = failures.map(|one| failure(one, session)).collect();
            let style = if failed == 0 { GOOD } else { BAD };
            session.answer(&(paint(style.bold(), counts) + "\n"), &failures);
        }
        session.report_about(&snapshot, &KeyPath::root(), &[]);
        Ok(if failed == 0 { Exit::Done } else { Exit::No })
    }
}

fn failure(Judged { name, location, verdict, .. }: &Judged, session: &Session) -> String {
    let line = |text: &str| printable(&shorten(text.to_owned(), LONGEST)).into_owned();
    let place = |at| paint(FAINT, printable(&session.place(at)));
    let name = name.as_ref().map(|name| format!("{}: ", line(name))).unwrap_or_default();
    let headline = paint(STRONG, format_args!("{name}expected {}", line(&verdict.expected)));
    let cause = verdict.cause.as_ref().map(|at| format!("  decided by: {}\n", place(at)));
    format!(
        "\n{}: {headline}\n  --> {}\n  found: {}\n{}",
        paint(BAD.bold(), "failed"),
        place(location),
        line(&verdict.found),
        cause.unwrap_or_default()
    )
}
