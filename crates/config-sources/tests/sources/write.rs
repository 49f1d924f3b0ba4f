//! The write path, on real files.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use config_sources::edit::Modes;
use config_sources::host::{MAX_FILE_BYTES, ManualClock};
use config_sources::schema::Salvage;
use config_sources::*;

static SCHEMA: Shape = Shape::object(
    &[
        Field::optional("port", &Shape::integer().between(1.0, 65535.0)),
        Field::optional("name", &Shape::text()),
        Field::optional("on", &Shape::boolean()),
        Field::optional("size", &Shape::any_of(&[&Shape::text(), &Shape::integer()])),
        Field::optional("tags", &Shape::list(&Shape::text().salvage(Salvage::DropItem))),
        Field::optional(
            "tls",
            &Shape::object(
                &[Field::required("cert", &Shape::text())],
                Unknown::Keep(&Shape::any()),
            ),
        ),
    ],
    Unknown::Keep(&Shape::any()),
);

struct Scratch {
    root: tempfile::TempDir,
    host: Host,
    app: App,
    file: PathBuf,
}

fn scratch(bytes: impl AsRef<[u8]>) -> Scratch {
    let root = tempfile::tempdir().unwrap();
    let host = Host::rooted(root.path());
    let file = host.home().join("acme.json");
    fs::create_dir(host.home()).unwrap();
    fs::write(&file, bytes).unwrap();
    let app = App::new("acme")
        .layer("defaults", Inline::json("{}"))
        .layer("user", File::new(&file))
        .layer("project", File::new(".acme/acme.json"))
        .merge("markets", Merge::Keyed)
        .alias("labels", "tags")
        .schema(&SCHEMA);
    Scratch { root, host, app, file }
}

impl Scratch {
    fn edit(&self, edits: &[Edit]) -> Result<Written, Error> {
        Transaction::new(&self.host)
            .journal(&self.journal())
            .edit(&self.app, "user", edits)
            .commit()
    }

    fn journal(&self) -> Journal {
        Journal::new(&self.host, "acme")
    }

    fn undo(&self) -> Result<Written, Error> {
        self.journal().undo(Transaction::new(&self.host))
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }
}

fn set(key: &str, value: impl Into<Value>) -> Edit {
    Edit::set(key, value).unwrap()
}

fn unset(key: &str) -> Edit {
    Edit::unset(key).unwrap()
}

#[track_caller]
fn check(before: &str, edit: Edit, after: &str) {
    let scratch = scratch(before);
    scratch.edit(&[edit]).unwrap();
    assert_eq!(scratch.text(), after);
}

#[track_caller]
fn refused(before: impl AsRef<[u8]>, edits: &[Edit], code: &str) {
    let scratch = scratch(&before);
    let error = scratch.edit(edits).unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::Refused, code), "{error}");
    assert_eq!(fs::read(&scratch.file).unwrap(), before.as_ref());
}

#[test]
fn new_text_follows_the_layout_of_the_old() {
    let nested = || set("b.c", Value::from_iter([1, 2]));
    check(r#"{"a":1.50}"#, nested(), r#"{"a":1.50,"b":{"c":[1,2]}}"#);
    check(r#"{ "a": 1 }"#, nested(), r#"{ "a": 1, "b": {"c": [1, 2]} }"#);
    check(
        "{\r\n\t\"a\": 1\r\n}",
        set("b.c", "x: y"),
        "{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": \"x: y\"\r\n\t}\r\n}",
    );
    check(
        "{\n    \"l\": []\n}\n",
        Edit::add("l", 1).unwrap(),
        "{\n    \"l\": [\n        1\n    ]\n}\n",
    );
    check("{\n  \"l\": [1]\n}\n", set("l", Value::from_iter([2, 3])), "{\n  \"l\": [2, 3]\n}\n");
    check(" \n", set("a", 1), "{\n  \"a\": 1\n}\n");
}

#[test]
fn of_repeated_keys_the_last_is_set_and_all_are_unset() {
    let text = r#"{"a": 1, "b": 2, "\u0061": 3}"#;
    check(text, set("a", 4), r#"{"a": 1, "b": 2, "\u0061": 4}"#);
    check(text, unset("a"), r#"{"b": 2}"#);
}

#[test]
fn a_parent_is_never_pruned() {
    check("{\n  \"a\": {\n    \"b\": 1\n  }\n}", unset("a.b"), "{\n  \"a\": {}\n}");
    check(r#"{"l": [1, 2, 1]}"#, Edit::remove("l", 1).unwrap(), r#"{"l": [2]}"#);
    check(
        &format!(r#"{{"l": [{}2]}}"#, "1, ".repeat(100)),
        Edit::remove("l", 1).unwrap(),
        r#"{"l": [2]}"#,
    );
}

#[test]
fn an_edit_that_changes_no_setting_writes_nothing() {
    let scratch = scratch(r#"{"x": 1.50, "l": [1]}"#);
    let edits =
        [set("x", 1.5), unset("y.z"), Edit::add("l", 1).unwrap(), Edit::remove("m", 1).unwrap()];
    assert!(scratch.edit(&edits).unwrap().files.is_empty());
    assert!(scratch.app.edit(&scratch.host, "project", &[unset("x")]).unwrap().files.is_empty());
    assert!(!scratch.host.cwd().exists());
}

#[test]
fn the_encoding_stays() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode<'_>; 3] =
        [&|text| text.into(), &|text| utf16(text, u16::to_le_bytes), &|text| {
            utf16(text, u16::to_be_bytes)
        }];
    for encode in encodings {
        let scratch = scratch(encode("\u{FEFF}{\"é\": 1}"));
        scratch.edit(&[set("é", "😀")]).unwrap();
        assert_eq!(fs::read(&scratch.file).unwrap(), encode("\u{FEFF}{\"é\": \"😀\"}"));
    }
}

#[test]
fn a_patch_replaces_lists_and_the_entries_of_keyed_maps() {
    check(
        r#"{"l":[1],"deep":{"a":{"x":1}},"markets":{"a":{"x":1},"b":{"x":1}}}"#,
        Edit::Patch(map! {
            "l" => Value::from_iter([2]),
            "deep" => map! { "a" => map! { "y" => 2 } },
            "markets" => map! { "a" => map! { "y" => 2 } },
        }),
        r#"{"l":[2],"deep":{"a":{"x":1,"y":2}},"markets":{"a":{"y":2},"b":{"x":1}}}"#,
    );
}

#[test]
fn a_key_is_edited_under_the_name_that_the_file_uses() {
    check(r#"{"labels":["a"]}"#, Edit::add("tags", "b").unwrap(), r#"{"labels":["a","b"]}"#);
    check(r#"{"tags":["a"]}"#, Edit::add("labels", "b").unwrap(), r#"{"tags":["a","b"]}"#);
}

#[test]
fn faults_that_were_there_stay_and_new_ones_are_refused() {
    check(r#"{"port":"x","odd":1}"#, set("name", "n"), r#"{"port":"x","odd":1,"name":"n"}"#);
    check(r#"{"tags":["a",1]}"#, unset("tags[0]"), r#"{"tags":[1]}"#);
    refused(r#"{"port":"x"}"#, &[set("port", "y")], "invalid-value");
    refused(r#"{"tags":[1]}"#, &[Edit::add("tags", 2).unwrap()], "invalid-value");
    refused(r#"{"tls":{"cert":"c"}}"#, &[unset("tls.cert")], "missing-field");
    refused("{}", &[set("name", "fine"), set("port", 0)], "invalid-value");
    assert!(scratch("{}").edit(&[set("tls.key", "k"), set("tls.cert", "c")]).is_ok());
}

#[test]
fn what_cannot_be_done_safely_is_refused() {
    refused(r#"{"a": 1,}"#, &[set("b", 1)], "syntax");
    refused("[]", &[set("b", 1)], "not-a-map");
    refused(b"{\"a\": \"\xff\"}", &[set("b", 1)], "encoding");
    refused(r#"{"l": [1]}"#, &[set("l.1", 1)], "no-such-item");
    refused(r#"{"l": [1]}"#, &[set("l.x", 1)], "no-such-item");
    refused("{}", &[set("l[1]", 1)], "no-such-item");
    refused(r#"{"a": 1}"#, &[set("a.b", 1)], "not-a-map");
    refused(r#"{"l": 1}"#, &[Edit::add("l", 1).unwrap()], "not-a-list");
    refused("{}", &[set("", 1)], "bad-key");
    refused("{}", &[set("x", f64::INFINITY)], "unverified-edit");
    refused("{}", &[set("x", "y".repeat(MAX_FILE_BYTES as usize))], "too-large");
    let scratch = scratch("{}");
    assert_eq!(
        scratch.app.edit(&scratch.host, "defaults", &[set("a", 1)]).unwrap_err().code(),
        "not-editable"
    );
}

#[test]
fn a_masked_secret_is_refused_and_a_glob_is_not() {
    for masked in ["***", "https://me:***@example.com", "TOKEN=*** ./ship"] {
        refused("{}", &[set("x", map! { "y" => masked })], "masked-secret");
    }
    check("{ }", set("x", "src/***/a ... b"), r#"{ "x": "src/***/a ... b" }"#);
}

#[test]
fn text_is_typed_by_the_schema_then_as_json() {
    let app = scratch("").app;
    let cases = [
        ("name", "123", r#""123""#),
        ("name", "true", r#""true""#),
        ("port", "80", "80"),
        ("port", "eighty", r#""eighty""#),
        ("on", "yes", "true"),
        ("size", "5", "5"),
        ("size", "true", r#""true""#),
        ("labels[0]", "1", r#""1""#),
        ("tags", r#"["a"]"#, r#"["a"]"#),
        ("other", "null", "null"),
        ("other", "0755", r#""0755""#),
        ("other", "", r#""""#),
    ];
    for (key, text, json) in cases {
        assert_eq!(app.typed(&key.parse().unwrap(), text).to_json(), json, "{key} {text}");
    }
}

#[test]
fn an_edit_starts_again_after_a_writer_that_takes_no_lock() {
    let scratch = scratch(r#"{"a":1}"#);
    let calls = Cell::new(0);
    let change = |editor: &mut Editor<'_>| {
        if calls.replace(calls.get() + 1) == 0 {
            fs::write(&scratch.file, r#"{"theirs":1}"#).unwrap();
        }
        editor.apply(&set("ours", 1))
    };
    Transaction::new(&scratch.host)
        .journal(&scratch.journal())
        .layer(&scratch.app, "user", change)
        .commit()
        .unwrap();
    assert_eq!(scratch.text(), r#"{"theirs":1,"ours":1}"#);
    scratch.undo().unwrap();
    assert_eq!(scratch.text(), r#"{"theirs":1}"#);
    assert_eq!(scratch.undo().unwrap_err().code(), "nothing-to-undo");
}

#[test]
fn threads_adding_to_one_list_lose_nothing() {
    let Scratch { root: _root, host, app, .. } = scratch("{}");
    std::thread::scope(|scope| {
        for item in 0..16 {
            let (app, host) = (&app, &host);
            scope.spawn(move || {
                app.edit(host, "project", &[Edit::add("l", item).unwrap()]).unwrap()
            });
        }
    });
    assert_eq!(app.load_on(&host).unwrap().get::<Vec<u8>>("l").unwrap().len(), 16);
}

#[derive(Debug, Default)]
struct Row {
    bytes: Mutex<Option<Vec<u8>>>,
    broken: bool,
}

impl Backend for Row {
    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.bytes.lock().unwrap().clone())
    }

    fn swap(&self, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error> {
        if self.broken {
            return Err(Error::new(ErrorKind::Io, "offline", "the database is offline"));
        }
        let mut bytes = self.bytes.lock().unwrap();
        Ok((bytes.as_deref() == expected).then(|| *bytes = new.map(Into::into)).is_some())
    }
}

#[test]
fn a_file_and_a_backend_change_together_or_not_at_all() {
    for broken in [false, true] {
        let (scratch, row) = (scratch("{ }"), Arc::new(Row { broken, ..Row::default() }));
        let target = Target::new("row 1", Arc::new(Json::new())).with_backend(row.clone());
        let result = Transaction::new(&scratch.host)
            .edit(&scratch.app, "user", &[set("a", 1)])
            .file(target, |editor| editor.apply(&set("b", 2)))
            .commit();
        assert_eq!(result.is_err(), broken);
        assert_eq!(scratch.text() == "{ }", broken);
        assert_eq!(row.read().unwrap(), (!broken).then(|| b"{\n  \"b\": 2\n}\n".to_vec()));
    }
}

#[test]
fn a_whole_new_text_can_mend_a_file_but_not_break_one() {
    let scratch = scratch("{,}");
    let replace = |text| {
        Transaction::new(&scratch.host)
            .layer(&scratch.app, "user", move |editor| editor.replace(text))
            .commit()
    };
    assert_eq!(replace("{").unwrap_err().code(), "syntax");
    replace("{}").unwrap();
    assert_eq!(scratch.text(), "{}");
}

#[test]
fn undo_goes_back_edit_by_edit_unless_the_file_has_changed() {
    let scratch = scratch(r#"{"a": 1.50}"#);
    scratch.edit(&[set("a", 2)]).unwrap();
    scratch.edit(&[unset("a")]).unwrap();
    let other = Journal::new(&scratch.host, "other").undo(Transaction::new(&scratch.host));
    assert_eq!(other.unwrap_err().code(), "nothing-to-undo");
    scratch.undo().unwrap();
    fs::write(&scratch.file, "{}").unwrap();
    assert_eq!(scratch.undo().unwrap_err().code(), "changed-since");
    fs::write(&scratch.file, r#"{"a": 2}"#).unwrap();
    scratch.undo().unwrap();
    assert_eq!(scratch.text(), r#"{"a": 1.50}"#);
}

#[test]
fn the_journal_is_bounded_in_length_size_and_age() {
    let (mut scratch, clock) = (scratch("{}"), ManualClock::new());
    scratch.host = scratch.host.with_clock(clock.clone());
    let folder = scratch.root.path().join("home/.local/state/strata/undo");
    let entries = || fs::read_dir(&folder).unwrap().count();
    (0..103).for_each(|number| drop(scratch.edit(&[set("a", number)]).unwrap()));
    assert_eq!(entries(), 100);

    let newest = fs::read_dir(&folder)
        .unwrap()
        .flatten()
        .find(|entry| entry.file_name().to_string_lossy().starts_with("102-"));
    fs::OpenOptions::new()
        .write(true)
        .open(newest.unwrap().path())
        .unwrap()
        .set_len(32 << 20)
        .unwrap();
    scratch.edit(&[unset("a")]).unwrap();
    assert_eq!(entries(), 2);

    clock.advance(Duration::from_secs(8 * 24 * 60 * 60));
    assert_eq!(scratch.undo().unwrap_err().code(), "nothing-to-undo");
    assert_eq!(entries(), 0);
}

#[cfg(unix)]
#[test]
fn an_app_chooses_the_modes_of_its_files() {
    use std::os::unix::fs::PermissionsExt;
    let Scratch { root: _root, host, file, .. } = scratch("{}");
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o7777;
    let write = |path: &PathBuf, modes, value: i32| {
        App::new("acme")
            .layer("user", File::new(path).modes(modes))
            .edit(&host, "user", &[set("a", value)])
            .unwrap()
    };
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    write(&file, Modes::default().new_file(0o600), 1);
    assert_eq!(mode(&file), 0o664);
    write(&file, Modes::default().file(0o600), 2);
    assert_eq!(mode(&file), 0o600);
    let new = host.home().join("a/b/new.json");
    write(&new, Modes::default().new_file(0o660).new_folder(0o770), 1);
    assert_eq!([mode(&host.home().join("a")), mode(&new)], [0o770, 0o660]);
}

#[test]
fn an_edit_gives_up_on_a_file_that_keeps_changing() {
    let (scratch, rival) = (scratch("{}"), Cell::new(0));
    let target = scratch.app.target(&scratch.host, "user").unwrap();
    let edit = Transaction::new(&scratch.host).layer_at(&scratch.app, "user", target, |editor| {
        rival.set(rival.get() + 1);
        fs::write(&scratch.file, format!(r#"{{"port": {}}}"#, rival.get())).unwrap();
        editor.set(&KeyPath::dotted("name"), &Value::from("mine"))
    });
    assert_eq!(edit.commit().unwrap_err().code(), "busy");
    assert!(!fs::read_to_string(&scratch.file).unwrap().contains("mine"));
}
