//! `.env` files, secret files, shared files and the conventional layers.

use std::fs;

use config_sources::host::Platform;
use config_sources::{App, Edit, Env, File, Inline, Jsonc, Merge, Upward, Value, Yaml};

use crate::machine::Machine;

fn defaults(json: &str) -> App {
    App::new("acme").layer("defaults", Inline::json(json))
}

/// `text` after `edit`, as the file that `file` names.
#[track_caller]
fn edited(file: File, text: &str, edit: Edit) -> String {
    let machine = Machine::new(&[("project/other", "")]);
    let path = file.path(&machine.host);
    fs::write(&path, text).unwrap();
    App::new("acme").layer("file", file).edit(&machine.host, "file", &[edit]).unwrap();
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_dotenv_file_feeds_variables_with_their_lines() {
    let text = "\u{feff}OTHER=1\r\nexport ACME_PORT=81 # now\r\nACME_TAGS=\"a, b\"\r\nACME_MAX_TURNS=3\r\nACME_HOSTS_0_URL=${OTHER}\r\n";
    let machine = Machine::new(&[("project/.env", text)]).vars(&[("ACME_HOSTS_0_ID", "2")]);
    let app =
        defaults(r#"{"port": 80, "tags": [], "hosts": [{"url": "a", "id": 1}]}"#).conventional();
    let config = machine.load(&app.union("tags")).unwrap();
    let place = |key| {
        let winner = config.explain(key).unwrap().candidates.pop().unwrap();
        (winner.layer, winner.location.unwrap().position().unwrap())
    };
    // A key that is learnt late comes from the file as it was.
    fs::remove_file(machine.path("project/.env")).unwrap();
    let places = [(2, 18), (3, 15), (4, 16), (5, 18)].map(|at| ("dotenv".to_owned(), at));
    assert_eq!(["port", "tags[1]", "maxTurns", "hosts[0].url"].map(place), places);
    assert_eq!(config.value("hosts").unwrap().to_json(), r#"[{"url":"${OTHER}","id":"2"}]"#);
    assert_eq!(config.get::<Option<u8>>("other").unwrap(), None);
}

#[test]
fn a_fault_in_a_dotenv_file_has_its_line_and_a_folder_of_that_name_is_passed_over() {
    let app = defaults(r#"{"db": {"x": 1}}"#).conventional();
    let error = Machine::new(&[("project/.env", "\nACME_DB=oops")]).load(&app).unwrap_err();
    assert!(error.to_string().ends_with(".env:2:1: db: expected a map of settings, found text"));
    let python = Machine::new(&[("project/.env/bin/python", "")]);
    assert!(python.sources(&app).contains(&"absent project/.env".to_owned()));
}

#[test]
fn a_dotenv_line_is_masked_if_the_key_that_it_sets_is_secret() {
    let text = "CODE=1234\nACME_DB={id=4321}\nACME_TAGS=80,443\nACME_PORT=81\n";
    let env = Env::prefixed("ACME_").variable("CODE", "door").in_file(File::new(".env"));
    let app = defaults(r#"{"tags": []}"#).layer("dotenv", env).secret("door").secret("*.id");
    let config = Machine::new(&[("project/.env", text)]).load(&app).unwrap();
    let place = config.locate(config.value("tags[0]").unwrap().origin()).unwrap();
    assert_eq!(place.position(), Some((3, 11)));
    let shown = config.secrets().mask_document(place.document());
    assert!(shown.starts_with("CODE=***\nACME_DB=***\n") && shown.ends_with("=81\n"), "{shown}");
    let masked = config.secrets().mask(&[], config.effective());
    assert_eq!(masked.get("tags").unwrap().to_json(), r#"["80","443"]"#);
}

#[test]
fn an_empty_variable_can_count_as_unset() {
    let machine = Machine::new(&[]).vars(&[("ACME_NAME", ""), ("URL", ""), ("ACME_URL", "x")]);
    let env = Env::prefixed("ACME_").variable("URL", "url").ignore_empty();
    let config = machine.load(&defaults(r#"{"name": "a"}"#).layer("env", env)).unwrap();
    assert_eq!(config.effective().to_json(), r#"{"name":"a","url":"x"}"#);
}

#[test]
fn each_file_of_a_secret_folder_is_a_masked_value() {
    let machine = Machine::new(&[
        ("run/secrets/db-url", "hunter2\n"),
        ("run/secrets/cache.max_size", "12\r\n"),
        ("run/secrets/MOTTO", "[hunter2,\n b]\n\n"),
        ("run/secrets/..2026/hidden", "x"),
        ("run/secrets/kubernetes.io/token", "x"),
    ]);
    fs::write(machine.path("run/secrets/keystore"), b"\xFE\xED\xFE\xED").unwrap();
    let secrets = Env::prefixed("").in_secret_folder(File::system("/run/secrets"));
    let app = defaults(r#"{"db": {"url": ""}, "cache": {"maxSize": 1}}"#).layer("secrets", secrets);
    let config = machine.load(&app).unwrap();
    assert_eq!(config.get::<&str>("db.url").unwrap(), "hunter2");
    assert_eq!(config.get::<u8>("cache.maxSize").unwrap(), 12);
    assert_eq!(config.get::<&str>("motto").unwrap(), "[hunter2,\n b]\n");
    let masked = config.secrets().mask(&[], config.effective()).to_json();
    assert_eq!(masked, r#"{"db":{"url":"***"},"cache":{"maxSize":"***"},"motto":"***"}"#);
    let explained = config.explain("db.url").unwrap().to_string();
    assert!(explained.contains("db-url") && !explained.contains("hunter2"), "{explained}");
    assert_eq!(Vec::from_iter(config.diagnostics().map(|it| &*it.message)), ["not valid text"]);

    fs::write(machine.path("run/secrets/db-url"), b"\xFE\xED").unwrap();
    assert_eq!(machine.load(&app).unwrap_err().code(), "bad-variable");
    assert_eq!(Machine::new(&[]).sources(&app)[1], "absent run/secrets");
}

#[test]
fn a_table_of_a_shared_file_is_read_and_edited_alone() {
    let file = || File::new("pyproject.toml").table("tool.acme");
    let text = "[project]\nname = 'x'\n\n[tool.acme]\nport = 1 # mine\ndsn = 'hunter2'\n";
    let mut machine = Machine::new(&[
        ("project/pyproject.toml", text),
        ("project/sub/pyproject.toml", "[project]"),
    ]);
    machine.host = machine.host.clone().with_cwd(machine.path("project/sub"));
    let app = App::new("acme").layer("project", Upward::nearest([file()])).secret("dsn");
    let config = machine.load(&app).unwrap();
    assert_eq!(config.effective().to_json(), r#"{"port":1,"dsn":"hunter2"}"#);
    let place = config.locate(config.value("port").unwrap().origin()).unwrap();
    assert_eq!(place.position(), Some((5, 8)));
    assert_eq!(config.secrets().mask_document(place.document()), text.replace("hunter2", "***"));

    let set = || Edit::set("port", 2).unwrap();
    assert_eq!(edited(file(), text, set()), text.replace("= 1", "= 2"));
    assert_eq!(edited(file(), "[project]\n", set()), "[project]\n\n[tool.acme]\nport = 2\n");
    let error =
        Machine::new(&[("project/pyproject.toml", "tool.acme = 1")]).load(&app).unwrap_err();
    assert_eq!(error.code(), "not-a-map");
}

#[test]
fn json_with_comments_is_edited_in_its_own_layout() {
    let (set, unset) = (|key| Edit::set(key, 2).unwrap(), |key| Edit::unset(key).unwrap());
    for (text, edit, expected) in [
        ("{\n  \"a\": 1 // one\n}", set("b"), "{\n  \"a\": 1, // one\n  \"b\": 2\n}"),
        (
            "{\r\n\t\"a\": 1, /* one */\r\n}",
            set("b"),
            "{\r\n\t\"a\": 1, /* one */\r\n\t\"b\": 2,\r\n}",
        ),
        ("{\n  // none\n}", set("b"), "{\n  // none\n  \"b\": 2\n}"),
        ("// only", set("b"), "// only\n{\n  \"b\": 2\n}\n"),
        ("{\"a\": /* x */ 1, \"u\": \"//\"}", set("a"), "{\"a\": /* x */ 2, \"u\": \"//\"}"),
        (
            "{\n  \"a\": 1, // one\n  // two\n  \"b\": 2\n}",
            unset("b"),
            "{\n  \"a\": 1 // one\n  // two\n}",
        ),
        ("{\n  \"a\": 1, // one\n  \"b\": 2,\n}", unset("a"), "{\n  // one\n  \"b\": 2,\n}"),
        (
            "{\"t\": [\n  1, // one\n  2, // two\n]}",
            Edit::set("t", Value::from_iter([2, 1, 3])).unwrap(),
            "{\"t\": [\n  2, // two\n  1, // one\n  3,\n]}",
        ),
    ] {
        assert_eq!(edited(File::new("s.jsonc"), text, edit), expected);
    }
    for (text, problem) in
        [("{} /* x", "1:4: this comment never ends"), ("{,}", "1:2: expected a key")]
    {
        let app = App::new("acme").layer("file", Inline::new(text, Jsonc::new()));
        let error = Machine::new(&[]).load(&app).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_yaml_key_with_nothing_after_it_sets_nothing_and_a_written_null_clears() {
    let lower = r#"{"db":{"pool":{"size":1}},"tags":["a"],"port":80}"#;
    for format in [Yaml::new(), Yaml::v1_1()] {
        let merged = |text| {
            let app = defaults(lower)
                .layer("file", Inline::new(text, format))
                .merge("db", Merge::Replace);
            Machine::new(&[]).load(&app).unwrap().effective().to_json()
        };
        assert_eq!(merged("db:\n  # pool: 3\ntags:\n  # - b\nport:"), lower);
        assert_eq!(merged("db:\n  pool:\n    # size: 3\n"), lower);
        assert_eq!(merged("{db: , port: }"), lower);
        assert_eq!(
            merged("db: null\ntags: ~\nport: !!null\n"),
            r#"{"db":null,"tags":null,"port":null}"#
        );
        assert_eq!(merged("db: {}\nport:\ntags:\n-\n"), r#"{"db":{},"tags":[null],"port":80}"#);
    }
    let file = || File::new("a.yaml");
    assert_eq!(edited(file(), "db:\n", Edit::set("db", Value::null()).unwrap()), "db: null\n");
}

#[test]
fn the_conventional_layers_rise_from_the_system_to_the_environment() {
    let mut machine = Machine::new(&[
        ("etc/my-app/config.toml", "a = 1\nb = 1"),
        ("home/.config/my-app/config.yaml", "b: 2\nc: 2"),
        ("project/.git/HEAD", ""),
        ("project/my-app.json", r#"{"c": 3, "d": 3}"#),
        ("project/src/.env", "MY_APP_D=4\nMY_APP_E=4"),
    ])
    .vars(&[("MY_APP_E", "5")]);
    machine.host = machine.host.clone().with_cwd(machine.path("project/src"));
    let app = App::new("my-app").conventional();
    assert_eq!(
        machine.load(&app).unwrap().effective().to_json(),
        r#"{"a":1,"b":2,"c":3,"d":"4","e":"5"}"#
    );
    assert_eq!(
        Vec::from_iter(app.sources().map(|it| it.0)),
        ["system", "user", "project", "dotenv", "env"]
    );
    assert_eq!(Vec::from_iter(app.editable_layers(&machine.host)), ["user", "project"]);

    // Outside a checkout, a folder above may be anyone's.
    fs::remove_dir_all(machine.path("project/.git")).unwrap();
    assert_eq!(machine.sources(&app)[2], "absent project/src/my-app.toml");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        fs::create_dir(machine.path("project/.git")).unwrap();
        fs::set_permissions(machine.path("project"), fs::Permissions::from_mode(0o1777)).unwrap();
        assert_eq!(machine.sources(&app)[2], "absent project/src/my-app.toml");
    }
}

#[test]
fn the_conventional_files_are_where_each_platform_keeps_them() {
    for (platform, system, user) in [
        (Platform::Linux, "etc", ".config"),
        (Platform::MacOs, "Library/Application Support", "Library/Application Support"),
        (Platform::Windows, "Program Files", "AppData/Roaming"),
    ] {
        let mut machine = Machine::new(&[]);
        machine.host = machine.host.clone().with_platform(platform);
        assert_eq!(
            machine.sources(&App::new("acme").conventional())[..2],
            [
                format!("absent {system}/acme/config.toml"),
                format!("absent home/{user}/acme/config.toml")
            ]
        );
    }
}
