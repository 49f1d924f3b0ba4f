//! Hooks that are listed twice.

use std::collections::HashMap;

use config_sources::tree::Origin;
use config_sources::{Diagnostic, KeyPath, Value};
use config_tool::check::Review;

use super::origins::origins;
use crate::claude::codes;

/// The fields that say what a handler does.
const IDENTITY: [&str; 9] =
    ["type", "command", "args", "prompt", "url", "server", "tool", "input", "if"];

pub(super) fn review(review: &mut Review<'_>) {
    let obeyed = origins(review.snapshot().obeyed().get("hooks"));
    // For each event and handler, where it was first listed for each thing that it matches.
    let mut listed = HashMap::<_, HashMap<&str, Origin>>::new();
    for events in review.written().filter_map(|(_, root)| root.get("hooks")) {
        for (event, groups) in events.entries() {
            for (group_at, group) in groups.items().iter().enumerate() {
                let matches = alternatives(group.get("matcher").and_then(Value::as_str));
                let handlers = group.get("hooks").map_or(&[][..], Value::items).iter().enumerate();
                for (at, handler) in handlers.filter(|(_, it)| obeyed.contains(&it.origin())) {
                    let identity = IDENTITY.map(|field| handler.get(field).map(Value::to_json));
                    let earlier = listed.entry((event, identity)).or_default();
                    let overlap = matches
                        .iter()
                        .map(|&name| if name == EVERYTHING { ANYTHING } else { name });
                    let first = overlap.chain([EVERYTHING]).find_map(|name| earlier.get(name));
                    if let Some(&first) = first {
                        let message = format!(
                            "this hook is also at {}, so it can run twice",
                            review.cite(first)
                        );
                        let path = KeyPath::dotted("hooks").child(event).child(group_at);
                        review.report(
                            Diagnostic::warning(codes::DUPLICATE_HOOK, message)
                                .with_help("remove one; the hooks of all layers are joined, repeats included")
                                .with_path(path.child("hooks").child(at))
                                .at(handler.origin()),
                        );
                    }
                    for name in matches.iter().chain([&ANYTHING]) {
                        earlier.entry(name).or_insert(handler.origin());
                    }
                }
            }
        }
    }
}

/// Stands for a matcher that matches everything.
const EVERYTHING: &str = "*";
/// Stands for any matcher at all.
const ANYTHING: &str = "";
/// A matcher with more names than this is compared whole.
const MAX_ALTERNATIVES: usize = 32;

/// The names that a matcher such as `Edit|Write` lists. A regular expression is one name.
fn alternatives(matcher: Option<&str>) -> Vec<&str> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let Some(matcher) = matcher.filter(|matcher| !matches!(*matcher, "" | "*" | ".*")) else {
        return vec![EVERYTHING];
    };
    let names: Vec<_> = matcher.split('|').collect();
    if names.len() <= MAX_ALTERNATIVES && names.iter().all(is_name) { names } else { vec![matcher] }
}
