//! The expectations of every app: about a key's obeyed value, and about a layer.

use std::cell::RefCell;
use std::collections::HashMap;

use config_sources::explain::Status;
use config_sources::message::Message;
use config_sources::schema::Schema;
use config_sources::secrets::MASK;
use config_sources::tree::Location;
use config_sources::{Error, KeyPath, Layer, Severity, Snapshot, Value};

use super::{Expectation, Kind, Verdict};
use crate::Tool;

pub(super) fn common<'a>(tool: &'a dyn Tool, snapshot: &'a Snapshot) -> Vec<Kind<'a>> {
    let seen = RefCell::default();
    vec![
        Kind::new(&["key", "value", "contains", "unset"], move |it| {
            key(it, tool, snapshot, &mut seen.borrow_mut())
        }),
        Kind::new(&["layer", "tier", "in_force"], |it| layer(it, tool, snapshot)),
    ]
}

/// A verdict quotes at most this many characters of the value that it found.
const MOST_QUOTED: usize = 2000;

/// What is worked out once for a key, since many expectations may be about one long list.
struct Seen<'a> {
    /// Its value, masked.
    shown: Option<Value>,
    /// The start of that, in words.
    found: String,
    /// The first position of each text in its list.
    texts: HashMap<&'a str, usize>,
}

impl<'a> Seen<'a> {
    fn of(actual: Option<&'a Value>, shown: Option<Value>) -> Self {
        let mut found = shown.as_ref().map_or_else(|| "it is not set".to_owned(), Value::to_json);
        if let Some((end, _)) = found.char_indices().nth(MOST_QUOTED) {
            found.replace_range(end.., "…");
        }
        let items = actual.map(Value::items).unwrap_or_default().iter().enumerate();
        let texts = items.rev().filter_map(|(at, item)| Some((item.as_str()?, at))).collect();
        Self { shown, found, texts }
    }
}

fn key<'a>(
    it: &Expectation<'_>,
    tool: &dyn Tool,
    snapshot: &'a Snapshot,
    seen: &mut HashMap<KeyPath, Seen<'a>>,
) -> Result<Verdict, Error> {
    let key = it.text("key")?.and_then(|text| text.parse::<KeyPath>().ok());
    let wrong = || it.mistake("key", "this is not a key", "write it like server.port");
    let key = snapshot.rules().canonical(&key.filter(|key| !key.is_empty()).ok_or_else(wrong)?);
    let actual = snapshot.obeyed().at(&key).filter(|value| !value.is_null());
    let Seen { shown, found, texts } = &*seen.entry(key.clone()).or_insert_with(|| {
        Seen::of(actual, actual.and_then(|_| it.secrets().mask_at(snapshot.obeyed(), &key)))
    });
    // Where the settings have a secret, the expected value is likely to be one too.
    let spelt = |wanted: &Value, key: &KeyPath, met: Option<&Value>| match met {
        Some(shown) => shown.to_json(),
        None if actual.is_some_and(|it| it.as_list().is_none())
            && wanted.as_list().is_none()
            && shown.as_ref() != actual =>
        {
            MASK.to_owned()
        }
        None => it.secrets().mask(key, wanted).to_json(),
    };
    let mut deciding = actual;
    let (holds, expected) = match (it.get("value"), it.get("contains"), it.get("unset")) {
        (Some(wanted), None, None) => {
            let holds = actual.is_some_and(|actual| is_equal(actual, wanted));
            (holds, format!("{key} = {}", spelt(wanted, &key, shown.as_ref().filter(|_| holds))))
        }
        (None, Some(wanted), None) => {
            let items = actual.map(Value::items).unwrap_or_default();
            let position = match wanted.as_str() {
                Some(text) => texts.get(text).copied(),
                None => items.iter().position(|item| is_equal(item, wanted)),
            };
            deciding = position.map(|at| &items[at]).or(actual);
            let met = position.and_then(|at| shown.as_ref()?.items().get(at));
            (position.is_some(), format!("{key} contains {}", spelt(wanted, &key.child(0), met)))
        }
        (None, None, Some(unset)) if unset.as_bool() == Some(true) => {
            if let Some(help) = typo(tool, &key).filter(|_| actual.is_none()) {
                return Err(it.mistake("key", "no setting of this name is known", help));
            }
            (actual.is_none(), format!("{key} is not set"))
        }
        _ => {
            let help = "give one of value, contains and unset = true";
            return Err(it.mistake("key", "it is not clear what this key should be", help));
        }
    };
    let mut cause = deciding.and_then(|value| snapshot.locate(value.origin()));
    let mut found = found.clone();
    if actual.is_none() && !holds {
        let candidates = snapshot.explain(&key)?.candidates;
        if let Some(lost) = candidates.iter().rfind(|it| !it.outcome.counts()) {
            let why = lost.reason.clone().unwrap_or_else(|| lost.outcome.as_str().into());
            found = format!("the {} layer has it, but is not obeyed: {why}", lost.layer);
            cause = lost.location.clone();
        }
    }
    Ok(Verdict::new(holds, expected, found, cause))
}

/// A variable's text counts as the number or boolean that it spells, and 1.0 as 1.
fn is_equal(actual: &Value, wanted: &Value) -> bool {
    let settled = actual.settled(wanted.kind());
    let actual = settled.as_ref().unwrap_or(actual);
    let is_mixed = actual.as_i64().is_some() != wanted.as_i64().is_some();
    actual == wanted || is_mixed && actual.as_f64().is_some() && actual.as_f64() == wanted.as_f64()
}

/// The name that was meant, if `key` has one that is nearly known. A misspelt key is never set.
fn typo(tool: &dyn Tool, key: &KeyPath) -> Option<Message> {
    let schemas = tool.app().schemas();
    let depth = (0..key.len()).find(|&at| schemas.describe(&key[..=at], None).is_none())?;
    let (name, known) = (key[depth].as_name(), schemas.describe(&key[..depth], None)?.names);
    Message::typo(&name, known.iter().copied()).filter(|_| !known.contains(&&*name))
}

fn layer(it: &Expectation<'_>, tool: &dyn Tool, snapshot: &Snapshot) -> Result<Verdict, Error> {
    let mut names = Vec::from_iter(tool.app().sources().map(|(name, _)| name));
    for layer in snapshot.layers() {
        if !names.contains(&layer.name()) {
            names.push(layer.name());
        }
    }
    let name = it.text("layer")?.unwrap_or_default();
    it.words("layer", &names)?;
    let wrong =
        || it.mistake("in_force", "in_force takes true or false", "write it without quotes");
    let wanted = it.get("in_force").map_or(Some(true), Value::as_bool).ok_or_else(wrong)?;
    let tier = it.text("tier")?;
    if tier.is_some() && !wanted {
        let help = "name the tier that should be in force";
        return Err(it.mistake("tier", "tier does not go with in_force = false", help));
    }
    let layers = || snapshot.layers().iter().filter(|layer| layer.name() == name);
    let counts = |layer: &&Layer| layer.contribution().is_some_and(|settings| !settings.is_leaf());
    let is_tier = |layer: &&Layer| tier.is_none() || layer.tier() == tier;
    let in_force = layers().filter(counts).find(is_tier).or_else(|| layers().find(counts));
    let holds = in_force.filter(is_tier).is_some() == wanted;
    let (found, cause) = match in_force {
        Some(layer) => {
            let first = layer.contribution().and_then(|settings| settings.entries().next());
            let cause = first.and_then(|(_, value)| snapshot.locate(value.origin()));
            (
                layer.tier().map_or_else(
                    || "it is in force".to_owned(),
                    |tier| format!("the tier \"{tier}\" is in force"),
                ),
                cause,
            )
        }
        None => {
            why_not(layers().flat_map(Layer::sources).rfind(|it| it.status() != Status::Absent))
        }
    };
    let tier = tier.map(|tier| format!(" by its tier \"{tier}\"")).unwrap_or_default();
    let expected =
        format!("the {name} layer is {}in force{tier}", if wanted { "" } else { "not " });
    Ok(Verdict::new(holds, expected, found, cause))
}

/// Why the source that a layer has, if it has one, gives nothing.
fn why_not(source: Option<&Layer>) -> (String, Option<Location>) {
    let Some(source) = source else { return ("it is absent".to_owned(), None) };
    let fault = source.diagnostics().find(|found| found.severity == Severity::Error);
    let start = source.document().map(|document| Location::new(document, 0));
    let cause = fault.and_then(|fault| fault.location.clone()).or(start);
    let status = if source.status() == Status::Loaded { "empty" } else { source.status().as_str() };
    let reason = source.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
    (format!("it is {status}{reason}"), cause)
}
