//! The patterns of `Read(…)` and `Edit(…)` rules, and the two names of a path that has links.

use std::path::{Path, PathBuf};

use config_sources::Host;
use ignore::gitignore::GitignoreBuilder;

use super::lists::{List, listed};
use super::pattern::unescaped;

/// The folder from which a pattern counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// `//p`
    Root,
    /// `~/p`
    Home,
    /// `/p`: a folder that depends on the layer.
    Layer,
    /// `p` and `./p`
    Working,
}

/// The content of a `Read(…)` or `Edit(…)` rule.
pub(crate) struct PathPattern {
    pub(crate) anchor: Anchor,
    pub(crate) negated: bool,
    /// A gitignore pattern, in lower case.
    glob: String,
}

impl PathPattern {
    pub(crate) fn new(content: &str, allows: bool) -> Self {
        let content = unescaped(content).to_lowercase();
        let (negated, text) =
            content.strip_prefix('!').map_or((false, &*content), |rest| (true, rest));
        let (anchor, text) = if text.starts_with("//") {
            (Anchor::Root, &text[1..])
        } else if text.starts_with("~/") {
            (Anchor::Home, &text[1..])
        } else if text.starts_with('/') {
            (Anchor::Layer, text)
        } else {
            (Anchor::Working, text.strip_prefix("./").unwrap_or(text))
        };
        let glob = match text.strip_suffix("/**") {
            Some("") => "**".to_owned(),
            Some(name) if allows && !name.contains('/') => format!("/{name}"),
            Some(folder) => folder.to_owned(),
            None => text.to_owned(),
        };
        Self { anchor, negated, glob }
    }

    /// How many names long each start of `relative` is that the pattern matches. What matches a
    /// folder covers its content, so any of them will do.
    pub(crate) fn depths(&self, relative: &Path) -> Vec<usize> {
        let names: Vec<_> =
            relative.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
        // Compiling a pattern costs far more than seeing that its plain text is not there.
        let plain = self.glob.split(['[', '\\']).next().unwrap_or_default().trim_end();
        if !plain.split(['*', '?', '/']).all(|piece| names.iter().any(|name| name.contains(piece)))
        {
            return Vec::new();
        }
        let mut line = self.glob.replace('{', "[{]").replace('}', "[}]");
        if line.starts_with(['#', '!']) {
            line.insert(0, '\\');
        }
        let mut builder = GitignoreBuilder::new(".");
        let Ok(matcher) = builder.add_line(None, &line).and_then(|builder| builder.build()) else {
            return Vec::new();
        };
        let matches = |&depth: &usize| {
            matcher.matched(names[..depth].join("/"), depth < names.len()).is_ignore()
        };
        (1..=names.len()).filter(matches).collect()
    }
}

/// An absolute path as it was given and, if that differs, with its links followed.
#[derive(Clone)]
pub(crate) struct Names(Vec<PathBuf>);

impl Names {
    /// `path` counts from the working folder, or from the home after `~`.
    pub(crate) fn of(host: &Host, path: impl AsRef<Path>) -> Self {
        let given = host.absolute(host.resolve(path));
        let real = host.follow_links(&given, |_| true).filter(|real| *real != given);
        Self([given].into_iter().chain(real).collect())
    }

    pub(crate) fn given(&self) -> &Path {
        &self.0[0]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }

    /// Whether Windows could take it for another path. The program asks on every system.
    pub(crate) fn is_ambiguous(&self) -> bool {
        self.iter().flat_map(Path::iter).any(|name| {
            let name = name.to_string_lossy().to_lowercase();
            name.ends_with(['.', ' '])
                || name
                    .split('~')
                    .skip(1)
                    .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                || name.rsplit_once('.').is_some_and(|(_, ending)| listed("devices", ending))
        })
    }

    /// Whether a write needs consent whatever the rules allow.
    pub(crate) fn is_protected(&self) -> bool {
        self.is_ambiguous()
            || self.iter().any(|path| {
                let names: Vec<_> =
                    path.iter().map(|name| name.to_string_lossy().to_lowercase()).collect();
                let text = format!("{}/", names.join("/")).replace("/.claude/worktrees/", "/");
                List::named("protected folders")
                    .words()
                    .any(|folder| text.contains(&format!("/{folder}/")))
                    || names.last().is_some_and(|name| listed("protected files", name))
            })
    }
}
