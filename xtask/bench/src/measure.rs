//! What the sections share: workloads on disk, the programs built beside this one, and medians.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use strata_bench::Result;
use strata_workload::Size;
use tempfile::TempDir;

/// A generated tree, removed on drop.
pub(crate) struct Workload(TempDir);

impl Workload {
    pub(crate) fn new(size: Size) -> Result<Self> {
        let root = TempDir::with_prefix("strata-bench-")?;
        strata_workload::write(size, root.path())?;
        Ok(Self(root))
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    /// A program started in this tree's project, with `HOME` as its whole environment.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root().join("project")).stdin(Stdio::null());
        command.env_clear().env("HOME", self.root().join("home"));
        command
    }

    /// Arguments for `strata`: these words, and the option that keeps it inside this tree.
    pub(crate) fn arguments(&self, words: &str) -> Vec<String> {
        let root = format!("--root={}", self.root().display());
        words.split_whitespace().map(str::to_owned).chain([root]).collect()
    }
}

/// A program from the same build as this one or, for `strata`, from the release build beside it.
pub(crate) fn sibling(name: &str) -> Result<PathBuf> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folder = if name == "strata" && !cfg!(debug_assertions) { "../release" } else { "" };
    let path = std::env::current_exe()?.with_file_name(folder).join(file);
    if !path.exists() {
        return Err(format!("{} is not built; use `cargo xtask bench`", path.display()).into());
    }
    Ok(path)
}

/// The output of a command that has to succeed.
pub(crate) fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Why a run of `strata` that ended so is not worth timing: a refusal is quick, and proves nothing.
pub(crate) fn objection(status: i32) -> Option<String> {
    match status {
        0 => None,
        2 => Some("unavailable".into()),
        _ => Some(format!("failed with status {status}")),
    }
}

/// The median of each contender's samples. They take turns, and each round starts with the next of
/// them, so that the machine's changing load falls on all alike.
pub(crate) fn interleaved_medians(
    contenders: usize,
    rounds: usize,
    mut sample: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); contenders];
    for round in 0..rounds {
        for turn in 0..contenders {
            let contender = (round + turn) % contenders;
            samples[contender].push(sample(contender)?);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

pub(crate) fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
