//! Each subscriber's own queue, so that none can hold up the store or another.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use config_core::{Error, ErrorKind};

use crate::event::Event;
use crate::{codes, lock};

/// The most events that wait for one subscriber. Past that the oldest goes, so a subscriber that
/// falls behind uses no more memory and still hears the latest.
pub const MAX_QUEUED: usize = 64;

#[derive(Clone)]
pub(crate) enum Signal {
    Event(Arc<Event>),
    /// The epoch rose to this.
    Invalidated(u64),
}

/// What a queue is for. Filtering is left to the subscriber's own thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Events,
    /// Only the events that were adopted, so that refusals cannot crowd out the last of them.
    Changes,
    Invalidations,
}

pub(crate) struct Queue {
    pub(crate) topic: Topic,
    inner: Mutex<Waiting>,
    ready: Condvar,
}

#[derive(Default)]
struct Waiting {
    signals: VecDeque<Signal>,
    missed: u64,
    closed: bool,
    waker: Option<Waker>,
}

impl Queue {
    pub(crate) fn new(topic: Topic) -> Arc<Self> {
        Arc::new(Self { topic, inner: Mutex::default(), ready: Condvar::new() })
    }

    /// Queues a signal. Call [`wake`](Self::wake) after it, with no lock held.
    pub(crate) fn push(&self, signal: Signal) {
        let mut waiting = lock(&self.inner);
        if waiting.closed {
            return;
        }
        if waiting.signals.len() == MAX_QUEUED {
            waiting.signals.pop_front();
            waiting.missed += 1;
        }
        waiting.signals.push_back(signal);
    }

    pub(crate) fn wake(&self) {
        let waker = lock(&self.inner).waker.take();
        self.ready.notify_all();
        // A waker is the subscriber's code too.
        let _ = catch_unwind(AssertUnwindSafe(|| waker.map(Waker::wake)));
    }

    pub(crate) fn close(&self) {
        lock(&self.inner).closed = true;
        self.wake();
    }

    fn pop(&self, wait: Duration) -> Option<Signal> {
        let idle = |waiting: &mut Waiting| waiting.signals.is_empty() && !waiting.closed;
        let woken = self.ready.wait_timeout_while(lock(&self.inner), wait, idle);
        woken.unwrap_or_else(PoisonError::into_inner).0.signals.pop_front()
    }

    fn poll(&self, context: &Context<'_>) -> Poll<Option<Signal>> {
        let mut waiting = lock(&self.inner);
        if waiting.signals.is_empty() && !waiting.closed {
            waiting.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(waiting.signals.pop_front())
    }
}

/// News from a [`Store`](crate::Store), in order, for a thread or a task. It ends once every clone of
/// the store is gone, and dropping it unsubscribes.
pub struct Subscription<T> {
    queue: Arc<Queue>,
    select: Box<dyn FnMut(Signal) -> Option<T> + Send>,
}

impl<T> Subscription<T> {
    pub(crate) fn new(
        queue: Arc<Queue>,
        select: impl FnMut(Signal) -> Option<T> + Send + 'static,
    ) -> Self {
        Self { queue, select: Box::new(select) }
    }

    /// Waits for the next item.
    pub fn recv(&mut self) -> Option<T> {
        self.recv_timeout(Duration::MAX)
    }

    /// Waits for the next item, for at most `timeout`, which may be zero.
    pub fn recv_timeout(&mut self, timeout: Duration) -> Option<T> {
        let started = Instant::now();
        loop {
            let signal = self.queue.pop(timeout.saturating_sub(started.elapsed()))?;
            if let Some(item) = (self.select)(signal) {
                return Some(item);
            }
        }
    }

    /// Waits for the next item without blocking the thread, on any runtime. Cancelling it loses
    /// nothing.
    pub async fn recv_async(&mut self) -> Option<T> {
        loop {
            let signal = std::future::poll_fn(|context| self.queue.poll(context)).await?;
            if let Some(item) = (self.select)(signal) {
                return Some(item);
            }
        }
    }

    /// How many events went unheard because more than [`MAX_QUEUED`] were waiting.
    pub fn missed(&self) -> u64 {
        lock(&self.queue.inner).missed
    }

    /// Calls `listener` with each item, on a thread of its own. After a panic it is called again with
    /// the next. It fails only if no thread can be started.
    pub fn listen(mut self, mut listener: impl FnMut(T) + Send + 'static) -> Result<Listener, Error>
    where
        T: 'static,
    {
        let queue = self.queue.clone();
        spawn("settings listener", move || {
            let mut hear = || self.by_ref().for_each(&mut listener);
            while catch_unwind(AssertUnwindSafe(&mut hear)).is_err() {}
        })?;
        Ok(Listener(queue))
    }
}

/// Each step [waits](Subscription::recv).
impl<T> Iterator for Subscription<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.recv()
    }
}

/// A callback at work. Dropping this stops it, once a call in progress is over.
#[must_use = "the listener stops when this is dropped"]
pub struct Listener(Arc<Queue>);

impl Drop for Listener {
    fn drop(&mut self) {
        *lock(&self.0.inner) = Waiting { closed: true, ..Waiting::default() };
        self.0.wake();
    }
}

pub(crate) fn spawn(
    name: &str,
    work: impl FnOnce() + Send + 'static,
) -> Result<thread::JoinHandle<()>, Error> {
    thread::Builder::new().name(name.to_owned()).spawn(work).map_err(|error| {
        Error::new(ErrorKind::Io, codes::NO_THREAD, format!("a thread cannot be started: {error}"))
            .with_help("raise the limit on threads, or end some programs")
    })
}

impl<T> fmt::Debug for Subscription<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").field("missed", &self.missed()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listener").finish_non_exhaustive()
    }
}
