//! What is done to a file before the schema sees it.

use config_sources::explain::Outcome;
use config_sources::{Cost, Diagnostic, KeyPath, Layer, Value};

use super::{forms, guard_hooks};
use crate::claude::codes;
use crate::claude::releases::{Release, since};

/// The deepest level at which the program keeps a list or a map. The root is level 1.
const MAX_LEVEL: usize = 64;

/// Does to an ordinary file all that `release` does.
pub(crate) fn prepare(layer: &mut Layer, release: Release) {
    let tables = release.tables();
    cut_deep_values(layer, release);
    remove_policy_only_keys(layer, tables.policy_only);
    let searched = layer.value().filter(|_| release.has(since::GUARD_HOOKS));
    if let Some(fault) = searched.and_then(|root| guard_hooks::stray(root, tables.events)) {
        layer.report(fault);
    }
    wrap_lone_items(layer, tables.lone_items);
}

/// A list or map below [`MAX_LEVEL`] becomes null.
pub(crate) fn cut_deep_values(layer: &mut Layer, release: Release) {
    let Some(root) = layer.value_mut().filter(|_| release.has(since::DEPTH_IS_CUT)) else { return };
    let mut cut = Vec::new();
    root.descend(KeyPath::root(), |path, node| {
        if path.len() == MAX_LEVEL && node.is_container() {
            cut.push((path.clone(), node.origin()));
        }
        path.len() < MAX_LEVEL
    });
    for (path, _) in &cut {
        root.at_mut(path).expect("the key was just seen").rewrite(Value::null());
    }
    if let Some((path, origin)) = cut.into_iter().next() {
        let message = format!("Claude Code reads what is nested below level {MAX_LEVEL} as null");
        layer.report(
            Diagnostic::warning(codes::TOO_DEEP, message)
                .with_help("flatten the structure")
                .with_path(path)
                .with_cost(Cost::Key)
                .at(origin),
        );
    }
}

/// Outside policy, a key that only policy has is removed before it could be found invalid.
fn remove_policy_only_keys(layer: &mut Layer, keys: &[&str]) {
    let is_policy_only = |name: &str| keys.contains(&name);
    let root = layer.value().filter(|_| layer.name() != "policy");
    if let Some(root) = root.filter(|root| root.entries().any(|(name, _)| is_policy_only(name))) {
        let mut kept = root.clone();
        if let Some(map) = kept.as_map_mut() {
            map.retain(|name, _| !is_policy_only(name));
        }
        layer.reduce(kept, Outcome::Untrusted, "read only from policy");
    }
}

/// Outside policy, one plain name stands for a list of one.
fn wrap_lone_items(layer: &mut Layer, keys: &[&str]) {
    let is_policy = layer.name() == "policy";
    let Some(root) = layer.value_mut().filter(|_| !is_policy) else { return };
    for &key in keys {
        if let Some(name) = root.get(key).filter(|v| v.as_str().is_some_and(forms::plain_name)) {
            let list = Value::from_iter([name.clone()]).with_origin(name.origin());
            root.set(&[key.into()], list);
        }
    }
}
