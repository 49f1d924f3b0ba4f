//! A secret that is planted anywhere, in a file that may be broken, comes out of no verb.

use crate::sandbox::Sandbox;
use crate::terminal::Terminal;
use crate::watch::Watching;

const SEEDS: u64 = 60;
const MANIFEST: &str = "version = 1\nname = \"acme\"\nsecrets = [\"vault.*\"]\n\
                        [[layer]]\nname = \"user\"\nfile = \"~/acme.toml\"\n";

/// An app's file. In its text, `§` stands for the entry that holds the secret.
struct File {
    app: &'static [&'static str],
    path: &'static str,
    text: &'static str,
    /// Ways to write an entry, each with its key. `§` stands for the secret.
    entries: &'static [(&'static str, &'static str)],
    /// An edit next to that entry.
    edit: &'static [&'static str],
}

const FILES: &[File] = &[
    File {
        app: &["claude"],
        path: "home/.claude/settings.json",
        text: "{\n  \"model\": \"opus\", \"cleanupPeriodDays\": \"x\", §,\n  \"modle\": 1\n}\n",
        entries: &[
            ("env.A_KEY_LIVE", r#""env": {"A_KEY_LIVE": "§"}"#),
            ("credentials.a", "\"credentials\": {\n\"a\":\n[\"§\"]}"),
            ("env.DB", r#""env": {"DB": "db:\/\/me:a/§@host"}"#),
            ("args[1]", "\"args\": [\"--token\",\n\"§\"]"),
            ("apiKeyHelper", r#""apiKeyHelper": "get -H \"Authorization: Key §\"""#),
            ("permissions.allow[0]", r#""permissions": {"allow": ["Bash(A_PIN=§ x)"]}"#),
            ("password", r#""password": "§", "password": "later""#),
        ],
        edit: &["set", "model", "sonnet"],
    },
    File {
        app: &["hermes"],
        path: "home/.hermes/config.yaml",
        text: "model: a\n§\nmodle: 1\n",
        entries: &[
            ("a.password", "a:\n  password: §"),
            ("secrets.a", "secrets:\n  a: |\n    one\n    §"),
            ("secrets.a", "secrets: {a: 'one\n  §'}"),
            ("args[1]", "args:\n- --password\n- §"),
            ("password", "password: &shared §\nsecret: *shared"),
            ("a", "a: 1 # password: §"),
            ("a", "a: >\n  run\n  --password § now"),
        ],
        edit: &["set", "model", "b"],
    },
    File {
        app: &["app", "."],
        path: "home/acme.toml",
        text: "a = 1\n§\n",
        entries: &[
            ("vault.b", "[vault]\nb = \"§\""),
            ("vault.b", "vault = { b = ['§'] }"),
            ("vault.b", "vault.b = \"\"\"\n§\n\"\"\""),
            ("b[0].token", "[[b]]\ntoken = '§'"),
            ("b", "b = 'Server=a;Pwd=§;'"),
        ],
        edit: &["set", "a", "2"],
    },
    File {
        app: &["hermes"],
        path: "home/.hermes/.env",
        text: "A=1\n§\nB=2\n",
        entries: &[
            ("note", "MYSTERY=§"),
            ("note", "export MYSTERY=\"one\n§\""),
            ("note", "OTHER='§'\nMYSTERY=x${OTHER}"),
            ("note", "MYSTERY=§\nMYSTERY=2"),
            ("note", "# MYSTERY=§"),
        ],
        edit: &["env", "set", "A", "2"],
    },
];

/// Seeded choices, from a linear congruential generator.
struct Choices(u64);

impl Choices {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

#[test]
fn get_shows_a_mask_on_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/settings.json", r#"{"env": {"A_TOKEN": "opensesame"}}"#);
    let (status, text) = Terminal::start(&sandbox, &["claude", "get", "env.A_TOKEN"]).finish();
    assert!(status == 0 && text.contains("***") && !text.contains("opensesame"), "{text}");
}

#[test]
fn a_planted_secret_is_in_no_output() {
    for seed in 0..SEEDS {
        let (file, mut choices) = (&FILES[seed as usize % FILES.len()], Choices(seed + 1));
        let (key, entry) = choices.pick(file.entries);
        let mut text = file.text.replace('§', entry);
        let is_broken = choices.below(2) == 0;
        if is_broken {
            let marks: Vec<_> = text.match_indices(['"', '\'', ':', '=', ',', '}', ']']).collect();
            let (at, _) = choices.pick(&marks);
            text.replace_range(at..=at, choices.pick(&["", " ", "\"", "{"]));
        }
        if choices.below(4) == 0 {
            text = text.replace('\n', "\r\n");
        }
        // A typo can leave a file that parses and has lost the secret's name; then only its look tells.
        let random = "Zq7Kx7Lm9Pw4Rt8Vb2N";
        let secret = if is_broken { random } else { choices.pick(&[random, "opensesame"]) };
        let text = text.replace('§', secret);

        let sandbox = Sandbox::new();
        sandbox.write("project/strata.toml", MANIFEST);
        sandbox.write("home/.hermes/config.yaml", "note: ${MYSTERY}\n");
        let watch = Watching::start(&sandbox, &[file.app, &["watch", "--json"]].concat());
        watch.put(file.path, &text);
        let mut outputs = Vec::new();
        if !is_broken && !entry.starts_with('#') && !entry.ends_with("=2") {
            outputs.push(("watch".to_owned(), watch.next_event()));
        }
        drop(watch);
        let verbs: [&[&str]; _] = [
            &["show"],
            &["get", key],
            &["explain", key],
            &["sources", "--json"],
            &["check"],
            &["check", "--format", choices.pick(&["sarif", "github"])],
            &["check", "--json"],
            &["env", "list"],
            &["unset", key, "--dry-run"],
            &[file.edit, &["--dry-run"]].concat(),
            file.edit,
            &["undo", "--dry-run"],
        ];
        for verb in verbs {
            outputs.push((verb.join(" "), sandbox.run(&[file.app, verb].concat()).to_string()));
        }
        for (verb, output) in outputs {
            assert!(!output.contains(&secret[2..9]), "seed {seed}, `{verb}`:\n{text}\n{output}");
        }
    }
}
