//! The `strata` binary.

fn main() -> std::process::ExitCode {
    config_cli::strata::main()
}
