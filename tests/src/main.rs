//! The `strata` command again: Cargo gives a test the path of its own package's binaries only.

fn main() -> std::process::ExitCode {
    config_cli::strata::main()
}
