//! `~/.claude.json`, the program's own state. It is often megabytes long and holds logins, so it is
//! read only for a question that needs it, and never written.

use std::path::{Path, PathBuf};

use config_sources::{Format, Host, Value};

use crate::claude::format::SettingsJson;
use crate::claude::places::CONFIG_DIR;
use crate::claude::repository;

pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// An empty variable is unset here in every release, also in those that take it for the working folder
/// when they look for the user's settings.
pub(crate) fn file(host: &Host) -> PathBuf {
    let moved = host.var_os(CONFIG_DIR).filter(|folder| !folder.is_empty());
    host.absolute(moved.map_or(host.home(), Path::new).join(".claude.json"))
}

/// What the state holds for the repository, or outside one for the working folder.
pub(crate) fn project<'a>(state: &'a Value, host: &Host) -> Option<&'a Value> {
    let root = repository::find(host).map(|found| found.root.unwrap_or(found.checkout));
    let folder = root.as_deref().unwrap_or(host.cwd()).to_string_lossy();
    state.get("projects")?.get(&folder.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Whether the user has said that they trust the folder. A state that cannot be read trusts nothing.
pub(super) fn is_trusted(host: &Host) -> bool {
    let accepted = || {
        let document = host.read(&file(host), MAX_BYTES).ok()??;
        let state = SettingsJson.parse(&document, &mut Vec::new()).ok()?;
        project(&state, host)?.get("hasTrustDialogAccepted")?.as_bool()
    };
    accepted() == Some(true)
}
