//! On Linux, links the command at a fixed address.
//!
//! A position-independent one patches the tables of every crate it contains at each start, which
//! takes about as long as resolving the settings does. The price is that the program's own code is
//! not placed at random; libraries, heap and stack still are. `STRATA_PIE=1` at build time keeps it.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=STRATA_PIE");
    let target = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let is_dynamic = !target("FEATURE").contains("crt-static");
    let is_glibc = target("OS") == "linux" && target("ENV") == "gnu";
    if is_glibc && is_dynamic && env::var_os("STRATA_PIE").is_none() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
