//! Whether `allowedProviders` admits the place that a session's requests go to.

use config_sources::{Diagnostic, KeyPath, Value};
use url::Url;

use super::Session;
use crate::claude::policy::is_on;
use crate::claude::trust::in_policy;
use crate::claude::{codes, install};

const KEY: &str = "allowedProviders";
const CUSTOM: &str = "customEndpoint";

struct Provider {
    /// Its entry in the list.
    name: &'static str,
    /// The variable that selects it.
    switch: Option<&'static str>,
    /// The variable that moves its endpoint.
    endpoint: &'static str,
    /// The domains of its own service.
    domains: &'static [&'static str],
}

const ANTHROPIC: Provider = Provider {
    name: "anthropic",
    switch: None,
    endpoint: "ANTHROPIC_BASE_URL",
    domains: &["api.anthropic.com"],
};

const AWS: &[&str] = &["amazonaws.com", "amazonaws.com.cn", "amazonaws.eu", "api.aws"];

const CLOUDS: [Provider; 5] = [
    Provider {
        name: "bedrock",
        switch: Some("CLAUDE_CODE_USE_BEDROCK"),
        endpoint: "ANTHROPIC_BEDROCK_BASE_URL",
        domains: AWS,
    },
    Provider {
        name: "foundry",
        switch: Some("CLAUDE_CODE_USE_FOUNDRY"),
        endpoint: "ANTHROPIC_FOUNDRY_BASE_URL",
        domains: &["azure.com", "azure.us", "azure.cn"],
    },
    Provider {
        name: "anthropicAws",
        switch: Some("CLAUDE_CODE_USE_ANTHROPIC_AWS"),
        endpoint: "ANTHROPIC_AWS_BASE_URL",
        domains: AWS,
    },
    Provider {
        name: "mantle",
        switch: Some("CLAUDE_CODE_USE_MANTLE"),
        endpoint: "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
        domains: AWS,
    },
    Provider {
        name: "vertex",
        switch: Some("CLAUDE_CODE_USE_VERTEX"),
        endpoint: "ANTHROPIC_VERTEX_BASE_URL",
        domains: &["googleapis.com"],
    },
];

impl Provider {
    fn serves(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let host = format!(".{}", url.host_str().unwrap_or_default());
        url.scheme() == "https"
            && self.domains.iter().any(|domain| host.ends_with(&format!(".{domain}")))
    }
}

impl Session<'_> {
    /// The fault of a policy that does not allow the provider. Where the variables select several,
    /// none of them may be allowed. It is a note where the variables are not a user's.
    pub(super) fn provider_refusal(&self) -> Option<Diagnostic> {
        let list = in_policy(self.layers, KEY)?;
        let is_selected = |cloud: &&Provider| cloud.switch.is_some_and(|name| self.is_on(name));
        let mut selected: Vec<_> = CLOUDS.iter().filter(is_selected).collect();
        if selected.is_empty() {
            selected.push(&ANTHROPIC);
        }
        let faults: Option<Vec<_>> =
            selected.into_iter().map(|provider| self.judge(provider, list)).collect();
        Some(faults?.swap_remove(0).with_path(KeyPath::dotted(KEY)).at(list.origin()))
    }

    /// In a CI job without the program, nobody has had a reason to select a provider.
    fn has_no_user(&self) -> bool {
        is_on(self.host.var("CI")) && install::find(self.host).is_none()
    }

    fn judge(&self, provider: &Provider, list: &Value) -> Option<Diagnostic> {
        let Provider { name, switch, endpoint, .. } = *provider;
        let is_listed = |name| list.items().iter().any(|entry| entry.as_str() == Some(name));
        let fault = |message: String, help: String| {
            Some(Diagnostic::error(codes::PROVIDER_NOT_ALLOWED, message).with_help(help))
        };
        if let Some((url, _)) = self.variable(endpoint).filter(|(url, _)| !provider.serves(url)) {
            let pinned = in_policy(self.layers, "env").and_then(|env| env.get(endpoint)?.as_str());
            if is_listed(CUSTOM) && pinned == Some(url) {
                return None;
            }
            return fault(
                format!("{endpoint} names an endpoint that policy does not admit"),
                format!("unset it, or list \"{CUSTOM}\" and set {endpoint} in policy's env"),
            );
        }
        match switch {
            _ if is_listed(name) => None,
            Some(switch) => fault(
                format!("{switch} selects {name}, which policy does not list"),
                format!("unset it, or list \"{name}\""),
            ),
            // The sign-in to a gateway cannot be seen.
            None if is_listed("gateway") => None,
            None if CLOUDS.iter().any(|cloud| is_listed(cloud.name)) && self.has_no_user() => {
                let message = "Claude Code starts only for users who select a listed provider";
                let help = "to try one, set its CLAUDE_CODE_USE_ variable";
                Some(Diagnostic::note(codes::PROVIDER_NOT_ALLOWED, message).with_help(help))
            }
            None => fault(
                format!("no variable selects a provider, and policy does not list {name}"),
                format!(
                    "set the CLAUDE_CODE_USE_ variable of a listed provider, or list \"{name}\""
                ),
            ),
        }
    }
}
