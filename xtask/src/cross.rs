//! Type-checks the product for other platforms. Nothing is linked or run. It needs `cc` and `llvm-ar`.

use std::path::Path;
use std::process::Command;

use crate::shell::{self, cargo};
use crate::{Result, architecture};

const TARGETS: &[&str] = &["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub(crate) fn run() -> Result {
    for target in TARGETS {
        let mut rustc = Command::new("rustc");
        rustc.args(["--print", "target-libdir", "--target", target]).current_dir(shell::root());
        if !Path::new(shell::read(&mut rustc)?.trim()).exists() {
            eprintln!("skipped {target}: not installed (rustup target add {target})");
            continue;
        }
        let mut check = cargo(&format!("check --locked --all-features --target {target}"));
        // The shell parser is written in C. As nothing is linked, this machine's compiler will do.
        check.env("CRATE_CC_NO_DEFAULTS", "1").env("TARGET_CC", "cc").env("TARGET_AR", "llvm-ar");
        shell::run(check.args(architecture::CRATES.iter().flat_map(|(name, _)| ["-p", name])))?;
    }
    Ok(())
}
