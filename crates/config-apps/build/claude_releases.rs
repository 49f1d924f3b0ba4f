//! Claude Code's releases: the data of the first, and the dated changes to it.

use serde_json::Value;

use crate::claude_shapes::Shapes;
use crate::claude_tables;

const FIRST: &str = "2.1.235";

/// The checks of `claude::schema` that changed: since when, the first release's, and its successor.
const CHECKS: &[(&str, &str, &str)] = &[
    ("2.1.265", "hooks::events", "guard_hooks::events"),
    ("2.1.265", "permission::allowing", "free_content::allowing::<265>"),
    ("2.1.265", "permission::restricting", "free_content::restricting::<265>"),
    ("2.1.265", "javascript::url", "values::url"),
    ("2.1.265", "javascript::archive_url", "values::archive_url"),
    ("2.1.265", "credentials::aws_pairs", "credentials::aws_pairs_at_once"),
    ("2.1.265", "javascript::record", "javascript::object"),
    ("2.1.265", "entries::marketplaces", "entries::marketplace_entries"),
    ("2.1.265", "forms::marketplace_name", "values::marketplace_name"),
    ("2.1.285", "::<265>", "::<285>"),
    ("2.1.358", "restricting::<285>", "restricting::<358>"),
];

/// The code of the shapes, and that of the other tables.
pub(crate) fn generate(mut data: Value, trust: Value, changes: &Value) -> (String, String) {
    data["trust"] = trust;
    let unchanged = Value::Null;
    let later = entries(changes).map(|(name, changes)| (name.as_str(), changes));
    let mut shapes = Shapes::default();
    let (mut names, mut roots, mut tables) = (Vec::new(), String::new(), String::new());
    for (name, changes) in [(FIRST, &unchanged)].into_iter().chain(later) {
        for (pointer, value) in entries(changes) {
            change(&mut data, pointer, value).unwrap_or_else(|| panic!("{name}: no {pointer}"));
        }
        shapes.checks.extend(CHECKS.iter().filter(|row| row.0 == name).map(|row| (row.1, row.2)));
        derive_lists(&mut data);
        roots += &format!("&{},", shapes.root(&data));
        tables += &claude_tables::dated(name, &data);
        names.push(name);
    }
    let shapes = format!("{}pub(crate) static SETTINGS: &[&Shape] = &[{roots}];", shapes.code);
    let tables = format!(
        "{}pub(crate) const NAMES: &[&str] = &{names:?};\npub(crate) static DATED: &[Dated] = &[{tables}];",
        claude_tables::undated(&data)
    );
    (shapes, tables)
}

fn entries(node: &Value) -> impl Iterator<Item = (&String, &Value)> {
    node.as_object().into_iter().flatten()
}

/// Sets the entry at a JSON pointer. Null removes it, and a pointer that ends in `-` extends a list.
fn change(data: &mut Value, pointer: &str, value: &Value) -> Option<()> {
    let (parent, name) = pointer.rsplit_once('/')?;
    let parent = data.pointer_mut(parent)?;
    if name == "-" {
        parent.as_array_mut()?.extend_from_slice(value.as_array()?);
    } else if value.is_null() {
        parent.as_object_mut()?.shift_remove(name)?;
    } else {
        parent.as_object_mut()?.insert(name.to_owned(), value.clone());
    }
    Some(())
}

/// Gathers what the keys' own entries say into tables of its own.
fn derive_lists(data: &mut Value) {
    let keys = || entries(&data["keys"]);
    let named = |wanted: fn(&Value) -> bool| -> Value {
        keys().filter(|(_, key)| wanted(key)).map(|(name, _)| name.as_str()).collect()
    };
    let policy_only = named(|key| key["policyOnly"] == true);
    let lone_items = named(|key| key["schema"].get("loneItem").is_some());
    let families = keys().map(|(name, key)| (name.clone(), key["family"].clone())).collect();
    (data["policyOnly"], data["loneItems"], data["families"]) = (policy_only, lone_items, families);
}
