//! All of an app's settings on one HTML page, which needs no server, network or script.

mod grid;
mod sections;

use config_sources::message::{Message, printable};
use config_sources::secrets::Secrets;
use config_sources::tree::Location;
use config_sources::{Error, Host, KeyPath, Snapshot, Value};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Reporter;
use crate::Tool;
use crate::check::{self, Report};
use crate::diff::{self, Baseline, Comparison};
use grid::Grid;

/// Whatever a value holds, the page can load nothing and send nothing.
const CONTENT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A longer value is cut, and shown whole on a click.
const SHORT_VALUE: usize = 160;

/// What goes on a [page](Reporter::page) besides the settings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageOptions {
    /// What to compare the settings with.
    pub baseline: Option<Baseline>,
    /// Whether secrets are shown.
    pub reveal: bool,
}

struct Page<'a> {
    reporter: &'a Reporter,
    host: &'a Host,
    secrets: Secrets,
}

impl Reporter {
    /// The page of `report`: the problems, what changed, the policy, and each key in each layer.
    /// Settings that keep the program from starting give a page too.
    pub fn page(
        &self,
        tool: &dyn Tool,
        host: &Host,
        options: &PageOptions,
    ) -> Result<String, Error> {
        let host = &host.clone().masking_variables();
        let report = Report::of(tool, host)?;
        let snapshot = check::load(tool, host).ok().map(|(snapshot, _)| snapshot);
        let comparison =
            options.baseline.as_ref().map(|it| diff::against(tool, host, it)).transpose()?;
        let secrets = if options.reveal { Secrets::none() } else { report.secrets.clone() };
        let grid = snapshot
            .as_ref()
            .map(|it| Grid::new(tool, it, &report, host, options.reveal))
            .transpose()?;
        let page = Page { reporter: self, host, secrets };
        let title = tool.release().map_or_else(
            || tool.app().name().to_owned(),
            |release| format!("{} {release}", tool.app().name()),
        );
        let body = html! {
            (page.header(&title, &report, grid.as_ref(), comparison.as_ref(), options.reveal))
            main {
                (page.problems(&report))
                @if let Some(comparison) = &comparison { (page.changes(comparison)) }
                @if let Some((snapshot, grid)) = snapshot.as_ref().zip(grid.as_ref()) {
                    (page.policy(snapshot))
                    (page.settings(grid))
                    (page.sources(snapshot))
                }
            }
        };
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                    title { "Settings of " (printable(&title)) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { (body) script { (PreEscaped(include_str!("page.js"))) } }
            }
        };
        Ok(document.into_string() + "\n")
    }
}

impl Page<'_> {
    fn header(
        &self,
        title: &str,
        report: &Report,
        grid: Option<&Grid>,
        comparison: Option<&Comparison>,
        reveal: bool,
    ) -> Markup {
        let [errors, warnings, _] = report.counts();
        let looser =
            comparison.map(|it| it.changes.iter().filter(|it| it.detail.loosens.is_some()).count());
        let figure = |number: usize, one: &str, many: &str, tone: &str, section: &str| {
            html! {
                a href={ "#" (section) } class=[(number > 0 && !tone.is_empty()).then_some(tone)] {
                    b { (number) } " " (if number == 1 { one } else { many })
                }
            }
        };
        html! {
            header {
                h1 { "Settings of " (printable(title)) }
                p {
                    "As seen from " code { (printable(&self.host.cwd().file_name().unwrap_or_default().to_string_lossy())) } ". "
                    @if reveal { strong.error { "Secrets are shown." } } @else { "Secrets are masked." }
                }
                nav aria-label="Summary" {
                    (figure(errors, "error", "errors", "error", "problems"))
                    (figure(warnings, "warning", "warnings", "warning", "problems"))
                    @if let Some(looser) = looser {
                        (figure(looser, "change loosens", "changes loosen", "error", "changes"))
                    }
                    @if let Some(grid) = grid {
                        (figure(grid.rows.len(), "key", "keys", "", "settings"))
                        (figure(grid.lost(), "value has no effect", "values have no effect", "", "settings"))
                    }
                }
            }
        }
    }

    fn sentence(&self, message: &Message) -> Markup {
        let text = self.reporter.english(message);
        let text = printable(&text);
        html! {
            @for (position, piece) in text.split('`').enumerate() {
                @if position % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        }
    }

    fn place(&self, location: &Location) -> String {
        let name = location
            .file()
            .map_or_else(|| location.document().to_string(), |file| self.host.abbreviate(file));
        let line = location.position().map(|(line, _)| format!(":{line}"));
        printable(&name).into_owned() + &line.unwrap_or_default()
    }

    /// A place and, if it has one, its masked line.
    fn source_line(&self, location: &Location) -> Markup {
        html! {
            cite { (self.place(location)) }
            @if let Some(line) = location.snippet(&self.secrets) {
                pre { (line.before.trim_start()) (line.after) }
            }
        }
    }

    fn origin(&self, snapshot: &Snapshot, value: &Value) -> Markup {
        html! { @if let Some(location) = snapshot.locate(value.origin()) { cite { (self.place(&location)) } } }
    }
}

/// A value on one line and, if that had to be cut, its whole text.
fn shown(value: &Value) -> (String, Option<String>) {
    let whole = printable(&value.to_json()).into_owned();
    match whole.char_indices().nth(SHORT_VALUE) {
        Some((end, _)) => (format!("{}…", &whole[..end]), Some(whole)),
        None => (whole, None),
    }
}

fn key_text(key: &KeyPath) -> String {
    printable(&key.to_string()).into_owned()
}
