//! What `config.yaml` has of a variable: copies of its key, or the variable itself.

use config_sources::{Diagnostic, Editor, Error, KeyPath, Layer, Value};

use crate::hermes::codes;

/// Text this long is a copy wherever it stands. Shorter text could be the same by chance.
const UNMISTAKABLE: usize = 16;

/// The keys of `settings` that hold the API key `old`. Hermes prefers these to the variable.
pub(super) fn find(settings: &Value, old: &str) -> Vec<KeyPath> {
    let mut copies = Vec::new();
    settings.walk(|key, value| {
        let is_field =
            key.last().is_some_and(|name| ["api_key", "api"].contains(&&*name.as_name()));
        let is_copy = |text: &str| {
            if old.len() >= UNMISTAKABLE { text.contains(old) } else { is_field && text == old }
        };
        if !old.is_empty() && value.as_str().is_some_and(is_copy) {
            copies.push(key.clone());
        }
    });
    copies
}

/// Puts `new` in the place of every copy of `old`.
pub(super) fn rotate(file: &mut Editor<'_>, old: &str, new: &str) -> Result<(), Error> {
    for key in find(file.value()?, old) {
        let text = file.value()?.at(&key).and_then(Value::as_str).unwrap_or_default();
        let rotated = text.replace(old, new);
        file.set(&key, &rotated.into())?;
    }
    Ok(())
}

/// Says what became of the copy at `key` of the variable `name`.
pub(super) fn report(config: &Layer, key: KeyPath, name: &str, is_rotated: bool) -> Diagnostic {
    let found = if is_rotated {
        Diagnostic::note(codes::KEY_COPY, format!("this copy of {name} gets the new key too"))
            .with_help(format!("write ${{{name}}} here to keep the key in one place"))
    } else {
        Diagnostic::warning(codes::KEY_COPY, format!("this copy of {name} still has the old key"))
            .with_help(format!("`unset {}` removes it", key.for_shell()))
    };
    let found = found.with_path(key);
    config.file().into_iter().fold(found, Diagnostic::in_file)
}
