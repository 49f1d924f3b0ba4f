//! Settings that follow their files while a program runs.
//!
//! A [`Store`] holds the current [`Snapshot`](config_core::Snapshot) of an app, and a [`Watch`] keeps
//! it up to date. Half a file is not read, and a broken save leaves the last good settings in force.
//!
//! ```
//! use config_sources::{App, File, Host};
//! use config_watch::{Store, Watch};
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("acme.json");
//! std::fs::write(&file, r#"{"port": 80}"#)?;
//!
//! let app = App::new("acme").layer("user", File::new(&file));
//! let store = Store::open(app, Host::rooted(folder.path()))?;
//! let _watcher = Watch::new().start(&store)?;
//! let mut port = store.follow::<u16>("port")?;
//!
//! std::fs::write(&file, r#"{"port": 8080}"#)?;
//! assert_eq!(port.recv().unwrap()?, 8080);
//! assert_eq!(store.get::<u16>("port")?, 8080);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A reload only makes new values available. Each consumer decides when it uses them:
//!
//! | To | Use |
//! | --- | --- |
//! | have the whole struct | [`Live`] |
//! | read on demand | [`Store::get`], [`Store::snapshot`] |
//! | rebuild after every change | [`Store::rebuild`], [`Store::subscribe`] |
//! | hear only when some keys differ | [`Store::follow`], [`Store::subscribe_to`] |
//! | redraw | [`Store::epoch`] |
//! | keep a value from the start, and ask later whether it is stale | [`Store::capture`] |
//!
//! This crate knows nothing of policy tiers or helpers: a source says which paths and deadlines it
//! [depends on](config_sources::source::Dependencies). It needs no async runtime, and works with any.

pub mod codes;
mod consumer;
mod driver;
mod event;
mod files;
mod live;
mod machine;
mod reload;
mod sensor;
mod state;
mod store;
mod subscription;
mod trail;
mod watch;
mod write;

pub use consumer::{Captured, Rebuilt};
pub use event::{Arrival, Event, EventKind, TakesEffect};
pub use live::Live;
pub use machine::Timing;
pub use store::{Store, StoreBuilder};
pub use subscription::{Listener, MAX_QUEUED, Subscription};
pub use watch::{Decision, Watch, Watcher};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
