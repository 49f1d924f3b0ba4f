//! Keeping the working folder out of the search for programs.

use std::env;
use std::process::Command;

/// Drops the empty and relative entries of the `PATH` that `command` is looked for in and hands on.
/// They stand for the working folder, where a repository can put a program of any name.
pub(super) fn drop_relative_entries(command: &mut Command) {
    let given = command.get_envs().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let path = given.map_or_else(|| env::var_os("PATH"), |(_, path)| path.map(ToOwned::to_owned));
    if let Some(path) = path.filter(|path| env::split_paths(path).any(|it| it.is_relative())) {
        let kept = env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute()));
        // An empty `PATH` is one empty entry.
        command.env("PATH", kept.ok().filter(|it| !it.is_empty()).unwrap_or("/dev/null".into()));
    }
    if cfg!(windows) {
        command.env("NoDefaultCurrentDirectoryInExePath", "1");
    }
}
