//! What each kind of schema says of a key, and who asks.

use config_sources::schema::{JsonSchema, Schema};
use config_sources::tree::Type;
use config_sources::{App, Env, Field, Host, Inline, Json, KeyPath, Shape, Unknown, map};

fn json_schema() -> JsonSchema {
    let text = r##"{"$ref": "#/$defs/node", "$defs": {"node": {"type": "object", "properties": {
        "maxDepth": {"type": ["integer", "null"]},
        "label": {"type": "string"},
        "pepper": {"writeOnly": true},
        "mode": {"oneOf": [{"const": "fast"}, {"enum": ["safe"]}]},
        "children": {"type": "array", "items": {"allOf": [{"$ref": "#"}, {"$ref": "#"}]}}
    }}}}"##;
    JsonSchema::new(Json::new().value(text).unwrap())
}

#[test]
fn a_json_schema_is_followed_through_references_to_itself() {
    let schema = json_schema();
    let describe = |key: &str| schema.describe(&key.parse::<KeyPath>().unwrap(), None);
    assert_eq!(
        describe("children[0].children[3].maxDepth").unwrap().only_type(),
        Some(Type::Number)
    );
    assert_eq!(describe("mode").unwrap().choices, ["fast", "safe"]);
    assert!(describe("children[0].other").is_none());
}

#[test]
fn variables_edits_and_masks_all_ask_the_schema() {
    let app = App::new("acme")
        .schema(json_schema())
        .layer("user", Inline::json(r#"{"children": [{"pepper": "pink"}]}"#))
        .layer("env", Env::prefixed("ACME_"));
    let snapshot = app.load_on(&Host::rooted("/nowhere").with_var("ACME_MAX_DEPTH", "3")).unwrap();
    assert_eq!(
        snapshot.secrets().mask(&[], snapshot.effective()).to_json(),
        r#"{"children":[{"pepper":"***"}],"maxDepth":"3"}"#
    );
    assert_eq!(app.typed(&KeyPath::dotted("label"), "12"), "12".into());
    assert_eq!(app.typed(&KeyPath::dotted("maxDepth"), "012"), 12.into());
}

#[test]
fn a_field_has_a_description_and_a_default() {
    static SHAPE: Shape = Shape::object(
        &[Field::optional("port", &Shape::number()).described("Where").defaults_to(|| 80.into())],
        Unknown::Keep(&Shape::any()),
    );
    let app = App::new("acme").schema(&SHAPE);
    let port = app.schemas().describe(&KeyPath::dotted("port"), None).unwrap();
    assert_eq!((port.description, port.default), (Some("Where"), Some(80.into())));
    assert_eq!(
        app.schemas().json_schema().unwrap().find("properties.port"),
        Some(&map! { "type" => "number", "description" => "Where", "default" => 80 })
    );
}

#[test]
fn a_name_that_may_match_a_pattern_has_no_known_type_and_may_be_secret() {
    let text = r#"{"patternProperties": {"^p": {"writeOnly": true}}, "additionalProperties": {"type": "integer"},
        "properties": {"pair": {"prefixItems": [{"type": "string"}], "items": {"type": "integer"}}}}"#;
    let schema = JsonSchema::new(Json::new().value(text).unwrap());
    let type_of = |key: &str| schema.describe(&key.parse::<KeyPath>().unwrap(), None)?.only_type();
    assert_eq!(
        ["pin", "pair[0]", "pair[1]"].map(type_of),
        [None, Some(Type::Text), Some(Type::Number)]
    );
    assert!(
        schema.is_secret(&KeyPath::dotted("pin")) && !schema.is_secret(&KeyPath::dotted("pair"))
    );
}

#[test]
fn null_in_a_variable_clears_a_list_that_may_be_null() {
    let schema =
        Json::new().value(r#"{"properties": {"tags": {"type": ["array", "null"]}}}"#).unwrap();
    let app = App::new("acme").schema(JsonSchema::new(schema)).layer("env", Env::prefixed("ACME_"));
    let snapshot = app.load_on(&Host::rooted("/nowhere").with_var("ACME_TAGS", "null")).unwrap();
    assert_eq!(snapshot.effective().to_json(), r#"{"tags":null}"#);
}

#[test]
fn a_reference_is_read_as_a_url() {
    let text = r##"{"type": "object", "properties": {
        "a": {"$ref": "#/$defs/List%3CT%3E"}, "b": {"$ref": "#/$defs/5%"}, "c": {"$ref": "#anchor"}
    }, "$defs": {"List<T>": {"type": "array"}, "5%": {"type": "number"}}}"##;
    let schema = JsonSchema::new(Json::new().value(text).unwrap());
    let types = ["a", "b", "c"].map(|key| schema.type_of(&KeyPath::dotted(key)));
    assert_eq!(types, [Some(Type::List), Some(Type::Number), None]);
}
