//! Hermes Agent's settings, keys and profiles.
//!
//! The layers are, lowest first: `defaults`, `user` (the home's `config.yaml`), `dotenv` and
//! `environment` (the `HERMES_*` overrides in each) and, under [`Release::V0_19`], `admin`. A
//! `config.yaml` that does not parse is ignored whole.
//!
//! ```
//! use config_apps::Tool;
//! use config_apps::hermes::{Hermes, Options};
//! use config_sources::Host;
//!
//! let host = Host::rooted("/nowhere").with_var("HERMES_AGENT_MAX_TURNS", "7");
//! let settings = Hermes::new(Options::default())?.load(&host)?;
//! assert_eq!(settings.get::<u32>("agent.max_turns")?, 7);
//! assert_eq!(settings.get::<&str>("terminal.backend")?, "local");
//! # Ok::<(), config_sources::Error>(())
//! ```

mod catalog;
mod check;
pub mod codes;
mod home;
mod install;
mod program;
mod read;
mod release;
mod values;
mod write;

use config_sources::explain::Step;
use config_sources::passes::{Draft, Interpolate};
use config_sources::tree::Map;
use config_sources::{
    App, Context, Diagnostic, Edit, Error, Host, Journal, KeyPath, Merge, Snapshot, Transaction,
    Value, Written,
};
use config_tool::check::Review;
use config_tool::{Basis, Installed, Tool, Topic};

use catalog::defaults::Defaults;
use catalog::{lists, schema};
use check::{bridges, elsewhere, guards};
use program::{ADMIN, DEFAULTS, DOTENV, ENVIRONMENT, USER};
use read::layers::{self, Broken};
use read::model;
use read::variables::{Variables, variable_for};
use write::typing;

use crate::descriptions::Descriptions;

pub use catalog::purpose::Purpose;
pub use catalog::registry::Variable;
pub use home::ContainerMode;
pub use program::{Hermes, Options};
pub use read::dotenv::{Reader, mask, variable_value};
pub use read::layers::home_reason;
pub use read::model::Model;
pub use release::{RELEASES, Release};
pub use write::migrate::Migrated;

const DESCRIPTIONS: &str = include_str!("../../data/hermes-descriptions.txt");

impl Hermes {
    /// The program as started with `options`. [`on`](Self::on) follows the installed release.
    pub fn new(options: Options) -> Result<Self, Error> {
        let basis = match options.release {
            Release::Specification => Basis::Assumed,
            release => Basis::Named(release.as_str().to_owned()),
        };
        let app = Self::declare(&options, Broken::Defaults);
        Ok(Self { app, options, basis, found_on: None })
    }

    fn declare(options: &Options, broken: Broken) -> App {
        let release = options.release;
        let mut app = App::new("hermes")
            .tolerant()
            .layer(DEFAULTS, Defaults(release))
            .layer(USER, layers::ConfigFile(options.clone(), broken))
            .layer(DOTENV, layers::DotenvFile(options.clone()))
            .layer(ENVIRONMENT, layers::Environment(release))
            .layer(ADMIN, layers::Administrator(release))
            .schema(Descriptions { text: DESCRIPTIONS, within: None })
            .alias("max_turns", "agent.max_turns")
            .final_pass(move |draft: &mut Draft, context: &Context<'_>| {
                if release == Release::V0_13 {
                    layers::keep_max_turns(draft);
                }
                let variables = Variables::new(release, draft.layers(), context.host());
                Interpolate::lenient().draft(draft, |name| variables.get(name))?;
                if release == Release::Specification {
                    model::resolve_alias(draft);
                }
                Ok(())
            })
            .with_rules(|rules| {
                rules.secrets_mut().style(mask).names(lists::SECRET_KEYS);
                Ok(())
            });
        if release == Release::V0_19 {
            app = app.merge("**", Merge::NullKeepsMap);
        }
        app
    }
}

impl Tool for Hermes {
    fn app(&self) -> &App {
        &self.app
    }

    fn release(&self) -> Option<&str> {
        Some(self.options.release.as_str())
    }

    fn basis(&self) -> Basis {
        self.basis.clone()
    }

    fn newest_release(&self) -> Option<&str> {
        RELEASES.last().copied()
    }

    fn installed(&self, host: &Host) -> Option<Installed> {
        install::find(&self.options, host)
    }

    fn at_release(&self, version: &str) -> Result<Box<dyn Tool>, Error> {
        Ok(Box::new(Self::like(version, self.options.clone())?))
    }

    fn for_files(&self, host: &Host) -> Option<Box<dyn Tool>> {
        self.found_on.as_ref()?;
        Some(Box::new(Self::on(host, self.options.clone()).ok()?))
    }

    fn profiles(&self, host: &Host) -> Result<Vec<String>, Error> {
        Ok(self.homes(host).list(host)?.into_iter().map(|home| home.profile).collect())
    }

    fn at_profile(&self, name: &str) -> Result<Box<dyn Tool>, Error> {
        let options = Options { profile: Some(name.to_owned()), ..self.options.clone() };
        Ok(Box::new(match &self.found_on {
            Some(host) => Self::on(host, options)?,
            None => Self { basis: self.basis(), ..Self::new(options)? },
        }))
    }

    fn guards(&self) -> Vec<config_tool::diff::Guard> {
        guards::all()
    }

    fn other_variables(&self) -> Vec<(String, String)> {
        Variable::all().iter().map(|it| (it.name.to_owned(), it.purpose().to_string())).collect()
    }

    fn schema(&self) -> Option<Value> {
        Some(schema::of(&Defaults(self.options.release).settings()))
    }

    fn typed(&self, key: &KeyPath, text: &str) -> Value {
        match variable_for(key) {
            Some(_) => text.into(),
            None => typing::given(&self.app, text, key, &Defaults(self.options.release).settings()),
        }
    }

    fn edit_all(
        &self,
        transaction: Transaction<'_>,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        self.edit_home(transaction, edits)
    }

    fn commit(&self, transaction: Transaction<'_>) -> Result<Written, Error> {
        let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
        let home = self.home(host)?.path;
        self.custody().check(host, &home)?;
        let mut written = transaction.commit()?;
        if !dry_run && written.files.iter().any(|file| file.path.starts_with(&home)) {
            self.secure(host, &[], &mut written);
        }
        Ok(written)
    }

    /// Each home has its own history.
    fn journal(&self, host: &Host) -> Journal {
        let home = self.home(host).map(|home| home.path).unwrap_or_default();
        Journal::new(host, format!("{} {}", self.app.name(), home.display()))
    }

    fn undo(&self, transaction: Transaction<'_>) -> Result<Written, Error> {
        let host = transaction.host();
        self.custody().check(host, &self.home(host)?.path)?;
        self.journal(host).undo(transaction)
    }

    fn facts(&self, snapshot: &Snapshot, _host: &Host) -> Map {
        let Some(home) = layers::home_of(snapshot.layers()) else { return Map::new() };
        Map::from_iter([
            ("home", &*home.path.to_string_lossy()),
            ("home_reason", &home_reason(home)),
            ("profile", &home.profile),
        ])
    }

    fn remarks(&self, snapshot: &Snapshot, host: &Host, topic: Topic<'_>) -> Vec<Diagnostic> {
        let key = match topic {
            Topic::Value(key) | Topic::Explanation(key) => key,
            #[cfg(feature = "watch")]
            Topic::Watch(event) => return watch_remarks(snapshot, event),
            _ => return Vec::new(),
        };
        let variables = Variables::new(self.options.release, snapshot.layers(), host);
        let mut remarks = Vec::new();
        if self.basis == Basis::Assumed || matches!(topic, Topic::Explanation(_)) {
            remarks.extend(self.differences(snapshot, host, key));
        }
        remarks.extend(bridges::disagreements(snapshot, &variables, key));
        remarks.extend(elsewhere::remark(snapshot, &variables, key));
        remarks
    }

    fn consequences(&self, snapshot: &Snapshot, _host: &Host, key: &KeyPath) -> Vec<Step> {
        let mode =
            snapshot.effective().at(key).filter(|_| *key == KeyPath::dotted("approvals.mode"));
        let meaning = mode.and_then(|mode| {
            let text = if mode.as_bool()? {
                "Hermes takes true as manual"
            } else {
                "Hermes takes false as off"
            };
            Some(Step::new(mode.origin(), text))
        });
        meaning.into_iter().collect()
    }

    #[cfg(feature = "watch")]
    fn store(&self, host: &Host) -> config_watch::StoreBuilder {
        let app = Self::declare(&self.options, Broken::LastGood);
        config_watch::Store::builder(app, host.clone())
    }

    fn check(&self, review: &mut Review<'_>) {
        self.review(review);
    }
}

#[cfg(feature = "watch")]
fn watch_remarks(snapshot: &Snapshot, event: Option<&config_watch::Event>) -> Vec<Diagnostic> {
    let is_void = |fault: &Diagnostic| {
        fault.cost == Some(config_sources::Cost::File) && fault.layer.as_deref() == Some(USER)
    };
    let message = match event {
        None if snapshot.diagnostics().any(is_void) => "running on defaults until it is repaired",
        Some(event) if event.diagnostics.iter().any(is_void) => {
            "a Hermes that starts now ignores this file, and runs on defaults"
        }
        _ => return Vec::new(),
    };
    vec![Diagnostic::note(codes::PROGRAM_DIFFERS, message)]
}
