use config_sources::{App, Error, ErrorKind, Host, Inline, Overrides, Snapshot};

fn load(overrides: Overrides) -> Result<Snapshot, Error> {
    App::new("acme")
        .layer("file", Inline::json(r#"{"server": {"port": 80, "tls": true}, "tags": ["a"]}"#))
        .layer("flags", overrides)
        .load_on(&Host::rooted("/nowhere"))
}

#[test]
fn pairs_keep_their_keys_and_the_last_one_wins() {
    let pairs = ["server.port=1", "server.port=2", r#"Env."A=b.c"=x=y"#, "tags=b,c", "pin=007"];
    let config = load(Overrides::new().pairs(pairs)).unwrap();
    assert_eq!(
        config.effective().to_json(),
        r#"{"server":{"port":"2","tls":true},"tags":["b","c"],"Env":{"A=b.c":"x=y"},"pin":"007"}"#
    );
    assert_eq!(config.get::<u16>("server.port").unwrap(), 2);
}

#[test]
fn only_a_flag_that_was_typed_overrides() {
    let flags = Overrides::new().flag("--port", "server.port", Some(81_u16));
    let config = load(flags.flag("--tls", "server.tls", None::<bool>)).unwrap();
    assert!(config.get::<bool>("server.tls").unwrap());
    assert_eq!(
        config.explain("server.port").unwrap().to_string(),
        "server.port = 81\n  won       81  flags  --port\n  shadowed  80  file   <file>:1:21  (flags overrides it)"
    );
}

#[test]
fn a_malformed_pair_is_a_usage_error_that_quotes_no_value() {
    for pair in ["hunter2", "=hunter2", "a..b=hunter2", "tags.x=hunter2", "server=hunter2"] {
        let error = load(Overrides::new().pairs([pair])).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Usage, "bad-override"), "{pair}");
        assert!(!format!("{error:?}").contains("hunter2"));
    }
}
