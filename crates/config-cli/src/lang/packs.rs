//! Holds every pack against the messages in the code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use config_apps::hermes::Variable;
use serde_yaml::Value;

use super::language::LANGUAGES;

type Messages = BTreeMap<String, String>;

const UPDATE: &str = "UPDATE_EXPECT=1 cargo test --workspace --all-features --lib packs";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn packs_have_every_key_and_placeholder() {
    let english = messages();
    let mut faults = Vec::new();
    for (names, text) in &LANGUAGES[1..] {
        let file = format!("locales/{}.yaml", &names[..2]);
        let pack = serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{file}: {error}"));
        faults.extend(compare(&english, &flatten(&pack)).iter().map(|f| format!("{file}: {f}")));
    }
    assert!(
        faults.is_empty(),
        "\n{}\n\nThe packs are in crates/config-cli. A dot in an id is one level of nesting. \
         Translate the English, keep each {{placeholder}}, and then run `{UPDATE}`.\n",
        faults.join("\n")
    );
}

#[test]
fn packs_have_a_current_english_reference() {
    let mut pack = Value::Null;
    for (key, english) in messages() {
        let slot = key.split('.').fold(&mut pack, |node, name| {
            assert!(!node.is_string(), "{key} lies below another message's key");
            &mut node[name]
        });
        *slot = english.into();
    }
    let header = "# Generated from the messages in the code: do not edit.\n";
    let text = header.to_owned() + &serde_yaml::to_string(&pack).unwrap();
    let file = Path::new(ROOT).join("locales/en.yaml");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&file, &text).unwrap();
    }
    let stored = flatten(&serde_yaml::from_str(&fs::read_to_string(file).unwrap()).unwrap());
    let current = flatten(&pack);
    let keys = stored.keys().chain(current.keys());
    let stale = BTreeSet::from_iter(keys.filter(|key| stored.get(*key) != current.get(*key)));
    assert!(
        stale.is_empty(),
        "the English of {stale:?} changed: bring the translations in line, then run `{UPDATE}`"
    );
}

#[test]
fn each_kind_of_fault_is_named() {
    let pack = |text| flatten(&serde_yaml::from_str(text).unwrap());
    let faults = compare(&pack("a: {b: '{x} y', c: z}"), &pack("a: {b: '{y}', d: z}"));
    let wanted = [
        "a.b lacks the placeholder {x}",
        "a.b has the unknown placeholder {y}",
        "a.c is missing: under `a:`, add a translation of `c: \"z\"`",
        "a.d is no message's id: remove it, or rename it",
    ];
    assert_eq!(faults, wanted);
}

fn compare(english: &Messages, pack: &Messages) -> Vec<String> {
    let mut faults = Vec::new();
    for (key, source) in english {
        let Some(translation) = pack.get(key).filter(|text| !text.trim().is_empty()) else {
            let (group, name) = key.rsplit_once('.').expect("an id is `group.name`");
            faults.push(format!(
                "{key} is missing: under `{group}:`, add a translation of `{name}: {source:?}`"
            ));
            continue;
        };
        let (wanted, found) = (placeholders(source), placeholders(translation));
        faults.extend(
            (&wanted - &found).iter().map(|p| format!("{key} lacks the placeholder {{{p}}}")),
        );
        faults.extend(
            (&found - &wanted).iter().map(|p| format!("{key} has the unknown placeholder {{{p}}}")),
        );
    }
    let unused = pack.keys().filter(|key| !english.contains_key(*key));
    faults.extend(unused.map(|key| format!("{key} is no message's id: remove it, or rename it")));
    faults
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    let is_name = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.split('{')
        .skip(1)
        .filter_map(|piece| Some(piece.split_once('}')?.0))
        .filter(is_name)
        .collect()
}

fn flatten(pack: &Value) -> Messages {
    let mut messages = Messages::new();
    for (name, value) in pack.as_mapping().into_iter().flatten() {
        let name = name.as_str().expect("keys are text");
        messages.extend(value.as_str().map(|text| (name.to_owned(), text.to_owned())));
        messages
            .extend(flatten(value).into_iter().map(|(key, text)| (format!("{name}.{key}"), text)));
    }
    messages
}

/// The English of every `msg!`, `flaw!` and `t!` in the crates, and of the roles of Hermes's variables.
fn messages() -> Messages {
    let roles = Variable::all().iter().map(Variable::purpose);
    let mut messages: Messages =
        roles.map(|purpose| (format!("roles.{}", purpose.role), purpose.sentence.into())).collect();
    let crates = fs::read_dir(Path::new(ROOT).join("..")).unwrap();
    for source in crates.flat_map(|entry| sources(entry.unwrap().path().join("src"))) {
        let lines =
            source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().map(str::trim_start);
        let code = Vec::from_iter(lines.filter(|line| !line.starts_with("//"))).join("\n");
        let mut take = |rest: &mut &str, endings: &[&str]| {
            let id = literal(rest);
            for ending in endings {
                let english = literal(rest);
                let known = messages.entry(format!("{id}{ending}")).or_insert(english.clone());
                assert_eq!(
                    *known, english,
                    "{id}{ending} has two English texts: give one another id"
                );
            }
        };
        for (at, _) in code.match_indices("!(") {
            let name = code[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
            let mut rest = code[at + 2..].trim_start();
            match name.filter(|_| rest.starts_with('"')) {
                Some("msg" | "t") => take(&mut rest, &[""]),
                Some("flaw") => take(&mut rest, &["", "_help"]),
                _ => {}
            }
        }
        for table in code.split("declare_flaws! {\n").skip(1) {
            for mut row in table.lines().take_while(|line| *line != "}") {
                take(&mut row, &["", "_help"]);
            }
        }
    }
    messages
}

/// The text of every Rust file below a folder.
fn sources(folder: PathBuf) -> Vec<String> {
    let (mut pending, mut sources) = (vec![folder], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.push(fs::read_to_string(path).unwrap());
        }
    }
    sources
}

/// Takes the next string literal from `code`.
fn literal(code: &mut &str) -> String {
    let mut characters = code.split_once('"').expect("a literal follows").1.chars();
    let mut text = String::new();
    loop {
        match characters.next().expect("the literal ends") {
            '"' => break,
            '\\' => match characters.next() {
                Some('\n') => {}
                Some('n') => text.push('\n'),
                escaped => text.extend(escaped),
            },
            plain => text.push(plain),
        }
    }
    *code = characters.as_str();
    text
}
