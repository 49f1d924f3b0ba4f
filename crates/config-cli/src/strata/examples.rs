//! The examples of `--help`.

use clap::Command;

/// Whole command lines, without `strata`. Each is shown for its verb.
const OWN: &str = "\
claude can Bash 'git push --force'
claude can Read .env
claude can WebFetch https://example.com/
claude can mcp__db__query '{\"env\":\"prod\"}'
claude hooks
claude hooks PreToolUse Bash
claude mcp
claude policy --root ./image --platform macos
hermes env list
hermes env set OPENROUTER_API_KEY
hermes migrate --dry-run
hermes model
hermes profile list
hermes setup
flowcast agent reviewer
flowcast provider local
flowcast run reviewer 'Look at this change' --dry-run
app strata.toml policy status
completions bash";

/// The same for the verbs of every app. The first few stand for the app as a whole.
const COMMON: &str = "\
show
explain KEY
set KEY VALUE
check
show KEY --json --origins
get KEY
sources
check --deny warnings --format github
check --fix --dry-run
test expectations.toml
set KEY VALUE --dry-run
unset KEY
add LIST ITEM
remove LIST ITEM
move KEY --from project --to user
move LIST ITEM --from user --to project
undo
diff
diff --rev main...HEAD --fail-on loosens
watch
lsp
schema
template
variables
report -o settings.html";

const FOR_THE_APP: usize = 4;

/// What stands for KEY, VALUE, LIST and ITEM in an app. The last row is for every other app.
const WORDS: &[(&str, [&str; 4])] = &[
    ("claude", ["model", "opus", "permissions.deny", "WebFetch 'Bash(rm *)'"]),
    ("hermes", ["agent.max_turns", "50", "toolsets", "web"]),
    ("flowcast", ["providers.local.model", "llama3", "agents.reviewer.allowTools", "Read"]),
    (
        "codex",
        ["sandbox_mode", "read-only", "sandbox_workspace_write.writable_roots", "/srv/cache"],
    ),
    ("gemini", ["general.vimMode", "true", "tools.exclude", "run_shell_command"]),
    ("cargo", ["build.jobs", "4", "registry.global-credential-providers", "cargo:token"]),
    ("app", ["server.port", "443", "server.hosts", "example.com"]),
    ("", ["KEY", "VALUE", "KEY", "ITEM"]),
];

/// `strata`, with examples at every level. This defines every verb, so it is done only for help.
pub(super) fn added(mut strata: Command) -> Command {
    strata.build();
    let overview =
        ["", "claude explain permissions.deny", "claude can Bash 'git push'", "hermes check"];
    for app in strata.get_subcommands_mut() {
        let lines = lines(app);
        let depth = 1 + app.get_positionals().count();
        for verb in app.get_subcommands_mut() {
            let is_own = |line: &&String| line.split(' ').nth(depth) == Some(verb.get_name());
            let own = Vec::from_iter(lines.iter().filter(is_own));
            *verb = show(std::mem::take(verb), own);
        }
        *app = show(std::mem::take(app), lines.iter().take(FOR_THE_APP));
    }
    show(strata, overview)
}

fn lines(app: &Command) -> Vec<String> {
    let name = app.get_name();
    let words = WORDS.iter().find(|(own, _)| *own == name || own.is_empty());
    let [key, value, list, items] = words.map(|row| row.1).unwrap_or_default();
    let manifest = if app.get_positionals().next().is_some() { " strata.toml" } else { "" };
    let fill = |line: &str| {
        let items =
            if line.starts_with("move") { items.split(' ').next().unwrap_or(items) } else { items };
        let line = line.replace("KEY", key).replace("VALUE", value);
        format!("{name}{manifest} {}", line.replace("LIST", list).replace("ITEM", items))
    };
    let common = COMMON.lines().filter(|_| app.has_subcommands()).map(fill);
    let own = OWN.lines().filter(|line| line.split(' ').next() == Some(name));
    common.chain(own.map(str::to_owned)).collect()
}

fn show(command: Command, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Command {
    let line = |line: &str| format!("\n  strata {line}").trim_end().to_owned();
    let lines: String = lines.into_iter().map(|it| line(it.as_ref())).collect();
    if lines.is_empty() { command } else { command.after_help(format!("Examples:{lines}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_a_command() {
        let mut strata = crate::strata::command();
        strata.build();
        let all = Vec::from_iter(
            strata.get_subcommands().filter(|it| it.get_name() != "help").flat_map(lines),
        );
        assert!(OWN.lines().all(|line| all.iter().any(|it| it == line)));
        for line in all {
            let words = line.split('\'').enumerate().flat_map(|(at, piece)| {
                if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
            });
            let parsed = strata.clone().try_get_matches_from(["strata"].into_iter().chain(words));
            assert!(parsed.is_ok(), "{line}: {}", parsed.unwrap_err());
        }
    }
}
