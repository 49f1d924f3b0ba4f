//! The library in process, beside the floor, figment and config-rs.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use strata_bench::{Job, Result, Subject, cross_check};
use strata_workload::Size;

use crate::callgrind;
use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

const ROUNDS: usize = 41;
/// A sample repeats its job for about this long, so that reading the clock does not count.
const SAMPLE_SECONDS: f64 = 0.002;

/// Instructions of one subject over those of another, and the most that this may be.
const RATIOS: [(Subject, Subject, f64); 3] = [
    (Subject::Strata, Subject::Floor, 1.0),
    (Subject::Strata, Subject::Figment, 0.45),
    (Subject::Claude, Subject::Floor, 1.5),
];
const MAX_HEAP_OVER_FIGMENT: f64 = 0.7;
/// It leaves room for a longer key and a collision, but not for a step more in a tree.
const MAX_LOOKUP_GROWTH: f64 = 1.1;

#[derive(Clone, Copy)]
struct Cost {
    instructions: Option<f64>,
    seconds: f64,
    heap: f64,
}

pub(super) fn run(report: &mut Report) -> Result {
    let counting = callgrind::installed();
    if !counting {
        println!("valgrind is not installed, so there are no instruction counts.\n");
    }
    let mut table = Table::new(&["subject", "size", "instructions", "warm time", "peak heap"]);
    let mut lookups = Vec::new();
    for size in Size::ALL {
        let costs = costs(Workload::new(size)?.root(), counting)?;
        let cost = |subject: Subject| costs[subject as usize];
        for subject in Subject::ALL {
            let Cost { instructions, seconds, heap } = cost(subject);
            let instructions = instructions.map_or_else(String::new, report::count);
            let (time, heap) = (report::seconds(seconds), report::bytes(heap));
            table.row(&[subject.name(), &size.to_string(), &instructions, &time, &heap]);
        }
        for (ours, theirs, target) in RATIOS {
            let what = format!("instructions, {size}: {} / {}", ours.name(), theirs.name());
            compare(report, &what, cost(ours), cost(theirs), target);
        }
        let heap = cost(Subject::Strata).heap / cost(Subject::Figment).heap;
        let what = format!("peak heap, {size}: strata / figment");
        report.ratio(&what, heap, None, MAX_HEAP_OVER_FIGMENT);
        lookups.push(cost(Subject::Lookup));
    }
    let what = "instructions, lookup: huge / typical";
    compare(report, what, lookups[lookups.len() - 1], lookups[0], MAX_LOOKUP_GROWTH);
    table.print("In process, on Claude Code's four files; dropping the result is included");
    Ok(())
}

fn compare(report: &mut Report, what: &str, ours: Cost, theirs: Cost, target: f64) {
    match ours.instructions.zip(theirs.instructions) {
        Some((a, b)) => report.ratio(what, a / b, Some(ours.seconds / theirs.seconds), target),
        None => report.unmeasured(what, "needs valgrind"),
    }
}

/// What each of [`Subject::ALL`] costs.
fn costs(root: &Path, counting: bool) -> Result<Vec<Cost>> {
    cross_check(root)?;
    let mut costs = Vec::new();
    for (subject, seconds) in Subject::ALL.into_iter().zip(warm_times(root)?) {
        let instructions = counting.then(|| callgrind::instructions(subject, root)).transpose()?;
        let mut heap = Command::new(measure::sibling("bench-heap")?);
        let heap = measure::stdout(heap.arg(subject.name()).arg(root))?.trim().parse()?;
        costs.push(Cost { instructions, seconds, heap });
    }
    Ok(costs)
}

fn warm_times(root: &Path) -> Result<Vec<f64>> {
    let mut batches = Vec::new();
    for subject in Subject::ALL {
        let job = subject.prepare(root)?;
        job()?;
        let repeats = (SAMPLE_SECONDS / seconds_each(&job, 3)?).clamp(1.0, 100_000.0) as u32;
        batches.push((job, repeats));
    }
    measure::interleaved_medians(batches.len(), ROUNDS, |index| {
        let (job, repeats) = &batches[index];
        // The subject before this one left the caches and the allocator in its own state.
        job()?;
        seconds_each(job, *repeats)
    })
}

fn seconds_each(job: &Job, repeats: u32) -> Result<f64> {
    let started = Instant::now();
    (0..repeats).try_for_each(|_| job())?;
    Ok(started.elapsed().as_secs_f64() / f64::from(repeats))
}
