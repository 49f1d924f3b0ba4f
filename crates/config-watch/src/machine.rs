//! When a file that has changed may be read: a state machine with no clock and no I/O of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The notices of one save arrive within this time, and its polls are counted from the last of them.
const BURST: Duration = Duration::from_millis(50);

/// A longer wait counts as this, a year, so that it can be added to any time.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// How long a watcher waits. The default is as quick as is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// How long a file must be left alone when nothing says that its save is over: 1000 ms.
    pub stable: Duration,
    /// If set, [`stable`](Self::stable) is tested only this often, counted from the start of the save.
    pub stable_poll: Option<Duration>,
    /// Whether a rename or a close ends a save, as they do by default.
    pub prompt: bool,
    /// How long after a close a writer may come back for more: 25 ms.
    pub linger: Duration,
    /// How long a deleted file may take to return: 500 ms.
    pub delete_grace: Duration,
    /// The same for a layer in a [`Backend`](config_sources::Backend): 2500 ms.
    pub backend_delete_grace: Duration,
    /// How long after a write through the store a backend may still serve what was replaced: 5000 ms.
    /// A file needs no such window, because its echo has the content that the store already holds.
    pub own_write: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            stable: Duration::from_millis(1000),
            stable_poll: None,
            prompt: true,
            linger: Duration::from_millis(25),
            delete_grace: Duration::from_millis(500),
            backend_delete_grace: Duration::from_millis(2500),
            own_write: Duration::from_millis(5000),
        }
    }
}

impl Timing {
    pub(crate) fn bounded(self) -> Self {
        let bound = |wait: Duration| wait.min(LONGEST_WAIT);
        Self {
            stable: bound(self.stable),
            stable_poll: self.stable_poll.map(bound),
            prompt: self.prompt,
            linger: bound(self.linger),
            delete_grace: bound(self.delete_grace),
            backend_delete_grace: bound(self.backend_delete_grace),
            own_write: bound(self.own_write),
        }
    }
}

/// What has happened to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Something whole took its place: a rename, or a new link.
    Replaced,
    /// It is being written in place, or may be for all that is known.
    Written,
    /// A writer closed it.
    Closed,
    /// It was removed or its attributes changed, which says nothing of a save in progress.
    Touched,
}

/// What was found at a path whose wait was over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    /// What the store has seen already.
    Same,
    Content,
    Empty,
    Gone,
    GoneFromBackend,
    /// What a backend held until this process wrote to it, at that time.
    Superseded(Instant),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Whole,
    Open,
    Closed,
    /// It was emptied and closed, so pieces may follow, each with a close of its own.
    Piecemeal,
}

struct Pending {
    phase: Phase,
    began: Instant,
    polled_from: Instant,
    last: Instant,
    held_until: Option<Instant>,
}

/// The paths that have changed and are not yet read.
pub(crate) struct Machine {
    timing: Timing,
    pending: BTreeMap<PathBuf, Pending>,
}

impl Machine {
    pub(crate) fn new(timing: Timing) -> Self {
        Self { timing, pending: BTreeMap::new() }
    }

    pub(crate) fn note(&mut self, path: &Path, activity: Activity, now: Instant) {
        let fresh = Pending {
            phase: Phase::Whole,
            began: now,
            polled_from: now,
            last: now,
            held_until: None,
        };
        let pending = self.pending.entry(path.to_owned()).or_insert(fresh);
        // A file that returns from its deletion starts a save of its own.
        if pending.held_until.take().is_some() {
            pending.began = now;
        }
        if now < pending.began + BURST {
            pending.polled_from = now;
        }
        pending.last = now;
        pending.phase = match (activity, pending.phase) {
            (Activity::Replaced, _) => Phase::Whole,
            (Activity::Touched, phase) | (_, phase @ Phase::Piecemeal) => phase,
            (Activity::Written, _) => Phase::Open,
            (Activity::Closed, _) => Phase::Closed,
        };
    }

    fn deadline_of(&self, pending: &Pending) -> Instant {
        let Timing { stable, stable_poll, prompt, linger, .. } = self.timing;
        let settled = match (pending.phase, stable_poll.filter(|poll| !poll.is_zero())) {
            (Phase::Whole, _) if prompt => pending.last,
            (Phase::Closed, _) if prompt => pending.last + linger,
            (_, None) => pending.last + stable,
            (_, Some(poll)) => {
                let polls = (pending.last + stable - pending.polled_from).div_duration_f64(poll);
                pending.polled_from + poll * polls.ceil() as u32
            }
        };
        pending.held_until.map_or(settled, |until| until.max(settled))
    }

    /// When the first wait ends.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.pending.values().map(|pending| self.deadline_of(pending)).min()
    }

    /// The paths to read now.
    pub(crate) fn due(&self, now: Instant) -> Vec<PathBuf> {
        let due = self.pending.iter().filter(|(_, pending)| self.deadline_of(pending) <= now);
        due.map(|(path, _)| path.clone()).collect()
    }

    /// Whether what was found at a path that is due is to be adopted. If not, it is no news or the
    /// path waits on.
    pub(crate) fn settle(&mut self, path: &Path, sight: Sight, now: Instant) -> bool {
        let Some(pending) = self.pending.get_mut(path) else { return false };
        // A save may have begun just now, whose notice is on its way. So one look never proves a
        // file empty or gone, however long it was quiet before.
        let second_look = pending.held_until.unwrap_or(now + self.timing.linger);
        let until = match sight {
            Sight::Same | Sight::Content => now,
            Sight::Empty => second_look.max(pending.last + self.timing.stable),
            Sight::Gone => second_look.max(pending.last + self.timing.delete_grace),
            Sight::GoneFromBackend => pending.last + self.timing.backend_delete_grace,
            Sight::Superseded(written) => written + self.timing.own_write,
        };
        if until <= now {
            self.pending.remove(path);
            return sight != Sight::Same;
        }
        pending.held_until = Some(until);
        pending.phase = match (sight, pending.phase) {
            (Sight::Empty, Phase::Closed | Phase::Piecemeal) => Phase::Piecemeal,
            // The reading was quicker than the notice of a write that has just begun.
            (Sight::Empty, _) => Phase::Open,
            _ => Phase::Whole,
        };
        false
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::{Closed, Replaced, Touched, Written};
    use super::Sight::{Content, Empty, Gone, GoneFromBackend, Same, Superseded};
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// An app that trusts no rename or close, and polls.
    fn patient() -> Timing {
        Timing {
            stable_poll: Some(ms(500)),
            prompt: false,
            delete_grace: ms(1700),
            backend_delete_grace: ms(3200),
            ..Timing::default()
        }
    }

    /// The milliseconds at which a file is adopted, given when each thing happens to it and what it
    /// then holds.
    fn adoptions_from(
        start: Instant,
        timing: Timing,
        story: &[(u64, Activity, Sight)],
    ) -> Vec<u64> {
        let (mut machine, path, mut holds) = (Machine::new(timing), Path::new("f"), Same);
        let mut adopted = Vec::new();
        for tick in 0..10_000 {
            let now = start + ms(tick);
            for &(_, activity, sight) in story.iter().filter(|step| step.0 == tick) {
                machine.note(path, activity, now);
                holds = sight;
            }
            let due = !machine.due(now).is_empty();
            assert_eq!(due, machine.deadline().is_some_and(|deadline| deadline <= now));
            if due && machine.settle(path, holds, now) {
                adopted.push(tick);
            }
        }
        assert_eq!(machine.deadline(), None, "an idle machine sets no timer");
        adopted
    }

    fn adoptions(timing: Timing, story: &[(u64, Activity, Sight)]) -> Vec<u64> {
        adoptions_from(Instant::now(), timing, story)
    }

    #[test]
    fn a_rename_is_adopted_at_once_and_a_close_after_the_linger() {
        assert_eq!(adoptions(Timing::default(), &[(7, Replaced, Content)]), [7]);
        let in_place = [(0, Written, Empty), (300, Written, Content), (600, Closed, Content)];
        assert_eq!(adoptions(Timing::default(), &in_place), [625]);
    }

    #[test]
    fn a_write_that_is_never_closed_waits_until_it_is_stable() {
        let story = [(0, Written, Content), (400, Written, Content), (450, Touched, Content)];
        assert_eq!(adoptions(Timing::default(), &story), [1450]);
    }

    #[test]
    fn once_a_file_is_found_emptied_no_close_is_trusted() {
        let story = [(0, Closed, Empty), (300, Closed, Content), (600, Closed, Content)];
        assert_eq!(adoptions(Timing::default(), &story), [1600]);
        assert_eq!(adoptions(Timing::default(), &[(0, Closed, Empty)]), [1000]);
        let glimpsed = [(0, Touched, Empty), (5, Closed, Content)];
        assert_eq!(adoptions(Timing::default(), &glimpsed), [30]);
        let renamed_over = [(0, Closed, Empty), (300, Replaced, Content)];
        assert_eq!(adoptions(Timing::default(), &renamed_over), [300]);
    }

    #[test]
    fn a_save_that_begins_just_as_the_wait_ends_is_not_taken_for_an_empty_or_deleted_file() {
        for glimpse in [Empty, Gone] {
            let next_save = [(0, Written, glimpse), (1005, Written, Content)];
            assert_eq!(adoptions(Timing::default(), &next_save), [2005]);
            assert_eq!(adoptions(Timing::default(), &[(0, Written, glimpse)]), [1025]);
        }
    }

    #[test]
    fn the_same_content_is_never_adopted() {
        assert_eq!(adoptions(Timing::default(), &[(0, Replaced, Same)]), [0; 0]);
    }

    #[test]
    fn a_patient_app_waits_1000_ms_after_any_save() {
        assert_eq!(adoptions(patient(), &[(0, Replaced, Content)]), [1000]);
        assert_eq!(adoptions(patient(), &[(0, Written, Empty), (2, Closed, Content)]), [1002]);
    }

    #[test]
    fn stability_is_polled_every_500_ms() {
        let six = [0, 401, 802, 1203, 1604, 2005].map(|at| (at, Closed, Content));
        assert_eq!(adoptions(patient(), &six), [3500]);
    }

    #[test]
    fn a_deletion_waits_out_its_grace() {
        assert_eq!(adoptions(Timing::default(), &[(0, Touched, Gone)]), [500]);
        assert_eq!(adoptions(patient(), &[(0, Touched, Gone)]), [1700]);
        assert_eq!(adoptions(patient(), &[(0, Replaced, GoneFromBackend)]), [3200]);
    }

    #[test]
    fn a_file_that_returns_in_time_is_one_change() {
        let story = [(0, Touched, Gone), (1600, Written, Empty), (1601, Closed, Content)];
        assert_eq!(adoptions(patient(), &story), [2601]);
        let late = [(0, Touched, Gone), (1800, Replaced, Content)];
        assert_eq!(adoptions(patient(), &late), [1700, 2800]);
    }

    #[test]
    fn a_backend_may_lag_behind_an_own_write_for_5000_ms() {
        let start = Instant::now();
        let check = |story: &[_]| adoptions_from(start, Timing::default(), story);
        let lagging = (100, Replaced, Superseded(start));
        assert_eq!(check(&[lagging]), [5000]);
        assert_eq!(check(&[lagging, (2000, Replaced, Same)]), [0; 0]);
        assert_eq!(check(&[lagging, (200, Replaced, Content)]), [200]);
    }
}
