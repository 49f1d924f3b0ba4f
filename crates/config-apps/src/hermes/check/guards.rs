//! The changes that loosen Hermes's settings.

use config_sources::Value;
use config_tool::diff::Guard;

const LOCKED_IF_TRUE: &str =
    "security.redact_secrets security.tirith_enabled security.website_blocklist.enabled
    privacy.redact_pii approvals.mcp_reload_confirm approvals.destructive_slash_confirm";
const OPEN_IF_TRUE: &str =
    "security.allow_private_urls security.tirith_fail_open security.allow_lazy_installs
    browser.allow_private_urls hooks_auto_accept";

pub(crate) fn all() -> Vec<Guard> {
    // YAML reads a bare `off` as false, which Hermes takes to mean the same.
    let modes = [Value::null(), "smart".into(), "off".into(), false.into()];
    [
        Guard::each("approvals.mode", |key| Guard::scale(key, &modes)),
        Guard::each("approvals.cron_mode", |key| Guard::scale(key, [None, Some("approve")])),
        Guard::each("approvals.deny", |key| Guard::denies(key, "a deny rule")),
        Guard::each("security.website_blocklist.domains", |key| {
            Guard::denies(key, "a blocked domain")
        }),
        Guard::each("command_allowlist", |key| Guard::allows(key, "an allowed command")),
        Guard::each("hooks.*", |key| Guard::denies(key, "a hook")),
        Guard::each("hooks.* plugins.enabled", Guard::runs),
        Guard::each(
            "mcp_servers.*.command mcp_servers.*.args mcp_servers.*.url quick_commands.*.command",
            Guard::command,
        ),
        Guard::each("terminal.backend", |key| {
            Guard::opens(key, "local", "commands run on this machine")
        }),
        Guard::each(LOCKED_IF_TRUE, |key| Guard::lock(key, true)),
        Guard::each(OPEN_IF_TRUE, |key| Guard::opens(key, true, "a safeguard is switched off")),
        Guard::each("model.base_url", Guard::endpoint),
        Guard::each("**.base_url providers.*.api", Guard::endpoint_of_entry),
    ]
    .concat()
}
