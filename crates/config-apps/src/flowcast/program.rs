//! Finding a program on `PATH`, and never in the project.

use std::path::{Path, PathBuf};

use config_sources::{Error, ErrorKind, Host};

use super::codes;

/// The first program called `name` in an absolute folder of `PATH`. One that lies in the project,
/// or is a link into it, is passed over, since a repository could have brought it.
pub(super) fn find(name: &str, host: &Host) -> Result<PathBuf, Error> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // The home folder and those above it are no repository, and hold the user's own programs.
    let project = Some(real(host.cwd())).filter(|cwd| !real(host.home()).starts_with(cwd));
    let in_project = |path: &Path| project.as_ref().is_some_and(|top| real(path).starts_with(top));
    let mut passed_over = None;
    for folder in std::env::split_paths(host.var_os("PATH").unwrap_or_default()) {
        let file = host.cwd().join(&folder).join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        if !is_executable(&file) {
            continue;
        }
        if folder.is_absolute() && !in_project(&folder) && !in_project(&file) {
            return Ok(file);
        }
        passed_over.get_or_insert(file);
    }
    let message = match passed_over {
        None => format!("{name} is not on PATH"),
        Some(file) => {
            format!("{name} is only at {}, and no program of the project is run", file.display())
        }
    };
    Err(Error::new(ErrorKind::Io, codes::NO_PROGRAM, message)
        .with_help(format!("install {name} outside the project, in a folder that PATH names")))
}

fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    })
}
