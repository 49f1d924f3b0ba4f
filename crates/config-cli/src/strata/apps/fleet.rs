//! `strata app MANIFEST policy`: the tier that comes from a server.

use std::collections::HashSet;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Subcommand;
use config_core::{Error, ErrorKind, KeyPath, Secrets, Value, map};
use config_policy::{Consent, Fetched, FleetStatus};
use config_tool::Tool;
use config_tool::manifest::Manifest;
use config_tool::report::with;

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, paint};
use crate::render::table::Table;
use crate::session::Session;
use crate::strata::ask;

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Verb {
    /// What is in force, how fresh it is, and what waits for consent
    Status,
    /// Ask the server now, and agree that it gets the manifest's credentials
    Fetch,
    /// Let this policy's dangerous keys count, each until its value changes
    Consent {
        /// The digest that `status` showed. Without it, a terminal is asked
        digest: Option<String>,
    },
    /// Hold the dangerous keys back again
    Revoke,
}

impl Verb {
    pub(crate) fn run(self, manifest: &Manifest, session: &Session) -> Result<Exit, Error> {
        // Each address is agreed to and tried, whichever of them fails.
        let layers = if matches!(self, Self::Fetch) { manifest.etcd_layers() } else { &[] };
        let reached: Vec<_> = layers.iter().map(|(_, etcd)| etcd.agree(&session.host)).collect();
        let reached = reached.into_iter().collect::<Result<(), _>>();
        if manifest.fleet().is_none() && !layers.is_empty() {
            reached?;
            if session.options.json {
                session
                    .console
                    .json(&map! { "outcome" => "reached", "layers" => layers_json(manifest) });
            } else {
                session.console.out(&layers_text(manifest));
            }
            return Ok(Exit::Done);
        }
        let fleet = manifest.fleet().ok_or_else(|| {
            Error::new(
                ErrorKind::Refused,
                codes::NO_REMOTE,
                "the manifest has no policy from a server",
            )
            .with_help(
                "add a [[policy.tier]] with a url or an etcd; `sources` lists the other tiers",
            )
        })?;
        let (app, host) = (manifest.app(), &session.host);
        let secrets = session.secrets(None);
        let outcome = match self {
            Self::Status => None,
            Self::Fetch => Some(match fleet.fetch(app, host)? {
                Fetched::Changed => ("changed", t!("fleet.changed", "fetched a new policy")),
                Fetched::NotModified => {
                    ("not-modified", t!("fleet.not_modified", "not modified, says the server"))
                }
                _ => ("same", t!("fleet.same", "fetched the same policy again")),
            }),
            Self::Consent { digest } => {
                let status = fleet.status(app, host);
                let asks = digest.is_none() && !session.options.json && ask::is_possible();
                if asks && status.digest.is_some() && !agrees(&status, &secrets, session)? {
                    return Ok(Exit::No);
                }
                fleet.consent(app, host, &digest.or(status.digest).unwrap_or_default())?;
                Some(("consented", t!("fleet.consented", "consent is given to this policy")))
            }
            Self::Revoke => {
                fleet.revoke(app, host)?;
                Some(("revoked", t!("fleet.revoked", "consent is revoked")))
            }
        };
        reached?;
        let status = fleet.status(app, host);
        if session.options.json {
            let report = to_json(&status, outcome.map(|it| it.0), &secrets);
            session.console.json(&with(report, map! { "layers" => layers_json(manifest) }));
        } else {
            let heading = outcome.map(|(_, text)| paint(STRONG, text) + "\n").unwrap_or_default();
            session.console.out(&(heading + &to_text(&status, &secrets, host.clock().wall())));
            session.console.out(&layers_text(manifest));
        }
        Ok(Exit::Done)
    }
}

fn layers_json(manifest: &Manifest) -> Value {
    let layers = manifest.etcd_layers().iter();
    layers.map(|(name, etcd)| map! { "name" => name, "address" => etcd.place() }).collect()
}

fn layers_text(manifest: &Manifest) -> String {
    let mut table = Table::indented(2);
    for (name, etcd) in manifest.etcd_layers() {
        table.row([(name.clone(), FAINT), (etcd.place(), PLAIN)]);
    }
    table.render()
}

fn agrees(status: &FleetStatus, secrets: &Secrets, session: &Session) -> Result<bool, Error> {
    session.console.err(&to_text(status, secrets, session.host.clock().wall()));
    let answer = ask::line(&t!("fleet.confirm", "Type {word} to consent", word = "yes"))?;
    Ok(answer.is_some_and(|answer| answer.eq_ignore_ascii_case("yes")))
}

fn to_json(status: &FleetStatus, outcome: Option<&str>, secrets: &Secrets) -> Value {
    let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).ok().map(|it| it.as_secs());
    let setting = |(key, value): &(KeyPath, Value)| {
        map! { "path" => key.to_value(), "value" => secrets.mask(key, value) }
    };
    let failure = status.failure.as_ref();
    map! {
        "outcome" => outcome,
        "url" => &status.url,
        "digest" => status.digest.as_ref(),
        "etag" => status.etag.as_ref(),
        "confirmed_at" => status.confirmed.and_then(seconds),
        "signed_at" => status.signed.and_then(seconds),
        "fault" => status.fault.as_ref().map(|it| map! { "code" => it.code(), "message" => it.to_string() }),
        "failure" => failure.map(|(at, message)| map! { "at" => seconds(*at), "message" => message }),
        "consent" => match status.consent {
            Consent::Given => "given",
            Consent::Outdated => "outdated",
            _ => "none",
        },
        "dangerous" => status.dangerous.iter().map(setting).collect::<Value>(),
        "held_back" => status.held_back.iter().map(KeyPath::to_value).collect::<Value>(),
    }
}

fn to_text(status: &FleetStatus, secrets: &Secrets, now: SystemTime) -> String {
    let mut table = Table::indented(2);
    let mut row = |label: String, text: String, style| table.row([(label, FAINT), (text, style)]);
    row(t!("fleet.url", "address"), status.url.clone(), PLAIN);
    match &status.digest {
        Some(digest) => row(t!("fleet.digest", "digest"), digest[..16].to_owned(), PLAIN),
        None if status.fault.is_some() => {}
        None => row(t!("fleet.digest", "digest"), t!("fleet.never", "nothing fetched yet"), BAD),
    }
    if let Some(fault) = &status.fault {
        row(t!("fleet.unusable", "not used"), fault.to_string(), BAD);
    }
    if let Some(at) = status.signed {
        row(t!("fleet.signed", "signed"), ago(at, now), PLAIN);
    }
    if let Some(etag) = &status.etag {
        row("ETag".to_owned(), etag.clone(), PLAIN);
    }
    if let Some(at) = status.confirmed {
        row(t!("fleet.confirmed", "confirmed"), ago(at, now), PLAIN);
    }
    if let Some((at, message)) = &status.failure {
        row(t!("fleet.failed", "failed"), format!("{}: {message}", ago(*at, now)), BAD);
    }
    let consent = match status.consent {
        Consent::Given => t!("fleet.consent_given", "given"),
        Consent::Outdated => t!("fleet.consent_outdated", "given to an earlier policy only"),
        _ => t!("fleet.consent_none", "not given"),
    };
    row(t!("fleet.consent", "consent"), consent, PLAIN);
    let held_back: HashSet<_> = status.held_back.iter().collect();
    for (key, value) in &status.dangerous {
        // Never shortened: this is what the user is asked to agree to.
        let setting = format!("{key} = {}", secrets.mask(key, value).to_json());
        if held_back.contains(key) {
            row(t!("fleet.held_back", "held back"), setting, DOUBTFUL);
        } else {
            row(t!("fleet.in_force", "in force"), setting, GOOD);
        }
    }
    table.render()
}

fn ago(then: SystemTime, now: SystemTime) -> String {
    let span = match now.duration_since(then).unwrap_or_default().as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} d", seconds / 86_400),
    };
    t!("fleet.ago", "{span} ago", span)
}
