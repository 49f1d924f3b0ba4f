//! Faults in policy, each reported with the protection that it costs.

use config_policy::Composition;
use config_sources::explain::Status;
use config_sources::{Context, Cost, Diagnostic, Error, KeyPath, Layer, Segment, Severity, Value};

use crate::claude::codes;

/// It outlives a fault in the rest of `sandbox`.
pub(crate) const CREDENTIALS: &str = "sandbox.credentials";

/// The keys whose loss loosens the policy, and what each gives.
const PROTECTIONS: &[(&str, &str)] = &[
    ("permissions.deny", "deny rules"),
    ("permissions.ask", "ask rules"),
    ("permissions.defaultMode", "the default permission mode"),
    ("permissions.disableBypassPermissionsMode", "the ban on bypassing permissions"),
    ("permissions.disableAutoMode", "the ban on auto mode"),
    ("allowManagedPermissionRulesOnly", "the lock on permission rules"),
    ("allowManagedHooksOnly", "the lock on hooks"),
    ("allowManagedMcpServersOnly", "the lock on MCP servers"),
    ("hooks", "policy's hooks"),
    ("allowedHttpHookUrls", "the allowlist of hook URLs"),
    ("httpHookAllowedEnvVars", "the allowlist of variables for hooks"),
    ("deniedMcpServers", "denials of MCP servers"),
    ("allowedMcpServers", "the allowlist of MCP servers"),
    ("availableModels", "the allowlist of models"),
    ("deniedModels", "denials of models"),
    ("strictKnownMarketplaces", "the allowlist of marketplaces"),
    ("blockedMarketplaces", "blocks on marketplaces"),
    ("allowedChannelPlugins", "the allowlist of channel plugins"),
    ("enabledPlugins", "policy's choice of plugins"),
    ("strictPluginOnlyCustomization", "the limit of customisation to plugins"),
    ("autoMode.soft_deny", "auto mode's denials"),
    ("autoMode.hard_deny", "auto mode's hard denials"),
    ("sandbox.enabled", "the sandbox"),
    ("sandbox.failIfUnavailable", "the refusal to run without a sandbox"),
    ("sandbox.allowUnsandboxedCommands", "the ban on commands outside the sandbox"),
    ("sandbox.network.deniedDomains", "denied domains"),
    ("sandbox.network.strictAllowlist", "the strict allowlist of domains"),
    ("sandbox.network.allowManagedDomainsOnly", "the lock on domains"),
    ("sandbox.filesystem.deny", "denials of paths"),
    ("sandbox.filesystem.denyRead", "denials of reading"),
    ("sandbox.filesystem.denyWrite", "denials of writing"),
    ("sandbox.filesystem.allowManagedReadPathsOnly", "the lock on readable paths"),
    (CREDENTIALS, "the protection of credentials"),
    ("forceLoginMethod", "the required way to log in"),
    ("forceLoginOrgUUID", "the required organisation"),
    ("forceLoginGatewayUrl", "the required gateway"),
    ("forceRemoteSettingsRefresh", "the wait for the server's policy"),
    ("requiredMinimumVersion", "the lowest allowed version"),
    ("requiredMaximumVersion", "the highest allowed version"),
    ("policyHelper", "the helper's policy"),
    ("policyHelpers", "the helper's policy"),
    ("wslInheritsWindowsSettings", "Windows's policy under WSL"),
    ("env", "policy's variables"),
    ("processWrapper", "the wrapper round every process"),
];

/// Losing one item of these only narrows them.
const ALLOWLISTS: &[&str] = &[
    "allowedHttpHookUrls",
    "httpHookAllowedEnvVars",
    "allowedMcpServers",
    "availableModels",
    "strictKnownMarketplaces",
    "allowedChannelPlugins",
];

/// What a file that reads as `written` no longer enforces without the key `lost`.
fn protections(written: &Value, lost: &[Segment]) -> Vec<String> {
    let top = lost.first().map(Segment::as_name);
    let concerned = |(key, _): &&(&str, &str)| {
        if top.as_ref().is_some_and(|top| !key.starts_with(&**top)) {
            return false;
        }
        let path = KeyPath::dotted(key);
        match lost.strip_prefix(&*path) {
            Some(inner) => inner.is_empty() || !ALLOWLISTS.contains(key),
            None if *key == CREDENTIALS && !lost.is_empty() => false,
            None => path.starts_with(lost) && written.at(&path).is_some(),
        }
    };
    let mut found: Vec<String> =
        PROTECTIONS.iter().filter(concerned).map(|row| row.1.to_owned()).collect();
    let unreadable_block = written.at(lost).is_some_and(|block| block.as_map().is_none());
    match lost {
        [name] if found.is_empty() => {
            let name = name.as_name();
            let is_block =
                matches!(&*name, "permissions" | "sandbox" | "autoMode") && unreadable_block;
            found.extend((is_block || is_switch(&name)).then(|| format!("what {name} restricts")));
        }
        [] => {
            let switches = written.entries().filter(|(name, _)| is_switch(name));
            found.extend(switches.take(8).map(|(name, _)| name.chars().take(40).collect()));
        }
        _ => {}
    }
    found.dedup();
    found
}

/// Whether a top-level key turns something off for everyone.
fn is_switch(key: &str) -> bool {
    key.starts_with("disable")
        || matches!(
            key,
            "channelsEnabled"
                | "crossSessionInbound"
                | "enableAllProjectMcpServers"
                | "enableArtifact"
                | "enableWorkflows"
                | "isolatePeerMachines"
                | "minimumVersion"
                | "remoteControlAtStartup"
        )
}

/// Reports a fault for which the program drops the key `lost`. If that fails open, it is an error.
pub(crate) fn report(layer: &mut Layer, mut fault: Diagnostic, lost: &[Segment]) {
    let unwritten = Value::null();
    let lost = protections(layer.raw().unwrap_or(&unwritten), lost);
    if lost.is_empty() || fault.code == codes::UNKNOWN_FIELD {
        fault.severity = Severity::Warning;
    } else {
        (fault.code, fault.severity) = (codes::POLICY_FAILS_OPEN, Severity::Error);
        fault.message = format!("{}; lost: {}", fault.message, lost.join(", ")).into();
    }
    layer.report(fault);
}

/// Says of each unusable file that the program starts without it, and what was in it.
pub(crate) fn name_lost_files(policy: &mut Composition, _: &Context<'_>) -> Result<(), Error> {
    let parts = policy.tiers_mut().iter_mut().flat_map(|tier| tier.parts_mut());
    for part in parts.filter(|part| part.status() == Status::Invalid) {
        let known =
            part.raw().map(|written| protections(written, &[])).filter(|lost| !lost.is_empty());
        let lost = known.map_or("whatever it restricts".to_owned(), |lost| lost.join(", "));
        for fault in
            part.diagnostics_mut().iter_mut().filter(|fault| fault.cost == Some(Cost::File))
        {
            fault.message =
                format!("{}; Claude Code starts without this policy; lost: {lost}", fault.message)
                    .into();
        }
    }
    Ok(())
}

/// The error for a fault that stops the program.
pub(crate) fn refusal(fault: &Diagnostic) -> Error {
    let mut fault = fault.clone();
    fault.message = crate::claude::program::would(
        "Claude Code",
        format!("would not start with this policy: {}", fault.message),
    );
    (fault.cost, fault.severity) = (None, Severity::Error);
    fault.into()
}
