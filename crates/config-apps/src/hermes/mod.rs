//! Hermes Agent's settings, keys and profiles.

mod defaults;
mod dotenv;
mod home;
mod language;
mod purpose;
mod registry;
mod release;
mod saving;

use config_sources::{App, Error, File, Merge, Yaml};

use crate::Tool;
pub use dotenv::{Reader, redact, variable};
pub use home::ContainerMode;
pub use purpose::Purpose;
pub use registry::Variable;
pub use release::Release;

const DEFAULTS: &str = "defaults";
const USER: &str = "user";

/// What the program is started with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `--profile`: the profile whose home is used.
    pub profile: Option<String>,
    /// The release that is followed.
    pub release: Release,
}

/// Hermes Agent.
#[derive(Clone, Debug)]
pub struct Hermes {
    app: App,
    options: Options,
}

impl Hermes {
    /// The program as started with `options`.
    pub fn new(options: Options) -> Result<Self, Error> {
        let mut app = App::new("hermes")
            .tolerant()
            .layer(DEFAULTS, defaults::Defaults(options.release))
            .layer(USER, File::new("~/.hermes/config.yaml").format(Yaml::v1_1()))
            .alias("max_turns", "agent.max_turns");
        if options.release == Release::V0_19 {
            app = app.merge("**", Merge::NullKeepsMap);
        }
        Ok(Self { app, options })
    }
}

impl Tool for Hermes {
    fn app(&self) -> &App {
        &self.app
    }

    fn release(&self) -> Option<&str> {
        Some(self.options.release.as_str())
    }
}
