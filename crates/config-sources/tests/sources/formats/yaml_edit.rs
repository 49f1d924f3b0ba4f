use config_sources::format::Splice;
use config_sources::{ErrorKind, KeyPath, Value, Yaml, map};

use super::{check, edit, splice};

const YAML: Yaml = Yaml::v1_1();

#[test]
fn a_value_is_replaced_between_its_comments_and_keeps_its_quotes() {
    check(
        &YAML,
        &[
            ("# top\na:   1  # one\nb: 1.50\n", "set a 2", "# top\na:   2  # one\nb: 1.50\n"),
            ("a: 'x'\n", r#"set a "it's""#, "a: 'it''s'\n"),
            ("a: \"x\"", r#"set a "y""#, "a: \"y\""),
            ("a:  # none\nb:\n", "set a 1", "a: 1  # none\nb:\n"),
            ("a: 0x10\n", "set a 16", "a: 0x10\n"),
            ("a: &x !!str 1\n", "set a 2", "a: &x 2\n"),
            ("a: [1,  2]\n", "set a[1] [3]", "a: [1,  [3]]\n"),
            ("a: {b, c: }\n", "set a.b 1", "a: {b: 1, c: }\n"),
            ("? a\n? b\n: 2\n", "set a 1", "? a\n: 1\n? b\n: 2\n"),
            ("a: > # c\n   x\nb: 1\n", r#"set a "p\nq\n""#, "a: | # c\n   p\n   q\nb: 1\n"),
            ("a: | # c\n  x\n\nb: 1\n", "set a 5", "a: 5 # c\n\nb: 1\n"),
            ("a: # c\n  x: 1\nb: 1\n", "set a 5", "a: 5 # c\nb: 1\n"),
            ("a: 1 # c\nb: 1\n", "set a.x.y 5", "a: # c\n  x:\n    y: 5\nb: 1\n"),
            ("a:\n- 1\n- 2\n", r#"set a {"x": [3]}"#, "a:\n  x:\n  - 3\n"),
        ],
    );
}

#[test]
fn text_stays_text_in_both_dialects() {
    for text in ["off", "1:30", "0755", "0o7", "1e3", "null", "", "2001-01-01", "a: b", "=", "#"] {
        for format in [Yaml::new(), YAML] {
            let edited = edit(&format, "a: x\n", &format!("set a {text:?}")).unwrap();
            assert_eq!(edited, format!("a: \"{text}\"\n"));
        }
    }
    check(&YAML, &[("", r#"set on "https://a.example/b#c""#, "\"on\": https://a.example/b#c\n")]);
}

#[test]
fn numbers_and_timestamps_keep_their_types() {
    let value = map! {
        "big" => Value::from_digits("123456789012345678901234567890"),
        "float" => 1e21,
        "day" => Value::timestamp("2001-02-03"),
        "times" => Value::from_iter([Value::timestamp("2001-02-03T04:05:06+00:00")]),
    };
    for (format, text) in [(YAML, "a: 1"), (YAML, "a: [1]"), (Yaml::new(), "a: 1")] {
        let edited = splice(&format, text, Splice::Set(&KeyPath::dotted("a"), &value)).unwrap();
        assert!(edited.contains("1.0e+21"), "{edited}");
    }
}

#[test]
fn a_new_key_follows_the_layout_and_unsetting_it_restores_the_bytes() {
    let rows = [
        ("a: 1\n# end\n", "set n 2", "a: 1\nn: 2\n# end\n"),
        ("a: 1", "set n 2", "a: 1\nn: 2"),
        ("", "set n 2", "n: 2\n"),
        ("# only", "set n 2", "# only\nn: 2"),
        ("---\n...\n", "set n 2", "---\nn: 2\n...\n"),
        ("{}\n", "set n 2", "{n: 2}\n"),
        (
            "a:\n    b: 1\n    # c: 2\n",
            r#"set n {"x":[1]}"#,
            "a:\n    b: 1\n    # c: 2\nn:\n    x:\n        - 1\n",
        ),
        ("a: {}  # c\n", "set a.n 2", "a:  # c\n  n: 2\n"),
        ("a: { b: 1 }\n", "set a.n 2", "a: { b: 1, n: 2 }\n"),
        ("a:\n- b: 1\n", "set a[0].n 2", "a:\n- b: 1\n  n: 2\n"),
        ("a: |+\n  x\n\n", "set n 2", "a: |+\n  x\n\nn: 2\n"),
        ("a: |\n  x", "set n 2", "n: 2\na: |\n  x"),
        ("a: |\n  x\n  \n", "set n 2", "a: |\n  x\nn: 2\n  \n"),
        ("a: |-\n ", "set n 2", "a: |-\nn: 2\n "),
    ];
    check(&YAML, &rows);
    for (before, command, after) in rows {
        let key = command.split(' ').nth(1).unwrap();
        assert_eq!(edit(&YAML, after, &format!("unset {key}")).unwrap(), before);
    }
}

#[test]
fn an_end_marker_before_the_document_stays() {
    let (text, format) = ("...\n:\n-", Yaml::new());
    let grown = edit(&format, text, "set n 2").unwrap();
    assert_eq!(grown, "...\n:\n-\nn: 2");
    assert_eq!(edit(&format, &grown, "unset n").unwrap(), text);
}

#[test]
fn lists_grow_and_shrink_in_their_own_style() {
    check(
        &YAML,
        &[
            ("a:\n- x # c\nb: 1\n", r#"push a "y""#, "a:\n- x # c\n- y\nb: 1\n"),
            ("a: []\n", "push a 1", "a: [1]\n"),
            ("a: []\n", r#"push a {"b":1,"c":2}"#, "a:\n  - b: 1\n    c: 2\n"),
            ("a: [\n  1 # c\n ]\n", "push a 2", "a: [\n  1, # c\n  2\n ]\n"),
            ("a: [1, 2, 3]\n", "unset a[0]", "a: [2, 3]\n"),
            ("a:\n  - 1\n  # two\n  - 2\n", "unset a[0]", "a:\n  # two\n  - 2\n"),
            ("a:\n  - 1\n", "unset a[0]", "a: []\n"),
            ("a:\n- b: 1\n  c: 2\n", "unset a[0].b", "a:\n- c: 2\n"),
            ("a: [b: 1]\n", "set a[0].c 2", "a: [{b: 1, c: 2}]\n"),
        ],
    );
}

#[test]
fn of_repeated_keys_the_last_is_set_and_all_are_unset() {
    check(
        &YAML,
        &[
            ("a: 1\nb: 0\n'a': 2\n", "set a 3", "a: 1\nb: 0\n'a': 3\n"),
            ("a: {x: 1}\na: {y: 2}\n", "set a.x 3", "a: {x: 1}\na: {y: 2, x: 3}\n"),
            ("a: 1\nb: 0\na: 2\na: 3", "unset a", "b: 0"),
            ("m: {a: 1, a: 2, b: 0, a: 3}\n", "unset m.a", "m: {b: 0}\n"),
            ("on: 1\n0x10: 2\n", "unset 16", "on: 1\n"),
        ],
    );
}

#[test]
fn a_block_scalar_does_not_swallow_what_followed_a_removed_key() {
    check(
        &YAML,
        &[
            ("a: |\n  x\nb: 1", "unset b", "a: |\n  x\n"),
            ("a: |+\n  x\nb: 1\n\nc: 2\n", "unset b", "a: |+\n  x\nc: 2\n"),
            ("a: |\n  x\nb:\n  c: 1\n  # d: 2\n", "unset b", "a: |\n  x\n# d: 2\n"),
        ],
    );
}

const SHARED: &str = "base: &b\n  x: 1\n  l: [1]\ncopy: *b\nmore:\n  <<: *b\n  x: 2\n";

#[test]
fn an_edit_through_an_alias_or_of_what_one_repeats_is_refused() {
    let commands = [
        "set copy.x 2",
        "unset copy.x",
        "push copy.l 2",
        "set base.x 2",
        "set base.n 2",
        "set base 1",
        "unset base",
        "push base.l 2",
        "set more.l[0] 2",
        "push more.l 2",
        "unset more.l",
        "unset more.x",
    ];
    for command in commands {
        let error = edit(&YAML, SHARED, command).expect_err(command);
        assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, "yaml-alias"), "{command}");
        assert!(error.diagnostic().location.is_some());
    }
}

#[test]
fn an_alias_itself_and_an_override_of_a_merge_can_be_edited() {
    check(
        &YAML,
        &[
            (SHARED, "set copy 1", &SHARED.replace("copy: *b", "copy: 1")),
            (SHARED, "unset copy", &SHARED.replace("copy: *b\n", "")),
            (SHARED, "set more.l 1", &format!("{SHARED}  l: 1\n")),
            ("a: [&x 1, *x]\nb: 1\n", "unset a", "b: 1\n"),
        ],
    );
}

#[test]
fn a_value_too_deep_to_write_is_refused() {
    let command = format!("set a {}{}", "[".repeat(3000), "]".repeat(3000));
    assert_eq!(edit(&YAML, "", &command).unwrap_err().code(), "too-deep");
}
