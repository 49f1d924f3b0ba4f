//! How a store is watched.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use config_core::{Cost, Diagnostic, Error, Layer};

use crate::codes;
use crate::driver::Driver;
use crate::event::Event;
use crate::machine::{LONGEST_WAIT, Timing};
use crate::sensor::Inbox;
use crate::store::Store;
use crate::subscription::spawn;

/// How to keep a [`Store`] up to date: with its files, its backends, and the sources that ask to be
/// loaded again after a time.
#[derive(Clone, Default)]
#[must_use]
pub struct Watch {
    pub(crate) timing: Timing,
    pub(crate) poll: Option<Duration>,
    pub(crate) ignored: Vec<String>,
    policies: Vec<String>,
    vetoes: Vec<Arc<Veto>>,
}

type Veto = dyn Fn(&Event) -> Decision + Send + Sync;

/// The answer of a [veto](Watch::veto).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// The change may be adopted.
    Adopt,
    /// It may not, for this reason, which is shown as it is.
    Block(String),
    /// The veto could not decide, for this reason. The change is adopted, with a warning.
    Undecided(String),
}

impl Watch {
    /// Follows the system's file events, with the default timing and no veto.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the timing.
    pub fn timing(mut self, timing: Timing) -> Self {
        self.timing = timing.bounded();
        self
    }

    /// Reads the files this often instead of waiting for events, for a file system that gives none,
    /// such as NFS. Where watches cannot be set, a watcher polls twice a second by itself.
    pub fn poll(mut self, interval: Duration) -> Self {
        self.poll = Some(interval.clamp(Duration::from_millis(1), LONGEST_WAIT));
        self
    }

    /// Does not watch the files of `layer`.
    pub fn ignore(mut self, layer: impl Into<String>) -> Self {
        self.ignored.push(layer.into());
        self
    }

    /// Asks `veto` about each outside change to a file that loads, with the event that adopting it
    /// would give. Meanwhile the store still serves [`Event::before`], and other changes wait.
    ///
    /// A blocked change stays out until that file changes again; the file is left as it is. A veto
    /// that panics blocks. It is asked about [policy](Self::policy) too, but cannot block it.
    pub fn veto(mut self, veto: impl Fn(&Event) -> Decision + Send + Sync + 'static) -> Self {
        self.vetoes.push(Arc::new(veto));
        self
    }

    /// Declares that `layer` is policy, which no veto can block. A layer that is made of tiers always is.
    pub fn policy(mut self, layer: impl Into<String>) -> Self {
        self.policies.push(layer.into());
        self
    }

    /// Starts watching, on a thread of its own. No change since the store read a file is missed. It
    /// fails if a layer that is [ignored](Self::ignore) or is [policy](Self::policy) is not one of the
    /// app's, or if no thread can be started.
    pub fn start(self, store: &Store) -> Result<Watcher, Error> {
        let state = store.state();
        for layer in self.ignored.iter().chain(&self.policies) {
            state.position(layer)?;
        }
        let inbox = Arc::new(Inbox::default());
        let driver = Driver::new(self, store.clone(), inbox.clone());
        Ok(Watcher { inbox, thread: Some(spawn("settings watcher", move || driver.run())?) })
    }

    /// Asks every veto. A remark that costs the file blocks the change.
    pub(crate) fn remarks(&self, event: &Event) -> Vec<Diagnostic> {
        let ask = |veto: &Arc<Veto>| {
            let decision = catch_unwind(AssertUnwindSafe(|| veto(event)));
            let mut remark = match decision.unwrap_or(Decision::Block("a veto panicked".to_owned()))
            {
                Decision::Adopt => return None,
                Decision::Undecided(reason) => Diagnostic::warning(codes::VETO_UNDECIDED, reason)
                    .with_help("the change was not blocked; repair the check that failed"),
                Decision::Block(reason) if self.is_policy(event) => Diagnostic::note(
                    codes::VETO_OVERRULED,
                    format!("{reason}; but policy cannot be blocked"),
                ),
                Decision::Block(reason) => Diagnostic::warning(codes::VETOED, reason)
                    .with_help(
                        "the file stays as it was saved, and is judged again when it next changes",
                    )
                    .with_cost(Cost::File),
            };
            remark.layer.clone_from(&event.layer);
            Some(remark.in_file(event.file.clone()?))
        };
        self.vetoes.iter().filter_map(ask).collect()
    }

    fn is_policy(&self, event: &Event) -> bool {
        let is_named = |name: &str| event.layer.as_deref() == Some(name);
        let is_tier = |layer: &Layer| layer.tier().is_some() && is_named(layer.name());
        self.policies.iter().any(|name| is_named(name))
            || event.before.sources().chain(event.after.sources()).any(is_tier)
    }
}

/// A [`Watch`] at work. Dropping it stops the watching, after any reload in progress.
#[must_use = "the watching stops when this is dropped"]
pub struct Watcher {
    pub(crate) inbox: Arc<Inbox>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.inbox.stop();
        let other = self.thread.take().filter(|t| t.thread().id() != thread::current().id());
        // A panic there has been reported, and a second one here would abort.
        let _ = other.map(JoinHandle::join);
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch")
            .field("timing", &self.timing)
            .field("poll", &self.poll)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}
