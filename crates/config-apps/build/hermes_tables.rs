//! Hermes's defaults, bridges and lists of names.

use std::fmt::Write;

use serde_json::{Value, json};

/// The trees of the releases. Their nodes hold no pointer, so the loader has nothing to relocate.
pub(crate) fn defaults(data: &Value) -> String {
    let mut specified = data["defaults"]["23"].clone();
    let plain_task = specified["auxiliary"]["mcp"].clone();
    for task in names(&data["specification_auxiliary_tasks"]) {
        let tasks = specified["auxiliary"].as_object_mut().expect("auxiliary is a map");
        tasks.entry(task).or_insert_with(|| plain_task.clone());
    }
    lay_over(&mut specified, &data["specification_defaults"]);
    tree("SPECIFICATION", &specified)
        + &tree("V0_13", &data["defaults"]["23"])
        + &tree("V0_19", &data["defaults"]["33"])
}

fn lay_over(lower: &mut Value, higher: &Value) {
    match higher.as_object() {
        Some(entries) => entries.iter().for_each(|(name, value)| lay_over(&mut lower[name], value)),
        None => *lower = higher.clone(),
    }
}

fn tree(name: &str, root: &Value) -> String {
    let (mut words, mut nodes) = (String::new(), String::new());
    flatten("", root, &mut words, &mut nodes);
    format!("static {name}: Tree = Tree {{ words: {words:?}, nodes: &[\n{nodes}] }};\n")
}

fn flatten(name: &str, value: &Value, words: &mut String, nodes: &mut String) {
    words.push_str(name);
    let node = match value {
        Value::Null => "Null".to_owned(),
        Value::Bool(flag) => format!("Bool({flag})"),
        Value::Number(number) if number.is_f64() => format!("Float({number})"),
        Value::Number(number) => format!("Integer({number})"),
        Value::String(text) => {
            words.push_str(text);
            format!("Text({})", text.len())
        }
        Value::Array(items) => format!("List({})", items.len()),
        Value::Object(entries) => format!("Map({})", entries.len()),
    };
    writeln!(nodes, "({}, Node::{node}),", name.len()).expect("a String grows");
    for item in value.as_array().into_iter().flatten() {
        flatten("", item, words, nodes);
    }
    for (name, value) in value.as_object().into_iter().flatten() {
        flatten(name, value, words, nodes);
    }
}

/// The keys that Hermes ties to variables of other names.
pub(crate) fn bridges(data: &Value) -> String {
    let mut code = "static BRIDGES: &[Bridge] = &[\n".to_owned();
    for bridge in data["bridges"].as_array().expect("bridges is a list") {
        let wins = match bridge["wins"].as_str() {
            Some("variable") => "Variable",
            Some("file") => "File",
            Some("file-section") => "FileSection",
            Some("config") => "Config",
            other => panic!("unknown winner {other:?}"),
        };
        writeln!(
            code,
            "Bridge {{ key: {}, variable: {}, wins: Winner::{wins}, places: {:?}, versions: &{}, mirrored: &{} }},",
            bridge["key"],
            bridge["variable"],
            names(&bridge["where"]).join(", "),
            bridge["versions"],
            bridge.get("mirrored_by_set").unwrap_or(&json!([])),
        )
        .expect("a String grows");
    }
    code + "];\n"
}

/// The lists that masking, `set` and migration go by.
pub(crate) fn lists(data: &Value) -> String {
    let mut code = String::new();
    for (name, list) in [
        ("SECRET_KEYS", &data["secret_config_keys"]),
        ("DOTENV_NAMES", &data["set_goes_to_dotenv"]["names"]),
        ("DOTENV_PREFIXES", &data["set_goes_to_dotenv"]["prefixes"]),
        ("DOTENV_SUFFIXES", &data["set_goes_to_dotenv"]["suffixes"]),
        ("LOCAL_STT_MODELS", &data["stt_local_models"]),
    ] {
        writeln!(code, "pub(crate) static {name}: &[&str] = &{list};").expect("a String grows");
    }
    code += "pub(crate) static VARIABLES_BY_VERSION: &[(u32, &[&str])] = &[";
    for (version, list) in data["env_vars_by_version"].as_object().expect("it is a map") {
        write!(code, "({version}, &{list}),").expect("a String grows");
    }
    code + "];\n"
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().expect("it is a list").iter().filter_map(Value::as_str).collect()
}
