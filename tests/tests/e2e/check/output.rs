//! The formats and exit statuses.

use expect_test::expect;

use super::{LOCAL, PROJECT, SECRET, machine};

#[test]
fn only_an_error_fails_unless_more_is_denied() {
    for (settings, statuses) in [
        ("{}", [0, 0, 0]),
        (r#"{"gizmo": 1}"#, [0, 0, 1]),
        (r#"{"modle": "a"}"#, [0, 1, 1]),
        ("{", [1, 1, 1]),
    ] {
        let sandbox = machine(&[(PROJECT, settings)]);
        let levels: [&[&str]; 3] = [&[], &["--deny", "warnings"], &["--deny", "notes"]];
        for (level, status) in levels.into_iter().zip(statuses) {
            sandbox.run(&[&["claude", "check"], level].concat()).exits(status);
        }
    }
}

#[test]
fn many_notes_of_a_kind_are_counted_unless_all_are_asked_for() {
    let sandbox = machine(&[(PROJECT, r#"{"q1": 1, "q2": 1, "q3": 1, "q4": 1, "q5": 1}"#)]);
    let notes = |args: &[&str]| sandbox.run(args).stdout.matches("note[unknown-key]").count();
    assert_eq!((notes(&["claude", "check"]), notes(&["claude", "check", "--all"])), (3, 5));
    assert!(sandbox.run(&["claude", "check"]).stdout.contains("more notes: 2 unknown-key"));
}

const ODD_NAME: &str = "a b,c:%é.json";
const ODD_KEY: &str = r#"{"x\n::error::100% [a](b) {0}\u001b": 1}"#;

#[test]
fn users_text_stays_text_in_an_annotation() {
    let sandbox = machine(&[(&format!("project/{ODD_NAME}"), ODD_KEY)]);
    let args = ["claude", "check", ODD_NAME, "--layer", "user", "--format", "github"];
    sandbox.run(&args).check(expect![[r#"
        ::notice file=a b%2Cc%3A%25é.json,line=1,col=2,title=unknown-key::"x\n::error::100%25 [a](b) {0}\u001b": no setting of this name is known%0Ahelp: remove it, unless a newer release or another program reads it
    "#]]);
}

#[test]
fn users_text_stays_text_in_sarif() {
    let sandbox = machine(&[(&format!("project/{ODD_NAME}"), ODD_KEY)]);
    let log =
        sandbox.run(&["claude", "check", ODD_NAME, "--layer", "user", "--format", "sarif"]).json();
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][0]["id"], "unknown-key");
    expect![[r#"
        [
          {
            "level": "note",
            "locations": [
              {
                "physicalLocation": {
                  "artifactLocation": {
                    "uri": "a%20b%2Cc%3A%25%C3%A9.json",
                    "uriBaseId": "%SRCROOT%"
                  },
                  "contextRegion": {
                    "snippet": {
                      "text": "{\"x\\n::error::100% [a](b) {0}\\u001b\": 1}"
                    },
                    "startLine": 1
                  },
                  "region": {
                    "startColumn": 2,
                    "startLine": 1
                  }
                }
              }
            ],
            "message": {
              "text": "\"x\\\\n::error::100% \\[a\\](b) {{0}}\\\\u001b\": no setting of this name is known\nhelp: remove it, unless a newer release or another program reads it"
            },
            "ruleId": "unknown-key"
          }
        ]"#]].assert_eq(&format!("{:#}", log["runs"][0]["results"]));
}

#[test]
fn a_sarif_rule_describes_its_code() {
    let settings = r#"{"modle": "opus", "permissions": {"allow": ["Bash"]}}"#;
    let sandbox = machine(&[(super::PROJECT, settings)]);
    let log = sandbox.run(&["claude", "check", "--format", "sarif"]).json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rules.iter().map(|rule| &rule["fullDescription"]["text"])),
        [
            "A project's shared file allows every Bash command.",
            "A key is nearly that of a known setting."
        ]
    );
    sandbox.write(super::PROJECT, " ".repeat(3 << 20));
    let log = sandbox.run(&["claude", "check", "--format", "sarif"]).json();
    let help = &log["runs"][0]["tool"]["driver"]["rules"][0]["help"]["text"];
    assert_eq!(help, "Something is larger than the limit.");
}

#[test]
fn no_format_shows_a_secret() {
    let rule = format!("Bash(TOKEN={SECRET} ./ship)");
    let settings = format!(
        r#"{{"env": {{"A_TOKEN": "{SECRET}"}}, "permissions": {{"allow": ["{rule}", "{rule}"]}}}}"#
    );
    let sandbox = machine(&[(PROJECT, &settings), (LOCAL, &settings)]);
    for format in ["text", "json", "github", "sarif"] {
        let output = sandbox.run(&["claude", "check", "--fix", "--dry-run", "--format", format]);
        assert!(output.stdout.contains("secret-in-rule"), "{output:?}");
        assert!(!format!("{output:?}").contains(SECRET), "{output:?}");
    }
}
