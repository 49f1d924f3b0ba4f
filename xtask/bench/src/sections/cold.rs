//! A whole run of the command, from spawn to exit, beside an empty Rust process.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

const EMPTY: &str = "empty";
const GET: &str = "claude get model";

/// Each command, what it is compared with, and how many times as long it may take.
const COMMANDS: &[(&str, &str, f64)] = &[
    (GET, EMPTY, 2.0),
    ("flowcast show", EMPTY, 2.0),
    ("hermes get model.default", EMPTY, 3.0),
    ("claude can --mode default Bash ls|wc", GET, 1.3),
];
const ROUNDS: usize = 401;

pub(super) fn run(report: &mut Report) -> Result {
    let workload = Workload::new(Size::Typical)?;
    let programs = install_claude(workload.root())?;
    // They run from copies, as installed programs do. The file that a linker has just written starts
    // measurably slower than a copy of it.
    let [empty, strata] = ["bench-empty", "strata"].map(|name| -> Result<PathBuf> {
        let built = measure::sibling(name)?;
        let copy = programs.join(built.file_name().unwrap_or_default());
        std::fs::copy(built, &copy)?;
        Ok(copy)
    });
    let (empty, strata) = (empty?, strata?);
    let command = |words: &str| {
        let mut command = workload.command(if words == EMPTY { &empty } else { &strata });
        command.env("PATH", &programs).args(workload.arguments(words));
        command
    };
    let sources: serde_json::Value =
        serde_json::from_str(&measure::stdout(&mut command("claude sources --json"))?)?;
    if sources["release_basis"] != "installed" {
        return Err("the installed release of Claude Code was not found".into());
    }

    let names = Vec::from_iter([EMPTY].into_iter().chain(COMMANDS.iter().map(|row| row.0)));
    let mut commands = Vec::from_iter(names.iter().map(|words| command(words)));
    let medians = measure::interleaved_medians(commands.len(), ROUNDS, |index| {
        let command = commands[index].stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let status = command.status()?;
        let seconds = started.elapsed().as_secs_f64();
        if !status.success() {
            return Err(format!("{command:?} failed ({status})").into());
        }
        Ok(seconds)
    })?;

    let median = |words| medians[names.iter().position(|&it| it == words).expect("it was run")];
    let mut table = Table::new(&["command", "time"]);
    table.row(&["an empty Rust process", &report::seconds(median(EMPTY))]);
    for &(words, base, target) in COMMANDS {
        table.row(&[&format!("strata {words}"), &report::seconds(median(words))]);
        let what = format!("cold start: {words} / {base}");
        report.ratio(&what, median(words) / median(base), None, target);
    }
    table.print(&format!("Cold starts on the typical workload; medians of {ROUNDS} runs"));
    Ok(())
}

/// Lays out the newest release as its installer does, and gives the folder for `PATH`. The program
/// is never run, so the empty process stands for it.
fn install_claude(root: &Path) -> Result<PathBuf> {
    let release = config_apps::claude::RELEASES.last().ok_or("there is no release")?;
    let versions = root.join("home/.local/share/claude/versions");
    let programs = root.join("home/.local/bin");
    std::fs::create_dir_all(&versions)?;
    std::fs::create_dir_all(&programs)?;
    std::fs::copy(measure::sibling("bench-empty")?, versions.join(release))?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(versions.join(release), programs.join("claude"))?;
    #[cfg(windows)]
    std::os::windows::fs::symlink_file(versions.join(release), programs.join("claude.exe"))?;
    Ok(programs)
}
