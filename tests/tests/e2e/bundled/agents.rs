//! What people ask of `strata codex` and `strata gemini`. Their cases cover the values.

use expect_test::expect;
use serde_json::json;

use super::{get, run};
use crate::sandbox::Sandbox;

const CODEX_USER: &str = "home/.codex/config.toml";
const CODEX_PROJECT: &str = "project/.codex/config.toml";
const GEMINI_USER: &str = "home/.gemini/settings.json";
const GEMINI_PROJECT: &str = "project/.gemini/settings.json";

/// Each finding of a check, as its code and key.
#[track_caller]
fn findings(sandbox: &Sandbox, app: &str, status: i32) -> Vec<String> {
    let report = run(sandbox, app, "check --json").exits(status).json();
    let line =
        |found: &serde_json::Value| format!("{} {}", found["code"], found["path"]).replace('"', "");
    report["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

/// The keys that `diff` finds looser in `project` than in an empty folder.
#[track_caller]
fn loosened(sandbox: &Sandbox, app: &str) -> Vec<String> {
    let report = run(sandbox.mkdir("empty"), app, "diff --json --dir {root}/empty").json();
    let loose = report["changes"].as_array().unwrap().iter().filter(|it| it["loosens"] == true);
    loose.map(|change| change["path"].to_string().replace('"', "")).collect()
}

#[test]
fn an_untrusted_project_is_explained_and_then_trusted() {
    let sandbox = Sandbox::new();
    sandbox.write(CODEX_USER, "model = 'mine'\n").write(CODEX_PROJECT, "model = 'theirs'\n");
    run(&sandbox, "codex", "explain model").check(expect![[r#"
        model = "mine"
          The model that answers.
          the highest layer wins
          won       "mine"    user     ~/.codex/config.toml:1:9
          excluded  "theirs"  project  .codex/config.toml:1:9
                    └ this folder is not trusted
        --- stderr
        note[untrusted-folder]: the file is not read: this folder is not trusted
          --> .codex/config.toml
          help: if you trust it, set 'projects."{root}/project".trust_level' to trusted in your own settings
    "#]]);
    run(&sandbox, "codex", "set projects.\"{root}/project\".trust_level trusted").exits(0);
    assert_eq!(get(&sandbox, "codex", "model"), "theirs");
}

#[test]
fn check_and_diff_judge_a_project_as_if_trusted() {
    let sandbox = Sandbox::new();
    let codex = "sandbox_mode = 'danger-full-access'\nnotify = ['x']\nmodle = 'a'\nweb_search = 'disabled'\n";
    sandbox.write(CODEX_PROJECT, format!("{codex}mcp_servers.a.command = './a'"));
    expect![[r#"
        (
            [
                "untrusted-key [notify]",
                "misspelt-key [modle]",
            ],
            [
                "[sandbox_mode]",
                "[mcp_servers,a,command]",
            ],
        )
    "#]]
    .assert_debug_eq(&(findings(&sandbox, "codex", 0), loosened(&sandbox, "codex")));
    let gemini = r#"{"tools": {"alowed": [], "allowed": ["a"]}, "general": {"vimMode": 1}, "security": {"folderTrust": {"enabled": false}}}"#;
    sandbox.write(GEMINI_PROJECT, gemini);
    expect![[r#"
        (
            [
                "misspelt-key [tools,alowed]",
                "invalid-value [general,vimMode]",
            ],
            [
                "[security,folderTrust,enabled]",
                "[tools,allowed]",
            ],
        )
    "#]]
    .assert_debug_eq(&(findings(&sandbox, "gemini", 0), loosened(&sandbox, "gemini")));
}

#[test]
fn a_check_lists_every_value_that_stops_codex_once() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/codex/config.toml", "model = 1");
    sandbox.write(
        CODEX_USER,
        "model = 'a'\nsandbox_mode = 'readonly'\nnotify = 'a'\nmodel_provider = 'b'",
    );
    expect![[r#"
        [
            "invalid-value [sandbox_mode]",
            "invalid-value [notify]",
            "invalid-value [model_provider]",
            "invalid-value [model]",
        ]
    "#]]
    .assert_debug_eq(&findings(&sandbox, "codex", 1));
}

#[test]
fn a_value_that_is_not_allowed_names_the_list() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "etc/codex/requirements.toml",
        "allowed_sandbox_modes = ['read-only', 'workspace-write']\n",
    );
    sandbox.write(CODEX_USER, "sandbox_mode = 'danger-full-access'\n");
    run(&sandbox, "codex", "explain sandbox_mode").check(expect![[r#"
        sandbox_mode = "read-only"
          What commands may change.
          the highest layer wins
          won       "read-only"           requirements  {root}/etc/codex/requirements.toml:1:26
          shadowed  "danger-full-access"  user          ~/.codex/config.toml:1:16
                    └ requirements allows only "read-only", "workspace-write"
          → the fallback from allowed_sandbox_modes
        --- stderr
        warning[not-allowed]: sandbox_mode: requirements does not allow this, so "read-only" is used
          --> ~/.codex/config.toml:1:16
          1 | sandbox_mode = 'danger-full-access'
            |                ^
          help: choose one of "read-only", "workspace-write"
    "#]]);
    assert_eq!(findings(&sandbox, "codex", 0), ["not-allowed [sandbox_mode]"]);
}

#[test]
fn an_edit_that_would_stop_codex_is_refused() {
    let sandbox = Sandbox::new();
    run(sandbox.write(CODEX_USER, "# mine\n"), "codex", "set sandbox_mode everything").exits(3);
    run(&sandbox, "codex", "set model 5").exits(0);
    run(&sandbox, "codex", "set model b --profile work --layer profile").exits(0);
    assert_eq!(sandbox.read(CODEX_USER), "# mine\nmodel = \"5\"\n");
    assert_eq!(get(&sandbox, "codex", "model -p work"), "b");
    assert!(
        run(&sandbox, "codex", "check --all-profiles --json")
            .exits(0)
            .stdout
            .contains("work.config.toml")
    );
}

#[test]
fn an_edit_of_a_key_with_a_negated_old_name_means_what_it_says() {
    let sandbox = Sandbox::new();
    sandbox.write(GEMINI_USER, "{\n  // mine\n  \"general\": {\"disableAutoUpdate\": true}\n}\n");
    assert_eq!(get(&sandbox, "gemini", "general.enableAutoUpdate"), false);
    run(&sandbox, "gemini", "set general.enableAutoUpdate true").exits(0);
    assert_eq!(get(&sandbox, "gemini", "general.enableAutoUpdate"), true);
    run(&sandbox, "gemini", "unset general.enableAutoUpdate").exits(0);
    run(&sandbox, "gemini", "get general.enableAutoUpdate").exits(1);
    assert!(sandbox.read(GEMINI_USER).contains("// mine"));
    std::fs::remove_file(sandbox.path(GEMINI_USER)).unwrap();
    run(&sandbox, "gemini", "set ui.theme a").exits(0);
    assert_eq!(get(&sandbox, "gemini", "ui.theme"), "a");
}

#[test]
fn a_system_file_that_others_can_change_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/gemini-cli/settings.json", "{").chmod("etc/gemini-cli", 0o775);
    assert_eq!(findings(&sandbox, "gemini", 0), ["unprotected-file []"]);
}

#[test]
fn a_server_that_a_list_lacks_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/gemini-cli/system-defaults.json", r#"{"mcp": {"allowed": ["a", "b"]}}"#);
    sandbox.write(GEMINI_USER, r#"{"mcp": {"allowed": ["b", "c"]}}"#);
    run(&sandbox, "gemini", "explain mcp.allowed").check(expect![[r#"
        mcp.allowed = ["b"]
          The only servers that are started.
          only what every layer's list has counts
          merged     "b"  system-defaults  {root}/etc/gemini-cli/system-defaults.json:1:27
          duplicate  "b"  user             ~/.gemini/settings.json:1:22
                     └ already listed in system-defaults
          shadowed   "c"  user             ~/.gemini/settings.json:1:27
          shadowed   "a"  system-defaults  {root}/etc/gemini-cli/system-defaults.json:1:22
                     └ another layer's list lacks it
    "#]]);
}

#[test]
fn secrets_stay_masked_on_their_way_through_variables() {
    const SECRET: &str = "k7Qx2mPz9LwV4tRb8NcY";
    let mut sandbox = Sandbox::new();
    sandbox
        .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        .write("project/.env", format!("PLAIN={SECRET}\n"));
    let server = json!({"command": "a", "args": ["$PLAIN", format!("${{API_KEY:-{SECRET}}}")], "env": {"A": SECRET}});
    sandbox.write(GEMINI_USER, json!({"mcpServers": {"a": server}}).to_string());
    sandbox.write(CODEX_USER, format!("shell_environment_policy.set.A = '{SECRET}'\nmcp_servers.a.env.B = '{SECRET}'\nmcp_servers.a.command = 'a'"));
    sandbox.write("home/.cargo/credentials.toml", format!("registry.token = '{SECRET}'"));
    for (app, keys) in [
        ("gemini", ["mcpServers", "PLAIN"]),
        ("codex", ["mcp_servers", "shell_environment_policy"]),
        ("cargo", ["registry", "build"]),
    ] {
        assert!(run(&sandbox, app, "show --reveal").stdout.contains(SECRET));
        let explain = keys.map(|key| format!("explain {key}"));
        for verb in ["show", "sources", "check", &explain[0], &explain[1]] {
            for words in [verb.to_owned(), format!("{verb} --json")] {
                let said = run(&sandbox, app, &words);
                assert!(!(said.stdout + &said.stderr).contains(SECRET), "{app} {words}");
            }
        }
    }
}

#[test]
fn the_installed_releases_are_found() {
    let sandbox = Sandbox::new();
    for (app, package, script) in [
        ("codex", "@openai/codex", "bin/codex.js"),
        ("gemini", "@google/gemini-cli", "bundle/gemini.js"),
    ] {
        let folder = format!("lib/node_modules/{package}");
        sandbox.write(&format!("{folder}/package.json"), r#"{"version": "0.1.2"}"#);
        sandbox.script(&format!("{folder}/{script}"), "exit 1");
        sandbox.symlink(&format!("bin/{app}"), &format!("../{folder}/{script}"));
        assert!(run(&sandbox, app, "sources").exits(0).stdout.contains("0.1.2"), "{app}");
    }
}

#[test]
fn no_review_prints_what_a_project_draws_from_a_variable() {
    let mut sandbox = Sandbox::new();
    sandbox.env("PLAIN", "plumcake").env("SIZE", "4321").env("ON", "true").mkdir("empty");
    let gemini = json!({
        "model": {"name": "a-$PLAIN", "maxSessionTurns": "$SIZE"},
        "tools": {"approvalMode": "${PLAIN:-plan}"},
        "mcpServers": {"a": {"args": ["$PLAIN"], "trust": "$ON"}},
    });
    let manifest = "version = 1\nname = 'own'\ninterpolate = 'strict'\nschema = 'schema.json'
        layer = [{name = 'project', file = 'own.toml'}]";
    let size = json!({"properties": {"maxSessionTurns": {"type": "integer"}}});
    sandbox.write(GEMINI_PROJECT, gemini.to_string()).write("own/strata.toml", manifest);
    sandbox.write("own/schema.json", json!({"properties": {"model": size}}).to_string());
    sandbox.write("project/own.toml", "model = {name = 'a-${PLAIN}', maxSessionTurns = '${SIZE}'}");
    let tests =
        "expect = [{key = 'model.name', value = 'b'}, {key = 'model.maxSessionTurns', value = 1}]";
    sandbox.write("project/tests.toml", tests);
    for (app, verbs) in [("gemini", ""), ("app", "{root}/own ")] {
        for verb in ["diff --dir {root}/empty", "test tests.toml", "check", "report"] {
            for form in ["", " --json"] {
                let said = run(&sandbox, app, &format!("{verbs}{verb}{form}"));
                let said = said.stdout + &said.stderr;
                assert!(
                    !said.contains("plumcake") && !said.contains("4321"),
                    "{app} {verb}: {said}"
                );
            }
        }
        run(&sandbox, app, &format!("{verbs}check")).exits(0);
        let diff = |more| run(&sandbox, app, &format!("{verbs}diff --dir {{root}}/empty{more}"));
        assert!(diff("").stdout.contains("\"a-$"), "{app}");
        assert!(diff(" --reveal").stdout.contains("\"a-plumcake\""), "{app}");
    }
    assert_eq!(loosened(&sandbox, "gemini"), ["[mcpServers,a,args]", "[mcpServers,a,trust]"]);
    assert_eq!(findings(&sandbox, "gemini", 0), ["invalid-value [general,defaultApprovalMode]"]);
}

#[test]
fn what_runs_code_or_sends_a_variable_loosens() {
    const CARGO: &str = "project/.cargo/config.toml";
    for (app, file, text) in [
        ("codex", CODEX_PROJECT, "shell_environment_policy.set.BASH_ENV = './a'"),
        ("codex", CODEX_PROJECT, "js_repl_node_path = './a'"),
        ("codex", CODEX_PROJECT, "plugins.a.enabled = true"),
        ("codex", CODEX_PROJECT, "default_permissions = 'all'"),
        ("codex", CODEX_PROJECT, "mcp_servers.a.bearer_token_env_var = 'A'"),
        ("gemini", GEMINI_PROJECT, r#"{"mcpServers": {"a": {"trust": "yes"}}}"#),
        ("gemini", GEMINI_PROJECT, r#"{"mcpServers": {"a": {"headers": {"A": "$A"}}}}"#),
        ("gemini", GEMINI_PROJECT, r#"{"security": {"folderTrust": {"enabled": 0}}}"#),
        ("gemini", GEMINI_PROJECT, r#"{"tools": {"sandbox": {"image": "a"}}}"#),
        ("gemini", GEMINI_PROJECT, r#"{"tools": {"allowed": "a"}}"#),
        ("cargo", CARGO, "profile.dev.codegen-backend = './a.so'"),
        ("cargo", CARGO, "target.a.b.rustc-link-lib = ['a']"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(CODEX_USER, "mcp_servers.a.url = 'https://example.com'").write(file, text);
        assert_eq!(loosened(&sandbox, app).len(), 1, "{text}");
    }
}

#[test]
fn a_relative_path_is_not_moved_to_where_it_names_another_place() {
    const KEY: &str = "sandbox_workspace_write.writable_roots";
    let (sandbox, text) = (Sandbox::new(), format!("{KEY} = ['../a', '~/b']\n"));
    sandbox.write(CODEX_USER, &text);
    run(&sandbox, "codex", &format!("move {KEY} --from user --to project")).exits(3);
    assert_eq!(sandbox.read(CODEX_USER), text);
    run(&sandbox, "codex", &format!("move {KEY} ~/b --from user --to project")).exits(0);
    run(&sandbox, "codex", &format!("move {KEY} --from user --to profile -p a")).exits(0);

    sandbox.write(CODEX_USER, "skills.config = [{ path = 'a' }, { path = '~/b' }]\n");
    let skill =
        |path| format!(r#"move skills.config {{"path":"{path}"}} --from user --to project"#);
    assert!(run(&sandbox, "codex", &skill("a")).exits(3).stderr.contains("relative path"));
    run(&sandbox, "codex", &skill("~/b")).exits(0);
}

#[test]
fn cargo_s_credentials_must_be_private() {
    const FILE: &str = "home/.cargo/credentials.toml";
    let sandbox = Sandbox::new();
    sandbox.write(FILE, "registry.token = 'abc'").chmod(FILE, 0o644);
    assert_eq!(findings(&sandbox, "cargo", 0), ["readable-secrets []"]);
}

#[test]
fn a_project_s_variables_that_steer_gemini_loosen() {
    const SECRET: &str = "k7Qx2mPz9LwV4tRb8NcY";
    let text = format!("GEMINI_SANDBOX=false\nGEMINI_API_KEY={SECRET}\nGEMINI_MODEL=a\nPORT=1\n");
    for file in ["project/.env", "project/.gemini/.env"] {
        let sandbox = Sandbox::new();
        sandbox.write(file, &text);
        assert_eq!(
            loosened(&sandbox, "gemini"),
            ["[.env,GEMINI_SANDBOX]", "[.env,GEMINI_API_KEY]"]
        );
        for form in ["", " --json"] {
            let said = run(&sandbox, "gemini", &format!("diff --dir {{root}}/empty{form}"));
            assert!(!said.to_string().contains(SECRET), "{said}");
        }
    }
}
