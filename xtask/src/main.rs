//! Project tasks, run as `cargo xtask TASK`. One file a task.

mod architecture;
mod bench;
mod ci;
mod codes;
mod cross;
mod deny;
mod drift;
mod man;
mod shell;
mod workload;

use std::process::ExitCode;

/// The outcome of a task. Its error is a message for whoever ran it.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: cargo xtask TASK

  ci                  everything that a change must pass
  architecture        only the checks of what each crate may know
  man                 write the manual page, docs/command/strata.1
  codes               write docs/command/codes.md; `codes --check` only compares
  cross               type-check for Windows and macOS, where those targets are installed
  deny [CHECK...]     run cargo-deny, where it is installed
  bench [SECTION...]  measure speed and memory against their targets: engine, cold, calls,
                      scaling, reload, etcd, lsp
  drift APP VERSION [RANDOM-CASES]
                      compare strata with a real release of claude, codex, gemini or hermes, in a jail
  workload SIZE DIR   write the benchmark's settings files; SIZE is typical, large or huge";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let outcome = match args.as_slice() {
        ["ci"] => ci::run(),
        ["architecture"] => architecture::check(),
        ["man"] => man::write(),
        ["codes"] => codes::write(),
        ["codes", "--check"] => codes::check(),
        ["cross"] => cross::run(),
        ["deny", checks @ ..] => deny::run(checks),
        ["bench", sections @ ..] => bench::run(sections),
        ["drift", app, version] => drift::run(app, version, None),
        ["drift", app, version, count] => drift::run(app, version, Some(count)),
        ["workload", size, folder] => workload::run(size, folder),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
