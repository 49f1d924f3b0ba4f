//! `hermes migrate`.

use clap::Args;
use config_apps::hermes::{Hermes, Migrated};
use config_core::{Error, KeyPath, Secrets, Value, map};
use config_tool::report;

use crate::exit::Exit;
use crate::render::style::{BAD, FAINT, GOOD, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief, shorten};
use crate::session::Session;

#[derive(Args)]
pub(super) struct Migrate {
    /// The version to reach; by default 33 for Hermes 0.19, and else 23
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// A change to either file, with its secrets masked.
struct Row {
    version: u32,
    layer: &'static str,
    path: KeyPath,
    before: Option<Value>,
    after: Option<Value>,
}

impl Migrate {
    pub(super) fn run(self, hermes: &Hermes, session: &Session) -> Result<Exit, Error> {
        let migrated = hermes.migrate(session.transaction(hermes, self.dry_run), self.to)?;
        let secrets = session.secrets(None);
        let rows = rows(&migrated, &secrets);
        if session.options.json {
            let files = session.written_json(&migrated.written, self.dry_run, &secrets);
            let change = |row: &Row| {
                map! {
                    "version" => row.version,
                    "layer" => row.layer,
                    "path" => row.path.to_value(),
                    "before" => row.before.as_ref(),
                    "after" => row.after.as_ref(),
                }
            };
            let new = migrated.new_variables.iter().map(|variable| variable.name);
            let migration = map! {
                "from" => migrated.from,
                "to" => migrated.to,
                "changes" => rows.iter().map(change).collect::<Value>(),
                "new_vars" => new.collect::<Value>(),
            };
            session.console.json(&report::with(files, migration));
            session.report_all(&migrated.written.diagnostics, &secrets);
            return Ok(Exit::Done);
        }
        let (from, to) = (migrated.from, migrated.to);
        let summary = if from == to {
            t!(
                "migrate.current",
                "nothing to migrate: the settings are at version {version}",
                version = to
            )
        } else {
            t!("migrate.done", "migrated from version {from} to {to}", from, to)
        };
        session.report_written(&migrated.written, self.dry_run, &summary);
        if !self.dry_run {
            session.answer("", &(changes(&rows) + &offer(&migrated)));
        } else if !session.options.quiet {
            // The output of a dry run is a patch, and nothing else.
            session.console.err(&offer(&migrated));
        }
        Ok(Exit::Done)
    }
}

fn rows(migrated: &Migrated, secrets: &Secrets) -> Vec<Row> {
    let settings = migrated.changes.iter().map(|change| {
        let [before, after] = report::masked(change, secrets);
        Row { version: change.detail, layer: "user", path: change.path.clone(), before, after }
    });
    let variables = migrated.blanked.iter().map(|&(version, name)| Row {
        version,
        layer: "dotenv",
        path: KeyPath::dotted(name),
        before: Some(config_core::MASK.into()),
        after: Some("".into()),
    });
    let mut rows: Vec<_> = variables.chain(settings).collect();
    rows.sort_by_key(|row| row.version);
    rows
}

fn changes(rows: &[Row]) -> String {
    let mut table = Table::indented(2);
    for row in rows {
        let effect = match (&row.before, &row.after) {
            (Some(before), Some(after)) => (format!("{} → {}", brief(before), brief(after)), PLAIN),
            (_, Some(after)) => (format!("+ {}", brief(after)), GOOD),
            (before, None) => {
                (format!("- {}", before.as_ref().map(brief).unwrap_or_default()), BAD)
            }
        };
        table.row([
            (row.version.to_string(), FAINT),
            (shorten(row.path.to_string(), 100), STRONG),
            effect,
        ]);
    }
    section(&t!("migrate.steps", "changes, by version:"), &table)
}

fn offer(migrated: &Migrated) -> String {
    let mut table = Table::indented(2);
    for variable in &migrated.new_variables {
        table.row([
            (variable.name.to_owned(), STRONG),
            (variable.url.unwrap_or_default().to_owned(), FAINT),
        ]);
    }
    section(
        &t!("migrate.offer", "new optional variables; `strata hermes env set NAME` saves one:"),
        &table,
    )
}

fn section(heading: &str, table: &Table) -> String {
    let lines = table.render();
    if lines.is_empty() { lines } else { format!("\n{}\n{lines}", paint(STRONG, heading)) }
}
