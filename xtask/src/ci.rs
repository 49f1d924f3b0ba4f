//! The gate that every change passes, quickest checks first.

use crate::shell::{self, cargo};
use crate::{Result, architecture};

/// A check, and what it establishes.
type Check = (&'static str, fn() -> Result);

/// Checks of the repository's own files. A generator adds a row here, whose function fails when
/// the committed file is not what it would write.
const CHECKS: &[Check] = &[
    ("each crate knows only what it may", architecture::check),
    ("the manual page is current", crate::man::check),
    ("the page of codes is current", crate::codes::check),
    ("each code is named in a test", crate::codes::check_tested),
];

pub(crate) fn run() -> Result {
    shell::run(&mut cargo("fmt --all --check"))?;
    for (claim, check) in CHECKS {
        eprintln!("# {claim}");
        check()?;
    }
    shell::run(&mut cargo(
        "clippy --locked --workspace --all-targets --all-features -- -D warnings",
    ))?;
    // Built together, a crate could lean on a feature that only its neighbour turns on.
    for (name, _) in architecture::CRATES {
        shell::run(&mut cargo(&format!("check --locked -p {name} --lib --no-default-features")))?;
    }
    shell::run(
        cargo("doc --locked --workspace --all-features --no-deps")
            .env("RUSTDOCFLAGS", "-Dwarnings"),
    )?;
    shell::run(&mut cargo("test --locked --workspace --all-features --no-fail-fast"))
}
