//! The example service, whose struct is its whole declaration.

use std::io::Read;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use expect_test::expect;
use serde_json::json;

use crate::sandbox::{Output, Sandbox};
use crate::watch::Watching;

const SOURCE: &str = include_str!("../../../examples/service/src/main.rs");
const USER: &str = "home/.config/hello/config.toml";
const SYSTEM: &str = "etc/hello/config.toml";

#[track_caller]
fn config(sandbox: &Sandbox, words: &str) -> Output {
    sandbox.run(&Vec::from_iter(["hello", "config"].into_iter().chain(words.split(' '))))
}

/// Connects until the service gives this reply.
#[track_caller]
fn hears(address: &str, expected: &str) {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let mut reply = String::new();
        TcpStream::connect(address).unwrap().read_to_string(&mut reply).unwrap();
        if reply == expected {
            return;
        }
        assert!(Instant::now() < deadline, "the reply is still {reply:?}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn it_follows_edits_keeps_its_pin_and_outlives_a_bad_save() {
    let mut sandbox = Sandbox::new();
    sandbox.env("HELLO_SERVER_LISTEN", "127.0.0.1:0").env("HELLO_SERVER_NOTICE", "mine");
    sandbox.write(SYSTEM, "server.notice = 'Monitored'\n");
    let service = Watching::start(&sandbox, &["hello", "serve"]);
    let address = service.ready.strip_prefix("listening on ").unwrap();
    hears(address, "Monitored\nHello\n");

    config(&sandbox, "set greeting Howdy").exits(0);
    hears(address, "Monitored\nHowdy\n");
    config(&sandbox, "set server.listen nowhere").exits(3);

    service.put(USER, "greeting = 7\n").put(SYSTEM, "server.notice = 'Recorded'\n");
    hears(address, "Recorded\nHowdy\n");
}

#[test]
fn a_start_on_bad_settings_shows_every_fault() {
    let mut sandbox = Sandbox::new();
    sandbox.env("HELLO_SERVER_LISTEN", "x").write(USER, "greeting = ''\n");
    sandbox.run(&["hello", "serve"]).check(expect![[r#"
        --- stderr
        Error: {root}/home/.config/hello/config.toml:1:12: greeting: expected text of 1 to 200 characters [invalid-value]
          1 | greeting = ''
            |            ^
        help: correct the value, or remove it

        $HELLO_SERVER_LISTEN: server.listen: invalid socket address syntax [wrong-type]
        --- exit 1
    "#]]);
    let report = config(&sandbox, "check --json").exits(1).json();
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 2, "{report}");
}

#[test]
fn a_template_of_any_format_changes_nothing_and_works_once_uncommented() {
    let uncommented = regex::Regex::new(r"(?m)^(#|//)(\S|  )").unwrap();
    let files =
        [("toml", "hello.toml"), ("yaml", "hello.yaml"), ("json", "hello.jsonc"), ("env", ".env")];
    for (format, file) in files {
        let (sandbox, file) = (Sandbox::new(), format!("project/{file}"));
        let template = config(&sandbox, &format!("template --format {format}")).exits(0).stdout;
        for (text, candidates) in
            [(template.clone(), 1), (uncommented.replace_all(&template, "$2").into(), 2)]
        {
            sandbox.write(&file, &text);
            config(&sandbox, "check --deny warnings").exits(0);
            let explained = config(&sandbox, "explain server.listen --json --reveal").json();
            assert_eq!(explained["value"], "127.0.0.1:8080", "{text}");
            assert_eq!(explained["candidates"].as_array().unwrap().len(), candidates, "{text}");
        }
    }
}

#[test]
fn the_schema_and_the_variables_have_descriptions_and_defaults() {
    let sandbox = Sandbox::new();
    let greeting = &config(&sandbox, "schema").json()["properties"]["greeting"];
    let variable = &config(&sandbox, "variables --json").json()["variables"][2];
    for known in [greeting, variable] {
        assert_eq!(
            (&known["description"], &known["default"]),
            (&json!("What each visitor is told."), &json!("Hello"))
        );
    }
    assert_eq!(variable["name"], "HELLO_GREETING");
}

#[test]
fn it_is_short_and_the_tutorial_has_all_of_it() {
    let (settings, service) = SOURCE.split_once("// The service.\n").unwrap();
    assert!(service.lines().filter(|line| !line.is_empty()).count() <= 25);
    let tutorial = include_str!("../../../docs/own-app/tutorial.md");
    assert!(
        tutorial.contains(service)
            && tutorial.contains(settings.split_once("\n\n").unwrap().1.trim())
    );
}
