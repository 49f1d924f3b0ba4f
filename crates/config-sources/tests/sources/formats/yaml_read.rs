use config_sources::{Document, Format, Value, Yaml};

use super::documents::Dice;
use super::{failure, json, parse};

const OLD: Yaml = Yaml::v1_1();
const CORE: Yaml = Yaml::new();

#[track_caller]
fn reads(format: Yaml, rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let read = parse(&format, &format!("x: {text}\n")).unwrap();
        assert_eq!(read.get("x").unwrap().to_json(), json(expected).to_json(), "{text}");
    }
}

/// The expected values are those of PyYAML 6.0.
#[test]
fn version_1_1_types_scalars_as_pyyaml_does() {
    reads(
        OLD,
        &[
            ("[yes, No, ON, off, y, oFF, 'on']", r#"[true,false,true,false,"y","oFF","on"]"#),
            ("[~, Null, None]", r#"[null,null,"None"]"#),
            ("[0755, -017, 089, 0o7, 0x1F, 0b101, 1_000]", r#"[493,-15,"089","0o7",31,5,1000]"#),
            ("[1:30, 1:60, 0:30, -1:00:00, 1:30.5]", r#"[90,"1:60","0:30",-3600,90.5]"#),
            (
                "[1e3, 1.0e3, 1.0e+3, .5, -.5, 1., 1_0.5]",
                r#"["1e3","1.0e3",1000.0,0.5,"-.5",1.0,10.5]"#,
            ),
            ("0xFFFFFFFFFFFFFFFFF", "295147905179352825855"),
            ("[!!str 1, !!int '2', !!float 3, !!bool 'yes']", r#"["1",2,3.0,true]"#),
            ("2001-2-3 4:05:06.5 -5", r#""2001-02-03T04:05:06.500000-05:00""#),
            ("{on: 1, 010: 2, ~: 3}", r#"{"true":1,"8":2,"null":3}"#),
        ],
    );
    assert_eq!(
        parse(&OLD, "x: 2001-02-03").unwrap().get("x"),
        Some(&Value::timestamp("2001-02-03"))
    );
}

#[test]
fn version_1_2_has_the_core_schema() {
    reads(
        CORE,
        &[
            ("[off, 010, 0o10, 1:30, 1_000, 1e3]", r#"["off",10,8,"1:30","1_000",1000.0]"#),
            ("{<<: 1, d: 2001-02-03}", r#"{"<<":1,"d":"2001-02-03"}"#),
        ],
    );
}

#[test]
fn version_1_2_agrees_with_serde_yaml() {
    for seed in 0..300 {
        // The two differ on the line break of a `|` scalar that ends a file without one.
        let text = Dice::seeded(seed).yaml() + "\n";
        let theirs: serde_json::Value = serde_yaml::from_str(&text).expect(&text);
        assert_eq!(serde_json::to_value(parse(&CORE, &text).unwrap()).unwrap(), theirs, "{text}");
    }
}

#[test]
fn own_keys_beat_merged_ones_and_earlier_merges_beat_later_ones() {
    let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}\n";
    assert_eq!(parse(&OLD, text).unwrap().get("c"), Some(&json(r#"{"x":0,"y":1,"z":2}"#)));
}

#[test]
fn a_repeated_key_is_a_warning_in_1_1_and_an_error_in_1_2() {
    let (text, mut notes) = ("m:\n  a: 1\n  a: 2\n", Vec::new());
    let read = OLD.parse(&Document::from_text("test", text), &mut notes).unwrap();
    assert_eq!(read, json(r#"{"m":{"a":2}}"#));
    assert_eq!(notes.iter().map(|note| note.code).collect::<Vec<_>>(), ["duplicate-key"]);
    assert_eq!(failure(&CORE, text), ("syntax", 3, 3));
}

#[test]
fn an_origin_is_the_first_character_of_its_value() {
    let text = "é: 'q'\nlist:\n  - &a 1\n  - [x, {k: *a}]\ntext: | # c\n  body\n";
    let tree = parse(&OLD, text).unwrap();
    let mut starts = String::new();
    tree.walk(|_, node| starts.extend(text[node.origin().offset()..].chars().next()));
    assert_eq!(starts, "é'-1[x{*|");
}

#[test]
fn an_empty_document_is_an_empty_map() {
    for text in ["", "\n\n", "# c\n", "---\n", "---\n...\n"] {
        assert_eq!(parse(&OLD, text).unwrap(), json("{}"), "{text:?}");
    }
}

#[test]
fn an_error_names_its_line_and_quotes_nothing() {
    let rows = [
        ("a:\n\tb: hunter2\n", 2),
        ("a: 1\nb: hunter2: x\n", 2),
        ("a: 1\nb: *hunter2\n", 2),
        ("a: 1\nb: !hunter2 x\n", 2),
        ("a: 1\nb: hunter2\u{1}\n", 2),
        ("a: 1\n---\nb: hunter2\n", 2),
        ("a: &a [*a]\n", 1),
        ("a: 2001-02-30\n", 1),
        ("a: {{hunter2}}\n", 1),
        ("a:\n  <<: hunter2\n", 2),
    ];
    for (text, line) in rows {
        let (code, found, _) = failure(&OLD, text);
        assert_eq!((code, found), ("syntax", line), "{text:?}");
        assert!(!format!("{:?}", parse(&OLD, text).unwrap_err()).contains("hunter2"));
    }
}

#[test]
fn alias_bombs_are_refused() {
    let level = |n: usize, value: String| format!("l{n}: &l{n} {value}\n");
    let lists = (1..40).map(|n| level(n, format!("[*l{0}, *l{0}]", n - 1)));
    let merges = (1..2000).map(|n| level(n, format!("{{<<: *l{}, k{n}: 1}}", n - 1)));
    let long = level(0, "x".repeat(100_000)) + "a: [" + &"*l0, ".repeat(200) + "]";
    let first = level(0, "{k: 1}".to_owned());
    for text in
        [first.clone() + &lists.collect::<String>(), first + &merges.collect::<String>(), long]
    {
        assert_eq!(failure(&OLD, &text).0, "too-large");
    }
}

#[test]
fn deep_nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let flow = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(parse(&OLD, &flow(3000)).is_ok());
    assert!(parse(&OLD, &format!("a:\n{}x", "- ".repeat(3000))).is_ok());
    assert_eq!(failure(&OLD, &format!("a: {}", "[".repeat(500_000))).0, "too-deep");
    assert_eq!(failure(&OLD, &"- ".repeat(250_000)).0, "too-deep");
    let stacked =
        format!("b: &b {}\na: {}*b{}", &flow(3000)[3..], "[".repeat(3000), "]".repeat(3000));
    assert_eq!(failure(&OLD, &stacked).0, "too-deep");
}

/// As PyYAML 6.0 does on libyaml.
#[test]
fn version_1_1_takes_a_tight_comment_and_refuses_a_leading_tab() {
    let tight = "a: 'x'# é\nb: [1]#\n";
    assert_eq!(parse(&OLD, tight).unwrap(), json(r#"{"a":"x","b":[1]}"#));
    assert_eq!(super::edit(&OLD, tight, "push b 2").unwrap(), "a: 'x'# é\nb: [1, 2]#\n");
    assert_eq!(failure(&CORE, tight).1, 1);

    for text in ["a: 1\n\t\nb: 2\n", "a: 'x'\n \t# c\n", "a: 1\n: 2\n", "a:\n-\tb\n"] {
        assert_eq!(failure(&OLD, text).1, 2, "{text:?}");
        assert!(parse(&CORE, text).is_ok());
    }
    for text in
        ["a:\t1\n \t\n", "a: |\n  x\n  \ty\n", "a: [\n \t1]\n", "a: |\n  -\tb\n", "---\t\na: 1"]
    {
        assert!(parse(&OLD, text).is_ok(), "{text:?}");
    }
}

/// As PyYAML 6.0 does on libyaml.
#[test]
fn version_1_1_has_three_more_line_breaks_and_names_them() {
    let read = |text: &str| {
        let mut notes = Vec::new();
        let tree = OLD.parse(&Document::from_text("test", text), &mut notes).unwrap();
        (tree, notes.iter().map(|note| note.code).collect::<Vec<_>>())
    };
    let warned = |expected| (json(expected), vec!["line-separator"]);
    for mark in ['\u{85}', '\u{2028}', '\u{2029}'] {
        assert_eq!(read(&format!("a: x{mark}\nb:{mark}")), warned(r#"{"a":"x","b":null}"#));
        assert_eq!(read(&format!("a: 1 # c{mark}b: 2\n")), warned(r#"{"a":1,"b":2}"#));
        let split = format!("a: 1\nb: one{mark}two\n");
        assert_eq!(failure(&OLD, &split), ("syntax", 2, 7));
        assert!(parse(&OLD, &split).unwrap_err().to_string().contains("an invisible U+"));
        assert!(parse(&CORE, &split).is_ok());
        assert!(super::edit(&OLD, &format!("a: x{mark}\n"), "set b 1").is_err());
    }
    assert_eq!(read("a: 'x\u{85}y'"), warned(r#"{"a":"x y"}"#));
    assert_eq!(read("a: 'x\u{2028}y'"), (json(r#"{"a":"x\u2028y"}"#), Vec::new()));
}

#[test]
fn an_old_line_break_anywhere_leaves_every_place_on_a_character() {
    let text = "a: &a\n  - 'x'\n  - {k: , ? m}\n  -\nb: |\n  t\nc: *a # c\nd: !!str\n";
    for at in 0..text.len() {
        let text = format!("{}\u{2028}{}", &text[..at], &text[at..]);
        match parse(&OLD, &text) {
            Ok(tree) => tree.walk(|_, node| assert!(text.is_char_boundary(node.origin().offset()))),
            Err(error) => assert!(text.is_char_boundary(error.diagnostic().origin().offset())),
        }
    }
}
