use std::net::IpAddr;

use config_sources::{App, ErrorKind, Host, Inline, Snapshot};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Settings {
    server: Server,
    mode: Mode,
    store: Option<Store>,
    #[serde(alias = "backups")]
    mirrors: Vec<Server>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Server {
    port: u16,
    address: Option<IpAddr>,
}

impl Default for Server {
    fn default() -> Self {
        Self { port: 80, address: None }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Strict,
    Retry {
        times: u8,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Store {
    Disk { size: u8 },
}

#[derive(Debug, Deserialize)]
struct Flat {
    #[serde(flatten)]
    settings: Settings,
    password: Option<SecretString>,
}

fn load(file: &str) -> Snapshot {
    App::new("acme")
        .layer("defaults", Inline::serialized(&Settings::default()))
        .layer("user", Inline::json(file).label("user.json"))
        .load_on(&Host::rooted("/nowhere"))
        .unwrap()
}

#[test]
fn defaults_come_from_a_struct_and_are_explained() {
    let config = load(r#"{"server": {"address": "::1"}}"#);
    let expected = Server { port: 80, address: "::1".parse().ok() };
    assert_eq!(config.extract::<Settings>().unwrap().server, expected);
    assert_eq!(config.explain("server.port").unwrap().candidates[0].layer, "defaults");
    let bad = App::new("acme").layer("defaults", Inline::serialized(&1));
    assert_eq!(bad.load_on(&Host::rooted("/nowhere")).unwrap_err().code(), "not-serializable");
}

#[test]
fn enums_flatten_and_secrets_are_read() {
    let config = load(
        r#"{"mode": {"retry": {"times": 3}}, "store": {"kind": "disk", "size": 9}, "password": "hunter2"}"#,
    );
    let flat: Flat = config.extract().unwrap();
    assert_eq!(flat.settings, config.extract().unwrap());
    assert_eq!(flat.settings.mode, Mode::Retry { times: 3 });
    assert_eq!(flat.settings.store, Some(Store::Disk { size: 9 }));
    assert_eq!(flat.password.unwrap().expose_secret(), "hunter2");
}

#[test]
fn an_error_names_key_file_line_and_column_through_flatten_and_tags_too() {
    let rows = [
        ("{\"server\":\n {\"port\": \"hunter2\"}}", "2:11: server.port: expected u16, found text"),
        (
            r#"{"mirrors": [{"port": 70000}]}"#,
            "1:23: mirrors[0].port: expected a whole number from 0 to 65535",
        ),
        (r#"{"mode": "hunter2"}"#, r#"1:10: mode: expected "strict" or "retry""#),
        (
            r#"{"store": {"kind": "disk", "size": true}}"#,
            "1:36: store.size: expected u8, found a boolean",
        ),
    ];
    for (file, expected) in rows {
        let config = load(file);
        for error in
            [config.extract::<Settings>().unwrap_err(), config.extract::<Flat>().unwrap_err()]
        {
            assert_eq!(error.kind(), ErrorKind::Type);
            assert_eq!(error.to_string(), format!("user.json:{expected}"));
        }
    }
    let missing = load(r#"{"mirrors": [{}]}"#).extract::<Settings>().unwrap_err();
    assert_eq!(missing.to_string(), "user.json:1:14: mirrors[0].port: not set");
}

#[test]
fn a_types_own_message_cannot_quote_a_secret() {
    #[derive(Debug, Deserialize)]
    #[serde(try_from = "String")]
    struct Token;
    impl TryFrom<String> for Token {
        type Error = String;
        fn try_from(text: String) -> Result<Self, String> {
            Err(format!("bad token {text:?} ({text})"))
        }
    }
    #[derive(Debug, Deserialize)]
    struct Inner {
        #[serde(rename = "token")]
        _token: Token,
    }
    #[derive(Debug, Deserialize)]
    struct Outer {
        #[serde(flatten)]
        _inner: Inner,
    }
    let config = load(r#"{"token": "hun\"ter2"}"#);
    for error in [config.extract::<Inner>().unwrap_err(), config.extract::<Outer>().unwrap_err()] {
        assert!(error.to_string().ends_with(": token: bad token *** (***)"), "{error}");
    }
}

#[test]
fn unused_keys_are_listed_with_their_places() {
    let config =
        load(r#"{"server": {"adress": 1}, "mirrors": [{"port": 1, "x": {"y": 1}}], "z": 1}"#);
    let unused = config.unused::<Settings>().unwrap();
    assert_eq!(
        unused.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "user.json:1:68: z: nothing reads this key",
            "user.json:1:13: server.adress: nothing reads this key",
            "user.json:1:51: mirrors[0].x: nothing reads this key",
        ]
    );
    assert_eq!(unused[1].code, "unused-key");
    assert_eq!(unused[1].help.as_deref(), Some("did you mean server.address?"));
}

#[test]
fn nesting_too_deep_for_serde_is_an_error() {
    let config = load(&format!(r#"{{"a": {}{}}}"#, "[".repeat(3000), "]".repeat(3000)));
    let error = config.get::<serde_json::Value>("a").unwrap_err();
    assert!(error.to_string().ends_with("nested deeper than 128 levels"));
}
