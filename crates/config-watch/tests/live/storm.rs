//! Ten thousand saves, with readers.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use config_watch::{EventKind, MAX_QUEUED};

use crate::rig::{PATIENCE, PROCESS, Scratch, USER, by_close};

const SAVES: u32 = 10_000;

/// Makes each version large enough that keeping them all would show.
const BALLAST: usize = 16 << 10;

/// Resident kilobytes, open descriptors and the kernel's watches, where the system tells.
fn usage() -> Option<(usize, usize, usize)> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let resident = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    let details = fs::read_dir("/proc/self/fdinfo").ok()?.flatten();
    let details: Vec<_> =
        details.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect();
    Some((
        resident,
        details.len(),
        details.iter().map(|text| text.matches("inotify wd").count()).sum(),
    ))
}

#[test]
fn in_a_storm_no_reader_sees_a_torn_or_older_snapshot_and_nothing_leaks() {
    let _alone = PROCESS.write().unwrap_or_else(|poisoned| poisoned.into_inner());
    let (files, ballast) = (Scratch::alone(), "x".repeat(BALLAST));
    let text = |n| format!(r#"{{"first": {n}, "ballast": "{ballast}", "last": {n}}}"#);
    files.write(USER, &text(0));
    let store = files.store();
    let _watcher = by_close().start(&store).unwrap();
    let mut adopted = store.follow::<u32>("last").unwrap();
    let (mut events, mut never_read) = (store.subscribe(), store.subscribe());
    let mut refusals = Vec::new();
    let done = AtomicBool::new(false);

    let (early, late) = thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut latest = 0;
                while !done.load(Ordering::Relaxed) {
                    let snapshot = store.snapshot();
                    let [first, last] =
                        ["first", "last"].map(|key| snapshot.get::<u32>(key).unwrap());
                    assert!(first == last && first >= latest, "{first} and {last} after {latest}");
                    latest = first;
                    thread::sleep(Duration::from_micros(50));
                }
            });
        }
        let mut storm = |saves: std::ops::RangeInclusive<u32>| {
            for n in saves {
                if n % 7 == 3 {
                    files.write(USER, &text(n))
                } else {
                    files.save(USER, &text(n))
                }
                // Without these pauses a few reloads would cover all the saves.
                if n % 7 == 0 || n % 1000 == 0 {
                    while adopted.recv_timeout(PATIENCE)?.ok()? != n {}
                    let heard = std::iter::from_fn(|| events.recv_timeout(Duration::ZERO));
                    let refused = heard.filter(|event| event.kind != EventKind::Changed);
                    refusals.extend(refused.map(|event| event.diagnostics[0].to_string()));
                }
            }
            Some(usage())
        };
        let measured = (storm(1..=1000), storm(1001..=SAVES));
        done.store(true, Ordering::Relaxed);
        measured
    });
    assert_eq!(store.get::<u32>("last").unwrap(), SAVES);
    assert!(store.epoch() > u64::from(SAVES / 7));
    assert_eq!((refusals, events.missed()), (Vec::new(), 0));
    assert_eq!(std::iter::from_fn(|| never_read.recv_timeout(Duration::ZERO)).count(), MAX_QUEUED);
    if let Some((early, late)) = early.unwrap().zip(late.unwrap()) {
        assert!(late.0 < early.0 + (8 << 10), "{early:?} grew to {late:?}");
        assert!(late.1 <= early.1 && late.2 <= early.2 + 1, "{early:?} grew to {late:?}");
    }
}
