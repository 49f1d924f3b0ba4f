//! The caches and the epoch.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use config_sources::passes::Draft;
use config_sources::{
    App, Context, Diagnostic, Document, DropIns, Error, ErrorKind, File, Format, Inline, Json,
    Value,
};
use config_watch::{Store, TakesEffect, Watch};

use crate::rig::{PROJECT, Scratch, USER, summary};

type Gate = (Sender<()>, Receiver<()>);

/// JSON that notes each file that it parses, and can be made to wait once.
#[derive(Clone, Default)]
struct Observed {
    parsed: Arc<Mutex<Vec<String>>>,
    gate: Arc<Mutex<Option<Gate>>>,
}

impl Observed {
    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.parsed.lock().unwrap())
    }
}

impl std::fmt::Debug for Observed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Observed")
    }
}

impl Format for Observed {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        let name = document.file().unwrap().file_name().unwrap();
        self.parsed.lock().unwrap().push(name.to_string_lossy().into_owned());
        let gate = self.gate.lock().unwrap().take();
        if let Some((arrived, go_on)) = gate {
            arrived.send(()).unwrap();
            go_on.recv().unwrap();
        }
        Json::new().parse(document, notes)
    }
}

fn observed(files: &Scratch) -> (Store, Observed) {
    let format = Observed::default();
    let file = |name| File::new(files.path(name)).format(format.clone());
    let app =
        App::new("acme").layer("user", file(USER)).layer("site", DropIns::new(file("d/*.json")));
    (Store::open(app, files.host()).unwrap(), format)
}

#[test]
fn a_reload_parses_only_what_changed() {
    let files = Scratch::with(&[(USER, "{}"), ("d/a.json", "{}"), ("d/b.json", "{}")]);
    let (store, format) = observed(&files);
    assert_eq!(format.take(), ["user.json", "a.json", "b.json"]);
    let mut rig = files.watching(store, Watch::new());
    rig.files.save("d/b.json", r#"{"n": 1}"#);
    rig.hears("changed site n:>1");
    assert_eq!(format.take(), ["b.json"]);
}

#[test]
fn an_invalidation_is_signalled_at_once_and_loaded_by_the_next_read() {
    let files = Scratch::with(&[(USER, r#"{"n": 1}"#)]);
    let (store, format) = observed(&files);
    let (mut epochs, mut events) = (store.invalidations(), store.subscribe());
    files.write(USER, r#"{"n": 2}"#);
    assert_eq!(store.get::<u8>("n").unwrap(), 1);
    format.take();

    store.invalidate();
    assert_eq!((epochs.recv_timeout(Duration::ZERO), store.epoch()), (Some(1), 1));
    assert!(format.take().is_empty() && events.recv_timeout(Duration::ZERO).is_none());
    assert_eq!([(); 2].map(|()| store.get::<u8>("n").unwrap()), [2, 2]);
    assert_eq!(format.take(), ["user.json"]);
    assert_eq!(summary(&events.recv().unwrap()), "changed user n:1>2");
}

#[test]
fn a_slow_parse_never_brings_back_old_content() {
    let files = Scratch::with(&[(USER, r#"{"n": 1}"#)]);
    let (store, format) = observed(&files);
    let ((arrived, has_arrived), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel());
    *format.gate.lock().unwrap() = Some((arrived, may_go_on));
    let mut heard = store.follow::<u8>("n").unwrap();
    let read_after = |text| {
        files.write(USER, text);
        store.invalidate();
        let store = store.clone();
        thread::spawn(move || store.get::<u8>("n").unwrap())
    };
    let slow = read_after(r#"{"n": 2}"#);
    has_arrived.recv().unwrap();
    assert_eq!(read_after(r#"{"n": 3}"#).join().unwrap(), 3);
    go_on.send(()).unwrap();
    assert_eq!((slow.join().unwrap(), store.get::<u8>("n").unwrap()), (3, 3));
    assert_eq!(heard.recv().unwrap().unwrap(), 3);
    assert!(heard.recv_timeout(Duration::ZERO).is_none());
}

#[test]
fn a_host_replaces_its_base_and_its_flags_while_running() {
    let files = Scratch::with(&[(USER, r#"{"n": 1}"#)]);
    let app = App::new("acme")
        .layer("plugins", Inline::json("{}"))
        .layer("user", File::new(files.path(USER)))
        .layer("flag", Inline::json("{}"));
    let store = Store::builder(app, files.host()).uptake(|_| TakesEffect::Restart).open().unwrap();
    let mut events = store.subscribe();
    store.replace("plugins", Inline::json(r#"{"n": 0, "base": 1}"#)).unwrap();
    assert_eq!(summary(&events.recv().unwrap()), "changed plugins base:>1");
    store.replace("flag", Inline::json(r#"{"n": 2}"#)).unwrap();
    let event = events.recv().unwrap();
    assert_eq!(
        (&*summary(&event), event.changes[0].detail.uptake),
        ("changed flag n:1>2", TakesEffect::Restart)
    );

    assert_eq!(store.replace("flag", Inline::json("{")).unwrap_err().code(), "syntax");
    assert_eq!(store.replace("flags", Inline::json("{}")).unwrap_err().kind(), ErrorKind::Usage);
    files.write(USER, r#"{"m": 1}"#);
    store.refresh("user").unwrap();
    assert_eq!((&*summary(&events.recv().unwrap()), store.epoch()), ("changed user m:>1", 3));
}

#[test]
fn a_rejected_file_is_adopted_once_another_makes_it_right() {
    let files = Scratch::with(&[(USER, "{}"), (PROJECT, "{}")]);
    let app = files.app().final_pass(|draft: &mut Draft, _: &Context<'_>| {
        match (draft.value().get("tls"), draft.value().get("cert")) {
            (Some(_), None) => Err(Error::new(ErrorKind::Load, "no-cert", "tls needs cert")),
            _ => Ok(()),
        }
    });
    let store = Store::open(app, files.host()).unwrap();
    let mut rig = files.watching(store, Watch::new());
    rig.files.save(USER, r#"{"tls": 1}"#);
    rig.hears("rejected user no-cert");
    rig.files.save(PROJECT, r#"{"other": 1}"#);
    rig.hears("changed project other:>1");
    rig.files.save(PROJECT, r#"{"other": 1, "cert": 1}"#);
    rig.hears("changed project cert:>1");
    rig.hears("changed user tls:>1");
}

#[test]
fn debug_shows_no_value() {
    let files = Scratch::with(&[(USER, r#"{"word": "hunter2"}"#)]);
    let store = files.store();
    let (mut events, word) = (store.subscribe(), store.capture::<String>("word").unwrap());
    store.replace("project", Inline::json(r#"{"word": "hunter3"}"#)).unwrap();
    let shown = format!("{store:?} {word:?} {:?}", events.recv().unwrap());
    assert!(shown.contains("word") && !shown.contains("hunter"), "{shown}");
}
