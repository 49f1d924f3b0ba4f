//! When a policy is fetched again, and when it is too old to count.

use std::time::{Duration, SystemTime};

use config_core::{Error, ErrorKind};

use super::Fleet;
use super::cache::Cached;
use crate::codes;

pub(super) const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub(super) const DEFAULT_REFRESH: Duration = Duration::from_secs(60 * 60);
/// The shortest time between two fetches that a timer may ask for.
pub(super) const MIN_REFRESH: Duration = Duration::from_secs(1);
/// After a failure the next try comes this soon, unless the interval is shorter.
pub(super) const RETRY: Duration = Duration::from_secs(60);

impl Fleet {
    /// The time between two fetches that succeed.
    pub(super) fn interval(&self) -> Duration {
        self.max_age.map_or(self.refresh, |age| self.refresh.min(age / 2)).max(MIN_REFRESH)
    }

    /// How long until the next fetch.
    pub(super) fn wait(&self, cached: &Cached, now: SystemTime) -> Duration {
        let Some(attempt) = &cached.attempt else { return Duration::ZERO };
        let is_usable = cached.payload.is_some() && self.time_left(cached, now).is_ok();
        let interval = match &attempt.failure {
            None if is_usable => self.interval(),
            Some(_) if cached.payload.is_some() || self.optional => self.interval().min(RETRY),
            _ => return Duration::ZERO,
        };
        let interval = interval - interval / 1000 * attempt.spread.into();
        // A try that lies in the future means that the clock was set back.
        now.duration_since(attempt.at)
            .map_or(Duration::ZERO, |since| interval.saturating_sub(since))
    }

    /// How long the payload in force is still young enough, if its age is limited.
    pub(super) fn time_left(
        &self,
        cached: &Cached,
        now: SystemTime,
    ) -> Result<Option<Duration>, Error> {
        self.time_left_since(cached.signed.or(cached.confirmed()), now)
    }

    /// The same for a payload that was signed or, without keys, confirmed at `then`.
    pub(super) fn time_left_since(
        &self,
        then: Option<SystemTime>,
        now: SystemTime,
    ) -> Result<Option<Duration>, Error> {
        let Some(limit) = self.max_age else { return Ok(None) };
        let age = then.and_then(|then| match now.duration_since(then) {
            Ok(age) => Some(age),
            Err(ahead) => (ahead.duration() <= DAY).then_some(Duration::ZERO),
        });
        if let Some(left) = age.and_then(|age| limit.checked_sub(age)) {
            return Ok(Some(left));
        }
        let (verb, help) = if self.keys.is_empty() {
            ("confirmed by its server", "fetch it again")
        } else {
            (
                "signed",
                "have the administrator sign it again, and fetch it; check this machine's clock",
            )
        };
        let message = format!("the policy was not {verb} within the last {}", span(limit));
        Err(Error::new(ErrorKind::Load, codes::POLICY_EXPIRED, message).with_help(help))
    }
}

/// A length of time, in the largest unit of which it has two.
pub(super) fn span(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::super::payload::Payload;
    use super::super::store::Attempt;
    use super::*;
    use crate::Endpoint;

    #[test]
    fn a_fetch_is_due_after_the_interval_and_sooner_after_a_failure() {
        let at = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
        let cached = |failure: Option<&str>, spread| {
            let failure = failure.map(Into::into);
            let attempt = Attempt {
                at,
                confirmed: Some(at),
                failure,
                signed: None,
                keys: Vec::new(),
                spread,
            };
            Cached {
                payload: Payload::new(b"{}", 2).ok(),
                attempt: Some(attempt),
                ..Cached::default()
            }
        };
        let usual = Fleet::new(Endpoint::new(""));
        let timed = usual.clone().refresh(Duration::from_secs(900));
        let limited = usual.clone().max_age(Duration::from_secs(100));
        let wait = |fleet: &Fleet, cached: &Cached, now| {
            fleet.wait(cached, SystemTime::UNIX_EPOCH + Duration::from_secs(now)).as_secs()
        };
        assert_eq!(wait(&timed, &cached(None, 0), 1010), 890);
        assert_eq!(wait(&timed, &cached(None, 200), 1010), 710);
        assert_eq!(wait(&timed, &cached(None, 0), 1900), 0);
        assert_eq!(wait(&timed, &cached(None, 0), 999), 0);
        assert_eq!(wait(&timed, &cached(Some("down"), 0), 1010), 50);
        assert_eq!(wait(&usual, &cached(None, 0), 1000), 3600);
        assert_eq!(wait(&limited, &cached(None, 0), 1000), 50);
        assert_eq!(wait(&limited, &cached(None, 0), 1101), 0);
        assert_eq!(wait(&usual.clone().max_age(MIN_REFRESH / 2), &cached(Some("old"), 0), 1000), 1);
        assert_eq!(wait(&usual, &Cached::default(), 0), 0);
    }
}
