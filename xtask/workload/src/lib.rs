//! Generates configuration of all three apps for benchmarks and tests, the same on every run.
//!
//! The tree has `home`, `project` and `etc` under one root. A fifth of each layer's entries repeat
//! those below it, so that merging has work to do. Hosts are reserved examples and secrets are fake.

mod claude;
mod flowcast;
mod hermes;
mod json;
mod names;

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use fastrand::Rng;

/// Claude Code's layers and their files, lowest precedence first.
pub const CLAUDE_LAYERS: [(&str, &str); 4] = [
    ("user", "home/.claude/settings.json"),
    ("project", "project/.claude/settings.json"),
    ("local", "project/.claude/settings.local.json"),
    ("policy", "etc/claude-code/managed-settings.json"),
];

/// How much to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// 150 permission rules in about 10 KB of Claude Code settings.
    Typical = 1,
    /// Ten times that.
    Large = 10,
    /// A hundred times that.
    Huge = 100,
}

impl Size {
    /// Smallest first.
    pub const ALL: [Self; 3] = [Self::Typical, Self::Large, Self::Huge];
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Typical => "typical",
            Self::Large => "large",
            Self::Huge => "huge",
        })
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|size| size.to_string() == name);
        found.ok_or_else(|| format!("no size is named `{name}`; use typical, large or huge"))
    }
}

/// Each file's path from the root, and its text.
pub fn files(size: Size) -> Vec<(String, String)> {
    // A generator each, so that changing one app's files leaves the others' figures comparable.
    let scale = size as usize;
    let mut files = claude::files(&mut Rng::with_seed(1), scale);
    files.extend(hermes::files(&mut Rng::with_seed(2), scale));
    files.extend(flowcast::files(&mut Rng::with_seed(3), scale));
    files
}

/// Writes the tree under `root`. It never replaces a file: that might be somebody's real settings.
pub fn write(size: Size, root: &Path) -> io::Result<()> {
    for (name, text) in files(size) {
        let path = root.join(&name);
        fs::create_dir_all(path.parent().expect("every file is in a folder"))?;
        let mut options = fs::File::options();
        #[cfg(unix)]
        if name.ends_with(".env") {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    #[test]
    fn rules_grow_with_the_size_and_a_share_of_them_repeats() {
        for (size, total, distinct) in [(Size::Typical, 150, 130), (Size::Large, 1500, 1300)] {
            let mut rules = Vec::new();
            for (_, text) in files(size).iter().filter(|(name, _)| name.ends_with(".json")) {
                let settings: Value = serde_json::from_str(text).unwrap();
                for list in ["allow", "ask", "deny"] {
                    let listed = settings["permissions"][list].as_array();
                    rules.extend(listed.into_iter().flatten().map(Value::to_string));
                }
            }
            assert_eq!((rules.len(), BTreeSet::from_iter(&rules).len()), (total, distinct));
        }
    }

    #[test]
    fn every_run_gives_the_same_files() {
        assert_eq!(files(Size::Typical), files(Size::Typical));
    }

    #[test]
    fn an_existing_file_is_left_alone() {
        let root = tempfile::tempdir().unwrap();
        write(Size::Typical, root.path()).unwrap();
        let settings = root.path().join(CLAUDE_LAYERS[0].1);
        fs::write(&settings, "mine").unwrap();
        let refusal = write(Size::Typical, root.path()).unwrap_err();
        assert_eq!(refusal.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(settings).unwrap(), "mine");
    }
}
