//! When a helper runs and what serves meanwhile, as a pure state machine.

use std::time::{Duration, Instant};

/// What stands for the helper's policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HelperOutcome {
    /// Nothing, so the tiers apply.
    Nothing,
    /// The output of the last run.
    Output,
    /// The static default.
    Default,
    /// The output of an earlier run, since the last one failed.
    Retained,
}

impl HelperOutcome {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Output => "output",
            Self::Default => "default",
            Self::Retained => "retained",
        }
    }
}

/// On whose word a helper runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arming {
    /// The device's own policy.
    Device,
    /// A remote payload that is verified and consented to, at this generation.
    Remote(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Start the program, and report with [`Machine::finish`].
    Run,
    /// Nothing to do.
    Rest,
    /// The remote payload or the consent has changed, so the policy must be read again.
    Invalidate,
    /// The app must not start.
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// No run has ended in a way that lets the app start.
    New,
    /// With the time of the next run, if there is to be one.
    Resting(Option<Instant>),
}

/// The life of one helper under one arming, whose runs give a `T`. A run stays due until it is
/// [finished](Self::finish), so one that ends in a panic is made again.
#[derive(Debug)]
pub(super) struct Machine<T> {
    refresh: Option<Duration>,
    has_default: bool,
    arming: Arming,
    phase: Phase,
    outcome: HelperOutcome,
    output: Option<T>,
}

impl<T> Machine<T> {
    pub(super) fn new(refresh: Option<Duration>, has_default: bool, arming: Arming) -> Self {
        Self {
            refresh,
            has_default,
            arming,
            phase: Phase::New,
            outcome: HelperOutcome::Nothing,
            output: None,
        }
    }

    /// Asks what to do at `now`, with the arming as it is now.
    pub(super) fn poll(&self, now: Instant, arming: Arming) -> Action {
        if arming != self.arming {
            return Action::Invalidate;
        }
        let is_due = self.phase == Phase::New || self.due().is_some_and(|due| due <= now);
        if is_due { Action::Run } else { Action::Rest }
    }

    /// Takes the result of a run, `None` if it failed, with the arming as it is after the run.
    pub(super) fn finish(&mut self, now: Instant, arming: Arming, result: Option<T>) -> Action {
        if arming != self.arming {
            return Action::Invalidate;
        }
        self.phase = Phase::Resting(self.refresh.and_then(|refresh| now.checked_add(refresh)));
        match result {
            Some(output) => (self.outcome, self.output) = (HelperOutcome::Output, Some(output)),
            None if self.has_default => {
                (self.outcome, self.output) = (HelperOutcome::Default, None)
            }
            None if self.output.is_some() => self.outcome = HelperOutcome::Retained,
            // A server must not be able to stop a whole fleet with one bad path.
            None if arming != Arming::Device => {}
            None => {
                self.phase = Phase::New;
                return Action::Refuse;
            }
        }
        Action::Rest
    }

    pub(super) fn arming(&self) -> Arming {
        self.arming
    }

    pub(super) fn outcome(&self) -> HelperOutcome {
        self.outcome
    }

    pub(super) fn output(&self) -> Option<&T> {
        self.output.as_ref()
    }

    /// When the next run is due.
    pub(super) fn due(&self) -> Option<Instant> {
        if let Phase::Resting(due) = self.phase { due } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::Action::{Invalidate, Refuse, Rest, Run};
    use super::Arming::{Device, Remote};
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    /// Runs the helper once a minute with these results, and returns how things stand after each.
    fn history(
        has_default: bool,
        arming: Arming,
        results: &[Option<u8>],
    ) -> Vec<(Action, HelperOutcome, Option<u8>)> {
        let mut machine = Machine::new(Some(MINUTE), has_default, arming);
        let mut now = Instant::now();
        let run = |result: &Option<u8>| {
            now += MINUTE;
            assert_eq!(machine.poll(now, arming), Run);
            (machine.finish(now, arming, *result), machine.outcome(), machine.output().copied())
        };
        results.iter().map(run).collect()
    }

    #[test]
    fn without_a_default_a_failure_at_start_is_fatal_and_a_later_one_keeps_the_output() {
        assert_eq!(
            history(false, Device, &[None, Some(1), None, Some(2)]),
            [
                (Refuse, HelperOutcome::Nothing, None),
                (Rest, HelperOutcome::Output, Some(1)),
                (Rest, HelperOutcome::Retained, Some(1)),
                (Rest, HelperOutcome::Output, Some(2)),
            ]
        );
    }

    #[test]
    fn a_default_serves_after_any_failure_until_a_success() {
        assert_eq!(
            history(true, Device, &[None, Some(1), None, Some(2)]),
            [
                (Rest, HelperOutcome::Default, None),
                (Rest, HelperOutcome::Output, Some(1)),
                (Rest, HelperOutcome::Default, None),
                (Rest, HelperOutcome::Output, Some(2)),
            ]
        );
    }

    #[test]
    fn the_first_failure_of_a_remote_helper_is_not_fatal() {
        assert_eq!(history(false, Remote(1), &[None]), [(Rest, HelperOutcome::Nothing, None)]);
    }

    #[test]
    fn a_run_is_due_until_it_has_finished_and_the_interval_counts_from_then() {
        let (mut machine, start) = (Machine::new(Some(MINUTE), false, Device), Instant::now());
        assert_eq!(machine.poll(start, Device), Run);
        assert_eq!(machine.poll(start + 5 * MINUTE, Device), Run);
        machine.finish(start + 5 * MINUTE, Device, Some(1));
        assert_eq!(machine.poll(start + 6 * MINUTE - Duration::from_millis(1), Device), Rest);
        assert_eq!(machine.poll(start + 6 * MINUTE, Device), Run);
    }

    #[test]
    fn with_no_interval_it_runs_once() {
        let (mut machine, start) = (Machine::new(None, false, Device), Instant::now());
        machine.finish(start, Device, Some(1));
        assert_eq!(machine.poll(start + 9999 * MINUTE, Device), Rest);
    }

    #[test]
    fn output_is_discarded_if_the_generation_moved_during_the_run() {
        let (mut machine, now) = (Machine::new(Some(MINUTE), true, Remote(1)), Instant::now());
        assert_eq!(machine.finish(now, Remote(3), Some(1)), Invalidate);
        assert_eq!((machine.outcome(), machine.output()), (HelperOutcome::Nothing, None));
    }

    #[test]
    fn no_refresh_runs_once_the_generation_has_moved() {
        let (mut machine, now) = (Machine::new(Some(MINUTE), false, Remote(1)), Instant::now());
        machine.finish(now, Remote(1), Some(1));
        assert_eq!(machine.poll(now + MINUTE, Remote(2)), Invalidate);
    }
}
