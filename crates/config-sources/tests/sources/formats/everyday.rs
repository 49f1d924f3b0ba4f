//! TOML and YAML have a quick reader beside the parser. In a debug build each reading by it is compared
//! with the parser's, origins included, so these properties only have to bring it many near misses.

use config_sources::{Document, Format, Toml, Yaml};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// `text` with pieces put in, or put in place of its characters.
fn mutated(text: &'static str, pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let change = (0..text.len(), 0..3usize, select(pieces));
    (prop::collection::vec(change, 0..3), any::<bool>()).prop_map(move |(changes, is_crlf)| {
        let mut text = text.to_owned();
        for (at, len, piece) in changes {
            text.replace_range(
                text.floor_char_boundary(at)..text.floor_char_boundary(at + len),
                piece,
            );
        }
        if is_crlf { text.replace('\n', "\r\n") } else { text }
    })
}

const PIECES: &[&str] = &[
    "", " ", "  ", "\n", "\r", "\t", "#", " #", ":", ": ", "-", "- ", "---", "...", "?", ",", "[",
    "]", "{", "}", "'", "\"", "\\", "&", "*", "!", "|", "%", "=", ".", "_", "+", "0", "e", "é",
    "\u{a0}", "\u{85}", "\0", "<<", "~",
];

const TOML: &str = "# top\nname = \"café\" # here\n'a b'.c = 'x\\y'\n[server]\nport = 80\nratio = -0.5\n\
    tags = [\n  \"a\", # first\n  { on = true },\n]\n[[job.step]]\nrun = []\n[[job.step]]\n[job]\nx.y = 0\n";

const YAML: &str = "---\n# top\nname: café au lait # here\n\"a b\": 'x'\nserver:\n  port: 80\n  url: http://h/#a\n  \
    tags: [a, \"b\", 1]\n\nsteps:\n- run: --all\n  with:\n    - on\n    - {}\n-   -1.5\nlast: []\n";

#[test]
fn the_samples_are_read_as_they_are_written() {
    let read = |format: &dyn Format, text| {
        format.parse(&Document::from_text("", text), &mut Vec::new()).unwrap().to_json()
    };
    let toml = r#"{"name":"café","a b":{"c":"x\\y"},"server":{"port":80,"ratio":-0.5,"tags":["a",{"on":true}]},"job":{"step":[{"run":[]},{}],"x":{"y":0}}}"#;
    let yaml = r#"{"name":"café au lait","a b":"x","server":{"port":80,"url":"http://h/#a","tags":["a","b",1]},"steps":[{"run":"--all","with":["on",{}]},-1.5],"last":[]}"#;
    assert_eq!([read(&Toml::new(), TOML), read(&Yaml::new(), YAML)], [toml, yaml]);
}

#[test]
fn yaml_1_2_refuses_a_continuation_line_that_is_not_indented() {
    for text in ["a: [b,\nc]\n", "a: \"b\nc\"\n", "a:\n  b: {c: 1,\n d: 2}\n"] {
        let error = Yaml::new().parse(&Document::from_text("", text), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().ends_with("is not indented"), "{text}: {error}");
    }
    let closed = Document::from_text("", "a: [\n  1,\n]\nb: {\n  c: 2\n}\n");
    assert_eq!(
        Yaml::new().parse(&closed, &mut Vec::new()).unwrap().to_json(),
        r#"{"a":[1],"b":{"c":2}}"#
    );
}

#[test]
fn a_closing_bracket_under_its_key_excuses_no_other_line() {
    let read = |text: &str| Yaml::new().parse(&Document::from_text("", text), &mut Vec::new());
    for closed in [
        "a: [\n]\n",
        "a: [\r\n  é, # ü\r\n# ]\r\n\r\n]\r\n",
        "a: [{\n  b: 'c'\n}, {\n  d:\n}]\n",
        "a: [\n  b: c\n]\n",
        "a: [\n  b:\n]\n",
        "a: {\n  b\n}\n",
        "a: [\n  &b c, *b, !!str\n]\n",
        "a:\n  - b: [[\n      1\n    ]\n]\n",
    ] {
        assert!(read(closed).is_ok(), "{closed}");
        for rest in ["x: \"y\nz: 1\"\n", "x: [y,\nz]\n", "x: \"y\n]\"\n"] {
            let error = read(&format!("{closed}{rest}")).unwrap_err();
            assert!(error.to_string().ends_with("is not indented"), "{closed}{rest}: {error}");
            let line = closed.len() + rest.find('\n').unwrap() + 1;
            assert_eq!(error.diagnostic().origin().offset(), line, "{closed}{rest}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn toml_is_accepted_exactly_when_toml_edit_accepts_it(text in mutated(TOML, PIECES)) {
        let ours = Toml::new().parse(&Document::from_text("", &text), &mut Vec::new());
        prop_assert_eq!(ours.is_ok(), text.parse::<toml_edit::DocumentMut>().is_ok());
    }

    #[test]
    fn yaml_means_the_same_to_the_parser_alone(text in mutated(YAML, PIECES)) {
        for yaml in [Yaml::new(), Yaml::v1_1()] {
            // The quick reader takes no comment with this character in it.
            let [quick, slow] = ["", "# —\n"].map(|end| {
                yaml.parse(&Document::from_text("", &format!("{text}\n{end}")), &mut Vec::new()).ok()
            });
            prop_assert!(quick.is_none() || text.contains('|') || quick == slow);
        }
    }
}
