//! Which release is followed, and why.

use config_core::{Value, map, printable};
use config_tool::{Basis, Tool, report};

use crate::lang;
use crate::session::Session;

impl Session {
    /// A sentence on the release that is followed, and another if it is newer or older than any known.
    pub(crate) fn release_lines(&self, tool: &dyn Tool) -> Vec<String> {
        let release = match tool.release() {
            None => return Vec::new(),
            Some("spec") => t!("release.specification", "the written specification"),
            Some(release) => release.to_owned(),
        };
        let why = match tool.basis() {
            Basis::Named(_) => t!("release.named", "following {release}, as asked", release),
            Basis::Installed(installed) => t!(
                "release.installed",
                "following {release}: version {version} is installed, as {file} shows",
                release,
                version = installed.version,
                file = self.host.abbreviate(&installed.file),
            ),
            Basis::Settings { file, mark, .. } => t!(
                "release.written",
                "following {release}: no install was found, and {file} has {mark}",
                release,
                file = self.host.abbreviate(&file),
                mark,
            ),
            _ => t!(
                "release.assumed",
                "assuming {release}: no install was found; --like chooses another release",
                release
            ),
        };
        let newer = config_tool::newer_release(tool).map(|note| note.message);
        let unknown = newer.or(config_tool::older_release(tool)).map(|it| lang::sentence(&it));
        [why].into_iter().chain(unknown).map(|line| printable(&line).into_owned()).collect()
    }

    /// The same as fields of a report, with the install even where another release is followed.
    pub(crate) fn release_json(&self, tool: &dyn Tool) -> Value {
        let installed = tool.installed(&self.host).map(|installed| {
            map! { "version" => installed.version, "file" => report::file(Some(&installed.file)) }
        });
        map! {
            "release" => tool.release(),
            "release_basis" => tool.release().map(|_| tool.basis().as_str()),
            "newer_than_known" => config_tool::newer_release(tool).is_some(),
            "installed" => installed,
        }
    }
}
