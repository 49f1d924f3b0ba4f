//! `hermes setup`: asks for the variables that are missing.

use clap::{Args, ValueEnum};
use config_apps::hermes::{Hermes, Variable};
use config_core::{Error, ErrorKind, msg, printable};
use secrecy::{ExposeSecret, SecretString};

use super::env;
use crate::exit::Exit;
use crate::render::style::{FAINT, PLAIN, STRONG, paint};
use crate::render::table::Table;
use crate::session::Session;
use crate::strata::ask;
use crate::{codes, lang};

/// Services on one line of a menu.
const COLUMNS: usize = 3;

#[derive(Args)]
pub(super) struct Setup {
    /// Only this part
    section: Option<Section>,
    /// Also offer what few people need, such as other addresses
    #[arg(long)]
    advanced: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Model providers
    Model,
    /// Speech
    Tts,
    /// The terminal tool
    Terminal,
    /// Messaging platforms
    Gateway,
    /// Tools and skills
    Tools,
    /// The agent itself
    Agent,
}

impl Section {
    fn of(variable: &Variable) -> Self {
        match variable.category {
            "provider" => Self::Model,
            "messaging" => Self::Gateway,
            "setting" if variable.name.starts_with("SUDO_") => Self::Terminal,
            "setting" => Self::Agent,
            _ if variable.tools().any(|tool| tool.ends_with("_tts")) => Self::Tts,
            _ => Self::Tools,
        }
    }

    fn title(self) -> String {
        match self {
            Self::Model => t!("setup.model", "Model providers"),
            Self::Tts => t!("setup.tts", "Speech"),
            Self::Terminal => t!("setup.terminal", "Terminal"),
            Self::Gateway => t!("setup.gateway", "Messaging"),
            Self::Tools => t!("setup.tools", "Tools and skills"),
            Self::Agent => t!("setup.agent", "Agent"),
        }
    }
}

impl Setup {
    pub(super) fn run(self, hermes: &Hermes, session: &Session) -> Result<Exit, Error> {
        let home = hermes.home(&session.host)?;
        hermes.custody().check(&session.host, &home.path)?;
        if session.options.json || !ask::is_possible() {
            let message = guidance(&home);
            return Err(Error::new(
                ErrorKind::Refused,
                codes::NO_TERMINAL,
                msg!("setup.no_terminal", "setup needs a terminal to ask on"),
            )
            .with_help(message));
        }
        let mut missing = hermes.missing_variables(&session.host)?;
        missing.retain(|variable| self.advanced || variable.secret || !variable.advanced);
        missing.retain(|variable| self.section.is_none_or(|only| only == Section::of(variable)));
        let path = session.host.abbreviate(&home.path);
        if missing.is_empty() {
            session.console.say(&t!("setup.complete", "nothing is missing in {path}", path));
            return Ok(Exit::Done);
        }
        let wizard = Wizard { hermes, session };
        let reason = super::profile::reason(&home);
        session.console.tell(&t!("setup.home", "Setting up {path} ({reason}).", path, reason));
        session.console.tell(&t!(
            "setup.keys",
            "Only what is missing is offered. Enter skips, q quits, and `lang CODE` changes the language."
        ));
        for &section in Section::value_variants() {
            let own = missing.iter().copied().filter(|variable| Section::of(variable) == section);
            if !wizard.section(section, &own.collect::<Vec<_>>())? {
                break;
            }
        }
        Ok(Exit::Done)
    }
}

/// What to run instead.
fn guidance(home: &config_sources::homes::Home) -> config_core::Message {
    let command = match home.choice {
        config_sources::homes::Choice::Named => format!("strata hermes -p {}", home.profile),
        _ => "strata hermes".to_owned(),
    };
    msg!(
        "setup.instead",
        "`{command} env known` lists the variables, and `{command} env set NAME` saves one from standard input",
        command
    )
}

struct Wizard<'a> {
    hermes: &'a Hermes,
    session: &'a Session,
}

impl Wizard<'_> {
    /// Offers the services that `missing` belong to. Says whether to go on.
    fn section(&self, section: Section, missing: &[&Variable]) -> Result<bool, Error> {
        let mut services =
            Vec::from_iter(missing.iter().map(|variable| variable.purpose().service));
        services.sort_by_key(|service| service.to_lowercase());
        services.dedup();
        if services.is_empty() {
            return Ok(true);
        }
        let Some(chosen) = self.choose(section, &services)? else { return Ok(false) };
        for variable in
            missing.iter().filter(|variable| chosen.contains(&variable.purpose().service))
        {
            self.variable(variable)?;
        }
        Ok(true)
    }

    /// The services that the user picks, or `None` to quit.
    fn choose(
        &self,
        section: Section,
        services: &[&'static str],
    ) -> Result<Option<Vec<&'static str>>, Error> {
        self.menu(section, services);
        loop {
            let answer = ask::line(&t!("setup.choose", "Numbers or names, with commas between"))?;
            let Some(answer) = answer.filter(|answer| !answer.eq_ignore_ascii_case("q")) else {
                return Ok(None);
            };
            if let Some(code) = answer.strip_prefix("lang ") {
                lang::switch(code);
                self.menu(section, services);
            } else if let Some(chosen) = pick(&answer, services) {
                return Ok(Some(chosen));
            } else {
                // The answer is not repeated: it may be a key, pasted too early.
                self.session.console.tell(&t!("setup.not_listed", "That is not in the list."));
            }
        }
    }

    fn menu(&self, section: Section, services: &[&str]) {
        let mut table = Table::indented(2);
        let numbered: Vec<_> =
            (1..).zip(services).map(|(n, name)| format!("{n:>2} {name}")).collect();
        for line in numbered.chunks(COLUMNS) {
            table.row(line.iter().map(|cell| (cell.clone(), PLAIN)));
        }
        self.session.console.err(&format!(
            "\n{}\n{}",
            paint(STRONG, section.title()),
            table.render()
        ));
    }

    /// Asks for one variable and saves it at once, so that an interruption loses no answer.
    fn variable(&self, variable: &Variable) -> Result<(), Error> {
        self.session.console.tell(&format!("\n{}", printable(&env::description(variable))));
        let tools = variable.tools().collect::<Vec<_>>().join(", ");
        if !tools.is_empty() {
            self.session
                .console
                .tell(&paint(FAINT, t!("setup.needed_by", "needed by {tools}", tools)));
        }
        if let Some(url) = variable.url {
            self.session.console.tell(&paint(FAINT, t!("setup.see", "see {url}", url)));
        }
        loop {
            let answer: SecretString = if variable.secret {
                ask::unseen(variable.name)?
            } else {
                ask::line(variable.name)?.unwrap_or_default().into()
            };
            if answer.expose_secret().is_empty() {
                return Ok(());
            }
            match env::set(self.hermes, self.session, variable.name, &answer, false) {
                Err(error) if error.code() == codes::MASKED_SECRET => {
                    self.session.report(error.diagnostic(), &self.session.secrets(None));
                }
                outcome => return outcome,
            }
        }
    }
}

/// The services that an answer names, or `None` if it names anything else.
fn pick(answer: &str, services: &[&'static str]) -> Option<Vec<&'static str>> {
    let mut chosen = Vec::new();
    for part in answer.split([',', '，', '、']).map(str::trim) {
        if let Some(service) = services.iter().find(|service| service.eq_ignore_ascii_case(part)) {
            chosen.push(*service);
            continue;
        }
        for number in part.split_whitespace() {
            chosen.push(services.get(number.parse::<usize>().ok()?.checked_sub(1)?)?);
        }
    }
    Some(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_picks_by_number_or_by_name() {
        let services = ["Exa", "Brave Search", "Krea"];
        assert_eq!(pick("3 1, brave search,", &services).unwrap(), ["Krea", "Exa", "Brave Search"]);
        assert_eq!(pick("", &services).unwrap(), [""; 0]);
        assert_eq!(["0", "4", "1 x"].map(|answer| pick(answer, &services)), [None, None, None]);
    }
}
