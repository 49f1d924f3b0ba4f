//! A manifest's policy: its tiers, and how they are put together.

use config_policy::{
    Across, Helpers, Hive, ManagedFile, Plist, Policy, RegistryValue, Role, Tier, Variables,
};
use config_sources::host::Platform;
use config_sources::{Error, Host, KeyPath};

use super::Options;
use super::declaration::{DeclaredPolicy, DeclaredTier};
use super::text::Text;

const KINDS: [(&str, &[&str]); 4] = [
    ("file", &["format"]),
    ("plist", &[]),
    ("registry", &[]),
    (
        "url",
        &[
            "format",
            "ca_file",
            "token_env",
            "token_file",
            "timeout_seconds",
            "refresh_seconds",
            "max_bytes",
            "dangerous",
            "optional",
        ],
    ),
];

pub(super) struct Built {
    pub(super) policy: Policy,
    #[cfg(feature = "remote")]
    pub(super) fleet: Option<config_policy::Fleet>,
}

pub(super) fn build(
    declared: &DeclaredPolicy,
    text: &Text,
    host: &Host,
    options: &Options,
) -> Result<Built, Error> {
    let mut policy = Policy::new();
    #[cfg(feature = "remote")]
    let mut remote = None;
    let names = declared.tier_names();
    for (index, tier) in declared.tier.iter().enumerate() {
        let at = KeyPath::dotted("policy.tier").child(index);
        if names[..index].contains(&&*tier.name) {
            let message = "another tier has this name";
            return Err(text.mistake(&at.child("name"), message, "rename one"));
        }
        let name = tier.name.clone();
        let role = if tier.fallback { Role::Fallback } else { Role::Admin };
        let built = match text.kind(&at, &["name", "fallback"], &KINDS)? {
            "file" if !is_system_path(&tier.file) => {
                let help = "write an absolute path, such as /etc/acme/policy.toml";
                return Err(text.mistake(&at.child("file"), "a user could move this file", help));
            }
            "file" => {
                let format = text.format(&at.child("file"), tier.format, &tier.file)?;
                Tier::new(name, role, ManagedFile::new(&tier.file).format(format))
            }
            "plist" if host.platform() == Platform::MacOs => {
                Tier::new(name, role, Plist::managed(&tier.plist))
            }
            "plist" => continue,
            "registry" => match registry(tier, &at.child("registry"), text)? {
                value if host.platform() == Platform::Windows => Tier::new(name, role, value),
                _ => continue,
            },
            #[cfg(feature = "remote")]
            _ if remote.is_none() => {
                let fleet = fleet(tier, declared, &at, text, host, options)?;
                remote = Some((&tier.name, fleet.clone()));
                Tier::new(name, role, fleet)
            }
            _ if cfg!(feature = "remote") => {
                return Err(text.mistake(&at, "only one tier can have a url", "remove one"));
            }
            _ => {
                let help = "turn on the feature `remote` of config-apps";
                return Err(text.mistake(&at, "this program cannot fetch a policy", help));
            }
        };
        policy = policy.tier(built);
    }
    policy = declared.any_true.iter().map(Across::any_true).fold(policy, Policy::step);
    policy = declared.merged.iter().map(Across::merged).fold(policy, Policy::step);
    policy = declared.variables.iter().map(Variables::at).fold(policy, Policy::step);
    if let Some(helper) = &declared.helper {
        text.among(&KeyPath::dotted("policy.helper.tiers"), &names, "tier")?;
        let mut helpers = Helpers::at(&helper.key).named_by(&helper.tiers);
        #[cfg(feature = "remote")]
        if let Some((name, fleet)) = remote.as_ref().filter(|it| helper.tiers.contains(it.0)) {
            helpers = helpers.armed_by(*name, fleet.remote().clone());
        }
        if !options.run_helpers {
            helpers = helpers.without_running("pass --run-helpers to run it");
        }
        policy = policy.step(helpers);
    }
    Ok(Built {
        policy: if declared.tolerant { policy.tolerant() } else { policy },
        #[cfg(feature = "remote")]
        fleet: remote.map(|(_, fleet)| fleet),
    })
}

/// Whether `path` is absolute on Unix or on Windows, whichever this is.
pub(super) fn is_system_path(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":\\")
}

/// The value at a path such as `HKLM\SOFTWARE\Policies\Acme\Settings`.
fn registry(tier: &DeclaredTier, at: &KeyPath, text: &Text) -> Result<RegistryValue, Error> {
    let parts = tier.registry.split_once('\\');
    match parts.and_then(|(hive, rest)| Some((hive, rest.rsplit_once('\\')?))) {
        Some(("HKLM", (key, name))) => Ok(RegistryValue::new(Hive::LocalMachine, key, name)),
        Some(("HKCU", (key, name))) if tier.fallback => {
            Ok(RegistryValue::new(Hive::CurrentUser, key, name))
        }
        Some(("HKCU", _)) => Err(text.mistake(at, "a user can write HKCU", "add fallback = true")),
        _ => Err(text.mistake(at, "not a value in the registry", r"write 'HKLM\KEY\VALUE'")),
    }
}

#[cfg(feature = "remote")]
fn fleet(
    tier: &DeclaredTier,
    policy: &DeclaredPolicy,
    at: &KeyPath,
    text: &Text,
    host: &Host,
    options: &Options,
) -> Result<config_policy::Fleet, Error> {
    let seconds = |count: std::num::NonZeroU32| std::time::Duration::from_secs(count.get().into());
    if !tier.url.starts_with("https://") {
        let message = "policy is fetched over HTTPS only";
        return Err(text.mistake(&at.child("url"), message, "start it with https://"));
    }
    let mut endpoint = config_policy::Endpoint::new(&tier.url);
    endpoint = match (&tier.token_env, &tier.token_file) {
        (Some(_), Some(_)) => {
            let message = "it has both token_env and token_file";
            return Err(text.mistake(at, message, "remove one of the two"));
        }
        (Some(variable), None) => endpoint.token_variable(variable),
        (None, Some(file)) => endpoint.token_file(text.beside(file, host)),
        (None, None) => endpoint,
    };
    if let Some(file) = &tier.ca_file {
        endpoint = endpoint.ca_file(text.beside(file, host));
    }
    if let Some(timeout) = tier.timeout_seconds {
        endpoint = endpoint.timeout(seconds(timeout));
    }
    if let Some(limit) = tier.max_bytes {
        endpoint = endpoint.max_bytes(limit);
    }
    let path = tier.url.split(['?', '#']).next().unwrap_or_default();
    let format = text.format(&at.child("url"), tier.format, path)?;
    let mut fleet = config_policy::Fleet::new(endpoint).format(format);
    // Naming a program to run is dangerous whether or not the manifest says so.
    let helper = policy.helper.iter().map(|helper| (&KeyPath::dotted(&helper.key)).into());
    let dangerous = tier.dangerous.iter().map(|keys| keys.0.clone()).chain(helper);
    fleet = dangerous.fold(fleet, config_policy::Fleet::dangerous);
    if let Some(interval) = tier.refresh_seconds {
        fleet = fleet.refresh(seconds(interval));
    }
    if let Some(help) = &options.offline {
        fleet = fleet.offline(help);
    }
    Ok(if tier.optional { fleet.optional() } else { fleet })
}
