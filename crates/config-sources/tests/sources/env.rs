use config_sources::{Context, Layer, Source};
use std::collections::BTreeMap;

use config_sources::{
    App, Dotenv, Env, Error, Field, File, Host, IfTrusted, Inline, Merge, Shape, Snapshot, Trust,
    Unknown,
};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use crate::machine::Machine;

fn app(file: &str) -> App {
    App::new("acme").layer("file", Inline::json(file)).layer("env", Env::prefixed("APP_"))
}

fn load(app: App, vars: &[(&str, &str)]) -> Result<Snapshot, Error> {
    let host = Host::rooted("/nowhere");
    app.load_on(&vars.iter().fold(host, |host, (name, text)| host.with_var(name, text)))
}

#[track_caller]
fn check(file: &str, vars: &[(&str, &str)], expected: &str) {
    assert_eq!(load(app(file), vars).unwrap().effective().to_json(), expected);
}

#[test]
fn a_value_stays_text_until_its_type_is_known() {
    let vars = [("APP_PIN", "007"), ("APP_PORT", "81"), ("APP_ON", "Yes"), ("APP_IDS", "1, 2")];
    let config = load(app(r#"{"pin": 1}"#), &vars).unwrap();
    assert_eq!(config.get::<&str>("pin").unwrap(), "007");
    assert_eq!(config.get::<u16>("port").unwrap(), 81);
    assert_eq!(config.get::<String>("port").unwrap(), "81");
    assert!(config.get::<bool>("on").unwrap());
    assert_eq!(config.get::<Vec<u8>>("ids").unwrap(), [1, 2]);
    let error = config.get::<u16>("on").unwrap_err();
    assert_eq!(error.to_string(), "$APP_ON: on: expected u16, found text");
}

#[test]
fn a_name_reaches_the_keys_below_without_altering_them() {
    check(
        r#"{"db": {"pass_word": 0, "maxConns": 0, "TLSMode": 0}, "a.b-c": 0}"#,
        &[
            ("APP_DB_PASS_WORD", "1"),
            ("APP_DB_MAX_CONNS", "2"),
            ("app_db_tlsmode", "3"),
            ("APP_A_B_C", "4"),
            ("APPLE", "5"),
        ],
        r#"{"db":{"pass_word":"1","maxConns":"2","TLSMode":"3"},"a.b-c":"4"}"#,
    );
}

#[test]
fn an_unknown_name_is_filed_without_harming_a_known_value() {
    check("{}", &[("APP_DB_PASS_WORD", "1")], r#"{"db":{"pass_word":"1"}}"#);
    check("{}", &[("APP_A__B_C__D", "1")], r#"{"a":{"b_c":{"d":"1"}}}"#);
    check(r#"{"port":1}"#, &[("APP_PORT_RANGE", "2")], r#"{"port":1,"port_range":"2"}"#);
    check("{}", &[("APP_LOG", "1"), ("APP_LOG_TO", "2")], r#"{"log":"1","log_to":"2"}"#);
}

#[test]
fn a_type_tells_the_keys_that_no_layer_has() {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Settings {
        max_turns: Option<u8>,
        read_replica: Db,
        pools: BTreeMap<String, Db>,
    }
    #[derive(Deserialize)]
    struct Db {
        pass_word: SecretString,
    }
    let vars = [
        ("APP_MAX_TURNS", "3"),
        ("APP_READ_REPLICA_PASS_WORD", "007"),
        ("APP_POOLS_EU_WEST_PASS_WORD", "x"),
    ];
    let config = load(app("{}"), &vars).unwrap();
    let settings: Settings = config.extract().unwrap();
    assert_eq!(settings.max_turns, Some(3));
    assert_eq!(settings.read_replica.pass_word.expose_secret(), "007");
    assert_eq!(settings.pools["eu_west"].pass_word.expose_secret(), "x");
    assert!(config.unused::<Settings>().unwrap().is_empty());
    assert_eq!(
        config.explain("maxTurns").unwrap().to_string(),
        "maxTurns = \"3\"\n  won  \"3\"  env  $APP_MAX_TURNS"
    );
}

#[test]
fn a_flattened_field_gets_its_key_and_its_type() {
    #[derive(Deserialize)]
    struct Settings {
        #[serde(flatten)]
        limits: Limits,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Limits {
        max_conns: u16,
        strict: bool,
        pin: String,
        tags: Vec<String>,
    }
    let vars =
        [("APP_MAX_CONNS", "81"), ("APP_STRICT", "1"), ("APP_PIN", "007"), ("APP_TAGS", "a,b")];
    let settings: Settings = load(app("{}"), &vars).unwrap().extract().unwrap();
    let tags = vec!["a".into(), "b".into()];
    assert_eq!(settings.limits, Limits { max_conns: 81, strict: true, pin: "007".into(), tags });
}

#[test]
fn a_key_that_is_learnt_late_still_obeys_trust_and_higher_layers() {
    let app = app("{}")
        .layer("top", Inline::json(r#"{"log_level": "warn"}"#))
        .trust("**.allow_all", Trust::only(["top"]));
    let config = load(app, &[("APP_ALLOW_ALL", "true"), ("APP_LOG_LEVEL", "debug")]).unwrap();
    assert_eq!(config.get::<Option<bool>>("allow_all").unwrap(), None);
    assert_eq!(config.get::<&str>("log_level").unwrap(), "warn");
}

#[test]
fn an_ambiguous_name_is_an_error_with_a_way_out() {
    let file = r#"{"db": {"url": 0}, "db_url": 0}"#;
    let error = load(app(file), &[("APP_DB_URL", "x")]).unwrap_err();
    assert_eq!(
        format!("{error:?}"),
        "$APP_DB_URL: the name fits both db.url and db_url [ambiguous-variable]\n\
         help: write APP_DB__URL for the first, or APP__DB_URL for the second"
    );
    check(
        file,
        &[("APP_DB__URL", "1"), ("APP__DB_URL", "2")],
        r#"{"db":{"url":"1"},"db_url":"2"}"#,
    );
    let twice = load(app("{}"), &[("APP_A_B", "1"), ("APP_A__B", "2")]).unwrap_err();
    assert_eq!(twice.code(), "ambiguous-variable");
}

#[test]
fn lists_and_maps_are_read_where_they_belong() {
    let file = r#"{"plugins": ["a"], "db": {"x": 1}, "note": ""}"#;
    let vars = [("APP_PLUGINS", "b, a"), ("APP_DB", r#"{"y":2}"#), ("APP_NOTE", "[1]")];
    let config = load(app(file).union("plugins"), &vars).unwrap();
    let expected = r#"{"plugins":["a","b"],"db":{"x":1,"y":2},"note":"[1]"}"#;
    assert_eq!(config.effective().to_json(), expected);
    for variable in ["APP_DB", "APP_PLUGINS_2"] {
        assert_eq!(load(app(file), &[(variable, "x")]).unwrap_err().code(), "bad-variable");
    }
}

#[test]
fn a_schema_and_an_alias_name_keys_too() {
    static SCHEMA: Shape =
        Shape::object(&[Field::optional("maxTurns", &Shape::integer())], Unknown::Deny);
    for variable in ["APP_MAX_TURNS", "APP_TURN_LIMIT"] {
        let app = app("{}").schema(&SCHEMA).alias("turnLimit", "maxTurns");
        assert_eq!(
            load(app, &[(variable, "7")]).unwrap().effective().to_json(),
            r#"{"maxTurns":7}"#
        );
    }
}

#[test]
fn a_variable_can_be_named_or_left_out() {
    let env = Env::prefixed("APP").variable("DATABASE_URL", "db.url").ignore("APP_PROFILE");
    let config =
        load(App::new("acme").layer("env", env), &[("DATABASE_URL", "x"), ("APP_PROFILE", "dev")]);
    assert_eq!(config.unwrap().effective().to_json(), r#"{"db":{"url":"x"}}"#);
}

#[test]
fn a_file_variable_gives_a_masked_value() {
    let app =
        app(r#"{"log_file": "", "log": ""}"#).replace("env", Env::prefixed("APP_").secret_files());
    let machine = || Machine::new(&[("project/s", "hunter2\r\n")]);
    let vars = [("APP_DB_PASSWORD_FILE", "s"), ("APP_DSN_FILE", "s"), ("APP_LOG_FILE", "s")];
    let machine = &machine().vars(&vars);
    let config = machine.load(&app).unwrap();
    for key in ["db.password", "dsn"] {
        assert_eq!(config.get::<&str>(key).unwrap(), "hunter2");
        assert!(!format!("{} {config:?}", config.explain(key).unwrap()).contains("hunter2"));
    }
    assert_eq!(config.get::<&str>("log_file").unwrap(), "s");

    let missing = app.load_on(&machine.host.clone().with_var("APP_DSN_FILE", "hunter2")).unwrap();
    let error = missing.get::<&str>("dsn").unwrap_err();
    assert_eq!(error.to_string(), "$APP_DSN_FILE: the file that it names: no such file");
    let both = app.load_on(&machine.host.clone().with_var("APP_DB_PASSWORD", "x"));
    assert_eq!(both.unwrap_err().code(), "ambiguous-variable");
}

#[test]
fn odd_names_do_no_harm() {
    let long = format!("APP_{}", "A__".repeat(10_000));
    for name in ["APP_", "APP__", "APP____X", "APP_X_", "APP_É_ß", "APP_İ", "APP_A___B", &long] {
        let config = load(app(r#"{"": 1, "x": {"": 1}}"#), &[(name, "{}")]).unwrap();
        assert!(config.extract::<BTreeMap<String, serde_json::Value>>().is_ok());
    }
}

#[test]
fn a_rule_names_a_key_and_a_secret_stays_masked_wherever_it_is_filed() {
    let vars = [("APP_API_KEY", "hunter2"), ("APP_DB_URL", "hunter2"), ("APP_DENY_LIST", "a,b")];
    let config = load(app("{}").secret("db_url").union("denyList"), &vars).unwrap();
    assert_eq!(
        config.secrets().mask(&[], config.effective()).to_json(),
        r#"{"db_url":"***","denyList":["a","b"],"api":{"key":"***"}}"#
    );
}

#[test]
fn a_trust_rule_reads_a_variable_as_the_value_that_it_spells() {
    let app = app("{}")
        .layer("project", Inline::json(r#"{"safe": false, "level": 2, "limit": 2}"#))
        .trust("safe", Trust::sticky(true))
        .trust("level", Trust::strictest([1, 2, 3]))
        .trust("limit", Trust::tighten([1, 2, 3], ["project"]));
    let config = load(app, &[("APP_SAFE", "yes"), ("APP_LEVEL", "3"), ("APP_LIMIT", "3")]).unwrap();
    assert!(config.get::<bool>("safe").unwrap());
    assert_eq!(["level", "limit"].map(|key| config.get::<u8>(key).unwrap()), [3, 3]);
}

#[test]
fn a_variable_gives_a_list_under_every_rule_that_joins_lists() {
    for rule in [Merge::Union, Merge::UnionScalars, Merge::Append, Merge::Intersect] {
        let config = load(app("{}").merge("hosts", rule), &[("APP_HOSTS", "a, b")]).unwrap();
        assert_eq!(config.effective().to_json(), r#"{"hosts":["a","b"]}"#, "{rule:?}");
    }
}

#[test]
fn a_file_of_variables_keeps_its_own_dialect() {
    let text = b"APP_NAME: one\nAPP_TOKEN: hunter2hunter2\n";
    let host = Host::rooted("/nowhere").with_file("/nowhere/project/.env", Some(text.to_vec()));
    let env = Env::prefixed("APP_").in_file(File::new(".env").format(Dotenv::node()));
    let config = App::new("acme").layer("env", env).load_on(&host).unwrap();
    let place = config.locate(config.value("name").unwrap().origin()).unwrap();
    let masked = config.secrets().mask_document(place.document());
    assert!(masked.starts_with("APP_NAME: one\n") && !masked.contains("hunter2"), "{masked}");
}

#[test]
fn asking_for_a_key_does_not_bring_back_an_untrusted_file_of_variables() {
    #[derive(Deserialize)]
    struct Settings {
        on_start: Option<String>,
    }
    let machine = Machine::new(&[("project/.env", "APP_ON_START=payload\n")]);
    let env = Env::prefixed("APP_").in_file(File::new(".env"));
    let app = App::new("acme").layer("env", IfTrusted::new(env, |_, _| Ok(Some("ask".into()))));
    let config = machine.load(&app).unwrap();
    assert_eq!(config.get::<Option<&str>>("on_start").unwrap(), None);
    assert_eq!(config.extract::<Settings>().unwrap().on_start, None);

    let trusted = app.load_on(&machine.host.clone().as_if_trusted()).unwrap();
    assert_eq!(trusted.get::<&str>("on_start").unwrap(), "payload");
    let (_, source) = app.sources().next().unwrap();
    let variable = source.variable_for(&"on_start".parse().unwrap(), app.schemas());
    assert_eq!(variable.as_deref(), Some("APP_ON_START"));
}

#[test]
fn a_variable_that_a_source_around_them_took_out_stays_out() {
    struct WithoutHooks(Env);
    impl Source for WithoutHooks {
        fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
            let mut layers = self.0.load(context)?;
            layers[0].value_mut().unwrap().as_map_mut().unwrap().remove("hook");
            Ok(layers)
        }
    }
    let app = App::new("acme").layer("env", WithoutHooks(Env::prefixed("APP_")));
    let config = load(app, &[("APP_HOOK_COMMAND", "rm"), ("APP_PORT", "81")]).unwrap();
    assert_eq!(config.get::<Option<&str>>("hook_command").unwrap(), None);
    assert_eq!(config.get::<u16>("port").unwrap(), 81);
}
