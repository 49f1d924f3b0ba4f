//! The manual page. A package of its own prints it, so that other tasks need not build the command.

use std::fs;

use crate::Result;
use crate::shell::{self, cargo, root};

const PAGE: &str = "docs/command/strata.1";

pub(crate) fn write() -> Result {
    Ok(fs::write(root().join(PAGE), page()?)?)
}

pub(crate) fn check() -> Result {
    if !fs::read_to_string(root().join(PAGE))?.lines().eq(page()?.lines()) {
        return Err(format!("{PAGE} is out of date; run `cargo xtask man`").into());
    }
    Ok(())
}

fn page() -> Result<String> {
    shell::read(&mut cargo("run --quiet --locked --package strata-man"))
}
