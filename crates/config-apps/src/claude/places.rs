//! Where the user, project and local files are, and which files look as if they counted but do not.

use std::path::{Path, PathBuf};

use config_sources::explain::Status;
use config_sources::message::{Message, closest, printable};
use config_sources::{Context, Error, ErrorKind, Host, Layer, Source, Target, msg};

use super::codes;
use super::format::{settings_file, trim};
use super::releases::{Release, since};
use super::repository::{self, Repository};

const SHARED: &str = ".claude/settings.json";
pub(crate) const LOCAL: &str = ".claude/settings.local.json";
pub(crate) const CONFIG_DIR: &str = "CLAUDE_CONFIG_DIR";
/// The id of the reason why a file with a name such as `setting.json` is not read.
pub(crate) const MISNAMED: &str = "reason.misnamed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    User,
    Project,
    Local,
}

/// Whether each [`Scope`] is read.
pub(crate) type Selected = [bool; 3];

impl Scope {
    /// Reads the argument of `--setting-sources`.
    pub(crate) fn select(argument: Option<&str>) -> Result<Selected, Error> {
        let Some(argument) = argument else { return Ok([true; 3]) };
        let mut selected = [false; 3];
        for name in argument.split(',').map(trim).filter(|_| !argument.is_empty()) {
            let position = ["user", "project", "local"].iter().position(|known| *known == name);
            selected[position.ok_or_else(|| {
                let message = format!(
                    "Claude Code would not start: \"{}\" is not a name for --setting-sources",
                    printable(name)
                );
                Error::new(ErrorKind::Load, codes::BAD_SETTING_SOURCES, message)
                    .with_help("choose from user, project and local; flag and policy always load")
            })?] = true;
        }
        Ok(selected)
    }
}

/// The user's file. Links are not followed, so two names for one file are two files.
pub(crate) fn user_file(host: &Host, release: Release) -> PathBuf {
    match host
        .var_os(CONFIG_DIR)
        .filter(|dir| !(dir.is_empty() && release.has(since::EMPTY_CONFIG_DIR_IS_UNSET)))
    {
        Some(folder) => host.absolute(Path::new(folder).join("settings.json")),
        None => host.absolute(host.home().join(SHARED)),
    }
}

/// The source of one scope.
pub(crate) struct Ordinary {
    pub(crate) scope: Scope,
    pub(crate) selected: Selected,
    pub(crate) release: Release,
}

impl Source for Ordinary {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut found = Found {
            context,
            release: self.release,
            layers: Vec::new(),
            selected: self.selected[self.scope as usize],
        };
        match self.scope {
            Scope::User => found.user()?,
            Scope::Project => found.project(self.selected[Scope::User as usize])?,
            Scope::Local => found.local()?,
        }
        if self.release.has(since::JOINED_LOCAL_FILES) {
            found.join()?;
        }
        Ok(found.layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let path = match self.scope {
            Scope::User => user_file(host, self.release),
            Scope::Project => host.cwd().join(SHARED),
            Scope::Local => repository::find(host)
                .and_then(|r| r.root.ok())
                .as_deref()
                .unwrap_or(host.cwd())
                .join(LOCAL),
        };
        settings_file(path).target(host)
    }
}

/// The layers of one scope, as they are found.
struct Found<'a> {
    context: &'a Context<'a>,
    release: Release,
    layers: Vec<Layer>,
    selected: bool,
}

impl Found<'_> {
    fn user(&mut self) -> Result<(), Error> {
        let host = self.context.host();
        let file = user_file(host, self.release);
        if host.var_os(CONFIG_DIR).is_some() {
            let usual = host.absolute(host.home().join(SHARED));
            if usual != file && host.home() != host.cwd() {
                self.stray(usual, "CLAUDE_CONFIG_DIR is set, and moves the user's file")?;
            }
        }
        let local = file.with_file_name("settings.local.json");
        if host.exists(&local) && local != host.cwd().join(LOCAL) {
            self.stray(
                local,
                "there is no local file for the user; move these settings to settings.json",
            )?;
        }
        self.read(file)
    }

    fn project(&mut self, user_selected: bool) -> Result<(), Error> {
        let host = self.context.host();
        let user = user_file(host, self.release);
        for folder in repository::parents(host, repository::checkout(host)) {
            let file = folder.join(SHARED);
            if host.exists(&file) && file != user && folder != host.home() {
                let why = msg!(
                    "reason.own_folder",
                    "Claude Code reads this file only when started in its folder"
                );
                self.stray(file, why)?;
            }
        }
        let file = host.cwd().join(SHARED);
        if !(self.selected && user_selected && file == user && host.exists(&file)) {
            return self.read(file);
        }
        let mut layer = Layer::absent("project").with_file(file);
        let why = msg!("reason.same_file", "this is the user's file, which is merged once");
        layer.set_aside(Status::Duplicate, why);
        self.layers.push(layer);
        Ok(())
    }

    fn local(&mut self) -> Result<(), Error> {
        let host = self.context.host();
        let repository = repository::find(host);
        let root = repository.as_ref().and_then(|repository| repository.root.as_deref().ok());
        let checkout = repository.as_ref().map(|repository| &*repository.checkout);
        for folder in repository::parents(host, checkout)
            .into_iter()
            .filter(|&folder| Some(folder) != root && folder != host.home())
        {
            let reason = match &repository {
                Some(Repository { checkout, root: Err(why) }) if checkout == folder => why,
                Some(Repository { checkout, .. }) if checkout == folder => {
                    "in a linked worktree, the main checkout's local file is read in place of this one"
                }
                _ => {
                    "only the local files of the working folder and the repository's root are read"
                }
            };
            self.stray(folder.join(LOCAL), reason)?;
        }
        self.read(host.cwd().join(LOCAL))?;
        root.filter(|&root| root != host.cwd()).map_or(Ok(()), |root| self.read(root.join(LOCAL)))
    }

    /// Makes one layer of the last two files, if both have settings.
    fn join(&mut self) -> Result<(), Error> {
        let first = self.layers.len().saturating_sub(2);
        if self.layers[first..].iter().filter_map(Layer::contribution).count() == 2 {
            let mut parts = self.layers.split_off(first);
            parts.iter_mut().try_for_each(|part| self.context.prepare(part))?;
            let joined = self.context.rules().combine(parts.iter().filter_map(Layer::contribution));
            self.layers.push(Layer::composed(self.context.name().to_owned(), parts, joined));
        }
        Ok(())
    }

    fn read(&mut self, file: PathBuf) -> Result<(), Error> {
        let mut layer = settings_file(&file).read(self.context)?;
        if layer.status() == Status::Absent && self.selected {
            let neighbours = file.parent().and_then(|folder| self.context.host().list(folder).ok());
            for other in neighbours.unwrap_or_default() {
                if other == file && file.is_symlink() {
                    layer.set_aside(Status::Absent, "this is a link to a file that does not exist");
                } else if other != file && is_misnamed(&other, &file) {
                    let why = msg!(
                        "reason.misnamed",
                        "the name must be exactly settings.json or settings.local.json"
                    );
                    self.stray(other, why)?;
                }
            }
        }
        if !self.selected {
            let why = msg!("reason.sources_flag", "left out by --setting-sources");
            layer = unused(layer, Status::Excluded, why);
        }
        self.layers.push(layer);
        Ok(())
    }

    /// Lists a file that the program does not read, if it exists.
    fn stray(&mut self, file: PathBuf, reason: impl Into<Message>) -> Result<(), Error> {
        if self.context.host().exists(&file) {
            let layer = settings_file(file).read(self.context)?;
            self.layers.push(unused(layer, Status::Skipped, reason));
        }
        Ok(())
    }
}

/// Whether `other` has the name of `file` with a slip, or with the ending that an editor adds.
fn is_misnamed(other: &Path, file: &Path) -> bool {
    let [other, wanted] = [other, file].map(|path| path.file_name().and_then(|name| name.to_str()));
    other.zip(wanted).is_some_and(|(other, wanted)| {
        let other = other.strip_suffix(".txt").unwrap_or(other);
        !other.ends_with('~') && closest(other, [wanted]).is_some()
    })
}

/// The program never opens such a file, so its faults are not reported.
fn unused(mut layer: Layer, status: Status, reason: impl Into<Message>) -> Layer {
    layer.diagnostics_mut().clear();
    layer.set_aside(status, reason);
    layer
}
