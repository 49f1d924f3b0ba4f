//! Trust rules, pins and secrets hold however serde lets a key be written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use strata_config::{App, Inline, KeyPath, Secret, Trust};

use crate::{check, host, layered, read};

#[derive(Debug, Default, Deserialize, JsonSchema)]
struct Hooks {
    #[serde(alias = "cmd")]
    command: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Settings {
    #[serde(default, alias = "hook")]
    hooks: Hooks,
    #[serde(default)]
    servers: BTreeMap<String, Hooks>,
    #[serde(default)]
    jobs: Vec<Hooks>,
    #[serde(default, alias = "p")]
    port: u16,
    #[serde(alias = "spice")]
    pepper: Option<Secret>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Flat {
    #[serde(flatten)]
    inner: Settings,
}

fn only_user(app: App) -> App {
    let keys = ["hooks.command", "servers.*.command", "jobs.*.command"];
    keys.iter().fold(app, |app, key| app.trust(key, Trust::only(["user"])))
}

#[test]
fn an_untrusted_layer_sets_no_key_by_position_or_by_an_alias() {
    let many = String::from_iter((0..50).map(|n| format!("junk{n} = 1\nservers.s{n} = {{}}\n")));
    let ways = [
        "hooks = ['evil']",
        "hook = ['evil']",
        "hooks.cmd = 'evil'",
        "hook.command = 'evil'",
        "hook.cmd = 'evil'",
        "servers.a = ['evil']",
        "servers.a.cmd = 'evil'",
        "jobs = [['evil'], ['evil']]",
        "jobs = [{}, { cmd = 'evil' }]",
    ];
    for project in ways.iter().flat_map(|way| [way.to_string(), format!("{many}{way}")]) {
        for user in ["", "hooks.command = 'mine'", "hook.cmd = 'mine'"] {
            let files = [("user", user), ("project", &*project)];
            let outcomes = [
                read::<Settings>(&only_user(layered(App::new("a"), &files)), &[]),
                read::<Flat>(&only_user(layered(App::new("a"), &files)), &[]),
                read::<Settings>(
                    &only_user(layered(App::of::<Settings>("a").tolerant(), &files)),
                    &[],
                ),
                read::<Flat>(&only_user(layered(App::of::<Flat>("a").tolerant(), &files)), &[]),
            ];
            for found in outcomes {
                let is_right =
                    found.contains("Settings {") && found.contains("mine") != user.is_empty();
                // An alias is learnt from a value that the type takes.
                let is_refused =
                    found.ends_with("found a list") || found == "hooks is set under two names";
                let is_right = is_right || is_refused && project.ends_with("hook = ['evil']");
                assert!(is_right && !found.contains("evil"), "{files:?}: {found}");
            }
        }
    }
}

#[test]
fn a_rule_for_any_section_leaves_other_keys_alone() {
    let rule = |app: App| app.trust("*.command", Trust::only(["user"]));
    check::<Settings>(rule, &[("user", ""), ("project", "port = 5")], &[], "port: 5");
}

#[test]
fn a_rule_for_any_depth_holds_against_position() {
    let rule = |app: App| app.trust("**.command", Trust::only(["user"]));
    check::<Settings>(
        rule,
        &[("user", ""), ("project", "hooks = ['x']")],
        &[],
        "hooks: expected a map, found a list",
    );
}

#[test]
fn a_rule_that_names_the_alias_holds_for_the_field() {
    let app = layered(App::new("a"), &[("user", ""), ("project", "hooks.command = 'x'")]);
    let app = app.trust("hooks.cmd", Trust::only(["user"]));
    assert!(read::<Settings>(&app, &[]).contains("hooks: Hooks { command: None }"));
    let twice = app
        .replace("user", Inline::json(r#"{"hooks": {"cmd": "y"}}"#))
        .replace("project", Inline::json("{}"));
    let twice = twice.trust("hooks.command", Trust::only(["user"]));
    assert!(read::<Settings>(&twice, &[]).contains("has rules for both"));
}

#[test]
fn a_pin_holds_under_either_name() {
    let pin = |app: App| app.pin("port", "policy");
    for (policy, user) in [("port = 1", "p = 2"), ("p = 1", "port = 2"), ("p = 1", "p = 2")] {
        check::<Settings>(pin, &[("policy", policy), ("user", user)], &[], "port: 1");
        check::<Flat>(pin, &[("policy", policy), ("user", user)], &[], "port: 1");
    }
}

#[test]
fn a_field_can_declare_its_pin() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Channel {
        #[schemars(extend("x-pin" = "policy"))]
        name: String,
        hours: u8,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Updates {
        app: Channel,
        plugins: Option<Channel>,
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Many {
        all: Vec<Channel>,
    }
    let both = |map| format!("app = {map}\nplugins = {map}");
    let (policy, user) = (both("{ name = 'a', hours = 1 }"), both("{ name = 'b', hours = 2 }"));
    let files = [("policy", &*policy), ("user", &*user)];
    let found = read::<Updates>(&layered(App::of::<Updates>("a"), &files), &[]);
    assert_eq!(found.matches(r#"name: "a", hours: 2"#).count(), 2, "{found}");
    let found = read::<Updates>(&layered(App::of::<Updates>("a"), &files[1..]), &[]);
    assert!(found.contains(r#"names the layer "policy""#), "{found}");
    let found = read::<Many>(&layered(App::of::<Many>("a"), &files), &[]);
    assert!(found.contains("has no one key"), "{found}");
}

#[test]
fn two_layers_may_use_different_names_of_a_field() {
    check::<Settings>(|app| app, &[("user", "port = 1"), ("project", "p = 2")], &[], "port: 2");
    check::<Flat>(|app| app, &[("user", "p = 1\nx = 1"), ("project", "port = 2")], &[], "port: 2");
}

#[test]
fn a_secret_is_masked_under_any_name_and_at_any_position() {
    let apps = [App::of::<Settings>("a"), App::of::<Flat>("a")];
    for (app, key) in apps.iter().flat_map(|app| [(app, "pepper"), (app, "spice")]) {
        let config = layered(app.clone(), &[("user", &format!("{key} = 'grains'"))])
            .load_on(&host(&[]))
            .unwrap();
        let settings: Settings = config.extract().unwrap();
        let written = config.secrets().mask(&[], config.layers()[1].raw().unwrap()).to_json();
        let shown = format!("{} {settings:?} {written}", config.explain("pepper").unwrap());
        assert!(!shown.contains("grains") && shown.contains("***"), "{shown}");
        assert_eq!(settings.pepper.unwrap().expose(), "grains");
    }
    let app = layered(App::new("a"), &[("user", "db = ['me', 'grains']")]).secret("db.word");
    let config = app.load_on(&host(&[])).unwrap();
    let masked = config.secrets().mask_at(config.effective(), &KeyPath::dotted("db")).unwrap();
    assert_eq!(masked.to_json(), r#"["***","***"]"#);
}

#[test]
fn no_trust_rule_judges_a_default() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Switch {
        #[serde(default)]
        on: bool,
    }
    let app = || App::of::<Switch>("a");
    let sticky = layered(app(), &[("user", "on = true")]).trust("on", Trust::sticky(false));
    assert_eq!(read::<Switch>(&sticky, &[]), "Switch { on: true }");
    let only = layered(app(), &[]).trust("on", Trust::only(["env"]));
    assert!(!only.load_on(&host(&[])).unwrap().get::<bool>("on").unwrap());
}

#[test]
fn a_mistake_in_the_declaration_is_an_error() {
    let app = || layered(App::of::<Settings>("a"), &[("user", "")]);
    let rows = [
        (app().pin("port", "usre"), "unknown-layer", "did you mean \"user\"?"),
        (app().trust("port", Trust::only(["usre"])), "unknown-layer", "did you mean \"user\"?"),
        (
            app().trust("port", Trust::highest().when_set("usre", "k")),
            "unknown-layer",
            "did you mean \"user\"?",
        ),
        (app().trust("port", Trust::not(["usre"])), "unknown-layer", "did you mean \"user\"?"),
        (app().replace("usre", Inline::json("{}")), "unknown-layer", "did you mean \"user\"?"),
        (
            app().layer("user", Inline::json("{}")),
            "repeated-layer",
            "rename one, or call `App::replace`",
        ),
        (app().pin("prot", "user"), "unknown-rule-key", "did you mean \"port\"?"),
        (app().secret("servers.*.comand"), "unknown-rule-key", "did you mean \"command\"?"),
        (app().union("hooks.cmd"), "unknown-rule-key", "did you mean command?"),
        (app().union("port.x"), "unknown-rule-key", "give the key as a file spells it"),
    ];
    for (app, code, help) in rows {
        let error = app.load_on(&host(&[])).unwrap_err();
        assert_eq!((error.code(), error.diagnostic().help.as_deref()), (code, Some(help)));
    }
    let replaced =
        app().replace("user", Inline::json(r#"{"port": 5}"#)).pin("servers.a.**", "user");
    assert!(read::<Settings>(&replaced, &[]).contains("port: 5"));
}

#[test]
fn a_rule_holds_against_another_spelling_of_a_number_or_a_variant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    enum Action {
        #[serde(alias = "exec")]
        Run(String),
        Say(String),
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Routes {
        ports: Option<BTreeMap<u16, String>>,
        action: Option<Action>,
    }
    let app = |project| layered(App::of::<Routes>("a"), &[("user", ""), ("project", project)]);
    for (key, project) in
        [("ports.80", "ports.080 = 'evil'"), ("action.Run", "action.exec = 'evil'")]
    {
        assert!(read::<Routes>(&app(project), &[]).contains("evil"));
        let found = read::<Routes>(&app(project).trust(key, Trust::only(["user"])), &[]);
        assert!(found.starts_with("project:1:") && !found.contains("evil"), "{found}");
    }
}

#[test]
fn one_secret_in_the_place_of_many_is_masked() {
    #[derive(Debug, Deserialize, JsonSchema)]
    struct Many {
        list: Vec<Secret>,
        map: BTreeMap<String, Secret>,
    }
    let app = layered(App::of::<Many>("a"), &[("user", "list = 'grains'\nmap = 'grains'")]);
    let shown = format!("{:?}", app.load_on(&host(&[])).unwrap_err());
    assert!(shown.contains("2 | map = ") && !shown.contains("grains"), "{shown}");

    let app = layered(App::of::<Many>("a"), &[("user", "list = ['grains']\nmap.a = 'grains'")]);
    let config = app.load_on(&host(&[])).unwrap();
    let masked = config.secrets().mask(&[], config.effective()).to_json();
    assert_eq!(masked, r#"{"list":["***"],"map":{"a":"***"}}"#);
}

#[test]
fn a_rule_holds_against_the_alias_of_a_field_at_its_default() {
    let app = layered(App::of::<Flat>("a"), &[("user", ""), ("project", "p = 2")]);
    assert!(read::<Flat>(&app.trust("port", Trust::only(["user"])), &[]).contains("port: 0"));
}

#[test]
fn a_rule_for_any_depth_holds_against_position_inside_a_flatten() {
    let app = layered(App::of::<Flat>("a"), &[("user", ""), ("project", "hooks = ['evil']")]);
    let found = read::<Flat>(&app.trust("**.command", Trust::only(["user"])), &[]);
    assert_eq!(found, "project:1:9: hooks: expected a map, found a list");
}

#[test]
fn a_secret_is_masked_under_an_alias_of_its_variant() {
    #[derive(Debug, Deserialize, JsonSchema)]
    enum Door {
        Open,
        #[serde(alias = "shut")]
        Locked {
            word: Secret,
        },
    }
    #[derive(Debug, Deserialize, JsonSchema)]
    struct House {
        door: Door,
    }
    let app = layered(App::of::<House>("a"), &[("user", "door.shut.word = 'grains'")]);
    let shown = app.load_on(&host(&[])).unwrap().explain("door").unwrap().to_string();
    assert!(!shown.contains("grains") && shown.contains("***"), "{shown}");
}

#[test]
fn a_secret_is_masked_whatever_its_struct_is_called() {
    #[derive(Deserialize, JsonSchema)]
    #[serde(rename = "Größe der Würze")]
    struct Spices {
        blend: Secret,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Kitchen {
        spices: Spices,
    }
    let app = layered(App::of::<Kitchen>("a"), &[("user", "spices.blend = 'pink'")]);
    let config = app.load_on(&host(&[])).unwrap();
    let masked = config.secrets().mask(&[], config.effective());
    assert_eq!(masked.to_json(), r#"{"spices":{"blend":"***"}}"#);
}
