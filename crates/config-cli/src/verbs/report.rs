//! `report`.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use config_core::{Diagnostic, Error, ErrorKind, map};
use config_tool::Tool;
use config_tool::diff::Baseline;
use config_tool::report::{self, PageOptions};

use crate::codes;
use crate::exit::Exit;
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Report {
    /// Write the page to FILE, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add what has changed since a git revision, or between two as A..B
    #[arg(long, value_name = "GIT-REV")]
    rev: Option<String>,
}

impl Report {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let mut options = PageOptions::default();
        (options.baseline, options.reveal) =
            (self.rev.map(Baseline::Revision), session.options.reveal);
        let page = session.reporter.page(tool, &session.host, &options)?;
        let file = self.output.map(|file| session.host.resolve(file));
        if let Some(file) = &file {
            save(file, &page, options.reveal)?;
        }
        if session.options.json {
            let html = file.is_none().then_some(page);
            session.console.json(&map! { "file" => report::file(file.as_deref()), "html" => html });
        } else if file.is_none() {
            session.console.out(&page);
        }
        Ok(Exit::Done)
    }
}

/// Replaces only an earlier page, so that a typo costs no file.
fn save(file: &Path, page: &str, has_secrets: bool) -> Result<(), Error> {
    let failure = |message: String, help| {
        let problem = Diagnostic::error(codes::UNWRITABLE, message).with_help(help).in_file(file);
        Error::from_diagnostic(ErrorKind::Io, problem)
    };
    if file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) && !is_page(file) {
        return Err(failure(
            "this file exists, and is no HTML page".to_owned(),
            "remove it first, or give another name",
        ));
    }
    if file.is_symlink() && !file.exists() {
        return Err(failure(
            "this is a link to a file that does not exist".to_owned(),
            "remove it first, or give another name",
        ));
    }
    let write = || {
        let mut opened = File::create(file)?;
        #[cfg(unix)]
        if has_secrets && opened.metadata()?.is_file() {
            opened.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        #[cfg(not(unix))]
        let _ = has_secrets;
        opened.write_all(page.as_bytes())
    };
    write()
        .map_err(|error| failure(error.to_string(), "name a file in a folder that you can write"))
}

/// A link that came with a clone can have any name, so the name that counts is the one it leads to.
fn is_page(file: &Path) -> bool {
    const START: &[u8] = b"<!DOCTYPE html>";
    let real = file.canonicalize().unwrap_or_default();
    let extension = real.extension().unwrap_or_default().to_ascii_lowercase();
    let mut start = [0; START.len()];
    extension == "html"
        || extension == "htm"
        || File::open(file).and_then(|mut it| it.read_exact(&mut start)).is_ok() && start == START
}
