//! `strata claude mcp`.

use clap::Args;
use config_apps::claude::{Claude, McpEntry, McpServer};
use config_core::{Error, KeyPath, Layer, Value, map, printable};
use config_tool::Tool;
use config_tool::report;

use crate::exit::Exit;
use crate::render::style::{self, BAD, FAINT, GOOD, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief};
use crate::session::Session;

#[derive(Args)]
pub(crate) struct Mcp {
    /// The server to ask about; without it, every configured server is listed
    name: Option<String>,
    /// The URL of a remote server
    #[arg(long, conflicts_with = "command", requires = "name")]
    url: Option<String>,
    /// The program and arguments of a local server; it is not started
    #[arg(value_name = "COMMAND")]
    command: Vec<String>,
}

impl Mcp {
    pub(crate) fn run(self, claude: &Claude, session: &Session) -> Result<Exit, Error> {
        let Some(name) = self.name else { return list(claude, session) };
        let snapshot = claude.load(&session.host)?;
        let server = match (McpServer::named(&name), self.url) {
            (server, Some(url)) => server.with_url(url),
            (server, None) if self.command.is_empty() => {
                let listing = claude.mcp_servers(&snapshot, &session.host);
                let named = listing.servers.iter().filter(|entry| entry.name == name);
                // The definition that is on, or else the highest.
                let entry = named.min_by_key(|entry| entry.off.is_some());
                entry.and_then(McpEntry::server).unwrap_or(server)
            }
            (server, None) => server.with_command(self.command),
        };
        let verdict = claude.mcp(&snapshot, &session.host, &server);
        let entry = verdict.decided_by.as_ref();
        let shown = entry.map(|entry| session.secrets(Some(&snapshot)).mask(&[], entry));
        let layer = entry.and_then(|entry| snapshot.layer_of(entry.origin()));
        let location = entry.and_then(|entry| snapshot.locate(entry.origin()));
        if session.options.json {
            let report = map! {
                "name" => &name,
                "allowed" => verdict.allowed,
                "reason" => verdict.reason,
                "entry" => shown,
                "layer" => layer.map(Layer::name),
                "tier" => layer.and_then(Layer::tier),
                "notes" => verdict.notes.iter().copied().collect::<Value>(),
            };
            session.console.json(&report::located(report, location.as_ref()));
        } else {
            let name = paint(STRONG, printable(&name));
            let answer = if verdict.allowed {
                paint(GOOD, t!("mcp.allowed", "allowed"))
            } else {
                paint(BAD, t!("mcp.blocked", "blocked"))
            };
            let mut table = Table::indented(2);
            if let Some((shown, layer)) = shown.zip(layer) {
                table.row([
                    (brief(&shown), PLAIN),
                    (style::layer_name(layer.name(), layer.tier()), LAYER),
                    (location.map(|at| session.place(&at)).unwrap_or_default(), FAINT),
                ]);
            }
            for note in &verdict.notes {
                table.note(0, &format!("→ {note}"), PLAIN);
            }
            session.answer(&format!("{name}: {answer}: {}\n", verdict.reason), &table.render());
        }
        session.report_about(&snapshot, &KeyPath::dotted("allowedMcpServers"), &[]);
        Ok(if verdict.allowed { Exit::Done } else { Exit::No })
    }
}

fn list(claude: &Claude, session: &Session) -> Result<Exit, Error> {
    let snapshot = claude.load(&session.host)?;
    let (listing, secrets) =
        (claude.mcp_servers(&snapshot, &session.host), session.secrets(Some(&snapshot)));
    if session.options.json {
        let describe = |server: &McpEntry| {
            let fields = map! {
                "name" => &server.name,
                "scope" => server.scope,
                "on" => server.off.is_none(),
                "reason" => server.off,
                "definition" => secrets.mask(&[], &server.definition),
            };
            report::located(fields, Some(&server.location))
        };
        session
            .console
            .json(&map! { "servers" => listing.servers.iter().map(describe).collect::<Value>() });
    } else if listing.servers.is_empty() {
        session.remark("no server is defined in .mcp.json, ~/.claude.json or managed-mcp.json");
    } else {
        let mut table = Table::default();
        for server in &listing.servers {
            let (state, style) = if server.off.is_none() { ("on", GOOD) } else { ("off", BAD) };
            table.row([
                (server.name.clone(), STRONG),
                (state.to_owned(), style),
                (server.scope.to_owned(), LAYER),
                (session.place(&server.location), FAINT),
            ]);
            if let Some(reason) = server.off {
                table.note(1, &format!("→ {reason}"), PLAIN);
            }
        }
        session.console.out(&table.render());
    }
    session.report_some(&listing.diagnostics, &secrets);
    session.report_about(&snapshot, &KeyPath::dotted("allowedMcpServers"), &[]);
    Ok(Exit::Done)
}
