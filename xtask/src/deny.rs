//! Holds the dependencies to `deny.toml`.

use crate::Result;
use crate::shell::{self, cargo};

/// Runs the named checks, or all. Only `advisories` needs more of the network than a build does.
pub(crate) fn run(checks: &[&str]) -> Result {
    if !cargo("deny --version").output()?.status.success() {
        eprintln!("skipped: cargo-deny is not installed (cargo install --locked cargo-deny)");
        return Ok(());
    }
    shell::run(cargo("deny --workspace check").args(checks))
}
