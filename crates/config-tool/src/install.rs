//! Finding which release of a program is installed, without running it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use config_sources::format::format_of;
use config_sources::host::Platform;
use config_sources::{Host, KeyPath};

use crate::release::numbers;

/// Stands for the version in a [path](Install::path).
pub(crate) const VERSION: &str = "{version}";

const MAX_SCRIPT_BYTES: u64 = 64 << 10;
const MAX_METADATA_BYTES: u64 = 1 << 20;

/// Where a program's version can be read from its files.
///
/// The program is the first of its name on `PATH`, with links followed. Relative entries are passed
/// over, and so is whatever lies in the checkout around the working folder or is reached through
/// it: a repository must not choose the release that judges it.
///
/// ```
/// use config_sources::Host;
/// use config_tool::Install;
///
/// let install = Install::new("acme")
///     .path("Cellar/acme/{version}")
///     .file("node_modules/acme/package.json", "version");
/// assert_eq!(install.find(&Host::rooted("/nowhere")), None);
/// ```
#[derive(Clone, Debug)]
pub struct Install {
    program: String,
    paths: Vec<PathBuf>,
    files: Vec<(PathBuf, KeyPath)>,
    python: Option<String>,
    fallback: Option<(PathBuf, KeyPath)>,
}

/// A release that is installed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Installed {
    /// Its version as written, such as `1.4.0rc1`.
    pub version: String,
    /// The file or folder whose name or content gave the version.
    pub file: PathBuf,
}

impl Installed {
    /// `None` unless `version` looks like one.
    fn new(version: &str, file: &Path) -> Option<Self> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".+-_,".contains(c);
        let found = Self { version: version.to_owned(), file: file.to_owned() };
        let is_version = version.len() <= 64 && version.chars().all(is_plain);
        (is_version && numbers(found.number()).is_some()).then_some(found)
    }

    /// The numbers that the version starts with: `1.4.0` of `1.4.0rc1`.
    pub fn number(&self) -> &str {
        let version = self.version.trim_start_matches('v');
        let end = version.find(|c: char| !c.is_ascii_digit() && c != '.');
        version[..end.unwrap_or(version.len())].trim_end_matches('.')
    }
}

impl Install {
    /// The program that people start by this name.
    pub fn new(program: impl Into<String>) -> Self {
        let (paths, files) = Default::default();
        Self { program: program.into(), paths, files, python: None, fallback: None }
    }

    /// The program's path has these names in a row, one of which holds `{version}`.
    #[must_use]
    pub fn path(mut self, names: impl Into<PathBuf>) -> Self {
        self.paths.push(names.into());
        self
    }

    /// The program is somewhere inside the folder that `path` names, or on Windows beside it, as
    /// npm's is. The file's dotted `key` has the version, and its extension names its format.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>, key: &str) -> Self {
        self.files.push((path.into(), KeyPath::dotted(key)));
        self
    }

    /// The program is a script of this Python package, in the environment that holds the script or
    /// that its `#!` line names.
    #[must_use]
    pub fn python(mut self, package: &str) -> Self {
        self.python = Some(package.to_lowercase().replace(['-', '.'], "_"));
        self
    }

    /// If `PATH` leads to no version, the dotted `key` of the file at this absolute path has it.
    #[must_use]
    pub fn or_file(mut self, path: impl Into<PathBuf>, key: &str) -> Self {
        self.fallback = Some((path.into(), KeyPath::dotted(key)));
        self
    }

    /// The installed release. `None` if there is no such program, or its files show no version.
    pub fn find(&self, host: &Host) -> Option<Installed> {
        let found = on_path(host, &self.program).and_then(|(_, real)| self.version_of(host, &real));
        found.or_else(|| {
            let (file, key) = self.fallback.as_ref().filter(|(file, _)| host.is_file(file))?;
            in_file(host, &outside_checkout(host, file)?, key)
        })
    }

    fn version_of(&self, host: &Host, program: &Path) -> Option<Installed> {
        if let Some(found) = self.paths.iter().find_map(|names| in_path(program, names)) {
            return Some(found);
        }
        for (path, key) in &self.files {
            let (package, name) = (path.parent()?, path.file_name()?);
            let around = program.ancestors().skip(1).filter(|folder| folder.ends_with(package));
            let is_windows = host.platform() == Platform::Windows;
            let beside = is_windows.then(|| program.with_file_name(path));
            let mut files = around.map(|it| it.join(name)).chain(beside);
            if let Some(found) = files.find_map(|file| in_file(host, &file, key)) {
                return Some(found);
            }
        }
        in_python(host, program, self.python.as_ref()?)
    }
}

/// The first program of this name on `PATH`: its path there, and its real one.
fn on_path(host: &Host, name: &str) -> Option<(PathBuf, PathBuf)> {
    let endings: &[&str] =
        if host.platform() == Platform::Windows { &[".exe", ".cmd", ""] } else { &[""] };
    std::env::split_paths(host.var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{name}{end}"))))
        .filter(|file| is_program(file))
        .find_map(|file| outside_checkout(host, &file).map(|real| (file, real)))
}

fn is_program(file: &Path) -> bool {
    let Ok(metadata) = file.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

/// The real path, unless any link on the way to it is in the checkout, or it is itself.
fn outside_checkout(host: &Host, path: &Path) -> Option<PathBuf> {
    host.follow_links(path, |step| !is_checkout(host, step))
}

/// Whether `folder` is a repository around the working folder or, as an unpacked archive may be,
/// the working folder itself. The home is the user's own, even if it is a repository.
fn is_checkout(host: &Host, folder: &Path) -> bool {
    if !host.cwd().starts_with(folder) || host.home() == folder {
        return false;
    }
    // Programs are installed in the home's hidden folders, and people go there to edit settings.
    let is_hidden = |below: &Path| below.as_os_str().as_encoded_bytes().starts_with(b".");
    let is_own =
        host.home().starts_with(folder) || folder.strip_prefix(host.home()).is_ok_and(is_hidden);
    (folder == host.cwd() && !is_own) || folder.join(".git").exists()
}

fn in_path(program: &Path, pattern: &Path) -> Option<Installed> {
    let (names, pattern) = (Vec::from_iter(program), Vec::from_iter(pattern));
    names.windows(pattern.len().max(1)).rev().find_map(|names| {
        let mut version = None;
        for (name, wanted) in names.iter().zip(&pattern) {
            match wanted.to_str()?.split_once(VERSION) {
                Some((before, after)) => {
                    version = name.to_str()?.strip_prefix(before)?.strip_suffix(after);
                }
                None if name == wanted => {}
                None => return None,
            }
        }
        Installed::new(version?, program)
    })
}

fn in_file(host: &Host, file: &Path, key: &KeyPath) -> Option<Installed> {
    let document = host.read(file, MAX_METADATA_BYTES).ok()??;
    let content = format_of(file).ok()?.parse(&document, &mut Vec::new()).ok()?;
    Installed::new(content.at(key)?.as_str()?, file)
}

fn in_python(host: &Host, script: &Path, package: &str) -> Option<Installed> {
    let own = script.parent()?.parent()?;
    if is_virtual(own)
        && let Some(found) = in_environment(host, own, None, package)
    {
        return Some(found);
    }
    let Some(python) = interpreter(host, script) else {
        return in_environment(host, own, None, package);
    };
    // The interpreter itself is a link to the system's, so only its folder is followed.
    let named = python.parent().and_then(Path::parent).and_then(|it| outside_checkout(host, it));
    let mut environments = vec![own];
    if let Some(named) = named.as_deref().filter(|named| *named != own) {
        // The system's Python prefers what `pip --user` put beside the script.
        environments.insert(usize::from(!is_virtual(named)), named);
    }
    environments.iter().find_map(|folder| in_environment(host, folder, python.file_name(), package))
}

fn is_virtual(environment: &Path) -> bool {
    environment.join("pyvenv.cfg").exists()
}

/// The Python that a script's `#!` line names. For a long path, pip names it on the second line.
fn interpreter(host: &Host, script: &Path) -> Option<PathBuf> {
    let document = host.read(script, MAX_SCRIPT_BYTES).ok()??;
    let lines = document.text().strip_prefix("#!")?.lines().take(2);
    let quoted = lines.clone().flat_map(|line| line.split(['"', '\'']).skip(1));
    let is_python = |word: &&str| word.rsplit('/').next().is_some_and(|n| n.starts_with("python"));
    let word =
        quoted.chain(lines.flat_map(str::split_whitespace)).map(str::trim).find(is_python)?;
    if word.contains('/') {
        return Some(PathBuf::from(word)).filter(|python| python.is_absolute());
    }
    Some(on_path(host, word)?.0)
}

/// An upgrade of Python or of the package can leave an older copy behind, so the newest counts,
/// unless `python` names a folder such as `lib/python3.12`.
fn in_environment(
    host: &Host,
    environment: &Path,
    python: Option<&OsStr>,
    package: &str,
) -> Option<Installed> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut libraries = host.list(&environment.join("lib")).unwrap_or_default();
    libraries.retain(|folder| name(folder).starts_with("python"));
    if libraries.iter().any(|folder| folder.file_name() == python) {
        libraries.retain(|folder| folder.file_name() == python);
    }
    if libraries.is_empty() {
        libraries.push(environment.join("Lib"));
    }
    let installed = |entry: PathBuf| {
        let name = name(&entry);
        let version = name.strip_prefix(package)?.strip_prefix('-')?.strip_suffix(".dist-info")?;
        Installed::new(version, &entry)
    };
    // Debian's own Python has the second name.
    ["site-packages", "dist-packages"].iter().find_map(|packages| {
        let entries = libraries.iter().flat_map(|folder| host.list(&folder.join(packages)));
        entries.flatten().filter_map(installed).max_by_key(|found| numbers(found.number()))
    })
}
