//! What deciding one tool call costs as the rules grow, with the settings already loaded.

use std::hint::black_box;
use std::time::Instant;

use config_apps::Tool;
use config_apps::claude::{Call, Claude, Mode, Options};
use config_sources::Host;
use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

/// No rule allows these, so every rule is tried.
const CALLS: [(&str, &str); 3] = [
    ("Bash", "./one --flag && ./two | ./three"),
    ("Edit", "/elsewhere/a.txt"),
    ("WebFetch", "https://unlisted.example/"),
];
/// For ten times the rules.
const MAX_GROWTH: f64 = 12.0;
const ROUNDS: usize = 41;

pub(super) fn run(report: &mut Report) -> Result {
    let claude = Claude::new(Options::default())?;
    let mut machines = Vec::new();
    for size in Size::ALL {
        let workload = Workload::new(size)?;
        let host = Host::rooted(workload.root());
        machines.push((claude.load(&host)?, host, workload));
    }
    let sessions = Vec::from_iter(machines.iter().map(|(snapshot, host, _)| {
        claude.permissions(snapshot, host).with_mode(Mode::Default).trusting()
    }));
    let mut table = Table::new(&["call", "typical", "large", "huge"]);
    for (tool, input) in CALLS {
        let call = Call::about(tool, input);
        let medians = measure::interleaved_medians(sessions.len(), ROUNDS, |index| {
            // The size before this one left the caches in its own state.
            black_box(sessions[index].decide(&call));
            let started = Instant::now();
            black_box(sessions[index].decide(&call));
            Ok(started.elapsed().as_secs_f64())
        })?;
        let [typical, large, huge] = [0, 1, 2].map(|size| report::seconds(medians[size]));
        table.row(&[tool, &typical, &large, &huge]);
        report.ratio(
            &format!("a call of {tool}, huge / large"),
            medians[2] / medians[1],
            None,
            MAX_GROWTH,
        );
    }
    table.print(&format!("One call against 150, 1,500 and 15,000 rules; medians of {ROUNDS} runs"));
    Ok(())
}
