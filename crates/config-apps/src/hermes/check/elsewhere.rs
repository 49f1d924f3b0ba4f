//! Keys that `set` takes, and that are then found under another name.

use config_sources::{Diagnostic, KeyPath, Snapshot};

use crate::hermes::codes;
use crate::hermes::read::model::{OLD_FIELDS, ROOT_KEYS};
use crate::hermes::read::variables::{Variables, variable_for};

/// Where to look for `key`, if it is not set as such but is a variable or an older spelling.
pub(crate) fn remark(
    snapshot: &Snapshot,
    variables: &Variables<'_>,
    key: &KeyPath,
) -> Option<Diagnostic> {
    let settings = snapshot.effective();
    if settings.at(key).is_some() {
        return None;
    }
    let (message, help) = match older_forms().find(|(old, _)| old == key) {
        Some((_, new)) if settings.at(&new).is_some() => {
            (format!("Hermes keeps this as {new}"), format!("ask for {new}"))
        }
        _ => {
            let [name] = &key[..] else { return None };
            let name = variable_for(key).unwrap_or_else(|| name.as_name().into());
            variables.get(&name)?;
            let help = format!("`strata hermes env get {name}` gives its value");
            (format!("{name} is set as a variable, which is not a setting"), help)
        }
    };
    Some(Diagnostic::note(codes::SPELT_ELSEWHERE, message).with_help(help))
}

/// Each older spelling, with the field of `model` that it fills.
pub(crate) fn older_forms() -> impl Iterator<Item = (KeyPath, KeyPath)> {
    let field = |name: &str| KeyPath::from_iter(["model", name]);
    let at_root = ROOT_KEYS.into_iter().map(move |(old, new)| (KeyPath::dotted(old), field(new)));
    at_root.chain(OLD_FIELDS.into_iter().map(move |(old, new)| (field(old), field(new))))
}
