//! Hermes's registry of variables.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::Value;

/// Tables as text, which the loader has nothing to relocate in and nothing reads until it is needed.
pub(crate) fn generate(data: &Value) -> String {
    let mut known: BTreeSet<_> = words(&data["other_known_env_vars"]).into_iter().collect();
    let mut rows = String::new();
    for variable in data["optional_env_vars"].as_array().expect("it is a list") {
        let text = |field: &str| variable[field].as_str().unwrap_or_default();
        known.insert(text("name"));
        writeln!(
            rows,
            "{}\t{}\t{}\t{}\t{}\t{}\t{}",
            text("name"),
            text("category"),
            variable["secret"],
            variable["advanced"],
            variable["versions"],
            words(&variable["tools"]).join(" "),
            text("url"),
        )
        .expect("a String grows");
    }
    let spaced = |names: Vec<&str>| names.join(" ");
    format!(
        "const ROWS: &str = {rows:?};\nconst KNOWN: &str = {:?};\nconst PROTECTED: &str = {:?};\n",
        spaced(known.into_iter().collect()),
        spaced(words(&data["protected_env_vars"])),
    )
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().expect("it is a list").iter().filter_map(Value::as_str).collect()
}
