//! The library in process, beside the floor, figment and config-rs.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use strata_bench::{Job, Result, Subject, cross_check};
use strata_workload::Size;

use crate::callgrind;
use crate::measure::{self, Workload};
use crate::report::{self, Report, Table, Target};

const ROUNDS: usize = 41;
/// A sample repeats its job for about this long, so that reading the clock does not count.
const SAMPLE_SECONDS: f64 = 0.002;

/// Instructions of one subject over those of another.
const RATIOS: [(Subject, Subject, Target); 3] = [
    (Subject::Strata, Subject::Floor, Target::at_most(1.0)),
    (Subject::Strata, Subject::Figment, Target::at_most(0.45)),
    (Subject::Claude, Subject::Floor, Target::at_most(1.5)),
];
const HEAP_OVER_FIGMENT: Target = Target::at_most(0.7);
/// It leaves room for a longer key and a collision, but not for a step more in a tree.
const LOOKUP_GROWTH: Target = Target::at_most(1.1);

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
            table.row([
                subject.name().to_owned(),
                size.to_string(),
                instructions.map_or_else(String::new, report::count),
                report::seconds(seconds),
                report::bytes(heap),
            ]);
        }
        for (ours, theirs, target) in RATIOS {
            let what = format!("instructions, {size}: {} / {}", ours.name(), theirs.name());
            compare(report, what, cost(ours), cost(theirs), target);
        }
        let heap = cost(Subject::Strata).heap / cost(Subject::Figment).heap;
        report.ratio(format!("peak heap, {size}: strata / figment"), heap, None, HEAP_OVER_FIGMENT);
        lookups.push(cost(Subject::Lookup));
    }
    let what = "instructions, lookup: huge / typical".to_owned();
    compare(report, what, lookups[lookups.len() - 1], lookups[0], LOOKUP_GROWTH);
    table.print("In process, on Claude Code's four files; dropping the result is included");
    Ok(())
}

fn compare(report: &mut Report, what: String, ours: Cost, theirs: Cost, target: Target) {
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
