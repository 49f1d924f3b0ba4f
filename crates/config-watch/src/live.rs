//! The whole settings as one type, kept up to date.

use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;
use config_core::{Error, Snapshot, Value};
use config_sources::{App, Faults, Host};
use serde::de::DeserializeOwned;

use crate::store::Store;
use crate::subscription::Subscription;
use crate::watch::{Watch, Watcher};

/// A program's settings as a `T` that follows its files. Clones share everything, and the watching
/// stops with the last of them.
///
/// A save that does not fit `T`, or fails the app's [validation](App::validate), is rejected: the last
/// good content of that file stays in force, and changes to other layers still arrive.
///
/// ```
/// use config_sources::{App, File, Host};
/// use config_watch::{Live, Watch};
///
/// #[derive(serde::Deserialize)]
/// struct Settings { port: u16 }
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("acme.json");
/// std::fs::write(&file, r#"{"port": 80}"#)?;
///
/// let app = App::new("acme").layer("user", File::new(&file));
/// let live = Live::<Settings>::start_on(app, Host::rooted(folder.path()), Watch::new())?;
/// let mut changes = live.changes();
///
/// std::fs::write(&file, r#"{"port": 8080}"#)?;
/// assert_eq!(changes.recv().unwrap().port, 8080);
/// assert_eq!(live.get().port, 8080);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Live<T> {
    store: Store,
    latest: Arc<Latest<T>>,
    _watcher: Arc<Watcher>,
}

/// The last tree that was read, and what it gave.
struct Latest<T>(ArcSwap<(Value, Arc<T>)>);

impl<T: DeserializeOwned> Latest<T> {
    fn of(&self, snapshot: &Snapshot) -> Arc<T> {
        let (settings, last) = (snapshot.obeyed(), self.0.load());
        if settings.shares(&last.0) {
            return last.1.clone();
        }
        // The store has read these settings as a `T`, so only a type that asks the outside world fails.
        let typed = snapshot.extract().map_or_else(|_| last.1.clone(), Arc::new);
        self.0.store(Arc::new((settings.clone(), typed.clone())));
        typed
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> Live<T> {
    /// Loads the settings of this process, or fails as [`App::load`] does, and starts watching.
    pub fn start(app: App) -> Result<Self, Error> {
        Self::start_on(app, Host::current()?, Watch::new())
    }

    /// The same for the settings that `host` has, watched as `watch` says.
    pub fn start_on(app: App, host: Host, watch: Watch) -> Result<Self, Error> {
        let store = Store::open(app.validate(|_: &T, _: &mut Faults<'_>| {}), host)?;
        let snapshot = store.snapshot();
        let first = (snapshot.obeyed().clone(), Arc::new(snapshot.extract()?));
        let latest = Arc::new(Latest(ArcSwap::from_pointee(first)));
        Ok(Self { _watcher: Arc::new(watch.start(&store)?), store, latest })
    }

    /// The settings in force, without a lock. Work that holds them is not affected by a later change.
    pub fn get(&self) -> Arc<T> {
        self.latest.of(&self.store.snapshot())
    }

    /// The settings each time that they differ, from now on. [Await](Subscription::recv_async) them on
    /// any runtime.
    pub fn changes(&self) -> Subscription<Arc<T>> {
        let latest = self.latest.clone();
        self.store.slice(vec![config_core::KeyPath::root()], move |snapshot| latest.of(&snapshot))
    }

    /// The store, to explain or edit a key, or to [hear](Store::subscribe) of rejected saves.
    pub fn store(&self) -> &Store {
        &self.store
    }
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store.clone(),
            latest: self.latest.clone(),
            _watcher: self._watcher.clone(),
        }
    }
}

impl<T> fmt::Debug for Live<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("store", &self.store).finish_non_exhaustive()
    }
}
