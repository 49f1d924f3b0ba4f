//! `hermes env`: the home's `.env`.

use clap::{Args, Subcommand, ValueEnum};
use config_apps::hermes::{Hermes, Reader, Variable, mask, variable_value};
use config_core::{Error, ErrorKind, Layer, MASK, Message, Value, closest, map, printable};
use config_tool::report;
use secrecy::SecretString;

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, paint};
use crate::render::table::{LONGEST, Table, shorten};
use crate::session::Session;
use crate::strata::ask;

#[derive(Args)]
pub(super) struct Env {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    /// The variables in the file
    List {
        /// Which of Hermes's two readers to follow
        #[arg(long, default_value = "lookup")]
        reader: WhichReader,
    },
    /// One variable: from the environment, or else the file
    Get {
        /// Its name
        name: String,
    },
    /// Save a variable
    Set {
        /// Its name
        name: String,
        /// Left out, it is asked for unseen, or read from standard input
        #[arg(allow_hyphen_values = true)]
        value: Option<String>,
        /// Print the diff, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove every definition of a variable
    Unset {
        /// Its name
        name: String,
        /// Print the diff, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// The variables that Hermes knows: what each is for, and whether it is set
    Known {
        /// Only those with this in their name, category, service or tools
        word: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum WhichReader {
    /// Answers questions about one variable
    Lookup,
    /// Fills the environment, and so ${VAR} and the overrides
    Startup,
}

impl Env {
    pub(super) fn run(self, hermes: &Hermes, session: &Session) -> Result<Exit, Error> {
        match self.verb {
            Verb::List { reader: WhichReader::Lookup } => list(hermes, session, Reader::Lookup)?,
            Verb::List { reader: WhichReader::Startup } => list(hermes, session, Reader::Startup)?,
            Verb::Get { name } => get(hermes, session, &name)?,
            Verb::Known { word } => known(hermes, session, &word.unwrap_or_default())?,
            Verb::Set { name, value, dry_run } => {
                hermes.may_save(&session.host, &name)?;
                let value = value.map_or_else(|| ask::value(&name), |value| Ok(value.into()))?;
                set(hermes, session, &name, &value, dry_run)?;
            }
            Verb::Unset { name, dry_run } => unset(hermes, session, &name, dry_run)?,
        }
        Ok(Exit::Done)
    }
}

/// A variable's value, masked unless that was turned off.
fn shown(session: &Session, name: &str, value: &Value) -> String {
    let text = value.as_str().unwrap_or_default();
    if text.is_empty() && !session.options.reveal && Variable::is_secret(name) {
        return mask(text);
    }
    let masked = session.secrets(None).mask(&[name.into()], value);
    masked.as_str().unwrap_or_default().to_owned()
}

fn list(hermes: &Hermes, session: &Session, reader: Reader) -> Result<(), Error> {
    let layer = hermes.dotenv(&session.host, reader)?;
    let (mut vars, mut table) = (Vec::new(), Table::indented(2));
    for (name, value) in layer.contribution().into_iter().flat_map(Value::entries) {
        let (text, location) = (shown(session, name, value), layer.locate(value.origin()));
        let in_environment = session.host.var_os(name).is_some();
        // A pasted key, or the last line of a certificate, reads as a name with padding for a value.
        let pasted = matches!(value.as_str(), Some("" | "="))
            && name.contains(char::is_lowercase)
            && (name.len() >= 16 || value.as_str() == Some("="));
        let name = if pasted && !session.options.reveal { MASK } else { name };
        let line = location.as_ref().and_then(|at| at.position()).map_or(0, |(line, _)| line);
        let remark = in_environment.then(|| t!("env.also_set", "also set in the environment"));
        table.row([
            (line.to_string(), FAINT),
            (shorten(name.to_owned(), 56), STRONG),
            (shorten(text.clone(), LONGEST), PLAIN),
            (remark.unwrap_or_default(), DOUBTFUL),
        ]);
        let entry = map! { "name" => name, "value" => text, "in_environment" => in_environment };
        vars.push(report::located(entry, location.as_ref()));
    }
    let file = place(session, &layer);
    if session.options.json {
        session.console.json(&map! {
            "vars" => Value::from_iter(vars),
            "file" => report::file(layer.file()),
            "diagnostics" => session.reporter.diagnostics(layer.diagnostics()),
        });
    } else if vars.is_empty() {
        session.console.say(&t!("env.none", "no variable is set in {file}", file));
    } else {
        session.console.out(&format!("{}\n{}", paint(STRONG, file), table.render()));
    }
    session.report_all(layer.diagnostics(), &session.secrets(None));
    Ok(())
}

fn get(hermes: &Hermes, session: &Session, name: &str) -> Result<(), Error> {
    let layer = hermes.dotenv(&session.host, Reader::Lookup)?;
    let remarks = hermes.variable_remarks(&session.host, &layer, name);
    session.report_all(&remarks, &session.secrets(None));
    let Some(value) = variable_value(&session.host, &layer, name) else {
        let message =
            format!("{name} is not set in the environment or in {}", place(session, &layer));
        let names = layer.contribution().into_iter().flat_map(Value::entries).map(|entry| entry.0);
        let error = Error::new(ErrorKind::NotSet, codes::NOT_SET, message);
        return Err(match closest(name, names) {
            Some(near) => error.with_help(Message::did_you_mean(near)),
            None => error,
        });
    };
    let text = shown(session, name, &value);
    if value.as_str().is_some_and(|real| real != text && !real.is_empty()) {
        session.remark(&t!("get.masked", "a secret is masked; --reveal shows it"));
    }
    if session.options.json {
        session.console.json(&text.into())
    } else {
        session.console.say(&printable(&text))
    }
    Ok(())
}

fn known(hermes: &Hermes, session: &Session, word: &str) -> Result<(), Error> {
    let layer = hermes.dotenv(&session.host, Reader::Lookup)?;
    let (mut vars, mut table, word) = (Vec::new(), Table::default(), word.to_lowercase());
    for known in hermes.variables() {
        let purpose = known.purpose();
        let mut words =
            [known.name, known.category, purpose.service].into_iter().chain(known.tools());
        if !words.any(|text| text.to_lowercase().contains(&word)) {
            continue;
        }
        let value =
            variable_value(&session.host, &layer, known.name).filter(|v| v.as_str() != Some(""));
        let value = value.map(|value| shown(session, known.name, &value));
        if !session.options.json {
            let state = match &value {
                Some(text) => (shorten(text.clone(), 24), GOOD),
                None => (t!("env.not_set", "(not set)"), FAINT),
            };
            table.row([(known.name.to_owned(), STRONG), state, (description(known), PLAIN)]);
        }
        vars.push(map! {
            "name" => known.name,
            "value" => value,
            "description" => purpose.to_string(),
            "category" => known.category,
            "secret" => known.secret,
            "advanced" => known.advanced,
            "tools" => Value::from_iter(known.tools()),
            "url" => known.url,
        });
    }
    if session.options.json {
        session.console.json(&map! { "vars" => Value::from_iter(vars) });
    } else if vars.is_empty() {
        session.console.say(&t!(
            "env.no_match",
            "no known variable matches {word}",
            word = printable(&word)
        ));
    } else {
        session.console.out(&table.render());
    }
    Ok(())
}

/// What a variable is for, in the language of reports.
pub(super) fn description(variable: &Variable) -> String {
    let purpose = variable.purpose();
    let sentence = crate::lang::template(&format!("roles.{}", purpose.role));
    sentence.unwrap_or(purpose.sentence).replace("{service}", purpose.service)
}

pub(super) fn set(
    hermes: &Hermes,
    session: &Session,
    name: &str,
    value: &SecretString,
    dry_run: bool,
) -> Result<(), Error> {
    let written = hermes.save_variable(session.transaction(hermes, dry_run), name, value)?;
    let summary = if written.files.is_empty() {
        t!("env.unchanged", "{name} has that value already", name)
    } else {
        t!("env.saved", "saved {name}", name)
    };
    session.report_written(&written, dry_run, &summary);
    Ok(())
}

fn unset(hermes: &Hermes, session: &Session, name: &str, dry_run: bool) -> Result<(), Error> {
    let written = hermes.unset_variable(session.transaction(hermes, dry_run), name)?;
    let summary = if written.files.is_empty() {
        t!("env.absent", "{name} is not in the file", name)
    } else {
        t!("env.removed", "removed {name}", name)
    };
    session.report_written(&written, dry_run, &summary);
    Ok(())
}

fn place(session: &Session, layer: &Layer) -> String {
    layer.file().map(|file| session.host.abbreviate(file)).unwrap_or_default()
}
