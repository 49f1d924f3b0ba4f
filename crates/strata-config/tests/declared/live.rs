//! The struct, kept up to date.

use std::fs;
use std::time::Duration;

use strata_config::watch::{EventKind, Live, Watch};
use strata_config::{App, Edit, File, Host};

use crate::loading::{self, Settings};

const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn a_save_that_does_not_fit_is_rejected_and_other_layers_still_arrive() {
    let rows = [
        (loading::app(), "port = 'abc'"),
        (loading::app(), "pool.min = 50"),
        (loading::app().tolerant(), "pool.min = 50"),
        (App::new("a"), "port = 'abc'\npool = {}"),
    ];
    for (app, bad) in rows {
        let scratch = tempfile::tempdir().unwrap();
        let (user, policy) = (scratch.path().join("user.toml"), scratch.path().join("policy.toml"));
        fs::write(&user, "port = 2000\npool = {}").unwrap();
        let app = app.layer("user", File::new(&user)).layer("policy", File::new(&policy));
        let live =
            Live::<Settings>::start_on(app, Host::rooted(scratch.path()), Watch::new()).unwrap();
        let (mut events, mut changes) = (live.store().subscribe(), live.changes());

        fs::write(&user, bad).unwrap();
        let event = events.recv_timeout(PATIENCE).unwrap();
        assert_eq!((event.kind, event.file), (EventKind::Rejected, Some(user)), "{bad}");
        fs::write(&policy, "pool.max = 20").unwrap();
        let settings = changes.recv_timeout(PATIENCE).unwrap();
        assert_eq!(
            (settings.port, settings.pool.max, live.get().pool.max),
            (2000, 20, 20),
            "{bad}"
        );
    }
}

#[test]
fn an_edit_is_in_force_when_it_returns() {
    let scratch = tempfile::tempdir().unwrap();
    let app = loading::app().layer("user", File::new("~/a.toml"));
    let live = Live::<Settings>::start_on(app, Host::rooted(scratch.path()), Watch::new()).unwrap();
    let held = live.get();
    assert!(live.store().edit("user", &[Edit::set("port", "abc").unwrap()]).is_err());
    live.store().edit("user", &[Edit::set("port", 2000).unwrap()]).unwrap();
    assert_eq!((held.port, live.get().port), (8080, 2000));
}
