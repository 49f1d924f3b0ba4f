//! `sandbox.credentials` in a policy, where a fault leaves a secret better guarded, not worse.

use config_policy::StandIn;
use config_sources::tree::Origin;
use config_sources::{Cost, Diagnostic, Host, KeyPath, Layer, Severity, Shape, Value, map};

use super::faults::{self, CREDENTIALS};
use super::invalid::repair::{fault_of, set, written_at};
use crate::claude::codes;

const AWS_VARIABLES: [&str; 3] =
    ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"];

/// Repairs `files` and `envVars`. Returns those of the two that faults have left empty.
pub(crate) fn repair_lists(layer: &mut Layer, shape: &Shape) -> Vec<KeyPath> {
    let mut emptied = Vec::new();
    for (list, subject) in [("files", "path"), ("envVars", "name")] {
        let key = KeyPath::dotted(CREDENTIALS).child(list);
        let (Some(written), Some(entry_shape)) = (written_at(layer, &key), shape.at(&key.child(0)))
        else {
            continue;
        };
        let entries = entries_of(layer, &key, &written);
        let mut repair = |(index, entry): (usize, &Value)| {
            let Some(mut fault) = fault_of(entry_shape, entry) else { return Some(entry.clone()) };
            fault.path = key.child(index).join(&fault.path);
            let denial =
                denial(entry, subject).filter(|denial| fault_of(entry_shape, denial).is_none());
            match denial {
                Some(_) => layer.report(stood_in(fault, "a denial stands in for the entry")),
                None => faults::report(layer, fault.with_cost(Cost::Item), &key.child(index)),
            }
            denial
        };
        let repaired: Value = entries.iter().enumerate().filter_map(&mut repair).collect();
        emptied.extend((repaired.is_leaf() && repaired != written).then(|| key.clone()));
        set(layer, &key, repaired.with_origin(written.origin()));
    }
    emptied
}

/// A lone entry is a list of one, and anything else that is no list has none.
fn entries_of<'a>(layer: &mut Layer, key: &KeyPath, written: &'a Value) -> &'a [Value] {
    if let Some(entries) = written.as_list() {
        return entries;
    }
    let fault = Diagnostic::warning(
        codes::POLICY_REPAIRED,
        format!("expected a list, found {}", written.kind()),
    )
    .with_help("put the entries in a list: [ … ]")
    .with_path(key.clone())
    .at(written.origin());
    if written.as_map().is_some() {
        layer.report(fault);
        return std::slice::from_ref(written);
    }
    faults::report(layer, fault.with_cost(Cost::Key), key);
    &[]
}

/// The entry as a plain denial, if its mode is a known one.
fn denial(entry: &Value, subject: &str) -> Option<Value> {
    let mode = entry.get("mode").filter(|mode| matches!(mode.as_str(), Some("deny" | "mask")))?;
    let deny = Value::from("deny").with_origin(mode.origin());
    Some(map! { subject => entry.get(subject)?, "mode" => deny }.with_origin(entry.origin()))
}

fn stood_in(fault: Diagnostic, instead: &str) -> Diagnostic {
    let mut warning = Diagnostic::new(
        Severity::Warning,
        codes::POLICY_STAND_IN,
        format!("{}; {instead}", fault.message),
    );
    warning.help.clone_from(&fault.help);
    warning.at(fault.origin()).with_path(fault.path)
}

/// Runs `check_rest` on a policy file without its `awsPairs`, which are checked one by one. A pair
/// that cannot be read must not leave the usual variables to be paired automatically.
pub(crate) fn check_pairs_apart(
    layer: &mut Layer,
    shape: &Shape,
    host: &Host,
    check_rest: impl FnOnce(&mut Layer),
) {
    let block = KeyPath::dotted(CREDENTIALS);
    let key = block.child("awsPairs");
    let unreadable_block = written_at(layer, &block).filter(|block| block.as_map().is_none());
    let written = layer.value_mut().and_then(|settings| settings.remove(&key));
    check_rest(layer);
    let (Some(written), Some(list_shape)) =
        (unreadable_block.as_ref().or(written.as_ref()), shape.at(&key))
    else {
        return;
    };
    let word = format!("INVALID_PAIR_SECRET_ACCESS_KEY_{:08X}", source_hash(layer, host));
    let mut placeholders = Placeholders::named(word);
    let (mut pairs, mut any_valid) = (Vec::new(), false);
    let unpaired = "the usual AWS variables in it stay unpaired";
    match written.as_list().filter(|_| unreadable_block.is_none()) {
        Some(items) => {
            for (index, pair) in items.iter().enumerate() {
                let alone = Value::from_iter([pair]);
                if let Some(mut fault) = fault_of(list_shape, &alone) {
                    fault.path = key.child(index).join(fault.path.get(1..).unwrap_or_default());
                    layer.report(stood_in(fault, unpaired));
                    pairs.extend(placeholders.for_pair(pair));
                } else {
                    pairs.extend(
                        list_shape.check(&alone).value.iter().flat_map(Value::items).cloned(),
                    );
                    any_valid = true;
                }
            }
        }
        None => {
            let fault = fault_of(list_shape, written).filter(|_| unreadable_block.is_none());
            if let Some(fault) = fault {
                layer.report(stood_in(fault.with_path(key.clone()), unpaired));
            }
            pairs = match written.as_map() {
                Some(_) => placeholders.for_pair(written),
                None => placeholders.for_names(AWS_VARIABLES, written.origin()),
            };
        }
    }
    if any_valid || written.as_list().is_some_and(<[Value]>::is_empty) && unreadable_block.is_none()
    {
        set(layer, &key, Value::from(pairs).with_origin(written.origin()));
    } else {
        StandIn::new(&key.to_string(), pairs).put(layer, written.origin());
    }
}

/// The program tells one file's placeholders from another's by the FNV-1a hash of its path.
fn source_hash(layer: &Layer, host: &Host) -> u32 {
    let name = match layer
        .file()
        .map(|file| (file, host.root().and_then(|root| file.strip_prefix(root).ok())))
    {
        Some((_, Some(staged))) => format!("/{}", staged.display()),
        Some((file, None)) => file.display().to_string(),
        None => format!("{} managed settings", layer.tier().unwrap_or_default()),
    };
    name.encode_utf16()
        .fold(0x811c_9dc5, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193))
}

/// Makes pairs that take up the usual AWS variables, each once, and can never be completed.
pub(super) struct Placeholders {
    word: String,
    taken: Vec<&'static str>,
}

impl Placeholders {
    pub(super) fn named(word: impl Into<String>) -> Self {
        Self { word: word.into(), taken: Vec::new() }
    }

    /// One for each usual variable that `pair` names.
    pub(super) fn for_pair(&mut self, pair: &Value) -> Vec<Value> {
        let fields = ["accessKeyIdVar", "secretAccessKeyVar", "sessionTokenVar"];
        self.for_names(
            fields.into_iter().filter_map(|field| pair.get(field)?.as_str()),
            pair.origin(),
        )
    }

    fn for_names<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        origin: Origin,
    ) -> Vec<Value> {
        let text = |text: &str| Value::from(text).with_origin(origin);
        let placeholder = |name| {
            let usual = AWS_VARIABLES
                .into_iter()
                .find(|usual| *usual == name && !self.taken.contains(usual))?;
            self.taken.push(usual);
            let secret = format!("_{}_{}_", self.word, self.taken.len());
            Some(
                map! { "accessKeyIdVar" => text(usual), "secretAccessKeyVar" => text(&secret) }
                    .with_origin(origin),
            )
        };
        names.into_iter().filter_map(placeholder).collect()
    }
}
