//! A finished policy as an administrator wants to see it.

use config_policy::{HelperState, RemoteState};
use config_sources::{Layer, Snapshot, Value};

use crate::claude::trust::{LOCKS, in_policy, is_locked, is_plugin_only, policy_layer};

/// Lists that a repository's files add to, and that no lock guards.
const UNGUARDED: &[&str] = &[
    "permissions.additionalDirectories",
    "sandbox.excludedCommands",
    "sandbox.filesystem.allowWrite",
    "allowedHttpHookUrls",
    "httpHookAllowedEnvVars",
];

/// Which policy is in force, and where a repository can get round it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PolicyOverview<'a> {
    /// The tier that the policy comes from.
    pub origin: Option<&'a str>,
    /// The policy's settings.
    pub settings: Option<&'a Value>,
    /// Every file and tier that was looked at, lowest first.
    pub parts: &'a [Layer],
    /// The helper, if the winning tier names one.
    pub helper: Option<&'a HelperState>,
    /// How the remote tier's cache stands, if it has a payload.
    pub remote: Option<&'a RemoteState>,
    /// The locks that are set.
    pub locks: Vec<&'static str>,
    /// What a repository's files can still widen.
    pub openings: Vec<Opening<'a>>,
}

/// A key by which a repository can grant more than policy does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opening<'a> {
    /// The dotted key.
    pub key: &'static str,
    /// The key that would close it, if there is one.
    pub closed_by: Option<&'static str>,
    /// What a project or local file sets there now.
    pub used_by: Option<&'a Value>,
}

impl<'a> PolicyOverview<'a> {
    pub(crate) fn of(snapshot: &'a Snapshot) -> Self {
        let layers = snapshot.layers();
        let policy = policy_layer(layers);
        let parts = policy.map_or(&[][..], Layer::parts);
        let settings = policy.and_then(Layer::contribution).filter(|settings| !settings.is_leaf());
        Self {
            origin: policy.and_then(Layer::tier),
            settings,
            parts,
            helper: parts.iter().find_map(Layer::detail),
            remote: parts.iter().filter(|part| part.value().is_some()).find_map(Layer::detail),
            locks: LOCKS.iter().map(|row| row.0).filter(|lock| is_locked(layers, lock)).collect(),
            openings: settings.map_or_else(Vec::new, |_| openings(layers)),
        }
    }
}

/// A key is listed where policy has a say in its area, or a repository sets it.
fn openings(layers: &[Layer]) -> Vec<Opening<'_>> {
    let has = |key: &str| in_policy(layers, key).is_some();
    let unlocked = LOCKS.iter().filter(|(lock, _)| !is_locked(layers, lock));
    let hooks_shut = is_plugin_only(layers, "hooks") || is_locked(layers, "disableAllHooks");
    let guardable = unlocked
        .map(|(lock, keys)| (keys[0], Some(*lock)))
        .filter(|row| row.0 != "hooks" || !hooks_shut);
    let mut rows: Vec<_> = guardable.chain(UNGUARDED.iter().map(|key| (*key, None))).collect();
    if has("model") && !has("availableModels") && !has("env.ANTHROPIC_MODEL") {
        rows.push(("env.ANTHROPIC_MODEL", Some("availableModels")));
    }
    let repository = || {
        layers
            .iter()
            .flat_map(Layer::sources)
            .filter(|layer| matches!(layer.name(), "project" | "local"))
    };
    let opening = |(key, closed_by): (&'static str, _)| {
        let used_by = repository()
            .filter_map(|layer| layer.contribution()?.find(key))
            .rfind(|value| !value.is_container() || !value.is_leaf());
        let area = key.split('.').next().unwrap_or(key);
        (used_by.is_some() || has(area) || area == "env").then_some(Opening {
            key,
            closed_by,
            used_by,
        })
    };
    rows.into_iter().filter_map(opening).collect()
}
