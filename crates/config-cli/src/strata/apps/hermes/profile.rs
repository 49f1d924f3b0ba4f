//! `hermes profile`: the homes, and which one is in use.

use clap::{Args, Subcommand};
use config_apps::hermes::Hermes;
use config_core::{Error, ErrorKind, Map, Value, map, printable};
use config_sources::homes::Home;
use config_tool::report;

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{FAINT, GOOD, PLAIN, STRONG};
use crate::render::table::Table;
use crate::session::Session;
use crate::strata::ask;

#[derive(Args)]
pub(super) struct Profile {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Verb {
    /// The home in use, why, and who looks after it (the default)
    Show,
    /// Every profile
    List,
    /// Create an empty profile
    Create {
        /// Its name
        name: String,
        /// Copy the settings, keys, persona, skills and memories of the home in use
        #[arg(long)]
        clone: bool,
    },
    /// Create a profile with another's settings, keys, persona, skills and memories
    Clone {
        /// The profile to copy
        from: String,
        /// The new one's name
        name: String,
    },
    /// Use a profile whenever none is named
    Use {
        /// Its name, or default
        name: String,
    },
    /// Delete a profile and all that it holds, after asking
    Delete {
        /// Its name
        name: String,
        /// Do not ask
        #[arg(short, long)]
        yes: bool,
    },
}

impl Profile {
    pub(super) fn run(self, hermes: &Hermes, session: &Session) -> Result<Exit, Error> {
        let (host, homes) = (&session.host, hermes.homes(&session.host));
        match self.verb.unwrap_or(Verb::Show) {
            Verb::Show => show(hermes, session)?,
            Verb::List => list(hermes, session)?,
            Verb::Create { name, clone } => {
                create(hermes, session, &name, clone.then(|| hermes.home(host)).transpose()?)?;
            }
            Verb::Clone { from, name } => {
                create(hermes, session, &name, Some(homes.choose(host, Some(&from))?))?;
            }
            Verb::Use { name } => {
                let home = homes.make_sticky(host, &name)?;
                done(session, &home, |name, path| {
                    t!("profile.used", "now using {name}, at {path}", name, path)
                });
                let chosen = homes.choose(host, None)?;
                if chosen.path != home.path {
                    let path = host.abbreviate(&chosen.path);
                    let but = t!("profile.overridden", "but HERMES_HOME chooses {path} here", path);
                    session.console.tell(&but);
                }
            }
            Verb::Delete { name, yes } => {
                if !yes && !confirm(session, &homes.deletable(host, &name)?)? {
                    session.console.tell(&t!("profile.kept", "nothing was deleted"));
                    return Ok(Exit::No);
                }
                done(session, &homes.delete(host, &name)?, |name, path| {
                    t!("profile.deleted", "deleted {name}, at {path}", name, path)
                });
            }
        }
        Ok(Exit::Done)
    }
}

/// Why a home was chosen.
pub(super) fn reason(home: &Home) -> String {
    crate::lang::sentence(&config_apps::hermes::home_reason(home))
}

fn fields(home: &Home) -> Value {
    map! { "name" => &home.profile, "home" => report::file(Some(&home.path)) }
}

fn show(hermes: &Hermes, session: &Session) -> Result<(), Error> {
    let (host, custody) = (&session.host, hermes.custody());
    let (home, mode) = (hermes.home(host)?, hermes.container_mode(host)?);
    let (manager, container) = (custody.manager(host, &home.path), custody.container(host));
    let folders = format!("{:04o}", custody.folder_mode(host));
    if session.options.json {
        let mode = mode.map(|mode| {
            map! {
                "file" => report::file(Some(&mode.file)),
                "settings" => Map::from_iter(mode.settings),
                "ignored_for" => mode.ignored_for,
            }
        });
        session.console.json(&map! {
            "name" => &home.profile,
            "home" => report::file(Some(&home.path)),
            "chosen_by" => home.choice.as_str(),
            "managed" => manager.map(|(by, sign)| map! { "by" => by.name, "sign" => sign }),
            "container" => container,
            "folder_mode" => (manager.is_none() && container.is_none()).then_some(folders),
            "container_mode" => mode,
        });
        return Ok(());
    }
    let writes = match (manager, container) {
        (Some((by, sign)), _) => {
            t!("profile.managed", "refused: managed by {name} ({sign})", name = by.name, sign)
        }
        (_, Some(sign)) => {
            t!("profile.container", "keep existing modes: this is a container ({sign})", sign)
        }
        _ => t!("profile.private", "make folders {mode} and files 0600", mode = folders),
    };
    let mut table = Table::default();
    table.row([(t!("profile.profile", "profile"), FAINT), (home.profile.clone(), STRONG)]);
    table.row([(t!("profile.home", "home"), FAINT), (host.abbreviate(&home.path), PLAIN)]);
    table.row([(t!("profile.because", "because"), FAINT), (reason(&home), PLAIN)]);
    table.row([(t!("profile.writes", "writes"), FAINT), (writes, PLAIN)]);
    if let Some(mode) = mode {
        let effect = match mode.ignored_for {
            Some(sign) => t!("profile.mode_ignored", "ignored here ({sign})", sign),
            None => t!("profile.mode_followed", "Hermes runs inside a container"),
        };
        table.row([(".container-mode".to_owned(), FAINT), (effect, PLAIN)]);
        for (key, value) in mode.settings {
            table.note(1, &format!("{key} = {value}"), PLAIN);
        }
    }
    session.console.out(&table.render());
    Ok(())
}

fn list(hermes: &Hermes, session: &Session) -> Result<(), Error> {
    let homes = hermes.homes(&session.host).list(&session.host)?;
    // Someone whose sticky profile is gone needs this list to choose another, so it must not fail.
    let chosen = hermes.home(&session.host);
    if let Err(error) = &chosen {
        session.report(error.diagnostic(), &session.secrets(None));
    }
    let active = |home: &Home| chosen.as_ref().ok().filter(|chosen| chosen.path == home.path);
    if session.options.json {
        let entry = |home: &Home| {
            let mut entry = fields(home);
            entry.set(&["active".into()], active(home).is_some().into());
            entry.set(&["chosen_by".into()], active(home).map(|home| home.choice.as_str()).into());
            entry
        };
        session.console.json(&map! { "profiles" => Value::from_iter(homes.iter().map(entry)) });
        return Ok(());
    }
    let mut table = Table::default();
    for home in &homes {
        let (mark, style) = if active(home).is_some() { ("*", GOOD.bold()) } else { (" ", PLAIN) };
        table.row([
            (format!("{mark} {}", home.profile), style),
            (session.host.abbreviate(&home.path), PLAIN),
            (active(home).map(reason).unwrap_or_default(), FAINT),
        ]);
    }
    session.console.out(&table.render());
    Ok(())
}

fn create(hermes: &Hermes, session: &Session, name: &str, from: Option<Home>) -> Result<(), Error> {
    let home = hermes.homes(&session.host).create(&session.host, name, from.as_ref())?;
    done(session, &home, |name, path| match &from {
        Some(from) => t!(
            "profile.cloned",
            "created {name}, at {path}, as a copy of {from}",
            name,
            path,
            from = printable(&from.profile)
        ),
        None => t!("profile.created", "created {name}, at {path}", name, path),
    });
    Ok(())
}

fn confirm(session: &Session, home: &Home) -> Result<bool, Error> {
    if session.options.json || !ask::is_possible() {
        let message = "a profile is deleted only after asking, and there is no terminal to ask on";
        return Err(Error::new(ErrorKind::Refused, codes::NO_TERMINAL, message)
            .with_help("add --yes to delete it, with its keys, sessions and memories, for good"));
    }
    let warning = t!(
        "profile.warning",
        "This deletes {path} with its keys, sessions and memories. It cannot be undone.",
        path = session.host.abbreviate(&home.path)
    );
    session.console.tell(&warning);
    let answer = ask::line(&t!("profile.confirm", "Type {name} to go on", name = home.profile))?;
    Ok(answer.is_some_and(|answer| answer.eq_ignore_ascii_case(&home.profile)))
}

/// Reports a change. `sentence` is given the profile's name and place.
fn done(session: &Session, home: &Home, sentence: impl Fn(&str, &str) -> String) {
    if session.options.json {
        session.console.json(&fields(home))
    } else {
        session.console.say(&sentence(&home.profile, &session.host.abbreviate(&home.path)))
    }
}
