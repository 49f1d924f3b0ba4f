//! The `.env` readers and editor, and the small languages: keys, patterns, `${VAR}`, overrides,
//! variables' names, permission rules, and the search for secrets in text.
#![no_main]

use config_apps::claude::PermissionRule;
use config_sources::message::printable;
use config_sources::passes::Interpolate;
use config_sources::rules::Pattern;
use config_sources::secrets::Secrets;
use config_sources::{App, Dotenv, Env, Inline, KeyPath, Overrides};
use strata_fuzz::{SEPARATOR, host, read_and_edit, show};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let host = host().with_var("A", "${B}");
    let repairing = Dotenv::line_by_line().repair(|name| name.ends_with("_KEY"));
    read_and_edit(Dotenv::new().expand(&host), input);
    read_and_edit(Dotenv::v1_2_2().expand_over(&host), input);
    read_and_edit(repairing.placeholders(&["***"]).ascii_only(&["_KEY"]), input);

    let whole = String::from_utf8_lossy(input);
    let secrets = Secrets::default();
    secrets.mask_text(&whole);
    secrets.mask_source(&whole);
    assert!(!printable(&whole).contains(char::is_control));
    let text = whole.split(char::from(SEPARATOR)).nth(1).unwrap_or(&whole);

    if let Ok(key) = text.parse::<KeyPath>() {
        let again: KeyPath = key.to_string().parse().expect("a key reads back");
        assert!(again.iter().map(|s| s.as_name()).eq(key.iter().map(|s| s.as_name())), "{key}");
        assert!(Pattern::from(&key).matches(&key));
    }
    if let Ok(pattern) = text.parse::<Pattern>() {
        pattern.covers(&KeyPath::dotted("a.b.a.b.a.b.a.b.a.b"));
    }
    for interpolate in [Interpolate::strict(), Interpolate::lenient()] {
        let _ = interpolate.text(text, |name| (name.len() % 2 == 0).then(|| "${A}$$".into()));
    }
    let rule = PermissionRule::split(text);
    let _ = (rule.tool(), rule.content(), rule.mcp_server());

    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let app = App::new("fuzz")
        .layer("defaults", Inline::json(r#"{"a": {"b_c": 1, "b": {"c": [1]}}, "Ab": "x"}"#))
        .layer("env", Env::prefixed("F_"))
        .layer("flags", Overrides::new().pairs(text.contains('=').then_some(text)));
    match app.load_on(&host.with_var(format!("F_{name}"), value)) {
        Ok(snapshot) => {
            let _ = (snapshot.get::<Vec<u8>>("a.b.c"), snapshot.extract::<serde_json::Value>());
        }
        Err(error) => show(error.diagnostic()),
    }
});
