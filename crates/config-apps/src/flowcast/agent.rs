//! An agent: an executor, its options and perhaps a provider.

use config_sources::tree::Map;
use config_sources::{Diagnostic, Error, Severity, Value, map};

use super::entries::{AGENTS, downgraded, key_of};
use super::{Catalog, Executor, Mode, Provider, ProviderField, codes, javascript, lint, options};

/// A resolved agent.
#[derive(Clone, Debug)]
pub struct Agent {
    pub(super) executor_name: String,
    /// `None` only in a dry run, for an unknown agent that is not named like an executor.
    pub(super) executor: Option<Executor>,
    options: Map,
    pub(super) provider: Option<Provider>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Agent {
    /// The name of the executor.
    pub fn executor(&self) -> &str {
        &self.executor_name
    }

    /// One option, such as `timeout`. `model` is the agent's own, or else its provider's.
    pub fn option(&self, name: &str) -> Option<&Value> {
        self.options.get(name)
    }

    /// The provider. A dry run resolves none.
    pub fn provider(&self) -> Option<&Provider> {
        self.provider.as_ref()
    }

    /// What is doubtful in the entries of the agent and its provider.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// `{executor, opts}`, with the provider translated into `opts.env`. The key is
    /// [marked](Value::into_secret) as a secret.
    pub fn to_value(&self) -> Value {
        let mut options = self.options.clone();
        let variables = self.variables();
        let overlays = self.executor.is_some_and(|executor| executor.whole_environment);
        if !variables.is_empty() || overlays && self.provider.is_some() {
            options.insert("env", variables);
        }
        map! { "executor" => self.executor(), "opts" => options }
    }

    /// The provider's truthy fields, each under the executor's name for it.
    pub(super) fn variables(&self) -> Map {
        let (Some(executor), Some(provider)) = (&self.executor, &self.provider) else {
            return Map::new();
        };
        let translate = |&(field, variable): &(ProviderField, &'static str)| {
            let value = provider.field(field).filter(javascript::is_truthy)?;
            // A key that is not text cannot be marked, and the variable's name may not give it away.
            let hides = field == ProviderField::ApiKey && value.as_str().is_none();
            let known = !value.is_container()
                && config_sources::secrets::Secrets::is_secret_variable(
                    variable,
                    &javascript::text(&value),
                );
            let text = || Value::from(javascript::text(&value)).into_secret();
            Some((variable, if hides && !known { text() } else { value }))
        };
        executor.translation.iter().filter_map(translate).collect()
    }

    pub(super) fn adopt(&mut self, provider: Provider) {
        if self.option("model").is_none_or(Value::is_null)
            && let Some(model) =
                provider.field(ProviderField::Model).filter(|model| !model.is_null())
        {
            self.options.insert("model", model);
        }
        self.diagnostics.extend_from_slice(provider.diagnostics());
        self.provider = Some(provider);
    }
}

impl Catalog {
    /// Resolves an agent. It fails with the first of `unknown-agent`, `missing-executor`,
    /// `unknown-executor`, `unsafe-path`, `provider-locked` and what its
    /// [provider](Self::provider) fails with.
    ///
    /// A dry run leaves the provider alone, and takes an unknown agent for the name of an executor.
    pub fn agent(&self, name: &str) -> Result<Agent, Error> {
        let entry = match self.entry(AGENTS, name, codes::UNKNOWN_AGENT) {
            Err(unknown) if self.mode == Mode::DryRun => return Ok(self.pretended(name, &unknown)),
            found => found?,
        };
        let executor = options::vet(name, entry, &self.executors)
            .map_err(|error| self.fail(error.diagnostic().clone()))?;
        let mut agent = Agent {
            executor_name: executor.name.to_owned(),
            executor: Some(*executor),
            options: options::of(entry, executor),
            provider: None,
            diagnostics: self.diagnostics_of(&key_of(AGENTS, name)),
        };
        agent.diagnostics.extend(lint::misfits(&self.snapshot, name, &self.executors));
        if let Some(named) = self.provider_of(name).filter(|_| self.mode == Mode::Live) {
            agent.adopt(self.provider(&javascript::text(named)).map_err(|error| {
                let fault = error.diagnostic().clone();
                match fault.location {
                    Some(_) => error,
                    None => self.fail(
                        fault.at(named.origin()).with_path(key_of(AGENTS, name).child("provider")),
                    ),
                }
            })?);
        }
        Ok(agent)
    }

    /// The `provider` field of the agent `name`, if it is truthy.
    pub(super) fn provider_of(&self, name: &str) -> Option<&Value> {
        javascript::truthy(self.snapshot.effective().get(AGENTS)?.get(name)?, "provider")
    }

    fn pretended(&self, name: &str, unknown: &Error) -> Agent {
        let mut warning = downgraded(unknown, Severity::Warning);
        warning.message.append("only a dry run lets that pass");
        Agent {
            executor_name: name.to_owned(),
            executor: self.executors.find(name).copied(),
            options: Map::new(),
            provider: None,
            diagnostics: vec![warning],
        }
    }
}
