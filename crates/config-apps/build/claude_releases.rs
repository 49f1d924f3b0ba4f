//! The later releases of Claude Code, each a data file laid over the keys of the one before.

use serde_json::Value;

/// One later release.
pub(crate) struct Release {
    /// Its file in `data/`.
    pub(crate) file: &'static str,
    /// Each check of `claude::schema` that it does differently, and the one to use in its place.
    pub(crate) checks: &'static [(&'static str, &'static str)],
}

/// Oldest first.
pub(crate) const LATER: &[Release] = &[Release {
    file: "claude-keys-2.1.358.json",
    checks: &[
        ("hooks::events", "guard_hooks::events"),
        ("permission::allowing", "free_content::allowing"),
        ("permission::restricting", "free_content::restricting"),
        ("javascript::url", "values::url"),
        ("javascript::archive_url", "values::archive_url"),
        ("credentials::aws_pairs", "credentials::aws_pairs_at_once"),
        ("javascript::record", "javascript::object"),
        ("entries::marketplaces", "entries::marketplace_entries"),
        ("forms::marketplace_name", "values::marketplace_name"),
    ],
}];

/// Lays a release's `defs`, `changed` and `added` over `data`. An entry replaces its namesake whole.
pub(crate) fn overlay(data: &mut Value, release: &Value) {
    for (from, to) in [("defs", "defs"), ("changed", "keys"), ("added", "keys")] {
        for (name, entry) in release[from].as_object().into_iter().flatten() {
            data[to][name] = entry.clone();
        }
    }
}

/// The lists of names that a release's passes need.
pub(crate) fn lists(data: &Value, release: &Value) -> String {
    let keys = |wanted: fn(&Value) -> bool| -> Value {
        let keys = data["keys"].as_object().into_iter().flatten();
        keys.filter(|(_, key)| wanted(key)).map(|(name, _)| name.as_str()).collect()
    };
    [
        ("POLICY_ONLY", keys(|key| key["policyOnly"] == true)),
        ("LONE_ITEMS", keys(|key| key["schema"].get("loneItem").is_some())),
        ("EVENTS", data["keys"]["hooks"]["schema"]["keyEnum"].clone()),
        ("STRAY_HOOKS_SKIP", release["strayHooksSkip"].clone()),
    ]
    .map(|(name, list)| format!("pub(crate) static {name}: &[&str] = &{list};\n"))
    .concat()
}
