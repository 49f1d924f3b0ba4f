//! The sandbox's `allow`, `ask` and `deny` lists, which are folded into its older lists before the
//! schema sees them.

use std::collections::HashSet;

use config_sources::{Checker, Cost, Diagnostic, Shape, Value, Verdict};

const LISTS: [&str; 3] = ["allow", "ask", "deny"];

/// `sandbox.network`. Only `deny` has an effect, and what cannot be read denies every domain.
pub(crate) fn network_lists(checker: &mut Checker, shape: &Shape, network: &Value) -> Verdict {
    let Some(mut folded) = without_lists(network) else { return checker.plain(shape, network) };
    for name in ["allow", "ask"] {
        if let Some(list) = network.get(name) {
            let fault = Diagnostic::warning("unknown-field", "Claude Code does not read this list")
                .with_help("use allowedDomains or deniedDomains")
                .with_cost(Cost::Key);
            checker.within(name, |checker| checker.report(fault.at(list.origin())));
        }
    }
    let mut denied = Vec::new();
    each_item(checker, network, "deny", |checker, item| {
        let is_narrow = ["path", "when", "unless"].iter().any(|field| item.get(field).is_some());
        if is_narrow || is_write_only(item) {
            return dropped(checker, item, "the sandbox denies only whole domains");
        }
        let Some(domains) = named(item, "domain") else {
            denied.push(Value::from("*").with_origin(item.origin()));
            return dropped(checker, item, "this names no domain, so every domain is denied");
        };
        denied.extend_from_slice(domains);
        Verdict::Keep
    });
    join(&mut folded, "deniedDomains", denied);
    checked(checker, shape, folded)
}

/// `sandbox.filesystem`.
pub(crate) fn filesystem_lists(checker: &mut Checker, shape: &Shape, lists: &Value) -> Verdict {
    let Some(mut folded) = without_lists(lists) else { return checker.plain(shape, lists) };
    let [mut writable, mut unwritable, mut unreadable, mut asked] = Default::default();
    each_item(checker, lists, "allow", |checker, item| {
        let Some(paths) = named(item, "path").filter(|_| item.get("access").is_none()) else {
            return dropped(checker, item, "expected a path, or {\"path\": …} without access");
        };
        Vec::extend_from_slice(&mut writable, paths);
        Verdict::Keep
    });
    let mut deny = |item: &Value, paths: &[Value]| {
        Vec::extend_from_slice(&mut unwritable, paths);
        Vec::extend_from_slice(&mut unreadable, if is_write_only(item) { &[] } else { paths });
        Verdict::Keep
    };
    let mut denied = HashSet::new();
    let verdict = each_item(checker, lists, "deny", |checker, item| {
        let Some(paths) = named(item, "path") else { return checker.fault(item, NO_PATH) };
        denied.extend(paths.iter().map(Value::to_json));
        deny(item, paths)
    });
    each_item(checker, lists, "ask", |checker, item| {
        let Some(paths) = named(item, "path") else { return dropped(checker, item, NO_PATH) };
        for path in paths.iter().filter(|path| !denied.contains(&path.to_json())) {
            Vec::push(&mut asked, question(shape, item, path));
        }
        deny(item, paths)
    });
    join(&mut folded, "allowWrite", writable);
    join(&mut folded, "denyWrite", unwritable);
    join(&mut folded, "denyRead", unreadable.clone());
    join(&mut folded, "deny", unreadable);
    if let Some(first) = asked.first().map(Value::origin) {
        folded.set(&["ask".into()], Value::from_iter(asked).with_origin(first));
    }
    let folded = checked(checker, shape, folded);
    if verdict == Verdict::Invalid { verdict } else { folded }
}

const NO_PATH: &str = "expected a path, or {\"path\": …}";

/// An item of the new `ask`: one path, with the valid fields of the item that named it.
fn question(filesystem: &Shape, item: &Value, path: &Value) -> Value {
    let is_valid = |&(name, value): &(&str, &Value)| {
        let field = filesystem.at(&["ask".into(), 0.into(), name.into()]);
        name != "path" && field.is_some_and(|field| field.check(value).faults.is_empty())
    };
    let mut question = Value::empty_map().with_origin(item.origin());
    for (name, value) in [("path", path)].into_iter().chain(item.entries().filter(is_valid)) {
        question.set(&[name.into()], value.clone());
    }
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

/// The texts that an item names: itself, or one or a list of them in `field`.
fn named<'a>(item: &'a Value, field: &str) -> Option<&'a [Value]> {
    let names = item.get(field).unwrap_or(item);
    let list = names.as_list().filter(|list| !list.is_empty() && item.as_map().is_some());
    let names = list.unwrap_or(std::slice::from_ref(names));
    names.iter().all(|name| name.as_str().is_some()).then_some(names)
}

fn is_write_only(item: &Value) -> bool {
    item.get("access").and_then(Value::as_str) == Some("write")
}

fn dropped(checker: &mut Checker, item: &Value, message: &str) -> Verdict {
    let fault = Diagnostic::warning("invalid-value", message).with_help("correct it, or remove it");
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
