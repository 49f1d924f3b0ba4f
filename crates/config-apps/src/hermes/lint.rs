//! Settings that Hermes takes without a word, and that are unlikely to do what was meant.

use config_sources::{Diagnostic, KeyPath, Value, View, closest};

use super::Release;
use super::defaults::Defaults;

/// The keys that take one of a few words.
const CHOICES: [(&str, &[&str]); 3] = [
    (
        "terminal.backend",
        &["local", "docker", "singularity", "modal", "daytona", "ssh", "vercel_sandbox"],
    ),
    ("approvals.mode", &["manual", "smart", "off"]),
    ("approvals.cron_mode", &["deny", "approve"]),
];

/// What is doubtful in a file's settings. Hermes reads many keys that have no default, so one that
/// is merely unknown is not reported.
pub(super) fn findings(settings: &Value) -> Vec<Diagnostic> {
    let defaults =
        [Release::Specification, Release::V0_19].map(|release| Defaults(release).settings());
    let known = config_sources::Rules::new().combine(&defaults);
    let mut found = Vec::new();
    settings.descend(KeyPath::root(), |key, value| {
        let default = known.at(key);
        let finding = match default {
            Some(default) => misfit(key, value, default),
            None => stranger(key, value, settings, &known),
        };
        found.extend(finding.map(|finding| finding.with_path(key.clone())));
        default.is_some_and(|default| default.entries().next().is_some())
            && value.as_map().is_some()
    });
    found
}

/// What is doubtful about an edit of `key`.
pub(super) fn edited(key: &KeyPath, before: &Value, after: &Value) -> Vec<Diagnostic> {
    let mut found = findings(after);
    found.retain(|finding| finding.path.overlaps(key) && after.at(key).is_some());
    if let (Some(old), Some(new)) = (before.at(key), after.at(key))
        && old.entries().next().is_some()
        && new.as_map().is_none()
    {
        let names: Vec<_> = old.entries().map(|(name, _)| name).take(8).collect();
        let lost = Diagnostic::warning(
            "section-replaced",
            format!("this replaces a section that had {}", names.join(", ")),
        );
        found.push(
            lost.with_help("`undo` takes it back; name a key inside the section to keep the rest")
                .with_path(key.clone()),
        );
    }
    found
}

/// A known key whose value is not of its default's kind.
fn misfit(key: &KeyPath, value: &Value, default: &Value) -> Option<Diagnostic> {
    let text = value.as_str().filter(|text| !text.contains("${"));
    let choices =
        CHOICES.iter().find(|(name, _)| KeyPath::dotted(name) == *key).map(|choice| choice.1);
    let (code, message, help) = match (default.view(), value.view(), text) {
        (_, _, Some(text))
            if choices.is_some_and(|words| {
                !words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
            }) =>
        {
            let words = choices.unwrap_or_default();
            let help = match closest(text, words.iter().copied()) {
                Some(near) => format!("did you mean {near}?"),
                None => format!("use one of {}", words.join(", ")),
            };
            ("invalid-value", "Hermes does not know this value".to_owned(), help)
        }
        (View::List(_), _, Some(text)) if !text.is_empty() => (
            "list-as-string",
            "this is text, where a list belongs".to_owned(),
            "write it in brackets, without quotes around them".to_owned(),
        ),
        (View::Bool(_), _, Some(text))
            if ["false", "no", "off"].iter().any(|word| word.eq_ignore_ascii_case(text)) =>
        {
            (
                "wrong-type",
                "this is text, which Hermes can take for true".to_owned(),
                "write false, without quotes".to_owned(),
            )
        }
        (View::Integer(_) | View::Float(_), _, Some(text))
            if !text.is_empty() && text != "auto" && text.trim().parse::<f64>().is_err() =>
        {
            (
                "wrong-type",
                "this is text, where a number belongs".to_owned(),
                format!("write digits only; the default is {}", default.to_json()),
            )
        }
        (View::List(_), View::Map(map), _)
            if !map.is_empty() && map.keys().all(|name| name.parse::<usize>().is_ok()) =>
        {
            (
                "wrong-type",
                "this is a map, where a list belongs".to_owned(),
                "set the whole list, or use `add`".to_owned(),
            )
        }
        (View::Map(section), ..)
            if !section.is_empty() && value.as_map().is_none() && !value.is_null() =>
        {
            let help =
                format!("set a key inside it, such as {}", key.child(section.keys().next()?));
            (
                "wrong-type",
                format!("this is {}, and replaces a section with all its defaults", value.kind()),
                help,
            )
        }
        _ => return None,
    };
    Some(Diagnostic::warning(code, message).with_help(help).at(value.origin()))
}

/// A key that has no default, but is nearly one that has.
fn stranger(key: &KeyPath, value: &Value, settings: &Value, known: &Value) -> Option<Diagnostic> {
    let (name, parent) = (key.last()?.as_name(), KeyPath::from(key.parent()));
    let origin = settings.at(&parent)?.as_map()?.key_origin(&name)?;
    let warn = |code, message: &str, help| {
        Some(Diagnostic::warning(code, message).with_help(help).at(origin))
    };
    let siblings = known.at(&parent)?;
    if name.contains('.') && siblings.find(&name).is_some() {
        return warn(
            "misplaced-key",
            "a dot in a key is not a path, so Hermes does not read this",
            "write each name on its own line, indented under the one before".to_owned(),
        );
    }
    let names = siblings.entries().map(|(name, _)| name);
    if let Some(near) = closest(&name, names).filter(|near| {
        siblings
            .get(near)
            .is_some_and(|v| v.is_container() == value.is_container() || *near == "model")
    }) {
        return warn(
            "unknown-key",
            "Hermes has no default for this key",
            format!("did you mean {near}?"),
        );
    }
    // A section that slipped under its neighbour.
    let section = known.get(&name).filter(|_| !parent.is_empty() && !value.is_leaf())?;
    let fits = value.as_map()?.keys().all(|inner| section.get(inner).is_some());
    fits.then(|| {
        warn(
            "misplaced-key",
            "this section belongs at the top of the file",
            "remove its indentation".to_owned(),
        )
    })?
}

#[cfg(test)]
mod tests {
    use config_sources::{Document, Format, Yaml};

    use super::*;

    #[test]
    fn near_misses_are_reported_and_unknown_keys_are_not() {
        for (text, expected) in [
            ("team: blue\nmodel: {default: m}\nterminal: {backend: '${B}', timeout: '30'}", ""),
            ("approvals: {mode: off}\nbrowser:\nproviders: {terminal: {backend: x}}", ""),
            ("terminal: {backend: dokcer}", "invalid-value terminal.backend"),
            ("toolsets: '[a, b]'", "list-as-string toolsets"),
            ("display: {compact: 'false'}", "wrong-type display.compact"),
            ("terminal: {timeout: 30s}", "wrong-type terminal.timeout"),
            ("compression: false", "wrong-type compression"),
            ("Terminal: {backend: ssh}", "unknown-key Terminal"),
            ("agent: {max_truns: 1}", "unknown-key agent.max_truns"),
            ("terminal.backend: ssh", "misplaced-key \"terminal.backend\""),
            ("agent: {terminal: {backend: ssh}}", "misplaced-key agent.terminal"),
        ] {
            let settings =
                Yaml::v1_1().parse(&Document::from_text("", text), &mut Vec::new()).unwrap();
            let found: Vec<_> =
                findings(&settings).iter().map(|d| format!("{} {}", d.code, d.path)).collect();
            assert_eq!(found.join(", "), expected, "{text}");
        }
    }
}
