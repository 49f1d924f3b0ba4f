//! The remote tier's cache: when it counts, and what it may not do until it is confirmed.

use config_policy::{Composition, Remote, RemoteState};
use config_sources::explain::Status;
use config_sources::rules::Pattern;
use config_sources::{Context, Diagnostic, Error};

use super::variables::{is_on, variables_of};
use crate::claude::codes;
use crate::claude::format::SettingsJson;
use crate::claude::places::user_file;
use crate::claude::releases::Release;
use crate::claude::tables::pattern;

/// What runs a command or reaches the prompt.
const DANGEROUS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "claudeMd",
    "customHeadersHelper",
    "fileSuggestion",
    "gcpAuthRefresh",
    "hooks",
    "otelHeadersHelper",
    "policyHelper",
    "policyHelpers",
    "processWrapper",
    "proxyAuthHelper",
    "sandbox.bwrapPath",
    "sandbox.ripgrep",
    "sandbox.socatPath",
    "sshHostCommands",
    "statusLine",
    "subagentStatusLine",
    "extraKnownMarketplaces.*.source.headersHelper",
    "extraKnownMarketplaces.*.source.plugins",
];

/// The variables that an unconfirmed cache may set: timeouts, limits and switches that turn a feature
/// off. None routes traffic, names a path or a program, or holds a credential.
const HARMLESS: &[&str] = &[
    "API_TIMEOUT_MS",
    "BASH_DEFAULT_TIMEOUT_MS",
    "BASH_MAX_OUTPUT_LENGTH",
    "BASH_MAX_TIMEOUT_MS",
    "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE",
    "CLAUDE_CODE_API_KEY_HELPER_TTL_MS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS",
    "CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE",
    "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
    "CLAUDE_CODE_MAX_RETRIES",
    "DISABLE_AUTOUPDATER",
    "DISABLE_AUTO_COMPACT",
    "DISABLE_BUG_COMMAND",
    "DISABLE_COST_WARNINGS",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_FEEDBACK_COMMAND",
    "DISABLE_PROMPT_CACHING",
    "DISABLE_TELEMETRY",
    "MAX_MCP_OUTPUT_TOKENS",
    "MAX_THINKING_TOKENS",
    "MCP_TIMEOUT",
    "MCP_TOOL_TIMEOUT",
];

const PROVIDERS: &[&str] = &[
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
];

const ENDPOINT: &str = "ANTHROPIC_BASE_URL";

/// A new session of the remote tier.
pub(crate) fn session(release: Release) -> Remote {
    Remote::new()
        .format(SettingsJson)
        .cache_file(move |host| user_file(host, release).with_file_name("remote-settings.json"))
        .dangerous_table(|| DANGEROUS.iter().copied().map(pattern).collect::<Vec<Pattern>>())
        .allow_variables("env", |name| HARMLESS.contains(&name))
}

/// Sets a cache aside if the program would not ask the server, and otherwise says what is assumed.
pub(super) fn screen_cache(policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
    let Some(tier) = policy.tiers_mut().last_mut() else { return Ok(()) };
    let Some(cache) = tier.parts_mut().first_mut().filter(|part| part.status() != Status::Absent)
    else {
        return Ok(());
    };
    let Some(state) = cache.detail::<RemoteState>().filter(|state| !state.verified).cloned() else {
        return Ok(());
    };
    if let Some(name) = custom_route(context) {
        tier.set_aside(&format!("{name} is set, so the server's policy is not used"));
    } else if cache.raw().is_some_and(|payload| !payload.is_leaf())
        && cache.contribution().is_some()
    {
        let message = "this cache of the server's policy is taken to be in force, though a login cannot be seen";
        let help = "pass the payload with --remote-settings to see it as confirmed";
        cache.report(Diagnostic::note(codes::REMOTE_CACHE_ASSUMED, message).with_help(help));
        let variables = state.withheld.iter().map(|name| ["env", name].into_iter().collect());
        for key in variables.chain(state.held_back) {
            let origin = cache.raw().and_then(|raw| raw.at(&key)).map(|value| value.origin());
            let message = "this counts only once the server has confirmed the payload and, if it runs anything, the user has agreed";
            cache.report(
                Diagnostic::note(codes::REMOTE_WITHHELD, message)
                    .overruling()
                    .with_path(key)
                    .at(origin.unwrap_or_default()),
            );
        }
    }
    Ok(())
}

/// The variable that names a custom endpoint or provider.
fn custom_route(context: &Context<'_>) -> Option<&'static str> {
    let variable = |wanted: &str| {
        let set = variables_of(&["user", "flag"], context).rfind(|(name, _)| *name == wanted);
        set.map(|(_, value)| value).or(context.host().var(wanted))
    };
    let is_first_party = |text: &str| {
        url::Url::parse(text).is_ok_and(|url| url.host_str() == Some("api.anthropic.com"))
    };
    let endpoint = variable(ENDPOINT).filter(|url| !url.is_empty() && !is_first_party(url));
    endpoint
        .map(|_| ENDPOINT)
        .or_else(|| PROVIDERS.iter().copied().find(|name| is_on(variable(name))))
}

#[cfg(test)]
mod tests {
    use config_sources::{Document, Format, Json};

    #[test]
    fn no_variable_known_to_be_withheld_is_on_the_allowlist() {
        let data = Document::from_text("data", include_str!("../../../data/claude-trust.json"));
        let data = Json::new().parse(&data, &mut Vec::new()).unwrap();
        let withheld = data.find("remote_cache_withheld_env.names").unwrap().items();
        assert!(!withheld.is_empty());
        for name in withheld.iter().map(|name| name.as_str().unwrap()) {
            assert!(!super::HARMLESS.contains(&name), "{name}");
        }
    }
}
