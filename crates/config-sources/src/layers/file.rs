//! One file as a source.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_core::{Cost, Diagnostic, Error, KeyPath, Layer, Status, ToKey, Value};

use crate::codes;
use crate::edit::{Modes, Target};
use crate::format::{Format, Table, format_of};
use crate::host::{Host, MAX_FILE_BYTES};
use crate::source::{Context, Source};

/// A settings file. If it is missing, its layer is absent and nothing is wrong.
#[derive(Clone, Debug)]
pub struct File {
    path: FilePath,
    format: Option<Arc<dyn Format>>,
    max_bytes: u64,
    required: bool,
    editable: bool,
    protected: bool,
    pub(super) is_old_name: bool,
    modes: Modes,
    table: Option<Result<KeyPath, Error>>,
}

/// A path as the app gave it, which a host makes absolute.
#[derive(Clone, Debug)]
enum FilePath {
    User(PathBuf),
    System(String),
    Config(PathBuf),
}

impl File {
    /// A file whose path may start with `~` or be relative to the working folder. Its extension
    /// names its format.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: FilePath::User(path.into()),
            format: None,
            max_bytes: MAX_FILE_BYTES,
            required: false,
            editable: true,
            protected: false,
            is_old_name: false,
            modes: Modes::default(),
            table: None,
        }
    }

    /// A file at a [system path](Host::system_path), such as one under `/etc`. It is read-only.
    pub fn system(path: impl Into<String>) -> Self {
        Self { path: FilePath::System(path.into()), ..Self::new(PathBuf::new()).read_only() }
    }

    /// A file in the user's [folder for settings](Host::config_folder), such as `acme/config.toml`.
    pub fn in_config_folder(path: impl Into<PathBuf>) -> Self {
        Self { path: FilePath::Config(path.into()), ..Self::new(PathBuf::new()) }
    }

    /// Another file that is read in the same way.
    pub(crate) fn moved_to(&self, path: PathBuf) -> Self {
        Self { path: FilePath::User(path), ..self.clone() }
    }

    /// The file as it is when `folder` is the working folder.
    pub(crate) fn inside(&self, folder: &Path, host: &Host) -> Self {
        self.moved_to(self.path(&host.clone().with_cwd(folder)))
    }

    /// Sets the format, whatever the extension.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Some(Arc::new(format));
        self
    }

    /// Reads and edits only the table at `key`, such as `tool.acme` of `pyproject.toml`. Without that
    /// table the layer is empty, and [`FirstOf`](super::FirstOf) and [`Upward`](super::Upward) pass
    /// over the file.
    #[must_use]
    pub fn table(mut self, key: impl ToKey) -> Self {
        self.table = Some(key.to_key().map(Cow::into_owned));
        self
    }

    /// The table `name` of what this file reads.
    pub(super) fn inner_table(&self, name: &str) -> Self {
        let outer = self.table.clone().unwrap_or(Ok(KeyPath::root()));
        Self { table: Some(outer.map(|outer| outer.child(name))), ..self.clone() }
    }

    /// Sets the format, unless one is set.
    pub(super) fn or_format(mut self, format: impl Format + 'static) -> Self {
        self.format.get_or_insert_with(|| Arc::new(format));
        self
    }

    /// Sets the largest size that is read, in place of [`MAX_FILE_BYTES`].
    #[must_use]
    pub fn max_bytes(mut self, limit: u64) -> Self {
        self.max_bytes = limit.min(u32::MAX.into());
        self
    }

    /// Makes a missing file a fault.
    #[must_use]
    pub fn required(mut self) -> Self {
        self.required = true;
        self
    }

    /// Skips the file, with a warning, if [others than root](Host::unprotected) could change it.
    #[must_use]
    pub fn protected(mut self) -> Self {
        self.protected = true;
        self
    }

    /// Marks one of [several alternatives](crate::FirstOf) as a name that is read, but never created.
    #[must_use]
    pub fn old_name(mut self) -> Self {
        self.is_old_name = true;
        self
    }

    /// Refuses edits to the file.
    #[must_use]
    pub fn read_only(mut self) -> Self {
        self.editable = false;
        self
    }

    /// Sets the permissions that an edit gives the file and new folders above it.
    #[must_use]
    pub fn modes(mut self, modes: Modes) -> Self {
        self.modes = modes;
        self
    }

    /// The file's absolute path on `host`.
    pub fn path(&self, host: &Host) -> PathBuf {
        match &self.path {
            FilePath::User(path) => host.resolve(path),
            FilePath::System(path) => host.system_path(path),
            FilePath::Config(path) => host.config_folder().join(path),
        }
    }

    pub(super) fn format_for(&self, path: &Path) -> Result<Arc<dyn Format>, Error> {
        let format = self.format.clone().map_or_else(|| format_of(path), Ok)?;
        Ok(match self.table.clone().transpose()? {
            Some(key) => Arc::new(Table { format, key }),
            None => format,
        })
    }

    /// The settings as they are written, if the file can be read.
    pub(super) fn peek(&self, host: &Host) -> Option<Value> {
        let path = self.path(host);
        let document = host.read(&path, self.max_bytes).ok()??;
        self.format_for(&path).ok()?.parse(&document, &mut Vec::new()).ok()
    }

    /// Whether the file exists and, as far as it can be read, has its table.
    pub(super) fn is_present(&self, host: &Host) -> bool {
        let lacks = |key: &KeyPath| {
            let whole = Self { table: None, ..self.clone() };
            whole.peek(host).is_some_and(|root| root.at(key).is_none())
        };
        host.exists(&self.path(host)) && !self.table.iter().flatten().any(lacks)
    }

    /// Reads and parses the file, for a source that is made of files. The only error is a format
    /// that is not known.
    pub fn read(&self, context: &Context<'_>) -> Result<Layer, Error> {
        let path = match &self.path {
            FilePath::User(path) if path.is_absolute() => Cow::Borrowed(&**path),
            _ => Cow::Owned(self.path(context.host())),
        };
        let read = context.read_layer(&path, self.max_bytes, &*self.format_for(&path)?);
        if let Some(open) = self.protected.then(|| context.host().unprotected(&path)).flatten() {
            let absent = || Layer::absent(context.name().to_owned()).with_file(&*path);
            let mut layer = read.ok().flatten().unwrap_or_else(absent);
            let open = context.host().abbreviate(&open);
            let why = format!("others than root can change {open}");
            let warning =
                Diagnostic::warning(codes::UNPROTECTED_FILE, format!("not read, because {why}"))
                    .with_help(format!("give {open} to root, and run chmod go-w on it"));
            layer.diagnostics_mut().clear();
            layer.set_aside(Status::Skipped, why);
            layer.report(warning);
            return Ok(layer);
        }
        let fault = match read {
            Ok(Some(layer)) => return Ok(layer),
            Ok(None) => self.required.then(|| {
                Diagnostic::error(codes::MISSING_FILE, "no such file")
                    .with_help("create it, or correct the path")
                    .with_cost(Cost::File)
            }),
            Err(error) => Some(error.diagnostic().clone()),
        };
        let mut layer = Layer::absent(context.name().to_owned()).with_file(path);
        if let Some(fault) = fault {
            layer.report(fault);
        }
        Ok(layer)
    }
}

impl Source for File {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.read(context)?])
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let path = self.path(host);
        let format = self.format_for(&path).ok().filter(|_| self.editable)?;
        Some(Target::new(path, format).with_max_bytes(self.max_bytes).with_modes(self.modes))
    }
}
