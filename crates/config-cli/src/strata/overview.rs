//! Bare `strata`: each app that is set up here, what each of its layers contributes, and its problems.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use config_core::{Diagnostic, Error, Layer, Severity, Snapshot, Status, Value, map, printable};
use config_tool::{Basis, Tool, report};

use super::apps;
use crate::exit::Exit;
use crate::lang;
use crate::render::style::{self, FAINT, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{LONGEST, Table, shorten};
use crate::session::Session;

/// More problems of one app than this would not leave the others on the screen.
const MOST_PROBLEMS: usize = 3;

/// What one app has here.
struct Found {
    tool: Box<dyn Tool>,
    snapshot: Option<Snapshot>,
    /// Errors and warnings, worst first.
    problems: Vec<Diagnostic>,
}

/// What one layer gives to the effective settings.
#[derive(Clone, Default)]
struct Share<'a> {
    values: usize,
    keys: Vec<&'a str>,
}

pub(crate) fn run(like: Option<&str>, session: &Session) -> Result<Exit, Error> {
    let all = Vec::from_iter(
        apps::all(like, session)?.into_iter().map(|tool| Found::look(tool, session)),
    );
    if session.options.json {
        session.console.json(
            &map! { "apps" => all.iter().map(|found| found.to_json(session)).collect::<Value>() },
        );
        return Ok(Exit::Done);
    }
    let (present, missing): (Vec<_>, Vec<_>) = all.iter().partition(|found| found.is_present());
    let mut blocks: Vec<_> = present.iter().map(|found| found.to_text(session)).collect();
    if present.is_empty() {
        let mut table = Table::indented(2);
        for found in missing {
            let mut title = Some(style::title(&*found.tool));
            for file in found.sources().filter_map(Layer::file) {
                table.row([
                    (title.take().unwrap_or_default(), LAYER),
                    (session.host.abbreviate(file), PLAIN),
                ]);
            }
        }
        blocks.push(format!(
            "{}\n{}",
            paint(
                STRONG,
                t!("overview.nothing", "no settings found; these places were looked at:")
            ),
            table.render()
        ));
        blocks.push(
            t!("overview.own_app", "`strata app MANIFEST show` reads an app of your own") + "\n",
        );
    } else {
        let names: Vec<_> = missing.iter().map(|found| found.tool.app().name()).collect();
        let absent = (!names.is_empty()).then(|| {
            t!("overview.missing", "nothing found for {apps}", apps = names.join(", ")) + "\n"
        });
        let next = t!(
            "overview.next",
            "layers are listed lowest first; `strata APP explain KEY` says why a setting has its value"
        );
        blocks.push(paint(FAINT, absent.unwrap_or_default() + &next) + "\n");
    }
    session.console.out(&blocks.join("\n"));
    Ok(Exit::Done)
}

impl Found {
    fn look(tool: Box<dyn Tool>, session: &Session) -> Self {
        let (snapshot, mut problems) = match tool.load(&session.host) {
            Ok(snapshot) => (Some(snapshot), Vec::new()),
            Err(error) => (None, vec![error.diagnostic().clone()]),
        };
        if let Ok(report) = config_tool::check::Report::of(&*tool, &session.host) {
            problems = report.findings.into_iter().map(|finding| finding.diagnostic).collect();
        }
        problems.retain(|problem| problem.severity > Severity::Note);
        problems.sort_by_key(|problem| std::cmp::Reverse((problem.severity, problem.cost)));
        Self { tool, snapshot, problems }
    }

    fn sources(&self) -> impl Iterator<Item = &Layer> {
        self.snapshot.iter().flat_map(Snapshot::sources)
    }

    /// Built-in defaults and stray variables do not show that an app is in use; a file, a policy or
    /// an install does.
    fn is_present(&self) -> bool {
        let is_evidence = |layer: &Layer| {
            layer.status() != Status::Absent && (layer.file().is_some() || layer.tier().is_some())
        };
        self.snapshot.is_none()
            || matches!(self.tool.basis(), Basis::Installed(_))
            || self.sources().any(is_evidence)
    }

    /// The nearest folder above whose project file is not read here, though it would be there.
    fn project_above(&self, session: &Session) -> Option<PathBuf> {
        let host = &session.host;
        let is_read = |file: &Path| {
            self.sources().any(|it| it.file() == Some(file) && it.status() != Status::Skipped)
        };
        let is_missed = |folder: &&Path| {
            let target = self.tool.app().target(&host.clone().with_cwd(folder), "project");
            target.is_ok_and(|it| {
                it.path.starts_with(folder) && host.exists(&it.path) && !is_read(&it.path)
            })
        };
        let above = host.cwd().ancestors().take_while(|folder| !host.is_home(folder));
        above.skip(1).find(is_missed).map(Path::to_owned)
    }

    /// Each source with its share, lowest first.
    fn shares(&self) -> Vec<(&Layer, Share<'_>)> {
        let mut shares: Vec<_> = self.sources().map(|layer| (layer, Share::default())).collect();
        let Some(snapshot) = &self.snapshot else { return shares };
        for (key, settings) in snapshot.effective().entries() {
            settings.walk(|_, node| {
                let holder = snapshot.layer_of(node.origin()).filter(|_| node.is_leaf());
                let share = holder.and_then(|holder| {
                    shares.iter_mut().find(|(layer, _)| std::ptr::eq(*layer, holder))
                });
                if let Some((_, share)) = share {
                    share.values += 1;
                    if share.keys.last() != Some(&key) {
                        share.keys.push(key);
                    }
                }
            });
        }
        shares
    }

    fn to_json(&self, session: &Session) -> Value {
        let layer = |(layer, share): &(&Layer, Share<'_>)| {
            map! {
                "name" => layer.name(),
                "tier" => layer.tier(),
                "status" => layer.status().as_str(),
                "file" => report::file(layer.file()),
                "reason" => layer.reason(),
                "values" => share.values,
                "keys" => share.keys.iter().copied().collect::<Value>(),
            }
        };
        let found = map! {
            "name" => self.tool.app().name(),
            "found" => self.is_present(),
            "sources" => self.shares().iter().map(layer).collect::<Value>(),
            "diagnostics" => session.reporter.diagnostics(&self.problems),
        };
        report::with(found, session.release_json(&*self.tool))
    }

    fn to_text(&self, session: &Session) -> String {
        let mut shares = self.shares();
        shares.retain(|(layer, share)| {
            layer.status() != Status::Absent
                && (layer.file().is_some() || layer.tier().is_some() || share.values > 0)
        });
        let mut table = Table::indented(2).cutting(3);
        for (position, (layer, share)) in shares.iter().enumerate() {
            let branch = if position + 1 == shares.len() { "└" } else { "├" };
            let gives = match (layer.status(), share.values) {
                (Status::Loaded, 0) => {
                    (t!("overview.overridden", "all overridden"), style::DOUBTFUL)
                }
                (Status::Loaded, 1) => (t!("overview.one_value", "1 value"), style::GOOD),
                (Status::Loaded, count) => {
                    (t!("overview.values", "{count} values", count), style::GOOD)
                }
                (status, _) => style::status(status),
            };
            let detail = match layer.status() {
                Status::Loaded => shorten(share.keys[..share.keys.len().min(20)].join(", "), 60),
                Status::Invalid => String::new(),
                _ => layer.reason().map(lang::sentence).unwrap_or_default(),
            };
            table.row([
                (format!("{branch} {}", style::layer_name(layer.name(), layer.tier())), LAYER),
                (session.source(layer), PLAIN),
                gives,
                (shorten(detail, LONGEST), FAINT),
            ]);
        }
        let mut text =
            format!("{}\n{}", paint(STRONG, printable(&style::title(&*self.tool))), table.render());
        for line in session.release_lines(&*self.tool) {
            writeln!(text, "  {}", paint(FAINT, line)).expect("a String grows");
        }
        if let Some(folder) = self.project_above(session) {
            let line = t!(
                "overview.subfolder",
                "this is a subfolder, so the project's settings are skipped; start in {folder}",
                folder = session.host.abbreviate(&folder)
            );
            writeln!(text, "  {}", paint(style::DOUBTFUL, printable(&line)))
                .expect("a String grows");
        }
        for problem in self.problems.iter().take(MOST_PROBLEMS) {
            let (severity, colour) = style::severity(problem.severity);
            let place = session.site(problem);
            let key = (!problem.path.is_empty()).then(|| shorten(problem.path.to_string(), 60));
            let parts: Vec<_> =
                [place, key, Some(printable(&lang::sentence(&problem.message)).into_owned())]
                    .into_iter()
                    .flatten()
                    .collect();
            writeln!(text, "  {}: {}", paint(colour, severity), parts.join(": "))
                .expect("a String grows");
        }
        let app = self.tool.app().name();
        let verdict = match self.problems.len() {
            0 => t!("overview.sound", "no problems"),
            1..=MOST_PROBLEMS => {
                t!("overview.check", "`strata {app} check` says what to do", app)
            }
            count => t!(
                "overview.more",
                "and {count} more; `strata {app} check` lists them all",
                count = count - MOST_PROBLEMS,
                app
            ),
        };
        format!("{text}  {}\n", paint(FAINT, verdict))
    }
}
