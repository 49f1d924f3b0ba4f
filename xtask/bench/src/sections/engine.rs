//! The library in process, beside a plain parse, figment, config-rs and confique.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use strata_bench::{Input, Job, Result, Subject, cross_check};
use strata_workload::Size;

use crate::callgrind;
use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

const ROUNDS: usize = 41;
/// A sample repeats its job for about this long, so that reading the clock does not count.
const SAMPLE_SECONDS: f64 = 0.002;

/// The first argument of this program when it times the subjects in their own environment.
pub(crate) const WARM: &str = "--warm";

const PEERS: [Subject; 3] = [Subject::Figment, Subject::ConfigRs, Subject::Confique];
const MAX_OVER_FIGMENT: f64 = 0.5;
/// Ahead by a third.
const MAX_TIME_OVER_PEER: f64 = 0.67;
const MAX_CLAUDE_OVER_PARSE: f64 = 1.5;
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
    let mut table = Table::new(&["subject", "input", "instructions", "warm time", "peak heap"]);
    let mut lookups = Vec::new();
    for input in Input::ALL {
        for size in
            Size::ALL.into_iter().filter(|&size| input != Input::Small || size == Size::Typical)
        {
            let costs = costs(input, Workload::new(size)?.root(), counting)?;
            let name = if input == Input::Small {
                "small app".to_owned()
            } else {
                format!("{} {size}", input.name())
            };
            for (subject, Cost { instructions, seconds, heap }) in
                Subject::of(input).iter().zip(&costs)
            {
                let instructions = instructions.map_or_else(String::new, report::count);
                table.row(&[
                    subject.name(),
                    &name,
                    &instructions,
                    &report::seconds(*seconds),
                    &report::bytes(*heap),
                ]);
            }
            judge(report, input, &name, &costs);
            lookups.extend(costs.get(Subject::Lookup as usize).copied());
        }
    }
    let what = "instructions, lookup: huge / typical";
    compare(report, what, lookups[lookups.len() - 1], lookups[0], MAX_LOOKUP_GROWTH);
    table
        .print("In process, with Cargo's default release profile; dropping the result is included");
    Ok(())
}

fn judge(report: &mut Report, input: Input, name: &str, costs: &[Cost]) {
    let cost = |subject: Subject| costs[subject as usize];
    let ours = cost(Subject::Strata);
    for peer in PEERS {
        let target = if input == Input::Small { 1.0 } else { MAX_TIME_OVER_PEER };
        report.ratio(
            &format!("time, {name}: strata / {}", peer.name()),
            ours.seconds / cost(peer).seconds,
            None,
            target,
        );
    }
    if input == Input::Small {
        return;
    }
    let over_parse = if input == Input::Json { 1.1 } else { 1.0 };
    for (other, target) in [(Subject::Parse, over_parse), (Subject::Figment, MAX_OVER_FIGMENT)] {
        compare(
            report,
            &format!("instructions, {name}: strata / {}", other.name()),
            ours,
            cost(other),
            target,
        );
    }
    if input == Input::Json {
        let what = format!("instructions, {name}: claude / parse");
        compare(report, &what, cost(Subject::Claude), cost(Subject::Parse), MAX_CLAUDE_OVER_PARSE);
        let heap = ours.heap / cost(Subject::Figment).heap;
        report.ratio(
            &format!("peak heap, {name}: strata / figment"),
            heap,
            None,
            MAX_HEAP_OVER_FIGMENT,
        );
    }
}

fn compare(report: &mut Report, what: &str, ours: Cost, theirs: Cost, target: f64) {
    match ours.instructions.zip(theirs.instructions) {
        Some((a, b)) => report.ratio(what, a / b, Some(ours.seconds / theirs.seconds), target),
        None => report.unmeasured(what, "needs valgrind"),
    }
}

/// What each of the input's subjects costs.
fn costs(input: Input, root: &Path, counting: bool) -> Result<Vec<Cost>> {
    input.write(root)?;
    let output = |program: &str, first: &str| {
        let mut command = Command::new(measure::sibling(program)?);
        input.surround(&mut command, root);
        measure::stdout(command.args([first, input.name()]).arg(root))
    };
    let mut costs = Vec::new();
    for (&subject, seconds) in Subject::of(input).iter().zip(output("strata-bench", WARM)?.lines())
    {
        let instructions =
            counting.then(|| callgrind::instructions(subject, input, root)).transpose()?;
        let heap = output("bench-heap", subject.name())?.trim().parse()?;
        costs.push(Cost { instructions, seconds: seconds.parse()?, heap });
    }
    Ok(costs)
}

pub(crate) fn print_warm_times(input: &str, root: &str) -> Result {
    let (input, root) = (Input::named(input)?, Path::new(root));
    cross_check(input, root)?;
    warm_times(input, root)?.iter().for_each(|seconds| println!("{seconds}"));
    Ok(())
}

fn warm_times(input: Input, root: &Path) -> Result<Vec<f64>> {
    let mut batches = Vec::new();
    for subject in Subject::of(input) {
        let job = subject.prepare(input, root)?;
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
