//! Whose values the program obeys, key by key, and the locks by which policy shuts the others out.

pub(super) mod effective;

use std::collections::BTreeMap;

use config_sources::explain::Step;
use config_sources::rules::{Pattern, Rules, TrustRules};
use config_sources::{KeyPath, Layer, Snapshot, Trust, Value};

use super::PermissionRule;
use super::policy::DEVICE_TIERS;
use super::releases::{Release, since};
use super::tables::{self, Rule, pattern};

/// The layers that a repository cannot write.
const TRUSTED: [&str; 3] = ["policy", "flag", "user"];

pub(super) const DOMAIN_LOCK: &str = "sandbox.network.allowManagedDomainsOnly";

/// Each lock, and the keys that are read from policy alone while it is true.
pub(super) const LOCKS: &[(&str, &[&str])] = &[
    ("allowManagedHooksOnly", &["hooks"]),
    (
        "allowManagedPermissionRulesOnly",
        &["permissions.allow", "permissions.ask", "permissions.deny"],
    ),
    ("allowManagedMcpServersOnly", &["allowedMcpServers"]),
    (DOMAIN_LOCK, &["sandbox.network.allowedDomains"]),
    ("sandbox.filesystem.allowManagedReadPathsOnly", &["sandbox.filesystem.allowRead"]),
];

/// Adds the trust rules of `release`. Each set is built when it is first needed.
pub(super) fn add(to: &mut Rules, release: Release) {
    if release.has(since::REPOSITORY_CANNOT_BYPASS) {
        to.trust(TrustRules::lazy(no_bypass));
    }
    if release.has(since::TRUST_SHAPES_EFFECTIVE) {
        to.trust(TrustRules::lazy(effective::enforced).enforced());
        to.trust(TrustRules::lazy(effective::obeyed));
        return;
    }
    to.trust(TrustRules::lazy(rules));
    if release.has(since::LATER_KEYS) {
        to.trust(TrustRules::lazy(effective::of_later_keys));
    }
}

/// Unlike with [`default_mode`], a lower layer takes over.
fn no_bypass() -> Vec<(Pattern, Trust)> {
    let rule = Trust::custom("default-mode", |claim, _| {
        let layer = claim.layer.name();
        (claim.value.as_str() == Some("bypassPermissions")
            && tables::MODE_IGNORED_FROM.contains(&layer))
        .then(|| format!("{layer} may not choose \"bypassPermissions\"").into())
    });
    vec![(pattern("permissions.defaultMode"), rule)]
}

/// The trust rules of the first release, in the order in which they apply.
fn rules() -> Vec<(Pattern, Trust)> {
    // This comes before the key's own rule, which picks the highest of what is left.
    let mut rules = vec![(
        pattern("sandbox.filesystem.disabled"),
        Trust::only(["policy"]).when("policy restricts the sandbox's files", restricts_files),
    )];
    let (highest, mut by_sources) = (Trust::highest(), BTreeMap::new());
    for &(key, rule, sources) in tables::TRUSTED_KEYS {
        // Many keys share a few lists of sources.
        let mut only = || {
            by_sources
                .entry(sources)
                .or_insert_with(|| Trust::only(sources.iter().copied()))
                .clone()
        };
        let trusted = || Trust::only(TRUSTED).named("trusted-values");
        let mut add = |key: &str, rule| rules.push((pattern(key), rule));
        match rule {
            Rule::ManagedOnly => add(key, only().named("managed-only")),
            Rule::DeviceOnly => add(key, Trust::only_tiers(DEVICE_TIERS).named("device-only")),
            Rule::TrustedOnly => {
                add(key, only().named("trusted-only"));
                add(key, highest.clone().named("trusted-only"));
            }
            Rule::TrustedMerged => add(key, only().named("trusted-only")),
            Rule::TrustedPrefix(prefix) => {
                let fits =
                    move |value: &Value| value.as_str().is_some_and(|id| id.starts_with(prefix));
                add(key, trusted().for_values(fits));
            }
            Rule::TrustedMode(mode) => {
                let fits =
                    move |entry: &Value| entry.get("mode").and_then(Value::as_str) == Some(mode);
                add(&format!("{key}.*"), trusted().for_values(fits));
            }
            Rule::NotProject => add(key, only().named("not-project")),
            Rule::AnyTrue => add(key, Trust::sticky(true)),
            Rule::AnyFalse => {
                add(key, only().named("not-project"));
                add(key, only_false());
            }
            Rule::TightenOnly(order) => add(key, Trust::tighten(order, ["project", "local"])),
            Rule::DefaultMode => add(key, default_mode()),
        }
    }
    for &(lock, keys) in LOCKS {
        let rule = Trust::only(["policy"]).when_set("policy", lock);
        rules.extend(keys.iter().map(|key| (pattern(key), rule.clone())));
    }
    let plugins_only = Trust::only(["policy", "plugins"])
        .when("strictPluginOnlyCustomization covers hooks", |layers| {
            is_plugin_only(layers, "hooks")
        });
    rules.extend([(pattern("hooks"), plugins_only), (pattern("hooks"), hooks_disabled())]);
    rules
}

fn only_false() -> Trust {
    Trust::custom("any-false", |claim, _| {
        (claim.value.as_bool() != Some(false)).then(|| "only false has an effect".into())
    })
}

/// A mode that a repository may not choose leaves the key unset: a lower layer does not take over.
fn default_mode() -> Trust {
    Trust::custom("default-mode", |_, claims| {
        let highest = claims.all.last()?;
        let (mode, layer) = (highest.value.as_str()?, highest.layer.name());
        (tables::MODE_IGNORED.contains(&mode) && tables::MODE_IGNORED_FROM.contains(&layer)).then(
            || format!("{layer} may not choose \"{mode}\", and no lower layer takes over").into(),
        )
    })
}

/// The merged `disableAllHooks` stops every hook but policy's, which only policy can stop.
fn hooks_disabled() -> Trust {
    Trust::custom("lock", |claim, claims| {
        let flag = |layer: &Layer| layer.claims()?.get("disableAllHooks")?.as_bool();
        let setter = claims.layers.iter().rfind(|layer| flag(layer).is_some())?;
        let reaches = claim.layer.name() != "policy" || setter.name() == "policy";
        (reaches && flag(setter) == Some(true))
            .then(|| format!("{} sets disableAllHooks", setter.name()).into())
    })
}

pub(super) fn policy_layer(layers: &[Layer]) -> Option<&Layer> {
    layers.iter().rfind(|layer| layer.name() == "policy")
}

/// What the policy says for the dotted `key`, as it is obeyed.
pub(super) fn in_policy<'a>(layers: &'a [Layer], key: &str) -> Option<&'a Value> {
    policy_layer(layers)?.claims()?.find(key)
}

/// Whether the policy sets the dotted `key` to true.
pub(super) fn is_locked(layers: &[Layer], key: &str) -> bool {
    in_policy(layers, key).and_then(Value::as_bool) == Some(true)
}

/// Whether things of this kind come only from policy and plugins.
pub(super) fn is_plugin_only(layers: &[Layer], kind: &str) -> bool {
    in_policy(layers, "strictPluginOnlyCustomization").is_some_and(|kinds| {
        kinds.as_bool() == Some(true)
            || kinds.items().iter().any(|listed| listed.as_str() == Some(kind))
    })
}

fn restricts_files(layers: &[Layer]) -> bool {
    let files = in_policy(layers, "sandbox.credentials.files").map_or(&[][..], Value::items);
    in_policy(layers, "sandbox.filesystem").is_some()
        || files.iter().any(|file| file.get("mode").and_then(Value::as_str) == Some("deny"))
}

/// What the rules cannot express about `key`, since the value is obeyed in one use and not another.
pub(super) fn caveats(snapshot: &Snapshot, key: &KeyPath) -> Vec<Step> {
    let about = |dotted| key.starts_with(&KeyPath::dotted(dotted));
    let layer_of = |value: &Value| snapshot.layer_of(value.origin()).map(Layer::name);
    let mut caveats = Vec::new();
    let caveat = |text: &str, value: &Value| {
        let mut step = Step::new(value.origin(), text);
        step.location = snapshot.locate(value.origin());
        step
    };
    if about("disableCommandPluginSources")
        && let Some(lock) = in_policy(snapshot.layers(), "allowManagedHooksOnly")
        && snapshot
            .obeyed()
            .get("disableCommandPluginSources")
            .is_some_and(|on| on.origin() == lock.origin())
    {
        caveats.push(caveat("policy does not set it, so it follows allowManagedHooksOnly", lock));
    }
    let mode = about("permissions.defaultMode")
        .then(|| snapshot.obeyed().find("permissions.defaultMode"))
        .flatten();
    if mode.and_then(Value::as_str) == Some("bypassPermissions")
        && let Some(ban) = snapshot.obeyed().find("permissions.disableBypassPermissionsMode")
    {
        caveats.push(caveat("disableBypassPermissionsMode keeps a session out of this mode", ban));
    } else if let Some(mode) = mode
        && layer_of(mode) == Some("project")
        && mode.as_str().is_some_and(|mode| tables::MODE_FILTERED_BY_SDK.contains(&mode))
    {
        let text =
            "the program acts on this mode from a project file, but the SDK's filter removes it";
        caveats.push(caveat(text, mode));
    }
    if (about("permissions.allow") || about("sandbox.network.allowedDomains"))
        && is_locked(snapshot.layers(), DOMAIN_LOCK)
    {
        let rules = snapshot.obeyed().find("permissions.allow").map_or(&[][..], Value::items);
        let fetches = |rule: &&Value| {
            let split = PermissionRule::split(rule.as_str().unwrap_or_default());
            split.tool() == "WebFetch"
                && split.content().is_some()
                && layer_of(rule) != Some("policy")
        };
        let text =
            "this rule opens no domain in the sandbox, because policy sets allowManagedDomainsOnly";
        caveats.extend(rules.iter().filter(fetches).map(|rule| caveat(text, rule)));
    }
    caveats
}
