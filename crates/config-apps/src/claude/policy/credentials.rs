//! `sandbox.credentials` in a policy, where a fault leaves a secret better guarded, not worse.

use config_sources::{Cost, Diagnostic, Host, KeyPath, Layer, Origin, Severity, Shape, Value, map};

use super::faults::{self, CREDENTIALS};
use super::repair::{fault_of, set, written_at};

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
        "policy-repaired",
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
        "policy-stand-in",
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
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    if unreadable_block.is_none() {
        for (index, pair) in entries_of(layer, &key, written).iter().enumerate() {
            let alone = Value::from_iter([pair]);
            let Some(mut fault) = fault_of(list_shape, &alone) else {
                pairs.extend(list_shape.check(&alone).value.iter().flat_map(Value::items).cloned());
                continue;
            };
            fault.path = key.child(index).join(fault.path.get(1..).unwrap_or_default());
            layer.report(stood_in(
                fault,
                "the pair is dropped, and its usual AWS variables stay unpaired",
            ));
            unpaired.push(pair.clone());
        }
    }
    let names = match unreadable_block.is_some() || !written.is_container() {
        true => AWS_VARIABLES.to_vec(),
        false => usual_variables(&unpaired),
    };
    let word = format!("INVALID_PAIR_SECRET_ACCESS_KEY_{:08X}", source_hash(layer, host));
    pairs.extend(placeholders(&names, &word, written.origin()));
    set(layer, &key, Value::from(pairs).with_origin(written.origin()));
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

/// The usual AWS variables that `pairs` name, in the order in which they first do.
pub(super) fn usual_variables(pairs: &[Value]) -> Vec<&'static str> {
    let fields = |pair| {
        ["accessKeyIdVar", "secretAccessKeyVar", "sessionTokenVar"]
            .map(|field| Value::get(pair, field))
    };
    let mut usual = Vec::new();
    for name in pairs.iter().flat_map(fields).flatten().filter_map(Value::as_str) {
        usual.extend(
            AWS_VARIABLES.into_iter().find(|known| *known == name && !usual.contains(known)),
        );
    }
    usual
}

/// Pairs that take up these variables, and can never be completed.
pub(super) fn placeholders(names: &[&str], word: &str, origin: Origin) -> Vec<Value> {
    let text = |text: &str| Value::from(text).with_origin(origin);
    let pair = |(name, serial): (&&str, u8)| {
        map! { "accessKeyIdVar" => text(name), "secretAccessKeyVar" => text(&format!("_{word}_{serial}_")) }.with_origin(origin)
    };
    names.iter().zip(1..).map(pair).collect()
}
