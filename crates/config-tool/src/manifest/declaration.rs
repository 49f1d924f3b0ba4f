//! What a manifest may declare.

use std::collections::BTreeMap;
use std::path::PathBuf;

use config_sources::{Error, KeyPath, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::aliases::Alias;
use super::guards::Guarding;
use super::install::DeclaredInstall;
use super::keys::Charge;
use super::layers::Trusted;
use super::limits::Allowed;
use super::policy::DeclaredEtcd;
use super::text::{Keys, Syntax, Text};
use crate::codes;

pub(super) const DEFAULTS: &str = "defaults";
pub(super) const POLICY: &str = "policy";

/// The one version of the manifest's format so far.
const VERSION: i64 = 1;

/// Where a field holds a user's own values or its order counts, it is read from the [`Text`], which
/// has their origins.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Declaration {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub(super) name: String,
    pub(super) schema: Option<PathBuf>,
    #[serde(default, rename = "keys")]
    _keys: BTreeMap<String, IgnoredAny>,
    pub(super) unknown: Option<Charge>,
    pub(super) invalid: Option<Charge>,
    #[serde(default)]
    pub(super) read_text: bool,
    #[serde(default)]
    pub(super) paths: Vec<Keys>,
    pub(super) interpolate: Option<Expansion>,
    #[serde(default)]
    pub(super) tolerant: bool,
    #[serde(default)]
    pub(super) secrets: Vec<Keys>,
    #[serde(default)]
    pub(super) harmless: Vec<Keys>,
    #[serde(default, rename = "defaults")]
    _defaults: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    pub(super) layer: Vec<DeclaredLayer>,
    #[serde(default)]
    pub(super) merge: Vec<Merging>,
    #[serde(default)]
    pub(super) trust: Vec<Trusting>,
    #[serde(default)]
    pub(super) alias: Vec<Alias>,
    #[serde(default)]
    pub(super) allowed: Vec<Allowed>,
    #[serde(default)]
    pub(super) guard: Vec<Guarding>,
    pub(super) policy: Option<DeclaredPolicy>,
    pub(super) install: Option<DeclaredInstall>,
}

impl Declaration {
    /// Whether variables are expanded after the merge, so that a layer may still have references.
    pub(super) fn expands_merged(&self) -> bool {
        matches!(self.interpolate, Some(Expansion::Strict | Expansion::Lenient))
    }

    /// The version comes first, since a later one may have keys that this one lacks.
    pub(super) fn of(text: &Text) -> Result<Self, Error> {
        let key = KeyPath::dotted("version");
        match text.at(&key).and_then(Value::as_i64) {
            Some(VERSION) => {}
            Some(later @ VERSION..) => {
                let message = format!("this strata reads version {VERSION}, not {later}");
                return Err(text.mistake(&key, message, "upgrade strata"));
            }
            _ => {
                let help = format!("start it with version = {VERSION}");
                return Err(text.mistake(&key, "a manifest must name its version", help));
            }
        }
        text.snapshot.extract().map_err(|error| {
            let fault = error.diagnostic();
            let help = match error.code() {
                codes::NOT_SET => Some("add it to the manifest".into()),
                _ => fault.help.clone(),
            };
            text.mistake(&fault.path, &fault.message, help.unwrap_or("correct it".into()))
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Expansion {
    Strict,
    Lenient,
    Shell,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredLayer {
    pub(super) name: String,
    #[serde(rename = "file")]
    _file: Option<IgnoredAny>,
    #[serde(rename = "config")]
    _config: Option<IgnoredAny>,
    #[serde(rename = "upward")]
    _upward: Option<IgnoredAny>,
    #[serde(rename = "drop_ins")]
    _drop_ins: Option<String>,
    pub(super) format: Option<Syntax>,
    #[serde(default)]
    pub(super) required: bool,
    pub(super) read_only: Option<bool>,
    pub(super) folder: Option<String>,
    pub(super) folder_env: Option<String>,
    pub(super) file_env: Option<String>,
    pub(super) home_env: Option<String>,
    pub(super) beside: Option<String>,
    pub(super) creates: Option<String>,
    #[serde(default)]
    pub(super) keeps_order: bool,
    pub(super) macos: Option<String>,
    pub(super) windows: Option<String>,
    #[serde(default)]
    pub(super) protected: bool,
    pub(super) root: Option<Vec<String>>,
    pub(super) root_key: Option<String>,
    pub(super) trusted: Option<Trusted>,
    pub(super) include: Option<String>,
    pub(super) pins: Option<Vec<Keys>>,
    #[serde(default)]
    pub(super) secrets_beside: Vec<String>,
    pub(super) unknown: Option<Charge>,
    pub(super) split: Option<String>,
    pub(super) profile_env: Option<String>,
    #[serde(default)]
    pub(super) yields: bool,
    #[serde(default)]
    pub(super) all: bool,
    pub(super) until: Option<PathBuf>,
    pub(super) env: Option<String>,
    #[serde(default)]
    pub(super) variables: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) ignore: Vec<String>,
    #[serde(default)]
    pub(super) secret_files: bool,
    #[serde(default)]
    pub(super) ignore_empty: bool,
    pub(super) dotenv: Option<String>,
    pub(super) secret_folder: Option<String>,
    pub(super) table: Option<String>,
    pub(super) profile_tables: Option<String>,
    #[serde(default)]
    pub(super) overrides: bool,
    pub(super) etcd: Option<DeclaredEtcd>,
    #[serde(default)]
    #[cfg_attr(not(feature = "etcd"), allow(dead_code))]
    pub(super) optional: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Merging {
    pub(super) keys: Vec<Keys>,
    pub(super) rule: Rule,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Rule {
    Deep,
    Keyed,
    Replace,
    Union,
    Append,
    Intersect,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trusting {
    pub(super) keys: Vec<Keys>,
    #[serde(default)]
    pub(super) only: Vec<String>,
    #[serde(default)]
    pub(super) not: Vec<String>,
    #[serde(default)]
    pub(super) alone: Vec<String>,
    #[serde(default)]
    pub(super) only_tiers: Vec<String>,
    #[serde(rename = "sticky")]
    _sticky: Option<IgnoredAny>,
    #[serde(default, rename = "strictest")]
    _strictest: Vec<IgnoredAny>,
    #[serde(default, rename = "tighten")]
    _tighten: Vec<IgnoredAny>,
    pub(super) layers: Option<Vec<String>>,
    pub(super) lock: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredPolicy {
    pub(super) tier: Vec<DeclaredTier>,
    #[serde(default)]
    pub(super) pin: Vec<Keys>,
    #[serde(default)]
    pub(super) any_true: Vec<String>,
    #[serde(default)]
    pub(super) merged: Vec<String>,
    pub(super) variables: Option<String>,
    pub(super) helper: Option<DeclaredHelper>,
    #[serde(default)]
    pub(super) tolerant: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeclaredHelper {
    pub(super) key: String,
    pub(super) tiers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "remote"), allow(dead_code))]
pub(super) struct DeclaredTier {
    pub(super) name: String,
    #[serde(default)]
    pub(super) fallback: bool,
    pub(super) format: Option<Syntax>,
    #[serde(default)]
    pub(super) file: String,
    #[serde(default)]
    pub(super) plist: String,
    #[serde(default)]
    pub(super) registry: String,
    #[serde(default)]
    pub(super) url: String,
    pub(super) etcd: Option<DeclaredEtcd>,
    #[serde(default)]
    pub(super) public_keys: Vec<String>,
    pub(super) signature_url: Option<String>,
    pub(super) max_age_seconds: Option<std::num::NonZeroU32>,
    pub(super) ca_file: Option<PathBuf>,
    pub(super) token_env: Option<String>,
    pub(super) token_file: Option<PathBuf>,
    pub(super) timeout_seconds: Option<std::num::NonZeroU32>,
    pub(super) refresh_seconds: Option<std::num::NonZeroU32>,
    pub(super) max_bytes: Option<u64>,
    #[serde(default)]
    pub(super) dangerous: Vec<Keys>,
    #[serde(default)]
    pub(super) optional: bool,
}

impl DeclaredPolicy {
    pub(super) fn tier_names(&self) -> Vec<&str> {
        self.tier.iter().map(|tier| tier.name.as_str()).collect()
    }
}
