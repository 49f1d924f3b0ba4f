//! Variables that each override one setting that already exists.

use std::collections::BTreeSet;
use std::ops::Bound;

use config_sources::{KeyPath, Segment, Value};

/// The variables that name a leaf of `settings`, each with the leaf's key, in the order of the tree.
///
/// A leaf is anything but a map, so a list is one. Its variable is `prefix`, then its key joined by
/// `_`, in upper case, with `_` for whatever is not a letter or digit. A variable that names no leaf
/// is left out, and one that names two is given for both. Only the parts of the tree that some
/// variable reaches into are visited.
pub(super) fn leaf_variables<'a>(
    prefix: &str,
    settings: &Value,
    variables: impl IntoIterator<Item = &'a str>,
) -> Vec<(KeyPath, &'a str)> {
    let names: BTreeSet<_> =
        variables.into_iter().filter(|name| name.starts_with(prefix)).collect();
    let mut found = Vec::new();
    let mut name = prefix.to_owned();
    // The length of `name` inside each map on the way down.
    let mut stems = vec![name.len()];
    settings.descend(KeyPath::root(), |key, node| {
        let Some(Segment::Name(last)) = key.last() else {
            return key.is_empty() && !names.is_empty();
        };
        stems.truncate(key.len());
        name.truncate(stems[key.len() - 1]);
        name += &spelled(last);
        if node.as_map().is_none() {
            found.extend(names.get(&*name).map(|&name| (key.clone(), name)));
            return false;
        }
        name.push('_');
        stems.push(name.len());
        let mut from_here = names.range::<str, _>((Bound::Included(&*name), Bound::Unbounded));
        from_here.next().is_some_and(|next| next.starts_with(&name))
    });
    found
}

/// One name of a key, as a variable has it.
pub(super) fn spelled(name: &str) -> String {
    let letter = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    name.chars().map(letter).collect()
}

#[cfg(test)]
mod tests {
    use config_sources::map;

    use super::*;

    #[test]
    fn a_variable_reaches_every_leaf_that_it_spells_and_nothing_else() {
        let settings = map! {
            "a" => map! { "b" => 1, "list" => Value::from_iter([map! { "x" => 1 }]), "none" => map! {} },
            "a.b" => Value::null(),
            "z" => map! { "é" => map! { "camelCase" => true } },
        };
        let variables = [
            "P_A_B",
            "P_A",
            "P_A_LIST",
            "P_A_LIST_0_X",
            "P_A_NONE",
            "P_Z___CAMELCASE",
            "P_a_b",
            "A_B",
        ];
        let found = leaf_variables("P_", &settings, variables);
        let found: Vec<_> = found.iter().map(|(key, name)| format!("{name} {key}")).collect();
        assert_eq!(found[..3], ["P_A_B a.b", "P_A_LIST a.list", "P_A_B \"a.b\""]);
        assert!(found.len() == 4 && found[3].starts_with("P_Z___CAMELCASE z."), "{found:?}");
    }
}
