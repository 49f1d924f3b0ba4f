//! `hermes env`, `hermes profile` and `hermes setup`.

use expect_test::expect;
use serde_json::json;

use crate::sandbox::{Output, Sandbox};
use crate::terminal::Terminal;

const DOTENV: &str = "home/.hermes/.env";
const KEY: &str = "sk-or-0123456789abcdef";

fn hermes(sandbox: &Sandbox, words: &str) -> Output {
    sandbox.run(&Vec::from_iter(["hermes"].into_iter().chain(words.split(' '))))
}

#[test]
fn the_list_masks_keys_and_reports_damage_without_repairing_it() {
    let mut sandbox = Sandbox::new();
    let text = format!("FAL_KEY={KEY}EXA_API_KEY={KEY}\nTELEGRAM_PROXY=http://me:{KEY}@proxy\n");
    sandbox.env("FAL_KEY", "other").write(DOTENV, &text);
    hermes(&sandbox, "env list").check(expect![[r#"
        ~/.hermes/.env
          1  FAL_KEY         sk-o...cdef          also set in the environment
          1  EXA_API_KEY     sk-o...cdef
          2  TELEGRAM_PROXY  http://me:***@proxy
        --- stderr
        warning[merged-line]: EXA_API_KEY: a line break is missing before it
          --> ~/.hermes/.env:1:31
          1 | FAL_KEY=***EXA_API_KEY=***
            |            ^
          help: it is read as a line of its own; put it on one
    "#]]);
    assert_eq!(sandbox.read(DOTENV), text);
}

#[test]
fn no_output_shows_a_key() {
    let sandbox = Sandbox::new();
    let names = ["FAL_KEY", "GOOGLE_CHAT_SERVICE_ACCOUNT_JSON", "MY KEY", "SUDO_PASSWORD"];
    sandbox.write(DOTENV, names.map(|name| format!("{name}=z0123456789zz\n")).concat());
    for verb in
        ["list", "list --reader startup", "known", "get FAL_KEY", "unset SUDO_PASSWORD --dry-run"]
    {
        for format in ["", " --json"] {
            let shown = hermes(&sandbox, &format!("env {verb}{format}")).exits(0).to_string();
            assert!(!shown.contains("0123456789"), "{shown}");
        }
    }
}

#[test]
fn a_value_comes_from_standard_input_and_can_be_undone() {
    let sandbox = Sandbox::new();
    sandbox.write(DOTENV, "FAL_KEY=changeme\n");
    let set = |input| sandbox.finish(sandbox.command(&["hermes", "env", "set", "FAL_KEY"]), input);
    for refused in ["", "\n", "***", "sk-o...cdef"] {
        set(refused).exits(3);
    }
    set("\u{feff}abc\r\n").exits(0);
    assert_eq!(sandbox.read(DOTENV), "FAL_KEY=abc\n");
    hermes(&sandbox, "undo").exits(0);
    assert_eq!(sandbox.read(DOTENV), "FAL_KEY=changeme\n");
    hermes(&sandbox, "env unset FAL_KEY").exits(0);
    assert_eq!(sandbox.read(DOTENV), "");
}

#[test]
fn saving_the_same_value_still_tidies_its_lines_and_mode() {
    let sandbox = Sandbox::new();
    sandbox.write(DOTENV, "A=0\nexport A='1'\n");
    hermes(&sandbox, "env set A 1").exits(0);
    sandbox.chmod(DOTENV, 0o644);
    hermes(&sandbox, "env set A 1").exits(0);
    assert_eq!((&*sandbox.read(DOTENV), sandbox.mode(DOTENV)), ("A=1\n", 0o600));
}

#[test]
fn a_line_that_the_readers_take_differently_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write(DOTENV, "TELEGRAM_ALLOWED_USERS=12,34 # family\n");
    hermes(&sandbox, "env get TELEGRAM_ALLOWED_USERS").check(expect![[r#"
        12,34 # family
        --- stderr
        warning[readers-differ]: TELEGRAM_ALLOWED_USERS: Hermes reads this line differently when it starts
          --> ~/.hermes/.env:1:24
          1 | TELEGRAM_ALLOWED_USERS=12,34 # family
            |                        ^
          help: `env list --reader startup` shows how; look for a comment, an escape or ${…}
    "#]]);
}

#[test]
fn a_clone_is_private_and_independent() {
    let sandbox = Sandbox::new();
    sandbox.write("home/vault", "A=1\n").symlink(DOTENV, "../vault");
    sandbox.write("home/.hermes/auth.json", "{}");
    hermes(&sandbox, "profile clone default Work").exits(0);
    let work = "home/.hermes/profiles/work";
    assert_eq!((sandbox.mode(work), sandbox.mode(&format!("{work}/.env"))), (0o700, 0o600));
    assert!(!sandbox.path(work).join("auth.json").exists());
    hermes(&sandbox, "profile use work").exits(0);
    hermes(&sandbox, "env set A 2").exits(0);
    assert_eq!(sandbox.read("home/vault"), "A=1\n");
    hermes(&sandbox, "profile list").check(expect![[r#"
          default  ~/.hermes
        * work     ~/.hermes/profiles/work  active_profile names it
    "#]]);
}

#[test]
fn a_sticky_profile_that_is_gone_can_be_left() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/active_profile", "gone\n");
    hermes(&sandbox, "env list").check(expect![[r#"
        --- stderr
        error[no-profile]: there is no profile "gone"
          --> ~/.hermes/active_profile
          help: make another profile the sticky one, or remove this file
        --- exit 3
    "#]]);
    hermes(&sandbox, "profile list").exits(0);
    hermes(&sandbox, "profile use default").exits(0);
    assert!(!sandbox.path("home/.hermes/active_profile").exists());
}

#[test]
fn the_home_says_who_looks_after_it() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/.managed", "");
    sandbox.write("home/.hermes/.container-mode", "# exec_user=no\r\nbackend = podman\r\n");
    hermes(&sandbox, "profile").check(expect![[r#"
        profile          default
        home             ~/.hermes
        because          no profile is named or sticky
        writes           refused: managed by NixOS (.managed)
        .container-mode  Hermes runs inside a container
                         backend = podman
                         container_name = hermes-agent
                         exec_user = hermes
                         hermes_bin = /data/current-package/bin/hermes
    "#]]);
    hermes(&sandbox, "setup").check(expect![[r#"
        --- stderr
        error[managed]: ~/.hermes is managed by NixOS (.managed says so)
          help: change the NixOS configuration, then run `nixos-rebuild switch`
        --- exit 3
    "#]]);
    sandbox.write(".dockerenv", "");
    let shown = hermes(&sandbox, "profile --json").json();
    assert_eq!(shown["container_mode"]["ignored_for"], json!("/.dockerenv"));
}

#[test]
fn deleting_asks_first() {
    let sandbox = Sandbox::new();
    hermes(&sandbox, "profile create lab").exits(0);
    hermes(&sandbox, "profile delete lab").exits(3);
    let delete = |answer| {
        let mut terminal = Terminal::start(&sandbox, &["hermes", "profile", "delete", "lab"]);
        let status = terminal.answer("Type lab to go on: ", answer).finish().0;
        (status, sandbox.path("home/.hermes/profiles/lab").exists())
    };
    assert_eq!(delete(""), (1, true));
    assert_eq!(delete("lab"), (0, false));
}

#[test]
fn the_wizard_offers_what_is_missing_and_never_shows_a_key() {
    let mut sandbox = Sandbox::new();
    sandbox
        .env("EXA_API_KEY", "set")
        .write(DOTENV, "# mine\nTAVILY_API_KEY=set\nFAL_KEY=changeme\n");
    let (status, screen) = Terminal::start(&sandbox, &["hermes", "setup", "tools"])
        .answer("commas between: ", "99")
        .answer("commas between: ", "browserbase, fal.ai")
        .answer_unseen("BROWSERBASE_API_KEY (typing is hidden): ", "")
        .answer("BROWSERBASE_PROJECT_ID: ", "p 1")
        .answer_unseen("FAL_KEY (typing is hidden): ", &format!(" {KEY}\u{200b}"))
        .finish();
    assert_eq!(status, 0, "{screen}");
    assert!(!screen.contains("0123") && !screen.contains("Exa") && !screen.contains("Tavily"));
    assert!(screen.contains("That is not in the list") && screen.contains("warning[non-ascii]"));
    let saved =
        format!("# mine\nTAVILY_API_KEY=set\nFAL_KEY={KEY}\nBROWSERBASE_PROJECT_ID=\"p 1\"\n");
    assert_eq!((sandbox.read(DOTENV), sandbox.mode(DOTENV)), (saved, 0o600));
}

#[test]
fn quitting_the_wizard_writes_nothing() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["hermes", "setup"]);
    let (status, screen) = terminal.answer("between: ", "").answer("between: ", "q").finish();
    assert!(screen.contains("OpenRouter") && screen.contains("Speech"), "{screen}");
    assert_eq!((status, sandbox.path("home/.hermes").exists()), (0, false));
}

#[test]
fn a_key_without_a_value_is_asked_for_unseen() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["hermes", "env", "set", "FAL_KEY"]);
    assert!(!terminal.answer_unseen("hidden): ", KEY).finish().1.contains("0123"));
    assert_eq!(sandbox.read(DOTENV), format!("FAL_KEY={KEY}\n"));
}

#[test]
fn without_a_terminal_the_wizard_says_what_to_run() {
    hermes(&Sandbox::new(), "setup").check(expect![[r#"
        --- stderr
        error[no-terminal]: setup needs a terminal to ask on
          help: `strata hermes env known` lists the variables, and `strata hermes env set NAME` saves one from standard input
        --- exit 3
    "#]]);
}
