//! Vetoes, and writes through the store.

use std::fs;
use std::sync::{Arc, Mutex};

use config_sources::{Backend, Edit, Error};
use config_watch::{Decision, Event, Store, Timing, Watch};

use crate::rig::{PROJECT, Rig, Scratch, USER};

/// Blocks whatever sets, changes or removes `danger`.
fn cautious() -> Watch {
    Watch::new().veto(|event: &Event| {
        match event.changes.iter().any(|c| c.path.to_string() == "danger") {
            true => Decision::Block("too dangerous".to_owned()),
            false => Decision::Adopt,
        }
    })
}

fn after_a_veto() -> Rig {
    let mut rig = Scratch::with(&[(USER, r#"{"n": 1}"#)]).watched(cautious());
    rig.files.save(USER, r#"{"n": 1, "danger": 1}"#);
    rig.hears("blocked user danger:>1 vetoed");
    rig
}

#[test]
fn a_vetoed_change_stays_vetoed_and_stays_on_the_disk() {
    let mut rig = after_a_veto();
    rig.files.save(PROJECT, r#"{"other": 1}"#);
    rig.hears("changed project other:>1");
    rig.store.invalidate();
    assert_eq!((rig.value("danger"), &*rig.files.read(USER)), (None, r#"{"n": 1, "danger": 1}"#));
    rig.files.save(USER, r#"{"n": 2}"#);
    rig.hears("changed user n:1>2");
}

#[test]
fn an_own_write_does_not_carry_a_vetoed_change_in() {
    let mut rig = after_a_veto();
    rig.store.edit("user", &[Edit::set("n", 2).unwrap()]).unwrap();
    rig.hears("changed user n:1>2");
    rig.store.invalidate();
    assert_eq!((rig.value("danger"), &*rig.files.read(USER)), (None, r#"{"n": 2, "danger": 1}"#));
    rig.hears_nothing();
}

#[test]
fn the_deletion_of_a_drop_in_can_be_vetoed_and_stays_so() {
    let mut rig = Scratch::with(&[("etc/acme.d/a.json", r#"{"danger": 0}"#)]).watched(cautious());
    fs::remove_file(rig.files.path("etc/acme.d/a.json")).unwrap();
    rig.hears("blocked site danger:0> vetoed");
    rig.files.save("etc/acme.d/b.json", r#"{"n": 1}"#);
    rig.hears("changed site n:>1");
}

#[test]
fn policy_cannot_be_vetoed() {
    let mut rig = Scratch::with(&[(PROJECT, "{}")]).watched(cautious().policy("project"));
    rig.files.save(PROJECT, r#"{"danger": 1}"#);
    rig.hears("changed project danger:>1 veto-overruled");
}

#[test]
fn a_veto_may_read_the_store_and_one_that_panics_blocks() {
    let files = Scratch::with(&[(USER, r#"{"n": 1}"#)]);
    let (store, seen) = (files.store(), Arc::new(Mutex::new(Vec::new())));
    let (inner, log) = (store.clone(), seen.clone());
    let mut rig = files.watching(
        store,
        Watch::new().veto(move |event| {
            log.lock().unwrap().push(inner.get::<i64>("n").unwrap());
            assert_ne!(event.after.get::<i64>("n").unwrap(), 2, "as this test intends");
            Decision::Undecided("no idea".to_owned())
        }),
    );
    rig.files.save(USER, r#"{"n": 2}"#);
    rig.hears("blocked user n:1>2 vetoed");
    rig.files.save(USER, r#"{"n": 3}"#);
    rig.hears("changed user n:1>3 veto-undecided");
    assert_eq!(*seen.lock().unwrap(), [1, 1]);
}

#[test]
fn an_own_write_is_in_force_at_once_with_no_veto_and_no_echo() {
    let mut rig = Scratch::new().watched(cautious());
    for value in 1..=2 {
        rig.store.edit("user", &[Edit::set("danger", value).unwrap()]).unwrap();
        assert_eq!(rig.value("danger"), Some(value));
    }
    rig.hears("changed user danger:>1");
    rig.hears("changed user danger:1>2");
    rig.hears_nothing();
    assert_eq!(
        rig.store.edit("site", &[Edit::set("n", 1).unwrap()]).unwrap_err().code(),
        "not-editable"
    );
}

#[test]
fn an_outside_edit_just_after_an_own_write_is_not_lost() {
    let mut rig = Scratch::with(&[(USER, r#"{"n": 1}"#)]).watched(Watch::new());
    rig.store.edit("user", &[Edit::set("n", 2).unwrap()]).unwrap();
    rig.files.save(USER, r#"{"n": 1}"#);
    rig.hears("changed user n:1>2");
    rig.hears("changed user n:2>1");
}

type Bell = Box<dyn Fn() + Send + Sync>;

/// A table's row, whose readers can be served by a replica that lags.
#[derive(Clone, Default)]
struct Row {
    bytes: Arc<Mutex<Option<Vec<u8>>>>,
    replica: Arc<Mutex<Option<Vec<u8>>>>,
    bell: Option<Arc<Mutex<Option<Bell>>>>,
}

impl Row {
    fn put(&self, text: Option<&str>) {
        *self.bytes.lock().unwrap() = text.map(Into::into);
        self.ring();
    }

    fn ring(&self) {
        self.bell.iter().for_each(|bell| bell.lock().unwrap().iter().for_each(|ring| ring()));
    }

    fn watched(&self) -> Rig {
        let (files, mut timing) = (Scratch::new(), Timing::default());
        timing.backend_delete_grace /= 10;
        timing.own_write = crate::rig::PATIENCE;
        self.put(Some(r#"{"n": 1}"#));
        let store = Store::builder(files.app(), files.host()).backend("user", self.clone());
        files.watching(store.open().unwrap(), Watch::new().timing(timing))
    }
}

impl std::fmt::Debug for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Row")
    }
}

impl Backend for Row {
    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.replica.lock().unwrap().clone().or(self.bytes.lock().unwrap().clone()))
    }

    fn swap(&self, expected: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error> {
        let mut bytes = self.bytes.lock().unwrap();
        Ok((bytes.as_deref() == expected).then(|| *bytes = new.map(Into::into)).is_some())
    }

    fn notify(&self, changed: Bell) -> bool {
        self.bell.as_ref().map(|bell| *bell.lock().unwrap() = Some(changed)).is_some()
    }
}

#[test]
fn a_layer_in_a_backend_is_read_written_and_followed_there() {
    for bell in [None, Some(Arc::default())] {
        let row = Row { bell, ..Row::default() };
        let mut rig = row.watched();
        rig.store.edit("user", &[Edit::set("n", 2).unwrap()]).unwrap();
        rig.hears("changed user n:1>2");
        assert_eq!(row.read().unwrap().unwrap(), br#"{"n": 2}"#);
        row.put(Some(r#"{"n": 3}"#));
        rig.hears("changed user n:2>3");
        row.put(None);
        rig.hears("changed user n:3>");
        assert!(!rig.files.path("home").exists());
    }
}

#[test]
fn a_backend_that_lags_does_not_take_an_own_write_back() {
    let row = Row { bell: Some(Arc::default()), ..Row::default() };
    let mut rig = row.watched();
    rig.store.edit("user", &[Edit::set("n", 2).unwrap()]).unwrap();
    rig.hears("changed user n:1>2");
    *row.replica.lock().unwrap() = Some(br#"{"n": 1}"#.into());
    row.ring();
    rig.hears_nothing();
    assert_eq!(rig.value("n"), Some(2));
}
