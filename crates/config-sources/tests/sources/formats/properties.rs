//! Random edits of random documents. `splice` holds each result against the intended tree.

use config_sources::format::Splice;
use config_sources::{Format, KeyPath, Toml, Value, Yaml};

use super::documents::Dice;
use super::{parse, splice};

const DOCUMENTS: u32 = 400;

#[test]
fn yaml_1_1_edits_change_only_what_was_meant() {
    (0..DOCUMENTS).for_each(|seed| edit_at_random(&Yaml::v1_1(), seed, Dice::yaml));
}

#[test]
fn yaml_1_2_edits_change_only_what_was_meant() {
    (0..DOCUMENTS).for_each(|seed| edit_at_random(&Yaml::new(), !seed, Dice::yaml));
}

#[test]
fn toml_edits_change_only_what_was_meant() {
    (0..DOCUMENTS).for_each(|seed| edit_at_random(&Toml::new(), seed, Dice::toml));
}

fn edit_at_random(format: &dyn Format, seed: u32, write: fn(&mut Dice) -> String) {
    let mut dice = Dice::seeded(seed);
    let text = write(&mut dice);
    let tree = parse(format, &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut nodes = Vec::new();
    tree.walk(|path, node| nodes.push((path.clone(), node)));
    for _ in 0..4 {
        let (path, node) = &nodes[dice.below(nodes.len())];
        let value = dice.value(2);
        let run = |text: &str, change| splice(format, text, change).unwrap();
        if !path.is_empty() {
            for change in [Splice::Set(path, &value), Splice::Unset(path)] {
                assert_confined(&text, &run(&text, change), &tree, path);
            }
        }
        let (new, change);
        if let Some(items) = node.as_list() {
            (new, change) = (path.child(items.len()), Splice::Push(path, &value));
        } else {
            new = path.child("new");
            change = Splice::Set(&new, &value);
        }
        let added = run(&text, change);
        // A list of TOML tables is respelled when it takes an item that is no table.
        let respelled =
            text[node.origin().offset()..].starts_with("[[") && node.as_list().is_some();
        if node.is_container() && !respelled {
            assert_confined(&text, &added, &tree, &new);
            let restored = run(&added, Splice::Unset(&new));
            // So is a `|` scalar that ends the file, and a table that only its children name.
            let ends_in_text = node.as_list().is_some() && text.ends_with("# text");
            let gains_header = restored.lines().count() == text.lines().count() + 2
                && restored.matches('[').count() == text.matches('[').count() + 1;
            assert!(
                restored == text || ends_in_text || gains_header,
                "{new}\n--- before\n{text}\n--- added\n{added}\n--- restored\n{restored}"
            );
        }
    }
}

/// Between the first and the last changed byte stands no other setting and no note.
#[track_caller]
fn assert_confined(old: &str, new: &str, tree: &Value, path: &KeyPath) {
    let alike = |(a, b): &(u8, u8)| a == b;
    let prefix = old.bytes().zip(new.bytes()).take_while(alike).count();
    let suffix = old.bytes().rev().zip(new.bytes().rev()).take_while(alike).count();
    let changed = prefix..old.len() - suffix;
    let report = format!("{path}\n--- before\n{old}\n--- after\n{new}");
    if old.contains('\r') {
        assert!(!new.replace("\r\n", "").contains(['\r', '\n']), "mixed line ends: {report}");
    }

    // A TOML table may be written in pieces, and one that only its children name is written anew.
    let is_table = |node: &Value| node.is_container() && !old.contains(":\n") && old.contains('=');
    let parent = tree.at(path.parent()).unwrap();
    let is_scattered = tree.at(path).is_some_and(is_table)
        || is_table(parent) && parent.entries().count() == 1 && tree.at(path).is_some();
    let mut kept = new;
    tree.walk(|key, node| {
        let at = node.origin().offset();
        if node.is_container() || node.is_null() || key.overlaps(path) {
            return;
        }
        assert!(is_scattered || !changed.contains(&at), "{key} moved: {report}");
    });
    if tree.at(path).is_none_or(Value::is_leaf) && !is_scattered {
        for note in old.lines().filter(|line| line.trim_start().starts_with("# note")) {
            let lost = || panic!("{note} was lost: {report}");
            kept = kept.split_once(note.trim_start()).unwrap_or_else(lost).1;
        }
    }
}
