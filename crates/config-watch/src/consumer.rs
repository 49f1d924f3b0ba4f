//! The ways to hear of a change.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use arc_swap::ArcSwap;
use config_core::{Error, KeyPath, Snapshot, ToKey, Value};
use serde::de::DeserializeOwned;

use crate::event::Event;
use crate::store::Store;
use crate::subscription::{Listener, Signal, Subscription, Topic};

impl Store {
    /// Every event from now on, refusals included.
    pub fn subscribe(&self) -> Subscription<Event> {
        Subscription::new(self.queue(Topic::Events).0, |signal| {
            event(signal).map(Arc::unwrap_or_clone)
        })
    }

    /// The new epoch each time that it rises, for a cache that needs no more than that. After
    /// [`invalidate`](Self::invalidate) it is heard before anything is loaded.
    pub fn invalidations(&self) -> Subscription<u64> {
        Subscription::new(self.queue(Topic::Invalidations).0, |signal| match signal {
            Signal::Invalidated(epoch) => Some(epoch),
            Signal::Event(_) => None,
        })
    }

    /// The settings, each time that anything under one of `keys` differs from what this subscriber
    /// last heard.
    pub fn subscribe_to(
        &self,
        keys: impl IntoIterator<Item = impl ToKey>,
    ) -> Result<Subscription<Snapshot>, Error> {
        let keys = keys.into_iter().map(|key| Ok(key.to_key()?.into_owned()));
        Ok(self.slice(keys.collect::<Result<_, Error>>()?, |snapshot| snapshot))
    }

    /// The value of `key`, each time that it differs. An item is an error if the value no longer fits
    /// `T`, or is gone and `T` is no `Option`.
    pub fn follow<T: DeserializeOwned>(
        &self,
        key: impl ToKey,
    ) -> Result<Subscription<Result<T, Error>>, Error> {
        let key = key.to_key()?.into_owned();
        Ok(self.slice(vec![key.clone()], move |snapshot| snapshot.get(&key)))
    }

    pub(crate) fn slice<T>(
        &self,
        keys: Vec<KeyPath>,
        item: impl Fn(Snapshot) -> T + Send + 'static,
    ) -> Subscription<T> {
        let (queue, now) = self.queue(Topic::Changes);
        let values = move |snapshot: &Snapshot| -> Vec<_> {
            keys.iter().map(|key| value(snapshot, key).cloned()).collect()
        };
        let mut heard = values(&now);
        Subscription::new(queue, move |signal| {
            let snapshot = event(signal)?.after.clone();
            let before = std::mem::replace(&mut heard, values(&snapshot));
            (before != heard).then(|| item(snapshot))
        })
    }

    /// Builds something from the settings now and, on a thread of its own, again after each change.
    /// If `build` later fails or panics, the last thing that it built stays.
    pub fn rebuild<T: Send + Sync + 'static, E: From<Error>>(
        &self,
        mut build: impl FnMut(&Snapshot) -> Result<T, E> + Send + 'static,
    ) -> Result<Rebuilt<T>, E> {
        let (queue, now) = self.queue(Topic::Changes);
        let current = Arc::new(ArcSwap::from_pointee(build(&now)?));
        let (slot, mut heard) = (current.clone(), None);
        let snapshots = Subscription::new(queue, move |signal| {
            let event = event(signal)?;
            (heard.replace(event.epoch) != Some(event.epoch)).then(|| event.after.clone())
        });
        let listener = snapshots.listen(move |snapshot| {
            if let Ok(built) = build(&snapshot) {
                slot.store(Arc::new(built));
            }
        })?;
        Ok(Rebuilt { current, _listener: listener })
    }

    /// The value of `key` now, which stays as it is and can tell when it has gone stale.
    pub fn capture<T: DeserializeOwned>(&self, key: impl ToKey) -> Result<Captured<T>, Error> {
        let (key, snapshot) = (key.to_key()?.into_owned(), self.snapshot());
        let (typed, raw) = (snapshot.get(&key)?, value(&snapshot, &key).cloned());
        Ok(Captured { typed, raw, key, store: self.clone() })
    }
}

fn event(signal: Signal) -> Option<Arc<Event>> {
    if let Signal::Event(event) = signal { Some(event) } else { None }
}

fn value<'a>(snapshot: &'a Snapshot, key: &KeyPath) -> Option<&'a Value> {
    snapshot.obeyed().at(key).or_else(|| snapshot.obeyed().at(&snapshot.rules().canonical(key)))
}

/// Something that is [built again](Store::rebuild) after each change, until this is dropped.
pub struct Rebuilt<T> {
    current: Arc<ArcSwap<T>>,
    _listener: Listener,
}

impl<T> Rebuilt<T> {
    /// The latest one, without a lock. Work that holds it is not affected by a later change.
    pub fn get(&self) -> Arc<T> {
        self.current.load_full()
    }
}

/// A value as it was when it was [captured](Store::capture).
pub struct Captured<T> {
    typed: T,
    raw: Option<Value>,
    key: KeyPath,
    store: Store,
}

impl<T> Captured<T> {
    /// Whether the key now has another value.
    pub fn is_stale(&self) -> bool {
        value(&self.store.snapshot(), &self.key) != self.raw.as_ref()
    }
}

impl<T> Deref for Captured<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.typed
    }
}

/// Leaves out the value, which can be a secret.
impl<T> fmt::Debug for Captured<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Captured").field("key", &self.key).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Rebuilt<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rebuilt").finish_non_exhaustive()
    }
}
