//! A manifest's policy: its tiers, and how they are put together.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use config_policy::{
    Across, Helpers, Hive, ManagedFile, Plist, Policy, RegistryValue, Role, Tier, Variables,
};
use config_sources::host::Platform;
use config_sources::{Error, Host, KeyPath, Source};
use serde::Deserialize;

use super::Options;
use super::declaration::{DeclaredLayer, DeclaredPolicy, DeclaredTier};
use super::text::Text;

const KINDS: [(&str, &[&str]); 5] = [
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
            "public_keys",
            "signature_url",
            "max_age_seconds",
        ],
    ),
    ("etcd", &["format", "dangerous", "optional", "public_keys", "max_age_seconds"]),
];

/// The table `etcd` of a tier or a layer.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "etcd"), allow(dead_code))]
pub(super) struct DeclaredEtcd {
    pub(super) endpoints: Vec<String>,
    pub(super) key: String,
    pub(super) ca_file: Option<PathBuf>,
    pub(super) client_cert: Option<PathBuf>,
    pub(super) client_key: Option<PathBuf>,
    pub(super) user: Option<String>,
    pub(super) password_env: Option<String>,
    pub(super) password_file: Option<PathBuf>,
    pub(super) timeout_seconds: Option<NonZeroU32>,
    pub(super) refresh_seconds: Option<NonZeroU32>,
}

/// The layers that are in etcd, each with its name.
#[derive(Clone, Debug, Default)]
pub(super) struct EtcdLayers(
    #[cfg(feature = "etcd")] pub(super) Vec<(String, config_policy::Etcd)>,
);

#[cfg_attr(not(feature = "etcd"), allow(unused_variables, unused_mut))]
impl EtcdLayers {
    pub(super) fn of(layers: &[DeclaredLayer], text: &Text, host: &Host) -> Result<Self, Error> {
        let mut all = Self::default();
        #[cfg(feature = "etcd")]
        for (index, layer) in layers.iter().enumerate() {
            let Some(declared) = &layer.etcd else { continue };
            let at = KeyPath::dotted("layer").child(index);
            let etcd = super::servers::etcd(declared, layer.format, &at, text, host)?;
            let etcd = if layer.optional { etcd.optional() } else { etcd };
            let etcd = if layer.read_only == Some(true) { etcd.read_only() } else { etcd };
            all.0.push((layer.name.clone(), etcd));
        }
        Ok(all)
    }

    pub(super) fn source(
        &self,
        name: &str,
        at: &KeyPath,
        text: &Text,
    ) -> Result<Arc<dyn Source>, Error> {
        #[cfg(feature = "etcd")]
        if let Some((_, etcd)) = self.0.iter().find(|(own, _)| own == name) {
            return Ok(Arc::new(etcd.clone()));
        }
        Err(lacks_feature("etcd", at, text))
    }
}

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
                let fleet = super::servers::fleet(tier, declared, &at, text, host, options)?;
                remote = Some((&tier.name, fleet.clone()));
                Tier::new(name, role, fleet)
            }
            _ if cfg!(feature = "remote") => {
                return Err(text.mistake(
                    &at,
                    "only one tier can come from a server",
                    "remove one",
                ));
            }
            _ => return Err(lacks_feature("remote", &at, text)),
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

/// The error for a table at `at` that needs a feature which this program was built without.
pub(super) fn lacks_feature(feature: &str, at: &KeyPath, text: &Text) -> Error {
    let help = format!("turn on the feature `{feature}` of config-tool or config-apps");
    text.mistake(at, "this program cannot read from such a server", help)
}
