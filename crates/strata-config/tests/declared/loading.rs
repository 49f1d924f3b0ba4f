//! What `App::of` takes from a struct, and how it reports what does not fit.

use std::net::SocketAddr;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use strata_config::{App, Edit, Env, Faults, File, Host, KeyPath, Secret, Source};

use crate::{check, host, layered, read};

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Settings {
    /// Port to listen on.
    #[serde(default = "port")]
    #[schemars(range(min = 1024))]
    pub(crate) port: u16,
    pub(crate) pool: Pool,
    mode: Option<Mode>,
    peer: Option<SocketAddr>,
    pepper: Option<Secret>,
    #[serde(default = "timeout", deserialize_with = "seconds")]
    timeout: Duration,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Pool {
    #[serde(default)]
    pub(crate) min: u8,
    #[serde(default = "ten")]
    pub(crate) max: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Fast,
    Careful,
}

fn port() -> u16 {
    8080
}

fn ten() -> u8 {
    10
}

fn timeout() -> Duration {
    Duration::from_secs(3)
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    u64::deserialize(from).map(Duration::from_secs)
}

pub(crate) fn app() -> App {
    App::of::<Settings>("a").validate(|settings: &Settings, faults: &mut Faults| {
        if settings.pool.min > settings.pool.max {
            faults.at("pool.min", "must not be above pool.max");
        }
    })
}

#[test]
fn defaults_are_a_layer_and_doc_comments_are_descriptions() {
    let config = layered(app(), &[("user", "port = 2000")]).load_on(&host(&[])).unwrap();
    assert_eq!(
        config.layers()[0].value().unwrap().to_json(),
        r#"{"pool":{"max":10,"min":0},"port":8080}"#
    );
    let explanation = config.explain("port").unwrap();
    assert_eq!(explanation.description.as_deref(), Some("Port to listen on."));
    assert_eq!(
        (explanation.default, &*explanation.candidates[0].layer),
        (Some(8080.into()), "defaults")
    );
}

#[test]
fn the_type_has_the_last_word_over_its_schema() {
    assert!(read::<Settings>(&layered(app(), &[]), &[]).contains("timeout: 3s"));
    assert!(
        read::<Settings>(&layered(app(), &[("user", "timeout = 5")]), &[]).contains("timeout: 5s")
    );
    assert!(read::<Settings>(&layered(app(), &[]), &[("A_TIMEOUT", "6")]).contains("timeout: 6s"));
}

#[test]
fn all_faults_are_reported_together_with_their_lines() {
    let user = "port = 80\nmode = 'fsat'\npeer = 'nowhere'\npepper = 123456\npool.min = 11\n";
    let error = layered(app(), &[("user", user)]).load_on(&host(&[("A_PORT", "abc")])).unwrap_err();
    let mut lines = Vec::from_iter(error.diagnostics().map(ToString::to_string));
    lines.sort();
    assert_eq!(
        lines,
        [
            "$A_PORT: port: expected a whole number from 1024 to 65535, found text",
            "user:1:8: port: expected a whole number from 1024 to 65535",
            r#"user:2:8: mode: expected "fast" or "careful""#,
            "user:3:8: peer: invalid socket address syntax",
            "user:4:10: pepper: expected text, found a number",
            "user:5:12: pool.min: must not be above pool.max",
        ]
    );
    let shown = format!("{error:?}");
    assert!(
        shown.contains("  5 | pool.min = 11\n    |            ^") && !shown.contains("123456"),
        "{shown}"
    );
    assert_eq!(error.diagnostics().last().unwrap().code, "validation");
}

#[test]
fn every_missing_key_is_named() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Required {
        a: u8,
        b: u8,
        c: u8,
    }
    let app = layered(App::of::<Required>("a"), &[("user", "b = 'x'")]);
    let expected =
        "user:1:5: b: expected a whole number from 0 to 255, found text\na: not set\nc: not set";
    assert_eq!(read::<Required>(&app, &[]), expected);
}

#[test]
fn messages_give_ranges_and_variants_and_keep_another_crates_words() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(try_from = "String")]
    struct Address;
    impl TryFrom<String> for Address {
        type Error = String;
        fn try_from(text: String) -> Result<Self, String> {
            Err(format!("relative URL without a base: {text:?}"))
        }
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Misc {
        small: Option<i8>,
        mode: Option<Mode>,
        url: Option<Address>,
    }
    let rows = [
        ("small = 200", "small: expected a whole number from -128 to 127"),
        ("mode = 3", r#"mode: expected "fast" or "careful", found a number"#),
        ("url = 'relative'", "url: relative URL without a base: ***"),
    ];
    for (file, expected) in rows {
        check::<Misc>(|app| app, &[("user", file)], &[], expected);
    }
    let all = layered(App::new("a"), &[("user", &rows.map(|row| row.0).join("\n"))]);
    assert_eq!(read::<Misc>(&all, &[]).lines().count(), 3);
}

#[test]
fn an_edit_that_does_not_fit_is_refused_even_where_it_is_overridden() {
    let scratch = tempfile::tempdir().unwrap();
    let host =
        Host::rooted(scratch.path()).with_var("A_PORT", "2000").with_var("A_PEER", "127.0.0.1:1");
    let app = layered(app().layer("user", File::new("~/a.toml")), &[]);
    let edit = |edits: &[Result<Edit, _>]| {
        let edits =
            Vec::from_iter(edits.iter().cloned().map(Result::<_, strata_config::Error>::unwrap));
        app.edit(&host, "user", &edits).map(drop).map_err(|error| error.code())
    };
    assert_eq!(edit(&[Edit::set("port", "abc")]), Err("wrong-type"));
    assert_eq!(edit(&[Edit::set("port", 80)]), Err("invalid-value"));
    assert_eq!(edit(&[Edit::set("peer", "nowhere")]), Err("wrong-type"));
    assert_eq!(edit(&[Edit::set("pool.min", 11)]), Err("validation"));
    assert!(!host.resolve("~/a.toml").exists());
    assert_eq!(edit(&[Edit::set("pool.min", 11), Edit::set("pool.max", 12)]), Ok(()));
    assert_eq!(edit(&[Edit::unset("pool.max")]), Err("validation"));

    // A broken file can be put right one key at a time.
    std::fs::write(host.resolve("~/a.toml"), "port = 'x'\nmode = 1\n").unwrap();
    assert_eq!(edit(&[Edit::set("port", 3000)]), Ok(()));
    assert_eq!(edit(&[Edit::unset("mode")]), Ok(()));
}

#[test]
fn a_default_that_nothing_changes_is_the_one_that_serde_gives() {
    fn large() -> Pool {
        Pool { min: 5, max: 50 }
    }
    fn doubled<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        u8::deserialize(from).map(|pairs| pairs * 2)
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Own {
        #[serde(default = "large")]
        pool: Pool,
        #[serde(default = "ten", deserialize_with = "doubled")]
        shoes: u8,
        #[schemars(default = "ten")]
        hats: u8,
    }
    let own = |user| read::<Own>(&layered(App::of::<Own>("a"), &[("user", user)]), &[]);
    assert_eq!(own(""), "Own { pool: Pool { min: 5, max: 50 }, shoes: 10, hats: 10 }");
    assert_eq!(
        own("pool.min = 0\nshoes = 10"),
        "Own { pool: Pool { min: 0, max: 10 }, shoes: 20, hats: 10 }"
    );
}

#[test]
fn a_stray_variable_does_not_switch_on_an_optional_section() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Optional {
        pool: Option<Pool>,
    }
    let app = layered(App::of::<Optional>("a"), &[]);
    assert_eq!(read::<Optional>(&app, &[("A_POOL_SERVICE_HOST", "x")]), "Optional { pool: None }");
}

#[test]
fn a_variable_stays_text_for_a_list_that_splits_it_itself() {
    fn split<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
        Ok(String::deserialize(from)?.split(':').map(str::to_owned).collect())
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Search {
        #[serde(deserialize_with = "split")]
        folders: Vec<String>,
    }
    let expected = r#"folders: ["a,b", "c"]"#;
    check::<Search>(|app| app, &[], &[("A_FOLDERS", "a,b:c")], expected);
}

#[test]
fn a_field_of_several_variants_has_a_plain_variable() {
    #[derive(Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    enum Store {
        Disk,
        Cloud,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Tagged {
        store: Store,
    }
    let (app, key) = (App::of::<Tagged>("a"), KeyPath::dotted("store.kind"));
    assert_eq!(Env::prefixed("A_").variable_for(&key, app.schemas()).unwrap(), "A_STORE_KIND");
}
