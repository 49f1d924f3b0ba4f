//! Claude Code's four settings files.

use fastrand::Rng;

use crate::CLAUDE_LAYERS;
use crate::json::Json;
use crate::names::{Names, WORDS, pick, variable};

/// What differs by layer. The counts are those of the typical size.
struct Shape {
    model: &'static str,
    allow: usize,
    ask: usize,
    deny: usize,
    hooks: usize,
    /// Of plugins, and of sandbox domains.
    extras: usize,
}

const SHAPES: [Shape; 4] = [
    Shape { model: "sonnet", allow: 35, ask: 5, deny: 10, hooks: 2, extras: 5 },
    Shape { model: "opus", allow: 30, ask: 5, deny: 10, hooks: 2, extras: 5 },
    Shape { model: "haiku", allow: 25, ask: 0, deny: 5, hooks: 1, extras: 0 },
    Shape { model: "sonnet", allow: 5, ask: 5, deny: 15, hooks: 1, extras: 5 },
];
const VARIABLES: usize = 5;

const ALLOW: &[&str] = &[
    "Bash(pnpm run {}:*)",
    "Bash(cargo check -p {}:*)",
    "Bash(just {})",
    "Bash(git diff -- {}:*)",
    "Read(./services/{}/**)",
    "Edit(./lib/{}/**/*.rs)",
    "WebFetch(domain:{}.example.com)",
    "mcp__{}__query",
];
const ASK: &[&str] =
    &["Bash(git rebase {}:*)", "Bash(terraform apply {}:*)", "Edit(./schemas/{}/**)"];
const DENY: &[&str] = &[
    "Read(./private/{}/**)",
    "Read(./.env.{})",
    "Bash(helm uninstall {}:*)",
    "WebFetch(domain:{}.example.net)",
];

pub(crate) fn files(rng: &mut Rng, scale: usize) -> Vec<(String, String)> {
    let [mut allow, mut ask, mut deny] = [ALLOW, ASK, DENY].map(Names::new);
    let mut variables = Names::new(&["{}"]);
    let mut commands = Names::new(&["./scripts/verify-{}.sh"]);
    let mut plugins = Names::new(&["{}@acme-tools"]);
    let mut domains = Names::new(&["{}.example.org"]);
    let strings = |names: Vec<String>| Json::list(names.into_iter().map(Json::string));

    let mut files = Vec::new();
    for ((_, path), shape) in CLAUDE_LAYERS.into_iter().zip(SHAPES) {
        let permissions = Json::object([
            ("defaultMode", Json::string(pick(rng, &["default", "plan"]))),
            ("allow", strings(allow.layer(rng, shape.allow * scale))),
            ("ask", strings(ask.layer(rng, shape.ask * scale))),
            ("deny", strings(deny.layer(rng, shape.deny * scale))),
        ]);
        let env = Json::object(variables.layer(rng, VARIABLES * scale).iter().map(|name| {
            let url = format!("https://{}.example.com", pick(rng, WORDS));
            (variable(name, "URL"), Json::string(url))
        }));
        let enabled = plugins.layer(rng, shape.extras * scale).into_iter();
        let enabled = Json::object(enabled.map(|name| (name, Json::bare(rng.u8(..5) > 0))));
        let network = [("allowedDomains", strings(domains.layer(rng, shape.extras * scale)))];
        let sandbox = [("enabled", Json::bare(true)), ("network", Json::object(network))];
        let settings = Json::object([
            ("model", Json::string(shape.model)),
            ("cleanupPeriodDays", Json::bare(rng.u8(7..=90))),
            ("permissions", permissions),
            ("env", env),
            ("hooks", hooks(&commands.layer(rng, shape.hooks * scale))),
            ("enabledPlugins", enabled),
            ("sandbox", Json::object(sandbox)),
        ]);
        files.push((path.to_owned(), settings.into_file()));
    }
    files
}

fn hooks(commands: &[String]) -> Json {
    let mut events = [("PreToolUse", Vec::new()), ("PostToolUse", Vec::new())];
    for command in commands {
        // Seeded by the command, so that a hook that repeats in a later layer is equal as a whole.
        let rng = &mut Rng::with_seed(command.bytes().map(u64::from).sum());
        let hook = Json::object([
            ("type", Json::string("command")),
            ("command", Json::string(command)),
            ("timeout", Json::bare(30)),
        ]);
        let matcher = Json::string(pick(rng, &["Bash", "Edit|Write", "Read", "WebFetch"]));
        let group = Json::object([("matcher", matcher), ("hooks", Json::list([hook]))]);
        events[rng.usize(..2)].1.push(group);
    }
    let used = events.into_iter().filter(|(_, groups)| !groups.is_empty());
    Json::object(used.map(|(event, groups)| (event, Json::list(groups))))
}
