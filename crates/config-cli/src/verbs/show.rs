//! `show`.

use std::collections::HashSet;

use clap::Args;
use config_core::{Error, ErrorKind, KeyPath, Layer, Map, Outcome, Snapshot, Value, map};
use config_tool::Tool;

use crate::codes;
use crate::exit::Exit;
use crate::render::json;
use crate::render::style::{self, FAINT, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief, shorten};
use crate::session::Session;

/// Below this many levels, the text shows a subtree as one value.
const LEVELS_SHOWN: usize = 16;
/// The layer of an app's own values.
const DEFAULTS: &str = "defaults";
/// More defaults than this would bury what is set.
const MOST_DEFAULTS: usize = 40;

/// Each origin repeats its whole path, so without this bound on the steps below those levels, a
/// deep file's origins would take quadratic space.
const MAX_DEEP_STEPS: usize = 1_000_000;

#[derive(Args)]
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
        let remarks = tool.remarks(&snapshot, &session.host, &key);
        let secrets = session.secrets(Some(&snapshot));
        let Some(shown) = secrets.mask_at(snapshot.effective(), &key) else {
            session.report_about(&snapshot, &key, &remarks);
            return Err(snapshot.not_set(&key));
        };
        let facts = secrets.mask(&[], &tool.facts(&snapshot, &session.host).into());
        let untrusted = untrusted(&snapshot, &key, &shown);
        if session.options.json {
            let mut report = Map::from_iter([
                ("effective", shown.clone()),
                ("sources", json::sources(&snapshot, &secrets)),
                ("diagnostics", json::diagnostics(snapshot.diagnostics().chain(&remarks))),
                ("untrusted", untrusted.iter().map(KeyPath::to_value).collect()),
                ("applied", Value::null()),
            ]);
            report.extend(facts.entries());
            if self.origins {
                report.insert("origins", origins(&snapshot, &key, &shown)?);
            }
            session.console.json(&report.into());
        } else if key.is_empty() && shown.is_leaf() {
            session.console.err(
                &(t!("show.nothing", "nothing is set; `sources` lists the places looked at")
                    + "\n"),
            );
        } else {
            let fold = key.is_empty() && !self.defaults;
            session.console.out(&settings(session, &snapshot, &key, &shown, &untrusted, fold));
            session.console.out(&if key.is_empty() { footer(&facts) } else { String::new() });
        }
        session.report_about(&snapshot, &key, &remarks);
        Ok(Exit::Done)
    }
}

fn origins(snapshot: &Snapshot, key: &KeyPath, shown: &Value) -> Result<Value, Error> {
    let mut deep_steps = 0;
    shown.walk(|path, node| {
        deep_steps += usize::from(node.is_leaf()) * path.len().saturating_sub(LEVELS_SHOWN);
    });
    if deep_steps > MAX_DEEP_STEPS {
        let message = "too many values are nested too deeply to give the path of each";
        let error = Error::new(ErrorKind::Refused, codes::TOO_LARGE, message);
        return Err(error.with_help("name a key, or leave out --origins"));
    }
    let mut origins = Vec::new();
    shown.descend(key.clone(), |path, node| {
        if node.is_leaf() && !path.is_empty() {
            let layer = snapshot.layer_of(node.origin()).map(Layer::name);
            let entry = map! { "path" => path.to_value(), "layer" => layer };
            origins.push(json::located(entry, snapshot.locate(node.origin()).as_ref()));
        }
        true
    });
    Ok(origins.into())
}

/// The keys of the values that the trust rules leave out.
fn untrusted(snapshot: &Snapshot, key: &KeyPath, shown: &Value) -> Vec<KeyPath> {
    let mut keys = Vec::new();
    if snapshot.obeyed().at(key) != snapshot.effective().at(key) {
        let mut obeyed = HashSet::new();
        snapshot.obeyed().walk(|_, node| obeyed.extend([node.origin()]));
        shown.descend(key.clone(), |path, node| {
            let is_lost = !node.is_container() && !obeyed.contains(&node.origin());
            keys.extend(is_lost.then(|| path.clone()));
            path.len() < key.len() + LEVELS_SHOWN
        });
    }
    keys
}

/// With `fold`, a long list of defaults is only counted.
fn settings(
    session: &Session,
    snapshot: &Snapshot,
    key: &KeyPath,
    shown: &Value,
    untrusted: &[KeyPath],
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
    let (mut table, mut defaults) = (Table::default(), 0);
    if fold && snapshot.sources().any(|layer| layer.name() == DEFAULTS) {
        each_row(&mut |_, _, layer| defaults += usize::from(layer == DEFAULTS));
    }
    let mut untrusted = untrusted.iter().peekable();
    let folded = defaults > MOST_DEFAULTS;
    each_row(&mut |path, node, layer| {
        let is_untrusted = untrusted.next_if_eq(&path).is_some();
        if is_untrusted || !(folded && layer == DEFAULTS) {
            let place = snapshot.locate(node.origin()).map(|at| session.place(&at));
            table.row([
                (shorten(path.to_string(), 120), STRONG),
                (brief(node), PLAIN),
                (layer.to_owned(), LAYER),
                (place.unwrap_or_default(), FAINT),
                match is_untrusted {
                    true => style::outcome(Outcome::Untrusted),
                    false => (String::new(), PLAIN),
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
