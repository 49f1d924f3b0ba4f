//! What a key holds: read when asked, or kept current by a thread that follows etcd's watch stream.

use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use config_core::{Error, Value, map};
use config_sources::source::Trigger;
use config_sources::{Backend, Context};

use super::super::net::failure;
use super::gateway::{Gateway, bytes, encode, is_true, number};
use crate::codes;

/// The pause before a new watch. It doubles while they fail.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// A key and its signature, as they were at one revision of the cluster.
#[derive(Clone, Default)]
pub(super) struct Seen {
    revision: i64,
    /// The revision of the key's last change, or 0 if it does not exist.
    pub(super) modified: i64,
    pub(super) document: Option<Arc<[u8]>>,
    pub(super) signature: Option<Arc<[u8]>>,
}

pub(super) struct Feed {
    gateway: Gateway,
    trigger: Trigger,
    state: Mutex<State>,
    closed: Condvar,
}

#[derive(Default)]
struct State {
    seen: Option<Seen>,
    /// Why etcd cannot be read, since it last could.
    failure: Option<Error>,
    /// Until then a load does not wait for etcd again, having just done so in vain.
    rest: Option<Instant>,
    /// Whether something has changed since the last load.
    has_news: bool,
    is_following: bool,
    is_closed: bool,
}

/// How a watch ended.
#[derive(PartialEq)]
enum End {
    /// The next can go on from the last revision.
    Broken,
    /// Changes may have been missed, so the key must be read.
    Lost,
}

impl Feed {
    pub(super) fn new(gateway: Gateway) -> Arc<Self> {
        let (trigger, state, closed) = Default::default();
        Arc::new(Self { gateway, trigger, state, closed })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn close(&self) {
        self.state().is_closed = true;
        self.closed.notify_all();
        self.gateway.close();
    }

    /// What was last seen, and why that may be out of date. A live store is told of each change from
    /// now on, and its later loads do not ask etcd. With `recheck`, those that no change caused do.
    pub(super) fn current(
        self: &Arc<Self>,
        context: &Context<'_>,
        recheck: bool,
    ) -> (Option<Seen>, Option<Error>) {
        let state = self.state();
        let is_current = state.is_following
            && context.is_followed()
            && (!recheck || state.has_news || state.failure.is_some());
        let began = Instant::now();
        let asks = !is_current && state.rest.is_none_or(|rest| rest <= began);
        drop(state);
        if asks && let Err(error) = self.look() {
            self.state().rest = Some(Instant::now() + 3 * began.elapsed());
            self.fail(error);
        }
        context.refresh_on(&self.trigger);
        let mut state = self.state();
        if context.is_followed() && !state.is_following {
            let (feed, thread) = (self.clone(), std::thread::Builder::new());
            match thread.name("etcd watch".into()).spawn(move || feed.follow()) {
                Ok(_) => state.is_following = true,
                Err(_) => context.refresh_after(LONGEST_PAUSE),
            }
        }
        state.has_news = false;
        (state.seen.clone(), state.failure.clone())
    }

    /// Notes what etcd has said, and tells the stores if that changes anything for them.
    fn learn(&self, change: impl FnOnce(&mut Seen)) -> Seen {
        let mut state = self.state();
        let mut seen = state.seen.clone().unwrap_or_default();
        change(&mut seen);
        let is_same = |old: Seen| old.document == seen.document && old.signature == seen.signature;
        let was_known = state.seen.replace(seen.clone()).is_some_and(is_same);
        state.rest = None;
        if state.failure.take().is_some() || !was_known {
            self.announce(state);
        }
        seen
    }

    /// An outage is news once, whatever each endpoint says during it.
    fn fail(&self, error: Error) {
        let mut state = self.state();
        let cause = |error: &Error| (error.kind(), error.code() == codes::ETCD_REFUSED);
        if state.failure.as_ref().map(cause) != Some(cause(&error)) {
            state.failure = Some(error);
            self.announce(state);
        }
    }

    fn announce(&self, mut state: MutexGuard<'_, State>) {
        state.has_news = true;
        drop(state);
        self.trigger.fire();
    }

    fn revision(&self) -> i64 {
        self.state().seen.as_ref().map_or(0, |seen| seen.revision)
    }

    /// The key or, with a signature, the range from the one to the other.
    fn keys(&self) -> Value {
        let cluster = &self.gateway.cluster;
        let end = if cluster.is_signed { cluster.signature_key() + "\0" } else { String::new() };
        map! { "key" => encode(&cluster.key), "range_end" => encode(end) }
    }

    /// Puts one of etcd's key-value pairs into `seen`, if it is one of ours.
    fn apply(&self, seen: &mut Seen, pair: &Value, exists: bool) {
        let (cluster, key) = (&self.gateway.cluster, bytes(pair, "key"));
        let value = exists.then(|| bytes(pair, "value").into());
        if key == cluster.key.as_bytes() {
            seen.document = value;
            seen.modified = if exists { number(pair, "mod_revision") } else { 0 };
        } else if key == cluster.signature_key().as_bytes() {
            seen.signature = value;
        }
    }

    /// Reads the key now. etcd's answer is never older than a write that was done before.
    pub(super) fn look(&self) -> Result<Seen, Error> {
        let before = self.revision();
        let answer = self.gateway.call("kv/range", &self.keys(), &mut false)?.message;
        let mut new = Seen { revision: number(&answer, "header.revision"), ..Seen::default() };
        for pair in answer.get("kvs").map(Value::items).unwrap_or_default() {
            self.apply(&mut new, pair, true);
        }
        // The watch may have overtaken the answer. But if this is older than what was known before
        // the question, the cluster has been restored from a backup.
        Ok(self.learn(|seen| {
            if new.revision >= seen.revision || new.revision < before {
                *seen = new;
            }
        }))
    }

    /// Watches until the feed is closed.
    fn follow(&self) {
        let (mut must_read, mut pause) = (self.state().failure.is_some(), FIRST_PAUSE);
        loop {
            let began = Instant::now();
            let end = if must_read { self.look().and_then(|_| self.watch()) } else { self.watch() };
            must_read = !matches!(end, Ok(End::Broken));
            match end {
                Ok(_) if began.elapsed() > 10 * FIRST_PAUSE => pause = FIRST_PAUSE,
                Ok(_) => {}
                Err(error) => self.fail(error),
            }
            // Machines that lost their server together do not come back together.
            let wait = pause.mul_f64(1.0 - fastrand::f64() / 2.0);
            let woken =
                self.closed.wait_timeout_while(self.state(), wait, |state| !state.is_closed);
            if woken.unwrap_or_else(PoisonError::into_inner).0.is_closed {
                return;
            }
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// Follows one watch to its end. It is an error if none can be started.
    fn watch(&self) -> Result<End, Error> {
        // From the revision itself, not the next: if that one deleted the key and was compacted, etcd
        // would neither send it nor say that it is gone.
        let (mut request, start) = (self.keys(), self.revision());
        request.set(&["start_revision".into()], start.to_string().into());
        let mut stream =
            self.gateway.call("watch", &map! { "create_request" => request }, &mut false)?;
        if number(&stream.message, "header.revision") < start {
            return Ok(End::Lost);
        }
        self.learn(|_| {});
        loop {
            let message = match stream.next() {
                Ok(Some(message)) if !is_true(&message, "canceled") => message,
                // The history was compacted or, after a long silence, the member may be gone.
                Ok(Some(_)) | Err(ureq::Error::Timeout(_)) => return Ok(End::Lost),
                Ok(None) | Err(_) => {
                    self.gateway.move_on();
                    return Ok(End::Broken);
                }
            };
            self.learn(|seen| {
                let known = seen.revision;
                for event in message.get("events").map(Value::items).unwrap_or_default() {
                    let revision = number(event, "kv.mod_revision");
                    if let Some(pair) = event.get("kv").filter(|_| revision > known) {
                        let is_deleted =
                            event.get("type").and_then(Value::as_str) == Some("DELETE");
                        self.apply(seen, pair, !is_deleted);
                        seen.revision = revision;
                    }
                }
            });
        }
    }
}

impl Backend for Feed {
    fn address(&self) -> Option<String> {
        Some(self.gateway.cluster.address())
    }

    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.look()?.document.map(|bytes| bytes.to_vec()))
    }

    fn swap(&self, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error> {
        self.gateway.cluster.require_agreement_to("edits", &self.gateway.host)?;
        let known = self.state().seen.clone().filter(|seen| seen.document.as_deref() == expected);
        let old = known.map_or_else(|| self.look(), Ok)?;
        if old.document.as_deref() != expected {
            return Ok(false);
        }
        let key = encode(&self.gateway.cluster.key);
        let unchanged = map! { "key" => &key, "target" => "MOD", "result" => "EQUAL", "mod_revision" => old.modified.to_string() };
        let write = match new {
            Some(new) => map! { "request_put" => map! { "key" => &key, "value" => encode(new) } },
            None => map! { "request_delete_range" => map! { "key" => &key } },
        };
        let request = map! { "compare" => Value::from_iter([unchanged]), "success" => Value::from_iter([write]) };
        let (began, mut is_doubtful) = (Instant::now(), false);
        let answer = self.gateway.call("kv/txn", &request, &mut is_doubtful).map(|it| it.message);
        match answer {
            Ok(answer) if is_true(&answer, "succeeded") => {
                let revision = number(&answer, "header.revision");
                self.learn(|seen| {
                    if revision > seen.revision {
                        (seen.revision, seen.document) = (revision, new.map(Into::into));
                        seen.modified = if new.is_some() { revision } else { 0 };
                    }
                });
                Ok(true)
            }
            // Made again, an edit such as the removal of a list's first item could count twice.
            _ if is_doubtful => match self.look() {
                Ok(now) if now.document.as_deref() == new => Ok(true),
                _ => {
                    let message =
                        "etcd failed during the edit, which may or may not have been saved";
                    Err(failure(
                        codes::EDIT_UNCONFIRMED,
                        message,
                        "look at the value, then try again",
                    ))
                }
            },
            Ok(_) => {
                // Editors who met do not try again at the same moment.
                let longest = (8 * began.elapsed()).min(Duration::from_secs(1));
                std::thread::sleep(longest.mul_f64(fastrand::f64()));
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }
}

/// Leaves out the document, which can hold secrets.
impl fmt::Debug for Feed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.gateway.cluster.label())
    }
}
