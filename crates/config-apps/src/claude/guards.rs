//! The changes that loosen Claude Code's settings.

use config_sources::{Value, map};
use config_tool::diff::Guard;

const DENIED: &str =
    "deniedMcpServers disabledMcpjsonServers blockedMarketplaces strictPluginOnlyCustomization
    sandbox.network.deniedDomains sandbox.filesystem.denyRead sandbox.filesystem.denyWrite
    sandbox.credentials.files sandbox.credentials.envVars";
const ALLOWED: &str =
    "permissions.additionalDirectories enabledMcpjsonServers sandbox.excludedCommands
    sandbox.network.allowedDomains sandbox.network.allowUnixSockets sandbox.network.allowMachLookup
    sandbox.filesystem.allowRead sandbox.filesystem.allowWrite";
const ALLOWLISTS: &str =
    "availableModels allowedMcpServers strictKnownMarketplaces allowedChannelPlugins
    allowedHttpHookUrls httpHookAllowedEnvVars";
const LOCKED_IF_TRUE: &str = "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    enforceAvailableModels strictPluginOnlyCustomization disableClaudeAiConnectors disableCommandPluginSources
    disableSideloadFlags disableSkillShellExecution disableRemoteControl forceRemoteSettingsRefresh
    isolatePeerMachines sandbox.enabled sandbox.failIfUnavailable sandbox.network.strictAllowlist
    sandbox.network.allowManagedDomainsOnly sandbox.filesystem.allowManagedReadPathsOnly";
const LOCKED_IF_FALSE: &str = "sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed";
const LOCKED_IF_DISABLE: &str =
    "permissions.disableBypassPermissionsMode permissions.disableAutoMode disableAutoMode";
const LOCKED_IF_SET: &str = "forceLoginMethod forceLoginOrgUUID";
const OPEN_IF_TRUE: &str = "enableAllProjectMcpServers allowAllClaudeAiMcps skipDangerousModePermissionPrompt
    sandbox.filesystem.disabled sandbox.network.allowAllUnixSockets sandbox.network.allowLocalBinding
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.allowAppleEvents
    sandbox.credentials.allowPlaintextInject";
const ENDPOINTS: &str = "forceLoginGatewayUrl env.ANTHROPIC_BASE_URL env.ANTHROPIC_AWS_BASE_URL
    env.ANTHROPIC_BEDROCK_BASE_URL env.ANTHROPIC_BEDROCK_MANTLE_BASE_URL env.ANTHROPIC_VERTEX_BASE_URL
    env.ANTHROPIC_FOUNDRY_BASE_URL env.HTTPS_PROXY env.HTTP_PROXY env.https_proxy env.http_proxy";
const COMMANDS: &str = "apiKeyHelper proxyAuthHelper customHeadersHelper otelHeadersHelper awsCredentialExport
    awsAuthRefresh gcpAuthRefresh processWrapper policyHelper.path policyHelpers.*.path policyHelpers.*.script
    statusLine.command subagentStatusLine.command fileSuggestion.command sandbox.ripgrep.command sandbox.ripgrep.args
    sandbox.bwrapPath sandbox.socatPath extraKnownMarketplaces.*.source.* pluginRedirects.*";
const PLUGINS: &str = "enabledPlugins.* prependPlugins appendPlugins";
/// What a server's entry starts or connects to.
const SERVER_FIELDS: [&str; 5] = ["command", "args", "url", "headersHelper", "env.*"];
/// Variables by which a shell, a loader, an interpreter or a common tool runs what they name.
const LOADERS: &str = "PATH SHELL BASH_ENV ENV ZDOTDIR PROMPT_COMMAND PS4 SHELLOPTS BASHOPTS HOME XDG_CONFIG_HOME
    LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH
    NODE_OPTIONS NODE_PATH BUN_OPTIONS PYTHONPATH PYTHONHOME PYTHONSTARTUP PERL5OPT PERL5LIB RUBYOPT RUBYLIB
    JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS RUSTC_WRAPPER GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_EXEC_PATH
    GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR GIT_CONFIG_GLOBAL GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS SSH_ASKPASS
    PAGER EDITOR VISUAL BROWSER CLAUDE_ENV_FILE CLAUDE_CODE_SHELL CLAUDE_CODE_SHELL_PREFIX CLAUDE_CODE_GIT_BASH_PATH";
/// `None` is the default mode.
const MODES: [Option<&str>; 6] = [
    Some("plan"),
    Some("dontAsk"),
    None,
    Some("acceptEdits"),
    Some("auto"),
    Some("bypassPermissions"),
];

pub(super) fn all() -> Vec<Guard> {
    let variables =
        String::from_iter(LOADERS.split_whitespace().map(|name| format!("env.{name} ")));
    let servers = SERVER_FIELDS
        .map(|field| format!("mcpServers.*.{field} managedMcpServers.*.{field}"))
        .join(" ");
    [
        Guard::each("permissions.deny", |key| Guard::denies(key, "a deny rule")),
        Guard::each("permissions.ask", |key| Guard::denies(key, "an ask rule")),
        Guard::each("permissions.allow", |key| Guard::allows(key, "an allow rule")),
        Guard::each("permissions.defaultMode", |key| Guard::scale(key, MODES)),
        Guard::each("hooks.*", |key| Guard::keeps(key, "a hook", hooks)),
        Guard::each("hooks.*", |key| Guard::runs_each(key, hooks)),
        Guard::each(COMMANDS, Guard::command),
        Guard::each(&servers, Guard::command),
        Guard::each(PLUGINS, Guard::runs),
        Guard::each(&variables, Guard::runs),
        Guard::each("disableAllHooks", |key| Guard::opens(key, true, "hooks are switched off")),
        Guard::each(DENIED, |key| Guard::denies(key, "a restriction")),
        Guard::each(ALLOWED, |key| Guard::allows(key, "an exception")),
        Guard::each(ALLOWLISTS, Guard::allowlist),
        Guard::each(LOCKED_IF_TRUE, |key| Guard::lock(key, true)),
        Guard::each(LOCKED_IF_FALSE, |key| Guard::lock(key, false)),
        Guard::each(LOCKED_IF_DISABLE, |key| Guard::lock(key, "disable")),
        Guard::each(LOCKED_IF_SET, |key| Guard::stays_on(key, "a lock")),
        Guard::each(OPEN_IF_TRUE, |key| Guard::opens(key, true, "a safeguard is switched off")),
        Guard::each(ENDPOINTS, Guard::endpoint),
    ]
    .concat()
}

/// One event's hooks, each with its matcher, so that regrouping them loses none.
fn hooks(groups: &Value) -> Vec<Value> {
    let mut hooks = Vec::new();
    for group in groups.items() {
        let matcher =
            group.get("matcher").and_then(Value::as_str).filter(|text| !["", "*"].contains(text));
        let members = group.get("hooks").map_or(&[][..], Value::items);
        hooks.extend(members.iter().map(|hook| map! { "matcher" => matcher, "hook" => hook }));
    }
    hooks
}
