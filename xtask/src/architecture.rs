//! What each crate may know: dependencies point one way, and the engine names no tool.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::Result;
use crate::shell::{self, cargo};

/// Each crate of the product, and the others that it may depend on, even in its tests.
pub(crate) const CRATES: &[(&str, &[&str])] = &[
    ("config-core", &[]),
    ("config-sources", &["config-core"]),
    ("config-policy", &["config-core", "config-sources"]),
    ("config-watch", &["config-core", "config-sources"]),
    ("config-tool", &["config-core", "config-sources", "config-policy", "config-watch"]),
    ("config-apps", ENGINE),
    (
        "config-cli",
        &[
            "config-core",
            "config-sources",
            "config-policy",
            "config-watch",
            "config-tool",
            "config-apps",
        ],
    ),
];

const ENGINE: &[&str] =
    &["config-core", "config-sources", "config-policy", "config-watch", "config-tool"];
const TOOLS: &[&str] = &["anthropic", "claude", "flowcast", "hermes"];

pub(crate) fn check() -> Result {
    let metadata = shell::read(&mut cargo("metadata --no-deps --format-version 1"))?;
    let mut faults = wrong_dependencies(&serde_json::from_str(&metadata)?);
    for name in ENGINE {
        find_tool_names(&Path::new("crates").join(name), &mut faults)?;
    }
    if faults.is_empty() {
        return Ok(());
    }
    Err(format!("a crate knows more than it may\n  {}", faults.join("\n  ")).into())
}

fn wrong_dependencies(metadata: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        // `publish = false`: tests and tooling may depend on anything.
        if package["publish"].as_array().is_some_and(Vec::is_empty) {
            continue;
        }
        let name = package["name"].as_str().unwrap_or_default();
        let Some((_, allowed)) = CRATES.iter().find(|(known, _)| *known == name) else {
            faults.push(format!("{name} has no row in {}", file!()));
            continue;
        };
        for dependency in package["dependencies"].as_array().into_iter().flatten() {
            let used = dependency["name"].as_str().unwrap_or_default();
            if dependency["path"].is_string() && used != name && !allowed.contains(&used) {
                faults.push(format!("{name} depends on {used}"));
            }
        }
    }
    faults
}

/// Searches the names and contents of everything at or below `path`, given from the root.
fn find_tool_names(path: &Path, faults: &mut Vec<String>) -> Result {
    if let Some(tool) = path.file_name().and_then(|name| tool_in(&name.to_string_lossy())) {
        faults.push(format!("{} is named after {tool}", path.display()));
    }
    let full = shell::root().join(path);
    if full.is_dir() {
        for entry in fs::read_dir(full)? {
            find_tool_names(&path.join(entry?.file_name()), faults)?;
        }
    } else {
        for (line, number) in String::from_utf8_lossy(&fs::read(full)?).lines().zip(1..) {
            if let Some(tool) = tool_in(line) {
                faults.push(format!("{}:{number} names {tool}", path.display()));
            }
        }
    }
    Ok(())
}

fn tool_in(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    TOOLS.iter().copied().find(|tool| text.contains(tool))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_sideways_dependency_and_an_unlisted_crate_are_faults() {
        let metadata = json!({"packages": [
            {"name": "config-watch", "dependencies": [
                {"name": "config-core", "path": "crates/config-core"},
                {"name": "config-policy", "path": "crates/config-policy"},
                {"name": "notify"},
            ]},
            {"name": "config-new"},
            {"name": "xtask", "publish": []},
        ]});
        let unlisted = format!("config-new has no row in {}", file!());
        assert_eq!(
            wrong_dependencies(&metadata),
            ["config-watch depends on config-policy", &unlisted]
        );
    }

    #[test]
    fn a_tool_is_found_in_any_letter_case() {
        assert_eq!(tool_in("let home = var(\"HERMES_HOME\");"), Some("hermes"));
        assert_eq!(tool_in("let home = var(\"ACME_HOME\");"), None);
    }
}
