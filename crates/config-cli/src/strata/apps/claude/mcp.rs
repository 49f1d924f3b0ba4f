//! `strata claude mcp`.

use clap::Args;
use config_apps::claude::{Claude, McpServer};
use config_core::{Error, KeyPath, Layer, Value, map, printable};
use config_tool::Tool;
use config_tool::report;

use crate::exit::Exit;
use crate::render::style::{self, BAD, FAINT, GOOD, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief};
use crate::session::Session;

#[derive(Args)]
pub(crate) struct Mcp {
    /// The server's name
    name: String,
    /// The URL of a remote server
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// The program and arguments of a local server; it is not started
    #[arg(value_name = "COMMAND")]
    command: Vec<String>,
}

impl Mcp {
    pub(crate) fn run(self, claude: &Claude, session: &Session) -> Result<Exit, Error> {
        let server = match (McpServer::named(&self.name), self.url) {
            (server, Some(url)) => server.with_url(url),
            (server, None) if self.command.is_empty() => server,
            (server, None) => server.with_command(self.command),
        };
        let snapshot = claude.load(&session.host)?;
        let verdict = claude.mcp(&snapshot, &session.host, &server);
        let entry = verdict.decided_by.as_ref();
        let shown = entry.map(|entry| session.secrets(Some(&snapshot)).mask(&[], entry));
        let layer = entry.and_then(|entry| snapshot.layer_of(entry.origin()));
        let location = entry.and_then(|entry| snapshot.locate(entry.origin()));
        if session.options.json {
            let report = map! {
                "name" => &self.name,
                "allowed" => verdict.allowed,
                "reason" => verdict.reason,
                "entry" => shown,
                "layer" => layer.map(Layer::name),
                "tier" => layer.and_then(Layer::tier),
                "notes" => verdict.notes.iter().copied().collect::<Value>(),
            };
            session.console.json(&report::located(report, location.as_ref()));
        } else {
            let name = paint(STRONG, printable(&self.name));
            let answer = match verdict.allowed {
                true => paint(GOOD, t!("mcp.allowed", "allowed")),
                false => paint(BAD, t!("mcp.blocked", "blocked")),
            };
            let mut table = Table::indented(2);
            if let Some((shown, layer)) = shown.zip(layer) {
                table.row([
                    (brief(&shown), PLAIN),
                    (style::layer_name(layer.name(), layer.tier()), LAYER),
                    (location.map(|at| session.place(&at)).unwrap_or_default(), FAINT),
                ]);
            }
            verdict.notes.iter().for_each(|note| table.note(0, &format!("→ {note}"), PLAIN));
            session.console.out(&format!(
                "{name}: {answer}: {}\n{}",
                verdict.reason,
                table.render()
            ));
        }
        session.report_about(&snapshot, &KeyPath::dotted("allowedMcpServers"), &[]);
        Ok(if verdict.allowed { Exit::Done } else { Exit::No })
    }
}
