//! The executors: how each agent program is started, as data.

use std::sync::Arc;
use std::time::Duration;

/// A field of a [`Provider`](super::Provider) that an executor can pass on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProviderField {
    /// `type`, the protocol family.
    Type,
    /// `apiBase`, the endpoint.
    ApiBase,
    /// `model`.
    Model,
    /// `apiKey`.
    ApiKey,
}

/// How to start one agent program. It accepts a provider exactly if it
/// [translates](Self::translates) one.
///
/// ```
/// use config_apps::flowcast::{Executor, ProviderField, Flowcast, Options};
///
/// let acme = Executor::new("acme", &["acme", "--ask", "{prompt}", "--steps", "{maxSteps}"])
///     .translates(&[(ProviderField::ApiBase, "ACME_URL"), (ProviderField::ApiKey, "ACME_KEY")]);
/// let mut options = Options::default();
/// options.executors.push(acme);
/// let flowcast = Flowcast::new(options);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Executor {
    pub(super) name: &'static str,
    pub(super) words: &'static [&'static str],
    pub(super) translation: &'static [(ProviderField, &'static str)],
    pub(super) protocol: Option<&'static str>,
    pub(super) model_variable: Option<&'static str>,
    pub(super) extra_flags: &'static [&'static str],
    pub(super) unattended: Option<&'static str>,
    pub(super) timeout: Option<Duration>,
    pub(super) whole_environment: bool,
}

impl Executor {
    /// An executor that starts the program `words[0]` with the other words as its arguments.
    ///
    /// `{prompt}` stands for the prompt and `{uuid}` for a fresh UUID. An option's name in braces,
    /// such as `{model}`, stands for its value; without one, that word and the flag before it are
    /// left out. The program has five minutes, and inherits only a few harmless variables.
    pub const fn new(name: &'static str, words: &'static [&'static str]) -> Self {
        Self {
            name,
            words,
            translation: &[],
            protocol: None,
            model_variable: None,
            extra_flags: &[],
            unattended: None,
            timeout: Some(Duration::from_secs(5 * 60)),
            whole_environment: false,
        }
    }

    /// Accepts a provider, and passes these of its fields in these variables.
    #[must_use]
    pub const fn translates(mut self, variables: &'static [(ProviderField, &'static str)]) -> Self {
        self.translation = variables;
        self
    }

    /// Names the only provider `type` that the program can talk to. Another gets a warning.
    #[must_use]
    pub const fn speaks(mut self, protocol: &'static str) -> Self {
        self.protocol = Some(protocol);
        self
    }

    /// Passes the agent's model in this variable too.
    #[must_use]
    pub const fn model_variable(mut self, name: &'static str) -> Self {
        self.model_variable = Some(name);
        self
    }

    /// Keeps these flags in an agent's `extraArgs`.
    #[must_use]
    pub const fn allows(mut self, flags: &'static [&'static str]) -> Self {
        self.extra_flags = flags;
        self
    }

    /// Names the argument that switches off the program's permission prompts, so that users are told.
    #[must_use]
    pub const fn unattended(mut self, flag: &'static str) -> Self {
        self.unattended = Some(flag);
        self
    }

    /// Sets the time allowed when the agent has no `timeout`. `None` is no limit.
    #[must_use]
    pub const fn timeout(mut self, limit: Option<Duration>) -> Self {
        self.timeout = limit;
        self
    }

    /// Lets the program inherit every variable.
    #[must_use]
    pub const fn whole_environment(mut self) -> Self {
        self.whole_environment = true;
        self
    }

    /// The name that agents use.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether an agent with this executor may name a provider.
    pub(super) fn accepts_provider(&self) -> bool {
        !self.translation.is_empty()
    }

    /// Whether the agent's `option` changes how the program is started.
    pub(super) fn uses(&self, option: &str) -> bool {
        matches!(option, "cwd" | "timeout")
            || option == "model" && self.model_variable.is_some()
            || self.words.iter().any(|word| placeholder(word).is_some_and(|at| at.1 == option))
    }
}

/// A word as the text before its placeholder, the name in the braces, and the text after.
pub(super) fn placeholder(word: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = word.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    name.chars().all(char::is_alphabetic).then_some((before, name, after))
}

/// The caller's executors, then the built-in ones.
#[derive(Clone, Debug)]
pub(super) struct Executors(Arc<[Executor]>);

impl Executors {
    pub(super) fn with(own: Vec<Executor>) -> Self {
        Self(own.into())
    }

    fn all(&self) -> impl Iterator<Item = &Executor> {
        self.0.iter().rev().chain(BUILT_IN)
    }

    pub(super) fn find(&self, name: &str) -> Option<&Executor> {
        self.all().find(|executor| executor.name == name)
    }

    pub(super) fn names(&self) -> Vec<&'static str> {
        self.all().map(Executor::name).collect()
    }
}

const SKIP: &str = "--dangerously-skip-permissions";

#[rustfmt::skip]
const CURSOR: &[&str] = &[
    "agent", "-p", "{prompt}", "--output-format", "stream-json", "--stream-partial-output", "--yolo",
    "--model", "{model}",
];

/// flowcast 0.7.2's, with the model passed to every program.
#[rustfmt::skip]
static BUILT_IN: &[Executor] = &[
    Executor::new("recursive", &[
        "recursive", "--workspace", ".", "--transcript-out", "{transcriptOut}",
        "--pricing-file", "{pricingFile}", "--model", "{model}", "--max-steps", "{maxSteps}",
        "--allow-tools", "{allowTools}", "run", "{prompt}",
    ])
    .translates(&[
        (ProviderField::Type, "RECURSIVE_PROVIDER_TYPE"),
        (ProviderField::ApiBase, "RECURSIVE_API_BASE"),
        (ProviderField::Model, "RECURSIVE_MODEL"),
        (ProviderField::ApiKey, "RECURSIVE_API_KEY"),
    ])
    .allows(&["--max-steps", "--model", "--workspace"]).timeout(None).whole_environment(),

    // flowcast leaves out `--verbose`, without which Claude Code refuses `stream-json`.
    Executor::new("claude", &[
        "claude", "-p", "{prompt}", "--output-format", "stream-json", "--verbose", SKIP,
        "--disallowed-tools", "AskUserQuestion", "--model", "{model}",
    ])
    .translates(&[
        (ProviderField::ApiBase, "ANTHROPIC_BASE_URL"),
        (ProviderField::ApiKey, "ANTHROPIC_AUTH_TOKEN"),
        (ProviderField::Model, "CLAUDE_MODEL"),
    ])
    .speaks("anthropic").model_variable("CLAUDE_MODEL").unattended(SKIP)
    .allows(&["--model", "--output-format", "--max-steps", "--allowedTools", "--system-prompt", SKIP]),

    Executor::new("aider", &[
        "aider", "--message", "{prompt}", "--yes-always", "--no-show-release-notes", "--no-stream",
        "--model", "{model}",
    ])
    .translates(&[(ProviderField::ApiBase, "OPENAI_API_BASE"), (ProviderField::ApiKey, "OPENAI_API_KEY")])
    .speaks("openai").model_variable("AIDER_MODEL").unattended("--yes-always")
    .allows(&["--model", "--edit-format", "--no-auto-commits", "--no-dirty-commits", "--read"])
    .timeout(Some(Duration::from_secs(10 * 60))),

    Executor::new("cursor", CURSOR).model_variable("CURSOR_MODEL").unattended("--yolo")
    .allows(&["--trust", "--force", "--yolo", SKIP]),

    Executor::new("agent", CURSOR).model_variable("CURSOR_MODEL").unattended("--yolo"),

    Executor::new("gemini", &[
        "gemini", "-p", "{prompt}", "--output-format", "stream-json", "--yolo", "--model", "{model}",
    ])
    .model_variable("GEMINI_MODEL").unattended("--yolo"),

    Executor::new("codex", &["codex", "exec", "--json", "{prompt}", "-c", "model=\"{model}\""])
    .model_variable("CODEX_MODEL"),

    Executor::new("agy", &[
        "agy", "--print", "{prompt}", "--conversation", "{uuid}", SKIP, "--model", "{model}",
    ])
    .model_variable("AGY_MODEL").unattended(SKIP).allows(&[SKIP]),

    Executor::new("pi", &[
        "pi", "-p", "{prompt}", "--approve", "--no-extensions", "--model", "{model}",
    ])
    .model_variable("PI_MODEL").unattended("--approve"),

    Executor::new("opencode", &[
        "opencode", "run", "{prompt}", "--auto", "--format", "json", "--model", "{model}",
    ])
    .model_variable("OPENCODE_MODEL").unattended("--auto"),

    Executor::new("kimi-code", &[
        "kimi", "--print", "-p", "{prompt}", "--output-format=stream-json", "--session", "{uuid}",
        "--model", "{model}",
    ])
    .model_variable("KIMI_MODEL"),

    Executor::new("deepseek", &["deepseek", "exec", "-p", "{prompt}", "--model", "{model}"])
    .model_variable("DEEPSEEK_MODEL"),

    Executor::new("qwen-code", &[
        "qwen", "-p", "{prompt}", "--output-format", "stream-json", "--yolo", "--model", "{model}",
    ])
    .model_variable("QWEN_MODEL").unattended("--yolo"),

    Executor::new("codebuddy", &[
        "codebuddy", "-p", "{prompt}", "--output-format", "stream-json", SKIP,
        "--disallowedTools", "AskUserQuestion", "--model", "{model}",
    ])
    .model_variable("CODEBUDDY_MODEL").unattended(SKIP),
];
