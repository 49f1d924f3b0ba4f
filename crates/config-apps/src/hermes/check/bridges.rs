//! The variables that Hermes ties to keys under other names. They act after loading, so they do
//! not change the settings, but they can decide what the program does.

use config_sources::{Diagnostic, KeyPath, Severity, Snapshot, Value};

use crate::hermes::program::USER;
use crate::hermes::read::variables::Variables;
use crate::hermes::values::truthy;
use crate::hermes::write::typing;
use crate::hermes::{Release, codes};

include!(concat!(env!("OUT_DIR"), "/hermes_bridges.rs"));

struct Bridge {
    key: &'static str,
    variable: &'static str,
    wins: Winner,
    /// The parts of Hermes in which the tie holds.
    places: &'static str,
    versions: &'static [u32],
    /// The versions whose `set` also saves the variable.
    mirrored: &'static [u32],
}

#[derive(Clone, Copy)]
enum Winner {
    Variable,
    /// The key if the file gives it a value.
    File,
    /// As `File`, but in chat the key, even as a default, once the file has its section.
    FileSection,
    /// The key, even as a default.
    Config,
}

/// The keys at, above or below `edited` that `set` also saves to `.env`, each with its variable.
pub(crate) fn mirrors(release: Release, edited: &KeyPath) -> Vec<(KeyPath, &'static str)> {
    let mirrored =
        BRIDGES.iter().filter(|bridge| bridge.mirrored.contains(&release.config_version()));
    let mirrored = mirrored.map(|bridge| (KeyPath::dotted(bridge.key), bridge.variable));
    mirrored.filter(|(key, _)| key.overlaps(edited)).collect()
}

/// A warning for each variable that disagrees with a key at, above or below `asked`.
pub(crate) fn disagreements(
    snapshot: &Snapshot,
    variables: &Variables<'_>,
    asked: &KeyPath,
) -> Vec<Diagnostic> {
    let version = variables.release.config_version();
    let section = asked.first().map(|name| name.as_name()).unwrap_or_default();
    let mut ties: Vec<_> = BRIDGES
        .iter()
        .filter(|b| b.key.starts_with(&*section) && b.versions.contains(&version))
        .collect();
    ties.sort_by_key(|bridge| bridge.variable);
    let ties = ties.chunk_by(|a, b| a.variable == b.variable);
    ties.filter_map(|ties| disagreement(snapshot, ties, &variables.get(ties[0].variable)?, asked))
        .collect()
}

fn disagreement(
    snapshot: &Snapshot,
    ties: &[&Bridge],
    variable: &Value,
    asked: &KeyPath,
) -> Option<Diagnostic> {
    let Bridge { key, variable: name, .. } = *ties[0];
    let path = KeyPath::dotted(key);
    let text =
        variable.as_str().map(str::trim).filter(|text| !text.is_empty() && path.overlaps(asked))?;
    let short_form = || {
        snapshot
            .effective()
            .get("model")
            .filter(|model| key == "model.default" && !model.is_container())
    };
    let severity = match snapshot.effective().at(&path).or_else(short_form) {
        Some(value) if agrees(text, value) => return None,
        Some(_) => Severity::Warning,
        None if path == *asked => Severity::Note,
        None => return None,
    };

    let file = snapshot
        .layers()
        .iter()
        .find(|layer| layer.name() == USER)
        .and_then(|layer| layer.contribution());
    let in_file = file.and_then(|file| file.at(&path)).is_some_and(|value| {
        if key.starts_with("auxiliary.") {
            truthy(value) && value.as_str() != Some("auto")
        } else {
            !value.is_null()
        }
    });
    let has_section = file.is_some_and(|file| file.at(&path[..1]).is_some());
    let (mut for_variable, mut for_key) = (Vec::new(), Vec::new());
    for tie in ties {
        for place in tie.places.split(", ").filter(|place| !place.is_empty()) {
            let key_wins = match tie.wins {
                Winner::Variable => false,
                Winner::Config => true,
                Winner::FileSection if place == "chat" => has_section && severity != Severity::Note,
                Winner::File | Winner::FileSection => in_file,
            };
            if key_wins { &mut for_key } else { &mut for_variable }.push(place.replace('-', " "));
        }
    }
    let verdicts = [("the variable", for_variable), ("the setting", for_key)].into_iter();
    let verdicts = verdicts.filter(|(_, places)| !places.is_empty());
    let verdicts: Vec<_> = verdicts
        .map(|(who, places)| format!("{who} counts in {}; ", places.join(" and ")))
        .collect();

    let shown = crate::hermes::values::brief(snapshot, &path, variable);
    let place = snapshot.locate(variable.origin()).map_or("the environment", |_| ".env");
    let message = format!("Hermes also reads this from {name}, which is {shown} in {place}");
    let advice = if severity == Severity::Note {
        "set the key to keep it in config.yaml"
    } else {
        "make the two agree, or remove one"
    };
    let diagnostic = Diagnostic::new(severity, codes::BRIDGE_DISAGREES, message)
        .with_help(verdicts.concat() + advice);
    Some(snapshot.place(diagnostic.with_path(path).at(variable.origin())))
}

fn agrees(text: &str, value: &Value) -> bool {
    let typed = typing::guess(text);
    value.as_str().is_some_and(|own| own.trim() == text)
        || typed == *value
        || typed
            .as_f64()
            .is_some_and(|number| Some(number) == value.as_f64().or(value.as_bool().map(f64::from)))
        || value.as_list().is_some_and(|items| {
            items.iter().map(Value::as_str).eq(text.split([',', ':']).map(|item| Some(item.trim())))
        })
}
