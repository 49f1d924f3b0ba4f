//! Whether the allowlist and the denylist let an MCP server run.

mod listing;

use std::fmt;

use config_sources::{Host, Snapshot, Value};
use url::{Position, Url};

pub use listing::{McpEntry, McpListing};

use super::can::pattern::fits;
use super::session::variable;
use super::trust::{is_locked, is_plugin_only};

/// An MCP server to ask about.
#[derive(Clone)]
pub struct McpServer {
    name: String,
    transport: Option<Transport>,
}

#[derive(Clone)]
enum Transport {
    Command(Vec<String>),
    Url(String),
}

/// The answer for one [`McpServer`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct McpVerdict {
    /// Whether the server may run.
    pub allowed: bool,
    /// Why.
    pub reason: &'static str,
    /// The entry that matched or, where none did, the allowlist. Its origin gives the line.
    pub decided_by: Option<Value>,
    /// What else bears on the answer.
    pub notes: Vec<&'static str>,
}

impl McpServer {
    /// A server of which only the name is known.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), transport: None }
    }

    /// It is started with this program and these arguments.
    #[must_use]
    pub fn with_command(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self { transport: Some(Transport::Command(words)), ..self }
    }

    /// It is reached at this URL.
    #[must_use]
    pub fn with_url(self, url: impl Into<String>) -> Self {
        Self { transport: Some(Transport::Url(url.into())), ..self }
    }

    pub(super) fn judge(&self, snapshot: &Snapshot, host: &Host) -> McpVerdict {
        let expand = |text: &str| {
            expand(text, |name| variable(snapshot.effective(), host, name).map(|found| found.0))
        };
        let transport = self.transport.as_ref().map(|transport| match transport {
            Transport::Command(words) => {
                Transport::Command(words.iter().map(|word| expand(word)).collect())
            }
            Transport::Url(url) => Transport::Url(expand(url)),
        });
        let by_name =
            |entry: &&Value| entry.get("serverName").and_then(Value::as_str) == Some(&self.name);
        let by_transport =
            |entry: &&Value| match (&transport, entry.get("serverCommand"), entry.get("serverUrl"))
            {
                (Some(Transport::Command(words)), Some(listed), _) => listed
                    .items()
                    .iter()
                    .filter_map(Value::as_str)
                    .map(expand)
                    .eq(words.iter().cloned()),
                (Some(Transport::Url(url)), _, Some(listed)) => {
                    listed.as_str().is_some_and(|pattern| url_matches(&expand(pattern), url))
                }
                _ => false,
            };
        let allowlist = snapshot.obeyed().get("allowedMcpServers");
        let allowing = allowlist.map_or(&[][..], Value::items);
        let denying = snapshot.obeyed().get("deniedMcpServers").map_or(&[][..], Value::items);
        let has = |entries: &[Value], field| entries.iter().any(|entry| entry.get(field).is_some());
        // Policy's entries come last, and are the ones to credit.
        let (allowed, reason, decided_by) = match (
            denying.iter().rfind(|e| by_name(e) || by_transport(e)),
            &transport,
        ) {
            (Some(entry), _) => (false, "it matches an entry of deniedMcpServers", Some(entry)),
            _ if allowlist.is_none() => {
                (true, "no allowlist is in force, and no entry of deniedMcpServers matches", None)
            }
            _ if allowing.is_empty() => {
                (false, "allowedMcpServers is empty, which lets no server pass", allowlist)
            }
            (_, transport) => {
                let (entry, otherwise) = match transport {
                    Some(Transport::Command(_)) if has(allowing, "serverCommand") => (
                        allowing.iter().rfind(by_transport),
                        "allowedMcpServers lists commands, so a name does not count, and none is this command",
                    ),
                    Some(Transport::Url(_)) if has(allowing, "serverUrl") => (
                        allowing.iter().rfind(by_transport),
                        "allowedMcpServers lists URLs, so a name does not count, and none matches this URL",
                    ),
                    _ => (
                        allowing.iter().rfind(by_name),
                        "no entry of allowedMcpServers has this name",
                    ),
                };
                let matched = entry.map(|_| "it matches an entry of allowedMcpServers");
                (matched.is_some(), matched.unwrap_or(otherwise), entry.or(allowlist))
            }
        };
        let layers = snapshot.layers();
        let names_transports = |entries| has(entries, "serverCommand") || has(entries, "serverUrl");
        let needs_transport = !denying.iter().any(|entry| by_name(&entry))
            && (names_transports(allowing) || allowed && names_transports(denying));
        let is_no_url = matches!(&transport, Some(Transport::Url(url))
            if !Url::parse(url).is_ok_and(|url| url.has_host()));
        let locked = is_locked(layers, "allowManagedMcpServersOnly");
        let by_policy =
            |entry: &Value| snapshot.layer_of(entry.origin()).is_some_and(|l| l.name() == "policy");
        let notes = [
            (
                transport.is_none() && needs_transport,
                "the lists name commands or URLs, so the answer may differ once this server's is given",
            ),
            (
                is_no_url,
                "this URL lacks a scheme or a host; give it whole, as in https://host/path",
            ),
            (locked, "policy sets allowManagedMcpServersOnly, so only its own allowlist counts"),
            (
                allowed
                    && decided_by.is_some_and(|entry| !by_policy(entry))
                    && super::trust::in_policy(layers, "allowedMcpServers").is_some(),
                "this entry widens policy's allowlist; allowManagedMcpServersOnly would prevent that",
            ),
            (
                allowed && is_plugin_only(layers, "mcp"),
                "policy sets strictPluginOnlyCustomization, so only policy or a plugin can supply the server",
            ),
        ];
        let notes = notes.into_iter().filter(|note| note.0).map(|note| note.1).collect();
        McpVerdict { allowed, reason, decided_by: decided_by.cloned(), notes }
    }
}

/// Leaves out the command and the URL, which can hold secrets.
impl fmt::Debug for McpServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("McpServer").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Replaces `${NAME}` and `${NAME:-default}`. One that has no value stays as written.
fn expand<'a>(text: &str, variable: impl Fn(&str) -> Option<&'a str>) -> String {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((inside, after)) = after.split_once('}')
    {
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(n, d)| (n, Some(d)));
        expanded += before;
        expanded +=
            variable(name).or(default).unwrap_or(&rest[before.len()..rest.len() - after.len()]);
        rest = after;
    }
    expanded + rest
}

/// Scheme, host and path are matched apart, so that a `*` in the host cannot reach into the path.
fn url_matches(pattern: &str, url: &str) -> bool {
    let (scheme, rest) = pattern.split_once("://").unwrap_or(("*", pattern));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let Ok(url) = Url::parse(url) else { return pattern == "*" };
    let host = url.host_str().unwrap_or_default().trim_end_matches('.').to_lowercase();
    let authority = authority.replace(".:", ":").trim_end_matches('.').to_lowercase();
    let with_port = url.port_or_known_default().map(|port| format!("{host}:{port}"));
    fits(&scheme.to_lowercase(), url.scheme())
        && (url.port().is_none() && fits(&authority, &host)
            || with_port.is_some_and(|at| fits(&authority, &at)))
        && (path.is_empty() || fits(path, &url[Position::BeforePath..Position::AfterQuery]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_matched_part_by_part() {
        for (pattern, url, matches) in [
            ("https://mcp.example.com", "https://MCP.example.com./any/path?q", true),
            ("https://MCP.example.com/a", "https://mcp.example.com:443/a", true),
            ("https://mcp.example.com/a", "https://mcp.example.com/A", false),
            ("https://mcp.example.com/a/*", "https://mcp.example.com/a/../b", false),
            ("https://*.example.com/*", "https://a.b.example.com", true),
            ("https://*.example.com/*", "https://other.invalid/.example.com/", false),
            ("https://mcp.example.com", "https://mcp.example.com@other.invalid/", false),
            ("https://mcp.example.com", "https://mcp.example.com:8443/", false),
            ("https://mcp.example.com", "http://mcp.example.com/", false),
            ("*://localhost:*/mcp", "http://localhost:3000/mcp", true),
            ("*", "ws://anything.invalid:1/x", true),
        ] {
            assert_eq!(url_matches(pattern, url), matches, "{pattern} against {url}");
        }
    }

    #[test]
    fn a_variable_without_a_value_takes_its_default_or_stays() {
        let expanded = expand("${A}/${A:-x}/${B:-y}/${B}/${", |name| (name == "A").then_some("a"));
        assert_eq!(expanded, "a/a/y/${B}/${");
    }
}
