//! The typed struct that every library extracts: all that the workload sets, in owned values.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) model: String,
    cleanup_period_days: u32,
    permissions: Permissions,
    env: BTreeMap<String, String>,
    hooks: BTreeMap<String, Vec<HookGroup>>,
    pub(crate) enabled_plugins: BTreeMap<String, bool>,
    sandbox: Sandbox,
}

impl Settings {
    /// The same with each rule and domain once, so that a union can be compared with a join.
    pub(crate) fn without_repeats(mut self) -> Self {
        let Permissions { allow, ask, deny, .. } = &mut self.permissions;
        for list in [allow, ask, deny, &mut self.sandbox.network.allowed_domains] {
            let mut seen = BTreeSet::new();
            list.retain(|item| seen.insert(item.clone()));
        }
        self
    }
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Permissions {
    default_mode: String,
    allow: Vec<String>,
    ask: Vec<String>,
    deny: Vec<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub(crate) struct HookGroup {
    matcher: String,
    hooks: Vec<Hook>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Hook {
    r#type: String,
    command: String,
    timeout: u32,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Sandbox {
    enabled: bool,
    network: Network,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Network {
    allowed_domains: Vec<String>,
}

/// The same for confique, whose own derive must declare each level that merges.
#[allow(dead_code, non_snake_case, reason = "it is only filled, and confique renames no field")]
pub(crate) mod layered {
    use std::collections::BTreeMap;

    use confique::Config;

    #[derive(Config)]
    pub(crate) struct Settings {
        #[config(env = "APP_MODEL")]
        pub(crate) model: String,
        cleanupPeriodDays: u32,
        #[config(nested)]
        permissions: Permissions,
        env: BTreeMap<String, String>,
        hooks: BTreeMap<String, Vec<super::HookGroup>>,
        enabledPlugins: BTreeMap<String, bool>,
        #[config(nested)]
        sandbox: Sandbox,
    }

    #[derive(Config)]
    pub(crate) struct Permissions {
        defaultMode: String,
        allow: Vec<String>,
        ask: Vec<String>,
        deny: Vec<String>,
    }

    #[derive(Config)]
    pub(crate) struct Sandbox {
        #[config(env = "APP_SANDBOX__ENABLED")]
        enabled: bool,
        network: super::Network,
    }
}
