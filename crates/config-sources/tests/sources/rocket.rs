//! Rocket's set-up gives the same settings here as in figment: defaults, then a file with a table for
//! each profile, then variables that count in every profile.

use std::collections::BTreeMap;

use config_sources::{App, Edit, Env, File, Inline, Profile};
use figment::Figment;
use figment::providers::{Format, Serialized};
use serde::{Deserialize, Serialize};

use crate::machine::Machine;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Settings {
    address: String,
    port: u16,
    workers: u8,
    max_blocking: u16,
    cli_colors: bool,
    limits: BTreeMap<String, String>,
    tls: Option<Tls>,
    shutdown: Shutdown,
    #[serde(default, skip_serializing)]
    databases: BTreeMap<String, Database>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Tls {
    certs: String,
    key: String,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Shutdown {
    signals: Vec<String>,
    grace: u8,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Database {
    url: String,
    pool_size: u8,
}

const FILE: &str = r#"[default]
address = "10.0.0.1"
workers = 2
limits = { form = "32 kB", json = "1 MiB" }

[debug]
port = 8000
workers = 3
limits = { json = "9 MiB" }

[Staging]
port = 9001
shutdown.signals = ["term"]

[global]
workers = 4
"#;

/// TOML for figment, whose own reader would be one more dependency.
struct Toml;

impl Format for Toml {
    type Error = serde_json::Error;
    const NAME: &'static str = "TOML";

    fn from_str<T: serde::de::DeserializeOwned>(text: &str) -> serde_json::Result<T> {
        let layer = Inline::new(text, config_sources::Toml::new()).read("");
        serde_json::from_str(&layer.value().unwrap().to_json())
    }
}

/// figment's `Env` can read only the real environment, so its parser is given each variable here.
fn by_figment(file: &str, vars: &[(&str, &str)]) -> Option<Settings> {
    let mut figment = Figment::from(Serialized::defaults(Settings::default()))
        .merge(Toml::string(file).nested())
        .select("debug");
    for (name, text) in vars {
        figment = match &*name["ROCKET_".len()..].to_lowercase() {
            "profile" => figment.select(*text),
            key => figment
                .merge(Serialized::global(key, text.parse::<figment::value::Value>().unwrap())),
        };
    }
    figment.extract().ok()
}

fn app() -> App {
    let profile = Profile::from_variable("ROCKET_PROFILE").or("debug");
    App::new("rocket")
        .layer("defaults", Inline::serialized(&Settings::default()))
        .layer("file", profile.tables(File::new("Rocket.toml")))
        .layer("env", Env::prefixed("ROCKET_").ignore("ROCKET_PROFILE"))
}

#[test]
fn profiles_and_variables_give_what_figment_gives() {
    let variables: [&[(&str, &str)]; 5] = [
        &[],
        &[("ROCKET_PORT", "9092"), ("ROCKET_WORKERS", "9"), ("ROCKET_ADDRESS", "0.0.0.0")],
        &[
            ("ROCKET_MAX_BLOCKING", "7"),
            ("ROCKET_CLI_COLORS", "true"),
            ("ROCKET_LIMITS", r#"{form="64 KiB"}"#),
        ],
        &[
            ("ROCKET_TLS", r#"{certs="abc",key="foo/bar"}"#),
            ("ROCKET_SHUTDOWN", "{signals = [term, hup], grace = 2}"),
        ],
        &[("ROCKET_DATABASES", r#"{main={url="sqlite:a.db",pool_size=5}}"#)],
    ];
    for profile in
        [None, Some("staging"), Some("DEBUG"), Some("release"), Some("default"), Some("global")]
    {
        for (file, vars) in
            [FILE, ""].into_iter().flat_map(|file| variables.map(|vars| (file, vars)))
        {
            let vars =
                [vars, &Vec::from_iter(profile.map(|name| ("ROCKET_PROFILE", name)))].concat();
            let config =
                Machine::new(&[("project/Rocket.toml", file)]).vars(&vars).load(&app()).unwrap();
            assert_eq!(Some(config.extract().unwrap()), by_figment(file, &vars), "{vars:?}");
        }
    }
}

#[test]
fn a_key_outside_any_table_is_refused_and_a_misspelt_profile_is_named() {
    let error = Machine::new(&[("project/Rocket.toml", "port = 1")]).load(&app()).unwrap_err();
    assert_eq!((error.code(), by_figment("port = 1", &[])), ("not-a-map", None));
    let machine =
        Machine::new(&[("project/Rocket.toml", FILE)]).vars(&[("ROCKET_PROFILE", "stagign")]);
    let config = machine.load(&app()).unwrap();
    assert_eq!(
        config.diagnostics().next().unwrap().help.as_deref(),
        Some("did you mean \"Staging\"?")
    );
}

#[test]
fn an_edit_goes_to_the_chosen_profile_or_else_to_default() {
    for (vars, old, new) in [
        (&[][..], "\"1 MiB\" }\n", "\"1 MiB\" }\nport = 1\n"),
        (&[("ROCKET_PROFILE", "staging")], "9001", "1"),
    ] {
        let machine = Machine::new(&[("project/Rocket.toml", FILE)]).vars(vars);
        let written = app().edit(&machine.host, "file", &[Edit::set("port", 1).unwrap()]).unwrap();
        assert_eq!(written.files[0].after().unwrap().text(), FILE.replace(old, new));
    }
}
