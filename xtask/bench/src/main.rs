//! Measures strata beside its peers, and holds the ratios to their targets. `cargo xtask bench`
//! builds and runs it. A missed target is reported, and is not an error.

mod callgrind;
mod measure;
mod report;
mod sections;

use std::process::ExitCode;

use strata_bench::Result;

use crate::report::Report;
use crate::sections::{SECTIONS, engine};

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match args.as_slice() {
        [flag, subject, input, root] if flag == callgrind::CHILD => {
            callgrind::child(subject, input, root)
        }
        [flag, input, root] if flag == engine::WARM => engine::print_warm_times(input, root),
        names => run(names),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Runs the named sections, or all of them.
fn run(names: &[String]) -> Result {
    let known: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("no section is named `{name}`; use {}", known.join(", ")).into());
    }
    if cfg!(debug_assertions) {
        println!(
            "This is a debug build, so these figures mean nothing; use `cargo xtask bench`.\n"
        );
    }
    let mut report = Report::new();
    for (name, section) in SECTIONS {
        if names.is_empty() || names.iter().any(|asked| asked == name) {
            section(&mut report)?;
        }
    }
    report.print();
    Ok(())
}
