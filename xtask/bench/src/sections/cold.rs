//! A whole run of the command, from spawn to exit, beside an empty Rust process.

use std::process::{Command, Stdio};
use std::time::Instant;

use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

/// Each command, and how many times as long as the empty process it may take.
const COMMANDS: &[(&str, f64)] =
    &[("claude get model", 2.0), ("flowcast show", 2.0), ("hermes get model.default", 3.0)];
/// A question about a call, and how many times as long as the first command it may take.
const CAN: (&str, f64) = ("claude can --mode default Bash ls|wc", 1.3);
const ROUNDS: usize = 401;

pub(super) fn run(report: &mut Report) -> Result {
    let workload = Workload::new(Size::Typical)?;
    let quiet = |program: &str| -> Result<Command> {
        let mut command = workload.command(&measure::sibling(program)?);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(command)
    };
    let base = |words: &str| if words == CAN.0 { COMMANDS[0].0 } else { "empty" };
    let what = |words: &str| format!("cold start: {words} / {}", base(words));

    let mut commands = vec![quiet("bench-empty")?];
    let mut available = Vec::new();
    for &(words, target) in COMMANDS.iter().chain([&CAN]) {
        let mut command = quiet("strata")?;
        command.args(workload.arguments(words));
        if let Some(why) = measure::objection(command.status()?.code().unwrap_or(-1)) {
            report.unmeasured(&what(words), &why);
        } else {
            commands.push(command);
            available.push((words, target));
        }
    }
    let medians = measure::interleaved_medians(commands.len(), ROUNDS, |index| {
        let started = Instant::now();
        let status = commands[index].status()?;
        let seconds = started.elapsed().as_secs_f64();
        if !status.success() {
            return Err(format!("{:?} failed ({status})", commands[index]).into());
        }
        Ok(seconds)
    })?;

    let mut table = Table::new(&["command", "time"]);
    table.row(&["an empty Rust process", &report::seconds(medians[0])]);
    for (&(words, target), seconds) in available.iter().zip(&medians[1..]) {
        let beside = available.iter().position(|&(other, _)| other == base(words));
        table.row(&[&format!("strata {words}"), &report::seconds(*seconds)]);
        if words == CAN.0 && beside.is_none() {
            report.unmeasured(&what(words), "the command that it is compared with did not run");
            continue;
        }
        report.ratio(&what(words), seconds / medians[beside.map_or(0, |at| at + 1)], None, target);
    }
    table.print(&format!("Cold starts on the typical workload; medians of {ROUNDS} runs"));
    Ok(())
}
