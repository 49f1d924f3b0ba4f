use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn known(name: &str) -> bool {
    ["ONE_KEY", "TWO_KEY", "NONE_KEY"].contains(&name)
}

fn parse(format: &Dotenv, text: &str) -> (Value, Vec<&'static str>) {
    let mut notes = Vec::new();
    let value = format.parse(&Document::from_text("test", text), &mut notes).unwrap();
    (value, notes.iter().map(|note| note.code).collect())
}

#[track_caller]
fn check(format: &Dotenv, text: &str, wanted: &str, codes: &[&str]) {
    let (value, notes) = parse(format, text);
    assert_eq!((&*value.to_json(), &*notes), (wanted, codes), "{text:?}");
}

fn edit(format: &Dotenv, text: &str, name: &str, value: Option<&str>) -> String {
    let (key, value) = (path(name), value.map(Value::from));
    let change = value.as_ref().map_or(Splice::Unset(&key), |value| Splice::Set(&key, value));
    format.splice(&Document::from_text("test", text), change).unwrap()
}

#[test]
fn the_two_readings_differ_on_comments_quotes_and_escapes() {
    let (standard, alone) = (Dotenv::new(), Dotenv::line_by_line());
    check(&standard, "A=a#b # c", r#"{"A":"a#b"}"#, &[]);
    check(&alone, "A=a#b # c", r#"{"A":"a#b # c"}"#, &[]);
    check(&standard, "A=\"1\r\n  B=2\" # c", r#"{"A":"1\n  B=2"}"#, &[]);
    check(&alone, "A=\"1\r\n  B=2\" # c", r#"{"A":"\"1","B":"2\" # c"}"#, &[]);
    check(&standard, r#"export  A = "\n\\\q""#, r#"{"A":"\n\\\\q"}"#, &[]);
    check(&alone, r#"export  A = "\n\\\q""#, r#"{"A":"\\n\\\\q"}"#, &[]);
    check(&standard, r"A='\'\n'", r#"{"A":"'\\n"}"#, &[]);
    check(&alone, "A=\"\rB=''", r#"{"A":"\"","B":""}"#, &[]);
}

#[test]
fn the_older_parser_misreads_a_lone_comment_and_a_final_backslash() {
    check(&Dotenv::new(), "A= # note", r#"{"A":""}"#, &[]);
    check(&Dotenv::v1_2_2(), "A= # note", r##"{"A":"# note"}"##, &["comment-as-value"]);
    check(&Dotenv::v1_2_2(), r#"A="a\\""#, r#"{"A":"a\\"}"#, &[]);
    let text = "A=\"a\\\\\"\nB=\"b\"";
    check(&Dotenv::new(), text, r#"{"A":"a\\","B":"b"}"#, &[]);
    check(&Dotenv::v1_2_2(), text, "{}", &["bad-line"]);
    check(&Dotenv::v1_2_2(), "A=1\nB=2\nexport A # x=y\nC\nB b", r#"{"B":"2"}"#, &["bad-line"]);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let text = "A B=1\nC=\"x\" y\n=1\nbare\nD='open\nE=1";
    check(&Dotenv::new(), text, r#"{"E":"1"}"#, &["bad-line"; 4]);
}

#[test]
fn a_merged_line_is_split_at_the_longest_known_name() {
    let format = Dotenv::new().repair(known);
    check(&format, " ONE_KEY=aNONE_KEY=b", r#"{"ONE_KEY":"a","NONE_KEY":"b"}"#, &["merged-line"]);
    check(&format, "ONE_KEY=x?TWO_KEY=b", r#"{"ONE_KEY":"x?TWO_KEY=b"}"#, &[]);
    check(&format, "MINE=xTWO_KEY=b", r#"{"MINE":"xTWO_KEY=b"}"#, &[]);
    check(&format, "A=\" 1 \n  2 \"", r#"{"A":" 1\n2 "}"#, &[]);
}

#[test]
fn a_placeholder_leaves_the_earlier_definition_and_a_key_loses_what_is_not_ascii() {
    let format = Dotenv::new().placeholders(&["todo"]).ascii_only(&["_KEY"]);
    check(&format, "A=1\nA='todo'", r#"{"A":"1"}"#, &["placeholder"]);
    check(&format, "A_KEY=aé\nB=é", r#"{"A_KEY":"a","B":"é"}"#, &["non-ascii"]);
}

#[test]
fn references_take_the_environment_or_an_earlier_line() {
    let host = Host::rooted("/nowhere").with_var("A", "outer").with_var("EMPTY", "");
    let text = "A=inner\nB=${A} ${C:-d}${EMPTY:-e} ${A:x} $A ${A\nC=1";
    let b = |format: Dotenv| parse(&format, text).0.get("B").unwrap().to_json();
    assert_eq!(b(Dotenv::new().expand(&host)), r#""outer d ${A:x} $A ${A""#);
    assert_eq!(b(Dotenv::new().expand_over(&host)), r#""inner d ${A:x} $A ${A""#);
    let (variables, _) = parse(&Dotenv::new().expand(&host), "TOKEN=t\nB=x${TOKEN}\nC=${B}");
    assert!(variables.get("C").unwrap().is_marked_secret());
}

#[test]
fn a_doubling_reference_is_refused() {
    let text = "A=xx\n".to_owned() + &"A=${A}${A}\n".repeat(64);
    let format = Dotenv::new().expand(&Host::rooted("/nowhere"));
    let error = format.parse(&Document::from_text("test", &text), &mut Vec::new()).unwrap_err();
    assert_eq!(error.code(), "too-large");
}

#[test]
fn a_value_is_placed_at_its_first_character() {
    let document = Document::from_text("test", "# é\r\n export ONE_KEY = 'a'\rONE_KEY=éTWO_KEY=b");
    let variables = Dotenv::new().repair(known).parse(&document, &mut Vec::new()).unwrap();
    let place = |name| document.position(variables.get(name).unwrap().origin().offset());
    assert_eq!((place("ONE_KEY"), place("TWO_KEY")), (Some((3, 9)), Some((3, 18))));
}

#[test]
fn each_style_writes_its_own_line() {
    let (keep, rewrite) = (Dotenv::new(), Dotenv::new().line_style(LineStyle::Rewrite));
    let text = "A=0\r\n export A = 'x' # why\r\nB= # none";
    assert_eq!(edit(&keep, text, "A", Some("y")), text.replace("'x'", "'y'"));
    assert_eq!(edit(&keep, text, "B", Some("a b")), text.replace("B=", "B=\"a b\""));
    assert_eq!(edit(&rewrite, text, "A", Some("y")), "A=y\r\nB= # none");
    assert_eq!(edit(&rewrite, "A=1", "B", Some("2")), "A=1\nB=2\n");
    assert_eq!(edit(&keep, "A=\"1\n2\"\nB=1\n", "A", None), "B=1\n");
    let merged = "ONE_KEY=aTWO_KEY=bNONE_KEY=c\n";
    assert_eq!(edit(&rewrite.repair(known), merged, "TWO_KEY", None), "ONE_KEY=a\nNONE_KEY=c\n");
}

fn file() -> impl Strategy<Value = String> {
    let definition =
        r#" ?(export )?[A-D] ?= ?([a-z$\\é]{0,3}|"[a-z #]{0,3}"|'[a-z ]{0,3}')( # c)?"#;
    let line = prop_oneof![4 => definition, 1 => "( *|# A=1|bare)"];
    let lines = prop::collection::vec(line, 0..6);
    (lines, "\n|\r\n|\r", any::<bool>()).prop_map(|(lines, newline, ended)| {
        lines.join(&newline) + if ended { &newline } else { "" }
    })
}

fn format() -> impl Strategy<Value = Dotenv> {
    let style = prop_oneof![Just(LineStyle::Keep), Just(LineStyle::Rewrite)];
    (prop_oneof![Just(Dotenv::new()), Just(Dotenv::line_by_line())], style)
        .prop_map(|(format, style)| format.line_style(style))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 1000, ..Default::default()
    })]

    #[test]
    fn an_edit_reads_back_and_moves_no_other_line(
        format in format(), text in file(), name in "[A-E]",
        value in prop::option::of("[a-z#'\"\\\\ =$é\t]{0,5}"),
    ) {
        let edited = edit(&format, &text, &name, value.as_deref());
        let mut intended = parse(&format, &text).0;
        match &value {
            Some(value) => intended.as_map_mut().unwrap().insert(&name, &**value),
            None => intended.as_map_mut().unwrap().remove(&name),
        };
        prop_assert_eq!(parse(&format, &edited).0, intended);
        let others = |text: &str| -> Vec<String> {
            let other = |line: &&str| !line.is_empty() && parse(&format, line).0.get(&name).is_none();
            text.split(['\r', '\n']).filter(other).map(str::to_owned).collect()
        };
        prop_assert_eq!(others(&edited), others(&text));
    }

    #[test]
    fn a_new_name_set_and_unset_leaves_the_same_bytes(text in file(), value in "(?s).{0,5}") {
        let format = Dotenv::new();
        let edited = edit(&format, &text, "NEW", Some(&value));
        prop_assert!(edited.starts_with(&text));
        let read = parse(&format, &edited).0;
        prop_assert_eq!(read.get("NEW").and_then(Value::as_str), Some(&*value));
        prop_assert_eq!(edit(&format, &edited, "NEW", None), text);
    }

    #[test]
    fn no_text_panics(format in format(), text in "(ONE_KEY=|export |[A='\"\\\\ #é\r\n${}:-]){0,24}") {
        let format = format.repair(known).expand(&Host::rooted("/nowhere"));
        parse(&format, &edit(&format, &text, "ONE_KEY", Some("1")));
        parse(&format, &edit(&format, &text, "A", None));
    }
}
