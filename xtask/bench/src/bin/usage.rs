//! `bench-usage PROGRAM ARG…` prints the program's exit status, seconds and peak resident bytes.
//!
//! On Linux a child's peak starts from its parent's, so the parent has to be as small as this one.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args_os().skip(1);
    let mut command = Command::new(words.next().ok_or("usage: bench-usage PROGRAM ARG...")?);
    command.args(words).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let used = command.spawn()?.wait4()?;
    let seconds = started.elapsed().as_secs_f64();
    println!("{} {seconds} {}", used.status.code().unwrap_or(-1), used.rusage.maxrss);
    Ok(())
}
