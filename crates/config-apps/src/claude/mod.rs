//! Claude Code's settings, resolved as the program resolves them, holes included.
//!
//! The layers are, lowest first: `plugins`, `user`, `project`, `local` (the working folder's file,
//! then the repository root's), `flag` and `policy`. A faulty file is voided and the others go on.

mod check;
mod flag;
mod format;
mod places;
mod policy;
mod release;
mod repository;
mod rule;
mod schema;
mod write;

use config_sources::{
    App, Context, Edit, Error, Inline, Layer, Merge, Source, Transaction, Value, Written,
};

use crate::Tool;
use crate::check::Review;
use places::{Ordinary, Scope};
pub use release::RELEASES;
use release::Release;
pub use rule::PermissionRule;

/// What the program is started with.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The version to follow: the [nearest](crate::nearest_release) of [`RELEASES`] stands for it.
    pub like: Option<String>,
    /// `--settings`: JSON text, or the path of a file.
    pub settings: Option<String>,
    /// `--setting-sources`: which of `user`, `project` and `local` are read, joined by commas.
    pub setting_sources: Option<String>,
    /// The settings that plugins supply, merged below every file.
    pub plugin_settings: Option<Value>,
}

/// Leaves out the settings, which can hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("setting_sources", &self.setting_sources)
            .finish_non_exhaustive()
    }
}

/// Claude Code.
#[derive(Clone, Debug)]
pub struct Claude {
    app: App,
    options: Options,
    release: &'static Release,
}

impl Claude {
    /// The program as started with `options`. It fails where the program would refuse them.
    pub fn new(options: Options) -> Result<Self, Error> {
        let selected = Scope::select(options.setting_sources.as_deref())?;
        let release = Release::of(&options)?;
        let ordinary = |scope| Ordinary { scope, selected, release };
        let app = (release.adapt)(App::new("claude"))
            .tolerant()
            .layer("plugins", Plugins(options.plugin_settings.clone()))
            .layer("user", ordinary(Scope::User))
            .layer("project", ordinary(Scope::Project))
            .layer("local", ordinary(Scope::Local))
            .layer("flag", flag::Flag::new(options.settings.as_deref(), release))
            .layer("policy", policy::source(&options))
            .alias("additionalMarketplaces", "extraKnownMarketplaces")
            .alias("allowedMarketplaces", "strictKnownMarketplaces")
            .schema(release.settings)
            .merge("**.fallbackModel", Merge::ReplaceList)
            .merge("**.extraKnownMarketplaces", Merge::Keyed)
            .merge("**", Merge::UnionScalars)
            .merge("**", Merge::PatchList)
            .pin("availableModels", "policy")
            .pin("enforceAvailableModels", "policy");
        Ok(Self { app, options, release })
    }

    /// The family of a top-level key, such as `permissions-models`, or `None` for an unknown key.
    pub fn family(&self, key: &str) -> Option<&'static str> {
        self.release.families.iter().find(|(name, _)| *name == key).map(|(_, family)| *family)
    }
}

impl Tool for Claude {
    fn app(&self) -> &App {
        &self.app
    }

    fn release(&self) -> Option<&str> {
        Some(self.release.name)
    }

    fn edit(
        &self,
        transaction: Transaction<'_>,
        layer: &str,
        edit: &Edit,
    ) -> Result<Written, Error> {
        write::edit(&self.app, transaction, layer, edit)
    }

    fn check(&self, review: &mut Review<'_>) {
        check::review(review);
    }

    fn at_release(&self, version: &str) -> Result<Box<dyn Tool>, Error> {
        let like = Some(version.to_owned());
        Ok(Box::new(Self::new(Options { like, ..self.options.clone() })?))
    }
}

/// The base layer. Plugins are not discovered: a host that knows them supplies their settings.
struct Plugins(Option<Value>);

impl Source for Plugins {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        match &self.0 {
            Some(settings) => Inline::value(settings.clone()).load(context),
            None => Ok(vec![Layer::absent("plugins")]),
        }
    }
}
