//! A scratch machine with a watched store.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::{RwLock, RwLockReadGuard};
use std::time::Duration;

use config_sources::{App, DropIns, File, Host, Value};
use config_watch::{Event, Store, Subscription, Timing, Watch, Watcher};
use tempfile::TempDir;

/// Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) const USER: &str = "home/acme/user.json";
pub(crate) const PROJECT: &str = "project/acme.json";
const MARKER: &str = "marker.json";

/// A test that counts the process's memory and descriptors takes this for itself.
pub(crate) static PROCESS: RwLock<()> = RwLock::new(());

pub(crate) struct Scratch {
    root: TempDir,
    _shared: Option<RwLockReadGuard<'static, ()>>,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let shared = PROCESS.read().unwrap_or_else(|poisoned| poisoned.into_inner());
        Self { _shared: Some(shared), ..Self::alone() }
    }

    pub(crate) fn alone() -> Self {
        Self { root: tempfile::tempdir().unwrap(), _shared: None }
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// The path of `name`, whose folder exists afterwards.
    pub(crate) fn place(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn host(&self) -> Host {
        Host::rooted(self.root.path())
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Saves in place.
    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.place(name), text).unwrap();
    }

    /// Saves by rename.
    pub(crate) fn save(&self, name: &str, text: &str) {
        self.write("staged", text);
        self.rename("staged", name);
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.place(to)).unwrap();
    }

    /// Makes a link, or points one elsewhere in one step.
    pub(crate) fn link(&self, name: &str, target: &str) {
        symlink(target, self.path("staged")).unwrap();
        self.rename("staged", name);
    }

    pub(crate) fn app(&self) -> App {
        App::new("acme")
            .layer("user", File::new(self.path(USER)))
            .layer("project", File::new(self.path(PROJECT)))
            .layer("site", DropIns::new(File::new(self.path("etc/acme.d/*.json"))))
            .layer("marker", File::new(self.path(MARKER)))
    }

    pub(crate) fn store(&self) -> Store {
        Store::open(self.app(), self.host()).unwrap()
    }

    pub(crate) fn watched(self, watch: Watch) -> Rig {
        let store = self.store();
        self.watching(store, watch)
    }

    pub(crate) fn watching(self, store: Store, watch: Watch) -> Rig {
        let events = store.subscribe();
        Rig { _watcher: watch.start(&store).unwrap(), store, events, marks: 0, files: self }
    }
}

/// A watch that adopts nothing by waiting, so that a test shows what the events alone achieve, and a
/// stalled machine cannot split one save into two.
pub(crate) fn prompt() -> Watch {
    let mut timing = Timing::default();
    (timing.stable, timing.delete_grace) = (PATIENCE * 2, PATIENCE * 2);
    Watch::new().timing(timing)
}

/// Only Linux says when a file is closed; elsewhere the wait has to end a save.
pub(crate) fn by_close() -> Watch {
    if cfg!(target_os = "linux") { prompt() } else { Watch::new() }
}

pub(crate) struct Rig {
    _watcher: Watcher,
    pub(crate) store: Store,
    events: Subscription<Event>,
    marks: u32,
    pub(crate) files: Scratch,
}

impl Rig {
    #[track_caller]
    pub(crate) fn event(&mut self) -> Event {
        self.events.recv_timeout(PATIENCE).expect("an event")
    }

    /// Asserts the [`summary`] of the next event.
    #[track_caller]
    pub(crate) fn hears(&mut self, expected: &str) {
        assert_eq!(summary(&self.event()), expected);
    }

    /// Asserts that the watcher, once it has dealt with all that happened so far, has said nothing.
    #[track_caller]
    pub(crate) fn hears_nothing(&mut self) {
        self.marks += 1;
        // Written in place, this waits as long as any save before it.
        self.files.write(MARKER, &format!(r#"{{"mark": {}}}"#, self.marks));
        let event = self.event();
        assert_eq!(event.layer.as_deref(), Some("marker"), "{}", summary(&event));
        assert!(self.events.recv_timeout(Duration::ZERO).is_none());
    }

    pub(crate) fn value(&self, key: &str) -> Option<i64> {
        self.store.get(key).unwrap()
    }
}

/// Such as `changed user n:1>2 new:>3`, then the codes of the diagnostics.
pub(crate) fn summary(event: &Event) -> String {
    let show = |value: &Option<Value>| value.as_ref().map(Value::to_json).unwrap_or_default();
    let changes =
        event.changes.iter().map(|c| format!("{}:{}>{}", c.path, show(&c.before), show(&c.after)));
    let words = [event.kind.as_str().to_owned(), event.layer.clone().unwrap_or_default()];
    let codes = event.diagnostics.iter().map(|problem| problem.code.to_owned());
    words.into_iter().chain(changes).chain(codes).collect::<Vec<_>>().join(" ")
}
