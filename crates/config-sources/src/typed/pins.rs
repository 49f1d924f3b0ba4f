//! The pins that a struct's fields declare, with `#[schemars(extend("x-pin" = "LAYER"))]`.

use std::collections::HashSet;

use config_core::{Error, ErrorKind, KeyPath};

use crate::app::App;
use crate::codes;
use crate::json_schema::Part;

/// Pins each key whose part says so. A field that has no one key is a mistake in the declaration.
pub(super) fn add(app: App, parts: &[Part]) -> App {
    if parts.iter().all(|part| part.pin.is_none()) {
        return app;
    }
    app.with_rules(|rules| {
        // Each part comes with those that lead to it, and with its key unless it has many.
        let mut pending = vec![(0, Vec::new(), Some(KeyPath::root()))];
        let mut keyless = HashSet::new();
        while let Some((position, mut trail, key)) = pending.pop() {
            let (part, key) = (&parts[position], key.filter(|_| !trail.contains(&position)));
            match (&key, &part.pin) {
                (Some(key), Some(layer)) => drop(rules.pin(key.into(), layer.as_str())),
                (None, Some(_)) => return Err(no_key()),
                (None, None) if !keyless.insert(position) => continue,
                _ => {}
            }
            trail.push(position);
            for name in part.names() {
                let inner = key.as_ref().map(|key| key.child(name));
                pending.extend(part.property(name).map(|at| (at, trail.clone(), inner)));
            }
            let same = part.all.iter().chain(part.alternatives.iter().flatten());
            pending.extend(same.map(|&at| (at, trail.clone(), key.clone())));
            let members = part.first_items.iter().chain(&part.items).chain(&part.others);
            pending.extend(members.map(|&at| (at, Vec::new(), None)));
        }
        Ok(())
    })
}

fn no_key() -> Error {
    let message = "a field with x-pin lies in a list, a map or itself, so it has no one key";
    Error::new(ErrorKind::Usage, codes::UNKNOWN_RULE_KEY, message)
        .with_help("pin the whole field around it, or give `App::pin` a pattern")
}
