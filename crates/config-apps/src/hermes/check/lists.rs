//! Lists in the wrong shape, and lists where a map belongs. The shapes are those that 0.19 reads.

use config_sources::{Diagnostic, KeyPath, Value};

use crate::hermes::codes;
use crate::hermes::values::truthy;

#[derive(Clone, Copy)]
enum Shape {
    /// A list of single values.
    Texts,
    /// A list of names, in which a comma has no place.
    Names,
    /// A list of names, or one name.
    NamesOrOne,
    /// A list of maps that have these fields.
    Entries(&'static [&'static str]),
    /// Such a list, or one such map.
    EntriesOrOne(&'static [&'static str]),
    Map,
}

use Shape::*;

const FALLBACK: Shape = EntriesOrOne(&["provider", "model"]);

const SHAPES: &[(&str, Shape)] = &[
    ("agent.disabled_toolsets", Names),
    ("approvals.deny", Texts),
    ("command_allowlist", Texts),
    ("custom_providers", Entries(&[])),
    ("fallback_model", FALLBACK),
    ("fallback_providers", FALLBACK),
    ("hooks", Map),
    ("hooks.*", Entries(&["command"])),
    ("mcp_servers", Map),
    ("mcp_servers.*.args", Texts),
    ("mcp_servers.*.env", Map),
    ("mcp_servers.*.tools.exclude", NamesOrOne),
    ("mcp_servers.*.tools.include", NamesOrOne),
    ("model_aliases", Map),
    ("platform_toolsets", Map),
    ("platform_toolsets.*", Names),
    ("plugins", Map),
    ("plugins.disabled", Names),
    ("plugins.enabled", Names),
    ("providers", Map),
    ("quick_commands", Map),
    ("security.website_blocklist.domains", Names),
    ("skills.disabled", NamesOrOne),
    ("skills.external_dirs", NamesOrOne),
    ("terminal.docker_forward_env", Names),
    ("terminal.docker_volumes", Texts),
    ("terminal.env_passthrough", Names),
    ("toolsets", Names),
];

/// Under `hooks`, but no event.
const NOT_AN_EVENT: &str = "hooks.output_spill";

pub(super) fn findings(settings: &Value) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for &(keys, shape) in SHAPES {
        for (key, value) in settings.select(&keys.parse().expect("it is a pattern")) {
            if key != KeyPath::dotted(NOT_AN_EVENT) {
                review(&key, value, shape, &mut found);
            }
        }
    }
    found
}

/// What is wrong with a key whose default is a list, unless [`findings`] knows more of it.
pub(super) fn misfit(key: &KeyPath, value: &Value) -> Option<Diagnostic> {
    let is_known = SHAPES.iter().any(|(keys, _)| KeyPath::dotted(keys) == *key);
    if is_known { None } else { no_list(value, Texts) }
}

fn review(key: &KeyPath, value: &Value, shape: Shape, found: &mut Vec<Diagnostic>) {
    let mut report = |key: KeyPath, value: &Value, finding: Option<Diagnostic>| {
        found.extend(finding.map(|finding| finding.with_path(key).at(value.origin())));
    };
    let is_one = match shape {
        EntriesOrOne(_) => value.as_map().is_some() && !is_numbered(value),
        NamesOrOne => value.as_str().is_some_and(|text| !text.starts_with('[')),
        _ => false,
    };
    if let Map = shape {
        if !value.items().is_empty() {
            let help = "write each entry as `name: …`, with no dash before it";
            report(key.clone(), value, Some(wrong("this is a list, where a map belongs", help)));
        }
    } else if is_one {
        // A fallback whose fields are all blank is one that is switched off.
        let is_blank = value.as_map().is_some() && !value.entries().any(|(_, it)| truthy(it));
        report(key.clone(), value, item(value, shape).filter(|_| !is_blank));
    } else {
        report(key.clone(), value, no_list(value, shape));
        for (position, value) in value.items().iter().enumerate() {
            report(key.child(position), value, item(value, shape));
        }
    }
}

fn no_list(value: &Value, shape: Shape) -> Option<Diagnostic> {
    let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
    if value.as_list().is_some() || !truthy(value) || is_blank {
        return None;
    }
    let help = match shape {
        _ if is_numbered(value) => "set the whole list, or use `add`".to_owned(),
        Entries(fields) | EntriesOrOne(fields) => {
            format!("start each entry with `- {}:`", fields.first().unwrap_or(&"name"))
        }
        _ => "write it in brackets, with no quotes around them".to_owned(),
    };
    let code = if value.as_str().is_some() { codes::LIST_AS_STRING } else { codes::WRONG_TYPE };
    let message = format!("this is {}, where a list belongs", value.kind());
    Some(Diagnostic::warning(code, message).with_help(help))
}

fn item(value: &Value, shape: Shape) -> Option<Diagnostic> {
    match shape {
        Entries(fields) | EntriesOrOne(fields) if value.as_map().is_none() => {
            let fields = if fields.is_empty() { &["name", "base_url"] } else { fields };
            let message =
                format!("this is {}, where a map belongs, so Hermes skips it", value.kind());
            Some(wrong(&message, &format!("give it the fields {}", fields.join(" and "))))
        }
        Entries(fields) | EntriesOrOne(fields) => {
            let missing = fields.iter().find(|field| !value.get(field).is_some_and(truthy))?;
            let message = format!("this entry has no {missing}, so Hermes skips it");
            let help = "add it; only the first field of an entry has a dash before it";
            Some(Diagnostic::warning(codes::MISSING_FIELD, message).with_help(help))
        }
        _ if value.is_container() => {
            let message = format!("this is {}, where text belongs", value.kind());
            Some(wrong(&message, "quote an item that holds `: ` or brackets"))
        }
        Names | NamesOrOne if value.as_str()?.contains(',') => {
            let finding =
                Diagnostic::warning(codes::LIST_AS_STRING, "Hermes takes all of this for one name");
            Some(finding.with_help("make each name an item of its own"))
        }
        _ => None,
    }
}

/// A map whose names are numbers is what Hermes's own `set` makes of a list that is not there.
fn is_numbered(value: &Value) -> bool {
    !value.is_leaf()
        && value.as_map().is_some_and(|map| map.keys().all(|name| name.parse::<usize>().is_ok()))
}

fn wrong(message: &str, help: &str) -> Diagnostic {
    Diagnostic::warning(codes::WRONG_TYPE, message.to_owned()).with_help(help.to_owned())
}
