//! Policy for a fleet: a [`Remote`] tier fed from an ordinary web server.

mod request;
mod store;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use config_core::{Diagnostic, Document, Error, ErrorKind, KeyPath, Layer, Pattern, Value};
use config_sources::format::parse_layer;
use config_sources::{App, Context, Format, Host, Json, Source};

use crate::{Remote, RemoteState, codes};
use store::{Attempt, Payload, Store};

pub use request::Endpoint;

/// The shortest time between two fetches that a timer may ask for: one second.
const MIN_REFRESH: Duration = Duration::from_secs(1);
/// After a failure the next try comes this soon, unless the interval is shorter.
const RETRY: Duration = Duration::from_secs(60);

/// A tier whose policy is one file on a web server or in an object store.
///
/// A payload is kept only if the app would take all of it, so the last good one stays in force
/// through an outage or a broken upload. Its [dangerous](Self::dangerous) keys count only while the
/// user has consented to that very text. Payload and consent are stored for the user, under the
/// [state folder](Host::state_folder), and are shared by every process of the app.
///
/// It fails closed: until a first fetch succeeds, loading is an error.
///
/// ```no_run
/// use std::time::Duration;
///
/// use config_policy::{Endpoint, Fleet, Policy, Tier};
/// use config_sources::App;
///
/// let endpoint = Endpoint::new("https://config.example.com/acme.json")
///     .ca_file("/etc/acme/ca.pem")
///     .token_variable("ACME_POLICY_TOKEN");
/// let fleet = Fleet::new(endpoint).refresh(Duration::from_secs(900)).dangerous("onStart".parse()?);
/// let policy = Policy::new().tier(Tier::admin("remote", fleet));
/// let config = App::new("acme").layer("policy", policy).load()?;
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone)]
pub struct Fleet {
    endpoint: Endpoint,
    format: Arc<dyn Format>,
    dangerous: Vec<Pattern>,
    refresh: Option<Duration>,
    /// The way out to give, if loading must not fetch.
    offline: Option<String>,
    optional: bool,
    remote: Remote,
    /// What could not be stored, as on a read-only disk, and so lasts only as long as the process.
    unsaved: Arc<Mutex<Option<Cached>>>,
}

#[derive(Clone, Default)]
struct Cached {
    payload: Option<Payload>,
    attempt: Option<Attempt>,
}

/// What a [fetch](Fleet::fetch) found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fetched {
    /// A new payload, which is now in force.
    Changed,
    /// The server says that the stored payload is still current, and did not send it.
    NotModified,
    /// The server sent the same payload again.
    Same,
}

/// How the user's consent stands to the payload in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consent {
    /// None was given, or it was revoked.
    None,
    /// It was given to this payload.
    Given,
    /// It was given to an earlier payload, and no longer counts.
    Outdated,
}

/// How a [`Fleet`] stands for one user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FleetStatus {
    /// The address, without the parts that can hold a secret.
    pub url: String,
    /// The SHA-256 of the payload in force, in hexadecimal. `None` if none was ever fetched.
    pub digest: Option<String>,
    /// The server's tag for that payload.
    pub etag: Option<String>,
    /// When the server last gave or confirmed it.
    pub confirmed: Option<SystemTime>,
    /// When the last fetch was tried and why it failed, if it did.
    pub failure: Option<(SystemTime, String)>,
    /// The user's consent.
    pub consent: Consent,
    /// The payload's dangerous settings, secrets included. Without consent they are held back.
    pub dangerous: Vec<(KeyPath, Value)>,
}

impl Fleet {
    /// The JSON policy at `endpoint`. Loading fetches it only while there is none yet.
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            format: Arc::new(Json::new()),
            dangerous: Vec::new(),
            refresh: None,
            offline: None,
            optional: false,
            remote: Remote::new(),
            unsaved: Arc::default(),
        }
    }

    /// Sets the format of the payload.
    #[must_use]
    pub fn format(mut self, format: impl Format + Clone + 'static) -> Self {
        self.remote = self.remote.format(format.clone());
        self.format = Arc::new(format);
        self
    }

    /// Holds back the keys of `pattern`, under any alias, until the user consents to the payload.
    #[must_use]
    pub fn dangerous(mut self, pattern: Pattern) -> Self {
        self.remote = self.remote.dangerous(pattern.clone());
        self.dangerous.push(pattern);
        self
    }

    /// Fetches again, on loading, once this long has passed since the last try, or a minute since a
    /// failed one. A watcher loads again at that time. Less than a second counts as one.
    #[must_use]
    pub fn refresh(mut self, interval: Duration) -> Self {
        self.refresh = Some(interval.max(MIN_REFRESH));
        self
    }

    /// Never fetches on loading. A fetch that is due is reported, with `help` as the way out.
    #[must_use]
    pub fn offline(mut self, help: impl Into<String>) -> Self {
        self.offline = Some(help.into());
        self
    }

    /// Fails open: while nothing has been fetched, the app loads without this tier, with a warning.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The session behind this tier, for [`Helpers::armed_by`](crate::Helpers::armed_by).
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// Asks the server now. After an error the payload in force is as it was.
    pub fn fetch(&self, app: &App, host: &Host) -> Result<Fetched, Error> {
        let store = self.store(app, host);
        let (fetched, saved) = self.update(app, host, &store, &mut self.cached(&store));
        fetched.and_then(|fetched| saved.map(|()| fetched))
    }

    /// What is in force and what waits for consent. The server is not asked.
    pub fn status(&self, app: &App, host: &Host) -> FleetStatus {
        let store = self.store(app, host);
        let Cached { payload, attempt } = self.cached(&store);
        let digest = payload.as_ref().map(Payload::digest);
        let mut dangerous: Vec<(KeyPath, Value)> = Vec::new();
        if let Some(payload) = &payload {
            let mut layer = parse_layer("", self.document(&payload.text), &*self.format);
            app.rules().apply_aliases(&mut layer);
            let mut rest = layer.contribution().cloned().unwrap_or_default();
            for pattern in &self.dangerous {
                let found = rest.select(pattern).into_iter().map(|(key, it)| (key, it.clone()));
                let found: Vec<_> = found.collect();
                rest.remove_all(&found.iter().map(|(key, _)| key.clone()).collect::<Vec<_>>());
                dangerous.extend(found);
            }
        }
        FleetStatus {
            url: self.endpoint.label(),
            consent: match store.consent() {
                None => Consent::None,
                given if given == digest => Consent::Given,
                Some(_) => Consent::Outdated,
            },
            digest,
            etag: payload.and_then(|payload| payload.etag),
            confirmed: attempt.as_ref().and_then(|attempt| attempt.confirmed),
            failure: attempt.and_then(|attempt| Some((attempt.at, attempt.failure?))),
            dangerous,
        }
    }

    /// Records the user's consent to the payload in force. `digest` is that of the
    /// [status](Self::status) that they saw, or its first twelve digits or more: if the payload has
    /// changed since, this is refused.
    pub fn consent(&self, app: &App, host: &Host, digest: &str) -> Result<(), Error> {
        let store = self.store(app, host);
        let refuse = |code, message: &str, help: &str| {
            Err(Error::new(ErrorKind::Refused, code, message).with_help(help))
        };
        match self.cached(&store).payload.as_ref().map(Payload::digest) {
            None => refuse(codes::NO_POLICY, "no policy has been fetched yet", "fetch it first"),
            Some(current) if digest.len() >= 12 && current.starts_with(digest) => {
                store.set_consent(Some(&current))
            }
            Some(_) => refuse(
                codes::POLICY_CHANGED,
                "that is not the digest of the policy in force",
                "look at its status again, and give at least twelve digits",
            ),
        }
    }

    /// Takes the user's consent back, if there is any.
    pub fn revoke(&self, app: &App, host: &Host) -> Result<(), Error> {
        self.remote.revoke();
        self.store(app, host).set_consent(None)
    }

    fn store(&self, app: &App, host: &Host) -> Store {
        Store::new(host, app.name(), self.endpoint.url())
    }

    fn document(&self, text: &str) -> Document {
        Document::from_text(self.endpoint.label(), text)
    }

    fn cached(&self, store: &Store) -> Cached {
        let unsaved = self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).clone();
        unsaved.unwrap_or_else(|| Cached { payload: store.payload(), attempt: store.attempt() })
    }

    /// Fetches into `cached`. Gives how that went, and whether the outcome could be stored.
    fn update(
        &self,
        app: &App,
        host: &Host,
        store: &Store,
        cached: &mut Cached,
    ) -> (Result<Fetched, Error>, Result<(), Error>) {
        let etag = cached.payload.as_ref().and_then(|payload| payload.etag.as_deref());
        let answer = self.endpoint.get(host, etag).and_then(|answer| {
            answer.iter().try_for_each(|payload| self.vet(app, host, &payload.text))?;
            Ok(answer)
        });
        let fetched = answer.map(|answer| match answer {
            None => Fetched::NotModified,
            Some(new) => match cached.payload.replace(new).zip(cached.payload.as_ref()) {
                Some((old, new)) if old.text == new.text => Fetched::Same,
                _ => Fetched::Changed,
            },
        });
        let at = host.clock().wall();
        let earlier = cached.attempt.as_ref().and_then(|attempt| attempt.confirmed);
        let attempt = cached.attempt.insert(Attempt {
            at,
            confirmed: if fetched.is_ok() { Some(at) } else { earlier },
            failure: fetched.as_ref().err().map(Error::to_string),
        });
        let mut unsaved = self.unsaved.lock().unwrap_or_else(PoisonError::into_inner);
        // Only news is written, or a failure here could undo another process's fetch.
        let is_news = unsaved.is_some() || matches!(fetched, Ok(Fetched::Changed | Fetched::Same));
        let news = cached.payload.as_ref().filter(|_| is_news);
        let saved = news.map_or(Ok(()), |payload| store.set_payload(payload));
        let saved = saved.and_then(|()| store.set_attempt(attempt));
        *unsaved = saved.is_err().then(|| cached.clone());
        (fetched, saved)
    }

    /// Refuses a payload of which the app would lose any part.
    fn vet(&self, app: &App, host: &Host, text: &str) -> Result<(), Error> {
        const TRIAL: &str = "fetched policy";
        if text.trim().is_empty() {
            return Err(Error::new(
                ErrorKind::Load,
                codes::EMPTY_POLICY,
                "the server's file is blank",
            )
            .with_help("to lift the policy, serve an empty map or a comment"));
        }
        let trial = Parsed(parse_layer(TRIAL, self.document(text), &*self.format));
        let app = app.clone().layer(TRIAL, trial);
        let loaded = app.load_source(app.sources().len() - 1, host, &[])?;
        let mut faults = loaded.layers.iter().flat_map(Layer::diagnostics);
        faults.find(|fault| fault.cost.is_some()).map_or(Ok(()), |fault| {
            let mut fault = fault.clone();
            (fault.severity, fault.cost) = (config_core::Severity::Error, None);
            Err(fault.into())
        })
    }

    /// How long until the next fetch, or `None` if there is never to be one.
    fn wait(&self, cached: &Cached, now: SystemTime) -> Option<Duration> {
        let interval = match (&cached.payload, &cached.attempt) {
            (Some(_), Some(Attempt { failure: None, .. })) => self.refresh?,
            (Some(_), Some(_)) => self.refresh?.min(RETRY),
            (Some(_), None) => return self.refresh.map(|_| Duration::ZERO),
            (None, Some(Attempt { failure: Some(_), .. })) if self.optional => {
                self.refresh.unwrap_or(RETRY).min(RETRY)
            }
            (None, _) => Duration::ZERO,
        };
        // A try that lies in the future means that the clock was set back.
        let since = cached.attempt.as_ref().and_then(|attempt| now.duration_since(attempt.at).ok());
        Some(since.map_or(Duration::ZERO, |since| interval.saturating_sub(since)))
    }

    fn without_payload(
        &self,
        failure: Option<&str>,
        context: &Context<'_>,
    ) -> Result<Layer, Error> {
        self.remote.change_account();
        let cause = failure.map(|failure| format!(": {failure}")).unwrap_or_default();
        let message = format!("no policy has been fetched from {}{cause}", self.endpoint.label());
        let help = self.offline.as_deref().unwrap_or("make the server reachable, and try again");
        if !self.optional {
            return Err(Error::new(ErrorKind::Load, codes::NO_POLICY, message).with_help(help));
        }
        let mut layer = Layer::absent(context.name().to_owned()).with_reason("never fetched");
        layer.report(Diagnostic::warning(codes::NO_POLICY, message).with_help(help));
        Ok(layer)
    }
}

impl Source for Fleet {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (app, host) = (context.app(), context.host());
        let store = self.store(app, host);
        store.watched().iter().for_each(|file| context.depend_on_file(file));
        let mut cached = self.cached(&store);
        let mut problems = Vec::new();
        let wait = |cached: &Cached| self.wait(cached, host.clock().wall());
        match (&self.offline, wait(&cached).is_some_and(|wait| wait.is_zero())) {
            (None, true) => {
                let unsaved = self.update(app, host, &store, &mut cached).1.err();
                problems.extend(unsaved.map(|error| {
                    let mut warning = error.diagnostic().clone();
                    warning.severity = config_core::Severity::Warning;
                    warning
                }));
            }
            (Some(help), true) => problems.push(
                Diagnostic::note(codes::POLICY_DUE, "the policy is due to be fetched again")
                    .with_help(help),
            ),
            (_, false) => {}
        }
        if let Some(wait) = wait(&cached).filter(|_| self.offline.is_none()) {
            context.refresh_after(if wait.is_zero() { RETRY } else { wait });
        }
        let failure = cached.attempt.as_ref().and_then(|attempt| attempt.failure.as_deref());
        let Some(payload) = &cached.payload else {
            return Ok(vec![self.without_payload(failure, context)?]);
        };
        problems.extend(failure.map(|failure| {
            let message = format!("the last good policy is used, since a fetch failed: {failure}");
            Diagnostic::warning(codes::POLICY_STALE, message)
        }));
        self.remote.receive_document(self.remote.epoch(), self.document(&payload.text))?;
        if store.consent().is_some_and(|given| given == payload.digest()) {
            self.remote.consent(&payload.text)
        } else {
            self.remote.revoke()
        }
        let mut layers = self.remote.load(context)?;
        for layer in &mut layers {
            let state = layer.detail::<RemoteState>();
            let held = state.map(|state| state.held_back.clone()).unwrap_or_default();
            problems.extend(held.into_iter().map(|key| {
                let written = layer.raw().and_then(|raw| raw.at(&key)).map(Value::origin);
                Diagnostic::warning(
                    codes::HELD_BACK,
                    "not in force until you consent to this policy",
                )
                .with_path(key)
                .at(written.unwrap_or_default())
            }));
            problems.drain(..).for_each(|problem| layer.report(problem));
        }
        Ok(layers)
    }
}

/// A layer that is ready, as a source.
struct Parsed(Layer);

impl Source for Parsed {
    fn load(&self, _: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.0.clone()])
    }
}

/// Leaves out the payload, which can hold secrets.
impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fetch_is_due_after_the_interval_and_sooner_after_a_failure() {
        let at = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
        let cached = |failure: Option<&str>| Cached {
            payload: Some(Payload { text: "{}".into(), etag: None }),
            attempt: Some(Attempt { at, confirmed: None, failure: failure.map(Into::into) }),
        };
        let manual = Fleet::new(Endpoint::new(""));
        let timed = manual.clone().refresh(Duration::from_secs(900));
        let wait = |fleet: &Fleet, cached: &Cached, now| {
            let now = SystemTime::UNIX_EPOCH + Duration::from_secs(now);
            fleet.wait(cached, now).map(|wait| wait.as_secs())
        };
        assert_eq!(wait(&timed, &cached(None), 1010), Some(890));
        assert_eq!(wait(&timed, &cached(None), 1900), Some(0));
        assert_eq!(wait(&timed, &cached(None), 999), Some(0));
        assert_eq!(wait(&timed, &cached(Some("down")), 1010), Some(50));
        assert_eq!(wait(&manual, &cached(None), 9000), None);
        assert_eq!(wait(&manual, &Cached::default(), 0), Some(0));
    }
}
