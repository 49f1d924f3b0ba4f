//! The sources above the defaults, and the variables that they supply.

use std::path::Path;

use config_sources::explain::{Outcome, Status};
use config_sources::homes::{Choice, Home};
use config_sources::message::Message;
use config_sources::passes::Draft;
use config_sources::schema::Schema;
use config_sources::tree::{Map, Type};
use config_sources::{
    Context, Cost, Diagnostic, Document, Error, File, Host, KeyPath, Layer, Source, Target, Value,
    msg,
};

use super::dotenv::{self, Reader};
use super::format::ConfigYaml;
use super::leaves::{leaf_variables, spelled};
use super::model;
use super::variables::{Exported, variable_for};
use crate::hermes::program::{CONFIG, DEFAULTS, DOTENV, USER};
use crate::hermes::values::truthy;
use crate::hermes::write::typing;
use crate::hermes::{Options, Release, codes};

const PREFIX: &str = "HERMES_";

/// Variables that steer the program itself, and so are never overrides.
const CONTROLS: &[&str] = &[
    "CONFIG",
    "CONTAINER",
    "DEV",
    "ENV",
    "HOME",
    "HOME_MODE",
    "LANGUAGE",
    "MANAGED",
    "MANAGED_DIR",
    "PROFILE",
    "SKIP_CHMOD",
];

/// A settings file in `folder`.
fn config_file(folder: &Path, release: Release) -> File {
    File::new(folder.join(CONFIG)).format(ConfigYaml(release))
}

/// The home's `config.yaml`. Its layer keeps the home as a detail.
pub(crate) struct ConfigFile(pub(crate) Options, pub(crate) Broken);

/// What takes the place of a `config.yaml` that does not parse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Broken {
    Defaults,
    /// A live store keeps it.
    #[cfg(feature = "watch")]
    LastGood,
}

impl Source for ConfigFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let homes = self.0.homes(context.host());
        if self.0.profile.is_none() {
            context.depend_on_file(&homes.sticky_file(context.host()));
        }
        let home = homes.choose(context.host(), self.0.profile.as_deref())?;
        let mut layer = config_file(&home.path, self.0.release).read(context)?;
        for fault in layer.diagnostics_mut().iter_mut() {
            if fault.cost == Some(Cost::File) && self.1 == Broken::Defaults {
                fault.message.append("running on defaults");
            }
        }
        let is_profile = home.path.parent().is_some_and(|parent| parent.ends_with("profiles"));
        if is_profile && layer.status() == Status::Absent && !context.host().exists(&home.path) {
            let message = "HERMES_HOME names a profile that does not exist, so Hermes 0.19 stops";
            let missing = |new: fn(&'static str, &'static str) -> Diagnostic| {
                let help = "correct the variable, or create the profile";
                new(codes::NO_PROFILE, message).with_help(help).in_file(&home.path)
            };
            match self.0.release {
                Release::Specification | Release::V0_13 => {
                    layer.report(missing(Diagnostic::warning))
                }
                Release::V0_19 => return Err(missing(Diagnostic::error).into()),
            }
        }
        let agent = layer.contribution().and_then(|settings| settings.get("agent"));
        if let Some(agent) = agent.filter(|agent| truthy(agent) && agent.as_map().is_none()) {
            let fatal = Diagnostic::error(
                codes::WRONG_TYPE,
                "Hermes cannot load its settings unless this is a section",
            )
            .with_help("remove it, or set a key inside it, such as agent.max_turns")
            .with_path(KeyPath::dotted("agent"));
            layer.report(fatal.at(agent.origin()));
        }
        model::normalize(&mut layer, self.0.release);
        if home.choice != Choice::Usual && layer.reason().is_none() {
            layer = layer.with_reason(msg!(
                "reason.home",
                "in this home because {why}",
                why = home_reason(&home)
            ));
        }
        layer.set_detail(home);
        Ok(vec![layer])
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let file = config_file(&self.0.home(host).ok()?.path, self.0.release);
        file.modes(self.0.custody().modes(host)).target(host)
    }

    fn target_for(&self, host: &Host, key: &KeyPath) -> Option<Target> {
        match variable_for(key) {
            Some(_) => self.0.dotenv_target(host).ok(),
            None => self.target(host),
        }
    }
}

/// Hermes 0.13 puts the default `max_turns` back into an `agent` section that was emptied.
pub(crate) fn keep_max_turns(draft: &mut Draft) {
    let key = KeyPath::dotted("agent.max_turns");
    let is_emptied = draft.value().get("agent").is_some_and(|agent| !truthy(agent));
    let default = draft.layers().first().and_then(|defaults| defaults.value()?.at(&key));
    if let Some(default) = default.filter(|_| is_emptied).cloned() {
        let section = Value::from(Map::from_iter([("max_turns", default.clone())]));
        draft.value_mut().set(&key[..1], section.with_origin(default.origin()));
    }
}

/// The home that these layers were read from.
pub(crate) fn home_of(layers: &[Layer]) -> Option<&Home> {
    layers.iter().find_map(Layer::detail)
}

/// Why a home was chosen.
pub fn home_reason(home: &Home) -> Message {
    match home.choice {
        Choice::Named => msg!("profile.named", "--profile names it"),
        Choice::Variable => msg!("profile.variable", "HERMES_HOME points at it"),
        Choice::Sticky => msg!("profile.sticky", "active_profile names it"),
        _ => msg!("profile.usual", "no profile is named or sticky"),
    }
}

/// Reads `folder/.env` into a layer, whose settings are the file's overrides.
fn exported(folder: &Path, release: Release, context: &Context<'_>) -> Result<Layer, Error> {
    let format = Reader::Startup.format(release, context.host());
    let read = File::new(folder.join(dotenv::FILE)).format(format).read(context)?;
    let (Some(document), Some(variables)) = (read.document(), read.contribution()) else {
        return Ok(read);
    };
    let settings = match variables.as_map().filter(|_| context.name() == DOTENV) {
        Some(variables) => overrides(variables, context),
        None => Value::empty_map(),
    };
    let reason = match variables.entries().count() {
        1 => msg!("reason.one_variable", "defines 1 variable"),
        count => msg!("reason.variables", "defines {count} variables", count),
    };
    let mut layer =
        Layer::new(context.name().to_owned(), document.clone(), settings).with_reason(reason);
    layer.diagnostics_mut().extend(read.diagnostics().cloned());
    layer.set_detail(Exported(variables.clone()));
    Ok(layer)
}

/// The overrides in the home's `.env`.
pub(crate) struct DotenvFile(pub(crate) Options);

impl Source for DotenvFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let chosen = home_of(context.below()).cloned();
        let (home, release) =
            (chosen.map_or_else(|| self.0.home(context.host()), Ok)?, self.0.release);
        Ok(vec![obeyed_by(release, exported(&home.path, release, context)?)])
    }

    fn variable_for(&self, key: &KeyPath, schema: &dyn Schema) -> Option<String> {
        // Only a leaf has a variable.
        schema.describe(key, None).filter(|known| known.only_type() != Some(Type::Map))?;
        let words = Vec::from_iter(key.iter().map(|segment| spelled(&segment.as_name())));
        let name = words.join("_");
        let overrides = self.0.release == Release::Specification && !CONTROLS.contains(&&*name);
        overrides.then(|| format!("{PREFIX}{name}"))
    }
}

/// The overrides in the process's environment.
pub(crate) struct Environment(pub(crate) Release);

impl Source for Environment {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let vars = context
            .host()
            .vars()
            .filter(|(name, _)| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()));
        let mut documents = Vec::new();
        let variables =
            std::collections::BTreeMap::from_iter(vars).into_iter().map(|(name, text)| {
                let name = name.to_string_lossy().into_owned();
                let document = Document::labelled(format!("${name}"));
                let text = Value::from(&*text.to_string_lossy()).with_origin(document.origin(0));
                documents.push(document);
                (name, text)
            });
        let settings = overrides(&variables.collect(), context);
        let mut layer =
            Layer::new(context.name().to_owned(), Document::labelled("HERMES_*"), settings);
        documents.into_iter().for_each(|document| layer.attach(document));
        Ok(vec![obeyed_by(self.0, layer)])
    }
}

/// The settings that `variables` override, each with its variable's origin.
fn overrides(variables: &Map, context: &Context<'_>) -> Value {
    let is_override =
        |name: &&str| name.strip_prefix(PREFIX).is_some_and(|rest| !CONTROLS.contains(&rest));
    let names: Vec<_> = variables.keys().filter(is_override).collect();
    let mut settings = Value::empty_map();
    let files = context.below().iter().filter(|layer| [DEFAULTS, USER].contains(&layer.name()));
    let files: Vec<_> = files.filter_map(Layer::contribution).collect();
    let Some(defaults) = files.first().filter(|_| !names.is_empty()) else { return settings };
    let tree = context.rules().combine(files.iter().copied());
    let is_long_form = tree.get("model").is_some_and(|model| model.as_map().is_some());
    let model = (is_long_form && variables.contains("HERMES_MODEL"))
        .then(|| (KeyPath::dotted("model.default"), "HERMES_MODEL"));
    for (key, name) in model.into_iter().chain(leaf_variables(PREFIX, &tree, names)) {
        let variable = variables.get(name).expect("the name is one of these");
        let mut value = typing::typed(variable.as_str().unwrap_or_default(), &key, defaults);
        value.walk_mut(|_, node| {
            // Untyped text is not searched for `${NAME}`.
            let content = node.as_str().map(Value::untyped).unwrap_or_else(|| std::mem::take(node));
            let content = if variable.is_marked_secret() { content.into_secret() } else { content };
            *node = content.with_origin(variable.origin());
        });
        settings.set(&key, value);
    }
    settings
}

/// In a real release the overrides count for nothing, and are kept to be explained.
fn obeyed_by(release: Release, mut layer: Layer) -> Layer {
    if release != Release::Specification {
        layer.reduce(
            Value::empty_map(),
            Outcome::Excluded,
            format!("Hermes {} has no general HERMES_* overrides", release.as_str()),
        );
    }
    layer
}

/// An administrator's `config.yaml` and `.env`, which only 0.19 reads.
pub(crate) struct Administrator(pub(crate) Release);

impl Source for Administrator {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let chosen =
            host.var("HERMES_MANAGED_DIR").map(str::trim).filter(|folder| !folder.is_empty());
        let folder =
            chosen.map_or_else(|| host.system_path("/etc/hermes"), |folder| host.absolute(folder));
        let mut layers =
            vec![config_file(&folder, self.0).read(context)?, exported(&folder, self.0, context)?];
        if self.0 != Release::V0_19 {
            layers.retain(|layer| layer.status() != Status::Absent);
            for layer in &mut layers {
                layer.diagnostics_mut().clear();
                layer.set_aside(
                    Status::Skipped,
                    "only Hermes 0.19 and later read it; see --like 0.19",
                );
            }
        }
        Ok(layers)
    }
}
