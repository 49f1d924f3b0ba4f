use config_sources::{ErrorKind, Toml, Value};

use super::{check, edit, failure, json, parse};

const TOML: Toml = Toml::new();

#[test]
fn every_kind_of_value_is_read_with_its_origin() {
    let text = "a = 0x10\nb.c = 'é'\nd = [1.5, { e = true }]\n[t]\nf = 2001-02-03\n[[u]]\n";
    let tree = parse(&TOML, text).unwrap();
    let expected = r#"{"a":16,"b":{"c":"é"},"d":[1.5,{"e":true}],"t":{"f":"2001-02-03"},"u":[{}]}"#;
    assert_eq!(tree.to_json(), json(expected).to_json());
    assert_eq!(tree.find("t.f"), Some(&Value::timestamp("2001-02-03")));
    let mut starts = String::new();
    tree.walk(|_, node| starts.extend(text[node.origin().offset()..].chars().next()));
    assert_eq!(starts, "a0b'[1{t[2[[");
}

#[test]
fn an_error_names_its_line_and_quotes_nothing() {
    for text in ["a = 1\nb = hunter2\n", "a = 1\na = 'hunter2'\n", "a = 1\nb = \"hunter2\n"] {
        let (code, line, _) = failure(&TOML, text);
        assert_eq!((code, line), ("syntax", 2), "{text:?}");
        assert!(!format!("{:?}", parse(&TOML, text).unwrap_err()).contains("hunter2"));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let dotted = "a.".repeat(100_000);
    let brackets = format!("a = {}", "[".repeat(500_000));
    for text in [brackets, format!("{dotted}a = 1"), format!("[{dotted}a]")] {
        assert_eq!(failure(&TOML, &text).0, "too-deep");
    }
}

#[test]
fn a_value_is_replaced_between_its_comments_and_keeps_its_quotes() {
    check(
        &TOML,
        &[
            ("# top\na   = 1_0 # c\nb = 1.50", "set a 2", "# top\na   = 2 # c\nb = 1.50"),
            ("a = 'x'\n", r#"set a "C:\\dir""#, "a = 'C:\\dir'\n"),
            ("a = 1\n", r#"set a "0755""#, "a = \"0755\"\n"),
            ("a = 1\n", "set a.b 2", "a = { b = 2 }\n"),
            ("[t] # c\na = 1\n\n[u]\n", r#"set t {"b":2}"#, "[t] # c\nb = 2\n\n[u]\n"),
            ("x = 0\n\n[t]\na = 1\n", "set t 1", "x = 0\nt = 1\n"),
        ],
    );
}

#[test]
fn a_new_key_follows_the_layout_and_unsetting_it_restores_the_bytes() {
    let rows = [
        ("", "set n 1", "n = 1\n"),
        ("a = 1", "set n 2", "a = 1\nn = 2"),
        ("# top\n\n# t\n[t]\n", "set n 2", "# top\nn = 2\n\n# t\n[t]\n"),
        ("#:schema x\n[t]\n", "set n 2", "#:schema x\nn = 2\n[t]\n"),
        ("[t]\n  a = 1\n\n[u]\n", "set t.n 2", "[t]\n  a = 1\n  n = 2\n\n[u]\n"),
        ("t.a = 1\nb = 1\n", "set t.n 2", "t.a = 1\nt.n = 2\nb = 1\n"),
        ("t = {}\n", "set t.n 2", "t = { n = 2 }\n"),
        ("[t.u]\n", "set t.n 2", "t.n = 2\n[t.u]\n"),
        ("a = 1\n", r#"set n {"x":{"y":2}}"#, "a = 1\n\n[n.x]\ny = 2\n"),
        ("[[t]]\n\n[[t]]\n", r#"set t[0].n {"a.b":2}"#, "[[t]]\n\n[t.n]\n\"a.b\" = 2\n\n[[t]]\n"),
    ];
    check(&TOML, &rows);
    for (before, command, after) in rows {
        let key = command.split(' ').nth(1).unwrap();
        assert_eq!(edit(&TOML, after, &format!("unset {key}")).unwrap(), before);
    }
}

#[test]
fn lists_grow_and_shrink_in_their_own_style() {
    check(
        &TOML,
        &[
            ("a = [\n    1, # c\n]\n", "push a 2", "a = [\n    1, # c\n    2,\n]\n"),
            ("a = [\n  1, # c\n  2 # d\n]\n", "unset a[1]", "a = [\n  1 # c\n]\n"),
            ("[[a]]\nx = 1\n\n[b]\n", r#"push a {"x":2}"#, "[[a]]\nx = 1\n\n[[a]]\nx = 2\n\n[b]\n"),
            ("[[a]]\nx = 1\n", "push a 2", "a = [{ x = 1 }, 2]\n"),
        ],
    );
}

#[test]
fn a_parent_stays_when_its_last_child_goes() {
    check(
        &TOML,
        &[
            ("[t]\na = 1\n", "unset t.a", "[t]\n"),
            ("x = 0\nt.a = 1\n", "unset t.a", "x = 0\nt = {}\n"),
            ("x = 0\n[[t]]\n", "unset t[0]", "x = 0\nt = []\n"),
        ],
    );
}

#[test]
fn what_toml_cannot_say_is_refused() {
    for command in ["set a null", "set a [null]", "set a 123456789012345678901234567890"] {
        let error = edit(&TOML, "", command).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, "not-representable"));
    }
}

#[test]
fn crlf_does_not_reach_a_text_of_several_lines() {
    let tree = parse(&TOML, "a = '''\r\nx\r\ny'''\r\nb = \"\\r\\n\"\r\n").unwrap();
    assert_eq!(tree, json(r#"{"a":"x\ny","b":"\r\n"}"#));
}
