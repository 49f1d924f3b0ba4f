//! The `model` setting: its older spellings, and its aliases.

use config_sources::explain::{Outcome, Step};
use config_sources::passes::{Draft, Interpolate};
use config_sources::tree::Map;
use config_sources::{Cost, Diagnostic, Host, KeyPath, Layer, Snapshot, Value, msg};

use super::variables::Variables;
use crate::hermes::values::truthy;
use crate::hermes::{Hermes, Release, codes};

/// Older keys at the root, and the field of `model` that each fills. 0.13 knows the first three.
pub(crate) const ROOT_KEYS: [(&str, &str); 4] = [
    ("provider", "provider"),
    ("base_url", "base_url"),
    ("context_length", "context_length"),
    ("api_base", "base_url"),
];

/// Older fields of `model`, and the field that each fills.
pub(crate) const OLD_FIELDS: [(&str, &str); 3] =
    [("api_base", "base_url"), ("model", "default"), ("name", "default")];

/// A model, as it is asked of a provider.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// Its name, with the origin of the text that it was taken from.
    pub name: Value,
    /// The provider, if one is named.
    pub provider: Option<Value>,
    /// The provider's address, if one is given.
    pub base_url: Option<Value>,
    /// The alias that stood for it.
    pub alias: Option<Value>,
}

impl Hermes {
    /// The model that `name` stands for or, without one, the model in the settings. `None` if no
    /// model is set.
    pub fn model(&self, snapshot: &Snapshot, host: &Host, name: Option<&str>) -> Option<Model> {
        let settings = snapshot.effective();
        let field = |name: &str| field(settings.get("model")?, name);
        let configured = || field("default").or_else(|| settings.get("model").cloned());
        let asked = name.map(Value::from).or_else(configured);
        let asked = asked.filter(|name| truthy(name) && !name.is_container())?;
        let plain = Model {
            name: asked.clone(),
            provider: field("provider"),
            base_url: field("base_url"),
            alias: None,
        };
        let aliased = match self.options.release {
            Release::V0_13 | Release::V0_19 => on_use(settings, &asked, &plain),
            // The setting was resolved at load, and that happens once.
            Release::Specification => {
                let written = name.map_or_else(|| written_default(snapshot, host), |_| Some(asked));
                let entry = written.and_then(|name| alias(settings.find("model.aliases")?, &name));
                entry.filter(|(_, text)| text.as_str().is_some()).map(|(alias, text)| Model {
                    name: text.clone(),
                    alias: Some(alias),
                    ..plain.clone()
                })
            }
        };
        Some(aliased.unwrap_or(plain))
    }
}

/// `model.default` as it was before an alias replaced it.
fn written_default(snapshot: &Snapshot, host: &Host) -> Option<Value> {
    let layer = snapshot.layer_of(snapshot.effective().find("model.default")?.origin())?;
    let mut written = layer.value()?.find("model.default")?.clone();
    let variables = Variables::new(Release::Specification, snapshot.layers(), host);
    Interpolate::lenient().tree(&mut written, &KeyPath::root(), |name| variables.get(name)).ok()?;
    Some(written)
}

/// A real release looks in `model_aliases` first, and splits an entry of `model.aliases` at its first `/`.
fn on_use(settings: &Value, name: &Value, plain: &Model) -> Option<Model> {
    let direct = settings.get("model_aliases").and_then(|aliases| alias(aliases, name));
    if let Some((alias, entry)) = direct
        && let Some(name) = field(entry, "model")
    {
        let (provider, base_url) = (field(entry, "provider"), field(entry, "base_url"));
        return Some(Model { name, provider, base_url, alias: Some(alias) });
    }
    let (alias, entry) = alias(settings.find("model.aliases")?, name)?;
    let part = |text: &str| Value::from(text).with_origin(entry.origin());
    let text = entry.as_str()?.trim();
    let (provider, name) = match text.split_once('/') {
        Some((provider, name)) => (Some(part(provider)), part(name)),
        None => (plain.provider.clone(), part(text)),
    };
    Some(Model { name, provider, base_url: None, alias: Some(alias) })
}

fn field(map: &Value, name: &str) -> Option<Value> {
    map.get(name).filter(|value| truthy(value)).cloned()
}

/// The entry of `aliases` that `name` names, trimmed and in any case.
fn alias<'a>(aliases: &'a Value, name: &Value) -> Option<(Value, &'a Value)> {
    let fold = |name: &str| name.trim().to_lowercase();
    let wanted = fold(&name.as_str().map_or_else(|| name.to_json(), str::to_owned));
    let aliases = aliases.as_map()?;
    let (alias, entry) = aliases.iter().rfind(|(alias, _)| fold(alias) == wanted)?;
    Some((Value::from(alias).with_origin(aliases.key_origin(alias)?), entry))
}

/// Replaces a `model.default` that is an alias by the alias's text, once.
pub(crate) fn resolve_alias(draft: &mut Draft) {
    let found = draft.value().get("model").and_then(|model| {
        let (name, text) = alias(model.get("aliases")?, model.get("default")?)?;
        text.as_str().and(name.as_str()).map(|name| (name.to_owned(), text.clone()))
    });
    let Some((name, text)) = found else { return };
    let slot = draft.value_mut().at_mut(&KeyPath::dotted("model.default")).expect("it was found");
    let said = msg!("step.model_alias", "the alias {name} is replaced by its entry", name);
    let step = Step::new(slot.origin(), said).with_source(text.origin());
    slot.rewrite(text);
    draft.trace(step);
}

/// Moves the older spellings in a file into the long form of `model`.
pub(crate) fn normalize(layer: &mut Layer, release: Release) {
    let (root_keys, old_fields) = match release {
        Release::V0_13 => (&ROOT_KEYS[..3], &[][..]),
        _ => (&ROOT_KEYS[..], &OLD_FIELDS[..]),
    };
    let Some(mut root) = layer.contribution().cloned() else { return };
    let is_set = |value: Option<&Value>| value.is_some_and(truthy);
    let written = root.get("model").cloned();
    let at_root = root_keys.iter().filter_map(|(old, _)| root.get(old));
    let nested = old_fields.iter().filter_map(|(old, _)| written.as_ref()?.get(old));
    let Some(cause) = at_root.chain(nested).find(|value| truthy(value)).map(Value::origin) else {
        return;
    };
    let mut model = match &written {
        Some(long) if long.as_map().is_some() => long.as_map().cloned().unwrap_or_default(),
        Some(short) if truthy(short) => Map::from_iter([("default", short.clone())]),
        _ => Map::new(),
    };

    let settings = root.as_map_mut().expect("a layer is a map");
    let mut older: Vec<_> = root_keys
        .iter()
        .map(|&(old, field)| (old.to_owned(), settings.remove(old), field))
        .collect();
    let named = old_fields.iter().any(|(old, field)| *field == "default" && is_set(model.get(old)));
    let has_default = named || is_set(model.get("default"));
    for &(old, field) in old_fields.iter().filter(|(_, field)| has_default || *field != "default") {
        older.push((format!("model.{old}"), model.remove(old), field));
    }
    for (old, value, field) in older {
        let Some(value) = value.filter(truthy) else { continue };
        match model.get(field).filter(|current| truthy(current)) {
            None => {
                layer.trace(Step::new(value.origin(), format!("written as {old}, an older form")));
                model.insert(field, value);
            }
            Some(current) if *current == value => {}
            Some(_) => layer.report(
                Diagnostic::warning(
                    codes::ALIAS_IGNORED,
                    format!("this file also sets model.{field}"),
                )
                .with_help(format!("move what you need into model.{field}"))
                .with_path(KeyPath::dotted(&old))
                .with_cost(Cost::Key)
                .at(value.origin()),
            ),
        }
    }
    let origin = written.as_ref().map_or(cause, Value::origin);
    settings.insert("model", Value::from(model).with_origin(origin));
    layer.reduce(root, Outcome::Shadowed, "an older form of a field of model that is set");
}
