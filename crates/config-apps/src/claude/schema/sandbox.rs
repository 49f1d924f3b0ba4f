//! The sandbox's `allow`, `ask` and `deny` lists, which are folded into its older lists before the
//! schema sees them.

use std::collections::HashSet;

use config_sources::schema::{Checker, Verdict};
use config_sources::{Cost, Diagnostic, KeyPath, Shape, Value};

use crate::claude::codes;

const LISTS: [&str; 3] = ["allow", "ask", "deny"];

/// `sandbox.network`. Only `deny` has an effect, and what cannot be read denies every domain.
pub(crate) fn network_lists(checker: &mut Checker, shape: &Shape, network: &Value) -> Verdict {
    let Some(mut folded) = without_lists(network) else { return checker.plain(shape, network) };
    for name in ["allow", "ask"] {
        if let Some(list) = network.get(name) {
            let fault =
                Diagnostic::warning(codes::UNKNOWN_FIELD, "Claude Code does not read this list")
                    .with_help("use allowedDomains or deniedDomains")
                    .with_cost(Cost::Key);
            checker.within(name, |checker| checker.report(fault.at(list.origin())));
        }
    }
    let mut denied = Vec::new();
    let is_null = network.get("deny").is_some_and(Value::is_null);
    each_item(checker, network, "deny", |checker, item| {
        if is_null {
            return Verdict::Keep;
        }
        let (domains, is_whole) = named(item, "domain");
        let is_whole = is_whole && domains.iter().all(|domain| domain.as_str() != Some(""));
        let is_narrow = ["path", "when", "unless"].iter().any(|field| item.get(field).is_some());
        if is_whole && (is_narrow || is_write_only(item)) {
            return dropped(checker, item, "the sandbox denies only whole domains");
        }
        denied.extend(domains.into_iter().filter(|domain| domain.as_str() != Some("")));
        if is_whole {
            return Verdict::Keep;
        }
        denied.push(Value::from("*").with_origin(item.origin()));
        dropped(checker, item, "this is no domain, so every domain is denied")
    });
    join(&mut folded, "deniedDomains", denied);
    checked(checker, shape, folded)
}

/// `sandbox.filesystem`.
pub(crate) fn filesystem_lists(checker: &mut Checker, shape: &Shape, lists: &Value) -> Verdict {
    let Some(mut folded) = without_lists(lists) else { return checker.plain(shape, lists) };
    let (mut writable, mut unwritable, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    let is_list = |name| lists.get(name).is_some_and(|list| list.as_list().is_some());
    each_item(checker, lists, "allow", |checker, item| match named(item, "path") {
        (paths, true) if is_list("allow") && item.entries().count() <= 1 => {
            writable.extend(paths);
            Verdict::Keep
        }
        _ => dropped(checker, item, "expected a list of paths, or of {\"path\": …} alone"),
    });
    let mut deny = |item: &Value, paths: &[Value]| {
        unwritable.extend_from_slice(paths);
        unreadable.extend_from_slice(if is_write_only(item) { &[] } else { paths });
        Verdict::Keep
    };
    let older = ["denyRead", "denyWrite"].into_iter().filter_map(|name| lists.get(name));
    let mut denied: HashSet<_> = older.flat_map(Value::items).map(Value::to_json).collect();
    let verdict = each_item(checker, lists, "deny", |checker, item| {
        match (named(item, "path"), item.get("path").filter(|_| is_list("deny"))) {
            ((paths, true), _) if is_list("deny") => {
                denied.extend(paths.iter().map(Value::to_json));
                deny(item, &paths)
            }
            (_, Some(path)) => checker.within("path", |checker| checker.fault(path, NO_PATH)),
            (_, None) => checker.fault(item, NO_PATH),
        }
    });
    let (mut asked, mut withholds) = (Vec::new(), false);
    each_item(checker, lists, "ask", |checker, item| {
        let (paths, is_whole) = named(item, "path");
        deny(item, &paths);
        if paths.is_empty() {
            withholds = true;
            return dropped(checker, item, "this is no path, so allowRead and allowWrite go too");
        }
        if !is_whole || !is_question(shape, item) {
            return dropped(
                checker,
                item,
                "this is faulty, so its paths are denied without asking",
            );
        }
        let undenied = paths.iter().filter(|path| !denied.contains(&path.to_json()));
        asked.extend(undenied.map(|path| question(item, path)));
        Verdict::Keep
    });
    join(&mut folded, "allowWrite", writable);
    join(&mut folded, "denyWrite", unwritable);
    join(&mut folded, "denyRead", unreadable.clone());
    join(&mut folded, "deny", unreadable);
    if let Some(written) = lists.get("ask") {
        folded.set(&["ask".into()], Value::from_iter(asked).with_origin(written.origin()));
    }
    if withholds {
        folded.remove_all(&["allowRead", "allowWrite"].map(KeyPath::dotted));
    }
    let folded = checked(checker, shape, folded);
    if verdict == Verdict::Invalid { verdict } else { folded }
}

const NO_PATH: &str = "expected a list of paths, or of {\"path\": …}";

/// Whether each field of an item of `ask`, its path aside, is known and valid.
fn is_question(filesystem: &Shape, item: &Value) -> bool {
    item.entries().filter(|(name, _)| *name != "path").all(|(name, value)| {
        let field = filesystem.at(&["ask".into(), 0.into(), name.into()]);
        field.is_some_and(|field| field.check(value).faults.is_empty())
    })
}

/// An item of the new `ask`: one path, with the other fields of the item that named it.
fn question(item: &Value, path: &Value) -> Value {
    let mut question = item.clone();
    if item.as_map().is_none() {
        question = Value::empty_map().with_origin(item.origin());
    }
    question.set(&["path".into()], path.clone());
    question
}

/// A copy of `block` without the three lists, if it has any.
fn without_lists(block: &Value) -> Option<Value> {
    LISTS.iter().find(|name| block.get(name).is_some())?;
    let mut rest = block.clone();
    rest.as_map_mut()?.retain(|name, _| !LISTS.contains(&name));
    Some(rest)
}

/// Visits each item of the list `name`. Anything but a list is one item.
fn each_item(
    checker: &mut Checker,
    block: &Value,
    name: &str,
    mut visit: impl FnMut(&mut Checker, &Value) -> Verdict,
) -> Verdict {
    checker.within(name, |checker| match block.get(name) {
        Some(list) if list.as_list().is_some() => checker.items(list, visit),
        Some(item) => visit(checker, item),
        None => Verdict::Keep,
    })
}

/// The texts that an item names (itself, or one or a list in `field`), and whether it names some and
/// nothing else.
fn named(item: &Value, field: &str) -> (Vec<Value>, bool) {
    let names = item.get(field).unwrap_or(item);
    let list = names.as_list().filter(|_| item.as_map().is_some());
    let names = list.unwrap_or(std::slice::from_ref(names));
    let texts: Vec<_> = names.iter().filter(|name| name.as_str().is_some()).cloned().collect();
    let is_whole = !texts.is_empty() && texts.len() == names.len();
    (texts, is_whole)
}

fn is_write_only(item: &Value) -> bool {
    item.get("access").and_then(Value::as_str) == Some("write")
}

fn dropped(checker: &mut Checker, item: &Value, message: &str) -> Verdict {
    let fault =
        Diagnostic::warning(codes::INVALID_VALUE, message).with_help("correct it, or remove it");
    checker.report(fault.with_cost(Cost::Item).at(item.origin()))
}

/// Appends to the list `name`, then drops its repeats.
fn join(block: &mut Value, name: &str, added: Vec<Value>) {
    let Some(first) = added.first() else { return };
    let old = block.get(name);
    let origin = old.unwrap_or(first).origin();
    let old = old.map_or(&[][..], |old| old.as_list().unwrap_or(std::slice::from_ref(old)));
    let mut seen = HashSet::new();
    let joined = old.iter().cloned().chain(added).filter(|item| seen.insert(item.to_json()));
    let joined = Value::from_iter(joined).with_origin(origin);
    block.set(&[name.into()], joined);
}

fn checked(checker: &mut Checker, shape: &Shape, folded: Value) -> Verdict {
    match checker.plain(shape, &folded) {
        Verdict::Keep => Verdict::Replace(folded),
        verdict => verdict,
    }
}
