//! The live store: one state in force, swapped whole.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use arc_swap::ArcSwap;
use config_core::{Error, KeyPath, Snapshot, ToKey};
use config_sources::{App, Backend, Host, Source};
use serde::de::DeserializeOwned;

use crate::event::{Event, EventKind, TakesEffect};
use crate::files::{Content, Disk};
use crate::lock;
use crate::reload::{EffectRule, Judge, Reload, no_veto};
use crate::sensor::Inbox;
use crate::state::{Save, State};
use crate::subscription::{Queue, Signal, Topic};

/// The settings of a running program. Clones share everything.
///
/// It keeps the bytes and the parse of each file, each source's layers, and the merged snapshot, so
/// that a reload reads only what changed. A reload is worked out on the side and swapped in only if
/// nothing else was meanwhile: readers take no lock, and never see a mixture or a step back.
///
/// By itself it reads nothing again until it is told to. A [`Watch`](crate::Watch) does the telling.
#[derive(Clone)]
pub struct Store(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    state: ArcSwap<State>,
    pub(crate) disk: Arc<Disk>,
    uptake: Box<EffectRule>,
    /// Held while a state is swapped in, which keeps every queue in the order of the epochs.
    audience: Mutex<Audience>,
    /// Held from an own write until its state is in force, so that no watcher takes it for another's.
    pub(crate) own_writes: Mutex<BTreeMap<PathBuf, Vec<Superseded>>>,
}

/// What a backend held until this process wrote to it.
pub(crate) struct Superseded {
    pub(crate) content: Content,
    pub(crate) at: Instant,
}

#[derive(Default)]
struct Audience {
    queues: Vec<Weak<Queue>>,
    watchers: Vec<Weak<Inbox>>,
}

/// A [`Store`] that is not yet open.
#[must_use]
pub struct StoreBuilder {
    app: App,
    host: Host,
    backends: Vec<(String, Arc<dyn Backend>)>,
    uptake: Box<EffectRule>,
}

impl StoreBuilder {
    /// Keeps the text of `layer` in `backend`. The layer is declared as a file, whose path names it in
    /// origins and whose format reads it; that file is never touched.
    pub fn backend(mut self, layer: impl Into<String>, backend: impl Backend + 'static) -> Self {
        self.backends.push((layer.into(), Arc::new(backend)));
        self
    }

    /// Says when the app acts on a changed key, for events to pass on.
    pub fn uptake(
        mut self,
        rule: impl Fn(&KeyPath) -> TakesEffect + Send + Sync + 'static,
    ) -> Self {
        self.uptake = Box::new(rule);
        self
    }

    /// Loads the settings, or fails as [`App::load_on`] does. No later read can fail to load.
    pub fn open(self) -> Result<Store, Error> {
        let Self { app, host, backends, uptake } = self;
        let mounted = backends
            .into_iter()
            .map(|(layer, backend)| Ok((app.target(&host, &layer)?.path, backend)));
        let backends = mounted.collect::<Result<_, Error>>()?;
        let disk = Arc::new(Disk { host, backends });
        Ok(Store(Arc::new(Shared {
            state: ArcSwap::from_pointee(State::first(app, &disk)?),
            disk,
            uptake,
            audience: Mutex::default(),
            own_writes: Mutex::default(),
        })))
    }
}

impl Store {
    /// Loads the settings that `host` has, or fails as [`App::load_on`] does.
    pub fn open(app: App, host: Host) -> Result<Self, Error> {
        Self::builder(app, host).open()
    }

    /// The same, with more to say first.
    pub fn builder(app: App, host: Host) -> StoreBuilder {
        StoreBuilder { app, host, backends: Vec::new(), uptake: Box::new(|_| TakesEffect::Unknown) }
    }

    /// The settings in force. Read several keys from one snapshot, and they belong together.
    pub fn snapshot(&self) -> Snapshot {
        let state = self.0.state.load();
        if state.stale { self.state().snapshot.clone() } else { state.snapshot.clone() }
    }

    /// The value of a key now, as [`Snapshot::get`] gives it.
    pub fn get<T: DeserializeOwned>(&self, key: impl ToKey) -> Result<T, Error> {
        let state = self.0.state.load();
        if state.stale { self.state().snapshot.get(key) } else { state.snapshot.get(key) }
    }

    /// A number that starts at 0 and rises whenever the settings may differ: a screen that was drawn
    /// at this epoch need not be drawn again.
    pub fn epoch(&self) -> u64 {
        self.0.state.load().epoch
    }

    /// Declares everything stale, and reads nothing. The next read takes the files as they then are,
    /// without waiting or asking a veto; content that is broken or was vetoed stays out.
    pub fn invalidate(&self) {
        loop {
            let base = self.0.state.load_full();
            let next = State { epoch: base.epoch + 1, stale: true, ..State::clone(&base) };
            if self.commit(&base, next, Vec::new()) {
                return;
            }
        }
    }

    /// Loads one layer again now, as [`invalidate`](Self::invalidate) would: for a source that has
    /// changed in a way that no file shows. It fails only if there is no such layer.
    pub fn refresh(&self, layer: &str) -> Result<(), Error> {
        loop {
            let base = self.state();
            let position = base.position(layer)?;
            let paths = base.sources[position].paths.iter().map(PathBuf::as_path);
            let saves = base.survey(paths, &self.0.disk);
            if self.reload(&base, saves, &[position], &mut no_veto) {
                return Ok(());
            }
        }
    }

    /// Gives a layer another source, such as new flags or the settings of plugins. If there is no
    /// such layer or the source is broken, it fails and nothing changes.
    pub fn replace(&self, layer: &str, source: impl Source + 'static) -> Result<(), Error> {
        let source = Arc::new(source);
        loop {
            let base = self.state();
            let forced = [base.position(layer)?];
            let app = base.app.clone().replace(layer, source.clone());
            let replaced = State { app, ..State::clone(&base) };
            let reload = self.plan(&replaced, &forced);
            let mut next = reload.attempt(&[]).map_err(|mut faults| faults.swap_remove(0))?;
            let events = reload.describe(&mut next, &[]);
            if self.commit(&base, next, events) {
                return Ok(());
            }
        }
    }

    /// The state in force, loaded first if it is stale.
    pub(crate) fn state(&self) -> Arc<State> {
        loop {
            let base = self.0.state.load_full();
            if !base.stale {
                return base;
            }
            let all: Vec<_> = (0..base.sources.len()).collect();
            let saves = base.survey(base.files.paths(), &self.0.disk);
            self.reload(&base, saves, &all, &mut no_veto);
        }
    }

    pub(crate) fn plan<'a>(&'a self, base: &'a State, forced: &'a [usize]) -> Reload<'a> {
        Reload { base, disk: &self.0.disk, uptake: &*self.0.uptake, forced }
    }

    /// Adopts what it can of `saves`. It does nothing, and says so, if `base` has been overtaken.
    pub(crate) fn reload(
        &self,
        base: &Arc<State>,
        saves: Vec<Save>,
        forced: &[usize],
        judge: &mut Judge<'_>,
    ) -> bool {
        let (next, events) = self.plan(base, forced).run(saves, judge);
        self.commit(base, State { stale: false, ..next }, events)
    }

    pub(crate) fn commit(&self, base: &Arc<State>, next: State, events: Vec<Event>) -> bool {
        let mut audience = lock(&self.0.audience);
        if !Arc::ptr_eq(base, &self.0.state.load()) {
            return false;
        }
        let epoch = next.epoch;
        self.0.state.store(Arc::new(next));
        let (queues, watchers) = (alive(&mut audience.queues), alive(&mut audience.watchers));
        let of = |topic| queues.iter().filter(move |queue| queue.topic == topic);
        if epoch != base.epoch {
            of(Topic::Invalidations).for_each(|queue| queue.push(Signal::Invalidated(epoch)));
        }
        for event in events.into_iter().map(Arc::new) {
            let changes = of(Topic::Changes).filter(|_| event.kind == EventKind::Changed);
            for queue in of(Topic::Events).chain(changes) {
                queue.push(Signal::Event(event.clone()));
            }
        }
        drop(audience);
        queues.iter().for_each(|queue| queue.wake());
        watchers.iter().for_each(|inbox| inbox.ring());
        true
    }

    /// A new queue, and the settings that its first event follows.
    pub(crate) fn queue(&self, topic: Topic) -> (Arc<Queue>, Snapshot) {
        self.state();
        let (queue, mut audience) = (Queue::new(topic), lock(&self.0.audience));
        audience.queues.retain(|queue| queue.strong_count() > 0);
        audience.queues.push(Arc::downgrade(&queue));
        (queue, self.0.state.load().snapshot.clone())
    }

    /// Rings `inbox` whenever the state is replaced.
    pub(crate) fn announce_to(&self, inbox: &Arc<Inbox>) {
        lock(&self.0.audience).watchers.push(Arc::downgrade(inbox));
    }

    pub(crate) fn is_in_backend(&self, path: &Path) -> bool {
        self.0.disk.backends.contains_key(path)
    }
}

fn alive<T>(all: &mut Vec<Weak<T>>) -> Vec<Arc<T>> {
    all.retain(|one| one.strong_count() > 0);
    all.iter().filter_map(Weak::upgrade).collect()
}

impl Drop for Audience {
    fn drop(&mut self) {
        alive(&mut self.queues).iter().for_each(|queue| queue.close());
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = self.0.state.load();
        f.debug_struct("Store").field("app", &state.app).field("epoch", &state.epoch).finish()
    }
}

impl fmt::Debug for StoreBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoreBuilder").field("app", &self.app).finish_non_exhaustive()
    }
}
