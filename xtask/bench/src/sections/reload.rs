//! The live store: how soon a save is heard, what waiting costs, and what reloads cost a reader.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use config_apps::Tool;
use config_apps::claude::{Claude, Options};
use config_sources::{Host, KeyPath};
use config_watch::{Store, Timing, Watch};
use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

/// No layer of the workload sets this.
const KEY: &str = "saves";
pub(super) const IDLE: Duration = Duration::from_secs(3);
const READS_A_SAMPLE: u32 = 1000;
const READING: Duration = Duration::from_millis(200);

/// The local file of a workload, which is saved with a new number each time.
struct Saver {
    file: PathBuf,
    settings: serde_json::Value,
    number: u32,
}

impl Saver {
    fn new(root: &Path) -> Result<Self> {
        let file = root.join("project/.claude/settings.local.json");
        Ok(Self { settings: serde_json::from_slice(&fs::read(&file)?)?, file, number: 100_000 })
    }

    /// Returns the moment just before the rename.
    fn save(&mut self) -> Result<Instant> {
        self.number += 1;
        self.settings[KEY] = self.number.into();
        let staged = self.file.with_extension("new");
        fs::write(&staged, serde_json::to_vec_pretty(&self.settings)?)?;
        let renamed = Instant::now();
        fs::rename(staged, &self.file)?;
        Ok(renamed)
    }

    fn latency(&mut self, store: &Store, watch: Watch, saves: usize) -> Result<f64> {
        let _watcher = watch.start(store)?;
        let mut numbers = store.follow::<u32>(KEY)?;
        let mut one = || -> Result<f64> {
            let renamed = self.save()?;
            let heard =
                numbers.recv_timeout(Duration::from_secs(10)).ok_or("a save was not heard")??;
            let seconds = renamed.elapsed().as_secs_f64();
            if heard == self.number { Ok(seconds) } else { Err("the wrong save was heard".into()) }
        };
        Ok(measure::median((0..saves).map(|_| one()).collect::<Result<_>>()?))
    }
}

pub(super) fn run(report: &mut Report) -> Result {
    let workload = Workload::new(Size::Typical)?;
    let (host, claude) = (Host::rooted(workload.root()), Claude::new(Options::default())?);
    let store = claude.store(&host).open()?;
    let mut saver = Saver::new(workload.root())?;
    let fast = || claude.watch(&host).timing(Timing::default());
    let mut table = Table::new(&["what", "figure"]);

    let patient = saver.latency(&store, claude.watch(&host), 7)?;
    let prompt = saver.latency(&store, fast(), 201)?;
    table.row(&["rename to subscriber, Claude Code's timing", &report::seconds(patient)]);
    table.row(&["rename to subscriber, the engine's timing", &report::seconds(prompt)]);
    let what = "reload: latency, the engine's timing / Claude Code's";
    report.ratio(what, prompt / patient, None, 0.1);

    let _watcher = fast().start(&store)?;
    let what = "reload: per cent of a core while idle";
    match idle_seconds() {
        Some(used) => {
            let label = format!("CPU time of the watcher in {IDLE:?} of rest");
            table.row(&[&label, &report::seconds(used)]);
            report.ratio(what, 100.0 * used / IDLE.as_secs_f64(), None, 0.01);
        }
        None => report.unmeasured(what, "needs Linux"),
    }

    let first = store.epoch();
    let medians = measure::interleaved_medians(2, 9, |busy| {
        read_seconds(&store, (busy == 1).then_some(&mut saver))
    })?;
    let reloads = store.epoch() - first;
    table.row(&["one read, at rest", &report::seconds(medians[0])]);
    table.row(&[&format!("one read, during {reloads} reloads"), &report::seconds(medians[1])]);
    let what = "reload: a read during reloads / at rest";
    report.ratio(what, medians[1] / medians[0], None, 1.25);
    table.print("Reloading the typical workload; medians");
    Ok(())
}

/// The CPU time that this process's other threads use while it rests.
pub(super) fn idle_seconds() -> Option<f64> {
    let used = || -> Option<f64> {
        let threads = fs::read_dir("/proc/self/task").ok()?.flatten();
        let others = threads.filter(|thread| thread.file_name() != *std::process::id().to_string());
        let nanoseconds = |thread: fs::DirEntry| {
            let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            figures.split(' ').next()?.parse::<f64>().ok()
        };
        others.map(nanoseconds).sum()
    };
    thread::sleep(Duration::from_millis(300));
    let before = used()?;
    thread::sleep(IDLE);
    Some((used()? - before) / 1e9)
}

/// The median time to take a snapshot and read a key, with or without a stream of saves beside it.
fn read_seconds(store: &Store, saver: Option<&mut Saver>) -> Result<f64> {
    let (key, done) = (KeyPath::dotted(KEY), AtomicBool::new(false));
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let (started, mut samples) = (Instant::now(), Vec::new());
            while started.elapsed() < READING {
                let sample = Instant::now();
                (0..READS_A_SAMPLE).for_each(|_| drop(black_box(store.get::<u32>(&key))));
                samples.push(sample.elapsed().as_secs_f64() / f64::from(READS_A_SAMPLE));
            }
            done.store(true, Ordering::Relaxed);
            measure::median(samples)
        });
        if let Some(saver) = saver {
            let mut numbers = store.follow::<u32>(KEY)?;
            while !done.load(Ordering::Relaxed) {
                saver.save()?;
                numbers.recv_timeout(Duration::from_secs(10)).ok_or("a save was not heard")??;
            }
        }
        reader.join().map_err(|_| "the reader panicked".into())
    })
}
