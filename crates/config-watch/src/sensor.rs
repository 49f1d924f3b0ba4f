//! The system's file events, turned into activity on the paths that sources use.
//!
//! A watch on a file goes silent after a rename over it, and one on a folder after the folder is
//! replaced. So every place on a path's [`Trail`] is watched from the folder above it, and the trail
//! is walked again whenever one of them changes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use notify::event::{AccessKind, ModifyKind, RenameMode};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::lock;
use crate::machine::Activity;
use crate::trail::{Kind, Trail};

/// Past this many unread notices, they are dropped and everything is looked at afresh.
const MAX_NOTICES: usize = 4096;

/// How often a trail is walked while it keeps changing, before it is left to polling.
const WALKS: usize = 8;

/// Elsewhere a watch on a high folder costs an event for all below it, or stops it being renamed.
const LINUX: bool = cfg!(target_os = "linux");

/// What the system says of a real place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notice {
    Created,
    Arrived,
    Left,
    Written,
    Closed,
    Attributes,
}

/// Why a folder is watched. Each has a system watcher of its own, so that writes to the neighbours of
/// a folder on the way, as in `/tmp`, wake nobody.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Interest {
    /// Only the names in it matter.
    Way,
    /// It holds a file or a folder that a source reads.
    End,
}

/// One system watcher, and what it watches.
struct Ear {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
}

impl Ear {
    fn new(inbox: &Arc<Inbox>, interest: Interest) -> Option<Self> {
        let kinds = match interest {
            Interest::Way => EventKindMask::CORE - EventKindMask::MODIFY_DATA,
            Interest::End => EventKindMask::CORE | EventKindMask::ACCESS_CLOSE,
        };
        let (inbox, config) = (inbox.clone(), Config::default().with_event_kinds(kinds));
        let watcher = RecommendedWatcher::new(move |event| inbox.receive(event, interest), config);
        Some(Self { watcher: watcher.ok()?, watched: BTreeSet::new() })
    }

    fn forget(&mut self, mut is_outdated: impl FnMut(&Path) -> bool) {
        for place in self.watched.extract_if(.., |place| is_outdated(place)) {
            // The system has dropped the watch already if the place is gone.
            let _ = self.watcher.unwatch(&place);
        }
    }

    /// Watches exactly these places, and says whether that worked for each that is vital.
    fn watch(&mut self, needed: &BTreeMap<&Path, bool>) -> bool {
        self.forget(|place| !needed.contains_key(place));
        let mut complete = true;
        for (&place, vital) in needed {
            if !self.watched.contains(place) {
                match self.watcher.watch(place, RecursiveMode::NonRecursive) {
                    Ok(()) => self.watched.extend([place.to_owned()]),
                    Err(_) => complete &= !vital,
                }
            }
        }
        complete
    }
}

/// Where the watcher's thread sleeps, and what has come for it.
#[derive(Default)]
pub(crate) struct Inbox {
    mail: Mutex<Mail>,
    bell: Condvar,
}

#[derive(Default)]
struct Mail {
    /// For each [`Interest`], the places whose notices are wanted.
    places: [HashSet<PathBuf>; 2],
    /// The places whose entries' notices are.
    folders: HashSet<PathBuf>,
    notices: Vec<(PathBuf, Notice)>,
    backends: BTreeSet<PathBuf>,
    overflowed: bool,
    rung: bool,
    stopped: bool,
}

impl Inbox {
    fn post(&self, change: impl FnOnce(&mut Mail)) {
        let mut mail = lock(&self.mail);
        change(&mut mail);
        mail.rung = true;
        self.bell.notify_one();
    }

    pub(crate) fn ring(&self) {
        self.post(|_| {});
    }

    pub(crate) fn stop(&self) {
        self.post(|mail| mail.stopped = true);
    }

    pub(crate) fn backend_changed(&self, path: &Path) {
        self.post(|mail| mail.backends.extend([path.to_owned()]));
    }

    pub(crate) fn take_backends(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut lock(&self.mail).backends)
    }

    /// Sleeps until something comes or the time is up, and says whether to go on.
    pub(crate) fn wait(&self, timeout: Duration) -> bool {
        let woken = self.bell.wait_timeout_while(lock(&self.mail), timeout, |mail| !mail.rung);
        let mut mail = woken.unwrap_or_else(PoisonError::into_inner).0;
        mail.rung = false;
        !mail.stopped
    }

    fn receive(&self, event: notify::Result<notify::Event>, interest: Interest) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return self.post(|mail| mail.overflowed = true);
        };
        let notice = match event.kind {
            EventKind::Create(_) => Notice::Created,
            // Its two halves have been reported already.
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => return,
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) => Notice::Left,
            EventKind::Modify(ModifyKind::Name(_)) => Notice::Arrived,
            EventKind::Modify(ModifyKind::Metadata(_)) => Notice::Attributes,
            EventKind::Remove(_) => Notice::Left,
            EventKind::Access(AccessKind::Close(_)) => Notice::Closed,
            EventKind::Access(_) => return,
            _ => Notice::Written,
        };
        let mut mail = lock(&self.mail);
        for place in event.paths {
            let listed = place.parent().is_some_and(|folder| mail.folders.contains(folder));
            if !(listed && interest == Interest::End
                || mail.places[interest as usize].contains(&place))
            {
                continue;
            }
            let entry = (place, notice);
            if mail.notices.len() == MAX_NOTICES {
                mail.overflowed = true;
            } else if mail.notices.last() != Some(&entry) {
                mail.notices.push(entry);
            }
            mail.rung = true;
            self.bell.notify_one();
        }
    }
}

/// A path to follow, and whether its entries count too.
pub(crate) type Wanted = BTreeMap<PathBuf, bool>;

pub(crate) struct Sensor {
    inbox: Arc<Inbox>,
    /// One for each [`Interest`], or none where the system gives no events.
    ears: Vec<Ear>,
    wanted: Wanted,
    /// For each real place, the paths that lead through it.
    routes: BTreeMap<PathBuf, Vec<(PathBuf, Kind)>>,
    deaf: bool,
}

impl Sensor {
    pub(crate) fn new(inbox: Arc<Inbox>, use_events: bool) -> Self {
        let start =
            || [Interest::Way, Interest::End].iter().map(|&to| Ear::new(&inbox, to)).collect();
        let ears: Vec<_> = use_events.then(start).flatten().unwrap_or_default();
        let (wanted, routes) = Default::default();
        Self { inbox, deaf: ears.is_empty(), ears, wanted, routes }
    }

    /// Whether a change could pass without an event, so that the paths must be polled.
    pub(crate) fn is_deaf(&self) -> bool {
        self.deaf
    }

    /// Follows exactly these paths, and returns those that were not followed before.
    pub(crate) fn follow(&mut self, wanted: Wanted) -> Vec<PathBuf> {
        if wanted == self.wanted {
            return Vec::new();
        }
        let is_new = |(path, folder): &(&PathBuf, &bool)| self.wanted.get(*path) != Some(folder);
        let new = wanted.iter().filter(is_new).map(|(path, _)| path.clone()).collect();
        self.wanted = wanted;
        self.arm();
        new
    }

    /// Sets the watches that the trails need. What changes before a watch is set gives no event, so
    /// they are walked until they hold still.
    pub(crate) fn arm(&mut self) {
        if self.ears.is_empty() {
            return;
        }
        let walk = |wanted: &Wanted| wanted.keys().map(|path| Trail::of(path)).collect::<Vec<_>>();
        let mut trails = walk(&self.wanted);
        for _ in 0..WALKS {
            let complete = self.watch(&trails);
            let walked = std::mem::replace(&mut trails, walk(&self.wanted));
            if walked == trails {
                self.deaf = !complete;
                return;
            }
        }
        self.deaf = true;
    }

    /// Says whether every watch that matters could be set.
    fn watch(&mut self, trails: &[Trail]) -> bool {
        // Each place to watch, and whether the watcher is deaf without it.
        let mut needed: [BTreeMap<&Path, bool>; 2] = Default::default();
        let (mut places, mut folders) = <([HashSet<_>; 2], HashSet<_>)>::default();
        self.routes.clear();
        for ((path, &is_folder), trail) in self.wanted.iter().zip(trails) {
            for (place, from_end) in trail.places.iter().rev().zip(0..) {
                self.routes.entry(place.path.clone()).or_default().push((path.clone(), place.kind));
                let interest = if matches!(place.kind, Kind::End { .. }) {
                    Interest::End
                } else {
                    Interest::Way
                };
                places[interest as usize].insert(place.path.clone());
                let (needed, vital) = (&mut needed[interest as usize], place.kind != Kind::Folder);
                if let Some(above) = place.path.parent().filter(|_| LINUX || vital || from_end == 1)
                {
                    *needed.entry(above).or_default() |= vital;
                }
                // A file that is mounted here, or has another name, is written without its folder hearing.
                if place.kind == (Kind::End { exists: true }) && (is_folder || LINUX) {
                    *needed.entry(&place.path).or_default() |= is_folder;
                }
                if is_folder && interest == Interest::End {
                    folders.insert(place.path.clone());
                }
            }
        }
        let mut mail = lock(&self.inbox.mail);
        (mail.places, mail.folders) = (places, folders);
        drop(mail);
        let mut complete = true;
        for (ear, needed) in self.ears.iter_mut().zip(&needed) {
            complete &= ear.watch(needed);
        }
        complete
    }

    /// Waits until every event that the system has queued is in the inbox.
    pub(crate) fn flush(&mut self) {
        // notify's inotify thread drains the queue for each request, and delivers after it replies.
        for Ear { watcher, .. } in self.ears.iter_mut().filter(|_| LINUX) {
            let _ = (watcher.update_paths(Vec::new()), watcher.watched_paths());
        }
    }

    /// What has happened since the last call, in order. The watches are renewed before it returns.
    pub(crate) fn drain(&mut self) -> Vec<Sensed> {
        let mut mail = lock(&self.inbox.mail);
        let (notices, overflowed) =
            (std::mem::take(&mut mail.notices), std::mem::take(&mut mail.overflowed));
        drop(mail);
        let mut sensed = Vec::new();
        let mut moved = BTreeSet::new();
        for (place, notice) in &notices {
            self.route(place, *notice, &mut sensed);
            if matches!(notice, Notice::Created | Notice::Arrived | Notice::Left) {
                moved.insert(&**place);
            }
        }
        if overflowed {
            let unsure = |path: &PathBuf| Sensed::Tree(path.clone(), Activity::Written);
            sensed.extend(self.wanted.keys().map(unsure));
        }
        if overflowed || !moved.is_empty() {
            let is_outdated =
                |place: &Path| overflowed || place.ancestors().any(|up| moved.contains(up));
            self.ears.iter_mut().for_each(|ear| ear.forget(is_outdated));
            self.arm();
        }
        sensed
    }

    fn route(&self, place: &Path, notice: Notice, sensed: &mut Vec<Sensed>) {
        let activity = match notice {
            Notice::Created if place.is_symlink() => Activity::Replaced,
            Notice::Arrived => Activity::Replaced,
            Notice::Created | Notice::Written => Activity::Written,
            Notice::Closed => Activity::Closed,
            Notice::Left | Notice::Attributes => Activity::Touched,
        };
        let through =
            |place: Option<&Path>| place.and_then(|p| self.routes.get(p)).into_iter().flatten();
        for (path, kind) in through(Some(place)) {
            // Windows reports a write to a folder whenever one of its entries changes.
            let is_folder = *kind == Kind::Folder || self.wanted[path];
            if !(is_folder && notice == Notice::Written) {
                sensed.push(Sensed::Tree(path.clone(), activity));
            }
        }
        for (folder, kind) in through(place.parent()) {
            if let (Kind::End { .. }, true, Some(name)) =
                (kind, self.wanted[folder], place.file_name())
            {
                sensed.push(Sensed::Entry(folder.join(name), activity));
            }
        }
    }
}

pub(crate) enum Sensed {
    /// On a path that is followed and, if it is a folder, on its entries.
    Tree(PathBuf, Activity),
    /// On one entry of a folder that is followed.
    Entry(PathBuf, Activity),
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use config_sources::{App, File, Host};

    use crate::{Store, Watch, lock};

    #[test]
    fn a_save_that_is_lost_in_an_overflowed_queue_is_adopted_and_so_is_the_next() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, file) = (scratch.path().join("etc"), scratch.path().join("etc/a.json"));
        fs::create_dir(&folder).unwrap();
        let app = App::new("acme").layer("user", File::new(&file));
        let store = Store::open(app, Host::rooted(scratch.path())).unwrap();
        let watcher = Watch::new().start(&store).unwrap();
        let mut values = store.follow::<u32>("n").unwrap();
        let mut next = || values.recv_timeout(std::time::Duration::from_secs(30)).unwrap().unwrap();

        // With its inbox locked, the thread that reads the kernel's queue stands still.
        let jam = lock(&watcher.inbox.mail);
        let capacity = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events");
        let capacity: usize = capacity.map_or(16_384, |text| text.trim().parse().unwrap());
        let noise = ["x", "y"].map(|name| fs::File::create(folder.join(name)).unwrap());
        for turn in 0..capacity + 1000 {
            noise[turn % 2].set_len(0).unwrap();
        }

        fs::write(&file, r#"{"n": 1}"#).unwrap();
        drop(jam);

        assert_eq!(next(), 1);
        fs::write(&file, r#"{"n": 2}"#).unwrap();
        assert_eq!(next(), 2);
    }
}
