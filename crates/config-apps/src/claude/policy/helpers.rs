//! `policyHelper` and `policyHelpers`: checking them, and choosing what to run.

use config_policy::{Composition, Helper, Helpers, Remote, is_normal_path};
use config_sources::explain::Outcome;
use config_sources::host::Platform;
use config_sources::schema::{Checker, Verdict};
use config_sources::{
    Context, Cost, Diagnostic, Document, Error, KeyPath, Layer, Shape, Value, map,
};

use super::invalid::repair;
use super::variables::variables_of;
use super::{DEVICE_TIERS, faults};
use crate::claude::format::SettingsJson;
use crate::claude::releases::{Release, since};
use crate::claude::{Options, codes};

const SINGLE: &str = "policyHelper";
const PER_SYSTEM: &str = "policyHelpers";
const ENVELOPE: &str = "managedSettings";
const FATAL: &str = codes::INVALID_HELPER;

const SYSTEMS: [(&str, Platform); 4] = [
    ("linux", Platform::Linux),
    ("macos", Platform::MacOs),
    ("windows", Platform::Windows),
    ("wsl", Platform::Wsl),
];

pub(crate) fn step(release: Release, options: &Options, remote: &Remote) -> Helpers {
    let helpers = Helpers::chosen_by(choose)
        .named_by(DEVICE_TIERS)
        .armed_by("remote", remote.clone())
        .envelope(ENVELOPE, ["claudeMd", "appendSystemPrompt"])
        .format(SettingsJson)
        .check(|layer: &mut Layer, context: &Context<'_>| {
            let mut kept = layer.value().cloned().unwrap_or_default();
            if let Some(map) = kept.as_map_mut() {
                map.retain(|key, _| key != SINGLE && key != PER_SYSTEM);
            }
            layer.reduce(kept, Outcome::Excluded, "a helper cannot name another");
            context.prepare(layer)
        })
        .variables(move |policy, context| {
            let own = policy.value().get("env").into_iter().flat_map(Value::entries);
            let own = own.filter_map(|(name, value)| Some((name, value.as_str()?)));
            let layers: &[_] = if release.has(since::HELPER_GETS_ONLY_POLICY_ENV) {
                &[]
            } else {
                &["user", "flag"]
            };
            let below: Vec<_> = variables_of(layers, context).collect();
            let version = release.to_string();
            let all = below.into_iter().chain(own).chain([("CLAUDE_CODE_VERSION", &*version)]);
            all.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
        });
    if options.run_helpers { helpers } else { helpers.without_running("--run-helpers runs it") }
}

fn choose(settings: &Value, context: &Context<'_>) -> Result<Option<Helper>, Error> {
    let field = |name| settings.get(PER_SYSTEM)?.get(name);
    let system = SYSTEMS.iter().find(|system| system.1 == context.host().platform());
    Ok(match (system.and_then(|system| field(system.0)), field("default")) {
        (Some(entry), default) => Some(Helper::from_entry(entry)?.or_default(default)),
        (None, Some(default)) => Some(Helper::only_default(default)),
        (None, None) => settings.get(SINGLE).map(Helper::from_entry).transpose()?,
    })
}

/// Runs `check_rest` on a policy file without its `policyHelpers`, which has rules of its own.
pub(crate) fn check_apart(
    layer: &mut Layer,
    release: Release,
    context: &Context<'_>,
    check_rest: impl FnOnce(&mut Layer),
) {
    let Some(settings) = layer.value_mut().and_then(Value::as_map_mut) else { return };
    if settings.get(SINGLE).is_some_and(Value::is_null) {
        settings.remove(SINGLE);
    }
    let written = settings.remove(PER_SYSTEM).filter(|written| !written.is_null());
    check_rest(layer);
    let Some(mut helpers) = written else { return };
    let (key, origin) = (KeyPath::dotted(PER_SYSTEM), helpers.origin());
    let Some(entries) = helpers.as_map_mut() else {
        let fault = Diagnostic::error(FATAL, "expected a map from systems to helpers");
        let help = r#"write it like {"linux": {"path": "/usr/libexec/policy"}}"#;
        return layer.report(fault.with_help(help).with_path(key).with_cost(Cost::Key).at(origin));
    };
    entries.retain(|name, entry| {
        let (key, shape) = (
            key.child(name),
            release.settings().field(PER_SYSTEM).and_then(|shape| shape.field(name)),
        );
        let (Some(shape), false) = (shape, entry.is_null()) else { return false };
        let Some(&(_, platform)) = SYSTEMS.iter().find(|system| system.0 == name) else {
            return check_default(layer, key, entry, context);
        };
        if let Some(fields) = entry.as_map_mut() {
            fields.retain(|_, field| !field.is_null());
        }
        let default = entry.get("defaultSettings").cloned();
        if default.as_ref().is_some_and(|default| {
            !check_default(layer, key.child("defaultSettings"), default, context)
        }) {
            return false;
        }
        let checked = check_entry(entry, shape, platform).or_else(|mut fault| {
            (fault.path, fault.cost) = (key.join(&fault.path), Some(Cost::Item));
            faults::report(layer, *fault, &key);
            default
                .map(|default| map! { "defaultSettings" => default }.with_origin(entry.origin()))
                .ok_or(())
        });
        checked.map(|checked| *entry = checked).is_ok()
    });
    repair::set(layer, &key, helpers);
}

/// One system's entry, whose path and interpreter must suit that system.
fn check_entry(entry: &Value, shape: &Shape, platform: Platform) -> Result<Value, Box<Diagnostic>> {
    let mut checker = Checker::default();
    let verdict = checker.plain(shape, entry);
    if verdict == Verdict::Invalid
        && let Some(fault) = checker.faults().iter().find(|fault| fault.cost.is_none())
    {
        return Err(Box::new(fault.clone()));
    }
    let text = |field| entry.get(field).and_then(Value::as_str);
    let (shell, path) = match platform {
        Platform::Windows => ("pwsh", "an absolute, normal path to an .exe"),
        _ => ("sh", "an absolute, normal path"),
    };
    let complete = match (text("path"), text("script"), text("interpreter")) {
        (Some(path), None, None) => is_normal_path(path, platform),
        (None, Some(script), Some(interpreter)) => !script.is_empty() && interpreter == shell,
        (None, None, None) => entry.get("defaultSettings").is_some(),
        _ => false,
    };
    verdict.applied_to(entry).filter(|_| complete).cloned().ok_or_else(|| {
        let message = format!(
            "expected {path}, a script with the interpreter \"{shell}\", or defaultSettings alone"
        );
        Box::new(
            Diagnostic::warning(codes::INVALID_VALUE, message)
                .with_help("correct the entry, or remove it")
                .at(entry.origin()),
        )
    })
}

/// Whether a static default is valid. If not, that is reported.
fn check_default(layer: &mut Layer, key: KeyPath, default: &Value, context: &Context<'_>) -> bool {
    let nested = [ENVELOPE, SINGLE, PER_SYSTEM]
        .into_iter()
        .find(|name| default.get(name).is_some_and(|value| !value.is_null()));
    let fault = if default.as_map().is_none() {
        Some(
            Diagnostic::error(FATAL, format!("expected settings, found {}", default.kind()))
                .at(default.origin()),
        )
    } else if let Some(name) = nested {
        Some(
            Diagnostic::error(FATAL, format!("a default holds plain settings, and no {name}"))
                .at(default.origin()),
        )
    } else {
        let document = layer.document().cloned().unwrap_or_else(|| Document::labelled("<default>"));
        let mut trial = Layer::new("policy", document, default.clone());
        let refusal = context.prepare(&mut trial).err().map(|error| error.diagnostic().clone());
        refusal.or(trial.diagnostics().find(|fault| fault.cost == Some(Cost::File)).cloned())
    };
    let Some(mut fault) = fault else { return true };
    (fault.code, fault.cost, fault.path) = (FATAL, Some(Cost::Key), key.join(&fault.path));
    fault.help.get_or_insert_with(|| "correct the default settings, or remove them".into());
    layer.report(fault);
    false
}

/// An invalid default stops the program, whether or not it would be used.
pub(crate) fn refuse_invalid(policy: &mut Composition, _: &Context<'_>) -> Result<(), Error> {
    let device = policy.admins().filter(|tier| DEVICE_TIERS.contains(&tier.name()));
    let fault = device
        .flat_map(|tier| tier.parts())
        .flat_map(Layer::diagnostics)
        .find(|fault| fault.code == FATAL);
    fault.map_or(Ok(()), |fault| Err(faults::refusal(fault)))
}
