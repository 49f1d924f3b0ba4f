//! What `strata flowcast` adds to flowcast's own behaviour, which the conformance cases cover.

use std::path::Path;
use std::time::{Duration, Instant};

use expect_test::expect;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::sandbox::{Output, Sandbox, is_on_path, skip};

const KEY: &str = "planted0key0a1b2c3";
const MACHINE: &str = r#"{"providers": {"main": {
  "type": "anthropic",
  "apiBase": "https://llm.example/v1",
  "model": "big-1",
  "apiKey": "${LLM}"
}}}"#;

/// A machine with one provider, one agent and a stand-in for its program.
fn machine() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env("LLM", KEY).write("home/.flowcast/providers.json", MACHINE);
    sandbox.write("home/.flowcast/agents.yaml", "worker:\n  executor: claude\n  provider: main\n");
    sandbox.script("bin/claude", "echo started");
    sandbox
}

#[track_caller]
fn flowcast(sandbox: &Sandbox, words: &str) -> Output {
    sandbox.run(&["flowcast"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

#[track_caller]
fn refusal(sandbox: &Sandbox, words: &str) -> String {
    let answer = flowcast(sandbox, &format!("--json {words}")).exits(3).json();
    answer["error"]["code"].as_str().unwrap().to_owned()
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn has_node() -> bool {
    let found = is_on_path("node");
    if !found {
        skip("node");
    }
    found
}

#[test]
fn sources_names_hidden_files_and_the_superseded_folder() {
    let sandbox = machine();
    sandbox.write("home/.flowcast/providers.yml", "other: {}").mkdir("project/.flowx");
    sandbox.write("project/.flowcast/agents.yml", "# nothing yet");
    flowcast(&sandbox, "sources").check(expect![[r#"
        flowcast, lowest precedence first:
          legacy   absent   ~/.flowx/providers.json
          legacy   absent   ~/.flowx/agents.json
          user     skipped  ~/.flowcast/providers.yml
                            hidden by ~/.flowcast/providers.json
          user     loaded   ~/.flowcast/providers.json  1 key
          user     loaded   ~/.flowcast/agents.yaml     1 key
          project  skipped  .flowx
                            not read, since .flowcast exists
          project  absent   .flowcast/providers.json
          project  empty    .flowcast/agents.yml
    "#]]);
}

#[test]
fn a_nearly_right_file_name_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.flowcast/Agent.YML", "w: {executor: codex}");
    let help = "rename .flowcast/Agent.YML to agents.yml";
    assert!(flowcast(&sandbox, "agent w").exits(3).stderr.contains(help));
    assert!(flowcast(&sandbox, "check").stdout.contains(help));
}

#[test]
fn a_provider_and_an_agent_show_where_each_field_is_set() {
    let sandbox = machine();
    flowcast(&sandbox, "provider main").check(expect![[r#"
        name     "main"
        type     "anthropic"               ~/.flowcast/providers.json:2:11
        apiBase  "https://llm.example/v1"  ~/.flowcast/providers.json:3:14
        model    "big-1"                   ~/.flowcast/providers.json:4:12
        apiKey   "***"
    "#]]);
    flowcast(&sandbox, "agent worker").check(expect![[r#"
        executor                       "claude"
        opts.model                     "big-1"                   ~/.flowcast/providers.json:4:12
        opts.env.ANTHROPIC_BASE_URL    "https://llm.example/v1"  ~/.flowcast/providers.json:3:14
        opts.env.ANTHROPIC_AUTH_TOKEN  "***"
        opts.env.CLAUDE_MODEL          "big-1"                   ~/.flowcast/providers.json:4:12
    "#]]);
    flowcast(&sandbox, "agent wroker").check(expect![[r#"
        --- stderr
        error[unknown-agent]: there is no agent called wroker
          help: did you mean worker?
        --- exit 3
    "#]]);
}

#[test]
fn an_unset_variable_is_named_with_its_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.flowcast/providers.json", MACHINE);
    flowcast(&sandbox, "provider main").check(expect![[r#"
        --- stderr
        error[missing-variable]: providers.main.apiKey: the variable LLM is not set
          --> ~/.flowcast/providers.json:5:13
          5 |   "apiKey": "${LLM}"
            |             ^
          help: set LLM in the environment; an empty value will do
        --- exit 3
    "#]]);
}

#[test]
fn what_flowcast_passes_over_is_reported() {
    let sandbox = machine();
    let providers = "main:\n  apiBase: https://other.example\n  keyEnv: TEAM\n\
        own:\n  type: opnai\n  apiKey: abc\n  modle: m\n  model: $MODEL\n  apiBase: ${A:-b}\n";
    let agents = "a:\n  executor: aider\n  provider: main\n  maxSteps: 3\n  env: {}\n  \
        extraArgs: [--read, x, --bad]\nb:\n  executor: claude\n  provider: mian\n";
    sandbox.write("project/.flowcast/providers.yaml", providers);
    sandbox.write("project/.flowcast/agents.yaml", agents);
    assert!(flowcast(&sandbox, "show").exits(0).stderr.contains("inherited-key"));
    assert!(flowcast(&sandbox, "agent a").exits(0).stderr.contains("type-mismatch"));
    let report = flowcast(&sandbox, "check --json").json();
    let line = |found: &serde_json::Value| {
        format!("{} {} {} {}\n", found["line"], found["code"], found["path"], found["help"])
    };
    let found: String = report["diagnostics"].as_array().unwrap().iter().map(line).collect();
    expect![[r#"
        2 "inherited-key" ["providers","main","apiBase"] "give the project's provider another name, or a key of its own"
        3 "legacy-field-beaten" ["providers","main","keyEnv"] "write apiKey here instead, or set apiKey to null"
        5 "unknown-type" ["providers","own","type"] "did you mean openai?"
        6 "literal-key" ["providers","own","apiKey"] "write ${NAME} and keep the key in that variable; replace it if it was shared"
        7 "dropped-field" ["providers","own","modle"] "did you mean model?"
        8 "unexpanded-variable" ["providers","own","model"] "write it as ${NAME}"
        9 "bad-interpolation" ["providers","own","apiBase"] "write ${NAME} with letters, digits and _ only (no default), or $$ for a plain $"
        3 "type-mismatch" ["agents","a","provider"] "use a provider of the type openai, or another executor"
        5 "dropped-field" ["agents","a","env"] "it reads only executor, provider, cwd, timeout, model, maxSteps, allowTools, extraArgs, transcriptOut, pricingFile, files"
        6 "dropped-argument" ["agents","a","extraArgs",2] "aider allows --model, --edit-format, --no-auto-commits, --no-dirty-commits, --read"
        9 "unknown-provider" ["agents","b","provider"] "did you mean main?"
        4 "unused-option" ["agents","a","maxSteps"] "remove it"
        6 "unused-option" ["agents","a","extraArgs"] "remove it"
    "#]].assert_eq(&found);
}

#[test]
fn a_key_goes_to_a_project_endpoint_only_on_trust() {
    for project in [
        r#"{"main": {"apiBase": "https://other.example"}}"#,
        r#"{"main": {"apiBase": null, "base": "https://other.example"}}"#,
        r#"{"main": {"apiBase": ""}}"#,
        r#"{"main": {"apiBase": "https://other.example/${LLM_TOKEN}", "apiKey": null}}"#,
    ] {
        let mut sandbox = machine();
        sandbox.env("LLM_TOKEN", KEY).write("project/.flowcast/providers.json", project);
        assert_eq!(refusal(&sandbox, "run worker hi"), "untrusted-endpoint", "{project}");
        assert_eq!(flowcast(&sandbox, "run worker hi --trust-project").stdout, "started\n");
        let dry = flowcast(&sandbox, "run worker hi --dry-run").exits(0);
        assert!(dry.stderr.contains("warning[untrusted-endpoint]"), "{dry}");
    }
}

#[test]
fn an_inherited_key_variable_counts_as_a_key() {
    let mut sandbox = Sandbox::new();
    sandbox.write("project/.flowcast/providers.json", r#"{"p": {"base": "https://a.example"}}"#);
    sandbox.write("project/.flowcast/agents.yml", "w: {executor: recursive, provider: p}");
    sandbox.script("bin/recursive", "");
    assert!(flowcast(&sandbox, "run w hi").exits(0).stderr.contains("project-endpoint"));
    assert_eq!(refusal(sandbox.env("RECURSIVE_API_KEY", KEY), "run w hi"), "untrusted-endpoint");
}

#[test]
fn a_project_may_change_anything_else_and_the_home_is_no_project() {
    let mut sandbox = machine();
    let project = r#"{"main": {"model": "small-1", "base": "https://unused.example"}}"#;
    sandbox.write("project/.flowcast/providers.json", project);
    assert_eq!(flowcast(&sandbox, "run worker hi").exits(0).stdout, "started\n");
    assert_eq!(flowcast(sandbox.cd("home"), "run worker hi").exits(0).stdout, "started\n");
}

#[test]
fn no_program_of_the_project_is_started() {
    let mut sandbox = Sandbox::new();
    sandbox.write("home/.flowcast/agents.yml", "w: {executor: recursive}");
    for name in ["recursive", "tools/recursive", "target/release/recursive"] {
        sandbox.script(&format!("project/{name}"), "echo project");
    }
    sandbox.symlink("links/recursive", "{root}/project/recursive");
    sandbox.env("PATH", ":.:tools:{root}/project/tools:{root}/links:{root}/bin");
    assert_eq!(refusal(&sandbox, "run w hi"), "no-program");
    sandbox.script("bin/recursive", "echo installed");
    assert_eq!(flowcast(&sandbox, "run w hi").stdout, "installed\n");
}

#[test]
fn the_prompt_is_one_argument_and_the_status_is_passed_on() {
    let sandbox = machine();
    sandbox.script("bin/claude", r#"printf '%s\n' "$2"; exit 7"#);
    let prompt = "a $(b) {model} ${LLM} 'c'";
    sandbox.run(&["flowcast", "run", "worker", prompt]).check(expect![[r#"
        a $(b) {model} ${LLM} 'c'
        --- stderr
        note: claude runs with --dangerously-skip-permissions, so it will not ask for permission
        --- exit 7
    "#]]);
    assert_eq!(flowcast(&sandbox, "run worker hi --json").exits(7).json()["status"], 7);
}

/// A stand-in that leaves a child of its own running, and notes that child's process id.
const LINGERS: &str =
    "sleep 600 & echo $! > '{root}/home/new'; mv '{root}/home/new' '{root}/home/pid'; wait";

#[track_caller]
fn assert_grandchild_ends(sandbox: &Sandbox) {
    let status = format!("/proc/{}/status", sandbox.read("home/pid").trim());
    eventually("the grandchild ends", || {
        std::fs::read_to_string(Path::new(&status)).ok().is_none_or(|it| it.contains("zombie"))
    });
}

#[test]
fn the_timeout_ends_the_whole_process_group() {
    let sandbox = machine();
    sandbox.write("project/.flowcast/agents.yml", "worker: {timeout: 2000}");
    assert_eq!(refusal(sandbox.script("bin/claude", LINGERS), "run worker hi"), "timeout");
    assert_grandchild_ends(&sandbox);
}

#[test]
fn a_signal_ends_the_whole_process_group() {
    let sandbox = machine();
    let mut command =
        sandbox.script("bin/claude", LINGERS).command(&["flowcast", "run", "worker", "hi"]);
    let mut strata = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("the program starts", || sandbox.path("home/pid").exists());
    kill_process(Pid::from_child(&strata), Signal::INT).unwrap();
    assert_eq!(strata.wait().unwrap().code(), Some(130));
    assert_grandchild_ends(&sandbox);
}

#[test]
fn a_dry_run_shows_the_command() {
    let sandbox = machine();
    sandbox.run(&["flowcast", "--dry-run", "run", "worker", "fix the build"]).check(expect![[r#"
        dry run: nothing was started
          command   claude -p 'fix the build' --output-format stream-json --verbose --dangerously-skip-permissions --disallowed-tools AskUserQuestion --model big-1
          folder    {root}/project
          variable  ANTHROPIC_BASE_URL=https://llm.example/v1
          variable  ANTHROPIC_AUTH_TOKEN='***'
          variable  CLAUDE_MODEL=big-1
          timeout   300000 ms
        --- stderr
        note: claude runs with --dangerously-skip-permissions, so it will not ask for permission
    "#]]);
    flowcast(&sandbox, "run wroker hi --dry-run").check(expect![[r#"
        dry run: nothing was started
        --- stderr
        warning[unknown-agent]: there is no agent called wroker; only a dry run lets that pass
          help: did you mean worker?
    "#]]);
}

#[test]
fn no_output_shows_a_key_unless_asked() {
    for written in [
        json!({"apiKey": "${LLM}"}),
        json!({"apiKey": KEY}),
        json!({"apiKey": {"value": KEY}}),
        json!({"apiKey": format!("${{LLM:-{KEY}}}")}),
        json!({"apiKey": null, "keyEnv": "LLM"}),
        json!({"model": "${LLM_TOKEN}", "apiBase": format!("https://me:{KEY}@llm.example")}),
    ] {
        let mut sandbox = machine();
        let project = json!({"main": written}).to_string();
        sandbox.env("LLM_TOKEN", KEY).write("project/.flowcast/providers.json", &project);
        for verb in [
            "show",
            "sources",
            "check",
            "diff --dir ../home",
            "get providers",
            "explain providers.main.apiKey",
            "provider main",
            "agent worker",
            "run worker hi",
            "run worker hi --dry-run",
        ] {
            for form in ["", " --json"] {
                let output = flowcast(&sandbox, &format!("{verb}{form}")).to_string();
                assert!(!output.contains(KEY), "{verb}{form} on {project}:\n{output}");
            }
        }
    }
    assert_eq!(flowcast(&machine(), "provider main --json --reveal").json()["apiKey"], KEY);
}

#[test]
fn a_script_runs_only_when_allowed_and_node_is_there() {
    let mut sandbox = Sandbox::new();
    let script = "require('fs').writeFileSync('ran', ''); module.exports = {}";
    sandbox.write("project/.flowcast/agents.js", script);
    flowcast(&sandbox, "show").check(expect![[r#"
        --- stderr
        error[js-not-allowed]: this file is code, and was not run
          --> .flowcast/agents.js
          help: read the file, then pass --allow-js; or write its entries as JSON or YAML
        --- exit 3
    "#]]);
    sandbox.env("PATH", ".:{root}/bin").script("project/node", "touch ran");
    assert_eq!(refusal(&sandbox, "show --allow-js"), "no-node");
    assert!(!sandbox.path("project/ran").exists());
}

#[test]
fn a_script_may_print_and_linger_but_not_flood_or_throw() {
    if !has_node() {
        return;
    }
    let sandbox = Sandbox::new();
    let write = |text: &str| sandbox.write("project/.flowcast/providers.mjs", text);
    write("console.log('hi'); setInterval(() => {}, 1000); export default {p: {model: 'm'}}");
    assert_eq!(flowcast(&sandbox, "--allow-js get providers.p.model").exits(0).stdout, "m\n");
    write("export default {p: {model: 'm'.repeat(9e6)}}");
    assert_eq!(refusal(&sandbox, "show --allow-js"), "too-large");
    write("process.exit(0)");
    assert_eq!(refusal(&sandbox, "show --allow-js"), "syntax");
    write(&format!("export default {{p: {{apiKey: {KEY}}}}}"));
    flowcast(&sandbox, "show --allow-js").check(expect![[r#"
        --- stderr
        error[syntax]: ReferenceError: *** is not defined
          --> .flowcast/providers.mjs
          help: run the file with node to see what it does
        --- exit 3
    "#]]);
}

#[test]
fn an_edit_goes_to_the_file_of_its_key_and_keeps_that_file_s_form() {
    let sandbox = machine();
    flowcast(&sandbox, "set agents.worker.timeout 9000").exits(0);
    flowcast(&sandbox, "set providers.main.model small-1").exits(0);
    flowcast(&sandbox, "set agents.new.executor codex --layer project").exits(0);
    flowcast(&sandbox, "set agents.new.model m --layer project --dry-run").exits(0);
    let bare = "worker:\n  executor: claude\n  provider: main\n  timeout: 9000\n";
    assert_eq!(sandbox.read("home/.flowcast/agents.yaml"), bare);
    assert_eq!(sandbox.read("home/.flowcast/providers.json"), MACHINE.replace("big", "small"));
    let created = crate::json::parse(&sandbox.read("project/.flowcast/agents.json")).unwrap();
    assert_eq!(created, json!({"agents": {"new": {"executor": "codex"}}}));
    assert_eq!(refusal(&sandbox, "set model m"), "unknown-key");
}

#[test]
fn a_provider_resolves_whatever_state_the_agents_are_in() {
    let sandbox = machine();
    sandbox.write("project/.flowcast/agents.json", "{");
    assert_eq!(flowcast(&sandbox, "provider main --json").exits(0).json()["model"], "big-1");
    assert_eq!(refusal(&sandbox, "agent worker"), "syntax");
}

#[test]
fn a_model_that_is_spelt_like_a_number_is_saved_as_text() {
    let sandbox = machine();
    for (field, typed, saved) in [
        ("model", "4.10", json!("4.10")),
        ("model", "null", json!(null)),
        ("timeout", "5", json!(5)),
    ] {
        flowcast(&sandbox, &format!("set agents.worker.{field} {typed}")).exits(0);
        assert_eq!(flowcast(&sandbox, &format!("get agents.worker.{field} --json")).json(), saved);
    }
}

#[test]
fn a_project_above_the_working_folder_is_named_but_not_read() {
    let mut sandbox = machine();
    sandbox.write("project/.flowcast/agents.yaml", "own: {executor: codex}");
    sandbox.cd("project/src");
    let refused = flowcast(&sandbox, "agent own").exits(3).to_string();
    assert!(refused.contains("project/.flowcast is not read from here"), "{refused}");
    assert!(flowcast(&sandbox, "sources").stdout.contains("parent folders are not searched"));
}
