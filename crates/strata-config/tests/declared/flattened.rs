//! A flattened enum changes its variant and leaves the fields beside it alone.

use schemars::JsonSchema;
use serde::Deserialize;
use strata_config::explain::Outcome;
use strata_config::{App, Trust};

use crate::{host, layered, read};

#[derive(Debug, Deserialize, JsonSchema)]
struct Settings {
    #[serde(default)]
    port: u16,
    #[serde(flatten)]
    store: Store,
    #[serde(flatten)]
    log: Log,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "store")]
enum Store {
    Disk { path: String, size: Option<u8> },
    Cloud { size: Option<u8> },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "log")]
enum Log {
    File { level: Option<u8> },
    Journal { level: Option<u8> },
}

const SYSTEM: &str = "port = 1\nstore = 'Disk'\npath = 'p'\nsize = 2\nlog = 'File'\nlevel = 3";

fn app(user: &str, project: &str) -> App {
    layered(App::of::<Settings>("a"), &[("system", SYSTEM), ("user", user), ("project", project)])
}

#[track_caller]
fn check(app: App, expected: &str) {
    assert_eq!(read::<Settings>(&app, &[]), format!("Settings {{ {expected} }}"));
}

#[test]
fn only_the_old_variants_fields_go() {
    let cloud = |project| app("store = 'Cloud'", project);
    check(cloud(""), "port: 1, store: Cloud { size: None }, log: File { level: Some(3) }");
    check(
        cloud("log = 'Journal'\nsize = 4"),
        "port: 1, store: Cloud { size: Some(4) }, log: Journal { level: None }",
    );
    let config = cloud("").load_on(&host(&[])).unwrap();
    assert_eq!(config.explain("size").unwrap().candidates[0].outcome, Outcome::Shadowed);
}

#[test]
fn a_rule_for_a_field_beside_it_does_not_hold_the_variant() {
    let cloud = || app("store = 'Cloud'", "");
    let expected = "port: 1, store: Cloud { size: None }, log: File { level: Some(3) }";
    check(cloud().pin("port", "system"), expected);
    check(cloud().trust("port", Trust::only(["system"])), expected);
}

#[test]
fn a_rule_for_a_variants_field_holds_that_variant() {
    let cloud = || app("store = 'Cloud'\nsize = 9", "port = 5");
    let expected =
        r#"port: 5, store: Disk { path: "p", size: Some(2) }, log: File { level: Some(3) }"#;
    check(cloud().pin("path", "system"), expected);
    check(cloud().trust("path", Trust::only(["system"])), expected);
}
