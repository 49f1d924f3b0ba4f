//! Hermes's settings: explanations, the two releases, edits and migration.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::Sandbox;

const CONFIG: &str = "home/.hermes/config.yaml";
const DOTENV: &str = "home/.hermes/.env";

fn home(config: &str, dotenv: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, config).write(DOTENV, dotenv).chmod(DOTENV, 0o600);
    sandbox
}

/// The code and message of each diagnostic in a verb's JSON.
#[track_caller]
fn said(sandbox: &Sandbox, words: &[&str]) -> Vec<String> {
    let report = sandbox.run(&[&["hermes", "--json"], words].concat()).json();
    let line = |d: &serde_json::Value| {
        format!("{}: {}", d["code"].as_str().unwrap(), d["message"].as_str().unwrap())
    };
    report["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn explain_follows_a_model_through_its_alias_and_its_variable() {
    let sandbox =
        home("model:\n  default: Fast\n  aliases:\n    fast: ${SMALL}\n", "A=1\nSMALL=lab/tiny\n");
    sandbox.run(&["hermes", "explain", "model.default"]).check(expect![[r#"
        model.default = "lab/tiny"
          The main model's name
          the highest layer wins
          won              "Fast"  user      ~/.hermes/config.yaml:2:12
          shadowed  model  ""      defaults  built in
                    └ user overrides it
          → ${SMALL} is expanded (~/.hermes/.env:2:7)
          → the alias fast is replaced by its entry (~/.hermes/config.yaml:4:11)
        help: change it in the user layer, or remove it there
        --- stderr
        warning[release-differs]: model.default: Hermes 0.19 gives "Fast", from the user layer
          --> ~/.hermes/config.yaml:2:12
          2 |   default: Fast
            |            ^
          help: 0.19 resolves an alias only when the model is used; `--like 0.19` shows that reading
    "#]]);
    let model = |words: &[&str]| {
        let report = sandbox.run(&[&["hermes", "model", "--json"], words].concat()).json();
        json!([report["model"], report["provider"], report["alias"]])
    };
    assert_eq!(model(&[]), json!(["lab/tiny", null, "fast"]));
    assert_eq!(model(&["other"]), json!(["other", null, null]));
    assert_eq!(model(&[" FAST", "--like", "0.19"]), json!(["tiny", "lab", "fast"]));
}

#[test]
fn an_override_is_not_expanded() {
    let mut sandbox = home("a: x\nb: []\n", "V=1\n");
    sandbox.env("HERMES_A", "${V}").env("HERMES_B", "['${V}', -2]");
    let effective = &sandbox.run(&["hermes", "show", "--json"]).json()["effective"];
    assert_eq!(json!([effective["a"], effective["b"]]), json!(["${V}", ["${V}", -2]]));
}

#[test]
fn defaults_alone_never_make_the_releases_differ() {
    let sandbox = home(
        "approvals: {timeout: 5}\nterminal: {backend: ssh}\nx: ${V}\n",
        "V=1\nTERMINAL_ENV=ssh\n",
    );
    assert_eq!(said(&sandbox, &["show"]), [""; 0]);
    assert_eq!(said(&sandbox, &["show", "--like", "0.19"]), [""; 0]);
}

#[test]
fn each_way_in_which_the_releases_differ_names_the_other_value() {
    let mut sandbox = home(
        "browser:\nx: ${V}\ny: ${W}\nz: ${MY_TOKEN}\n",
        "V=file\nW=changeme\nMY_TOKEN=0123456789abcdef\n",
    );
    sandbox.env("V", "process").env("MY_TOKEN", "t").env("HERMES_APPROVALS_MODE", "manual");
    sandbox.write("etc/hermes/config.yaml", "terminal: {timeout: 1}\n");
    expect![[r#"
        [
            "placeholder: the value is a placeholder, so this line is ignored",
            "release-differs: Hermes 0.19 gives 1, from the admin layer",
            "release-differs: Hermes 0.19 gives a map, its default",
            "release-differs: Hermes 0.19 gives \"smart\", its default",
            "release-differs: Hermes 0.19 gives \"file\", from V in .env",
            "release-differs: Hermes 0.19 gives \"***\", from W in .env, line 2",
            "release-differs: Hermes 0.19 gives \"***\", from MY_TOKEN in .env, line 3",
        ]
    "#]]
    .assert_debug_eq(&said(&sandbox, &["show"]));
    assert_eq!(said(&sandbox, &["show", "--like", "0.19"]), [""; 0]);
    sandbox.run(&["hermes", "get", "x"]).check(expect![[r#"
        process
        --- stderr
        warning[release-differs]: x: Hermes 0.19 gives "file", from V in .env
          --> ~/.hermes/.env:1:3
          1 | V=file
            |   ^
          help: in 0.19 .env beats the environment, and a placeholder is a value; `--like 0.19` shows that reading
        problems with other keys: 1; `check` lists them
    "#]]);
    sandbox.run(&["hermes", "get", "agent.max_turns"]).check(expect![[r#"
        90
        --- stderr
        problems with other keys: 1; `check` lists them
    "#]]);
}

#[test]
fn a_bridged_variable_that_disagrees_says_who_wins() {
    let mut sandbox = home("display: {compact: true}\n", "HERMES_MAX_ITERATIONS=30\n");
    sandbox.run(&["hermes", "get", "agent.max_turns"]).check(expect![[r#"
        90
        --- stderr
        warning[bridge-disagrees]: agent.max_turns: Hermes also reads this from HERMES_MAX_ITERATIONS, which is "30" in .env
          --> ~/.hermes/.env:1:23
          1 | HERMES_MAX_ITERATIONS=30
            |                       ^
          help: the variable counts in gateway; the setting counts in chat; make the two agree, or remove one
    "#]]);
    sandbox.env("HERMES_MAX_ITERATIONS", "90").env("TERMINAL_PERSISTENT_SHELL", "True");
    assert!(said(&sandbox, &["show"]).iter().all(|line| !line.starts_with("bridge")));
}

#[test]
fn the_administrators_files_win_and_cannot_be_edited_in_0_19() {
    let mut sandbox = home("terminal: {timeout: 2, cwd: '${D}'}\n", "D=mine\n");
    sandbox.write("etc/hermes/config.yaml", "terminal: {timeout: 1}\n");
    sandbox.write("etc/hermes/.env", "D=/theirs\nFAL_KEY=k\n");
    sandbox.env("STRATA_HERMES_LIKE", "0.19");
    let terminal = sandbox.run(&["hermes", "get", "terminal", "--json"]).json();
    assert_eq!(json!([terminal["timeout"], terminal["cwd"]]), json!([1, "/theirs"]));
    for edit in
        [&["set", "terminal.timeout", "3"][..], &["set", "fal_key", "x"], &["env", "unset", "D"]]
    {
        let refusal = sandbox.run(&[&["hermes", "--json"], edit].concat()).exits(3).json();
        assert_eq!(refusal["error"]["code"], "pinned");
    }
    sandbox.run(&["hermes", "set", "terminal.backend", "ssh"]).exits(0);
}

#[test]
fn edits_write_only_what_was_asked_and_keep_what_was_in_effect() {
    let sandbox = home("model: gpt-4o  # for now\r\nx: ${V}\r\n", "V=1\n");
    for edit in [
        &["set", "model.provider", "lab"][..],
        &["set", "agent.max_turns", "-1"],
        &["add", "toolsets", "web"],
        &["set", "terminal.persistent_shell", "no"],
        &["set", "terminal.backend", "ssh"],
        &["unset", "terminal.backend"],
        &["set", "command_allowlist", "[ls, 22:22]"],
        &["set", "my_token", "007"],
    ] {
        sandbox.run(&[&["hermes"], edit].concat()).exits(0);
    }
    let config = sandbox.read(CONFIG);
    assert_eq!(config.matches('\n').count(), config.matches("\r\n").count());
    expect![[r#"
        model:  # for now
          default: gpt-4o
          provider: lab
        x: ${V}
        agent:
          max_turns: -1
        toolsets:
          - hermes-cli
          - web
        terminal:
          persistent_shell: false
        command_allowlist:
          - ls
          - "22:22"
    "#]]
    .assert_eq(&config.replace('\r', ""));
    assert_eq!(sandbox.read(DOTENV), "V=1\nTERMINAL_PERSISTENT_SHELL=False\nMY_TOKEN=007\n");
}

#[test]
fn an_edit_that_is_probably_a_mistake_is_made_with_a_warning() {
    let sandbox = home("model: {default: m, provider: p}\n", "");
    for (key, value, code) in
        [("terminal.backend", "dokcer", "invalid-value"), ("agent.max_truns", "1", "misspelt-key")]
    {
        let said = said(&sandbox, &["set", key, value]);
        assert!(said.len() == 1 && said[0].starts_with(code), "{said:?}");
    }
}

#[test]
fn a_broken_file_is_placed_ignored_and_never_written_over() {
    let text = "agent:\n  max_turns: 5\nnote: read: this\n";
    let sandbox = home(text, "");
    sandbox.run(&["hermes", "get", "agent.max_turns"]).check(expect![[r#"
        90
        --- stderr
        error[syntax]: a `:` cannot start a value here; running on defaults
          --> ~/.hermes/config.yaml:3:11
          3 | note: ***
            |       ^
          cost: the whole file is ignored
          help: quote text that holds `: `, or check this line's indentation
    "#]]);
    for write in [&["set", "terminal.backend", "ssh"][..], &["unset", "note"], &["migrate"]] {
        sandbox.run(&[&["hermes"], write].concat()).exits(3);
    }
    assert_eq!([sandbox.read(CONFIG), sandbox.read(DOTENV)], [text, ""]);
}

#[test]
fn an_alias_bomb_and_deep_nesting_cost_only_their_file() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9));
    let bomb = "l0: &l0 x\n".to_owned() + &(1..20).map(level).collect::<String>();
    for text in [bomb, format!("x: {}", "[".repeat(100_000))] {
        let said = said(&home(&text, ""), &["show", "agent"]);
        assert!(said.len() == 1 && said[0].ends_with("running on defaults"), "{said:?}");
    }
}

const OLD: &str = "\
_config_version: 11 # by hand
custom_providers:
  # the box upstairs
  - name: Lab
    base_url: https://llm.example/v1 # behind the VPN
    api_key: no-key # none needed
    model: m
compression:
  summary_model: small # cheap enough
  enabled: yes
memory:
  write_mode: approve # ask first
";

#[test]
fn migration_keeps_every_comment_and_is_undone_as_one_edit() {
    let sandbox = home(OLD, "LLM_MODEL=old\n");
    let preview = sandbox.run(&["hermes", "migrate", "--to", "29", "--dry-run", "--json"]).json();
    assert!(preview["diff"].as_str().unwrap().contains("-LLM_MODEL=old\n+LLM_MODEL=\n"));
    assert_eq!(sandbox.read(CONFIG), OLD);

    sandbox.run(&["hermes", "migrate", "--to", "29"]).check(expect![[r#"
        migrated from version 11 to 29
          changed  ~/.hermes/config.yaml
          changed  ~/.hermes/.env

        changes, by version:
          12  custom_providers                    - [{"name":"Lab","base_url":"https://llm.example/v1","api_key":"no-key","model":"m"}]
          12  providers.lab                       + {"api":"https://llm.example/v1","name":"Lab","default_model":"m"}
          13  LLM_MODEL                           "***" → ""
          15  display.interim_assistant_messages  + true
          17  compression.summary_model           - "small"
          17  auxiliary.compression.model         + "small"
          21  plugins.enabled                     + []
          29  memory.write_mode                   - "approve"
          29  memory.write_approval               + true
          29  _config_version                     11 → 29
    "#]]);
    expect![[r#"
        _config_version: 29 # by hand
        compression:
          enabled: yes
        memory:
          write_approval: true # ask first
        providers:
          lab:
            api: https://llm.example/v1 # behind the VPN
            # the box upstairs
            name: Lab
            # none needed
            default_model: m
        display:
          interim_assistant_messages: true
        auxiliary:
          compression:
            model: small # cheap enough
        plugins:
          enabled: []
    "#]]
    .assert_eq(&sandbox.read(CONFIG));
    assert!(sandbox.path("home/.hermes/logs/curator").is_dir());
    let again = sandbox.run(&["hermes", "migrate", "--json", "--like", "spec"]);
    assert_eq!(again.json()["files"], json!([]));

    sandbox.run(&["hermes", "undo"]).exits(0);
    assert_eq!([sandbox.read(CONFIG), sandbox.read(DOTENV)], [OLD, "LLM_MODEL=old\n"]);
}

#[test]
fn migration_goes_to_the_releases_version_and_refuses_what_it_does_not_know() {
    let target = |words: &[&str]| {
        home(OLD, "").run(&[&["hermes", "migrate", "--json"], words].concat()).json()
    };
    assert_eq!(target(&[])["to"], 23);
    assert_eq!(target(&["--like", "0.19"])["to"], 33);
    assert_eq!(target(&["--to", "34"])["error"]["code"], "unknown-version");
    let refusal = home("a: 1\n_config_version: new\n", "")
        .run(&["hermes", "migrate", "--json"])
        .exits(3)
        .json();
    assert_eq!(
        json!([refusal["error"]["code"], refusal["error"]["line"]]),
        json!(["bad-version", 2])
    );

    let sandbox = Sandbox::new();
    sandbox.run(&["hermes", "migrate"]).exits(0);
    assert!(!sandbox.path("home/.hermes").exists());
}

#[test]
fn each_home_has_its_own_history() {
    let sandbox = home("a: 1\n", "");
    sandbox.mkdir("home/.hermes/profiles/desk");
    sandbox.run(&["hermes", "set", "a", "2"]).exits(0);
    sandbox.run(&["hermes", "-p", "desk", "set", "a", "3"]).exits(0);
    sandbox.run(&["hermes", "undo"]).exits(0);
    assert_eq!(
        [sandbox.read(CONFIG), sandbox.read("home/.hermes/profiles/desk/config.yaml")],
        ["a: 1\n", "a: 3\n"]
    );
}

#[test]
fn check_covers_every_profile_when_asked() {
    let sandbox = home("agent: {max_truns: 5}\nx: ${GONE}\ny: ${A:-b}\n", "FAL_KEY=k\n");
    sandbox.chmod(DOTENV, 0o644).write("home/.hermes/profiles/desk/config.yaml", "a: b: c\n");
    let codes = |words: &[&str]| {
        let said = said(&sandbox, &[&["check"], words].concat());
        said.iter().map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let own = ["misspelt-key", "literal-variable", "readable-secrets", "unset-variable"];
    assert_eq!(codes(&[]), own);
    assert_eq!(codes(&["--all-profiles"]), [&["syntax"][..], &own].concat());
    sandbox.write("project/new.yaml", "terminal: {backend: dokcer}\ncp_servers: {a: {}}\n");
    assert_eq!(codes(&["new.yaml", "--layer", "user"]), ["invalid-value", "misspelt-key"]);
}

#[test]
fn a_dotenv_of_placeholders_may_be_read_by_all() {
    let template = "FAL_KEY=\nOPENAI_API_KEY=your-key-here\nTERMINAL_TIMEOUT=60\n";
    for (more, warns) in [("", false), ("DB_PASSWORD=plum\n", true)] {
        let sandbox = home("", &format!("{template}{more}"));
        let report = sandbox.chmod(DOTENV, 0o644).run(&["hermes", "check"]);
        assert_eq!(report.stdout.contains("readable-secrets"), warns, "{}", report.stdout);
    }
}

#[test]
fn a_fix_is_refused_in_a_managed_home() {
    let mut sandbox = home("agent:\n  disabled_toolsets: '[\"a\"]' # mine\n", "");
    sandbox.env("HERMES_MANAGED", "nixos").run(&["hermes", "check", "--fix"]).exits(3);
    sandbox.env("HERMES_MANAGED", "").run(&["hermes", "check", "--fix"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "agent:\n  disabled_toolsets: # mine\n    - a\n");
    assert_eq!(sandbox.mode(CONFIG), 0o600);
}

#[test]
fn a_file_that_looks_right_and_is_misread_says_why() {
    let pasted = home("model:\n  default:\u{a0}m\nnote: a:\u{a0}b\n", "");
    assert_eq!(
        said(&pasted, &["show"]),
        ["no-break-space: this no-break space is read as part of a word"]
    );
    assert_eq!(said(&home("note: merci\u{a0}!\n", ""), &["show"]), [""; 0]);

    let sandbox = Sandbox::new();
    let utf16: Vec<_> = "\u{feff}a: 1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write(CONFIG, utf16);
    assert_eq!(
        said(&sandbox, &["show"]),
        ["encoding: the file is in UTF-16, which Hermes cannot read; running on defaults"]
    );
    sandbox.run(&["hermes", "set", "a", "2"]).exits(3);
}

#[test]
fn a_migration_of_many_entries_keeps_each_comment_by_its_value() {
    let entries: String =
        (0..100).map(|n| format!("- {{name: p{n}, url: u}} # note {n}\n")).collect();
    let sandbox = home(&format!("_config_version: 11\ncustom_providers:\n{entries}"), "");
    sandbox.run(&["hermes", "migrate"]).exits(0);
    let migrated = sandbox.read(CONFIG);
    assert!(
        (0..100).all(|n| migrated.contains(&format!("  p{n}:\n    api: u # note {n}\n"))),
        "{migrated}"
    );
}

#[test]
fn a_warning_does_not_quote_the_line_of_a_secret_with_a_plain_name() {
    let mut sandbox = home("delegation: {api_key: '${EYE}'}\n", "EYE=planted-in-the-file\n");
    sandbox.env("EYE", "short").run(&["hermes", "get", "delegation.api_key"]).check(expect![[r#"
        --- stderr
        warning[release-differs]: delegation.api_key: Hermes 0.19 gives "***", from EYE in .env, line 1
          --> ~/.hermes/.env
          help: in 0.19 .env beats the environment, and a placeholder is a value; `--like 0.19` shows that reading
        error[masked-value]: delegation.api_key holds a secret, and a script would take its mask for it
          help: add --reveal to get the value
        --- exit 3
    "#]]);
}

#[test]
fn an_agent_that_is_no_section_is_one_error() {
    let error = ["wrong-type: Hermes cannot load its settings unless this is a section"];
    assert_eq!(said(&home("agent: helper\n", ""), &["check"]), error);
}

#[test]
fn show_counts_the_defaults_unless_they_are_asked_for() {
    let sandbox = home("terminal:\n  timeout: 5\n", "");
    let lines = |words: &[&str]| sandbox.run(&[&["hermes", "show"], words].concat()).stdout;
    let folded = lines(&[]);
    assert!(folded.starts_with("terminal.timeout  5  user"), "{folded}");
    assert!(folded.lines().nth(1).unwrap().contains("defaults are left out"), "{folded}");
    for words in [["--defaults"], ["terminal"]] {
        assert!(lines(&words).contains("terminal.backend"), "{words:?}");
    }
}

#[test]
fn a_root_that_is_as_good_as_empty_holds_no_settings_and_can_be_edited() {
    for (text, edited) in
        [("null\n", "a: 1\n"), ("[]", "a: 1\n"), ("# c\n~ # d\n", "# c\n# d\na: 1\n")]
    {
        let sandbox = home(text, "");
        assert_eq!(said(&sandbox, &["show"]), [""; 0], "{text}");
        sandbox.run(&["hermes", "set", "a", "1"]).exits(0);
        assert_eq!(sandbox.read(CONFIG), edited);
    }
}

#[test]
fn a_key_that_is_kept_elsewhere_says_where() {
    let sandbox = home("provider: lab\nmodel: m\n", "FAL_KEY=hunter2\n");
    for (key, hint) in [("fal_key", "env get FAL_KEY"), ("provider", "ask for model.provider")] {
        let output = sandbox.run(&["hermes", "get", key]).exits(1).to_string();
        assert!(output.contains(hint) && !output.contains("hunter2"), "{output}");
    }
    sandbox.run(&["hermes", "unset", "model.provider"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "model: m\n");
}

#[test]
fn explain_says_what_a_bare_off_means_as_the_approval_mode() {
    let output =
        home("approvals:\n  mode: off\n", "").run(&["hermes", "explain", "approvals.mode"]);
    assert!(output.stdout.contains("Hermes takes false as off"), "{output}");
}

#[test]
fn a_home_variable_that_names_a_missing_profile_is_reported() {
    let mut sandbox = home("", "");
    sandbox.env("HERMES_HOME", "{root}/home/.hermes/profiles/gone");
    assert!(said(&sandbox, &["show"])[0].starts_with("no-profile"));
    sandbox.run(&["hermes", "show", "--like", "0.19"]).exits(3);
}
