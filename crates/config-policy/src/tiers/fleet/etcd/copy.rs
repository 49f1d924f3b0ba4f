//! The last good copy of a layer in etcd, in memory and on the disk.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use config_core::Error;

use super::super::store::Store;

/// How long a live store's new copy waits to be written, so that no subscriber waits for the disk.
const DELAY: Duration = Duration::from_millis(250);

/// A key's bytes, or `None` if it does not exist.
pub(super) type Bytes = Option<Arc<[u8]>>;

pub(super) struct LastGood {
    store: Store,
    state: Mutex<State>,
    /// Held during a write, so that an older copy never lands on a newer.
    writing: Mutex<()>,
    writer: OnceLock<Sender<()>>,
}

#[derive(Default)]
struct State {
    copy: Option<Bytes>,
    is_pending: bool,
    failure: Option<Error>,
}

impl LastGood {
    pub(super) fn new(store: Store) -> Arc<Self> {
        Arc::new(Self {
            store,
            state: Mutex::default(),
            writing: Mutex::default(),
            writer: OnceLock::new(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self) -> Option<Bytes> {
        let known = self.state().copy.clone();
        known.or_else(|| Some(self.store.copy()?.map(Into::into)))
    }

    /// Keeps `copy`, and gives the failure of the last write. With `may_wait`, any but the first is
    /// written a moment later.
    pub(super) fn set(self: &Arc<Self>, copy: Bytes, may_wait: bool) -> Option<Error> {
        let mut state = self.state();
        let old = state.copy.replace(copy.clone());
        if old.as_ref() != Some(&copy) && !std::mem::replace(&mut state.is_pending, true) {
            drop(state);
            if !may_wait || old.is_none() || self.writer().send(()).is_err() {
                self.flush();
            }
            state = self.state();
        }
        state.failure.clone()
    }

    /// The thread that writes a moment after it is told to. If it cannot be started, sending fails.
    fn writer(self: &Arc<Self>) -> &Sender<()> {
        self.writer.get_or_init(|| {
            let ((sender, receiver), this) = (mpsc::channel(), Arc::downgrade(self));
            let _ = std::thread::Builder::new().name("etcd copy".into()).spawn(move || {
                for () in receiver {
                    std::thread::sleep(DELAY);
                    if let Some(this) = this.upgrade() {
                        this.flush();
                    }
                }
            });
            sender
        })
    }

    /// Writes the copy now, if it waits for that.
    pub(super) fn flush(&self) {
        let _writing = self.writing.lock();
        let mut state = self.state();
        let is_pending = std::mem::take(&mut state.is_pending);
        let Some(copy) = state.copy.clone().filter(|_| is_pending) else { return };
        drop(state);
        let is_stored =
            self.store.copy().is_some_and(|stored| stored.as_deref() == copy.as_deref());
        let failure = if is_stored { None } else { self.store.set_copy(copy.as_deref()).err() };
        self.state().failure = failure;
    }
}
