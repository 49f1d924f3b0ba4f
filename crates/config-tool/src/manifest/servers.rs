//! What a manifest takes from a server: a tier of policy, or a layer in etcd.
//!
//! A manifest may come with a clone, so credentials and edits go only to an address that the user
//! has agreed to.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use config_policy::{Endpoint, Fleet};
use config_sources::{Error, Host, KeyPath};

use super::Options;
use super::declaration::{DeclaredPolicy, DeclaredTier};
use super::text::Text;

fn seconds(count: NonZeroU32) -> Duration {
    Duration::from_secs(count.get().into())
}

/// The tier at `at`, which has a `url` or an `etcd`.
pub(super) fn fleet(
    tier: &DeclaredTier,
    policy: &DeclaredPolicy,
    at: &KeyPath,
    text: &Text,
    host: &Host,
    options: &Options,
) -> Result<Fleet, Error> {
    let mut fleet = match &tier.etcd {
        #[cfg(feature = "etcd")]
        Some(declared) => Fleet::new(etcd(declared, tier.format, at, text, host)?),
        #[cfg(not(feature = "etcd"))]
        Some(_) => return Err(super::policy::lacks_feature("etcd", at, text)),
        None => {
            let endpoint = endpoint(tier, at, text, host)?;
            let path = tier.url.split(['?', '#']).next().unwrap_or_default();
            let format = text.format(&at.child("url"), tier.format, path)?;
            options.offline.iter().fold(Fleet::new(endpoint).format(format), Fleet::offline)
        }
    };
    let keys = at.child("public_keys");
    if tier.public_keys.is_empty() && (text.at(&keys).is_some() || tier.signature_url.is_some()) {
        let help = "list the last line of minisign.pub in public_keys";
        return Err(text.mistake(&keys, "no key is named, so nothing would be verified", help));
    }
    for (index, key) in tier.public_keys.iter().enumerate() {
        fleet = fleet.signed_by(key).map_err(|error| {
            let fault = error.diagnostic();
            text.mistake(
                &keys.child(index),
                &fault.message,
                fault.help.as_deref().unwrap_or_default(),
            )
        })?;
    }
    // Naming a program to run is dangerous whether or not the manifest says so.
    let helper = policy.helper.iter().map(|helper| (&KeyPath::dotted(&helper.key)).into());
    let dangerous = tier.dangerous.iter().map(|keys| keys.0.clone()).chain(helper);
    fleet = dangerous.fold(fleet, Fleet::dangerous);
    if let Some(interval) = tier.refresh_seconds {
        fleet = fleet.refresh(seconds(interval));
    }
    if let Some(limit) = tier.max_age_seconds {
        fleet = fleet.max_age(seconds(limit));
    }
    Ok(if tier.optional { fleet.optional() } else { fleet })
}

fn endpoint(
    tier: &DeclaredTier,
    at: &KeyPath,
    text: &Text,
    host: &Host,
) -> Result<Endpoint, Error> {
    for (name, url) in [("url", Some(&tier.url)), ("signature_url", tier.signature_url.as_ref())] {
        if url.is_some_and(|url| !url.starts_with("https://")) {
            let message = "policy is fetched over HTTPS only";
            return Err(text.mistake(&at.child(name), message, "start it with https://"));
        }
    }
    let mut endpoint = Endpoint::new(&tier.url);
    endpoint = match (&tier.token_env, &tier.token_file) {
        (Some(_), Some(_)) => {
            let message = "it has both token_env and token_file";
            return Err(text.mistake(at, message, "remove one of the two"));
        }
        (Some(variable), None) => endpoint.token_variable(variable),
        (None, Some(file)) => endpoint.token_file(text.beside(file, host)),
        (None, None) => endpoint,
    };
    if let Some(url) = &tier.signature_url {
        endpoint = endpoint.signature_url(url);
    }
    if let Some(file) = &tier.ca_file {
        endpoint = endpoint.ca_file(text.beside(file, host));
    }
    if let Some(timeout) = tier.timeout_seconds {
        endpoint = endpoint.timeout(seconds(timeout));
    }
    if let Some(limit) = tier.max_bytes {
        endpoint = endpoint.max_bytes(limit);
    }
    Ok(agreement(text, host).into_iter().fold(endpoint, Endpoint::needs_agreement))
}

/// The `etcd` of the layer or tier at `at`.
#[cfg(feature = "etcd")]
pub(super) fn etcd(
    declared: &super::policy::DeclaredEtcd,
    format: Option<super::text::Syntax>,
    at: &KeyPath,
    text: &Text,
    host: &Host,
) -> Result<config_policy::Etcd, Error> {
    use config_policy::Etcd;

    let (at, beside) = (at.child("etcd"), |file| text.beside(file, host));
    let is_url = |url: &String| url.starts_with("https://") || url.starts_with("http://");
    if declared.endpoints.is_empty() || !declared.endpoints.iter().all(is_url) {
        let help = "write each like https://etcd1.example.com:2379";
        return Err(text.mistake(&at.child("endpoints"), "expected a list of URLs", help));
    }
    if declared.key.is_empty() {
        return Err(text.mistake(
            &at.child("key"),
            "the key is empty",
            "write it like /acme/settings.toml",
        ));
    }
    let format = text.format(&at.child("key"), format, &declared.key)?;
    let mut etcd = Etcd::new(&declared.endpoints, &declared.key).format(format);
    etcd = match (&declared.user, &declared.password_env, &declared.password_file) {
        (None, None, None) => etcd,
        (Some(user), Some(variable), None) => etcd.password_variable(user, variable),
        (Some(user), None, Some(file)) => etcd.password_file(user, beside(file)),
        _ => {
            let help = "give user, and one of password_env and password_file";
            return Err(text.mistake(&at, "a login needs a user and one password", help));
        }
    };
    etcd = match (&declared.client_cert, &declared.client_key) {
        (None, None) => etcd,
        (Some(certificate), Some(key)) => etcd.client_certificate(beside(certificate), beside(key)),
        _ => {
            return Err(text.mistake(
                &at,
                "client_cert and client_key go together",
                "add the other",
            ));
        }
    };
    if let Some(file) = &declared.ca_file {
        etcd = etcd.ca_file(beside(file));
    }
    if let Some(timeout) = declared.timeout_seconds {
        etcd = etcd.timeout(seconds(timeout));
    }
    if let Some(interval) = declared.refresh_seconds {
        etcd = etcd.refresh(seconds(interval));
    }
    Ok(agreement(text, host).into_iter().fold(etcd, Etcd::needs_agreement))
}

/// How the user agrees to the manifest's addresses, or `None` if an administrator chose them.
fn agreement(text: &Text, host: &Host) -> Option<String> {
    let file = text.document.file().unwrap_or(Path::new("."));
    let path = host.abbreviate(file);
    (!is_an_administrator_s(file))
        .then(|| format!("if you trust that address, run `strata app {path} policy fetch`"))
}

/// Whether only root can write `file`, or put another in its place. A checkout of root's own does
/// not count, since what root clones is root's whoever wrote it.
#[cfg(unix)]
fn is_an_administrator_s(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let is_root = rustix::process::geteuid().is_root();
    let is_safe = |step: &Path| {
        let is_closed = |found: &std::fs::Metadata| {
            let is_sticky = found.is_dir() && found.mode() & 0o1000 != 0;
            found.uid() == 0 && (found.mode() & 0o022 == 0 || is_sticky)
        };
        step.symlink_metadata().is_ok_and(|entry| entry.uid() == 0)
            && step.metadata().is_ok_and(|found| is_closed(&found))
            && !(is_root && step.join(".git").exists())
    };
    file.canonicalize().is_ok_and(|real| file.ancestors().chain(real.ancestors()).all(is_safe))
}

#[cfg(not(unix))]
fn is_an_administrator_s(_: &Path) -> bool {
    false
}
