//! Which payload is in force: reading the stored one, and replacing it by the server's.

use std::sync::{MutexGuard, PoisonError};
use std::time::SystemTime;

use config_core::{Error, ErrorKind};
use config_sources::{App, Context, Host};

use super::consent::{self, Given};
use super::freshness::{DAY, span};
use super::payload::{self, Payload};
use super::store::{Attempt, Store};
use super::{Fetched, Fleet, error_reply, signature};
use crate::codes;

#[derive(Clone, Default)]
pub(super) struct Cached {
    pub(super) payload: Option<Payload>,
    /// When the payload was signed, if the tier has keys.
    pub(super) signed: Option<SystemTime>,
    /// Why a payload that is stored is not used.
    pub(super) fault: Option<Error>,
    pub(super) attempt: Option<Attempt>,
    /// Whether a payload is stored that the user asked for, used or not.
    pub(super) was_asked_for: bool,
}

impl Cached {
    pub(super) fn confirmed(&self) -> Option<SystemTime> {
        self.attempt.as_ref()?.confirmed
    }

    pub(super) fn failure(&self) -> Option<&str> {
        self.attempt.as_ref()?.failure.as_deref()
    }
}

/// What a process knows besides the files.
#[derive(Default)]
pub(super) struct Memory {
    /// What could not be stored, as on a read-only disk.
    unsaved: Option<Cached>,
    /// When the latest payload that it has had in force was signed.
    signed: Option<SystemTime>,
}

impl Fleet {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is stored, with its digest and its signature checked.
    pub(super) fn cached(&self, store: &Store) -> Cached {
        self.recall(store, &mut self.memory())
    }

    fn recall(&self, store: &Store, memory: &mut Memory) -> Cached {
        if let Some(unsaved) = &memory.unsaved {
            return unsaved.clone();
        }
        // Written second and read first, so it is never newer than the payload.
        let attempt = store.attempt();
        // A key that was withdrawn, or that another manifest names, must not keep out our policy.
        let is_ours = |it: &&Attempt| it.keys.iter().all(|key| self.key_lines.contains(key));
        memory.signed =
            memory.signed.max(attempt.as_ref().filter(is_ours).and_then(|it| it.signed));
        let stored = store.payload();
        let was_asked_for = matches!(&stored, Ok(Some(payload)) if !payload.is_unasked);
        let checked = stored.and_then(|payload| {
            let signed = payload.as_ref().map(|payload| self.verify(payload, memory.signed));
            Ok((signed.transpose()?.flatten(), payload))
        });
        let fault = checked.as_ref().err().cloned();
        let (signed, payload) = checked.unwrap_or_default();
        memory.signed = memory.signed.max(signed);
        Cached { payload, signed, fault, attempt, was_asked_for }
    }

    /// When the payload was signed, if the tier has keys. That must not be before `latest`.
    fn verify(
        &self,
        payload: &Payload,
        latest: Option<SystemTime>,
    ) -> Result<Option<SystemTime>, Error> {
        if self.keys.is_empty() {
            return Ok(None);
        }
        let signed = signature::verify(payload, &self.keys)?;
        match latest.and_then(|latest| latest.duration_since(signed).ok()) {
            Some(earlier) if !earlier.is_zero() => {
                let message = format!(
                    "the policy was signed {} before one that was already in force",
                    span(earlier)
                );
                let error = Error::new(ErrorKind::Load, codes::POLICY_REPLAYED, message);
                Err(error.with_help("to go back to an older policy, sign it again"))
            }
            _ => Ok(Some(signed)),
        }
    }

    /// Asks the server, and brings `cached` up to date. Gives how that went, and whether the outcome
    /// could be stored.
    pub(super) fn update(
        &self,
        app: &App,
        host: &Host,
        load: Option<&Context<'_>>,
        cached: &mut Cached,
    ) -> (Result<Fetched, Error>, Result<(), Error>) {
        let answer = self.server.get(host, load, cached.payload.as_ref(), !self.keys.is_empty());
        let (store, mut memory) = (self.store(app, host), self.memory());
        let (_lock, at) = (store.lock(), host.clock().wall());
        // Another process may have stored a later payload meanwhile.
        *cached = self.recall(&store, &mut memory);
        let mut saved = self.bind_consent(app, &store, cached);
        let fetched = answer.and_then(|answer| {
            let Some(mut new) = answer else {
                self.time_left_since(cached.signed.or(Some(at)), at)?;
                return Ok(Fetched::NotModified);
            };
            let signed = self.admit(&new, memory.signed, app, host)?;
            let is_same = cached.payload.as_ref().is_some_and(|old| old.text == new.text);
            new.is_unasked = self.server.needs_agreement() && !self.agreement(host).is_agreed();
            (cached.payload, cached.signed, cached.fault) = (Some(new), signed, None);
            Ok(if is_same { Fetched::Same } else { Fetched::Changed })
        });
        memory.signed = memory.signed.max(cached.signed);
        let attempt = Attempt {
            at,
            confirmed: if fetched.is_ok() { Some(at) } else { cached.confirmed() },
            failure: fetched.as_ref().err().map(Error::to_string),
            signed: memory.signed,
            keys: self.key_lines.clone(),
            spread: fastrand::u8(..=250),
        };
        let is_news =
            memory.unsaved.is_some() || matches!(fetched, Ok(Fetched::Changed | Fetched::Same));
        if let Some(payload) = cached.payload.as_ref().filter(|_| is_news) {
            saved = saved.and_then(|()| store.set_payload(payload));
        }
        saved = saved.and_then(|()| store.set_attempt(&attempt));
        cached.attempt = Some(attempt);
        memory.unsaved = saved.is_err().then(|| cached.clone());
        (fetched, saved)
    }

    /// Refuses a payload that may not come into force, and gives the time of its signature.
    fn admit(
        &self,
        payload: &Payload,
        latest: Option<SystemTime>,
        app: &App,
        host: &Host,
    ) -> Result<Option<SystemTime>, Error> {
        let (signed, now) = (self.verify(payload, latest)?, host.clock().wall());
        // Taken, it would keep out every policy that is signed until then.
        if signed.is_some_and(|signed| signed > now + DAY) {
            let message = "the policy's signature is dated more than a day ahead";
            let error = Error::new(ErrorKind::Load, codes::BAD_SIGNATURE, message);
            return Err(error.with_help("check the clock here and where it was signed"));
        }
        self.time_left_since(signed.or(Some(now)), now)?;
        if signed.is_none()
            && let Some(settings) = self.settings_in(payload, app)
        {
            let dangerous = consent::select(&settings, &self.dangerous);
            let dangerous: Vec<_> = dangerous.into_iter().map(|(key, _)| key).collect();
            error_reply::refuse(app, &settings, &dangerous)?;
        }
        payload::vet(app, host, self.document(&payload.text), &self.format)?;
        Ok(signed)
    }

    /// Turns a consent that 0.1.0 stored, which is to a text, into one to that text's dangerous
    /// values, while the text is still there.
    fn bind_consent(&self, app: &App, store: &Store, cached: &Cached) -> Result<(), Error> {
        match (store.consent(), &cached.payload) {
            (Some(Given { payload: digest, settings: None }), Some(payload))
                if digest == payload.digest() =>
            {
                store.set_consent(Some(&Given::to(digest, &self.dangerous_in(payload, app))))
            }
            _ => Ok(()),
        }
    }
}
