//! `strata claude policy`.

use std::collections::HashSet;

use config_apps::claude::{Claude, HelperOutcome, HelperState, PolicyOverview, RemoteState};
use config_core::{Error, KeyPath, Layer, Location, Secrets, Snapshot, Status, Value, map};
use config_tool::Tool;
use config_tool::report;

use crate::exit::Exit;
use crate::lang;
use crate::render::style::{self, BAD, FAINT, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{LONGEST, Table, brief, shorten};
use crate::session::Session;

/// The text lists this many displaced values; the JSON has them all.
const MOST_DISPLACED: usize = 20;

/// One value of a tier, masked.
struct Setting<'a> {
    key: KeyPath,
    value: Value,
    tier: &'a str,
    location: Option<Location>,
}

struct Report<'a> {
    snapshot: &'a Snapshot,
    overview: PolicyOverview<'a>,
    secrets: Secrets,
    displaced: Vec<Setting<'a>>,
    variables: Vec<Setting<'a>>,
}

pub(crate) fn run(claude: &Claude, session: &Session) -> Result<Exit, Error> {
    let snapshot = claude.load(&session.host)?;
    let report = Report::new(&snapshot, claude.policy(&snapshot), session.secrets(Some(&snapshot)));
    if session.options.json {
        session.console.json(&report.json(session));
    } else {
        session.console.out(&report.text(session));
    }
    session.report_about(&snapshot, &KeyPath::root(), &[]);
    Ok(Exit::Done)
}

impl<'a> Report<'a> {
    fn new(snapshot: &'a Snapshot, overview: PolicyOverview<'a>, secrets: Secrets) -> Self {
        let setting = |key: KeyPath, value: &Value| Setting {
            value: value.clone(),
            tier: snapshot.layer_of(value.origin()).and_then(Layer::tier).unwrap_or_default(),
            location: snapshot.locate(value.origin()),
            key,
        };
        let mut in_force = HashSet::new();
        snapshot.obeyed().walk(|_, node| in_force.extend([node.origin()]));
        if let Some(settings) = overview.settings {
            settings.walk(|_, node| in_force.extend([node.origin()]));
        }
        let mut displaced = Vec::new();
        let losers = overview.parts.iter().rev().filter(|part| part.status() == Status::Displaced);
        for settings in losers.filter_map(Layer::value) {
            secrets.mask(&[], settings).descend(KeyPath::root(), |key, node| {
                // The entry that named the helper in force has had its effect.
                if overview.helper.is_some()
                    && key.first().is_some_and(|name| name.as_name().starts_with("policyHelper"))
                {
                    return false;
                }
                let splits = node.as_map().is_some() && !node.is_leaf() && key.len() < 3;
                if !splits && !in_force.contains(&node.origin()) {
                    displaced.push(setting(key.clone(), node));
                }
                splits
            });
        }
        let env = KeyPath::dotted("env");
        let masked =
            overview.settings.and_then(|all| secrets.mask_at(all, &env)).unwrap_or_default();
        let variables = masked
            .entries()
            .map(|(name, value)| setting(KeyPath::root().child(name), value))
            .collect();
        Self { snapshot, overview, secrets, displaced, variables }
    }

    fn json(&self, session: &Session) -> Value {
        let overview = &self.overview;
        let setting = |label: &str, name: Value, setting: &Setting<'_>| {
            report::located(
                map! { label => name, "value" => &setting.value, "tier" => setting.tier },
                setting.location.as_ref(),
            )
        };
        let openings = overview.openings.iter().map(|opening| {
            let fields = map! {
                "path" => KeyPath::dotted(opening.key).to_value(),
                "closed_by" => opening.closed_by,
                "used" => opening.used_by.is_some(),
            };
            report::located(
                fields,
                opening.used_by.and_then(|value| self.snapshot.locate(value.origin())).as_ref(),
            )
        });
        let name = |variable: &Setting<'_>| Value::from(&*variable.key[0].as_name());
        map! {
            "policy_origin" => overview.origin,
            "settings" => overview.settings.map(|settings| self.secrets.mask(&[], settings)),
            "tiers" => overview.parts.iter().map(|part| report::source(part, &self.secrets)).collect::<Value>(),
            "displaced" => self.displaced.iter().map(|s| setting("path", s.key.to_value(), s)).collect::<Value>(),
            "env" => self.variables.iter().map(|s| setting("name", name(s), s)).collect::<Value>(),
            "locks" => overview.locks.iter().copied().collect::<Value>(),
            "openings" => openings.collect::<Value>(),
            "helper" => overview.helper.map(|helper| self.secrets.mask(&[], &helper_json(helper))),
            "remote" => overview.remote.map(remote_json),
            "diagnostics" => session.reporter.diagnostics(self.snapshot.diagnostics()),
        }
    }

    fn text(&self, session: &Session) -> String {
        let overview = &self.overview;
        let headline = match overview.origin {
            Some(tier) => t!("policy.in_force", "the {tier} tier is in force", tier),
            None => t!("policy.none", "no policy is in force"),
        };
        let mut text = format!("{}\n{}", paint(STRONG, headline), self.tiers(session).render());
        let mut section = |heading: String, table: Table| {
            let rows = table.render();
            if !rows.is_empty() {
                text += &format!("\n{}\n{rows}", paint(STRONG, heading));
            }
        };
        section(t!("policy.helper", "helper"), self.helper());
        let mut displaced = settings(session, self.displaced.iter().take(MOST_DISPLACED));
        if let Some(count @ 1..) = self.displaced.len().checked_sub(MOST_DISPLACED) {
            displaced.note(
                0,
                &t!("policy.more", "and {count} more; --json lists them all", count),
                FAINT,
            );
        }
        section(t!("policy.displaced", "displaced, and so not enforced"), displaced);
        section(t!("policy.variables", "variables"), settings(session, self.variables.iter()));
        let mut locks = Table::indented(2);
        for &lock in &overview.locks {
            locks.row([(lock.to_owned(), PLAIN)]);
        }
        section(t!("policy.locks", "locks"), locks);
        section(t!("policy.openings", "a repository can still add to"), self.openings(session));
        text
    }

    /// Highest first.
    fn tiers(&self, session: &Session) -> Table {
        let mut table = Table::indented(2);
        for part in self.overview.parts.iter().rev() {
            let place = session.source(part);
            table.row([
                (part.tier().unwrap_or_default().to_owned(), LAYER),
                style::status(part.status()),
                (place, if part.status() == Status::Absent { FAINT } else { PLAIN }),
            ]);
            if let Some(reason) = part.reason() {
                table.note(2, &lang::sentence(reason), FAINT);
            }
        }
        table
    }

    fn helper(&self) -> Table {
        let mut table = Table::indented(2);
        let Some(helper) = self.overview.helper else { return table };
        let mut row = |label: String, text: &str| {
            table.row([
                (label, FAINT),
                (shorten(self.secrets.mask_text(text).into_owned(), LONGEST), PLAIN),
            ]);
        };
        if let Some(program) = &helper.program {
            row(t!("helper.program", "program"), program);
        }
        row(t!("helper.named_by", "named by"), &helper.named_by);
        let serving = match helper.outcome {
            HelperOutcome::Output => t!("helper.output", "its output"),
            HelperOutcome::Default => t!("helper.default", "its static default"),
            HelperOutcome::Retained => t!("helper.retained", "its last good output"),
            _ if helper.ran => t!("helper.nothing", "nothing"),
            _ => t!("helper.not_run", "nothing: it was not run"),
        };
        row(t!("helper.serving", "serving"), &serving);
        if let Some(failure) = &helper.failure {
            row(t!("helper.failure", "failure"), failure);
        }
        if helper.program.is_some() {
            row(t!("helper.timeout", "timeout"), &format!("{} s", helper.timeout.as_secs_f64()));
        }
        if let Some(every) = helper.refresh {
            row(t!("helper.refresh", "refresh"), &format!("{} s", every.as_secs_f64()));
        }
        for (name, text) in helper.texts.entries() {
            row(name.to_owned(), text.as_str().unwrap_or_default());
        }
        table
    }

    fn openings(&self, session: &Session) -> Table {
        let mut table = Table::indented(2);
        for opening in &self.overview.openings {
            let remedy = match opening.closed_by {
                Some(key) => t!("policy.closed_by", "unless policy sets {key}", key),
                None => t!("policy.no_lock", "there is no lock for it"),
            };
            table.row([(opening.key.to_owned(), PLAIN), (remedy, FAINT)]);
            if let Some(at) = opening.used_by.and_then(|value| self.snapshot.locate(value.origin()))
            {
                table.note(
                    1,
                    &t!("policy.used", "this one does: {place}", place = session.place(&at)),
                    BAD,
                );
            }
        }
        table
    }
}

fn settings<'a>(session: &Session, all: impl Iterator<Item = &'a Setting<'a>>) -> Table {
    let mut table = Table::indented(2).cutting(1);
    for setting in all {
        table.row([
            (shorten(setting.key.to_string(), 56), PLAIN),
            (brief(&setting.value), PLAIN),
            (setting.tier.to_owned(), LAYER),
            (setting.location.as_ref().map(|at| session.place(at)).unwrap_or_default(), FAINT),
        ]);
    }
    table
}

fn helper_json(helper: &HelperState) -> Value {
    let millis = |time: std::time::Duration| time.as_millis() as u64;
    map! {
        "program" => helper.program.as_ref(),
        "named_by" => &helper.named_by,
        "ran" => helper.ran,
        "serving" => helper.outcome.as_str(),
        "failure" => helper.failure.as_ref(),
        "timeout_ms" => millis(helper.timeout),
        "refresh_ms" => helper.refresh.map(millis),
        "texts" => &helper.texts,
    }
}

fn remote_json(remote: &RemoteState) -> Value {
    map! {
        "verified" => remote.verified,
        "consented" => remote.consented,
        "held_back" => remote.held_back.iter().map(KeyPath::to_value).collect::<Value>(),
        "withheld_env" => remote.withheld.iter().collect::<Value>(),
    }
}
