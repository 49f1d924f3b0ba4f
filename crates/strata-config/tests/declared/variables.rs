//! Variables and enums, where serde hides what it wants.

use schemars::JsonSchema;
use serde::Deserialize;
use strata_config::{App, Trust};

use crate::{check, host, layered, read};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Amount {
    Count(u32),
    Named(String),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Level {
    Number(u8),
    Switch(bool),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tls {
    Off,
    Files { cert: String, key: Option<String> },
    Acme { mail: String },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Store {
    Disk { size: Option<u8>, path: Option<String> },
    Memory { size: Option<u8> },
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Settings {
    v: Option<Amount>,
    level: Option<Level>,
    tls: Option<Tls>,
    store: Option<Store>,
    name: Option<String>,
    on: Option<bool>,
    big: Option<u64>,
    max_open_files: Option<u16>,
    #[serde(default)]
    spare_ports: Vec<u16>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Flat {
    #[serde(flatten)]
    inner: Settings,
}

#[track_caller]
fn check_variables(variables: &[(&str, &str)], expected: &str) {
    check::<Settings>(|app| app, &[], variables, expected);
    check::<Flat>(|app| app, &[], variables, expected);
}

#[test]
fn a_variable_takes_the_variant_that_it_spells() {
    let rows = [
        ("A_V", "4", "Count(4)"),
        ("A_V", "four", r#"Named("four")"#),
        ("A_V", "007", r#"Named("007")"#),
        ("A_V", "-4", r#"Named("-4")"#),
        ("A_LEVEL", "3", "Number(3)"),
        ("A_LEVEL", "off", "Switch(false)"),
    ];
    for (name, value, expected) in rows {
        check_variables(&[(name, value)], expected);
    }
}

#[test]
fn variables_have_their_types_inside_flatten_too() {
    check_variables(&[("A_BIG", "18446744073709551615")], "Some(18446744073709551615)");
    check_variables(&[("A_SPARE_PORTS", "1, 2")], "spare_ports: [1, 2]");
    check_variables(&[("A_MAX_OPEN_FILES", "9")], "max_open_files: Some(9)");
    let ones = ["A_V", "A_LEVEL", "A_NAME", "A_ON", "A_BIG", "A_MAX_OPEN_FILES", "A_SPARE_PORTS"];
    let expected = r#"v: Some(Count(1)), level: Some(Number(1)), tls: None, store: None, name: Some("1"), on: Some(true), big: Some(1), max_open_files: Some(1), spare_ports: [1]"#;
    check_variables(&ones.map(|name| (name, "1")), expected);
    check_variables(&[("A_BIG", "x")], "$A_BIG: big: expected ");
    check_variables(
        &[("A_MAX_OPEN_FILES", "70000")],
        "max_open_files: expected a whole number from 0 to 65535",
    );
}

#[test]
fn another_variant_replaces_and_the_same_one_merges() {
    let rows = [
        ("tls.files.cert = 'c'", "tls.acme.mail = 'm'", r#"Acme { mail: "m" }"#),
        ("tls.files.cert = 'c'", "tls.files.key = 'k'", r#"Files { cert: "c", key: Some("k") }"#),
        ("store = { kind = 'disk', size = 9 }", "store.kind = 'memory'", "Memory { size: None }"),
        (
            "store = { kind = 'disk', size = 9 }",
            "store.path = 'p'",
            r#"Disk { size: Some(9), path: Some("p") }"#,
        ),
    ];
    for (user, project, expected) in rows {
        let files = [("user", user), ("project", project)];
        check::<Settings>(|app| app, &files, &[], expected);
        assert!(read::<Flat>(&layered(App::of::<Flat>("a"), &files), &[]).contains(expected));
    }
    check::<Settings>(
        |app| app,
        &[("user", "tls.files.cert = 'c'")],
        &[("A_TLS", "off")],
        "tls: Some(Off)",
    );
}

#[test]
fn a_guarded_field_is_not_lost_to_another_variant() {
    let files = [("user", "tls.files.cert = 'c'"), ("project", "tls.acme.mail = 'm'")];
    check::<Settings>(
        |app| app.trust("tls.files.cert", Trust::only(["user"])),
        &files,
        &[],
        r#"Files { cert: "c""#,
    );
    check::<Settings>(|app| app.pin("tls.files.cert", "user"), &files, &[], r#"Files { cert: "c""#);
}

#[test]
fn a_name_that_fits_two_fields_is_refused_whichever_is_set() {
    #[derive(Debug, Default, Deserialize, JsonSchema)]
    struct Db {
        url: Option<String>,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Twins {
        #[serde(default)]
        db: Db,
        db_url: Option<String>,
    }
    for file in ["", "db.url = 'a'", "db_url = 'a'"] {
        check::<Twins>(
            |app| app,
            &[("user", file)],
            &[("A_DB_URL", "b")],
            "the name fits both db.url and db_url",
        );
        check::<Twins>(|app| app, &[("user", file)], &[("A_DB__URL", "b")], r#"url: Some("b")"#);
    }
}

#[test]
fn a_stray_variable_warns_and_a_stray_key_stops_a_strict_app() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Strict {
        port: u16,
    }
    let strays = [("A_PROT", "2"), ("A_SERVICE_HOST", "10.0.0.1")];
    check::<Strict>(|app| app, &[("user", "port = 1")], &strays, "Strict { port: 1 }");
    check::<Strict>(
        |app| app,
        &[("user", "port = 1\nprot = 2")],
        &[],
        "user:2:1: prot: no such key",
    );

    let load = |app| layered(app, &[("user", "port = 1")]).load_on(&host(&strays)).unwrap();
    let declared = Vec::from_iter(load(App::of::<Strict>("a")).diagnostics().cloned());
    for warnings in [declared, load(App::new("a")).unused::<Strict>().unwrap()] {
        assert_eq!(warnings.len(), 2);
        assert_eq!(warnings[0].location.as_ref().unwrap().to_string(), "$A_PROT");
        assert_eq!(warnings[0].help.as_deref(), Some("did you mean port?"));
    }
}

#[test]
fn a_variable_reaches_a_field_of_a_maps_entry() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Fleet {
        servers: std::collections::BTreeMap<String, Settings>,
    }
    check::<Fleet>(
        |app| app,
        &[],
        &[("A_SERVERS_EU_MAX_OPEN_FILES", "9")],
        "max_open_files: Some(9)",
    );
}
