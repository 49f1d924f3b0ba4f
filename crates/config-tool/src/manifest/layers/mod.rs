//! A manifest's layers.

mod files;
mod include;
mod project;
mod spelled;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use config_sources::explain::Status;
use config_sources::{
    App, Context, Document, Env, Error, File, Format, Host, IfTrusted, Inline, KeyPath, Layer,
    Overrides, Source, Target, Toml, Value,
};

use super::Options;
use super::declaration::{DEFAULTS, Declaration, DeclaredLayer, POLICY};
use super::policy::{EtcdLayers, is_system_path};
use super::text::{Syntax, Text};
use spelled::Spelled;

pub(super) use files::Files;
pub(super) use project::Trusted;

/// Each kind of source, and the fields that go with it.
const KINDS: [(&str, &str); 8] = [
    (
        "file",
        "format required read_only folder folder_env profile_env yields table profile_tables
        file_env home_env beside macos windows protected trusted include creates keeps_order pins
        secrets_beside",
    ),
    (
        "config",
        "format required read_only folder_env profile_env yields table profile_tables file_env
        include creates secrets_beside",
    ),
    ("upward", "format required read_only all until table root root_key trusted include creates"),
    ("drop_ins", "format protected"),
    ("env", "variables ignore secret_files ignore_empty dotenv secret_folder split"),
    ("variables", "env ignore secret_files ignore_empty dotenv secret_folder split"),
    ("overrides", "format"),
    ("etcd", "format optional read_only"),
];

/// Adds the declared layers, and gives those that are files.
pub(super) fn add(
    mut app: App,
    declared: &Declaration,
    text: &Text,
    options: &Options,
    etcd: &EtcdLayers,
) -> Result<(App, Vec<Arc<Files>>), Error> {
    let kinds = KINDS.map(|(kind, fields)| (kind, Vec::from_iter(fields.split_whitespace())));
    let kinds = kinds.each_ref().map(|(kind, fields)| (*kind, &fields[..]));
    let mut taken = HashSet::from([DEFAULTS, POLICY]);
    let mut sources: Vec<(Arc<dyn Source>, _)> = Vec::new();
    for (index, layer) in declared.layer.iter().enumerate() {
        let at = KeyPath::dotted("layer").child(index);
        if !taken.insert(&layer.name) {
            let help = "choose another; defaults and policy are kept for their own tables";
            return Err(text.mistake(&at.child("name"), "this name is taken", help));
        }
        sources.push(match text.kind(&at, &["name", "unknown"], &kinds)? {
            "env" | "variables" if layer.split.is_some() => {
                (Arc::new(Spelled::new(layer, &at, text)?), None)
            }
            "env" | "variables" => (Arc::new(environment(layer, declared, &at, text)?), None),
            "etcd" => (etcd.source(&layer.name, &at, text)?, None),
            "overrides" => {
                let pairs = options.overrides.iter().filter(|_| layer.overrides);
                match layer.format {
                    None => (Arc::new(Overrides::new().pairs(pairs)), None),
                    Some(Syntax::Toml) => (Arc::new(TomlOverrides(pairs.cloned().collect())), None),
                    Some(_) => {
                        return Err(text.mistake(
                            &at.child("format"),
                            "overrides can only be toml",
                            "remove it",
                        ));
                    }
                }
            }
            kind => {
                let files = Arc::new(Files::new(kind, index, declared, text, options)?);
                (files.clone(), Some(files))
            }
        });
    }
    if !options.overrides.is_empty() && !declared.layer.iter().any(|layer| layer.overrides) {
        let help = "add a [[layer]] with overrides = true";
        return Err(text.mistake(&KeyPath::dotted("layer"), "no layer takes overrides", help));
    }
    let files = Vec::from_iter(sources.iter().filter_map(|(_, files)| files.clone()));
    if options.profile.is_some() && !files.iter().any(|files| files.takes_profile()) {
        let help = "add a [[layer]] whose file has {profile} in its name";
        return Err(text.mistake(&KeyPath::dotted("layer"), "no layer takes a profile", help));
    }
    for (index, (layer, (source, files))) in declared.layer.iter().zip(&sources).enumerate() {
        let higher = sources[index + 1..]
            .iter()
            .filter(|higher| (layer.yields || layer.keeps_order) && higher.1.is_some());
        let yields_to = higher.map(|(source, _)| source.clone()).collect();
        let lower =
            declared.layer.iter().zip(&sources[..index]).filter(|(lower, _)| lower.keeps_order);
        let owners = lower.map(|(_, (source, _))| source.clone()).collect();
        let (name, source) = (layer.name.clone(), source.clone());
        let once =
            ReadOnce { source: source.clone(), yields_to, keeps_order: layer.keeps_order, owners };
        app = match (files.clone(), layer.trusted.clone()) {
            (None, _) => app.layer(name, source),
            (Some(_), None) => app.layer(name, once),
            (Some(files), Some(trusted)) => {
                let judge = move |file: &Path, context: &Context<'_>| {
                    files.project.distrust(&trusted, files.folder_of(file, context.host()), context)
                };
                app.layer(name, IfTrusted::new(once, judge))
            }
        };
    }
    Ok((app, files))
}

/// `text` as a value in TOML, if it is one.
pub fn toml_value(text: &str) -> Option<Value> {
    let document = Document::from_text("", &format!("value = {text}"));
    Toml::new().parse(&document, &mut Vec::new()).ok()?.get("value").cloned()
}

/// Overrides that are lines of TOML, or else `key=text`. Each is a layer, so their lists can join.
struct TomlOverrides(Vec<String>);

impl Source for TomlOverrides {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut layers = Vec::new();
        for pair in &self.0 {
            let parsed = Toml::new().parse(&Document::from_text("", pair), &mut Vec::new());
            match parsed.ok().filter(|settings| !settings.is_leaf()) {
                Some(settings) => layers
                    .push(Inline::value(settings).label("the command line").read(context.name())),
                None => layers.extend(Overrides::new().pairs([pair]).load(context)?),
            }
        }
        if layers.is_empty() { Overrides::new().load(context) } else { Ok(layers) }
    }
}

fn environment(
    layer: &DeclaredLayer,
    declared: &Declaration,
    at: &KeyPath,
    text: &Text,
) -> Result<Env, Error> {
    let mut env = match layer.env.as_deref() {
        Some("") if layer.dotenv.is_none() && layer.secret_folder.is_none() => {
            let help = "give a prefix, such as ACME_, or list the variables instead";
            return Err(text.mistake(&at.child("env"), "every variable would be a setting", help));
        }
        Some(prefix) => Env::prefixed(prefix),
        None => Env::new(),
    };
    for (name, key) in &layer.variables {
        env = env.variable(name, text.key(&at.child("variables").child(name.as_str()), key)?);
    }
    // The variables that steer the app are no settings of it.
    let layers = declared.layer.iter().flat_map(|layer| {
        [&layer.folder_env, &layer.file_env, &layer.home_env, &layer.profile_env]
    });
    let tiers = declared.policy.iter().flat_map(|policy| &policy.tier);
    let servers = tiers.clone().map(|it| &it.etcd).chain(declared.layer.iter().map(|it| &it.etcd));
    let passwords = servers.flatten().map(|etcd| &etcd.password_env);
    let tokens = tiers.map(|tier| &tier.token_env).chain(passwords);
    env = layers.chain(tokens).flatten().chain(&layer.ignore).fold(env, Env::ignore);
    let file =
        |path: &String| if is_system_path(path) { File::system(path) } else { File::new(path) };
    env = match (&layer.dotenv, &layer.secret_folder) {
        (Some(_), Some(_)) => {
            let message = "this does not go with dotenv";
            return Err(text.mistake(&at.child("secret_folder"), message, "give each a layer"));
        }
        (Some(path), None) => env.in_file(file(path)),
        (None, Some(path)) => env.in_secret_folder(file(path)),
        (None, None) => env,
    };
    env = if layer.ignore_empty { env.ignore_empty() } else { env };
    Ok(if layer.secret_files { env.secret_files() } else { env })
}

/// Makes a file that two layers find count once: in the lower, unless that one yields.
struct ReadOnce {
    source: Arc<dyn Source>,
    yields_to: Vec<Arc<dyn Source>>,
    /// Whether it yields only where the higher layer has another file below the shared one.
    keeps_order: bool,
    /// The lower layers that keep order. Their files are not edited as this layer's.
    owners: Vec<Arc<dyn Source>>,
}

impl Source for ReadOnce {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        // Two layers may read different tables of one file.
        let read = |layer: &Layer| {
            let start = layer.contribution().and(layer.raw())?.origin().offset();
            Some((layer.file()?.canonicalize().ok()?, start))
        };
        let mut layers = self.source.load(context)?;
        if layers.iter().all(|layer| layer.contribution().is_none()) {
            return Ok(layers);
        }
        let higher = self.yields_to.iter().filter_map(|source| source.load(context).ok());
        let mut higher = Vec::from_iter(higher.flatten());
        if self.keeps_order {
            let own = HashSet::<_>::from_iter(layers.iter().filter_map(read));
            let is_lowest = |layer: &&Layer| read(layer).is_none_or(|it| own.contains(&it));
            higher.drain(..higher.iter().take_while(is_lowest).count());
        }
        let others = context.below().iter().chain(&higher).filter_map(read);
        let others: HashSet<_> = others.collect();
        for layer in layers.iter_mut().filter(|it| read(it).is_some_and(|it| others.contains(&it)))
        {
            layer.set_aside(Status::Duplicate, "another layer reads the same file");
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let owned = self.owners.iter().filter_map(|owner| owner.target(host));
        self.source
            .target(&owned.fold(host.clone(), |host, owned| host.with_file(owned.path, None)))
    }
}
