//! An app declared by a TOML file: its layers, rules, defaults, schema and policy, with no Rust.
//!
//! ```
//! use config_tool::Tool;
//! use config_tool::manifest::{Manifest, Options};
//! use config_sources::Host;
//!
//! let manifest = br#"
//!     version = 1
//!     name = "acme"
//!     defaults = { server.port = 8080 }
//!     layer = [{ name = "user", file = "~/.acme.toml" }, { name = "env", env = "ACME_" }]
//! "#;
//! let host = Host::rooted("/scratch")
//!     .with_file("/scratch/project/strata.toml", Some(manifest.into()))
//!     .with_var("ACME_SERVER_PORT", "81");
//!
//! let acme = Manifest::open("strata.toml", &host, Options::default())?;
//! assert_eq!(acme.load(&host)?.get::<u16>("server.port")?, 81);
//! # Ok::<(), config_sources::Error>(())
//! ```

mod aliases;
mod declaration;
mod guards;
mod install;
mod keys;
mod layers;
mod limits;
mod policy;
mod rules;
#[cfg(feature = "remote")]
mod servers;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_sources::passes::Interpolate;
use config_sources::rules::Pattern;
use config_sources::{
    App, Context, Document, Edit, Error, ErrorKind, Host, Inline, KeyPath, Layer, Snapshot, Source,
    Transaction, Written,
};

use crate::check::Review;
use crate::diff::{Compared, Guard};
use crate::{Basis, Installed, Tool, codes};
use declaration::{DEFAULTS, Declaration, Expansion, POLICY};
use layers::Files;
use text::Text;

pub use layers::toml_value;
pub use limits::Limits;

/// What the caller allows and asks for.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Runs the helper program that a policy names. Without this, it is reported and left out.
    pub run_helpers: bool,
    /// Keeps loading from fetching a policy from a web server. The text is the way out to give when a fetch is
    /// needed.
    pub offline: Option<String>,
    /// `key=value` settings, for the layer that the manifest declares with `overrides`.
    pub overrides: Vec<String>,
    /// The profile to use. It beats a layer's `profile_env`.
    pub profile: Option<String>,
}

/// Adds to a [bundled](Manifest::bundled) manifest's app what no manifest can say.
pub type Extend = fn(App, &Options) -> App;

/// All that a manifest's app is made from, so that it can be made again with another profile.
#[derive(Clone)]
struct Recipe {
    text: Text,
    host: Host,
    options: Options,
    extend: Option<Extend>,
}

/// Leaves out the overrides, which can hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options").field("run_helpers", &self.run_helpers).finish_non_exhaustive()
    }
}

/// The app that a manifest declares.
#[derive(Clone)]
pub struct Manifest {
    app: App,
    recipe: Recipe,
    files: Vec<Arc<Files>>,
    typing: keys::Typing,
    /// The layers that have `pins`.
    limits: Vec<String>,
    guards: Vec<Guard>,
    opposites: Vec<(KeyPath, KeyPath)>,
    installed: Option<Installed>,
    newest: Option<String>,
    harmless: Vec<Pattern>,
    #[cfg(feature = "remote")]
    fleet: Option<config_policy::Fleet>,
    #[cfg(feature = "etcd")]
    etcd: policy::EtcdLayers,
}

impl Manifest {
    /// Reads the manifest at `path`, or the `strata.toml` in that folder. Any mistake in it is an
    /// error that names its line. No layer is read yet.
    pub fn open(path: impl AsRef<Path>, host: &Host, options: Options) -> Result<Self, Error> {
        let text = Text::read(path.as_ref(), host)?;
        Self::build(Recipe { text, host: host.clone(), options, extend: None })
    }

    /// The app of a manifest that a program carries as `text`.
    pub fn bundled(
        text: &str,
        host: &Host,
        options: Options,
        extend: Option<Extend>,
    ) -> Result<Self, Error> {
        let text = Text::parse(Document::from_text("the manifest", text), PathBuf::new())?;
        Self::build(Recipe { text, host: host.clone(), options, extend })
    }

    fn build(recipe: Recipe) -> Result<Self, Error> {
        let Recipe { text, host, options, extend } = recipe.clone();
        let host = &host;
        let declared = Declaration::of(&text)?;
        let mut app = App::new(declared.name.clone());
        if let Some(settings) = text.at(&KeyPath::dotted(DEFAULTS)).cloned() {
            // Nobody can look up a line of a bundled manifest.
            let layer = match text.document.file() {
                Some(_) => Layer::new(DEFAULTS, text.document.clone(), settings),
                None => Inline::value(settings).label("built in").read(DEFAULTS),
            };
            app = app.layer(DEFAULTS, Defaults(layer));
        }
        let etcd = policy::EtcdLayers::of(&declared.layer, &text, host)?;
        let (mut app, files) = layers::add(app, &declared, &text, &options, &etcd)?;
        let tiers = declared.policy.as_ref().map(|it| policy::build(it, &text, host, &options));
        let tiers = tiers.transpose()?;
        if let Some(tiers) = &tiers {
            app = app.layer(POLICY, tiers.policy.clone());
        }
        app = rules::add(app, &declared, &text)?;
        if declared.tolerant {
            app = app.tolerant();
        }
        app = match declared.interpolate {
            Some(Expansion::Strict) => app.final_pass(Interpolate::strict()),
            Some(Expansion::Lenient) => app.final_pass(Interpolate::lenient()),
            Some(Expansion::Shell) => app.pass(|layer: &mut Layer, context: &Context<'_>| {
                Interpolate::shell().layer(layer, context)
            }),
            None => app,
        };
        app = limits::add_pins(aliases::add(app, &declared, &text)?, &declared);
        let (typed, typing) = keys::add(app, &declared, &text, host)?;
        app = limits::add_allowed(typed, &declared, &text)?;
        app = declared.paths.iter().fold(app, |app, keys| app.folded_path(keys.0.clone()));
        let limits = declared.layer.iter().filter(|layer| layer.pins.is_some());
        let install = declared.install.as_ref().map(|it| it.build(&text)).transpose()?;
        Ok(Self {
            app: extend.into_iter().fold(app, |app, extend| extend(app, &options)),
            recipe,
            files,
            typing,
            limits: limits.map(|layer| layer.name.clone()).collect(),
            opposites: aliases::opposites(&declared),
            guards: guards::read(&declared, &text)?,
            installed: install.and_then(|install| install.find(host)),
            newest: declared.install.and_then(|install| install.newest),
            harmless: declared.harmless.iter().map(|keys| keys.0.clone()).collect(),
            #[cfg(feature = "remote")]
            fleet: tiers.and_then(|tiers| tiers.fleet),
            #[cfg(feature = "etcd")]
            etcd,
        })
    }

    /// The tier of policy that comes from a server, if the manifest declares one.
    #[cfg(feature = "remote")]
    pub fn fleet(&self) -> Option<&config_policy::Fleet> {
        self.fleet.as_ref()
    }

    /// The layers that are in etcd, each with its name.
    #[cfg(feature = "etcd")]
    pub fn etcd_layers(&self) -> &[(String, config_policy::Etcd)] {
        &self.etcd.0
    }
}

impl std::fmt::Debug for Manifest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Manifest").field("app", &self.app).finish_non_exhaustive()
    }
}

impl Tool for Manifest {
    fn app(&self) -> &App {
        &self.app
    }

    fn release(&self) -> Option<&str> {
        self.installed.as_ref().map(Installed::number)
    }

    fn basis(&self) -> Basis {
        self.installed.clone().map_or(Basis::Assumed, Basis::Installed)
    }

    fn newest_release(&self) -> Option<&str> {
        self.newest.as_deref()
    }

    fn installed(&self, _host: &Host) -> Option<Installed> {
        self.installed.clone()
    }

    fn profiles(&self, host: &Host) -> Result<Vec<String>, Error> {
        let mut names = Vec::from_iter(self.files.iter().flat_map(|files| files.profiles(host)));
        names.sort();
        names.dedup();
        if names.is_empty() {
            return Err(Error::new(
                ErrorKind::Usage,
                codes::NO_PROFILES,
                "no profile has a file of its own",
            ));
        }
        Ok(names)
    }

    fn at_profile(&self, name: &str) -> Result<Box<dyn Tool>, Error> {
        if !self.files.iter().any(|files| files.takes_profile()) {
            return self.app.at_profile(name);
        }
        let mut recipe = self.recipe.clone();
        recipe.options.profile = Some(name.to_owned());
        Ok(Box::new(Self::build(recipe)?))
    }

    fn opposites(&self) -> &[(KeyPath, KeyPath)] {
        &self.opposites
    }

    fn edit_all(
        &self,
        transaction: Transaction<'_>,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        edits.iter().try_for_each(|(_, edit)| self.typing.vet(edit, self.app.rules()))?;
        let mut all = edits.to_vec();
        // A key is not unset while the file has its negated old name.
        for (layer, edit) in edits {
            let Edit::Unset(key) = edit else { continue };
            let old = self.opposites.iter().filter(|(new, _)| new == key);
            all.extend(old.map(|(_, old)| (*layer, Edit::Unset(old.clone()))));
        }
        self.commit(transaction.edit_layers(&self.app, &all))
    }

    fn guards(&self) -> Vec<Guard> {
        self.guards.clone()
    }

    fn compared_too(&self, snapshot: &Snapshot, _: &Host) -> Vec<Layer> {
        let compared = |layer: &Layer| {
            let Compared(values) = layer.detail()?;
            Some(Layer::new(layer.name().to_owned(), layer.document()?.clone(), values.clone()))
        };
        snapshot.layers().iter().filter_map(compared).collect()
    }

    fn check(&self, review: &mut Review<'_>) {
        review.allow_fixes(self.harmless.clone());
        for layer in &self.limits {
            review.has_own_keys(layer);
        }
        let host = review.host();
        for file in self.files.iter().flat_map(|files| files.secrets_files(host)) {
            review.secrets_file(file);
        }
    }
}

/// The manifest's own `defaults`, which keep their lines in it.
struct Defaults(Layer);

impl Source for Defaults {
    fn load(&self, _: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.0.clone()])
    }
}

#[cfg(test)]
mod tests {
    use config_sources::host::Platform;

    use super::*;

    #[test]
    fn a_platform_s_tier_counts_on_that_platform_alone() {
        let manifest = "version = 1\nname = 'x'\npolicy.tier = [{name = 'mac', plist = 'a.b'}]";
        let plist = "<plist><dict><key>port</key><integer>1</integer></dict></plist>";
        let linux = Host::rooted("/no")
            .with_file("/no/project/m.toml", Some(manifest.into()))
            .with_file("/no/Library/Managed Preferences/a.b.plist", Some(plist.into()));
        for (host, port) in [(linux.clone(), None), (linux.with_platform(Platform::MacOs), Some(1))]
        {
            let app = Manifest::open("m.toml", &host, Options::default()).unwrap();
            assert_eq!(app.load(&host).unwrap().get::<Option<u16>>("port").unwrap(), port);
        }
    }

    #[test]
    fn an_app_that_reads_text_takes_an_edit_that_quotes_a_number() {
        let text = "version = 1\nname = 'a'\nread_text = true\ndefaults = { port = 80 }";
        let app =
            Manifest::bundled(text, &Host::rooted("/nowhere"), Options::default(), None).unwrap();
        let takes = |text: &str| {
            let edit = Edit::Set(KeyPath::dotted("port"), text.into());
            app.typing.vet(&edit, app.app.rules()).is_ok()
        };
        assert_eq!(["81", "true", "many"].map(takes), [true, false, false]);
    }
}
