//! What must hold for every app, format and verb, whatever the files hold.

mod kept;
mod leaks;
mod refusals;
mod saved;

use crate::sandbox::{Output, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Syntax {
    Json,
    Yaml,
    Toml,
    Dotenv,
}

/// A file that an app reads, and a map in it that takes any names with text for values.
#[derive(Debug)]
struct Place {
    app: &'static str,
    file: &'static str,
    syntax: Syntax,
    /// The key of that map. The file spells only its last name.
    key: &'static str,
    /// The layer that edits it, or nothing.
    layer: &'static str,
}

const fn place(
    app: &'static str,
    file: &'static str,
    syntax: Syntax,
    key: &'static str,
    layer: &'static str,
) -> Place {
    Place { app, file, syntax, key, layer }
}

const OWN_APP: &str = "app {root}/strata.toml";

const PLACES: &[Place] = &[
    place("claude", "home/.claude/settings.json", Syntax::Json, "env", "user"),
    place("claude --like 2.1.358", "project/.claude/settings.json", Syntax::Json, "env", "project"),
    place("claude", "etc/claude-code/managed-settings.json", Syntax::Json, "env", ""),
    place("hermes", "home/.hermes/config.yaml", Syntax::Yaml, "extra", "user"),
    place("hermes", "home/.hermes/.env", Syntax::Dotenv, "", ""),
    place("flowcast", "home/.flowcast/providers.json", Syntax::Json, "providers.p", "user"),
    place("flowcast", "project/.flowcast/agents.yaml", Syntax::Yaml, "agents.a", "project"),
    place(OWN_APP, "home/own.toml", Syntax::Toml, "extra", "user"),
    place(OWN_APP, "project/own.yaml", Syntax::Yaml, "extra", "project"),
    place("acme config", "home/.acme/config.toml", Syntax::Toml, "extra", "user"),
    place("acme config", "home/.acme/localhost.json", Syntax::Json, "extra", "machine"),
];

const MANIFEST: &str = r#"
version = 1
name = "own"
layer = [{ name = "user", file = "~/own.toml" }, { name = "project", file = "own.yaml" }]
"#;

/// Each verb with each of its formats but `--json`. KEY is a key of the map, and MAP the map's.
const COMMON_VERBS: &[&str] = &[
    "show --origins",
    "get KEY",
    "get MAP",
    "explain KEY",
    "explain MAP",
    "sources",
    "check",
    "check --format github",
    "check --format sarif",
    "check --fix --dry-run",
    "diff --dir {root}/elsewhere",
    "diff --dir {root}/elsewhere --format markdown",
    "diff --dir {root}/elsewhere --format github",
    "schema",
    "report",
    "template",
    "variables",
    "set MAP.added 1x --layer LAYER --dry-run",
    "unset KEY --layer LAYER --dry-run",
    "add KEY item --layer LAYER --dry-run",
    "remove KEY item --layer LAYER --dry-run",
    "add KEY one two --layer LAYER --dry-run",
    "move KEY --from LAYER --to OTHER --dry-run",
    "test {root}/expectations.toml",
    "set KEY other --layer LAYER",
    "undo --dry-run",
    "undo",
];

const OWN_VERBS: &[(&str, &[&str])] = &[
    (
        "claude",
        &["policy", "can Bash NAME", "hooks", "mcp", "mcp NAME", "diff --against-release 2.1.358"],
    ),
    (
        "hermes",
        &[
            "env list",
            "env get NAME",
            "env set ADDED x --dry-run",
            "env unset NAME --dry-run",
            "migrate --dry-run",
            "model",
            "profile list",
            "setup",
        ],
    ),
    ("flowcast", &["provider p", "agent a", "run a hello --dry-run"]),
    ("app", &["policy status"]),
];

impl Place {
    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox
            .write("strata.toml", MANIFEST)
            .write("expectations.toml", self.expectations())
            .mkdir("elsewhere")
            .mkdir(self.file.rsplit_once('/').unwrap().0);
        sandbox
    }

    /// Expectations that fail, so that the map and its layer are printed.
    fn expectations(&self) -> String {
        let map = if self.key.is_empty() { "terminal" } else { self.key };
        format!("expect = [{{ key = '{map}', value = 1 }}, {{ layer = 'user', tier = 'none' }}]")
    }

    /// A file in which the map has these entries, one a line, with control characters as escapes.
    fn text(&self, entries: &[(&str, &str)]) -> String {
        let quoted = |text: &str| {
            let escape = |c: char| match c {
                '"' | '\\' => format!("\\{c}"),
                _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
                _ => c.to_string(),
            };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        };
        let lines = |between: &str, end: &str| {
            let lines = entries
                .iter()
                .map(|(name, value)| format!("  {}{between}{}", quoted(name), quoted(value)));
            lines.collect::<Vec<_>>().join(end)
        };
        let map = self.key.rsplit('.').next().unwrap();
        match self.syntax {
            Syntax::Json => format!("{{\"{map}\": {{\n{}\n}}}}\n", lines(": ", ",\n")),
            Syntax::Yaml => format!("{map}:\n{}\n", lines(": ", "\n")),
            Syntax::Toml => format!("[{map}]\n{}\n", lines(" = ", "\n")),
            Syntax::Dotenv => {
                entries.iter().map(|(name, value)| format!("{name}='{value}'\n")).collect()
            }
        }
    }

    /// The arguments of `verb`, about the entry `name`.
    fn arguments(&self, verb: &str, name: &str) -> Vec<String> {
        let map = if self.key.is_empty() { "terminal" } else { self.key };
        let layer = if self.layer.is_empty() { "user" } else { self.layer };
        let word = |word: &str| match word {
            "KEY" => format!("/{}/{name}", map.replace('.', "/")),
            "NAME" => name.to_owned(),
            "LAYER" => layer.to_owned(),
            "OTHER" => if layer == "user" { "project" } else { "user" }.to_owned(),
            _ => word.replace("MAP", map),
        };
        self.app.split(' ').chain(verb.split(' ')).map(word).collect()
    }

    /// The verb that prints the value of the entry.
    fn getter(&self) -> &'static str {
        if self.syntax == Syntax::Dotenv { "env get NAME" } else { "get KEY" }
    }

    /// Every verb of the app in every format, and the overview.
    fn every_command(&self, name: &str) -> Vec<Vec<String>> {
        let own =
            OWN_VERBS.iter().filter(|(app, _)| self.app.starts_with(app)).flat_map(|row| row.1);
        let verbs = COMMON_VERBS.iter().chain(own).map(|verb| self.arguments(verb, name));
        let plain: Vec<_> = verbs.chain([Vec::new()]).collect();
        let takes_json = plain.iter().filter(|words| !words.iter().any(|word| word == "--format"));
        let json = takes_json.map(|words| [&words[..], &["--json".to_owned()]].concat());
        json.collect::<Vec<_>>().into_iter().chain(plain).collect()
    }
}

fn words(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

/// Runs `faults` for every place side by side, and fails with all that it finds.
#[track_caller]
fn at_every_place(faults: impl Fn(&Place) -> Vec<String> + Sync) {
    let found: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = PLACES.iter().map(|place| scope.spawn(|| faults(place))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(found.is_empty(), "{} faults:\n{}", found.len(), found.join("\n"));
}

/// The account of a run that went wrong.
fn fault(place: &Place, what: &str, arguments: &[String], output: &Output) -> String {
    format!(
        "== {what}, in {}: strata {:?}\n{:.700}",
        place.file,
        arguments.join(" "),
        output.to_string()
    )
}

#[test]
fn no_verb_is_left_out() {
    let mut strata = config_cli::strata::command().disable_help_subcommand(true);
    // An app's verbs are defined only once the command is built.
    strata.build();
    assert!(strata.get_subcommands().any(clap::Command::has_subcommands));
    for app in strata.get_subcommands() {
        let own = OWN_VERBS.iter().filter(|row| row.0 == app.get_name()).flat_map(|row| row.1);
        let tried: Vec<_> =
            COMMON_VERBS.iter().chain(own).filter_map(|verb| verb.split(' ').next()).collect();
        // `watch` and `lsp` do not end, so the tests start them themselves.
        for verb in app
            .get_subcommands()
            .map(|verb| verb.get_name())
            .filter(|verb| !["watch", "lsp"].contains(verb))
        {
            assert!(
                tried.contains(&verb),
                "add `{} {verb}` to the verbs that are tried",
                app.get_name()
            );
        }
    }
}
