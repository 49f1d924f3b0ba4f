//! The watcher's thread: it feeds the machine from the sensor, and the store from the machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use config_sources::source::Trigger;

use crate::files::Content;
use crate::lock;
use crate::machine::{Activity, Machine, Sight};
use crate::reload::asking_once;
use crate::sensor::{Inbox, Sensed, Sensor, Wanted};
use crate::state::{Cached, Save, State};
use crate::store::Store;
use crate::watch::Watch;

/// How often whatever gives no events is read, unless the watch says.
const POLL: Duration = Duration::from_millis(500);

/// How often files are read again because several were swapped meanwhile.
const MAX_READINGS: usize = 4;

pub(crate) struct Driver {
    watch: Watch,
    store: Store,
    inbox: Arc<Inbox>,
    sensor: Sensor,
    machine: Machine,
    silent_backends: BTreeSet<PathBuf>,
    /// What the last poll found, where the store had seen something else.
    polled: BTreeMap<PathBuf, Content>,
    next_poll: Instant,
    /// What a source's trigger calls.
    bell: Arc<dyn Fn() + Send + Sync>,
    /// For each layer, how often its triggers had been fired when they last made it load.
    answered: BTreeMap<String, Vec<(Trigger, u64)>>,
}

impl Driver {
    /// The watches are set when this returns.
    pub(crate) fn new(watch: Watch, store: Store, inbox: Arc<Inbox>) -> Self {
        store.announce_to(&inbox);
        let mut silent_backends = BTreeSet::new();
        for (path, backend) in &store.0.disk.backends {
            let (listener, changed) = (Arc::downgrade(&inbox), path.clone());
            let tell = move || {
                if let Some(inbox) = listener.upgrade() {
                    inbox.backend_changed(&changed);
                }
            };
            if !backend.notify(Box::new(tell)) {
                silent_backends.insert(path.clone());
            }
            inbox.backend_changed(path);
        }
        let rung = inbox.clone();
        let mut driver = Self {
            bell: Arc::new(move || rung.ring()),
            answered: BTreeMap::new(),
            sensor: Sensor::new(inbox.clone(), watch.poll.is_none()),
            machine: Machine::new(watch.timing),
            next_poll: store.0.disk.host.clock().now(),
            polled: BTreeMap::new(),
            watch,
            store,
            inbox,
            silent_backends,
        };
        driver.follow();
        driver
    }

    pub(crate) fn run(mut self) {
        loop {
            self.step();
            let left =
                self.deadline().map(|deadline| deadline.saturating_duration_since(self.now()));
            if !self.inbox.wait(left.unwrap_or(Duration::MAX)) {
                return;
            }
        }
    }

    fn now(&self) -> Instant {
        self.store.0.disk.host.clock().now()
    }

    fn polls(&self) -> bool {
        self.sensor.is_deaf() || !self.silent_backends.is_empty()
    }

    /// When there is something to do even if nothing more happens.
    fn deadline(&self) -> Option<Instant> {
        let refresh = self.store.state().sources.iter().filter_map(|source| source.due).min();
        let poll = self.polls().then_some(self.next_poll);
        [self.machine.deadline(), refresh, poll].into_iter().flatten().min()
    }

    fn step(&mut self) {
        self.follow();
        self.listen();
        if self.polls() && self.next_poll <= self.now() {
            self.poll();
        }
        self.adopt();
        self.refresh();
    }

    fn is_ignored(&self, state: &State, path: &Path) -> bool {
        let mut sources = state.sources.iter().filter(|source| source.depends_on(path)).peekable();
        sources.peek().is_some() && sources.all(|source| self.watch.ignored.contains(&source.name))
    }

    fn wanted(&self, state: &State) -> Wanted {
        // A new drop-in that was refused may be a link, whose target is fixed later.
        let paths = state.files.paths().chain(state.refused.keys().map(PathBuf::as_path));
        let files =
            paths.filter(|path| !self.store.is_in_backend(path) && !self.is_ignored(state, path));
        files.map(|path| (path.to_owned(), state.files.is_folder(path))).collect()
    }

    /// Watches what the sources now depend on. A path that is new may have changed since it was read.
    fn follow(&mut self) {
        let state = self.store.state();
        let new = self.sensor.follow(self.wanted(&state));
        for save in state.survey(new.iter().map(PathBuf::as_path), &self.store.0.disk) {
            self.machine.note(&save.path, Activity::Written, self.now());
        }
    }

    /// Passes on what has happened, and returns it.
    fn listen(&mut self) -> Vec<(PathBuf, Activity)> {
        let (sensed, state) = (self.sensor.drain(), self.store.state());
        let backends = self.inbox.take_backends().into_iter();
        let mut news: Vec<_> = backends.map(|path| (path, Activity::Replaced)).collect();
        for one in sensed {
            match one {
                Sensed::Entry(path, activity) => news.push((path, activity)),
                Sensed::Tree(path, activity) => {
                    let paths = state.with_entries(&path, &self.store.0.disk);
                    news.extend(paths.into_iter().map(|path| (path, activity)));
                }
            }
        }
        let now = self.now();
        for (path, activity) in &news {
            self.machine.note(path, *activity, now);
        }
        news
    }

    /// Compares by content, since sizes and times can miss a change.
    fn poll(&mut self) {
        let state = self.store.state();
        let mut paths = self.silent_backends.clone();
        if self.sensor.is_deaf() {
            self.sensor.arm();
            paths.extend(self.wanted(&state).into_keys());
        }
        let found = state.survey(paths.iter().map(PathBuf::as_path), &self.store.0.disk);
        let earlier = std::mem::take(&mut self.polled);
        for Save { path, content } in found {
            if earlier.get(&path) != Some(&content) {
                let whole = self.store.is_in_backend(&path);
                let activity = if whole { Activity::Replaced } else { Activity::Written };
                self.machine.note(&path, activity, self.now());
            }
            self.polled.insert(path, content);
        }
        self.next_poll = self.now() + self.watch.poll.unwrap_or(POLL);
    }

    /// Reads the paths whose wait is over, and offers the store what is new.
    fn adopt(&mut self) {
        let mut readings = 0;
        let (seen_from, found, news) = loop {
            let due = self.machine.due(self.now());
            if due.is_empty() {
                return;
            }
            let (seen_from, mut found) = self.read(due);
            self.drop_torn(&seen_from, &mut found);
            // A writer may have begun between the last event and the reading.
            self.sensor.flush();
            let news = self.listen();
            // So may a swap of several files at once, of which only some were then read.
            let mut replaced = news.iter().filter(|(_, activity)| *activity == Activity::Replaced);
            let is_swap = replaced.next().is_some_and(|first| replaced.any(|other| other != first));
            readings += 1;
            if !is_swap || readings == MAX_READINGS {
                break (seen_from, found, news);
            }
        };
        let (mut saves, now) = (Vec::new(), self.now());
        for (save, sight) in found {
            let overtaken = news.iter().any(|(path, _)| *path == save.path);
            if self.moved_since_poll(&save, sight) {
                self.machine.note(&save.path, Activity::Written, now);
                self.polled.insert(save.path, save.content);
            } else if overtaken {
                // Whole content is adopted even so, or a stream of renames would starve the readers.
                let is_written = news.contains(&(save.path.clone(), Activity::Written));
                if sight == Sight::Content && !is_written {
                    saves.push(save);
                }
            } else if self.machine.settle(&save.path, sight, now) {
                self.polled.remove(&save.path);
                saves.push(save);
            }
        }
        self.offer(&seen_from, saves);
    }

    /// Takes out the files that a second reading finds different, and has them wait.
    ///
    /// A save in place empties the file first, which ends a reading that is under way as if the file
    /// were shorter. Linux sends the notice only when the truncation is over, and until then the file
    /// reads as empty. So either the second reading differs, or the notice is in the queue after it.
    fn drop_torn(&mut self, state: &State, found: &mut Vec<(Save, Sight)>) {
        let (store, now) = (&self.store, self.now());
        let is_torn = |(save, sight): &mut (Save, Sight)| {
            *sight == Sight::Content
                && !store.is_in_backend(&save.path)
                && state.files.look(&save.path, &store.0.disk) != save.content
        };
        for (save, _) in found.extract_if(.., is_torn) {
            self.machine.note(&save.path, Activity::Written, now);
        }
    }

    /// Without events, content is stable only if a poll found the same.
    fn moved_since_poll(&self, save: &Save, sight: Sight) -> bool {
        self.sensor.is_deaf()
            && sight != Sight::Same
            && !self.store.is_in_backend(&save.path)
            && self.polled.get(&save.path) != Some(&save.content)
    }

    fn read(&self, paths: Vec<PathBuf>) -> (Arc<State>, Vec<(Save, Sight)>) {
        let own_writes = lock(&self.store.0.own_writes);
        let state = self.store.state();
        let found = paths.into_iter().map(|path| {
            let content = state.files.look(&path, &self.store.0.disk);
            let mut replaced = own_writes.get(&path).into_iter().flatten().rev();
            let lagging = replaced.find(|old| old.content == content).map(|old| old.at);
            let sight = match lagging.filter(|at| *at + self.watch.timing.own_write > self.now()) {
                _ if content == *state.last_seen(&path) || !state.concerns(&path) => Sight::Same,
                Some(written) => Sight::Superseded(written),
                None if content.is_absent() && self.store.is_in_backend(&path) => {
                    Sight::GoneFromBackend
                }
                None if content.is_absent() => Sight::Gone,
                None if content.bytes().is_some_and(<[u8]>::is_empty) => Sight::Empty,
                None => Sight::Content,
            };
            (Save { path, content }, sight)
        });
        let found = found.collect();
        (state, found)
    }

    fn offer(&mut self, seen_from: &State, mut saves: Vec<Save>) {
        let mut judge = asking_once(|event| self.watch.remarks(event));
        while !saves.is_empty() {
            let base = self.store.state();
            // What the store has taken in meanwhile may be newer than what was read here.
            let outdated =
                |save: &mut Save| base.last_seen(&save.path) != seen_from.last_seen(&save.path);
            let now = self.now();
            for save in saves.extract_if(.., outdated) {
                self.machine.note(&save.path, Activity::Touched, now);
            }
            if self.store.reload(&base, saves.clone(), &[], &mut judge) {
                return;
            }
        }
    }

    /// Whether a trigger has been fired since the source was loaded, or failed to be.
    fn is_triggered(&mut self, source: &Cached) -> bool {
        let listen = |(trigger, _): &(Trigger, u64)| (trigger.clone(), trigger.listen(&self.bell));
        let fired: Vec<_> = source.triggers.iter().map(listen).collect();
        fired != source.triggers
            && self.answered.insert(source.name.clone(), fired.clone()) != Some(fired)
    }

    /// Loads the sources whose time has come, one at a time so that each event names its layer.
    fn refresh(&mut self) {
        let now = self.now();
        loop {
            let base = self.store.state();
            let is_due = |source: &Arc<Cached>| {
                self.is_triggered(source) || source.due.is_some_and(|due| due <= now)
            };
            let Some(position) = base.sources.iter().position(is_due) else {
                return;
            };
            // A file that was rejected gets another chance, and so may come before the vetoes.
            let mut judge = asking_once(|event| self.watch.remarks(event));
            self.store.reload(&base, Vec::new(), &[position], &mut judge);
            let files = base.sources[position].paths.iter().map(PathBuf::as_path);
            let files = files.filter(|path| !self.is_ignored(&base, path));
            for save in base.survey(files, &self.store.0.disk) {
                self.machine.note(&save.path, Activity::Written, now);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicI64, Ordering};

    use config_core::{Error, ErrorKind, Layer, map};
    use config_sources::host::ManualClock;
    use config_sources::source::Trigger;
    use config_sources::{App, Context, File, Host, Inline, Source};

    use super::*;
    use crate::{Decision, EventKind, Timing};

    const HALF_HOUR: Duration = Duration::from_secs(30 * 60);

    /// A policy with no file, which fails while its number is negative.
    struct Device(Arc<AtomicI64>);

    impl Source for Device {
        fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
            context.refresh_after(HALF_HOUR);
            match self.0.load(Ordering::Relaxed) {
                ..0 => Err(Error::new(ErrorKind::Io, "device", "no answer")),
                number => Inline::value(map! { "n" => number }).load(context),
            }
        }
    }

    fn driver(app: App, root: &Path, watch: Watch) -> (Driver, ManualClock) {
        let clock = ManualClock::new();
        let store = Store::open(app, Host::rooted(root).with_clock(clock.clone())).unwrap();
        (Driver::new(watch, store, Arc::default()), clock)
    }

    #[test]
    fn a_source_is_loaded_again_when_it_asks_and_no_veto_has_a_say() {
        let number = Arc::new(AtomicI64::new(1));
        let app = App::new("acme").layer("policy", Device(number.clone()));
        let watch = Watch::new().veto(|_| Decision::Block("no".to_owned()));
        let (mut driver, clock) = driver(app, Path::new("/nowhere"), watch);
        let mut events = driver.store.subscribe();
        let mut after = |wait, value| {
            number.store(value, Ordering::Relaxed);
            clock.advance(wait);
            driver.step();
            assert!(driver.deadline() > Some(driver.now()));
            let event = events.recv_timeout(Duration::ZERO);
            assert!(event.iter().all(|event| event.layer.as_deref() == Some("policy")));
            (event.map(|event| event.kind), driver.store.get::<i64>("n").unwrap())
        };
        let tick = Duration::from_millis(1);
        assert_eq!(after(HALF_HOUR - tick, 2), (None, 1));
        assert_eq!(after(tick, 2), (Some(EventKind::Changed), 2));
        assert_eq!(after(HALF_HOUR, 2), (None, 2));
        assert_eq!(after(HALF_HOUR, -1), (Some(EventKind::Rejected), 2));
        let minute = Duration::from_secs(60);
        assert_eq!(after(minute - tick, -1), (None, 2));
        assert_eq!(after(tick, -1), (Some(EventKind::Rejected), 2));
        assert_eq!(after(minute, 3), (Some(EventKind::Changed), 3));
        assert_eq!(after(HALF_HOUR - tick, 4), (None, 3));
    }

    #[test]
    fn a_trigger_loads_its_source_once_even_if_that_fails() {
        struct Pushed(Device, Trigger);
        impl Source for Pushed {
            fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
                context.refresh_on(&self.1);
                self.0.load(context)
            }
        }
        let (number, trigger) = (Arc::new(AtomicI64::new(1)), Trigger::default());
        let app = App::new("acme").layer("policy", Pushed(Device(number.clone()), trigger.clone()));
        let (mut driver, _) = driver(app, Path::new("/nowhere"), Watch::new());
        let mut events = driver.store.subscribe();
        let mut after = |value, fires| {
            number.store(value, Ordering::Relaxed);
            (0..fires).for_each(|_| trigger.fire());
            driver.step();
            let kind = events.recv_timeout(Duration::ZERO).map(|event| event.kind);
            (kind, driver.store.get::<i64>("n").unwrap())
        };
        assert_eq!(after(2, 1), (Some(EventKind::Changed), 2));
        assert_eq!(after(3, 0), (None, 2));
        assert_eq!(after(-1, 2), (Some(EventKind::Rejected), 2));
        assert_eq!(after(4, 0), (None, 2));
        assert_eq!(after(4, 1), (Some(EventKind::Changed), 4));
    }

    #[test]
    fn polling_adopts_only_content_that_has_held_still() {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("a.json");
        let app = App::new("acme").layer("user", File::new(&file));
        let (mut driver, clock) =
            driver(app, scratch.path(), Watch::new().poll(Duration::from_secs(5)));
        let mut after = |millis, value: u32| {
            std::fs::write(&file, format!(r#"{{"n": {value}}}"#)).unwrap();
            clock.advance(Duration::from_millis(millis));
            driver.step();
            driver.store.get::<Option<u32>>("n").unwrap()
        };
        assert_eq!(
            [after(0, 1), after(1000, 2), after(999, 2), after(1, 2)],
            [None, None, None, Some(2)]
        );
        assert_eq!([after(2999, 3), after(1, 3), after(1000, 3)], [Some(2), Some(2), Some(3)]);
    }

    #[test]
    fn a_wait_without_end_is_no_overflow() {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("a.json");
        let app = App::new("acme").layer("user", File::new(&file));
        let timing = Timing { stable: Duration::MAX, ..Timing::default() };
        let watch = Watch::new().timing(timing).poll(Duration::MAX);
        let (mut driver, _) = driver(app, scratch.path(), watch);
        std::fs::write(&file, "{}").unwrap();
        driver.step();
        assert!(driver.deadline() > Some(driver.now() + HALF_HOUR));
    }

    #[test]
    fn an_idle_watcher_sets_no_timer() {
        let scratch = tempfile::tempdir().unwrap();
        let app = App::new("acme").layer("user", File::new("~/a.json"));
        let (mut driver, _) = driver(app, scratch.path(), Watch::new());
        driver.step();
        assert_eq!(driver.deadline(), None);
    }
}
