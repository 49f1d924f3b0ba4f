//! The five kinds of consumer.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use config_sources::{App, Error, Host, Inline};
use config_watch::{MAX_QUEUED, Store};

use crate::rig::PATIENCE;

fn store(settings: &str) -> Store {
    Store::open(App::new("acme").layer("flag", Inline::json(settings)), Host::rooted("/nowhere"))
        .unwrap()
}

fn set(store: &Store, settings: &str) {
    store.replace("flag", Inline::json(settings)).unwrap();
}

#[test]
fn a_slice_is_heard_only_when_it_differs() {
    let store = store(r#"{"db": {"port": 1}, "a": 1}"#);
    let mut slice = store.subscribe_to(["db", "log"]).unwrap();
    let mut port = store.follow::<u16>("db.port").unwrap();
    set(&store, r#"{"db": {"port": 1}, "a": 2}"#);
    set(&store, r#"{"db": {"port": 1}, "log": 1}"#);
    set(&store, r#"{"db": {"port": 2}, "log": 1}"#);
    set(&store, r#"{"db": {"port": "x"}, "log": 1}"#);
    drop(store);
    assert_eq!(slice.recv().unwrap().get::<u8>("log").unwrap(), 1);
    assert_eq!(slice.count(), 2);
    assert_eq!(port.recv().unwrap().unwrap(), 2);
    assert!(port.recv().unwrap().is_err() && port.recv().is_none());
}

#[test]
fn a_capture_stays_and_knows_when_it_is_stale() {
    let store = store(r#"{"port": 1}"#);
    let port = store.capture::<u16>("port").unwrap();
    let after = |settings| {
        set(&store, settings);
        (*port, port.is_stale(), store.epoch())
    };
    assert_eq!(after(r#"{"port": 1}"#), (1, false, 0));
    assert_eq!(after(r#"{"port": 1, "a": 1}"#), (1, false, 1));
    assert_eq!(after(r#"{"port": 2}"#), (1, true, 2));
    assert_eq!(after(r#"{"port": 1}"#), (1, false, 3));
}

#[test]
fn what_is_rebuilt_keeps_its_last_good_form() {
    let (store, (tried, has_tried)) = (store(r#"{"n": 1}"#), mpsc::channel());
    let built = store.rebuild(move |settings| {
        tried.send(()).unwrap();
        Ok::<_, Error>(settings.get::<u32>("n")? * 10)
    });
    let built = built.unwrap();
    let held = built.get();
    [r#"{"n": "x"}"#, r#"{"n": "y"}"#].iter().for_each(|settings| set(&store, settings));
    (0..3).for_each(|_| has_tried.recv_timeout(PATIENCE).unwrap());
    assert_eq!(*built.get(), 10);
    set(&store, r#"{"n": 2}"#);
    let started = Instant::now();
    while *built.get() != 20 {
        assert!(started.elapsed() < PATIENCE);
        std::thread::yield_now();
    }
    assert_eq!(*held, 10);
}

#[test]
fn a_slow_or_panicking_subscriber_harms_no_other() {
    let store = store(r#"{"n": 0}"#);
    let ((_never, stuck), (heard, claims)) = (mpsc::channel::<()>(), mpsc::channel());
    let _slow = store.subscribe().listen(move |_| stuck.recv().unwrap_or(())).unwrap();
    let _panicking = store.follow::<usize>("n").unwrap().listen(move |n| {
        assert_ne!(*n.as_ref().unwrap(), 1, "as this test intends");
        heard.send(n.unwrap()).unwrap();
    });
    let mut deaf = store.follow::<usize>("n").unwrap();
    for n in 1..=MAX_QUEUED + 10 {
        set(&store, &format!(r#"{{"n": {n}}}"#));
        assert!(n == 1 || claims.recv_timeout(PATIENCE) == Ok(n));
    }
    let rest: Vec<_> = std::iter::from_fn(|| deaf.recv_timeout(Duration::ZERO)?.ok()).collect();
    assert_eq!((deaf.missed(), rest), (10, (11..=MAX_QUEUED + 10).collect()));
}

#[test]
fn a_task_is_woken_by_a_change_and_by_the_end() {
    struct Flag(AtomicBool);
    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    fn sendable<T: Send>(future: T) -> T {
        future
    }
    let (store, woken) = (store(r#"{"n": 1}"#), Arc::new(Flag(false.into())));
    let waker = Waker::from(woken.clone());
    let mut values = store.follow::<u8>("n").unwrap();
    let mut task = pin!(sendable(async { [values.recv_async().await, values.recv_async().await] }));
    let mut poll = || {
        (
            woken.0.swap(false, Ordering::Relaxed),
            task.as_mut().poll(&mut Context::from_waker(&waker)),
        )
    };
    assert!(matches!(poll(), (false, Poll::Pending)));
    set(&store, r#"{"n": 2}"#);
    assert!(matches!(poll(), (true, Poll::Pending)));
    drop(store);
    assert!(matches!(poll(), (true, Poll::Ready([Some(Ok(2)), None]))));
}

#[test]
fn a_source_that_panics_leaves_the_settings_as_they_were() {
    struct Panics;
    impl config_sources::Source for Panics {
        fn load(
            &self,
            _: &config_sources::Context<'_>,
        ) -> Result<Vec<config_sources::Layer>, Error> {
            panic!("as this test intends")
        }
    }
    let store = store(r#"{"n": 1}"#);
    let layer = store.snapshot().sources().next().unwrap().name().to_owned();
    assert_eq!(store.replace(&layer, Panics).unwrap_err().code(), "panicked");
    assert_eq!(store.get::<u8>("n").unwrap(), 1);
}
