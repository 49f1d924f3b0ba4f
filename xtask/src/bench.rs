//! Builds the benchmark, which is the package in `xtask/bench`, and runs it.

use crate::Result;
use crate::shell::{self, cargo};

pub(crate) fn run(sections: &[&str]) -> Result {
    // In a build of its own, so that no feature which the benchmark's peers turn on reaches it.
    if sections != ["engine"] && sections != ["etcd"] {
        shell::run(&mut cargo("build --release -p config-cli"))?;
    }
    shell::run(&mut cargo("build --release -p strata-bench --bins"))?;
    shell::run(cargo("run --quiet --release -p strata-bench --").args(sections))
}
