//! The choice of language, and what is never translated.

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::terminal::Terminal;

const CONFIG: &str = "home/.hermes/config.yaml";

/// The first word of `hermes profile`.
fn label(sandbox: &Sandbox, more: &[&str]) -> String {
    let shown = sandbox.run(&[&["hermes", "profile"], more].concat()).exits(0).stdout;
    shown.split(' ').next().unwrap().to_owned()
}

#[test]
fn the_flag_beats_the_variable_which_beats_the_setting_which_beats_the_system() {
    let mut sandbox = Sandbox::new();
    assert_eq!(label(&sandbox, &[]), "profile");
    sandbox.env("LANG", "es_MX.UTF-8").write(CONFIG, "display: {language: ''}\n");
    assert_eq!(label(&sandbox, &[]), "perfil");
    sandbox.write(CONFIG, "display: {language: Deutsch}\n");
    assert_eq!(label(&sandbox, &[]), "Profil");
    sandbox.write("home/.hermes/.env", "HERMES_LANGUAGE=zh-CN\n");
    assert_eq!(label(&sandbox, &[]), "配置档");
    sandbox.env("HERMES_LANGUAGE", " UK ");
    assert_eq!(label(&sandbox, &[]), "профіль");
    assert_eq!(label(&sandbox, &["--lang", "fr"]), "profil");
    assert_eq!(label(&sandbox, &["--lang", "ko"]), "profile");
}

#[test]
fn each_profile_has_its_own_language() {
    let sandbox = Sandbox::new();
    sandbox.write("home/.hermes/profiles/work/config.yaml", "display: {language: es}\n");
    assert_eq!([label(&sandbox, &[]), label(&sandbox, &["-p", "work"])], ["profile", "perfil"]);
}

fn layered() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("home/.claude/settings.json", r#"{"language": "a", "permissions": 1}"#);
    sandbox.write("project/.claude/settings.json", r#"{"language": "b"}"#);
    sandbox.write("project/.claude/settings.local.json", r#"{"language": "c"}"#);
    sandbox.write(CONFIG, "_config_version: 3\nmodel: m\n");
    sandbox
}

#[test]
fn another_app_is_translated_too_with_wide_characters_aligned() {
    let shown = layered().run(&["claude", "explain", "language", "--lang", "ja"]).stdout;
    expect![[r#"
        language = "c"
          最上位のレイヤーが優先されます
          採用        "c"  local    .claude/settings.local.json:1:14
          上書き済み  "b"  project  .claude/settings.json:1:14
                      └ local が上書きしています
          無効        "a"  user     ~/.claude/settings.json:1:14
                      └ ファイル全体が無視されます: permissions: expected a map, found a number
        対処: local レイヤーで変更するか、そこから削除してください
    "#]]
    .assert_eq(&shown);
}

#[test]
fn output_for_programs_is_the_same_in_every_language() {
    let sandbox = layered();
    let common = [
        "show",
        "sources",
        "explain language",
        "get language",
        "check",
        "set language x --dry-run",
    ];
    let own = [
        "claude policy",
        "claude mcp a",
        "claude diff --against-release 2.1.358",
        "hermes profile",
        "hermes profile list",
        "hermes env known",
        "hermes setup",
        "hermes model",
        "hermes migrate --dry-run",
        "flowcast show",
        "",
    ];
    let verbs =
        common.map(|verb| format!("claude {verb}")).into_iter().chain(own.map(str::to_owned));
    let formats = ["sarif", "github"].map(|format| format!("claude check --format {format}"));
    for command in verbs.map(|verb| verb + " --json").chain(formats) {
        let [english, japanese] = ["en", "ja"].map(|code| {
            sandbox.run(&Vec::from_iter(command.split_whitespace().chain(["--lang", code]))).stdout
        });
        assert!(!english.is_empty() && english == japanese, "{command}: {japanese}");
    }
}

#[test]
fn the_wizard_changes_language_while_it_runs() {
    let sandbox = Sandbox::new();
    let (status, screen) = Terminal::start(&sandbox, &["hermes", "setup", "terminal"])
        .answer("commas between: ", "lang fr")
        .answer("des virgules: ", "1")
        .answer_unseen("(saisie masquée): ", "")
        .finish();
    assert!(status == 0 && screen.contains("mot de passe pour sudo"), "{screen}");
}

#[test]
fn watch_follows_the_setting_while_it_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(CONFIG, "display: {language: en}\n");
    let mut terminal = Terminal::start(&sandbox, &["hermes", "watch", "--fast"]);
    terminal.wait_for("watching");
    sandbox.run(&["hermes", "set", "display.language", "ja"]).exits(0);
    terminal.wait_for("変更");
}
