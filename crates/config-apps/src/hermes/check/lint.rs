//! Settings that Hermes takes without a word, and that are unlikely to do what was meant.

use config_sources::message::{Message, closest};
use config_sources::passes::Interpolate;
use config_sources::rules::Rules;
use config_sources::tree::{Map, View};
use config_sources::{Diagnostic, KeyPath, Value};
use config_tool::check::Review;

use crate::hermes::catalog::defaults::Defaults;
use crate::hermes::catalog::schema::CHOICES;
use crate::hermes::program::{ADMIN, USER};
use crate::hermes::read::dotenv;
use crate::hermes::read::layers::home_of;
use crate::hermes::read::variables::Variables;
use crate::hermes::values::truthy;
use crate::hermes::{Hermes, Release, codes};

/// The keys that a fix may give a value, because they grant nothing and run nothing.
const HARMLESS: &str = "display compression.enabled compression.threshold compression.target_ratio
    compression.protect_last_n logging human_delay timezone tool_output
    agent.max_turns agent.disabled_toolsets terminal.timeout";

/// Each finding holds its key, so deeper references could take quadratic space.
const MAX_DEPTH: usize = 64;

impl Hermes {
    pub(crate) fn review(&self, review: &mut Review<'_>) {
        let (snapshot, known) = (review.snapshot(), known());
        let variables = Variables::new(self.options.release, snapshot.layers(), review.host());
        for (layer, settings) in
            review.written().filter(|(layer, _)| [USER, ADMIN].contains(&layer.name()))
        {
            let unset = layer.contribution().map(|_| unset_references(settings, &variables));
            let found = findings(settings, &known).into_iter().chain(unset.unwrap_or_default());
            for finding in found.chain(super::models::findings(settings)) {
                review.report(finding);
            }
        }
        review.know(known);
        let lookup = self.dotenv(review.host(), dotenv::Reader::Lookup).ok();
        let replaced = self.replaced_variables(snapshot, lookup.as_ref(), review.host());
        for finding in replaced.into_iter().chain(self.two_readings(lookup.as_ref(), review.host()))
        {
            review.report(finding);
        }
        let harmless = HARMLESS.split_whitespace();
        review.allow_fixes(harmless.map(|key| (&KeyPath::dotted(key)).into()));
        let is_template = lookup.is_some_and(|file| {
            file.contribution().is_some_and(|variables| review.is_template(variables))
        });
        for file in ["auth.json"].into_iter().chain((!is_template).then_some(dotenv::FILE)) {
            if let Some(home) = home_of(snapshot.layers()) {
                review.secrets_file(home.path.join(file));
            }
        }
    }
}

/// The defaults of every release, and null for the best-known keys that have none. Hermes reads more.
fn known() -> Value {
    let [older, newer] =
        [Release::Specification, Release::V0_19].map(|release| Defaults(release).settings());
    let others = [
        "custom_providers",
        "fallback_model",
        "mcp_servers",
        "model_aliases",
        "platform_toolsets",
        "plugins",
    ];
    let others = Map::from_iter(others.map(|name| (name, Value::null())));
    Rules::new().combine(&[others.into(), older, newer])
}

/// The values that do not fit their keys, and the sections that are out of place.
fn findings(settings: &Value, known: &Value) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    settings.descend(KeyPath::root(), |key, value| {
        let default = known.at(key);
        let finding = match default {
            Some(default) => misfit(key, value, default),
            None => slipped(key, value, known),
        };
        found.extend(finding.map(|finding| finding.with_path(key.clone()).at(value.origin())));
        default.is_some_and(|default| default.entries().next().is_some())
            && value.as_map().is_some()
    });
    found.extend(super::lists::findings(settings));
    found
}

/// What is doubtful about an edit of `key`.
pub(crate) fn edited(key: &KeyPath, before: &Value, after: &Value) -> Vec<Diagnostic> {
    let (Some(_), known) = (after.at(key), known()) else { return Vec::new() };
    let mut found = findings(after, &known);
    found.retain(|finding| finding.path.overlaps(key));
    if let Some(near) = near_miss(key, &known).filter(|_| before.at(key).is_none()) {
        let misspelt = warn(
            codes::MISSPELT_KEY,
            "no setting of this name is known",
            Message::did_you_mean(near),
        );
        found.push(misspelt.with_path(key.clone()));
    }
    found
}

fn warn(code: &'static str, message: impl Into<Message>, help: impl Into<Message>) -> Diagnostic {
    Diagnostic::warning(code, message).with_help(help)
}

/// The known key that differs from `key` by a slip in one name.
fn near_miss(key: &KeyPath, known: &Value) -> Option<KeyPath> {
    let depth = (0..key.len()).find(|&depth| known.at(&key[..=depth]).is_none())?;
    let siblings = known.at(&key[..depth])?.entries().map(|(name, _)| name);
    let near = closest(&key[depth].as_name(), siblings)?;
    Some(KeyPath::from(&key[..depth]).child(near).join(&key[depth + 1..]))
}

/// A known key whose value is not of its default's kind.
fn misfit(key: &KeyPath, value: &Value, default: &Value) -> Option<Diagnostic> {
    let text =
        value.as_str().map(str::trim).filter(|text| !text.is_empty() && !text.contains("${"));
    let among =
        |words: &[&str], text: &str| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if let Some((_, words)) = CHOICES.iter().find(|(name, _)| KeyPath::dotted(name) == *key) {
        let help = match closest(text.filter(|text| !among(words, text))?, words.iter().copied()) {
            Some(near) => Message::did_you_mean(near),
            None => format!("use one of {}", words.join(", ")).into(),
        };
        return Some(warn(codes::INVALID_VALUE, "Hermes does not know this value", help));
    }
    Some(match (default.view(), text) {
        (View::List(_), _) => return super::lists::misfit(key, value),
        (View::Bool(_), Some(text)) if among(&["false", "no", "off"], text) => warn(
            codes::WRONG_TYPE,
            "this is text, which Hermes can take for true",
            "write false, without quotes",
        ),
        (View::Integer(_) | View::Float(_), Some(text))
            if text != "auto" && text.parse::<f64>().is_err() =>
        {
            let help = format!("write digits only; the default is {}", default.to_json());
            warn(codes::WRONG_TYPE, "this is text, where a number belongs", help)
        }
        // Loading has reported this one.
        (View::Map(_), _) if *key == KeyPath::dotted("agent") && truthy(value) => return None,
        (View::Map(section), _) if value.as_map().is_none() && !value.is_null() => {
            let help =
                format!("set a key inside it, such as {}", key.child(section.keys().next()?));
            warn(
                codes::WRONG_TYPE,
                format!("this is {}, and replaces a section with all its defaults", value.kind()),
                help,
            )
        }
        _ => return None,
    })
}

/// A section that is indented under its neighbour.
fn slipped(key: &KeyPath, value: &Value, known: &Value) -> Option<Diagnostic> {
    let section =
        known.get(&key.last()?.as_name()).filter(|_| key.len() > 1 && !value.is_leaf())?;
    let fits = value.as_map()?.keys().all(|inner| section.get(inner).is_some());
    fits.then(|| {
        warn(
            codes::MISPLACED_KEY,
            "this section is read only at the top of the file",
            "remove its indentation",
        )
    })
}

/// The values in which Hermes leaves a `${NAME}` as it is written.
fn unset_references(settings: &Value, variables: &Variables<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    settings.descend(KeyPath::root(), |key, value| {
        let mut unset = None;
        let note = |name: &str| {
            let (plain, rest) =
                name.split_once(":-").map_or((name, false), |(plain, _)| (plain, true));
            let is_name = !plain.is_empty()
                && plain.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
            if unset.is_none() && is_name && variables.get(name).is_none() {
                unset = Some((plain.to_owned(), rest));
            }
            None
        };
        // The only error is growth, and nothing is put in.
        let _ = value.as_str().map(|text| Interpolate::lenient().text(text, note));
        let finding = unset.map(|(name, has_default)| {
            if has_default {
                let message =
                    format!("Hermes knows no default after {name}, so the text stays as written");
                let help = format!("write ${{{name}}}, and set the variable");
                return warn(codes::LITERAL_VARIABLE, message, help);
            }
            let message = format!("{name} is not set here, so the text stays as written");
            let save = format!("save it with `strata hermes env set {name}`");
            Diagnostic::note(codes::UNSET_VARIABLE, message)
                .with_help(format!("{save}, unless Hermes's own environment has it"))
        });
        found.extend(finding.map(|finding| finding.with_path(key.clone()).at(value.origin())));
        key.len() < MAX_DEPTH
    });
    found
}

#[cfg(test)]
mod tests {
    use config_sources::{Document, Format, Yaml};

    use super::*;

    #[test]
    fn a_value_that_cannot_be_meant_is_reported_and_an_unknown_key_is_not() {
        for (text, expected) in [
            ("team: blue\nmodel: {default: m}\nterminal: {backend: '${B}', timeout: '30'}", ""),
            ("approvals: {mode: off}\nbrowser:\nproviders: {terminal: {backend: x}}", ""),
            ("terminal: {backend: dokcer}", "invalid-value terminal.backend"),
            ("toolsets: '[a, b]'", "list-as-string toolsets"),
            ("toolsets: {0: a}", "wrong-type toolsets"),
            ("display: {compact: 'false'}", "wrong-type display.compact"),
            ("terminal: {timeout: 30s}", "wrong-type terminal.timeout"),
            ("compression: false", "wrong-type compression"),
            ("agent: {terminal: {backend: ssh}}", "misplaced-key agent.terminal"),
        ] {
            let settings =
                Yaml::v1_1().parse(&Document::from_text("", text), &mut Vec::new()).unwrap();
            let found: Vec<_> = findings(&settings, &known())
                .iter()
                .map(|d| format!("{} {}", d.code, d.path))
                .collect();
            assert_eq!(found.join(", "), expected, "{text}");
        }
    }
}
