use config_sources::{App, Env, FromFigment, Host, Inline};
use figment::providers::Serialized;
use figment::value::{Dict, Map};
use figment::{Figment, Metadata, Profile, Provider};
use serde_json::json;

struct Named(&'static str, Option<serde_json::Value>);

impl Provider for Named {
    fn metadata(&self) -> Metadata {
        Metadata::named(self.0)
    }

    fn data(&self) -> Result<Map<Profile, Dict>, figment::Error> {
        Serialized::defaults(self.1.as_ref().ok_or("bad line: hunter2")?).data()
    }
}

#[test]
fn a_provider_is_a_source_in_its_profile_and_each_value_names_its_provider() {
    let old = FromFigment::new(|| {
        Figment::from(Named("first", Some(json!({"a": {"x": 1, "y": [1]}, "b": 1}))))
            .merge(Named("second", Some(json!({"a": {"x": 2}}))))
            .merge(Serialized::from(json!({"b": 3}), "prod"))
            .merge(("c", f64::INFINITY))
            .select("prod")
    });
    let config = App::new("acme").layer("old", old).load_on(&Host::rooted("/nowhere")).unwrap();
    assert_eq!(config.effective().to_json(), r#"{"a":{"x":2,"y":[1]},"b":3,"c":".inf"}"#);
    let place = |key| config.locate(config.value(key).unwrap().origin()).unwrap().to_string();
    assert_eq!([place("a.x"), place("a.y[0]")], ["second", "first"]);
}

#[test]
fn a_failing_provider_is_named_and_not_quoted() {
    let app = App::new("acme").layer("old", FromFigment::new(|| Named("vault", None)));
    let error = app.load_on(&Host::rooted("/nowhere")).unwrap_err();
    assert_eq!(error.code(), "provider-failed");
    assert_eq!(error.to_string(), "vault: figment could not read this");
}

#[test]
fn a_snapshot_is_a_provider_whose_errors_have_lines() {
    let host = Host::rooted("/nowhere")
        .with_var("APP_PORT", "81")
        .with_var("APP_CODE", "007")
        .with_var("APP_PASSWORD", "1234");
    let app = App::new("acme").layer("file", Inline::json("{\n\"name\": true}"));
    let figment = Figment::from(app.layer("env", Env::prefixed("APP_")).load_on(&host).unwrap());
    assert_eq!(
        figment.extract::<serde_json::Value>().unwrap(),
        json!({"name": true, "port": 81, "code": "007", "password": "1234"})
    );
    let error = figment.extract_inner::<String>("name").unwrap_err().to_string();
    assert!(error.contains("name at <file>:2:9"), "{error}");
}
