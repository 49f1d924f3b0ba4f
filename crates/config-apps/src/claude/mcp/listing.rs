//! The servers that `managed-mcp.json`, `.mcp.json` and `~/.claude.json` define.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use config_sources::tree::{Location, Map};
use config_sources::{Diagnostic, Document, Format, Host, Layer, Snapshot, Value, map};

use super::McpServer;
use crate::claude::can::state;
use crate::claude::format::SettingsJson;
use crate::claude::trust::is_plugin_only;
use crate::claude::{codes, policy, repository};

/// Every configured server, highest scope first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct McpListing {
    /// Those that lose to another of their name are included.
    pub servers: Vec<McpEntry>,
    /// The files that could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

/// One definition of a server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct McpEntry {
    /// The server's name.
    pub name: String,
    /// `managed`, `local`, `project` or `user`.
    pub scope: &'static str,
    /// As written, secrets included.
    pub definition: Value,
    /// Where its name stands.
    pub location: Location,
    /// Why a session would not start it, if it would not.
    pub off: Option<&'static str>,
}

impl McpListing {
    pub(crate) fn of(snapshot: &Snapshot, host: &Host) -> Self {
        let mut listing = Self::default();
        let managed = managed_file(host);
        let state = listing.read(host, &state::file(host));
        let project = state.as_ref().and_then(|(_, root)| state::project(root, host));
        listing.add_file(host, "managed", &managed);
        if let Some(((document, _), project)) = state.as_ref().zip(project) {
            listing.add("local", document, project);
        }
        listing.add_project_files(host);
        if let Some((document, root)) = &state {
            listing.add("user", document, root);
        }

        let approval = Approval::of(snapshot, project);
        let (is_managed, is_locked) =
            (host.exists(&managed), is_plugin_only(snapshot.layers(), "mcp"));
        let disabled = names(project, "disabledMcpServers");
        let mut taken = HashSet::new();
        for server in &mut listing.servers {
            let unapproved = approval.objection(&server.name).filter(|_| server.scope == "project");
            server.off = if is_managed && server.scope != "managed" {
                Some("managed-mcp.json exists, so no other server counts")
            } else if is_locked && server.scope != "managed" {
                Some(
                    "policy sets strictPluginOnlyCustomization, so only policy or a plugin can supply a server",
                )
            } else if unapproved.is_some() {
                unapproved
            } else if !taken.insert(server.name.clone()) {
                Some("a higher entry has the same name")
            } else if disabled.contains(&*server.name) {
                Some("it is switched off for this project, by disabledMcpServers in ~/.claude.json")
            } else {
                server.objection(snapshot, host)
            };
        }
        listing
    }

    /// Each file's servers as a layer, lowest first, whether they are on or not: a reviewer's machine
    /// has approved none.
    pub(crate) fn layers(&self) -> Vec<Layer> {
        let files = self
            .servers
            .chunk_by(|a, b| a.scope == b.scope && a.location.file() == b.location.file());
        let layer = |servers: &[McpEntry]| {
            let entries: Map = servers.iter().map(|it| (&*it.name, &it.definition)).collect();
            Layer::new(
                "mcp",
                servers[0].location.document().clone(),
                map! { "mcpServers" => entries },
            )
        };
        files.rev().map(layer).collect()
    }

    /// The faults of the files that people write by hand.
    pub(crate) fn faults(host: &Host) -> Vec<Diagnostic> {
        let mut listing = Self::default();
        listing.add_file(host, "managed", &managed_file(host));
        listing.add_project_files(host);
        listing.diagnostics
    }

    fn add_project_files(&mut self, host: &Host) {
        let checkout = repository::checkout(host);
        let parents = repository::parents(host, checkout.or(Some(host.cwd())));
        for folder in [host.cwd()].into_iter().chain(parents.into_iter().rev()) {
            self.add_file(host, "project", &folder.join(".mcp.json"));
        }
    }

    fn add_file(&mut self, host: &Host, scope: &'static str, file: &Path) {
        let Some((document, root)) = self.read(host, file) else { return };
        if root.get("mcpServers").and_then(Value::as_map).is_none() && !root.is_leaf() {
            let fault = Diagnostic::warning(
                codes::MISPLACED_KEY,
                "this file has no mcpServers map, so it defines no server",
            );
            self.diagnostics.push(
                fault
                    .with_help(r#"put the servers inside {"mcpServers": {…}}"#)
                    .in_document(&document, 0),
            );
        }
        self.add(scope, &document, &root);
    }

    fn read(&mut self, host: &Host, file: &Path) -> Option<(Document, Value)> {
        let parse = |document| Ok((SettingsJson.parse(&document, &mut Vec::new())?, document));
        match host.read(file, state::MAX_BYTES).transpose()?.and_then(parse) {
            Ok((root, document)) => Some((document, root)),
            Err(error) => {
                self.diagnostics.push(error.diagnostic().clone().in_file(file));
                None
            }
        }
    }

    fn add(&mut self, scope: &'static str, document: &Document, holder: &Value) {
        let Some(servers) = holder.get("mcpServers") else { return };
        for (name, definition) in servers.entries() {
            let origin = servers
                .as_map()
                .and_then(|map| map.key_origin(name))
                .unwrap_or(definition.origin());
            let location = Location::new(document, origin.offset());
            self.servers.push(McpEntry {
                name: name.to_owned(),
                scope,
                definition: definition.clone(),
                location,
                off: None,
            });
        }
    }
}

impl McpEntry {
    /// The server with its command or URL, unless the definition has neither.
    pub fn server(&self) -> Option<McpServer> {
        let text = |field| self.definition.get(field).and_then(Value::as_str);
        let named = McpServer::named(&self.name);
        Some(match (text("type"), text("command"), text("url")) {
            (None | Some("stdio"), Some(command), _) => {
                let arguments = self.definition.get("args").map_or(&[][..], Value::items);
                named.with_command(
                    [command].into_iter().chain(arguments.iter().filter_map(Value::as_str)),
                )
            }
            (Some(_), _, Some(url)) => named.with_url(url),
            _ => return None,
        })
    }

    fn objection(&self, snapshot: &Snapshot, host: &Host) -> Option<&'static str> {
        let Some(server) = self.server() else {
            return Some("it has neither a command, nor a type and a url");
        };
        let verdict = server.judge(snapshot, host);
        (!verdict.allowed).then_some(verdict.reason)
    }
}

/// Which of a project's servers the user has agreed to.
struct Approval<'a> {
    all: bool,
    enabled: HashSet<&'a str>,
    disabled: HashSet<&'a str>,
}

impl<'a> Approval<'a> {
    /// The answers are in the settings, or in the program's state.
    fn of(snapshot: &'a Snapshot, project: Option<&'a Value>) -> Self {
        let holders = [Some(snapshot.obeyed()), project];
        let list = |key| holders.into_iter().flat_map(|holder| names(holder, key)).collect();
        let all = holders.into_iter().any(|holder| {
            holder.and_then(|it| it.get("enableAllProjectMcpServers")?.as_bool()) == Some(true)
        });
        Self {
            all,
            enabled: list("enabledMcpjsonServers"),
            disabled: list("disabledMcpjsonServers"),
        }
    }

    fn objection(&self, name: &str) -> Option<&'static str> {
        if self.disabled.contains(name) {
            return Some("disabledMcpjsonServers lists it");
        }
        let is_approved = self.all || self.enabled.contains(name);
        (!is_approved).then_some(
            "it is not approved yet; Claude Code will ask, or list it in enabledMcpjsonServers",
        )
    }
}

fn names<'a>(holder: Option<&'a Value>, key: &str) -> HashSet<&'a str> {
    holder
        .and_then(|holder| holder.get(key))
        .map_or(&[][..], Value::items)
        .iter()
        .filter_map(Value::as_str)
        .collect()
}

fn managed_file(host: &Host) -> PathBuf {
    host.system_path(&policy::managed_file(host.platform(), "managed-mcp.json"))
}
