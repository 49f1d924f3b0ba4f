//! Builds the benchmark, which is the package in `xtask/bench`, and runs it.

use crate::Result;
use crate::shell::{self, cargo};

pub(crate) fn run(sections: &[&str]) -> Result {
    // The command is built as it is installed, and alone, so that no feature of a peer reaches it.
    if sections != ["engine"] && sections != ["etcd"] {
        shell::run(&mut cargo("build --release -p config-cli"))?;
    }
    shell::run(&mut cargo("build --profile downstream -p strata-bench --bins"))?;
    shell::run(cargo("run --quiet --profile downstream -p strata-bench --").args(sections))
}
