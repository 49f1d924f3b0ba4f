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
mod layers;
mod options;
mod policy;
mod rules;
mod schema;
mod text;

use std::path::Path;
use std::sync::Arc;

use config_sources::{
    App, Context, Draft, Error, Host, Interpolate, Json, KeyPath, Layer, Rules, Source, Value,
};

use crate::Tool;
use crate::check::Review;
use crate::diff::Guard;
use declaration::{DEFAULTS, Declaration, Expansion, POLICY};
use schema::Schema;
use text::Text;

pub use options::Options;

/// The app that a manifest declares.
#[derive(Clone, Debug)]
pub struct Manifest {
    app: App,
    /// The keys of the schema and the defaults, with values of their types.
    sample: Value,
    guards: Vec<Guard>,
    schema: Option<Arc<Schema>>,
    #[cfg(feature = "remote")]
    fleet: Option<config_policy::Fleet>,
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
            app = app
                .layer(DEFAULTS, Defaults(Layer::new(DEFAULTS, text.document(), settings.clone())));
        }
        app = layers::add(app, &declared, &text, &options)?;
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
        let schema =
            declared.schema.as_ref().map(|file| Schema::read(file, &declared, &text, host));
        let schema = schema.transpose()?.map(Arc::new);
        let named = schema.as_ref().map(|schema| schema.sample());
        let sample = Rules::new().combine(named.iter().chain(&defaults));
        let types = sample.clone();
        app = app.pass(move |layer: &mut Layer, _: &Context<'_>| {
            layer.value_mut().into_iter().for_each(|settings| settle(settings, &types));
            Ok(())
        });
        if let Some((each, merged)) = schema.clone().zip(schema.clone()) {
            app = app
                .pass(move |layer: &mut Layer, _: &Context<'_>| {
                    each.check_layer(layer);
                    Ok(())
                })
                .final_pass(move |draft: &mut Draft, _: &Context<'_>| merged.check_merged(draft));
        }
        Ok(Self {
            app: named.into_iter().fold(app, App::sample),
            sample,
            guards: rules::guards(&declared, &text),
            schema,
            #[cfg(feature = "remote")]
            fleet: tiers.and_then(|tiers| tiers.fleet),
        })
    }

    /// The tier of policy that comes from a server, if the manifest declares one.
    #[cfg(feature = "remote")]
    pub fn fleet(&self) -> Option<&config_policy::Fleet> {
        self.fleet.as_ref()
    }
}

impl Tool for Manifest {
    fn app(&self) -> &App {
        &self.app
    }

    fn guards(&self) -> Vec<Guard> {
        self.guards.clone()
    }

    fn schema(&self) -> Option<Value> {
        self.schema.as_ref().map(|schema| schema.written.clone())
    }

    fn check(&self, review: &mut Review<'_>) {
        review.know_sample(self.sample.clone());
    }

    /// Text that reads as JSON is that value, unless the schema or else the default wants text. A
    /// boolean or a number may be spelt as in a variable.
    fn typed(&self, key: &KeyPath, text: &str) -> Value {
        let key = self.app.rules().canonical(key);
        let default = self.sample.at(&key);
        if let Some(scalar) = default.and_then(|like| read_like(&Value::untyped(text), like)) {
            return scalar;
        }
        let (verbatim, Ok(json)) = (Value::from(text), Json::new().value(text)) else {
            return text.into();
        };
        let wants_text = match &self.schema {
            Some(schema) if !schema.admits(&key, &json) => schema.admits(&key, &verbatim),
            _ => default.is_some_and(|it| it.as_str().is_some()) && !json.is_container(),
        };
        if text.trim().is_empty() || wants_text && json.as_str().is_none() {
            verbatim
        } else {
            json
        }
    }
}

/// Gives the text of variables and overrides the type that its key has in `sample`.
fn settle(settings: &mut Value, sample: &Value) {
    settings.walk_mut(|key, node| {
        // Only text can be marked as a secret.
        let like = (node.is_untyped() && !node.is_marked_secret()).then(|| sample.at(key));
        if let Some(scalar) = like.flatten().and_then(|like| read_like(node, like)) {
            *node = scalar.with_origin(node.origin());
        }
    });
}

/// Untyped `text` as a boolean or a number, if `like` is one and the text spells one.
fn read_like(text: &Value, like: &Value) -> Option<Value> {
    if like.as_bool().is_some() {
        return text.extract::<bool>().ok().map(Value::from);
    }
    like.as_f64()?;
    let fraction = || text.extract::<f64>().ok().filter(|number| number.is_finite());
    text.extract::<i64>().ok().map(Value::from).or_else(|| fraction().map(Value::from))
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
    use config_sources::Platform;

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
