//! Where a value ends, and which key is at an offset, in each format.

use config_sources::{Document, Dotenv, Format, Json, KeyPath, Toml, Yaml};

/// Each row is a key, the text of its value, and some text at whose start that key is found.
#[track_caller]
fn check(format: impl Format, text: &str, rows: &[(&str, &str, &str)]) {
    for newline in ["\n", "\r\n"] {
        let text = text.replace('\n', newline);
        let document = Document::from_text("test", &text);
        let root = format.parse(&document, &mut Vec::new()).unwrap();
        for (key, written, place) in rows {
            let key: KeyPath = key.parse().unwrap();
            let span = document.span_of(root.at(&key).unwrap()).unwrap();
            assert_eq!(text[span], written.replace('\n', newline), "{key}");
            assert_eq!(document.key_at(&root, text.find(place).unwrap()), Some(key), "{place}");
        }
    }
}

#[test]
fn json() {
    let text = "{\"é\": {\"b\": \"x\\\"]\", \"c\": [1e3,\n  null, {}]}}";
    check(
        Json::new(),
        text,
        &[
            ("é.b", "\"x\\\"]\"", "b\""),
            ("é.c", "[1e3,\n  null, {}]", " null"),
            ("é.c[0]", "1e3", "e3"),
            ("é.c[2]", "{}", "{}"),
        ],
    );
}

#[test]
fn yaml() {
    let text = "a:\n  b: 'it''s' # note\n  c:\n    - [1, 2]\n    - &x !!str two words\npem: |\n  one\n  last\nz: *x\n";
    check(
        Yaml::new(),
        text,
        &[
            ("a.b", "'it''s'", "b:"),
            ("a.c[0]", "[1, 2]", "[1"),
            ("a.c[1]", "two words", "words"),
            ("a", "b: 'it''s' # note\n  c:\n    - [1, 2]\n    - &x !!str two words", "a:"),
            ("pem", "|\n  one\n  last", "last"),
        ],
    );
}

#[test]
fn toml() {
    let text = "a.b = \"\"\"\nx\"\"\" # note\n[t]\nlist = [1, {k = 2}]\n\n[[rows]]\nn = 10\n";
    check(
        Toml::new(),
        text,
        &[
            ("a.b", "\"\"\"\nx\"\"\"", "x"),
            ("t", "[t]\nlist = [1, {k = 2}]", "t]"),
            ("t.list[1].k", "2", "k ="),
            ("rows[0].n", "10", "10"),
        ],
    );
}

#[test]
fn dotenv() {
    let text = "export A=one # note\nB=\"two\nlines\"\n";
    check(Dotenv::new(), text, &[("A", "one", "A="), ("B", "\"two\nlines\"", "lines")]);
}

#[test]
fn json_that_does_not_parse_still_has_its_tokens() {
    let document = Document::from_text("test", "{\"a\": \"x\\q é\0 ]]} \"b");
    assert!(Json::new().parse(&document, &mut Vec::new()).is_err());
    assert_eq!(document.span_at(document.origin(2)), Some(1..4));
}
