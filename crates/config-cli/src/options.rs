//! The options of every app.

use std::path::PathBuf;

use clap::{Args, ColorChoice};

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Options {
    /// Act as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) directory: Option<PathBuf>,
    /// Read system paths, such as /etc, under DIR
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) root: Option<PathBuf>,
    /// With --root, read policy from where this system keeps it
    #[arg(long, value_name = "SYSTEM", global = true, value_parser = ["linux", "macos", "windows", "wsl"])]
    pub(crate) platform: Option<String>,
    /// Take DIR for the home folder
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) home: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Do not mask secrets
    #[arg(long, global = true)]
    pub(crate) reveal: bool,
    /// When to use colour; NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub(crate) color: ColorChoice,
    /// The language of reports, such as de or ja
    #[arg(long, value_name = "CODE", global = true)]
    pub(crate) lang: Option<String>,
}
