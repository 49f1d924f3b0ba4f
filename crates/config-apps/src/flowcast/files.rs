//! The three folders, and the file of providers and the file of agents in each.

use std::ops::Range;
use std::path::PathBuf;

use config_sources::explain::Status;
use config_sources::format::Splice;
use config_sources::tree::{Encoding, Map};
use config_sources::{
    Context, Diagnostic, Document, Error, File, FirstOf, Format, Host, Json, KeyPath, Layer,
    Source, Target, Value, Yaml,
};

use super::entries::{AGENTS, PROVIDERS, wrapped};
use super::{codes, javascript, script};

const FOLDER: &str = ".flowcast";
const OLD_FOLDER: &str = ".flowx";
const JSON: Json = Json::new().with_doubles();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Legacy,
    User,
    Project,
}

/// One folder as a source of two layers, or more if a file hides others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Folder {
    pub(super) scope: Scope,
    pub(super) allow_js: bool,
    /// The files that are read.
    pub(super) stems: &'static [&'static str],
}

impl Folder {
    fn path(self, host: &Host) -> PathBuf {
        let (new, old) = (host.cwd().join(FOLDER), host.cwd().join(OLD_FOLDER));
        match self.scope {
            Scope::Legacy => host.home().join(OLD_FOLDER),
            Scope::User => host.home().join(FOLDER),
            Scope::Project if is_folder(host, &old) && !is_folder(host, &new) => old,
            Scope::Project => new,
        }
    }

    fn read(self, file: &File, stem: &'static str, context: &Context<'_>) -> Result<Layer, Error> {
        let path = file.path(context.host());
        let mut layer = if path.extension().is_some_and(|end| end == "js" || end == "mjs") {
            script::read(&path, stem, self.allow_js, context)
        } else {
            file.read(context)?
        };
        if let Some(settings) = layer.value_mut()
            && settings.get(stem).is_some_and(Value::is_leaf)
        {
            settings.rewrite(Map::new());
        }
        Ok(layer)
    }

    /// The project's old folder, if the new one puts it out of use.
    fn superseded(context: &Context<'_>) -> Option<Layer> {
        let project = context.host().cwd();
        let old = project.join(OLD_FOLDER);
        (is_folder(context.host(), &old) && is_folder(context.host(), &project.join(FOLDER))).then(
            || {
                let mut layer = Layer::absent(context.name().to_owned()).with_file(old);
                layer.set_aside(Status::Skipped, format!("not read, since {FOLDER} exists"));
                layer
            },
        )
    }
}

impl Source for Folder {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let folder = self.path(host);
        let mut layers = Vec::with_capacity(2);
        if self.scope == Scope::Project {
            if host.is_home(host.cwd()) {
                let mut layer = Layer::absent(context.name().to_owned()).with_file(folder);
                layer.set_aside(Status::Duplicate, "the project is the home folder");
                return Ok(vec![layer]);
            }
            // Making or removing either folder changes which one counts.
            context.depend_on_folder(&host.cwd().join(FOLDER));
            context.depend_on_folder(&host.cwd().join(OLD_FOLDER));
            layers.extend(Self::superseded(context));
            layers.extend(project_above(host).map(|folder| {
                let mut layer = Layer::absent(context.name().to_owned()).with_file(folder);
                layer.set_aside(Status::Skipped, "parent folders are not searched; start there");
                layer
            }));
        }
        for &stem in self.stems {
            let files = files(&folder, stem);
            layers.extend(files.load_with(context, |file| self.read(file, stem, context))?);
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.target_for(host, &KeyPath::root())
    }

    fn target_for(&self, host: &Host, key: &KeyPath) -> Option<Target> {
        let is_agent = key.first().is_some_and(|first| first.as_name() == AGENTS);
        files(&self.path(host), if is_agent { AGENTS } else { PROVIDERS }).target(host)
    }
}

fn is_folder(host: &Host, path: &std::path::Path) -> bool {
    host.exists(path) && !host.is_file(path)
}

/// The folder of a project that the working folder lies inside, if that has none of its own.
pub(super) fn project_above(host: &Host) -> Option<PathBuf> {
    let below_home = host.cwd().ancestors().take_while(|parent| !host.home().starts_with(parent));
    let mut folders = below_home.flat_map(|parent| [FOLDER, OLD_FOLDER].map(|it| parent.join(it)));
    folders.find(|folder| is_folder(host, folder)).filter(|it| it.parent() != Some(host.cwd()))
}

/// A warning for each file whose name is nearly, and not quite, that of a file of `stem`.
pub(super) fn misnamed(host: &Host, stem: &str) -> Vec<Diagnostic> {
    let places = [Scope::Legacy, Scope::User, Scope::Project];
    let folders = places.map(|scope| Folder { scope, allow_js: false, stems: &[] }.path(host));
    let warning = |file: PathBuf| {
        let name = file.file_name()?.to_str()?.to_lowercase();
        let (written, extension) = name.split_once('.')?;
        let is_near = written.trim_end_matches('s') == stem.trim_end_matches('s')
            && ["json", "yaml", "yml", "js", "mjs"].contains(&extension);
        let right = format!("{stem}.{extension}");
        // Where letter case does not matter, the right name finds this very file.
        (is_near && !host.exists(&file.with_file_name(&right))).then(|| {
            let help = format!("rename {} to {right}", host.abbreviate(&file));
            let message = "flowcast does not read a file of this name";
            Diagnostic::warning(codes::MISNAMED_FILE, message).with_help(help).in_file(file)
        })
    };
    let listed = folders.iter().flat_map(|folder| host.list(folder).unwrap_or_default());
    listed.filter_map(warning).collect()
}

fn files(folder: &std::path::Path, stem: &'static str) -> FirstOf {
    let file = |extension| File::new(folder.join(stem).with_extension(extension));
    let data = |extension, syntax| file(extension).format(Entries { stem, syntax });
    FirstOf::new([
        data("json", Syntax::Json),
        data("yaml", Syntax::Yaml),
        data("yml", Syntax::Yaml),
        file("js").read_only(),
        file("mjs").read_only(),
    ])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Json,
    Yaml,
}

/// A file of entries. It reads as `{stem: entries}`, whether or not its text has that wrapper.
#[derive(Clone, Copy, Debug)]
struct Entries {
    stem: &'static str,
    syntax: Syntax,
}

impl Entries {
    fn inner(self) -> &'static dyn Format {
        const YAML: Yaml = Yaml::new();
        match self.syntax {
            Syntax::Json => &JSON,
            Syntax::Yaml => &YAML,
        }
    }

    /// What flowcast 0.7.2 stumbles over though the engine's readers do not, with the way out.
    fn obstacle(self, document: &Document) -> Option<(&'static str, &'static str)> {
        let is_json = self.syntax == Syntax::Json;
        match document.encoding() {
            Encoding::Utf16Le | Encoding::Utf16Be => {
                Some(("flowcast cannot read UTF-16", "save the file as UTF-8"))
            }
            Encoding::Utf8Bom if is_json => Some((
                "flowcast cannot read JSON that starts with a byte-order mark",
                "save the file as UTF-8 without a BOM",
            )),
            _ if is_json && document.text().trim().is_empty() => {
                Some(("flowcast cannot read an empty JSON file", "write {} in it, or delete it"))
            }
            _ => None,
        }
    }
}

impl Format for Entries {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        if let Some((message, help)) = self.obstacle(document) {
            let fault = Diagnostic::error(codes::SYNTAX, message).with_help(help);
            return Err(fault.in_document(document, 0).into());
        }
        let root = self.inner().parse(document, notes)?;
        if javascript::set(&root, self.stem).is_none() {
            for note in notes.iter_mut() {
                note.path = KeyPath::dotted(self.stem).join(&note.path);
            }
        }
        Ok(wrapped(&root, self.stem, notes))
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        Some(wrapped(&self.inner().recover(document)?, self.stem, &mut Vec::new()))
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        self.inner().comments(text)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        let root = self.inner().parse(document, &mut Vec::new())?;
        let is_bare = !root.is_leaf() && javascript::set(&root, self.stem).is_none();
        let path = change.path();
        let written = match path.split_first() {
            Some((first, rest)) if first.as_name() == self.stem => match (is_bare, rest) {
                (false, _) => path,
                (true, [_, ..]) => rest,
                (true, []) => return Err(not_an_entry()),
            },
            _ => return Err(not_an_entry()),
        };
        let change = change.with_path(written);
        self.inner().splice(document, change)
    }
}

fn not_an_entry() -> Error {
    let message = "the key is not in a provider or an agent";
    Error::new(config_sources::ErrorKind::Refused, codes::UNKNOWN_KEY, message)
        .with_help("start it with providers.NAME or agents.NAME")
}
