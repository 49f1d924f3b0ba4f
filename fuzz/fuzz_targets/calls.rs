//! Claude Code's `can`: the reading of a shell line, and the matchers of commands, paths and hosts.
//!
//! An input is a call's text, then perhaps a rule that allows and a rule that denies. The last is
//! a hook's matcher too.
#![no_main]

use std::sync::LazyLock;

use config_apps::Tool;
use config_apps::claude::{self, Call, Claude, Mode};
use serde_json::json;
use strata_fuzz::{SEPARATOR, host};

static CLAUDE: LazyLock<Claude> =
    LazyLock::new(|| Claude::new(claude::Options::default()).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let whole = String::from_utf8_lossy(input);
    let mut parts = whole.split(char::from(SEPARATOR));
    let [text, allow, deny] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let group = json!({"matcher": deny, "hooks": [{"type": "command", "command": "true"}]});
    let settings = json!({"permissions": {"allow": [allow], "deny": [deny]}, "hooks": {"PreToolUse": [group]}});
    let host = host();
    let file = host.root().unwrap().join("project/.claude/settings.json");
    let host = host.with_file(file, Some(settings.to_string().into_bytes()));
    let Ok(snapshot) = CLAUDE.load(&host) else { return };
    CLAUDE.hooks(&snapshot, None, Some("mcp__filesystem__list_allowed_directories"));
    let mode = if input.len() % 2 == 0 { Mode::Default } else { Mode::AcceptEdits };
    let permissions = CLAUDE.permissions(&snapshot, &host).with_mode(mode).trusting();
    for tool in ["Bash", "Read", "Edit", "WebFetch"] {
        permissions.decide(&Call::about(tool, text));
    }
});
