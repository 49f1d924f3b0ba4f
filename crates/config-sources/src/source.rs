//! What a source of your own implements, and what it may use.

use config_core::Schema;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use config_core::{Error, KeyPath, Layer, Rules};

use crate::app::App;
use crate::edit::Target;
use crate::format::{Format, parse_layer};
use crate::host::Host;

pub use crate::app::Loaded;
pub use crate::trigger::Trigger;

/// A place that settings come from.
pub trait Source: Send + Sync {
    /// Reads the source into one or more layers, lowest first.
    ///
    /// A missing or faulty file is a layer with that status, not an error. An error means that the
    /// app must not start.
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error>;

    /// The file that edits to this source go to, or `None` if it cannot be edited.
    fn target(&self, _host: &Host) -> Option<Target> {
        None
    }

    /// The file that an edit of `key` goes to, for a source that keeps its keys in several.
    fn target_for(&self, host: &Host, _key: &KeyPath) -> Option<Target> {
        self.target(host)
    }

    /// The variable through which this source sets `key`, one of the keys of `schema`.
    fn variable_for(&self, _key: &KeyPath, _schema: &dyn Schema) -> Option<String> {
        None
    }
}

impl<S: Source + ?Sized> Source for Arc<S> {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        (**self).load(context)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        (**self).target(host)
    }

    fn target_for(&self, host: &Host, key: &KeyPath) -> Option<Target> {
        (**self).target_for(host, key)
    }

    fn variable_for(&self, key: &KeyPath, schema: &dyn Schema) -> Option<String> {
        (**self).variable_for(key, schema)
    }
}

/// What must change before loading a source again could give something else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependencies {
    /// Files that were read or looked for.
    pub files: Vec<PathBuf>,
    /// Folders whose entries were listed or looked for.
    pub folders: Vec<PathBuf>,
    /// How soon the source wants to be loaded again, whatever happens to its files.
    pub refresh: Option<Duration>,
    /// The triggers that it named, each with how often it had been fired then.
    pub triggers: Vec<(Trigger, u64)>,
    /// Whether it looked at the layers below it.
    pub lower_layers: bool,
}

/// What a source or a pass may use. It notes the [`Dependencies`] on the way.
#[derive(Debug)]
pub struct Context<'a> {
    app: &'a App,
    host: &'a Host,
    name: &'a str,
    below: &'a [Layer],
    /// `None` if nobody will ask.
    dependencies: Option<RefCell<Dependencies>>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(app: &'a App, host: &'a Host, name: &'a str, below: &'a [Layer]) -> Self {
        Self { app, host, name, below, dependencies: None }
    }

    pub(crate) fn noting_dependencies(self) -> Self {
        Self { dependencies: Some(RefCell::default()), ..self }
    }

    fn note(&self, change: impl FnOnce(&mut Dependencies)) {
        if let Some(noted) = &self.dependencies {
            change(&mut noted.borrow_mut());
        }
    }

    /// The name that the app gave this source, and so its layers. Empty in a final pass.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The machine.
    pub fn host(&self) -> &'a Host {
        self.host
    }

    /// The app being loaded.
    pub fn app(&self) -> &'a App {
        self.app
    }

    /// The app's rules.
    pub fn rules(&self) -> &'a Rules {
        self.app.rules()
    }

    /// The layers below this source, lowest first.
    pub fn below(&self) -> &'a [Layer] {
        self.note(|noted| noted.lower_layers = true);
        self.below
    }

    /// Loads the sources whose names are `wanted`, above this one or below it, as if the app had no
    /// others. None of them may in turn ask for this one.
    pub fn load_layers(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Layer>, Error> {
        let mut layers = Vec::new();
        // As long as the layers below are just those that are wanted, they need no second reading.
        let mut is_below = true;
        for (position, (name, _)) in self.app.sources().enumerate() {
            let is_own = |layer: &&Layer| layer.name() == name;
            is_below &= wanted(name) == self.below.iter().any(|layer| is_own(&layer));
            if wanted(name) && is_below {
                layers.extend(self.below().iter().filter(is_own).cloned());
            } else if wanted(name) {
                let Loaded { layers: more, dependencies } =
                    self.app.load_source(position, self.host, &layers)?;
                layers.extend(more);
                self.note(|noted| {
                    noted.files.extend(dependencies.files);
                    noted.folders.extend(dependencies.folders);
                    noted.triggers.extend(dependencies.triggers);
                });
                if let Some(interval) = dependencies.refresh {
                    self.refresh_after(interval);
                }
            }
        }
        Ok(layers)
    }

    /// Runs the app's aliases, passes and schema on a layer. The app does this for every layer that
    /// a source returns, unless it is composed: then the source does it, for each part.
    pub fn prepare(&self, layer: &mut Layer) -> Result<(), Error> {
        self.app.prepare(layer, self)
    }

    /// Reads a file of at most `limit` bytes into a layer, or `None` if it does not exist, and notes
    /// the dependency. A live store parses it again only once it has changed.
    pub fn read_layer(
        &self,
        path: &Path,
        limit: u64,
        format: &dyn Format,
    ) -> Result<Option<Layer>, Error> {
        self.depend_on_file(path);
        let parse = || {
            let document = self.host.read(path, limit)?;
            Ok(document.map(|document| parse_layer(self.name, document, format)))
        };
        match self.host.view() {
            Some(view) => view.parsed(path, &format!("{} {limit} {format:?}", self.name), &parse),
            None => parse(),
        }
    }

    /// Notes that the result depends on a file, which need not exist.
    pub fn depend_on_file(&self, path: &Path) {
        self.note(|noted| noted.files.push(path.to_owned()));
    }

    /// Notes that the result depends on the entries of a folder, which need not exist.
    pub fn depend_on_folder(&self, path: &Path) {
        self.note(|noted| noted.folders.push(path.to_owned()));
    }

    /// Whether the caller keeps the dependencies, as a live store does. If not, a source need not
    /// listen for changes.
    pub fn is_followed(&self) -> bool {
        self.dependencies.is_some()
    }

    /// Asks to be loaded again after `interval`, or sooner.
    pub fn refresh_after(&self, interval: Duration) {
        self.note(|noted| noted.refresh = Some(noted.refresh.unwrap_or(interval).min(interval)));
    }

    /// Asks to be loaded again once `trigger` is fired. Call it before reading, so that no change is missed.
    pub fn refresh_on(&self, trigger: &Trigger) {
        self.note(|noted| noted.triggers.push((trigger.clone(), trigger.count())));
    }

    pub(crate) fn into_dependencies(self) -> Dependencies {
        self.dependencies.unwrap_or_default().into_inner()
    }
}
