//! Turns the apps' data files into constant tables, so that nothing is parsed at start-up.

mod claude_releases;
mod claude_shapes;
mod claude_tables;
mod hermes_tables;
mod hermes_variables;

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=data");
    if env::var_os("CARGO_FEATURE_CLAUDE").is_some() {
        let (keys, trust) = (read("claude-keys.json"), read("claude-trust.json"));
        let (shapes, tables) = claude_releases::generate(keys, trust, &read("claude-changes.json"));
        write("claude_shapes.rs", &shapes);
        write("claude_tables.rs", &tables);
    }
    if env::var_os("CARGO_FEATURE_HERMES").is_some() {
        let data = read("hermes.json");
        write("hermes_defaults.rs", &hermes_tables::defaults(&data));
        write("hermes_bridges.rs", &hermes_tables::bridges(&data));
        write("hermes_variables.rs", &hermes_variables::generate(&data));
        write("hermes_lists.rs", &hermes_tables::lists(&data));
    }
}

fn read(name: &str) -> serde_json::Value {
    let text = fs::read_to_string(Path::new("data").join(name)).expect("the data file is shipped");
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("data/{name}: {error}"))
}

fn write(name: &str, code: &str) {
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(name), code).expect("OUT_DIR is writable");
}
