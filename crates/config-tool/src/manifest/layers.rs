//! A manifest's layers.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use config_sources::explain::Status;
use config_sources::{
    App, Context, DropIns, Env, Error, File, FirstOf, Host, KeyPath, Layer, Overrides, Profile,
    Source, Target, Upward, Value,
};

use super::Options;
use super::declaration::{DEFAULTS, Declaration, DeclaredLayer, POLICY};
use super::policy::{EtcdLayers, is_system_path};
use super::text::{SharedFormat, Text};

const KINDS: [(&str, &[&str]); 8] = [
    (
        "file",
        &[
            "format",
            "required",
            "read_only",
            "folder",
            "folder_env",
            "profile_env",
            "yields",
            "table",
            "profile_tables",
        ],
    ),
    (
        "config",
        &[
            "format",
            "required",
            "read_only",
            "folder_env",
            "profile_env",
            "yields",
            "table",
            "profile_tables",
        ],
    ),
    ("upward", &["format", "required", "read_only", "all", "until", "table"]),
    ("drop_ins", &["format"]),
    ("env", &["variables", "ignore", "secret_files", "ignore_empty", "dotenv", "secret_folder"]),
    ("variables", &["env", "ignore", "secret_files", "ignore_empty", "dotenv", "secret_folder"]),
    ("overrides", &[]),
    ("etcd", &["format", "optional", "read_only"]),
];

/// Adds the declared layers.
pub(super) fn add(
    mut app: App,
    declared: &Declaration,
    text: &Text,
    options: &Options,
    etcd: &EtcdLayers,
) -> Result<App, Error> {
    let mut taken = HashSet::from([DEFAULTS, POLICY]);
    let mut sources: Vec<(Arc<dyn Source>, bool)> = Vec::new();
    for (index, layer) in declared.layer.iter().enumerate() {
        let at = KeyPath::dotted("layer").child(index);
        if !taken.insert(&layer.name) {
            let help = "choose another; defaults and policy are kept for their own tables";
            return Err(text.mistake(&at.child("name"), "this name is taken", help));
        }
        sources.push(match text.kind(&at, &["name"], &KINDS)? {
            "env" | "variables" => (Arc::new(environment(layer, declared, &at, text)?), false),
            "etcd" => (etcd.source(&layer.name, &at, text)?, false),
            "overrides" => {
                let pairs = options.overrides.iter().filter(|_| layer.overrides);
                (Arc::new(Overrides::new().pairs(pairs)), false)
            }
            kind => (Arc::new(Files::new(kind, layer, &at, text)?), true),
        });
    }
    if !options.overrides.is_empty() && !declared.layer.iter().any(|layer| layer.overrides) {
        let help = "add a [[layer]] with overrides = true";
        return Err(text.mistake(&KeyPath::dotted("layer"), "no layer takes overrides", help));
    }
    for (index, (layer, (source, is_files))) in declared.layer.iter().zip(&sources).enumerate() {
        let higher = sources[index + 1..].iter().filter(|higher| layer.yields && higher.1);
        let yields_to = higher.map(|(source, _)| source.clone()).collect();
        let (name, source) = (layer.name.clone(), source.clone());
        app = if *is_files {
            app.layer(name, ReadOnce { source, yields_to })
        } else {
            app.layer(name, source)
        };
    }
    Ok(app)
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
    let layers = declared.layer.iter().flat_map(|layer| [&layer.folder_env, &layer.profile_env]);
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

/// A layer of files. Where they are can depend on the host's variables.
struct Files {
    kind: &'static str,
    /// The alternatives, most preferred first.
    names: Vec<(String, SharedFormat)>,
    declared: DeclaredLayer,
}

impl Files {
    fn new(
        kind: &'static str,
        layer: &DeclaredLayer,
        at: &KeyPath,
        text: &Text,
    ) -> Result<Self, Error> {
        layer.table.iter().try_for_each(|key| text.key(&at.child("table"), key).map(drop))?;
        let at = at.child(kind);
        let written = text.at(&at).cloned().unwrap_or_default();
        let paths = written.as_list().unwrap_or(std::slice::from_ref(&written));
        let paths: Option<Vec<_>> = paths.iter().map(Value::as_str).collect();
        let paths =
            paths.filter(|paths| !paths.is_empty() && !paths.contains(&"")).ok_or_else(|| {
                text.mistake(&at, "expected a path, or a list of them", "write the path in quotes")
            })?;
        let is_rooted = |path: &&str| is_system_path(path) || path.starts_with('~');
        let is_glob = |path: &&str| Path::new(path).file_stem().is_some_and(|stem| stem == "*");
        let mistake = match kind {
            _ if paths.iter().any(|path| path.starts_with(['$', '%'])) => Some((
                "a variable is not expanded in a path",
                "write ~ for the home, or name the variable in folder_env",
            )),
            "drop_ins" if !paths.iter().all(is_glob) => {
                Some(("this does not end in *.EXTENSION", "write it like conf.d/*.toml"))
            }
            "upward" | "config" if paths.iter().any(is_rooted) => {
                Some(("this must be a relative path", "use file for a fixed place"))
            }
            _ if (layer.profile_env.is_some() || layer.profile_tables.is_some())
                && paths.len() > 1 =>
            {
                Some(("a profile's file lies beside one file", "give a single path"))
            }
            _ => None,
        };
        if let Some((message, help)) = mistake {
            return Err(text.mistake(&at, message, help));
        }
        let named = |path: &str| Ok((path.to_owned(), text.format(&at, layer.format, path)?));
        let names = paths.into_iter().map(named).collect::<Result<_, Error>>()?;
        Ok(Self { kind, names, declared: layer.clone() })
    }

    fn file(&self, name: &str, format: &SharedFormat, host: &Host) -> File {
        let layer = &self.declared;
        let moved = layer.folder_env.as_ref().and_then(|variable| host.var_os(variable));
        let path = layer.folder.as_ref().map_or(name.into(), |folder| Path::new(folder).join(name));
        let written = path.to_string_lossy();
        let file = match moved.filter(|folder| !folder.is_empty()) {
            Some(folder) if layer.folder.is_some() => File::new(Path::new(folder).join(name)),
            Some(folder) => File::new(Path::new(folder).join(path.file_name().unwrap_or_default())),
            None if self.kind == "config" => File::in_config_folder(&path),
            None if !is_system_path(&written) => File::new(&path),
            None if layer.read_only == Some(false) => File::new(host.system_path(&written)),
            None => File::system(written),
        };
        let file = if layer.required { file.required() } else { file }.format(format.clone());
        let file = layer.table.iter().fold(file, |file, key| file.table(key.as_str()));
        if layer.read_only == Some(true) { file.read_only() } else { file }
    }

    fn on(&self, host: &Host) -> Box<dyn Source> {
        let DeclaredLayer { all, until, profile_env, .. } = &self.declared;
        let files = self.names.iter().map(|(name, format)| self.file(name, format, host));
        let first = || self.file(&self.names[0].0, &self.names[0].1, host);
        if let Some(usual) = &self.declared.profile_tables {
            let profile = profile_env.as_ref().map_or_else(Profile::new, Profile::from_variable);
            return Box::new(profile.or(usual).tables(first()));
        }
        match (self.kind, profile_env) {
            ("drop_ins", _) => Box::new(DropIns::new(first())),
            ("upward", _) => {
                let upward = if *all { Upward::all(files) } else { Upward::nearest(files) };
                Box::new(until.iter().fold(upward, Upward::until))
            }
            (_, Some(variable)) => Box::new(Profile::from_variable(variable).file(first())),
            (_, None) => Box::new(FirstOf::new(files)),
        }
    }
}

impl Source for Files {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        self.on(context.host()).load(context)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.on(host).target(host)
    }
}

/// Makes a file that two layers find count once: in the lower, unless that one yields.
struct ReadOnce {
    source: Arc<dyn Source>,
    yields_to: Vec<Arc<dyn Source>>,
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
        let higher: Vec<_> = higher.flatten().collect();
        let others = context.below().iter().chain(&higher).filter_map(read);
        let others: HashSet<_> = others.collect();
        for layer in layers.iter_mut().filter(|it| read(it).is_some_and(|it| others.contains(&it)))
        {
            layer.set_aside(Status::Duplicate, "another layer reads the same file");
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.source.target(host)
    }
}
