//! `show`.

use clap::Args;
use config_core::{Error, KeyPath, Layer, Message, Outcome, Snapshot, Value};
use config_tool::report::{self, LEVELS_SHOWN};
use config_tool::{Tool, Topic};

use crate::exit::Exit;
use crate::render::style::{self, FAINT, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief, shorten};
use crate::session::Session;

/// The layer of an app's own values.
const DEFAULTS: &str = "defaults";
/// More defaults than this would bury what is set.
const MOST_DEFAULTS: usize = 40;

#[derive(Args, Clone)]
pub(crate) struct Show {
    /// Only what is under this key
    key: Option<String>,
    /// With --json, add the file, line and column of every value
    #[arg(long)]
    origins: bool,
    /// List the defaults too, however many there are
    #[arg(long)]
    defaults: bool,
}

impl Show {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let key: KeyPath = self.key.unwrap_or_default().parse()?;
        let snapshot = tool.load(&session.host)?;
        let key = snapshot.rules().canonical(&key);
        let remarks = tool.remarks(&snapshot, &session.host, Topic::Value(&key));
        let secrets = session.secrets(Some(&snapshot));
        let Some(shown) = secrets.mask_at(snapshot.effective(), &key) else {
            session.report_about(&snapshot, &key, &remarks);
            return Err(snapshot.not_set(&key));
        };
        let facts = secrets.mask(&[], &tool.facts(&snapshot, &session.host).into());
        if session.options.json {
            let settings = session.reporter.settings(&snapshot, &key, &remarks, &secrets);
            let mut report = report::with(settings, facts);
            if self.origins {
                report.set(&["origins".into()], report::origins(&snapshot, &key, &shown)?);
            }
            session.console.json(&report);
        } else if key.is_empty() && shown.is_leaf() {
            session.remark(&t!(
                "show.nothing",
                "nothing is set; `{sources}` lists the places looked at",
                sources = Message::command("sources")
            ));
        } else {
            let fold = key.is_empty() && !self.defaults;
            let footer = if key.is_empty() { footer(&facts) } else { String::new() };
            session.answer(&settings(session, &snapshot, &key, &shown, fold), &footer);
        }
        session.report_about(&snapshot, &key, &remarks);
        Ok(Exit::Done)
    }
}

/// With `fold`, a long list of defaults is only counted.
fn settings(
    session: &Session,
    snapshot: &Snapshot,
    key: &KeyPath,
    shown: &Value,
    fold: bool,
) -> String {
    let each_row = |visit: &mut dyn FnMut(&KeyPath, &Value, &str)| {
        shown.descend(key.clone(), |path, node| {
            let is_row = node.is_leaf() || path.len() >= key.len() + LEVELS_SHOWN;
            if is_row {
                visit(path, node, snapshot.layer_of(node.origin()).map_or("", Layer::name));
            }
            !is_row
        });
    };
    let (mut table, mut defaults) = (Table::default().cutting(1), 0);
    if fold && snapshot.sources().any(|layer| layer.name() == DEFAULTS) {
        each_row(&mut |_, _, layer| defaults += usize::from(layer == DEFAULTS));
    }
    let mut untrusted = report::untrusted(snapshot, key, shown).into_iter().peekable();
    let folded = defaults > MOST_DEFAULTS;
    each_row(&mut |path, node, layer| {
        table.spill(&session.console);
        let is_untrusted = untrusted.next_if_eq(path).is_some();
        if is_untrusted || !(folded && layer == DEFAULTS) {
            table.row([
                (shorten(path.to_string(), 120), STRONG),
                (brief(node), PLAIN),
                (layer.to_owned(), LAYER),
                (session.origin(snapshot, node), FAINT),
                if is_untrusted {
                    style::outcome(Outcome::Untrusted)
                } else {
                    (String::new(), PLAIN)
                },
            ]);
        }
    });
    let rest = folded.then(|| {
        let line = t!(
            "show.defaults",
            "{count} defaults are left out; --defaults or a KEY shows them",
            count = defaults
        );
        paint(FAINT, line) + "\n"
    });
    table.render() + &rest.unwrap_or_default()
}

/// The app's facts, set off from the settings.
fn footer(facts: &Value) -> String {
    let mut table = Table::default();
    facts.walk(|path, fact| {
        if !fact.is_container() && !fact.is_null() {
            let text = fact.as_str().map_or_else(|| brief(fact), str::to_owned);
            table.row([(format!("{path}:"), FAINT), (text, PLAIN)]);
        }
    });
    let lines = table.render();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}
