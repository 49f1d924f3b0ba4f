//! What `move` takes along with a value. The scenarios cover the values.

use expect_test::{Expect, expect};

use crate::manifest::app;
use crate::sandbox::Sandbox;

/// Moves `what` from the first file to the second, each given as its extension and its text, and
/// compares both. One undo restores them.
#[track_caller]
fn check(files: [(&str, &str); 2], what: &str, expected: Expect) {
    let (sandbox, [(from, _), (to, _)]) = (Sandbox::new(), files);
    let manifest = format!(
        "version = 1\nname = 'x'\nmerge = [{{keys = ['hosts'], rule = 'union'}}]\n\
         alias = [{{from = 'ui.quiet', to = 'ui.loud', negate = true}}]\n\
         layer = [{{name = 'a', file = 'a.{from}'}}, {{name = 'b', file = 'b.{to}'}}]"
    );
    let names = [format!("project/a.{from}"), format!("project/b.{to}")];
    sandbox
        .write("app/strata.toml", manifest)
        .write(&names[0], files[0].1)
        .write(&names[1], files[1].1);
    let texts = || names.each_ref().map(|name| sandbox.read(name));
    app(&sandbox, &format!("move {what} --from a --to b")).exits(0);
    expected.assert_eq(&texts().join("---\n").replace('\r', "␍"));
    app(&sandbox, "undo").exits(0);
    assert_eq!(texts(), files.map(|(_, text)| text));
}

const TOML: &str = "# the file\n\n# why\nport = 1 # beside\nhosts = [ # all\n  # first\n  'a',\n  \
    'b', # second\n] # end\n\n# the section\n[db] # header\n# inner\nurl = '#' # u\n\n# other\n[log]\n";
const YAML: &str = "# the section\ndb: # header\n  # inner\n  url: '#' # u\n\n  # apart\n\n  \
    note: | # block\n    # text\n# other\nlog: 1\n";
const JSONC: &str =
    "{\n  /* why,\n   * at length */\n  \"port\": 1, // beside\n  // other\n  \"log\": 1\n}\n";

#[test]
fn comments_move_with_their_key() {
    check(
        [("toml", TOML), ("toml", "x = 1\r\n")],
        "port",
        expect![[r#"
        # the file

        hosts = [ # all
          # first
          'a',
          'b', # second
        ] # end

        # the section
        [db] # header
        # inner
        url = '#' # u

        # other
        [log]
        ---
        x = 1␍
        # why␍
        port = 1 # beside␍
    "#]],
    );
    check(
        [("toml", TOML), ("yaml", "x: 1\n")],
        "db",
        expect![[r##"
        # the file

        # why
        port = 1 # beside
        hosts = [ # all
          # first
          'a',
          'b', # second
        ] # end

        # other
        [log]
        ---
        x: 1
        # the section
        db: # header
          # inner
          url: "#" # u
    "##]],
    );
    check(
        [("yaml", YAML), ("toml", "")],
        "db",
        expect![[r##"
        # other
        log: 1
        ---
        # the section
        [db] # header
        # inner
        url = "#" # u
        # apart
        note = "# text\n" # block
    "##]],
    );
    check(
        [("yaml", YAML), ("jsonc", JSONC)],
        "db.url",
        expect![[r##"
        # the section
        db: # header

          # apart

          note: | # block
            # text
        # other
        log: 1
        ---
        {
          /* why,
           * at length */
          "port": 1, // beside
          // other
          "log": 1,
          "db": {
            // inner
            "url": "#" // u
          }
        }
    "##]],
    );
    check(
        [("jsonc", JSONC), ("yaml", "port: 2 # beside\n")],
        "port",
        expect![[r#"
        {
          // other
          "log": 1
        }
        ---
        # why,
        # at length
        port: 1 # beside
    "#]],
    );
}

#[test]
fn comments_find_their_items_in_a_joined_list() {
    check(
        [("toml", TOML), ("yaml", "hosts:\n  - b # own\n  - c\n")],
        "hosts",
        expect![[r#"
        # the file

        # why
        port = 1 # beside

        # the section
        [db] # header
        # inner
        url = '#' # u

        # other
        [log]
        ---
        # end
        hosts: # all
          # second
          - b # own
          - c
          # first
          - a
    "#]],
    );
    check(
        [("toml", TOML), ("toml", "hosts = [\n  'c',\n]\n")],
        "hosts a",
        expect![[r##"
        # the file

        # why
        port = 1 # beside
        hosts = [ # all
          'b', # second
        ] # end

        # the section
        [db] # header
        # inner
        url = '#' # u

        # other
        [log]
        ---
        hosts = [
          'c',
          # first
          "a",
        ]
    "##]],
    );
}

#[test]
fn the_first_table_of_a_list_takes_its_header_s_comment() {
    let text = "[[hosts]] # one\nurl = 'a'\n\n[[hosts]] # two\nurl = 'b'\n";
    check(
        [("toml", text), ("toml", "")],
        "hosts[0]",
        expect![[r#"

        [[hosts]] # two
        url = 'b'
        ---
        [[hosts]] # one
        url = "a"
    "#]],
    );
}

#[test]
fn a_comment_that_cannot_or_must_not_move_stays() {
    check(
        [("yaml", YAML), ("json", "{}\n")],
        "db",
        expect![[r##"
        # the section
        # header
        # inner
        # u
        # apart
        # block
        # other
        log: 1
        ---
        {
          "db": {
            "url": "#",
            "note": "# text\n"
          }
        }
    "##]],
    );
    let text = "#:schema a.json\n# why\n[db]\n# password = 'hunter2'\nurl = 'a'\n";
    check(
        [("toml", text), ("toml", "")],
        "db",
        expect![[r##"
        #:schema a.json
        # password = 'hunter2'
        ---
        # why
        [db]
        url = "a"
    "##]],
    );
}

#[test]
fn a_negated_old_name_moves_as_the_new_one() {
    for key in ["ui.loud", "ui.quiet"] {
        let files = [("toml", "[ui]\nquiet = true # why\n"), ("toml", "[ui]\nquiet = false\n")];
        check(
            files,
            key,
            expect![[r#"
            [ui]
            ---
            [ui]
            loud = false # why
        "#]],
        );
    }
    let files = [("toml", "[ui]\nquiet = true # why\n"), ("toml", "[ui]\nloud = true\n")];
    check(
        files,
        "ui",
        expect![[r#"
        ---
        [ui]
        loud = false # why
    "#]],
    );
}
