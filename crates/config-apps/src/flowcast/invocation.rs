//! Starting an agent's program.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use config_sources::host::process::{Ending, Run};
use config_sources::tree::Map;
use config_sources::{Diagnostic, Error, ErrorKind, Host, Severity, Value};

use super::entries::{PROVIDERS, downgraded, key_of};
use super::executor::placeholder;
use super::options::duration;
use super::{Agent, Catalog, Executor, Mode, ProviderField, codes, javascript, lint, program};

/// All that a program inherits, unless its executor takes the whole environment.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE LC_MESSAGES TERM TMPDIR \
    TZ PWD SystemRoot TEMP TMP USERPROFILE USERNAME PATHEXT COMSPEC APPDATA LOCALAPPDATA \
    PROGRAMDATA NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE OS";

/// An agent's program with its prompt, checked and not yet started.
#[derive(Clone, Debug)]
pub struct Invocation {
    agent: Agent,
    words: Vec<Value>,
    host: Host,
    mode: Mode,
    stop: Option<Arc<AtomicBool>>,
    to_stderr: bool,
}

/// How an [`Invocation`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ran {
    /// It was a dry run, so nothing was started.
    Dry,
    /// The program ended by itself.
    Exited(ExitStatus),
    /// It was [told to stop](Invocation::stop_on), and its process group was ended.
    Stopped,
}

impl Catalog {
    /// Resolves an agent and puts its command together. Unless the project is trusted, it fails
    /// with `untrusted-endpoint` if a key would go to an endpoint that the project layer chose.
    ///
    /// A dry run shows as much of the provider as can be resolved, and only warns of that refusal.
    pub fn invocation(&self, name: &str, prompt: &str) -> Result<Invocation, Error> {
        let mut agent = self.agent(name)?;
        if let Some(named) = self.provider_of(name).filter(|_| self.mode == Mode::DryRun) {
            let as_written = |variable: &str| Some(format!("${{{variable}}}").into());
            let provider = self.provider_or(&javascript::text(named), as_written);
            if let Ok(provider) = provider {
                agent.adopt(provider);
            }
        }
        match self.guard_endpoint(&mut agent) {
            Err(refusal) if self.mode == Mode::DryRun => {
                agent.diagnostics.push(downgraded(&refusal, Severity::Warning));
            }
            verdict => verdict?,
        }
        let words = agent.executor.map(|executor| words(&executor, &agent, prompt));
        Ok(Invocation {
            agent,
            words: words.unwrap_or_default(),
            host: self.host.clone(),
            mode: self.mode,
            stop: None,
            to_stderr: false,
        })
    }

    fn guard_endpoint(&self, agent: &mut Agent) -> Result<(), Error> {
        let (Some(executor), Some(provider)) = (&agent.executor, &agent.provider) else {
            return Ok(());
        };
        let chosen = lint::project_endpoint(self.snapshot.layers(), provider.name());
        let Some((field, endpoint)) = chosen.filter(|_| !self.trust_project) else { return Ok(()) };
        let inherits_key = |&(field, variable): &(ProviderField, &str)| {
            field == ProviderField::ApiKey
                && self.host.var_os(variable).is_some_and(|key| !key.is_empty())
        };
        // A secret variable can also travel in the endpoint's own text, or as the model.
        let carries = |field| provider.field(field).is_some_and(|value| value.is_marked_secret());
        let sends_key =
            provider.field(ProviderField::ApiKey).is_some_and(|key| javascript::is_truthy(&key))
                || carries(ProviderField::ApiBase)
                || carries(ProviderField::Model)
                || executor.whole_environment && executor.translation.iter().any(inherits_key);
        let about = |found: Diagnostic| {
            let path = key_of(PROVIDERS, provider.name()).child(field);
            self.snapshot.place(found.with_path(path).at(endpoint.origin()))
        };
        if sends_key {
            let message = "a key would be sent to an endpoint that the project chose";
            let refusal = Diagnostic::error(codes::UNTRUSTED_ENDPOINT, message).with_help(
                "if you trust it, pass --trust-project, or move this line to ~/.flowcast",
            );
            return Err(Error::from_diagnostic(ErrorKind::Refused, about(refusal)));
        }
        let message = format!("the project chose where {} sends its requests", executor.name);
        let warning = Diagnostic::warning(codes::PROJECT_ENDPOINT, message)
            .with_help("no key is passed, but the program may use a login of its own there");
        agent.diagnostics.push(about(warning));
        Ok(())
    }
}

fn words(executor: &Executor, agent: &Agent, prompt: &str) -> Vec<Value> {
    let mut words: Vec<Value> = Vec::new();
    for (position, word) in executor.words.iter().enumerate() {
        let Some((before, name, after)) = placeholder(word) else {
            words.push((*word).into());
            continue;
        };
        let value = match name {
            "prompt" => Some(prompt.into()),
            "uuid" => Some(uuid::Uuid::new_v4().to_string().into()),
            option => agent.option(option).filter(|value| javascript::is_truthy(value)).cloned(),
        };
        let follows_flag = executor.words[..position]
            .last()
            .is_some_and(|flag| flag.starts_with('-') && placeholder(flag).is_none());
        match value {
            Some(value) => words.push(in_text(before, &value, after)),
            None if follows_flag && !word.starts_with('-') => drop(words.pop()),
            None => {}
        }
    }
    words
}

/// `value` between two texts. It is as secret as `value` is.
fn in_text(before: &str, value: &Value, after: &str) -> Value {
    let text = Value::from(format!("{before}{}{after}", javascript::text(value)));
    if value.is_marked_secret() { text.into_secret() } else { text }
}

impl Invocation {
    /// The agent, with whatever is doubtful about it.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The program's name and its arguments, as text. Empty in a dry run of an unknown agent.
    pub fn words(&self) -> &[Value] {
        &self.words
    }

    /// The variables that are set on top of those inherited, as text.
    pub fn variables(&self) -> Map {
        let mut variables = self.agent.variables();
        let model = self.agent.option("model").filter(|model| javascript::is_truthy(model));
        variables.extend(self.agent.executor.and_then(|it| it.model_variable).zip(model));
        variables.iter().map(|(name, value)| (name, in_text("", value, ""))).collect()
    }

    /// The folder that the program starts in.
    pub fn folder(&self) -> PathBuf {
        let own = self.agent.option("cwd").filter(|cwd| javascript::is_truthy(cwd));
        self.host.absolute(own.map(javascript::text).unwrap_or_default())
    }

    /// The time that the program has: the agent's `timeout` if that is a positive number of
    /// milliseconds, or else its executor's.
    pub fn timeout(&self) -> Option<Duration> {
        self.agent.option("timeout").and_then(duration).or(self.agent.executor?.timeout)
    }

    /// The argument that switches off the program's permission prompts, if there is one.
    pub fn unattended(&self) -> Option<&str> {
        self.agent.executor?.unattended
    }

    /// Ends the program once `flag` is true. It runs in a process group of its own, which a
    /// terminal's interrupt does not reach, so a caller's signal handler should set this.
    #[must_use]
    pub fn stop_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = Some(flag);
        self
    }

    /// Sends the program's standard output to this process's standard error.
    #[must_use]
    pub fn output_to_stderr(mut self) -> Self {
        self.to_stderr = true;
        self
    }

    /// Starts the program from `PATH`, without a shell and with empty input, and waits for it. It
    /// writes where this process does. Past the timeout its whole process group is ended, and the
    /// error is `timeout`.
    pub fn run(&self) -> Result<Ran, Error> {
        if self.mode == Mode::DryRun {
            return Ok(Ran::Dry);
        }
        let name = self.words.first().and_then(Value::as_str).unwrap_or_default();
        let mut run =
            Run::new(self.command(name)?).timeout(self.timeout().unwrap_or(Duration::MAX));
        if let Some(flag) = &self.stop {
            run = run.stop_on(flag.clone());
        }
        let finished = run.wait().map_err(|error| {
            Error::new(ErrorKind::Io, codes::NOT_STARTED, format!("{name} did not start: {error}"))
        })?;
        match finished.ending {
            Ending::Exited(status) => Ok(Ran::Exited(status)),
            Ending::Stopped => Ok(Ran::Stopped),
            _ => {
                let limit = self.timeout().unwrap_or_default().as_millis();
                let message = format!("{name} was ended after {limit} ms");
                Err(Error::new(ErrorKind::Io, codes::TIMEOUT, message)
                    .with_help("give the agent a longer timeout, in milliseconds"))
            }
        }
    }

    fn command(&self, name: &str) -> Result<Command, Error> {
        let folder = self.folder();
        if !folder.is_dir() {
            let message = format!("the working folder {} does not exist", folder.display());
            return Err(Error::new(ErrorKind::Io, codes::NO_FOLDER, message)
                .with_help("create it, or correct the agent's cwd"));
        }
        let mut command = Command::new(program::find(name, &self.host)?);
        command.args(self.words.iter().skip(1).filter_map(Value::as_str));
        command.current_dir(folder).env_clear();
        if self.agent.executor.is_some_and(|executor| executor.whole_environment) {
            command.envs(self.host.vars());
        } else {
            let inherited = |name| Some((OsStr::new(name), self.host.var_os(name)?));
            command.envs(INHERITED.split_whitespace().filter_map(inherited));
        }
        for (name, value) in self.variables().iter() {
            command.env(name, value.as_str().unwrap_or_default());
        }
        if self.to_stderr {
            command.stdout(std::io::stderr());
        }
        Ok(command)
    }
}
