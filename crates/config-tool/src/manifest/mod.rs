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

mod declaration;
mod install;
mod layers;
mod policy;
mod rules;
mod schema;
#[cfg(feature = "remote")]
mod servers;
mod text;
mod typing;

use std::path::Path;

use config_sources::passes::{Draft, Interpolate};
use config_sources::rules::Pattern;
use config_sources::{App, Context, Error, Host, KeyPath, Layer, Source};

use crate::check::Review;
use crate::diff::Guard;
use crate::{Basis, Installed, Tool};
use declaration::{DEFAULTS, Declaration, Expansion, POLICY};
use schema::UserSchema;
use text::Text;
use typing::Typing;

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
}

/// Leaves out the overrides, which can hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options").field("run_helpers", &self.run_helpers).finish_non_exhaustive()
    }
}

/// The app that a manifest declares.
#[derive(Clone, Debug)]
pub struct Manifest {
    app: App,
    guards: Vec<Guard>,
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
        let declared = Declaration::of(&text)?;
        let mut app = App::new(declared.name.clone());
        let defaults = text.at(&KeyPath::dotted(DEFAULTS)).cloned();
        if let Some(settings) = &defaults {
            let layer = Layer::new(DEFAULTS, text.document.clone(), settings.clone());
            app = app.layer(DEFAULTS, Defaults(layer));
        }
        let etcd = policy::EtcdLayers::of(&declared.layer, &text, host)?;
        app = layers::add(app, &declared, &text, &options, &etcd)?;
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
            None => app,
        };
        let typing = Typing::new(defaults.clone(), &declared);
        if declared.interpolate.is_some() {
            let typing = typing.clone();
            app = app.final_pass(move |draft: &mut Draft, context: &Context<'_>| {
                typing.settle_expanded(draft, context)
            });
        }
        if let Some(file) = &declared.schema {
            let schema = UserSchema::read(file, &declared, &text, host)?;
            app = (app.schema(schema.clone()))
                .final_pass(move |draft: &mut Draft, _: &Context<'_>| schema.check_merged(draft));
        }
        let install = declared.install.as_ref().map(|it| it.build(&text)).transpose()?;
        Ok(Self {
            app: defaults.into_iter().fold(app.pass(typing), App::sample),
            guards: rules::guards(&declared, &text),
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

    fn guards(&self) -> Vec<Guard> {
        self.guards.clone()
    }

    fn check(&self, review: &mut Review<'_>) {
        review.allow_fixes(self.harmless.clone());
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
}
