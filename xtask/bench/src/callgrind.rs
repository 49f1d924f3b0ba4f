//! Counts instructions, which unlike times do not depend on what else the machine is doing.
//!
//! The count is of a subject's first run in a new process, so one-time set-up is not hidden.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use strata_bench::{Input, Job, Result, Subject};

use crate::measure;

/// The first argument of this program when it runs under callgrind.
pub(crate) const CHILD: &str = "--once";

pub(crate) fn installed() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok_and(|output| output.status.success())
}

pub(crate) fn instructions(subject: Subject, input: Input, root: &Path) -> Result<f64> {
    let scratch = tempfile::tempdir()?;
    let profile = scratch.path().join("callgrind.out");
    let mut valgrind = Command::new("valgrind");
    input.surround(&mut valgrind, root);
    valgrind.envs(std::env::var_os("PATH").map(|folders| ("PATH", folders)));
    valgrind.args(["--quiet", "--tool=callgrind", "--toggle-collect=*counted_by_callgrind*"]);
    valgrind.arg(format!("--callgrind-out-file={}", profile.display()));
    valgrind.arg(std::env::current_exe()?).args([CHILD, subject.name(), input.name()]).arg(root);
    measure::stdout(&mut valgrind)?;

    let profile = fs::read_to_string(profile)?;
    match profile.lines().find_map(|line| line.strip_prefix("totals:")).map(str::trim) {
        None | Some("0") => Err("callgrind counted nothing; are the symbols stripped?".into()),
        Some(total) => Ok(total.parse()?),
    }
}

pub(crate) fn child(subject: &str, input: &str, root: &str) -> Result {
    counted_by_callgrind(&Subject::named(subject)?.prepare(Input::named(input)?, Path::new(root))?)
}

/// Callgrind finds this function by name. `black_box` keeps the call from becoming a jump.
#[inline(never)]
fn counted_by_callgrind(job: &Job) -> Result {
    black_box(job())
}
