//! What each crate may know: dependencies point one way, the library brings few of them, general
//! code names no app, and a folder can be taken in at a glance.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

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
    ("config-cli", ENGINE),
    (
        "strata-config",
        &["config-sources", "config-policy", "config-watch", "config-tool", "config-cli"],
    ),
];

const ENGINE: &[&str] =
    &["config-core", "config-sources", "config-policy", "config-watch", "config-tool"];
const TOOLS: &[&str] = &["anthropic", "claude", "codex", "flowcast", "gemini", "hermes"];
/// What the feature `strata` alone builds. The rest of the command's source is general.
const STRATA: &[&str] = &["crates/config-cli/src/strata", "crates/config-cli/src/lang/packs.rs"];
/// It lists the families of language models, some of which share their names with apps.
const MODEL_NAMES: &str = "crates/config-core/src/secrets/shapes.rs";
const MOST_FILES: usize = 16;
/// How many crates `strata-config` may need, itself included, to read JSON, TOML and YAML.
const MOST_CRATES: usize = 35;
/// What `strata-config` brings only when it is asked to, each with the crates that are one.
const HEAVY: [(&str, &str); 4] = [
    ("a watcher", "config-watch notify inotify"),
    ("an argument parser", "config-cli clap clap_builder argh lexopt pico-args"),
    ("an HTTP client", "ureq reqwest hyper http curl"),
    ("an async runtime", "tokio smol async-std async-executor futures-executor mio"),
];

pub(crate) fn check() -> Result {
    let metadata = shell::read(&mut cargo("metadata --no-deps --format-version 1"))?;
    let mut faults = wrong_dependencies(&serde_json::from_str(&metadata)?);
    let files = [shell::files(Path::new("crates"))?, shell::files(Path::new("xtask"))?].concat();
    for path in files.iter().filter(|path| is_general(path)) {
        faults.extend(app_names(
            path,
            &String::from_utf8_lossy(&fs::read(shell::root().join(path))?),
        ));
    }
    faults.extend(crowded_folders(&files));
    let tree = |features: &str| {
        let words = "tree --locked -p strata-config --edges normal,build --prefix none";
        shell::read(&mut cargo(&format!("{words} {features}")))
    };
    faults.extend(weight(&tree("")?, &tree("--no-default-features --features json,toml,yaml")?));
    if faults.is_empty() {
        return Ok(());
    }
    Err(format!("the layout breaks its rules\n  {}", faults.join("\n  ")).into())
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
            let is_allowed = allowed.contains(&used)
                || (name, used) == ("config-cli", "config-apps") && dependency["optional"] == true;
            if dependency["path"].is_string() && used != name && !is_allowed {
                faults.push(format!("{name} depends on {used}"));
            }
        }
    }
    faults
}

/// What is too much in the output of `cargo tree`, for the default features and for the formats alone.
fn weight(default: &str, formats: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for name in BTreeSet::from_iter(default.lines().filter_map(|line| line.split(' ').next())) {
        if let Some((what, _)) = HEAVY.iter().find(|row| row.1.split(' ').any(|it| it == name)) {
            faults.push(format!("strata-config's default features bring {what}, {name}"));
        }
    }
    let count =
        BTreeSet::from_iter(formats.lines().map(|line| line.trim_end_matches(" (*)"))).len();
    if count > MOST_CRATES {
        faults.push(format!(
            "strata-config needs {count} crates for its formats, over {MOST_CRATES}"
        ));
    }
    faults
}

fn is_general(path: &Path) -> bool {
    path != Path::new(MODEL_NAMES)
        && ENGINE.iter().any(|name| path.starts_with(Path::new("crates").join(name)))
        || path.starts_with("crates/config-cli/src")
            && !STRATA.iter().any(|own| path.starts_with(own))
}

/// Where a file's path or code names an app, or their crate. A comment may say whose quirk is copied.
fn app_names(path: &Path, text: &str) -> Vec<String> {
    let name = path.display().to_string();
    let mut faults =
        Vec::from_iter(tool_in(&name).map(|tool| format!("{name} is named after {tool}")));
    for (line, number) in text.lines().zip(1..) {
        // `//` starts a comment only outside a string.
        let comment =
            line.match_indices("//").find(|(at, _)| line[..*at].matches('"').count() % 2 == 0);
        let code = comment.map_or(line, |(at, _)| &line[..at]);
        if let Some(tool) = tool_in(code).or(code.contains("config_apps").then_some("config_apps"))
        {
            faults.push(format!("{name}:{number} names {tool}"));
        }
    }
    faults
}

fn crowded_folders(files: &[PathBuf]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        *counts.entry(file.parent().unwrap_or(file)).or_default() += 1;
    }
    let crowded = counts.into_iter().filter(|(_, count)| *count > MOST_FILES);
    crowded
        .map(|(folder, count)| {
            format!("{} has {count} files; split it by subject", folder.display())
        })
        .collect()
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
    fn the_command_may_depend_on_the_apps_only_by_a_feature() {
        let faults = |optional: bool| {
            let apps = json!({"name": "config-apps", "path": "", "optional": optional});
            wrong_dependencies(
                &json!({"packages": [{"name": "config-cli", "dependencies": [apps]}]}),
            )
        };
        assert_eq!(faults(true), [""; 0]);
        assert_eq!(faults(false), ["config-cli depends on config-apps"]);
    }

    #[test]
    fn the_verbs_and_config_tool_are_general() {
        let paths =
            ["tool/src/lib.rs", "cli/src/verbs/get.rs", "cli/src/strata/mod.rs", "apps/src/lib.rs"];
        let general = paths.map(|path| is_general(Path::new(&format!("crates/config-{path}"))));
        assert_eq!(general, [true, true, false, false]);
    }

    #[test]
    fn only_a_comment_may_name_an_app() {
        let text = "/// As Claude does.\nf(\"a\"); // Hermes too\nget(\"https://claude.ai\");\nuse config_apps::Tool;";
        assert_eq!(
            app_names(Path::new("a.rs"), text),
            ["a.rs:3 names claude", "a.rs:4 names config_apps"]
        );
    }

    #[test]
    fn the_library_brings_no_runtime_and_at_most_35_crates() {
        let tree =
            |count| String::from_iter((0..count).map(|it| format!("a v{it}\na v{it} (*)\n")));
        assert_eq!(weight("serde v1\n", &tree(35)), [""; 0]);
        assert_eq!(
            weight("serde v1\ntokio v1\ntokio v1 (*)\n", &tree(36)),
            [
                "strata-config's default features bring an async runtime, tokio",
                "strata-config needs 36 crates for its formats, over 35"
            ]
        );
    }

    #[test]
    fn a_seventeenth_file_crowds_a_folder() {
        let files = Vec::from_iter((0..17).map(|number| PathBuf::from(format!("src/{number}.rs"))));
        assert_eq!(crowded_folders(&files[1..]), [""; 0]);
        assert_eq!(crowded_folders(&files), ["src has 17 files; split it by subject"]);
    }

    #[test]
    fn a_tool_is_found_in_any_letter_case() {
        assert_eq!(tool_in("let home = var(\"HERMES_HOME\");"), Some("hermes"));
        assert_eq!(tool_in("let home = var(\"ACME_HOME\");"), None);
    }
}
