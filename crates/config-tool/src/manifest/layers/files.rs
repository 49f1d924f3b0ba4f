//! A layer of files.

use std::path::{Path, PathBuf};

use config_sources::host::Platform;
use config_sources::{
    Context, DropIns, Error, File, FirstOf, Host, KeyPath, Layer, Profile, Source, Target, Upward,
    Value,
};

use super::include;
use super::project::Project;
use crate::manifest::Options;
use crate::manifest::declaration::{Declaration, DeclaredLayer};
use crate::manifest::policy::is_system_path;
use crate::manifest::text::{SharedFormat, Text};

/// Stands for the profile's name in a file's.
const PROFILE: &str = "{profile}";

/// A layer of files. Where they are can depend on the host's variables.
#[derive(Clone)]
pub(in crate::manifest) struct Files {
    kind: &'static str,
    /// The alternatives, most preferred first.
    names: Vec<(String, SharedFormat)>,
    declared: DeclaredLayer,
    /// The layer in whose folder the files are.
    beside: Option<Box<Files>>,
    profile: Profile,
    pub(super) project: Project,
    include: Option<KeyPath>,
}

impl Files {
    pub(super) fn new(
        kind: &'static str,
        index: usize,
        declared: &Declaration,
        text: &Text,
        options: &Options,
    ) -> Result<Self, Error> {
        let (layer, at) = (&declared.layer[index], &KeyPath::dotted("layer").child(index));
        let project = Project::new(layer, declared, at, text)?;
        let include =
            layer.include.as_ref().map(|key| text.key(&at.child("include"), key)).transpose()?;
        let beside = layer.beside.as_ref().map(|name| {
            let is_meant = |(index, other): &(usize, &DeclaredLayer)| {
                let has_file =
                    text.at(&KeyPath::dotted("layer").child(*index).child("file")).is_some();
                other.name == *name && other.beside.is_none() && has_file
            };
            let (other, _) = declared.layer.iter().enumerate().find(is_meant).ok_or_else(|| {
                let help = "name a layer that has file, and is not beside another";
                text.mistake(&at.child("beside"), "no file can be beside this", help)
            })?;
            Self::new("file", other, declared, text, options).map(Box::new)
        });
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
            _ if layer.creates.as_ref().is_some_and(|new| !paths.contains(&&**new)) => {
                Some(("creates is not among these", "add it, or correct it"))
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
        let named = |path: &str| {
            let mut name = PathBuf::from(path);
            if layer.profile_env.is_some()
                && layer.profile_tables.is_none()
                && !path.contains(PROFILE)
            {
                name.set_extension(PROFILE);
                name.add_extension(Path::new(path).extension().unwrap_or_default());
            }
            Ok((name.to_string_lossy().into_owned(), text.format(&at, layer.format, path)?))
        };
        let names = paths.into_iter().map(named).collect::<Result<_, Error>>()?;
        let profile = layer.profile_env.as_ref().map_or_else(Profile::new, Profile::from_variable);
        let (profile, beside) = (profile.named(options.profile.as_ref()), beside.transpose()?);
        Ok(Self { kind, names, declared: layer.clone(), beside, profile, project, include })
    }

    pub(in crate::manifest) fn takes_profile(&self) -> bool {
        self.declared.profile_tables.is_some() || self.names[0].0.contains(PROFILE)
    }

    /// The profiles that have a file here.
    pub(in crate::manifest) fn profiles(&self, host: &Host) -> Vec<String> {
        let pattern = self.first_path(host);
        let name = pattern.file_name().unwrap_or_default().to_string_lossy();
        let (Some((start, end)), Some(folder)) = (name.split_once(PROFILE), pattern.parent())
        else {
            return Vec::new();
        };
        let profile = |file: PathBuf| {
            let name = file.file_name()?.to_str()?.strip_prefix(start)?.strip_suffix(end)?;
            Profile::new().named(Some(name)).name(host).ok()?.map(str::to_owned)
        };
        host.list(folder).unwrap_or_default().into_iter().filter_map(profile).collect()
    }

    /// The files of secrets beside this layer's.
    pub(in crate::manifest) fn secrets_files(&self, host: &Host) -> Vec<PathBuf> {
        self.declared
            .secrets_beside
            .iter()
            .map(|name| self.first_path(host).with_file_name(name))
            .collect()
    }

    /// The folder in which the layer finds `file`: that above `.acme` for `.acme/config.toml`.
    pub(super) fn folder_of<'a>(&self, file: &'a Path, host: &'a Host) -> &'a Path {
        let name =
            self.names.iter().map(|(name, _)| Path::new(name)).find(|name| file.ends_with(name));
        name.and_then(|name| file.ancestors().nth(name.components().count())).unwrap_or(host.cwd())
    }

    fn first_path(&self, host: &Host) -> PathBuf {
        self.file(&self.names[0].0, &self.names[0].1, host).path(host)
    }

    fn is_system(&self) -> bool {
        let layer = self.beside.as_deref().unwrap_or(self);
        is_system_path(layer.declared.folder.as_ref().unwrap_or(&layer.names[0].0))
    }

    fn file(&self, name: &str, format: &SharedFormat, host: &Host) -> File {
        let layer = &self.declared;
        let named = |variable: &Option<String>| {
            host.var_os(variable.as_ref()?).filter(|it| !it.is_empty()).map(Path::new)
        };
        let is_old = layer.creates.as_ref().is_some_and(|new| new != name);
        let name = match host.platform() {
            Platform::MacOs => layer.macos.as_deref().unwrap_or(name),
            Platform::Windows => layer.windows.as_deref().unwrap_or(name),
            _ => name,
        };
        let path = layer.folder.as_ref().map_or(name.into(), |folder| Path::new(folder).join(name));
        let written = path.to_string_lossy();
        let chosen = named(&layer.file_env).map(Path::to_owned);
        let chosen =
            chosen.or_else(|| Some(self.beside.as_ref()?.first_path(host).with_file_name(name)));
        let at_home = named(&layer.home_env).zip(path.strip_prefix("~").ok());
        let file = match (chosen, named(&layer.folder_env), at_home) {
            (Some(path), ..) if self.is_system() && layer.read_only.is_none() => {
                File::new(path).read_only()
            }
            (Some(path), ..) => File::new(path),
            (_, Some(folder), _) if layer.folder.is_some() => File::new(folder.join(name)),
            (_, Some(folder), _) => File::new(folder.join(path.file_name().unwrap_or_default())),
            (.., Some((home, rest))) => File::new(home.join(rest)),
            _ if self.kind == "config" => File::in_config_folder(&path),
            _ if !is_system_path(&written) => File::new(&path),
            _ if layer.read_only == Some(false) => File::new(host.system_path(&written)),
            _ => File::system(written),
        };
        let file = if layer.required { file.required() } else { file }.format(format.clone());
        let file = if is_old { file.old_name() } else { file };
        let file = if layer.protected { file.protected() } else { file };
        let file = layer.table.iter().fold(file, |file, key| file.table(key.as_str()));
        if layer.read_only == Some(true) { file.read_only() } else { file }
    }

    /// `None` if the files are a profile's, and none is chosen.
    fn on(&self, host: &Host, root: Option<PathBuf>) -> Result<Option<Box<dyn Source>>, Error> {
        let DeclaredLayer { all, until, profile_tables, .. } = &self.declared;
        if let Some(usual) = profile_tables {
            let file = self.file(&self.names[0].0, &self.names[0].1, host);
            return Ok(Some(Box::new(self.profile.clone().or(usual).tables(file))));
        }
        let profile = if self.takes_profile() { self.profile.name(host)? } else { Some("") };
        let Some(profile) = profile else { return Ok(None) };
        let mut files = self
            .names
            .iter()
            .map(|(name, format)| self.file(&name.replace(PROFILE, profile), format, host));
        Ok(Some(match self.kind {
            "drop_ins" => Box::new(DropIns::new(files.next().expect("there is a name"))),
            "upward" => {
                let upward = if *all { Upward::all(files) } else { Upward::nearest(files) };
                Box::new(
                    root.into_iter().fold(until.iter().fold(upward, Upward::until), Upward::up_to),
                )
            }
            _ => Box::new(FirstOf::new(files)),
        }))
    }
}

impl Source for Files {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let Some(source) = self.on(context.host(), self.project.root(context)?)? else {
            return Ok(vec![
                Layer::absent(context.name().to_owned()).with_reason("no profile is chosen"),
            ]);
        };
        let mut layers = source.load(context)?;
        // The search passes over a file that has the name of the folder, so that is no fault here either.
        if let ("upward", [only]) = (self.kind, &mut layers[..])
            && let Some(file) = only.file().filter(|file| file.parent().is_some_and(Path::is_file))
        {
            *only = Layer::absent(context.name().to_owned()).with_file(file);
        }
        match &self.include {
            Some(key) => include::expand(layers, key, &self.names[0].1, context),
            None => Ok(layers),
        }
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.on(host, self.project.usual_root(host)).ok()??.target(host)
    }
}
