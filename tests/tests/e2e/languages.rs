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
          The language in which answers are written
          最上位のレイヤーが優先されます
          採用        "c"  local    .claude/settings.local.json:1:14
          上書き済み  "b"  project  .claude/settings.json:1:14
                      └ local が上書きしています
          無効        "a"  user     ~/.claude/settings.json:1:14
                      └ ファイル全体が無視されます: permissions: マップが必要ですが、数値があります
        対処: local レイヤーで変更するか、そこから削除してください
    "#]]
    .assert_eq(&shown);
}

#[test]
fn check_on_the_example_is_wholly_chinese() {
    let sandbox = Sandbox::new();
    crate::docs::copy(&sandbox, "examples/claude", "");
    expect![[r#"
        错误：1，警告：0，提示：1（已检查文件：4）

        错误[syntax]: JSON 不允许最后一项之后有逗号
          --> .claude/settings.local.json:4:33
          4 |     "deny": ["***"],
            |                    ^
          后果: 整个文件被忽略
          建议: 请删除此逗号

        提示[duplicate-rule]: permissions.allow[0]: 重复了 Bash(npm test:*)（位于 ~/.claude/settings.json:5）
          --> .claude/settings.json:4:15
          4 |     "allow": ["Bash(npm test:*)", "Bash(npm run lint)"],
            |               ^
          建议: 请移除它，除非此文件也会脱离另一个文件单独使用
    "#]].assert_eq(&sandbox.run(&["--lang", "zh", "claude", "check"]).exits(1).stdout);
}

#[test]
fn common_problems_are_translated_with_their_reasons_and_fixes() {
    let sandbox = Sandbox::new();
    let project = r#"{
"modle": "opus",
"deny": ["Read"],
"skipDangerousModePermissionPrompt": true,
"permissions": {"allow": ["bash"]}}"#;
    sandbox.write("project/.claude/settings.json", project);
    sandbox.write("home/.claude/settings.json", r#"{"cleanupPeriodDays": "3"}"#);
    expect![[r#"
        错误：1，警告：4，提示：0（已检查文件：2）; --fix 可修复 3 项

        错误[invalid-value]: cleanupPeriodDays: 应为不小于 1 的整数，实际为文本
          --> ~/.claude/settings.json:1:23
          1 | {"cleanupPeriodDays": "3"}
            |                       ^
          后果: 整个文件被忽略
          建议: 请去掉引号
          --fix: 将它写成数字

        警告[misspelt-key]: modle: 没有此设置，因此不起作用
          --> .claude/settings.json:2:1
          2 | "modle": "opus",
            | ^
          建议: 你是指 "model" 吗？
          --fix: 将它重命名为 "model"

        警告[misplaced-key]: deny: 在此层级不会被读取
          --> .claude/settings.json:3:1
          3 | "deny": ["Read"],
            | ^
          建议: 将它移到 permissions.deny
          --fix: 将它移到 permissions.deny

        警告[untrusted-key]: skipDangerousModePermissionPrompt: 来自 project 层时不会被遵循：仅从 policy, flag, local, user 读取
          --> .claude/settings.json:4:38
          4 | "skipDangerousModePermissionPrompt": true,
            |                                      ^
          后果: 该键被忽略
          建议: 请将它移到有权设置它的层，或将其移除

        警告[invalid-rule]: permissions.allow[0]: 工具名须以大写字母开头
          --> .claude/settings.json:5:27
          5 | "permissions": {"allow": ["bash"]}}
            |                           ^
          后果: 该条目被忽略
          建议: 请写成 Bash 或 Read 的形式
    "#]].assert_eq(&sandbox.run(&["--lang", "zh", "claude", "check"]).stdout);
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
