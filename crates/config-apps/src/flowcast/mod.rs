//! flowcast's providers and agents: their layers, what a name resolves to, and starting an agent.
//!
//! The layers are, lowest first: `legacy` (`~/.flowx`), `user` (`~/.flowcast`) and `project`. The
//! project is the host's working folder. A file that cannot be read fails the whole load.
//!
//! ```
//! use config_apps::flowcast::{Flowcast, Options};
//! use config_sources::Host;
//!
//! let agents = br#"{"worker": {"executor": "claude", "provider": "main"}}"#;
//! let providers = br#"{"main": {"model": "big-1", "apiKey": "${LLM_KEY}"}}"#;
//! let host = Host::rooted("/scratch")
//!     .with_file("/scratch/home/.flowcast/agents.json", Some(agents.into()))
//!     .with_file("/scratch/home/.flowcast/providers.json", Some(providers.into()))
//!     .with_var("LLM_KEY", "hunter2");
//!
//! let catalog = Flowcast::new(Options::default()).catalog(&host)?;
//! let worker = catalog.agent("worker")?;
//! assert_eq!(worker.option("model").unwrap().as_str(), Some("big-1"));
//!
//! // `invocation.run()` would start the program.
//! let invocation = catalog.invocation("worker", "fix the build")?;
//! assert_eq!(invocation.words()[0].as_str(), Some("claude"));
//! # Ok::<(), config_sources::Error>(())
//! ```

mod agent;
mod catalog;
pub mod codes;
mod entries;
mod executor;
mod files;
mod invocation;
mod javascript;
mod lint;
mod options;
mod program;
mod provider;
mod schema;
mod script;

use config_sources::passes::Draft;
use config_sources::{
    App, Context, Diagnostic, Error, Host, KeyPath, Merge, Severity, Snapshot, Value,
};
use config_tool::diff::Guard;
use config_tool::{Tool, Topic};

use entries::{AGENTS, PROJECT, PROVIDERS, downgraded, key_of, names};
use executor::Executors;
use files::{Folder, Scope};

pub use agent::Agent;
pub use catalog::{Catalog, Mode};
pub use executor::{Executor, ProviderField};
pub use invocation::{Invocation, Ran};
pub use provider::Provider;

/// What the caller allows and asks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Evaluates `.js` and `.mjs` files with `node`, which runs their code.
    pub allow_js: bool,
    /// Lets a key go to an endpoint that the project layer set.
    pub trust_project: bool,
    /// Asks for a [dry run](Mode::DryRun), whatever the environment says.
    pub dry_run: bool,
    /// More executors. One with the name of a built-in executor takes its place.
    pub executors: Vec<Executor>,
}

/// flowcast.
#[derive(Clone, Debug)]
pub struct Flowcast {
    app: App,
    allow_js: bool,
    executors: Executors,
    dry_run: bool,
    trust_project: bool,
}

impl Flowcast {
    /// flowcast as started with `options`.
    pub fn new(options: Options) -> Self {
        let executors = Executors::with(options.executors);
        let Options { allow_js, trust_project, dry_run, .. } = options;
        let app = Self::declare(&[PROVIDERS, AGENTS], allow_js, executors.clone());
        Self { app, allow_js, executors, dry_run, trust_project }
    }

    fn declare(stems: &'static [&'static str], allow_js: bool, known: Executors) -> App {
        let folder = |scope| Folder { scope, allow_js, stems };
        App::new("flowcast")
            .layer("legacy", folder(Scope::Legacy))
            .layer("user", folder(Scope::User))
            .layer(PROJECT, folder(Scope::Project))
            .schema(schema::DESCRIPTIONS)
            .merge("*.*", Merge::Keyed)
            .final_pass(move |draft: &mut Draft, _: &Context<'_>| {
                if let Some(root) = draft.value_mut().as_map_mut() {
                    for stem in [PROVIDERS, AGENTS] {
                        if !root.contains(stem) {
                            root.insert(stem, Value::empty_map());
                        }
                    }
                }
                lint::findings(draft, &known).into_iter().for_each(|found| draft.report(found));
                Ok(())
            })
    }

    /// The mode on `host`: a dry run if the options or `FLOWCAST_DRY_RUN` ask for one. The older
    /// `FLOWX_DRY_RUN` counts only while that variable is unset.
    pub fn mode(&self, host: &Host) -> Mode {
        let variable = host.var_os("FLOWCAST_DRY_RUN").or_else(|| host.var_os("FLOWX_DRY_RUN"));
        let asked = variable.is_some_and(|text| !["", "0", "false"].iter().any(|off| text == *off));
        if self.dry_run || asked { Mode::DryRun } else { Mode::Live }
    }

    /// Loads the providers and agents that `host` has.
    pub fn catalog(&self, host: &Host) -> Result<Catalog, Error> {
        Ok(self.catalog_of(self.load(host)?, host))
    }

    /// Loads the providers alone, whatever state the files of agents are in.
    pub fn providers(&self, host: &Host) -> Result<Catalog, Error> {
        let app = Self::declare(&[PROVIDERS], self.allow_js, self.executors.clone());
        Ok(self.catalog_of(app.load_on(host)?, host))
    }

    /// The catalog of a snapshot of this app, such as one that a watcher keeps current.
    pub fn catalog_of(&self, snapshot: Snapshot, host: &Host) -> Catalog {
        Catalog {
            snapshot,
            host: host.clone(),
            executors: self.executors.clone(),
            mode: self.mode(host),
            trust_project: self.trust_project,
        }
    }
}

impl Tool for Flowcast {
    fn app(&self) -> &App {
        &self.app
    }

    fn guards(&self) -> Vec<Guard> {
        Guard::each("providers.*.apiBase providers.*.base", Guard::endpoint_of_entry)
    }

    fn schema(&self) -> Option<Value> {
        Some(schema::of(self.executors.names().into_iter().collect()))
    }

    /// A model called `4.10` is no number. `null` still switches a field off.
    fn typed(&self, key: &KeyPath, text: &str) -> Value {
        const TEXT: [&str; 6] =
            ["model", "provider", "keyEnv", "cwd", "transcriptOut", "pricingFile"];
        let is_text = matches!(&key[..], [_, _, field] if TEXT.contains(&&*field.as_name()));
        match self.app.typed(key, text) {
            number if is_text && number.as_f64().is_some() => text.into(),
            typed => typed,
        }
    }

    fn check(&self, review: &mut config_tool::check::Review<'_>) {
        review.allow_fixes(["*.*.model".parse().expect("it is a pattern")]);
        let misnamed = [PROVIDERS, AGENTS].map(|stem| files::misnamed(review.host(), stem));
        misnamed.into_iter().flatten().for_each(|found| review.report(found));
    }

    fn remarks(&self, snapshot: &Snapshot, host: &Host, topic: Topic<'_>) -> Vec<Diagnostic> {
        let (Topic::Value(key) | Topic::Explanation(key)) = topic else { return Vec::new() };
        let mut remarks = Vec::new();
        // The provider that is asked about may not resolve in this environment.
        if let [stem, name, ..] = &key[..]
            && stem.as_name() == PROVIDERS
            && let Err(unset) = self.catalog_of(snapshot.clone(), host).provider(&name.as_name())
            && unset.code() == codes::MISSING_VARIABLE
        {
            remarks.push(downgraded(&unset, Severity::Note));
        }
        if matches!(topic, Topic::Explanation(_)) {
            let agents = names(snapshot.effective().get(AGENTS)).into_iter();
            let asked = agents.filter(|name| key.overlaps(&key_of(AGENTS, name)));
            remarks.extend(asked.flat_map(|name| lint::misfits(snapshot, name, &self.executors)));
        }
        remarks.retain(|remark| key.overlaps(&remark.path));
        remarks
    }
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::*;

    fn host() -> Host {
        let agents = br#"{"w": {"executor": "acme", "provider": "p", "maxSteps": 3}}"#;
        Host::rooted("/no")
            .with_file("/no/home/.flowcast/agents.json", Some(agents.into()))
            .with_file("/no/home/.flowcast/providers.yml", Some(b"p: {apiKey: hunter2}".into()))
    }

    fn with(executor: Executor) -> Catalog {
        let options = Options { executors: vec![executor], ..Options::default() };
        Flowcast::new(options).catalog(&host()).unwrap()
    }

    const ACME: Executor =
        Executor::new("acme", &["acme", "-m", "{model}", "--steps={maxSteps}", "{prompt}"]);

    #[test]
    fn a_translation_is_what_makes_an_executor_accept_a_provider() {
        assert_eq!(with(ACME).agent("w").unwrap_err().code(), "provider-locked");
        let invocation =
            with(ACME.translates(&[(ProviderField::ApiKey, "K")])).invocation("w", "hi").unwrap();
        let words = Value::from_iter(invocation.words());
        assert_eq!(words.to_json(), r#"["acme","--steps=3","hi"]"#);
        assert!(invocation.variables().get("K").unwrap().is_marked_secret());
    }

    #[test]
    fn debug_shows_no_key() {
        let catalog = with(ACME.translates(&[(ProviderField::ApiKey, "K")]));
        let invocation = catalog.invocation("w", "hi").unwrap();
        let provider = invocation.agent().provider().unwrap();
        assert_eq!(provider.api_key().unwrap().expose_secret(), "hunter2");
        assert!(!format!("{catalog:?} {invocation:?}").contains("hunter2"));
    }

    #[test]
    fn the_new_variable_decides_the_mode_even_when_empty() {
        let flowcast = Flowcast::new(Options::default());
        let old = host().with_var("FLOWX_DRY_RUN", "1");
        assert_eq!(flowcast.mode(&old), Mode::DryRun);
        for (text, mode) in [("", Mode::Live), ("0", Mode::Live), ("False", Mode::DryRun)] {
            assert_eq!(flowcast.mode(&old.clone().with_var("FLOWCAST_DRY_RUN", text)), mode);
        }
    }
}
