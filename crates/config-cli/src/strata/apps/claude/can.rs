//! `strata claude can`.

use std::io::{self, BufRead, Read};

use anstyle::Style;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use config_apps::claude::{Answer, Call, Claude, Decision, Mode, Permissions, Remedy};
use config_core::{Error, ErrorKind, KeyPath, Layer, Secrets, Snapshot, Value, map, printable};
use config_sources::Json;
use config_tool::{Tool, report};

use super::hooks;
use crate::codes;
use crate::exit::Exit;
use crate::render::style::{BAD, DOUBTFUL, FAINT, GOOD, LAYER, PLAIN, paint};
use crate::render::table::{LONGEST, Table, shorten};
use crate::session::Session;

/// The longest line of standard input. A `Write` call holds a whole file.
const MAX_CALL_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub(crate) struct Can {
    /// The tool, such as Bash or Edit; or - to read a call from each line of standard input
    tool: String,
    /// The command, path, URL or name; for another tool, its input as JSON
    input: Option<String>,
    /// The session's permission mode, in place of permissions.defaultMode
    #[arg(long, value_parser = PossibleValuesParser::new(Mode::ALL.iter().map(|mode| mode.as_str()))
        .try_map(|name| Mode::named(&name).ok_or("no such mode")))]
    mode: Option<Mode>,
    /// Take the folder as trusted, whatever ~/.claude.json says
    #[arg(long)]
    trusted: bool,
}

impl Can {
    pub(crate) fn run(self, claude: &Claude, session: &Session) -> Result<Exit, Error> {
        let call = self.call()?;
        let snapshot = claude.load(&session.host)?;
        let mut permissions = claude.permissions(&snapshot, &session.host);
        if let Some(mode) = self.mode {
            permissions = permissions.with_mode(mode);
        }
        if self.trusted {
            permissions = permissions.trusting();
        }
        let printer =
            Printer { session, snapshot: &snapshot, secrets: session.secrets(Some(&snapshot)) };
        let mut exit = Exit::Done;
        if let Some(call) = call {
            let answer = permissions.decide(&call);
            if session.options.json {
                session.console.json(&printer.to_value(&answer));
            } else if session.options.quiet {
                session.console.say(answer.decision.as_str());
            } else {
                session.console.out(&printer.text(&answer));
            }
            if answer.decision != Decision::Allow {
                exit = Exit::No;
            }
        } else {
            printer.answer_each_line(&permissions)?;
        }
        session.report_about(&snapshot, &KeyPath::dotted("permissions"), &[]);
        Ok(exit)
    }

    /// The call that the arguments describe, or none if calls come from standard input.
    fn call(&self) -> Result<Option<Call>, Error> {
        match (&*self.tool, self.input.as_deref()) {
            ("-", None) => Ok(None),
            ("-", Some(_)) => Err(Error::new(ErrorKind::Usage, codes::USAGE, "- takes no input")
                .with_help("send each call on standard input")),
            (tool, input) => Call::parse(tool, input).map(Some),
        }
    }
}

struct Printer<'a> {
    session: &'a Session,
    snapshot: &'a Snapshot,
    secrets: Secrets,
}

impl Printer<'_> {
    /// Each line gets one in return, as soon as it is read, so that a program can hold a dialogue.
    fn answer_each_line(&self, permissions: &Permissions<'_>) -> Result<(), Error> {
        let (mut input, console) = (io::stdin().lock(), &self.session.console);
        let failed = |error| {
            Error::new(
                ErrorKind::Io,
                codes::IO,
                format!("standard input could not be read: {error}"),
            )
        };
        for number in 1_u64.. {
            let mut line = Vec::new();
            let length = input
                .by_ref()
                .take(MAX_CALL_BYTES + 1)
                .read_until(b'\n', &mut line)
                .map_err(failed)?;
            if length == 0 || console.is_closed() {
                break;
            }
            if length as u64 > MAX_CALL_BYTES {
                let message =
                    format!("line {number} of standard input is longer than the limit of 16 MiB");
                return Err(Error::new(ErrorKind::Refused, codes::TOO_LARGE, message));
            }
            let line = String::from_utf8_lossy(&line);
            let line = line.trim_start_matches('\u{FEFF}').trim();
            if line.is_empty() {
                continue;
            }
            let answer = read_call(line).map(|call| permissions.decide(&call));
            let fault = || {
                format!(
                    r#"line {number} is no call; write it like {{"tool_name": "Bash", "tool_input": {{"command": "ls"}}}}"#
                )
            };
            let text = match (answer, self.session.options.json) {
                (Some(answer), true) => self.to_value(&answer).to_json(),
                (Some(answer), false) if self.session.options.quiet => {
                    answer.decision.as_str().into()
                }
                (Some(answer), false) => headline(&answer),
                (None, true) => {
                    let none = Value::from_iter(Vec::<Value>::new());
                    map! { "decision" => "unknown", "reason" => fault(), "parts" => none.clone(), "hooks" => none }.to_json()
                }
                (None, false) => format!("{}: {}", paint(DOUBTFUL, "unknown"), fault()),
            };
            console.say(&text);
        }
        Ok(())
    }

    fn rule(&self, rule: &Value) -> Value {
        let layer = self.snapshot.layer_of(rule.origin()).map(Layer::name);
        let fields = map! { "value" => self.secrets.mask(&[], rule), "layer" => layer };
        report::located(fields, self.snapshot.locate(rule.origin()).as_ref())
    }

    fn to_value(&self, answer: &Answer) -> Value {
        let parts = answer.parts.iter().map(|part| {
            map! {
                "text" => &*self.secrets.mask_text(&part.text),
                "decision" => part.decision.as_str(),
                "reason" => part.reason,
                "rule" => part.rule.as_ref().map(|rule| self.rule(rule)),
            }
        });
        let near_misses = answer.near_misses.iter().map(|miss| {
            map! { "rule" => self.rule(&miss.rule), "list" => miss.list.as_str(), "reason" => miss.reason }
        });
        let remedy = answer.remedy.as_ref().map(|remedy| {
            let rules = if let Remedy::Rules(rules) = remedy { &rules[..] } else { &[] };
            let rules: Value = rules.iter().map(|rule| self.secrets.mask(&[], rule)).collect();
            map! { "rules" => rules, "help" => self.help(remedy) }
        });
        map! {
            "decision" => answer.decision.as_str(),
            "reason" => &answer.reason,
            "mode" => answer.mode.as_str(),
            "parts" => parts.collect::<Value>(),
            "near_misses" => near_misses.collect::<Value>(),
            "hooks" => hooks::to_value(&answer.hooks, self.snapshot, self.session),
            "remedy" => remedy,
        }
    }

    fn masked(&self, rule: &Value) -> String {
        self.secrets.mask(&[], rule).as_str().unwrap_or_default().to_owned()
    }

    fn cells(&self, rule: &Value) -> [(String, Style); 3] {
        let layer = self.snapshot.layer_of(rule.origin()).map_or("", Layer::name);
        [
            (self.masked(rule), PLAIN),
            (layer.to_owned(), LAYER),
            (self.session.origin(self.snapshot, rule), FAINT),
        ]
    }

    fn text(&self, answer: &Answer) -> String {
        let mut table = Table::indented(2).cutting(1);
        for part in &answer.parts {
            let mut row = vec![
                (part.decision.as_str().to_owned(), style(part.decision)),
                (shorten(self.secrets.mask_text(&part.text).into_owned(), LONGEST), PLAIN),
            ];
            row.extend(part.rule.iter().flat_map(|rule| self.cells(rule)));
            table.row(row);
            if part.rule.is_none() && !answer.reason.starts_with(part.reason) {
                table.note(1, &format!("→ {}", part.reason), FAINT);
            }
        }
        let mut text = format!("{}\n{}", headline(answer), table.render());
        if !answer.near_misses.is_empty() {
            let mut table = Table::indented(2);
            for miss in &answer.near_misses {
                table.row(
                    [(miss.list.as_str().to_owned(), FAINT)]
                        .into_iter()
                        .chain(self.cells(&miss.rule)),
                );
                table.note(1, &format!("→ {}", miss.reason), FAINT);
            }
            text += &format!("rules that do not apply:\n{}", table.render());
        }
        if !answer.hooks.is_empty() {
            let hooks = hooks::table(&answer.hooks, self.snapshot, self.session, 2);
            text += &format!("hooks that run, and can still intervene:\n{hooks}");
        }
        if let Some(remedy) = &answer.remedy {
            text += &format!("help: {}\n", printable(&self.help(remedy)));
        }
        text
    }

    fn help(&self, remedy: &Remedy) -> String {
        match remedy {
            Remedy::Rules(rules) => {
                let quoted = |rule| format!("'{}'", self.masked(rule).replace('\'', r"'\''"));
                let rules: Vec<_> = rules.iter().map(quoted).collect();
                format!("to allow it: strata claude add permissions.allow {}", rules.join(" "))
            }
            Remedy::None(reason) => format!("no allow rule can stop this question: {reason}"),
            _ => "start Claude Code here and trust the folder; --trusted shows the answer then"
                .to_owned(),
        }
    }
}

fn read_call(line: &str) -> Option<Call> {
    let call = Json::new().value(line).ok()?;
    let input = call.get("tool_input").cloned().unwrap_or_else(Value::empty_map);
    Some(Call::new(call.get("tool_name")?.as_str()?, input))
}

fn headline(answer: &Answer) -> String {
    format!("{}: {}", paint(style(answer.decision), answer.decision.as_str()), answer.reason)
}

fn style(decision: Decision) -> Style {
    match decision {
        Decision::Allow => GOOD,
        Decision::Deny => BAD,
        _ => DOUBTFUL,
    }
}
