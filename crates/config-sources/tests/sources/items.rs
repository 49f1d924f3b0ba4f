//! Variables and overrides that change one item of a list, and lists and maps in brackets.

use config_sources::{App, Env, Error, Field, Inline, Overrides, Shape, Snapshot, Trust, Unknown};
use serde::Deserialize;

use crate::machine::Machine;

const HOSTS: &str = r#"{"hosts": [{"url": "a", "maxConns": 1}, {"url": "b"}]}"#;

fn app(file: &str) -> App {
    App::new("acme").layer("file", Inline::json(file)).layer("env", Env::prefixed("APP_"))
}

fn load(app: App, vars: &[(&str, &str)]) -> Result<Snapshot, Error> {
    Machine::new(&[]).vars(vars).load(&app)
}

#[track_caller]
fn check(app: App, vars: &[(&str, &str)], expected: &str) {
    assert_eq!(load(app, vars).unwrap().obeyed().to_json(), expected);
}

#[test]
fn a_variable_changes_one_field_of_one_item() {
    let expected = r#"{"hosts":[{"url":"x","maxConns":1},{"url":"b","maxConns":"2"}]}"#;
    check(app(HOSTS), &[("APP_HOSTS_0_URL", "x"), ("APP_HOSTS_1_MAX_CONNS", "2")], expected);
    check(app(HOSTS), &[("APP_HOSTS_0", "{url=x}"), ("APP_HOSTS__1__MAX_CONNS", "2")], expected);
    check(app(r#"{"m": [[1, 2]]}"#), &[("APP_M_0_1", "x")], r#"{"m":[[1,"x"]]}"#);
    check(app(r#"{"m": {"0": 1}}"#), &[("APP_M_0", "x")], r#"{"m":{"0":"x"}}"#);
    let aliased = app(r#"{"tags": [1, 2]}"#).alias("labels", "tags");
    check(aliased, &[("APP_LABELS_1", "x")], r#"{"tags":[1,"x"]}"#);
}

#[test]
fn items_are_added_in_order_and_a_gap_is_refused() {
    let names: Vec<_> =
        (1..12).map(|index| (format!("APP_T_{index}"), index.to_string())).collect();
    let vars: Vec<_> = names.iter().map(|(name, text)| (&**name, &**text)).collect();
    let config = load(app(r#"{"t": [0]}"#), &vars).unwrap();
    assert_eq!(config.get::<Vec<u8>>("t").unwrap(), Vec::from_iter(0..12));
    let whole = [("APP_T", "a,b"), ("APP_T_1", "c"), ("APP_T_2", "d")];
    check(app(r#"{"t": []}"#), &whole, r#"{"t":["a","c","d"]}"#);
    for index in ["3", "4000000000", "18446744073709551615"] {
        let error = load(app(HOSTS), &[(&format!("APP_HOSTS_{index}_URL"), "x")]).unwrap_err();
        let expected =
            format!("$APP_HOSTS_{index}_URL: hosts[{index}].url: the list has no such item");
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn each_field_is_explained_by_the_place_that_set_it() {
    let config = load(app(HOSTS), &[("APP_HOSTS_0_URL", "x")]).unwrap();
    let explain = |key| config.explain(key).unwrap().to_string();
    assert_eq!(
        explain("hosts[0].url"),
        "hosts[0].url = \"x\"\n  won       \"x\"  env   $APP_HOSTS_0_URL\n  shadowed  \"a\"  file  <file>:1:20  (env overrides it)"
    );
    assert_eq!(explain("hosts[1].url"), "hosts[1].url = \"b\"\n  won  \"b\"  file  <file>:1:49");
    let all = config.explain("hosts").unwrap().candidates;
    let all: Vec<_> = all.iter().map(|it| format!("{} {}", it.path, it.outcome.as_str())).collect();
    assert_eq!(
        all,
        ["hosts[0].url shadowed", "hosts[0].maxConns won", "hosts[1].url won", "hosts[0].url won"]
    );
}

#[test]
fn an_index_counts_in_the_joined_list() {
    let app = App::new("acme")
        .layer("user", Inline::json(r#"{"t": ["a"]}"#))
        .layer("project", Inline::json(r#"{"t": ["b"]}"#))
        .layer("env", Env::prefixed("APP_"))
        .layer("top", Inline::json(r#"{"t": ["c"]}"#))
        .union("t");
    let config = load(app, &[("APP_T_1", "x")]).unwrap();
    assert_eq!(config.obeyed().to_json(), r#"{"t":["a","x","c"]}"#);
    let layers = |key| {
        Vec::from_iter(config.explain(key).unwrap().candidates.into_iter().map(|it| it.layer))
    };
    assert_eq!(layers("t[1]"), ["project", "env"]);
    assert_eq!(layers("t[0]"), ["user"]);
}

#[test]
fn trust_rules_and_pins_hold() {
    let (vars, unchanged) = ([("APP_HOSTS_0_URL", "x")], HOSTS.replace(' ', ""));
    for pattern in ["hosts", "hosts.*", "hosts.*.url", "hosts[0].url", "**.url"] {
        check(app(HOSTS).trust(pattern, Trust::only(["file"])), &vars, &unchanged);
        check(app(HOSTS).pin(pattern, "file"), &vars, &unchanged);
    }
    let changed = unchanged.replace("\"a\"", "\"x\"");
    let top = || app(HOSTS).layer("top", Inline::json(r#"{"hosts": []}"#));
    check(top(), &vars, r#"{"hosts":[]}"#);
    check(top().pin("hosts", "env"), &vars, &changed);
    check(app(HOSTS).trust("hosts.*.maxConns", Trust::only(["file"])), &vars, &changed);
    check(app(HOSTS).trust("hosts.*.url", Trust::sticky("a")), &vars, &unchanged);
    // The rest of a refused list does not come in with the variable.
    check(app(HOSTS).trust("hosts", Trust::only(["env"])), &vars, r#"{"hosts":[{"url":"x"}]}"#);
}

#[test]
fn a_type_or_a_shape_tells_of_a_list_that_no_layer_has() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Settings {
        hosts: Vec<Host>,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Host {
        max_conns: u8,
    }
    let vars = [("APP_HOSTS_0_MAX_CONNS", "1"), ("APP_HOSTS_1_MAX_CONNS", "2")];
    let config = load(app("{}"), &vars).unwrap();
    assert_eq!(
        config.extract::<Settings>().unwrap().hosts,
        [1, 2].map(|max_conns| Host { max_conns })
    );
    assert_eq!(config.get::<u8>("hosts[1].max_conns").unwrap(), 2);

    static HOST: Shape = Shape::object(
        &[Field::required("url", &Shape::text()), Field::optional("maxConns", &Shape::integer())],
        Unknown::Deny,
    );
    static SHAPE: Shape =
        Shape::object(&[Field::optional("hosts", &Shape::list(&HOST))], Unknown::Deny);
    let expected = r#"{"hosts":[{"url":"a","maxConns":1},{"url":"b","maxConns":2}]}"#;
    check(app(HOSTS).schema(&SHAPE), &vars, expected);
    let error = load(app(HOSTS).schema(&SHAPE), &[("APP_HOSTS_0_MAX_CONNS", "many")]).unwrap_err();
    assert!(
        error.to_string().starts_with("$APP_HOSTS_0_MAX_CONNS: hosts[0].maxConns: "),
        "{error}"
    );
}

#[test]
fn an_override_changes_an_item_above_a_variable() {
    let flags = Overrides::new().pairs(["hosts[0].url=y", "hosts.2.url=z"]);
    let expected = r#"{"hosts":[{"url":"y","maxConns":1},{"url":"x"},{"url":"z"}]}"#;
    check(app(HOSTS).layer("flags", flags), &[("APP_HOSTS_1_URL", "x")], expected);
    let past_end = app(HOSTS).layer("flags", Overrides::new().pairs(["hosts[9].url=y"]));
    assert_eq!(load(past_end, &[]).unwrap_err().code(), "bad-override");
}

#[test]
fn brackets_make_a_list_or_a_map_unless_text_is_as_likely() {
    for (text, list) in [
        ("[a, b c,]", r#"["a","b c"]"#),
        (r#"[007, "x,]\n", 'y']"#, r#"["007","x,]\n","y"]"#),
        (r#"[{a = 1, "b.c" = [d]}]"#, r#"[{"a":"1","b.c":["d"]}]"#),
        ("[::1]:80,[::2]:80", r#"["[::1]:80","[::2]:80"]"#),
    ] {
        check(app(r#"{"t": []}"#), &[("APP_T", text)], &format!(r#"{{"t":{list}}}"#));
    }
    let deep = "[".repeat(100_000);
    let vars = [
        ("APP_A", "[INFO]"),
        ("APP_B", "{x = 1}"),
        ("APP_C", "{level}"),
        ("APP_D", &deep),
        ("APP_E", "[a, b]"),
    ];
    let config = load(app(r#"{"e": ""}"#), &vars).unwrap();
    assert_eq!(
        ["a", "c", "d", "e"].map(|key| config.get::<&str>(key).unwrap()),
        ["[INFO]", "{level}", &deep, "[a, b]"]
    );
    assert_eq!(config.get::<Vec<String>>("a").unwrap(), ["INFO"]);
    assert_eq!(config.get::<u8>("b.x").unwrap(), 1);
}
