//! How a source says that it has changed, where no file shows it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A source keeps one, names it with [`Context::refresh_on`](crate::Context::refresh_on), and
/// [fires](Self::fire) it from any thread. Whatever watches the app then loads that source again.
/// Clones are the same trigger.
#[derive(Clone, Debug, Default)]
pub struct Trigger(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    count: u64,
    listeners: Vec<Weak<dyn Fn() + Send + Sync>>,
}

impl Trigger {
    /// Says that a load would now give something else.
    pub fn fire(&self) {
        let mut state = self.state();
        state.count += 1;
        let listeners: Vec<_> = state.listeners.iter().filter_map(Weak::upgrade).collect();
        drop(state);
        for listener in listeners {
            listener();
        }
    }

    /// How often it has been fired. From now on, firing calls `listener`, for as long as that lives.
    pub fn listen(&self, listener: &Arc<dyn Fn() + Send + Sync>) -> u64 {
        let (mut state, new) = (self.state(), Arc::downgrade(listener));
        state.listeners.retain(|old| old.strong_count() > 0 && !old.ptr_eq(&new));
        state.listeners.push(new);
        state.count
    }

    pub(crate) fn count(&self) -> u64 {
        self.state().count
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Trigger {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Trigger {}
